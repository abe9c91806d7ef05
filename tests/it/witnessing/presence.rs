//! Who becomes present, who does not, and who is asked.

use astragal::client::{Command, Error, Witness};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Slow, assert_witnessed, require, roll, session_of};
use crate::harness::{Feed, Server, Table, WitnessProgram, eventually, keys_in, post};

#[test]
fn friends_witness_each_other_and_a_roll_that_asks_for_none_is_as_ever() {
    let server = Server::start();
    let ana = server.table();
    let (own, other) = (WitnessProgram::start(&[&ana]), WitnessProgram::start(&[&ana.join("bo")]));
    let command =
        Command::new(json!({"type": "roll", "expr": "1d20"})).with_witness(own.key.parse().unwrap());
    let sent = session_of(&ana).attach(None).unwrap().send(&command).unwrap();
    assert_witnessed(&json!(sent.receipt), &[&own.key, &other.key], &[]);
    assert_eq!(sent.warnings, []);

    let size = ana.size();
    let plain = ana.roll("1d20");
    assert_eq!((plain.get("witnessed"), ana.size()), (None, size + 1));
    assert_eq!(server.metric(r#"astragal_pledges_total{result="witnessed"}"#), 1.0);
    ana.assert_audits();
}

#[test]
fn a_feed_tells_who_comes_and_goes_and_nothing_is_drawn_while_a_required_witness_is_away() {
    let server = Server::start();
    let host = server.table();
    let spectator = Feed::open(&format!("{}/events?from={}&also=witnesses", host.url, host.size()), &[]);
    let mut lists = spectator.filter(|message| message.get("seq").is_none());
    assert_eq!(lists.next().unwrap(), json!({"required": [], "present": []}));

    let mut witness = Slow::at(&host.join("bo"));
    assert_eq!(lists.next().unwrap()["present"], json!([{"player": 2, "key": witness.key}]));
    require(&host, &[&witness.key]);
    assert_eq!(
        lists.next().unwrap()["required"],
        json!([{"key": witness.key, "player": 2, "present": true}])
    );
    witness.leave();
    assert_eq!(lists.next().unwrap()["present"], json!([]));

    let (size, refused) = (host.size(), host.send(roll()));
    assert!(refused.headers.contains_key("retry-after"));
    assert_eq!(refused.refused(503, "witness_away")["keys"], json!([witness.key]));
    assert_eq!(host.size(), size);
    host.send(json!({"type": "place_machine", "kind": "trash", "x": 9, "y": 9})).ok();
    assert_eq!(server.metric("astragal_witnesses_connected"), 0.0);
    host.get("/events?also=weather").ok();
    let unknown = host.request("GET", "/events?also=weather", &[("accept", "text/event-stream")], b"");
    unknown.unwrap().refused(400, "invalid_request");
}

/// A member's stream, and its challenge.
fn challenged(seat: &Table) -> (Feed, Value) {
    let mut stream = seat.feed("/witnesses");
    let challenge = stream.find_map(|message| message.get("challenge").cloned()).unwrap();
    (stream, challenge)
}

#[test]
fn a_key_must_be_proved_and_has_one_seat() {
    let server = Server::start();
    let host = server.table();
    let (bo, folder) = (host.join("bo"), TempDir::new().unwrap());
    let witness = Witness::open(folder.path().join("one")).unwrap();
    let (_stream, challenge) = challenged(&bo);
    let signature = format!("{}==", "A".repeat(86));
    let hello = json!({"challenge": challenge, "key": witness.key(), "signature": signature, "size": 0, "open": null});
    let greet = |seat: &Table| seat.request("POST", "/witnesses", &[], hello.to_string().as_bytes()).unwrap();
    greet(&bo).refused(403, "bad_witness");
    greet(&host).refused(409, "no_challenge");
    let answer = json!({"pledge": 1, "key": witness.key(), "lost": 0, "signature": signature, "proofs": []});
    post(&format!("{}/witnesses/answers?challenge={}", host.url, challenge.as_str().unwrap()), &answer)
        .refused(409, "no_challenge");
    assert_eq!(host.present(), [""; 0]);

    let _attendance = witness.attend(&session_of(&host)).unwrap();
    let again = witness.attend(&session_of(&host)).unwrap_err().to_string();
    assert!(again.contains("another witness of this session is using it"), "{again}");
    crate::harness::copy_folder(&folder.path().join("one"), &folder.path().join("two"));
    let taken = Witness::open(folder.path().join("two")).unwrap().attend(&session_of(&bo)).unwrap_err();
    assert!(matches!(&taken, Error::Refused(problem) if problem.code == "witness_taken"), "{taken}");
}

#[test]
fn a_seat_has_sixteen_connections_and_loses_them_with_its_token() {
    let server = Server::start();
    let host = server.table();
    let (bo, cy, folder) = (host.join("bo"), host.join("cy"), TempDir::new().unwrap());
    let (_witnesses, _other): (Vec<_>, _) = ((0..16).map(|_| Slow::at(&bo)).collect(), Slow::at(&cy));
    let refused = Witness::open(folder.path()).unwrap().attend(&session_of(&bo)).map(drop);
    assert!(refused.unwrap_err().to_string().contains("too_many_witnesses"));

    let (stream, _) = challenged(&bo);
    host.send(json!({"type": "replace_token", "player": 2})).ok();
    assert_eq!(keys_in(&host.get("/witnesses").ok()["present"]).len(), 1);
    assert!(stream.count() <= 1, "the stream ends");
    host.send(json!({"type": "remove_player", "player": 3})).ok();
    assert_eq!(host.present(), [""; 0]);
    eventually("the streams close", || (server.metric("astragal_witnesses_connected") == 0.0).then_some(()));
}

#[test]
fn an_address_that_is_over_its_rate_limit_can_still_answer() {
    let server = Server::with_flags(&["--rate-limit", "1"]);
    let host = server.table();
    let mut witness = Slow::required(&host);
    std::thread::scope(|scope| {
        let mut events = Feed::open(&format!("{}/events", host.url), &[]);
        let roller = host.join("bo");
        let rolled = scope.spawn(move || roller.send(roll()).ok());
        events.find(|event| event["command"]["type"] == "pledge").unwrap();
        while crate::harness::get(&host.url).status != 429 {}
        witness.answer_until("witnessed");
        assert_witnessed(&rolled.join().unwrap(), &[&witness.key], &[]);
    });
}
