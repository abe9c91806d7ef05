//! Any node serves any session.

use std::thread;

use serde_json::{Value, json};

use super::{nodes, seats, unstarted_node};
use crate::harness::{Crowd, Postgres, eventually};
use crate::operator::operate;

#[test]
#[ignore = "needs PostgreSQL"]
fn keys_tokens_nonces_and_ones_own_writes_hold_across_nodes() {
    let database = Postgres::alone();
    let nodes = nodes::<3>(&[&database]);
    let seats = seats(&nodes, json!({}));
    for (nonce, pair) in (1..).zip(seats.iter().cycle().take(13).collect::<Vec<_>>().windows(2)) {
        let event = pair[0].roll("1d6")["event"].clone();
        assert_eq!(event["draw"]["nonce"], nonce);
        assert_eq!(pair[1].get(&format!("/events/{}", event["seq"])).ok()["event"], event);
    }

    let size = seats[0].size();
    thread::scope(|scope| {
        for seat in seats.iter().cycle().take(30) {
            scope
                .spawn(move || assert_eq!(seat.send_once("once", Crowd::roll(0)).ok()["event"]["seq"], size));
        }
    });
    assert_eq!(seats[1].size(), size + 1);
    seats[2].send(json!({"type": "roll", "expr": "1d6", "nonce": 13})).refused(409, "stale");

    let guest = seats[0].join("bo");
    guest.at(&nodes[1].url).roll("1d6");
    seats[2].send(json!({"type": "remove_player", "player": 2})).ok();
    guest.at(&nodes[1].url).send(Crowd::roll(0)).refused(401, "unauthorized");

    let keyless = unstarted_node(&[&database]);
    operate(&keyless, &["serve", "--listen", "127.0.0.1:0"], 2, "belongs to the key");
    assert!(!keyless.data().join("key").exists());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn reads_succeed_while_another_node_keeps_writing() {
    let database = Postgres::alone();
    let nodes = nodes(&[&database]);
    let ([writer, reader], crowd) = (seats(&nodes, json!({})), Crowd::default());
    crowd.during(&[vec![writer]], Crowd::roll, || {
        while crowd.acknowledged() < 500 {
            let acknowledged = crowd.acknowledged() as u64;
            assert!(reader.size() >= acknowledged + 3);
        }
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn feeds_and_frames_show_what_another_node_logged() {
    let database = Postgres::alone();
    let nodes = nodes(&[&database]);
    let [writer, reader] = seats(&nodes, json!({"factory": {"clock": "manual"}}));
    let (mut feed, mut frames) =
        (reader.feed("/events?from=3"), reader.feed("/factory/frames?x1=-9&y1=-9&x2=9&y2=9"));
    let placed = writer.send(json!({"type": "place_machine", "kind": "trash", "x": 7, "y": 7})).ok();
    assert_eq!(feed.next().unwrap(), placed["event"]);
    assert!(frames.any(|frame| frame.to_string().contains("trash")));

    // With no notice, polling finds it.
    database
        .sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE '%LISTEN astragal'");
    assert_eq!(writer.roll("1d6")["event"], feed.next().unwrap());
}

fn of_type<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["command"]["type"] == name).collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_turn_times_out_once_and_goes_on_doing_so_when_a_node_dies() {
    let database = Postgres::alone();
    let mut nodes = nodes::<3>(&[&database]);
    let seats = seats(&nodes, json!({}));
    let feeds = seats.each_ref().map(|seat| seat.feed("/events"));
    let guest = seats[0].join("bo");
    seats[0].send(json!({"type": "start_fight", "turn_seconds": 5})).ok();
    for seat in [&seats[0], &guest] {
        seat.send(json!({"type": "join_fight"})).ok();
    }

    let [_first, _second, last] = feeds;
    let mut timeouts = last.filter(|event| event["command"]["type"] == "turn_timeout");
    timeouts.next().unwrap();
    nodes[0].kill();
    nodes[1].kill();
    timeouts.next().unwrap();
    let events = seats[2].events();
    let turns: Vec<_> =
        of_type(&events, "turn_timeout").iter().map(|event| event["command"]["turn"].as_u64()).collect();
    assert!(turns.len() >= 2 && turns.is_sorted_by(|earlier, later| earlier < later), "{turns:?}");
    Crowd::default().check(&seats[2]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_factory_watched_on_two_nodes_ticks_once_and_outlives_either() {
    let database = Postgres::alone();
    let mut nodes = nodes::<2>(&[&database]);
    let seats = seats(&nodes, json!({}));
    let _frames = seats.each_ref().map(|seat| seat.feed("/factory/frames?x1=-9&y1=-9&x2=9&y2=9"));
    let miner = json!({"type": "place_machine", "kind": "miner", "x": -6, "y": 0});
    let start = seats[0].send(miner).ok()["event"].clone();
    let clocks = |seat: usize| {
        eventually("the clock is logged", || of_type(&seats[seat].events(), "clock").last().cloned().cloned())
    };

    let clock = clocks(0);
    assert_eq!(of_type(&seats[1].events(), "clock"), [&clock]);
    let between = |field: &str| clock[field].as_u64().unwrap() - start[field].as_u64().unwrap();
    assert!(between("tick") <= between("time") / 50, "it ran faster than real time");

    nodes[0].kill();
    let tick = || seats[1].get("/factory").ok()["tick"].as_u64().unwrap();
    let before = tick();
    eventually("the factory runs on", || (tick() > before + 10).then_some(()));
    // Closing ends a factory that is ahead of its log.
    nodes[0].restart();
    seats[0].send(json!({"type": "close_session"})).ok();
    seats.iter().for_each(|seat| Crowd::default().check(seat));
    assert!(nodes[1].terminate().success() && !nodes[1].log().contains("panicked"));
}
