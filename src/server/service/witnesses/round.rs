//! The open pledge as this node sees it: who has answered, and how long the others still have.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;

use super::Witnessing;
use crate::kernel::{self, Named, OpenPledge};
use crate::proof::WitnessKey;
use crate::server::service::Metrics;
use crate::server::service::loaded::{Durable, Loaded};
use crate::server::service::metrics::Counted;
use crate::server::service::priority;
use crate::threads::with_patience;

/// How long an optional witness has to answer.
pub const PATIENCE: Duration = Duration::from_secs(3);
/// The same for a pledge that this node found in the log, whose witnesses must first connect again.
const PATIENCE_WHEN_FOUND: Duration = Duration::from_secs(30);

/// A sound answer, and the pledge that it was checked against.
pub struct Checked {
    pub pledge: Arc<OpenPledge>,
    pub answer: kernel::Checked,
}

/// Times are the server's uptime.
pub struct Round {
    pledge: Arc<OpenPledge>,
    pub opened_at: Duration,
    is_found: bool,
    answers: Vec<(kernel::Checked, Duration)>,
    /// A settlement that loses a race is decided again, but costs its witnesses only once.
    is_charged: bool,
    _counted: Counted,
}

impl Round {
    pub fn deadline(&self) -> Duration {
        self.opened_at + if self.is_found { PATIENCE_WHEN_FOUND } else { PATIENCE }
    }

    /// A state that was read back has another copy of the pledge, and another history may have another in its place.
    fn is_of(&self, pledge: &OpenPledge) -> bool {
        (self.pledge.seq, self.pledge.time) == (pledge.seq, pledge.time)
    }

    fn answered_at(&self, key: WitnessKey) -> Option<Duration> {
        self.answers.iter().find(|(answer, _)| answer.key() == key).map(|(_, at)| *at)
    }

    pub fn silent(&self) -> impl Iterator<Item = &Named> {
        self.pledge.witnesses.iter().filter(|named| self.answered_at(named.key).is_none())
    }

    fn is_due(&self, now: Duration) -> bool {
        self.silent().all(|named| !named.required && now >= self.deadline())
    }
}

impl Witnessing {
    pub fn take_answer(&mut self, Checked { pledge, answer }: Checked, now: Duration) {
        if let Some(round) = &mut self.round
            && round.is_of(&pledge)
            && round.answered_at(answer.key()).is_none()
        {
            round.answers.push((answer, now));
        }
    }

    /// A server that is stopping has closed its witnesses' streams itself, so it leaves the pledge to the next.
    pub fn leave_open(&mut self) {
        self.round.iter_mut().for_each(|round| round.is_found = true);
    }
}

impl Loaded {
    /// Whether the next batch would still find a pledge in its way.
    pub fn awaits_witnesses(&self, now: Duration) -> bool {
        self.session().pledge().is_some() && !self.round().is_some_and(|round| round.is_due(now))
    }

    pub(super) fn round(&self) -> Option<&Round> {
        let pledge = self.session().pledge()?;
        self.witnessing.round.as_ref().filter(|round| round.is_of(pledge))
    }

    pub(super) fn settle_if_due(&mut self, now: Duration) {
        let Some(round) = self.round() else { return };
        if !round.is_due(now) {
            let answered = round.answers.iter().map(|(answer, _)| answer.key()).collect();
            self.author.note_answered(answered);
            return;
        }
        let is_costly = self.is_costly();
        let Witnessing { round: Some(round), presence, is_quick, .. } = &mut self.witnessing else { return };
        if !std::mem::replace(&mut round.is_charged, true) {
            for named in round.pledge.witnesses.iter().filter(|named| !named.required) {
                let allowance = presence.allowance(named.player);
                match round.answered_at(named.key) {
                    None => allowance.charge_miss(now),
                    Some(_) if round.is_found => {}
                    Some(at) => {
                        allowance.charge_answer(at.saturating_sub(round.opened_at).min(PATIENCE), now)
                    }
                }
            }
        }
        let answers: Vec<_> = round.answers.iter().map(|(answer, _)| answer.clone()).collect();
        let is_quick = *is_quick && !round.is_found && !is_costly;
        let settle = || priority::measure(is_costly, || self.author.settle(&answers));
        let (settled, cost) = if is_quick { with_patience(settle) } else { block_in_place(settle) };
        settled.expect("every required witness has answered");
        self.pace.note(cost / round.pledge.commands.len().max(1) as u32);
        self.quota.charge(cost);
        self.cache.work += cost;
        self.collect_settled();
    }

    /// Forgets what the last batch settled, whether or not it was stored.
    pub fn forget_settled(&mut self) {
        self.witnessing.settled.clear();
    }

    /// Keeps the commands of a pledge that has just been settled for their callers, and their keys for retries.
    pub fn collect_settled(&mut self) {
        let (accepted, events) = (self.author.take_settled(), self.author.unstored());
        let event_of = |accepted: &kernel::Accepted| &events[(accepted.seq - events[0].seq) as usize];
        let Some(settlement) = accepted.first().and_then(|first| event_of(first).settlement.as_ref()) else {
            return;
        };
        for event in accepted.iter().map(event_of) {
            self.cache.add_key_of(event);
        }
        self.witnessing.settled.push((settlement.pledge.seq, accepted));
    }

    /// Notes a command that has become number `index` of the next pledge.
    pub fn note_pledged(&mut self, index: usize, is_quick: bool) {
        self.witnessing.is_quick = is_quick && (index == 0 || self.witnessing.is_quick);
    }

    /// Ends the round of a pledge that is no longer open, and starts that of one that is.
    pub(super) fn follow_pledge(&mut self, durable: Option<&Durable>, now: Duration, metrics: &Metrics) {
        if self.round().is_some() {
            return;
        }
        if let Some(round) = self.witnessing.round.take()
            && self.witnessing.settled.iter().any(|(pledge, _)| *pledge == round.pledge.seq)
        {
            let result = if round.silent().next().is_none() { "witnessed" } else { "missed" };
            metrics.pledges.with_label_values(&[result]).inc();
            metrics.pledge_seconds.observe(now.saturating_sub(round.opened_at).as_secs_f64());
        }
        self.witnessing.round = self.author.session().pledge().map(|pledge| Round {
            pledge: Arc::clone(pledge),
            opened_at: now,
            is_found: durable.is_none_or(|durable| pledge.seq < durable.events[0].0.seq),
            answers: Vec::new(),
            is_charged: false,
            _counted: Counted::new(&metrics.pledges_open),
        });
    }
}
