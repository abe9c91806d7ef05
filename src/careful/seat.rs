//! What a player holds between commands: the server's promises, and their own key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Command, Error, PlayerKey, SessionKey, dishonest};
use crate::kernel::audit::Verified;
use crate::kernel::game::Actor;
use crate::kernel::{
    self, Bearer, Draw, Event, RETRY_SECRET_HEADER, SessionCommand, Signed, Violation, signed_message,
};
use crate::proof::WitnessKey;
use crate::proof::encoding::b64;
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::{Commitment, link_index};

/// How many of its own draws a seat remembers.
const MAX_SPENT: usize = 16;

#[derive(Debug, Serialize, Deserialize)]
pub struct Seat {
    pub session: SessionKey,
    pub player: Actor,
    #[serde(with = "super::key::as_secret_text")]
    key: Option<PlayerKey>,
    /// The nonce of the next draw, and the commitments to it and to those after it.
    pub(super) nonce: u64,
    pub(super) held: Vec<Commitment>,
    /// The witnesses that the session requires. None from a server whose release has no witnesses.
    required: Option<Vec<WitnessKey>>,
    /// The key of a command that was on its way when they changed, and those from before. It may be sent again.
    pub(super) changed_under: Option<(String, Vec<WitnessKey>)>,
    /// The key of a command that was on its way when a new chain came. Its seed is older than that chain.
    pub(super) chain_changed_under: Option<String>,
    /// The nonces of its latest draws, rising, and what each was spent on.
    spent: Vec<(u64, Digest)>,
}

/// What to post to `/commands`. The body is signed, so it must go byte for byte.
pub struct Request {
    pub body: String,
    pub headers: Vec<(&'static str, String)>,
}

impl Seat {
    /// A seat that holds no promise until it has [caught up](Self::catch_up).
    pub fn new(session: SessionKey, player: Actor, key: Option<PlayerKey>) -> Self {
        Self {
            session,
            player,
            key,
            nonce: 1,
            held: Vec::new(),
            required: None,
            changed_under: None,
            chain_changed_under: None,
            spent: Vec::new(),
        }
    }

    pub fn required(&self) -> Option<&[WitnessKey]> {
        self.required.as_deref()
    }

    /// Takes the server's word for the required witnesses. While a command is on its way, its `Sending` does that.
    pub fn set_required(&mut self, required: Option<Vec<WitnessKey>>) {
        self.required = required.map(kernel::in_order);
    }

    /// Takes the server's word for the next nonce, unless it is one that this player has seen spent.
    pub fn catch_up(&mut self, nonce: u64, commitments: &[String]) -> Result<(), Error> {
        let held =
            commitments.iter().map(|note| self.open_commitment(note)).collect::<Result<Vec<_>, _>>()?;
        if nonce < self.nonce && held.iter().any(|chain| self.held.contains(chain)) {
            let reason = "the server went back to a nonce that is spent, so its log has lost events";
            return Err(dishonest(Violation::differs(reason, self.nonce, nonce)));
        }
        (self.nonce, self.held) = (nonce, held);
        self.spent.retain(|(spent, _)| *spent < nonce);
        Ok(())
    }

    pub fn dry_run(&self, command: &Command) -> Result<Request, Error> {
        let mut fields = command.fields()?;
        // A seed that the server has seen is no longer fresh.
        fields.remove("client_seed");
        fields.insert("dry_run".into(), true.into());
        Ok(self.request(&command.clone().sent_by(self.player)?, &fields.into()))
    }

    /// Whether a token that a command issued is this player's own.
    pub fn owns(&self, token: &str) -> bool {
        Bearer::player_named_by(token) == Some(self.player)
    }

    pub(super) fn request(&self, command: &Command, body: &Value) -> Request {
        let body = body.to_string();
        let mut headers = vec![("Idempotency-Key", command.key.clone())];
        if let Some(signature) = self.sign(command, body.as_bytes()) {
            headers.push(("Astragal-Signature", b64::encode(signature)));
        }
        headers.extend(
            command.retry_secret(self.player).map(|secret| (RETRY_SECRET_HEADER, secret.as_str().into())),
        );
        Request { body, headers }
    }

    pub(super) fn check_sender(&self, command: &Command, event: &Event) -> Result<(), Violation> {
        if event.actor != self.player {
            return Err(Violation::differs("it is logged as another player's", self.player, event.actor));
        }
        // Ed25519 is deterministic, so signing the logged body again must give the logged signature.
        let is_ours =
            |signed: &Signed| self.sign(command, &signed.body).is_some_and(|ours| signed.signature == ours);
        if self.key.is_some() && !event.signed.as_ref().is_some_and(is_ours) {
            return Err(Violation::new("it is logged without this player's signature"));
        }
        Ok(())
    }

    /// Whether this seat saw the draw's nonce spent on this command and link. None if it did not see it spent. One
    /// that it may have forgotten counts as another command's.
    pub(super) fn saw_spent_on(&self, command: &Command, draw: &Draw) -> Option<bool> {
        let is_forgotten = self.spent.len() == MAX_SPENT && draw.nonce < self.spent[0].0;
        let seen = self.spent.iter().find(|(nonce, _)| *nonce == draw.nonce);
        seen.map(|(_, on)| *on == spending(command, draw)).or(is_forgotten.then_some(false))
    }

    pub(super) fn advance(&mut self, command: &Command, verified: &Verified) {
        if let kernel::Command::Session(SessionCommand::RequireWitnesses { keys }) =
            &verified.entry.event.command
        {
            self.required = Some(keys.clone());
        }
        if let Some(draw) = verified.entry.event.draw.as_ref().filter(|draw| draw.nonce >= self.nonce) {
            self.nonce = draw.nonce.saturating_add(1);
            if self.spent.len() == MAX_SPENT {
                self.spent.remove(0);
            }
            self.spent.push((draw.nonce, spending(command, draw)));
            self.held.extend(verified.next_commitment.clone());
            // A chain that is used up promises nothing more.
            self.held
                .retain(|chain| chain.first > self.nonce || link_index(chain.first, self.nonce).is_some());
        }
    }

    fn sign(&self, command: &Command, body: &[u8]) -> Option<[u8; 64]> {
        let message = || signed_message(&self.session.origin(), self.player, &command.key, body);
        self.key.as_ref().map(|key| key.sign(&message()))
    }

    fn open_commitment(&self, note: &str) -> Result<Commitment, Error> {
        let commitment = self.session.open_commitment(note)?;
        if commitment.actor != self.player {
            let reason = "the commitment is another player's";
            return Err(dishonest(Violation::differs(reason, self.player, commitment.actor)));
        }
        Ok(commitment)
    }
}

fn spending(command: &Command, draw: &Draw) -> Digest {
    Digest::of([&draw.link.0[..], command.key.as_bytes()].concat())
}
