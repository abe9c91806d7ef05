//! The game files that this process offers: those that ship with it, and the operator's.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use parking_lot::RwLock;

use super::engine::GameFile;
use crate::proof::encoding::hex::Digest;

/// An audit runs these unasked, by their hashes. Whoever changes one after a release must keep the old hash too.
pub const SHIPPED: [(&str, &str); 3] = [
    ("cards.js", include_str!("shipped/cards.js")),
    ("liars-dice.js", include_str!("shipped/liars-dice.js")),
    ("raffle.js", include_str!("shipped/raffle.js")),
];

static SHIPPED_FILES: LazyLock<[Arc<GameFile>; SHIPPED.len()]> = LazyLock::new(|| {
    SHIPPED.map(|(name, text)| {
        GameFile::load(name, text).unwrap_or_else(|fault| panic!("a shipped game is sound: {fault}"))
    })
});
static OWN_FILES: RwLock<Vec<Arc<GameFile>>> = RwLock::new(Vec::new());

/// Replaces the operator's files. One with a shipped game's name takes its place. Open matches keep their own.
pub fn offer(files: Vec<Arc<GameFile>>) {
    *OWN_FILES.write() = files;
}

/// By name.
pub fn all() -> BTreeMap<String, Arc<GameFile>> {
    let own = OWN_FILES.read().clone();
    SHIPPED_FILES.iter().cloned().chain(own).map(|file| (file.about.name.clone(), file)).collect()
}

pub fn find(name: &str) -> Option<Arc<GameFile>> {
    let is_named = |file: &&Arc<GameFile>| file.about.name == name;
    let own = OWN_FILES.read().iter().find(is_named).cloned();
    own.or_else(|| SHIPPED_FILES.iter().find(is_named).cloned())
}

pub fn is_shipped(hash: Digest) -> bool {
    static HASHES: LazyLock<[Digest; SHIPPED.len()]> =
        LazyLock::new(|| SHIPPED.map(|(_, text)| Digest::of(GameFile::normalise(text))));
    HASHES.contains(&hash)
}
