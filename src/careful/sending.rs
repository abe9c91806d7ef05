//! One command on its way, sent so that the server can neither choose its dice nor change it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::terms::Terms;
use super::{Command, Error, Reading, Request, Seat, dishonest};
use crate::api::{Me, Problem};
use crate::kernel::audit::{Fault, Receipt, Verified};
use crate::kernel::game::Notice;
use crate::kernel::{Draw, Event, Violation};
use crate::proof::WitnessKey;
use crate::proof::fair::{Commitment, link_index};

/// How often a command follows a nonce that someone else with the same token keeps moving.
const MAX_STALE: usize = 16;

#[derive(Serialize, Deserialize)]
pub struct Sending {
    command: Command,
    /// The chains that were held before any seed was shown.
    trusted: Vec<Commitment>,
    /// The witnesses that were required then.
    required: Vec<WitnessKey>,
    first_nonce: u64,
    /// Nothing can have been logged under its idempotency key before.
    has_new_key: bool,
    pins: Vec<Pin>,
}

/// One request's claim on the draw.
#[derive(Serialize, Deserialize)]
struct Pin {
    nonce: u64,
    chain: Commitment,
    client_seed: Value,
    terms: Terms,
}

/// A receipt that is for this very command, seed and promised chain.
pub struct Accepted {
    pub verified: Verified,
    /// It drew before this command was first sent, so its key had been used.
    pub earlier: bool,
    pub warnings: Vec<Notice>,
    /// If there is one, it must be settled, and the roll must not be used.
    pub dispute: Option<super::Dispute>,
}

impl Sending {
    pub fn new(seat: &Seat, command: Command) -> Result<Self, Error> {
        if command.fields()?.get("dry_run") == Some(&json!(true)) {
            return Err(Error::Usage("a dry run has no receipt; ask for one with `dry_run`".into()));
        }
        let command = command.sent_by(seat.player)?;
        let before =
            seat.changed_under.as_ref().filter(|(key, _)| *key == command.key).map(|(_, before)| &before[..]);
        let required =
            command.required.as_deref().or(before).or(seat.required()).unwrap_or_default().to_vec();
        let has_new_key = command.note_sending();
        Ok(Self {
            command,
            trusted: seat.held.clone(),
            required,
            first_nonce: seat.nonce,
            has_new_key,
            pins: Vec::new(),
        })
    }

    /// The request, with the seat's next draw pinned.
    pub fn request(&mut self, seat: &Seat) -> Result<Request, Error> {
        let command = &self.command;
        let chain = seat.held.iter().find(|chain| link_index(chain.first, seat.nonce).is_some());
        let chain =
            chain.ok_or_else(|| dishonest(Violation::new("no commitment covers the player's next draw")))?;
        let mut body = Value::Object(command.fields()?);
        if let Some(required) = seat.required().filter(|_| !command.sets("required")) {
            body["required"] = json!(required);
        }
        let terms = Terms::of(&body)?;
        let is_new_chain =
            !self.trusted.contains(chain) || seat.chain_changed_under.as_ref() == Some(&command.key);
        if !command.sets("client_seed") || is_new_chain || self.has_changed(seat) {
            body["client_seed"] = command.seed_for(chain, &terms).into();
        }
        for (field, value) in [("nonce", json!(seat.nonce)), ("anchor", json!(chain.anchor))] {
            if !command.sets(field) {
                body[field] = value;
            }
        }
        self.pins.push(Pin {
            nonce: seat.nonce,
            chain: chain.clone(),
            client_seed: body["client_seed"].clone(),
            terms,
        });
        Ok(seat.request(command, &body))
    }

    /// Passes if a refusal says only that the pin was stale. Any other refusal stands.
    pub fn require_stale_pin(&self, problem: Problem) -> Result<(), Error> {
        let field = problem.fact("field").and_then(Value::as_str).unwrap_or_default();
        if problem.code != "stale" || self.command.sets(field) || self.pins.len() > MAX_STALE {
            return Err(problem.into());
        }
        Ok(())
    }

    /// Gets ready for another request, after a stale pin.
    pub fn catch_up(&mut self, seat: &mut Seat, me: &Me) -> Result<(), Error> {
        seat.catch_up(me.nonce, &me.commitments)?;
        self.first_nonce = self.first_nonce.min(seat.nonce);
        if seat.held.first().is_some_and(|chain| !self.trusted.contains(chain)) {
            seat.chain_changed_under = Some(self.command.key.clone());
        }
        let (had_changed, before) = (self.has_changed(seat), seat.required().unwrap_or_default().to_vec());
        seat.set_required(me.required.clone());
        if seat.required().unwrap_or_default() == before || self.command.sets("required") {
            return Ok(());
        }
        // Each change brings a new seed, and so another result to a server that can foresee them.
        if had_changed {
            let detail = "the session's required witnesses changed twice while this command was on its way, so it was \
                          not sent again; ask the host why";
            return Err(Problem::new(409, "required_changed", detail).into());
        }
        seat.changed_under = Some((self.command.key.clone(), before));
        Ok(())
    }

    /// Whether the request names other required witnesses than were known when its seed was chosen.
    fn has_changed(&self, seat: &Seat) -> bool {
        !self.command.sets("required") && seat.required().unwrap_or_default() != self.required
    }

    /// Checks the receipt, and moves the seat past its draw.
    pub fn accept(&self, seat: &mut Seat, receipt: &Receipt) -> Result<Accepted, Error> {
        let verified = seat.session.verify(receipt, None)?;
        let event = &verified.entry.event;
        let earlier = event.draw.as_ref().is_some_and(|draw| draw.nonce < self.first_nonce);
        let at_event = |violation| Fault::at(event.seq, violation);
        let disclosed = event.command.is_concealed().then(|| {
            let missing = || Violation::new("it is logged encrypted, and the reply lacks its `move_key`");
            event.disclosed(receipt.move_key.ok_or_else(missing)?)
        });
        let disclosed = disclosed.transpose().map_err(at_event)?;
        let in_clear = disclosed.as_ref().unwrap_or(event);
        seat.check_sender(&self.command, in_clear).map_err(at_event)?;
        let reading = self.command.check_logged_as(in_clear).map_err(at_event)?;
        let mut warnings = match event.draw.as_ref().zip(verified.commitment.as_ref()) {
            Some((draw, chain)) if earlier => {
                self.check_earlier(seat, event, draw, chain).map_err(at_event)?
            }
            Some((draw, chain)) => self.check_draw(event, draw, chain).map_err(at_event)?,
            None => Vec::new(),
        };
        if event.draw.is_some() && !earlier && self.has_changed(seat) {
            let message =
                "the host changed the required witnesses just before this draw, so it has a new client seed";
            warnings.push(Notice::new("required-changed", message));
        }
        warnings.extend(verified.witness_warnings().map(|(code, message)| Notice::new(code, message)));
        seat.advance(&self.command, &verified);
        let mut dispute = None;
        match reading {
            Reading::Agreed => {}
            Reading::Unread(warning) => warnings.push(warning),
            Reading::Other(other) => dispute = Some(other),
        }
        Ok(Accepted { verified, earlier, warnings, dispute })
    }

    /// A key that was used before gives its first event, whose seed only whoever sent it then can vouch for.
    /// Unchecked, the server could try the seed with each spent link, and sign the best in another history.
    fn check_earlier(
        &self,
        seat: &Seat,
        event: &Event,
        draw: &Draw,
        chain: &Commitment,
    ) -> Result<Vec<Notice>, Violation> {
        if self.has_new_key {
            let reason = "its nonce was spent before the command was first sent";
            return Err(Violation::differs(reason, self.first_nonce, draw.nonce));
        }
        if !self.command.key_was_given {
            self.check_draw(event, draw, chain)?;
        }
        let is_ours =
            self.pins.iter().any(|pin| pin.client_seed == draw.client_seed && pin.terms.check(event).is_ok());
        let doubt = if !is_ours {
            "with another client seed or other witnesses; unless those were yours"
        } else if !seat.saw_spent_on(&self.command, draw).unwrap_or_else(|| self.trusted.contains(chain)) {
            "with a link that is not known to have been promised for it; unless you sent it then"
        } else {
            return Ok(Vec::new());
        };
        let message = format!(
            "the server says that this was rolled earlier, {doubt}, the server could have chosen the result"
        );
        Ok(vec![Notice::new("seed-unchecked", message)])
    }

    /// Requires a draw to use a seed that was sent, with a chain and witnesses that were fixed before that seed
    /// was shown.
    fn check_draw(&self, event: &Event, draw: &Draw, chain: &Commitment) -> Result<Vec<Notice>, Violation> {
        let Self { pins, trusted, first_nonce, .. } = self;
        let Some(pin) = pins.iter().rfind(|pin| pin.client_seed == draw.client_seed) else {
            let sent = pins.last().map(|pin| pin.client_seed.to_string()).unwrap_or_default();
            return Err(Violation::differs(
                "its client seed is not the one sent",
                sent,
                json!(draw.client_seed),
            ));
        };
        // With the same anchor and another first nonce, the nonce would give another link.
        if pin.chain != *chain && !trusted.contains(chain) {
            let words = |chain: &Commitment| format!("{} from nonce {}", chain.anchor, chain.first);
            return Err(Violation::differs(
                "its link is from a chain that was not promised",
                words(&pin.chain),
                words(chain),
            ));
        }
        pin.terms.check(event)?;
        if draw.nonce > pin.nonce {
            return Err(Violation::differs("its nonce is not the pinned one", pin.nonce, draw.nonce));
        }
        let moved = (draw.nonce > *first_nonce).then(|| {
            let count = draw.nonce - first_nonce;
            Notice::new(
                "nonce-moved",
                format!(
                    "{count} other draws were logged in your name first; unless they were yours, the server may have \
                     rolled this again until it liked the result"
                ),
            )
        });
        let replaced = (!trusted.contains(chain)
            && trusted.iter().any(|held| link_index(held.first, draw.nonce).is_some()))
        .then(|| {
            Notice::new(
                "chain-replaced",
                "the server replaced the chain that it promised you, as a restore does",
            )
        });
        Ok(moved.into_iter().chain(replaced).collect())
    }
}
