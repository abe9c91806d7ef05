//! The commands that wait for a pledge to be settled: those in it, and those behind it.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;

use super::round::PATIENCE;
use crate::api::Problem;
use crate::kernel::game::Actor;
use crate::kernel::{Event, Submission};
use crate::server::service::batch::{Answer, Job, Verdict};
use crate::server::service::history::Log;
use crate::server::service::loaded::{Durable, Loaded};
use crate::server::service::task::Reply;
use crate::server::store::{Store, StoreError};

const MAX_BEHIND: usize = 1024;
/// Nothing waits behind an older pledge. An optional witness's time ends sooner, so it causes no refusal.
const STALLED_AFTER: Duration = PATIENCE.saturating_add(Duration::from_secs(1));
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// More than a pledge's commands, with the seed commitments between them.
const MAX_EVENTS_SEARCHED: u64 = 1024;

/// Why a job has no answer yet.
#[derive(Debug, Clone, Copy)]
pub enum Wait {
    /// It is decided again after the pledge.
    Behind,
    /// The same, for the retry of a command that is in the pledge.
    Retry,
    Pledged(Place),
}

/// Where a command stands in a pledge.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub pledge: u64,
    pub index: usize,
    pub actor: Actor,
}

/// Whoever sent a job. Times are the server's uptime.
pub struct Asker {
    pub reply: Reply,
    /// When the job first had to wait.
    pub since: Option<Duration>,
}

struct Waiter {
    job: Job,
    reply: Reply,
    since: Duration,
    wait: Wait,
}

/// Oldest first.
#[derive(Default)]
pub struct Waiting {
    behind: Vec<Waiter>,
    pledged: Vec<Waiter>,
}

impl Waiting {
    pub fn is_empty(&self) -> bool {
        self.behind.is_empty() && self.pledged.is_empty()
    }

    pub fn has_jobs(&self) -> bool {
        !self.behind.is_empty()
    }

    pub fn add(&mut self, job: Job, Asker { reply, since }: Asker, wait: Wait, now: Duration) {
        let waiter = Waiter { job, reply, since: since.unwrap_or(now), wait };
        match wait {
            Wait::Pledged(_) => self.pledged.push(waiter),
            _ if self.behind.len() < MAX_BEHIND => self.behind.push(waiter),
            _ => {
                waiter.refuse(Problem::overloaded("this session has too many commands waiting for witnesses"))
            }
        }
    }

    /// Puts the jobs that were behind a pledge before the others, unless their callers have left.
    pub fn resume(&mut self, jobs: &mut Vec<Job>, askers: &mut Vec<Asker>) {
        let waiters = self.behind.drain(..).filter(|waiter| !waiter.reply.is_closed());
        let (older_jobs, older_askers): (Vec<_>, Vec<_>) = waiters
            .map(|Waiter { job, reply, since, .. }| (job, Asker { reply, since: Some(since) }))
            .unzip();
        jobs.splice(..0, older_jobs);
        askers.splice(..0, older_askers);
    }

    /// Answers the commands whose pledge is settled, and refuses those that have waited too long.
    pub fn release(
        &mut self,
        loaded: &mut Loaded,
        durable: Option<&Durable>,
        store: &Arc<dyn Store>,
        now: Duration,
    ) {
        let open = loaded.session().pledge().map(|pledge| pledge.seq);
        let is_settled =
            |waiter: &mut Waiter| !matches!(waiter.wait, Wait::Pledged(place) if Some(place.pledge) == open);
        for Waiter { job, reply, wait, .. } in self.pledged.extract_if(.., is_settled) {
            if let (Job::Command { submission, .. }, Wait::Pledged(place)) = (job, wait) {
                reply.send(loaded.answer_pledged(place, &submission, durable, store)).ok();
            }
        }
        if open.is_none() {
            return;
        }
        for waiters in [&mut self.behind, &mut self.pledged] {
            for waiter in waiters.extract_if(.., |waiter| waiter.deadline(loaded) <= now) {
                let problem = loaded.awaiting_witness(waiter.wait);
                waiter.refuse(problem);
            }
        }
    }

    pub fn refuse_all(&mut self, problem: &Problem) {
        self.behind.drain(..).chain(self.pledged.drain(..)).for_each(|waiter| waiter.refuse(problem.clone()));
    }

    pub fn next_deadline(&self, loaded: &Loaded) -> Option<Duration> {
        self.behind.iter().chain(&self.pledged).map(|waiter| waiter.deadline(loaded)).min()
    }
}

impl Waiter {
    fn deadline(&self, loaded: &Loaded) -> Duration {
        let round = loaded.round().filter(|_| matches!(self.wait, Wait::Behind));
        round.map_or(Duration::MAX, |round| round.opened_at + STALLED_AFTER).min(self.since + LONGEST_WAIT)
    }

    fn refuse(self, problem: Problem) {
        self.reply.send(Err(problem)).ok();
    }
}

impl Loaded {
    fn awaiting_witness(&self, wait: Wait) -> Problem {
        let keys: Vec<_> =
            self.round().iter().flat_map(|round| round.silent()).map(|named| named.key).collect();
        let detail = match wait {
            Wait::Behind => {
                "an earlier draw is waiting for a witness, and nothing else can be logged until it answers or the \
                 host drops it; send this again shortly"
            }
            Wait::Retry | Wait::Pledged(_) => {
                "this command is pledged, and will be logged when its witnesses have answered; send it again with \
                 the same idempotency key to get its receipt"
            }
        };
        Problem::new(503, "awaiting_witness", detail)
            .with("pledge", self.session().pledge().map(|pledge| pledge.seq))
            .with("keys", keys)
            .with("pledged", !matches!(wait, Wait::Behind))
            .retry_in(1)
    }

    fn answer_pledged(
        &mut self,
        place: Place,
        submission: &Submission,
        durable: Option<&Durable>,
        store: &Arc<dyn Store>,
    ) -> Result<Answer, Problem> {
        let settled = self.witnessing.settled.iter().find(|(pledge, _)| *pledge == place.pledge);
        let verdict = match settled.and_then(|(_, commands)| commands.get(place.index)).cloned() {
            Some(accepted) => {
                let grants = self.grants(place.actor, accepted.seq, submission);
                Verdict::Logged(accepted, grants)
            }
            None => {
                let seq = block_in_place(|| self.find_settled(place, submission, &**store))?;
                Verdict::Repeated(seq, self.grants(place.actor, seq, submission))
            }
        };
        Ok(self.answer(verdict, durable, store))
    }

    /// The event of a command that this node pledged and another settled.
    fn find_settled(
        &self,
        place: Place,
        submission: &Submission,
        store: &dyn Store,
    ) -> Result<u64, StoreError> {
        let end = self.session().size.min(place.pledge + MAX_EVENTS_SEARCHED);
        let seed = submission.conditions.client_seed.as_deref().unwrap_or_default();
        for stored in (Log { store, id: self.id }).events(place.pledge..end) {
            if let (Event { seq, actor, draw: Some(draw), settlement: Some(settlement), .. }, _) = stored?
                && (settlement.pledge.seq, settlement.index as usize) == (place.pledge, place.index)
                && (actor, &*draw.client_seed) == (place.actor, seed)
            {
                return Ok(seq);
            }
        }
        Err(StoreError::Unavailable("the log no longer holds a command that was pledged".into()))
    }
}
