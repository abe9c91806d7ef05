//! What an event did, in words, from what was verified.

use super::Table;
use crate::bots::answer::{Answer, Link};
use crate::bots::wish::Occasion;
use crate::client::{Error, Sent};
use crate::dice::{Limits, Roll};
use crate::games::table::{self, Command, Outcome};
use crate::kernel::audit::story;
use crate::kernel::game::Notice;
use crate::kernel::{Event, Listed};

impl Table {
    pub(super) fn answer_to(&self, sent: &Sent, occasion: &Occasion) -> Result<Answer, Error> {
        let event = &sent.verified.entry.event;
        let has_own_seed = sent.verified.client_seed() == Some(occasion.client_seed);
        let mut notices: Vec<_> =
            sent.receipt.notices().iter().map(|notice| notice.message.clone()).collect();
        for warning in &sent.warnings {
            tracing::warn!(event = event.seq, "{}", warning.message);
            notices.extend(for_readers(warning, has_own_seed).map(str::to_owned));
        }
        Ok(Answer {
            notices,
            event: Some(Link { seq: event.seq, url: sent.receipt.url().to_owned() }),
            is_roll: event.caption().is_some() && event.sequel().is_none(),
            repeated: sent.repeated,
            witnesses: self.witnesses_of(event)?,
            ..sent.verified.roll().map_or_else(|| without_dice(event), of_roll)
        })
    }

    pub(super) fn witnesses_of(&self, event: &Event) -> Result<Option<String>, Error> {
        let seats = if event.witnessed().is_some() { self.info()?.players } else { Vec::new() };
        Ok(story::witnesses(event, &seats.iter().map(|seat| (seat.player, seat.name.as_str())).collect()))
    }
}

/// A warning to the bot, as its reply gives it.
fn for_readers(warning: &Notice, has_own_seed: bool) -> Option<&str> {
    match &*warning.code {
        "nonce-moved" => Some(
            "other draws were logged in the bot's name just before this one; unless its token is in use elsewhere, \
             the server may have rolled this again until it liked the result",
        ),
        // The witnesses' line has it.
        "witness-missed" => None,
        "required-changed" if has_own_seed => None,
        "required-changed" => Some(
            "the host changed the required witnesses since the bot last looked, so this roll has a random seed",
        ),
        _ => Some(warning.message.as_str()),
    }
}

pub fn of_roll(roll: &Roll) -> Answer {
    let outputs: Vec<String> = roll.outputs().iter().map(ToString::to_string).collect();
    Answer { result: outputs.join("; "), dice: roll.text(), ..Answer::default() }
}

fn without_dice(event: &Event) -> Answer {
    let outcome = event.outcomes.first().and_then(table::Table::own_outcome);
    let (result, dice, explanation) = match (table::Table::own_command(&event.command), outcome) {
        (_, Some(Outcome::RollFailed { code, faces, .. })) => {
            let canonical = event.caption().and_then(|caption| caption.canonical).unwrap_or_default();
            ("failed".into(), format!("{canonical}: {faces:?}"), code.error(&Limits::default()).to_string())
        }
        (_, Some(Outcome::Amended { seq, added, total })) => (
            total.map_or_else(|| "amended".into(), |total| total.to_string()),
            String::new(),
            format!("the roll of event {seq} is amended by `{added:+}` in all"),
        ),
        (Some(Command::DefineMacro { name, expr, .. }), _) => {
            ("defined".into(), format!("${name} = {expr}"), String::new())
        }
        (Some(Command::RemoveMacro { .. }), _) => ("removed".into(), String::new(), String::new()),
        _ => ("sealed".into(), String::new(), "only the game master sees it, and can reveal it".into()),
    };
    Answer { result, dice, explanation, ..Answer::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_tells_of_draws_that_the_bot_did_not_make() {
        let moved = Notice::new("nonce-moved", "2 other draws were logged in your name first");
        assert!(for_readers(&moved, true).unwrap().contains("in the bot's name"));
    }
}
