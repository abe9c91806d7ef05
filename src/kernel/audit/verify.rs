//! Checks one receipt, from the signature down to each die.

use super::Error;
use super::auditor::session_of;
use super::entry::{raw_of, undecodable_leaf};
use super::json::{Object, not_json};
use super::witnessing::has_required_share;
use super::{Entry, Fault, Receipt, VerifierKey, json};
use crate::dice::Roll;
use crate::kernel::{Draw, Event, Outcomes, RENEWAL_LINK, Violation};
use crate::proof::encoding::excerpt::{MAX_MESSAGE_CHARS, json_excerpt, shorten};
use crate::proof::fair::{Chain, Commitment, link_index};
use crate::proof::{Checkpoint, Hash, check_inclusion, unverified_text};

/// Every field of a receipt's `roll` in format 1 but `notices`, whose wording may change. Each is compared exactly,
/// `text` included, because people go by it. So a release that words a roll differently must do so in a new
/// field, which stays off this list.
const ROLL_FIELDS: [&str; 12] = [
    "totals",
    "text",
    "canonical",
    "rounding",
    "outputs",
    "faces",
    "sides",
    "dice",
    "nodes",
    "merges",
    "custom_dice",
    "comments",
];

/// What a receipt proves: the server signed this event, and drew for it as it had promised.
///
/// Whether the command was allowed, and what a move did with its draws, only an [`Audit`](super::Audit) can tell.
#[derive(Debug, Clone)]
pub struct Verified {
    pub(crate) entry: Entry,
    pub(crate) checkpoint: Checkpoint,
    pub(crate) commitment: Option<Commitment>,
    pub(crate) next_commitment: Option<Commitment>,
    roll: Option<Roll>,
    unchecked: Vec<String>,
}

impl Verified {
    /// The server's name and the session's id. Compare it with the session that you expect.
    pub fn origin(&self) -> &str {
        &self.checkpoint.origin
    }

    /// The event's place in the log.
    pub fn seq(&self) -> u64 {
        self.entry.event.seq
    }

    /// Who acted: 0 is the server, 1 the host, and other players count on from 2.
    pub fn actor(&self) -> u32 {
        self.entry.event.actor
    }

    /// Which of the actor's draws this was, from 1, if it drew.
    pub fn nonce(&self) -> Option<u64> {
        self.entry.event.draw.as_ref().map(|draw| draw.nonce)
    }

    /// The roller's half of the randomness, if it drew. If it is empty, the server could have chosen the result.
    pub fn client_seed(&self) -> Option<&str> {
        self.entry.event.draw.as_ref().map(|draw| draw.client_seed.as_str())
    }

    /// The dice as they fell when rolled again here, if the event rolled or revealed some, and did not fail.
    pub fn roll(&self) -> Option<&Roll> {
        self.roll.as_ref()
    }

    /// The fields that this release does not know, and so did not check. A later release may have written them.
    pub fn unchecked_fields(&self) -> &[String] {
        &self.unchecked
    }
}

impl Receipt {
    /// Checks everything in the receipt but its notices and the host in its `url`, which nothing signs.
    pub fn verify(&self, key: &VerifierKey) -> Result<Verified, Fault> {
        self.check(key).map_err(|violation| self.fault(violation))
    }

    pub(crate) fn credential_warnings(&self) -> impl Iterator<Item = String> {
        self.credentials.iter().map(|(field, kind)| {
            format!(
                "`{field}` holds a credential, {kind}; remove it before you share this file, or replace it if you have"
            )
        })
    }

    /// What a reader of this receipt should know, though it is valid.
    pub(crate) fn warnings(&self, verified: &Verified) -> Vec<String> {
        let mut warnings: Vec<_> = self.credential_warnings().collect();
        warnings.extend(verified.witness_warnings().map(|(_, message)| message));
        if verified.client_seed() == Some("")
            && verified.roll().is_some()
            && !has_required_share(&verified.entry.event)
        {
            warnings.push("it had no client seed, so the server could have chosen the result".to_owned());
        }
        let is_unknown = |field: &&String| self.credentials.iter().all(|(named, _)| named != *field);
        let fields: Vec<_> = verified.unchecked_fields().iter().filter(is_unknown).collect();
        if !fields.is_empty() {
            warnings.push(format!("fields that this release does not know were not checked: {fields:?}"));
        }
        warnings
    }

    /// The event's signed bytes, or none if they are missing.
    #[cfg(feature = "unstable-internals")]
    pub(crate) fn raw(&self) -> Vec<u8> {
        raw_of(&self.event_fields()).unwrap_or_default()
    }

    /// Names the event by its bytes if they fit the proof, and otherwise by its JSON, since one may be altered.
    pub(super) fn fault(&self, violation: Violation) -> Fault {
        let event = self.event_fields();
        let proven = || {
            let (raw, checkpoint) = (raw_of(&event)?, unverified_text(&self.checkpoint).ok()?.parse().ok()?);
            let seq = Event::decode(&raw).ok()?.seq;
            self.proves(Hash::of_leaf(&raw), seq, &checkpoint).then_some(seq)
        };
        Fault { seq: proven().or(event.integer("seq")), ..Fault::of_log(violation) }
    }

    /// Bytes that fit their proof were not damaged on the way, so they may be a later release's.
    pub(crate) fn require_decodable(&self) -> Result<(), Error> {
        let event = self.event_fields();
        let unknown = || {
            let (leaf, seq) = (undecodable_leaf(&event)?, event.integer("seq")?);
            let checkpoint = unverified_text(&self.checkpoint).ok()?.parse().ok()?;
            self.proves(leaf, seq, &checkpoint).then_some(seq)
        };
        unknown().map_or(Ok(()), |seq| Err(Error::undecodable(seq)))
    }

    fn proves(&self, leaf: Hash, seq: u64, checkpoint: &Checkpoint) -> bool {
        check_inclusion(&self.proof, leaf, seq, checkpoint.size, checkpoint.root)
    }

    fn check(&self, key: &VerifierKey) -> Result<Verified, Violation> {
        if let Some(named) = self.key.as_ref().filter(|named| **named != key.to_string()) {
            return Err(Violation::differs(
                "its receipt is under another key than the pinned one",
                key,
                named,
            ));
        }
        let checkpoint = Checkpoint::open(&self.checkpoint, key)
            .map_err(|error| Violation::new(format!("its checkpoint fails: {error}")))?;
        let entry = Entry::from_json(self.event.get().as_bytes())?;
        let event = &entry.event;
        if !self.proves(entry.leaf, event.seq, &checkpoint) {
            return Err(Violation::new("its proof does not lead from its bytes to the signed checkpoint"));
        }
        let page = format!("/sessions/{}/events/{}", session_of(&checkpoint.origin, key)?, event.seq);
        if !self.url.ends_with(&page) {
            return Err(Violation::differs("its `url` is another page", format!("…{page}"), &self.url));
        }
        let open = |what, note: &Option<String>| {
            note.as_deref().map(|note| open_commitment(what, note, key, &checkpoint, event)).transpose()
        };
        let commitment = open("commitment", &self.commitment)?;
        let next_commitment = open("next commitment", &self.next_commitment)?;
        check_link(event.draw.as_ref(), commitment.as_ref(), next_commitment.as_ref())?;
        self.check_witnesses(key, &checkpoint, event, commitment.as_ref())?;

        let roll = roll_again(event)?;
        let mut unchecked = self.unknown_fields.clone();
        unchecked.extend(entry.unchecked.iter().map(|name| format!("event.{name}")));
        unchecked.extend(self.check_roll(roll.as_ref())?.iter().map(|name| format!("roll.{name}")));
        Ok(Verified { entry, checkpoint, commitment, next_commitment, roll, unchecked })
    }

    fn check_roll(&self, roll: Option<&Roll>) -> Result<Vec<String>, Violation> {
        let found = self.roll.as_ref().map_or("null", |roll| roll.get());
        if !found.starts_with(if roll.is_some() { "{" } else { "null" }) {
            let (expected, found) = (json_excerpt(&roll), shorten(found, MAX_MESSAGE_CHARS));
            return Err(Violation::differs("its `roll` is not what its dice give", expected, found));
        }
        let found = Object::parse(found.as_bytes()).map_err(not_json)?;
        let others = json::compare("roll.", "its dice give", &ROLL_FIELDS, &roll, &found)?;
        Ok(others.into_iter().filter(|name| name != "notices").collect())
    }
}

fn open_commitment(
    what: &str,
    note: &str,
    key: &VerifierKey,
    checkpoint: &Checkpoint,
    event: &Event,
) -> Result<Commitment, Violation> {
    let commitment =
        Commitment::open(note, key).map_err(|error| Violation::new(format!("its {what} fails: {error}")))?;
    if commitment.origin != checkpoint.origin {
        return Err(Violation::differs(
            format!("its {what} is from another session"),
            &checkpoint.origin,
            commitment.origin,
        ));
    }
    if commitment.actor != event.actor {
        return Err(Violation::differs(
            format!("its {what} is another actor's"),
            event.actor,
            commitment.actor,
        ));
    }
    Ok(commitment)
}

fn check_link(
    draw: Option<&Draw>,
    chain: Option<&Commitment>,
    next: Option<&Commitment>,
) -> Result<(), Violation> {
    let next_due = match (draw, chain) {
        (None, None) => None,
        (None, Some(_)) => return Err(Violation::new("it has a commitment, but drew nothing")),
        (Some(_), None) => return Err(Violation::new("it drew, but its commitment is missing")),
        (Some(draw), Some(chain)) if !chain.promises(draw.nonce, &draw.link) => {
            return Err(Violation::new("its link is not the one that the commitment promised for its nonce"));
        }
        (Some(draw), Some(chain)) => (link_index(chain.first, draw.nonce) == Some(RENEWAL_LINK))
            .then(|| chain.first.saturating_add(Chain::LENGTH.into())),
    };
    let next_given = next.map(|next| next.first);
    if next_due == next_given {
        return Ok(());
    }
    let chain_from =
        |first: Option<u64>| first.map_or("none".to_owned(), |first| format!("one from nonce {first}"));
    Err(Violation::differs(
        "its next commitment is not the one due",
        chain_from(next_due),
        chain_from(next_given),
    ))
}

/// Requires the logged outcome to be what the event's own seed gives.
fn roll_again(event: &Event) -> Result<Option<Roll>, Violation> {
    let again = event
        .recompute()
        .map_err(|error| Violation::new(format!("its dice cannot be rolled again: {error}")))?;
    let Some(again) = again else { return Ok(None) };
    if event.outcomes != again.outcomes {
        let (expected, found) =
            (json_excerpt(&Outcomes(&again.outcomes)), json_excerpt(&Outcomes(&event.outcomes)));
        return Err(Violation::differs("its dice are not those that its seed gives", expected, found));
    }
    Ok(again.roll)
}
