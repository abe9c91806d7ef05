//! What all live streams share: heartbeats, and ending when one of their parts does or the server stops.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{self, BoxStream, Stream, StreamExt};

use super::Service;
use super::audience::Chunk;
use super::metrics::Counted;

/// Keeps proxies from closing a quiet stream, and finds out when its reader has gone.
const HEARTBEAT: Duration = Duration::from_secs(15);

impl Service {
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
