//! The task that runs one session: decide, store, and only then answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_channel::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::task::coop::cooperative;
use tokio::task::{block_in_place, spawn_blocking};

use super::Shared;
use super::batch::{Answer, Job, Verdict};
use super::clock::{Moment, uptime};
use super::loaded::{Durable, Loaded};
use super::metrics::Counted;
use super::witnesses::{Asker, Checked, Waiting};
use crate::api::Problem;
use crate::kernel::{Session, SessionId};
use crate::server::store::StoreError;

const MAX_MESSAGES_PER_STEP: usize = 256;
/// How often one batch is decided again after losing the race to another node.
const MAX_RACES: u32 = 32;
/// For how long after a lost race another is expected.
const CONTENDED: Duration = Duration::from_secs(10);
/// How soon a session with an audience or a deadline looks at a store that is shared, or has just failed.
const POLL: Duration = Duration::from_secs(1);

pub type Reply = oneshot::Sender<Result<Answer, Problem>>;
/// Runs between two writes, so it sees only what is on disk. Commands wait for it, so it must be brief.
pub type Visit = Box<dyn FnOnce(Result<&mut Loaded, Problem>) + Send>;

pub enum Message {
    Write(Job, Reply),
    Visit(Visit),
    /// A witness's answer to the open pledge.
    Answer(Checked),
    /// Another node may have written, or a witness has left.
    Nudge,
}

/// The session, while it is in memory.
type Slot = Option<Box<Loaded>>;

/// Ends when the session has left memory, or the server stops.
pub async fn run(id: SessionId, shared: Arc<Shared>, mut inbox: UnboundedReceiver<Message>) {
    let (mut slot, mut used_at): (Slot, _) = (None, Instant::now());
    let mut waiting = Waiting::default();
    loop {
        let due_in = slot.as_ref().and_then(|loaded| next_wake(loaded, &waiting, &shared));
        let idle_in = shared.settings.idle_after.saturating_sub(used_at.elapsed());
        let Some(messages) = receive(&mut inbox, due_in.unwrap_or(idle_in)).await else {
            return Box::pin(finish(slot, &shared)).await;
        };
        if messages.is_empty() && due_in.is_none() && slot.as_ref().is_none_or(|loaded| !loaded.is_followed())
        {
            slot = None;
        } else {
            if messages.is_empty() || !messages.iter().all(|message| matches!(message, Message::Nudge)) {
                used_at = Instant::now();
            }
            // Boxed, so that a session at rest does not keep room for a step.
            Box::pin(step(id, &mut slot, &mut waiting, &shared, messages)).await;
        }
        if slot.is_none() && shared.registry.retire(id) {
            return;
        }
    }
}

/// The messages for one step. The list is empty if the first takes longer than `most`, and None if no more can come.
async fn receive(inbox: &mut UnboundedReceiver<Message>, most: Duration) -> Option<Vec<Message>> {
    let Ok(first) = tokio::time::timeout(most, cooperative(inbox.recv())).await else {
        return Some(Vec::new());
    };
    let messages = std::iter::once(first.ok()?).chain(std::iter::from_fn(|| inbox.try_recv().ok()));
    Some(messages.take(MAX_MESSAGES_PER_STEP).collect())
}

/// How soon the session must wake even if no message comes.
fn next_wake(loaded: &Loaded, waiting: &Waiting, shared: &Shared) -> Option<Duration> {
    let for_witnesses = [loaded.witnessing.next_due(loaded.clock.uptime()), waiting.next_deadline(loaded)];
    let for_witnesses = for_witnesses.into_iter().flatten().map(|due| due.saturating_sub(uptime()));
    let due_in = for_witnesses.chain(loaded.clock_due().map(|due| loaded.clock.wait_until(due))).min();
    let poll = (due_in.is_some() || loaded.is_followed()).then_some(POLL);
    match (loaded.in_doubt, shared.store.is_shared()) {
        (true, _) => poll,
        (false, true) => due_in.into_iter().chain(poll).min(),
        (false, false) => due_in,
    }
}

async fn step(
    id: SessionId,
    slot: &mut Slot,
    waiting: &mut Waiting,
    shared: &Shared,
    messages: Vec<Message>,
) {
    let (mut jobs, mut askers, mut visits) = (Vec::new(), Vec::new(), Vec::new());
    for message in messages {
        match message {
            Message::Write(job, reply) => {
                jobs.push(job);
                askers.push(Asker { reply, since: None });
            }
            Message::Visit(visit) => visits.push(visit),
            Message::Answer(checked) => {
                if let Some(loaded) = slot {
                    loaded.witnessing.take_answer(checked, uptime());
                }
            }
            Message::Nudge => {}
        }
    }
    if let Some(loaded) = slot
        && loaded.session().pledge().is_some()
        && *shared.draining.borrow()
    {
        loaded.witnessing.leave_open();
    }
    // Slow jobs take several writes.
    loop {
        if waiting.has_jobs() && slot.as_ref().is_none_or(|loaded| !loaded.awaits_witnesses(uptime())) {
            waiting.resume(&mut jobs, &mut askers);
        }
        let (loaded, verdicts, durable) = match settle(id, slot, shared, &jobs).await {
            Ok(settled) => settled,
            Err(problem) => {
                askers.into_iter().for_each(|asker| _ = asker.reply.send(Err(problem.clone())));
                waiting.refuse_all(&problem);
                // A timer that cannot be logged, as on a full disk, is no reason to refuse a read. A shared store
                // that has failed would only keep the readers waiting.
                let is_readable = !visits.is_empty() && slot.is_some() && !shared.store.is_shared();
                let mut loaded = if is_readable { load(id, slot, shared).await } else { Err(problem) };
                return visits
                    .into_iter()
                    .for_each(|visit| visit(loaded.as_deref_mut().map_err(|problem| problem.clone())));
            }
        };
        loaded.assert_durable();
        let (durable, now) = (durable.map(Arc::new), uptime());
        // Witnesses first, so that they work while receipts are made.
        loaded.tell_witnesses(durable.as_ref(), now, &shared.metrics);
        let (durable, decided) = (durable.as_deref(), ..verdicts.len());
        for ((job, asker), verdict) in jobs.drain(decided).zip(askers.drain(decided)).zip(verdicts) {
            match verdict {
                Ok(Verdict::Waits(wait)) => waiting.add(job, asker, wait, now),
                // A caller who has left loses only the answer: the event is logged all the same.
                _ => {
                    _ = asker
                        .reply
                        .send(verdict.map(|verdict| loaded.answer(verdict, durable, &shared.store)))
                }
            }
        }
        if !waiting.is_empty() {
            // No witness can reach a server that is stopping.
            let now = if *shared.draining.borrow() { Duration::MAX } else { now };
            waiting.release(loaded, durable, &shared.store, now);
        }
        loaded.announce(durable);
        visits.drain(..).for_each(|visit| visit(Ok(loaded)));
        store_cache_if_due(loaded, shared).await;
        if jobs.is_empty() && (!waiting.has_jobs() || loaded.session().pledge().is_some()) {
            return;
        }
    }
}

/// Decides the first jobs against the whole log and stores the result, again if another node wrote first.
async fn settle<'a>(
    id: SessionId,
    slot: &'a mut Slot,
    shared: &Shared,
    jobs: &[Job],
) -> Result<(&'a mut Loaded, Vec<Result<Verdict, Problem>>, Option<Durable>), Problem> {
    let mut races = 0;
    let (verdicts, durable) = loop {
        // A state that was read after the requests came holds all that was acknowledged before them.
        let is_fresh = races > 0 || needs_loading(slot);
        let loaded = load(id, slot, shared).await?;
        // Holding the old state makes the next command copy its game, which pays only while races are likely.
        let is_contended = loaded.lost_race_at.is_some_and(|lost| lost.elapsed() < CONTENDED);
        let fallback = is_contended.then(|| Arc::clone(loaded.session()));
        let verdicts = loaded.run_batch(jobs, Moment::now(), &*shared.store, shared.settings.quotas);
        let stored = if loaded.in_doubt {
            Err(StoreError::Conflict)
        } else {
            store(loaded, shared, is_fresh, fallback).await
        };
        match stored {
            Ok(durable) => break (verdicts, durable),
            Err(StoreError::Conflict) if races < MAX_RACES => races += 1,
            Err(error) => {
                loaded.in_doubt = true;
                return Err(error.into());
            }
        }
    };
    Ok((load(id, slot, shared).await?, verdicts, durable))
}

fn needs_loading(slot: &Slot) -> bool {
    slot.as_ref().is_none_or(|loaded| loaded.in_doubt)
}

async fn load<'a>(id: SessionId, slot: &'a mut Slot, shared: &Shared) -> Result<&'a mut Loaded, Problem> {
    if needs_loading(slot) {
        let (store, key) = (Arc::clone(&shared.store), Arc::clone(&shared.key));
        let earlier = slot.as_deref().map(Loaded::earlier);
        let load = move || Loaded::load(id, &*store, key, rand::make_rng(), Moment::now, earlier);
        let fresh = spawn_blocking(load).await.map_err(|_| Problem::internal())??;
        match (fresh, &mut *slot) {
            (Some(fresh), Some(loaded)) => loaded.replace_state(fresh),
            (Some(mut fresh), None) => {
                fresh.counted = Some(Counted::new(&shared.metrics.sessions_loaded));
                *slot = Some(Box::new(fresh));
            }
            (None, _) => *slot = None,
        }
    }
    slot.as_deref_mut().ok_or_else(Problem::no_session)
}

/// Stores what was decided. If nothing was, it still makes sure that the decisions saw the whole log, unless the
/// state `is_fresh`. After a conflict the state has caught up from `fallback`, or is in doubt.
async fn store(
    loaded: &mut Loaded,
    shared: &Shared,
    is_fresh: bool,
    fallback: Option<Arc<Session>>,
) -> Result<Option<Durable>, StoreError> {
    let Some((write, staged)) = loaded.stage() else {
        let was_behind = !is_fresh && shared.store.is_shared() && catch_up(loaded, shared)?;
        return if was_behind { Err(StoreError::Conflict) } else { Ok(None) };
    };
    let Err(error) = shared.committer.commit(write).await else {
        return Ok(Some(loaded.confirm(staged)));
    };
    if error == StoreError::Conflict {
        shared.metrics.races_lost.inc();
        loaded.lost_race_at = Some(Instant::now());
        if let Some(session) = fallback {
            loaded.go_back(session);
            // With nothing new in the log, the conflict has another cause, which loading finds.
            loaded.in_doubt = !catch_up(loaded, shared)?;
            return Err(error);
        }
    }
    loaded.in_doubt = true;
    Err(error)
}

fn catch_up(loaded: &mut Loaded, shared: &Shared) -> Result<bool, StoreError> {
    block_in_place(|| loaded.catch_up(&*shared.store)).inspect_err(|_| loaded.in_doubt = true)
}

async fn store_cache_if_due(loaded: &mut Loaded, shared: &Shared) {
    let size = loaded.session().size;
    if loaded.in_doubt || !loaded.cache.is_due(size) {
        return;
    }
    for write in block_in_place(|| loaded.cache_writes()) {
        if let Err(error) = shared.committer.commit(write).await {
            return tracing::warn!(%error, "a snapshot was not stored");
        }
    }
    loaded.cache.stored(size);
}

/// Logs the ticks that players have seen, because the server is stopping.
async fn finish(slot: Slot, shared: &Shared) {
    let can_log = |loaded: &Loaded| !loaded.in_doubt && loaded.session().pledge().is_none();
    if let Some(mut loaded) = slot.filter(|loaded| can_log(loaded) && loaded.author.ticks_ahead() > 0) {
        let Loaded { clock, author, .. } = &mut *loaded;
        block_in_place(|| clock.stop_ticking(author));
        if let Err(error) = store(&mut loaded, shared, true, None).await {
            tracing::warn!(%error, "a session's last ticks were not logged");
        }
    }
}
