//! The dice table's commands and outcomes in words.

use super::{Command, Outcome, roll_again};
use crate::kernel::audit::story::{count, list, word};
use crate::proof::fair::RollSeed;

pub fn command(command: &Command, seed: Option<RollSeed>) -> String {
    let roll = || roll_again(command, seed).ok()??.roll;
    let person =
        |for_whom: &Option<String>| for_whom.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
    let kind = |shared: &bool| if *shared { "the shared macro" } else { "the macro" };
    let dice = |canonical: &String, label: &Option<String>| {
        let label = label.as_ref().map(|label| format!(" (\"{label}\")")).unwrap_or_default();
        format!("{label}: {}", roll().map_or_else(|| canonical.clone(), |roll| roll.text().to_string()))
    };
    match command {
        Command::Roll { canonical, label, for_whom, .. }
        | Command::RollFor { canonical, label, for_whom, .. } => {
            format!("rolls{}{}", person(for_whom), dice(canonical, label))
        }
        Command::RollSealed { .. } => "makes a sealed roll".to_owned(),
        Command::RollSealedFor { for_whom, .. } => format!("makes a sealed roll{}", person(for_whom)),
        Command::Reveal { seq, canonical, label, .. } => {
            format!("reveals the roll of event {seq}{}", dice(canonical, label))
        }
        Command::Amend { seq, add, note } => {
            format!("amends the roll of event {seq} by {add:+} (\"{note}\")")
        }
        Command::DefineMacro { name, expr, for_whom, shared } => {
            format!("defines {} ${name}{} as {expr}", kind(shared), person(for_whom))
        }
        Command::RemoveMacro { name, for_whom, shared } => {
            format!("removes {} ${name}{}", kind(shared), person(for_whom))
        }
        Command::DefineDie(die) => {
            format!("defines the die {{{}}}, with {}", die.name(), count(die.faces().len(), "face"))
        }
    }
}

pub fn outcome(outcome: &Outcome) -> Option<String> {
    match outcome {
        // The command's line shows these dice.
        Outcome::Rolled { .. } => None,
        Outcome::RollFailed { code, faces, .. } => {
            Some(format!("the roll fails ({}) after drawing {}", word(code), list(faces)))
        }
        Outcome::Amended { total, .. } => total.map(|total| format!("its total is now {total}")),
    }
}
