//! What can be asked of a match, and what the log says of one. The stored enums only ever gain variants, at the end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Json;
use super::hiding::{MatchSeal, SealedMove};
use super::limits::{MAX_MOVE_NAME_BYTES, MAX_MOVES, MAX_NAME_BYTES, MAX_SEATS, MAX_TITLE_CHARS};
use crate::kernel::game::{Actor, Secret, is_hidden};
use crate::proof::encoding::hex::Digest;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "type")]
pub enum Request {
    /// The host opens the lobby of a game that `GET /v1/games` lists. `options` are public. `turn_seconds` replaces
    /// the game's own clock, and 0 means none.
    OpenMatch { game: String, options: Option<Value>, turn_seconds: Option<u32> },
    /// Takes the next seat in the lobby.
    JoinMatch {},
    /// The host has the game set up, with those who have joined.
    BeginMatch {},
    /// Makes one of the game's moves. In a hidden match it is logged encrypted, and the reply holds its `move_key`.
    Play {
        #[serde(rename = "move")]
        name: String,
        args: Option<Value>,
    },
    /// Gives up a seat. That ends a running match, unless its game has `onLeave`.
    LeaveMatch {},
    /// The host ends the match with no result.
    CancelMatch {},
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "MatchCommand")]
pub enum Command {
    OpenMatch {
        game: String,
        options: Option<Json>,
        turn_seconds: Option<u32>,
    },
    JoinMatch {},
    BeginMatch {},
    /// In a hidden match it has only `sealed`. In any other it has the rest.
    Play {
        r#move: Option<String>,
        args: Option<Json>,
        /// Whether the move draws, and so spends a link.
        draws: Option<bool>,
        sealed: Option<SealedMove>,
    },
    LeaveMatch {},
    CancelMatch {},
    /// The server's, once the turn's time is up.
    MatchTimeout {},
    /// The server's, for a player who was removed from the session.
    DropFromMatch {
        player: Actor,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "MatchOutcome")]
pub enum Outcome {
    /// A game file's text, the first time that this session plays it.
    GameLogged {
        source: String,
    },
    MatchOpened {
        game: Description,
        turn_seconds: Option<u32>,
        /// Present exactly in a hidden match.
        seal: Option<MatchSeal>,
    },
    MatchJoined {
        seat: u32,
    },
    MatchLeft {
        player: Actor,
    },
    /// The game has run its setup, a move, `onTimeout` or `onLeave`.
    MatchMoved {
        /// Of the state after it. In a hidden match it is keyed with the secret.
        state_hash: Digest,
        /// From `say`. `{n}` stands for the name of the player in seat n.
        lines: Vec<String>,
        /// Seats, in rising order.
        waiting_for: Vec<u32>,
    },
    /// The game failed, and its state is as before.
    MoveFailed {
        cause: FailureCause,
        /// Of the game file. A hidden match does not tell it.
        line: Option<u32>,
    },
    MatchEnded {
        ending: Ending,
        result: Option<Json>,
        /// A hidden match's secret, which opens every move and draw.
        secret: Option<Secret>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
pub enum FailureCause {
    /// It threw an error, or called `refuse` after a draw.
    Error,
    /// It ran out of steps, random numbers, memory or stack.
    Budget,
    /// The server gave the call up, or could not make it. No audit can check that.
    Watchdog,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "MatchEnding")]
pub enum Ending {
    /// The game gave a result.
    Finished,
    /// By the host.
    Cancelled,
    /// Players left or ran out of time.
    Abandoned,
    /// The game failed where play cannot go on.
    Aborted,
    /// The session was restored from a backup.
    Restored,
    /// The session was closed.
    Closed,
    /// It reached the most steps or bytes that a match may have.
    TooLong,
}

/// All that the rules need to know of a game file without running it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[schemars(rename = "GameDescription")]
pub struct Description {
    pub name: String,
    pub title: String,
    /// SHA-256 of the logged source.
    pub hash: Digest,
    pub min_players: u32,
    pub max_players: u32,
    pub moves: Vec<String>,
    pub hidden: bool,
    pub has_waiting_for: bool,
    pub has_on_timeout: bool,
    pub has_on_leave: bool,
}

impl Description {
    /// The error names the game file's field.
    pub fn check(&self) -> Result<(), String> {
        let is_shown =
            |text: &str| !text.is_empty() && !text.chars().any(|sign| sign < ' ' || is_hidden(sign));
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let is_move = |name: &String| is_shown(name) && name.len() <= MAX_MOVE_NAME_BYTES;
        if !(1..=MAX_NAME_BYTES).contains(&self.name.len()) || !self.name.bytes().all(is_plain) {
            Err(format!("`name` must be 1 to {MAX_NAME_BYTES} lower-case letters, digits and hyphens"))
        } else if !is_shown(&self.title) || self.title.chars().count() > MAX_TITLE_CHARS {
            Err(format!("`title` must be one line of 1 to {MAX_TITLE_CHARS} characters"))
        } else if self.min_players == 0 || self.min_players > self.max_players || self.max_players > MAX_SEATS
        {
            Err(format!("`players` must have 1 <= min <= max <= {MAX_SEATS}"))
        } else if self.moves.len() > MAX_MOVES || !self.moves.iter().all(is_move) {
            Err(format!("`moves` may have {MAX_MOVES} names, of 1 to {MAX_MOVE_NAME_BYTES} bytes each"))
        } else {
            Ok(())
        }
    }
}
