//! A witness's checks. Every witness runs this code: `astragal witness`, a player's tab, and the packages.
//!
//! A share gives its draw away. So a witness gives one only for a command that is fixed in the log, only once, and only
//! when its last ones were used or marked `missed`.

mod memory;
mod verdicts;

use self::memory::Answered;
pub use self::memory::Memory;
pub use self::verdicts::{Alarm, Cause, Report, Step};
use super::SessionKey;
use crate::kernel::game::Actor;
use crate::kernel::witnesses::{Proven, Site, Stance};
use crate::kernel::{Challenge, Command, Event, Hello, Named, News, OpenPledge, SessionCommand};
use crate::proof::encoding::hex::Digest;
use crate::proof::{Checkpoint, Hash, WitnessSecret, check_consistency, check_inclusion};

/// One key's service in one seat of one session.
#[derive(Debug, Clone)]
pub struct Witnessing {
    pub session: SessionKey,
    pub player: Actor,
    pub secret: WitnessSecret,
    /// Goes on past a logged restore that lost events. Every later answer says so.
    pub allow_restores: bool,
}

impl SessionKey {
    /// The name to keep a witness's [`Memory`] of this session under. An address would not do: a server can answer at
    /// many, and would find an empty memory at each.
    pub fn memory_name(&self) -> String {
        Digest::of(format!("{}\n{}\n", self.key, self.origin())).to_string()
    }

    fn site(&self) -> Site {
        Site { server: self.key.to_string(), origin: self.origin() }
    }
}

impl Witnessing {
    pub fn hello(&self, challenge: Challenge, memory: &Memory) -> Hello {
        Hello::new(&self.session.site(), self.player, &self.secret, challenge, memory.cursor())
    }

    /// Checks what the server says, and answers its open pledge if all is well.
    pub fn consider(&self, memory: &Memory, news: &News) -> Result<Step, Alarm> {
        let read = || {
            let head = self.session.open_checkpoint(&news.checkpoint).map_err(bad_news)?;
            Reading { witness: self, news, head, memory: memory.clone(), reports: Vec::new() }.finish()
        };
        let fetch = || Step {
            memory: memory.clone(),
            answer: None,
            reports: Vec::new(),
            fetch: Some(memory.cursor()),
        };
        read().map(|step| step.unwrap_or_else(fetch)).map_err(|(code, reason)| Alarm {
            code,
            reason,
            kept: memory.checkpoint().map(str::to_owned),
            offered: news.checkpoint.clone(),
        })
    }
}

type Refused = (Cause, String);

fn bad_news(reason: impl ToString) -> Refused {
    (Cause::BadNews, reason.to_string())
}

/// One message on its way into a copy of the memory.
struct Reading<'a> {
    witness: &'a Witnessing,
    news: &'a News,
    head: Checkpoint,
    memory: Memory,
    reports: Vec<Report>,
}

impl Reading<'_> {
    /// None if the news was made for another memory, and lacks something that this one needs.
    fn finish(mut self) -> Result<Option<Step>, Refused> {
        let (news, cursor) = (self.news, self.memory.cursor());
        if news.from.size != cursor.size && self.head.size != cursor.size {
            return Ok(None);
        }
        self.follow_checkpoint()?;
        for proven in &news.settled {
            self.take_settlement(proven)?;
        }
        let pledge = news.pledge.as_ref().map(|proven| self.read_pledge(proven)).transpose()?;
        let offered = pledge.as_ref().map(|pledge| Answered { seq: pledge.seq, leaf: pledge.leaf });
        let pledge = match self.memory.open {
            open if open == offered => pledge,
            Some(_) if news.from.open != cursor.open => return Ok(None),
            Some(Answered { seq, .. }) => {
                let reason = format!("the pledge in event {seq} was given its shares, and was never settled");
                return Err((Cause::Unsettled, reason));
            }
            None => pledge.map(|pledge| self.take_pledge(pledge)).transpose()?.flatten(),
        };
        let answer = pledge.map(|pledge| pledge.answer(&self.witness.secret, self.memory.lost));
        Ok(Some(Step { memory: self.memory, answer, reports: self.reports, fetch: None }))
    }

    fn follow_checkpoint(&mut self) -> Result<(), Refused> {
        let restore = self.news.restore.as_ref().map(|proven| self.read_restore(proven)).transpose()?;
        let restore = restore.filter(|restore| Some(restore.time) > self.memory.restored_at);
        let offered = (self.head.size, self.head.root);
        let extends = |kept| kept == offered || check_consistency(&self.news.consistency, kept, offered);
        if let Some((size, _)) = self.memory.tree().filter(|kept| !extends(*kept)) {
            let Some(&Event { seq, .. }) = restore.as_ref().filter(|_| self.witness.allow_restores) else {
                return Err(self.contradiction(size, restore.map(|restore| restore.seq)));
            };
            let unsettled = self.memory.go_back();
            self.reports.push(Report::Restored { seq, lost: self.memory.lost, unsettled });
        }
        self.memory.restored_at = restore.map(|restore| restore.time).or(self.memory.restored_at);
        self.memory.keep(&self.news.checkpoint, offered);
        Ok(())
    }

    fn contradiction(&self, kept: u64, restore: Option<u64>) -> Refused {
        let size = self.head.size;
        let (cause, mut reason) = if size < kept {
            (
                Cause::Rollback,
                format!("the log has gone back: the server signed {kept} events, and now signs {size}"),
            )
        } else {
            let reason = format!(
                "two histories: the server's log of {size} events does not extend the one of {kept} that it signed"
            );
            (Cause::Fork, reason)
        };
        if let Some(seq) = restore {
            reason += &format!("; event {seq} says that it was restored from a backup");
        }
        (cause, reason)
    }

    fn take_settlement(&mut self, proven: &Proven) -> Result<(), Refused> {
        let (seq, settlement) =
            Event::settlement_in(&proven.raw.0).ok_or_else(|| bad_news("a settled draw cannot be read"))?;
        self.check_proof(proven, seq)?;
        settlement.check_stances().map_err(|violation| bad_news(format!("event {seq}: {violation}")))?;
        let Some(part) = settlement.part(&self.witness.secret.key()) else { return Ok(()) };
        let (pledge, blamed) = (settlement.pledge.seq, part.stance == Stance::Missed);
        let settled = Answered { seq: pledge, leaf: settlement.pledge.leaf };
        if self.memory.open.take_if(|open| *open == settled).is_some() {
            self.reports.push(match settlement.is_missed() {
                true => Report::Missed { pledge, count: 1, answered: true, blamed },
                false => Report::Witnessed { pledge, draws: settlement.pledge.count },
            });
        } else if let count @ 1.. = self.memory.count_to(part.named.earlier.saturating_add(1)) {
            if part.share().is_some() {
                return Err(bad_news(format!(
                    "event {seq} holds a share that this witness does not remember giving: its key is in use \
                     elsewhere, or its memory was put back to an earlier copy"
                )));
            }
            self.reports.push(Report::Missed { pledge, count, answered: false, blamed });
        }
        Ok(())
    }

    /// Remembers a new pledge as answered, and gives it back. One that names the key under another seat is left.
    fn take_pledge(&mut self, pledge: OpenPledge) -> Result<Option<OpenPledge>, Refused> {
        let named = pledge.named(&self.witness.secret.key());
        let &Named { player, earlier, previous, .. } =
            named.ok_or_else(|| bad_news("the pledge does not name this witness"))?;
        if let count @ 1.. = self.memory.count_to(earlier) {
            let pledge = previous.unwrap_or_default();
            self.reports.push(Report::Missed { pledge, count, answered: false, blamed: true });
        }
        if player != self.witness.player {
            return Ok(None);
        }
        if let Some(draw) = pledge.commands.iter().find(|draw| !self.memory.spend(draw)) {
            let reason = format!(
                "the pledge in event {} asks for draw {} of actor {}, which was passed already",
                pledge.seq, draw.nonce, draw.actor
            );
            return Err((Cause::RepeatedDraw, reason));
        }
        self.memory.count_to(earlier.saturating_add(1));
        self.memory.open = Some(Answered { seq: pledge.seq, leaf: pledge.leaf });
        Ok(Some(pledge))
    }

    fn read_pledge(&self, proven: &Proven) -> Result<OpenPledge, Refused> {
        let event = self.read_event(proven)?;
        if let Command::Session(SessionCommand::Pledge(pledge)) = &event.command {
            pledge.check_form().map_err(bad_news)?;
        }
        OpenPledge::of(self.witness.session.site(), event, Hash::of_leaf(&proven.raw.0))
            .ok_or_else(|| bad_news("the event given as a pledge is none"))
    }

    fn read_restore(&self, proven: &Proven) -> Result<Event, Refused> {
        let event = self.read_event(proven)?;
        let restores = event.command == Command::Session(SessionCommand::Restored {});
        restores.then_some(event).ok_or_else(|| bad_news("the event given as a restore is none"))
    }

    fn read_event(&self, proven: &Proven) -> Result<Event, Refused> {
        let event =
            Event::decode(&proven.raw.0).map_err(|error| bad_news(format!("of an event, {error}")))?;
        self.check_proof(proven, event.seq).map(|()| event)
    }

    fn check_proof(&self, Proven { raw, proof }: &Proven, seq: u64) -> Result<(), Refused> {
        check_inclusion(proof, Hash::of_leaf(&raw.0), seq, self.head.size, self.head.root)
            .then_some(())
            .ok_or_else(|| bad_news(format!("event {seq} is not under the signed checkpoint")))
    }
}

#[cfg(test)]
mod tests;
