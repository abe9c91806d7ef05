//! What a pledged command's event holds besides an ordinary one's. It is enough to check the draw with no other event.

use serde::{Deserialize, Serialize};

use super::{Checked, Intent, MAX_PLEDGED, Named, OpenPledge, Pledged, Site};
use crate::kernel::command::Salt;
use crate::kernel::game::Witnessed;
use crate::kernel::{Event, Violation};
use crate::proof::encoding::blob::Blob;
use crate::proof::fair::Link;
use crate::proof::{Hash, Share, WholeTree, WitnessKey, check_inclusion};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Settlement {
    pub pledge: Head,
    /// The command's place in the pledge, and the way from there to the root of the pledge's commands.
    pub index: u32,
    pub path: Vec<Hash>,
    /// The fields of its [`Pledged`] that the event lacks.
    pub first: u64,
    pub anchor: Link,
    pub salt: Salt,
    pub witnesses: Vec<Part>,
}

/// Stands for a pledge, and shows none of its commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Head {
    pub seq: u64,
    pub leaf: Hash,
    pub count: u32,
    pub root: Hash,
}

/// One witness's part in one draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Part {
    pub named: Named,
    pub stance: Stance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub enum Stance {
    /// The server says that it did not answer.
    Missed,
    /// It answered, but another did not. If the server could use some optional shares, it could pick among many results.
    SetAside,
    Shared {
        lost: u32,
        signature: Blob,
        share: Share,
        proof: Blob,
    },
}

impl Part {
    pub fn share(&self) -> Option<Share> {
        if let Stance::Shared { share, .. } = self.stance { Some(share) } else { None }
    }

    /// Whether both come from one answer, or from the same lack of one.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        match (&self.stance, &other.stance) {
            (
                Stance::Shared { lost, signature, .. },
                Stance::Shared { lost: theirs, signature: signed, .. },
            ) => (lost, signature) == (theirs, signed),
            (ours, theirs) => ours == theirs,
        }
    }
}

impl Settlement {
    pub fn part(&self, key: &WitnessKey) -> Option<&Part> {
        self.witnesses.iter().find(|part| part.named.key == *key)
    }

    pub fn is_missed(&self) -> bool {
        self.witnesses.iter().any(|part| part.share().is_none())
    }

    /// Whether it went without a required witness, which takes a drop, a close or a restore.
    pub fn is_forced(&self) -> bool {
        self.witnesses.iter().any(|part| part.named.required && part.share().is_none())
    }

    pub fn mix(&self, link: &Link) -> Link {
        link.mixed_with(self.witnesses.iter().filter_map(Part::share))
    }

    pub fn summary(&self, link: &Link) -> Witnessed {
        let those = |are: fn(&Part) -> bool| {
            self.witnesses.iter().filter(|part| are(part)).map(|part| part.named.witness()).collect()
        };
        Witnessed {
            by: those(|part| part.share().is_some()),
            missed: those(|part| part.stance == Stance::Missed),
            pledge: self.pledge.seq,
            link: self.mix(link),
        }
    }

    /// Requires the shares of all its witnesses, or a mark and those of the required ones, or a mark and none.
    pub fn check_stances(&self) -> Result<(), Violation> {
        Named::check_list(self.witnesses.iter().map(|part| &part.named)).map_err(Violation::new)?;
        if !self.is_missed() {
            return Ok(());
        }
        if self.witnesses.iter().all(|part| part.stance != Stance::Missed) {
            return Err(Violation::new("it leaves out a witness's share, and is not marked `missed`"));
        }
        let may_share = |part: &Part| part.named.required && !self.is_forced();
        if self.witnesses.iter().any(|part| part.share().is_some() && !may_share(part)) {
            return Err(Violation::new(
                "it picks among its witnesses' shares; a missed draw holds the required ones, or none",
            ));
        }
        Ok(())
    }

    /// Requires `event` to be the command in this place of the pledge, and gives that.
    pub(super) fn check_command(&self, event: &Event) -> Result<Pledged, Violation> {
        let draw = event.draw.as_ref().ok_or_else(|| Violation::new("it was pledged, but spends no link"))?;
        let &Self { pledge: Head { seq, count, root, .. }, index, first, anchor, salt, .. } = self;
        let intent = Intent::bytes_of(event, &draw.client_seed);
        let pledged = Pledged { actor: event.actor, first, anchor, nonce: draw.nonce, salt, intent };
        let has_place = count as usize <= MAX_PLEDGED && seq.saturating_add(index.into()) < event.seq;
        if !has_place || !check_inclusion(&self.path, pledged.leaf(), index.into(), count.into(), root) {
            return Err(Violation::new("its command, sender, seed or draw is not the one that was pledged"));
        }
        Ok(pledged)
    }

    /// Checks all that needs no other event, but for the link: that is the pledged one if it leads to `anchor`.
    pub fn verify(&self, site: &Site, event: &Event) -> Result<(), Violation> {
        self.check_stances()?;
        self.check_signatures(site, event)?;
        self.check_shares(site, event)
    }

    pub fn check_signatures(&self, site: &Site, event: &Event) -> Result<(), Violation> {
        for Part { named: Named { key, .. }, stance } in &self.witnesses {
            let Stance::Shared { lost, signature, .. } = stance else { continue };
            let witnesses = self.witnesses.iter().map(|part| &part.named);
            if !key.signed(
                &site.answer_text(&self.pledge, (event.time, event.tick), witnesses, *lost),
                signature,
            ) {
                return Err(Violation::new(format!(
                    "the witness {key} did not sign this pledge, with this time and these witnesses"
                )));
            }
        }
        Ok(())
    }

    pub fn check_shares(&self, site: &Site, event: &Event) -> Result<(), Violation> {
        let input = site.share_input(&self.check_command(event)?);
        for Part { named: Named { key, .. }, stance } in &self.witnesses {
            if let Stance::Shared { share, proof, .. } = stance
                && key.share(input.as_bytes(), proof) != Some(*share)
            {
                return Err(Violation::new(format!(
                    "its share is not the one that the witness {key} has for it"
                )));
            }
        }
        Ok(())
    }
}

impl OpenPledge {
    pub(super) fn head(&self) -> Head {
        Head { seq: self.seq, leaf: self.leaf, count: self.commands.len() as u32, root: self.root }
    }

    /// Each command's settlement, given the answers that have come.
    pub fn settlements(&self, answers: &[Checked]) -> Vec<Settlement> {
        let answer_of = |named: &Named| answers.iter().find(|it| it.key() == named.key && it.is_for(self));
        let is_whole = self.witnesses.iter().all(|named| answer_of(named).is_some());
        self.settle_each(|named, index| match answer_of(named) {
            Some(answer) if is_whole || named.required => answer.stance(index),
            Some(_) => Stance::SetAside,
            None => Stance::Missed,
        })
    }

    /// Each command's settlement before a drop, a close or a restore. It must be marked, even if all have answered.
    pub fn without_shares(&self, answered: &[WitnessKey]) -> Vec<Settlement> {
        let is_whole = self.witnesses.iter().all(|named| answered.contains(&named.key));
        self.settle_each(|named, _| match !is_whole && answered.contains(&named.key) {
            true => Stance::SetAside,
            false => Stance::Missed,
        })
    }

    fn settle_each(&self, stance: impl Fn(&Named, usize) -> Stance) -> Vec<Settlement> {
        let tree = WholeTree::new(self.commands.iter().map(Pledged::leaf));
        let settle = |(index, &Pledged { first, anchor, salt, .. }): (usize, &Pledged)| {
            let part = |named: &Named| Part { named: *named, stance: stance(named, index) };
            let (path, witnesses) = (tree.path(index as u64), self.witnesses.iter().map(part).collect());
            Settlement { pledge: self.head(), index: index as u32, path, first, anchor, salt, witnesses }
        };
        self.commands.iter().enumerate().map(settle).collect()
    }
}
