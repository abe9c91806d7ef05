//! The checks of witnesses' shares, in a receipt and in a log, and the demand for one witness that a reader trusts.

use serde_json::json;

use super::json::{self, Object, not_json};
use super::tally::Sightings;
use super::{Error, Fault, Receipt, Verified, VerifierKey, Warning, WitnessKey, Witnessed};
use crate::kernel::game::Sequel;
use crate::kernel::witnesses::{Part, Site, Stance};
use crate::kernel::{Command, Event, Outcome, Session, SessionCommand, Violation};
use crate::proof::Checkpoint;
use crate::proof::fair::Commitment;

impl Receipt {
    /// `chain` is the commitment that the event's link leads to.
    pub(super) fn check_witnesses(
        &self,
        key: &VerifierKey,
        checkpoint: &Checkpoint,
        event: &Event,
        chain: Option<&Commitment>,
    ) -> Result<(), Violation> {
        if let Some(settlement) = &event.settlement {
            settlement.verify(&Site { server: key.to_string(), origin: checkpoint.origin.clone() }, event)?;
            if chain.is_none_or(|chain| (chain.first, chain.anchor) != (settlement.first, settlement.anchor))
            {
                return Err(Violation::new("its link is not from the chain that was pledged"));
            }
        } else if self.witnessed.is_none() {
            return Ok(());
        }
        let found = format!(r#"{{"witnessed":{}}}"#, self.witnessed.as_ref().map_or("null", |it| it.get()));
        let found = Object::parse(found.as_bytes()).map_err(not_json)?;
        let expected = json!({"witnessed": event.witnessed()});
        json::compare("", "its `raw` bytes say", &["witnessed"], &expected, &found).map(drop)
    }
}

impl Verified {
    /// Who witnessed the draw. None if the event drew nothing, or had no witness.
    pub fn witnessed(&self) -> Option<Witnessed> {
        self.entry.event.witnessed()
    }

    /// Requires the draw, if there is one, to hold this witness's share and not to be marked `missed`. A reveal
    /// gets no verdict, since its dice were drawn by another event.
    pub fn require_witness(&self, key: &WitnessKey) -> Result<(), Error> {
        let event = &self.entry.event;
        if let Some(Sequel::Reveals(seal)) = event.sequel() {
            return Err(Error::Unreadable(format!(
                "this reveals the roll that event {seal} sealed, and only that event shows its witnesses; audit the log"
            )));
        }
        Ok(check_share(event, key).map_err(|violation| Fault::at(event.seq, violation))?)
    }

    /// Each has a code and a message.
    pub(crate) fn witness_warnings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let settlement = self.entry.event.settlement.as_deref();
        let missed = settlement.filter(|settlement| settlement.is_missed()).map(|_| {
            let message = "it is marked `missed`: a witness's share was left out, so the server may have \
                           picked the result";
            ("witness-missed", message.to_owned())
        });
        let lost = |Part { named, stance }: &Part| match stance {
            Stance::Shared { lost: lost @ 1.., .. } => Some((
                "witness-saw-loss",
                format!(
                    "the witness {} has seen restores lose events ({lost} so far), so this may be a second attempt",
                    named.key
                ),
            )),
            _ => None,
        };
        missed.into_iter().chain(settlement.into_iter().flat_map(|it| &it.witnesses).filter_map(lost))
    }
}

/// Whether a draw holds the share of a witness that was named beforehand, so that the server cannot have made it up.
pub(super) fn has_required_share(event: &Event) -> bool {
    let settlement = event.settlement.as_ref().filter(|settlement| !settlement.is_missed());
    settlement.is_some_and(|settlement| settlement.witnesses.iter().any(|part| part.named.required))
}

fn check_share(event: &Event, key: &WitnessKey) -> Result<(), Violation> {
    match (&event.draw, &event.settlement) {
        (None, _) => Ok(()),
        (_, Some(settlement)) if settlement.is_missed() => {
            Err(Violation::new("its draw is marked `missed`, so the server may have picked the result"))
        }
        _ if event.outcomes.iter().any(Outcome::is_spoiled) => Err(Violation::new(
            "the server gave up on its command after the draw, so it may have thrown the result away",
        )),
        (_, Some(settlement)) if settlement.part(key).is_some() => Ok(()),
        _ => Err(Violation::new(format!("its draw lacks the share of the witness {key}"))),
    }
}

/// Checks what replaying an event left out.
pub(super) fn check_proofs(session: &Session, event: &Event) -> Result<(), Violation> {
    let Some(settlement) = &event.settlement else { return Ok(()) };
    let site = session.site();
    // The rules give the pledge's other commands the same signatures, over the same text.
    if settlement.index == 0 {
        settlement.check_signatures(&site, event)?;
    }
    settlement.check_shares(&site, event)
}

/// The witnesses whose shares an audit demands.
pub(super) struct Demands(Vec<Demand>);

struct Demand {
    key: WitnessKey,
    was_required: bool,
    has_shared: bool,
    /// The draws without its share from before the log required it, and the first of them.
    lacks: Sightings,
    first_lack: Option<u64>,
}

impl Demands {
    pub fn new(keys: &[WitnessKey]) -> Self {
        Self(
            keys.iter()
                .map(|&key| Demand {
                    key,
                    was_required: false,
                    has_shared: false,
                    lacks: Sightings::default(),
                    first_lack: None,
                })
                .collect(),
        )
    }

    pub fn check_event(&mut self, event: &Event) -> Result<(), Violation> {
        for demand in &mut self.0 {
            if let Command::Session(SessionCommand::RequireWitnesses { keys }) = &event.command
                && keys.contains(&demand.key)
            {
                demand.was_required = true;
            }
            match check_share(event, &demand.key) {
                Err(violation) if demand.was_required => return Err(violation),
                Err(_) => {
                    demand.first_lack.get_or_insert(event.seq);
                    demand.lacks.note(event.seq);
                }
                Ok(()) => demand.has_shared |= event.draw.is_some(),
            }
        }
        Ok(())
    }

    /// Otherwise a log that never required a key would pass without one share of it.
    pub fn check_end(&self) -> Result<(), Fault> {
        self.refuse_lacks(|demand| !demand.was_required, "the log never requires that witness")
    }

    /// Otherwise so would a log that requires it last. One that is being followed may have that draw still to come.
    pub fn check_any_share(&self) -> Result<(), Fault> {
        self.refuse_lacks(
            |demand| !demand.has_shared,
            "no draw is, though the log requires that witness later",
        )
    }

    fn refuse_lacks(&self, applies: fn(&Demand) -> bool, cause: &str) -> Result<(), Fault> {
        let lack = self.0.iter().filter(|it| applies(it)).find_map(|it| Some((it.first_lack?, it.key)));
        let Some((seq, key)) = lack else { return Ok(()) };
        Err(Fault::at(seq, Violation::new(format!("its draw is not witnessed by {key}, and {cause}"))))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.0.iter().filter_map(|Demand { key, lacks, .. }| {
            let message = format!("draws came before the log required the witness {key}, and lack its share");
            lacks.warning("before_witness", message)
        })
    }
}
