//! One actor's latest rolls, which can still be amended.

use std::collections::BTreeMap;
use std::mem;

use serde::{Deserialize, Serialize};

use crate::dice::{Pool, Roll};

pub(super) const AMENDABLE_ROLLS: usize = 1_024;
/// Moving all the others up for each roll that expires would be a noticeable part of a roll's cost.
const MAX_EXPIRED_BYTES: usize = 256;
/// Doubling would leave up to half of the list unused.
const GROWTH_BYTES: usize = 256;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rolled {
    seq: u64,
    /// None if it has several.
    pub total: Option<i64>,
    pub statements: Statements,
}

/// One bit for each statement of a roll, the first lowest. A roll has at most 50.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Statements {
    /// Those that have a total.
    pub totals: u64,
    /// Those whose total a comparison or a branch decided.
    pub verdicts: u64,
}

impl Rolled {
    /// None if the roll has no total.
    pub fn new(seq: u64, pool: &Pool, roll: &Roll) -> Option<Self> {
        let (mut statements, mut last) = (Statements::default(), None);
        for (index, (total, is_verdict)) in roll.totals().zip(pool.verdicts()).enumerate() {
            statements.totals |= u64::from(total.is_some()) << index;
            statements.verdicts |= u64::from(is_verdict) << index;
            last = total.or(last);
        }
        Some(Self { seq, total: Some(last?).filter(|_| statements.totals.count_ones() == 1), statements })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Amendable {
    /// Each [`Rolled`] in postcard, oldest first. Unpacked, they would be the largest part of a loaded session.
    packed: Vec<u8>,
    /// How many bytes at its start are of rolls that have grown too old.
    expired: usize,
    count: usize,
    /// By seq, the sum of the amendments.
    added: BTreeMap<u64, i64>,
}

impl Amendable {
    pub fn push(&mut self, rolled: Rolled) {
        if self.count < AMENDABLE_ROLLS {
            self.count += 1;
        } else if let Some((oldest, rest)) = split_first(&self.packed[self.expired..]) {
            self.added.remove(&oldest.seq);
            self.expired = self.packed.len() - rest.len();
        }
        if self.expired >= MAX_EXPIRED_BYTES {
            self.packed.drain(..mem::take(&mut self.expired));
        }
        if self.packed.capacity() - self.packed.len() < GROWTH_BYTES / 8 {
            self.packed.reserve_exact(GROWTH_BYTES);
        }
        self.packed =
            postcard::to_extend(&rolled, mem::take(&mut self.packed)).expect("postcard writes any number");
    }

    /// A roll, and what has been added to it since.
    pub fn get(&self, seq: u64) -> Option<(Rolled, i64)> {
        let mut rolls =
            std::iter::successors(split_first(&self.packed[self.expired..]), |(_, rest)| split_first(rest));
        let (rolled, _) = rolls.find(|(rolled, _)| rolled.seq == seq)?;
        Some((rolled, self.added.get(&seq).copied().unwrap_or(0)))
    }

    pub fn set_added(&mut self, seq: u64, added: i64) {
        self.added.insert(seq, added);
    }
}

fn split_first(packed: &[u8]) -> Option<(Rolled, &[u8])> {
    postcard::take_from_bytes(packed).ok()
}
