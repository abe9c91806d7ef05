//! What a session remembers of its witnesses.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Named, OpenPledge, Part, Pledge, Pledged, Settlement, Site};
use crate::kernel::game::{Actor, Context, Witness};
use crate::kernel::seeds::OpenChain;
use crate::kernel::{Command, Event, Session, SessionCommand};
use crate::proof::{Hash, WitnessKey};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Witnesses {
    /// In order.
    required: Vec<WitnessKey>,
    namings: Arc<BTreeMap<WitnessKey, Naming>>,
    open: Option<Arc<OpenPledge>>,
    /// How many of its commands have their events, and the first one's witnesses.
    pub(super) settled: usize,
    pub(super) first_parts: Vec<Part>,
    /// A pledge went without a required witness, so the event that allows that must come next.
    pub(super) is_release_due: bool,
}

/// The latest pledge that named a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Naming {
    pub player: Actor,
    pub pledge: u64,
    /// How many pledges have named it.
    pub count: u64,
}

/// A draw that is still to come.
#[derive(Debug, Clone, Copy)]
pub struct Upcoming {
    pub nonce: u64,
    pub chain: OpenChain,
}

impl Witnesses {
    pub(in crate::kernel) fn require(&mut self, keys: &[WitnessKey]) {
        self.required = keys.to_vec();
    }

    /// While a release is due, the rules let no other event come but a commitment.
    pub(in crate::kernel) fn note_release(&mut self) {
        self.is_release_due = false;
    }

    /// Moves past the event of a pledged command.
    pub(in crate::kernel) fn advance(&mut self, settlement: &Settlement) {
        self.settled += 1;
        if self.settled >= settlement.pledge.count as usize {
            (self.open, self.settled, self.first_parts) = (None, 0, Vec::new());
            self.is_release_due = settlement.is_forced();
        } else if self.settled == 1 {
            self.first_parts = settlement.witnesses.clone();
        }
    }

    /// How many keys were last named under this seat.
    pub(in crate::kernel) fn keys_of(&self, player: Actor) -> usize {
        self.namings.values().filter(|naming| naming.player == player).count()
    }
}

impl Session {
    /// The keys whose shares every draw must hold, in order.
    pub fn required(&self) -> &[WitnessKey] {
        &self.witnesses.required
    }

    pub fn pledge(&self) -> Option<&Arc<OpenPledge>> {
        self.witnesses.open.as_ref()
    }

    pub fn latest_naming(&self, key: &WitnessKey) -> Option<Naming> {
        self.witnesses.namings.get(key).copied()
    }

    pub fn site(&self) -> Site {
        Site { server: self.opening.key.clone(), origin: self.opening.origin.clone() }
    }

    /// An actor's first draw that is neither spent nor pledged.
    pub fn next_draw(&self, actor: Actor) -> Option<Upcoming> {
        self.draw_after(actor, &[])
    }

    /// `queued` is the commands before it in a pledge that is not logged yet.
    pub(in crate::kernel) fn draw_after(&self, actor: Actor, queued: &[Pledged]) -> Option<Upcoming> {
        let open = self.pledge().map_or(&[][..], |open| &open.commands[self.witnesses.settled..]);
        let taken = open.iter().chain(queued).filter(|pledged| pledged.actor == actor).count();
        let (nonce, chain) = self.seeds.draw_after(actor, taken as u64)?;
        Some(Upcoming { nonce, chain })
    }

    /// A witness as the next pledge must name it.
    pub(in crate::kernel) fn name_witness(&self, Witness { player, key }: Witness) -> Named {
        let latest = self.latest_naming(&key);
        let (earlier, previous) = (latest.map_or(0, |it| it.count), latest.map(|it| it.pledge));
        Named { player, key, required: self.required().contains(&key), earlier, previous }
    }

    pub(in crate::kernel) fn open_pledge(&mut self, context: &Context, pledge: &Pledge) {
        let namings = Arc::make_mut(&mut self.witnesses.namings);
        for &Named { player, key, earlier, .. } in &pledge.witnesses {
            namings.insert(key, Naming { player, pledge: context.seq, count: earlier + 1 });
        }
        let command = Command::Session(SessionCommand::Pledge(pledge.clone()));
        let event = Event::bare(context, self.tick, command);
        let leaf = Hash::of_leaf(&event.encode());
        self.witnesses.open = OpenPledge::of(self.site(), event, leaf).map(Arc::new);
    }
}
