//! The arena's commands and outcomes in words.

use super::{Arena, Command, Outcome};
use crate::kernel::audit::story::{self, count, list, word};
use crate::kernel::game::Scene;

/// As the browser shows it.
fn team_name(team: u32) -> String {
    let colour = ["Blue", "Red", "Gold", "Violet"].get(team as usize);
    colour.map_or_else(|| format!("team {team}"), |colour| format!("the {colour} team"))
}

impl Scene<'_, Arena> {
    pub(super) fn command(self, command: &Command) -> String {
        match command {
            Command::LoadSpellbook { .. } => "loads a spellbook".to_owned(),
            Command::EditSpellbook { changes } => {
                let changed = changes.spells.len() + changes.monsters.len() + changes.classes.len();
                format!("makes {} to the spellbook", count(changed, "change"))
            }
            Command::StartFight { options, .. } => format!(
                "opens a fight at level {}, for teams of {} with {}",
                options.level,
                list(&options.seats),
                count(options.monsters.len(), "monster")
            ),
            Command::JoinFight(build) => format!("joins the fight with the class {}", build.class),
            Command::BeginFight {} => "begins the fight".to_owned(),
            Command::Move { x, y, .. } => format!("moves to ({x}, {y})"),
            Command::CastSpell { spell, x, y, .. } => format!("aims {} at ({x}, {y})", self.spell(*spell)),
            Command::EndTurn { .. } => "ends the turn".to_owned(),
            Command::Surrender {} => "surrenders".to_owned(),
            Command::CancelFight {} => "cancels the fight".to_owned(),
            Command::TurnTimeout { fight, turn } => format!("calls time on turn {turn} of fight {fight}"),
        }
    }

    pub(super) fn outcome(self, outcome: &Outcome) -> String {
        let who = |fighter: &u32| self.fighter(*fighter);
        let status = |effect, spell: &u32| format!("{} from {}", word(effect), self.spell(*spell));
        match outcome {
            Outcome::SpellbookLoaded { hash, spells } => {
                format!("the book has {} and hash {hash}", count(*spells, "spell"))
            }
            Outcome::FightOpened { fight } => format!("fight {fight} is open"),
            Outcome::Joined { player, team } => {
                format!("{} is on {}", story::player(*player, self.names), team_name(*team))
            }
            Outcome::Left { player } => format!("{} leaves the lobby", story::player(*player, self.names)),
            Outcome::FightBegan { order, scores } => {
                let places =
                    order.iter().zip(scores).map(|(fighter, score)| format!("{} ({score})", who(fighter)));
                format!("the fight begins, in the order {}", list(places))
            }
            Outcome::TurnBegan { fighter, turn, round } => {
                format!("round {round}, turn {turn}: {} to play", who(fighter))
            }
            Outcome::Moved { fighter, path, mp } => {
                let end = path.last().map(|cell| format!(" to ({}, {})", cell.x, cell.y)).unwrap_or_default();
                format!("{} walks {}{end}, with {mp} MP left", who(fighter), count(path.len(), "step"))
            }
            Outcome::Cast { fighter, spell, level, x, y, power, critical, .. } => {
                let (spell, critical) = (self.spell(*spell), if *critical { ", a critical" } else { "" });
                format!(
                    "{} casts {spell} at ({x}, {y}): level {level}, power {power}{critical}",
                    who(fighter)
                )
            }
            // The amount of a killing blow may be more than was left to lose.
            Outcome::Damaged { fighter, cause, hp: 0, .. } => {
                format!("{} loses all remaining HP to the {}", who(fighter), word(cause))
            }
            Outcome::Damaged { fighter, cause, amount, hp, .. } => {
                format!("{} takes {amount} damage from the {}, and has {hp} HP", who(fighter), word(cause))
            }
            Outcome::Healed { fighter, amount, hp } => {
                format!("{} heals {amount}, and has {hp} HP", who(fighter))
            }
            Outcome::StatusAdded { fighter, effect, spell } => {
                format!("{} gains {}", who(fighter), status(effect, spell))
            }
            Outcome::StatusEnded { fighter, effect, spell } => {
                format!("{} loses {}", who(fighter), status(effect, spell))
            }
            Outcome::Resisted { fighter, effect, spell } => {
                format!("{} resists {}", who(fighter), status(effect, spell))
            }
            Outcome::Teleported { fighter, x, y } => format!("{} teleports to ({x}, {y})", who(fighter)),
            Outcome::Summoned { fighter, owner, x, y, .. } => {
                format!("{} summons {} at ({x}, {y})", who(owner), who(fighter))
            }
            Outcome::Died { fighter, cause } => format!("{} falls ({})", who(fighter), word(cause)),
            Outcome::TurnEnded { fighter, reason } => {
                format!("the turn of {} is over ({})", who(fighter), word(reason))
            }
            Outcome::FightEnded(result) => match result.winner {
                Some(team) => format!("{} wins the fight", team_name(team)),
                None => format!("the fight ends ({})", word(result.reason)),
            },
        }
    }

    fn fighter(self, id: u32) -> String {
        self.game
            .and_then(|arena| arena.fighter_name(id, self.names))
            .unwrap_or_else(|| format!("fighter {id}"))
    }

    fn spell(self, id: u32) -> String {
        let name = self.game.and_then(|arena| Some(arena.spellbook().spell(id)?.name.clone()));
        name.unwrap_or_else(|| format!("spell {id}"))
    }
}
