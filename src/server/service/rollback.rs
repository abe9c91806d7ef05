//! Keeps a store that has gone back in time from spending a link twice.
//!
//! The proof that it has is a checkpoint of ours that the log does not hold, from a client or from this node's own
//! memory. The store then has every session await a restore, and each logs one as it is loaded.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::task::block_in_place;

use super::Service;
use super::history::History;
use super::loaded::Loaded;
use super::readers::Account;
use crate::api::Problem;
use crate::kernel::game::Viewer;
use crate::kernel::{Command, SessionCommand, SessionId};
use crate::proof::{Checkpoint, Hash};
use crate::server::store::{Store, StoreError};

pub const RESTORED: Command = Command::Session(SessionCommand::Restored {});
/// How often a proof is weighed again because another node has written to its session meanwhile.
const MAX_RACES: usize = 32;

/// Where a log ended when this node last showed it.
#[derive(Clone, Copy)]
pub struct Shown {
    pub size: u64,
    pub last_leaf: Option<Hash>,
    pub restored_at: Option<u64>,
}

impl Shown {
    /// Whether the store still has that last event. Events hold their times, so no other history ends in the same one.
    pub fn is_in(&self, store: &dyn Store, session: SessionId) -> Result<bool, StoreError> {
        let last = store.events(session, self.size - 1..self.size)?;
        Ok(last.first().map(|raw| Hash::of_leaf(raw)) == self.last_leaf)
    }
}

impl Loaded {
    /// Takes the proof that events were lost from a history whose latest restore was at `restored_at`. Says whether
    /// that is news: a later restore in this log explains it.
    pub fn take_proof(&mut self, store: &dyn Store, restored_at: Option<u64>) -> Result<bool, StoreError> {
        if restored_at < self.session().restored_at || store.awaits_restore(self.id)? {
            return Ok(false);
        }
        store.declare_rollback(Some((self.id, self.head.tree.size())))?;
        tracing::error!(
            "the store has gone back in time, so every session logs a restore and replaces its seed chains"
        );
        Ok(true)
    }

    /// Logs the restore that the store awaits. Its time is after that of any restore before it, lost ones included.
    pub fn restore_if_due(&mut self, now: u64) {
        if std::mem::take(&mut self.is_restore_due) {
            let after = self.session().restored_at.max(self.lost_restore_at).map_or(0, |time| time + 1);
            self.author.submit_as_server(RESTORED, now.max(after)).expect("an open session takes a restore");
            self.collect_settled();
        }
    }
}

impl Service {
    /// Says whether the log holds a checkpoint that a client kept. The signature is the only credential it needs.
    pub async fn show_checkpoint(&self, session: SessionId, note: &str) -> Result<bool, Problem> {
        let key = self.key().verifier();
        let (checkpoint, restored_at) = Checkpoint::open_restored(note, key)
            .ok()
            .filter(|(checkpoint, _)| checkpoint.origin == session.origin(key.name()) && checkpoint.size > 0)
            .ok_or_else(|| {
                Problem::invalid_request("`checkpoint` is not one that this server signed for this session")
            })?;

        let store = Arc::clone(&self.0.store);
        let look = move |loaded: &mut Loaded| -> Result<(History, Shown, Arc<Account>), Problem> {
            Ok((loaded.history(&store), loaded.shown(), loaded.reads().account(Viewer::Public)))
        };
        let ((mut history, shown, account), store) =
            (self.run_in_task(session, look).await?, Arc::clone(&self.0.store));
        let compare = move || {
            // On a shared store, this node's own state may be of the history that was lost.
            let is_current = !store.is_shared() || shown.is_in(&*store, session)?;
            Ok((is_current, is_current && history.holds(&checkpoint)?))
        };
        match self.run_charged(account, compare).await? {
            (_, true) => return Ok(true),
            (false, _) => {
                self.0.registry.reload(session).await;
                return Box::pin(self.show_checkpoint(session, note)).await;
            }
            _ => {}
        }
        for _ in 0..MAX_RACES {
            let store = Arc::clone(&self.0.store);
            let weigh = move |loaded: &mut Loaded| {
                loaded.lost_restore_at = loaded.lost_restore_at.max(restored_at);
                Ok(block_in_place(|| loaded.take_proof(&*store, restored_at)))
            };
            match self.run_in_task(session, weigh).await? {
                Err(StoreError::Conflict) => {}
                Ok(true) => {
                    // The store would refuse their next writes anyway. This has their players told at once.
                    join_all(self.0.registry.sessions().into_iter().map(|id| self.0.registry.reload(id)))
                        .await;
                    return Ok(false);
                }
                explained => return Ok(explained?),
            }
        }
        Err(StoreError::Conflict.into())
    }
}
