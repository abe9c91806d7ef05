//! An event as a post for a forum or a chat.

use super::{Markup, shortened};
use crate::kernel::Event;
use crate::kernel::audit::{roll_of, story};
use crate::kernel::game::{Names, Notice, Sequel};

/// A roll can have thousands of dice. Its page shows them all.
const MAX_DICE_CHARS: usize = 1000;
const MAX_OUTCOME_LINES: usize = 20;

impl Markup {
    /// Who did what, with a link to `url`, the event's page.
    pub fn post(self, event: &Event, names: &Names, notices: &[Notice], url: &str) -> String {
        let story = story::tell(event, names);
        let caption = event.caption();
        let mut lines = Vec::new();
        match caption.and_then(|caption| Some((caption, caption.canonical?))) {
            Some((caption, canonical)) => {
                let who = self.name(&story::player(event.actor, names));
                let action = match event.sequel() {
                    Some(Sequel::Reveals(seq)) => {
                        format!("reveals the sealed roll of event {seq}")
                    }
                    _ => "rolls".to_owned(),
                };
                let person = caption.for_whom.map(|name| format!(" for {}", self.name(name)));
                let label = caption.label.map(|label| format!(": {}", self.inert(label)));
                lines.push(format!(
                    "{who} {action}{}{}",
                    person.unwrap_or_default(),
                    label.unwrap_or_default()
                ));
                let dice = roll_of(event).map_or_else(|| canonical.to_owned(), |roll| roll.text());
                lines.push(self.code(&shortened(&dice, MAX_DICE_CHARS)));
            }
            None => lines.push(self.inert(&story[0])),
        }
        let outcomes = story[1..].iter().take(MAX_OUTCOME_LINES);
        lines.extend(outcomes.map(|line| self.inert(&shortened(line, MAX_DICE_CHARS))));
        lines.extend((story.len() > 1 + MAX_OUTCOME_LINES).then(|| "…".to_owned()));
        lines.extend(notices.iter().map(|notice| format!("Note: {}", self.inert(&notice.message))));
        lines.push(self.link(if caption.is_some() { "Check this roll" } else { "Check this event" }, url));
        match self {
            Self::Markdown => lines.join("  \n") + "\n",
            Self::Html => format!("<p>{}</p>\n", lines.join("<br>")),
            Self::Bbcode | Self::Text => lines.join("\n") + "\n",
        }
    }
}
