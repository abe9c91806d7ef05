//! What a witness must not forget of one session, for as long as its key lives.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::kernel::Cursor;
use crate::kernel::game::Actor;
use crate::kernel::witnesses::Pledged;
use crate::proof::Hash;
use crate::proof::encoding::hex::{Digest, hex_bytes};
use crate::proof::fair::Link;

/// It takes about 100 bytes for each player, and 19 more for each 256 draws.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    head: Option<Head>,
    /// The time of the latest restore that it knows of. One restore excuses one loss.
    pub(super) restored_at: Option<u64>,
    /// How many losses it has gone on past.
    pub(super) lost: u32,
    pub(super) open: Option<Answered>,
    /// How many of the pledges that name it it knows of.
    named: u64,
    /// The log has lost events, so `named` may be too high.
    must_recount: bool,
    /// Each actor's latest draw that it answered, in the order of the actors.
    draws: Vec<Draw>,
    /// The chains that it has left. It never answers for them again, whatever happens to the log.
    left: BTreeSet<ChainName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Head {
    checkpoint: String,
    size: u64,
    root: Hash,
}

/// A pledge that was given its shares.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Answered {
    pub seq: u64,
    pub leaf: Hash,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Draw {
    actor: Actor,
    anchor: Link,
    nonce: u64,
}

hex_bytes! {
    /// Short, since two chains with one name can only make a witness refuse.
    struct ChainName([u8; 8]);
}

impl Draw {
    fn chain(&self) -> ChainName {
        ChainName(Digest::of([&self.actor.to_be_bytes()[..], &self.anchor.0].concat()).0.as_chunks().0[0])
    }
}

impl Memory {
    pub fn cursor(&self) -> Cursor {
        Cursor { size: self.head.as_ref().map_or(0, |head| head.size), open: self.open.map(|open| open.seq) }
    }

    /// The latest checkpoint that it was shown.
    pub fn checkpoint(&self) -> Option<&str> {
        self.head.as_ref().map(|head| &*head.checkpoint)
    }

    pub(super) fn tree(&self) -> Option<(u64, Hash)> {
        self.head.as_ref().map(|head| (head.size, head.root))
    }

    pub(super) fn keep(&mut self, checkpoint: &str, (size, root): (u64, Hash)) {
        self.head = Some(Head { checkpoint: checkpoint.to_owned(), size, root });
    }

    /// Learns that `named` pledges have named it, and gives how many of them are news.
    pub(super) fn count_to(&mut self, named: u64) -> u64 {
        if std::mem::take(&mut self.must_recount) {
            self.named = named;
        }
        let unseen = named.saturating_sub(self.named);
        self.named += unseen;
        unseen
    }

    /// Marks a draw as answered. False if it may have been before.
    pub(super) fn spend(&mut self, &Pledged { actor, anchor, nonce, .. }: &Pledged) -> bool {
        let draw = Draw { actor, anchor, nonce };
        if self.left.contains(&draw.chain()) {
            return false;
        }
        match self.draws.binary_search_by_key(&actor, |latest| latest.actor) {
            Ok(place) if nonce <= self.draws[place].nonce => return false,
            Ok(place) => {
                let latest = std::mem::replace(&mut self.draws[place], draw);
                self.left.extend((latest.anchor != anchor).then(|| latest.chain()));
            }
            Err(place) => self.draws.insert(place, draw),
        }
        true
    }

    /// Accepts that the log has lost events. Nonces may now come again, but only on new chains. Gives the pledge
    /// that it never saw settled.
    pub(super) fn go_back(&mut self) -> Option<u64> {
        self.left.extend(self.draws.drain(..).map(|draw| draw.chain()));
        (self.lost, self.must_recount) = (self.lost.saturating_add(1), true);
        self.open.take().map(|open| open.seq)
    }
}
