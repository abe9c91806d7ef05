//! One session: the event, the roster, and the reducer that joins the games.
//!
//! A [`Session`] is the state that a log describes. [`Session::replay`] takes it past one logged [`Event`],
//! checking every rule, and needs no secret. An [`Author`] holds the server's key as well, and turns a player's
//! [`Submission`] into new events through the very same reducer.
//!
//! The kernel names no game. Each implements [`Game`](game::Game), `listed` makes the stored enums from the list
//! of them, and `dispatch` calls them.

pub mod audit;
mod author;
mod command;
mod concealing;
mod dispatch;
mod event;
pub(crate) mod game;
mod listed;
pub(crate) mod people;
mod pledging;
mod redaction;
mod reducer;
mod refereed;
mod refusal;
mod rendering;
mod replay;
mod retry;
mod roster;
mod secrets;
mod seeds;
mod size;
#[cfg(not(target_family = "wasm"))]
mod snapshot;
mod submission;
pub(crate) mod witnesses;

pub use author::{Accepted, Ahead, Author};
pub(crate) use command::in_order;
pub use command::{SessionCommand, SessionOutcome, SessionRequest, Visibility};
pub use dispatch::AnyGame;
#[cfg(test)]
pub use event::Envelope;
pub use event::{Draw, Event, Key, Signed};
pub use game::Witness;
pub use listed::{Command, GAMES, Games, Listed, Opening, Outcome, State};
pub use pledging::Decision;
pub use redaction::{credentials_in, without_credentials};
pub use reducer::{MAX_TICKS_PER_EVENT, MILLISECONDS_PER_TICK, RULES_VERSION, Session};
pub use refusal::SessionRefusal;
pub use rendering::{Outcomes, Rendering};
pub use replay::Violation;
pub use retry::{RETRY_SECRET_HEADER, RetrySecret};
pub use roster::{MAX_PLAYERS, PublicKey, Roster};
pub use secrets::{Bearer, EventTokens};
pub use seeds::{RENEWAL_LINK, Restarts};
#[cfg(not(target_family = "wasm"))]
pub use snapshot::Snapshot;
pub use submission::{Conditions, Submission, check_key, read_json, signed_message};
pub use witnesses::{
    Answer, Challenge, Checked, Cursor, Hello, Named, News, OpenPledge, ProvenLog, Standing,
};

crate::proof::encoding::hex::hex_bytes! {
    /// A session's name: 128 random bits.
    pub struct SessionId([u8; 16]);
}

impl SessionId {
    /// The name under which `server` signs this session's notes.
    pub(crate) fn origin(self, server: &str) -> String {
        format!("{server}/sessions/{self}")
    }
}

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
