//! Tells, with no read of the store, that an idempotency key is not among a session's stored ones.
//!
//! Each snapshot is stored with a [`Run`]: four bytes of every key since the snapshot before. A session that has just
//! been loaded must ask the store about keys, and reads one more run each time that it does. So no command waits for
//! them all, and once it has them, only a retry or about one new key in five hundred needs a read.

use serde::{Deserialize, Serialize};

use super::cache::Fingerprint;

const FIRST_LAYER_KEYS: usize = 1024;
/// Few, because a read of sled waits while it writes, and the whole session waits with it.
const KEYS_PER_WORD: usize = 2;
const GROWTH: usize = 4;

/// The keys of the events from `start` up to a snapshot.
#[derive(Serialize, Deserialize)]
struct Run<'a> {
    start: u64,
    /// The first four bytes of each key's fingerprint.
    prefixes: &'a [u8],
}

/// A Bloom filter that gains a larger layer whenever its last one is full.
#[derive(Default)]
pub struct KeyFilter {
    layers: Vec<Box<[u64]>>,
    /// How many more keys the last layer takes.
    room: usize,
    /// It lacks the keys of this many events at the start of the log.
    unread: u64,
}

impl KeyFilter {
    pub fn after_snapshot(size: u64) -> Self {
        Self { unread: size, ..Self::default() }
    }

    pub fn may_hold(&self, key: &Fingerprint) -> bool {
        let (word, bits) = place(prefix(key));
        self.unread > 0 || self.layers.iter().any(|layer| layer[word % layer.len()] & bits == bits)
    }

    pub fn add(&mut self, key: &Fingerprint) {
        self.add_prefix(prefix(key));
    }

    /// The cache's name for the run to read next, if one is lacking.
    pub fn wanted_run(&self) -> Option<Vec<u8>> {
        (self.unread > 0).then(|| run_name(self.unread))
    }

    /// Takes in the wanted run. If that is unreadable, the store goes on being asked about every key.
    pub fn add_run(&mut self, stored: &[u8]) {
        if let Ok(Run { start, prefixes }) = postcard::from_bytes(stored)
            && let (prefixes, []) = prefixes.as_chunks()
            && start < self.unread
        {
            prefixes.iter().for_each(|prefix| self.add_prefix(*prefix));
            self.unread = start;
        }
    }

    fn add_prefix(&mut self, prefix: [u8; 4]) {
        if self.room == 0 {
            self.room =
                self.layers.last().map_or(FIRST_LAYER_KEYS, |last| last.len() * KEYS_PER_WORD * GROWTH);
            self.layers.push(vec![0; self.room / KEYS_PER_WORD].into());
        }
        let (layer, (word, bits)) =
            (self.layers.last_mut().expect("there is a layer with room"), place(prefix));
        layer[word % layer.len()] |= bits;
        self.room -= 1;
    }
}

/// The cache's entry for the keys of `events`.
pub fn run_entry<'a>(
    events: std::ops::Range<u64>,
    keys: impl Iterator<Item = &'a Fingerprint>,
) -> (Vec<u8>, Vec<u8>) {
    let run = Run { start: events.start, prefixes: &Vec::from_iter(keys.flat_map(prefix)) };
    (run_name(events.end), postcard::to_stdvec(&run).expect("postcard writes any bytes"))
}

fn run_name(end: u64) -> Vec<u8> {
    [&b"f"[..], &end.to_be_bytes()].concat()
}

fn prefix(key: &Fingerprint) -> [u8; 4] {
    key.as_chunks().0[0]
}

/// A key's word in a layer, and its seven bits there. One word is one cache miss.
fn place(prefix: [u8; 4]) -> (usize, u64) {
    let word = u32::from_be_bytes(prefix);
    let mixed = u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (word as usize, (1..=7).fold(0, |bits, index| bits | 1 << (mixed >> (64 - 6 * index) & 63)))
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_holds_every_stored_key_at_every_step_and_few_others_at_the_end() {
        let mut random = StdRng::seed_from_u64(1);
        let keys: Vec<Fingerprint> = (0..30_000).map(|_| random.random()).collect();
        let (stored, new) = keys.split_at(20_000);
        let runs = [0..1, 1..7_000, 7_000..20_000];
        let runs = runs.map(|run| run_entry(run.start as u64..run.end as u64, stored[run].iter()));

        let mut filter = KeyFilter::after_snapshot(20_000);
        for (name, run) in runs.iter().rev() {
            filter.add_run(&run[..run.len() - 1]);
            assert_eq!(
                filter.wanted_run().as_ref(),
                Some(name),
                "a run that is cut short counts for nothing"
            );
            assert!(keys.iter().all(|key| filter.may_hold(key)));
            filter.add_run(run);
        }
        assert_eq!(filter.wanted_run(), None);
        assert!(stored.iter().all(|key| filter.may_hold(key)));
        assert!(new.iter().filter(|key| filter.may_hold(key)).count() < new.len() / 500);
    }
}
