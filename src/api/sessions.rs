//! Opening, finding and joining sessions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::games::factory;
use crate::kernel::game::Actor;
use crate::kernel::{Opening, PublicKey, RULES_VERSION, Session, SessionId, Visibility};
use crate::proof::WitnessKey;
use crate::proof::fair::Link;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ServerKey {
    pub name: String,
    /// The verifier key that checks every checkpoint and commitment.
    pub key: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateSession {
    /// The session's name.
    pub name: Option<String>,
    /// The host's name as a player; `host` by default.
    pub host: Option<String>,
    /// With a key, the host must sign every command.
    pub public_key: Option<PublicKey>,
    pub visibility: Option<Visibility>,
    pub factory: Option<factory::Options>,
}

impl CreateSession {
    /// Fills in the defaults. `key` is the server's verifier key.
    pub fn into_opening(self, origin: String, key: String) -> Opening {
        Opening {
            rules: RULES_VERSION,
            origin,
            key,
            name: self.name.as_deref().unwrap_or("Untitled").trim().to_owned(),
            visibility: self.visibility.unwrap_or_default(),
            factory: self.factory.unwrap_or_default(),
            host: self.host.as_deref().unwrap_or("host").trim().to_owned(),
            public_key: self.public_key,
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Created {
    pub session: SessionId,
    /// The name under which this session's notes are signed.
    pub origin: String,
    /// Always 1.
    pub player: Actor,
    /// The host's secret. It is shown only now.
    pub token: String,
    /// The secret that lets others join.
    pub invite: String,
    /// The secret that lets others read, in a private session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_token: Option<String>,
    /// The signed commitment to the host's first 256 draws.
    pub commitment: String,
    /// The keys of the witnesses that the session requires, which are none at first.
    pub required: Option<Vec<WitnessKey>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub name: String,
    pub invite: String,
    /// With a key, the player must sign every command.
    pub public_key: Option<PublicKey>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Joined {
    pub player: Actor,
    /// The player's secret. It is shown only now.
    pub token: String,
    /// The signed commitment to the player's first 256 draws.
    pub commitment: String,
    /// The keys of the witnesses that the session requires.
    pub required: Option<Vec<WitnessKey>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SessionInfo {
    pub session: SessionId,
    pub origin: String,
    pub name: String,
    pub visibility: Visibility,
    pub factory: factory::Options,
    /// The version of the rules that it is played by.
    pub rules: u32,
    /// Unix milliseconds.
    pub opened_at: u64,
    pub closed: bool,
    /// How many events its log has.
    pub size: u64,
    pub players: Vec<Player>,
}

impl SessionInfo {
    pub fn of(id: SessionId, session: &Session) -> Self {
        let Opening { origin, name, visibility, factory, rules, .. } = session.opening.clone();
        let players = session.roster.seats().map(|(player, seat)| Player {
            player,
            name: seat.name.clone(),
            public_key: seat.public_key,
            removed: seat.removed,
        });
        let Session { opened_at, closed, size, .. } = *session;
        Self {
            session: id,
            origin,
            name,
            visibility,
            factory,
            rules,
            opened_at,
            closed,
            size,
            players: players.collect(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub player: Actor,
    pub name: String,
    pub public_key: Option<PublicKey>,
    pub removed: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Me {
    pub player: Actor,
    pub name: String,
    /// The nonce of the caller's next draw.
    pub nonce: u64,
    /// The anchor of the chain that it will come from.
    pub anchor: Link,
    /// The signed commitments to the caller's unspent links, in the order of use.
    pub commitments: Vec<String>,
    /// The keys of the witnesses that the session requires.
    pub required: Option<Vec<WitnessKey>>,
    /// The present invite, for the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invite: Option<String>,
    /// The present read-only token, in a private session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_token: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SessionsQuery {
    /// The `next` of the page before.
    pub from: Option<SessionId>,
    /// 100 by default; above 1,000 counts as 1,000.
    pub limit: Option<std::num::NonZeroU32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SessionPage {
    pub sessions: Vec<ListedSession>,
    /// The `from` of the next page, or null on the last.
    pub next: Option<SessionId>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ListedSession {
    pub session: SessionId,
    pub name: String,
    /// The host's name.
    pub host: String,
    /// Unix milliseconds.
    pub opened_at: u64,
    pub size: u64,
    pub closed: bool,
}
