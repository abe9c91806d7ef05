//! What is kept beside a log to save replaying it: a snapshot, the upper tree, and the idempotency keys.
//!
//! A snapshot is stored after the nodes and keys of all the events that it covers. Those of later events are in
//! memory, where the replay from the snapshot put them. So a command's own write holds nothing but its event,
//! and with no snapshot the log rebuilds everything.
//!
//! A store may drop the older part of a cache, and a key that it dropped must not pass for an unused one. So the
//! first value to be stored is a marker, and the snapshot counts only while the marker is there.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::key_filter::{KeyFilter, run_entry};
use super::recent_keys::RecentKeys;
use crate::kernel::game::Actor;
use crate::kernel::{Event, Key, Session, SessionId, Snapshot};
use crate::proof::{Frontier, Hash, Node};
use crate::server::store::{Store, StoreError, Write};

/// Nodes over fewer than `2^this` events are not kept: hashing those events again is cheap.
pub const LOWEST_KEPT_LEVEL: u32 = 6;

/// What a stored snapshot starts with. Its [`Snapshot`] and its [`Head`] follow.
const SNAPSHOT_FORMAT: &[u8] = b"snapshot/2";
pub const SNAPSHOT_KEY: &[u8] = b"s";
const MARKER_KEY: &[u8] = b"m";
const EVENTS_PER_SNAPSHOT: u64 = 1024;
/// A large snapshot is stored less often, so that it never costs more than this for each event.
const SNAPSHOT_BYTES_PER_EVENT: u64 = 64;
/// A few events can be slow to replay too.
const WORK_PER_SNAPSHOT: Duration = Duration::from_millis(500);
const ENTRIES_PER_WRITE: usize = 2048;

/// The start of [`Key::fingerprint`]. With 96 bits, nobody can find a key that passes for someone else's.
pub type Fingerprint = [u8; 12];
pub type Keys = HashMap<Fingerprint, u64>;

/// Where a stored log ends.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Head {
    pub tree: Frontier,
    /// The events' own bytes, added up.
    pub bytes: u64,
    pub last_leaf: Option<Hash>,
}

impl Head {
    /// `completed` is told of each node of the tree that the event completes.
    pub fn push(&mut self, raw: &[u8], completed: impl FnMut(Node, Hash)) {
        self.tree.push(*self.last_leaf.insert(Hash::of_leaf(raw)), completed);
        self.bytes += raw.len() as u64;
    }
}

pub struct StoredSnapshot {
    pub snapshot: Snapshot,
    /// It has this build's form only if the kernel's part of the snapshot has.
    head: Vec<u8>,
    /// Whether the store still has the keys and nodes that go with it.
    has_marker: bool,
}

impl StoredSnapshot {
    /// None unless this build can read all of it, and the rest of the cache is there.
    pub fn whole(&self) -> Option<(Session, Head)> {
        let head = postcard::from_bytes(&self.head).ok().filter(|_| self.has_marker)?;
        Some((self.snapshot.session()?, head))
    }
}

/// The part of a session's cache that is not stored yet.
#[derive(Default)]
pub struct Cache {
    /// How many events the stored part covers.
    stored_size: u64,
    recent_keys: RecentKeys,
    stored_keys: KeyFilter,
    pub nodes: Vec<(Node, Hash)>,
    /// About how long a replay from the stored snapshot would take.
    pub work: Duration,
    last_snapshot: (u64, Duration),
    /// The store's count of [`Store::cache_drops`] from before the snapshot was read.
    pub drops_seen: u64,
    /// Set when a stored key cannot be read, so that the next load takes nothing from the cache.
    pub is_damaged: bool,
}

pub fn fingerprint(key: &Key, actor: Actor) -> Fingerprint {
    key.fingerprint(actor).as_chunks().0[0]
}

pub fn read_snapshot(store: &dyn Store, session: SessionId) -> Result<Option<StoredSnapshot>, StoreError> {
    let mut values = store.cached(session, &[MARKER_KEY.to_vec(), SNAPSHOT_KEY.to_vec()])?;
    let (stored, has_marker) = (values.pop().flatten(), values.pop().flatten().is_some());
    Ok(stored.and_then(|bytes| {
        let (snapshot, head) = postcard::take_from_bytes(bytes.strip_prefix(SNAPSHOT_FORMAT)?).ok()?;
        Some(StoredSnapshot { snapshot, head: head.to_vec(), has_marker })
    }))
}

pub fn encode_snapshot(snapshot: &Snapshot, head: &Head) -> Vec<u8> {
    postcard::to_extend(&(snapshot, head), SNAPSHOT_FORMAT.to_vec()).expect("postcard writes any bytes")
}

pub fn read_node(store: &dyn Store, session: SessionId, node: Node) -> Result<Option<Hash>, StoreError> {
    let stored = store.cached(session, &[node_key(node)])?.pop().flatten();
    Ok(stored.and_then(|bytes| bytes.try_into().ok()).map(Hash))
}

fn node_key(node: Node) -> Vec<u8> {
    [&[b'n', node.level as u8][..], &node.index.to_be_bytes()].concat()
}

fn fingerprint_key(fingerprint: &Fingerprint) -> Vec<u8> {
    [&b"k"[..], fingerprint].concat()
}

impl Cache {
    pub fn after_snapshot(stored_size: u64) -> Self {
        let recent_keys = RecentKeys::starting_at(stored_size);
        Self {
            stored_size,
            recent_keys,
            stored_keys: KeyFilter::after_snapshot(stored_size),
            ..Self::default()
        }
    }

    /// How many events the stored snapshot covers.
    pub fn snapshot_size(&self) -> u64 {
        self.stored_size
    }

    pub fn has_stored_keys(&self) -> bool {
        self.stored_size > 0
    }

    /// Those of `keys` that the store holds, each with the event that first used it. None if the store can no longer
    /// tell, and the session must be loaded again.
    pub fn read_keys(
        &mut self,
        store: &dyn Store,
        session: SessionId,
        keys: impl Iterator<Item = Fingerprint>,
    ) -> Result<Option<Keys>, StoreError> {
        let keys = Vec::from_iter(keys.filter(|key| self.stored_keys.may_hold(key)));
        if keys.is_empty() {
            return Ok(Some(Keys::new()));
        }
        let names = Vec::from_iter(keys.iter().map(fingerprint_key).chain(self.stored_keys.wanted_run()));
        let mut stored = store.cached(session, &names)?;
        stored.drain(keys.len()..).flatten().for_each(|run| self.stored_keys.add_run(&run));
        let found = keys.iter().zip(stored).filter_map(|(key, seq)| Some((*key, seq?)));
        let found: Option<Keys> =
            found.map(|(key, seq)| Some((key, postcard::from_bytes(&seq).ok()?))).collect();
        self.is_damaged = found.is_none();
        Ok(found.filter(|_| store.cache_drops() == self.drops_seen))
    }

    pub fn add_key(&mut self, fingerprint: Fingerprint, seq: u64) {
        self.recent_keys.add(fingerprint, seq);
    }

    /// Adds the event's key, if it has one.
    pub fn add_key_of(&mut self, event: &Event) {
        event.key.iter().for_each(|key| self.add_key(fingerprint(key, event.actor), event.seq));
    }

    pub fn forget_keys_from(&mut self, size: u64) {
        self.recent_keys.forget_from(size);
    }

    pub fn add_node(&mut self, node: Node, hash: Hash) {
        if node.level >= LOWEST_KEPT_LEVEL {
            self.nodes.push((node, hash));
        }
    }

    /// The event that first used this key, if it came after the snapshot.
    pub fn recent_key(&self, key: &Fingerprint) -> Option<u64> {
        self.recent_keys.find(key)
    }

    pub fn is_due(&self, size: u64) -> bool {
        let (bytes, took) = self.last_snapshot;
        let events = size - self.stored_size;
        events >= EVENTS_PER_SNAPSHOT.max(bytes / SNAPSHOT_BYTES_PER_EVENT)
            || (events > 0 && self.work >= WORK_PER_SNAPSHOT.max(took * 10))
    }

    /// The writes that store everything, to be committed in this order and followed by [`Cache::stored`].
    pub fn writes(&mut self, session: SessionId, state: &Session, head: &Head) -> Vec<Write> {
        let started = Instant::now();
        let bytes = encode_snapshot(&Snapshot::of(state), head);
        self.last_snapshot = (bytes.len() as u64, started.elapsed());

        let seq_bytes = |seq| postcard::to_stdvec(seq).expect("postcard writes any number");
        // In order, which is how a store keeps them.
        let recent = BTreeMap::from_iter(self.recent_keys.iter());
        let keys = recent.iter().map(|(key, seq)| (fingerprint_key(key), seq_bytes(seq)));
        let nodes = self.nodes.iter().map(|(node, hash)| (node_key(*node), hash.0.to_vec()));
        // Any snapshot that is there goes with the marker's return, since its keys may be among those that were dropped.
        let start = [MARKER_KEY, SNAPSHOT_KEY].map(|key| (key.to_vec(), Vec::new()));
        let start = start.into_iter().filter(|_| self.stored_size == 0);
        let end =
            [run_entry(self.stored_size..state.size, recent.keys().copied()), (SNAPSHOT_KEY.to_vec(), bytes)];
        let mut entries = start.chain(keys).chain(nodes).chain(end).peekable();
        let mut writes = Vec::new();
        while entries.peek().is_some() {
            let cache = entries.by_ref().take(ENTRIES_PER_WRITE).collect();
            writes.push(Write { previous: head.last_leaf, ..Write::of_cache(session, state.size, cache) });
        }
        writes
    }

    pub fn stored(&mut self, size: u64) {
        let mut stored_keys = std::mem::take(&mut self.stored_keys);
        self.recent_keys.iter().for_each(|(key, _)| stored_keys.add(key));
        *self = Self {
            stored_keys,
            last_snapshot: self.last_snapshot,
            drops_seen: self.drops_seen,
            ..Self::after_snapshot(size)
        };
    }
}
