//! Why a match's command is refused.

use serde::Serialize;

use crate::kernel::game::{Class, Reason};

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Refused {
    /// The game's own words.
    #[error("{reason}")]
    #[serde(rename = "move_refused")]
    ByTheGame { reason: String },
    #[error("the game file failed before any draw, so nothing has changed: {error}")]
    GameError { error: String, file: String, line: Option<u32> },
    #[error("this server cannot run the game now: {cause}")]
    GameUnavailable { cause: String },
    #[error("this server offers no game \"{game}\"; it has {}", .offered.join(", "))]
    NoSuchGame { game: String, offered: Vec<String> },
    #[error("this game has no move \"{name}\"; it has {}", .moves.join(", "))]
    NoSuchMove { name: String, moves: Vec<String> },
    #[error("this session has a match already; finish it, or send `cancel_match`")]
    MatchInProgress,
    #[error("no match is open; the host opens one with `open_match`")]
    NoMatch,
    #[error("the match has begun; wait for the next")]
    NotInLobby,
    #[error("the match has not begun; the host begins it with `begin_match`")]
    NotRunning,
    #[error("you have a seat in this match already")]
    AlreadyJoined,
    #[error("you have no seat in this match")]
    NotInMatch,
    #[error("all {most} seats of this match are taken")]
    MatchFull { most: u32 },
    #[error("this game needs {least} players, and has {joined}; each takes a seat with `join_match`")]
    TooFewPlayers { least: u32, joined: u32 },
    /// Only a dishonest log meets this one.
    #[error("{rule}")]
    BadMatchEvent { rule: String },
}

impl Refused {
    pub fn bad_event(rule: impl Into<String>) -> Self {
        Self::BadMatchEvent { rule: rule.into() }
    }
}

impl Reason for Refused {
    fn class(&self) -> Class {
        Class::Rules
    }
}
