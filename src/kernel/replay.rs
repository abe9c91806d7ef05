//! Takes a session past an event that someone else logged, and says exactly which rule it breaks, if any.

use std::fmt::Display;

use super::rendering::Outcomes;
use super::seeds::{NO_DRAW, Numbers};
use super::submission::{MAX_CLIENT_SEED_BYTES, check_key};
use super::witnesses::{Intent, Pledged};
use super::{
    Command, Conditions, Draw, Event, Key, Outcome, RULES_VERSION, Session, SessionCommand, SessionOutcome,
    SessionRefusal, Signed, Submission,
};
use crate::kernel::game::{Actor, Context, HOST, Refusal, SERVER};
use crate::proof::encoding::excerpt::json_excerpt;
use crate::proof::encoding::tagged::Sparse;

/// How a logged event breaks the rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Violation {
    pub reason: String,
    /// What the rules give, and what the log says.
    pub difference: Option<Box<(String, String)>>,
}

impl Violation {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), difference: None }
    }

    pub fn differs(reason: impl Into<String>, expected: impl Display, found: impl Display) -> Self {
        Self { reason: reason.into(), difference: Some(Box::new((expected.to_string(), found.to_string()))) }
    }
}

impl From<Refusal> for Violation {
    fn from(refusal: Refusal) -> Self {
        Self::new(format!("the rules refuse it ({}): {}", refusal.code, refusal.detail))
    }
}

fn out_of_turn(refusal: SessionRefusal) -> Violation {
    match refusal {
        SessionRefusal::AwaitingWitness { pledge } => Violation::new(format!(
            "it comes between the pledge in event {pledge} and that pledge's commands"
        )),
        other => Refusal::from(other).into(),
    }
}

fn require_equal<T: PartialEq + Display>(reason: &str, expected: T, found: T) -> Result<(), Violation> {
    if expected == found { Ok(()) } else { Err(Violation::differs(reason, expected, found)) }
}

/// What the log keeps of a request, in an event or in a pledge.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    key: &'a Option<Key>,
    signed: &'a Option<Signed>,
    command: &'a Command,
    /// The log keeps none for a command that drew nothing.
    client_seed: Option<&'a str>,
}

impl<'a> Asked<'a> {
    pub fn of_event(Event { key, signed, command, draw, .. }: &'a Event) -> Self {
        Self { key, signed, command, client_seed: draw.as_ref().map(|draw| &*draw.client_seed) }
    }

    pub fn of_intent(Intent { key, signed, command, client_seed }: &'a Intent) -> Self {
        Self { key, signed, command, client_seed: Some(client_seed) }
    }
}

impl Session {
    /// The state after a log's first event.
    pub fn replay_first(event: &Event) -> Result<Self, Violation> {
        require_equal("the log does not start at event 0", 0, event.seq)?;
        let Command::Session(SessionCommand::OpenSession(opening)) = &event.command else {
            return Err(Violation::new("the first event does not open a session"));
        };
        require_equal(
            "its rules version is unknown; a newer release may know it",
            RULES_VERSION,
            opening.rules,
        )?;
        if *event != Event::opening(opening.clone(), event.time) {
            return Err(Violation::new("the opening event must be the server's, and only seat the host"));
        }
        Ok(Self::open((**opening).clone(), event.time)?)
    }

    /// Applies the next event. After a violation the state is of no further use.
    ///
    /// Two rules are left to the caller. That no actor uses an idempotency key twice needs the whole log. That
    /// witnesses' signatures and proofs hold is costly, and a server has checked those of its own log.
    pub fn replay(&mut self, event: &Event) -> Result<(), Violation> {
        self.replay_with_numbers(event).map(drop)
    }

    /// Like [`Session::replay`], and gives the numbers that the event drew.
    pub fn replay_with_numbers(&mut self, event: &Event) -> Result<Numbers, Violation> {
        require_equal(
            "it is out of sequence: an event was dropped, repeated or moved",
            self.size,
            event.seq,
        )?;
        if event.time < self.time {
            return Err(Violation::differs(
                "its time falls",
                format_args!("{} or later", self.time),
                event.time,
            ));
        }
        let (context, settlement) = (Context::of(event), event.settlement.as_deref());
        if let Some(settlement) = settlement {
            // Its request was judged with its pledge.
            self.check_settlement(event, settlement)?;
        } else {
            self.check_turn(&context, event.tick, &event.command, false).map_err(out_of_turn)?;
            let signed = self.check_request(&context, Asked::of_event(event), &[])?;
            event.draw.as_ref().map_or(Ok(()), |_| self.check_unwitnessed(signed.as_ref()))?;
        }
        if let Command::Session(SessionCommand::Pledge(pledge)) = &event.command {
            self.check_intents(event, pledge)?;
        }
        if let Some(draw) = &event.draw {
            self.check_draw(event, draw)?;
        }

        let draw = event.draw.as_ref().unwrap_or(&NO_DRAW);
        let effects =
            self.execute(&context, event.tick, &event.command, draw, settlement, Some(&event.outcomes))?;
        match (effects.drew, &event.draw) {
            (true, None) => Err(Violation::new("the command draws, but the event reveals no link")),
            (false, Some(_)) => Err(Violation::new("the event spends a link, but the command draws nothing")),
            _ if effects.outcomes != event.outcomes => Err(Violation::differs(
                "its outcomes are not those that the rules give",
                json_excerpt(&Outcomes(&effects.outcomes)),
                json_excerpt(&Outcomes(&event.outcomes)),
            )),
            _ => Ok(effects.numbers),
        }
    }

    fn check_draw(&self, event: &Event, draw: &Draw) -> Result<(), Violation> {
        let next = self
            .seeds
            .next_draw(event.actor)
            .ok_or_else(|| Violation::new("its actor has no committed chain"))?;
        require_equal("its nonce skips or repeats a draw", next.nonce, draw.nonce)?;
        require_equal(
            "its link does not hash to the one before it in the chain",
            next.previous,
            draw.link.previous(),
        )?;
        self.check_client_seed(event.actor, &draw.client_seed)
    }

    pub(super) fn check_client_seed(&self, actor: Actor, client_seed: &str) -> Result<(), Violation> {
        if client_seed.len() > MAX_CLIENT_SEED_BYTES {
            return Err(Violation::new("its client seed is too long"));
        }
        if actor == SERVER {
            let reason = "the server's own draw must use the latest client seed in the log";
            require_equal(reason, self.seeds.latest_client_seed(), client_seed)?;
        }
        Ok(())
    }

    /// Checks that a player with a public key asked for exactly this, and gives the conditions that they signed.
    /// `queued` is the commands before it in a pledge.
    pub(super) fn check_request(
        &self,
        context: &Context,
        logged: Asked,
        queued: &[Pledged],
    ) -> Result<Option<Conditions>, Violation> {
        let Some(submission) = self.check_signed(context, logged)? else { return Ok(None) };
        let asked = self.resolve_logged(context, &submission, queued)?;
        if asked != *logged.command
            && !asked.game().is_some_and(|game| game.is_earlier_form(&self.games, &asked, logged.command))
        {
            let reason = "its command is not the one that the player signed";
            let (asked, logged) = (json_excerpt(&Sparse(&asked)), json_excerpt(&Sparse(logged.command)));
            return Err(Violation::differs(reason, asked, logged));
        }
        Ok(Some(submission.conditions))
    }

    /// The request that a player signed, if any. An audit comes back to a concealed one when its key is public.
    pub(super) fn check_signed(
        &self,
        context: &Context,
        logged: Asked,
    ) -> Result<Option<Submission>, Violation> {
        let key = logged.key.as_ref().map(|key| key.text.as_str());
        key.map(check_key).transpose()?;
        let Some(signed) = logged.signed else {
            let must_sign = self.roster.seat(context.actor).is_some_and(|seat| seat.public_key.is_some());
            let reason = "its player registered a key, but did not sign it";
            return if must_sign { Err(Violation::new(reason)) } else { Ok(None) };
        };
        if logged.command.is_concealed() {
            return Ok(None);
        }
        let submission = Submission::parse(&signed.body, key, Some(signed.signature.clone()))?;
        self.check_signature(context.actor, &submission).map_err(|_: SessionRefusal| {
            Violation::new("its signature is not from the player's registered key")
        })?;
        if submission.is_dry_run() || submission.key != *logged.key {
            return Err(Violation::new("the player signed a dry run, or a request with another digest"));
        }
        if let Some(client_seed) = logged.client_seed {
            require_equal("its client seed is not the signed one", submission.client_seed(), client_seed)?;
        }
        Ok(Some(submission))
    }
}

impl Context {
    /// That of an event which is already logged.
    pub fn of(event: &Event) -> Self {
        Self { seq: event.seq, time: event.time, actor: event.actor, signed: event.signed.is_some() }
    }
}

impl Event {
    pub(super) fn opening(opening: Box<super::Opening>, time: u64) -> Self {
        let context = Context { seq: 0, time, actor: SERVER, signed: false };
        let outcomes = vec![Outcome::Session(SessionOutcome::PlayerJoined { player: HOST })];
        Self { outcomes, ..Self::bare(&context, 0, Command::Session(SessionCommand::OpenSession(opening))) }
    }
}
