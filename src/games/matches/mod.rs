//! Matches of games that are JavaScript files. `docs/matches.md` is the reference.
//!
//! The rules here (`decide`, `apply`, `record`) never run a game: they keep a match's public record, and take what
//! the game did from the log. So a restart, `state?at=` and the WebAssembly core need no secret and no engine. The
//! `referee` runs the game, in the `engine`: on the server to write those outcomes, and in an audit to check them.

mod apply;
mod decide;
#[cfg(feature = "server")]
pub mod engine;
mod hiding;
mod hooks;
mod json;
mod limits;
mod logged;
mod messages;
#[cfg(feature = "server")]
pub mod offered;
mod record;
#[cfg_attr(not(feature = "server"), path = "referee/absent.rs")]
mod referee;
mod refusals;
#[cfg(feature = "server")]
mod server;
mod story;
#[cfg(test)]
#[cfg(feature = "server")]
mod tests;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::decide::Plan;
use self::hooks::Hooks;
pub use self::json::Json;
pub use self::messages::{Command, Description, Ending, FailureCause, Outcome, Request};
use self::record::{Match, Phase, Presence};
use self::refusals::Refused;
use self::view::View;
use crate::kernel::game::{
    Actor, Caveat, Chance, Context, Draws, Game, Names, Refereed, Refusal, Resolved, Scene, Timer, Viewer,
};
use crate::proof::encoding::hex::Digest;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Matches {
    /// Every game file that the log holds.
    sources: BTreeMap<Digest, Arc<str>>,
    count: u64,
    latest: Option<Box<Match>>,
    noted: Noted,
    /// Only the server has one.
    #[serde(skip)]
    referee: Option<Arc<referee::Referee>>,
}

/// The events that an audit warns of.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Noted {
    cancelled: Vec<u64>,
    out_of_budget: Vec<u64>,
    given_up: Vec<u64>,
}

impl Matches {
    fn referee(&self) -> Arc<referee::Referee> {
        Arc::clone(self.referee.as_ref().expect("whoever writes new events has unlocked the game"))
    }
}

impl Match {
    fn timer(&self) -> Option<Timer<Command>> {
        if let Some(seat) = self.seats_that_are(Presence::Removed).next() {
            let command = Command::DropFromMatch { player: self.seats[seat as usize].player };
            return Some(Timer { due_at: 0, length_ms: 0, command });
        }
        let is_timed = !self.game.has_waiting_for || !self.turn.waiting_for.is_empty();
        let length_ms = u64::from(self.turn_seconds.filter(|_| is_timed)?) * 1000;
        let due_at = self.turn.started_at.saturating_add(length_ms);
        Some(Timer { due_at, length_ms, command: Command::MatchTimeout {} })
    }
}

impl Game for Matches {
    type Options = ();
    type Request = Request;
    type Command = Command;
    type Outcome = Outcome;
    type Plan = Plan;
    type View = View;

    const QUICK_REQUESTS: &[&str] = &["play"];
    const REFEREED: Option<&'static dyn Refereed<Self>> = Some(&Hooks);

    fn set_up((): ()) -> Self {
        Self::default()
    }

    fn resolve(&self, context: &Context, request: Request) -> Result<Resolved<Command>, Refusal> {
        Ok(self.referee().rehearse(self, context, self.resolve_logged(context, request)?)?.into())
    }

    /// A move as it was asked for: in clear, and not saying whether it draws.
    fn resolve_logged(&self, _: &Context, request: Request) -> Result<Command, Refusal> {
        let json = |what, value: Option<Value>, max_bytes| {
            value
                .map(|value| Json::new(what, &value, max_bytes))
                .transpose()
                .map_err(Refusal::invalid_command)
        };
        Ok(match request {
            Request::OpenMatch { game, options, turn_seconds } => {
                let options = json("`options`", options, limits::MAX_OPTIONS_BYTES)?;
                Command::OpenMatch { game, options, turn_seconds }
            }
            Request::JoinMatch {} => Command::JoinMatch {},
            Request::BeginMatch {} => Command::BeginMatch {},
            Request::Play { name, args } => as_asked(name, json("`args`", args, limits::MAX_ARGS_BYTES)?),
            Request::LeaveMatch {} => Command::LeaveMatch {},
            Request::CancelMatch {} => Command::CancelMatch {},
        })
    }

    /// The server adds `draws` to an open move. It has no choice there, since an audit runs the move.
    fn is_earlier_form(&self, asked: &Command, logged: &Command) -> bool {
        let Command::Play { r#move: Some(name), args, .. } = logged else { return false };
        *asked == as_asked(name.clone(), args.clone())
    }

    fn decide(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        self.plan(context, command)
    }

    fn chance(&self, context: &Context, command: &Command) -> Chance {
        if self.plan(context, command).is_ok_and(|plan| plan.spends_link()) {
            Chance::Alone
        } else {
            Chance::None
        }
    }

    fn apply(&mut self, context: &Context, plan: Plan, draws: &mut dyn Draws) -> Vec<Outcome> {
        let umpire = self.referee().umpire();
        self.carry_out(context, plan, draws, &umpire).expect("the referee always has an answer")
    }

    /// A running game hears of it in an event of its own, which may draw, and so may need witnesses.
    fn leave(&mut self, _: &Context, player: Actor, _: &mut dyn Draws) -> Vec<Outcome> {
        let Some(current) = self.latest.as_mut() else { return Vec::new() };
        let is_theirs = |seat: &record::Seat| seat.player == player && seat.presence == Presence::Seated;
        match (current.phase(), current.seats.iter().position(is_theirs)) {
            (Phase::Lobby, Some(seat)) => {
                current.seats.remove(seat);
                return vec![Outcome::MatchLeft { player }];
            }
            (Phase::Running, Some(seat)) => current.seats[seat].presence = Presence::Removed,
            _ => {}
        }
        Vec::new()
    }

    fn timer(&self) -> Option<Timer<Command>> {
        self.running().ok()?.timer()
    }

    fn view(&self, names: &Names, _: Viewer) -> View {
        View::of(self, names)
    }

    fn tell_command(scene: Scene<Self>, command: &Command) -> String {
        story::command(scene, command)
    }

    fn tell_outcome(scene: Scene<Self>, outcome: &Outcome) -> Option<String> {
        story::outcome(scene, outcome)
    }

    fn caveats(&self) -> Vec<Caveat> {
        let sealed = self.latest.iter().filter(|latest| latest.is_sealed()).map(|latest| latest.opened);
        let Noted { cancelled, out_of_budget, given_up } = self.noted.clone();
        [
            (
                "sealed_match",
                "a match is still sealed, so its moves can be replayed only once it ends",
                sealed.collect(),
            ),
            (
                "cancelled_match",
                "a match was cancelled or abandoned after a draw, which throws that draw away",
                cancelled,
            ),
            ("budget_ran_out", "a game ran out of its budget, so its call changed nothing", out_of_budget),
            (
                "aborted_match",
                "the server aborted a match for a call that took too long, which no audit can check",
                given_up,
            ),
        ]
        .map(|(code, message, events)| Caveat { code, message, events })
        .into()
    }
}

fn as_asked(name: String, args: Option<Json>) -> Command {
    Command::Play { r#move: Some(name), args, draws: None, sealed: None }
}
