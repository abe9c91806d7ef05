//! The live stream of one game: its states as they change, and what its players tell the watchers.

use std::future::ready;

use futures_util::stream::{self, Stream, StreamExt};
use tokio::sync::broadcast;
use tokio::sync::broadcast::error::RecvError;

use super::audience::{Chunk, Remark};
use super::copy::{GameCopy, SessionCopy};
use super::loaded::Loaded;
use super::reads::Subject;
use super::streams::merge;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::Listed;
use crate::kernel::game::Actor;

/// Gives a game's message if that takes only microseconds. It then needs no reader thread, and is charged to nobody.
pub type Shortcut<G> = fn(&GameCopy<G>) -> Option<Chunk>;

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
        let token = caller.token.clone();
        let subscribe = move |loaded: &mut Loaded| {
            loaded.admit_reader(token.as_deref())?;
            let viewer = loaded.viewer(token.as_deref());
            Ok((
                loaded.audience.watch(G::any(), viewer)?,
                loaded.reads().account(viewer),
                loaded.session().access_changed_at,
            ))
        };
        let ((mut changes, messages), account, access) = self.run_in_task(caller.session, subscribe).await?;
        changes.mark_changed();

        let messages = self.remarks(caller.clone(), access, messages);
        let start = (self.clone(), caller, account, changes, describe);
        let states =
            stream::unfold(start, move |(service, caller, account, mut changes, mut describe)| async move {
                changes.changed().await.ok()?;
                if let Some(shortcut) = shortcut {
                    let (copy, _) = service.take_copy(&caller, Subject::Stream(G::any())).await.ok()?;
                    let chunk = shortcut(&copy.into_game());
                    if chunk.is_some() {
                        return Some((chunk, (service, caller, account, changes, describe)));
                    }
                }
                service.wait_for_quota(&account).await;
                let read = move |copy: SessionCopy, _| Ok((describe(copy.into_game()), describe));
                let (chunk, describe) = service.read(&caller, Subject::Stream(G::any()), read).await.ok()?;
                Some((chunk, (service, caller, account, changes, describe)))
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
