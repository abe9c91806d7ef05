//! What lets a group keep company: presence, the chat's list, and a link as a QR code.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::{Feed, Reply, Server, Table, eventually, get, post};

fn post_as(table: &Table, path: &str, body: Value) -> Reply {
    table.request("POST", path, &[], body.to_string().as_bytes()).unwrap()
}

/// A feed that makes its caller present, and its visit.
fn visit(table: &Table) -> (Feed, Value) {
    let mut feed = table.feed("/events?from=999&also=presence");
    let visit = feed.next().unwrap()["visit"].clone();
    (feed, visit)
}

fn go(table: &Table, visit: &Value, place: &str, away: bool) -> Reply {
    post_as(table, "/presence", json!({"visit": visit, "place": place, "away": away}))
}

#[test]
fn a_player_is_present_while_a_feed_is_open_and_nothing_is_logged() {
    let server = Server::start();
    let ana = server.table();
    let (bo, size) = (ana.join("bo"), ana.size());
    let (mut watching, _) = visit(&ana.with_token("nobody"));
    let (first, second) = (visit(&bo), visit(&bo));
    assert_eq!(go(&bo, &first.1, "arena", false).status, 204);
    assert_eq!(go(&bo, &second.1, "dice", true).status, 204);
    let at = |place, away| json!({"players": [{"player": 2, "place": place, "away": away}], "spectators": 1});
    assert_eq!(ana.get("/presence").ok(), at("arena", false));
    assert!(watching.any(|present| present == at("arena", false)));

    go(&ana, &first.1, "dice", false).refused(409, "no_visit");
    go(&bo, &first.1, "<b>", false).refused(400, "invalid_command");
    drop(first);
    assert!(watching.any(|present| present == at("dice", true)));
    assert_eq!(ana.size(), size);

    ana.send(json!({"type": "remove_player", "player": 2})).ok();
    assert!(watching.any(|present| present["players"] == json!([])));
    drop(watching);
    eventually("the spectator has gone", || (ana.get("/presence").ok()["spectators"] == 0).then_some(()));
}

#[test]
fn a_restless_player_causes_two_messages_a_second_at_most() {
    let server = Server::start();
    let (ana, began) = (server.table(), Instant::now());
    let (feed, visit) = visit(&ana);
    for place in ["dice", "arena"].repeat(25).into_iter().chain(["last"]) {
        assert_eq!(go(&ana, &visit, place, false).status, 204);
    }
    let before_last = feed.take_while(|present| present["players"][0]["place"] != "last").count();
    assert!(Duration::from_millis(500) * before_last as u32 <= began.elapsed(), "{before_last} messages");
}

#[test]
fn a_stranger_learns_nothing_of_a_private_sessions_company() {
    let server = Server::start();
    let ana = server.table_with(json!({"visibility": "private"}));
    for path in ["presence", "chat"] {
        get(&format!("{}/{path}", ana.url)).refused(404, "no_session");
    }
    let as_feed = [("accept", "text/event-stream")];
    let stranger = ana.with_token("nobody").request("GET", "/events?also=presence", &as_feed, b"");
    stranger.unwrap().refused(404, "no_session");
    post(&format!("{}/qr", ana.url), &json!({"link": "a"})).refused(404, "no_session");

    let (feed, _) = visit(&ana.with_token(ana.created["read_token"].as_str().unwrap()));
    ana.send(json!({"type": "replace_invite"})).ok();
    assert_eq!(feed.count(), 1, "it ends with its token, after the first list");
}

#[test]
fn the_chat_is_listed_by_pages_without_what_the_host_hid() {
    let mut server = Server::start();
    let ana = server.table();
    let say = |text| {
        ana.roll("1d6");
        ana.send(json!({"type": "say", "text": text})).ok()["event"]["seq"].clone()
    };
    let seqs = ["one", "two", "three"].map(say);
    ana.send(json!({"type": "hide_message", "seq": seqs[1]})).ok();
    server.restart();

    let texts = |page: &Value| {
        Vec::from_iter(page["messages"].as_array().unwrap().iter().map(|said| said["text"].clone()))
    };
    let latest = ana.get("/chat?limit=2").ok();
    assert_eq!(texts(&latest), [json!("three"), Value::Null]);
    assert_eq!((&latest["next"], &latest["hidden"]), (&seqs[0], &json!([seqs[1]])));
    let earlier = ana.get(&format!("/chat?from={}", latest["next"])).ok();
    assert_eq!((texts(&earlier), &earlier["next"]), (vec![json!("one")], &Value::Null));
}

#[test]
fn a_link_of_bounded_length_is_drawn_as_a_qr_code() {
    let server = Server::start();
    let ana = server.table();
    let drawn = post_as(&ana, "/qr", json!({"link": "x".repeat(500)})).ok();
    assert!(drawn["svg"].as_str().unwrap().contains("<svg"));
    post_as(&ana, "/qr", json!({"link": "x".repeat(501)})).refused(400, "invalid_command");
}
