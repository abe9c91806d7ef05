//! The rules that hold whatever the game is: who may open, join, move and leave, and when.

use super::limits::{MAX_ARGS_BYTES, MAX_OPTIONS_BYTES, check_turn_seconds};
use super::record::{Action, Match, Phase, Presence};
use super::{Command, Ending, Json, Matches, Refused};
use crate::kernel::game::{Context, Refusal};
use crate::proof::encoding::excerpt::shorten;

pub enum Plan {
    Open {
        game: String,
        options: Option<Json>,
        turn_seconds: Option<u32>,
    },
    Join,
    /// The game hears of it only if it goes on.
    Leave {
        seat: u32,
        then: Option<Box<Plan>>,
    },
    Step(Action),
    End(Ending),
}

impl Plan {
    pub fn spends_link(&self) -> bool {
        match self {
            Self::Step(action) => action.spends_link(),
            Self::Leave { then, .. } => then.as_ref().is_some_and(|then| then.spends_link()),
            _ => false,
        }
    }
}

impl Matches {
    pub(super) fn plan(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        match command {
            Command::OpenMatch { game, options, turn_seconds } => {
                context.require_host()?;
                check_turn_seconds(*turn_seconds).map_err(Refusal::invalid_command)?;
                check_json(options.as_ref(), "`options`", MAX_OPTIONS_BYTES)?;
                if self.unended().is_ok() {
                    return Err(Refused::MatchInProgress.into());
                }
                Ok(Plan::Open { game: game.clone(), options: options.clone(), turn_seconds: *turn_seconds })
            }
            Command::JoinMatch {} => {
                context.require_player()?;
                let lobby = self.lobby()?;
                let most = lobby.game.max_players;
                match lobby.seat_of(context.actor) {
                    Some(_) => Err(Refused::AlreadyJoined.into()),
                    None if lobby.seats.len() as u32 >= most => Err(Refused::MatchFull { most }.into()),
                    None => Ok(Plan::Join),
                }
            }
            Command::BeginMatch {} => {
                context.require_host()?;
                let lobby = self.lobby()?;
                let (least, joined) = (lobby.game.min_players, lobby.seats.len() as u32);
                if joined < least {
                    return Err(Refused::TooFewPlayers { least, joined }.into());
                }
                Ok(Plan::Step(Action::Setup))
            }
            Command::Play { .. } => self.plan_move(context, command).map(Plan::Step),
            Command::LeaveMatch {} => {
                let current = self.unended()?;
                Ok(current.plan_leave(current.own_seat(context)?))
            }
            Command::CancelMatch {} => {
                context.require_host()?;
                self.unended()?;
                Ok(Plan::End(Ending::Cancelled))
            }
            Command::MatchTimeout {} | Command::DropFromMatch { .. } => self.plan_timer(context, command),
        }
    }

    fn plan_move(&self, context: &Context, command: &Command) -> Result<Action, Refusal> {
        let running = self.running()?;
        let seat = running.own_seat(context)?;
        match (command, running.seal) {
            (Command::Play { r#move: Some(name), args, draws: Some(draws), sealed: None }, None) => {
                running.check_move(name)?;
                check_json(args.as_ref(), "`args`", MAX_ARGS_BYTES)?;
                Ok(Action::Move { seat, name: name.clone(), args: args.clone(), draws: *draws })
            }
            (Command::Play { r#move: None, args: None, draws: None, sealed: Some(sealed) }, Some(seal))
                if sealed.salt == seal.salt && sealed.is_padded() =>
            {
                Ok(Action::Sealed { seat, sealed: sealed.clone() })
            }
            _ => Err(Refused::bad_event("a move is sealed and padded exactly if its match is hidden").into()),
        }
    }

    fn plan_timer(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        context.require_server()?;
        let running = self.running()?;
        if running.timer().is_none_or(|timer| timer.command != *command || context.time < timer.due_at) {
            return Err(Refused::bad_event("it is not due").into());
        }
        Ok(match running.seats_that_are(Presence::Removed).next() {
            Some(seat) => running.plan_leave(seat),
            None if running.handles_timeout() => {
                Plan::Step(Action::Timeout { waiting: running.on_the_clock() })
            }
            None => Plan::End(Ending::Abandoned),
        })
    }

    pub(super) fn unended(&self) -> Result<&Match, Refused> {
        self.latest.as_deref().filter(|latest| latest.end.is_none()).ok_or(Refused::NoMatch)
    }

    fn lobby(&self) -> Result<&Match, Refused> {
        Some(self.unended()?).filter(|current| current.phase() == Phase::Lobby).ok_or(Refused::NotInLobby)
    }

    pub(super) fn running(&self) -> Result<&Match, Refused> {
        Some(self.unended()?).filter(|current| current.phase() == Phase::Running).ok_or(Refused::NotRunning)
    }
}

impl Match {
    pub fn own_seat(&self, context: &Context) -> Result<u32, Refused> {
        let is_in = |seat: &u32| self.seats[*seat as usize].presence == Presence::Seated;
        self.seat_of(context.actor).filter(is_in).ok_or(Refused::NotInMatch)
    }

    pub fn check_move(&self, name: &str) -> Result<(), Refused> {
        if self.game.moves.iter().any(|known| known == name) {
            return Ok(());
        }
        Err(Refused::NoSuchMove { name: shorten(name, 80), moves: self.game.moves.clone() })
    }

    fn plan_leave(&self, seat: u32) -> Plan {
        let goes_on =
            self.game.has_on_leave && self.seats_that_are(Presence::Seated).any(|other| other != seat);
        let then = if goes_on { Plan::Step(Action::Leave { seat }) } else { Plan::End(Ending::Abandoned) };
        Plan::Leave { seat, then: (self.phase() == Phase::Running).then(|| Box::new(then)) }
    }
}

fn check_json(json: Option<&Json>, what: &str, max_bytes: usize) -> Result<(), Refusal> {
    json.map_or(Ok(()), |json| json.check(what, max_bytes)).map_err(Refusal::invalid_command)
}
