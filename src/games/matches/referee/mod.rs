//! Runs a match's game. This file does so for new events, `position` to find the state again, and `review` for an audit.

mod position;
mod review;

use std::sync::Arc;

use parking_lot::Mutex;

pub use self::position::{Known, Position, Rerun};
pub use self::review::review;
use super::apply::{Opening, Umpire};
use super::engine::{self, Act, Call, FaultKind, GameFile, Played, Stop};
use super::hiding::{self, MatchSeal, SealedMove};
use super::record::{Action, Match, Verdict};
use super::{Command, FailureCause, Json, Matches, Refused, offered};
use crate::kernel::game::{Context, Refusal, Secret};
use crate::proof::encoding::excerpt::shorten;
use crate::proof::fair::RollSeed;

/// The server's side of one session's matches.
pub struct Referee {
    key: Secret,
    /// What resolving the latest request worked out, which applying it need not work out again. Boxed, because
    /// every session has a referee.
    rehearsal: Mutex<Option<Box<Rehearsal>>>,
}

#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
enum Rehearsal {
    /// The operator may replace the file at any moment.
    Opening(Arc<GameFile>),
    /// A call that ended before any draw.
    Call(Call, Result<Played, Stop>),
}

/// The referee as the umpire of one event.
pub struct Live {
    key: Secret,
    rehearsal: Option<Box<Rehearsal>>,
}

impl Referee {
    pub fn new(key: Secret) -> Self {
        Self { key, rehearsal: Mutex::default() }
    }

    /// None unless the match is hidden.
    pub fn secret(&self, of: &Match) -> Option<Secret> {
        of.seal.map(|seal| hiding::match_secret(self.key, seal.salt))
    }

    /// Runs the game up to its first draw, so that it can refuse, and gives the command to log.
    pub fn rehearse(&self, matches: &Matches, context: &Context, asked: Command) -> Result<Command, Refusal> {
        match asked {
            Command::OpenMatch { ref game, .. } => {
                matches.plan(context, &asked)?;
                let file = offered::find(game).ok_or_else(|| Refused::NoSuchGame {
                    game: shorten(game, 80),
                    offered: offered::all().into_keys().collect(),
                })?;
                *self.rehearsal.lock() = Some(Box::new(Rehearsal::Opening(file)));
            }
            Command::BeginMatch {} => {
                matches.plan(context, &asked)?;
                let lobby = matches.unended()?;
                self.try_out(lobby, lobby.setup())?;
            }
            Command::Play { r#move: Some(name), args, .. } => {
                return Ok(self.rehearse_move(matches.running()?, context, name, args)?);
            }
            _ => {}
        }
        Ok(asked)
    }

    fn rehearse_move(
        &self,
        running: &Match,
        context: &Context,
        name: String,
        args: Option<Json>,
    ) -> Result<Command, Refused> {
        let seat = running.own_seat(context)?;
        running.check_move(&name)?;
        let act = Act::Move { seat, name: name.clone(), args: Json::text_or_empty(args.as_ref()).to_owned() };
        let draws = self.try_out(running, act)?;
        Ok(match running.seal.zip(self.secret(running)) {
            Some((seal, secret)) => {
                let place = (running.steps.len(), context.actor);
                let sealed = SealedMove::new(secret, seal.salt, place, &name, args.as_ref());
                Command::Play { r#move: None, args: None, draws: None, sealed: Some(sealed) }
            }
            None => Command::Play { r#move: Some(name), args, draws: Some(draws), sealed: None },
        })
    }

    /// Says whether the call draws.
    fn try_out(&self, current: &Match, act: Act) -> Result<bool, Refused> {
        let unavailable = |cause: String| Refused::GameUnavailable { cause };
        let position = current.position(self.secret(current)).map_err(unavailable)?;
        let call = position.call(current, act, None);
        match position.play(call.clone()) {
            Err(Stop::WouldDraw) => Ok(true),
            Err(Stop::Refused(reason)) => Err(Refused::ByTheGame { reason }),
            Err(Stop::Busy) => Err(unavailable(Stop::Busy.to_string())),
            Err(ref stop @ Stop::Failed { ref fault, .. }) => {
                report(current, stop);
                let error = error_text(current, stop);
                Err(Refused::GameError { error, file: fault.file.clone(), line: fault.line })
            }
            ended @ (Ok(_) | Err(Stop::Stuck)) => {
                *self.rehearsal.lock() = Some(Box::new(Rehearsal::Call(call, ended)));
                Ok(false)
            }
        }
    }

    pub fn umpire(&self) -> Live {
        Live { key: self.key, rehearsal: self.rehearsal.lock().take() }
    }
}

impl Live {
    fn play(&self, current: &Match, action: &Action, seed: Option<RollSeed>) -> Result<Verdict, String> {
        let secret = current.seal.map(|seal| hiding::match_secret(self.key, seal.salt));
        let position = current.position(secret)?;
        let call = position.call(current, current.act(action, secret)?, seed);
        let played = match self.rehearsal.as_deref() {
            Some(Rehearsal::Call(tried, played))
                if (tried.players, &tried.act, &tried.state) == (call.players, &call.act, &call.state) =>
            {
                played.clone()
            }
            _ => position.play(call),
        };
        current.known.keep(position.after(played.as_ref().ok()));
        Ok(match played {
            Ok(played) => position.verdict(&played),
            Err(stop) => {
                report(current, &stop);
                let line = if let Stop::Failed { fault, .. } = &stop { fault.line } else { None };
                Verdict::Failed { cause: cause_of(&stop), line: line.filter(|_| secret.is_none()) }
            }
        })
    }
}

impl Umpire for Live {
    fn opening(&self, context: &Context, _: &str) -> Result<Opening<'_>, Refused> {
        let Some(Rehearsal::Opening(file)) = self.rehearsal.as_deref() else {
            unreachable!("opening a match draws nothing, so it is applied as soon as it is resolved")
        };
        let seal = file.about.hidden.then(|| MatchSeal::new(self.key, context));
        Ok(Opening {
            game: file.description(),
            source: Some(&file.source),
            turn_seconds: file.about.turn_seconds,
            seal,
        })
    }

    fn verdict(&self, current: &Match, action: &Action, seed: Option<RollSeed>) -> Result<Verdict, Refused> {
        Ok(self.play(current, action, seed).unwrap_or_else(|cause| {
            tracing::error!(game = current.game.name, cause, "a match cannot go on, and is aborted");
            Verdict::Failed { cause: FailureCause::Watchdog, line: None }
        }))
    }

    fn secret(&self, seal: MatchSeal) -> Result<Secret, Refused> {
        Ok(hiding::match_secret(self.key, seal.salt))
    }
}

fn cause_of(stop: &Stop) -> FailureCause {
    match stop {
        Stop::Failed { fault, .. } if fault.kind == FaultKind::Budget => FailureCause::Budget,
        Stop::Failed { .. } | Stop::Refused(_) | Stop::WouldDraw => FailureCause::Error,
        Stop::Stuck | Stop::Busy => FailureCause::Watchdog,
    }
}

/// For the operator's log, which more people may read than hold the key.
fn report(current: &Match, stop: &Stop) {
    let error = error_text(current, stop);
    if engine::is_debugging() {
        return eprintln!("{error}");
    }
    tracing::warn!(game = current.game.name, error, "a game file failed");
}

fn error_text(current: &Match, stop: &Stop) -> String {
    if current.is_sealed() { discreetly(stop) } else { stop.to_string() }
}

/// An error without its message, which may quote a hidden state.
pub fn discreetly(stop: &Stop) -> String {
    match stop {
        Stop::Failed { fault, .. } if fault.kind != FaultKind::Budget && !engine::is_debugging() => {
            format!(
                "{}: the error's text is hidden with the match; `astragal game try` shows it",
                fault.place()
            )
        }
        Stop::Refused(_) if !engine::is_debugging() => {
            "it called `refuse`, where nothing can be refused".to_owned()
        }
        _ => stop.to_string(),
    }
}
