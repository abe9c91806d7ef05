//! What can be asked of the session itself, and what its log can say about it.
//!
//! The stored enums are a promise: they only ever gain variants, at the end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::witnesses::Pledge;
use super::{Opening, PublicKey};
use crate::kernel::game::Actor;
use crate::proof::WitnessKey;
use crate::proof::encoding::hex::hex_bytes;
use crate::proof::fair::Link;

/// The commands about the session itself.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "type")]
pub enum SessionRequest {
    /// The host takes a player's seat away. The player leaves every game. The invite and the read-only token
    /// end too, and the reply holds the new ones.
    RemovePlayer { player: Actor },
    /// Ends a player's token, by default the sender's own. The reply holds the new `token`.
    ReplaceToken { player: Option<Actor> },
    /// The host ends the invite and the read-only token. The reply holds the new ones.
    ReplaceInvite {},
    /// The host ends the session for good. It can still be read.
    CloseSession {},
    /// The host names up to 4 witnesses whose shares every draw must hold, in place of any named before. They
    /// need not be present. An empty list ends the requirement.
    RequireWitnesses { keys: Vec<WitnessKey> },
}

impl SessionRequest {
    pub(super) fn resolve(self, actor: Actor) -> SessionCommand {
        match self {
            Self::RemovePlayer { player } => SessionCommand::RemovePlayer { player },
            Self::ReplaceToken { player } => SessionCommand::ReplaceToken { player: player.unwrap_or(actor) },
            Self::ReplaceInvite {} => SessionCommand::ReplaceInvite {},
            Self::CloseSession {} => SessionCommand::CloseSession {},
            Self::RequireWitnesses { keys } => SessionCommand::RequireWitnesses { keys: in_order(keys) },
        }
    }
}

/// A set of keys as the log keeps it.
pub(crate) fn in_order(mut keys: Vec<WitnessKey>) -> Vec<WitnessKey> {
    keys.sort();
    keys.dedup();
    keys
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type")]
pub enum SessionCommand {
    /// Event 0.
    OpenSession(Box<Opening>),
    /// The server seats someone who showed the invite.
    JoinSession {
        name: String,
        public_key: Option<PublicKey>,
    },
    /// The server commits to a player's draws from nonce `first` on. Player 0 is the server itself.
    CommitSeeds {
        player: Actor,
        first: u64,
        length: u32,
        anchor: Link,
        salt: Salt,
    },
    RemovePlayer {
        player: Actor,
    },
    ReplaceToken {
        player: Actor,
    },
    ReplaceInvite {},
    CloseSession {},
    /// The log was restored from a backup, so its next links may be public. Every chain is replaced.
    Restored {},
    /// From here on, every draw holds the shares of these witnesses.
    RequireWitnesses {
        keys: Vec<WitnessKey>,
    },
    Pledge(Pledge),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type")]
pub enum SessionOutcome {
    PlayerJoined { player: Actor },
    PlayerRemoved { player: Actor },
}

/// Who may read a session. Writing always needs a member's token.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Visibility {
    /// Whoever has the id.
    #[default]
    Unlisted,
    /// Anyone, and the server lists it.
    Public,
    /// Members, and whoever has the read-only token. An event's own link opens that event alone.
    Private,
}

hex_bytes! {
    /// Random bits that make each chain different, even one that replaces another after a restore.
    pub struct Salt([u8; 16]);
}
