//! Those who follow one session live. None of them can make it wait, or hold more of its memory by being slow.

use std::sync::Arc;

use serde::Serialize;
use tokio::sync::{broadcast, watch};

use super::clock::Clock;
use super::copy::Published;
use super::loaded::Durable;
use super::presence::Presence;
use crate::api::Problem;
use crate::kernel::game::Viewer;
use crate::kernel::{AnyGame, Author, Event, EventTokens, Rendering};
use crate::proof::SigningKey;

const MAX_FEEDS: usize = 1000;
const MAX_STREAMS_PER_GAME: usize = 64;
/// A watcher who is further behind misses the oldest.
const MESSAGES_QUEUED: usize = 16;

/// Server-sent events, ready for the wire.
pub type Chunk = Arc<[u8]>;

/// The end of the log. A feed that has kept up sends `latest`; one that has not reads the store.
#[derive(Clone, Default)]
pub struct Tail {
    pub size: u64,
    /// The last write's events, and the number of the first.
    pub latest: Option<(u64, Chunk)>,
    /// Changes whenever a token may have ended.
    pub access: u64,
}

/// A game's latest change.
#[derive(Clone, Default)]
pub struct Change {
    /// How many ticks the game was ahead of the log.
    ticks: u64,
    /// None if nobody watches, or the game has run ahead of the log.
    pub state: Option<Published>,
}

/// What a player tells a game's watchers without logging it.
#[derive(Clone)]
pub struct Remark {
    pub chunk: Chunk,
    /// The [`Tail::access`] at which it was made.
    pub access: u64,
}

#[derive(Default)]
pub struct Audience {
    tail: watch::Sender<Tail>,
    watchers: Vec<Watchers>,
    pub presence: Presence,
}

/// The streams that are open on one game. Each is told that the game has changed, and then reads it.
struct Watchers {
    game: &'static dyn AnyGame,
    changes: watch::Sender<Change>,
    messages: broadcast::Sender<Remark>,
}

impl Audience {
    pub fn is_empty(&self) -> bool {
        self.tail.is_closed() && self.watchers.iter().all(|watchers| watchers.changes.is_closed())
    }

    pub fn watches(&self, game: &'static dyn AnyGame) -> bool {
        self.watchers_of(game).is_some_and(|watchers| !watchers.changes.is_closed())
    }

    pub fn follow_log(&self, viewer: Viewer) -> Result<watch::Receiver<Tail>, Problem> {
        check_room(self.tail.receiver_count(), MAX_FEEDS, viewer, "event feeds")?;
        Ok(self.tail.subscribe())
    }

    /// Gives a signal of the game's changes, and the players' messages.
    pub fn watch(
        &mut self,
        game: &'static dyn AnyGame,
        viewer: Viewer,
    ) -> Result<(watch::Receiver<Change>, broadcast::Receiver<Remark>), Problem> {
        if self.watchers_of(game).is_none() {
            let (changes, messages) = (watch::Sender::default(), broadcast::Sender::new(MESSAGES_QUEUED));
            self.watchers.push(Watchers { game, changes, messages });
        }
        let Watchers { changes, messages, .. } = self.watchers_of(game).expect("they were just added");
        check_room(changes.receiver_count(), MAX_STREAMS_PER_GAME, viewer, "frame streams")?;
        Ok((changes.subscribe(), messages.subscribe()))
    }

    pub fn tell_watchers(&self, game: &'static dyn AnyGame, message: Remark) {
        self.watchers_of(game).map(|watchers| watchers.messages.send(message));
    }

    /// Tells the feeds how far the stored log now reaches, and wakes the watchers of each game that may have changed.
    pub fn announce(&self, author: &Author, clock: &Clock, key: &Arc<SigningKey>, durable: Option<&Durable>) {
        let (session, known) = (author.session(), self.tail.borrow().size);
        let written = durable.map_or(&[][..], |durable| &durable.events);
        let first = session.size - written.len() as u64;
        for Watchers { game, changes, .. } in &self.watchers {
            let ticks = author.ahead().filter(|ahead| ahead.game == *game).map_or(0, |ahead| ahead.ticks);
            // The session's own commands can end a watcher's token. Events before `first` are another node's.
            let matters = |(event, _): &(Event, _)| event.concerns(*game) || event.command.game().is_none();
            if changes.borrow().ticks != ticks || known != first || written.iter().any(matters) {
                let state =
                    (ticks == 0 && !changes.is_closed()).then(|| Published::new(session, clock, *game));
                changes.send_replace(Change { ticks, state });
            }
        }
        if known == session.size {
            return;
        }
        let latest = (!written.is_empty() && !self.tail.is_closed()).then(|| {
            let (mut chunk, tokens) = (Vec::new(), EventTokens::new(key, session));
            written.iter().for_each(|(event, raw)| write_event(&mut chunk, event, raw, &tokens));
            (first, chunk.into())
        });
        self.tail.send_replace(Tail { size: session.size, latest, access: session.access_changed_at });
    }

    fn watchers_of(&self, game: &'static dyn AnyGame) -> Option<&Watchers> {
        self.watchers.iter().find(|watchers| watchers.game == game)
    }
}

/// The event's token stands outside its data, which stays the very line that an export has.
pub fn write_event(chunk: &mut Vec<u8>, event: &Event, raw: &[u8], tokens: &EventTokens) {
    let token = tokens.of(event).map(|token| format!("\ntoken: {token}")).unwrap_or_default();
    write_message(chunk, &format!("id: {}{token}", event.seq), &Rendering::new(event, raw));
}

/// One named message of a stream.
pub fn message(name: &str, data: &impl Serialize) -> Chunk {
    let mut chunk = Vec::new();
    write_message(&mut chunk, &format!("event: {name}"), data);
    chunk.into()
}

fn write_message(chunk: &mut Vec<u8>, heading: &str, data: &impl Serialize) {
    chunk.extend(heading.bytes().chain(*b"\ndata: "));
    crate::kernel::audit::export::write_line(chunk, data);
    chunk.push(b'\n');
}

/// Half of the places are kept for members, so that spectators cannot crowd them out.
pub fn check_room(open: usize, limit: usize, viewer: Viewer, what: &str) -> Result<(), Problem> {
    let detail = match viewer {
        Viewer::Player(_) if open >= limit => format!("this session has its {limit} {what} open; close one"),
        Viewer::Public if open >= limit / 2 => {
            format!("this session has no room for more spectators' {what}")
        }
        _ => return Ok(()),
    };
    Err(Problem::new(429, "too_many_feeds", detail).retry_in(5))
}
