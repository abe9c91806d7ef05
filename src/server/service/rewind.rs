//! The state at an earlier event, replayed beside the live session.
//!
//! A replay leaves stops along its way, closest together near the event that was asked for. So a slider that moves
//! either way replays only a short stretch for each step.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::cache::read_snapshot;
use super::copy::SessionCopy;
use super::history::{History, damaged};
use super::kept::{Keeper, Kept};
use super::reads::{Reads, Subject};
use super::views::Encoded;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::{Listed, Session, Snapshot};

/// One request replays for this long at most. The next carries on from where it stopped.
const REPLAY_TIME: Duration = Duration::from_secs(10);
/// For a page, which can do without the state.
const SHORT_REPLAY_TIME: Duration = Duration::from_secs(2);
const MAX_STOPS: usize = 32;
const EVENTS_PER_STOP: u64 = 256;
/// A large state gets fewer stops, so that saving them never costs more than this for each event.
const STOP_BYTES_PER_EVENT: u64 = 256;
/// A few events can be slow to replay too.
const WORK_PER_STOP: Duration = Duration::from_millis(100);

/// Earlier states of one session.
#[derive(Default)]
pub struct Stops {
    /// Snapshots, by the number of events that they cover.
    saved: BTreeMap<u64, Arc<Kept>>,
    /// Where the last replay ended.
    latest: Option<Box<Session>>,
}

impl Service {
    /// The logged state after `at` events, or after all of them.
    pub async fn state(&self, caller: &Caller, at: Option<u64>) -> Result<Encoded, Problem> {
        let keeper = Arc::clone(&self.0.keeper);
        let build = move |copy| Ok(rewind(copy, &keeper, at)?.state());
        self.shared_view(caller, Subject::Session, format!("state?{at:?}"), build).await
    }

    /// Reads one game as it was logged after `at` events, or after all of them.
    pub async fn read_game_at<G: Listed, T: Send + 'static>(
        &self,
        caller: &Caller,
        at: Option<u64>,
        read: impl FnOnce(Arc<G>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let keeper = Arc::clone(&self.0.keeper);
        let read = move |copy, _| {
            let game = Arc::clone(G::of(&rewind(copy, &keeper, at)?.games));
            read(game)
        };
        self.read(caller, Subject::Session, read).await
    }
}

fn rewind(copy: SessionCopy, keeper: &Keeper, at: Option<u64>) -> Result<Arc<Session>, Problem> {
    match (at, copy.session.size) {
        (Some(at), size) if at == 0 || at > size => {
            Err(Problem::invalid_request(format!("`at` must be from 1 to the log's size, {size}")))
        }
        (Some(at), size) if at < size => {
            let reads = Arc::clone(&copy.reads);
            Ok(Arc::new(replay(&copy.into_history(), &reads.stops, keeper, at, REPLAY_TIME)?))
        }
        _ => Ok(copy.session),
    }
}

/// The way back to a session's earlier states, for a reader that has let go of its present one.
pub struct Past {
    pub(super) reads: Arc<Reads>,
    pub(super) keeper: Arc<Keeper>,
}

impl Past {
    /// The state after an event of the log, if a short replay reaches it.
    pub fn after(&self, history: &History, seq: u64) -> Option<Session> {
        replay(history, &self.reads.stops, &self.keeper, seq + 1, SHORT_REPLAY_TIME).ok()
    }
}

fn replay(
    history: &History,
    stops: &Mutex<Stops>,
    keeper: &Keeper,
    at: u64,
    patience: Duration,
) -> Result<Session, Problem> {
    let mut session = starting_point(history, stops, at)?;
    let (started, mut failure) = (Instant::now(), None);
    let (mut next_stop, mut next_stop_at) = (session.size + EVENTS_PER_STOP, started + WORK_PER_STOP);
    for stored in history.events(session.size..at).take_while(|_| started.elapsed() < patience) {
        let Ok((event, _)) = stored.map_err(|problem| failure = Some(problem)) else { break };
        session.replay(&event).map_err(|violation| damaged(history.id, event.seq, violation))?;
        let now = Instant::now();
        if session.size >= next_stop || now >= next_stop_at {
            let bytes = postcard::to_stdvec(&Snapshot::of(&session)).expect("postcard writes any bytes");
            next_stop = session.size + EVENTS_PER_STOP.max(bytes.len() as u64 / STOP_BYTES_PER_EVENT);
            next_stop_at = Instant::now() + WORK_PER_STOP.max(now.elapsed() * 4);
            stops.lock().add(session.size, keeper.keep(bytes), at);
        }
    }
    stops.lock().latest = Some(Box::new(session.clone()));
    if session.size < at {
        let detail =
            format!("the replay has reached event {} of {at}; ask again and it goes on", session.size);
        return Err(failure.unwrap_or_else(|| Problem::new(503, "still_replaying", detail).retry_in(1)));
    }
    Ok(session)
}

/// The latest known state that is not past `at`.
pub(super) fn starting_point(history: &History, stops: &Mutex<Stops>, at: u64) -> Result<Session, Problem> {
    let (latest, saved) = {
        let mut stops = stops.lock();
        let saved = stops.saved.range(..=at).rev().find_map(|(size, kept)| Some((*size, kept.get()?)));
        (stops.latest.take_if(|latest| latest.size <= at).map(|latest| *latest), saved)
    };
    let size_of = |session: &Option<Session>| session.as_ref().map_or(0, |session| session.size);
    let mut best = latest;
    if let Some((_, bytes)) = saved.filter(|(size, _)| *size > size_of(&best)) {
        best = postcard::from_bytes::<Snapshot>(&bytes).ok().and_then(|snapshot| snapshot.session());
    }
    let log = history.log();
    if (size_of(&best) + 1..=at).contains(&history.snapshot_size) {
        // A newer one may have been stored since.
        let stored = read_snapshot(log.store, log.id)?.filter(|stored| stored.snapshot.size <= at);
        best = stored.and_then(|stored| stored.snapshot.session()).or(best);
    }
    match best {
        Some(session) => Ok(session),
        None => Ok(log.first()?.ok_or_else(Problem::no_session)?.0),
    }
}

impl Stops {
    /// When there are too many, it drops the stop whose loss leaves the smallest gap for its distance from `wanted`.
    fn add(&mut self, size: u64, snapshot: Arc<Kept>, wanted: u64) {
        self.saved.insert(size, snapshot);
        if self.saved.len() > MAX_STOPS {
            let sizes: Vec<_> = std::iter::once(0).chain(self.saved.keys().copied()).collect();
            let harm = |[before, size, after]: &&[u64; 3]| {
                (u128::from(after - before) << 32) / u128::from(size.abs_diff(wanted) + EVENTS_PER_STOP)
            };
            let [_, least_needed, _] = sizes.array_windows().min_by_key(harm).expect("there are many stops");
            self.saved.remove(least_needed);
        }
    }
}
