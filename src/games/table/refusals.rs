//! Why the table turns a command down.

use serde::Serialize;
use serde_json::Map;

use crate::dice::{Error, ErrorKind};
use crate::kernel::game::{Class, Reason, Refusal};

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum Refused {
    #[error("event {seq} is not a sealed roll that is still closed")]
    NotSealed { seq: u64 },
    #[error(
        "these do not open the seal of event {seq}; give the very seed, roll, rounding and label you sealed"
    )]
    WrongSeal { seq: u64 },
    #[error("you have {most} sealed rolls open; reveal one first")]
    TooManySeals { most: usize },
    #[error("event {seq} is not one of your latest {most} rolls with a total")]
    NotAmendable { seq: u64, most: usize },
    #[error(
        "this total of event {seq} is the verdict of a comparison or a branch, so a bonus cannot be added to it; \
         judge the roll with the bonus yourselves, or roll again"
    )]
    AmendsVerdict { seq: u64 },
    #[error(
        "say which total of event {seq} this adds to: open the note with its statement, one of {statements:?}, as in \
         `statement 1: forgot Bless`"
    )]
    WhichStatement { seq: u64, statements: Vec<u32> },
    #[error("there are {most} macros already; remove one first")]
    TooManyMacros { most: usize },
    #[error("there is no macro `${name}` to remove")]
    UnknownMacro { name: String },
    #[error("`{name}` is already a die, and dice are never redefined; pick another name")]
    DieExists { name: String },
    #[error("you have defined {most} dice, which is the most")]
    TooManyCustomDice { most: usize },
}

impl Reason for Refused {
    fn class(&self) -> Class {
        Class::Rules
    }
}

/// The code is the error's kind.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let mut facts = Map::new();
        if error.kind() != ErrorKind::Definition {
            facts.insert("position".into(), error.position().into());
        }
        facts.extend(error.suggestion().map(|suggestion| ("suggestion".into(), suggestion.into())));
        let code = error.kind().code().to_owned();
        Self { class: Class::Unreadable, code, detail: error.to_string(), facts: Box::new(facts) }
    }
}
