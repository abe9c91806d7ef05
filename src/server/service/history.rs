//! Old events and their proofs, read from the store while the session goes on.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::{LOWEST_KEPT_LEVEL, read_node};
use super::loaded::Loaded;
use crate::api::Problem;
use crate::kernel::audit::Evidence;
use crate::kernel::game::Sequel;
use crate::kernel::{
    Command, Event, EventTokens, RENEWAL_LINK, Restarts, Session, SessionCommand, SessionId,
};
use crate::proof::fair::{Commitment, link_index};
use crate::proof::{
    Checkpoint, Frontier, Hash, Node, SigningKey, prove_consistency, prove_inclusion, root_at,
};
use crate::server::store::{Store, StoreError, all_events};

const EVENTS_PER_READ: u64 = 1024;
const BYTES_PER_PAGE: usize = 256 << 10;
const MAX_SEQUELS: usize = 20;

/// An event, and its bytes.
pub type Stored = (Event, Vec<u8>);

pub fn damaged(id: SessionId, seq: u64, cause: impl Display) -> StoreError {
    StoreError::Damaged(format!("session {id}, event {seq}: {cause}"))
}

/// One session's stored events. Every call blocks.
#[derive(Clone, Copy)]
pub struct Log<'a> {
    pub store: &'a dyn Store,
    pub id: SessionId,
}

impl<'a> Log<'a> {
    /// The state after event 0, and that event's bytes.
    pub fn first(self) -> Result<Option<(Session, Vec<u8>)>, StoreError> {
        let Some(raw) = self.store.events(self.id, 0..1)?.pop() else { return Ok(None) };
        let (event, raw) = self.decode(0, raw)?;
        Ok(Some((Session::replay_first(&event).map_err(|violation| damaged(self.id, 0, violation))?, raw)))
    }

    /// Every event in the range, which must be within the log. It stops after an error of the store.
    pub fn events(self, range: Range<u64>) -> impl Iterator<Item = Result<Stored, StoreError>> + use<'a> {
        let read = move |Range { start, end }| {
            self.store.events(self.id, start..u64::min(end, start + EVENTS_PER_READ))
        };
        range.clone().zip(all_events(self.id, range, read)).map(move |(seq, raw)| self.decode(seq, raw?))
    }

    /// The first events of the range: at least one, and no more once they are large together.
    pub fn page(self, range: Range<u64>) -> Result<Vec<Stored>, StoreError> {
        let mut bytes = 0;
        let fits = |stored: &Result<Stored, _>| {
            let before = bytes;
            bytes += stored.as_ref().map_or(0, |(_, raw)| raw.len());
            before < BYTES_PER_PAGE
        };
        self.events(range).take_while(fits).collect()
    }

    fn event(self, seq: u64) -> Result<Stored, StoreError> {
        self.events(seq..seq + 1).next().expect("the range holds one event")
    }

    fn decode(self, seq: u64, raw: Vec<u8>) -> Result<Stored, StoreError> {
        Ok((Event::decode(&raw).map_err(|error| damaged(self.id, seq, error))?, raw))
    }
}

/// A session's log as it stood at one signed checkpoint. Every call that reads it blocks.
#[derive(Clone)]
pub struct History {
    pub id: SessionId,
    pub origin: String,
    pub size: u64,
    pub checkpoint: Arc<str>,
    pub event_tokens: EventTokens,
    /// The nodes that the store may not have yet, and any worked out since.
    nodes: BTreeMap<Node, Hash>,
    restarts: Restarts,
    key: Arc<SigningKey>,
    store: Arc<dyn Store>,
    /// How many events the stored snapshot covered.
    pub(super) snapshot_size: u64,
    /// Set once nobody waits for the answer.
    abandoned: Option<Arc<AtomicBool>>,
}

/// Dropping it stops the read that it was made for.
pub struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Loaded {
    pub fn history(&mut self, store: &Arc<dyn Store>) -> History {
        History {
            id: self.id,
            origin: self.session().opening.origin.clone(),
            size: self.head.tree.size(),
            checkpoint: self.checkpoint(),
            event_tokens: self.event_tokens(),
            nodes: self.cache.nodes.iter().copied().chain(self.head.tree.peaks()).collect(),
            restarts: self.session().seeds.restarts().clone(),
            key: Arc::clone(&self.key),
            store: Arc::clone(store),
            snapshot_size: self.cache.snapshot_size(),
            abandoned: None,
        }
    }
}

impl History {
    /// How many events one request may search.
    pub const MAX_SEARCHED: u64 = 50_000;

    pub(super) fn log(&self) -> Log<'_> {
        Log { store: &*self.store, id: self.id }
    }

    pub(super) fn stop_when_dropped(&mut self) -> StopOnDrop {
        StopOnDrop(Arc::clone(self.abandoned.insert(Arc::default())))
    }

    /// Every event in the range. After the caller has hung up, each is an error.
    pub fn events(&self, range: Range<u64>) -> impl Iterator<Item = Result<Stored, Problem>> {
        assert!(range.end <= self.size, "only what was durable at the checkpoint is read");
        self.log().events(range).map(|stored| {
            if self.abandoned.as_ref().is_some_and(|abandoned| abandoned.load(Ordering::Relaxed)) {
                return Err(Problem::new(499, "caller_left", "the caller hung up"));
            }
            Ok(stored?)
        })
    }

    /// The first events from `from` on: at most `limit`, and no more once they are large together.
    pub fn page(&self, from: u64, limit: u64) -> Result<Vec<Stored>, Problem> {
        Ok(self.log().page(from..from.saturating_add(limit).min(self.size))?)
    }

    /// In a private session, the token that opens each of these events alone, by its number.
    pub fn tokens_of(&self, stored: &[Stored]) -> BTreeMap<String, String> {
        let entry =
            |(event, _): &Stored| self.event_tokens.of(event).map(|token| (event.seq.to_string(), token));
        stored.iter().filter_map(entry).collect()
    }

    /// What amends or reveals a roll. It also gives the last event that it searched, if the log goes on after that.
    pub fn sequels(&self, roll: u64) -> Result<(Vec<Event>, Option<u64>), Problem> {
        let (mut found, mut last) = (Vec::new(), roll);
        for stored in self.events(roll + 1..self.size.min(roll + 1 + Self::MAX_SEARCHED)) {
            let (event, _) = stored?;
            last = event.seq;
            if matches!(event.sequel(), Some(Sequel::Amends(seq) | Sequel::Reveals(seq)) if seq == roll) {
                found.push(event);
            }
            if found.len() == MAX_SEQUELS {
                break;
            }
        }
        Ok((found, (last + 1 < self.size).then_some(last)))
    }

    pub fn event(&self, seq: u64) -> Result<Stored, Problem> {
        if seq >= self.size {
            return Err(Problem::new(404, "no_event", format!("this log has events 0 to {}", self.size - 1)));
        }
        Ok(self.log().event(seq)?)
    }

    pub fn evidence(&mut self, seq: u64) -> Result<Evidence, Problem> {
        let (event, raw) = self.event(seq)?;
        let proof = self.inclusion_proof(seq)?;
        let (commitment, next_commitment) = self.commitments(&event)?;
        let (checkpoint, key) = (self.checkpoint.to_string(), self.key.verifier_text().to_owned());
        Ok(Evidence { event, raw, proof, checkpoint, key, commitment, next_commitment, notices: Vec::new() })
    }

    /// `seq` must be in the log.
    pub(super) fn inclusion_proof(&mut self, seq: u64) -> Result<Vec<Hash>, StoreError> {
        prove_inclusion(seq, self.size, |node| self.node(node))
    }

    /// Becomes the log as it stood after `size` events, which must be no more than it has.
    pub(super) fn go_back(&mut self, size: u64) -> Result<(), StoreError> {
        let root = root_at(size, |node| self.node(node))?;
        self.checkpoint = Checkpoint { origin: self.origin.clone(), size, root }.sign(&self.key).into();
        self.size = size;
        Ok(())
    }

    /// Whether the log starts with the history that a checkpoint describes.
    pub(super) fn holds(&mut self, checkpoint: &Checkpoint) -> Result<bool, StoreError> {
        Ok(checkpoint.size <= self.size
            && root_at(checkpoint.size, |node| self.node(node))? == checkpoint.root)
    }

    pub fn consistency(&mut self, from: u64, to: u64) -> Result<Vec<Hash>, Problem> {
        if from > to || to > self.size {
            let size = self.size;
            return Err(Problem::invalid_request(format!(
                "`from` must not be above `to`, nor `to` above the size, {size}"
            )));
        }
        Ok(prove_consistency(from, to, |node| self.node(node))?)
    }

    /// Signing is deterministic, so these are the very notes that the actor was given.
    fn commitments(&self, event: &Event) -> Result<(Option<String>, Option<String>), StoreError> {
        let Some(draw) = &event.draw else { return Ok((None, None)) };
        let sign = |first, anchor| {
            Commitment { origin: self.origin.clone(), actor: event.actor, first, anchor }.sign(&self.key)
        };
        let first = self.restarts.first_nonce(event.actor, event.seq, draw.nonce);
        let index = link_index(first, draw.nonce)
            .ok_or_else(|| damaged(self.id, event.seq, "its nonce fits no chain"))?;
        let following = (index == RENEWAL_LINK).then(|| self.log().event(event.seq + 1)).transpose()?;
        let next = following.and_then(|(event, _)| match event.command {
            Command::Session(SessionCommand::CommitSeeds { first, anchor, .. }) => Some(sign(first, anchor)),
            _ => None,
        });
        Ok((Some(sign(first, draw.link.anchor(index))), next))
    }

    fn node(&mut self, node: Node) -> Result<Hash, StoreError> {
        if let Some(hash) = self.nodes.get(&node) {
            return Ok(*hash);
        }
        if node.level >= LOWEST_KEPT_LEVEL
            && let Some(hash) = read_node(&*self.store, self.id, node)?
        {
            return Ok(hash);
        }
        // Hashing the node's whole block gives the other low nodes of the same proof as well.
        let level = node.level.max(LOWEST_KEPT_LEVEL);
        let block = Node { level, index: node.leaves().start >> level }.leaves();
        let mut tree = Frontier::default();
        for stored in (Log { store: &*self.store, id: self.id }).events(block.start..block.end.min(self.size))
        {
            tree.push(Hash::of_leaf(&stored?.1), |Node { level, index }, hash| {
                let placed = Node { level, index: index + (block.start >> level) };
                if placed == node || node.level < LOWEST_KEPT_LEVEL {
                    self.nodes.insert(placed, hash);
                }
            });
        }
        Ok(self.nodes[&node])
    }
}
