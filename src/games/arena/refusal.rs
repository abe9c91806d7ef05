//! Why the arena refuses a command.

use std::collections::BTreeMap;

use serde::Serialize;

use super::import::{Finding, Findings};
use crate::kernel::game::{Class, Reason};

const MAX_FAULTS_LISTED: usize = 20;
const MAX_QUOTED_CHARS: usize = 160;

#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Refused {
    #[error("the spellbook was not loaded: {}", summary(.faults, *.fault_count))]
    BadSpellbook {
        faults: Vec<Finding>,
        fault_count: usize,
        /// The start of each faulty line, by its number, as the server decoded it.
        lines: BTreeMap<String, String>,
    },
    #[error("fight {fight} is not over; finish it, or have the host send cancel_fight")]
    FightInProgress { fight: u32 },
    #[error("{problem}")]
    BadOptions { problem: String },
    #[error("the map cannot be used: {problem}")]
    BadMap { problem: String },
    #[error("the spellbook has no monster {monster}")]
    UnknownMonster { monster: u32 },
    #[error("{asked} is not among the classes: {}", .classes.join(", "))]
    UnknownClass {
        #[serde(skip)]
        asked: String,
        classes: Vec<String>,
    },
    #[error("no lobby is open; the host opens one with start_fight")]
    NoLobby,
    #[error("you already have a seat; surrender to leave it")]
    AlreadyJoined,
    #[error("team {team} has no free seat")]
    TeamFull { team: u32 },
    #[error("{problem}")]
    BadBuild { problem: String },
    #[error("a fight needs a player, and fighters on two teams")]
    NotEnoughFighters,
    #[error("no fight is running")]
    NoFight,
    #[error("you are not in this fight")]
    NotInFight,
    #[error("your fighter is dead")]
    FighterDead,
    #[error("that turn is not under way: it is turn {turn} of fight {fight}")]
    StaleTurn { fight: u32, turn: u32 },
    #[error("it is fighter {active}'s turn")]
    NotYourTurn { active: u32 },
    #[error("the turn's time is not up")]
    TooEarly,
    #[error("the spellbook has no spell {spell}")]
    UnknownSpell { spell: u32 },
    #[error("this fighter does not know spell {spell}")]
    SpellNotKnown { spell: u32 },
    #[error("the spell cannot be cast at level {level}; its levels in this fight are {levels:?}")]
    BadLevel { level: u32, levels: Vec<u32> },
    #[error("({x}, {y}) is not a floor cell")]
    BadCell { x: i32, y: i32 },
    #[error("the spell costs {needed} AP, and the fighter has {left}")]
    NotEnoughAp { needed: i32, left: i32 },
    #[error("the cell is {distance} away, and the spell reaches {range}")]
    OutOfRange { distance: i32, range: i32 },
    #[error("the spell is on cooldown; turns left: {turns}")]
    OnCooldown { turns: i32 },
    #[error("a wall or a fighter blocks the line of sight")]
    NoLineOfSight,
    #[error("that needs an empty floor cell")]
    CellNotFree,
    #[error("a fighter keeps at most 2 summons, a summon calls none, and a fight holds 64 fighters")]
    SummonLimit,
    #[error("fighters block every path to that cell")]
    NoPath,
    #[error("the walk costs {needed} MP, and the fighter has {left}")]
    NotEnoughMp { needed: i32, left: i32 },
}

impl Refused {
    pub fn bad_options(problem: impl ToString) -> Self {
        Self::BadOptions { problem: problem.to_string() }
    }

    pub fn bad_map(problem: impl ToString) -> Self {
        Self::BadMap { problem: problem.to_string() }
    }

    pub fn bad_build(problem: impl ToString) -> Self {
        Self::BadBuild { problem: problem.to_string() }
    }

    pub fn bad_spellbook(Findings { listed: mut faults, count: fault_count }: Findings, file: &str) -> Self {
        faults.truncate(MAX_FAULTS_LISTED);
        let lines = (file.lines().zip(1..))
            .filter(|&(_, number)| faults.iter().any(|fault| fault.line == Some(number)))
            .map(|(line, number)| (number.to_string(), line.chars().take(MAX_QUOTED_CHARS).collect()))
            .collect();
        Self::BadSpellbook { faults, fault_count, lines }
    }
}

fn summary(faults: &[Finding], count: usize) -> String {
    let first = faults.first().map(Finding::to_string).unwrap_or_default();
    if count > 1 { format!("{first} (and {} more)", count - 1) } else { first }
}

impl Reason for Refused {
    fn class(&self) -> Class {
        match self {
            Self::BadSpellbook { .. } => Class::Unreadable,
            _ => Class::Rules,
        }
    }
}
