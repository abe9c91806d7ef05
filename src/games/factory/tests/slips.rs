//! Nothing is lost to a slip, or to another player: undoing past a conflict, whole drags, and saves.

use serde_json::{Value, json};

use super::{Twins, shorthand};
use crate::games::factory::command::Request;
use crate::games::factory::{Command, Outcome};
use crate::kernel::game::{Context, Game, HOST};

const GUEST: u32 = 2;

/// Each machine as `kind x y facing`.
fn standing(twins: &Twins) -> String {
    let words =
        |machine: &Value| ["kind", "x", "y", "facing"].map(|field| machine[field].to_string()).join(" ");
    let machines: Vec<_> = twins.view()["machines"].as_array().unwrap().iter().map(words).collect();
    machines.join("; ").replace('"', "")
}

#[test]
fn the_rest_of_an_edit_is_undone_around_what_another_player_changed() {
    for (hosts, guests, left) in [
        ("path 5,5 7,5", "rotate_machine 6 5", "belt 6 5 south"),
        ("path 5,5 7,5", "remove_machine 6 5", ""),
        ("belt 5 5 east", "rotate_machine 5 5", "belt 5 5 south"),
        ("path 5,5 6,5; remove_area 5 5 6 5", "trash 6 5", "belt 5 5 east; trash 6 5 north"),
        ("belt 5 5 north; belt 6 5 north; path 5,5 6,5 east", "remove_machine 5 5", "belt 6 5 north"),
        ("splitter 5 5; rotate_machine 5 5", "trash 6 5", "splitter 5 5 east; trash 6 5 north"),
        ("path 5,5 7,5", "trash 9 9", "trash 9 9 north"),
    ] {
        let mut twins = Twins::sandbox();
        let edit = twins.run(hosts).view()["edits"].clone();
        twins.play(GUEST, shorthand(guests)).unwrap();
        assert_eq!(standing(twins.run(&format!("undo_rest {edit}"))), left, "{hosts}");
        assert_ne!(twins.view()["history"][0]["undo"], edit, "the edit before it is next");
        assert_eq!(twins.play(GUEST, shorthand("undo_rest 1")).unwrap_err().code, "nothing_to_undo");
    }
}

#[test]
fn a_rebuild_is_one_edit_or_none() {
    let rebuild =
        |remove: Value, machines: Value| json!({"type": "rebuild", "remove": remove, "machines": machines});
    let belt = |x| json!({"kind": "belt", "x": x, "y": 5, "facing": "west"});
    let mut twins = Twins::sandbox();
    let before = standing(twins.run("path 5,5 6,5; splitter 5 7"));
    for (request, code) in [
        (rebuild(json!([]), json!([])), "invalid_command"),
        (rebuild(json!(vec![[5, 5]; 4097]), json!([])), "invalid_command"),
        (rebuild(json!([[0, 0], [9, 9], [i32::MIN, 0]]), json!([])), "no_machine"),
        (rebuild(json!([[5, 5]]), json!([belt(5), belt(6)])), "tile_occupied"),
    ] {
        assert_eq!(twins.play(HOST, request).unwrap_err().code, code);
    }
    let request = rebuild(json!([[5, 5], [5, 7], [6, 7], [9, 9]]), json!([belt(4), belt(5)]));
    assert_eq!(twins.play(HOST, request), Ok(vec![Outcome::Edited { edit: 3, removed: 2, added: 2 }]));
    assert_eq!(standing(&twins), "belt 4 5 west; belt 5 5 west; belt 6 5 east");
    assert_eq!(standing(twins.run("undo")), before);
}

#[test]
fn the_factory_that_was_being_played_outlasts_any_number_of_loads() {
    let mut twins = Twins::sandbox();
    let played = standing(twins.run("save_game a; belt 5 5; save_game b; trash 7 7"));
    for _ in 0..15 {
        twins.run("load_game a; load_game b");
    }
    let earlier = twins.view()["earlier"].clone();
    assert_eq!(earlier.as_array().unwrap().len(), 10);
    let load = format!("load_earlier {}", earlier[0]["seq"]);
    assert_eq!(twins.play(GUEST, shorthand(&load)).unwrap_err().code, "forbidden");
    assert_eq!(standing(twins.run(&load)), played);
    assert_eq!(standing(twins.run("load_game before load")), "belt 5 5 north");
    assert_eq!(twins.play(HOST, shorthand("load_earlier 0")).unwrap_err().code, "no_save");
}

#[test]
fn only_the_host_replaces_the_save_of_another_player() {
    let mut twins = Twins::sandbox();
    twins.run("save_game ours");
    for name in ["ours", "before load"] {
        assert_eq!(
            twins.play(GUEST, shorthand(&format!("save_game {name}"))).unwrap_err().code,
            "save_taken"
        );
    }
    for player in [GUEST, GUEST, HOST] {
        twins.play(player, shorthand("save_game theirs")).unwrap();
        assert_eq!(twins.view()["saves"][1]["player"], player);
    }

    // A stored log in which a guest did so still replays.
    let context = Context { seq: 9, time: 0, actor: GUEST, signed: true };
    let logged = twins.fast.resolve_logged(&context, Request::SaveGame { name: "ours".into() }).unwrap();
    assert_eq!(logged, Command::SaveGame { name: "ours".into() });
    assert!(twins.fast.decide(&context, &logged).is_ok());
}
