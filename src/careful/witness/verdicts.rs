//! What a witness makes of one message.

use std::fmt;

use serde::Serialize;

use super::Memory;
use crate::kernel::audit::story::count;
use crate::kernel::{Answer, Cursor};

/// What to do next.
#[derive(Debug, Clone, Serialize)]
pub struct Step {
    /// It replaces the old one, and must be on disk before `answer` is sent.
    pub memory: Memory,
    pub answer: Option<Answer>,
    pub reports: Vec<Report>,
    /// The news was made for another memory. Ask for the news from here.
    pub fetch: Option<Cursor>,
}

/// Something that a witness's owner should hear of. The witness goes on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Report {
    /// A pledge was settled with the shares of all its witnesses.
    Witnessed {
        /// The pledge's event.
        pledge: u64,
        /// How many draws it held.
        draws: u32,
    },
    /// Pledges that named this witness were marked `missed`, so the server may have picked their results.
    Missed {
        /// The latest one's event.
        pledge: u64,
        /// How many there were.
        count: u64,
        /// This witness had answered, so the server may have known the result that it passed over.
        answered: bool,
        /// The log says that this witness was the one that missed.
        blamed: bool,
    },
    /// A restore lost events that this witness had seen.
    Restored {
        /// The restore's event.
        seq: u64,
        /// How often that has happened.
        lost: u32,
        /// A pledge that it had answered, and never saw settled.
        unsettled: Option<u64>,
    },
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Witnessed { pledge, draws } => {
                write!(formatter, "witnessed {}, pledged in event {pledge}", count(draws, "draw"))
            }
            Self::Missed { pledge, count: count @ 2.., .. } => write!(
                formatter,
                "{count} pledges were marked missed without an answer from this witness, the latest in event {pledge}"
            ),
            Self::Missed { pledge, answered, blamed, .. } => {
                let cause = match (answered, blamed) {
                    (true, true) => "this witness answered, and the log says that it did not",
                    (true, false) => "this witness answered, and the log says that another did not",
                    (false, _) => "this witness did not answer it",
                };
                write!(formatter, "the pledge in event {pledge} was marked missed: {cause}")
            }
            Self::Restored { seq, unsettled, .. } => {
                write!(formatter, "the restore in event {seq} lost events that this witness had seen")?;
                let lost =
                    unsettled.map(|pledge| format!(", with the pledge that it answered in event {pledge}"));
                formatter.write_str(&lost.unwrap_or_default())
            }
        }
    }
}

/// Why a witness has stopped answering. Its memory is as it was.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Alarm {
    /// The kind of fault.
    pub code: Cause,
    /// What is wrong, for people.
    pub reason: String,
    /// The latest checkpoint that passed.
    pub kept: Option<String>,
    /// The one that came with the fault.
    pub offered: String,
}

/// The kinds of [`Alarm`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The log does not extend the one that the server signed before.
    Fork,
    /// The log is shorter than that one.
    Rollback,
    /// The log went on without settling a pledge that was answered.
    Unsettled,
    /// A pledge asks for a draw that was answered before, or for an earlier one.
    RepeatedDraw,
    /// A signature or a proof fails, or an event is not what it is given as.
    BadNews,
}
