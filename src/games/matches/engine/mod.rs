//! Runs a game file in QuickJS. Every call runs the module anew, and nothing but the state passes from one to the next.
//!
//! | File | Does |
//! |---|---|
//! | `file`, `describe.js` | Checks a file, and makes its calls |
//! | `program` | Compiles it |
//! | `sandbox`, `freeze.js` | The runtime that a call runs in |
//! | `meter` | A call's budget, chance, lines and refusal |
//! | `host.js` | Takes away what could differ between two runs, and calls the game's functions |
//! | `errors` | Turns what a game threw into a message and a line |
//! | `threads` | The threads that calls run on, and their watchdog |

mod errors;
mod file;
mod meter;
mod program;
mod sandbox;
#[cfg(test)]
mod tests;
mod threads;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::file::GameFile;
use super::Json;
use crate::proof::fair::RollSeed;

/// Of an error or a refusal.
const MAX_MESSAGE_CHARS: usize = 500;

/// What a file says of itself.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct About {
    pub name: String,
    pub title: String,
    pub description: Option<String>,
    pub players: PlayerCount,
    pub moves: Vec<String>,
    /// The form that the host fills in, as the file gives it.
    pub options: Option<Value>,
    /// The clock of a match that is opened without one.
    pub turn_seconds: Option<u32>,
    /// The file has a `view`, so its matches are hidden until they end.
    pub hidden: bool,
    pub has_screen: bool,
    pub has_waiting_for: bool,
    pub has_on_timeout: bool,
    pub has_on_leave: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct PlayerCount {
    pub min: u32,
    pub max: u32,
}

/// One call that may change a match's state.
#[derive(Debug, Clone)]
pub struct Call {
    pub players: u32,
    /// JSON. A setup does not read it.
    pub state: Arc<str>,
    pub act: Act,
    /// Without one, the call stops at its first draw.
    pub seed: Option<RollSeed>,
}

/// Which of the file's functions to call. `options` and `args` are JSON.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Setup { options: String },
    Move { seat: u32, name: String, args: String },
    Timeout { waiting: Vec<u32> },
    Leave { seat: u32 },
}

#[derive(Debug, Clone)]
pub struct Played {
    pub state: Arc<str>,
    pub lines: Vec<String>,
    /// In rising order.
    pub waiting_for: Vec<u32>,
    pub result: Option<Json>,
    pub drew: bool,
    /// What each seat sees of the new state, if that was asked for and went well.
    pub seen: Vec<Seen>,
}

/// What one viewer is shown, as JSON.
#[derive(Debug, Clone)]
pub struct Seen {
    pub view: Result<Arc<str>, Stop>,
    pub screen: Result<Option<Arc<str>>, Stop>,
}

/// Why a call gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The game called `refuse` before any draw.
    #[error("{0}")]
    Refused(String),
    #[error("the call draws, and was given no seed")]
    WouldDraw,
    #[error("{fault}")]
    Failed { fault: Fault, drew: bool },
    #[error("a call ran on for so long that the watchdog gave it up")]
    Stuck,
    #[error("too many calls of this game are stuck, or the system has no thread to spare")]
    Busy,
}

/// A mistake in a game file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", self.place())]
pub struct Fault {
    pub file: String,
    pub line: Option<u32>,
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    Error,
    RefusedAfterDraw,
    /// It ran out of steps, random numbers, memory or stack.
    Budget,
}

impl Fault {
    /// The file and the line.
    pub fn place(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.file),
            None => formatter.write_str(&self.file),
        })
    }
}

/// What one call may use.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// Calls, and turns of loops.
    steps: u32,
    numbers: u32,
    memory_bytes: usize,
    stack_bytes: usize,
}

impl Budget {
    pub const LIVE: Self =
        Self { steps: 10_000_000, numbers: 1_000_000, memory_bytes: 64 << 20, stack_bytes: 512 << 10 };
    /// What fitted [`Budget::LIVE`] in one build fits this in any other. Frames differ the most between builds.
    pub const AMPLE: Self =
        Self { steps: 20_000_000, memory_bytes: 256 << 20, stack_bytes: 8 << 20, ..Self::LIVE };
    /// What ran out of [`Budget::LIVE`] in one build runs out of this in any other.
    pub const SCANT: Self =
        Self { steps: 5_000_000, memory_bytes: 16 << 20, stack_bytes: 32 << 10, ..Self::LIVE };
}

static IS_DEBUGGING: AtomicBool = AtomicBool::new(false);

/// For a game's author: `console` writes to standard error, and a hidden match's errors keep their messages.
pub fn start_debugging() {
    IS_DEBUGGING.store(true, Ordering::Relaxed);
}

pub fn is_debugging() -> bool {
    IS_DEBUGGING.load(Ordering::Relaxed)
}
