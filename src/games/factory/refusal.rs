//! Why the factory's rules refuse a command.

use serde::Serialize;

use super::item::Item;
use super::machine::Kind;
use crate::kernel::game::{self, Class};

#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Reason {
    #[error("complete chapter {chapter} to unlock the {kind}")]
    MachineLocked { kind: Kind, chapter: u8 },
    #[error("({x}, {y}) is off the map, which runs from -512 to 512 each way")]
    OutOfBounds { x: i64, y: i64 },
    #[error("({x}, {y}) is taken; remove what is there or build elsewhere")]
    TileOccupied { x: i16, y: i16 },
    #[error("a miner must stand on a deposit, and ({x}, {y}) has none")]
    NoDeposit { x: i16, y: i16 },
    #[error("a factory holds at most {limit} {of}; remove some first")]
    TooManyMachines { limit: u32, of: &'static str },
    #[error("{}", settings_of(*kind))]
    InvalidSetting { kind: Kind },
    #[error("{fault}")]
    InvalidPath {
        #[serde(skip)]
        fault: String,
    },
    #[error("({x}, {y}) is part of the hub, which cannot be changed")]
    HubFixed { x: i32, y: i32 },
    #[error("there is no machine at ({x}, {y})")]
    NoMachine { x: i32, y: i32 },
    #[error("there is no machine in that area")]
    #[serde(rename = "no_machine")]
    EmptyArea { x: i32, y: i32 },
    #[error("there is no such edit to undo: each of your own last 100 can be undone once")]
    NothingToUndo,
    #[error(
        "({x}, {y}) has changed since that edit, so it cannot be undone whole; `undo_rest` undoes the rest"
    )]
    UndoConflict { x: i16, y: i16 },
    #[error("that track is at tier {tier}, its last")]
    MaxTier { tier: u8 },
    #[error("complete chapter {chapter} to open that tier")]
    UpgradeLocked { chapter: u8 },
    #[error("that tier costs {need} {shape}, and the hub has collected {have}")]
    NotEnoughShapes { shape: Item, need: u64, have: u64 },
    #[error("this factory runs in real time; only one made with `\"clock\": \"manual\"` can be advanced")]
    ClockNotManual,
    #[error("this factory has a manual clock, which moves only by `advance`")]
    ClockNotRealtime,
    #[error("the factory is paused already")]
    AlreadyPaused,
    #[error("the factory is not paused")]
    NotPaused,
    #[error("a factory this large advances by at most {max_ticks} ticks a command; send several")]
    TooMuchWork { max_ticks: u32 },
    #[error("a factory keeps at most {limit} saves; delete one or reuse its name")]
    TooManySaves { limit: usize },
    #[error("there is no save called {name:?}")]
    NoSave { name: String },
    #[error("the save {name:?} is not yours to replace; choose another name")]
    SaveTaken { name: String },
    #[error("no earlier factory is kept from event {seq}")]
    #[serde(rename = "no_save")]
    NoEarlierFactory { seq: u64 },
}

fn settings_of(kind: Kind) -> String {
    match kind {
        Kind::Rotator => "a rotator's setting is `cw`, `ccw` or `half`".to_owned(),
        Kind::BlueprintCutter => {
            "a blueprint_cutter's setting is four of `0` and `1`, other than `0000` and `1111`".to_owned()
        }
        _ => format!("a {kind} has no setting"),
    }
}

impl game::Reason for Reason {
    fn class(&self) -> Class {
        Class::Rules
    }
}
