//! A seat at a table: sends commands so that the server can neither choose their dice nor change them.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::transport::read_body;
use super::{Command, Error, PlayerKey, Problem, Session};
use crate::api::{DryRun, Issued, Me};
use crate::careful::{Accepted, Request, Seat, Sending, parse_reply};
use crate::kernel::audit::{Receipt, Verified};
use crate::kernel::game::{Actor, Notice};
use crate::proof::WitnessKey;

/// After a silence this long, the server may have been taken back in time without the player noticing.
const LONG_SILENCE: Duration = Duration::from_secs(10);
const WITNESS_PAUSE: Duration = Duration::from_secs(1);

/// A member of a session. It needs `&mut` to send, because only one draw may be in flight.
#[derive(Debug)]
pub struct Player {
    session: Session,
    seat: Seat,
    /// The checkpoint of the latest receipt, and when that came.
    latest: Option<(String, Instant)>,
}

/// A command that is in the log.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sent {
    /// The proof, to keep or to show.
    pub receipt: Receipt,
    /// What it proves.
    pub verified: Verified,
    /// The key had been used before, so this is that first event, and nothing new was logged.
    pub repeated: bool,
    /// What the player should know: `nonce-moved`, `chain-replaced`, `seed-unchecked`, `reading-unchecked`,
    /// `required-changed`, `witness-missed` or `witness-saw-loss`. The server's own notices are in the receipt.
    pub warnings: Vec<Notice>,
    /// The new secret after `replace_token`. If it is this player's own, it is in use already.
    pub token: Option<String>,
    /// The new secret after `replace_invite` or `remove_player`.
    pub invite: Option<String>,
    /// The new secret after either of those, in a private session.
    pub read_token: Option<String>,
}

struct Reply {
    body: Vec<u8>,
    /// The server says that it had logged the command before this call.
    replayed: bool,
}

impl Player {
    pub(super) fn seated(
        session: Session,
        number: Actor,
        key: Option<PlayerKey>,
        note: &str,
        required: Option<Vec<WitnessKey>>,
    ) -> Result<Self, Error> {
        let mut seat = Seat::new(session.key()?, number, key);
        seat.set_required(required);
        seat.catch_up(1, &[note.to_owned()]).map(|()| Self { session, seat, latest: None })
    }

    pub(super) fn attached(session: Session, key: Option<PlayerKey>) -> Result<Self, Error> {
        let me: Me = session.transport.get_json("/me", &[])?;
        let mut seat = Seat::new(session.key()?, me.player, key);
        seat.set_required(me.required);
        seat.catch_up(me.nonce, &me.commitments).map(|()| Self { session, seat, latest: None })
    }

    /// The session, read with this player's token.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The player's number.
    pub fn number(&self) -> u32 {
        self.seat.player
    }

    /// The witnesses that the session required when this player last heard. Each command pins them.
    pub fn required(&self) -> &[WitnessKey] {
        self.seat.required().unwrap_or_default()
    }

    /// The secret with which [`Session::attach`] returns to this seat.
    pub fn token(&self) -> &str {
        self.session.transport.token.as_deref().unwrap_or_default()
    }

    /// Asks what would be logged. Gives the resolved command and the notices, or the refusal. Nothing is drawn.
    pub fn dry_run(&self, command: &Command) -> Result<(Value, Vec<Notice>), Error> {
        let reply = self.post(&self.seat.dry_run(command)?, &mut self.few_retries())?;
        let DryRun { command, notices, .. } = parse_reply(&reply.body)?;
        Ok((command, notices))
    }

    /// Logs a command, and verifies that its receipt is for this very command, seed, promised chain and witnesses.
    pub fn send(&mut self, command: &Command) -> Result<Sent, Error> {
        self.send_patiently(command, self.few_retries())
    }

    /// Like [`Player::send`], but waits for a witness who is away or late for as long as `keeps_waiting` says so.
    /// That is asked after each of the server's refusals, whose fact `keys` names the witnesses.
    pub fn send_patiently(
        &mut self,
        command: &Command,
        mut keeps_waiting: impl FnMut(&Problem) -> bool,
    ) -> Result<Sent, Error> {
        let mut sending = Sending::new(&self.seat, command.clone())?;
        if self.latest.as_ref().is_some_and(|(_, at)| at.elapsed() > LONG_SILENCE) {
            self.show_latest_checkpoint();
        }
        let reply = loop {
            match self.post(&sending.request(&self.seat)?, &mut keeps_waiting) {
                Err(Error::Refused(problem)) => {
                    sending.require_stale_pin(problem)?;
                    self.show_latest_checkpoint();
                    sending.catch_up(&mut self.seat, &self.session.transport.get_json("/me", &[])?)?;
                }
                settled => break settled?,
            }
        };

        let receipt: Receipt = parse_reply(&reply.body)?;
        let Issued { token, invite, read_token } = parse_reply(&reply.body)?;
        let Accepted { verified, earlier, warnings, dispute } = sending.accept(&mut self.seat, &receipt)?;
        self.latest = Some((receipt.checkpoint().to_owned(), Instant::now()));
        if let Some(token) = token.as_ref().filter(|token| self.seat.owns(token)) {
            self.session.transport.token = Some(token.clone());
        }
        if let Some(dispute) = dispute {
            let server = &self.session.server().transport;
            return Err(dispute.settle(|question| server.post_json("/v1/dice/parse", question)));
        }
        let repeated = earlier || reply.replayed;
        Ok(Sent { receipt, verified, repeated, warnings, token, invite, read_token })
    }

    fn few_retries(&self) -> impl FnMut(&Problem) -> bool + use<> {
        let mut retries = 0..self.session.transport.retries;
        move |_| retries.next().is_some()
    }

    fn post(
        &self,
        request: &Request,
        keeps_waiting: &mut impl FnMut(&Problem) -> bool,
    ) -> Result<Reply, Error> {
        let (transport, mut attempts) = (&self.session.transport, 0);
        let mut attempt = || {
            attempts += 1;
            if attempts > 1 {
                self.show_latest_checkpoint();
            }
            let response = match transport.post("/commands", &request.headers, request.body.as_bytes()) {
                // The server is well, so this uses up none of the transport's retries.
                Err(error) if error.awaits_witness() => return Ok(Err(error)),
                response => response?,
            };
            let replayed = attempts == 1 && response.headers().contains_key("Idempotent-Replayed");
            Ok(Ok(Reply { body: read_body(response)?, replayed }))
        };
        loop {
            match transport.retrying(&mut attempt)? {
                Err(Error::Unavailable { problem: Some(problem), .. }) if keeps_waiting(&problem) => {
                    std::thread::sleep(WITNESS_PAUSE);
                }
                settled => return settled,
            }
        }
    }

    /// Lets a server that has lost events find that out before it spends a link again. A failure here is left for
    /// the command itself to meet.
    fn show_latest_checkpoint(&self) {
        if let Some((note, _)) = &self.latest {
            self.session.show_checkpoint_once(note).ok();
        }
    }
}
