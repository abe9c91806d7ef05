//! Why the table turns a command down.

use serde::Serialize;
use serde_json::Map;

use crate::dice::{Error, ErrorKind};
use crate::kernel::game::is_hidden;
use crate::kernel::game::{Caption, Class, Reason, Refusal};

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

const LONGEST_LABEL: usize = 200;
const LONGEST_PERSON: usize = 100;
/// Room for the longest host name, and a number.
const LONGEST_ACCOUNT: usize = 300;
const LONGEST_SOURCE: usize = 1_000;

/// One line that cannot disguise what stands next to it.
fn check_line(field: &str, text: Option<&str>, longest: usize) -> Result<(), Refusal> {
    let Some(text) = text else { return Ok(()) };
    let disturbs =
        |sign: char| sign.is_control() || matches!(sign, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !(1..=longest).contains(&text.chars().count()) || text.contains(disturbs) {
        let rule = format!("`{field}` must have 1 to {longest} characters, and no control characters");
        return Err(Refusal::invalid_command(rule));
    }
    Ok(())
}

pub(super) fn check_label(field: &str, label: Option<&str>) -> Result<(), Refusal> {
    check_line(field, label, LONGEST_LABEL)
}

pub(super) fn check_person(for_whom: Option<&str>) -> Result<(), Refusal> {
    check_line("for", for_whom, LONGEST_PERSON)?;
    require(for_whom.is_none_or(|name| !name.contains(is_hidden)), "`for` must not hold invisible characters")
}

pub(super) fn check_caption(caption: &Caption) -> Result<(), Refusal> {
    check_label("label", caption.label)?;
    check_person(caption.for_whom)?;
    check_line("account", caption.account, LONGEST_ACCOUNT)?;
    require(
        caption.account.is_none() || caption.for_whom.is_some(),
        "`account` needs `for`, the person's name",
    )?;
    check_source(caption.source)
}

fn check_source(source: Option<&str>) -> Result<(), Refusal> {
    check_line("source", source, LONGEST_SOURCE)?;
    let is_web_address = |source: &str| {
        let rest = source.strip_prefix("https://").or_else(|| source.strip_prefix("http://"));
        rest.is_some_and(|rest| {
            rest.starts_with(|first: char| first.is_alphanumeric() || first == '[')
                && !rest.contains(|sign: char| sign.is_whitespace() || "<>\"\\".contains(sign))
        })
    };
    require(source.is_none_or(is_web_address), "`source` must be an http:// or https:// address")
}

pub(super) fn require(holds: bool, rule: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::invalid_command(rule)) }
}
