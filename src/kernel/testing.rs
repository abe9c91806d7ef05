//! A session in memory, for the tests of this layer and of those above it.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::Value;

use super::*;
use crate::kernel::game::{Actor, Refusal};
use crate::test_vectors::signing_key;

pub const OPENED_AT: u64 = 1_798_000_000_000;

/// An honest server with a clock that tests move by hand.
pub struct Play {
    pub author: Author,
    pub events: Vec<Event>,
    pub now: u64,
}

pub fn opening() -> Opening {
    Opening {
        rules: RULES_VERSION,
        origin: SessionId([7; 16]).origin("dice.example"),
        key: signing_key().verifier().to_string(),
        name: "The Salt Road".into(),
        visibility: Visibility::Unlisted,
        factory: crate::games::factory::Options::default(),
        host: "ana".into(),
        public_key: None,
    }
}

impl Author {
    /// Logs a command that has no witness.
    pub fn submit(&mut self, actor: Actor, submission: &Submission, now: u64) -> Result<Accepted, Refusal> {
        match self.decide(actor, submission, &[], now)? {
            Decision::Logged(accepted) => Ok(accepted),
            other => panic!("it was not logged: {other:?}"),
        }
    }
}

impl Play {
    pub fn new(opening: Opening, seed: u64) -> Self {
        let salts = StdRng::seed_from_u64(seed);
        let mut author = Author::open(opening, OPENED_AT, Arc::new(signing_key()), salts).unwrap();
        Self { events: author.take_events(), author, now: OPENED_AT }
    }

    pub fn join(&mut self, name: &str, public_key: Option<PublicKey>) -> Result<Event, Refusal> {
        self.submit_as_server(Command::Session(SessionCommand::JoinSession { name: name.into(), public_key }))
    }

    pub fn submit_as_server(&mut self, command: Command) -> Result<Event, Refusal> {
        let seq = self.author.submit_as_server(command, self.now)?;
        Ok(self.stored(seq))
    }

    pub fn send(&mut self, actor: Actor, command: Value) -> Result<Event, Refusal> {
        self.submit(actor, &Submission::parse(command.to_string().as_bytes(), None, None)?)
    }

    pub fn submit(&mut self, actor: Actor, submission: &Submission) -> Result<Event, Refusal> {
        self.author.session().check_signature(actor, submission)?;
        let seq = self.author.submit(actor, submission, self.now)?.seq;
        Ok(self.stored(seq))
    }

    fn stored(&mut self, seq: u64) -> Event {
        self.events.extend(self.author.take_events());
        self.events[seq as usize].clone()
    }

    /// Replays the log from its bytes, and requires the state that the author has.
    pub fn assert_replays(&self) {
        let mut events = self.events.iter().map(|event| Event::decode(&event.encode()).unwrap());
        let mut session = Session::replay_first(&events.next().unwrap()).unwrap();
        for event in events {
            session.replay(&event).unwrap_or_else(|violation| panic!("event {}: {violation:?}", event.seq));
        }
        assert_eq!(session.state().state_hash, self.author.session().state().state_hash);
    }
}
