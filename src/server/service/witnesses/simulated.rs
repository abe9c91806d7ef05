//! An honest witness for the simulation. It comes and goes, hears late and answers late, and must never be alarmed.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::StdRng;
use tokio::sync::watch;

use super::Checked;
use super::connection::Connection;
use super::news::Briefing;
use super::presence::Listing;
use crate::careful::{Memory, Report, SessionKey, Witnessing};
use crate::kernel::game::{Actor, Viewer};
use crate::kernel::{Challenge, News};
use crate::proof::{WitnessKey, WitnessSecret};
use crate::server::service::loaded::Loaded;
use crate::server::store::Store;

pub struct SimulatedWitness {
    witnessing: Witnessing,
    /// Only what it had to save before answering, or chose to.
    memory: Memory,
    stream: Option<Stream>,
}

struct Stream {
    /// The node that it is connected to.
    place: usize,
    briefings: watch::Receiver<Option<Briefing>>,
    _listings: watch::Receiver<Listing>,
    /// An answer on its way.
    answer: Option<Checked>,
}

impl SimulatedWitness {
    pub fn new(session: SessionKey, player: Actor) -> Self {
        let secret = WitnessSecret::from_bytes([player as u8; 32]);
        let witnessing = Witnessing { session, player, secret, allow_restores: false };
        Self { witnessing, memory: Memory::default(), stream: None }
    }

    pub fn key(&self) -> WitnessKey {
        self.witnessing.secret.key()
    }

    /// Does whatever it does before the next batch of the node at `place`. `met` is told what it came across.
    pub fn act(
        &mut self,
        (place, node): (usize, &mut Loaded),
        store: &Arc<dyn Store>,
        now: Duration,
        random: &mut StdRng,
        met: &mut BTreeSet<&'static str>,
    ) {
        // A node that crashes takes its streams with it.
        self.stream.take_if(|stream| stream.briefings.has_changed().is_err() || random.random_ratio(1, 30));
        let Some(mut stream) = self.stream.take() else {
            self.stream = random.random_ratio(2, 3).then(|| self.connect(place, node));
            return;
        };
        if stream.place == place {
            if stream.briefings.has_changed().unwrap() && random.random_ratio(5, 6) {
                let briefing = stream.briefings.borrow_and_update().clone().unwrap();
                stream.answer = self.hear(&briefing, node, store, random, met);
            }
            if let Some(answer) = stream.answer.take_if(|_| random.random_ratio(5, 6)) {
                node.witnessing.take_answer(answer, now);
            }
        }
        self.stream = Some(stream);
    }

    fn connect(&self, place: usize, node: &mut Loaded) -> Stream {
        let player = self.witnessing.player;
        let (connection, briefings) =
            Connection::new(node.id, player, node.author.secrets().token(player).unwrap());
        node.admit_witness(connection, &self.witnessing.hello(Challenge([0; 16]), &self.memory)).unwrap();
        Stream {
            place,
            briefings,
            _listings: node.follow_witnesses(Viewer::Player(player)).unwrap(),
            answer: None,
        }
    }

    fn hear(
        &mut self,
        briefing: &Briefing,
        node: &mut Loaded,
        store: &Arc<dyn Store>,
        random: &mut StdRng,
        met: &mut BTreeSet<&'static str>,
    ) -> Option<Checked> {
        let from = self.memory.cursor();
        // A real node catches up before it tells anything, and a stream drops news that is older than the last.
        if from.size > briefing.standing.size {
            return None;
        }
        let kept = briefing.news(from);
        met.insert(if kept.is_some() { "news from the latest writes" } else { "news from the store" });
        let news = kept.unwrap_or_else(|| {
            let (standing, mut history) = (node.session().standing(&self.key()), node.history(store));
            News::gather(&mut history, standing, node.checkpoint().to_string(), from).unwrap()
        });
        let step = self.witnessing.consider(&self.memory, &news).unwrap_or_else(|alarm| panic!("{alarm}"));
        assert!(step.fetch.is_none());
        met.extend(step.reports.iter().map(|report| match report {
            Report::Missed { .. } => "a witness that is told of a miss",
            _ => "a witness that sees its share used",
        }));
        if step.answer.is_some() || random.random() {
            self.memory = step.memory;
        }
        let (answer, pledge) = (step.answer?, briefing.pledge.clone()?);
        (pledge.seq == answer.pledge).then(|| Checked { answer: pledge.check(&answer).unwrap(), pledge })
    }
}
