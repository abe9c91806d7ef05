//! The edits that each player may still undo.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::Change;
use crate::kernel::game::Actor;

const EDITS_A_PLAYER: usize = 100;
/// Over all players' edits. Past it the oldest edits are forgotten.
const MAX_RECORDED_MACHINES: usize = 1_000_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// The number of the newest edit.
    pub edits: u64,
    /// Oldest first.
    by_player: BTreeMap<Actor, VecDeque<Edit>>,
    recorded_machines: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Edit {
    number: u64,
    role: Role,
    /// Gone once it has been undone.
    change: Option<Arc<Change>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Role {
    Fresh,
    Undo,
    /// The undo of an undo.
    Redo,
}

/// The `edit` that a player's undo and redo keys should send in an `undo` command.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FactoryUndoKeys")]
pub struct UndoKeys {
    pub player: Actor,
    pub undo: Option<u64>,
    pub redo: Option<u64>,
}

fn size(change: Option<&Change>) -> usize {
    change.map_or(0, |change| change.removed.len() + change.added.len())
}

impl History {
    fn newest_first(&self, player: Actor) -> impl Iterator<Item = &Edit> {
        self.by_player.get(&player).into_iter().flatten().rev()
    }

    /// Whether nobody has edited since the game began or was loaded.
    pub fn is_empty(&self) -> bool {
        self.by_player.is_empty()
    }

    /// What a plain `undo` picks.
    pub fn newest_fresh(&self, player: Actor) -> Option<u64> {
        first_open(self.newest_first(player).filter(|edit| edit.role == Role::Fresh))
    }

    /// The change that an edit made, if this player may undo it.
    pub fn undoable(&self, player: Actor, number: u64) -> Option<&Change> {
        self.newest_first(player).find(|edit| edit.number == number)?.change.as_deref()
    }

    pub fn keys(&self) -> Vec<UndoKeys> {
        let keys = |&player| {
            let since_fresh = self.newest_first(player).take_while(|edit| edit.role != Role::Fresh);
            UndoKeys {
                player,
                undo: first_open(self.newest_first(player).filter(|edit| edit.role != Role::Undo)),
                redo: first_open(since_fresh.filter(|edit| edit.role == Role::Undo)),
            }
        };
        self.by_player.keys().map(keys).collect()
    }

    /// Gives the new edit's number.
    pub fn record(&mut self, player: Actor, change: Change, undoes: Option<u64>) -> u64 {
        let edits = self.by_player.entry(player).or_default();
        let mut role = Role::Fresh;
        if let Some(undone) = undoes.and_then(|number| edits.iter_mut().rfind(|edit| edit.number == number)) {
            self.recorded_machines -= size(undone.change.take().as_deref());
            role = if undone.role == Role::Undo { Role::Redo } else { Role::Undo };
        }
        self.edits += 1;
        self.recorded_machines += size(Some(&change));
        edits.push_back(Edit { number: self.edits, role, change: Some(Arc::new(change)) });
        if edits.len() > EDITS_A_PLAYER {
            self.recorded_machines -= forget_oldest(edits);
        }
        while self.recorded_machines > MAX_RECORDED_MACHINES {
            let lists = self.by_player.values_mut().filter(|edits| !edits.is_empty());
            let oldest = lists.min_by_key(|edits| edits[0].number).expect("some edit holds those machines");
            self.recorded_machines -= forget_oldest(oldest);
        }
        self.edits
    }

    /// Numbers count on, so that an old one never names a new edit.
    pub fn clear(&mut self) {
        *self = Self { edits: self.edits, ..Self::default() };
    }
}

fn first_open<'a>(mut edits: impl Iterator<Item = &'a Edit>) -> Option<u64> {
    edits.find(|edit| edit.change.is_some()).map(|edit| edit.number)
}

/// Gives the number of machines that it recorded.
fn forget_oldest(edits: &mut VecDeque<Edit>) -> usize {
    size(edits.pop_front().and_then(|edit| edit.change).as_deref())
}
