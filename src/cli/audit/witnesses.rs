//! What a report says of witnesses, the same on a terminal and on a page.

use crate::kernel::audit::story::{count, list};
use crate::kernel::audit::{DrawCounts, Report, Requirement, WitnessReport};

/// None for someone who never drew.
pub fn draws(&DrawCounts { witnessed, missed, unwitnessed }: &DrawCounts) -> Option<String> {
    let missed_words = if missed > 0 { "MISSED" } else { "missed" };
    (witnessed + missed + unwitnessed > 0)
        .then(|| format!("Draws: {witnessed} witnessed, {missed} {missed_words}, {unwitnessed} unwitnessed."))
}

/// Each witness, then each change of the required ones.
pub fn lines(report: &Report) -> Vec<String> {
    let witness = |WitnessReport { player, key, shares, missed }: &WitnessReport| {
        let name = report.players.iter().find(|it| it.player == *player).map_or("", |it| &it.name);
        format!("{name} (player {player}), key {key}: in {}, missed {missed}", count(*shares, "draw"))
    };
    let change = |Requirement { seq, keys }: &Requirement| {
        format!("event {seq} requires {}", if keys.is_empty() { "none".to_owned() } else { list(keys) })
    };
    report.witnesses.iter().map(witness).chain(report.required.iter().map(change)).collect()
}
