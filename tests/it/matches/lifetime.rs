//! A running match beside all that can befall it.

use std::thread;

use serde_json::json;

use super::{audit, begin, order, play, seen_by, server};
use crate::harness::{Server, eventually};
use crate::operator::operate;

#[test]
fn a_match_survives_a_kill_even_if_its_file_is_gone() {
    let mut server = server();
    let [ana, bo] = begin(&server, json!({"game": "vault"}));
    play(&ana, "draw", json!({})).ok();
    let before = (seen_by(&ana), ana.state_hash());
    server.kill();
    let mut plain = Server::unstarted(&[]);
    std::fs::rename(server.data(), plain.data()).unwrap();
    plain.restart();
    let [ana, bo] = [ana, bo].map(|player| player.at(&plain.url));
    assert_eq!((seen_by(&ana), ana.state_hash()), before);
    play(&bo, "open", json!({})).ok();
    audit(&ana, &[], 0, "VALID");
    operate(&plain, &["check"], 0, "all valid");
    ana.send(json!({"type": "open_match", "game": "vault"})).refused(409, "no_such_game");
}

#[test]
fn a_restore_ends_a_match_and_logs_its_secret() {
    let (server, mut spare) = (server(), Server::unstarted(&[]));
    let [ana, _] = begin(&server, json!({"game": "vault"}));
    play(&ana, "hide", json!({"word": "plum"})).ok();
    let backup = server.folder.path().join("backup").to_str().unwrap().to_owned();
    operate(&server, &["backup", &backup], 0, "Backed up 1 session");
    spare.share_key_of(&server);
    operate(&spare, &["restore", &backup], 0, "Restored 1 session");
    spare.restart();
    let ana = ana.at(&spare.url);
    let seen = seen_by(&ana);
    assert!(seen["ending"] == "restored" && seen["secret"].is_string(), "{seen}");
    assert_eq!(ana.get("/match/replay?step=1").ok()["args"]["word"], "plum");
    audit(&ana, &["--allow-restores"], 0, "VALID");
}

#[test]
fn the_server_calls_time_and_drops_a_removed_player() {
    let server = server();
    let [ana, _] = begin(&server, json!({"game": "vault", "turn_seconds": 1}));
    let mut live = ana.feed("/match/live");
    let late = live.find(|seen| seen["lines"][0]["text"] == "{0} is too slow.").unwrap();
    assert!(late["deadline"].is_u64(), "{late}");
    ana.send(json!({"type": "remove_player", "player": 2})).ok();
    eventually("Bo is dropped", || {
        ana.events().into_iter().find(|event| event["command"]["type"] == "drop_from_match")
    });
    order(&ana, "cancel_match").ok();
    audit(&ana, &[], 0, "abandoned after a draw");
}

#[test]
fn a_call_that_outlives_the_watchdog_aborts_its_match_and_no_other() {
    let server = server();
    let ([stuck, _], [other, _]) =
        (begin(&server, json!({"game": "race"})), begin(&server, json!({"game": "race"})));
    assert!(
        play(&stuck, "spin", json!({})).refused(409, "game_error")["detail"].to_string().contains("race.js:")
    );
    thread::scope(|scope| {
        let hanging = scope.spawn(|| play(&stuck, "hang", json!({})).ok());
        play(&other, "roll", json!({})).ok();
        assert_eq!(hanging.join().unwrap()["event"]["outcomes"][0]["cause"], "watchdog");
    });
    play(&other, "roll", json!({})).ok();
    assert_eq!(seen_by(&stuck)["ending"], "aborted");
    audit(&stuck, &[], 0, "aborted a match");
}
