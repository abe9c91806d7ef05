//! Which of a session's witnesses may be asked: those who have proved their key on a stream that is still open.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::allowance::Allowance;
use super::connection::Connection;
use crate::api::{Problem, RequiredWitness, Witnesses};
use crate::kernel::game::{Actor, Viewer};
use crate::kernel::{Author, Hello, Session, Submission, Witness};
use crate::server::service::audience::{Chunk, check_room, message};
use crate::server::service::loaded::Loaded;

const MAX_STREAMS: usize = 1000;
const MAX_CONNECTIONS_PER_SEAT: usize = 16;

#[derive(Default)]
pub struct Presence {
    /// Oldest first.
    pub attendees: Vec<Attendee>,
    pub present: Vec<Witness>,
    allowances: BTreeMap<Actor, Allowance>,
    /// Made for the first stream. Dropping it ends them all.
    listing: Option<watch::Sender<Listing>>,
    /// The session's `access_changed_at` when the attendees' tokens were last checked.
    access: u64,
}

/// A connection whose key is proved.
pub struct Attendee {
    pub witness: Witness,
    pub connection: Arc<Connection>,
    /// The latest pledge that named it when it last got news, and whether that was open.
    pub told: Option<(Option<u64>, bool)>,
}

/// What every stream is told.
#[derive(Clone)]
pub struct Listing {
    witnesses: Witnesses,
    pub chunk: Chunk,
    /// Changes whenever a token may have ended.
    pub access: u64,
}

impl Listing {
    fn new(witnesses: Witnesses, access: u64) -> Self {
        Self { chunk: message("witnesses", &witnesses), witnesses, access }
    }
}

impl Presence {
    pub fn is_followed(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| !listing.is_closed())
    }

    pub fn allowance(&mut self, player: Actor) -> &mut Allowance {
        self.allowances.entry(player).or_default()
    }

    /// When a resting witness is next present again.
    pub fn next_return(&self, now: Duration) -> Option<Duration> {
        self.attendees.iter().filter_map(|attendee| self.rests_until(attendee.witness.player, now)).min()
    }

    fn rests_until(&self, player: Actor, now: Duration) -> Option<Duration> {
        self.allowances.get(&player)?.rests_until(now)
    }

    pub fn review(&mut self, author: &Author, now: Duration) {
        if self.attendees.is_empty() {
            return self.present.clear();
        }
        let session = author.session();
        let has_changed = std::mem::replace(&mut self.access, session.access_changed_at) != self.access;
        self.attendees.retain(|Attendee { connection, .. }| {
            connection.is_open() && !(has_changed && author.secrets().identify(&connection.token).is_none())
        });
        let mut seen = BTreeSet::new();
        let counts = |witness: &Witness| {
            (session.required().contains(&witness.key) || self.rests_until(witness.player, now).is_none())
                && seen.insert(witness.key)
        };
        self.present = self.attendees.iter().map(|attendee| attendee.witness).filter(counts).collect();
    }

    pub fn describe(&self, session: &Session) -> Witnesses {
        let mut present = self.present.clone();
        present.sort_by_key(|witness| witness.key);
        let required = session.required().iter().map(|&key| {
            let seat = present.iter().find(|witness| witness.key == key).map(|witness| witness.player);
            let player = seat.or_else(|| Some(session.latest_naming(&key)?.player));
            RequiredWitness { key, player, present: seat.is_some() }
        });
        Witnesses { required: required.collect(), present }
    }

    pub fn publish(&self, session: &Session) {
        let Some(listing) = &self.listing else { return };
        let (witnesses, access) = (self.describe(session), session.access_changed_at);
        listing.send_if_modified(|listing| {
            let has_changed = (&listing.witnesses, listing.access) != (&witnesses, access);
            if has_changed {
                *listing = Listing::new(witnesses, access);
            }
            has_changed
        });
    }
}

impl Loaded {
    pub fn witnesses(&self) -> Witnesses {
        self.witnessing.presence.describe(self.session())
    }

    pub(super) fn follow_witnesses(&mut self, viewer: Viewer) -> Result<watch::Receiver<Listing>, Problem> {
        let latest = Listing::new(self.witnesses(), self.session().access_changed_at);
        let listing =
            self.witnessing.presence.listing.get_or_insert_with(|| watch::Sender::new(latest.clone()));
        check_room(listing.receiver_count(), MAX_STREAMS, viewer, "witness streams")?;
        if listing.is_closed() {
            listing.send_replace(latest);
        }
        Ok(listing.subscribe())
    }

    /// Has a connection's key be present from the next batch on.
    pub fn admit_witness(&mut self, connection: Arc<Connection>, hello: &Hello) -> Result<(), Problem> {
        let (session, attendees) = (self.author.session(), &mut self.witnessing.presence.attendees);
        let witness = Witness { player: connection.player, key: hello.key };
        if !hello.is_signed(session, witness.player) {
            let detail = "the signature is not this key's over this challenge, session and seat";
            return Err(Problem::new(403, "bad_witness", detail));
        }
        // The log is no proof of whose a key is, since any sender can name an absent one as their own.
        let is_rival = |other: &Witness| other.key == witness.key && other.player != witness.player;
        if let Some(Witness { player, .. }) = attendees.iter().map(|attendee| attendee.witness).find(is_rival)
        {
            let detail =
                format!("this key is present as player {player}'s; use that player's token, or another key");
            return Err(Problem::new(409, "witness_taken", detail));
        }
        if attendees.iter().filter(|other| other.witness.player == witness.player).count()
            >= MAX_CONNECTIONS_PER_SEAT
        {
            let detail = format!("this player has {MAX_CONNECTIONS_PER_SEAT} witnesses connected; close one");
            return Err(Problem::new(429, "too_many_witnesses", detail).retry_in(5));
        }
        connection.bind(hello)?;
        attendees.push(Attendee { witness, connection, told: None });
        Ok(())
    }

    /// Refuses a command whose own witness would only keep everyone waiting once more.
    pub fn check_own_witness(&self, actor: Actor, submission: &Submission) -> Result<(), Problem> {
        let Some(key) = submission.conditions.witness else { return Ok(()) };
        let allowance = self.witnessing.presence.allowances.get(&actor);
        match allowance.and_then(|allowance| allowance.barred_for(self.clock.uptime())) {
            Some(wait) if submission.game.is_some() && !self.session().required().contains(&key) => {
                let detail = "your own witness keeps missing its pledges; see that it is connected, and send this again";
                Err(Problem::new(503, "witness_away", detail)
                    .with("keys", [key])
                    .retry_in(wait.as_secs() + 1))
            }
            _ => Ok(()),
        }
    }
}
