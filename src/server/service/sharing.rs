//! Showing one event of a private session to someone who may read nothing else of it.

use std::sync::Arc;

use super::copy::SessionCopy;
use super::history::History;
use super::kept::Keeper;
use super::reads::Subject;
use super::rewind::Past;
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::audit::Evidence;
use crate::kernel::game::Sequel;
use crate::kernel::{Listed, Opening, Roster};

/// A session, for a caller who may see the event that they asked for.
pub struct Showing {
    pub history: History,
    pub past: Past,
    pub opening: Opening,
    pub roster: Roster,
    /// The event whose token the caller has, if they may not read the whole session.
    pub shared: Option<u64>,
}

impl Service {
    /// Like [`Service::read_log`], but also for a caller whose event token opens event `seq`.
    pub async fn read_event<T: Send + 'static>(
        &self,
        caller: &Caller,
        seq: u64,
        read: impl FnOnce(Showing) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let token = caller.token.clone().unwrap_or_default();
        let keeper = Arc::clone(&self.0.keeper);
        let check_and_read = move |copy: SessionCopy, shared| {
            let showing = Showing::of(copy, keeper, shared);
            match shared {
                Some(shared) if !opens(&showing.history, (&token, shared), seq)? => {
                    Err(Problem::no_session())
                }
                _ => read(showing),
            }
        };
        self.read(caller, Subject::Event, check_and_read).await
    }

    /// Like [`Service::read_log`], with one game as the log leaves it.
    pub async fn read_log_of<G: Listed, T: Send + 'static>(
        &self,
        caller: &Caller,
        read: impl FnOnce(&G, Showing) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let keeper = Arc::clone(&self.0.keeper);
        let read = |copy: SessionCopy, _| {
            let game = Arc::clone(G::of(&copy.session.games));
            read(&game, Showing::of(copy, keeper, None))
        };
        self.read(caller, Subject::Session, read).await
    }
}

impl Showing {
    fn of(copy: SessionCopy, keeper: Arc<Keeper>, shared: Option<u64>) -> Self {
        let (opening, roster) = (copy.session.opening.clone(), copy.session.roster.clone());
        let past = Past { reads: Arc::clone(&copy.reads), keeper };
        Self { history: copy.into_history(), past, opening, roster, shared }
    }

    /// The latest checkpoint would tell how the game goes on, so a shared event gets the one that ends with it.
    pub fn evidence(&mut self, seq: u64) -> Result<Evidence, Problem> {
        if self.shared.is_some() {
            self.history.go_back(seq + 1)?;
        }
        self.history.evidence(seq)
    }
}

/// A token opens its own event, what amends or reveals that, and the seal that a reveal is checked against.
fn opens(history: &History, (token, shared): (&str, u64), wanted: u64) -> Result<bool, Problem> {
    if shared.max(wanted) >= history.size {
        return Ok(false);
    }
    let read = |seq| history.event(seq).map(|(event, _)| event);
    let own = read(shared)?;
    if !history.event_tokens.is_for(token, &own) {
        return Ok(false);
    }
    if wanted == shared || own.sequel() == Some(Sequel::Reveals(wanted)) {
        return Ok(true);
    }
    Ok(match read(wanted)?.sequel() {
        Some(Sequel::Reveals(seq)) => seq == shared,
        Some(Sequel::Amends(seq)) => seq == shared || read(seq)?.sequel() == Some(Sequel::Reveals(shared)),
        None => false,
    })
}
