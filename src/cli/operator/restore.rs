//! `astragal restore`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Pass, backup, count, require_stopped};
use crate::cli::data::StoreLocation;
use crate::kernel::audit::{Audit, Record, Records};
use crate::kernel::{Author, Event, Session, SessionId, Visibility};
use crate::proof::{Checkpoint, Frontier, Hash, SigningKey, VerifierKey};
use crate::server::service::{RESTORED, now};
use crate::server::store::{self, Access, Filler, Store, StoreError, StoreStatus};

const EXAMPLES: &str = "\
Examples:
  astragal restore /backups/astragal --data new-folder --key-file /safe/key
  astragal restore /backups/astragal/5f0c….jsonl";

/// Audit a backup, and put it into the store of a stopped server
///
/// Rolls made after the backup are lost, and their links may be public. So each open session logs `restored`, and
/// all its seed chains are replaced. A session that the store already holds is never overwritten.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Restore {
    /// A folder that `astragal backup` wrote, or one session's export
    #[arg(value_name = "BACKUP")]
    backup: PathBuf,
    #[command(flatten)]
    location: StoreLocation,
}

impl Restore {
    pub fn run(self) -> Result<ExitCode> {
        let key = Arc::new(self.location.key.read_key()?);
        let files = self.files().with_context(|| format!("cannot read {}", self.backup.display()))?;
        ensure!(!files.is_empty(), "{} holds no backup", self.backup.display());
        self.check_key(key.verifier())?;
        let store = &*store::open_in_any_status(
            &self.location.location(),
            &key.verifier().to_string(),
            Access::Write,
        )?;
        require_stopped(store)?;
        undo_unfinished(store)?;

        let (mut pass, mut events) = (Pass::new(files.len()), 0);
        for file in &files {
            match restore(file, store, &key) {
                Ok(size) => events += size,
                Err(error) if error.is::<StoreError>() => return Err(error),
                Err(error) => {
                    pass.fail(&format!("{}: {error:#}", file.display()));
                    undo_unfinished(store)?;
                }
            }
            pass.advance();
        }
        let mut summary = format!(
            "Restored {} and {}.",
            count(files.len() - pass.failures, "session"),
            count(events, "event")
        );
        if pass.failures > 0 {
            summary += &format!(" Left out {}.", count(pass.failures, "file"));
        }
        pass.finish(&summary)
    }

    /// A new store is bound to its key for good, so the wrong one is refused before that.
    fn check_key(&self, ours: &VerifierKey) -> Result<()> {
        let named = match File::open(&self.backup).ok().filter(|_| self.backup.is_file()) {
            Some(export) => Records::open(export).ok().map(|(header, _)| header.key),
            None => std::fs::read_to_string(self.backup.join(backup::KEY_FILE)).ok(),
        };
        if let Some(named) = named.and_then(|named| named.parse::<VerifierKey>().ok()) {
            ensure!(
                named == *ours,
                "the backup belongs to the key {named}, not to {ours}; name its own key file with --key-file"
            );
        }
        Ok(())
    }

    fn files(&self) -> std::io::Result<Vec<PathBuf>> {
        if !self.backup.metadata()?.is_dir() {
            return Ok(vec![self.backup.clone()]);
        }
        Ok(backup::files_in(&self.backup)?
            .into_iter()
            .filter(|file| file.is_current)
            .map(|file| file.path)
            .collect())
    }
}

fn undo_unfinished(store: &dyn Store) -> Result<()> {
    match StoreStatus::of(store)? {
        StoreStatus::Restoring(session) => {
            Ok(store.delete(session).and_then(|()| StoreStatus::Ready.set(store))?)
        }
        status => Ok(status.require_ready()?),
    }
}

/// Gives the number of events in the file.
fn restore(file: &Path, store: &dyn Store, key: &Arc<SigningKey>) -> Result<u64> {
    let audit = Audit::new().with_key(key.verifier().clone()).allow_restores(true).with_any_game();
    let (note, auditor) = audit.read(File::open(file)?, |_, _| {})?;
    let (session, root) = (auditor.finish()?, Checkpoint::open(&note, key.verifier())?.root);
    let id = session.opening.origin.rsplit('/').next().and_then(|id| id.parse().ok());
    let id = id.context("its origin does not end in a session's id")?;
    if store.size(id)? > 0 {
        let advice = "to replace it, first run `astragal admin delete`";
        ensure!(was_restored(store, id, session)?, "the store already holds this session; {advice}");
        return Ok(session.size);
    }

    StoreStatus::Restoring(id).set(store)?;
    let mut filler = Filler::new(store, id, session.opening.visibility == Visibility::Public);
    ensure!(copy_events(file, &mut filler)? == root, "it changed while it was being restored");
    // A closed session never draws again, and takes no more events.
    if !session.closed {
        let mut author = Author::resume(session.clone(), Arc::clone(key), rand::make_rng());
        author.submit_as_server(RESTORED, now()).map_err(crate::api::Problem::from)?;
        author.take_events().iter().try_for_each(|event| filler.push(event.encode()))?;
    }
    filler.flush()?;
    StoreStatus::Ready.set(store)?;
    Ok(session.size)
}

/// Whether an earlier run, perhaps one that was interrupted later on, already did this session.
fn was_restored(store: &dyn Store, id: SessionId, session: &Session) -> Result<bool, StoreError> {
    if session.closed {
        return Ok(store.size(id)? == session.size);
    }
    let next = store.events(id, session.size..session.size + 1)?.pop();
    Ok(next.is_some_and(|raw| Event::decode(&raw).is_ok_and(|event| event.command == RESTORED)))
}

/// Gives the root of what it copied.
fn copy_events(file: &Path, filler: &mut Filler) -> Result<Hash> {
    let mut tree = Frontier::default();
    for record in Records::open(File::open(file)?)?.1 {
        if let Record::Event(entry) = record? {
            let raw = entry.event.encode();
            tree.push(Hash::of_leaf(&raw), |_, _| {});
            filler.push(raw)?;
        }
    }
    Ok(tree.root())
}
