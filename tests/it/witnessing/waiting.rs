//! What happens while a pledge is open, and when its witnesses are late.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use astragal::client::Session;
use serde_json::{Value, json};

use super::{Slow, assert_witnessed, open_pledge, require, roll};
use crate::harness::{Server, Table, WitnessProgram, eventually};

fn roll_with(witness: &str) -> Value {
    json!({"type": "roll", "expr": "1d20", "witness": witness})
}

#[test]
fn rolls_that_wait_share_the_next_pledge_and_reads_go_on() {
    let server = Server::start();
    let host = server.table();
    let mut witness = Slow::required(&host);
    let (key, host) = (witness.key.clone(), &host);
    let receipts: Vec<Value> = thread::scope(|scope| {
        let until_logged = |name: String| {
            let sent = || Some(host.send_once(&name, roll())).filter(|reply| reply.status != 503);
            eventually("the roll is logged", sent).ok()
        };
        let mut rolls = vec![scope.spawn(move || until_logged("first".into()))];
        let pledge = open_pledge(host);
        rolls.push(scope.spawn(move || until_logged("first".into())));
        rolls.extend((0..20).map(|number| scope.spawn(move || until_logged(number.to_string()))));
        for path in ["/state", "/me", "/rolls", "/checkpoint", "/export"] {
            assert_eq!(host.get(path).status, 200, "{path}");
        }
        assert_eq!(host.size(), pledge + 1);
        let draws = || host.events().iter().filter(|event| event["draw"].is_object()).count();
        while draws() < 21 {
            witness.answer_until("witnessed");
        }
        rolls.into_iter().map(|rolled| rolled.join().unwrap()).collect()
    });
    receipts.iter().for_each(|receipt| assert_witnessed(receipt, &[&key], &[]));
    assert_eq!(receipts[0]["event"], receipts[1]["event"], "a retry gives the pledged command's event");
    let pledges = host.events().iter().filter(|event| event["command"]["type"] == "pledge").count();
    assert!(pledges < 21, "each roll had a pledge of its own");
    host.assert_audits();
}

#[test]
fn a_silent_optional_witness_is_marked_told_and_left_out() {
    let server = Server::start();
    let (ana, mut seats) = (server.table(), Vec::new());
    seats.extend(["bo", "cy"].map(|name| ana.join(name)));
    let required = WitnessProgram::required(&ana, &seats[0]);
    let (own, mut silent) = (WitnessProgram::start(&[&ana]), Slow::at(&seats[1]));

    thread::scope(|scope| {
        let first = scope.spawn(|| ana.send(roll_with(&own.key)).ok());
        open_pledge(&ana);
        // It waits behind the pledge, and is then decided without the witness that missed.
        assert_witnessed(&ana.send(roll_with(&own.key)).ok(), &[&own.key, &required.key], &[]);
        assert_witnessed(&first.join().unwrap(), &[&required.key], &[&silent.key]);
    });
    assert!(!ana.present().contains(&silent.key));
    silent.answer_until("missed");
    assert_eq!(server.metric(r#"astragal_pledges_total{result="missed"}"#), 1.0);
    ana.assert_audits();
}

#[test]
fn naming_an_absent_witness_stalls_the_table_three_times_at_most() {
    let server = Server::start();
    let host = server.table();
    let (bo, absent) = (host.join("bo"), Slow::at(&server.table()).key);
    let mut replies = (0..10).map(|_| bo.send(roll_with(&absent)));
    assert_witnessed(&replies.next().unwrap().ok(), &[], &[&absent]);
    replies.find(|reply| reply.status != 200).unwrap().refused(503, "witness_away");
    host.roll("1d20");
    bo.roll("1d20");
}

/// Leaves a pledge open, has `end` settle it without its witness, and gives the pledged roll's receipt.
fn stall(host: &Table, end: impl FnOnce()) -> Value {
    thread::scope(|scope| {
        let sent = || Some(host.send_once("stalled", roll())).filter(|reply| reply.status != 503);
        let rolled = scope.spawn(move || eventually("the roll is logged", sent).ok());
        open_pledge(host);
        end();
        rolled.join().unwrap()
    })
}

#[test]
fn a_silent_required_witness_stops_the_log_until_it_is_dropped() {
    let server = Server::start();
    let host = server.table();
    let (bo, earlier) = (host.join("bo"), host.send_once("earlier", roll()).ok());
    let mut witness = Slow::required(&host);
    let receipt = stall(&host, || {
        let problem = bo.send(json!({"type": "place_machine", "kind": "trash", "x": 9, "y": 9}));
        let problem = problem.refused(503, "awaiting_witness");
        assert_eq!((&problem["keys"], &problem["pledged"]), (&json!([witness.key]), &json!(false)));
        assert_eq!(problem["pledge"], host.size() - 1);
        assert_eq!(host.send_once("earlier", roll()).ok()["event"], earlier["event"]);
        assert_eq!(server.metric("astragal_pledges_open"), 1.0);
        bo.send(json!({"type": "replace_token"})).ok();
        require(&host, &[]);
    });
    assert_witnessed(&receipt, &[], &[&witness.key]);
    witness.answer_until("missed");
    assert!(host.roll("1d20").get("witnessed").is_none());
    assert_eq!(server.metric("astragal_pledges_open"), 0.0);
    host.assert_audits();
}

#[test]
fn closing_the_session_settles_its_pledge() {
    let server = Server::start();
    let host = server.table();
    let witness = Slow::required(&host);
    let receipt = stall(&host, || drop(host.send(json!({"type": "close_session"})).ok()));
    assert_witnessed(&receipt, &[], &[&witness.key]);
    host.assert_audits();
}

#[test]
fn a_turns_clock_waits_for_a_required_witness_and_the_servers_own_draws_have_it() {
    let server = Server::start();
    let host = server.table();
    let mut witness = WitnessProgram::required(&host, &host);
    // The monster starts within reach, so its turn draws.
    host.send(json!({
        "type": "start_fight", "seats": [1, 0], "monsters": [{"monster": 1, "team": 1}], "turn_seconds": 5,
        "map": ["....", ".01.", "...."],
    }))
    .ok();
    assert_witnessed(&host.send(json!({"type": "join_fight"})).ok(), &[&witness.key], &[]);
    witness.kill();
    eventually("the deadline is gone", || {
        host.get("/arena").ok()["fight"]["deadline"].is_null().then_some(())
    });

    let size = host.size();
    witness.restart(&[&host], &[]);
    let mut events = host.feed(&format!("/events?from={size}"));
    let timed_out = events.find(|event| event["command"]["type"] == "turn_timeout").unwrap();
    assert_witnessed(&timed_out, &[&witness.key], &[]);
    witness.kill();
    eventually("it is away", || host.present().is_empty().then_some(()));
    host.assert_audits();
}

/// The seat's session, through a proxy that calls it closed.
fn said_to_be_closed(seat: &Table) -> Session {
    let server = seat.url.split('/').nth(2).unwrap().to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = seat.url.replace(&server, &listener.local_addr().unwrap().to_string());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut upstream = TcpStream::connect(&server).unwrap();
            let (mut from, mut to) = (client.try_clone().unwrap(), upstream.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            thread::spawn(move || {
                let mut bytes = vec![0; 1 << 16];
                while let Ok(count @ 1..) = upstream.read(&mut bytes) {
                    let text = String::from_utf8_lossy(&bytes[..count]);
                    client.write_all(text.replace(r#""closed":false"#, r#""closed":true "#).as_bytes()).ok();
                }
            });
        }
    });
    Session::at(&url).unwrap().with_token(&seat.token)
}

#[test]
fn a_witness_that_is_told_of_a_close_stays_until_its_pledge_is_settled() {
    let server = Server::start();
    let host = server.table();
    let (slow, lying) = (Slow::required(&host), said_to_be_closed(&host));
    assert_eq!(lying.view("", &[]).unwrap()["closed"], true);
    let Slow { witness, attendance, _folder, .. } = slow;
    thread::scope(|scope| {
        scope.spawn(|| host.send_once("first", roll()));
        open_pledge(&host);
        drop(attendance);
        let codes: Vec<_> = witness.attend(&lying).unwrap().map(|notice| notice.unwrap().code).collect();
        assert_eq!(codes, ["present", "witnessed"]);
    });
}
