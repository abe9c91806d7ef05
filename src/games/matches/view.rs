//! What everyone may know of a match. It holds nothing that the log does not.

use schemars::JsonSchema;
use serde::Serialize;

use super::record::{Deal, Match, Phase, Presence, Verdict};
use super::{Ending, Json, Matches};
use crate::kernel::game::{Actor, Names, Secret};
use crate::proof::encoding::hex::Digest;

/// The session's latest match.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MatchRecord")]
pub struct View {
    phase: Phase,
    /// Counts this session's matches from 1.
    number: u64,
    /// The game's name.
    game: Option<String>,
    title: Option<String>,
    /// Of the game file.
    hash: Option<Digest>,
    hidden: bool,
    min_players: Option<u32>,
    max_players: Option<u32>,
    moves: Vec<String>,
    turn_seconds: Option<u32>,
    /// The events that opened it and ended it.
    opened: Option<u64>,
    ended: Option<u64>,
    /// By seat.
    players: Vec<MatchPlayer>,
    deal: Option<Deal>,
    /// How many times the game has been run: its setup, moves, time-outs and leavers.
    steps: usize,
    /// The seats that must act.
    waiting_for: Vec<u32>,
    /// The latest 100 lines from `say`.
    lines: Vec<MatchLine>,
    result: Option<Json>,
    ending: Option<Ending>,
    /// Of the game's own state.
    state_hash: Option<Digest>,
    secret_hash: Option<Digest>,
    /// A hidden match's, once it has ended.
    secret: Option<Secret>,
}

#[derive(Serialize, JsonSchema)]
struct MatchPlayer {
    player: Actor,
    name: String,
    left: bool,
}

#[derive(Serialize, JsonSchema)]
struct MatchLine {
    seq: u64,
    /// `{n}` stands for the name of the player in seat n, and `{{` for a brace.
    text: String,
}

impl View {
    pub fn of(matches: &Matches, names: &Names) -> Self {
        let latest = matches.latest.as_deref();
        let (game, end) = (latest.map(|latest| &latest.game), latest.and_then(|latest| latest.end.as_ref()));
        let players = latest.iter().flat_map(|latest| &latest.seats).map(|seat| MatchPlayer {
            player: seat.player,
            name: names.get(&seat.player).copied().unwrap_or_default().to_owned(),
            left: seat.presence != Presence::Seated,
        });
        let steps = latest.map_or(&[][..], |latest| &latest.steps);
        Self {
            phase: latest.map_or(Phase::Idle, Match::phase),
            number: matches.count,
            game: game.map(|game| game.name.clone()),
            title: game.map(|game| game.title.clone()),
            hash: game.map(|game| game.hash),
            hidden: game.is_some_and(|game| game.hidden),
            min_players: game.map(|game| game.min_players),
            max_players: game.map(|game| game.max_players),
            moves: game.map(|game| game.moves.clone()).unwrap_or_default(),
            turn_seconds: latest.and_then(|latest| latest.turn_seconds),
            opened: latest.map(|latest| latest.opened),
            ended: end.map(|end| end.seq),
            players: players.collect(),
            deal: latest.and_then(|latest| latest.deal.clone()),
            steps: steps.len(),
            waiting_for: matches.running().map(waiting_for).unwrap_or_default(),
            lines: latest.map(latest_lines).unwrap_or_default(),
            result: latest.and_then(Match::result).cloned(),
            ending: end.map(|end| end.ending),
            state_hash: steps.iter().rev().find_map(|step| match step.verdict {
                Verdict::Moved { state_hash, .. } => Some(state_hash),
                Verdict::Failed { .. } => None,
            }),
            secret_hash: latest.and_then(|latest| Some(latest.seal?.secret_hash)),
            secret: end.and_then(|end| end.secret),
        }
    }
}

fn waiting_for(running: &Match) -> Vec<u32> {
    running.seats_that_are(Presence::Seated).filter(|seat| running.turn.waiting_for.contains(seat)).collect()
}

fn latest_lines(latest: &Match) -> Vec<MatchLine> {
    let mut lines: Vec<_> =
        latest.latest_lines().map(|(seq, text)| MatchLine { seq, text: text.clone() }).collect();
    lines.reverse();
    lines
}
