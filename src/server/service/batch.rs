//! Decides what callers ask of one session. A verdict may be shown only once the events decided with it are stored.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::block_in_place;

use super::cache::{Fingerprint, Keys, fingerprint};
use super::clock::{Moment, RUN_AFTER_COMMAND_MS};
use super::history::History;
use super::loaded::{Durable, Loaded};
use super::priority;
use super::readers::Account;
use super::witnesses::{Place, Wait};
use crate::api::{DryRun, Issued, Join, Joined, Problem};
use crate::kernel::audit::Evidence;
use crate::kernel::game::{Actor, HOST, Viewer};
use crate::kernel::{
    Accepted, Bearer, Command, Decision, EventTokens, Key, SessionCommand, Submission, Visibility,
};
use crate::proof::encoding::tagged::Sparse;
use crate::server::store::{Store, StoreError};
use crate::threads::with_patience;

/// A batch takes no more jobs after this long, so that a session gives up its thread, and answers what it has.
const BATCH_TIME: Duration = Duration::from_millis(4);
/// In processor time.
const COSTLY_COMMAND: Duration = Duration::from_micros(250);
/// The receipt of a larger event can take milliseconds to write out.
const MAX_SMALL_EVENT_BYTES: usize = 1024;

/// A request that may write to the log.
pub enum Job {
    Command {
        token: Option<String>,
        submission: Submission,
    },
    /// With the key to log, if its sender may retry it.
    Join(Join, Option<Key>),
    /// The operator's rescue of a host who lost their token.
    ReplaceHostToken,
}

impl Job {
    /// Of its idempotency key, for the player whom its token names. Nothing is made of it until the token is checked.
    fn fingerprint(&self) -> Option<Fingerprint> {
        let Self::Command { token, submission } = self else { return None };
        Some(fingerprint(key_in_force(submission)?, Bearer::player_named_by(token.as_deref()?)?))
    }
}

/// What was decided about a job, before its event is stored.
pub enum Verdict {
    Logged(Accepted, Grants),
    /// The command's key was first used in this event.
    Repeated(u64, Grants),
    DryRun(DryRun),
    Joined(Joined),
    Waits(Wait),
}

/// A verdict that may be shown.
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Answer {
    /// `costly` has the sender's account if writing the receipt is work for a reader thread.
    Logged {
        evidence: Evidence,
        grants: Grants,
        costly: Option<Arc<Account>>,
    },
    /// The first event's receipt is still to be read from `history`, at the cost of `account`.
    Repeated {
        seq: u64,
        grants: Grants,
        history: History,
        account: Arc<Account>,
    },
    DryRun(DryRun),
    Joined(Joined),
}

/// The secrets that go with a command's answer.
pub struct Grants {
    actor: Actor,
    pub issued: Issued,
    pub event_tokens: EventTokens,
}

impl Loaded {
    /// Settles any pledge that is due, runs the clock, then decides the first jobs, at least one. The caller stores
    /// what that wrote.
    pub fn run_batch(
        &mut self,
        jobs: &[Job],
        now: Moment,
        store: &dyn Store,
        has_quota: bool,
    ) -> Vec<Result<Verdict, Problem>> {
        self.forget_settled();
        self.restore_if_due(now.unix_ms());
        self.read_clock(now);
        self.hear_witnesses(now.uptime);
        if self.clock_due().is_some_and(|due| due <= self.clock.now()) {
            let (started, is_watched) = (Instant::now(), self.is_watched());
            block_in_place(|| self.clock.run(&mut self.author, is_watched, self.witnessing.present()));
            self.quota.charge(started.elapsed());
            self.cache.work += started.elapsed();
        }
        if jobs.is_empty() {
            return Vec::new();
        }
        let by_the_clock = self.author.unstored().len();
        let is_costly = self.is_costly();
        let is_quick = !is_costly && jobs.iter().all(|job| self.is_quick(job, store));
        let verdicts = if is_quick && !self.pace.is_above(COSTLY_COMMAND / 4) {
            let started = Instant::now();
            let verdicts = with_patience(|| self.decide(jobs, store, has_quota, BATCH_TIME));
            self.pace.suspect(started.elapsed() / verdicts.len().max(1) as u32, COSTLY_COMMAND);
            verdicts
        } else {
            let decide = || priority::measure(is_costly, || self.decide(jobs, store, has_quota, BATCH_TIME));
            let (verdicts, cost) = if is_quick { with_patience(decide) } else { block_in_place(decide) };
            self.pace.note(cost / verdicts.len().max(1) as u32);
            verdicts
        };

        if let Some((game, _)) = self.session().real_time()
            && self.author.unstored()[by_the_clock..].iter().any(|event| event.concerns(game))
        {
            self.clock.keep_ticking(RUN_AFTER_COMMAND_MS);
        }
        verdicts
    }

    /// Whether this session's commands have lately been so slow that they run behind those of others.
    pub fn is_costly(&self) -> bool {
        self.pace.is_above(COSTLY_COMMAND)
    }

    fn read_clock(&mut self, now: Moment) {
        if self.clock.read(self.author.session(), now) {
            // They may show a deadline that has moved.
            self.forget_views();
        }
    }

    /// Whether deciding a job is likely to be quick. Looking a key up in a data folder costs less than changing
    /// threads would, but a shared store is across a network.
    fn is_quick(&self, job: &Job, store: &dyn Store) -> bool {
        let Job::Command { submission, .. } = job else { return false };
        submission.is_quick()
            && !(submission.key.is_some() && self.cache.has_stored_keys() && store.is_shared())
    }

    /// Decides jobs in order until `time` is spent. The store is asked once for all their keys, since it may be
    /// across a network. If it has lost them, nothing is decided, and the state is left in doubt.
    pub fn decide(
        &mut self,
        jobs: &[Job],
        store: &dyn Store,
        has_quota: bool,
        time: Duration,
    ) -> Vec<Result<Verdict, Problem>> {
        let keys = Vec::from_iter(jobs.iter().map(Job::fingerprint));
        let Some(stored_keys) =
            self.cache.read_keys(store, self.id, keys.iter().flatten().copied()).transpose()
        else {
            self.in_doubt = true;
            return Vec::new();
        };
        let started = Instant::now();
        let mut verdicts = Vec::with_capacity(jobs.len());
        for (job, key) in jobs.iter().zip(keys) {
            verdicts.push(match self.decide_job(job, key, &stored_keys, has_quota) {
                Err(problem) if problem.code == "awaiting_witness" => Ok(Verdict::Waits(Wait::Behind)),
                verdict => verdict,
            });
            if started.elapsed() >= time {
                break;
            }
        }
        self.author.write_pledge();
        verdicts
    }

    /// Call it once the verdict's batch is stored, with the write that did so.
    pub fn answer(&mut self, verdict: Verdict, durable: Option<&Durable>, store: &Arc<dyn Store>) -> Answer {
        match verdict {
            Verdict::Logged(accepted, grants) => {
                let evidence = durable.expect("a logged command was stored").evidence(accepted);
                let is_costly = evidence.raw.len() > MAX_SMALL_EVENT_BYTES || self.is_costly();
                let costly = is_costly.then(|| self.reads().account(Viewer::Player(grants.actor)));
                Answer::Logged { evidence, grants, costly }
            }
            Verdict::Repeated(seq, grants) => {
                let account = self.reads().account(Viewer::Player(grants.actor));
                Answer::Repeated { seq, grants, history: self.history(store), account }
            }
            Verdict::DryRun(dry_run) => Answer::DryRun(dry_run),
            Verdict::Joined(joined) => Answer::Joined(joined),
            Verdict::Waits(_) => unreachable!("a job that waits is not answered yet"),
        }
    }

    fn decide_job(
        &mut self,
        job: &Job,
        key: Option<Fingerprint>,
        stored_keys: &Result<Keys, StoreError>,
        has_quota: bool,
    ) -> Result<Verdict, Problem> {
        let now = self.clock.now();
        match job {
            Job::Command { token, submission } => {
                let actor = self.admit_member(token.as_deref())?;
                self.session().check_signature(actor, submission)?;
                if let Some(seq) = self.first_use(key, stored_keys)? {
                    return Ok(Verdict::Repeated(seq, self.grants(actor, seq, submission)));
                }
                if key_in_force(submission).is_some_and(|key| self.author.pledged(actor, key).is_some()) {
                    return Ok(Verdict::Waits(Wait::Retry));
                }
                // The host of a session that is over its quota can still close it.
                if has_quota && submission.name != "close_session" {
                    self.quota.check(self.head.bytes, self.clock.uptime())?;
                }
                let started = Instant::now();
                let verdict = self.decide_command(actor, submission, now);
                self.quota.charge(started.elapsed());
                if let Ok(Verdict::Logged(accepted, _)) = &verdict {
                    key.inspect(|key| self.cache.add_key(*key, accepted.seq));
                    self.cache.work += started.elapsed();
                }
                verdict
            }
            Job::Join(join, key) => self.decide_join(join, key.clone(), now).map(Verdict::Joined),
            Job::ReplaceHostToken => {
                self.author
                    .submit_as_server(Command::Session(SessionCommand::ReplaceToken { player: HOST }), now)?;
                self.credentials(HOST).map(Verdict::Joined)
            }
        }
    }

    fn first_use(
        &self,
        key: Option<Fingerprint>,
        stored_keys: &Result<Keys, StoreError>,
    ) -> Result<Option<u64>, Problem> {
        let Some(key) = key else { return Ok(None) };
        let stored_keys = stored_keys.as_ref().map_err(Clone::clone)?;
        Ok(self.cache.recent_key(&key).or_else(|| stored_keys.get(&key).copied()))
    }

    fn decide_command(
        &mut self,
        actor: Actor,
        submission: &Submission,
        now: u64,
    ) -> Result<Verdict, Problem> {
        if submission.is_dry_run() {
            let (command, notices) = self.author.dry_run(actor, submission, now)?;
            return Ok(Verdict::DryRun(DryRun {
                dry_run: true,
                command: serde_json::json!(Sparse(&command)),
                notices,
            }));
        }
        self.check_own_witness(actor, submission)?;
        let was_pledged = self.session().pledge().is_some();
        let accepted = match self.author.decide(actor, submission, self.witnessing.present(), now)? {
            Decision::Logged(accepted) => accepted,
            Decision::Later => return Ok(Verdict::Waits(Wait::Behind)),
            Decision::Pledged(index) => {
                self.note_pledged(index, submission.is_quick());
                return Ok(Verdict::Waits(Wait::Pledged(Place {
                    pledge: self.session().size,
                    index,
                    actor,
                })));
            }
        };
        if was_pledged {
            self.collect_settled();
        }
        let grants = self.grants(actor, accepted.seq, submission);
        Ok(Verdict::Logged(accepted, grants))
    }

    fn decide_join(&mut self, join: &Join, key: Option<Key>, now: u64) -> Result<Joined, Problem> {
        if !self.author.secrets().is_invite(join.invite.trim()) {
            self.admit_reader(None)?;
            return Err(Problem::new(
                403,
                "bad_invite",
                "this invite is wrong or was replaced; ask the host for one",
            ));
        }
        let command =
            SessionCommand::JoinSession { name: join.name.trim().to_owned(), public_key: join.public_key };
        let seq = self.author.submit_as_server(Command::Session(command), now)?;
        self.author.set_key(seq, key);
        self.credentials(self.session().roster.seats().count() as Actor)
    }

    pub fn credentials(&self, player: Actor) -> Result<Joined, Problem> {
        let token = self.author.secrets().token(player);
        let (token, commitment) =
            token.zip(self.author.commitments(player).into_iter().next()).ok_or_else(Problem::internal)?;
        Ok(Joined { player, token, commitment, required: Some(self.session().required().to_vec()) })
    }

    pub fn read_token(&self) -> Option<String> {
        (self.session().opening.visibility == Visibility::Private).then(|| self.author.secrets().read_token())
    }

    pub fn grants(&self, actor: Actor, seq: u64, submission: &Submission) -> Grants {
        Grants { actor, issued: self.issued_by(seq, submission), event_tokens: self.event_tokens() }
    }

    /// The secrets that event `seq` made, while they are still the valid ones. So a retry learns no later secret.
    fn issued_by(&self, seq: u64, submission: &Submission) -> Issued {
        let secrets = self.author.secrets();
        match submission.name {
            "replace_token" => Issued { token: secrets.token_issued_by(seq), ..Issued::default() },
            "replace_invite" | "remove_player" if secrets.invite_is_from(seq) => {
                Issued { token: None, invite: Some(secrets.invite()), read_token: self.read_token() }
            }
            _ => Issued::default(),
        }
    }
}

/// A dry run neither uses its idempotency key up nor counts as a retry.
fn key_in_force(submission: &Submission) -> Option<&Key> {
    submission.key.as_ref().filter(|_| !submission.is_dry_run())
}
