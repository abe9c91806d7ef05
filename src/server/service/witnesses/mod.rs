//! The server's side of witnessed draws: who is present, how long a pledge waits, and who waits for it.
//!
//! A batch ends in at most one pledge. Once that is on disk its witnesses get news of it, and their answers come back
//! as messages, already checked. The next batch starts by settling it, so under load one write holds one pledge's
//! events and the next pledge. The task never waits for a witness, so reads go on.
//!
//! | File | Holds |
//! |---|---|
//! | `presence`, `allowance` | Who may be asked; and how long a seat's witness may keep the others waiting |
//! | `round` | The open pledge's answers and deadline |
//! | `waiting` | The commands that are in that pledge, or behind it |
//! | `connection`, `news` | One witness's stream; and what goes down it |

mod allowance;
mod connection;
mod news;
mod presence;
mod round;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

pub use self::connection::Connections;
pub use self::round::Checked;
pub use self::waiting::{Asker, Place, Wait, Waiting};
use super::Metrics;
use super::loaded::{Durable, Loaded};
use crate::kernel::{Accepted, Witness};

/// What one node knows of a session's witnesses, beyond the log.
#[derive(Default)]
pub struct Witnessing {
    presence: presence::Presence,
    round: Option<round::Round>,
    recent: news::Recent,
    /// The commands of each pledge that the current batch has settled.
    settled: Vec<(u64, Vec<Accepted>)>,
    /// Whether every command that this node has put into the latest pledge is a quick one.
    is_quick: bool,
}

impl Witnessing {
    /// Longest present first.
    pub fn present(&self) -> &[Witness] {
        &self.presence.present
    }

    /// Whether any stream is open.
    pub fn is_followed(&self) -> bool {
        self.presence.is_followed()
    }

    /// The uptime at which there is next something to do, if no message comes.
    pub fn next_due(&self, now: Duration) -> Option<Duration> {
        let deadline = self.round.as_ref().map(round::Round::deadline).filter(|deadline| *deadline > now);
        deadline.into_iter().chain(self.presence.next_return(now)).min()
    }
}

impl Loaded {
    /// Starts a batch: settles the open pledge if that is due, and works out who is present.
    pub fn hear_witnesses(&mut self, now: Duration) {
        self.settle_if_due(now);
        self.witnessing.presence.review(&self.author, now);
        self.hold_timers();
    }

    /// Ends a batch, once it is stored: times the pledge that it left open, and tells the witnesses.
    pub fn tell_witnesses(&mut self, durable: Option<&Arc<Durable>>, now: Duration, metrics: &Metrics) {
        self.follow_pledge(durable.map(Arc::as_ref), now, metrics);
        self.witnessing.presence.review(&self.author, now);
        self.hold_timers();
        if self.witnessing.is_followed() {
            self.witnessing.recent.add(durable);
            self.send_news();
            self.witnessing.presence.publish(self.author.session());
        } else {
            self.witnessing.recent = news::Recent::default();
        }
    }

    /// No player can be expected to move while nothing can be drawn.
    fn hold_timers(&mut self) {
        let (session, present) = (self.author.session(), self.witnessing.present());
        let is_away = |key| present.iter().all(|witness| witness.key != key);
        let is_held = session.pledge().is_some() || session.required().iter().copied().any(is_away);
        if self.clock.hold(session, is_held) {
            self.forget_views();
        }
    }
}

#[cfg(test)]
pub mod simulated;
