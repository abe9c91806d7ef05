//! The live streams, as their readers pull them. A reader that stalls only falls behind.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, watch};

use super::audience::{Chunk, Remark, Tail, write_event};
use super::copy::{GameCopy, SessionCopy};
use super::history::Log;
use super::loaded::Loaded;
use super::metrics::Counted;
use super::readers::Account;
use super::reads::Subject;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::game::Actor;
use crate::kernel::{EventTokens, Listed};

/// Keeps proxies from closing a quiet stream, and finds out when its reader has gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// Few, because a stalled reader holds on to its last read.
const EVENTS_PER_READ: u64 = 8;

/// Gives a game's message if that takes only microseconds. It then needs no reader thread, and is charged to nobody.
pub type Shortcut<G> = fn(&GameCopy<G>) -> Option<Chunk>;

struct Feed {
    service: Service,
    caller: Caller,
    tail: watch::Receiver<Tail>,
    /// The [`Tail::access`] at which the caller was last admitted.
    access: u64,
    tokens: EventTokens,
    account: Arc<Account>,
    next: u64,
}

impl Service {
    /// Every event from `from` on, as it is stored, with the messages of `others` between. After a fault it ends,
    /// and the reader resumes.
    pub async fn events(
        &self,
        caller: Caller,
        from: u64,
        mut others: Vec<BoxStream<'static, Chunk>>,
    ) -> Result<impl Stream<Item = Chunk> + use<>, Problem> {
        let (service, session) = (self.clone(), caller.session);
        let follow = move |loaded: &mut Loaded| {
            loaded.admit_reader(caller.token.as_deref())?;
            let viewer = loaded.viewer(caller.token.as_deref());
            let (tail, account) = (loaded.audience.follow_log(viewer)?, loaded.reads().account(viewer));
            let (access, tokens) = (loaded.session().access_changed_at, loaded.event_tokens());
            Ok(Feed { service, caller, tail, access, tokens, account, next: from })
        };
        let feed = self.run_in_task(session, follow).await?;
        others.push(stream::unfold(feed, |mut feed| async { Some((feed.next().await?, feed)) }).boxed());
        Ok(self.live(merge(others)))
    }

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

    /// Adds heartbeats, counts the stream, and ends it when the server drains.
    pub(super) fn live<S: Stream<Item = Chunk>>(&self, chunks: S) -> impl Stream<Item = Chunk> + use<S> {
        let state = (Box::pin(chunks), self.0.draining.subscribe(), Counted::new(&self.metrics().feeds_open));
        let chunks = stream::unfold(state, |(mut chunks, mut draining, counted)| async {
            let chunk = tokio::select! {
                chunk = tokio::time::timeout(HEARTBEAT, chunks.next()) => chunk.unwrap_or(Some(comment())),
                _ = draining.wait_for(|draining| *draining) => None,
            };
            Some((chunk?, (chunks, draining, counted)))
        });
        // Something at once, so that a proxy passes the headers on.
        stream::iter([comment()]).chain(chunks)
    }
}

/// The items of all the parts as they come, until one of the parts ends.
pub(super) fn merge<T>(parts: impl IntoIterator<Item = BoxStream<'static, T>>) -> impl Stream<Item = T> {
    let parts = parts.into_iter().map(|part| part.map(Some).chain(stream::iter([None])));
    stream::select_all(parts).take_while(|item| ready(item.is_some())).filter_map(ready)
}

fn comment() -> Chunk {
    Arc::from(*b":\n\n")
}

impl Feed {
    async fn next(&mut self) -> Option<Chunk> {
        let Tail { size, latest, .. } = loop {
            let has_news = |tail: &Tail| tail.size > self.next || tail.access != self.access;
            let tail = self.tail.wait_for(has_news).await.ok()?.clone();
            if std::mem::replace(&mut self.access, tail.access) != tail.access {
                self.service.copy(&self.caller).await.ok()?;
            }
            if tail.size > self.next {
                break tail;
            }
        };
        let (chunk, next) = match latest {
            Some((first, chunk)) if first == self.next => (chunk, size),
            _ => self.read_stored(size).await.ok()?,
        };
        self.next = next;
        Some(chunk)
    }

    async fn read_stored(&self, size: u64) -> Result<(Chunk, u64), Problem> {
        let (id, from, tokens) = (self.caller.session, self.next, self.tokens.clone());
        let store = Arc::clone(&self.service.0.store);
        let read = move || {
            let events = Log { store: &*store, id }.page(from..size.min(from + EVENTS_PER_READ))?;
            let mut chunk = Vec::new();
            events.iter().for_each(|(event, raw)| write_event(&mut chunk, event, raw, &tokens));
            Ok((chunk.into(), from + events.len() as u64))
        };
        self.service.wait_for_quota(&self.account).await;
        self.service.run_charged(Arc::clone(&self.account), read).await
    }
}
