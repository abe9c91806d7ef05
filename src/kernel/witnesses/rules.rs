//! The session's rules for witnesses. Signatures and proofs cost far more, so only an audit and a receipt check those.

use super::{MAX_REQUIRED, Named, Pledge, Pledged, Settlement};
use crate::kernel::game::{Actor, Chance, Context, Refusal, SERVER};
use crate::kernel::replay::Asked;
use crate::kernel::{Command, Conditions, Event, Session, SessionCommand, SessionRefusal, Violation};
use crate::proof::WitnessKey;

fn require(holds: bool, rule: &'static str) -> Result<(), SessionRefusal> {
    if holds { Ok(()) } else { Err(SessionRefusal::BadPledge { rule }) }
}

impl Session {
    pub(in crate::kernel) fn check_required(keys: &[WitnessKey]) -> Result<(), Refusal> {
        if keys.len() > MAX_REQUIRED {
            return Err(Refusal::invalid_command(format!(
                "a session may require {MAX_REQUIRED} witnesses at most"
            )));
        }
        if let Some(key) = keys.iter().find(|key| !key.is_usable()) {
            return Err(Refusal::invalid_command(format!(
                "{key} is not a witness's key; `astragal witness` prints one on its first line"
            )));
        }
        let is_sorted = keys.is_sorted_by(|left, right| left < right);
        Ok(require(is_sorted, "required keys are logged once each, in order")?)
    }

    /// Whether a command lets an open pledge be settled without its required witnesses.
    pub(in crate::kernel) fn is_release(&self, command: &Command) -> bool {
        match command {
            Command::Session(SessionCommand::RequireWitnesses { keys }) => {
                self.required().iter().any(|key| !keys.contains(key))
            }
            Command::Session(SessionCommand::CloseSession {} | SessionCommand::Restored {}) => true,
            _ => false,
        }
    }

    /// Requires that nothing which could change a game comes between a pledge and its commands' events.
    pub(in crate::kernel) fn check_turn(
        &self,
        context: &Context,
        tick: u64,
        command: &Command,
        is_pledged: bool,
    ) -> Result<(), SessionRefusal> {
        let commits = matches!(command, Command::Session(SessionCommand::CommitSeeds { .. }));
        let Some(open) = self.pledge() else {
            return require(
                !self.witnesses.is_release_due || commits || self.is_release(command),
                "a draw went without a required witness, and no drop, close or restore follows it",
            );
        };
        let rescues = matches!(command, Command::Session(SessionCommand::ReplaceToken { .. }));
        if !(is_pledged || commits || (rescues && self.witnesses.settled == 0)) {
            return Err(SessionRefusal::AwaitingWitness { pledge: open.seq });
        }
        require((context.time, tick) == (open.time, open.tick), "time stands still until a pledge is settled")
    }

    /// Checks a pledge's witnesses and draws. [`Session::check_intents`] checks its commands.
    pub(in crate::kernel) fn check_pledge(&self, pledge: &Pledge) -> Result<(), SessionRefusal> {
        pledge.check_form().map_err(|rule| SessionRefusal::BadPledge { rule })?;
        let Pledge { witnesses, commands } = pledge;
        for named in witnesses {
            self.roster.member(named.player)?;
            let is_known = named.required || named.previous.is_some();
            require(
                *named == self.name_witness(named.witness()),
                "a pledge says truly whether a witness is required, and which pledges named it before",
            )?;
            require(is_known || named.key.is_usable(), "a witness's key is an Ed25519 key")?;
        }
        let (required, optional): (Vec<&Named>, Vec<&Named>) =
            witnesses.iter().partition(|named| named.required);
        require(required.len() == self.required().len(), "a pledge names every required witness")?;
        let seats = |player: Actor| optional.iter().filter(|named| named.player == player).count();
        require(
            optional.iter().all(|named| seats(named.player) == 1),
            "a player has one optional witness at most",
        )?;
        for (index, &Pledged { actor, first, anchor, nonce, .. }) in commands.iter().enumerate() {
            let next = self.draw_after(actor, &commands[..index]);
            require(
                next.is_some_and(|next| {
                    (next.chain.first, next.chain.anchor, next.nonce) == (first, anchor, nonce)
                }),
                "a pledged command takes its actor's next link",
            )?;
            // Otherwise the server, which has seen the client seed, could make up a witness whose share suits it.
            require(
                optional.is_empty() || witnesses.iter().any(|named| named.player == actor),
                "only a sender who is a witness may be given optional witnesses",
            )?;
        }
        Ok(())
    }

    /// Judges each command of a logged pledge, by the state and the time of that pledge.
    pub(in crate::kernel) fn check_intents(&self, event: &Event, pledge: &Pledge) -> Result<(), Violation> {
        if event.key.is_some() {
            return Err(Violation::new("a pledge has no idempotency key of its own"));
        }
        self.check(&self.games, &Context::of(event), &event.command)?;
        for index in 0..pledge.commands.len() {
            self.check_intent(event, pledge, index).map_err(|violation| Violation {
                reason: format!("in its command {}: {}", index + 1, violation.reason),
                ..violation
            })?;
        }
        Ok(())
    }

    fn check_intent(&self, event: &Event, pledge: &Pledge, index: usize) -> Result<(), Violation> {
        let pledged = &pledge.commands[index];
        let intent = pledged.intent().map_err(|error| Violation::new(error.to_string()))?;
        let context = Context { actor: pledged.actor, signed: intent.signed.is_some(), ..Context::of(event) };
        let command = &intent.command;
        if intent.encode() != pledged.intent {
            return Err(Violation::new("its bytes are not the shortest that say this"));
        }
        if command.game().is_none()
            && !matches!(command, Command::Session(SessionCommand::RemovePlayer { .. }))
        {
            return Err(Violation::new("it cannot draw, so it cannot be pledged"));
        }
        self.check_client_seed(pledged.actor, &intent.client_seed)?;
        if let Some(Conditions { witness, .. }) =
            self.check_request(&context, Asked::of_intent(&intent), &pledge.commands[..index])?
            && !Named::are_as_asked(pledge.witnesses.iter(), pledged.actor, witness)
        {
            return Err(Violation::new("its witnesses are not those that the player signed for"));
        }
        self.check(&self.games, &context, command)?;
        let is_independent =
            || pledged.actor != SERVER && self.chance(&self.games, &context, command) == Chance::Independent;
        if pledge.commands.len() > 1 && !is_independent() {
            return Err(Violation::new("it shares a pledge, though its result could change the others"));
        }
        Ok(())
    }

    /// Requires an event to settle the open pledge's next command.
    pub(in crate::kernel) fn check_settlement(
        &self,
        event: &Event,
        settlement: &Settlement,
    ) -> Result<(), Violation> {
        let open = self.pledge().filter(|open| open.head() == settlement.pledge);
        let open = open.ok_or_else(|| Violation::new("it settles a pledge that is not the open one"))?;
        if settlement.index as usize != self.witnesses.settled {
            let reason = "it is not the pledge's next command";
            return Err(Violation::differs(reason, self.witnesses.settled, settlement.index));
        }
        if !settlement.witnesses.iter().map(|part| &part.named).eq(&open.witnesses) {
            return Err(Violation::new("its witnesses are not those of its pledge"));
        }
        if !self
            .witnesses
            .first_parts
            .iter()
            .zip(&settlement.witnesses)
            .all(|(first, part)| first.agrees_with(part))
        {
            return Err(Violation::new("it uses other answers than the first command of its pledge"));
        }
        settlement.check_stances()?;
        settlement.check_command(event).map(drop)
    }

    /// Requires that a draw may go without witnesses. `signed` is its request's, if the player signed that.
    pub(in crate::kernel) fn check_unwitnessed(&self, signed: Option<&Conditions>) -> Result<(), Violation> {
        if !self.required().is_empty() {
            return Err(Violation::new("it draws without the witnesses that the session requires"));
        }
        if signed.is_some_and(|conditions| conditions.witness.is_some()) {
            return Err(Violation::new("it draws without the witness that the player signed for"));
        }
        Ok(())
    }

    /// What a log that ends here lacks. The server logs all of a settlement in one write.
    pub fn unfinished_settlement(&self) -> Option<&'static str> {
        match (self.witnesses.settled, self.witnesses.is_release_due) {
            (0, false) => None,
            (0, true) => Some("the drop, close or restore that let a draw go without a required witness"),
            _ => Some("the rest of a pledge's commands"),
        }
    }
}
