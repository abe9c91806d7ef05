//! Reading a session without holding up its commands: take a copy, wait for a turn, and work on another thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;

use super::copy::{GameCopy, SessionCopy, Version};
use super::history::History;
use super::loaded::Loaded;
use super::readers::{Account, TURNS_PER_SESSION, Turn};
use super::rewind::Stops;
use super::views::Views;
use super::{Caller, Service, quota};
use crate::api::Problem;
use crate::kernel::game::{Actor, Viewer};
use crate::kernel::{AnyGame, EventTokens, Listed};

/// What one session's readers share.
pub struct Reads {
    turns: Arc<Semaphore>,
    /// By member. The spectators' is under None.
    accounts: Mutex<BTreeMap<Option<Actor>, Arc<Account>>>,
    pub views: Views,
    pub stops: Mutex<Stops>,
}

impl Reads {
    pub fn account(&self, viewer: Viewer) -> Arc<Account> {
        let member = if let Viewer::Player(player) = viewer { Some(player) } else { None };
        Arc::clone(
            self.accounts.lock().entry(member).or_insert_with(|| Account::new(Arc::clone(&self.turns))),
        )
    }
}

impl Loaded {
    pub fn reads(&mut self) -> &Arc<Reads> {
        self.reads.get_or_insert_with(|| {
            let (accounts, views, stops) = Default::default();
            Arc::new(Reads { turns: Arc::new(Semaphore::new(TURNS_PER_SESSION)), accounts, views, stops })
        })
    }

    pub fn forget_views(&self) {
        self.reads.as_ref().inspect(|reads| reads.views.clear());
    }
}

/// What a read is of. That decides whom it admits, and what its copy holds.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    /// The logged state, or the log.
    Session,
    /// One game as its players see it.
    Game(&'static dyn AnyGame),
    /// The same, for a stream that is open on that game.
    Stream(&'static dyn AnyGame),
    /// One event. It also admits whoever claims to have an event's token, which the read must then check.
    Event,
}

/// A read whose turn has come.
pub(super) struct Admitted {
    pub copy: SessionCopy,
    pub turn: Turn,
    /// The session's version when the read arrived. No answer may be older.
    pub arrived_at: Version,
    /// The event whose token the caller claims to have, if they may not read the whole session.
    pub shared: Option<u64>,
}

impl Service {
    /// For a few facts that take no work to give. Anything more goes through one of the reads below.
    pub async fn copy(&self, caller: &Caller) -> Result<SessionCopy, Problem> {
        Ok(self.take_copy(caller, Subject::Session).await?.0)
    }

    /// Reads the stored log of a session that the caller may read, at the caller's cost.
    pub async fn read_log<T: Send + 'static>(
        &self,
        caller: &Caller,
        read: impl FnOnce(History) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.read(caller, Subject::Session, |copy, _| read(copy.into_history())).await
    }

    /// Reads one game of a session that the caller may read, at the caller's cost.
    pub async fn read_game<G: Listed, T: Send + 'static>(
        &self,
        caller: &Caller,
        read: impl FnOnce(GameCopy<G>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.read(caller, Subject::Game(G::any()), |copy, _| read(copy.into_game())).await
    }

    /// `read` also gets [`Admitted::shared`].
    pub(super) async fn read<T: Send + 'static>(
        &self,
        caller: &Caller,
        subject: Subject,
        read: impl FnOnce(SessionCopy, Option<u64>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (service, caller) = (self.clone(), caller.clone());
        self.detach(async move {
            let Admitted { mut copy, turn, shared, .. } = service.admit(&caller, subject).await?;
            let _stop = copy.history.stop_when_dropped();
            service.0.readers.run(turn, move || read(copy, shared)).await?
        })
        .await
    }

    /// Runs work that needs no copy of the state, in the account's turn and at its cost. It is never refused.
    pub(super) async fn run_charged<T: Send + 'static>(
        &self,
        account: Arc<Account>,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let service = self.clone();
        self.detach(async move { service.0.readers.run(account.turn().await, work).await? }).await
    }

    /// A stream slows down when it is over its quota, because a refusal would cut it.
    pub(super) async fn wait_for_quota(&self, account: &Account) {
        while let Some(wait) = account.wait().filter(|_| self.0.settings.quotas) {
            tokio::time::sleep(wait).await;
        }
    }

    pub(super) async fn admit(&self, caller: &Caller, subject: Subject) -> Result<Admitted, Problem> {
        let (copy, shared) = self.take_copy(caller, subject).await?;
        let (account, arrived_at) = (copy.reads.account(copy.viewer), copy.version());
        let check =
            || if matches!(subject, Subject::Stream(_)) { Ok(()) } else { self.check_quota(&account) };
        check()?;
        if let Some(turn) = account.try_turn() {
            return Ok(Admitted { copy, turn, arrived_at, shared });
        }
        // A queue of reads that each held a copy would keep that many old states in memory.
        drop(copy);
        let turn = Arc::clone(&account).turn().await;
        check()?;
        let (copy, shared) = self.take_copy(caller, subject).await?;
        Ok(Admitted { copy, turn, arrived_at, shared })
    }

    pub(super) fn check_quota(&self, account: &Account) -> Result<(), Problem> {
        let detail = "these reads have used their share of the processor for now; each member has one share, \
                      and all spectators one together";
        account
            .wait()
            .filter(|_| self.0.settings.quotas)
            .map_or(Ok(()), |wait| Err(quota::refusal(detail, wait)))
    }

    pub(super) async fn take_copy(
        &self,
        caller: &Caller,
        subject: Subject,
    ) -> Result<(SessionCopy, Option<u64>), Problem> {
        let (token, store) = (caller.token.clone(), Arc::clone(&self.0.store));
        let take = move |loaded: &mut Loaded| {
            let token = token.as_deref();
            let shared = match (loaded.admit_reader(token), subject) {
                (Err(refusal), Subject::Event) => {
                    Some(token.and_then(EventTokens::event_named_by).ok_or(refusal)?)
                }
                (admitted, _) => admitted.map(|()| None)?,
            };
            if let Subject::Game(game) = subject {
                loaded.note_view_of(game);
            }
            let live =
                if let Subject::Game(game) | Subject::Stream(game) = subject { Some(game) } else { None };
            Ok((loaded.copy(&store, loaded.viewer(token), live), shared))
        };
        self.run_in_task(caller.session, take).await
    }

    /// Runs `read` as a task of its own, which ends if the caller hangs up. A connection whose client has stopped
    /// reading is not polled, so a turn that it held itself might never be given back.
    pub(super) async fn detach<T: Send + 'static>(
        &self,
        read: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        struct AbortOnDrop(AbortHandle);

        impl Drop for AbortOnDrop {
            fn drop(&mut self) {
                self.0.abort();
            }
        }

        let task = self.0.runtime.spawn(read);
        let _abort = AbortOnDrop(task.abort_handle());
        task.await.map_err(|_| Problem::internal())?
    }
}
