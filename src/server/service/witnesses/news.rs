//! What a witness is told: the log's head, what became of its last pledge, and the open one, each with its proof.
//!
//! A roll waits for this, so a witness that keeps up is served from the last few writes, in microseconds. Any other
//! is served from the store.

use std::sync::Arc;

use crate::api::Problem;
use crate::kernel::game::Viewer;
use crate::kernel::{Cursor, News, OpenPledge, ProvenLog, Standing};
use crate::proof::{Hash, WitnessKey, prove_consistency, prove_inclusion};
use crate::server::service::history::History;
use crate::server::service::loaded::{Durable, Loaded};
use crate::server::service::{Caller, Service};

const WRITES_KEPT: usize = 4;
const MAX_BYTES_KEPT_PER_WRITE: usize = 512 << 10;

/// This node's latest writes, newest first.
#[derive(Clone, Default)]
pub struct Recent(Vec<Arc<Durable>>);

/// Where one witness stands in the log, as of one checkpoint.
#[derive(Clone)]
pub struct Briefing {
    pub standing: Standing,
    /// The open pledge, if it names this witness.
    pub pledge: Option<Arc<OpenPledge>>,
    checkpoint: Arc<str>,
    recent: Recent,
}

impl Recent {
    pub fn add(&mut self, durable: Option<&Arc<Durable>>) {
        let bytes = |durable: &Durable| durable.events.iter().map(|(_, raw)| raw.len()).sum::<usize>();
        if let Some(durable) = durable.filter(|durable| bytes(durable) <= MAX_BYTES_KEPT_PER_WRITE) {
            self.0.truncate(WRITES_KEPT - 1);
            self.0.insert(0, Arc::clone(durable));
        }
    }

    fn find<T>(&self, find: impl Fn(&Durable) -> Option<T>) -> Result<T, NotKept> {
        self.0.iter().find_map(|durable| find(durable)).ok_or(NotKept)
    }
}

impl Briefing {
    /// None if that takes more than the latest writes hold.
    pub fn news(&self, from: Cursor) -> Option<News> {
        News::gather(&mut &*self, self.standing, self.checkpoint.to_string(), from).ok()
    }
}

pub struct NotKept;

impl ProvenLog for &Briefing {
    type Error = NotKept;

    fn raw(&mut self, seq: u64) -> Result<Vec<u8>, NotKept> {
        self.recent.find(|durable| durable.raw(seq).map(<[u8]>::to_vec))
    }

    fn inclusion(&mut self, seq: u64) -> Result<Vec<Hash>, NotKept> {
        prove_inclusion(seq, self.standing.size, |node| self.recent.find(|durable| durable.node(node)))
    }

    fn consistency(&mut self, from: u64) -> Result<Vec<Hash>, NotKept> {
        prove_consistency(from, self.standing.size, |node| self.recent.find(|durable| durable.node(node)))
    }
}

impl ProvenLog for History {
    type Error = Problem;

    fn raw(&mut self, seq: u64) -> Result<Vec<u8>, Problem> {
        Ok(self.event(seq)?.1)
    }

    fn inclusion(&mut self, seq: u64) -> Result<Vec<Hash>, Problem> {
        Ok(self.inclusion_proof(seq)?)
    }

    fn consistency(&mut self, from: u64) -> Result<Vec<Hash>, Problem> {
        History::consistency(self, from, self.size)
    }
}

impl Loaded {
    /// Briefs each witness that has just come, or whose pledge has been logged or settled.
    pub(super) fn send_news(&mut self) {
        for place in 0..self.witnessing.presence.attendees.len() {
            let attendee = &mut self.witnessing.presence.attendees[place];
            let standing = self.author.session().standing(&attendee.witness.key);
            let told = Some((standing.latest, standing.is_open));
            if std::mem::replace(&mut attendee.told, told) != told {
                let connection = Arc::clone(&attendee.connection);
                let pledge = self.session().pledge().filter(|_| standing.is_open).cloned();
                let (checkpoint, recent) = (self.checkpoint(), self.witnessing.recent.clone());
                connection.brief(Briefing { standing, pledge, checkpoint, recent });
            }
        }
    }
}

impl Service {
    /// The news for a witness whose memory stands at `from`.
    pub async fn news(&self, caller: &Caller, key: WitnessKey, from: Cursor) -> Result<News, Problem> {
        Ok(self.read_news(caller, key, from, true).await?.0)
    }

    /// Also gives the standing that it tells of. A stream is not refused when it is over its quota.
    pub(super) async fn read_news(
        &self,
        caller: &Caller,
        key: WitnessKey,
        from: Cursor,
        may_refuse: bool,
    ) -> Result<(News, Standing), Problem> {
        let (token, store) = (caller.token.clone(), Arc::clone(&self.0.store));
        let look = move |loaded: &mut Loaded| {
            let viewer = Viewer::Player(loaded.admit_member(token.as_deref())?);
            Ok((loaded.history(&store), loaded.session().standing(&key), loaded.reads().account(viewer)))
        };
        let (mut history, standing, account) = self.run_in_task(caller.session, look).await?;
        if may_refuse {
            self.check_quota(&account)?;
        }
        self.wait_for_quota(&account).await;
        let checkpoint = history.checkpoint.to_string();
        let gather = move || Ok((News::gather(&mut history, standing, checkpoint, from)?, standing));
        self.run_charged(account, gather).await
    }
}
