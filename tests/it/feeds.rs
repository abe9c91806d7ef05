//! The live feed of events.

use serde_json::{Value, json};

use crate::harness::{Feed, Server, eventually};

#[test]
fn a_feed_gives_every_event_once_and_in_order_while_others_write() {
    let server = Server::start();
    let table = &server.table();
    let early = table.feed("/events");
    let late = std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..100).for_each(|_| drop(table.roll("1d6"))));
        }
        eventually("the writers are under way", || (table.size() > 50).then(|| table.feed("/events")))
    });
    let events = table.events();
    assert_eq!(early.take(events.len()).collect::<Vec<_>>(), events);
    assert_eq!(late.take(events.len()).collect::<Vec<_>>(), events);
}

#[test]
fn a_feed_resumes_after_the_last_event_seen_even_across_a_restart() {
    let mut server = Server::start();
    let table = server.table();
    let seen = table.roll("1d6")["event"]["seq"].to_string();
    let missed = table.roll("1d8");
    server.restart();

    let mut feed = Feed::open(&format!("{}/events?from=0", table.url), &[("last-event-id", &seen)]);
    assert_eq!(feed.next().as_ref(), Some(&missed["event"]));
    let live = table.roll("1d10");
    assert_eq!(feed.next().as_ref(), Some(&live["event"]));
}

#[test]
fn a_removed_players_feed_of_a_private_session_ends() {
    let server = Server::start();
    let host = server.table_with(json!({"visibility": "private"}));
    let feed = host.join("bo").feed(&format!("/events?from={}", host.size()));
    host.send(json!({"type": "remove_player", "player": 2})).ok();
    host.roll("1d6");
    assert_eq!(feed.collect::<Vec<_>>(), Vec::<Value>::new());
}

#[test]
fn those_who_watch_the_factory_see_each_others_cursors() {
    let server = Server::start();
    let ana = server.table();
    let (bo, size) = (ana.join("bo"), ana.size());
    let mut frames = ana.feed("/factory/frames?x1=-9&y1=-9&x2=9&y2=9");
    assert_eq!(bo.request("POST", "/factory/cursor", &[], br#"{"x":3,"y":-4}"#).unwrap().status, 204);
    assert_eq!(frames.find(|message| message["player"] == 2), Some(json!({"player": 2, "x": 3, "y": -4})));
    let holds = json!({"tool": "build", "kind": "cutter", "facing": "west"});
    let moved = json!({"x": 4, "y": -4, "holds": holds}).to_string();
    assert_eq!(bo.request("POST", "/factory/cursor", &[], moved.as_bytes()).unwrap().status, 204);
    assert_eq!(frames.find(|message| message["x"] == 4).unwrap()["holds"], holds);
    assert_eq!(ana.size(), size);
}
