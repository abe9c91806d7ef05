//! What an audit counts on its way, for the report. Nothing here can fail a log.

use std::collections::{BTreeMap, BTreeSet};

use super::witness_tally::WitnessTally;
use super::witnessing::has_required_share;
use super::{DrawCounts, Entry, Faces, PersonReport, PlayerReport, Warning, story};
use crate::kernel::game::{Actor, Caveat, SERVER};
use crate::kernel::people::{People, Person};
use crate::kernel::{Command, Event, GAMES, Session, SessionCommand};

/// How many examples a warning gives.
const EXAMPLES: usize = 10;
/// A log can name a new person in every roll, so what is kept of people is bounded. This many counters hold ten
/// thousand people who each throw every usual die.
const MAX_COUNTERS: usize = 3_000_000;
/// The memory that a person takes before any throw, in counters.
const COUNTERS_PER_PERSON: usize = 100;

#[derive(Default)]
pub(super) struct Tally {
    counts: BTreeMap<(Actor, Person), Counts>,
    people: People,
    counters: usize,
    /// Rolls for people that came after [`MAX_COUNTERS`].
    pooled: Sightings,
    seedless: Sightings,
    server_draws: Sightings,
    restores: Sightings,
    unchecked: Sightings,
    unchecked_names: BTreeSet<String>,
    pub witnesses: WitnessTally,
}

/// A player's, or a person's. A player's `commands` and `rolls` include those that they sent for others.
#[derive(Default)]
struct Counts {
    /// What a person's latest roll calls them.
    name: String,
    commands: u64,
    rolls: u64,
    draws: DrawCounts,
    faces: Faces,
}

impl Counts {
    fn note(&mut self, event: &Event) {
        self.commands += 1;
        self.rolls += u64::from(event.draw.is_some());
        self.draws.note(event);
    }
}

#[derive(Default)]
pub(super) struct Sightings {
    count: u64,
    first: Vec<u64>,
}

impl Sightings {
    pub fn note(&mut self, seq: u64) {
        self.count += 1;
        if self.first.len() < EXAMPLES {
            self.first.push(seq);
        }
    }

    pub fn warning(&self, code: &'static str, message: impl Into<String>) -> Option<Warning> {
        (self.count > 0).then(|| Warning {
            code,
            message: message.into(),
            count: self.count,
            events: self.first.clone(),
        })
    }
}

impl Tally {
    /// Each number is the `n` of a `below(n)`, and what it gave.
    pub fn note_faces(&mut self, event: &Event, numbers: &[(u64, u64)]) {
        let person = self.note_person(event);
        let is_bounded = person != Person::Sender;
        let faces = &mut self.counts.entry((event.actor, person)).or_default().faces;
        let added: usize = numbers.iter().map(|&(sides, value)| faces.note(sides, value)).sum();
        self.counters += if is_bounded { added } else { 0 };
    }

    /// Counts a roll for the person that it names, and gives whose dice those are.
    fn note_person(&mut self, event: &Event) -> Person {
        let Event { seq, actor: sender, .. } = *event;
        let caption = event.caption().unwrap_or_default();
        let Some(name) = caption.for_whom else { return Person::Sender };
        if self.counters > MAX_COUNTERS {
            self.pooled.note(seq);
            return Person::Sender;
        }
        let before = self.people.named_at(0, sender, name);
        self.people.note(seq, sender, &caption);
        let person = self.people.of(seq, sender, &caption);
        // A new account takes over the rolls that were made under its name alone.
        if self.people.named_at(0, sender, name) != before
            && let Some(earlier) = self.counts.remove(&(sender, before))
        {
            self.counts.insert((sender, person.clone()), earlier);
        }
        let counts = self.counts.entry((sender, person.clone())).or_default();
        self.counters += if counts.commands == 0 { COUNTERS_PER_PERSON } else { 0 };
        counts.note(event);
        name.clone_into(&mut counts.name);
        person
    }

    pub fn note_event(&mut self, Entry { event, unchecked, .. }: &Entry) {
        self.counts.entry((event.actor, Person::Sender)).or_default().note(event);
        self.witnesses.note(event);
        match (&event.command, &event.draw) {
            _ if has_required_share(event) => {}
            (command, _) if command.game().is_some_and(|game| game.has_secret_seed(command)) => {}
            (Command::Session(SessionCommand::Restored {}), _) => self.restores.note(event.seq),
            (_, Some(_)) if event.actor == SERVER => self.server_draws.note(event.seq),
            (_, Some(draw)) if draw.client_seed.is_empty() => self.seedless.note(event.seq),
            _ => {}
        }
        if !unchecked.is_empty() {
            self.unchecked.note(event.seq);
            let room = EXAMPLES.saturating_sub(self.unchecked_names.len());
            self.unchecked_names.extend(unchecked.iter().take(room).cloned());
        }
    }

    pub fn warnings(&self, session: &Session) -> Vec<Warning> {
        let of_games = GAMES.iter().flat_map(|game| game.caveats(&session.games));
        let of_games = of_games.map(|Caveat { code, message, events }| {
            let mut sightings = Sightings::default();
            events.into_iter().for_each(|seq| sightings.note(seq));
            sightings.warning(code, message)
        });
        let unchecked =
            format!("fields that this release does not know were not checked: {:?}", self.unchecked_names);
        let warnings = [
            self.restores.warning(
                "restored",
                "a restore from a backup replaced every chain, and may have lost events",
            ),
            self.seedless
                .warning("no_client_seed", "rolls had no client seed, so the server could have chosen them"),
            self.server_draws
                .warning("server_draws", "the server drew for itself, and can influence such draws"),
            self.pooled.warning(
                "too_many_people",
                "rolls name too many people, so later ones count as their sender's",
            ),
        ];
        let last = self.unchecked.warning("unchecked_fields", unchecked);
        self.witnesses
            .warnings(session)
            .chain(warnings.into_iter().chain(of_games).chain([last]).flatten())
            .collect()
    }

    pub fn players(&self, session: &Session) -> Vec<PlayerReport> {
        let idle = Counts::default();
        let reports = session.roster.seats().map(|(player, seat)| {
            let counts = self.counts.get(&(player, Person::Sender)).unwrap_or(&idle);
            let (dice, fit) = counts.faces.report();
            PlayerReport {
                player,
                name: seat.name.clone(),
                public_key: seat.public_key.map(|key| key.to_string()),
                commands: counts.commands,
                rolls: counts.rolls,
                draws: counts.draws,
                dice,
                fit,
            }
        });
        reports.collect()
    }

    pub fn people(&self, session: &Session) -> Vec<PersonReport> {
        let senders = session.roster.names();
        let reports = self.counts.iter().filter_map(|((sender, person), counts)| {
            let account = match person {
                Person::Sender => return None,
                Person::Account(account) => Some(account),
                Person::Name(_) => None,
            };
            let mut names = account.into_iter().flat_map(|account| self.people.names_of(*sender, account));
            let name = names.next_back().unwrap_or(&counts.name);
            let mut seen = BTreeSet::new();
            seen.insert(name.to_lowercase());
            let former_names =
                names.filter(|name| seen.insert(name.to_lowercase())).map(str::to_owned).collect();
            let (dice, fit) = counts.faces.report();
            Some(PersonReport {
                name: name.to_owned(),
                former_names,
                account: account.cloned(),
                sender: *sender,
                sender_name: story::player(*sender, &senders),
                rolls: counts.rolls,
                draws: counts.draws,
                dice,
                fit,
            })
        });
        reports.collect()
    }
}
