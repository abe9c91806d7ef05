//! What clients send to the chat, what the log keeps, what its view shows, and why it refuses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::game::{Actor, Class, Reason};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "type", rename = "ChatRequest")]
pub(crate) enum Request {
    /// Writes in the chat. The log keeps the message for good, for all who may read the session.
    Say {
        /// One line of up to 500 characters.
        text: String,
    },
    /// Only from the host: takes a message out of the chat. Its event keeps the text.
    HideMessage {
        /// The message's event.
        seq: u64,
        /// False shows it again.
        hidden: Option<bool>,
    },
    /// Only from the host: refuses a player's messages from now on. They can still play.
    SilencePlayer {
        player: Actor,
        /// False lets them speak again.
        silenced: Option<bool>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "ChatCommand")]
pub(crate) enum Command {
    Say { text: String },
    HideMessage { seq: u64, hidden: bool },
    SilencePlayer { player: Actor, silenced: bool },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "ChatOutcome")]
pub(crate) enum Outcome {
    MessageHidden {
        /// Who wrote it.
        player: Actor,
    },
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "ChatView")]
pub(crate) struct View {
    /// The events of the messages that the host has hidden.
    pub hidden: Vec<u64>,
    /// The players whose messages are refused.
    pub silenced: Vec<Actor>,
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum Refused {
    #[error("the host has silenced you in the chat; you can still play")]
    Silenced,
    #[error("a message may have {most} characters; split it")]
    MessageTooLong { most: usize },
    #[error("a message is one line of text, not blank, and with no control characters")]
    BadMessage,
    #[error("this message holds {secret}, and the log would keep it for good; send it some other way")]
    SecretInMessage { secret: &'static str },
    #[error("you have sent many messages at once; wait a second")]
    TooManyMessages,
    #[error("event {seq} is not one of the latest {most} messages")]
    NoMessage { seq: u64, most: usize },
    #[error("player {player} cannot be silenced; give the number of a player other than the host")]
    CannotSilence { player: Actor },
}

impl Reason for Refused {
    fn class(&self) -> Class {
        match self {
            Self::Silenced => Class::Forbidden,
            Self::MessageTooLong { .. } | Self::BadMessage | Self::SecretInMessage { .. } => {
                Class::Unreadable
            }
            _ => Class::Rules,
        }
    }
}
