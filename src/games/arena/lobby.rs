//! A fight before it begins: its options, and who has joined.

use serde::{Deserialize, Serialize};

use super::book::{
    CheckedBook, FREE_CLASS, MAX_KNOWN_SPELLS, MAX_LEVEL, Spellbook, Template, excerpt, within,
};
use super::command::{Build, Options, Points};
use super::grid::{DEFAULT_MAP, Map};
use super::refusal::Refused;
use super::request::{JoinFight, StartFight};
use crate::kernel::game::Actor;

const MAX_MONSTERS: usize = 16;
const MAX_POINTS_PER_STAT: u32 = 10;

/// What stays the same from a lobby's opening to the fight's end.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    pub number: u32,
    /// The event that opened it.
    pub seq: u64,
    pub options: Options,
    pub map: Map,
    pub book: CheckedBook,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lobby {
    pub setup: Setup,
    /// In joining order.
    pub joined: Vec<(Actor, Build)>,
}

impl StartFight {
    /// The options and the map, with their defaults.
    pub(super) fn resolve(self, book: &Spellbook) -> (Options, Vec<String>) {
        let mut classes = self.classes.unwrap_or_else(|| class_names(book));
        classes.sort();
        classes.dedup();
        let options = Options {
            seats: self.seats.unwrap_or_else(|| vec![1, 1]),
            monsters: self.monsters.unwrap_or_default(),
            level: self.level.unwrap_or(1),
            classes,
            points: self.points.unwrap_or(0),
            turn_seconds: self.turn_seconds.unwrap_or(60),
            max_rounds: self.max_rounds.unwrap_or(50),
        };
        (options, self.map.unwrap_or_else(|| DEFAULT_MAP.map(String::from).into()))
    }
}

fn class_names(book: &Spellbook) -> Vec<String> {
    book.classes.iter().map(|class| class.name.clone()).collect()
}

impl Options {
    fn teams(&self) -> std::ops::Range<u32> {
        0..self.seats.len() as u32
    }

    fn seats_on(&self, team: u32) -> usize {
        self.seats.get(team as usize).map_or(0, |&seats| seats as usize)
    }

    fn monsters_on(&self, team: u32) -> usize {
        self.monsters.iter().filter(|seat| seat.team == team).count()
    }

    fn check_numbers(&self) -> Result<(), super::book::Flaw> {
        within("the number of teams in seats", self.seats.len(), 2..=4)?;
        self.seats.iter().try_for_each(|&seats| within("seats", seats, 0..=8))?;
        within("the number of monsters", self.monsters.len(), 0..=MAX_MONSTERS)?;
        let last_team = self.teams().end - 1;
        self.monsters.iter().try_for_each(|seat| within("a monster's team", seat.team, 0..=last_team))?;
        within("level", self.level, 1..=MAX_LEVEL)?;
        within("points", self.points, 0..=100)?;
        if self.turn_seconds != 0 {
            within("turn_seconds, unless it is 0", self.turn_seconds, 5..=86_400)?;
        }
        within("max_rounds", self.max_rounds, 1..=200)
    }

    fn check(&self, book: &Spellbook) -> Result<(), Refused> {
        self.check_numbers().map_err(Refused::bad_options)?;
        if !self.makes_a_fight(|team| self.seats_on(team)) {
            return Err(Refused::bad_options("a fight needs a seat, and seats or monsters on two teams"));
        }
        if self.classes.is_empty() || !self.classes.is_sorted_by(|a, b| a < b) {
            return Err(Refused::bad_options("classes must name at least one class, each once"));
        }
        if let Some(seat) = self.monsters.iter().find(|seat| book.monster(seat.monster).is_none()) {
            return Err(Refused::UnknownMonster { monster: seat.monster });
        }
        if let Some(name) = self.classes.iter().find(|name| book.class(name).is_none()) {
            return Err(Refused::UnknownClass { asked: excerpt(name), classes: class_names(book) });
        }
        Ok(())
    }

    fn makes_a_fight(&self, players_on: impl Fn(u32) -> usize) -> bool {
        self.teams().any(|team| players_on(team) > 0)
            && self.teams().filter(|&team| players_on(team) + self.monsters_on(team) > 0).count() >= 2
    }
}

impl Points {
    fn resistances(&self) -> [u32; 5] {
        [self.res_neutral, self.res_earth, self.res_fire, self.res_water, self.res_air]
    }

    fn check(&self, budget: u32) -> Result<(), Refused> {
        let lines = [self.hp, self.force, self.initiative].into_iter().chain(self.resistances());
        if lines.clone().any(|points| points > MAX_POINTS_PER_STAT) {
            return Err(Refused::bad_build(format!("at most {MAX_POINTS_PER_STAT} points go on one stat")));
        }
        match lines.sum::<u32>() {
            spent if spent > budget => {
                Err(Refused::bad_build(format!("that spends {spent} points, and this fight allows {budget}")))
            }
            _ => Ok(()),
        }
    }
}

impl Build {
    /// The class, with the player's spells and points.
    pub fn template<'a>(&'a self, book: &'a Spellbook) -> Template<'a> {
        let class = book.class(&self.class).expect("joining checked the class");
        let mut template = Template { spells: &self.spells, ..class.template() };
        template.hp += 10 * self.points.hp.cast_signed();
        template.stats.force += 10 * self.points.force.cast_signed();
        template.stats.initiative += 2 * self.points.initiative.cast_signed();
        for (resistance, points) in template.stats.res.iter_mut().zip(self.points.resistances()) {
            *resistance += 3 * points.cast_signed();
        }
        template
    }
}

impl Lobby {
    pub fn open(
        number: u32,
        seq: u64,
        options: &Options,
        rows: &[String],
        book: CheckedBook,
    ) -> Result<Self, Refused> {
        options.check(&book.book)?;
        let map = Map::parse(rows).map_err(Refused::bad_map)?;
        for team in options.teams() {
            let (fighters, cells) =
                (options.seats_on(team) + options.monsters_on(team), map.starts(team).count());
            if cells < fighters {
                return Err(Refused::bad_map(format!(
                    "team {team} needs {fighters} start cells, written `{team}`, and the map has {cells}"
                )));
            }
        }
        Ok(Self { setup: Setup { number, seq, options: options.clone(), map, book }, joined: Vec::new() })
    }

    pub fn has(&self, player: Actor) -> bool {
        self.joined.iter().any(|(joined, _)| *joined == player)
    }

    fn players_on(&self, team: u32) -> usize {
        self.joined.iter().filter(|(_, build)| build.team == team).count()
    }

    fn has_seat_on(&self, team: u32) -> bool {
        self.players_on(team) < self.setup.options.seats_on(team)
    }

    /// The lowest team with a free seat.
    pub fn open_team(&self) -> Option<u32> {
        self.setup.options.teams().find(|&team| self.has_seat_on(team))
    }

    pub fn can_begin(&self) -> bool {
        self.setup.options.makes_a_fight(|team| self.players_on(team))
    }

    /// Fills in what the player left out.
    pub fn resolve(&self, request: JoinFight) -> Build {
        let (book, allowed) = (&self.setup.book.book, &self.setup.options.classes);
        let usual = allowed.iter().find(|name| *name == FREE_CLASS).or(allowed.first());
        let class = request.class.or_else(|| usual.cloned()).unwrap_or_default();
        let spells = request.spells.unwrap_or_else(|| match book.class(&class) {
            Some(class) if !class.spells.is_empty() => class.spells.clone(),
            _ => book.spells.iter().take(MAX_KNOWN_SPELLS).map(|spell| spell.id).collect(),
        });
        let team = request.team.or(self.open_team()).unwrap_or_default();
        Build { team, class, spells, points: request.points.unwrap_or_default() }
    }

    pub fn check_join(&self, player: Actor, build: &Build) -> Result<(), Refused> {
        let (book, options) = (&self.setup.book.book, &self.setup.options);
        if self.has(player) {
            return Err(Refused::AlreadyJoined);
        }
        if !self.has_seat_on(build.team) {
            return Err(Refused::TeamFull { team: build.team });
        }
        let Some(class) = book.class(&build.class).filter(|class| options.classes.contains(&class.name))
        else {
            return Err(Refused::UnknownClass {
                asked: excerpt(&build.class),
                classes: options.classes.clone(),
            });
        };
        if let Some(&spell) = build.spells.iter().find(|&&id| book.spell(id).is_none()) {
            return Err(Refused::UnknownSpell { spell });
        }
        if !class.spells.is_empty() && class.spells != build.spells {
            return Err(Refused::bad_build(format!(
                "class {} has its own spells; leave `spells` out",
                class.name
            )));
        }
        if build.spells.is_empty() {
            return Err(Refused::bad_build("pick at least one spell"));
        }
        let picked = Template { spells: &build.spells, ..class.template() };
        picked.check(|_| true).map_err(|flaw| Refused::bad_build(flaw.message))?;
        build.points.check(options.points)
    }
}
