//! The idempotency keys of the events since a session's snapshot.
//!
//! They are the largest part of a loaded session, and a hash map of them takes three times the memory. There are
//! seldom over a thousand, so searching one byte of each is as quick.

use super::cache::Fingerprint;

/// Stands for an event without a key. Nobody can find a key with this hash.
const NO_KEY: Fingerprint = [0; _];
const KEYS_PER_BLOCK: usize = 32;

/// It has a place for each event, up to the last that has a key.
#[derive(Default)]
pub struct RecentKeys {
    first_seq: u64,
    first_bytes: Vec<u8>,
    /// Blocks never move, whereas one growing array would leave a hole of each size behind it.
    #[expect(clippy::vec_box, reason = "only the pointers may move")]
    blocks: Vec<Box<[Fingerprint; KEYS_PER_BLOCK]>>,
}

impl RecentKeys {
    pub fn starting_at(first_seq: u64) -> Self {
        Self { first_seq, ..Self::default() }
    }

    pub fn add(&mut self, key: Fingerprint, seq: u64) {
        let place = self.place_of(seq);
        if place >= self.first_bytes.len() {
            self.first_bytes.resize(place + 1, NO_KEY[0]);
            self.blocks.resize_with(place / KEYS_PER_BLOCK + 1, || Box::new([NO_KEY; _]));
        }
        self.first_bytes[place] = key[0];
        self.blocks[place / KEYS_PER_BLOCK][place % KEYS_PER_BLOCK] = key;
    }

    pub fn forget_from(&mut self, seq: u64) {
        (seq..self.first_seq + self.first_bytes.len() as u64).for_each(|seq| self.add(NO_KEY, seq));
    }

    /// The event that has this key.
    pub fn find(&self, key: &Fingerprint) -> Option<u64> {
        let place = memchr::memrchr_iter(key[0], &self.first_bytes).find(|place| self.at(*place) == key)?;
        Some(self.first_seq + place as u64)
    }

    /// Each key, with its event.
    pub fn iter(&self) -> impl Iterator<Item = (&Fingerprint, u64)> {
        let all = (0..self.first_bytes.len()).map(|place| self.at(place));
        all.zip(self.first_seq..).filter(|(key, _)| **key != NO_KEY)
    }

    fn at(&self, place: usize) -> &Fingerprint {
        &self.blocks[place / KEYS_PER_BLOCK][place % KEYS_PER_BLOCK]
    }

    fn place_of(&self, seq: u64) -> usize {
        seq.checked_sub(self.first_seq).expect("a snapshot covers only events that are stored") as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_events_across_gaps_until_they_are_forgotten() {
        let mut keys = RecentKeys::starting_at(1000);
        for (byte, seq) in [(3, 1000), (2, 1500), (1, 1002)] {
            keys.add([byte; _], seq);
        }
        let found = |keys: &RecentKeys| [1, 2, 3, 4].map(|byte| keys.find(&[byte; _]));
        assert_eq!(found(&keys), [Some(1002), Some(1500), Some(1000), None]);
        assert_eq!(Vec::from_iter(keys.iter().map(|(_, seq)| seq)), [1000, 1002, 1500]);
        assert_eq!(keys.find(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2]), None, "the first byte is not enough");
        keys.forget_from(1002);
        assert_eq!(found(&keys), [None, None, Some(1000), None]);
    }
}
