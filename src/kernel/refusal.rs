//! Why a command is refused: the form that every reason takes, and the session's own reasons.

use serde::Serialize;
use serde_json::{Map, Value};

use super::roster::MAX_PLAYERS;
use crate::kernel::game::Actor;
use crate::proof::WitnessKey;
use crate::proof::fair::Link;

/// The broad kind of a refusal, from which HTTP picks a status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A field is missing, mistyped or out of range.
    Malformed,
    /// This actor may not do that.
    Forbidden,
    /// The rules do not allow it now.
    Rules,
    /// A text inside the command, such as a dice expression, cannot be read.
    Unreadable,
    /// The same request may pass later.
    Unavailable,
}

/// A game's own enum of refusals, serialised with `#[serde(tag = "code", rename_all = "snake_case")]`. Its
/// message says what to do instead.
pub trait Reason: std::error::Error + Serialize {
    fn class(&self) -> Class;
}

/// Why a command was not logged.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    pub class: Class,
    pub code: String,
    pub detail: String,
    /// The reason's fields, such as `x` and `y`, or `position`.
    pub facts: Box<Map<String, Value>>,
}

impl Refusal {
    pub fn invalid_command(detail: impl Into<String>) -> Self {
        Self::plain(Class::Malformed, "invalid_command", detail)
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::plain(Class::Forbidden, "forbidden", detail)
    }

    fn plain(class: Class, code: &str, detail: impl Into<String>) -> Self {
        Self { class, code: code.to_owned(), detail: detail.into(), facts: Box::default() }
    }
}

impl<R: Reason> From<R> for Refusal {
    fn from(reason: R) -> Self {
        let Ok(Value::Object(mut facts)) = serde_json::to_value(&reason) else {
            unreachable!("a reason serialises as an object")
        };
        let Some(Value::String(code)) = facts.remove("code") else {
            unreachable!("a reason is tagged `code`")
        };
        Self { class: reason.class(), code, detail: reason.to_string(), facts: Box::new(facts) }
    }
}

/// The refusals that belong to the session, not to one of its games.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum SessionRefusal {
    #[error("the host has closed this session; it can still be read")]
    SessionClosed,
    #[error(
        "a player here is already called \"{name}\"; choose another name, or ask the host for a new token"
    )]
    NameTaken { name: String },
    #[error("this session has seated its {MAX_PLAYERS} players; open another")]
    SessionFull,
    #[error("player {player} has no seat in this session")]
    NoPlayer { player: Actor },
    #[error("the host cannot be removed; close the session instead")]
    HostFixed,
    /// Gives the present values of `expect_size`, `nonce` and `anchor`.
    #[error("`{field}` is no longer current; read the session again, then decide whether to resend")]
    Stale { field: &'static str, size: u64, nonce: u64, anchor: Link },
    #[error("this idempotency key was used for another command, in event {seq}; use a new key")]
    KeyReused { seq: u64 },
    #[error(
        "you joined with a public key, so send `Idempotency-Key` and `Astragal-Signature` with each command"
    )]
    SignatureRequired,
    #[error(
        "the signature is not that of this player's registered key over this origin, player, key and body"
    )]
    BadSignature,
    #[error(
        "this command's event could take {bytes} bytes, and the limit is {most}; nothing was drawn, so split it into \
         smaller commands"
    )]
    EventTooLarge { bytes: usize, most: usize },
    #[error(
        "a hidden move has no dry run, which would let a player try moves out unseen; send it, or do not"
    )]
    NoDryRun,
    #[error("{rule}")]
    BadTick { rule: &'static str },
    #[error("{rule}")]
    BadCommitment { rule: String },
    #[error(
        "a witness that this session requires is not present, so nothing was drawn; send the same request again \
         when it is back, or ask the host to drop it"
    )]
    WitnessAway { keys: Vec<WitnessKey> },
    #[error("the draws pledged in event {pledge} are waiting for a witness; send the same request again")]
    AwaitingWitness { pledge: u64 },
    #[error("`witness` cannot be used: {cause}")]
    BadWitness { cause: &'static str },
    #[error("{rule}")]
    BadPledge { rule: &'static str },
}

impl Reason for SessionRefusal {
    fn class(&self) -> Class {
        match self {
            Self::SignatureRequired | Self::BadSignature => Class::Forbidden,
            Self::KeyReused { .. } | Self::EventTooLarge { .. } => Class::Unreadable,
            Self::WitnessAway { .. } | Self::AwaitingWitness { .. } => Class::Unavailable,
            _ => Class::Rules,
        }
    }
}
