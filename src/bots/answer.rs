//! What a bot says about one request, in the Markdown that Discourse and Discord share.

use serde::{Deserialize, Serialize};

use crate::api::{Markup, shortened};

/// The lengths to which each text is cut, in turn, until a message fits.
const TEXT_LENGTHS: [usize; 7] = [1_500, 750, 400, 200, 100, 40, 15];

/// An event, and its page.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Link {
    pub seq: u64,
    pub url: String,
}

impl Link {
    fn markdown(&self) -> String {
        Markup::Markdown.link(&format!("event {}", self.seq), &self.url)
    }
}

/// The roll that a person made before those of a message. Following these shows every roll that they made.
pub enum Previous {
    Linked(Link),
    /// In a private session a link is the right to read, and that roll may have been made for other readers.
    Numbered(u64),
}

/// Every text is plain, and may hold anything that a player typed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Answer {
    pub label: Option<String>,
    /// What was typed.
    pub request: String,
    /// The total, or what became of the request.
    pub result: String,
    /// The canonical form with its dice.
    pub dice: String,
    pub explanation: String,
    pub notices: Vec<String>,
    /// What was logged.
    pub event: Option<Link>,
    pub is_roll: bool,
    /// The event was in the log before this attempt.
    pub repeated: bool,
    /// Who witnessed its draw, as words, if it drew.
    pub witnesses: Option<String>,
    /// What the game master is told of a secret roll.
    pub secret: Option<Box<Answer>>,
}

impl Answer {
    pub fn refusal(reason: impl ToString) -> Self {
        Self { result: "refused".into(), explanation: reason.to_string(), ..Self::default() }
    }

    fn markdown(&self, longest: usize, names_witnesses: bool) -> String {
        let inert = |text: &str| Markup::Markdown.inert(&shortened(text, longest));
        let code = |text: &str| Markup::Markdown.code(&shortened(text, longest));
        let or_nothing = |text: String| if text.is_empty() { "nothing".to_owned() } else { text };
        let mut headline = self.label.as_ref().map(|label| format!("{}: ", inert(label))).unwrap_or_default();
        headline += &format!("{} → **{}**", or_nothing(code(&self.request)), or_nothing(inert(&self.result)));
        headline.extend(self.event.as_ref().map(|event| format!(" · {}", event.markdown())));

        let mut lines = vec![headline, code(&self.dice), prose(&shortened(&self.explanation, longest))];
        lines.extend(note(&self.notices, longest));
        lines.extend(self.witnesses.as_deref().filter(|_| names_witnesses).map(witness_line));
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }
}

/// It has at most eight names, and is never cut.
fn witness_line(witnesses: &str) -> String {
    prose(&witnesses.strip_prefix('w').map_or_else(|| witnesses.to_owned(), |rest| format!("W{rest}")))
}

/// One line that holds the notices, if there are any.
pub fn note(notices: &[String], longest: usize) -> Option<String> {
    (!notices.is_empty()).then(|| format!("Note: {}", prose(&shortened(&notices.join("; "), longest))))
}

/// A message of ours, which puts expressions between backticks. It may quote a player, backticks and all, so only
/// plain words are left outside code.
fn prose(message: &str) -> String {
    let is_plain = |part: &str| {
        part.replace(": ", " ")
            .replace(". ", " ")
            .chars()
            .all(|sign| sign.is_alphanumeric() || " ,;'()".contains(sign))
    };
    let mut text = String::new();
    for (index, part) in message.split('`').enumerate() {
        if index % 2 == 0 && is_plain(part) {
            text += part;
        } else {
            // Two spans that touched would be read as one longer fence.
            text.extend([if text.ends_with('`') { " " } else { "" }, &Markup::Markdown.code(part)]);
        }
    }
    text.trim().to_owned()
}

/// All that a bot says to one person at once.
pub struct Message<'a> {
    /// Markdown.
    pub heading: String,
    pub answers: &'a [Answer],
    pub previous: Option<Previous>,
    /// The address of the person's page, if all who read the message may see it.
    pub page: Option<String>,
}

impl<'a> Message<'a> {
    pub fn plain(heading: String, answers: &'a [Answer]) -> Self {
        Self { heading, answers, previous: None, page: None }
    }

    /// At most `room` UTF-16 units. Long texts lose their middle, so results and links stay.
    pub fn markdown(&self, room: usize) -> String {
        let mut drafts = TEXT_LENGTHS.into_iter().map(|longest| self.with_texts_of(longest));
        drafts.find(|draft| draft.encode_utf16().count() <= room).unwrap_or_else(|| {
            let first = self.answers.iter().find_map(|answer| answer.event.as_ref());
            let place = first.map(|event| format!(" It is in the log from event {} on.", event.seq));
            format!("{} the answer is too long to show.{}", self.heading, place.unwrap_or_default())
        })
    }

    fn with_texts_of(&self, longest: usize) -> String {
        let mut parts = vec![self.heading.clone()];
        // Mostly every roll has the same witnesses, who are then named once.
        let mut witnesses: Vec<_> =
            self.answers.iter().filter_map(|answer| answer.witnesses.as_deref()).collect();
        witnesses.dedup();
        parts.extend(self.answers.iter().map(|answer| answer.markdown(longest, witnesses.len() > 1)));
        parts.extend(witnesses.first().filter(|_| witnesses.len() == 1).map(|shared| witness_line(shared)));
        if first_roll(self.answers).is_some() {
            let page = self.page.as_ref().map(|url| Markup::Markdown.link("All of their rolls", url) + " · ");
            parts.push(
                page.unwrap_or_default()
                    + &match &self.previous {
                        Some(Previous::Linked(link)) => format!("Previous roll: {}", link.markdown()),
                        Some(Previous::Numbered(seq)) => format!("Previous roll: event {seq}"),
                        None => "No earlier roll in this session.".to_owned(),
                    },
            );
        }
        parts.join("\n\n")
    }
}

/// What the game master is told of the secret rolls among these.
pub fn secrets_in(answers: &[Answer]) -> Vec<Answer> {
    answers.iter().filter_map(|answer| answer.secret.as_deref().cloned()).collect()
}

pub fn first_roll(answers: &[Answer]) -> Option<&Link> {
    answers.iter().filter(|answer| answer.is_roll).find_map(|answer| answer.event.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_code_and_nothing_else_in_it_acts() {
        for (message, expected) in [
            ("not `+`; try `2d6+1`", "not `+`; try `2d6+1`"),
            ("`a`@all`b` was read", "`a` `@all` `b` was read"),
            ("`a``@all`", "`a` `@all`"),
            ("see a.example `or", "`see a.example` `or`"),
        ] {
            assert_eq!(prose(message), expected);
        }
    }
}
