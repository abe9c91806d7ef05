//! The default store: a data folder that holds everything twice.
//!
//! A commit is durable once it is in the [`journal`]. [`logs`] serves it from memory until a flush has moved it
//! into sled, which is read from, and into the [`archive`], which stands in while sled is rebuilt.
//!
//! | Job | Files |
//! |---|---|
//! | Committing and flushing | [`engine`], [`journal`], [`mark`], [`logs`], [`flush`], [`upkeep`] |
//! | The two copies | [`packs`], [`cache`] and [`records`] in sled; [`archive`] |
//! | Reading, starting, mending, deleting | [`reading`], [`opening`], [`recovery`], [`repair`], [`damage`], [`deletion`] |
//! | The format, and telling a copied folder | [`layout`], [`identity`] |
//! | The disk and the threads | [`volume`], [`local`], [`database`], [`workers`] |

mod archive;
mod cache;
mod damage;
mod database;
mod deletion;
mod engine;
mod flush;
mod identity;
mod journal;
mod layout;
mod local;
mod logs;
mod mark;
mod opening;
mod packs;
mod reading;
mod records;
mod recovery;
mod repair;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
mod upkeep;
mod volume;
mod workers;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use self::engine::{Engine, Tuning};
use self::layout::{ARCHIVE_FOLDER, MARK_FILE, SLED_FOLDER};
use self::local::LocalVolume;
use self::volume::File;
use self::workers::Workers;
use super::{Access, Health, Listing, OpenError, SessionEntry, Store, StoreError, Write};
use crate::files::{create_private_folder, sync_folder};
use crate::kernel::SessionId;

pub struct FolderStore {
    /// None if the store is opened only to read.
    workers: Option<Workers>,
    engine: Arc<Engine>,
    /// Keeps a server from starting under a reader.
    _lock: Option<Arc<dyn File>>,
}

pub fn exists(folder: &Path) -> bool {
    let journals = journal::FILE_NAMES.iter().flatten();
    [SLED_FOLDER, ARCHIVE_FOLDER, MARK_FILE].iter().chain(journals).any(|name| folder.join(name).exists())
}

impl FolderStore {
    pub fn open(folder: &Path, verifier_key: &str, access: Access) -> Result<Self, OpenError> {
        Self::open_tuned(folder, verifier_key, access, Tuning::SHIPPED)
    }

    fn open_tuned(
        folder: &Path,
        verifier_key: &str,
        access: Access,
        tuning: Tuning,
    ) -> Result<Self, OpenError> {
        let failed = |error| OpenError::Unavailable(format!("{}: {error}", folder.display()));
        let is_read_only = access == Access::Read;
        if !is_read_only {
            create_private_folder(folder).map_err(failed)?;
        }
        let volume = LocalVolume { folder: folder.canonicalize().map_err(failed)?, is_read_only };
        if !is_read_only {
            // The parent may be closed to us, but then we did not make the folder.
            volume.folder.parent().map(sync_folder);
        }
        let (engine, _lock) = opening::open(Arc::new(volume), folder, verifier_key, access, tuning)?;
        let engine = Arc::new(engine);
        let workers = (!is_read_only).then(|| Workers::start(&engine)).transpose().map_err(failed)?;
        Ok(Self { workers, engine, _lock })
    }

    fn workers(&self) -> Result<&Workers, StoreError> {
        self.workers.as_ref().ok_or_else(StoreError::read_only)
    }
}

impl Drop for FolderStore {
    fn drop(&mut self) {
        if self.workers.take().is_some() {
            self.engine
                .close()
                .inspect_err(|error| tracing::warn!(%error, "the journal was not flushed"))
                .ok();
        }
    }
}

impl Store for FolderStore {
    fn commit(&self, writes: &[Write]) -> Vec<Result<(), StoreError>> {
        let results = self.engine.commit(writes);
        if self.engine.is_flush_due.load(Ordering::Relaxed) {
            self.workers.iter().for_each(Workers::wake_flusher);
        }
        results.unwrap_or_else(|failure| vec![Err(failure); writes.len()])
    }

    fn size(&self, session: SessionId) -> Result<u64, StoreError> {
        Ok(self.engine.state.read().logs.size(session))
    }

    fn events(&self, session: SessionId, range: Range<u64>) -> Result<Vec<Vec<u8>>, StoreError> {
        self.engine.events(session, range)
    }

    fn cached(&self, session: SessionId, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>, StoreError> {
        Ok(self.engine.cached(session, keys))
    }

    fn cache_drops(&self) -> u64 {
        self.engine.state.read().cache_drops
    }

    fn sessions(
        &self,
        from: SessionId,
        limit: usize,
        which: Listing,
    ) -> Result<Vec<SessionEntry>, StoreError> {
        Ok(self.engine.sessions(from, limit, which))
    }

    fn delete(&self, session: SessionId) -> Result<(), StoreError> {
        self.workers()?.before_repairs(|| self.engine.delete(session))
    }

    fn declare_rollback(&self, proof: Option<(SessionId, u64)>) -> Result<(), StoreError> {
        self.engine.declare_rollback(proof)
    }

    fn awaits_restore(&self, session: SessionId) -> Result<bool, StoreError> {
        Ok(self.engine.state.read().logs.awaits_restore(session))
    }

    fn probe(&self) -> Result<(), StoreError> {
        if !self.workers()?.are_running() {
            return Err(StoreError::Unavailable(
                "one of its threads has stopped; start the server again".into(),
            ));
        }
        self.engine.probe()
    }

    fn health(&self) -> Health {
        self.engine.health()
    }

    fn inspect(&self) -> Result<Vec<String>, StoreError> {
        self.engine.inspect()
    }
}
