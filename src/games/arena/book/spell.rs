//! A spell: its levels, and what they share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::effect::{EffectKind, MAX_TURNS};
use super::level::Level;
use super::notation::{Flaw, check_name, within};
use super::targets::{Targets, Zone};

pub const MAX_LEVEL: u32 = 6;

/// By element number, which is also the order of a fighter's resistances.
pub const ELEMENTS: [&str; 5] = ["neutral", "earth", "fire", "water", "air"];

/// A spell with all its levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Spell {
    pub id: u32,
    pub name: String,
    /// Kept for clients. It has no effect on play.
    pub sprite: i32,
    /// Kept for clients. It has no effect on play.
    pub sprite_info: String,
    /// 0 direct attack, 1 damage, 2 heal, 3 buff, 4 debuff, 5 control, 6 area. On type 2 the roll heals.
    pub r#type: i32,
    /// The cooldown in turns, and the default length of the spell's statuses.
    pub duration: i32,
    pub targets: Targets,
    /// 0 neutral, 1 earth, 2 fire, 3 water, 4 air.
    pub element: i32,
    /// By level, from 1 to 6.
    pub levels: BTreeMap<u32, Level>,
}

impl Spell {
    pub const DAMAGE: i32 = 1;
    pub const HEAL: i32 = 2;
    pub const BUFF: i32 = 3;
    pub const DEBUFF: i32 = 4;
    pub const CONTROL: i32 = 5;

    /// Every default, with no name or level yet.
    pub fn blank(id: u32) -> Self {
        Self {
            id,
            name: String::new(),
            sprite: 0,
            sprite_info: String::new(),
            r#type: Self::DAMAGE,
            duration: 0,
            targets: Targets::default(),
            element: 0,
            levels: BTreeMap::new(),
        }
    }

    pub fn heals(&self) -> bool {
        self.r#type == Self::HEAL
    }

    pub fn levels_up_to(&self, limit: u32) -> impl Iterator<Item = u32> {
        self.levels.range(..=limit).map(|(&number, _)| number)
    }

    pub fn zone(&self, level: &Level, critical: bool) -> Zone {
        Zone { pattern: self.targets.pattern(critical), area: level.area }
    }

    pub fn check(&self, has_monster: impl Fn(u32) -> bool) -> Result<(), Flaw> {
        within("id", self.id, 0..=i32::MAX.cast_unsigned())?;
        check_name(&self.name)?;
        if self.sprite_info.chars().count() > 255 {
            return Err(Flaw::new("sprite_info", "it is longer than 255 characters"));
        }
        within("type", self.r#type, 0..=6)?;
        within("duration", self.duration, 0..=MAX_TURNS)?;
        within("element", self.element, 0..=4)?;
        self.targets.check()?;
        if self.levels.is_empty() {
            return Err(Flaw::new("levels", "a spell needs at least one level"));
        }
        for (&number, level) in &self.levels {
            within("level", number, 1..=MAX_LEVEL)?;
            level.check()?;
            if let Some(id) = level.value_of(EffectKind::Summon).filter(|id| !has_monster(id.cast_unsigned()))
            {
                let message = format!("it summons monster {id}, which is not in the book");
                return Err(Flaw::new(format!("lvl{number}"), message));
            }
        }
        Ok(())
    }
}
