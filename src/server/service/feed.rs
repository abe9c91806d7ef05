//! The live feed of a session's events, as its reader pulls it. A reader that stalls only falls behind.

use std::sync::Arc;

use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use tokio::sync::watch;

use super::audience::{Chunk, Tail, write_event};
use super::history::Log;
use super::loaded::Loaded;
use super::readers::Account;
use super::streams::merge;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::EventTokens;

/// Few, because a stalled reader holds on to its last read.
const EVENTS_PER_READ: u64 = 8;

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
