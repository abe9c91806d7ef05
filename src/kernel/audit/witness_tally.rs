//! What an audit counts and reports of witnesses. Nothing here can fail a log.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::tally::Sightings;
use super::{Warning, WitnessKey};
use crate::kernel::game::Actor;
use crate::kernel::witnesses::{Part, Stance};
use crate::kernel::{Command, Event, Session, SessionCommand};

/// A key that is required this soon before a draw may have been picked for that draw's seed.
const HASTY_MS: u64 = 60_000;

/// Someone's draws, by how they were witnessed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DrawCounts {
    /// Those that hold the share of another player's witness, and are not marked.
    pub witnessed: u64,
    /// Those that are marked `missed`.
    pub missed: u64,
    /// Those that had no witness but the sender's own, or none.
    pub unwitnessed: u64,
}

/// One witness's part in a log.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WitnessReport {
    /// The seat that it used.
    pub player: u32,
    /// Its key. Compare it with the one that the player tells you.
    pub key: WitnessKey,
    /// How many draws hold its share.
    pub shares: u64,
    /// How many draws it is said to have missed.
    pub missed: u64,
}

/// A change of the witnesses that a session requires.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The event.
    pub seq: u64,
    /// The keys that are required from there on.
    pub keys: Vec<WitnessKey>,
}

impl DrawCounts {
    pub(super) fn note(&mut self, event: &Event) {
        match &event.settlement {
            Some(settlement) if settlement.is_missed() => self.missed += 1,
            Some(settlement) if settlement.witnesses.iter().any(|part| part.named.player != event.actor) => {
                self.witnessed += 1;
            }
            _ => self.unwitnessed += u64::from(event.draw.is_some()),
        }
    }
}

#[derive(Default)]
pub(super) struct WitnessTally {
    accounts: BTreeMap<(Actor, WitnessKey), Account>,
    changes: Vec<Requirement>,
    ever_required: BTreeSet<WitnessKey>,
    has_company: bool,
    /// The number and time of the latest change, if it could be aimed at a player and no draw has followed yet.
    last_change: Option<(u64, u64)>,
    /// Each actor's latest witnessed command, and its client seed.
    latest: BTreeMap<Actor, (String, Command)>,
    repeated: Sightings,
    hasty: Sightings,
    dropped: Sightings,
    missed: Sightings,
    losses: Sightings,
}

#[derive(Default)]
struct Account {
    shares: u64,
    missed: u64,
    lost: u32,
}

impl WitnessTally {
    pub fn note(&mut self, event: &Event) {
        match &event.command {
            Command::Session(SessionCommand::JoinSession { .. }) => self.has_company = true,
            Command::Session(SessionCommand::RequireWitnesses { keys }) if keys != self.required() => {
                self.ever_required.extend(keys);
                self.changes.push(Requirement { seq: event.seq, keys: keys.clone() });
                self.last_change = self.has_company.then_some((event.seq, event.time));
            }
            _ if event.draw.is_some() => self.note_draw(event),
            _ => {}
        }
    }

    fn required(&self) -> &[WitnessKey] {
        self.changes.last().map_or(&[], |change| &change.keys)
    }

    fn note_draw(&mut self, event: &Event) {
        if let Some((seq, _)) = self.last_change.take().filter(|(_, time)| event.time - time <= HASTY_MS) {
            self.hasty.note(seq);
        }
        // Times are the server's word, so it could wait out the minute above.
        if self.ever_required.len() > self.required().len() {
            self.dropped.note(event.seq);
        }
        let Some(settlement) = &event.settlement else { return };
        // The rolls of one forum post share its seed, and may be alike.
        let is_from_post = event.caption().is_some_and(|caption| caption.source.is_some());
        if let Some(draw) = event.draw.as_ref().filter(|draw| !draw.client_seed.is_empty() && !is_from_post) {
            let asked = (draw.client_seed.to_string(), event.command.clone());
            if self.latest.get(&event.actor) == Some(&asked) {
                self.repeated.note(event.seq);
            }
            self.latest.insert(event.actor, asked);
        }
        let mut shows_loss = false;
        for Part { named, stance } in &settlement.witnesses {
            let account = self.accounts.entry((named.player, named.key)).or_default();
            account.missed += u64::from(*stance == Stance::Missed);
            if let Stance::Shared { lost, .. } = *stance {
                shows_loss |= lost > account.lost;
                (account.shares, account.lost) = (account.shares + 1, lost);
            }
        }
        if shows_loss {
            self.losses.note(event.seq);
        }
        if settlement.is_missed() {
            self.missed.note(event.seq);
        }
    }

    pub fn warnings(&self, session: &Session) -> impl Iterator<Item = Warning> {
        let mut open = Sightings::default();
        session.pledge().inspect(|pledge| open.note(pledge.seq));
        let warnings = [
            self.missed.warning(
                "missed_draws",
                "draws are marked `missed`, so the server may have picked their results",
            ),
            self.losses.warning(
                "witness_saw_loss",
                "a witness says that a restore lost events which it had seen, so a draw may have been made again",
            ),
            self.repeated.warning(
                "repeated_seed",
                "witnessed draws repeat their sender's last command and client seed, so the server may have \
                 rolled again",
            ),
            self.hasty.warning(
                "required_changed",
                "the required witnesses were changed within a minute of a draw, perhaps for its seed",
            ),
            self.dropped.warning(
                "witness_dropped",
                "draws were made while a witness that was once required was not",
            ),
            open.warning(
                "open_pledge",
                "the log ends in a pledge, whose results the server may know and be holding back",
            ),
        ];
        warnings.into_iter().flatten()
    }

    pub fn witnesses(&self) -> Vec<WitnessReport> {
        let report = |(&(player, key), &Account { shares, missed, .. }): (&(Actor, WitnessKey), &Account)| {
            WitnessReport { player, key, shares, missed }
        };
        self.accounts.iter().map(report).collect()
    }

    pub fn requirements(&self) -> Vec<Requirement> {
        self.changes.clone()
    }
}
