//! The rules for a command's free text: its label, its person and its source.

use crate::kernel::game::{Caption, Refusal, disturbs_line, is_hidden};

const LONGEST_LABEL: usize = 200;
const LONGEST_PERSON: usize = 100;
/// Room for the longest host name, and a number.
const LONGEST_ACCOUNT: usize = 300;
const LONGEST_SOURCE: usize = 1_000;

/// One line that cannot disguise what stands next to it.
fn check_line(field: &str, text: Option<&str>, longest: usize) -> Result<(), Refusal> {
    let Some(text) = text else { return Ok(()) };
    if !(1..=longest).contains(&text.chars().count()) || text.contains(disturbs_line) {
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
