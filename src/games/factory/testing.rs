//! What the tests and the benchmark share: a way to play without a session, and a large busy factory.

use serde_json::{Value, json};

use super::command::{ClockKind, Mode, Options, Outcome};
use super::fast::Fast;
use super::map::Map;
pub use super::reducer::Reducer;
pub use super::reference::Reference;
use super::world::{Simulator, World};
use crate::kernel::game::{Actor, Context, Draws, Game, HOST, Refusal};
use crate::proof::encoding::tagged;
use crate::proof::fair::Link;

pub(super) struct NoDraws;

impl Draws for NoDraws {
    fn below(&mut self, _: u64) -> u64 {
        unreachable!("the factory has no chance in it")
    }

    fn spend(&mut self) -> (u64, Link) {
        unreachable!("the factory has no chance in it")
    }
}

/// The machines of one workshop as a blueprint. It mines four resources, works them in every kind of machine,
/// and swaps its product with what comes up a trunk belt in column 9.
fn workshop() -> Vec<Value> {
    let machines = [
        ("miner", vec![(0, 19), (4, 19), (5, 19), (7, 19), (7, 9)]),
        ("cutter", vec![(0, 16)]),
        ("mixer", vec![(4, 16)]),
        ("rotator", vec![(0, 14)]),
        ("stacker", vec![(0, 12)]),
        ("tunnel_in", vec![(4, 14)]),
        ("tunnel_out", vec![(4, 11)]),
        ("painter", vec![(3, 9)]),
        ("blueprint_cutter", vec![(6, 6)]),
        ("storage", vec![(6, 3)]),
        ("splitter", vec![(8, 1)]),
        ("trash", vec![(7, 5), (8, 0)]),
    ];
    // Each run of belts: its first tile, its length and its facing.
    let north =
        [(0, 18, 2), (4, 18, 2), (5, 18, 2), (7, 18, 2), (0, 15, 1), (0, 13, 1), (1, 15, 3), (4, 15, 1)];
    let more_north =
        [(3, 11, 2), (4, 10, 1), (6, 8, 2), (7, 8, 2), (6, 5, 1), (8, 2, 1), (9, 19, 18), (9, 0, 1)];
    let runs = (north.into_iter().chain(more_north).map(|run| (run, "north", (0, -1))))
        .chain([(0, 11, 3), (3, 8, 3), (6, 2, 2)].map(|run| (run, "east", (1, 0))))
        .chain([((7, 16, 2), "west", (-1, 0))]);
    let entry = |kind, (x, y), facing| json!({"kind": kind, "x": x, "y": y, "facing": facing});
    let belts = runs.flat_map(|((x, y, length), facing, (dx, dy))| {
        (0..length).map(move |step| entry("belt", (x + dx * step, y + dy * step), facing))
    });
    let machines =
        machines.into_iter().flat_map(|(kind, tiles)| tiles.into_iter().map(move |tile| (kind, tile)));
    machines.map(|(kind, tile)| entry(kind, tile, "north")).chain(belts).collect()
}

impl<S: Simulator> Reducer<S> {
    /// A game with a manual clock and a deposit on every tile.
    pub fn on_stripes(mode: Mode) -> Self {
        let options = Options { mode, clock: ClockKind::Manual, ..Options::default() };
        Self { world: World::new(Map::Stripes, mode), ..Self::new(options) }
    }

    /// A sandbox with columns of workshops south of the hub. A column is one island, and the middle ones
    /// deliver.
    pub fn busy(columns: i32, rows: i32) -> Self {
        let mut factory = Self::on_stripes(Mode::Sandbox);
        let machines = workshop();
        for column in -columns / 2..columns - columns / 2 {
            let (x, trunk) = (16 * column - 8, 16 * column + 1);
            for row in 0..rows {
                factory.must(
                    json!({"type": "paste_blueprint", "x": x, "y": 3 + 20 * row, "machines": machines}),
                );
            }
            factory.must(json!({"type": "place_machine", "kind": "miner", "x": trunk, "y": 3 + 20 * rows}));
            let to_hub: Vec<_> = match column {
                -1 => (trunk..=-1).collect(),
                0 | 1 => (1..=trunk).rev().collect(),
                _ => Vec::new(),
            };
            let path: Vec<_> = [(trunk, 2)].into_iter().chain(to_hub.into_iter().map(|x| (x, 1))).collect();
            factory.must(match path.len() {
                1 => json!({"type": "place_machine", "kind": "trash", "x": trunk, "y": 2}),
                _ => json!({"type": "lay_belt", "path": path}),
            });
        }
        factory
    }

    /// Takes a command through every step, as a session does.
    pub fn play(&mut self, actor: Actor, request: Value) -> Result<Vec<Outcome>, Refusal> {
        let context = Context { seq: self.history.edits, time: 0, actor, signed: false };
        let request = tagged::from_json(request).map_err(Refusal::invalid_command)?;
        let plan = self.decide(&context, &self.resolve(&context, request)?.command)?;
        Ok(self.apply(&context, plan, &mut NoDraws))
    }

    /// Plays a command of the host's that has to be accepted.
    pub fn must(&mut self, request: Value) -> Vec<Outcome> {
        self.play(HOST, request).expect("the command is allowed")
    }

    pub fn snapshot(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a game is plain data")
    }

    /// The game that its snapshot loads as, on any simulator.
    pub fn reloaded<T: Simulator>(&self) -> Reducer<T> {
        postcard::from_bytes(&self.snapshot()).expect("a snapshot loads")
    }
}

impl Reducer<Fast> {
    #[cfg(feature = "unstable-internals")]
    pub fn without_cycles(mut self) -> Self {
        self.world.simulator.seeks_cycles = false;
        self
    }

    /// Whether every island has been seen to repeat.
    pub fn is_steady(&self) -> bool {
        self.world.simulator.is_all_parked()
    }
}
