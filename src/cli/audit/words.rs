//! The report's sentences, the same on a terminal and on a page.

use crate::kernel::audit::story::{count, list};
use crate::kernel::audit::{
    Chance, DieReport, DrawCounts, Fit, PersonReport, PlayerReport, Report, Tests, Warning,
};

/// The part of a report about one player or one person.
pub struct Section<'a> {
    pub heading: String,
    pub activity: String,
    pub draws: DrawCounts,
    pub dice: &'a [DieReport],
    pub fit: Option<Fit>,
}

/// Each player, followed by the people that they rolled for, by name.
pub fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for player in &report.players {
        let mut people: Vec<_> =
            report.people.iter().filter(|person| person.sender == player.player).collect();
        people.sort_by_cached_key(|person| person.name.to_lowercase());
        sections.push(Section {
            heading: format!("{} (player {})", player.name, player.player),
            activity: activity(player, people.iter().map(|person| person.rolls).sum()),
            draws: player.draws,
            dice: &player.dice,
            fit: player.fit,
        });
        sections.extend(people.into_iter().map(person));
    }
    sections
}

fn person(person: &PersonReport) -> Section<'_> {
    let mut activity = vec![count(person.rolls, "roll")];
    activity.extend(person.account.as_ref().map(|account| format!("account {account}")));
    if !person.former_names.is_empty() {
        activity.push(format!("once called {}", list(&person.former_names)));
    }
    Section {
        heading: format!("{} (sent by {}, player {})", person.name, person.sender_name, person.sender),
        activity: activity.join("; "),
        draws: person.draws,
        dice: &person.dice,
        fit: person.fit,
    }
}

/// With more than one test, some will be uneven.
pub fn chance(Chance { rollers, dice }: &Chance) -> Option<String> {
    let outcome = |Tests { tested, uneven, expected }: &Tests, tests: &str| {
        format!("{uneven} of {tested} {tests}, where chance alone would give about {expected:.1}")
    };
    (dice.tested > 1).then(|| {
        let (rollers, dice) = (outcome(rollers, "by person"), outcome(dice, "by person and size of die"));
        format!("Fair dice fail one test in twenty. Uneven results here: {rollers}; {dice}.")
    })
}

pub fn warning(warning: &Warning) -> String {
    let events: Vec<_> = warning.events.iter().map(u64::to_string).collect();
    let more = if warning.count > events.len() as u64 { ", …" } else { "" };
    format!("{} ({}: {}{more})", warning.message, count(warning.count, "event"), events.join(", "))
}

fn activity(player: &PlayerReport, for_others: u64) -> String {
    let signing = match &player.public_key {
        Some(key) => format!("all signed with the key {key}"),
        None => "none signed, so the operator could have sent them".to_owned(),
    };
    let others = if for_others > 0 { format!(" ({for_others} for others)") } else { String::new() };
    format!("{}, {}{others}; {signing}", count(player.commands, "command"), count(player.rolls, "roll"))
}
