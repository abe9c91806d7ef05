//! Why a call failed, sorted by what the caller should do next.

use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::api::Problem;
use crate::kernel::Violation;
use crate::kernel::audit::{self, Fault};
use crate::proof::encoding::excerpt::{MAX_MESSAGE_CHARS, shorten};

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server refused, and logged nothing. The same request would be refused again.
    #[error(transparent)]
    Refused(#[from] Problem),
    /// The server could not be reached, or could not answer for now. A command may or may not have been logged,
    /// so send the same [`Command`](super::Command) again, never a new one.
    #[error("the server is unavailable: {cause}")]
    #[non_exhaustive]
    Unavailable {
        /// The last failure.
        cause: String,
        /// How long the server asked to be left alone.
        retry_after: Option<Duration>,
        /// The server's own answer, if it gave one.
        problem: Option<Box<Problem>>,
    },
    /// The server's answer fails a check. Do not use the result.
    #[error("the server's answer does not verify: {0}")]
    Dishonest(Box<Fault>),
    /// The roll is logged and its dice are sound, but the server reads its text otherwise than this release does, and
    /// says so to anyone. Another release would. Do not use the result, and do not send the command again.
    #[error(
        "event {seq} was rolled as `{logged}`, and this release reads that text as `{expected}`; the server may be \
         of another release, so upgrade the older of the two, or send the form that you mean with `strict`"
    )]
    #[non_exhaustive]
    ReadDifferently {
        /// The event.
        seq: u64,
        /// The canonical form that this release gives.
        expected: String,
        /// The canonical form that was rolled.
        logged: String,
    },
    /// The answer is not one that an Astragal server gives. The address may be wrong.
    #[error("unexpected answer: {0}")]
    Unexpected(String),
    /// An argument cannot be used, and nothing was sent.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    /// Whether the server is well, and it is a witness that is away or late.
    pub fn awaits_witness(&self) -> bool {
        matches!(self, Self::Unavailable { problem: Some(problem), .. }
            if matches!(&*problem.code, "witness_away" | "awaiting_witness"))
    }

    pub(crate) fn unavailable(cause: impl ToString) -> Self {
        Self::Unavailable { cause: cause.to_string(), retry_after: None, problem: None }
    }

    /// What a later release wrote is no proof of cheating.
    pub(crate) fn unknown(error: audit::Error) -> Self {
        Self::Unexpected(error.to_string())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Dishonest(Box::new(fault))
    }
}

pub(crate) fn dishonest(violation: Violation) -> Error {
    Fault::of_log(violation).into()
}

pub(crate) fn parse_reply<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| {
        Error::Unexpected(shorten(&format!("{error}; is the address right?"), MAX_MESSAGE_CHARS))
    })
}
