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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rolled {
    seq: u64,
    /// None if it has several.
    pub total: Option<i64>,
    pub statements: Statements,
}

/// One bit for each statement of a roll, the first lowest. A roll has at most 50.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Statements {
    /// Those that have a total.
    pub totals: u64,
    /// Those whose total a comparison or a branch decided.
    pub verdicts: u64,
}

/// A [`Rolled`], usually in three bytes. `gap` is how many events it came after the one before.
#[derive(Serialize, Deserialize)]
enum Packed {
    Plain { gap: u64, total: i64 },
    Other { gap: u64, total: Option<i64>, statements: Statements },
}

impl Statements {
    /// One statement, which is a sum.
    const PLAIN: Self = Self { totals: 1, verdicts: 0 };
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
    /// Each roll as a [`Packed`] in postcard, oldest first. Unpacked, they would be the largest part of a session.
    packed: Vec<u8>,
    /// The events of the last roll that has expired, and of the latest.
    expired_seq: u64,
    latest_seq: u64,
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
        } else if let Some((oldest, rest)) = split_first(&self.packed[self.expired..], self.expired_seq) {
            self.added.remove(&oldest.seq);
            (self.expired, self.expired_seq) = (self.packed.len() - rest.len(), oldest.seq);
        }
        if self.expired >= MAX_EXPIRED_BYTES {
            self.packed.drain(..mem::take(&mut self.expired));
        }
        if self.packed.capacity() - self.packed.len() < GROWTH_BYTES / 8 {
            self.packed.reserve_exact(GROWTH_BYTES);
        }
        let gap = rolled.seq.wrapping_sub(mem::replace(&mut self.latest_seq, rolled.seq));
        let packed = match rolled {
            Rolled { total: Some(total), statements: Statements::PLAIN, .. } => Packed::Plain { gap, total },
            Rolled { total, statements, .. } => Packed::Other { gap, total, statements },
        };
        self.packed =
            postcard::to_extend(&packed, mem::take(&mut self.packed)).expect("postcard writes any number");
    }

    /// A roll, and what has been added to it since.
    pub fn get(&self, seq: u64) -> Option<(Rolled, i64)> {
        let oldest = split_first(&self.packed[self.expired..], self.expired_seq);
        let mut rolls = std::iter::successors(oldest, |(before, rest)| split_first(rest, before.seq));
        let (rolled, _) = rolls.find(|(rolled, _)| rolled.seq == seq)?;
        Some((rolled, self.added.get(&seq).copied().unwrap_or(0)))
    }

    pub fn set_added(&mut self, seq: u64, added: i64) {
        self.added.insert(seq, added);
    }
}

/// `before` is the event of the roll that came before these.
fn split_first(packed: &[u8], before: u64) -> Option<(Rolled, &[u8])> {
    let (first, rest) = postcard::take_from_bytes(packed).ok()?;
    let (gap, total, statements) = match first {
        Packed::Plain { gap, total } => (gap, Some(total), Statements::PLAIN),
        Packed::Other { gap, total, statements } => (gap, total, statements),
    };
    Some((Rolled { seq: before.wrapping_add(gap), total, statements }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_rolls_come_back_whole_and_a_plain_one_takes_three_bytes() {
        let rolled = |index: u64| match index % 100 {
            0 => Rolled { seq: index * 7, total: None, statements: Statements { totals: 3, verdicts: 2 } },
            _ => Rolled { seq: index * 7, total: Some(index as i64 % 20 - 5), statements: Statements::PLAIN },
        };
        let (mut rolls, count) = (Amendable::default(), 3 * AMENDABLE_ROLLS as u64);
        (1..=count).for_each(|index| rolls.push(rolled(index)));
        for index in 1..=count {
            let is_kept = index > count - AMENDABLE_ROLLS as u64;
            assert_eq!(rolls.get(index * 7), is_kept.then(|| (rolled(index), 0)));
        }
        assert!(rolls.packed.capacity() <= 3 * AMENDABLE_ROLLS + MAX_EXPIRED_BYTES + 2 * GROWTH_BYTES);
    }
}
