//! The commands that wait for a pledge to be settled: those in it, and those behind it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;

use super::round::PATIENCE;
use crate::api::Problem;
use crate::kernel::game::Actor;
use crate::kernel::{Bearer, Event, Submission};
use crate::server::service::batch::{Answer, Job, Verdict};
use crate::server::service::history::Log;
use crate::server::service::loaded::{Durable, Loaded};
use crate::server::service::task::Reply;
use crate::server::store::{Store, StoreError};

/// Past this, a seat still has one place, so that nobody can keep the host out.
const MAX_BEHIND: usize = 1024;
/// Enough to fill two pledges.
const MAX_BEHIND_PER_SEAT: usize = 256;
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
    /// None for a job that comes with no player's token.
    seat: Option<Actor>,
    reply: Reply,
    since: Duration,
    wait: Wait,
}

/// Each seat's oldest first.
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
        let seat = match &job {
            // A job waits only once its token has been checked.
            Job::Command { token, .. } => token.as_deref().and_then(Bearer::player_named_by),
            Job::Join(..) | Job::ReplaceHostToken => None,
        };
        let waiter = Waiter { job, seat, reply, since: since.unwrap_or(now), wait };
        match wait {
            Wait::Pledged(_) => self.pledged.push(waiter),
            _ if self.has_place_for(seat) => self.behind.push(waiter),
            _ => {
                waiter.refuse(Problem::overloaded("this session has too many commands waiting for witnesses"))
            }
        }
    }

    fn has_place_for(&self, seat: Option<Actor>) -> bool {
        let taken = self.behind.iter().filter(|waiter| waiter.seat == seat).count();
        taken == 0 || (taken < MAX_BEHIND_PER_SEAT && self.behind.len() < MAX_BEHIND)
    }

    /// Puts the jobs that were behind a pledge before the others, unless their callers have left. The seats take turns:
    /// jobs that must wait again come back in this order, so a seat that was served goes behind those that were not.
    pub fn resume(&mut self, jobs: &mut Vec<Job>, askers: &mut Vec<Asker>) {
        let mut taken = BTreeMap::<_, usize>::new();
        let turn_of =
            |waiter: Waiter| (*taken.entry(waiter.seat).and_modify(|turn| *turn += 1).or_default(), waiter);
        let mut waiters: Vec<_> =
            self.behind.drain(..).filter(|waiter| !waiter.reply.is_closed()).map(turn_of).collect();
        waiters.sort_by_key(|(turn, _)| *turn);
        let (older_jobs, older_askers): (Vec<_>, Vec<_>) = waiters
            .into_iter()
            .map(|(_, Waiter { job, reply, since, .. })| (job, Asker { reply, since: Some(since) }))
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

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::{self, Receiver};

    use super::*;

    fn send(waiting: &mut Waiting, seat: Actor) -> Receiver<Result<Answer, Problem>> {
        let submission = Submission::parse(br#"{"type":"roll","expr":"1d6"}"#, None, None).unwrap();
        let job = Job::Command { token: Some(format!("player{seat}_secret")), submission };
        let (reply, answer) = oneshot::channel();
        waiting.add(job, Asker { reply, since: None }, Wait::Behind, Duration::ZERO);
        answer
    }

    /// One job gets a pledge to itself, and the others wait again. Gives its seat.
    fn serve_one(waiting: &mut Waiting) -> Actor {
        let (mut jobs, mut askers) = (Vec::new(), Vec::new());
        waiting.resume(&mut jobs, &mut askers);
        let mut resumed = jobs.into_iter().zip(askers);
        let Some((Job::Command { token: Some(token), .. }, _)) = resumed.next() else {
            panic!("nothing waits")
        };
        resumed.for_each(|(job, asker)| waiting.add(job, asker, Wait::Behind, Duration::ZERO));
        Bearer::player_named_by(&token).unwrap()
    }

    #[test]
    fn seats_take_turns_however_much_one_of_them_sends() {
        let mut waiting = Waiting::default();
        let _callers = [vec![3; 100], vec![2, 2, 1]]
            .concat()
            .into_iter()
            .map(|seat| send(&mut waiting, seat))
            .collect::<Vec<_>>();
        assert_eq!([(); 7].map(|()| serve_one(&mut waiting)), [3, 2, 1, 3, 2, 3, 3]);
    }

    #[test]
    fn no_seats_can_take_the_last_place_of_another() {
        let mut waiting = Waiting::default();
        let mut is_refused = |seat| matches!(send(&mut waiting, seat).try_recv(), Ok(Err(_)));
        for seat in 2..6 {
            assert_eq!((0..300).filter(|_| !is_refused(seat)).count(), MAX_BEHIND_PER_SEAT);
        }
        assert_eq!([is_refused(1), is_refused(1)], [false, true]);
    }
}
