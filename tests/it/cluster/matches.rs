//! A running match on PostgreSQL.

use serde_json::json;

use super::operating::migrate;
use super::unstarted_node;
use crate::harness::Postgres;
use crate::matches::{audit, begin, play, seen_by, server};

#[test]
#[ignore = "needs PostgreSQL"]
fn a_match_is_migrated_and_goes_from_node_to_node() {
    let (database, mut first) = (Postgres::alone(), server());
    let players = begin(&first, json!({"game": "vault"}));
    play(&players[0], "hide", json!({"word": "plum"})).ok();
    first.terminate();
    migrate(&first, "--to", &database, 0, "Moved 1 session");

    // Neither has the game's file.
    let mut nodes = [(); 2].map(|()| unstarted_node(&[&database]));
    for node in &mut nodes {
        node.share_key_of(&first);
        node.restart();
    }
    for turn in 1..=8 {
        let [here, there] = [turn / 2, turn / 2 + 1].map(|node| players[turn % 2].at(&nodes[node % 2].url));
        play(&here, "draw", json!({})).ok();
        assert_eq!(seen_by(&there), seen_by(&here));
    }
    nodes[0].kill();
    let ana = players[0].at(&nodes[1].url);
    let view = seen_by(&ana)["view"].clone();
    assert_eq!((&view["word"], view["hand"].as_array().unwrap().len()), (&json!("plum"), 4));
    play(&ana, "open", json!({})).ok();
    audit(&ana, &[], 0, "VALID");
}
