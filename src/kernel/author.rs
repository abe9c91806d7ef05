//! Writes a session's next events. This is the only place that knows a link before it is spent.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::RngExt;
use rand::rngs::StdRng;

use super::command::Salt;
use super::concealing::game_key;
use super::pledging::{Decision, Pending, Pledging};
use super::secrets::Secrets;
use super::seeds::{NO_DRAW, Offer, OpenChain};
use super::size::{MAX_OUTCOME_BYTES, check_size, stored_bytes};
use super::witnesses::{Intent, Settlement};
use super::{
    AnyGame, Command, Draw, Event, GAMES, Games, MAX_TICKS_PER_EVENT, Opening, Session, SessionCommand,
    Submission,
};
use crate::kernel::game::{Actor, Context, Notice, Refusal, SERVER};
use crate::proof::SigningKey;
use crate::proof::fair::{Chain, Commitment};

/// A session, with the key to continue it. Time and salts are given to it, so a seed reproduces its log.
pub struct Author {
    /// Readers share it. It is copied only if one of them still holds it when the next event is written.
    pub(super) session: Arc<Session>,
    key: Arc<SigningKey>,
    pub(super) salts: StdRng,
    /// Each actor's chain in use. Deriving and signing one costs more than a roll. Boxed, because a map
    /// makes room for eleven at once.
    chains: BTreeMap<Actor, Box<ChainInUse>>,
    ahead: Option<Box<Ahead>>,
    written: Vec<Event>,
    /// Made for the first pledge.
    pub(super) pledging: Option<Box<Pledging>>,
}

struct ChainInUse {
    chain: Chain,
    commitment: Arc<str>,
}

/// A copy of a real-time game that has run past the log. Players watch it, and its commands are judged by it.
#[derive(Clone)]
pub struct Ahead {
    pub game: &'static dyn AnyGame,
    /// Only that game is kept up to date here.
    pub games: Games,
    pub ticks: u64,
}

/// What the sender of a logged command should hear, besides its event.
#[derive(Debug, Clone)]
pub struct Accepted {
    pub seq: u64,
    pub notices: Vec<Notice>,
    /// The signed commitment to the link that it spent.
    pub commitment: Option<Arc<str>>,
    /// The signed commitment that spending the link brought.
    pub next_commitment: Option<String>,
}

impl Author {
    /// Writes event 0, and the first commitments.
    pub fn open(opening: Opening, time: u64, key: Arc<SigningKey>, salts: StdRng) -> Result<Self, Refusal> {
        let mut author = Self::resume(Session::open(opening.clone(), time)?, key, salts);
        author.written.push(Event::opening(Box::new(opening), time));
        author.commit_owed();
        Ok(author)
    }

    pub fn resume(mut session: Session, key: Arc<SigningKey>, salts: StdRng) -> Self {
        for &game in GAMES {
            if let Some(refereed) = game.refereed() {
                refereed.unlock(&mut session.games, game_key(&key, &session.opening.origin, game));
            }
        }
        Self {
            session: Arc::new(session),
            key,
            salts,
            chains: BTreeMap::new(),
            ahead: None,
            written: Vec::new(),
            pledging: None,
        }
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn secrets(&self) -> Secrets<'_> {
        Secrets { key: &self.key, session: &self.session }
    }

    /// The events written since [`Author::take_events`]. They must reach the disk together, before anything
    /// that depends on them is shown.
    pub fn unstored(&self) -> &[Event] {
        &self.written
    }

    /// Gives an idempotency key to an event of the server's that is not stored yet.
    pub fn set_key(&mut self, seq: u64, key: Option<super::Key>) {
        let event = self.written.iter_mut().rfind(|event| event.seq == seq && event.actor == SERVER);
        event.expect("the server has just written this event").key = key;
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.write_pledge();
        std::mem::take(&mut self.written)
    }

    /// Follows an event that another node wrote.
    pub fn follow(&mut self, event: &Event) -> Result<(), super::Violation> {
        self.ahead.take_if(|ahead| event.concerns(ahead.game));
        self.pledging.take_if(|_| event.settlement.is_some());
        Arc::make_mut(&mut self.session).replay(event)?;
        self.ahead.take_if(|_| self.session.closed);
        Ok(())
    }

    /// Goes on from an earlier state, because another node wrote first.
    pub fn go_back(&mut self, session: Arc<Session>) {
        assert!(self.written.is_empty(), "events decided on the later state were taken");
        (self.session, self.ahead, self.pledging) = (session, None, None);
    }

    /// The command that a submission would log.
    pub fn dry_run(
        &self,
        actor: Actor,
        submission: &Submission,
        now: u64,
    ) -> Result<(Command, Vec<Notice>), Refusal> {
        let refereed = submission.game.and_then(|game| game.refereed());
        if refereed.is_some_and(|game| game.will_conceal(&self.session.games, submission.name)) {
            return Err(super::SessionRefusal::NoDryRun.into());
        }
        let context = self.context(actor, submission.signed.is_some(), now);
        let resolved = self.session.resolve(&context, submission, self.queued())?;
        check_size(&resolved.command, submission.signed.as_ref())?;
        self.session.check(self.games_for(&resolved.command), &context, &resolved.command)?;
        Ok((resolved.command, resolved.notices))
    }

    /// Logs one of the server's own commands with no witness present, and gives its number.
    pub fn submit_as_server(&mut self, command: Command, now: u64) -> Result<u64, Refusal> {
        self.write_pledge();
        let Decision::Logged(accepted) = self.decide_as_server(command, &[], now)? else {
            unreachable!("with no witness, nothing is pledged")
        };
        Ok(accepted.seq)
    }

    /// The signed commitments to an actor's unspent links, in the order they will be used.
    pub fn commitments(&self, actor: Actor) -> Vec<String> {
        self.session.seeds.open_chains(actor).map(|chain| self.sign(actor, chain)).collect()
    }

    /// The real-time game as players see it, while it runs.
    pub fn ahead(&self) -> Option<&Ahead> {
        self.ahead.as_deref()
    }

    /// How many ticks the real-time game has run that the log does not hold yet.
    pub fn ticks_ahead(&self) -> u64 {
        self.ahead.as_ref().map_or(0, |ahead| ahead.ticks)
    }

    /// Runs the real-time game for as many of `ticks` as the rules allow by `now`. Says whether they had an outcome.
    pub fn run_ahead(&mut self, ticks: u64, now: u64) -> bool {
        // Until a pledge is settled, no outcome of a tick could be logged.
        let Some((game, _)) = self.session.real_time().filter(|_| self.pledged_time().is_none()) else {
            return false;
        };
        let allowed = self.session.tick_limit(now).saturating_sub(self.session.tick).min(MAX_TICKS_PER_EVENT);
        let ahead = self
            .ahead
            .get_or_insert_with(|| Box::new(Ahead { game, games: self.session.games.clone(), ticks: 0 }));
        let ticks = ticks.min(allowed.saturating_sub(ahead.ticks));
        ahead.ticks += ticks;
        !game.run_ticks(&mut ahead.games, ticks).is_empty()
    }

    /// Frees the copy that ran ahead, with any ticks that were not logged.
    pub fn stop_running_ahead(&mut self) {
        self.ahead = None;
    }

    /// The state that judges a command: the copy that has run ahead, if it is that game's.
    pub(super) fn games_for(&self, command: &Command) -> &Games {
        let ahead = self.ahead().filter(|ahead| ahead.game.owns_command(command));
        ahead.map_or(&self.session.games, |ahead| &ahead.games)
    }

    pub(super) fn context(&self, actor: Actor, signed: bool, now: u64) -> Context {
        // A clock that is set back must not undo ticks that players have seen, so time waits for it.
        let ticked = (self.session.tick + self.ticks_ahead()) * super::MILLISECONDS_PER_TICK;
        let time = now.max(self.session.time).max(self.session.opened_at + ticked);
        Context { seq: self.session.size, time: self.pledged_time().unwrap_or(time), actor, signed }
    }

    /// Makes all that the log will keep of a request, whether in an event or first in a pledge.
    pub(super) fn intent(&self, context: Context, submission: &Submission) -> Result<Pending, Refusal> {
        let resolved = self.session.resolve(&context, submission, self.queued())?;
        check_size(&resolved.command, submission.signed.as_ref())?;
        let mut intent = Intent {
            key: submission.key.clone(),
            client_seed: submission.client_seed().to_owned(),
            signed: submission.signed.clone(),
            command: resolved.command,
        };
        if let Some(key) = intent.command.own_key(&self.key, &self.session.opening.origin) {
            intent.conceal(key);
        }
        Ok(Pending { context, intent, notices: resolved.notices })
    }

    /// Writes a command's event, and the commitments that it makes due.
    pub(super) fn log(
        &mut self,
        pending: Pending,
        settlement: Option<Settlement>,
    ) -> Result<Accepted, Refusal> {
        let Pending { context, intent: Intent { key, client_seed, signed, command }, notices } = pending;
        let event = Event { key, signed, ..self.execute(&context, command, client_seed, settlement)? };
        let used = event.draw.as_ref().and(self.chains.get(&context.actor));
        let commitment = used.map(|used| Arc::clone(&used.commitment));
        self.written.push(event);
        let renews = self.commit_owed() && commitment.is_some();
        let next_commitment = renews.then(|| self.commitments(context.actor).pop()).flatten();
        Ok(Accepted { seq: context.seq, notices, commitment, next_commitment })
    }

    fn execute(
        &mut self,
        context: &Context,
        command: Command,
        client_seed: String,
        settlement: Option<Settlement>,
    ) -> Result<Event, Refusal> {
        let mut tick = self.session.tick;
        let draw = self.next_draw(context.actor, client_seed);
        let (offered, shares) = (draw.as_ref().unwrap_or(&NO_DRAW), settlement.as_ref());
        if let Some(ahead) = self.ahead.as_mut().filter(|ahead| ahead.game.owns_command(&command)) {
            ahead.game.execute(&mut ahead.games, context, &command, &mut Offer::new(offered, shares))?;
            tick += std::mem::take(&mut ahead.ticks);
        }
        let effects =
            Arc::make_mut(&mut self.session).execute(context, tick, &command, offered, shares, None)?;
        assert!(draw.is_some() || !effects.drew, "a command that draws has a committed link");
        let session = &self.session;
        self.ahead.take_if(|ahead| session.real_time().is_none_or(|(game, _)| game != ahead.game));
        debug_assert!(
            stored_bytes(&effects.outcomes) <= MAX_OUTCOME_BYTES,
            "no reader would take this event"
        );
        let (draw, settlement) = (draw.filter(|_| effects.drew), settlement.map(Box::new));
        Ok(Event { draw, outcomes: effects.outcomes, settlement, ..Event::bare(context, tick, command) })
    }

    fn next_draw(&mut self, actor: Actor, client_seed: String) -> Option<Draw> {
        // A commitment draws nothing, so nobody's chain has to be derived for it.
        let next = self.session.seeds.next_draw(actor).filter(|_| self.session.seeds.owed().is_none())?;
        if self.chains.get(&actor).is_none_or(|used| used.chain.anchor() != next.chain.anchor) {
            let chain = self.secrets().chain(actor, next.chain.salt);
            let commitment = self.sign(actor, &next.chain).into();
            self.chains.insert(actor, Box::new(ChainInUse { chain, commitment }));
        }
        let link = self.chains[&actor].chain.link(next.index)?;
        Some(Draw { nonce: next.nonce, link, client_seed })
    }

    /// Logs every commitment that is due, and says whether any was.
    fn commit_owed(&mut self) -> bool {
        let size = self.session.size;
        while let Some((player, first)) = self.session.seeds.owed() {
            let salt = Salt(self.salts.random());
            let anchor = self.secrets().chain(player, salt).anchor();
            let command = SessionCommand::CommitSeeds { player, first, length: Chain::LENGTH, anchor, salt };
            let event =
                self.execute(&self.context(SERVER, false, 0), Command::Session(command), String::new(), None);
            self.written.push(event.expect("this is the commitment that the reducer asked for"));
        }
        self.session.size > size
    }

    fn sign(&self, actor: Actor, chain: &OpenChain) -> String {
        let origin = self.session.opening.origin.clone();
        Commitment { origin, actor, first: chain.first, anchor: chain.anchor }.sign(&self.key)
    }
}
