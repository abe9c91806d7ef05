//! The arena as clients read it. Nothing is hidden, so everybody gets the same view.

use schemars::JsonSchema;
use serde::Serialize;

use super::book::{Class, Monster, Stats};
use super::card::{EffectCard, SpellCard};
use super::command::{Build, Options};
use super::fight::{Fight, Fighter, KnownSpell, Role, Status};
use super::lobby::{Lobby, Setup};
use super::outcome::FightResult;
use super::standings::Record;
use super::{Arena, Stage};
use crate::kernel::game::{Actor, Names, Refusal};
use crate::proof::encoding::hex::Digest;

/// The spell arena of one session.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "ArenaView")]
pub struct View {
    /// Always `arena`.
    game: &'static str,
    phase: Phase,
    spellbook: SpellbookSummary,
    /// The open lobby, the running fight or the last one.
    fight: Option<FightView>,
    standings: Vec<Standing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ArenaPhase")]
enum Phase {
    Idle,
    Lobby,
    Running,
    Ended,
}

/// The book in use. The whole of it is served apart.
#[derive(Debug, Clone, Serialize, JsonSchema)]
struct SpellbookSummary {
    /// SHA-256 of the book as RFC 8785 JSON.
    hash: Digest,
    /// How many it has.
    spells: usize,
    /// For setting up a fight, so left out while one is running.
    #[serde(skip_serializing_if = "Option::is_none")]
    classes: Option<Vec<Class>>,
    /// For setting up a fight, so left out while one is running.
    #[serde(skip_serializing_if = "Option::is_none")]
    monsters: Option<Vec<Monster>>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
struct FightView {
    number: u32,
    /// The event that opened it.
    seq: u64,
    options: Options,
    map: Vec<String>,
    /// 0 in the lobby.
    round: u32,
    /// 0 in the lobby.
    turn: u32,
    /// The id of the fighter whose turn it is.
    active: Option<u32>,
    /// When that turn times out, in Unix milliseconds.
    deadline: Option<u64>,
    /// Fighter ids in the order of play, the dead included.
    order: Vec<u32>,
    result: Option<FightResult>,
    /// Only in the lobby.
    #[serde(skip_serializing_if = "Option::is_none")]
    joined: Option<Vec<Entrant>>,
    /// Only in the lobby: whether `begin_fight` would be accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    can_begin: Option<bool>,
    /// By id. Left out in the lobby.
    #[serde(skip_serializing_if = "Option::is_none")]
    fighters: Option<Vec<FighterView>>,
}

/// A player in the lobby.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "FightEntrant")]
struct Entrant {
    player: Actor,
    name: String,
    #[serde(flatten)]
    build: Build,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
struct FighterView {
    id: u32,
    name: String,
    player: Option<Actor>,
    class: Option<String>,
    monster: Option<u32>,
    /// The fighter that summoned it.
    owner: Option<u32>,
    team: u32,
    alive: bool,
    /// It gave up, or ran out of time three times, so its team's victory is not its own.
    surrendered: bool,
    /// Null once dead.
    x: Option<u8>,
    /// Null once dead.
    y: Option<u8>,
    hp: i32,
    max_hp: i32,
    /// 0 outside its turn.
    ap_left: i32,
    /// 0 outside its turn.
    mp_left: i32,
    /// In a row. The third is a surrender.
    timeouts: u32,
    /// If so, it resists paralysis.
    lost_last_turn: bool,
    /// With buffs and debuffs.
    stats: Stats,
    spells: Vec<FighterSpell>,
    /// Oldest first.
    statuses: Vec<FighterStatus>,
}

/// A spell that a fighter knows, at the highest level that the fight allows.
#[derive(Debug, Clone, Serialize, JsonSchema)]
struct FighterSpell {
    #[serde(flatten)]
    card: SpellCard,
    /// The fighter's turns until it is ready again.
    cooldown: i32,
    /// For the active fighter, the code of the refusal that any cast of it would meet.
    error: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
struct FighterStatus {
    #[serde(flatten)]
    effect: EffectCard,
    element: i32,
    spell: u32,
    caster: u32,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "ArenaStanding")]
struct Standing {
    player: Actor,
    name: String,
    #[serde(flatten)]
    record: Record,
}

impl View {
    pub(super) fn new(arena: &Arena, names: &Names) -> Self {
        let (phase, fight) = match &arena.stage {
            Stage::Idle => (Phase::Idle, None),
            Stage::Lobby(lobby) => (Phase::Lobby, Some(FightView::of_lobby(lobby, names))),
            Stage::Fight(fight) if fight.is_running() => (Phase::Running, Some(FightView::new(fight, names))),
            Stage::Fight(fight) => (Phase::Ended, Some(FightView::new(fight, names))),
        };
        let (hash, book) = (arena.book().hash, &arena.book().book);
        let spellbook = SpellbookSummary {
            hash,
            spells: book.spells.len(),
            classes: (phase != Phase::Running).then(|| book.classes.clone()),
            monsters: (phase != Phase::Running).then(|| book.monsters.clone()),
        };
        let standings = (arena.standings.iter())
            .map(|(&player, &record)| Standing { player, name: name_of(player, names), record })
            .collect();
        Self { game: "arena", phase, spellbook, fight, standings }
    }

    /// Shows the server's deadline instead of the log's. They differ after a restart, or a step of its clock.
    /// It has none while the turn's clock waits.
    pub fn show_deadline(&mut self, at: Option<u64>) {
        if let Some(FightView { deadline: deadline @ Some(_), .. }) = &mut self.fight {
            *deadline = at;
        }
    }
}

fn name_of(player: Actor, names: &Names) -> String {
    names.get(&player).map_or_else(|| format!("player {player}"), |&name| name.to_owned())
}

fn name_in(fight: &Fight, fighter: &Fighter, names: &Names) -> String {
    match fighter.role {
        Role::Player { player, .. } => name_of(player, names),
        Role::Monster { monster, .. } => {
            fight.book().monster(monster).map(|monster| monster.name.clone()).unwrap_or_default()
        }
    }
}

impl Arena {
    /// The name of a fighter in the latest fight. Monsters share names, so theirs end in their id.
    pub fn fighter_name(&self, id: u32, names: &Names) -> Option<String> {
        let Stage::Fight(fight) = &self.stage else { return None };
        let fighter = fight.fighters.iter().find(|fighter| fighter.id == id)?;
        let name = name_in(fight, fighter, names);
        Some(if fighter.player().is_some() { name } else { format!("{name} {id}") })
    }
}

impl FightView {
    fn of_setup(setup: &Setup) -> Self {
        Self {
            number: setup.number,
            seq: setup.seq,
            options: setup.options.clone(),
            map: setup.map.rows.clone(),
            round: 0,
            turn: 0,
            active: None,
            deadline: None,
            order: Vec::new(),
            result: None,
            joined: None,
            can_begin: None,
            fighters: None,
        }
    }

    fn of_lobby(lobby: &Lobby, names: &Names) -> Self {
        let joined = (lobby.joined.iter().cloned())
            .map(|(player, build)| Entrant { player, name: name_of(player, names), build })
            .collect();
        Self { joined: Some(joined), can_begin: Some(lobby.can_begin()), ..Self::of_setup(&lobby.setup) }
    }

    fn new(fight: &Fight, names: &Names) -> Self {
        Self {
            round: fight.round,
            turn: fight.turn,
            active: fight.is_running().then(|| fight.active().id),
            deadline: fight.deadline().map(|deadline| deadline.at),
            order: fight.order.clone(),
            result: fight.result,
            fighters: Some(
                fight.fighters.iter().map(|fighter| FighterView::new(fight, fighter, names)).collect(),
            ),
            ..Self::of_setup(&fight.setup)
        }
    }
}

impl FighterView {
    fn new(fight: &Fight, fighter: &Fighter, names: &Names) -> Self {
        let (class, monster) = match &fighter.role {
            Role::Player { class, .. } => (Some(class.clone()), None),
            Role::Monster { monster, .. } => (None, Some(*monster)),
        };
        let cell = fighter.is_alive().then_some(fighter.cell);
        Self {
            id: fighter.id,
            name: name_in(fight, fighter, names),
            player: fighter.player(),
            class,
            monster,
            owner: fighter.owner(),
            team: fighter.team,
            alive: fighter.is_alive(),
            surrendered: fighter.surrendered,
            x: cell.map(|cell| cell.x),
            y: cell.map(|cell| cell.y),
            hp: fighter.hp,
            max_hp: fighter.max_hp,
            ap_left: fighter.ap_left,
            mp_left: fighter.mp_left,
            timeouts: fighter.timeouts,
            lost_last_turn: fighter.lost_last_turn,
            stats: fighter.stats(),
            spells: fighter
                .spells
                .iter()
                .filter_map(|known| FighterSpell::new(fight, fighter, known))
                .collect(),
            statuses: fighter.statuses.iter().map(FighterStatus::new).collect(),
        }
    }
}

impl FighterSpell {
    fn new(fight: &Fight, fighter: &Fighter, known: &KnownSpell) -> Option<Self> {
        let card =
            SpellCard::new(fight.book(), fight.book().spell(known.id)?, None, fight.setup.options.level);
        let is_active = fight.is_running() && fight.active().id == fighter.id;
        let refused =
            is_active.then(|| fight.check_ready(fighter, known.id, fight.default_level(known.id)).err());
        let error = refused.flatten().map(|refused| Refusal::from(refused).code);
        Some(Self { card, cooldown: known.cooldown.turns, error })
    }
}

impl FighterStatus {
    fn new(status: &Status) -> Self {
        let effect = EffectCard::new(&status.effect, Some(status.clock.turns));
        Self { effect, element: status.element, spell: status.source.spell, caster: status.source.caster }
    }
}
