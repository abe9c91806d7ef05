//! A session in memory, kept in step with its stored log. Nothing here waits for a write.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use rand::rngs::StdRng;

use super::audience::Audience;
use super::cache::{Cache, Head, read_snapshot};
use super::clock::{Clock, Moment};
use super::history::{Log, damaged};
use super::metrics::Counted;
use super::priority::Pace;
use super::quota::Quota;
use super::reads::Reads;
use super::rollback::{RESTORED, Shown};
use super::witnesses::Witnessing;
use crate::api::Problem;
use crate::kernel::audit::Evidence;
use crate::kernel::game::{Actor, Viewer};
use crate::kernel::{
    Accepted, Author, Bearer, Event, EventTokens, Opening, Session, SessionId, Snapshot, Visibility,
};
use crate::proof::{Checkpoint, Hash, Node, SigningKey, prove_inclusion};
use crate::server::store::{Store, StoreError, Write};

/// All that the server holds of one session. Only that session's task has it.
pub struct Loaded {
    pub id: SessionId,
    pub key: Arc<SigningKey>,
    /// The state, which is ahead of the disk between deciding a batch and storing it.
    pub author: Author,
    /// Covers only what is on disk.
    pub head: Head,
    checkpoint: Option<Arc<str>>,
    pub cache: Cache,
    /// A write failed, so the state may be ahead of the log, and must be read back before it is used.
    pub in_doubt: bool,
    /// The time of the latest restore that is on disk.
    restored_at: Option<u64>,
    /// The store takes no event before a restore.
    pub is_restore_due: bool,
    /// The state that this one replaces was of a history that the store no longer has.
    has_lost_history: bool,

    // The rest stays when the state is read back.
    /// The time of a restore that the store has lost.
    pub lost_restore_at: Option<u64>,
    pub clock: Clock,
    pub audience: Audience,
    pub witnessing: Witnessing,
    /// Pays for commands and ticks. Readers have their own, so none can use up the time that commands need.
    pub quota: Quota,
    /// What one command has lately cost.
    pub pace: Pace,
    /// Made for the first reader.
    pub reads: Option<Arc<Reads>>,
    pub lost_race_at: Option<Instant>,
    pub counted: Option<Counted>,
}

/// What loading a session again must know of the state that it replaces.
pub struct Earlier {
    shown: Shown,
    is_cache_damaged: bool,
}

/// Events on their way to the disk.
pub struct Staged(Vec<(Event, Vec<u8>)>);

/// Events that are on disk, with all that their receipts need.
pub struct Durable {
    pub events: Vec<(Event, Vec<u8>)>,
    /// The tree's right edge before these events, and every node that they completed.
    nodes: BTreeMap<Node, Hash>,
    checkpoint: Arc<str>,
    key: Arc<SigningKey>,
}

impl Loaded {
    /// A new session, whose first events are still to be staged.
    pub fn open(
        id: SessionId,
        opening: Opening,
        now: Moment,
        key: Arc<SigningKey>,
        salts: StdRng,
    ) -> Result<Self, Problem> {
        let author = Author::open(opening, now.unix_ms(), Arc::clone(&key), salts)?;
        Ok(Self::new(id, key, author, Head::default(), Cache::default(), now))
    }

    /// Replays a stored session, from its snapshot if it has one. Its clock starts when that is done.
    pub fn load(
        id: SessionId,
        store: &dyn Store,
        key: Arc<SigningKey>,
        salts: StdRng,
        now: impl Fn() -> Moment,
        earlier: Option<Earlier>,
    ) -> Result<Option<Self>, StoreError> {
        let (drops_seen, has_cache) =
            (store.cache_drops(), earlier.as_ref().is_none_or(|earlier| !earlier.is_cache_damaged));
        let Some((session, head, mut cache)) = starting_point(Log { store, id }, has_cache)? else {
            return Ok(None);
        };
        cache.drops_seen = drops_seen;
        let author = Author::resume(session, Arc::clone(&key), salts);
        let mut loaded = Self::new(id, key, author, head, cache, now());
        loaded.catch_up(store)?;
        if let Some(Earlier { shown, .. }) = earlier
            && !shown.is_in(store, id)?
        {
            (loaded.has_lost_history, loaded.lost_restore_at) = (true, shown.restored_at);
            loaded.take_proof(store, shown.restored_at)?;
        }
        loaded.is_restore_due = !loaded.session().closed && store.awaits_restore(id)?;
        loaded.clock = Clock::new(loaded.session(), now());
        Ok(Some(loaded))
    }

    fn new(
        id: SessionId,
        key: Arc<SigningKey>,
        author: Author,
        head: Head,
        cache: Cache,
        now: Moment,
    ) -> Self {
        Self {
            clock: Clock::new(author.session(), now),
            restored_at: author.session().restored_at,
            id,
            key,
            author,
            head,
            checkpoint: None,
            cache,
            in_doubt: false,
            is_restore_due: false,
            has_lost_history: false,
            lost_restore_at: None,
            audience: Audience::default(),
            witnessing: Witnessing::default(),
            quota: Quota::default(),
            pace: Pace::default(),
            reads: None,
            lost_race_at: None,
            counted: None,
        }
    }

    pub fn shown(&self) -> Shown {
        Shown { size: self.head.tree.size(), last_leaf: self.head.last_leaf, restored_at: self.restored_at }
    }

    pub fn earlier(&self) -> Earlier {
        Earlier { shown: self.shown(), is_cache_damaged: self.cache.is_damaged }
    }

    /// Carries on with a state that was read back from the store.
    pub fn replace_state(&mut self, fresh: Self) {
        if fresh.has_lost_history {
            // Its feeds end, and what was kept for its readers goes.
            (self.audience, self.reads, self.clock) = (Audience::default(), None, fresh.clock);
            self.witnessing = Witnessing::default();
            self.lost_restore_at = self.lost_restore_at.max(fresh.lost_restore_at);
        }
        (self.author, self.head, self.cache) = (fresh.author, fresh.head, fresh.cache);
        (self.restored_at, self.is_restore_due) = (fresh.restored_at, fresh.is_restore_due);
        (self.checkpoint, self.in_doubt) = (None, false);
        self.forget_views();
    }

    /// Replays whatever the store has beyond this state, and says whether it had any.
    pub fn catch_up(&mut self, store: &dyn Store) -> Result<bool, StoreError> {
        let (id, from, size) = (self.id, self.head.tree.size(), store.size(self.id)?);
        if size < from || (size > from && store.is_shared() && !self.shown().is_in(store, id)?) {
            // It was deleted through another node, or the database has gone back. Loading it again finds out which.
            return Err(StoreError::Conflict);
        }
        let started = Instant::now();
        for stored in (Log { store, id }).events(from..size) {
            let (event, raw) = stored?;
            self.author.follow(&event).map_err(|violation| damaged(id, event.seq, violation))?;
            index(&mut self.head, &mut self.cache, &event, &raw);
            (self.checkpoint, self.restored_at) = (None, self.session().restored_at);
        }
        self.cache.work += started.elapsed();
        Ok(size > from)
    }

    /// Forgets all that was decided after `session`, which is the state of what is on disk.
    pub fn go_back(&mut self, session: Arc<Session>) {
        assert_eq!(session.size, self.head.tree.size(), "the state to go back to is the one on disk");
        self.cache.forget_keys_from(session.size);
        self.author.go_back(session);
    }

    pub fn session(&self) -> &Arc<Session> {
        self.author.session()
    }

    /// Holds whenever anything is shown: the state is exactly what is on disk.
    pub fn assert_durable(&self) {
        assert!(!self.in_doubt && self.author.unstored().is_empty(), "no write is outstanding");
        assert_eq!(
            self.session().size,
            self.head.tree.size(),
            "the state and the tree cover the same events"
        );
    }

    /// When the clock next has something to do, in the session's time.
    pub fn clock_due(&self) -> Option<u64> {
        self.clock.next_due(self.session(), self.is_watched())
    }

    /// Whether anyone has a stream open.
    pub fn is_followed(&self) -> bool {
        !self.audience.is_empty() || self.witnessing.is_followed()
    }

    /// Whether anyone has a stream open on the game that runs in real time.
    pub fn is_watched(&self) -> bool {
        self.session().real_time().is_some_and(|(game, _)| self.audience.watches(game))
    }

    /// Tells the audience what has changed. `durable` is this node's latest write, if the step had one.
    pub fn announce(&mut self, durable: Option<&Durable>) {
        self.review_visits();
        self.audience.announce(&self.author, &self.clock, &self.key, durable);
    }

    /// Takes the events decided so far. If their write fails, this state is ahead of the log and must be dropped.
    pub fn stage(&mut self) -> Option<(Write, Staged)> {
        let events = self.author.take_events();
        let raws: Vec<_> = events.iter().map(Event::encode).collect();
        let first_seq = events.first()?.seq;
        assert_eq!(first_seq, self.head.tree.size(), "a write starts where the stored log ends");
        let public = first_seq == 0 && self.session().opening.visibility == Visibility::Public;
        let (restores, previous) =
            (events.iter().any(|event| event.command == RESTORED), self.head.last_leaf);
        let write =
            Write { public, restores, previous, ..Write::of_events(self.id, first_seq, raws.clone()) };
        Some((write, Staged(events.into_iter().zip(raws).collect())))
    }

    /// Call once the staged events are on disk. They all share one signature.
    pub fn confirm(&mut self, Staged(events): Staged) -> Durable {
        let mut nodes: BTreeMap<_, _> = self.head.tree.peaks().collect();
        for (event, raw) in &events {
            assert_eq!(event.seq, self.head.tree.size(), "writes are confirmed in order");
            self.head.push(raw, |node, hash| {
                self.cache.add_node(node, hash);
                nodes.insert(node, hash);
            });
        }
        (self.checkpoint, self.restored_at) = (None, self.session().restored_at);
        Durable { events, nodes, checkpoint: self.checkpoint(), key: Arc::clone(&self.key) }
    }

    /// The signed head of what is on disk.
    pub fn checkpoint(&mut self) -> Arc<str> {
        let sign = || {
            let origin = self.author.session().opening.origin.clone();
            Checkpoint { origin, size: self.head.tree.size(), root: self.head.tree.root() }
                .sign_restored(self.restored_at, &self.key)
                .into()
        };
        Arc::clone(self.checkpoint.get_or_insert_with(sign))
    }

    /// The writes that bring the stored cache up to date.
    pub fn cache_writes(&mut self) -> Vec<Write> {
        self.assert_durable();
        self.cache.writes(self.id, self.author.session(), &self.head)
    }

    pub fn event_tokens(&self) -> EventTokens {
        EventTokens::new(&self.key, self.session())
    }

    /// Lets anyone read, unless the session is private.
    pub fn admit_reader(&self, token: Option<&str>) -> Result<(), Problem> {
        let private = self.session().opening.visibility == Visibility::Private;
        if private && self.identify(token).is_none() { Err(Problem::no_session()) } else { Ok(()) }
    }

    pub fn admit_member(&self, token: Option<&str>) -> Result<Actor, Problem> {
        match self.identify(token) {
            Some(Bearer::Player(player)) => Ok(player),
            Some(Bearer::Reader) => {
                Err(Problem::new(403, "forbidden", "this token only reads; join with the invite"))
            }
            None => {
                self.admit_reader(token)?;
                Err(Problem::unauthorized(match token {
                    None => "send your token for this session, as `Authorization: Bearer TOKEN`",
                    Some(_) => {
                        "this token is not valid here: it is another session's, or was replaced or removed"
                    }
                }))
            }
        }
    }

    pub fn viewer(&self, token: Option<&str>) -> Viewer {
        if let Some(Bearer::Player(player)) = self.identify(token) {
            Viewer::Player(player)
        } else {
            Viewer::Public
        }
    }

    fn identify(&self, token: Option<&str>) -> Option<Bearer> {
        self.author.secrets().identify(token?)
    }
}

type StartingPoint = (Session, Head, Cache);

/// The latest state that can be had without replaying every game. None if there is no such session.
fn starting_point(log: Log, has_cache: bool) -> Result<Option<StartingPoint>, StoreError> {
    let stored = if has_cache { read_snapshot(log.store, log.id)? } else { None };
    if let Some((session, head)) = stored.as_ref().and_then(|stored| stored.whole()) {
        let cache = Cache::after_snapshot(session.size);
        return Ok(Some((session, head, cache)));
    }
    let Some((first, raw)) = log.first()? else { return Ok(None) };
    let mut head = Head::default();
    head.push(&raw, |_, _| {});
    let upgraded =
        stored.map(|stored| upgrade(log, &stored.snapshot, first.clone(), head.clone())).transpose()?;
    Ok(Some(upgraded.flatten().unwrap_or((first, head, Cache::default()))))
}

/// Uses what this build can read of another's snapshot. None if the log does not bear that out.
fn upgrade(
    log: Log,
    snapshot: &Snapshot,
    first: Session,
    mut head: Head,
) -> Result<Option<StartingPoint>, StoreError> {
    let (mut upgrade, mut cache, started) = (snapshot.upgrade(first), Cache::default(), Instant::now());
    for stored in log.events(1..snapshot.size) {
        let (event, raw) = stored?;
        if upgrade.follow(&event).is_err() {
            return Ok(None);
        }
        index(&mut head, &mut cache, &event, &raw);
    }
    cache.work = started.elapsed();
    Ok(Some((upgrade.finish(), head, cache)))
}

/// Adds an event that was read from the store to the tree and the idempotency keys.
fn index(head: &mut Head, cache: &mut Cache, event: &Event, raw: &[u8]) {
    cache.add_key_of(event);
    head.push(raw, |node, hash| cache.add_node(node, hash));
}

impl Durable {
    pub fn raw(&self, seq: u64) -> Option<&[u8]> {
        Some(&self.events.get(seq.checked_sub(self.events[0].0.seq)? as usize)?.1)
    }

    pub fn node(&self, node: Node) -> Option<Hash> {
        self.nodes.get(&node).copied()
    }

    pub fn evidence(&self, accepted: Accepted) -> Evidence {
        let Accepted { seq, notices, commitment, next_commitment } = accepted;
        let first = self.events[0].0.seq;
        let (event, raw) = self.events[(seq - first) as usize].clone();
        let read = |node| Ok::<_, Infallible>(self.nodes[&node]);
        let Ok(proof) = prove_inclusion(seq, first + self.events.len() as u64, read);
        let (checkpoint, commitment) =
            (self.checkpoint.to_string(), commitment.as_deref().map(str::to_owned));
        let key = self.key.verifier_text().to_owned();
        Evidence { event, raw, proof, checkpoint, key, commitment, next_commitment, notices }
    }
}
