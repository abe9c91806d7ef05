//! The spell arena: fighters on a grid take turns to walk and cast spells until one team is left.
//!
//! A [`Spellbook`] (`book`, read from files by `import`) gives spells, classes and monsters. The host opens a
//! `lobby`, which becomes a `fight`. `view` and `preview` tell clients all they need to compute no rule.

mod book;
mod card;
mod command;
mod fight;
mod grid;
pub mod import;
mod lobby;
mod outcome;
mod preview;
#[cfg(test)]
pub mod random_play;
mod refusal;
mod request;
#[cfg(feature = "server")]
mod server;
mod standings;
mod story;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::book::CheckedBook;
pub use self::book::Spellbook;
pub use self::card::describe_level;
use self::command::Build;
pub use self::command::Command;
#[cfg(test)]
pub use self::command::Options;
pub use self::fight::Deadline;
use self::fight::{Action, Fight, Play};
use self::import::Finding;
use self::lobby::Lobby;
pub use self::outcome::Outcome;
use self::refusal::Refused;
pub use self::request::Request;
use self::standings::Standings;
pub use self::view::View;
use crate::kernel::game::{Actor, Context, Draws, Game, Names, Refusal, Resolved, Scene, Timer, Viewer};

/// A session's arena: its book, its latest fight and its standings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Arena {
    /// `None` until the log holds a book.
    book: Option<CheckedBook>,
    stage: Stage,
    standings: Standings,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    Idle,
    Lobby(Box<Lobby>),
    /// Running or ended.
    Fight(Box<Fight>),
}

/// A command that passed its checks.
#[derive(Debug)]
pub enum Plan {
    Load(CheckedBook),
    Open(Box<Lobby>),
    Join(Build),
    Leave(Actor),
    Begin,
    Cancel,
    Act(Action),
}

impl Arena {
    /// The book in use: the built-in one until another is loaded.
    pub fn spellbook(&self) -> Arc<Spellbook> {
        self.book().book.clone()
    }

    /// When the server should log a `turn_timeout`.
    pub fn deadline(&self) -> Option<Deadline> {
        self.running().ok()?.deadline()
    }

    fn book(&self) -> &CheckedBook {
        self.book.as_ref().unwrap_or_else(|| CheckedBook::builtin())
    }

    fn lobby(&self) -> Result<&Lobby, Refused> {
        if let Stage::Lobby(lobby) = &self.stage { Ok(lobby) } else { Err(Refused::NoLobby) }
    }

    fn running(&self) -> Result<&Fight, Refused> {
        match &self.stage {
            Stage::Fight(fight) if fight.is_running() => Ok(fight),
            _ => Err(Refused::NoFight),
        }
    }

    /// The number of the next fight, if none is open or running.
    fn check_between_fights(&self) -> Result<u32, Refused> {
        match &self.stage {
            Stage::Idle => Ok(1),
            Stage::Fight(fight) if !fight.is_running() => Ok(fight.setup.number.saturating_add(1)),
            Stage::Fight(fight) => Err(Refused::FightInProgress { fight: fight.setup.number }),
            Stage::Lobby(lobby) => Err(Refused::FightInProgress { fight: lobby.setup.number }),
        }
    }

    /// The running fight, if it is that player's turn.
    fn on_turn(&self, player: Actor, fight: Option<u32>, turn: Option<u32>) -> Result<&Fight, Refused> {
        let running = self.running()?;
        running.check_turn(player, fight, turn).map(|()| running)
    }

    fn decide_surrender(&self, player: Actor) -> Result<Plan, Refused> {
        match self.lobby() {
            Ok(lobby) if lobby.has(player) => Ok(Plan::Leave(player)),
            Ok(_) => Err(Refused::NotInFight),
            Err(_) => Ok(Plan::Act(Action::Surrender(self.running()?.check_alive(player)?.id))),
        }
    }

    fn decide_by_rules(&self, context: &Context, command: &Command) -> Result<Plan, Refused> {
        let player = context.actor;
        let unsound = |message: String| Refused::bad_spellbook(Finding::general(message).into(), "");
        let checked = |book: &Spellbook| CheckedBook::new(book).map_err(unsound);
        Ok(match *command {
            Command::LoadSpellbook { ref book } => {
                self.check_between_fights()?;
                Plan::Load(checked(book)?)
            }
            Command::EditSpellbook { ref changes } => {
                self.check_between_fights()?;
                let logged =
                    self.book.as_ref().ok_or_else(|| unsound("the log holds no book to edit".into()))?;
                Plan::Load(checked(&logged.book.with_changes(changes))?)
            }
            Command::StartFight { ref options, ref map, ref book } => {
                let number = self.check_between_fights()?;
                let book = match (book, &self.book) {
                    (Some(carried), None) => checked(carried)?,
                    (None, Some(loaded)) => loaded.clone(),
                    _ => return Err(Refused::bad_options("a fight carries a book only if the log has none")),
                };
                Plan::Open(Box::new(Lobby::open(number, context.seq, options, map, book)?))
            }
            Command::JoinFight(ref build) => {
                self.lobby()?.check_join(player, build)?;
                Plan::Join(build.clone())
            }
            Command::BeginFight {} if self.lobby()?.can_begin() => Plan::Begin,
            Command::BeginFight {} => return Err(Refused::NotEnoughFighters),
            Command::Move { x, y, fight, turn } => {
                Plan::Act(Action::Move(self.on_turn(player, fight, turn)?.check_move(x, y)?))
            }
            Command::CastSpell { spell, level, x, y, fight, turn } => {
                Plan::Act(Action::Cast(self.on_turn(player, fight, turn)?.check_cast(spell, level, x, y)?))
            }
            Command::EndTurn { fight, turn } => {
                self.on_turn(player, fight, turn).map(|_| Plan::Act(Action::EndTurn))?
            }
            Command::Surrender {} => self.decide_surrender(player)?,
            Command::CancelFight {} if self.check_between_fights().is_ok() => return Err(Refused::NoFight),
            Command::CancelFight {} => Plan::Cancel,
            Command::TurnTimeout { fight, turn } => {
                self.running()?.check_current(Some(fight), Some(turn))?;
                self.deadline().filter(|deadline| deadline.at <= context.time).ok_or(Refused::TooEarly)?;
                Plan::Act(Action::TimeOut)
            }
        })
    }

    fn lobby_mut(&mut self) -> &mut Lobby {
        let Stage::Lobby(lobby) = &mut self.stage else { unreachable!("the plan was made in a lobby") };
        lobby
    }

    /// Runs one command's worth of the fight, which a lobby first becomes.
    fn play(&mut self, context: &Context, run: impl FnOnce(Play) -> Vec<Outcome>) -> Vec<Outcome> {
        let mut fight = match std::mem::take(&mut self.stage) {
            Stage::Idle => unreachable!("the plan was made in a lobby or a fight"),
            Stage::Lobby(lobby) => Box::new(Fight::new(*lobby)),
            Stage::Fight(fight) => fight,
        };
        let outcomes = run(Play::new(&mut fight, context.time));
        standings::update(&mut self.standings, &fight);
        self.stage = Stage::Fight(fight);
        outcomes
    }
}

impl Game for Arena {
    type Options = ();
    type Request = Request;
    type Command = Command;
    type Outcome = Outcome;
    type Plan = Plan;
    type View = View;

    fn set_up((): ()) -> Self {
        Self::default()
    }

    fn resolve(&self, context: &Context, request: Request) -> Result<Resolved<Command>, Refusal> {
        let command = match request {
            Request::LoadSpellbook(request) => {
                // Checked early, so that a file is read only if it could be loaded.
                context.require_host()?;
                self.check_between_fights()?;
                return request.resolve(self.book.as_ref().map(|logged| &*logged.book), context.signed);
            }
            Request::StartFight(request) => {
                let (options, map) = request.resolve(&self.book().book);
                let book = self.book.is_none().then(|| Box::new(Spellbook::clone(&self.book().book)));
                Command::StartFight { options, map, book }
            }
            Request::JoinFight(request) => Command::JoinFight(self.lobby()?.resolve(request)),
            Request::BeginFight {} => Command::BeginFight {},
            Request::Move { x, y, fight, turn } => Command::Move { x, y, fight, turn },
            Request::CastSpell { spell, level, x, y, fight, turn } => {
                let level = level.unwrap_or(self.running()?.default_level(spell));
                Command::CastSpell { spell, level, x, y, fight, turn }
            }
            Request::EndTurn { fight, turn } => Command::EndTurn { fight, turn },
            Request::Surrender {} => Command::Surrender {},
            Request::CancelFight {} => Command::CancelFight {},
        };
        Ok(command.into())
    }

    /// Release 0.1 logged the whole book after an edit.
    fn is_earlier_form(&self, asked: &Command, logged: &Command) -> bool {
        matches!(
            (asked, logged),
            (Command::EditSpellbook { changes }, Command::LoadSpellbook { book })
                if self.book().book.with_changes(changes) == **book
        )
    }

    fn decide(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        match command {
            Command::LoadSpellbook { .. }
            | Command::EditSpellbook { .. }
            | Command::StartFight { .. }
            | Command::BeginFight {}
            | Command::CancelFight {} => context.require_host()?,
            Command::TurnTimeout { .. } => context.require_server()?,
            _ => context.require_player()?,
        }
        Ok(self.decide_by_rules(context, command)?)
    }

    fn apply(&mut self, context: &Context, plan: Plan, draws: &mut dyn Draws) -> Vec<Outcome> {
        match plan {
            Plan::Load(loaded) => {
                let outcome =
                    Outcome::SpellbookLoaded { hash: loaded.hash, spells: loaded.book.spells.len() as u32 };
                self.book = Some(loaded);
                vec![outcome]
            }
            Plan::Open(lobby) => {
                let fight = lobby.setup.number;
                self.book = Some(lobby.setup.book.clone());
                self.stage = Stage::Lobby(lobby);
                vec![Outcome::FightOpened { fight }]
            }
            Plan::Join(build) => {
                let mut outcomes = vec![Outcome::Joined { player: context.actor, team: build.team }];
                let lobby = self.lobby_mut();
                lobby.joined.push((context.actor, build));
                if lobby.open_team().is_none() {
                    outcomes.extend(self.play(context, |play| play.begin(draws)));
                }
                outcomes
            }
            Plan::Leave(player) => {
                self.lobby_mut().joined.retain(|(joined, _)| *joined != player);
                vec![Outcome::Left { player }]
            }
            Plan::Begin => self.play(context, |play| play.begin(draws)),
            Plan::Cancel => self.play(context, |play| play.cancel()),
            Plan::Act(action) => self.play(context, |play| play.act(action, draws)),
        }
    }

    /// The player surrenders, or leaves the lobby.
    fn leave(&mut self, context: &Context, player: Actor, draws: &mut dyn Draws) -> Vec<Outcome> {
        self.decide_surrender(player).map(|plan| self.apply(context, plan, draws)).unwrap_or_default()
    }

    fn timer(&self) -> Option<Timer<Command>> {
        let Deadline { fight, turn, seconds, at } = self.deadline()?;
        Some(Timer { due_at: at, length_ms: seconds * 1000, command: Command::TurnTimeout { fight, turn } })
    }

    fn view(&self, names: &Names, _: Viewer) -> View {
        View::new(self, names)
    }

    fn tell_command(scene: Scene<Self>, command: &Command) -> String {
        scene.command(command)
    }

    fn tell_outcome(scene: Scene<Self>, outcome: &Outcome) -> Option<String> {
        Some(scene.outcome(outcome))
    }
}

#[cfg(test)]
mod tests;
