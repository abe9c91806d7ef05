//! A data folder on the machine's file system.

use std::fs::{self, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use tempfile::TempDir;

use super::database::Sled;
use super::layout::{SCRATCH_FOLDER, SLED_FOLDER};
use super::volume::{Database, File, FileId, Volume};
use crate::files::{create_private_folder, sync_folder};
use crate::server::store::StoreError;

pub struct LocalVolume {
    pub folder: PathBuf,
    pub is_read_only: bool,
}

impl Volume for LocalVolume {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn File>>> {
        unless_missing(fs::File::open(self.folder.join(name)).map(|file| Arc::new(file) as _))
    }

    fn create(&self, name: &str) -> io::Result<Arc<dyn File>> {
        assert!(!self.is_read_only, "a store that is opened to read makes no file");
        let mut options = fs::File::options();
        Ok(Arc::new(
            options.read(true).write(true).create(true).truncate(false).open(self.folder.join(name))?,
        ))
    }

    fn id(&self, name: &str) -> io::Result<Option<FileId>> {
        unless_missing(fs::metadata(self.folder.join(name)).map(file_id))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.folder.join(from), self.folder.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        assert!(!self.is_read_only, "a store that is opened to read removes no file");
        let path = self.folder.join(name);
        unless_missing(if path.is_dir() { empty_folder(&path) } else { fs::remove_file(path) }).map(drop)
    }

    fn create_folder(&self, name: &str) -> io::Result<()> {
        let path = self.folder.join(name);
        if path.is_dir() { Ok(()) } else { fs::create_dir(path).and_then(|()| sync_folder(&self.folder)) }
    }

    fn sync_folder(&self, name: &str) -> io::Result<()> {
        sync_folder(&self.folder.join(name))
    }

    fn free_bytes(&self) -> io::Result<u64> {
        fs2::available_space(&self.folder)
    }

    fn open_sled(&self) -> Result<Box<dyn Database>, StoreError> {
        self.create_folder(SLED_FOLDER)?;
        Ok(Box::new(Sled::open(&self.folder.join(SLED_FOLDER))?))
    }

    /// The copy goes beside the original if it can, since the system's temporary folder may be small.
    fn open_sled_copy(&self) -> Result<Box<dyn Database>, StoreError> {
        let original = self.folder.join(SLED_FOLDER);
        let copy = if !self.is_read_only && self.free_bytes()? > 2 * fs::metadata(original.join("db"))?.len()
        {
            self.create_folder(SCRATCH_FOLDER)?;
            TempDir::new_in(self.folder.join(SCRATCH_FOLDER))?
        } else {
            TempDir::new()?
        };
        let inner = copy.path().join(SLED_FOLDER);
        create_private_folder(&inner).and_then(|()| copy_folder(&original, &inner)).map_err(|error| {
            StoreError::Unavailable(format!("cannot copy sled to {}: {error}", copy.path().display()))
        })?;
        Ok(Box::new(Sled::open(&inner)?.removing(copy)))
    }

    fn boot(&self) -> Option<u64> {
        let id = fs::read("/proc/sys/kernel/random/boot_id").ok()?;
        Some(crc32fast::hash(&id).into())
    }

    fn random(&self) -> [u8; 8] {
        rand::random()
    }
}

impl File for fs::File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }

    #[cfg(unix)]
    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::write_all_at(self, bytes, offset)
    }

    #[cfg(not(unix))]
    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self;
        file.seek(SeekFrom::Start(offset))?;
        io::Write::write_all(&mut file, bytes)
    }

    fn len(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn set_len(&self, bytes: u64) -> io::Result<()> {
        fs::File::set_len(self, bytes)
    }

    fn sync(&self) -> io::Result<()> {
        self.sync_data()
    }

    fn release_cache(&self) {
        #[cfg(target_os = "linux")]
        rustix::fs::fadvise(self, 0, None, rustix::fs::Advice::DontNeed).ok();
    }

    fn id(&self) -> io::Result<FileId> {
        self.metadata().map(file_id)
    }

    fn try_lock(&self, is_shared: bool) -> io::Result<bool> {
        match if is_shared { self.try_lock_shared() } else { fs::File::try_lock(self) } {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

fn file_id(metadata: Metadata) -> FileId {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    let born = metadata.created().ok().and_then(|born| born.duration_since(UNIX_EPOCH).ok());
    FileId { inode, born_ns: born.unwrap_or_default().as_nanos() as u64 }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// The folder itself stays if it cannot go, as when it is a link to another disk, or a mount point.
fn empty_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
    }
    fs::remove_dir(folder).ok();
    Ok(())
}

/// It copies no permissions, so that the copy of a read-only folder can be opened.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
        }
    }
    Ok(())
}
