//! The event, and the postcard bytes that the store keeps and the tree hashes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::witnesses::{Named, Settlement};
use super::{Command, Outcome};
use crate::kernel::game::{Actor, Context, Witnessed};
use crate::proof::encoding::bounded;
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::{Link, RollSeed};

const FORMAT: u8 = 1;
/// That of a pledged command's event, where a [`Settlement`] follows the envelope. A verifier that knew nothing of
/// shares would call its dice false, so it must not be able to read it.
const WITNESSED_FORMAT: u8 = 2;
const MAX_SETTLEMENT_MEMORY: usize = 4 << 10;
/// The memory that a part's lists may take. The most custom dice that one roll can name take 33 MB, the fullest
/// spellbook 23 MB, and the outcomes of the longest fight 4 MB.
pub(super) const MAX_COMMAND_MEMORY: usize = 36 << 20;
const MAX_OUTCOME_MEMORY: usize = 6 << 20;

/// One accepted command, with all that it set off.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub seq: u64,
    /// The server's Unix milliseconds, never falling.
    pub time: u64,
    /// How many real-time ticks have ever run.
    pub tick: u64,
    pub actor: Actor,
    pub key: Option<Key>,
    /// Present exactly when the command spent a link.
    pub draw: Option<Draw>,
    pub signed: Option<Signed>,
    pub command: Command,
    pub outcomes: Vec<Outcome>,
    /// Present exactly when the command was pledged.
    pub settlement: Option<Box<Settlement>>,
}

/// An idempotency key, and the request that it stands for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Key {
    pub text: String,
    /// SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions.
    pub request: Digest,
}

impl Key {
    /// What must be unique in a session. 128 bits are enough, since a collision needs two keys of one's own.
    pub fn fingerprint(&self, actor: Actor) -> [u8; 16] {
        Sha256::new().chain_update(actor.to_be_bytes()).chain_update(&self.text).finalize().as_chunks().0[0]
    }
}

/// The link that a command spent, and the seed that it was mixed with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Draw {
    /// Counts the actor's drawing commands from 1, with no gaps.
    pub nonce: u64,
    pub link: Link,
    pub client_seed: String,
}

impl Draw {
    /// The link, or in a witnessed draw what stands in for it.
    pub(super) fn link_with(&self, settlement: Option<&Settlement>) -> Link {
        settlement.map_or(self.link, |settlement| settlement.mix(&self.link))
    }

    pub(super) fn seed_with(&self, settlement: Option<&Settlement>) -> RollSeed {
        self.link_with(settlement).roll_seed(self.nonce, &self.client_seed)
    }
}

/// A request's exact body, and the player's signature.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Signed {
    pub body: Vec<u8>,
    pub signature: Vec<u8>,
}

/// An event's outer layer, which can be read without knowing any game.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Envelope<'a> {
    pub format: u8,
    pub seq: u64,
    pub time: u64,
    pub tick: u64,
    pub actor: Actor,
    pub key: Option<Key>,
    pub draw: Option<Draw>,
    pub signed: Option<Signed>,
    pub command: &'a [u8],
    pub outcomes: &'a [u8],
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EventError {
    #[error(
        "it has format {0}, and this release reads formats {FORMAT} and {WITNESSED_FORMAT}; a newer release may read it"
    )]
    Format(u8),
    #[error("its {part} cannot be read ({cause}); it is damaged, or from a newer release")]
    Unreadable { part: &'static str, cause: String },
}

impl Event {
    /// One that holds nothing but its command.
    pub(super) fn bare(&Context { seq, time, actor, .. }: &Context, tick: u64, command: Command) -> Self {
        let outcomes = Vec::new();
        Self {
            seq,
            time,
            tick,
            actor,
            key: None,
            draw: None,
            signed: None,
            command,
            outcomes,
            settlement: None,
        }
    }

    /// What its dice and its seal come from, if it drew: its link, with any witnesses' shares mixed in.
    pub fn link(&self) -> Option<Link> {
        Some(self.draw.as_ref()?.link_with(self.settlement.as_deref()))
    }

    pub fn roll_seed(&self) -> Option<RollSeed> {
        Some(self.draw.as_ref()?.seed_with(self.settlement.as_deref()))
    }

    /// None if it drew nothing, or had no witness.
    pub fn witnessed(&self) -> Option<Witnessed> {
        Some(self.settlement.as_ref()?.summary(&self.draw.as_ref()?.link))
    }

    /// The witnesses of its pledge, whether or not they answered.
    pub fn named_witnesses(&self) -> impl Iterator<Item = &Named> {
        self.settlement.iter().flat_map(|settlement| &settlement.witnesses).map(|part| &part.named)
    }

    pub fn encode(&self) -> Vec<u8> {
        let envelope = Envelope {
            format: if self.settlement.is_some() { WITNESSED_FORMAT } else { FORMAT },
            seq: self.seq,
            time: self.time,
            tick: self.tick,
            actor: self.actor,
            key: self.key.clone(),
            draw: self.draw.clone(),
            signed: self.signed.clone(),
            command: &to_bytes(&self.command),
            outcomes: &to_bytes(&self.outcomes),
        };
        let mut raw = to_bytes(&envelope);
        if let Some(settlement) = &self.settlement {
            raw.extend(to_bytes(settlement));
        }
        raw
    }

    pub fn decode(raw: &[u8]) -> Result<Self, EventError> {
        let (Envelope { seq, time, tick, actor, key, draw, signed, command, outcomes, .. }, settlement) =
            outer_layer(raw)?;
        let command = from_all_bytes("command", command, MAX_COMMAND_MEMORY)?;
        let outcomes = from_all_bytes("outcomes", outcomes, MAX_OUTCOME_MEMORY)?;
        Ok(Self { seq, time, tick, actor, key, draw, signed, command, outcomes, settlement })
    }

    /// The number and the settlement of a pledged command's event, even if it is of a game that this release lacks.
    pub fn settlement_in(raw: &[u8]) -> Option<(u64, Box<Settlement>)> {
        let (envelope, settlement) = outer_layer(raw).ok()?;
        Some((envelope.seq, settlement?))
    }
}

fn outer_layer(raw: &[u8]) -> Result<(Envelope<'_>, Option<Box<Settlement>>), EventError> {
    let unreadable = |cause| EventError::Unreadable { part: "envelope", cause };
    if let Some(&format) = raw.first().filter(|format| !matches!(**format, FORMAT | WITNESSED_FORMAT)) {
        return Err(EventError::Format(format));
    }
    let (envelope, rest): (Envelope, _) = bounded::take_from_bytes(raw, raw.len()).map_err(unreadable)?;
    if envelope.format == FORMAT {
        return from_all_bytes("envelope", rest, 0).map(|()| (envelope, None));
    }
    Ok((envelope, Some(from_all_bytes("settlement", rest, MAX_SETTLEMENT_MEMORY)?)))
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(192))
        .expect("stored types hold nothing that postcard refuses")
}

pub(super) fn from_all_bytes<'a, T: Deserialize<'a>>(
    part: &'static str,
    bytes: &'a [u8],
    most: usize,
) -> Result<T, EventError> {
    match bounded::take_from_bytes(bytes, most) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => {
            Err(EventError::Unreadable { part, cause: format!("{} bytes are left over", rest.len()) })
        }
        Err(cause) => Err(EventError::Unreadable { part, cause }),
    }
}
