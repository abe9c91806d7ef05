//! A game's own state. The log holds only its hash, so it is found by running the steps since it was last known.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::games::matches::engine::{Act, Budget, Call, GameFile, Played, Seen, Stop};
use crate::games::matches::record::{Action, Match, Step, Verdict};
use crate::games::matches::{Json, hiding};
use crate::kernel::game::Secret;
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::RollSeed;

/// Up to these sizes one call makes every seat's view of a state, since all the players are about to ask.
const MAX_SEATS_SHOWN_TOGETHER: u32 = 8;
const MAX_BYTES_SHOWN_TOGETHER: usize = 32 << 10;
const MAX_KEPT_VIEW_BYTES: usize = 64 << 10;
/// How many earlier states a replay keeps, so that a step back starts nearby.
const MAX_STOPS: usize = 16;
const LEAST_SAVED_BYTES: usize = 1024;

/// The state after a match's first `steps` steps.
pub struct Position {
    pub file: Arc<GameFile>,
    secret: Option<Secret>,
    pub steps: usize,
    /// JSON.
    pub state: Arc<str>,
    seen: Mutex<BTreeMap<Option<u32>, Seen>>,
    /// A player has been given a view of it.
    was_seen: AtomicBool,
}

/// The latest position that was worked out. It may lag behind its match, and only ever spares work.
#[derive(Default)]
pub struct Known {
    latest: Mutex<Option<Latest>>,
    stops: Mutex<Stops>,
}

#[derive(Clone)]
enum Latest {
    Ready(Arc<Position>),
    Saved(Saved),
}

/// A position in a snapshot. A hidden one is encrypted, because a store is not trusted with secrets.
#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    steps: usize,
    hash: Digest,
    bytes: Arc<[u8]>,
}

#[derive(Clone, Default)]
struct Stops {
    along: BTreeMap<usize, Arc<Position>>,
    last: Option<Arc<Position>>,
}

/// One logged step, run again.
pub struct Rerun {
    pub act: Act,
    pub after: Arc<Position>,
    /// Why it failed, if it did and that can be found again.
    pub error: Option<Stop>,
}

impl Position {
    fn new(file: Arc<GameFile>, secret: Option<Secret>, steps: usize, state: Arc<str>) -> Arc<Self> {
        Arc::new(Self { file, secret, steps, state, seen: Mutex::default(), was_seen: AtomicBool::default() })
    }

    /// `seed` is the event's own.
    pub(super) fn call(&self, of: &Match, act: Act, seed: Option<RollSeed>) -> Call {
        let seed = seed.map(|seed| hiding::step_seed(self.secret, seed));
        Call { players: of.seats.len() as u32, state: Arc::clone(&self.state), act, seed }
    }

    /// The next position. `played` is None if the step failed.
    pub(super) fn after(&self, played: Option<&Played>) -> Arc<Self> {
        let state = Arc::clone(played.map_or(&self.state, |played| &played.state));
        let next = Self::new(Arc::clone(&self.file), self.secret, self.steps + 1, state);
        let seen = (0..).map(Some).zip(played.into_iter().flat_map(|played| played.seen.iter().cloned()));
        next.seen.lock().extend(seen.filter(|(_, seen)| is_worth_keeping(seen)));
        next
    }

    /// What the log says of a next step that went well.
    pub(super) fn verdict(&self, played: &Played) -> Verdict {
        Verdict::Moved {
            state_hash: hiding::state_hash(self.secret, self.steps, &played.state),
            lines: played.lines.clone(),
            waiting_for: played.waiting_for.clone(),
            result: played.result.clone(),
        }
    }

    /// Takes the next step of the server's own log.
    fn follow(&self, of: &Match, step: &Step) -> Result<Arc<Self>, String> {
        if let Verdict::Failed { .. } = step.verdict {
            return Ok(self.after(None));
        }
        match self.file.play(self.call(of, of.act(&step.action, self.secret)?, step.seed), Budget::AMPLE) {
            Ok(played) if self.verdict(&played) == step.verdict => Ok(self.after(Some(&played))),
            Err(stop @ (Stop::Stuck | Stop::Busy)) => Err(stop.to_string()),
            _ => Err(format!("event {} does not replay as it was logged", step.seq)),
        }
    }

    /// Runs a new call. If the players have been looking, they are about to ask for their next views.
    pub(super) fn play(&self, call: Call) -> Result<Played, Stop> {
        let is_wanted = self.was_seen.load(Ordering::Relaxed);
        let viewers = self.shown_together(call.players).filter(|_| is_wanted).collect();
        self.file.play_and_show(call, Budget::LIVE, viewers)
    }

    fn shown_together(&self, players: u32) -> impl Iterator<Item = Option<u32>> {
        let is_small = players <= MAX_SEATS_SHOWN_TOGETHER && self.state.len() <= MAX_BYTES_SHOWN_TOGETHER;
        (0..if is_small { players } else { 0 }).map(Some)
    }

    /// `viewer` is a seat, or None for a spectator.
    pub fn seen_by(&self, players: u32, viewer: Option<u32>) -> Seen {
        // The lock is held throughout, so that viewers who ask together wait for one call.
        let mut kept = self.seen.lock();
        if let Some(seen) = kept.get(&viewer) {
            return self.note_seen(viewer, seen);
        }
        let mut viewers: Vec<_> = self.shown_together(players).collect();
        if !viewers.contains(&viewer) {
            viewers = vec![viewer];
        }
        let all: BTreeMap<_, _> =
            viewers.iter().copied().zip(self.file.show(players, &self.state, &viewers)).collect();
        let seen = self.note_seen(viewer, &all[&viewer]);
        kept.extend(all.into_iter().filter(|(_, seen)| is_worth_keeping(seen)));
        seen
    }

    /// What a viewer sees, if that takes no work and no wait.
    pub fn seen_already(&self, viewer: Option<u32>) -> Option<Seen> {
        self.seen.try_lock()?.get(&viewer).map(|seen| self.note_seen(viewer, seen))
    }

    fn note_seen(&self, viewer: Option<u32>, seen: &Seen) -> Seen {
        self.was_seen.fetch_or(viewer.is_some() && seen.screen.is_ok(), Ordering::Relaxed);
        seen.clone()
    }

    fn save(&self) -> Saved {
        let (hash, state) = (hiding::state_hash(self.secret, self.steps, &self.state), self.state.as_bytes());
        let encrypted =
            self.secret.map(|secret| saving_key(secret, hash).encrypt("state", state, LEAST_SAVED_BYTES));
        Saved { steps: self.steps, hash, bytes: encrypted.as_deref().unwrap_or(state).into() }
    }
}

impl Saved {
    fn state(&self, secret: Option<Secret>) -> Option<Arc<str>> {
        let bytes = match secret {
            Some(secret) => saving_key(secret, self.hash).decrypt("state", &self.bytes)?,
            None => self.bytes.to_vec(),
        };
        let state = String::from_utf8(bytes).ok()?;
        (hiding::state_hash(secret, self.steps, &state) == self.hash).then(|| state.into())
    }
}

fn is_worth_keeping(Seen { view, screen }: &Seen) -> bool {
    let bytes = view.iter().chain(screen.iter().flatten()).map(|json| json.len()).sum::<usize>();
    bytes <= MAX_KEPT_VIEW_BYTES && *screen != Err(Stop::Busy)
}

fn saving_key(secret: Secret, hash: Digest) -> Secret {
    secret.derive("astragal/match/snapshot/v1", &[&hash.0])
}

impl Match {
    pub(super) fn setup(&self) -> Act {
        Act::Setup { options: Json::text_or_empty(self.options.as_ref()).to_owned() }
    }

    /// What a logged action asks of the game.
    pub(super) fn act(&self, action: &Action, secret: Option<Secret>) -> Result<Act, String> {
        let (seat, (name, args)) = match action {
            Action::Setup => return Ok(self.setup()),
            Action::Timeout { waiting } => return Ok(Act::Timeout { waiting: waiting.clone() }),
            Action::Leave { seat } => return Ok(Act::Leave { seat: *seat }),
            Action::Move { seat, name, args, .. } => (*seat, (name.clone(), args.clone())),
            Action::Sealed { seat, sealed } => {
                let opened = secret.and_then(|secret| sealed.open(sealed.key(secret)));
                (*seat, opened.ok_or("the match's secret does not open its move")?)
            }
        };
        self.check_move(&name).map_err(|refused| refused.to_string())?;
        Ok(Act::Move { seat, name, args: Json::text_or_empty(args.as_ref()).to_owned() })
    }

    /// The latest position that needs no step to be run.
    pub(super) fn known_position(&self, secret: Option<Secret>) -> Result<Arc<Position>, Stop> {
        let latest = self.known.latest.lock().clone();
        let saved = match latest {
            Some(Latest::Ready(position)) => return Ok(position),
            Some(Latest::Saved(saved)) => saved.state(secret).map(|state| (saved.steps, state)),
            None => None,
        };
        let (steps, state) = saved.unwrap_or_else(|| (0, "null".into()));
        let file = GameFile::of_logged(&format!("{}.js", self.game.name), &self.source)?;
        Ok(self.known.keep(Position::new(file, secret, steps, state)))
    }

    /// The position after every step, if that takes no work.
    pub fn ready_position(&self) -> Option<Arc<Position>> {
        match &*self.known.latest.lock() {
            Some(Latest::Ready(position)) if position.steps == self.steps.len() => Some(Arc::clone(position)),
            _ => None,
        }
    }

    /// The position after every step. The error tells nothing of a hidden state.
    pub fn position(&self, secret: Option<Secret>) -> Result<Arc<Position>, String> {
        let mut position = self.known_position(secret).map_err(|stop| stop.to_string())?;
        while let Some(step) = self.steps.get(position.steps) {
            position = self.known.keep(position.follow(self, step)?);
        }
        Ok(position)
    }

    /// Runs the match again through step `index`. None if `has_time` said no first; asking again goes on from there.
    pub fn rerun(&self, index: usize, has_time: impl Fn() -> bool) -> Result<Option<Rerun>, String> {
        let secret = self.end.as_ref().and_then(|end| end.secret);
        let file = Arc::clone(&self.known_position(secret).map_err(|stop| stop.to_string())?.file);
        let start = self.known.stops.lock().nearest(index);
        let mut position = start.unwrap_or_else(|| Position::new(file, secret, 0, "null".into()));
        while position.steps < index {
            if !has_time() {
                return Ok(None);
            }
            position = position.follow(self, &self.steps[position.steps])?;
            self.known.stops.lock().add(&position, self.steps.len());
        }
        let step = &self.steps[index];
        let act = self.act(&step.action, secret)?;
        let error = step
            .failed_by_itself()
            .then(|| position.file.play(position.call(self, act.clone(), step.seed), Budget::LIVE).err());
        let after = position.follow(self, step)?;
        self.known.stops.lock().add(&after, self.steps.len());
        Ok(Some(Rerun { act, after, error: error.flatten() }))
    }
}

impl Stops {
    fn nearest(&self, steps: usize) -> Option<Arc<Position>> {
        let stops =
            self.along.range(..=steps).next_back().map(|(_, stop)| stop).into_iter().chain(&self.last);
        stops.filter(|stop| stop.steps <= steps).max_by_key(|stop| stop.steps).cloned()
    }

    fn add(&mut self, position: &Arc<Position>, total: usize) {
        let gap = total.div_ceil(MAX_STOPS).next_power_of_two();
        self.along.insert(position.steps, Arc::clone(position));
        self.along.retain(|steps, _| steps.is_multiple_of(gap));
        self.last = Some(Arc::clone(position));
    }
}

impl Known {
    pub(super) fn keep(&self, position: Arc<Position>) -> Arc<Position> {
        *self.latest.lock() = Some(Latest::Ready(Arc::clone(&position)));
        position
    }
}

/// A copy shares nothing that can change, since the two may go different ways.
impl Clone for Known {
    fn clone(&self) -> Self {
        Self { latest: self.latest.lock().clone().into(), stops: self.stops.lock().clone().into() }
    }
}

impl Serialize for Known {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let latest = self.latest.lock().clone();
        let saved = latest.map(|latest| match latest {
            Latest::Ready(position) => position.save(),
            Latest::Saved(saved) => saved,
        });
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Known {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let latest = Option::deserialize(deserializer)?.map(Latest::Saved);
        Ok(Self { latest: latest.into(), stops: Mutex::default() })
    }
}
