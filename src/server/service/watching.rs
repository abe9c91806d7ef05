//! The live stream of one game: its states as they change, and what its players tell the watchers.

use std::future::ready;
use std::sync::Arc;

use futures_util::stream::{self, Stream, StreamExt};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, watch};

use super::audience::{Change, Chunk, Remark};
use super::copy::{GameCopy, SessionCopy};
use super::loaded::Loaded;
use super::readers::Account;
use super::reads::Subject;
use super::streams::merge;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::Listed;
use crate::kernel::game::{Actor, Viewer};

/// Gives a game's message if that takes only microseconds. It then needs no reader thread, and is charged to nobody.
pub type Shortcut<G> = fn(&GameCopy<G>) -> Option<Chunk>;

struct Watcher {
    service: Service,
    caller: Caller,
    /// Who the caller was at their last copy from the task, and the session's `access_changed_at` then.
    admitted: Option<(Viewer, u64)>,
    account: Arc<Account>,
    changes: watch::Receiver<Change>,
}

impl Watcher {
    /// The game as of its latest change, or later.
    async fn copy<G: Listed>(&mut self) -> Result<GameCopy<G>, Problem> {
        let published = self.changes.borrow_and_update().state.clone();
        if let Some((state, (viewer, access))) = published.zip(self.admitted)
            && let Some(copy) = state.copy(viewer, access)
        {
            return Ok(copy);
        }
        let (copy, _) = self.service.take_copy(&self.caller, Subject::Stream(G::any())).await?;
        self.admitted = Some((copy.viewer, copy.session.access_changed_at));
        Ok(copy.into_game())
    }
}

impl Service {
    /// What `describe` makes of a game, at once and after it changes, with the messages of its players between. A
    /// reader that falls behind skips states. A real-time game runs for as long as such a stream is open.
    pub async fn watch<G: Listed, D: FnMut(GameCopy<G>) -> Option<Chunk> + Send + 'static>(
        &self,
        caller: Caller,
        describe: D,
    ) -> Result<impl Stream<Item = Chunk> + use<G, D>, Problem> {
        self.watch_with_shortcut(caller, None, describe).await
    }

    /// Like [`Service::watch`], but asks `shortcut` first.
    pub async fn watch_with_shortcut<G: Listed, D: FnMut(GameCopy<G>) -> Option<Chunk> + Send + 'static>(
        &self,
        caller: Caller,
        shortcut: Option<Shortcut<G>>,
        describe: D,
    ) -> Result<impl Stream<Item = Chunk> + use<G, D>, Problem> {
        let service = self.clone();
        let (session, remarks_caller) = (caller.session, caller.clone());
        let subscribe = move |loaded: &mut Loaded| {
            loaded.admit_reader(caller.token.as_deref())?;
            let (viewer, access) =
                (loaded.viewer(caller.token.as_deref()), loaded.session().access_changed_at);
            let (mut changes, messages) = loaded.audience.watch(G::any(), viewer)?;
            changes.mark_changed();
            let account = loaded.reads().account(viewer);
            Ok((Watcher { service, caller, admitted: None, account, changes }, messages, access))
        };
        let (watcher, messages, access) = self.run_in_task(session, subscribe).await?;

        let messages = self.remarks(remarks_caller, access, messages);
        let states = stream::unfold((watcher, describe), move |(mut watcher, mut describe)| async move {
            watcher.changes.changed().await.ok()?;
            if let Some(shortcut) = shortcut {
                let chunk = shortcut(&watcher.copy().await.ok()?);
                if chunk.is_some() {
                    return Some((chunk, (watcher, describe)));
                }
            }
            let Watcher { service, caller, account, .. } = &watcher;
            service.wait_for_quota(account).await;
            let read = move |copy: SessionCopy, _| Ok((describe(copy.into_game()), describe));
            let (chunk, describe) = service.read(caller, Subject::Stream(G::any()), read).await.ok()?;
            Some((chunk, (watcher, describe)))
        });
        // Either part ends when the caller's token does, and the whole stream with it.
        Ok(self.live(merge([states.boxed(), messages.boxed()]).filter_map(ready)))
    }

    /// The players' messages, with None where some were missed. `access` is that at which the caller was admitted.
    fn remarks(
        &self,
        caller: Caller,
        access: u64,
        remarks: broadcast::Receiver<Remark>,
    ) -> impl Stream<Item = Option<Chunk>> + use<> {
        stream::unfold(
            (self.clone(), caller, access, remarks),
            |(service, caller, access, mut remarks)| async move {
                let (chunk, now) = match remarks.recv().await {
                    Ok(Remark { chunk, access }) => (Some(chunk), access),
                    Err(RecvError::Lagged(_)) => (None, access),
                    Err(RecvError::Closed) => return None,
                };
                if now != access {
                    service.copy(&caller).await.ok()?;
                }
                Some((chunk, (service, caller, now, remarks)))
            },
        )
    }

    /// Passes a member's message to those who watch a game. Nothing is logged.
    pub async fn tell_watchers<G: Listed>(
        &self,
        caller: Caller,
        message: impl FnOnce(Actor) -> Chunk + Send + 'static,
    ) -> Result<(), Problem> {
        let tell = move |loaded: &mut Loaded| {
            let chunk = message(loaded.admit_member(caller.token.as_deref())?);
            loaded
                .audience
                .tell_watchers(G::any(), Remark { chunk, access: loaded.session().access_changed_at });
            Ok(())
        };
        self.run_in_task(caller.session, tell).await
    }
}
