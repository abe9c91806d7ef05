//! What an audit says of a log that passed.

use serde::Serialize;

use super::{DrawCounts, Fit, Requirement, Tests, WitnessReport};

/// A log that follows every rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The session's name.
    pub name: String,
    /// The server's name and the session's id.
    pub origin: String,
    /// The verifier key that signed the log.
    pub key: String,
    /// How many events the log has.
    pub events: u64,
    /// The hash of the replayed world, in hex. A server of the same release gives the same one.
    pub state_hash: String,
    /// The signed checkpoint over these events. Keep it, and require the next export to extend it.
    pub checkpoint: String,
    /// Where the log, though valid, proves less than it might.
    pub warnings: Vec<Warning>,
    /// Everyone who ever had a seat, from the host on.
    pub players: Vec<PlayerReport>,
    /// Everyone that a player, such as a bot, sent rolls for.
    pub people: Vec<PersonReport>,
    /// How many tests of fit are uneven, and how many chance alone would make so.
    pub chance: Chance,
    /// Every witness that a draw had.
    pub witnesses: Vec<WitnessReport>,
    /// Every change of the witnesses that the session requires.
    pub required: Vec<Requirement>,
}

/// One kind of event that breaks no rule, but that a reader should know of.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// Such as `missed_draws` or `no_client_seed`. The manual's page on verifying lists them, and more may come.
    pub code: &'static str,
    /// What it means, for people.
    pub message: String,
    /// How many events it concerns.
    pub count: u64,
    /// The first few of them.
    pub events: Vec<u64>,
}

/// One player's part in a log.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PlayerReport {
    /// The player's number.
    pub player: u32,
    /// The player's name.
    pub name: String,
    /// The Ed25519 key, in hex, that signed every one of the player's commands. Without one, the operator could
    /// have sent them.
    pub public_key: Option<String>,
    /// How many commands the player sent.
    pub commands: u64,
    /// How many of them drew.
    pub rolls: u64,
    /// How those were witnessed.
    pub draws: DrawCounts,
    /// How the faces fell, for each die of 2 to 100 sides. Rolls for other people count for those. Sealed rolls are
    /// left out, since their roller chooses which to show.
    pub dice: Vec<DieReport>,
    /// The test of fit over all those dice, if there were enough throws.
    pub fit: Option<Fit>,
}

/// The rolls that one player sent for one person.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PersonReport {
    /// The person's latest name.
    pub name: String,
    /// The other names that their account has had, oldest first.
    pub former_names: Vec<String>,
    /// Their account, if the sender gave one.
    pub account: Option<String>,
    /// The number of the player who sent the rolls.
    pub sender: u32,
    /// That player's name.
    pub sender_name: String,
    /// How many of the rolls drew.
    pub rolls: u64,
    /// How those were witnessed.
    pub draws: DrawCounts,
    /// How the faces fell, as for a player.
    pub dice: Vec<DieReport>,
    /// The test of fit over all those dice, if there were enough throws.
    pub fit: Option<Fit>,
}

/// A report's tests of fit, taken together.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Chance {
    /// One test for each player and each person.
    pub rollers: Tests,
    /// One test for each size of die that each of them threw.
    pub dice: Tests,
}

impl Chance {
    pub(super) fn of(players: &[PlayerReport], people: &[PersonReport]) -> Self {
        let of_players = players.iter().map(|player| (player.fit, &player.dice));
        let rollers = of_players.chain(people.iter().map(|person| (person.fit, &person.dice)));
        Self {
            rollers: Tests::of(&mut rollers.clone().map(|(fit, _)| fit)),
            dice: Tests::of(&mut rollers.flat_map(|(_, dice)| dice).map(|die| die.fit)),
        }
    }
}

/// One player's or person's throws of one size of die.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DieReport {
    /// The number of faces.
    pub sides: u32,
    /// How often each face came up, from face 1.
    pub counts: Vec<u64>,
    /// The test of fit, if there were enough throws.
    pub fit: Option<Fit>,
}
