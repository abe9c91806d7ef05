//! The fast simulator gives the reference's view, whatever is built and however time is cut up.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Twins, shorthand};
use crate::games::factory::Factory;
use crate::games::factory::campaign::Track;
use crate::games::factory::command::Mode;
use crate::games::factory::geometry::Direction;
use crate::games::factory::machine::Kind;
use crate::kernel::game::HOST;

#[derive(Debug, Clone)]
enum Step {
    Command(Value),
    /// The fast simulator is given the ticks in these parts, on that many threads. The reference takes them
    /// at once.
    Advance {
        parts: Vec<u32>,
        threads: usize,
    },
    Snapshot,
    /// Reading makes parked islands catch up, so it must not follow every step.
    Compare,
}

fn direction() -> impl Strategy<Value = Direction> {
    // Machines that mostly face one way link up more often.
    prop_oneof![Just(Direction::North), select(&Direction::CLOCKWISE)]
}

fn place((kind, (x, y), facing): (Kind, (i32, i32), Option<Direction>)) -> Value {
    json!({"type": "place_machine", "kind": kind, "x": x, "y": y, "facing": facing})
}

fn path((start, runs): ((i32, i32), Vec<(Direction, usize)>)) -> Value {
    let steps = runs.into_iter().flat_map(|(direction, length)| vec![direction.turn((0, -1)); length]);
    let path = steps.scan(start, |(x, y), (dx, dy)| {
        (*x, *y) = (*x + dx, *y + dy);
        Some((*x, *y))
    });
    json!({"type": "lay_belt", "path": path.collect::<Vec<_>>()})
}

fn building(tile: impl Strategy<Value = (i32, i32)> + Clone) -> impl Strategy<Value = Value> {
    let kind = prop_oneof![1 => Just(Kind::Miner), 4 => select(&Kind::ALL)];
    let machine = (kind, tile.clone(), prop::option::weighted(0.9, direction())).prop_map(place);
    let runs = prop::collection::vec((direction(), 1..4usize), 1..5);
    prop_oneof![3 => machine, 1 => (tile, runs).prop_map(path)]
}

fn undoing(rest_of: Option<u64>) -> Value {
    shorthand(&rest_of.map_or("undo".to_owned(), |edit| format!("undo_rest {edit}")))
}

fn rebuilding(tile: impl Strategy<Value = (i32, i32)> + Clone) -> impl Strategy<Value = Value> {
    let machines = prop::collection::vec((tile.clone(), select(&Kind::ALL), direction()), 0..3);
    (prop::collection::vec(tile, 0..4), machines).prop_map(|(mut remove, machines)| {
        remove.extend(machines.iter().map(|&(tile, ..)| tile));
        let entry = |((x, y), kind, facing)| json!({"kind": kind, "x": x, "y": y, "facing": facing});
        json!({"type": "rebuild", "remove": remove, "machines": machines.into_iter().map(entry).collect::<Vec<_>>()})
    })
}

fn command(tile: impl Strategy<Value = (i32, i32)> + Clone) -> impl Strategy<Value = Value> {
    let area = |name| {
        let size = (tile.clone(), 0..4, 0..4);
        size.prop_map(move |((x, y), dx, dy)| shorthand(&format!("{name} {x} {y} {} {}", x + dx, y + dy)))
    };
    let on_machine = |name, words: &'static [&str]| {
        let place = (tile.clone(), select(words));
        place.prop_map(move |((x, y), word)| shorthand(&format!("{name} {x} {y} {word}")))
    };
    prop_oneof![
        12 => building(tile.clone()),
        3 => on_machine("remove_machine", &[""]),
        3 => on_machine("rotate_machine", &["", "north", "east", "south", "west"]),
        2 => on_machine("configure_machine", &["cw", "ccw", "half", "0001", "0110"]),
        1 => area("remove_area"),
        1 => area("clear_items"),
        7 => prop::option::of(1..100u64).prop_map(undoing),
        3 => rebuilding(tile.clone()),
        1 => select(&Track::ALL).prop_map(|track| json!({"type": "buy_upgrade", "track": track})),
        1 => select(&["save_game a", "load_game a"]).prop_map(shorthand),
    ]
}

fn steps(tile: impl Strategy<Value = (i32, i32)> + Clone) -> impl Strategy<Value = Vec<Step>> {
    let parts = prop::collection::vec(prop_oneof![8 => 1..12u32, 4 => 1..100u32, 1 => 200..900u32], 1..4);
    let step = prop_oneof![
        12 => command(tile).prop_map(Step::Command),
        4 => (parts, 1..4usize).prop_map(|(parts, threads)| Step::Advance { parts, threads }),
        1 => Just(Step::Snapshot),
        3 => Just(Step::Compare),
    ];
    prop::collection::vec(step, 20..60)
}

fn follow(mut twins: Twins, steps: Vec<Step>) {
    let advance = |ticks: u32| json!({"type": "advance", "ticks": ticks});
    for step in steps {
        match step {
            Step::Command(request) => drop(twins.play(HOST, request)),
            Step::Snapshot => twins.fast = twins.fast.reloaded(),
            Step::Compare => twins.check(),
            Step::Advance { parts, threads } => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                let mut outcomes = Vec::new();
                for &ticks in &parts {
                    // Only the last part's totals are the reference's.
                    outcomes.pop();
                    outcomes.extend(pool.install(|| twins.fast.must(advance(ticks))));
                }
                assert_eq!(outcomes, twins.reference.must(advance(parts.iter().sum())));
            }
        }
    }
    twins.check();
}

fn config(cases: u32) -> ProptestConfig {
    let default = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    // `PROPTEST_CASES` asks for a longer run, from a fresh seed.
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => default,
        None => ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..default },
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn on_a_random_factory(
        mode in prop_oneof![1 => Just(Mode::Campaign), 3 => Just(Mode::Sandbox)],
        start in prop::collection::vec(building((-4..8, -3..7)), 60..160),
        steps in steps((-4..8, -3..7)),
    ) {
        let mut twins = Twins::of(Factory::on_stripes(mode));
        start.into_iter().for_each(|request| drop(twins.play(HOST, request)));
        follow(twins, steps);
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn on_a_busy_factory_under_random_edits(warm_up in 1..1500u32, steps in steps((-24..3, 0..24))) {
        let mut fast = Factory::busy(2, 1);
        fast.must(json!({"type": "advance", "ticks": warm_up}));
        follow(Twins::of(fast), steps);
    }
}

#[test]
fn when_a_long_island_is_cut_and_joined_again() {
    let mut fast = Factory::busy(1, 7);
    fast.must(json!({"type": "advance", "ticks": 900}));
    let mut twins = Twins::of(fast);
    for script in
        ["remove_machine 1 70; advance 130", "undo; advance 45", "remove_area -8 20 8 120; advance 130"]
    {
        twins.run(script).check();
    }
}

#[test]
fn when_periods_are_skipped_between_short_runs() {
    let mut twins = Twins::of(Factory::busy(1, 1));
    for track in ["belts", "mining", "shaping", "colouring"] {
        for _ in 0..4 {
            twins.run(&format!("buy_upgrade {track}"));
        }
    }
    twins.run("advance 3000");
    assert!(twins.fast.is_steady());
    for ticks in [1, 119, 240, 7, 601, 2] {
        twins.run(&format!("advance {ticks}; advance {ticks}")).check();
    }
    twins.run("advance 500; remove_machine 1 2; advance 300; undo; advance 300").check();
}
