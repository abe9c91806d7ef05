//! What a witness remembers of one session, on disk.
//!
//! Every answer waits for a save, so a save is one write and one sync: two files take turns, each written in place.
//! A crash can tear only the one being written, whose answer was never sent. Once a save is on disk, the other file is
//! marked as outdated, so that later damage cannot pass for such a tear.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use crate::files::sync_folder;
use crate::proof::encoding::hex::Digest;

/// Far more than the memory of a full session.
const MAX_BYTES: u64 = 16 << 20;
/// It replaces the first digit of a file's digest.
const OUTDATED: &[u8] = b"-";

/// It holds a lock, so that two programs never answer from one memory.
#[derive(Debug)]
pub struct MemoryFiles {
    files: [File; 2],
    saves: u64,
}

impl MemoryFiles {
    /// Opens `path` with the endings `.0` and `.1`, and gives the latest text that was saved whole.
    pub fn open(path: &Path) -> io::Result<(Self, Option<String>)> {
        let paths = ["0", "1"].map(|ending| path.with_added_extension(ending));
        let lengths = paths.each_ref().map(|path| path.metadata().ok().map(|file| file.len()));
        let open = |path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        if let [None, Some(1..)] | [Some(1..), None] = lengths {
            return Err(damaged("one of its two files is missing"));
        }
        let files = [open(&paths[0])?, open(&paths[1])?];
        files[0].try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another witness of this session is using it"),
            TryLockError::Error(error) => error,
        })?;
        path.parent().map(sync_folder).transpose()?;

        let contents = [read(&files[0])?, read(&files[1])?];
        let latest = contents.iter().filter_map(|bytes| parse(bytes)).max();
        // The first save goes to the first file, so either of these follows a whole save.
        if latest.is_none() && (!contents[1].is_empty() || contents[0].starts_with(OUTDATED)) {
            return Err(damaged("neither of its two files holds its latest state whole"));
        }
        let saves = latest.map_or(0, |(saves, _)| saves);
        Ok((Self { files, saves }, latest.map(|(_, text)| text.to_owned())))
    }

    /// `text` is one line. It is on disk when this returns.
    pub fn save(&mut self, text: &str) -> io::Result<()> {
        let line = format!("{} {text}", self.saves + 1);
        let line = format!("{} {line}\n", Digest::of(&line));
        if line.len() as u64 > MAX_BYTES {
            let cause =
                "the server has shown it more than any session holds, and its memory would pass 16 MiB";
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        self.write_next(line.as_bytes())?.sync_data()?;
        self.saves += 1;
        self.write_next(OUTDATED).map(drop)
    }

    /// Writes at the start of the file whose turn it is.
    fn write_next(&self, bytes: &[u8]) -> io::Result<&File> {
        let mut file = &self.files[self.saves as usize % 2];
        file.rewind()?;
        file.write_all(bytes).map(|()| file)
    }
}

fn read(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// The number and text of the save in a file's first line. The rest is left over from a longer one.
fn parse(bytes: &[u8]) -> Option<(u64, &str)> {
    let first = bytes.split(|byte| *byte == b'\n').next()?;
    let (digest, line) =
        str::from_utf8(first).ok()?.trim_start_matches('\u{feff}').trim_end().split_once(' ')?;
    let (saves, text) = line.split_once(' ').filter(|_| Digest::of(line).to_string() == digest)?;
    Some((saves.parse().ok()?, text))
}

pub fn damaged(cause: &str) -> io::Error {
    let advice =
        "a witness that has lost its memory must not answer again, so use a new folder and its new key";
    io::Error::new(ErrorKind::InvalidData, format!("{cause}; {advice}"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn saved(texts: &[&str]) -> (tempfile::TempDir, std::path::PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("memory");
        let (mut files, nothing) = MemoryFiles::open(&path).unwrap();
        assert_eq!(nothing, None);
        texts.iter().for_each(|text| files.save(text).unwrap());
        (folder, path)
    }

    #[test]
    fn a_save_that_is_torn_anywhere_gives_the_one_before() {
        let (_folder, path) = saved(&["the first, which is long", "second"]);
        let file = path.with_added_extension("0");
        let other = path.with_added_extension("1");
        let (old, second) = (fs::read(&file).unwrap(), fs::read(&other).unwrap());
        MemoryFiles::open(&path).unwrap().0.save("third").unwrap();
        fs::write(&other, second).unwrap();
        let new = fs::read(&file).unwrap();
        let end = new.iter().position(|byte| *byte == b'\n').unwrap() + 1;
        for written in 0..=end {
            fs::write(&file, [&new[..written], &old[written..]].concat()).unwrap();
            let expected = if written == end { "third" } else { "second" };
            assert_eq!(MemoryFiles::open(&path).unwrap().1.unwrap(), expected);
        }
    }

    #[test]
    fn a_memory_that_is_in_use_damaged_or_half_gone_is_refused() {
        let (_folder, path) = saved(&["first", "second"]);
        let refusal = || MemoryFiles::open(&path).unwrap_err().to_string();
        let held = MemoryFiles::open(&path).unwrap();
        assert!(refusal().contains("another witness"));
        drop(held);
        ["0", "1"].iter().for_each(|ending| fs::write(path.with_added_extension(ending), "x").unwrap());
        assert!(refusal().contains("neither"));
        fs::remove_file(path.with_added_extension("1")).unwrap();
        assert!(refusal().contains("missing"));
    }

    #[test]
    fn damage_to_a_finished_save_never_gives_an_older_one() {
        for count in 1..=3 {
            let (_folder, path) = saved(&["first", "second", "third"][..count]);
            let newest = path.with_added_extension(((count - 1) % 2).to_string());
            let mut flipped = fs::read(&newest).unwrap();
            flipped[68] ^= 1;
            for bytes in [&flipped[..], &flipped[..20], &[]] {
                fs::write(&newest, bytes).unwrap();
                assert!(MemoryFiles::open(&path).unwrap_err().to_string().contains("lost its memory"));
            }
        }
    }

    #[test]
    fn what_could_not_be_read_back_is_not_saved() {
        let (_folder, path) = saved(&["first"]);
        let refusal = MemoryFiles::open(&path).unwrap().0.save(&"x".repeat(MAX_BYTES as usize)).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::FileTooLarge);
        assert_eq!(MemoryFiles::open(&path).unwrap().1.unwrap(), "first");
    }
}
