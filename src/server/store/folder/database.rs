//! sled, made to fail with an error. Left to itself it meets most damage with a panic, and can hang on a failed write.

use std::cell::Cell;
use std::fs::File;
use std::io::ErrorKind;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::volume::{self, Database, KeyChange, Keyed};
use crate::files::sync_folder;
use crate::server::store::StoreError;

/// sled evicts in batches, so it holds some two thousand pages more than this.
const CACHE_BYTES: u64 = 2 << 20;
/// A write that takes this long, and a second more for each megabyte, has hung.
const WRITE_PATIENCE: Duration = Duration::from_secs(20);
const LOCK_ATTEMPTS: u32 = 1000;
const LOCK_PAUSE: Duration = Duration::from_millis(5);

/// sled has one lock for the whole process, which a batch holds. So after one has hung, any call on any sled would too.
static HAS_HUNG_IN_A_BATCH: AtomicBool = AtomicBool::new(false);

pub struct Sled {
    /// It is None only while this value is being dropped.
    db: Option<sled::Db>,
    /// sled's own file. On Linux its `flush` does not sync it.
    file: File,
    /// The thread that hung may hold locks that any further call would wait for.
    has_hung: AtomicBool,
    temporary: Option<TempDir>,
}

impl Sled {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        require_no_hung_batch()?;
        let open = |name| File::options().write(true).open(folder.join(name));
        if let Ok(file) = open("db") {
            // A sled that was just dropped can keep its lock a moment longer, on a thread of its own.
            (0..LOCK_ATTEMPTS)
                .take_while(|_| file.try_lock().is_err())
                .for_each(|_| thread::sleep(LOCK_PAUSE));
            // A failed sync leaves bytes in the page cache that will never reach the disk.
            file.sync_all()?;
            volume::File::release_cache(&file);
        }
        // Without a flusher thread, sled writes only when told to, and so never reuses space behind our sync.
        let config = sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let db = Some(catching(|| config.open())?);
        let sled = Self { db, file: open("db")?, has_hung: AtomicBool::new(false), temporary: None };
        sled.sync()?;
        open("conf")?.sync_all()?;
        sync_folder(folder)?;
        Ok(sled)
    }

    /// Has the folder removed once sled is closed.
    pub fn removing(mut self, folder: TempDir) -> Self {
        self.temporary = Some(folder);
        self
    }

    fn db(&self) -> Result<&sled::Db, StoreError> {
        require_no_hung_batch()?;
        self.db.as_ref().filter(|_| !self.has_hung.load(Ordering::Relaxed)).ok_or_else(hung)
    }

    /// Makes the call on another thread, which is left behind if it hangs.
    fn write(
        &self,
        db: sled::Db,
        bytes: usize,
        call: impl FnOnce(sled::Db) -> sled::Result<()> + Send + 'static,
    ) -> Result<(), StoreError> {
        let (done, result) = mpsc::channel();
        thread::Builder::new().name("sled-write".into()).spawn(move || done.send(catching(|| call(db))))?;
        result.recv_timeout(WRITE_PATIENCE + Duration::from_secs(bytes as u64 >> 20)).unwrap_or_else(|_| {
            self.has_hung.store(true, Ordering::Relaxed);
            Err(hung())
        })
    }
}

impl Database for Sled {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let db = self.db()?;
        Ok(catching(|| db.get(key))?.map(|value| value.to_vec()))
    }

    fn first(&self, start: &[u8]) -> Result<Option<Keyed>, StoreError> {
        let db = self.db()?;
        Ok(catching(|| db.range(start..).next().transpose())?
            .map(|(key, value)| (key.to_vec(), value.to_vec())))
    }

    fn apply(&self, changes: Vec<KeyChange>) -> Result<(), StoreError> {
        let (mut batch, mut bytes) = (sled::Batch::default(), 0);
        for (key, value) in changes {
            bytes += key.len() + value.as_ref().map_or(0, Vec::len);
            match value {
                Some(value) => batch.insert(key, value),
                None => batch.remove(key),
            }
        }
        let applied = self.write(self.db()?.clone(), bytes, |db| db.apply_batch(batch));
        HAS_HUNG_IN_A_BATCH.fetch_or(self.has_hung.load(Ordering::Relaxed), Ordering::Relaxed);
        applied
    }

    fn sync(&self) -> Result<(), StoreError> {
        self.write(self.db()?.clone(), 0, |db| db.flush().map(drop))?;
        Ok(self.file.sync_data()?)
    }
}

impl Drop for Sled {
    /// sled writes as it closes.
    fn drop(&mut self) {
        let close = |db| {
            drop(db);
            Ok(())
        };
        self.db.take().map(|db| self.write(db, 0, close));
    }
}

fn require_no_hung_batch() -> Result<(), StoreError> {
    if HAS_HUNG_IN_A_BATCH.load(Ordering::Relaxed) {
        return Err(StoreError::Unavailable(
            "sled has hung, and is rebuilt once the server is started again".into(),
        ));
    }
    Ok(())
}

fn hung() -> StoreError {
    StoreError::Unavailable("a write to sled never ended".into())
}

thread_local! {
    static INSIDE_SLED: Cell<bool> = const { Cell::new(false) };
}

/// Calls sled. A panic becomes an error, and prints nothing, since the store reports the damage in its own words.
fn catching<T>(call: impl FnOnce() -> sled::Result<T>) -> Result<T, StoreError> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !INSIDE_SLED.get() {
                usual(info);
            }
        }));
    });
    INSIDE_SLED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    INSIDE_SLED.set(false);
    match result {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) if error.kind() != ErrorKind::UnexpectedEof => Err(error.into()),
        Ok(Err(error)) => Err(StoreError::Damaged(format!("sled cannot read its files ({error})"))),
        Err(_) => Err(StoreError::Damaged("sled cannot make sense of its files".into())),
    }
}
