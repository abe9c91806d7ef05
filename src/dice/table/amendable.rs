//! One actor's latest rolls, which can still be amended.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

pub(super) const AMENDABLE_ROLLS: usize = 1_024;
/// No total comes near it. These rolls are most of a loaded session's memory, and an `Option` would add half.
const SEVERAL_TOTALS: i64 = i64::MIN;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Amendable {
    /// Each roll's seq, oldest first, and the total that it rolled.
    rolled: VecDeque<(u64, i64)>,
    /// By seq, the sum of the amendments.
    added: BTreeMap<u64, i64>,
}

impl Amendable {
    /// `total` is None if the roll has several.
    pub fn push(&mut self, seq: u64, total: Option<i64>) {
        if self.rolled.len() == AMENDABLE_ROLLS
            && let Some((oldest, _)) = self.rolled.pop_front()
        {
            self.added.remove(&oldest);
        }
        self.rolled.push_back((seq, total.unwrap_or(SEVERAL_TOTALS)));
    }

    /// The total that a roll gave, unless it has several, and what has been added since.
    pub fn get(&self, seq: u64) -> Option<(Option<i64>, i64)> {
        let (_, total) = self.rolled[self.rolled.binary_search_by_key(&seq, |(seq, _)| *seq).ok()?];
        Some(((total != SEVERAL_TOTALS).then_some(total), self.added.get(&seq).copied().unwrap_or(0)))
    }

    pub fn set_added(&mut self, seq: u64, added: i64) {
        self.added.insert(seq, added);
    }
}
