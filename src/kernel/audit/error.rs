//! The two ways in which a check does not pass: something is false, or it could not be checked.

use std::{fmt, io};

use serde::Serialize;

use crate::kernel::Violation;
use crate::proof::encoding::excerpt::{MAX_MESSAGE_CHARS, shorten};

/// Why a check did not pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data was checked, and it is false.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// The data is of another kind, is from a newer release, or needs a game file that may not be run. Nothing is
    /// known of its truth.
    #[error("{0}")]
    Unreadable(String),
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(super) fn unreadable(cause: &str) -> Self {
        Self::Unreadable(shorten(cause, MAX_MESSAGE_CHARS))
    }

    pub(super) fn undecodable(seq: u64) -> Self {
        Self::Unreadable(format!(
            "event {seq} is of a kind that this release does not know; a newer one may read it"
        ))
    }
}

/// The first thing that is wrong with a receipt or a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The event at fault, if it is one event.
    pub seq: Option<u64>,
    /// What is wrong, for people. It may quote the data, so escape it as you would any stranger's text.
    pub reason: String,
    /// What the rules or the signed bytes give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// What the data says instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<String>,
    /// The server's key signed what is wrong, so damage to the file cannot explain it.
    pub signed: bool,
}

impl Fault {
    pub(crate) fn at(seq: u64, violation: Violation) -> Self {
        Self { seq: Some(seq), ..Self::of_log(violation) }
    }

    pub(crate) fn of_log(Violation { reason, difference }: Violation) -> Self {
        let short = |text: &str| shorten(text, MAX_MESSAGE_CHARS);
        let (expected, found) = difference.map(|pair| (short(&pair.0), short(&pair.1))).unzip();
        Self { seq: None, reason: short(&reason), expected, found, signed: false }
    }

    pub(crate) fn under_signature(self, signed: bool) -> Self {
        Self { signed, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(seq) = self.seq {
            write!(formatter, "event {seq}: ")?;
        }
        formatter.write_str(&self.reason)?;
        if let (Some(expected), Some(found)) = (&self.expected, &self.found) {
            write!(formatter, " (expected {expected}, found {found})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
