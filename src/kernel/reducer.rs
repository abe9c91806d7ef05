//! The one reducer that the server, a restart and an audit all run.

use serde::{Deserialize, Serialize};

use super::roster::{Issue, Roster, check_name};
use super::seeds::{Numbers, Offer, OpenChain, Seeds, try_out};
use super::witnesses::{Pledged, Settlement, Witnesses};
use super::{
    AnyGame, Command, Draw, GAMES, Games, Opening, Outcome, SessionCommand, SessionOutcome, SessionRefusal,
    SessionRequest, State, Submission, signed_message,
};
use crate::kernel::game::{
    Actor, Chance, Context, Draws, HOST, Interruption, RealTime, Refusal, Resolved, SERVER,
};

/// Whatever would change an existing log's outcomes needs a new version, and the old one stays replayable.
pub const RULES_VERSION: u32 = 1;
pub const MILLISECONDS_PER_TICK: u64 = 50;
pub const MAX_TICKS_PER_EVENT: u64 = 1200;
const MAX_SESSION_NAME_CHARS: usize = 100;

/// The state after a log's first `size` events. It holds no secret. A snapshot keeps it with `()` for its games,
/// and each game apart.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session<G = Games> {
    pub opening: Opening,
    pub opened_at: u64,
    pub size: u64,
    /// The latest event's time and tick.
    pub time: u64,
    pub tick: u64,
    pub closed: bool,
    pub(super) invite: Issue,
    /// The latest event that may have ended a token.
    pub access_changed_at: u64,
    /// The time of the latest `Restored` event.
    pub restored_at: Option<u64>,
    pub roster: Roster,
    pub seeds: Seeds,
    pub(super) witnesses: Witnesses,
    pub games: G,
}

/// What a command did.
pub(super) struct Effects {
    pub outcomes: Vec<Outcome>,
    pub drew: bool,
    pub numbers: Numbers,
}

impl Session {
    /// The state after event 0.
    pub(super) fn open(opening: Opening, time: u64) -> Result<Self, Refusal> {
        check_name("a session's name", &opening.name, MAX_SESSION_NAME_CHARS)?;
        let (issue, mut roster, mut seeds) = (Issue { seq: 0, time }, Roster::default(), Seeds::default());
        roster.check_newcomer(&opening.host, opening.public_key)?;
        roster.add(opening.host.clone(), opening.public_key, issue);
        for _ in [SERVER, HOST] {
            seeds.enrol();
        }
        Ok(Self {
            opened_at: time,
            size: 1,
            time,
            tick: 0,
            closed: false,
            invite: issue,
            access_changed_at: 0,
            restored_at: None,
            roster,
            seeds,
            witnesses: Witnesses::default(),
            games: Games::set_up(&opening),
            opening,
        })
    }

    /// Every game as the public sees it, with the hash that an audit must reach.
    pub fn state(&self) -> State {
        State::of(self.size, &self.games, &self.roster.names())
    }

    /// The game that may run in real time now, if any.
    pub fn real_time(&self) -> Option<(&'static dyn AnyGame, RealTime<Command>)> {
        let first = GAMES.iter().find_map(|&game| Some((game, game.real_time(&self.games)?)));
        first.filter(|_| !self.closed)
    }

    /// The most ticks that can ever have run by `time`.
    pub fn tick_limit(&self, time: u64) -> u64 {
        time.saturating_sub(self.opened_at) / MILLISECONDS_PER_TICK
    }

    /// A player with a public key must sign every command, and nobody else can.
    pub fn check_signature(&self, actor: Actor, submission: &Submission) -> Result<(), SessionRefusal> {
        let public_key = self.roster.seat(actor).and_then(|seat| seat.public_key);
        match (public_key, &submission.key, &submission.signed) {
            (None, _, None) => Ok(()),
            (None, _, Some(_)) => Err(SessionRefusal::BadSignature),
            (Some(public_key), Some(key), Some(signed)) => {
                let message = signed_message(&self.opening.origin, actor, &key.text, &signed.body);
                public_key
                    .signed(&message, &signed.signature)
                    .then_some(())
                    .ok_or(SessionRefusal::BadSignature)
            }
            (Some(_), ..) => Err(SessionRefusal::SignatureRequired),
        }
    }

    /// Checks a submission's preconditions, and turns it into the command to log. `queued` is the commands before it
    /// in a pledge.
    pub(super) fn resolve(
        &self,
        context: &Context,
        submission: &Submission,
        queued: &[Pledged],
    ) -> Result<Resolved<Command>, Refusal> {
        self.admit(context, submission, queued)?;
        match submission.game {
            Some(game) => game.resolve(&self.games, context, submission),
            None => {
                Ok(Command::Session(submission.request::<SessionRequest>()?.resolve(context.actor)).into())
            }
        }
    }

    /// The command that a signed submission in the log must have become. Unlike [`Session::resolve`], it does not
    /// refuse what only a new command is refused for.
    pub(super) fn resolve_logged(
        &self,
        context: &Context,
        submission: &Submission,
        queued: &[Pledged],
    ) -> Result<Command, Refusal> {
        let Some(game) = submission.game else {
            return Ok(self.resolve(context, submission, queued)?.command);
        };
        self.admit(context, submission, queued)?;
        game.resolve_logged(&self.games, context, submission)
    }

    /// Requires an open session, a member, and preconditions that hold.
    fn admit(&self, context: &Context, submission: &Submission, queued: &[Pledged]) -> Result<(), Refusal> {
        let admitted = self
            .check_open(context)
            .and_then(|()| self.check_preconditions(context.actor, submission, queued));
        let Err(refusal) = admitted else { return Ok(()) };
        // A malformed command is named first, because sending it again can never help.
        match submission.game {
            Some(game) => game.check_fields(submission)?,
            None => _ = submission.request::<SessionRequest>()?,
        }
        Err(refusal.into())
    }

    fn check_preconditions(
        &self,
        actor: Actor,
        submission: &Submission,
        queued: &[Pledged],
    ) -> Result<(), SessionRefusal> {
        let next = self.draw_after(actor, queued).ok_or(SessionRefusal::NoPlayer { player: actor })?;
        let (size, nonce, anchor) = (self.size + queued.len() as u64, next.nonce, next.chain.anchor);
        let field = match &submission.conditions {
            wanted if wanted.expect_size.is_some_and(|wanted| wanted != size) => "expect_size",
            wanted if wanted.nonce.is_some_and(|wanted| wanted != nonce) => "nonce",
            wanted if wanted.anchor.is_some_and(|wanted| wanted != anchor) => "anchor",
            wanted if wanted.required.as_ref().is_some_and(|wanted| wanted != self.required()) => "required",
            _ => return Ok(()),
        };
        Err(SessionRefusal::Stale { field, size, nonce, anchor })
    }

    fn check_open(&self, context: &Context) -> Result<(), SessionRefusal> {
        if self.closed {
            return Err(SessionRefusal::SessionClosed);
        }
        if context.actor != SERVER {
            self.roster.member(context.actor)?;
        }
        Ok(())
    }

    /// Decides a command against `games`, which are the session's own or a copy that has run ahead.
    pub(super) fn check(&self, games: &Games, context: &Context, command: &Command) -> Result<(), Refusal> {
        self.check_next(context, command)?;
        match command {
            Command::Session(command) => self.decide_own(context, command),
            _ => game_of(command).check(games, context, command),
        }
    }

    /// Whether a command may draw. `games` is as for [`Session::check`].
    pub(super) fn chance(&self, games: &Games, context: &Context, command: &Command) -> Chance {
        match *command {
            Command::Session(SessionCommand::RemovePlayer { player })
                if self.check(games, context, command).is_ok() =>
            {
                let mut games = games.clone();
                try_out(|draws| {
                    GAMES.iter().for_each(|game| _ = game.leave(&mut games, context, player, draws))
                })
            }
            Command::Session(_) => Chance::None,
            _ => game_of(command).chance(games, context, command),
        }
    }

    /// Requires that this actor may add any event now.
    fn check_next(&self, context: &Context, command: &Command) -> Result<(), SessionRefusal> {
        self.check_open(context)?;
        let commits = matches!(command, Command::Session(SessionCommand::CommitSeeds { .. }));
        if let Some((actor, _)) = self.seeds.owed().filter(|_| !commits) {
            let rule = format!("a commitment for actor {actor} was due before anything else");
            return Err(SessionRefusal::BadCommitment { rule });
        }
        Ok(())
    }

    fn decide_own(&self, context: &Context, command: &SessionCommand) -> Result<(), Refusal> {
        match *command {
            SessionCommand::OpenSession(_) => Err(Refusal::forbidden("only event 0 opens a session")),
            SessionCommand::JoinSession { ref name, public_key } => {
                context.require_server()?;
                self.roster.check_newcomer(name, public_key)
            }
            SessionCommand::CommitSeeds { player, first, length, .. } => {
                context.require_server()?;
                Ok(self.seeds.check_commitment(player, first, length)?)
            }
            SessionCommand::RemovePlayer { player } => {
                context.require_host()?;
                self.roster.member(player)?;
                if player == HOST { Err(SessionRefusal::HostFixed.into()) } else { Ok(()) }
            }
            SessionCommand::ReplaceToken { player } => {
                // The operator may rescue a host who lost their token. The host rescues everyone else.
                if context.actor != player && (context.actor, player) != (SERVER, HOST) {
                    context.require_host()?;
                }
                self.roster.member(player)?;
                Ok(())
            }
            SessionCommand::ReplaceInvite {} | SessionCommand::CloseSession {} => context.require_host(),
            SessionCommand::Restored {} => context.require_server(),
            SessionCommand::RequireWitnesses { ref keys } => {
                context.require_host()?;
                Self::check_required(keys)
            }
            SessionCommand::Pledge(ref pledge) => {
                context.require_server()?;
                Ok(self.check_pledge(pledge)?)
            }
        }
    }

    /// Runs the command's game up to `tick`, then the command, with `draw` and any shares as its chance. `logged` has
    /// the event's outcomes in a replay.
    ///
    /// A refusal changes nothing, unless ticks ran first. So the server asks a copy that has run them already.
    pub(super) fn execute(
        &mut self,
        context: &Context,
        tick: u64,
        command: &Command,
        draw: &Draw,
        settlement: Option<&Settlement>,
        logged: Option<&[Outcome]>,
    ) -> Result<Effects, Refusal> {
        self.check_turn(context, tick, command, settlement.is_some())?;
        let mut offer = Offer::new(draw, settlement);
        let outcomes = self.run(GAMES, context, tick, command, &mut offer, logged)?;
        self.count_event(context, tick, offer.is_spent().then_some(draw), settlement);
        Ok(Effects { outcomes, drew: offer.is_spent(), numbers: offer.numbers })
    }

    /// Carries out a command of the session or of one of `games`. No other game hears of it.
    pub(super) fn run(
        &mut self,
        games: &[&dyn AnyGame],
        context: &Context,
        tick: u64,
        command: &Command,
        draws: &mut dyn Draws,
        logged: Option<&[Outcome]>,
    ) -> Result<Vec<Outcome>, Refusal> {
        let of_ticks = self.run_ticks(context, tick, command)?;
        self.check_next(context, command)?;
        let mut outcomes = match command {
            Command::Session(command) => {
                self.decide_own(context, command)?;
                let mut outcomes = self.apply_own(games, context, command, draws);
                outcomes.extend(self.interrupt(games, context, command, logged)?);
                outcomes
            }
            _ => match logged.and_then(|logged| Some((command.refereed()?, logged))) {
                Some((game, logged)) => game.follow(&mut self.games, context, command, draws, logged)?,
                None => game_of(command).execute(&mut self.games, context, command, draws)?,
            },
        };
        outcomes.splice(..0, of_ticks);
        Ok(outcomes)
    }

    /// Tells those of `games` that may hold a secret of a close or a restore.
    fn interrupt(
        &mut self,
        games: &[&dyn AnyGame],
        context: &Context,
        command: &SessionCommand,
        logged: Option<&[Outcome]>,
    ) -> Result<Vec<Outcome>, Refusal> {
        let cause = match command {
            SessionCommand::CloseSession {} => Interruption::Closed,
            SessionCommand::Restored {} => Interruption::Restored,
            _ => return Ok(Vec::new()),
        };
        let mut outcomes = Vec::new();
        for game in games.iter().filter_map(|game| game.refereed()) {
            outcomes.extend(game.interrupt(&mut self.games, context, cause, logged)?);
        }
        Ok(outcomes)
    }

    pub(super) fn count_event(
        &mut self,
        context: &Context,
        tick: u64,
        spent: Option<&Draw>,
        settlement: Option<&Settlement>,
    ) {
        assert_eq!(context.seq, self.size, "events are numbered without gaps");
        if let Some(draw) = spent {
            self.seeds.spend(context.actor, draw);
        }
        if let Some(settlement) = settlement {
            self.witnesses.advance(settlement);
        }
        (self.size, self.time, self.tick) = (self.size + 1, context.time, tick);
    }

    fn run_ticks(
        &mut self,
        context: &Context,
        tick: u64,
        command: &Command,
    ) -> Result<Vec<Outcome>, SessionRefusal> {
        if tick == self.tick {
            return Ok(Vec::new());
        }
        let game = self.real_time().map(|(game, _)| game).filter(|game| game.owns_command(command));
        let rule = match (tick.checked_sub(self.tick), game) {
            (None, _) => "the tick never falls",
            (_, None) => "the tick rises only on an event of a game that runs in real time and is not paused",
            _ if tick > self.tick_limit(context.time) => "the ticks ran faster than 20 a second",
            (Some(ticks), _) if ticks > MAX_TICKS_PER_EVENT => "the tick rises by 1,200 at most in one event",
            (Some(ticks), Some(game)) => return Ok(game.run_ticks(&mut self.games, ticks)),
        };
        Err(SessionRefusal::BadTick { rule })
    }

    fn apply_own(
        &mut self,
        games: &[&dyn AnyGame],
        context: &Context,
        command: &SessionCommand,
        draws: &mut dyn Draws,
    ) -> Vec<Outcome> {
        if !matches!(
            command,
            SessionCommand::CommitSeeds { .. }
                | SessionCommand::JoinSession { .. }
                | SessionCommand::Pledge(_)
        ) {
            self.access_changed_at = context.seq;
            self.witnesses.note_release();
        }
        match *command {
            SessionCommand::JoinSession { ref name, public_key } => {
                self.seeds.enrol();
                let player = self.roster.add(name.clone(), public_key, context.into());
                return vec![Outcome::Session(SessionOutcome::PlayerJoined { player })];
            }
            SessionCommand::RemovePlayer { player } => {
                self.roster.member_mut(player).removed = true;
                // They held the invite and the read-only token too.
                self.invite = context.into();
                let removed = Outcome::Session(SessionOutcome::PlayerRemoved { player });
                let left = games.iter().flat_map(|game| game.leave(&mut self.games, context, player, draws));
                return std::iter::once(removed).chain(left).collect();
            }
            SessionCommand::CommitSeeds { player, first, anchor, salt, .. } => {
                self.seeds.commit(player, OpenChain { first, anchor, salt });
            }
            SessionCommand::ReplaceToken { player } => self.roster.member_mut(player).token = context.into(),
            SessionCommand::ReplaceInvite {} => self.invite = context.into(),
            SessionCommand::CloseSession {} => self.closed = true,
            SessionCommand::Restored {} => {
                self.restored_at = Some(context.time);
                self.seeds.restart(context.seq, |actor| actor == SERVER || self.roster.member(actor).is_ok());
            }
            SessionCommand::RequireWitnesses { ref keys } => self.witnesses.require(keys),
            SessionCommand::Pledge(ref pledge) => self.open_pledge(context, pledge),
            SessionCommand::OpenSession(_) => unreachable!("`decide_own` refuses a second opening"),
        }
        Vec::new()
    }
}

fn game_of(command: &Command) -> &'static dyn AnyGame {
    command.game().expect("a command that is not the session's own is a listed game's")
}
