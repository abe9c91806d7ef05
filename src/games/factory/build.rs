//! Checks the commands that build and remove, and works out the change that each would make.

use rustc_hash::{FxHashMap, FxHashSet};

use super::campaign::Progress;
use super::command::BlueprintEntry;
use super::geometry::{Direction, Rect, Tile};
use super::layout::{Change, Ground, Layout};
use super::machine::{Kind, Machine};
use super::refusal::Reason;

pub const MAX_MACHINES: u32 = 100_000;
/// A storage holds 250 times what a belt does, so they have a limit of their own.
const MAX_STORAGES: u32 = 4096;

/// A change being put together, over a layout that it leaves alone.
pub struct Draft<'a> {
    layout: &'a Layout,
    change: Change,
    vacated: FxHashSet<Tile>,
    built: FxHashMap<Tile, Machine>,
    machines: u32,
    storages: u32,
}

impl Ground for Draft<'_> {
    fn at(&self, tile: Tile) -> Option<Machine> {
        let standing = || self.layout.at(tile).filter(|machine| !self.vacated.contains(&machine.anchor));
        self.built.get(&tile).copied().or_else(standing)
    }
}

impl<'a> Draft<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            change: Change::default(),
            vacated: FxHashSet::default(),
            built: FxHashMap::default(),
            machines: layout.machine_count(),
            storages: layout.count(|kind| kind == Kind::Storage),
        }
    }

    fn remove(&mut self, machine: Machine) {
        self.vacated.insert(machine.anchor);
        self.machines -= 1;
        self.storages -= u32::from(machine.kind == Kind::Storage);
        self.change.removed.push(machine);
    }

    fn obstacle(&self, machine: Machine) -> Option<Tile> {
        machine.tiles().find(|&tile| tile.is_hub() || self.at(tile).is_some())
    }

    pub fn add(&mut self, machine: Machine) -> Result<(), Reason> {
        if let Some(Tile { x, y }) = machine.tiles().find(|tile| !tile.is_on_map()) {
            return Err(Reason::OutOfBounds { x: x.into(), y: y.into() });
        }
        if let Some(Tile { x, y }) = self.obstacle(machine) {
            return Err(Reason::TileOccupied { x, y });
        }
        if machine.kind == Kind::Miner && self.layout.map.resource_at(machine.anchor).is_none() {
            return Err(Reason::NoDeposit { x: machine.anchor.x, y: machine.anchor.y });
        }
        self.machines += 1;
        self.storages += u32::from(machine.kind == Kind::Storage);
        if self.machines > MAX_MACHINES {
            return Err(Reason::TooManyMachines { limit: MAX_MACHINES, of: "machines" });
        }
        if self.storages > MAX_STORAGES {
            return Err(Reason::TooManyMachines { limit: MAX_STORAGES, of: "storages" });
        }
        self.built.extend(machine.tiles().map(|tile| (tile, machine)));
        self.change.added.push(machine);
        Ok(())
    }

    /// A machine that would stay as it is keeps its items.
    pub fn replace(&mut self, old: Machine, new: Machine) -> Result<(), Reason> {
        if old == new {
            return Ok(());
        }
        self.remove(old);
        self.add(new)
    }

    pub fn finish(self) -> Change {
        self.change
    }
}

pub fn tile_at(x: i64, y: i64) -> Result<Tile, Reason> {
    Tile::on_map(x, y).ok_or(Reason::OutOfBounds { x, y })
}

pub fn machine_at(layout: &Layout, x: i32, y: i32) -> Result<Machine, Reason> {
    let tile = Tile::on_map(x.into(), y.into());
    if tile.is_some_and(Tile::is_hub) {
        return Err(Reason::HubFixed { x, y });
    }
    tile.and_then(|tile| layout.at(tile)).ok_or(Reason::NoMachine { x, y })
}

pub fn machines_in(layout: &Layout, rect: Rect) -> Result<Vec<Machine>, Reason> {
    let machines = layout.within(rect);
    if machines.is_empty() { Err(Reason::EmptyArea { x: rect.x1, y: rect.y1 }) } else { Ok(machines) }
}

/// Builds the entries, turned to `facing` and moved to `origin`.
pub fn paste(
    mut draft: Draft,
    progress: &Progress,
    origin: (i32, i32),
    facing: Direction,
    entries: &[BlueprintEntry],
) -> Result<Change, Reason> {
    let setting = |&BlueprintEntry { kind, ref setting, .. }| {
        kind.setting(setting.as_deref()).ok_or(Reason::InvalidSetting { kind })
    };
    let settings = entries.iter().map(setting).collect::<Result<Vec<_>, _>>()?;
    for (entry, setting) in entries.iter().zip(settings) {
        let kind = entry.kind;
        if let Some(chapter) = progress.lock(kind) {
            return Err(Reason::MachineLocked { kind, chapter });
        }
        let (dx, dy) = facing.turn((i64::from(entry.x), i64::from(entry.y)));
        let anchor = tile_at(i64::from(origin.0) + dx, i64::from(origin.1) + dy)?;
        draft.add(Machine { kind, anchor, facing: entry.facing.turned(facing), setting })?;
    }
    Ok(draft.finish())
}

pub fn rotate(layout: &Layout, old: Machine, facing: Option<Direction>) -> Result<Change, Reason> {
    let facing = facing.unwrap_or(old.facing.turned(Direction::East));
    replace(layout, old, Machine { facing, ..old })
}

pub fn configure(layout: &Layout, old: Machine, setting: &str) -> Result<Change, Reason> {
    let setting = old.kind.setting(Some(setting)).ok_or(Reason::InvalidSetting { kind: old.kind })?;
    replace(layout, old, Machine { setting, ..old })
}

fn replace(layout: &Layout, old: Machine, new: Machine) -> Result<Change, Reason> {
    let mut draft = Draft::new(layout);
    draft.replace(old, new)?;
    Ok(draft.finish())
}

/// Removes what stands on those tiles, and then builds the entries.
pub fn rebuild(
    layout: &Layout,
    progress: &Progress,
    tiles: &[(i32, i32)],
    entries: &[BlueprintEntry],
) -> Result<Change, Reason> {
    let mut draft = Draft::new(layout);
    for tile in tiles.iter().filter_map(|&(x, y)| Tile::on_map(x.into(), y.into())) {
        if let Some(machine) = draft.at(tile) {
            draft.remove(machine);
        }
    }
    match tiles.first() {
        Some(&(x, y)) if entries.is_empty() && draft.change.removed.is_empty() => {
            Err(Reason::EmptyArea { x, y })
        }
        _ => paste(draft, progress, (0, 0), Direction::North, entries),
    }
}

/// The change that takes back an earlier one.
pub fn revert(layout: &Layout, earlier: &Change) -> Result<Change, Reason> {
    let conflict = |Tile { x, y }| Err(Reason::UndoConflict { x, y });
    let mut draft = Draft::new(layout);
    for &machine in &earlier.added {
        if layout.at(machine.anchor) != Some(machine) {
            return conflict(machine.anchor);
        }
        draft.remove(machine);
    }
    if let Some(tile) = earlier.removed.iter().find_map(|&machine| draft.obstacle(machine)) {
        return conflict(tile);
    }
    earlier.removed.iter().try_for_each(|&machine| draft.add(machine))?;
    Ok(draft.finish())
}

/// Takes back as much of an earlier change as later ones have left alone.
pub fn revert_rest(layout: &Layout, earlier: &Change) -> Result<Change, Reason> {
    match revert(layout, earlier) {
        Err(Reason::UndoConflict { .. }) => {}
        whole => return whole,
    }
    let stands = |machine: Machine| layout.at(machine.anchor) == Some(machine);
    let replaced: FxHashSet<Tile> = earlier.removed.iter().map(|old| old.anchor).collect();
    let successors: FxHashMap<Tile, Machine> = earlier.added.iter().map(|&new| (new.anchor, new)).collect();
    let mut draft = Draft::new(layout);
    for &new in earlier.added.iter().filter(|&&new| stands(new) && !replaced.contains(&new.anchor)) {
        draft.remove(new);
    }
    for &old in &earlier.removed {
        let successor = successors.get(&old.anchor).copied();
        let has_room = old.tiles().all(|tile| draft.at(tile).is_none_or(|there| Some(there) == successor));
        match successor {
            None if has_room => draft.add(old)?,
            Some(new) if has_room && stands(new) => draft.replace(new, old)?,
            _ => {}
        }
    }
    Ok(draft.finish())
}
