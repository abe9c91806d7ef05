//! Format 2. Records are postcard, and numbers in keys are big-endian.
//!
//! | File                                   | Holds                                                            |
//! |----------------------------------------|------------------------------------------------------------------|
//! | `journal-a`, `journal-b`               | the latest commits, each a [`JournalEntry`]                      |
//! | `archive/journal-a`, `…-b`             | their mirrors                                                    |
//! | `sled/`                                | the keys below                                                   |
//! | `archive/SESSION`                      | the second copy of a session's events                            |
//! | `archive/catalog`                      | [`Catalog`], the second copy of all else in sled but the caches  |
//! | `high-water`                           | the last acknowledged commit                                     |
//! | `identity`                             | what tells this folder from a copy of it                         |
//!
//! | Key in sled                 | Record                                      |
//! |-----------------------------|---------------------------------------------|
//! | `i`                         | [`Identity`]                                |
//! | `c`                         | [`Progress`]                                |
//! | `s`                         | [`Summary`]                                 |
//! | `h`, session                | [`Head`]                                    |
//! | `p`, session, size after it | a pack: a list of consecutive events        |
//! | `b`, session, highest key   | [`Bucket`]                                  |
//! | `v`, session, length, key   | a large cached value, as it was given       |
//!
//! Format 1 has no `archive/`, no `identity` and no [`Summary`], and its [`Head`] ends after `bytes`.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::kernel::SessionId;

pub const FORMAT: u32 = 2;

pub const SLED_FOLDER: &str = "sled";
pub const SLED_FILE: &str = "sled/db";
pub const ARCHIVE_FOLDER: &str = "archive";
pub const CATALOG_FILE: &str = "archive/catalog";
pub const MARK_FILE: &str = "high-water";
/// Holds a copy of sled while one is being read.
pub const SCRATCH_FOLDER: &str = "scratch";

pub const IDENTITY: &[u8] = b"i";
pub const PROGRESS: &[u8] = b"c";
pub const SUMMARY: &[u8] = b"s";
pub const HEADS: &[u8] = b"h";

/// Every format begins with its number.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    pub format: u32,
    pub verifier_key: String,
}

/// The store after one commit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub commit: u64,
    /// The sizes of all logs added up.
    pub total_events: u64,
}

/// What the store holds about itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Starts every frame in the archive. It is random, so that no player's text can pass for a frame.
    pub marker: [u8; 8],
    /// The values that were cached under [`NO_SESSION`](crate::server::store::NO_SESSION). No log can rebuild them.
    pub notes: BTreeMap<Vec<u8>, Vec<u8>>,
}

/// The logs as of the last commit that was moved out of the journal.
#[derive(Serialize, Deserialize)]
pub struct Catalog {
    pub identity: Identity,
    pub progress: Progress,
    pub summary: Summary,
    /// Whether the archive has every event, as far as is known. Until it has, sled's files must not be put at risk.
    pub is_archive_whole: bool,
    pub heads: Vec<(SessionId, Head)>,
}

/// One commit in the journal.
#[derive(Serialize, Deserialize)]
pub struct JournalEntry<'a> {
    pub commit: u64,
    pub total_events: u64,
    #[serde(borrow)]
    pub changes: Vec<Change<'a>>,
}

/// A [`Write`](crate::server::store::Write) that was accepted.
#[derive(Serialize, Deserialize)]
pub struct Change<'a> {
    pub session: SessionId,
    pub public: bool,
    pub first_seq: u64,
    #[serde(borrow)]
    pub events: Vec<Bytes<'a>>,
    pub cache: Vec<(Bytes<'a>, Bytes<'a>)>,
}

/// Written with one copy, where serde would write a slice byte by byte.
#[derive(Deserialize)]
pub struct Bytes<'a>(pub &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// The part of a log that has been moved out of the journal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Head {
    pub public: bool,
    pub size: u64,
    pub bytes: u64,
    /// The commit of event 0. An older sled may hold a deleted log of the same id.
    pub created_at: u64,
    /// The commit of the last event.
    pub changed_at: u64,
}

/// Cached values in the order of their keys. `None` stands for a large one.
pub type Bucket<'a> = Vec<(&'a [u8], Option<&'a [u8]>)>;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("records are plain data, which postcard can always write")
}

/// A value's checksum (4 bytes), its length (4), and the value.
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let body = encode(value);
    [&crc32fast::hash(&body).to_be_bytes()[..], &(body.len() as u32).to_be_bytes(), &body].concat()
}

/// The value at the start of `bytes`, still encoded, if it is sound.
pub fn unseal(bytes: &[u8]) -> Option<&[u8]> {
    let (checksum, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let body = rest.get(..u32::from_be_bytes(*length) as usize)?;
    (!body.is_empty() && crc32fast::hash(body).to_be_bytes() == *checksum).then_some(body)
}

/// The value in each half of a file that holds it twice, so that one flipped bit loses nothing.
pub fn unseal_halves(bytes: &[u8]) -> [Option<&[u8]>; 2] {
    [bytes, &bytes[bytes.len() / 2..]].map(unseal)
}

pub fn decode_sound<T: DeserializeOwned>(body: Option<&[u8]>) -> Option<T> {
    postcard::from_bytes(body?).ok()
}

pub fn head_key(session: SessionId) -> Vec<u8> {
    [HEADS, &session.0].concat()
}

pub fn packs_of(session: SessionId) -> Vec<u8> {
    [&b"p"[..], &session.0].concat()
}

pub fn pack_key(session: SessionId, end: u64) -> Vec<u8> {
    [&packs_of(session)[..], &end.to_be_bytes()].concat()
}

pub fn buckets_of(session: SessionId) -> Vec<u8> {
    [&b"b"[..], &session.0].concat()
}

/// A session's last bucket has no highest key.
pub fn bucket_key(session: SessionId, highest: Option<&[u8]>) -> Vec<u8> {
    [&buckets_of(session)[..], &[u8::from(highest.is_none())], highest.unwrap_or_default()].concat()
}

pub fn large_values_of(session: SessionId) -> Vec<u8> {
    [&b"v"[..], &session.0].concat()
}

pub fn large_value_key(session: SessionId, key: &[u8]) -> Vec<u8> {
    [large_values_of(session), encode(&key)].concat()
}
