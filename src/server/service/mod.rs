//! Runs sessions: loads them on demand, decides their commands in order, and shows nothing before it is on disk.
//!
//! Each loaded session has one task, which alone changes it. The task decides whatever has arrived, hands the
//! events to the one committer thread, waits, and only then signs and answers. Between two writes it gives readers
//! a copy of the session, which they work from on other threads.
//!
//! | Path | Files |
//! |---|---|
//! | Opening, finding and joining a session | `creation`, `listing`, `seats` |
//! | A command | `requests`, `registry`, `task`, `batch`, `loaded`, `committer` |
//! | A command that has witnesses | The same, and `witnesses` between its pledge and its event |
//! | A read | `reads`, `copy`, `readers`, then `history`, `views`, `rewind`, `sharing` or `export` |
//! | A live stream | `audience`, then `feed`, `watching` or `presence`, then `streams` |

mod audience;
mod batch;
mod cache;
mod clock;
mod committer;
mod copy;
mod creation;
mod export;
mod feed;
mod history;
mod kept;
mod key_filter;
mod listing;
mod loaded;
mod metrics;
mod presence;
pub mod priority;
mod quota;
mod readers;
mod reads;
mod recent_keys;
mod registry;
mod requests;
mod rewind;
mod rollback;
mod seats;
mod sharing;
mod streams;
mod task;
mod views;
mod watching;
mod witnesses;

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::watch;

pub use self::audience::{Chunk, message};
pub use self::copy::GameCopy;
pub use self::history::{History, Stored};
pub use self::metrics::Metrics;
pub use self::rollback::RESTORED;
pub use self::sharing::Showing;
pub use self::views::Encoded;
pub use self::watching::Shortcut;
use crate::api::Problem;
use crate::kernel::SessionId;
use crate::proof::SigningKey;
use crate::server::store::{Store, StoreError};

/// A request's claim on a session.
#[derive(Debug, Clone)]
pub struct Caller {
    pub session: SessionId,
    pub token: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// How long a session that nobody uses stays in memory.
    pub idle_after: Duration,
    /// Whether each session's bytes and CPU are limited.
    pub quotas: bool,
}

/// A handle on the running service.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    store: Arc<dyn Store>,
    key: Arc<SigningKey>,
    settings: Settings,
    metrics: Arc<Metrics>,
    committer: committer::Committer,
    registry: registry::Registry,
    connections: witnesses::Connections,
    /// Where the sessions' tasks run. It must be multi-threaded, so that a slow one can hand over its thread.
    runtime: Handle,
    readers: readers::Readers,
    /// Pays for the list of public sessions, which belongs to no session.
    listing: Arc<readers::Account>,
    keeper: Arc<kept::Keeper>,
    draining: watch::Sender<bool>,
}

impl Service {
    pub fn start(store: Arc<dyn Store>, key: Arc<SigningKey>, settings: Settings, runtime: Handle) -> Self {
        let metrics = Arc::new(Metrics::new());
        let shared = Arc::new(Shared {
            committer: committer::Committer::start(Arc::clone(&store), Arc::clone(&metrics)),
            registry: registry::Registry::default(),
            connections: witnesses::Connections::default(),
            readers: readers::Readers::new(),
            listing: readers::Account::alone(),
            keeper: Arc::new(kept::Keeper::new(kept::BUDGET_BYTES)),
            draining: watch::Sender::new(false),
            store,
            key,
            settings,
            metrics,
            runtime,
        });
        let weak = Arc::downgrade(&shared);
        shared.store.watch(Box::new(move |session| {
            weak.upgrade().inspect(|shared| shared.registry.nudge(session));
        }));
        Self(shared)
    }

    pub fn key(&self) -> &SigningKey {
        &self.0.key
    }

    pub fn metrics(&self) -> &Metrics {
        &self.0.metrics
    }

    /// The metrics in Prometheus's text format.
    pub fn render_metrics(&self) -> String {
        self.0.metrics.render(self.0.store.health())
    }

    /// Whether a command sent now can be expected to succeed.
    pub async fn readiness(&self) -> Result<(), Problem> {
        if *self.0.draining.borrow() {
            return Err(shutting_down());
        }
        self.0.committer.require_running()?;
        // It waits for no turn, or long replays would make a sound server look unready.
        let store = Arc::clone(&self.0.store);
        Ok(self.0.runtime.spawn_blocking(move || store.probe()).await.map_err(|_| Problem::internal())??)
    }

    /// Ends the live feeds, which would otherwise keep the HTTP server waiting for ever.
    pub fn drain(&self) {
        self.0.draining.send_replace(true);
    }

    /// Lets every session finish what it has accepted, and log the ticks that it has run.
    pub async fn stop(&self) {
        self.0.registry.close().await;
    }

    /// Runs the operator's blocking work on the store. It is charged to nobody.
    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Store) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let store = Arc::clone(&self.0.store);
        self.0.readers.run_uncharged(move || work(&*store)).await?
    }
}

/// Unix milliseconds, by the system's clock.
pub fn now() -> u64 {
    clock::Moment::now().unix_ms()
}

fn shutting_down() -> Problem {
    Problem::new(503, "shutting_down", "the server is stopping; send the request again shortly").retry_in(1)
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Conflict => {
                Problem::overloaded("other nodes keep writing to this session first; try again")
            }
            StoreError::Unavailable(cause) => {
                tracing::warn!(cause, "the store is unavailable");
                let detail = "the store is unavailable; a command may or may not have been logged, so send it \
                              again with the same idempotency key";
                Problem::new(503, "store_unavailable", detail).retry_in(1)
            }
            StoreError::Damaged(cause) => {
                tracing::error!(cause, "the store is damaged; see `astragal check` and `astragal restore`");
                let detail =
                    "this session's stored log is damaged; the operator must restore it from a backup";
                Problem::new(503, "store_damaged", detail).retry_in(60)
            }
        }
    }
}

#[cfg(test)]
mod recovery_tests;
#[cfg(test)]
mod simulation;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
