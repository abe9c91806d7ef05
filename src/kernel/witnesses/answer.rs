//! All that a witness signs or proves.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settlement::Head;
use super::{Cursor, Named, OpenPledge, Pledged, Stance};
use crate::kernel::game::Actor;
use crate::kernel::{Session, Violation};
use crate::proof::encoding::blob::Blob;
use crate::proof::encoding::hex::hex_bytes;
use crate::proof::{Hash, Share, WitnessKey, WitnessSecret};

/// One session of one server. Anyone can give a server another's name, so the origin alone would not do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// The server's verifier key.
    pub server: String,
    pub origin: String,
}

impl Site {
    /// The first lines of every text.
    fn heading(&self, label: &str) -> String {
        format!("astragal/{label}/v1\n{}\n{}\n", self.server, self.origin)
    }

    /// It holds nothing that the server can vary once it has seen a client seed, or the server's own witness could
    /// search for a result.
    pub(super) fn share_input(&self, &Pledged { actor, anchor, nonce, .. }: &Pledged) -> String {
        format!("{}{actor}\n{anchor}\n{nonce}\n", self.heading("share"))
    }

    pub(super) fn answer_text<'a>(
        &self,
        &Head { seq, leaf, count, root }: &Head,
        (time, tick): (u64, u64),
        witnesses: impl Iterator<Item = &'a Named>,
        lost: u32,
    ) -> String {
        let mut text = self.heading("answer");
        _ = write!(text, "{seq}\n{leaf}\n{time}\n{tick}\n{count}\n{root}\n{lost}\n");
        for Named { player, key, required, .. } in witnesses {
            _ = writeln!(text, "{key} {player} {}", if *required { "required" } else { "optional" });
        }
        text
    }

    fn hello_text(&self, player: Actor, challenge: Challenge) -> String {
        format!("{}{player}\n{challenge}\n", self.heading("hello"))
    }
}

hex_bytes! {
    /// Random bits that the server gives to one connection.
    pub struct Challenge([u8; 16]);
}

/// Shows that a connection holds a witness's key, and says where that witness's memory stands.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WitnessHello")]
pub struct Hello {
    pub challenge: Challenge,
    pub key: WitnessKey,
    /// Over the server's key, the origin, the player and the challenge.
    pub signature: Blob,
    #[serde(flatten)]
    pub cursor: Cursor,
}

impl Hello {
    pub fn new(
        site: &Site,
        player: Actor,
        secret: &WitnessSecret,
        challenge: Challenge,
        cursor: Cursor,
    ) -> Self {
        let signature = secret.sign(&site.hello_text(player, challenge));
        Self { challenge, key: secret.key(), signature, cursor }
    }

    /// False too for a key that no pledge may name.
    pub fn is_signed(&self, session: &Session, player: Actor) -> bool {
        self.key.signed(&session.site().hello_text(player, self.challenge), &self.signature)
    }
}

/// A witness's shares of a pledge's draws.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WitnessAnswer")]
pub struct Answer {
    /// The pledge's event.
    pub pledge: u64,
    pub key: WitnessKey,
    /// How often the witness has gone on past a restore that lost events which it had seen.
    pub lost: u32,
    /// Over the pledge, its witnesses and `lost`.
    pub signature: Blob,
    /// One VRF proof for each pledged command, in order.
    pub proofs: Vec<Blob>,
}

/// An answer whose signature and proofs hold.
#[derive(Debug, Clone)]
pub struct Checked {
    answer: Answer,
    leaf: Hash,
    shares: Vec<Share>,
}

impl Checked {
    pub fn key(&self) -> WitnessKey {
        self.answer.key
    }

    /// A log that went back can have another pledge in the same place.
    pub(super) fn is_for(&self, pledge: &OpenPledge) -> bool {
        self.leaf == pledge.leaf
    }

    pub(super) fn stance(&self, index: usize) -> Stance {
        let Answer { lost, signature, proofs, .. } = &self.answer;
        let (share, proof) = (self.shares[index], proofs[index].clone());
        Stance::Shared { lost: *lost, signature: signature.clone(), share, proof }
    }
}

impl OpenPledge {
    /// Gives the shares away, so a witness first makes the checks in `careful`.
    pub fn answer(&self, secret: &WitnessSecret, lost: u32) -> Answer {
        let proofs = self.for_each_draw(|_, input| secret.prove(input));
        Answer { pledge: self.seq, key: secret.key(), lost, signature: secret.sign(&self.text(lost)), proofs }
    }

    pub fn check(&self, answer: &Answer) -> Result<Checked, Violation> {
        let Answer { pledge, key, lost, signature, proofs } = answer;
        if *pledge != self.seq || self.named(key).is_none() {
            return Err(Violation::new("the open pledge is another, or does not name this key"));
        }
        if proofs.len() != self.commands.len() {
            return Err(Violation::new("it does not hold one proof for each pledged command"));
        }
        if !key.signed(&self.text(*lost), signature) {
            return Err(Violation::new("its signature is not this key's over this pledge"));
        }
        let shares = self.for_each_draw(|index, input| key.share(input, &proofs[index]));
        let shares = shares.into_iter().collect::<Option<_>>();
        let shares = shares.ok_or_else(|| Violation::new("one of its proofs fails"))?;
        Ok(Checked { answer: answer.clone(), leaf: self.leaf, shares })
    }

    fn text(&self, lost: u32) -> String {
        self.site.answer_text(&self.head(), (self.time, self.tick), self.witnesses.iter(), lost)
    }

    /// Gives `work` each draw's place and VRF input. That is most of a witnessed draw's cost, so it is shared out.
    fn for_each_draw<T: Send>(&self, work: impl Fn(usize, &[u8]) -> T + Sync) -> Vec<T> {
        let work = |index: usize| work(index, self.site.share_input(&self.commands[index]).as_bytes());
        #[cfg(not(target_family = "wasm"))]
        if self.commands.len() > 2 {
            use rayon::prelude::*;
            return (0..self.commands.len()).into_par_iter().map(work).collect();
        }
        (0..self.commands.len()).map(work).collect()
    }
}
