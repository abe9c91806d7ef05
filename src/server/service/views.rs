//! Views that are the same for everyone. A large one is built once for a state, however many ask for it.

use std::sync::Arc;

use futures_util::stream::{self, Stream};
use parking_lot::Mutex;
use serde::Serialize;

use super::copy::{GameCopy, SessionCopy, Version};
use super::kept::Kept;
use super::reads::{Admitted, Subject};
use super::{Caller, Service};
use crate::api::Problem;
use crate::kernel::Listed;
use crate::kernel::audit::export::write_line;
use crate::kernel::game::Viewer;

/// A smaller view is cheaper to build again than to keep. A larger one is sent in pieces of this size.
const PIECE_BYTES: usize = 64 << 10;
const VIEWS_PER_SESSION: usize = 8;

/// A view's JSON.
pub enum Encoded {
    Small(Vec<u8>),
    Large(Download),
}

/// A large view on its way to one reader. It has no copy of its own, so a reader that stalls holds no memory.
pub struct Download(Arc<Kept>);

/// The latest large form of one view. Whoever builds the view holds the lock, so that others wait for the result.
type Slot = Arc<tokio::sync::Mutex<Option<(Version, Arc<Kept>)>>>;

/// One session's views by name, the most recently wanted last.
#[derive(Default)]
pub struct Views(Mutex<Vec<(String, Slot)>>);

impl Views {
    fn slot(&self, name: String) -> Slot {
        let mut slots = self.0.lock();
        let slot = slots.extract_if(.., |(other, _)| *other == name).next().unwrap_or_default().1;
        if slots.len() == VIEWS_PER_SESSION {
            slots.remove(0);
        }
        slots.push((name, Arc::clone(&slot)));
        slot
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

impl Download {
    pub fn length(&self) -> usize {
        self.0.length
    }

    /// It ends in an error if the server had to free the view before the reader took all of it.
    pub fn pieces(self) -> impl Stream<Item = Result<Vec<u8>, Problem>> {
        stream::iter((0..self.0.length).step_by(PIECE_BYTES).map(move |start| {
            let bytes = self.0.get().ok_or_else(|| Problem::overloaded("the view was read too slowly"))?;
            Ok(bytes[start..bytes.len().min(start + PIECE_BYTES)].to_vec())
        }))
    }
}

impl Service {
    /// A view of one game that is shared between callers, so `build` always gets the public as its viewer. `name`
    /// must tell it from the game's other views, and so hold any query.
    pub async fn public_view<G: Listed, T: Serialize>(
        &self,
        caller: &Caller,
        name: &str,
        build: impl FnOnce(GameCopy<G>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<Encoded, Problem> {
        let build = |copy: SessionCopy| build(GameCopy { viewer: Viewer::Public, ..copy.into_game() });
        self.shared_view(caller, Subject::Game(G::any()), format!("{}/{name}", G::NAME), build).await
    }

    pub(super) async fn shared_view<T: Serialize>(
        &self,
        caller: &Caller,
        subject: Subject,
        name: String,
        build: impl FnOnce(SessionCopy) -> Result<T, Problem> + Send + 'static,
    ) -> Result<Encoded, Problem> {
        let (service, caller) = (self.clone(), caller.clone());
        self.detach(async move {
            let Admitted { mut copy, turn, arrived_at, .. } = service.admit(&caller, subject).await?;
            let mut slot = copy.reads.views.slot(name).lock_owned().await;
            // Any state since the read arrived will do, so a whole queue of reads shares the next one built.
            if let Some((_, kept)) =
                slot.as_ref().filter(|(built, kept)| *built >= arrived_at && kept.get().is_some())
            {
                return Ok(Encoded::Large(Download(Arc::clone(kept))));
            }
            *slot = None;
            let (_stop, version, keeper) =
                (copy.history.stop_when_dropped(), copy.version(), Arc::clone(&service.0.keeper));
            let encode = move || {
                let mut bytes = Vec::new();
                write_line(&mut bytes, &build(copy)?);
                if bytes.len() <= PIECE_BYTES {
                    return Ok(Encoded::Small(bytes));
                }
                let (_, kept) = slot.insert((version, keeper.keep(bytes)));
                Ok(Encoded::Large(Download(Arc::clone(kept))))
            };
            service.0.readers.run(turn, encode).await?
        })
        .await
    }
}
