//! What each command does, and why each is refused.

use serde_json::{Value, json};

use super::{Twins, shorthand};
use crate::games::factory::build::Draft;
use crate::games::factory::campaign::Track;
use crate::games::factory::command::Mode;
use crate::games::factory::geometry::{Direction, Tile};
use crate::games::factory::history::History;
use crate::games::factory::layout::{Change, Layout};
use crate::games::factory::machine::Machine;
use crate::games::factory::map::Map;
use crate::games::factory::refusal::Reason;
use crate::games::factory::testing::NoDraws;
use crate::games::factory::{Command, Factory, Options, Outcome, Rect};
use crate::kernel::game::{Actor, Context, Game, HOST, SERVER};

/// Gives the code of the refusal, which must have changed nothing.
fn refusal(twins: &mut Twins, actor: Actor, request: Value) -> String {
    let before = twins.view();
    let refusal = twins.play(actor, request).unwrap_err();
    assert_eq!(twins.view(), before);
    refusal.code
}

/// In each script the last command is refused.
fn check_refusals(start: fn() -> Twins, cases: &[(&str, &str)]) {
    for &(script, code) in cases {
        let mut twins = start();
        let (setup, last) = script.rsplit_once(';').unwrap_or(("", script));
        if !setup.is_empty() {
            twins.run(setup);
        }
        assert_eq!(refusal(&mut twins, HOST, shorthand(last)), code, "{script}");
    }
}

#[test]
fn a_campaign_refuses_by_name() {
    check_refusals(
        Twins::campaign,
        &[
            ("castle 5 5", "invalid_command"),
            ("belt 5 5 up", "invalid_command"),
            ("belt 2147483648 5", "invalid_command"),
            ("cutter 999 0 north cw", "invalid_setting"),
            ("cutter 999 0", "machine_locked"),
            ("belt 513 0", "out_of_bounds"),
            ("belt -2147483648 2147483647", "out_of_bounds"),
            ("splitter 512 0", "out_of_bounds"),
            ("miner 1 1", "tile_occupied"),
            ("splitter -2 0", "tile_occupied"),
            ("belt 5 5; belt 5 5", "tile_occupied"),
            ("miner 5 5", "no_deposit"),
            ("path 5,5", "invalid_path"),
            ("path 5,5 6,6", "invalid_path"),
            ("path 5,5 6,5 5,5", "invalid_path"),
            ("path -512,5 512,5", "invalid_path"),
            ("trash 2 0; path 2,0 1,0", "invalid_path"),
            ("path 510,5 513,5", "out_of_bounds"),
            ("path -3,0 3,0", "tile_occupied"),
            ("remove_machine 1 -1", "hub_fixed"),
            ("remove_machine 2147483647 0", "no_machine"),
            ("remove_area -2147483648 -9 2147483647 9", "no_machine"),
            ("clear_items 600 600 700 700", "no_machine"),
            ("splitter 5 512; rotate_machine 6 512", "out_of_bounds"),
            ("splitter 5 5; belt 5 6; rotate_machine 5 5", "tile_occupied"),
            ("configure_machine 5 5 nonsense", "no_machine"),
            ("belt 5 5; configure_machine 5 5 cw", "invalid_setting"),
            ("undo", "nothing_to_undo"),
            ("belt 5 5; undo; undo", "nothing_to_undo"),
            ("belt 5 5; undo; undo 1", "nothing_to_undo"),
            ("belt 5 5; save_game a; load_game a; undo 1", "nothing_to_undo"),
            ("belt 5 5; rotate_machine 5 5; undo 1", "undo_conflict"),
            ("belt 5 5; remove_machine 5 5; splitter 4 5; undo 2", "undo_conflict"),
            ("buy_upgrade belts", "not_enough_shapes"),
            ("advance 0", "invalid_command"),
            ("advance 72001", "invalid_command"),
            ("pause", "clock_not_realtime"),
            ("clock", "invalid_command"),
            ("save_game", "invalid_command"),
            ("load_game a", "no_save"),
            ("save_game a; delete_save a; delete_save a", "no_save"),
        ],
    );
}

#[test]
fn a_sandbox_and_a_real_time_game_refuse_by_name() {
    check_refusals(
        Twins::sandbox,
        &[
            ("blueprint_cutter 5 5 north 1111", "invalid_setting"),
            ("rotator 5 5; configure_machine 5 5 1010", "invalid_setting"),
            (&["buy_upgrade mining"; 5].join(";"), "max_tier"),
            (&(0..21).map(|n| format!("save_game {n}")).collect::<Vec<_>>().join(";"), "too_many_saves"),
        ],
    );
    check_refusals(
        || Twins::of(Factory::new(Options::default())),
        &[("advance 1", "clock_not_manual"), ("resume", "not_paused"), ("pause; pause", "already_paused")],
    );
}

#[test]
fn the_upper_tiers_wait_for_their_chapters() {
    let mut twins = Twins::campaign();
    for progress in [&mut twins.fast.world.progress, &mut twins.reference.world.progress] {
        for _ in 0..2 {
            progress.upgrade(Track::Shaping);
        }
    }
    assert_eq!(refusal(&mut twins, HOST, shorthand("buy_upgrade shaping")), "upgrade_locked");
}

#[test]
fn each_command_has_its_actor() {
    let mut twins = Twins::of(Factory::new(Options::default()));
    twins.play(2, shorthand("save_game a")).unwrap();
    for (actor, command) in [(2, "load_game a"), (2, "delete_save a"), (SERVER, "belt 5 5")] {
        assert_eq!(refusal(&mut twins, actor, shorthand(command)), "forbidden");
    }
    let as_actor = |actor| Context { seq: 0, time: 0, actor, signed: false };
    let factory = &mut twins.fast;
    assert!(factory.decide(&as_actor(HOST), &Command::Clock {}).is_err());
    factory.run_ticks(600);
    let plan = factory.decide(&as_actor(SERVER), &Command::Clock {}).unwrap();
    let outcomes = factory.apply(&as_actor(SERVER), plan, &mut NoDraws);
    assert_eq!(outcomes, [Outcome::Ticked { tick: 600, delivered: 0, destroyed: 0 }]);
}

#[test]
fn a_blueprint_is_built_whole_or_not_at_all() {
    let entry = |kind, x: i32| json!({"kind": kind, "x": x, "y": 0, "facing": "north"});
    for (machines, code) in [
        (vec![], "invalid_command"),
        (vec![entry("belt", 0); 4097], "invalid_command"),
        (vec![entry("splitter", 0), entry("belt", 1)], "tile_occupied"),
        (vec![entry("belt", 0), entry("miner", 1), entry("cutter", 2)], "no_deposit"),
        (vec![entry("belt", i32::MIN)], "out_of_bounds"),
    ] {
        let paste =
            json!({"type": "paste_blueprint", "x": 5, "y": 5, "facing": "south", "machines": machines});
        assert_eq!(refusal(&mut Twins::campaign(), HOST, paste), code);
    }
}

#[test]
fn belts_orient_themselves() {
    for (script, facing, from) in [
        ("belt 8 8", "north", "south"),
        ("miner 7 8 east; belt 8 8", "east", "west"),
        ("miner 7 8 east; trash 8 9; belt 8 8", "south", "west"),
        ("miner 7 8 east; trash 8 7; trash 9 8; belt 8 8", "east", "west"),
        ("belt 9 8 north; belt 8 8", "east", "west"),
        ("belt 9 8 north; miner 9 9; belt 8 8", "north", "south"),
        ("rotator 9 8 north; rotator 7 8 west; belt 8 8", "west", "east"),
        ("belt 8 8 north; miner 9 8 west; miner 7 8 east", "north", "west"),
        ("belt 8 8 north; miner 7 8 east; miner 8 9", "north", "south"),
        ("path 6,8 8,8", "east", "west"),
        ("trash 8 9; path 6,8 8,8", "south", "west"),
        ("trash 8 9; path 6,8 8,8 north", "north", "west"),
        ("belt 8 8 south; path 6,8 8,8", "south", "west"),
        ("belt 8 8 west; path 6,8 8,8", "east", "west"),
        ("belt 8 8 west; miner 8 9; trash 8 7; path 8,9 8,7", "north", "south"),
    ] {
        let belt = Twins::sandbox().run(script).at(8, 8);
        assert_eq!([&belt["facing"], &belt["from"]], [facing, from], "{script}");
    }
}

#[test]
fn a_turned_belt_keeps_its_items_and_other_machines_do_not() {
    let mut twins = Twins::sandbox();
    twins.run("miner 8 9; belt 8 8; advance 200; rotate_machine 8 8; undo; rotate_machine 8 9 north");
    assert_eq!(twins.at(8, 8)["slots"], json!(["CuCuCuCu", "CuCuCuCu"]));
    assert_eq!(twins.at(8, 9)["problem"], "blocked");
    assert_eq!(twins.run("rotate_machine 8 9").at(8, 9)["job"], Value::Null);
    assert_eq!(twins.run("clear_items 8 8 8 8").at(8, 8)["slots"], json!([null, null]));
}

#[test]
fn players_undo_and_redo_their_own_edits() {
    let mut twins = Twins::sandbox();
    let keys = |twins: &Twins| twins.view()["history"][0].clone();
    twins.run("belt 5 5; rotator 6 6 east half");
    assert_eq!(
        twins.play(2, shorthand("belt 7 7")),
        Ok(vec![Outcome::Edited { edit: 3, removed: 0, added: 1 }])
    );
    assert_eq!(refusal(&mut twins, 2, shorthand("undo 2")), "nothing_to_undo");
    assert_eq!(twins.run("undo").at(6, 6), Value::Null);
    assert_eq!(keys(&twins), json!({"player": 1, "undo": 1, "redo": 4}));
    assert_eq!(twins.run("undo 4").at(6, 6)["setting"], "half");
    assert_eq!(keys(&twins), json!({"player": 1, "undo": 5, "redo": null}));
    assert_eq!(twins.run("undo").at(5, 5), Value::Null);

    for _ in 0..101 {
        twins.run("rotate_machine 6 6");
    }
    assert_eq!(refusal(&mut twins, HOST, shorthand("undo 7")), "nothing_to_undo");
    assert_eq!(refusal(&mut twins, HOST, shorthand("undo 8")), "undo_conflict");
    twins.play(2, shorthand("undo")).unwrap();
}

#[test]
fn loading_returns_to_a_save_and_keeps_what_it_replaces() {
    let mut twins = Twins::campaign();
    let world = |twins: &Twins| ["tick", "goals", "machines"].map(|field| twins.view()[field].clone());
    let saved = world(twins.run("miner -6 0 east; path -5,0 -2,0; advance 333; save_game first"));
    for n in 1..20 {
        twins.run(&format!("save_game {n}"));
    }
    let later = world(twins.run("advance 500; remove_machine -4 0; save_game 19"));
    assert_eq!(world(twins.run("load_game first")), saved);
    assert_eq!(world(twins.run("load_game before load")), later);
    let saves = twins.view()["saves"].clone();
    assert_eq!(saves.as_array().unwrap().len(), 21);
    assert_eq!(
        json!([saves[19]["name"], saves[19]["tick"], saves[19]["chapter"]]),
        json!(["before load", 333, 1])
    );
}

#[test]
fn a_rectangle_shows_every_machine_with_a_tile_in_it() {
    let mut twins = Twins::sandbox();
    twins.run("storage 7 7; belt 9 9; belt 9 10; splitter 9 7 west; splitter 10 9 west");
    let view = twins.fast.view_of(Some(Rect { x1: 10, y1: 9, x2: 8, y2: 8 }));
    let anchors: Vec<_> =
        view.machines.iter().map(|machine| (machine.placement.x, machine.placement.y)).collect();
    assert_eq!(anchors, [(7, 7), (9, 9), (10, 9)]);
}

#[test]
fn a_large_factory_meets_its_limits() {
    let mut factory = Factory::on_stripes(Mode::Sandbox);
    let mut paste = |kind, y, count: i32| {
        let entry = |n| json!({"kind": kind, "x": n % 512 * 2, "y": n / 512 * 2, "facing": "north"});
        let machines: Vec<_> = (0..count).map(entry).collect();
        factory.play(HOST, json!({"type": "paste_blueprint", "x": -512, "y": y, "machines": machines}))
    };
    paste("storage", 10, 4096).unwrap();
    paste("splitter", 40, 1024).unwrap();
    assert_eq!(paste("storage", 30, 1).unwrap_err().code, "too_many_machines");
    for _ in 0..4 {
        factory.must(shorthand("buy_upgrade belts"));
    }
    let max_ticks = factory.view_of(Some(Rect { x1: 0, y1: 0, x2: 0, y2: 0 })).summary.max_advance;
    let refusal = factory.play(HOST, shorthand(&format!("advance {}", max_ticks + 1))).unwrap_err();
    assert_eq!((refusal.code.as_str(), &refusal.facts["max_ticks"]), ("too_much_work", &json!(max_ticks)));
    factory.must(shorthand(&format!("advance {max_ticks}")));
}

fn belt(number: i32) -> Machine {
    Machine::belt(Tile { x: (number % 500) as i16, y: (number / 500 + 2) as i16 }, Direction::North)
}

#[test]
fn a_factory_holds_a_hundred_thousand_machines() {
    let mut layout = Layout::new(Map::Fixed);
    layout.apply(&Change { removed: Vec::new(), added: (1..100_000).map(belt).collect() });
    let mut draft = Draft::new(&layout);
    assert_eq!(draft.add(belt(0)), Ok(()));
    assert_eq!(draft.replace(belt(1), Machine { facing: Direction::East, ..belt(1) }), Ok(()));
    assert_eq!(draft.add(belt(100_000)), Err(Reason::TooManyMachines { limit: 100_000, of: "machines" }));
}

#[test]
fn the_oldest_edits_are_forgotten_past_a_million_machines() {
    let mut history = History::default();
    for player in 1..=11 {
        history.record(player, Change { removed: vec![belt(0); 100_000], added: Vec::new() }, None);
    }
    assert_eq!([1, 2, 11].map(|player| history.newest_fresh(player)), [None, Some(2), Some(11)]);
}
