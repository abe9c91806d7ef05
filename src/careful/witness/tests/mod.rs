//! A server and its witnesses in memory. The server has the real key, and signs whatever a test makes of its log.

mod dishonest_server;
mod dishonest_witness;
mod forgeries;
mod honest;
mod reports;
mod senders;
mod vectors;

use std::convert::Infallible;
use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use super::*;
use crate::kernel::audit::tests::{export_of, fails, key, passes, receipt_of, tree_of};
use crate::kernel::audit::{Audit, Verified};
use crate::kernel::game::{Refusal, Witness};
use crate::kernel::testing::{Play, opening};
use crate::kernel::witnesses::{Pledge, Settlement};
use crate::kernel::{Answer, Author, Checked, Cursor, Decision, ProvenLog, Session, SessionId, Submission};
use crate::proof::encoding::blob::Blob;
use crate::proof::{WholeTree, WitnessKey};
use crate::test_vectors::signing_key;

/// The host, who holds the server's key.
const ANA: Actor = 1;
const BO: Actor = 2;
const CY: Actor = 3;

type Change<'a, T> = &'a dyn Fn(&mut T);

fn session_key() -> SessionKey {
    SessionKey { key: key(), session: SessionId([7; 16]) }
}

fn roll(expr: &str) -> Value {
    json!({"type": "roll", "expr": expr, "client_seed": "c0ffee"})
}

fn with(mut command: Value, field: &str, value: impl serde::Serialize) -> Value {
    command[field] = json!(value);
    command
}

fn total(event: &Event) -> i64 {
    event.recompute().unwrap().unwrap().roll.unwrap().totals().next().unwrap().unwrap()
}

/// An honest witness.
#[derive(Clone)]
struct Tab {
    witnessing: Witnessing,
    memory: Memory,
    reports: Vec<Report>,
}

impl Tab {
    /// Each `name` gives another key.
    fn new(player: Actor, name: u8) -> Self {
        let secret = WitnessSecret::from_bytes([name; 32]);
        let witnessing = Witnessing { session: session_key(), player, secret, allow_restores: false };
        Self { witnessing, memory: Memory::default(), reports: Vec::new() }
    }

    fn key(&self) -> WitnessKey {
        self.witnessing.secret.key()
    }

    fn seat(&self) -> Witness {
        Witness { player: self.witnessing.player, key: self.key() }
    }

    /// The news and the memory go through JSON, as they do in use.
    fn hear(&mut self, news: &News) -> Result<Option<Answer>, Alarm> {
        let step = self.witnessing.consider(&self.memory, &serde_json::from_value(json!(news)).unwrap())?;
        assert_eq!(step.fetch, None);
        self.memory = serde_json::from_value(json!(step.memory)).unwrap();
        self.reports.extend(step.reports);
        Ok(step.answer)
    }

    fn follow(&mut self, server: &Server) -> Result<Option<Answer>, Alarm> {
        self.hear(&server.news(self))
    }

    #[track_caller]
    fn answer(&mut self, server: &Server) -> Checked {
        let answer = self.follow(server).unwrap().unwrap();
        server.session().pledge().unwrap().check(&answer).unwrap()
    }

    /// Requires an alarm, whose evidence is signed by the server.
    #[track_caller]
    fn refuses(&mut self, news: &News, cause: Cause) -> Alarm {
        let alarm = self.hear(news).unwrap_err();
        assert_eq!(alarm.code, cause, "{alarm}");
        assert_eq!((alarm.kept.as_deref(), &alarm.offered), (self.memory.checkpoint(), &news.checkpoint));
        alarm
    }
}

/// Any list of events, as a signed log.
struct Log<'a>(&'a [Event], WholeTree);

impl<'a> Log<'a> {
    fn of(events: &'a [Event]) -> Self {
        Self(events, WholeTree::new(events.iter().map(|event| Hash::of_leaf(&event.encode()))))
    }

    /// News that offers the last event as the open pledge, whatever came before.
    fn offer_last(events: &'a [Event], from: Cursor) -> News {
        let size = events.len() as u64;
        let standing = crate::kernel::Standing { size, latest: Some(size - 1), is_open: true, restore: None };
        let Ok(news) = News::gather(&mut Self::of(events), standing, tree_of(events).0, from);
        news
    }
}

impl ProvenLog for Log<'_> {
    type Error = Infallible;

    fn raw(&mut self, seq: u64) -> Result<Vec<u8>, Infallible> {
        Ok(self.0[seq as usize].encode())
    }

    fn inclusion(&mut self, seq: u64) -> Result<Vec<Hash>, Infallible> {
        Ok(self.1.path(seq))
    }

    fn consistency(&mut self, from: u64) -> Result<Vec<Hash>, Infallible> {
        Ok(self.1.path_from(from))
    }
}

struct Server {
    play: Play,
    present: Vec<Witness>,
}

impl Server {
    /// Ana, Bo and Cy, with these witnesses present.
    fn new(present: &[&Tab]) -> Self {
        let mut play = Play::new(opening(), 1);
        for name in ["bo", "cy"] {
            play.join(name, None).unwrap();
        }
        Self { play, present: present.iter().map(|tab| tab.seat()).collect() }
    }

    fn requiring(required: &Tab, others: &[&Tab]) -> Self {
        let mut server = Self::new(&[&[required], others].concat());
        server.require(&[required.key()]).unwrap();
        server
    }

    /// Another history from the first `size` events on. With all of them, it is a restart.
    fn fork(&self, size: usize) -> Self {
        let events = self.events()[..size].to_vec();
        let mut session = Session::replay_first(&events[0]).unwrap();
        events[1..]
            .iter()
            .for_each(|event| session.replay(&Event::decode(&event.encode()).unwrap()).unwrap());
        let salts = StdRng::seed_from_u64(self.play.now + self.size() as u64);
        let author = Author::resume(session, Arc::new(signing_key()), salts);
        Self { play: Play { author, events, now: self.play.now + 1 }, present: self.present.clone() }
    }

    fn session(&self) -> &Session {
        self.play.author.session()
    }

    fn events(&self) -> &[Event] {
        &self.play.events
    }

    fn size(&self) -> usize {
        self.events().len()
    }

    fn store(&mut self) {
        self.play.events.extend(self.play.author.take_events());
    }

    fn news(&self, tab: &Tab) -> News {
        let (standing, checkpoint) = (self.session().standing(&tab.key()), tree_of(self.events()).0);
        let Ok(news) = News::gather(&mut Log::of(self.events()), standing, checkpoint, tab.memory.cursor());
        news
    }

    /// Decides a command, and stores nothing yet.
    fn decide(&mut self, actor: Actor, command: &Value) -> Result<Decision, Refusal> {
        self.submit(actor, &Submission::parse(command.to_string().as_bytes(), None, None)?)
    }

    fn submit(&mut self, actor: Actor, submission: &Submission) -> Result<Decision, Refusal> {
        self.session().check_signature(actor, submission)?;
        self.play.author.decide(actor, submission, &self.present, self.play.now)
    }

    fn send(&mut self, actor: Actor, command: Value) -> Result<Decision, Refusal> {
        self.decide(actor, &command).inspect(|_| self.store())
    }

    fn require(&mut self, keys: &[WitnessKey]) -> Result<Decision, Refusal> {
        self.send(ANA, json!({"type": "require_witnesses", "keys": keys}))
    }

    fn restore(&mut self) {
        self.play.submit_as_server(Command::Session(SessionCommand::Restored {})).unwrap();
    }

    /// Logs one pledge of these commands, and gives its number.
    #[track_caller]
    fn pledge(&mut self, commands: &[(Actor, Value)]) -> usize {
        for (place, (actor, command)) in commands.iter().enumerate() {
            let decision = self.decide(*actor, command).unwrap();
            assert!(matches!(decision, Decision::Pledged(index) if index == place), "{decision:?}");
        }
        self.store();
        self.size() - 1
    }

    /// Gives the numbers of the commands' events.
    #[track_caller]
    fn settle_with(&mut self, answers: &[Checked]) -> Vec<usize> {
        self.play.author.settle(answers).unwrap();
        self.store();
        self.play.author.take_settled().iter().map(|accepted| accepted.seq as usize).collect()
    }

    #[track_caller]
    fn settle(&mut self, tabs: &mut [&mut Tab]) -> Vec<usize> {
        let answers: Vec<_> = tabs.iter_mut().map(|tab| tab.answer(self)).collect();
        self.settle_with(&answers)
    }

    /// One command's whole way. Gives its event's number.
    #[track_caller]
    fn draw(&mut self, actor: Actor, command: Value, tabs: &mut [&mut Tab]) -> usize {
        self.pledge(&[(actor, command)]);
        self.settle(tabs)[0]
    }

    #[track_caller]
    fn audit(&self) -> crate::kernel::audit::Report {
        passes(&Audit::new().allow_restores(true), export_of(self.events()))
    }

    #[track_caller]
    fn verify(&self, seq: usize) -> Verified {
        receipt_of(self.events(), seq).verify(&key()).unwrap()
    }

    /// Who witnessed an event by its receipt, and who missed it.
    #[track_caller]
    fn witnesses_of(&self, seq: usize) -> (Vec<Actor>, Vec<Actor>) {
        let witnessed = self.verify(seq).witnessed().unwrap();
        let players = |witnesses: Vec<Witness>| {
            let mut players: Vec<_> = witnesses.iter().map(|witness| witness.player).collect();
            players.sort();
            players
        };
        (players(witnessed.by), players(witnessed.missed))
    }
}

fn pledge_in(event: &mut Event) -> &mut Pledge {
    let Command::Session(SessionCommand::Pledge(pledge)) = &mut event.command else {
        panic!("this is no pledge")
    };
    pledge
}

fn settlement_in(event: &mut Event) -> &mut Settlement {
    event.settlement.as_mut().unwrap()
}

/// Gives a changed roll the dice that its seed now gives, as a forger would.
fn roll_again(event: &mut Event) {
    event.outcomes = event.recompute().unwrap().unwrap().outcomes;
}

fn renumber(events: &mut [Event]) {
    (0..).zip(events).for_each(|(seq, event)| event.seq = seq);
}

/// Requires an audit to blame the server for that event.
#[track_caller]
fn audit_refuses(events: &[Event], seq: usize, reason: &str) {
    assert!(fails(&Audit::new().allow_restores(true), export_of(events), Some(seq), reason).signed);
}

#[track_caller]
fn receipt_fails(events: &[Event], seq: usize, reason: &str) {
    let fault = receipt_of(events, seq).verify(&key()).map(drop).unwrap_err();
    assert!(fault.reason.contains(reason), "wanted `{reason}`, but got `{fault}`");
}

#[track_caller]
fn warning(report: &crate::kernel::audit::Report, code: &str) -> Vec<usize> {
    let warning = report.warnings.iter().find(|warning| warning.code == code);
    warning.map_or(Vec::new(), |warning| warning.events.iter().map(|seq| *seq as usize).collect())
}

fn flip(blob: &mut Blob) {
    blob.0[5] ^= 1;
}
