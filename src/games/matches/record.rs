//! One match as its log tells it. Anyone can keep this, with no secret and without running the game.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hiding::{MatchSeal, SealedMove};
use super::limits::{MAX_MATCH_BYTES, MAX_STEPS, MAX_TIMEOUTS_IN_A_ROW};
use super::{Description, Ending, FailureCause, Json, referee};
use crate::kernel::game::{Actor, Secret, Witnessed};
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::RollSeed;

const MAX_LINES_SHOWN: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Match {
    /// The event that opened it.
    pub opened: u64,
    pub game: Description,
    pub source: Arc<str>,
    pub options: Option<Json>,
    pub turn_seconds: Option<u32>,
    /// The host did not set `turn_seconds`, so it must be the game's own.
    pub has_default_clock: bool,
    pub seal: Option<MatchSeal>,
    pub seats: Vec<Seat>,
    /// The first is the setup.
    pub steps: Vec<Arc<Step>>,
    /// The places of those that said something.
    pub spoken: Vec<usize>,
    pub deal: Option<Deal>,
    pub turn: Turn,
    pub end: Option<End>,
    /// About what the steps hold.
    pub bytes: usize,
    /// The game's state, for whoever may work it out.
    pub known: referee::Known,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Seat {
    pub player: Actor,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Seated,
    /// From the session. The server has yet to tell the game.
    Removed,
    Left,
}

/// The draw that set a match up.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MatchDeal")]
pub struct Deal {
    pub seq: u64,
    pub witnessed: Option<Witnessed>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    pub waiting_for: Vec<u32>,
    pub started_at: u64,
    pub timeouts_in_a_row: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct End {
    pub seq: u64,
    pub ending: Ending,
    pub secret: Option<Secret>,
}

/// One call of the game that may change its state.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub seq: u64,
    pub action: Action,
    /// The event's own, if the step was given one.
    pub seed: Option<RollSeed>,
    pub verdict: Verdict,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    Setup,
    Move { seat: u32, name: String, args: Option<Json>, draws: bool },
    Sealed { seat: u32, sealed: SealedMove },
    Timeout { waiting: Vec<u32> },
    Leave { seat: u32 },
}

/// What running a step gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Moved { state_hash: Digest, lines: Vec<String>, waiting_for: Vec<u32>, result: Option<Json> },
    Failed { cause: FailureCause, line: Option<u32> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "MatchPhase")]
pub enum Phase {
    /// The session has had no match.
    Idle,
    Lobby,
    Running,
    Ended,
}

impl Action {
    /// All but an open move spend a link whether or not they use it, so that a hidden match does not show which do.
    pub fn spends_link(&self) -> bool {
        !matches!(self, Self::Move { draws: false, .. })
    }

    pub fn mover(&self) -> Option<u32> {
        if let Self::Move { seat, .. } | Self::Sealed { seat, .. } = self { Some(*seat) } else { None }
    }
}

impl Step {
    pub fn lines(&self) -> &[String] {
        if let Verdict::Moved { lines, .. } = &self.verdict { lines } else { &[] }
    }

    /// Whether it failed in a way that running it again would show.
    pub fn failed_by_itself(&self) -> bool {
        matches!(self.verdict, Verdict::Failed { cause, .. } if cause != FailureCause::Watchdog)
    }

    fn bytes(&self) -> usize {
        let input = match &self.action {
            Action::Move { args, .. } => Json::text_or_empty(args.as_ref()).len(),
            Action::Sealed { sealed, .. } => sealed.text.len(),
            _ => 0,
        };
        input + self.lines().iter().map(|line| line.len() + 32).sum::<usize>()
    }
}

impl Match {
    pub fn phase(&self) -> Phase {
        match self.end {
            Some(_) => Phase::Ended,
            None if self.steps.is_empty() => Phase::Lobby,
            None => Phase::Running,
        }
    }

    /// Whether its moves are hidden, and its secret is not in the log yet.
    pub fn is_sealed(&self) -> bool {
        self.seal.is_some() && self.end.is_none()
    }

    pub fn seats_that_are(&self, presence: Presence) -> impl Iterator<Item = u32> {
        (0..).zip(&self.seats).filter(move |(_, seat)| seat.presence == presence).map(|(number, _)| number)
    }

    /// A player keeps their number, and their view, after they leave.
    pub fn seat_of(&self, player: Actor) -> Option<u32> {
        self.seats.iter().position(|seat| seat.player == player).map(|seat| seat as u32)
    }

    /// The seats that a time-out is for.
    pub fn on_the_clock(&self) -> Vec<u32> {
        if self.game.has_waiting_for {
            self.turn.waiting_for.clone()
        } else {
            self.seats_that_are(Presence::Seated).collect()
        }
    }

    pub fn handles_timeout(&self) -> bool {
        self.game.has_on_timeout && self.turn.timeouts_in_a_row < MAX_TIMEOUTS_IN_A_ROW
    }

    /// The lines from `say` that a view shows, with their events, the latest first.
    pub fn latest_lines(&self) -> impl Iterator<Item = (u64, &String)> {
        let steps = self.spoken.iter().rev().map(|index| &self.steps[*index]);
        steps.flat_map(|step| step.lines().iter().rev().map(|text| (step.seq, text))).take(MAX_LINES_SHOWN)
    }

    pub fn result(&self) -> Option<&Json> {
        if let Verdict::Moved { result, .. } = &self.steps.last()?.verdict { result.as_ref() } else { None }
    }

    /// Adds a step that was taken at `time`, and says whether the match ends with it.
    pub fn push(&mut self, step: Step, time: u64) -> Option<Ending> {
        let mover = step.action.mover();
        let ending = match &step.verdict {
            Verdict::Moved { result: Some(_), .. } => Some(Ending::Finished),
            Verdict::Moved { waiting_for, .. } => {
                let is_timeout = matches!(step.action, Action::Timeout { .. });
                // A move out of turn must not keep the clock from running out.
                let was_awaited = mover.is_some_and(|seat| self.on_the_clock().contains(&seat));
                if self.steps.is_empty() || is_timeout || was_awaited || *waiting_for != self.turn.waiting_for
                {
                    self.turn.started_at = time;
                }
                self.turn.waiting_for.clone_from(waiting_for);
                self.turn.timeouts_in_a_row = if is_timeout { self.turn.timeouts_in_a_row + 1 } else { 0 };
                None
            }
            Verdict::Failed { cause, .. } => {
                (mover.is_none() || *cause == FailureCause::Watchdog).then_some(Ending::Aborted)
            }
        };
        self.bytes += step.bytes();
        self.spoken.extend((!step.lines().is_empty()).then_some(self.steps.len()));
        self.steps.push(Arc::new(step));
        ending.or((self.steps.len() >= MAX_STEPS || self.bytes >= MAX_MATCH_BYTES).then_some(Ending::TooLong))
    }
}
