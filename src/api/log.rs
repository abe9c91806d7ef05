//! Reading a session's log.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::kernel::Rendering;
use crate::proof::Hash;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Page {
    /// The first event wanted; 0 by default. A live feed's `Last-Event-ID` takes its place.
    pub from: Option<u64>,
    /// 100 by default; above 1,000 counts as 1,000. A page of large events holds fewer.
    pub limit: Option<NonZeroU32>,
    /// What a live feed carries besides events, as names with commas between: `presence`, `witnesses`.
    pub also: Option<String>,
}

impl Page {
    /// How many items a list gives for this `limit`.
    pub fn length(limit: Option<NonZeroU32>) -> usize {
        limit.map_or(100, |limit| limit.get().min(1000) as usize)
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventPage {
    #[schemars(with = "Vec<Rendering<'static>>")]
    pub events: Vec<Box<RawValue>>,
    /// In a private session, the token that opens each of these events alone, by its `seq`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tokens: BTreeMap<String, String>,
    /// The `from` of the next page, or null at the end of the log.
    pub next: Option<u64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReceiptQuery {
    pub format: Option<ReceiptFormat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ReceiptFormat {
    /// The default.
    Json,
    /// The inclusion proof as c2sp.org/tlog-proof, with the event's bytes as its extra data.
    TlogProof,
    /// A post for Discourse, Discord and the like. In every kind of post, what users wrote is inert.
    Markdown,
    /// A post for phpBB and the like.
    Bbcode,
    /// A post as one HTML paragraph. Like the others, it is sent as `text/plain`.
    Html,
    /// A post with no markup.
    Text,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsistencyQuery {
    /// The older size.
    pub from: u64,
    /// The newer size; the log's own by default.
    pub to: Option<u64>,
}

/// RFC 6962's proof that the log at size `from` is a prefix of the log at size `to`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Consistency {
    pub from: u64,
    pub to: u64,
    pub proof: Vec<Hash>,
}

/// A checkpoint that a client has kept.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShownCheckpoint {
    /// The signed note, as the server gave it.
    pub checkpoint: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CheckpointFound {
    /// Whether the log still holds that history. If not, its seed chains have been replaced.
    pub in_log: bool,
}
