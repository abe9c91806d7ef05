//! What a reader gets of a session: an immutable copy of its last durable state.
//!
//! Taking one copies no game. The session's task copies a game only if it changes it while a reader still has it,
//! so a long read keeps as little as it needs.

use std::sync::{Arc, Weak};

use super::clock::{Clock, RUN_AFTER_VIEW_MS};
use super::history::History;
use super::loaded::Loaded;
use super::reads::Reads;
use crate::kernel::game::Viewer;
use crate::kernel::{Ahead, AnyGame, Games, Listed, Roster, Session};
use crate::server::store::Store;

pub struct SessionCopy {
    pub session: Arc<Session>,
    pub history: History,
    pub viewer: Viewer,
    /// The game that was asked for, if it has run ahead of the log.
    ahead: Option<Ahead>,
    clock: Clock,
    pub(super) reads: Arc<Reads>,
}

/// One game as its players see it. In real time that is ahead of the log.
pub struct GameCopy<G> {
    pub game: Arc<G>,
    /// How many events the log had.
    pub size: u64,
    pub roster: Roster,
    pub viewer: Viewer,
    /// When the server will act on the game's timer, in Unix milliseconds by the system's clock.
    pub deadline: Option<u64>,
}

/// A durable state, for watchers to copy without asking the task. It is weak, because the task must copy any
/// game that others hold. So it goes when the task starts on the next event, unless a reader still has it.
#[derive(Clone)]
pub struct Published {
    session: Weak<Session>,
    deadline: Option<u64>,
}

impl Published {
    pub fn new(session: &Arc<Session>, clock: &Clock, game: &dyn AnyGame) -> Self {
        Self { session: Arc::downgrade(session), deadline: clock.shown_deadline(session, game) }
    }

    /// None if the state is gone, or a token may have ended since `viewer` was admitted at `access`.
    pub fn copy<G: Listed>(&self, viewer: Viewer, access: u64) -> Option<GameCopy<G>> {
        let session = self.session.upgrade().filter(|session| session.access_changed_at == access)?;
        Some(GameCopy::new(&session, &session.games, viewer, self.deadline))
    }
}

impl<G: Listed> GameCopy<G> {
    fn new(session: &Session, games: &Games, viewer: Viewer, deadline: Option<u64>) -> Self {
        let (game, roster) = (Arc::clone(G::of(games)), session.roster.clone());
        Self { game, size: session.size, roster, viewer, deadline }
    }
}

/// Orders the states of one view: by the log's size, then by the ticks that have run since.
pub type Version = (u64, u64);

impl Loaded {
    /// `live` is the game to be read, if any.
    pub fn copy(
        &mut self,
        store: &Arc<dyn Store>,
        viewer: Viewer,
        live: Option<&'static dyn AnyGame>,
    ) -> SessionCopy {
        SessionCopy {
            history: self.history(store),
            session: Arc::clone(self.session()),
            viewer,
            ahead: self.author.ahead().filter(|ahead| Some(ahead.game) == live).cloned(),
            clock: self.clock,
            reads: Arc::clone(self.reads()),
        }
    }

    /// A client that polls a real-time game's view counts as watching it.
    pub fn note_view_of(&mut self, viewed: &'static dyn AnyGame) {
        if self.session().real_time().is_some_and(|(game, _)| game == viewed) {
            self.clock.keep_ticking(RUN_AFTER_VIEW_MS);
        }
    }
}

impl SessionCopy {
    pub(super) fn version(&self) -> Version {
        (self.session.size, self.ahead.as_ref().map_or(0, |ahead| ahead.ticks))
    }

    /// Lets go of the games.
    pub(super) fn into_history(self) -> History {
        self.history
    }

    /// Lets go of the other games.
    pub(super) fn into_game<G: Listed>(self) -> GameCopy<G> {
        let games = self.ahead.as_ref().map_or(&self.session.games, |ahead| &ahead.games);
        GameCopy::new(&self.session, games, self.viewer, self.clock.shown_deadline(&self.session, G::any()))
    }
}
