//! The two files that a commit is written to before it is acknowledged, and their mirrors.
//!
//! A sled commit passes between threads and waits for the disk two or three times. A journal entry is one write
//! into space that the file already has, and one sync: about a fifth of the time. The files take turns, and one is
//! written over only when all that it holds has been flushed. Each entry also goes to the file's mirror, which is
//! synced in the background.
//!
//! A file is a run of frames, followed by zeros or the remains of an earlier run. A frame is a checksum of the
//! rest of it (4 bytes), the entry's length (8), the run's random number (8), and a [`JournalEntry`].

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::layout::{ARCHIVE_FOLDER, JournalEntry};
use super::volume::{File, FileId, Volume};

/// Each file, and its mirror.
pub const FILE_NAMES: [[&str; 2]; 2] =
    [["journal-a", "archive/journal-a"], ["journal-b", "archive/journal-b"]];
const HEADER_BYTES: usize = 20;

pub struct Journal {
    volume: Arc<dyn Volume>,
    turn_bytes: u64,
    current: Run,
    other: Run,
}

/// A file with its mirror, and the frames at their start.
struct Run {
    names: [&'static str; 2],
    files: [Arc<dyn File>; 2],
    ids: [FileId; 2],
    file_bytes: u64,
    /// Nobody can foresee it, so a player's text in an earlier run cannot pass for a frame of this one.
    number: [u8; 8],
    end: u64,
    last_commit: u64,
    is_mirror_synced: bool,
}

impl Journal {
    /// Empties the files, for good. All that they hold must have been flushed.
    pub fn create(volume: &Arc<dyn Volume>, turn_bytes: u64) -> io::Result<Self> {
        volume.create_folder(ARCHIVE_FOLDER)?;
        let [current, other] = FILE_NAMES.map(|names| Run::create(&**volume, names));
        let journal = Self { volume: Arc::clone(volume), turn_bytes, current: current?, other: other? };
        volume.sync_folder(ARCHIVE_FOLDER).and_then(|()| volume.sync_folder("")).map(|()| journal)
    }

    /// The size of the entries that came after commit `flushed`, or somewhat more.
    pub fn bytes_after(&self, flushed: u64) -> u64 {
        [&self.current, &self.other].iter().filter(|run| run.last_commit > flushed).map(|run| run.end).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.current.file_bytes + self.other.file_bytes == 0
    }

    /// If the current file has had its turn: the commit that must be flushed before the other one can take over.
    pub fn awaited_commit(&self) -> Option<u64> {
        (self.current.end >= self.turn_bytes).then_some(self.other.last_commit)
    }

    pub fn turn(&mut self) {
        std::mem::swap(&mut self.current, &mut self.other);
        let run = &mut self.current;
        (run.number, run.end, run.last_commit) = (self.volume.random(), 0, 0);
    }

    /// Lays out the next frame, and makes room for it.
    fn prepare(&mut self, entry: &JournalEntry) -> io::Result<Vec<u8>> {
        let run = &mut self.current;
        let mut bytes = Vec::with_capacity(4096);
        bytes.resize(HEADER_BYTES, 0);
        let mut bytes = postcard::to_extend(entry, bytes).expect("an entry is plain data");
        let length = (bytes.len() - HEADER_BYTES) as u64;
        bytes[4..12].copy_from_slice(&length.to_be_bytes());
        bytes[12..HEADER_BYTES].copy_from_slice(&run.number);
        let checksum = crc32fast::hash(&bytes[4..]);
        bytes[..4].copy_from_slice(&checksum.to_be_bytes());
        // A sync that must also record a file's new length takes twice as long, so the file grows in steps.
        let needed = (run.end + bytes.len() as u64).next_multiple_of(self.turn_bytes / 64);
        if needed > run.file_bytes {
            run.files[0].write_at(run.file_bytes, &vec![0; (needed - run.file_bytes) as usize])?;
            run.file_bytes = needed;
        }
        Ok(bytes)
    }

    /// Returns once the entry is on disk, under the file's name. After a failure the journal must be created anew.
    pub fn append(&mut self, entry: &JournalEntry) -> io::Result<()> {
        let frame = self.prepare(entry)?;
        let run = &mut self.current;
        let [file, mirror] = &run.files;
        file.write_at(run.end, &frame)?;
        file.sync()?;
        // It comes second, so that the mirror never holds a commit that is not durable.
        mirror.write_at(run.end, &frame)?;
        (run.end, run.last_commit) = (run.end + frame.len() as u64, entry.commit);
        run.is_mirror_synced = false;
        run.require_in_place(&*self.volume)
    }

    /// Fails if a file has been removed or replaced.
    pub fn require_in_place(&self) -> io::Result<()> {
        [&self.current, &self.other].iter().try_for_each(|run| run.require_in_place(&*self.volume))
    }

    /// The mirrors that were written since the last call. The caller syncs them, while commits go on.
    pub fn take_unsynced_mirrors(&mut self) -> Vec<Arc<dyn File>> {
        let take = |run: &mut Run| {
            (!std::mem::replace(&mut run.is_mirror_synced, true)).then(|| Arc::clone(&run.files[1]))
        };
        [&mut self.other, &mut self.current].into_iter().filter_map(take).collect()
    }
}

impl Run {
    fn create(volume: &dyn Volume, names: [&'static str; 2]) -> io::Result<Self> {
        let [file, mirror] = names.map(|name| {
            let file = volume.create(name)?;
            file.set_len(0).and_then(|()| file.sync()).map(|()| file)
        });
        let files = [file?, mirror?];
        let (ids, number) = ([files[0].id()?, files[1].id()?], volume.random());
        Ok(Self { names, files, ids, file_bytes: 0, number, end: 0, last_commit: 0, is_mirror_synced: true })
    }

    fn require_in_place(&self, volume: &dyn Volume) -> io::Result<()> {
        for (name, id) in self.names.into_iter().zip(self.ids) {
            if volume.id(name)? != Some(id) {
                return Err(io::Error::other(format!("the file {name} has been removed or replaced")));
            }
        }
        Ok(())
    }
}

/// A commit that was found in the journal.
pub struct Found<'a> {
    encoded: &'a [u8],
    /// Whether the file, and whether its mirror, has a sound copy.
    pub is_in: [bool; 2],
}

impl Found<'_> {
    pub fn entry(&self) -> JournalEntry<'_> {
        postcard::from_bytes(self.encoded).expect("it was decoded when it was found")
    }
}

/// The sound commits in the bytes of [`FILE_NAMES`], by number. A frame may come from a file or from its mirror.
pub fn find_commits(contents: &[[Vec<u8>; 2]; 2]) -> BTreeMap<u64, Found<'_>> {
    let mut commits = BTreeMap::new();
    for pair in contents {
        // After a power cut, a mirror may still hold the run before its file's.
        for number in pair.iter().filter_map(|bytes| frame_at(bytes, 0)).map(number_of) {
            let mut offset = 0;
            loop {
                let copies = pair
                    .each_ref()
                    .map(|bytes| frame_at(bytes, offset).filter(|frame| number_of(frame) == number));
                let Some(frame) = copies[0].or(copies[1]) else { break };
                let encoded = &frame[HEADER_BYTES..];
                let Ok(JournalEntry { commit, .. }) = postcard::from_bytes(encoded) else { break };
                commits.insert(commit, Found { encoded, is_in: copies.map(|copy| copy.is_some()) });
                offset += frame.len();
            }
        }
    }
    commits
}

fn frame_at(file: &[u8], offset: usize) -> Option<&[u8]> {
    let rest = file.get(offset..)?;
    let length = usize::try_from(u64::from_be_bytes(*rest.get(4..)?.first_chunk()?)).ok()?;
    let frame = rest.get(..length.checked_add(HEADER_BYTES)?)?;
    frame.starts_with(&crc32fast::hash(&frame[4..]).to_be_bytes()).then_some(frame)
}

fn number_of(frame: &[u8]) -> &[u8] {
    &frame[12..HEADER_BYTES]
}
