//! A whole service in one thread, driven by one seed: random players, a failing store, wrong clocks, crashes and
//! a rival node. An odd seed also has witnesses.
//!
//! `ASTRAGAL_SIMULATION_SEEDS=100..200` chooses the seeds, and a failure prints its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::Metrics;
use super::batch::{Answer, Job, Verdict};
use super::clock::Moment;
use super::loaded::Loaded;
use super::witnesses::simulated::SimulatedWitness;
use crate::api::Join;
use crate::careful::SessionKey;
use crate::kernel::audit::{Audit, Auditor, Evidence};
use crate::kernel::game::{Actor, Game, HOST, Viewer};
use crate::kernel::testing::{OPENED_AT, opening};
use crate::kernel::{Command, Event, SessionId, Submission};
use crate::proof::SigningKey;
use crate::proof::fair::Link;
use crate::server::store::Store;
use crate::server::store::memory::{CommitFailure, MemoryStore};
use crate::test_vectors::signing_key;

const ID: SessionId = SessionId([7; 16]);
const PLAYERS: Actor = 3;
const STEPS: u32 = 150;

/// A request, as its sender remembers it in order to retry.
#[derive(Clone)]
struct Request {
    actor: Actor,
    key: String,
    command: Value,
}

struct Simulation {
    random: StdRng,
    now: Moment,
    key: Arc<SigningKey>,
    store: Arc<MemoryStore>,
    /// Each is one process. A crash loses it.
    nodes: [Option<Loaded>; 2],
    /// One for each player, or none.
    witnesses: Vec<SimulatedWitness>,
    metrics: Metrics,
    /// The requests that got no answer, and all that were ever sent.
    unanswered: Vec<Request>,
    sent: Vec<Request>,
    /// Everything that left the server: each event's bytes, each link's event, each key's event, and checkpoints.
    shown: BTreeMap<u64, Vec<u8>>,
    links: BTreeMap<Link, u64>,
    keys: BTreeMap<String, u64>,
    audit: Audit,
    /// What the run came across, so that a simulation which exercises nothing fails.
    met: BTreeSet<&'static str>,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let (mut random, key, store) =
            (StdRng::seed_from_u64(seed), Arc::new(signing_key()), Arc::new(MemoryStore::shared()));
        let now = Moment { unix: Duration::from_millis(OPENED_AT), uptime: Duration::ZERO };
        let mut loaded =
            Loaded::open(ID, opening(), now, key.clone(), StdRng::from_rng(&mut random)).unwrap();
        for name in ["bo", "cy"] {
            let join = Join { name: name.into(), invite: loaded.author.secrets().invite(), public_key: None };
            assert!(loaded.decide(&[Job::Join(join, None)], &*store, false, Duration::MAX)[0].is_ok());
        }
        store.commit(&[loaded.stage().unwrap().0]).remove(0).unwrap();
        let (unanswered, sent, shown, links, keys, audit, met) = Default::default();
        let session = SessionKey { key: key.verifier().clone(), session: ID };
        let players = (1..=PLAYERS).filter(|_| seed % 2 == 1);
        Self {
            witnesses: players.map(|player| SimulatedWitness::new(session.clone(), player)).collect(),
            metrics: Metrics::new(),
            random,
            now,
            key,
            store,
            nodes: [None, None],
            unanswered,
            sent,
            shown,
            links,
            keys,
            audit,
            met,
        }
    }

    fn start_node(&mut self) -> Loaded {
        let salts = StdRng::from_rng(&mut self.random);
        let loaded =
            Loaded::load(ID, &*self.store, self.key.clone(), salts, || self.now, None).unwrap().unwrap();
        self.met.extend(loaded.cache.has_stored_keys().then_some("a start from a snapshot"));
        loaded
    }

    fn step(&mut self) {
        let passed = Duration::from_millis(*[1, 40, 400, 3000].choose(&mut self.random).unwrap());
        self.now = Moment { unix: self.now.unix + passed, uptime: self.now.uptime + passed };
        match self.random.random_range(0..100) {
            0 => self.now.unix -= Duration::from_secs(3600),
            1 => self.now.unix += Duration::from_secs(3600),
            _ => {}
        }
        let place = usize::from(self.random.random_ratio(1, 8));
        let mut node = self.nodes[place].take().unwrap_or_else(|| self.start_node());
        let store: Arc<dyn Store> = self.store.clone();
        for witness in &mut self.witnesses {
            witness.act((place, &mut node), &store, self.now.uptime, &mut self.random, &mut self.met);
        }
        let mut requests = std::mem::take(&mut self.unanswered);
        requests
            .extend(self.sent.choose(&mut self.random).filter(|_| self.random.random_ratio(1, 4)).cloned());
        for _ in 0..self.random.random_range(0..5) {
            requests.push(self.new_request(&node));
        }
        match self.random.random_range(0..16) {
            0 => self.store.fail_next_commit(CommitFailure::Lost),
            1 => self.store.fail_next_commit(CommitFailure::Landed),
            _ => {}
        }
        self.nodes[place] = self.serve(node, &requests);
        if self.nodes[place].is_none() {
            self.unanswered = requests;
        }
        match self.random.random_range(0..40) {
            0..3 => self.nodes[place] = None,
            3..9 => self.snapshot(place),
            9 => {
                self.store.clear_cache();
                self.nodes = [None, None];
            }
            _ => {}
        }
    }

    /// Decides, stores and answers, as a session's task does. A node whose write fails is gone.
    fn serve(&mut self, mut node: Loaded, requests: &[Request]) -> Option<Loaded> {
        let store: Arc<dyn Store> = self.store.clone();
        node.forget_settled();
        node.clock.read(node.author.session(), self.now);
        node.hear_witnesses(self.now.uptime);
        if node.session().pledge().is_none() {
            node.clock.run(&mut node.author, true, node.witnessing.present());
        }
        let job = |Request { actor, key, command }: &Request| {
            let submission = Submission::parse(command.to_string().as_bytes(), Some(key), None).unwrap();
            Job::Command { token: node.author.secrets().token(*actor), submission }
        };
        let jobs: Vec<_> = requests.iter().map(job).collect();
        let verdicts = node.decide(&jobs, &*store, false, Duration::MAX);
        let durable = match node.stage() {
            None if node.catch_up(&*self.store).unwrap() => return None,
            None => None,
            Some((write, staged)) => {
                let stored = self.store.commit(&[write]).remove(0);
                self.met.extend(stored.is_err().then_some("a failed write"));
                // A crash can also come between the write and the answers.
                stored.ok().filter(|()| self.random.random_ratio(19, 20))?;
                Some(Arc::new(node.confirm(staged)))
            }
        };
        node.tell_witnesses(durable.as_ref(), self.now.uptime, &self.metrics);
        for (request, verdict) in requests.iter().zip(verdicts) {
            if let Ok(Verdict::Waits(_)) = verdict {
                self.unanswered.push(request.clone());
                continue;
            }
            match verdict.map(|verdict| node.answer(verdict, durable.as_deref(), &store)) {
                Ok(Answer::Logged { evidence, .. }) => self.acknowledge(request, evidence),
                Ok(Answer::Repeated { seq, mut history, .. }) => {
                    self.met.insert("a retry that was recognised");
                    self.acknowledge(request, history.evidence(seq).unwrap());
                }
                Ok(_) => unreachable!("nobody joins or asks for a dry run"),
                Err(problem) => {
                    let is_away = problem.code == "witness_away";
                    self.met.extend(is_away.then_some("a witness that is away"));
                    assert!(
                        (problem.status < 500 || is_away) && !self.keys.contains_key(&request.key),
                        "{problem}"
                    )
                }
            }
        }
        // The live feed shows the server's own events too.
        durable.iter().flat_map(|durable| &durable.events).for_each(|(event, raw)| self.show(event, raw));
        Some(node)
    }

    fn acknowledge(&mut self, request: &Request, evidence: Evidence) {
        let seq = evidence.event.seq;
        assert_eq!(*self.keys.entry(request.key.clone()).or_insert(seq), seq, "one key made two events");
        self.show(&evidence.event, &evidence.raw);
        let receipt = evidence.into_receipt(format!("{}/events/{seq}", opening().origin));
        // The final audit verifies each of these, and requires the log to extend it.
        self.audit = std::mem::take(&mut self.audit).extending(receipt);
    }

    fn show(&mut self, event: &Event, raw: &[u8]) {
        assert_eq!(
            self.shown.entry(event.seq).or_insert_with(|| raw.to_vec()),
            raw,
            "two events had one number"
        );
        if let Some(draw) = &event.draw {
            assert_eq!(
                *self.links.entry(draw.link).or_insert(event.seq),
                event.seq,
                "two events had one link"
            );
        }
        self.met.extend(event.witnessed().map(|witnessed| match witnessed.missed.is_empty() {
            true => "a witnessed draw",
            false => "a missed draw",
        }));
        self.met.insert(match event.command {
            Command::Dice(_) => "a roll",
            Command::Factory(_) if event.tick > 0 => "a running factory",
            Command::Arena(crate::games::arena::Command::CastSpell { .. }) => "a spell",
            Command::Arena(crate::games::arena::Command::TurnTimeout { .. }) => "a time-out",
            _ => "another event",
        });
    }

    fn snapshot(&mut self, place: usize) {
        let Some(loaded) = &mut self.nodes[place] else { return };
        if loaded.cache_writes().into_iter().all(|write| self.store.commit(&[write])[0].is_ok()) {
            loaded.cache.stored(loaded.session().size);
        }
    }

    fn new_request(&mut self, node: &Loaded) -> Request {
        let (mut actor, mut command) = random_command(&mut self.random, node);
        if let Some(own) = self.witnesses.get(actor as usize - 1) {
            match self.random.random_range(0..30) {
                0 => {
                    let keys = self.witnesses.iter().filter(|_| self.random.random_ratio(1, 3));
                    let keys: Vec<_> = keys.map(SimulatedWitness::key).collect();
                    (actor, command) = (HOST, json!({"type": "require_witnesses", "keys": keys}));
                }
                1..12 => command["witness"] = json!(own.key()),
                _ => {}
            }
        }
        command["client_seed"] = self.random.random::<u32>().to_string().into();
        self.sent.push(Request { actor, key: format!("key-{}", self.sent.len()), command });
        self.sent[self.sent.len() - 1].clone()
    }

    fn check(mut self) -> BTreeSet<&'static str> {
        let mut live = self.nodes[0].take().unwrap_or_else(|| self.start_node());
        live.catch_up(&*self.store).unwrap();
        let mut auditor = Auditor::new(self.key.verifier().clone(), &self.audit).unwrap();
        for stored in live.history(&(self.store.clone() as _)).events(0..self.store.size(ID).unwrap()) {
            let (event, raw) = stored.unwrap();
            assert!(
                self.shown.remove(&event.seq).is_none_or(|shown| shown == raw),
                "event {} changed",
                event.seq
            );
            auditor.feed(&raw).unwrap();
        }
        assert!(self.shown.is_empty(), "acknowledged events were lost: {:?}", self.shown.keys());
        auditor.check_checkpoint(&live.checkpoint()).unwrap();
        let audited = auditor.finish().unwrap().state().state_hash;
        assert_eq!(audited, live.session().state().state_hash);
        assert_eq!(audited, self.start_node().session().state().state_hash);
        self.met
    }
}

/// Something that a player might well try. Much of it is refused.
fn random_command(random: &mut StdRng, node: &Loaded) -> (Actor, Value) {
    let (actor, x, y) =
        (random.random_range(1..=PLAYERS), random.random_range(-8..-2), random.random_range(-1..2));
    let command = match random.random_range(0..16) {
        0..4 => json!({"type": "roll", "expr": (["4d6kh3", "2d6!", "1d20+5", "1/(1d2-1)"].choose(random))}),
        4 => json!({"type": "roll_sealed", "seal": Link(random.random())}),
        5 => json!({"type": "place_machine", "kind": "miner", "x": x, "y": y, "facing": "east"}),
        6 => json!({"type": "lay_belt", "path": (x..=-1).map(|x| [x, y]).collect::<Vec<_>>()}),
        7 => json!({"type": "remove_machine", "x": x, "y": y}),
        8 => json!({"type": (["undo", "pause", "resume", "resume", "replace_invite"].choose(random))}),
        9 => json!({"type": (["save_game", "load_game"].choose(random)), "name": "slot"}),
        _ => return fight(random, node, actor),
    };
    (actor, command)
}

fn fight(random: &mut StdRng, node: &Loaded, actor: Actor) -> (Actor, Value) {
    let session = node.session();
    let arena = json!(session.games.arena.view(&session.roster.names(), Viewer::Public));
    let fighters = match arena["phase"].as_str() {
        Some("lobby") => return (actor, json!({"type": "join_fight"})),
        Some("running") => arena["fight"]["fighters"].as_array().unwrap(),
        _ => {
            return (
                HOST,
                json!({"type": "start_fight", "turn_seconds": 5, "map": ["....", ".01.", "...."]}),
            );
        }
    };
    let active = fighters.iter().find(|fighter| fighter["id"] == arena["fight"]["active"]).unwrap();
    let target = fighters.choose(random).unwrap();
    let command = match random.random_range(0..8) {
        0 => json!({"type": "end_turn"}),
        1 => json!({"type": "move", "x": random.random_range(0..4), "y": random.random_range(0..3)}),
        _ => {
            json!({"type": "cast_spell", "spell": random.random_range(9001..9006), "x": target["x"], "y": target["y"]})
        }
    };
    (active["player"].as_u64().unwrap() as Actor, command)
}

fn run(seed: u64) -> (Vec<Vec<u8>>, BTreeSet<&'static str>) {
    let simulate = || {
        let mut simulation = Simulation::new(seed);
        (0..STEPS).for_each(|_| simulation.step());
        (simulation.shown.values().cloned().collect(), simulation.check())
    };
    std::panic::catch_unwind(simulate)
        .unwrap_or_else(|_| panic!("seed {seed} failed; run it alone with ASTRAGAL_SIMULATION_SEEDS={seed}"))
}

#[test]
fn nothing_acknowledged_is_lost_and_the_audit_gives_the_live_state() {
    let chosen = std::env::var("ASTRAGAL_SIMULATION_SEEDS").ok();
    let seeds = chosen.as_deref().map_or(0..6, |seeds| match seeds.split_once("..") {
        Some((first, end)) => first.parse().unwrap()..end.parse().unwrap(),
        None => seeds.parse().map(|seed| seed..seed + 1).unwrap(),
    });
    let met: BTreeSet<_> = seeds.flat_map(|seed| run(seed).1).collect();
    let games = ["a roll", "a running factory", "a spell", "a time-out"];
    let troubles = ["a failed write", "a retry that was recognised", "a start from a snapshot"];
    let witnesses = [
        "a witnessed draw",
        "a missed draw",
        "a witness that is away",
        "a witness that is told of a miss",
        "a witness that sees its share used",
        "news from the latest writes",
        "news from the store",
    ];
    assert!(
        chosen.is_some()
            || games.iter().chain(&troubles).chain(&witnesses).all(|wanted| met.contains(wanted)),
        "met only {met:?}"
    );
}

#[test]
fn a_seed_gives_the_same_run_twice() {
    assert_eq!(run(7), run(7));
}
