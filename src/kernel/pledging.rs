//! How an [`Author`] logs a draw that has witnesses: first a pledge, and once they have answered, its commands.

use std::sync::Arc;

use rand::RngExt;

use super::command::Salt;
use super::game::{Actor, Chance, Context, Notice, Refusal, SERVER, Witness};
use super::witnesses::{Checked, Intent, MAX_PLEDGED, MAX_WITNESSES, Named, Pledge, Pledged, Settlement};
use super::{Accepted, Author, Command, Key, SessionCommand, SessionRefusal, Submission};
use crate::proof::WitnessKey;

/// Every witness is sent the whole pledge, so a larger one takes no more commands.
const MAX_SHARED_BYTES: usize = 256 << 10;
/// A session remembers every key that it has named.
const MAX_KEYS_PER_SEAT: usize = 256;

/// What became of a command that was not refused.
#[derive(Debug, Clone)]
pub enum Decision {
    Logged(Accepted),
    /// It has this place in the next pledge, and will be logged when that is settled.
    Pledged(usize),
    /// It cannot join the next pledge, and nothing may come before that. Bring it again afterwards.
    Later,
}

/// What an author holds of pledges, besides what the log does.
#[derive(Default)]
pub(super) struct Pledging {
    draft: Option<Draft>,
    /// Those of each command, if this author wrote the open pledge.
    notices: Vec<Vec<Notice>>,
    /// The witnesses that have answered the open pledge.
    answered: Vec<WitnessKey>,
    settled: Vec<Accepted>,
}

/// A pledge that is not logged yet.
struct Draft {
    time: u64,
    pledge: Pledge,
    notices: Vec<Vec<Notice>>,
    has_room: bool,
}

/// A command that is resolved, and not judged yet.
pub(super) struct Pending {
    pub context: Context,
    pub intent: Intent,
    pub notices: Vec<Notice>,
}

impl Author {
    /// Logs or pledges a player's command. The caller has checked its signature, and that its key is new.
    /// Those of `present` that come first are preferred.
    pub fn decide(
        &mut self,
        actor: Actor,
        submission: &Submission,
        present: &[Witness],
        now: u64,
    ) -> Result<Decision, Refusal> {
        let pins_size = submission.conditions.expect_size.is_some();
        if self.draft().is_some_and(|draft| !draft.has_room || pins_size || !submission.is_quick()) {
            return Ok(Decision::Later);
        }
        if let Some(open) = self.session.pledge() {
            // A release is logged after the pledge's commands, so at another size than its sender saw.
            let may_release = matches!(submission.name, "require_witnesses" | "close_session") && !pins_size;
            if !may_release && submission.name != "replace_token" {
                return Err(SessionRefusal::AwaitingWitness { pledge: open.seq }.into());
            }
        }
        let context = self.context(actor, submission.signed.is_some(), now);
        match self.intent(context, submission) {
            Ok(pending) => self.carry_out(pending, submission.conditions.witness, present, now),
            // The values that it would be told are not on disk yet.
            Err(refusal) if self.draft().is_some() && refusal.code == "stale" => Ok(Decision::Later),
            Err(refusal) => Err(refusal),
        }
    }

    /// Logs or pledges one of the server's own commands.
    pub fn decide_as_server(
        &mut self,
        command: Command,
        present: &[Witness],
        now: u64,
    ) -> Result<Decision, Refusal> {
        if self.draft().is_some() {
            return Ok(Decision::Later);
        }
        let client_seed = self.session.seeds.latest_client_seed().to_owned();
        let intent = Intent { key: None, client_seed, signed: None, command };
        let pending = Pending { context: self.context(SERVER, false, now), intent, notices: Vec::new() };
        self.carry_out(pending, None, present, now)
    }

    /// The place of the command with this idempotency key, in the next pledge or the open one.
    pub fn pledged(&self, actor: Actor, key: &Key) -> Option<usize> {
        match self.session.pledge() {
            Some(open) => open.position(actor, key),
            None => self.queued().iter().position(|pledged| pledged.has_key(actor, key)),
        }
    }

    /// Logs the pledge of the commands decided so far, if there are any, and gives its number.
    pub fn write_pledge(&mut self) -> Option<u64> {
        let Draft { time, pledge, notices, .. } = self.pledging.as_mut()?.draft.take()?;
        let command = Command::Session(SessionCommand::Pledge(pledge));
        let intent = Intent { key: None, client_seed: String::new(), signed: None, command };
        let pending = Pending { context: self.context(SERVER, false, time), intent, notices: Vec::new() };
        let accepted = self.log(pending, None).expect("a draft keeps the rules of a pledge");
        self.pledging().notices = notices;
        Some(accepted.seq)
    }

    /// Logs the open pledge's commands. If an optional witness is not among `answers`, they are marked `missed`.
    pub fn settle(&mut self, answers: &[Checked]) -> Result<(), Refusal> {
        let open = self.session.pledge().ok_or(SessionRefusal::BadPledge { rule: "no pledge is open" })?;
        let settlements = open.settlements(answers);
        if settlements.iter().any(Settlement::is_forced) {
            return Err(SessionRefusal::AwaitingWitness { pledge: open.seq }.into());
        }
        self.log_settlements(settlements);
        Ok(())
    }

    /// Says who has answered the open pledge, so that they are not blamed if it is settled without shares.
    pub fn note_answered(&mut self, keys: Vec<WitnessKey>) {
        self.pledging().answered = keys;
    }

    /// The commands of the pledge that was settled last, in its order. A drop, a close or a restore settles one too.
    pub fn take_settled(&mut self) -> Vec<Accepted> {
        self.pledging.as_mut().map(|pledging| std::mem::take(&mut pledging.settled)).unwrap_or_default()
    }

    /// The commands of the pledge that is not logged yet.
    pub(super) fn queued(&self) -> &[Pledged] {
        self.draft().map_or(&[], |draft| &draft.pledge.commands)
    }

    /// The time that every event must have until a pledge is settled.
    pub(super) fn pledged_time(&self) -> Option<u64> {
        self.session.pledge().map(|open| open.time).or(self.draft().map(|draft| draft.time))
    }

    fn draft(&self) -> Option<&Draft> {
        self.pledging.as_ref()?.draft.as_ref()
    }

    fn pledging(&mut self) -> &mut Pledging {
        self.pledging.get_or_insert_default()
    }

    fn carry_out(
        &mut self,
        mut pending: Pending,
        own: Option<WitnessKey>,
        present: &[Witness],
        now: u64,
    ) -> Result<Decision, Refusal> {
        let (context, command) = (pending.context, &pending.intent.command);
        if let Some(open) = self.session.pledge().cloned() {
            if self.session.is_release(command) {
                self.session.check(&self.session.games, &context, command)?;
                let settlements = open.without_shares(&self.pledging().answered);
                self.log_settlements(settlements);
                pending.context = self.context(context.actor, context.signed, now);
            }
            self.session.check_turn(&pending.context, self.session.tick, command, false)?;
            return self.log(pending, None).map(Decision::Logged);
        }
        let has_witnesses = own.is_some() || !self.session.required().is_empty();
        let games = self.games_for(command);
        let chance = if has_witnesses { self.session.chance(games, &context, command) } else { Chance::None };
        if chance != Chance::None {
            self.session.check(games, &context, command)?;
            let witnesses = self.choose_witnesses(context.actor, own, present)?;
            return Ok(self.add_to_draft(pending, chance, witnesses));
        }
        if self.draft().is_some() {
            return Ok(Decision::Later);
        }
        let accepted = self.log(pending, None)?;
        assert!(
            !has_witnesses || accepted.commitment.is_none(),
            "a game says truly whether a command may draw"
        );
        Ok(Decision::Logged(accepted))
    }

    fn choose_witnesses(
        &self,
        actor: Actor,
        own: Option<WitnessKey>,
        present: &[Witness],
    ) -> Result<Vec<Named>, SessionRefusal> {
        let session = &*self.session;
        let members = || present.iter().copied().filter(|it| session.roster.member(it.player).is_ok());
        let find = |key: &WitnessKey| members().find(|it| it.key == *key);
        let keys: Vec<_> = session.required().iter().copied().filter(|key| find(key).is_none()).collect();
        if !keys.is_empty() {
            return Err(SessionRefusal::WitnessAway { keys });
        }
        let mut chosen: Vec<_> = session.required().iter().filter_map(find).collect();
        if let Some(key) = own {
            let own = Witness { player: actor, key };
            let may_name = |it: &Witness| {
                session.latest_naming(&it.key).is_some_and(|naming| naming.player == it.player)
                    || session.witnesses.keys_of(it.player) < MAX_KEYS_PER_SEAT
            };
            let fault = match find(&key) {
                Some(found) if found != own => Some("it is another player's"),
                None if !key.is_usable() => Some("it is not an Ed25519 key"),
                _ if !chosen.contains(&own) && !may_name(&own) => {
                    Some("this seat has had 256 witnesses already")
                }
                _ => None,
            };
            fault.map_or(Ok(()), |cause| Err(SessionRefusal::BadWitness { cause }))?;
            chosen.extend((!chosen.contains(&own)).then_some(own));
            for other in members() {
                let is_new = chosen.iter().all(|it| it.player != other.player && it.key != other.key);
                chosen.extend((is_new && chosen.len() < MAX_WITNESSES && may_name(&other)).then_some(other));
            }
        }
        chosen.sort_by_key(|it| it.key);
        Ok(chosen.into_iter().map(|it| session.name_witness(it)).collect())
    }

    fn add_to_draft(&mut self, pending: Pending, chance: Chance, witnesses: Vec<Named>) -> Decision {
        let Pending { context: Context { actor, time, .. }, intent, notices } = pending;
        let may_share = chance == Chance::Independent && actor != SERVER;
        match self.draft() {
            Some(draft) if !may_share || draft.pledge.witnesses != witnesses => return Decision::Later,
            Some(_) => {}
            None => self.log_ticks_before(&intent.command, time),
        }
        let next =
            self.session.draw_after(actor, self.queued()).expect("a full pledge's links are committed");
        let (salt, intent) = (Salt(self.salts.random()), intent.encode());
        let draft = self.pledging().draft.get_or_insert_with(|| {
            let pledge = Pledge { witnesses, commands: Vec::new() };
            Draft { time, pledge, notices: Vec::new(), has_room: true }
        });
        let (first, anchor, commands) = (next.chain.first, next.chain.anchor, &mut draft.pledge.commands);
        commands.push(Pledged { actor, first, anchor, nonce: next.nonce, salt, intent });
        draft.notices.push(notices);
        let bytes: usize = commands.iter().map(|pledged| pledged.intent.0.len()).sum();
        draft.has_room = may_share && commands.len() < MAX_PLEDGED && bytes < MAX_SHARED_BYTES;
        Decision::Pledged(commands.len() - 1)
    }

    /// A real-time game judged the command after ticks that its pledge cannot hold.
    fn log_ticks_before(&mut self, command: &Command, now: u64) {
        if let Some((game, real_time)) = self.session.real_time()
            && game.owns_command(command)
            && self.ticks_ahead() > 0
        {
            self.submit_as_server(real_time.mark, now).expect("a game accepts its own mark");
        }
    }

    fn log_settlements(&mut self, settlements: Vec<Settlement>) {
        let open = Arc::clone(self.session.pledge().expect("only an open pledge is settled"));
        let mut notices = std::mem::take(&mut self.pledging().notices).into_iter();
        let mut settled = Vec::with_capacity(settlements.len());
        for (pledged, settlement) in open.commands.iter().zip(settlements) {
            let intent = pledged.intent().expect("it was read when it was pledged");
            let context = self.context(pledged.actor, intent.signed.is_some(), open.time);
            let pending = Pending { context, intent, notices: notices.next().unwrap_or_default() };
            settled.push(self.log(pending, Some(settlement)).expect("it passed when it was pledged"));
        }
        *self.pledging() = Pledging { settled, ..Pledging::default() };
    }
}
