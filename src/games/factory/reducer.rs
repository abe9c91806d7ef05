//! The factory as a [`Game`]: which commands are allowed, and what each does.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::build::Draft;
use super::campaign::Track;
use super::command::{BlueprintEntry, ClockKind, Command, MapKind, Options, Outcome, Request};
use super::geometry::{Direction, Rect, Tile};
use super::history::History;
use super::layout::Change;
use super::machine::{Kind, Machine};
use super::map::{Deposit, Map};
use super::refusal::Reason;
use super::saves::{Save, Saves};
use super::view::View;
use super::world::{MAX_ADVANCE, Simulator, World};
use super::{belts, build, story};
use crate::kernel::game::{Chance, Context, Draws, Game, Names, RealTime, Refusal, Resolved, Scene, Viewer};

const MAX_BLUEPRINT: usize = 4096;

/// The whole game, running on the simulator `S`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "S: Simulator")]
pub struct Reducer<S> {
    pub(super) options: Options,
    pub(super) paused: bool,
    pub(super) world: World<S>,
    pub(super) history: History,
    pub(super) saves: Saves,
    /// How many commands have been applied. While it and the tick stand still, nothing changes.
    pub(super) revision: u64,
}

pub enum Plan {
    Edit { change: Change, undoes: Option<u64> },
    Reset(Vec<Machine>),
    Upgrade(Track),
    Run { ticks: u32 },
    Save(String),
    Load(Arc<Save>),
    DeleteSave(String),
    SetPaused(bool),
}

impl<S: Simulator> Reducer<S> {
    pub fn new(options: Options) -> Self {
        let map = match options.map {
            MapKind::Fixed => Map::Fixed,
            MapKind::Procedural => Map::Procedural { seed: options.seed },
        };
        let world = World::new(map, options.mode);
        let (history, saves) = Default::default();
        Self { options, paused: false, world, history, saves, revision: 0 }
    }

    /// The deposits of the map, or those with a tile in the rectangle.
    pub fn deposits(&self, rect: Option<Rect>) -> Vec<Deposit> {
        self.world.layout.map.deposits(rect.unwrap_or(Rect::EVERYWHERE))
    }

    fn default_facing(&self, kind: Kind, x: i32, y: i32) -> Direction {
        match Tile::on_map(x.into(), y.into()) {
            Some(tile) if kind == Kind::Belt => belts::orient(&self.world.layout, tile),
            _ => Direction::North,
        }
    }

    fn decide_advance(&self, ticks: u32) -> Result<Plan, Refusal> {
        if !(1..=MAX_ADVANCE).contains(&ticks) {
            return Err(Refusal::invalid_command(format!("field `ticks`: give 1 to {MAX_ADVANCE}")));
        }
        if self.options.clock != ClockKind::Manual {
            return Err(Reason::ClockNotManual.into());
        }
        let max_ticks = self.world.max_advance();
        if ticks > max_ticks {
            return Err(Reason::TooMuchWork { max_ticks }.into());
        }
        Ok(Plan::Run { ticks })
    }

    fn require_realtime(&self) -> Result<(), Reason> {
        if self.options.clock == ClockKind::Realtime { Ok(()) } else { Err(Reason::ClockNotRealtime) }
    }

    fn decide_pause(&self, paused: bool) -> Result<Plan, Reason> {
        self.require_realtime()?;
        match (self.paused, paused) {
            (true, true) => Err(Reason::AlreadyPaused),
            (false, false) => Err(Reason::NotPaused),
            _ => Ok(Plan::SetPaused(paused)),
        }
    }

    fn decide_paste(
        &self,
        origin: (i32, i32),
        facing: Direction,
        entries: &[BlueprintEntry],
    ) -> Result<Change, Refusal> {
        if !(1..=MAX_BLUEPRINT).contains(&entries.len()) {
            return Err(Refusal::invalid_command(format!("field `machines`: give 1 to {MAX_BLUEPRINT}")));
        }
        Ok(build::paste(Draft::new(&self.world.layout), &self.world.progress, origin, facing, entries)?)
    }

    fn decide_rebuild(&self, tiles: &[(i32, i32)], entries: &[BlueprintEntry]) -> Result<Change, Refusal> {
        if !(1..=MAX_BLUEPRINT).contains(&tiles.len().max(entries.len())) {
            let detail =
                format!("give up to {MAX_BLUEPRINT} each of `remove` and `machines`, and at least one");
            return Err(Refusal::invalid_command(detail));
        }
        Ok(build::rebuild(&self.world.layout, &self.world.progress, tiles, entries)?)
    }
}

impl<S: Simulator> Game for Reducer<S> {
    type Options = Options;
    type Request = Request;
    type Command = Command;
    type Outcome = Outcome;
    type Plan = Plan;
    type View = View;

    fn set_up(options: Options) -> Self {
        Self::new(options)
    }

    fn resolve(&self, context: &Context, request: Request) -> Result<Resolved<Command>, Refusal> {
        if let Request::SaveGame { name } = &request {
            self.saves.check_owner(name, context.actor)?;
        }
        Ok(self.resolve_logged(context, request)?.into())
    }

    fn resolve_logged(&self, context: &Context, request: Request) -> Result<Command, Refusal> {
        Ok(match request {
            Request::PlaceMachine { kind, x, y, facing, setting } => {
                let facing = facing.unwrap_or_else(|| self.default_facing(kind, x, y));
                Command::PlaceMachine { kind, x, y, facing, setting }
            }
            Request::LayBelt { path, facing } => Command::LayBelt { path, facing },
            Request::RemoveMachine { x, y } => Command::RemoveMachine { x, y },
            Request::RemoveArea(rect) => Command::RemoveArea(rect),
            Request::RotateMachine { x, y, facing } => Command::RotateMachine { x, y, facing },
            Request::ConfigureMachine { x, y, setting } => Command::ConfigureMachine { x, y, setting },
            Request::ClearItems(rect) => Command::ClearItems(rect),
            Request::PasteBlueprint { x, y, facing, machines } => {
                Command::PasteBlueprint { x, y, facing: facing.unwrap_or_default(), machines }
            }
            Request::Undo { edit } => {
                let edit = edit.or_else(|| self.history.newest_fresh(context.actor));
                Command::Undo { edit: edit.ok_or(Reason::NothingToUndo)? }
            }
            Request::BuyUpgrade { track } => Command::BuyUpgrade { track },
            Request::Advance { ticks } => Command::Advance { ticks },
            Request::SaveGame { name } => Command::SaveGame { name },
            Request::LoadGame { name } => Command::LoadGame { name },
            Request::DeleteSave { name } => Command::DeleteSave { name },
            Request::Pause {} => Command::Pause {},
            Request::Resume {} => Command::Resume {},
            Request::Rebuild { remove, machines } => Command::Rebuild { remove, machines },
            Request::UndoRest { edit } => Command::UndoRest { edit },
            Request::LoadEarlier { seq } => Command::LoadEarlier { seq },
        })
    }

    fn decide(&self, context: &Context, command: &Command) -> Result<Plan, Refusal> {
        match command {
            Command::Clock {} => context.require_server()?,
            Command::LoadGame { .. } | Command::LoadEarlier { .. } | Command::DeleteSave { .. } => {
                context.require_host()?
            }
            _ => context.require_player()?,
        }
        let World { layout, progress, .. } = &self.world;
        let at = |x, y| build::machine_at(layout, x, y);
        let edit = |change| Plan::Edit { change, undoes: None };
        let remove = |removed| edit(Change { removed, added: Vec::new() });
        let undoable = |edit| self.history.undoable(context.actor, edit).ok_or(Reason::NothingToUndo);
        Ok(match *command {
            Command::PlaceMachine { kind, x, y, facing, ref setting } => {
                let entry = BlueprintEntry { kind, x, y, facing, setting: setting.clone() };
                edit(self.decide_paste((0, 0), Direction::North, &[entry])?)
            }
            Command::PasteBlueprint { x, y, facing, ref machines } => {
                edit(self.decide_paste((x, y), facing, machines)?)
            }
            Command::LayBelt { ref path, facing } => edit(belts::lay(layout, path, facing)?),
            Command::RemoveMachine { x, y } => remove(vec![at(x, y)?]),
            Command::RemoveArea(rect) => remove(build::machines_in(layout, rect)?),
            Command::RotateMachine { x, y, facing } => edit(build::rotate(layout, at(x, y)?, facing)?),
            Command::ConfigureMachine { x, y, ref setting } => {
                edit(build::configure(layout, at(x, y)?, setting)?)
            }
            Command::ClearItems(rect) => Plan::Reset(build::machines_in(layout, rect)?),
            Command::Undo { edit } => {
                Plan::Edit { change: build::revert(layout, undoable(edit)?)?, undoes: Some(edit) }
            }
            Command::UndoRest { edit } => {
                Plan::Edit { change: build::revert_rest(layout, undoable(edit)?)?, undoes: Some(edit) }
            }
            Command::Rebuild { ref remove, ref machines } => edit(self.decide_rebuild(remove, machines)?),
            Command::BuyUpgrade { track } => progress.check_upgrade(track).map(|()| Plan::Upgrade(track))?,
            Command::Advance { ticks } => self.decide_advance(ticks)?,
            Command::SaveGame { ref name } => {
                self.saves.check_room(name).map(|()| Plan::Save(name.clone()))?
            }
            Command::LoadGame { ref name } => Plan::Load(self.saves.find(name)?),
            Command::LoadEarlier { seq } => Plan::Load(self.saves.find_earlier(seq)?),
            Command::DeleteSave { ref name } => {
                self.saves.find(name).map(|_| Plan::DeleteSave(name.clone()))?
            }
            Command::Pause {} => self.decide_pause(true)?,
            Command::Resume {} => self.decide_pause(false)?,
            Command::Clock {} => self.require_realtime().map(|()| Plan::Run { ticks: 0 })?,
        })
    }

    fn apply(&mut self, context: &Context, plan: Plan, _: &mut dyn Draws) -> Vec<Outcome> {
        self.revision += 1;
        let world = &mut self.world;
        let mut outcomes = Vec::new();
        let last = match plan {
            Plan::Edit { change, undoes } => {
                world.simulator.edit(&mut world.layout, &change);
                let (removed, added) = (change.removed.len() as u32, change.added.len() as u32);
                Outcome::Edited { edit: self.history.record(context.actor, change, undoes), removed, added }
            }
            Plan::Reset(machines) => {
                world.simulator.reset(&world.layout, &machines);
                Outcome::ItemsCleared { machines: machines.len() as u32 }
            }
            Plan::Upgrade(track) => world.upgrade(track),
            Plan::Run { ticks } => {
                outcomes = world.run(ticks.into());
                world.totals()
            }
            Plan::Save(name) => {
                self.saves.keep(context, &name, world);
                Outcome::GameSaved { tick: world.tick() }
            }
            Plan::Load(save) => {
                self.saves.keep_before_load(context, world, self.history.is_empty());
                self.history.clear();
                *world = save.unpack();
                Outcome::GameLoaded { tick: world.tick() }
            }
            Plan::DeleteSave(name) => {
                self.saves.delete(&name);
                Outcome::SaveDeleted {}
            }
            Plan::SetPaused(paused) => {
                self.paused = paused;
                if paused { Outcome::Paused {} } else { Outcome::Resumed {} }
            }
        };
        outcomes.push(last);
        outcomes
    }

    fn real_time(&self) -> Option<RealTime<Command>> {
        let is_idle = self.world.layout.machine_count() == 0;
        let is_running = self.options.clock == ClockKind::Realtime && !self.paused;
        is_running.then_some(RealTime { mark: Command::Clock {}, is_idle })
    }

    fn run_ticks(&mut self, ticks: u64) -> Vec<Outcome> {
        self.world.run(ticks)
    }

    fn chance(&self, _: &Context, _: &Command) -> Chance {
        Chance::None
    }

    fn view(&self, _: &Names, _: Viewer) -> View {
        self.view_of(None)
    }

    fn tell_command(_: Scene<Self>, command: &Command) -> String {
        story::command(command)
    }

    fn tell_outcome(_: Scene<Self>, outcome: &Outcome) -> Option<String> {
        story::outcome(outcome)
    }
}
