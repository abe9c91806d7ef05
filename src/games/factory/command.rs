//! What players send, what the log keeps, and what it sets off.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::campaign::Track;
use super::geometry::{Direction, Rect};
use super::machine::Kind;

/// How a session's factory is played. These are fixed when the session is made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "FactoryOptions")]
pub struct Options {
    pub map: MapKind,
    /// Decides the procedural map.
    pub seed: u32,
    pub mode: Mode,
    pub clock: ClockKind,
}

/// The same 16 deposits every time, or about 2,000 that follow from the seed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FactoryMap")]
pub enum MapKind {
    #[default]
    Fixed,
    Procedural,
}

/// Ten chapters, or everything unlocked and free.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FactoryMode")]
pub enum Mode {
    #[default]
    Campaign,
    Sandbox,
}

/// Twenty ticks a second, or only those that `advance` asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FactoryClock")]
pub enum ClockKind {
    #[default]
    Realtime,
    Manual,
}

/// One machine of a blueprint, placed by its offset.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(deny_unknown_fields)]
#[schemars(rename = "FactoryBlueprintEntry")]
pub struct BlueprintEntry {
    pub kind: Kind,
    pub x: i32,
    pub y: i32,
    pub facing: Direction,
    pub setting: Option<String>,
}

/// A factory command. To name a machine, `x` and `y` may be any of its tiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "type", rename = "FactoryRequest")]
pub enum Request {
    /// Builds a machine. Without a `facing`, a belt orients itself and anything else faces north.
    PlaceMachine { kind: Kind, x: i32, y: i32, facing: Option<Direction>, setting: Option<String> },
    /// Lays belts along 2 to 1,024 adjoining tiles. `facing` is that of the last.
    LayBelt { path: Vec<(i32, i32)>, facing: Option<Direction> },
    /// Removes a machine, with its items.
    RemoveMachine { x: i32, y: i32 },
    /// Removes every machine with a tile in the rectangle.
    RemoveArea(Rect),
    /// Turns a machine about its anchor, by default a quarter clockwise.
    RotateMachine { x: i32, y: i32, facing: Option<Direction> },
    /// Sets a rotator to `cw`, `ccw` or `half`, or a blueprint cutter to a mask such as `1010`.
    ConfigureMachine { x: i32, y: i32, setting: String },
    /// Empties every machine with a tile in the rectangle.
    ClearItems(Rect),
    /// Builds 1 to 4,096 machines, turned to `facing` and moved by `x` and `y`.
    PasteBlueprint { x: i32, y: i32, facing: Option<Direction>, machines: Vec<BlueprintEntry> },
    /// Takes back one of your edits, by default your newest that is not an undo. Undoing an undo redoes.
    Undo { edit: Option<u64> },
    /// Raises a track by one tier, once the hub has collected the price.
    BuyUpgrade { track: Track },
    /// Runs 1 to 72,000 ticks of a manual clock.
    Advance { ticks: u32 },
    /// Keeps the factory under a name, replacing your own save of that name. The host may replace any.
    SaveGame { name: String },
    /// Returns the factory to a save, and keeps the present one as `before load`. Host only.
    LoadGame { name: String },
    /// Forgets a save. Host only.
    DeleteSave { name: String },
    /// Stops the real-time clock. Building stays allowed.
    Pause {},
    /// Restarts the real-time clock.
    Resume {},
    /// Removes whatever stands on the tiles of `remove`, then builds `machines`, as one edit. Each has up to 4,096.
    Rebuild { remove: Vec<(i32, i32)>, machines: Vec<BlueprintEntry> },
    /// Like `undo`, but passes over the machines that have changed since, so it never meets a conflict.
    UndoRest { edit: u64 },
    /// Like `load_game`, for one of the view's `earlier` factories. Host only.
    LoadEarlier { seq: u64 },
}

/// A factory command as it is logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "FactoryCommand")]
pub enum Command {
    PlaceMachine { kind: Kind, x: i32, y: i32, facing: Direction, setting: Option<String> },
    LayBelt { path: Vec<(i32, i32)>, facing: Option<Direction> },
    RemoveMachine { x: i32, y: i32 },
    RemoveArea(Rect),
    RotateMachine { x: i32, y: i32, facing: Option<Direction> },
    ConfigureMachine { x: i32, y: i32, setting: String },
    ClearItems(Rect),
    PasteBlueprint { x: i32, y: i32, facing: Direction, machines: Vec<BlueprintEntry> },
    Undo { edit: u64 },
    BuyUpgrade { track: Track },
    Advance { ticks: u32 },
    SaveGame { name: String },
    LoadGame { name: String },
    DeleteSave { name: String },
    Pause {},
    Resume {},
    // Only the server logs this, to mark how far the real-time clock has run.
    Clock {},
    Rebuild { remove: Vec<(i32, i32)>, machines: Vec<BlueprintEntry> },
    UndoRest { edit: u64 },
    LoadEarlier { seq: u64 },
}

/// What a factory command set off.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
#[serde(rename_all = "snake_case")]
#[schemars(tag = "type", rename = "FactoryOutcome")]
pub enum Outcome {
    /// The edit's number, and how many machines it took away and added. A changed machine counts in both.
    Edited { edit: u64, removed: u32, added: u32 },
    /// That many machines were emptied.
    ItemsCleared { machines: u32 },
    /// The game's tick and the hub's totals so far, so that a replay that drifts is caught.
    Ticked { tick: u64, delivered: u64, destroyed: u64 },
    /// Every goal of the chapter was met in that tick.
    ChapterCompleted { chapter: u8, tick: u64 },
    /// The last chapter ended in that tick.
    CampaignCompleted { tick: u64 },
    /// The track is now at that tier.
    UpgradeBought { track: Track, tier: u8 },
    /// The factory was kept as it stood at that tick.
    GameSaved { tick: u64 },
    /// The factory is back at that tick.
    GameLoaded { tick: u64 },
    /// The save is forgotten.
    SaveDeleted {},
    /// The real-time clock has stopped.
    Paused {},
    /// The real-time clock runs again.
    Resumed {},
}
