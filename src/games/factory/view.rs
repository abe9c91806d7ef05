//! The factory as clients read it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::campaign::{Price, Progress, Tally, Track};
use super::command::{ClockKind, MapKind, Mode, Options};
use super::geometry::Rect;
use super::history::UndoKeys;
use super::item::Item;
use super::machine::Kind;
use super::machine_view::MachineView;
use super::reducer::Reducer;
use super::saves::Label;
use super::world::Simulator;

/// The factory at one tick.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FactoryView")]
pub struct View {
    /// The game's own tick, which `advance` and `load_game` move too.
    pub tick: u64,
    #[serde(flatten)]
    pub summary: Summary,
    /// By anchor: `y`, then `x`.
    pub machines: Vec<MachineView>,
}

/// All of a view that is the same for every rectangle.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Summary {
    /// The ticks from one beat of the belts to the next.
    pub beat_ticks: u64,
    pub map: MapKind,
    pub seed: u32,
    pub mode: Mode,
    pub clock: ClockKind,
    pub paused: bool,
    pub status: Status,
    /// The tick in which the last chapter ended.
    pub won_at: Option<u64>,
    /// Null in a sandbox and after the end.
    pub chapter: Option<u8>,
    pub goals: Vec<GoalView>,
    /// The goals of the chapter after this one.
    pub next_goals: Vec<GoalView>,
    pub unlocked: Vec<Kind>,
    /// The kind that completing this chapter unlocks.
    pub next_unlock: Option<Kind>,
    #[schemars(with = "BTreeMap<String, Upgrade>")]
    pub upgrades: BTreeMap<Track, Upgrade>,
    /// Counts of the first 1,024 different items to enter the hub.
    #[schemars(with = "BTreeMap<String, u64>")]
    pub delivered: Tally,
    pub delivered_total: u64,
    /// The items that no goal or upgrade needed.
    pub destroyed: u64,
    /// The number of the newest edit.
    pub edits: u64,
    pub history: Vec<UndoKeys>,
    pub saves: Vec<Label>,
    /// Up to 10 factories that were `before load` until a later load took the name, oldest first.
    pub earlier: Vec<Label>,
    /// In the whole factory.
    pub machine_count: u32,
    /// The most ticks that one `advance` may run.
    pub max_advance: u32,
}

/// The summary that a stream's reader has been told.
#[derive(Default)]
pub struct KnownSummary(Option<Summary>);

impl KnownSummary {
    /// Gives the fields that changed.
    pub fn replace(&mut self, summary: Summary) -> Map<String, Value> {
        if self.0.as_ref() == Some(&summary) {
            return Map::new();
        }
        let fields = |summary: &Summary| match serde_json::to_value(summary) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a summary serialises as an object"),
        };
        let mut changed = fields(&summary);
        let known = self.0.replace(summary).as_ref().map(fields).unwrap_or_default();
        changed.retain(|name, value| known.get(name) != Some(value));
        changed
    }
}

/// Whether the campaign has ended. The factory runs on either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FactoryStatus")]
pub enum Status {
    Playing,
    Won,
}

impl Status {
    pub fn of(progress: &Progress) -> Self {
        if progress.won_at.is_some() { Self::Won } else { Self::Playing }
    }
}

/// Something that a chapter asks for.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FactoryGoal")]
pub struct GoalView {
    /// Any of them counts.
    pub shapes: &'static [Item],
    pub need: u64,
    pub have: u64,
}

/// Where a track stands.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FactoryUpgrade")]
pub struct Upgrade {
    pub tier: u8,
    /// Null at tier 5.
    pub next: Option<Price>,
}

impl<S: Simulator> Reducer<S> {
    /// The view, with all machines or with those that have a tile in the rectangle.
    pub fn view_of(&self, rect: Option<Rect>) -> View {
        let machines = self.world.layout.within(rect.unwrap_or(Rect::EVERYWHERE));
        View {
            tick: self.world.tick(),
            summary: self.summary(),
            machines: machines.into_iter().map(|machine| MachineView::of(&self.world, machine)).collect(),
        }
    }

    pub(super) fn summary(&self) -> Summary {
        let Options { map, seed, mode, clock } = self.options;
        let progress = &self.world.progress;
        let goals = |ahead, have: [u64; 2]| {
            let goals = progress.goals(ahead).iter().zip(have);
            goals.map(|(goal, have)| GoalView { shapes: goal.shapes, need: goal.need, have }).collect()
        };
        let upgrade =
            |track| (track, Upgrade { tier: progress.speeds.tier(track), next: progress.price(track) });
        Summary {
            beat_ticks: progress.speeds.beat_ticks(),
            map,
            seed,
            mode,
            clock,
            paused: self.paused,
            status: Status::of(progress),
            won_at: progress.won_at,
            chapter: progress.chapter_number(),
            goals: goals(0, progress.have),
            next_goals: goals(1, [0; 2]),
            unlocked: Kind::ALL.into_iter().filter(|&kind| progress.lock(kind).is_none()).collect(),
            next_unlock: progress.chapter(0).and_then(|chapter| chapter.unlocks),
            upgrades: Track::ALL.map(upgrade).into(),
            delivered: progress.delivered.clone(),
            delivered_total: progress.delivered_total,
            destroyed: progress.destroyed,
            edits: self.history.edits,
            history: self.history.keys(),
            saves: self.saves.labels(),
            earlier: self.saves.earlier_labels(),
            machine_count: self.world.layout.machine_count(),
            max_advance: self.world.max_advance(),
        }
    }
}
