//! What the active fighter could do. A preview runs the fight's own checks and effects, on a copy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Arena;
use super::book::{EffectKind, Level, MAX_LEVEL, Spell};
use super::card::SpellCard;
use super::fight::{Fight, Play};
use super::grid::Cell;
use super::refusal::Refused;
use crate::kernel::game::Refusal;

/// What to preview. With no spell, `x` and `y` ask about a move.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewQuery {
    /// The spell to describe, and to find legal cells for.
    pub spell: Option<u32>,
    /// By default, the highest that the fight allows.
    pub level: Option<u32>,
    /// The aimed cell's column.
    pub x: Option<i32>,
    /// The aimed cell's row.
    pub y: Option<i32>,
}

/// What the active fighter could do now. Between fights it only describes the spell.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[schemars(rename = "ArenaPreview")]
pub struct Preview {
    fight: Option<u32>,
    turn: Option<u32>,
    /// The active fighter's id.
    fighter: Option<u32>,
    /// Where it can walk, nearest first.
    reachable: Vec<Reach>,
    spell: Option<SpellCard>,
    /// Where the spell may be aimed, in reading order.
    legal: Vec<Cell>,
    /// The code of the refusal that the move or the cast would meet.
    error: Option<String>,
    /// The same for people.
    detail: Option<String>,
    /// What the aimed cast would do without a critical.
    normal: Option<Forecast>,
    /// What the aimed cast would do on a critical.
    critical: Option<Forecast>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "ReachableCell")]
struct Reach {
    x: u8,
    y: u8,
    /// What the walk costs.
    mp: i32,
    /// Each cell stepped on.
    path: Vec<Cell>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "CastForecast")]
struct Forecast {
    zone: Vec<Cell>,
    targets: Vec<TargetForecast>,
    /// The name of the monster that would appear.
    summons: Option<String>,
}

/// The change in one target's health. A loss is negative.
#[derive(Debug, Clone, Serialize, JsonSchema)]
struct TargetForecast {
    fighter: u32,
    /// On the lowest roll.
    least: i32,
    /// On the highest roll.
    greatest: i32,
}

impl Arena {
    /// Logs nothing and draws nothing.
    pub fn preview(&self, query: &PreviewQuery) -> Result<Preview, Refusal> {
        if query.x.is_some() != query.y.is_some() {
            return Err(Refusal::invalid_command("give both x and y, or neither"));
        }
        let book = &self.book().book;
        let spell =
            query.spell.map(|id| book.spell(id).ok_or(Refused::UnknownSpell { spell: id })).transpose()?;
        let fight = self.running();
        let setup =
            fight.as_ref().map(|fight| &fight.setup).ok().or(self.lobby().ok().map(|lobby| &lobby.setup));
        let limit = setup.map_or(MAX_LEVEL, |setup| setup.options.level);

        let card = spell.map(|spell| SpellCard::new(book, spell, query.level, limit));
        let mut preview = Preview { spell: card, ..Preview::default() };
        let verdict = match fight {
            Ok(fight) => preview.fill(fight, spell, query),
            Err(refused) if spell.is_none() => return Err(refused.into()),
            Err(refused) => Err(refused),
        };
        if let Err(Refusal { code, detail, .. }) = verdict.map_err(Refusal::from) {
            (preview.error, preview.detail) = (Some(code), Some(detail));
        }
        Ok(preview)
    }
}

impl Preview {
    fn fill(&mut self, fight: &Fight, spell: Option<&Spell>, query: &PreviewQuery) -> Result<(), Refused> {
        (self.fight, self.turn, self.fighter) =
            (Some(fight.setup.number), Some(fight.turn), Some(fight.active().id));
        let walks = fight.walks();
        self.reachable = (walks.reached().into_iter().skip(1))
            .map(|(mp, cell)| Reach { x: cell.x, y: cell.y, mp, path: walks.path(cell) })
            .collect();

        let aim = query.x.zip(query.y);
        let Some(spell) = spell else { return aim.map_or(Ok(()), |(x, y)| fight.check_move(x, y).map(drop)) };
        let number = query.level.unwrap_or(fight.default_level(spell.id));
        let check = |x, y| fight.check_cast(spell.id, number, x, y);
        self.legal =
            fight.setup.map.floor.iter().filter(|cell| check(cell.x.into(), cell.y.into()).is_ok()).collect();

        let Some((x, y)) = aim else { return fight.check_ready(fight.active(), spell.id, number).map(drop) };
        let aim = check(x, y)?.aim;
        [self.normal, self.critical] = [false, true]
            .map(|critical| Some(Forecast::new(fight, spell, &spell.levels[&number], aim, critical)));
        Ok(())
    }
}

impl Forecast {
    fn new(fight: &Fight, spell: &Spell, level: &Level, aim: Cell, critical: bool) -> Self {
        let [lowest, highest] = [0, level.max - level.min].map(|roll| {
            let mut after = fight.clone();
            let targets = Play::new(&mut after, 0).land(spell, level, aim, roll, critical);
            targets.into_iter().map(move |id| (id, after.fighter(id).hp - fight.fighter(id).hp))
        });
        let targets = (lowest.zip(highest))
            .map(|((fighter, least), (_, greatest))| TargetForecast { fighter, least, greatest })
            .collect();
        let summon = level.effects.iter().find(|effect| effect.kind == EffectKind::Summon);
        let monster = summon.and_then(|effect| fight.book().monster(effect.value.cast_unsigned()));
        let summons = monster.map(|monster| monster.name.clone());
        Self { zone: fight.zone_cells(spell.zone(level, critical), aim), targets, summons }
    }
}
