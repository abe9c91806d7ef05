//! An event as JSON. Only `raw` is signed, so every verifier checks that the other fields agree with it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Command, Draw, Event, Outcome};
use crate::kernel::game::{Actor, Witnessed};
use crate::proof::encoding::b64;
use crate::proof::encoding::hex::Digest;
use crate::proof::encoding::tagged::{Sparse, Tagged};

/// One accepted command, with all that it set off.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Event")]
pub struct Rendering<'a> {
    /// Its place in the log, from 0.
    seq: u64,
    /// The server's Unix milliseconds, never falling.
    time: u64,
    /// How many real-time ticks have ever run.
    tick: u64,
    /// 0 is the server, 1 the host, and other players count on from 2.
    actor: Actor,
    /// The request's idempotency key.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a str>,
    /// With a key: SHA-256 of the request's command as RFC 8785 JSON, without its seed or preconditions.
    #[serde(skip_serializing_if = "Option::is_none")]
    request_hash: Option<Digest>,
    #[schemars(with = "Command")]
    command: Sparse<'a, Command>,
    /// Present exactly when the command spent a link.
    #[serde(skip_serializing_if = "Option::is_none")]
    draw: Option<&'a Draw>,
    /// Present exactly when the draw had witnesses. Their signatures and proofs are in `raw`.
    #[serde(skip_serializing_if = "Option::is_none")]
    witnessed: Option<Witnessed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signed: Option<SignedRequest<'a>>,
    #[schemars(with = "Vec<Outcome>")]
    outcomes: Outcomes<'a>,
    /// The event's postcard bytes in base64. The other fields are a rendering of them.
    raw: String,
}

/// What the player signed.
#[derive(Serialize, JsonSchema)]
struct SignedRequest<'a> {
    /// The request's exact body.
    body: Cow<'a, str>,
    /// Ed25519, in base64.
    signature: String,
}

/// A list of outcomes, each with its `type`.
pub struct Outcomes<'a>(pub &'a [Outcome]);

impl Serialize for Outcomes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Tagged))
    }
}

impl<'a> Rendering<'a> {
    /// `raw` is the bytes that `event` was decoded from, or encodes to.
    pub fn new(event: &'a Event, raw: &[u8]) -> Self {
        Self {
            seq: event.seq,
            time: event.time,
            tick: event.tick,
            actor: event.actor,
            key: event.key.as_ref().map(|key| key.text.as_str()),
            request_hash: event.key.as_ref().map(|key| key.request),
            command: Sparse(&event.command),
            draw: event.draw.as_ref(),
            witnessed: event.witnessed(),
            signed: event.signed.as_ref().map(|signed| SignedRequest {
                body: String::from_utf8_lossy(&signed.body),
                signature: b64::encode(&signed.signature),
            }),
            outcomes: Outcomes(&event.outcomes),
            raw: b64::encode(raw),
        }
    }
}
