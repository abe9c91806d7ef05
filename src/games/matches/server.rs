//! The routes that read matches.

use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::engine::{About, Act, Seen, Stop};
use super::record::{Match, Verdict};
use super::referee::{Rerun, discreetly};
use super::{Matches, Refused, View, offered};
use crate::api::{Live, Problem};
use crate::kernel::game::{Game, Viewer};
use crate::proof::encoding::hex::Digest;
use crate::server::Served;
use crate::server::http::{Json, Operation, Query, Reply, Site, event_stream};
use crate::server::service::{Caller, Chunk, GameCopy, Shortcut, message};

/// One request replays for this long at most. The next carries on from where it stopped.
const REPLAY_TIME: Duration = Duration::from_secs(10);
/// A message of this size takes microseconds to write.
const MAX_READY_BYTES: usize = 16 << 10;

impl Served for Matches {
    const NAMES_NEED_STATE: bool = true;

    fn operations() -> Vec<Operation> {
        vec![
            Operation::get("/v1/games", "list_games", games)
                .about("The game files that `open_match` can open")
                .gives::<GameList>(),
            Operation::get("/v1/sessions/{id}/match", "get_match", current)
                .about("The latest match as the caller may see it")
                .gives::<Live<MatchView>>(),
            Operation::get("/v1/sessions/{id}/match/live", "watch_match", live)
                .about("The same at once, and after each change, as `match` messages")
                .streams::<(Live<MatchView>,)>(),
            Operation::get("/v1/sessions/{id}/match/replay", "replay_match", replay)
                .about("One step of a match, as every seat saw it\n\nA hidden match must have ended.")
                .query::<ReplayQuery>()
                .gives::<MatchStep>(),
        ]
    }
}

#[derive(Serialize, JsonSchema)]
struct GameList {
    games: Vec<OfferedGame>,
}

#[derive(Serialize, JsonSchema)]
struct OfferedGame {
    #[serde(flatten)]
    about: About,
    /// SHA-256 of the file's text, as the log will have it.
    hash: Digest,
}

#[derive(Serialize, JsonSchema)]
struct MatchView {
    #[serde(flatten)]
    record: View,
    /// The caller's.
    seat: Option<u32>,
    /// When the turn's time is up, in Unix milliseconds.
    deadline: Option<u64>,
    #[serde(flatten)]
    sight: MatchSight,
}

/// What one viewer sees.
#[derive(Default, Serialize, JsonSchema)]
struct MatchSight {
    /// From the game's `view`, or its whole state if it has none.
    #[schemars(with = "Option<Value>")]
    view: Option<Box<RawValue>>,
    /// From the game's `screen`.
    #[schemars(with = "Option<Value>")]
    screen: Option<Box<RawValue>>,
    /// Why `view` or `screen` is missing, if the game failed to make it.
    screen_error: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReplayQuery {
    /// From 0, the setup, which is the default.
    step: Option<usize>,
    /// For an earlier match: the log's size when that was the latest, such as its `ended` plus 1.
    at: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct MatchStep {
    steps: usize,
    step: usize,
    seq: u64,
    kind: StepKind,
    /// Who moved or left.
    seat: Option<u32>,
    r#move: Option<String>,
    #[schemars(with = "Option<Value>")]
    args: Option<Box<RawValue>>,
    lines: Vec<String>,
    /// Why the step failed, if it did.
    error: Option<String>,
    waiting_for: Vec<u32>,
    /// The game's whole state after the step.
    #[schemars(with = "Option<Value>")]
    state: Option<Box<RawValue>>,
    seats: Vec<MatchSight>,
    spectator: MatchSight,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StepKind {
    Setup,
    Move,
    Timeout,
    Leave,
}

async fn games() -> Reply {
    let games =
        offered::all().into_values().map(|file| OfferedGame { about: file.about.clone(), hash: file.hash });
    Json::of(&GameList { games: games.collect() }).ok()
}

async fn current(site: Site, caller: Caller) -> Reply {
    site.service.read_game(&caller, |copy| Ok(Json::of(&view_of(&copy)))).await?.ok()
}

async fn live(site: Site, caller: Caller) -> Reply {
    let describe = |copy: GameCopy<Matches>| Some(message("match", &view_of(&copy)));
    event_stream(
        site.service.watch_with_shortcut(caller, Some(ready_message as Shortcut<Matches>), describe).await?,
    )
}

async fn replay(site: Site, caller: Caller, Query(query): Query<ReplayQuery>) -> Reply {
    let read = move |game: Arc<Matches>| Ok(Json::of(&step_of(&game, query.step.unwrap_or(0))?));
    site.service.read_game_at(&caller, query.at, read).await?.ok()
}

fn seat_of(copy: &GameCopy<Matches>) -> Option<u32> {
    if let Viewer::Player(player) = copy.viewer { copy.game.latest.as_ref()?.seat_of(player) } else { None }
}

fn view_of(copy: &GameCopy<Matches>) -> Live<MatchView> {
    let is_set_up = |latest: &&Match| {
        latest.steps.first().is_some_and(|setup| matches!(setup.verdict, Verdict::Moved { .. }))
    };
    let sight = |latest: &Match| match latest.position(copy.game.referee().secret(latest)) {
        Ok(position) => {
            MatchSight::of(position.seen_by(latest.seats.len() as u32, seat_of(copy)), latest.is_sealed())
        }
        Err(cause) => MatchSight { screen_error: Some(cause), ..MatchSight::default() },
    };
    view_with(copy, copy.game.latest.as_deref().filter(is_set_up).map(sight).unwrap_or_default())
}

/// None unless the game has made the view already, and the message is small.
fn ready_message(copy: &GameCopy<Matches>) -> Option<Chunk> {
    let running = copy.game.running().ok()?;
    let seen = running.ready_position()?.seen_already(seat_of(copy))?;
    let sight_bytes = seen.view.iter().chain(seen.screen.iter().flatten()).map(|json| json.len());
    let bytes: usize = running.latest_lines().map(|(_, text)| text.len()).chain(sight_bytes).sum();
    (bytes <= MAX_READY_BYTES)
        .then(|| message("match", &view_with(copy, MatchSight::of(seen, running.is_sealed()))))
}

fn view_with(copy: &GameCopy<Matches>, sight: MatchSight) -> Live<MatchView> {
    let record = copy.game.view(&copy.roster.names(), copy.viewer);
    Live { size: copy.size, view: MatchView { record, seat: seat_of(copy), deadline: copy.deadline, sight } }
}

fn step_of(game: &Matches, index: usize) -> Result<MatchStep, Problem> {
    let begun = game.latest.as_deref().filter(|latest| !latest.steps.is_empty());
    let begun = begun
        .ok_or_else(|| Problem::new(409, "no_match", "no match has begun, so there is nothing to replay"))?;
    if begun.is_sealed() {
        return Err(Problem::new(409, "match_sealed", "a hidden match can be replayed once it has ended"));
    }
    let steps = begun.steps.len();
    let step = begun.steps.get(index);
    let step =
        step.ok_or_else(|| Problem::invalid_request(format!("`step` must be from 0 to {}", steps - 1)))?;
    let started = Instant::now();
    let Rerun { act, after, error } = begun
        .rerun(index, || started.elapsed() < REPLAY_TIME)
        .map_err(|cause| Refused::GameUnavailable { cause })?
        .ok_or_else(|| {
            Problem::new(503, "still_replaying", "the replay is long; ask again and it goes on").retry_in(1)
        })?;

    let (kind, seat, r#move, args) = match act {
        Act::Setup { .. } => (StepKind::Setup, None, None, None),
        Act::Move { seat, name, args } => (StepKind::Move, Some(seat), Some(name), raw(&args)),
        Act::Timeout { .. } => (StepKind::Timeout, None, None, None),
        Act::Leave { seat } => (StepKind::Leave, Some(seat), None, None),
    };
    let waiting_for = begun.steps[..=index].iter().rev().find_map(|step| match &step.verdict {
        Verdict::Moved { waiting_for, .. } => Some(waiting_for.clone()),
        Verdict::Failed { .. } => None,
    });
    let players = begun.seats.len() as u32;
    // A setup that failed left no state to look at.
    let sight = |viewer| match waiting_for {
        Some(_) => MatchSight::of(after.seen_by(players, viewer), false),
        None => MatchSight::default(),
    };
    let has_failed = matches!(step.verdict, Verdict::Failed { .. });
    Ok(MatchStep {
        steps,
        step: index,
        seq: step.seq,
        kind,
        seat,
        r#move,
        args,
        lines: step.lines().to_vec(),
        error: has_failed.then(|| error.unwrap_or(Stop::Stuck).to_string()),
        state: raw(&after.state),
        seats: (0..players).map(Some).map(sight).collect(),
        spectator: sight(None),
        waiting_for: waiting_for.unwrap_or_default(),
    })
}

impl MatchSight {
    fn of(Seen { view, screen }: Seen, is_sealed: bool) -> Self {
        // A screen is made from the view alone, so its error gives nothing away.
        let screen_error = match (&view, &screen) {
            (Err(stop), _) if is_sealed => Some(discreetly(stop)),
            (Err(stop), _) | (_, Err(stop)) => Some(stop.to_string()),
            _ => None,
        };
        Self {
            view: view.ok().and_then(|json| raw(&json)),
            screen: screen.ok().flatten().and_then(|json| raw(&json)),
            screen_error,
        }
    }
}

/// A line break, which `JSON.rawJSON` could smuggle in, would end a stream's message.
fn raw(json: &str) -> Option<Box<RawValue>> {
    RawValue::from_string(json.replace(['\n', '\r'], " ")).ok()
}
