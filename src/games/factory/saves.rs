//! Named copies of the world, packed small and shared between copies of the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::refusal::Reason;
use super::view::Status;
use super::world::{Simulator, World};
use crate::kernel::game::{Actor, Context, HOST, Refusal};

const MAX_SAVES: usize = 20;
const MAX_NAME_CHARS: usize = 64;
/// Where loading keeps the world that it replaces. It is not counted, so a load is never refused for room.
const BEFORE_LOAD: &str = "before load";
const MAX_EARLIER: usize = 10;

/// A saved factory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FactorySave")]
pub struct Label {
    pub name: String,
    /// Who saved it.
    pub player: Actor,
    /// The event that saved it.
    pub seq: u64,
    /// When, in Unix milliseconds.
    pub time: u64,
    /// The play time, at 20 ticks a second.
    pub tick: u64,
    pub chapter: Option<u8>,
    pub status: Status,
    pub machines: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Save {
    label: Label,
    world: Vec<u8>,
    /// It was loaded and then left with no edit, so it is the first to go when there are too many.
    is_only_visited: bool,
}

impl Save {
    fn pack<S: Simulator>(context: &Context, name: &str, world: &World<S>) -> Self {
        let label = Label {
            name: name.to_owned(),
            player: context.actor,
            seq: context.seq,
            time: context.time,
            tick: world.tick(),
            chapter: world.progress.chapter_number(),
            status: Status::of(&world.progress),
            machines: world.layout.machine_count(),
        };
        let mut world = postcard::to_stdvec(world).expect("a world is plain data");
        world.shrink_to_fit();
        Self { label, world, is_only_visited: false }
    }

    pub fn unpack<S: Simulator>(&self) -> World<S> {
        postcard::from_bytes(&self.world).expect("`pack` wrote these bytes")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Saves {
    named: BTreeMap<String, Arc<Save>>,
    /// What `before load` held until a later load took the name. Oldest first.
    earlier: Vec<Arc<Save>>,
}

fn check_name(name: &str) -> Result<(), Refusal> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        let detail = format!("field `name`: give 1 to {MAX_NAME_CHARS} printable characters");
        return Err(Refusal::invalid_command(detail));
    }
    Ok(())
}

impl Saves {
    pub fn find(&self, name: &str) -> Result<Arc<Save>, Refusal> {
        check_name(name)?;
        Ok(self.named.get(name).cloned().ok_or_else(|| Reason::NoSave { name: name.to_owned() })?)
    }

    pub fn check_room(&self, name: &str) -> Result<(), Refusal> {
        check_name(name)?;
        let others = self.named.keys().filter(|&other| other != name && other != BEFORE_LOAD).count();
        if others >= MAX_SAVES && name != BEFORE_LOAD {
            return Err(Reason::TooManySaves { limit: MAX_SAVES }.into());
        }
        Ok(())
    }

    /// Release 0.1 let anyone replace any save, and its logs must still replay. So only a new request is held to this.
    pub fn check_owner(&self, name: &str, player: Actor) -> Result<(), Reason> {
        let is_taken =
            name == BEFORE_LOAD || self.named.get(name).is_some_and(|save| save.label.player != player);
        if is_taken && player != HOST { Err(Reason::SaveTaken { name: name.to_owned() }) } else { Ok(()) }
    }

    pub fn find_earlier(&self, seq: u64) -> Result<Arc<Save>, Reason> {
        self.earlier
            .iter()
            .find(|save| save.label.seq == seq)
            .cloned()
            .ok_or(Reason::NoEarlierFactory { seq })
    }

    pub fn keep<S: Simulator>(&mut self, context: &Context, name: &str, world: &World<S>) {
        self.named.insert(name.to_owned(), Arc::new(Save::pack(context, name, world)));
    }

    /// Keeps the world that a load is about to replace, and those that the loads before it replaced.
    pub fn keep_before_load<S: Simulator>(
        &mut self,
        context: &Context,
        world: &World<S>,
        is_only_visited: bool,
    ) {
        let save = Save { is_only_visited, ..Save::pack(context, BEFORE_LOAD, world) };
        self.earlier.extend(self.named.insert(BEFORE_LOAD.to_owned(), Arc::new(save)));
        if self.earlier.len() > MAX_EARLIER {
            let least_missed = self.earlier[..MAX_EARLIER].iter().position(|save| save.is_only_visited);
            self.earlier.remove(least_missed.unwrap_or(0));
        }
    }

    pub fn delete(&mut self, name: &str) {
        self.named.remove(name);
    }

    pub fn labels(&self) -> Vec<Label> {
        self.named.values().map(|save| save.label.clone()).collect()
    }

    pub fn earlier_labels(&self) -> Vec<Label> {
        self.earlier.iter().map(|save| save.label.clone()).collect()
    }
}
