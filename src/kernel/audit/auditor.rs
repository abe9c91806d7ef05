//! Checks a log one event at a time: the session's own rules, and those that need the whole log.

use std::collections::{BTreeSet, HashSet};

use super::kept::Claims;
use super::reviews::Reviews;
use super::tally::Tally;
use super::witnessing::{Demands, check_proofs};
use super::{Audit, Chance, Entry, Error, Fault, Report, VerifierKey};
use crate::kernel::{Command, Event, Session, SessionCommand, Violation};
use crate::proof::fair::{Commitment, Link};
use crate::proof::{Checkpoint, Frontier, Hash};

/// After a fault it is of no further use, except to ask whether the server signed the events that it was given.
pub(crate) struct Auditor {
    key: VerifierKey,
    allow_restores: bool,
    claims: Claims,
    demands: Demands,
    reviews: Reviews,
    session: Option<Session>,
    frontier: Frontier,
    idempotency_keys: Fingerprints,
    anchors: BTreeSet<Link>,
    tally: Tally,
}

/// A set in parts, because one hash table needs half as much again at the moment that it grows.
#[derive(Default)]
struct Fingerprints([HashSet<u128>; 16]);

impl Fingerprints {
    /// Says whether it is new.
    fn insert(&mut self, fingerprint: [u8; 16]) -> bool {
        self.0[usize::from(fingerprint[0]) % self.0.len()].insert(u128::from_be_bytes(fingerprint))
    }
}

impl Auditor {
    pub fn new(key: VerifierKey, audit: &Audit) -> Result<Self, Fault> {
        Ok(Self {
            claims: Claims::open(&audit.kept, &key)?,
            demands: Demands::new(&audit.witnesses),
            reviews: Reviews::new(audit.programs.clone()),
            key,
            allow_restores: audit.allow_restores,
            session: None,
            frontier: Frontier::default(),
            idempotency_keys: Fingerprints::default(),
            anchors: BTreeSet::new(),
            tally: Tally::default(),
        })
    }

    pub fn key(&self) -> &VerifierKey {
        &self.key
    }

    pub fn size(&self) -> u64 {
        self.frontier.size()
    }

    /// The state so far, once there is an event.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// Checks the next event, given as the bytes that a store keeps.
    pub fn feed(&mut self, raw: &[u8]) -> Result<(), Fault> {
        let entry = Entry::from_raw(raw).map_err(|violation| Fault::at(self.size(), violation))?;
        self.accept(&entry)
    }

    pub fn accept(&mut self, entry: &Entry) -> Result<(), Fault> {
        let seq = self.size();
        self.pass_over(entry.leaf);
        self.check(&entry.event)
            .and_then(|()| self.claims.check_event(seq, entry.leaf, || self.frontier.root()))
            .map_err(|violation| Fault::at(seq, violation))?;
        self.session.as_ref().map_or(Ok(()), |session| self.reviews.check(session, &entry.event))?;
        self.tally.note_event(entry);
        Ok(())
    }

    /// Adds an event to the tree without judging it.
    pub(super) fn pass_over(&mut self, leaf: Hash) {
        self.frontier.push(leaf, |_, _| {});
    }

    fn check(&mut self, event: &Event) -> Result<(), Violation> {
        let Some(session) = &mut self.session else {
            return self.open(event);
        };
        // A repeated signed command may break other rules too, but this is the one that explains it.
        if event.seq == session.size
            && let Some(key) = &event.key
            && !self.idempotency_keys.insert(key.fingerprint(event.actor))
        {
            return Err(Violation::new(format!(
                "it repeats a command: its actor has used the idempotency key {:?} before",
                key.text
            )));
        }
        self.reviews.note(session, event);
        self.tally.note_faces(event, &session.replay_with_numbers(event)?);
        check_proofs(session, event)?;
        self.demands.check_event(event)?;
        match event.command {
            Command::Session(SessionCommand::Restored {}) if !self.allow_restores => Err(Violation::new(
                "the log was restored from a backup, which replaced every promised chain and may have lost events; \
                 if you accept that, allow restores (--allow-restores)",
            )),
            Command::Session(SessionCommand::CommitSeeds { player, first, anchor, .. }) => {
                let origin = session.opening.origin.clone();
                self.claims.note_commitment(&Commitment { origin, actor: player, first, anchor });
                let fresh = self.anchors.insert(anchor);
                fresh
                    .then_some(())
                    .ok_or_else(|| Violation::new("it commits to a chain that was used before"))
            }
            _ => Ok(()),
        }
    }

    fn open(&mut self, event: &Event) -> Result<(), Violation> {
        let opening = &self.session.insert(Session::replay_first(event)?).opening;
        if opening.key != self.key.to_string() {
            return Err(Violation::differs("it names another server key", &self.key, &opening.key));
        }
        session_of(&opening.origin, &self.key)?;
        self.claims.check_origin(&opening.origin)
    }

    /// Requires `note` to be the server's signature over exactly the events so far.
    pub fn check_checkpoint(&self, note: &str) -> Result<(), Fault> {
        let Checkpoint { origin, size, root } = Checkpoint::open(note, &self.key)
            .map_err(|error| Fault::of_log(Violation::new(format!("the checkpoint fails: {error}"))))?;
        if let Some(session) = self.session().filter(|session| session.opening.origin != origin) {
            let reason = "the checkpoint is from another session";
            return Err(Fault::of_log(Violation::differs(reason, &session.opening.origin, origin)));
        }
        if size != self.size() {
            let reason = if size > self.size() {
                "it is missing, though the checkpoint covers it"
            } else {
                "it is not signed: the checkpoint ends before it"
            };
            let difference = Violation::differs(reason, format!("{size} events"), self.size());
            return Err(Fault::at(size.min(self.size()), difference));
        }
        if root != self.frontier.root() {
            let reason = "the events are not those that the checkpoint signed";
            return Err(Fault::of_log(Violation::differs(reason, root, self.frontier.root())));
        }
        Ok(())
    }

    /// Requires that the log may end here, and gives its state.
    pub fn finish(&self) -> Result<&Session, Fault> {
        let missing = |reason: String| Fault::at(self.size(), Violation::new(reason));
        let session = self.session().ok_or_else(|| missing("it is missing: the log is empty".into()))?;
        if let Some((actor, first)) = session.seeds.owed() {
            return Err(missing(format!(
                "it is missing: the log ends without the commitment due to actor {actor} from nonce {first}"
            )));
        }
        if let Some(lack) = session.unfinished_settlement() {
            return Err(missing(format!("it is missing: the log ends without {lack}")));
        }
        self.claims.check_end(self.size())?;
        self.demands.check_end()?;
        Ok(session)
    }

    /// Why a part of the log was not checked, if one was not.
    pub fn unchecked(&self) -> Option<&str> {
        self.reviews.unchecked.as_deref()
    }

    pub fn report(&self, checkpoint: String) -> Result<Report, Error> {
        let session = self.finish()?;
        self.demands.check_any_share()?;
        let (players, people) = (self.tally.players(session), self.tally.people(session));
        if let Some(reason) = self.unchecked() {
            return Err(Error::unreadable(&format!("all else follows the rules, but {reason}")));
        }
        Ok(Report {
            name: session.opening.name.clone(),
            origin: session.opening.origin.clone(),
            key: self.key.to_string(),
            events: self.size(),
            state_hash: session.state().state_hash.to_string(),
            checkpoint,
            warnings: self.demands.warnings().chain(self.tally.warnings(session)).collect(),
            chance: Chance::of(&players, &people),
            players,
            people,
            witnesses: self.tally.witnesses.witnesses(),
            required: self.tally.witnesses.requirements(),
        })
    }
}

/// The session's id, from an origin that this key may speak for.
pub(super) fn session_of<'a>(origin: &'a str, key: &VerifierKey) -> Result<&'a str, Violation> {
    let prefix = format!("{}/sessions/", key.name());
    origin
        .strip_prefix(&prefix)
        .filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .ok_or_else(|| {
            Violation::differs(
                "its origin is not a session of the key's server",
                format!("{prefix}<id>"),
                origin,
            )
        })
}
