//! A session as bytes, to save replaying its log.
//!
//! The kernel's part and each game's carry their own tag, a hash of the source that shapes them. So a release
//! that changes one part replays only that part.

use serde::{Deserialize, Serialize};

use super::game::Context;
use super::seeds::{NO_DRAW, Offer};
use super::{AnyGame, Event, GAMES, Games, Outcome, Session, Violation};
use crate::proof::encoding::blob::Blob;

const KERNEL_TAG: &str = env!("ASTRAGAL_SNAPSHOT_TAG_kernel");

/// A saved session. Every release reads this outer layer, so changing it costs each session one whole replay.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// How many events it covers.
    pub size: u64,
    /// The kernel's, then each game's.
    parts: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    tag: String,
    bytes: Blob,
}

impl Snapshot {
    pub fn of(session: &Session) -> Self {
        let kernel = postcard::to_stdvec(&session.clone().with_games(()));
        let kernel = (KERNEL_TAG, kernel.expect("a state holds nothing that postcard refuses"));
        let games = GAMES.iter().map(|game| (game.snapshot_tag(), game.save(&session.games)));
        let parts = std::iter::once(kernel)
            .chain(games)
            .map(|(tag, bytes)| Part { tag: tag.to_owned(), bytes: Blob(bytes) });
        Self { size: session.size, parts: parts.collect() }
    }

    /// The session, if this build can read every part.
    pub fn session(&self) -> Option<Session> {
        if GAMES.iter().any(|game| self.part(game.snapshot_tag()).is_none()) {
            return None;
        }
        let kernel: Session<()> = postcard::from_bytes(self.part(KERNEL_TAG)?).ok()?;
        let mut games = Games::set_up(&kernel.opening);
        self.load_games(&mut games).is_empty().then(|| kernel.with_games(games))
    }

    /// Starts to rebuild the parts that this build cannot read. `first` is the state after event 0.
    pub fn upgrade(&self, first: Session) -> Upgrade {
        let mut kept = first.games.clone();
        Upgrade { stale: self.load_games(&mut kept), kept, session: first }
    }

    /// Gives the games that it could not load.
    fn load_games(&self, games: &mut Games) -> Vec<&'static dyn AnyGame> {
        let is_stale = |game: &&dyn AnyGame| {
            self.part(game.snapshot_tag()).is_none_or(|saved| game.load(games, saved).is_err())
        };
        GAMES.iter().copied().filter(is_stale).collect()
    }

    fn part(&self, tag: &str) -> Option<&[u8]> {
        self.parts.iter().find(|part| part.tag == tag).map(|part| &*part.bytes.0)
    }

    /// As a release would have written it in which the kernel, or that game, was different.
    #[cfg(test)]
    pub fn outdate(&mut self, game: Option<&dyn AnyGame>) {
        let tag = game.map_or(KERNEL_TAG, |game| game.snapshot_tag());
        self.parts.iter_mut().find(|part| part.tag == tag).unwrap().tag.push('0');
    }
}

/// A replay of the events under a snapshot that runs only the kernel, and the games whose part was unreadable.
pub struct Upgrade {
    session: Session,
    stale: Vec<&'static dyn AnyGame>,
    /// Holds the other games, as they are after the last event.
    kept: Games,
}

impl Upgrade {
    /// Takes the next event of the server's own log. It compares outcomes, but checks no link or signature.
    pub fn follow(&mut self, event: &Event) -> Result<(), Violation> {
        if event.seq != self.session.size {
            return Err(Violation::differs("it is out of sequence", self.session.size, event.seq));
        }
        let is_run = |game: Option<&'static dyn AnyGame>| game.is_none_or(|game| self.stale.contains(&game));
        let (context, settlement) = (Context::of(event), event.settlement.as_deref());
        if is_run(event.command.game()) {
            let draws = &mut Offer::new(event.draw.as_ref().unwrap_or(&NO_DRAW), settlement);
            let outcomes = self.session.run(
                &self.stale,
                &context,
                event.tick,
                &event.command,
                draws,
                Some(&event.outcomes),
            )?;
            if !event.outcomes.iter().filter(|logged: &&Outcome| is_run(logged.game())).eq(&outcomes) {
                return Err(Violation::new("its outcomes are not those that the rules give"));
            }
        }
        self.session.count_event(&context, event.tick, event.draw.as_ref(), settlement);
        Ok(())
    }

    /// Call it after the snapshot's last event.
    pub fn finish(mut self) -> Session {
        for game in GAMES.iter().filter(|game| !self.stale.contains(game)) {
            game.adopt(&mut self.session.games, &mut self.kept);
        }
        self.session
    }
}

impl<G> Session<G> {
    fn with_games<H>(self, games: H) -> Session<H> {
        let Self {
            opening,
            opened_at,
            size,
            time,
            tick,
            closed,
            invite,
            access_changed_at,
            restored_at,
            roster,
            seeds,
            witnesses,
            games: _,
        } = self;
        Session {
            opening,
            opened_at,
            size,
            time,
            tick,
            closed,
            invite,
            access_changed_at,
            restored_at,
            roster,
            seeds,
            witnesses,
            games,
        }
    }
}
