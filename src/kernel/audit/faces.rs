//! How someone's dice fell.

use std::collections::BTreeMap;

use super::{DieReport, Fit};

const MAX_SIDES: u64 = 100;

/// The count of each face, by number of sides.
#[derive(Default)]
pub(crate) struct Faces(BTreeMap<u64, Vec<u64>>);

impl Faces {
    /// Counts one throw, whose `value` is from 0. Gives how many counters that added.
    pub fn note(&mut self, sides: u64, value: u64) -> usize {
        if !(2..=MAX_SIDES).contains(&sides) {
            return 0;
        }
        let counts = self.0.entry(sides).or_default();
        let added = sides as usize - counts.len();
        counts.resize(sides as usize, 0);
        counts[value as usize] += 1;
        added
    }

    /// Each size of die, and the test of fit over them all.
    pub fn report(&self) -> (Vec<DieReport>, Option<Fit>) {
        let die = |(sides, counts): (&u64, &Vec<u64>)| DieReport {
            sides: *sides as u32,
            counts: counts.clone(),
            fit: Fit::of_counts(counts),
        };
        let dice: Vec<_> = self.0.iter().map(die).collect();
        let fit = Fit::together(dice.iter().filter_map(|die| die.fit));
        (dice, fit)
    }
}
