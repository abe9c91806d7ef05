//! Works out the logs from whatever a data folder was left with. `docs/architecture.md` has a worked example.
//!
//! They are a starting point, from the catalog or else from a copy of sled, with the journal replayed on top. They
//! must reach the high-water mark.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::damage::Damage;
use super::journal::{self, Found};
use super::layout::{self, CATALOG_FILE, Catalog, FORMAT, Identity, MARK_FILE, Progress, SLED_FILE, Summary};
use super::logs::Logs;
use super::mark::{Facts, FoundMark};
use super::packs;
use super::records::Records;
use super::volume::Volume;
use crate::server::store::{Access, CopyAge, OpenError, check_key};

/// The logs as one starting point and the journal give them.
pub struct Recovered {
    pub logs: Logs,
    pub source: Source,
    /// Why they are not all that was acknowledged, if they are not.
    pub shortfall: Option<String>,
}

impl Recovered {
    fn is_whole(&self) -> bool {
        self.shortfall.is_none()
    }
}

/// What one starting point gives. None if the folder does not have it.
type Attempt = Result<Option<Recovered>, OpenError>;

pub enum Source {
    New,
    Catalog { is_archive_whole: bool, are_both_halves_sound: bool },
    Sled { copy: Arc<Records>, format: u32 },
}

/// What was read from the folder before any starting point.
pub struct Evidence<'a> {
    pub volume: &'a Arc<dyn Volume>,
    pub verifier_key: &'a str,
    pub mark: &'a FoundMark,
    pub facts: Facts,
    pub commits: BTreeMap<u64, Found<'a>>,
}

/// The bytes of each journal file and its mirror. One that cannot be read counts as empty, if the mark would show
/// up a loss: it is exact unless the machine has restarted.
pub fn read_journal(
    volume: &dyn Volume,
    access: Access,
    is_same_boot: bool,
    damage: &mut Damage,
) -> Result<[[Vec<u8>; 2]; 2], OpenError> {
    let read = |name| -> io::Result<_> {
        let Some(file) = volume.open(name)? else { return Ok(Vec::new()) };
        if access != Access::Read && file.len()? > 0 {
            // A crash leaves bytes in the page cache that are still to be written, and a failed sync leaves some
            // that never will be.
            file.sync()?;
            file.release_cache();
        }
        file.read_all()
    };
    let mut contents = [[Vec::new(), Vec::new()], [Vec::new(), Vec::new()]];
    for (names, pair) in journal::FILE_NAMES.into_iter().zip(&mut contents) {
        for (place, name) in names.into_iter().enumerate() {
            match read(name) {
                Ok(bytes) => pair[place] = bytes,
                Err(error) if (place == 0 && !is_same_boot) || access == Access::Adopt(CopyAge::Older) => {
                    return Err(OpenError::Unavailable(format!(
                        "{name} cannot be read ({error}), and it may hold commits that nothing else does. Try again; \
                         if it stays unreadable, remove it and run `astragal admin adopt --older`"
                    )));
                }
                Err(error) => damage.report(format!("{name} cannot be read: {error}")),
            }
        }
    }
    Ok(contents)
}

impl Evidence<'_> {
    /// The last commit that is known to have been made.
    fn last_commit(&self) -> u64 {
        self.commits.keys().next_back().copied().unwrap_or(0).max(self.facts.progress.commit)
    }

    /// Takes the first starting point that leads to the last commit: the catalog, then sled.
    pub fn recover(&self, damage: &mut Damage) -> Result<Recovered, OpenError> {
        let from_catalog = match self.recover_from_catalog() {
            Ok(Some(recovered)) if recovered.is_whole() => return Ok(recovered),
            Err(error) if is_final(&error) => return Err(error),
            attempt => attempt,
        };
        let from_sled = match self.recover_from_sled() {
            Ok(Some(recovered)) if recovered.is_whole() => Ok(Some(recovered)),
            failed => {
                // Reading one copy of sled may go wrong where reading the next does not. Only one is kept at a time.
                drop(failed);
                self.recover_from_sled()
            }
        };
        match from_sled {
            Ok(Some(recovered)) if recovered.is_whole() => {
                // Format 1 has no catalog.
                if !matches!(recovered.source, Source::Sled { format: 1, .. }) {
                    damage.report(format!("the file {CATALOG_FILE} is missing, damaged or out of date"));
                }
                Ok(recovered)
            }
            Err(error) if is_final(&error) => Err(error),
            from_sled => self.salvage(from_catalog, from_sled),
        }
    }

    /// Neither starting point leads to the last commit. Takes the one that leads further, if there is any.
    fn salvage(&self, from_catalog: Attempt, from_sled: Attempt) -> Result<Recovered, OpenError> {
        match (from_catalog, from_sled) {
            // What cannot be read now may hold all that is missing.
            (Err(error @ OpenError::Unavailable(_)), _)
            | (Ok(None), Err(error @ OpenError::Unavailable(_))) => Err(error),
            (Ok(Some(catalog)), Ok(Some(sled))) => {
                Ok(if sled.logs.latest.commit > catalog.logs.latest.commit { sled } else { catalog })
            }
            (Ok(Some(only)), _) | (_, Ok(Some(only))) => Ok(only),
            (Ok(None), from_sled) if self.is_unused(from_sled.is_err()) => Ok(self.new_store()),
            (_, from_sled) => {
                let sled = from_sled.err().map_or("it is missing or empty".into(), |error| error.reason());
                Err(OpenError::Damaged(format!(
                    "no session can be found, since neither {CATALOG_FILE} nor sled can be read ({sled})"
                )))
            }
        }
    }

    /// Whether a folder with no catalog has never taken a commit. The mark is written first, so a first start that
    /// was cut short has left it at 0, or nothing at all.
    fn is_unused(&self, is_sled_damaged: bool) -> bool {
        let has_mark = !matches!(self.mark, FoundMark::Missing);
        self.last_commit() == 0 && (has_mark || !is_sled_damaged)
    }

    fn new_store(&self) -> Recovered {
        let catalog = Catalog {
            identity: Identity { format: FORMAT, verifier_key: self.verifier_key.into() },
            progress: Progress::default(),
            summary: Summary { marker: self.volume.random(), ..Summary::default() },
            is_archive_whole: true,
            heads: Vec::new(),
        };
        Recovered { logs: Logs::new(catalog, Vec::new()), source: Source::New, shortfall: None }
    }

    fn recover_from_catalog(&self) -> Attempt {
        let unreadable = |error| OpenError::Unavailable(format!("{CATALOG_FILE} cannot be read: {error}"));
        let Some(bytes) = self.volume.read(CATALOG_FILE).map_err(unreadable)? else { return Ok(None) };
        let halves = layout::unseal_halves(&bytes);
        let sound = halves[0].or(halves[1]);
        layout::decode_sound(sound).map_or(Ok(()), check_format)?;
        let catalog: Catalog = layout::decode_sound(sound)
            .ok_or_else(|| OpenError::Damaged(format!("{CATALOG_FILE} is damaged")))?;
        let source = Source::Catalog {
            is_archive_whole: catalog.is_archive_whole,
            are_both_halves_sound: halves[0] == halves[1],
        };
        self.replay(catalog, source).map(Some)
    }

    fn recover_from_sled(&self) -> Attempt {
        if self.volume.id(SLED_FILE)?.is_none() {
            return Ok(None);
        }
        let copy = Arc::new(Records::new(self.volume.open_sled_copy()?));
        let Some(identity) = packs::read_identity(&copy)? else { return Ok(None) };
        let format = identity.format;
        check_format(format)?;
        let catalog = packs::read_catalog(&copy, identity, self.volume.random())?;
        self.replay(catalog, Source::Sled { copy, format }).map(Some)
    }

    fn replay(&self, catalog: Catalog, source: Source) -> Result<Recovered, OpenError> {
        check_key(&catalog.identity.verifier_key, self.verifier_key)?;
        let mut logs = Logs::new(catalog, self.facts.deleting.clone());
        while let Some(found) = self.commits.get(&(logs.latest.commit + 1)) {
            logs.apply(found.entry())?;
        }
        let (reached, last, events) = (logs.latest.commit, self.last_commit(), logs.count_events());
        let expected =
            if reached < last { self.facts.progress.total_events } else { logs.latest.total_events };
        let shortfall = if reached < last {
            let count = expected.checked_sub(events).filter(|count| *count > 0);
            let events = count.map_or("the last events".into(), |count| format!("the last {count} events"));
            Some(format!(
                "commits {} to {last}, with {events} that it acknowledged, are in neither copy",
                reached + 1
            ))
        } else {
            (events != expected && logs.deleted.is_empty())
                .then(|| format!("it holds {events} events of {expected}"))
        };
        Ok(Recovered { logs, source, shortfall })
    }

    /// Reports what the other copy has made up for.
    pub fn report_damage(&self, logs: &Logs, source: &Source, is_same_boot: bool, damage: &mut Damage) {
        match self.mark {
            FoundMark::Missing if logs.latest.commit > 0 => damage.report(format!("{MARK_FILE} is missing")),
            FoundMark::Current { are_both_slots_sound: false, .. } => {
                damage.report(format!("{MARK_FILE} is damaged"))
            }
            _ => {}
        }
        if matches!(source, Source::Catalog { are_both_halves_sound: false, .. }) {
            damage.report(format!("the file {CATALOG_FILE} is damaged"));
        }
        // A mirror is not synced with its commit, so only after a crash of the process must it have them all.
        let lacks = |(commit, found): &(&u64, &Found)| {
            !found.is_in[0] || (!found.is_in[1] && is_same_boot && **commit <= self.facts.progress.commit)
        };
        if let Some((commit, found)) = self.commits.range(logs.flushed.commit + 1..).find(lacks) {
            let file = if found.is_in[0] { "the journal's mirror" } else { "the journal" };
            damage.report(format!("{file} lacks commit {commit}"));
        }
    }
}

/// Whether the store belongs to another key or a newer release, so that no other starting point could help.
fn is_final(error: &OpenError) -> bool {
    matches!(error, OpenError::WrongKey { .. } | OpenError::NewerFormat { .. })
}

pub fn check_format(found: u32) -> Result<(), OpenError> {
    if found > FORMAT { Err(OpenError::NewerFormat { found, known: FORMAT }) } else { Ok(()) }
}
