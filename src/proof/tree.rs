//! The hashes of the tree (RFC 6962, section 2.1), and the few that are enough to grow it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::proof::encoding::b64;

/// A leaf, an inner node or a root. In text it is base64.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of_leaf(entry: &[u8]) -> Self {
        Self(Sha256::new().chain_update([0]).chain_update(entry).finalize().into())
    }

    pub fn of_pair(left: Self, right: Self) -> Self {
        Self(Sha256::new().chain_update([1]).chain_update(left.0).chain_update(right.0).finalize().into())
    }

    /// The root over complete subtrees of falling size, given from left to right.
    pub(super) fn of_peaks(peaks: &[Self]) -> Self {
        let joined = peaks.iter().rev().copied().reduce(|right, left| Self::of_pair(left, right));
        joined.unwrap_or_else(|| Self(Sha256::digest([]).into()))
    }

    fn in_base64(self, buffer: &mut [u8; 44]) -> &str {
        b64::encode_into(&self.0, buffer)
    }

    pub fn parse(text: &str) -> Option<Self> {
        b64::decode_array(text).map(Self)
    }
}

/// A complete subtree: the `index`th run of `2^level` leaves. Its hash never changes as the tree grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub level: u32,
    pub index: u64,
}

impl Node {
    pub fn leaves(self) -> Range<u64> {
        self.index << self.level..(self.index + 1) << self.level
    }

    /// The complete subtrees that make up a subtree of the RFC's splitting, from left to right.
    pub(super) fn covering(mut leaves: Range<u64>) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let level = (leaves.end - leaves.start).checked_ilog2()?;
            let node = Self { level, index: leaves.start >> level };
            leaves.start += 1 << level;
            Some(node)
        })
    }
}

/// The right edge of a tree: one hash for each bit set in its size.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Frontier {
    size: u64,
    peaks: Vec<Hash>,
}

impl Frontier {
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn root(&self) -> Hash {
        Hash::of_peaks(&self.peaks)
    }

    pub fn peaks(&self) -> impl Iterator<Item = (Node, Hash)> {
        Node::covering(0..self.size).zip(self.peaks.iter().copied())
    }

    /// Appends a leaf, and reports each node that it completes, itself included.
    pub fn push(&mut self, leaf: Hash, mut completed: impl FnMut(Node, Hash)) {
        let (mut node, mut hash) = (Node { level: 0, index: self.size }, leaf);
        completed(node, hash);
        while node.index % 2 == 1
            && let Some(left) = self.peaks.pop()
        {
            (node, hash) = (Node { level: node.level + 1, index: node.index / 2 }, Hash::of_pair(left, hash));
            completed(node, hash);
        }
        self.peaks.push(hash);
        self.size += 1;
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.in_base64(&mut [0; _]))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(self.in_base64(&mut [0; _]))
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Self);
        }
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("expected 32 bytes in base64"))
    }
}

impl schemars::JsonSchema for Hash {
    fn schema_name() -> Cow<'static, str> {
        "TreeHash".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "pattern": "^[A-Za-z0-9+/]{43}=$" })
    }
}
