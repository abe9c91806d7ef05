//! Carries a plan out. What only running the game or holding its secret can tell comes from an [`Umpire`].

use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::decide::Plan;
use super::hiding::MatchSeal;
use super::record::{Action, Deal, End, Match, Presence, Seat, Step, Turn, Verdict};
use super::{Description, Ending, FailureCause, Json, Matches, Outcome, Refused};
use crate::kernel::game::{Context, Draws, Secret};
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::RollSeed;

/// The server's referee for a new event, and [`Logged`](super::logged::Logged) for one that is replayed.
pub trait Umpire {
    fn opening(&self, context: &Context, game: &str) -> Result<Opening<'_>, Refused>;
    fn verdict(&self, current: &Match, action: &Action, seed: Option<RollSeed>) -> Result<Verdict, Refused>;
    fn secret(&self, seal: MatchSeal) -> Result<Secret, Refused>;
}

pub struct Opening<'a> {
    pub game: Description,
    /// It may be left out if the session has it.
    pub source: Option<&'a str>,
    /// The game's own.
    pub turn_seconds: Option<u32>,
    pub seal: Option<MatchSeal>,
}

impl Matches {
    /// Only the umpire of a replay can make it fail.
    pub(super) fn carry_out(
        &mut self,
        context: &Context,
        plan: Plan,
        draws: &mut dyn Draws,
        umpire: &dyn Umpire,
    ) -> Result<Vec<Outcome>, Refused> {
        match plan {
            Plan::Open { game, options, turn_seconds } => {
                self.open(context, umpire.opening(context, &game)?, options, turn_seconds)
            }
            Plan::Join => {
                let seats = &mut self.current().seats;
                seats.push(Seat { player: context.actor, presence: Presence::Seated });
                Ok(vec![Outcome::MatchJoined { seat: seats.len() as u32 - 1 }])
            }
            Plan::Leave { seat, then: None } => {
                Ok(vec![Outcome::MatchLeft { player: self.current().seats.remove(seat as usize).player }])
            }
            Plan::Leave { seat, then: Some(then) } => {
                let seat = &mut self.current().seats[seat as usize];
                seat.presence = Presence::Left;
                let mut outcomes = vec![Outcome::MatchLeft { player: seat.player }];
                outcomes.extend(self.carry_out(context, *then, draws, umpire)?);
                Ok(outcomes)
            }
            Plan::Step(action) => self.step(context, action, draws, umpire),
            Plan::End(ending) => Ok(vec![self.end(context, ending, umpire)?]),
        }
    }

    fn current(&mut self) -> &mut Match {
        self.latest.as_mut().expect("only opening a match is planned without one")
    }

    fn open(
        &mut self,
        context: &Context,
        Opening { game, source, turn_seconds, seal }: Opening,
        options: Option<Json>,
        asked_seconds: Option<u32>,
    ) -> Result<Vec<Outcome>, Refused> {
        let mut outcomes = Vec::new();
        if let Entry::Vacant(place) = self.sources.entry(game.hash) {
            let source = source.filter(|source| Digest::of(source) == game.hash);
            let source = source.ok_or_else(|| Refused::bad_event("the log lacks the game's source"))?;
            place.insert(source.into());
            outcomes.push(Outcome::GameLogged { source: source.to_owned() });
        }
        let turn_seconds = asked_seconds.or(turn_seconds).filter(|seconds| *seconds > 0);
        outcomes.push(Outcome::MatchOpened { game: game.clone(), turn_seconds, seal });
        self.count += 1;
        self.latest = Some(Box::new(Match {
            opened: context.seq,
            source: Arc::clone(&self.sources[&game.hash]),
            game,
            options,
            turn_seconds,
            has_default_clock: asked_seconds.is_none(),
            seal,
            seats: Vec::new(),
            steps: Vec::new(),
            spoken: Vec::new(),
            deal: None,
            turn: Turn::default(),
            end: None,
            bytes: 0,
            known: Default::default(),
        }));
        Ok(outcomes)
    }

    fn step(
        &mut self,
        context: &Context,
        action: Action,
        draws: &mut dyn Draws,
        umpire: &dyn Umpire,
    ) -> Result<Vec<Outcome>, Refused> {
        let (current, seq) = (self.current(), context.seq);
        let seed = action.spends_link().then(|| draws.seed());
        if current.steps.is_empty() {
            current.deal = Some(Deal { seq, witnessed: draws.witnessed() });
        }
        let verdict = umpire.verdict(current, &action, seed)?;
        let outcome = match verdict.clone() {
            Verdict::Moved { state_hash, lines, waiting_for, .. } => {
                Outcome::MatchMoved { state_hash, lines, waiting_for }
            }
            Verdict::Failed { cause, line } => Outcome::MoveFailed { cause, line },
        };
        let ending = current.push(Step { seq, action, seed, verdict }, context.time);
        match outcome {
            Outcome::MoveFailed { cause: FailureCause::Budget, .. } => self.noted.out_of_budget.push(seq),
            Outcome::MoveFailed { cause: FailureCause::Watchdog, .. } => self.noted.given_up.push(seq),
            _ => {}
        }
        let ended = ending.map(|ending| self.end(context, ending, umpire)).transpose()?;
        Ok([outcome].into_iter().chain(ended).collect())
    }

    pub(super) fn end(
        &mut self,
        context: &Context,
        ending: Ending,
        umpire: &dyn Umpire,
    ) -> Result<Outcome, Refused> {
        let current = self.current();
        let secret = current.seal.map(|seal| umpire.secret(seal)).transpose()?;
        current.end = Some(End { seq: context.seq, ending, secret });
        let result = current.result().cloned();
        if matches!(ending, Ending::Cancelled | Ending::Closed | Ending::Abandoned) && current.deal.is_some()
        {
            self.noted.cancelled.push(context.seq);
        }
        Ok(Outcome::MatchEnded { ending, result, secret })
    }
}
