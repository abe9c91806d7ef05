//! A pledge outlives a crash at any step, a restore and an upgrade.

use std::fs;
use std::path::Path;
use std::thread;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Slow, assert_witnessed, open_pledge, require, roll};
use crate::harness::{Crowd, Server, Table, WitnessProgram, copy_folder, eventually};
use crate::operator::operate;

/// Sends a roll with this key, and runs `meanwhile` once it is pledged. The roll's answer is lost.
fn pledge_and(seat: &Table, key: &str, meanwhile: impl FnOnce()) {
    thread::scope(|scope| {
        let body = roll().to_string();
        scope.spawn(move || {
            seat.request("POST", "/commands", &[("idempotency-key", key)], body.as_bytes()).ok()
        });
        open_pledge(seat);
        meanwhile();
    });
}

pub fn a_crash_at_each_step_loses_nothing(server: &mut Server) {
    let host = server.table();
    let bo = host.join("bo");
    let (mut prompt, mut slow) = (WitnessProgram::start(&[&bo]), Slow::at(&host));
    let keys = [prompt.key.clone(), slow.key.clone()];
    require(&host, &[&keys[0], &keys[1]]);

    // One witness may have answered by now, and the other has not.
    pledge_and(&host, "once", || server.kill());
    server.restart();
    let pledge = open_pledge(&host);
    prompt.wait_until_present(&host);
    // Its answer is lost with the server's memory, and then it is killed itself.
    assert!(server.terminate().success());
    server.restart();
    prompt.wait_until_present(&host);
    prompt.restart(&[&bo], &[]);
    assert_eq!(host.size(), pledge + 1);

    slow.come_to(&host);
    slow.answer_until("witnessed");
    // The events are logged, and their sender has not heard.
    server.restart();
    let retried = host.send_once("once", json!({"type": "roll", "expr": "1d20", "nonce": 1}));
    assert_eq!(retried.headers["idempotent-replayed"], "true");
    assert_witnessed(&retried.ok(), &[&keys[0], &keys[1]], &[]);
    assert_eq!(host.size(), pledge + 2);
    prompt.wait_until_present(&host);
    prompt.assert_runs();
    host.assert_audits();
}

pub fn kills_under_load_leave_every_roll_witnessed(server: &mut Server) {
    let (host, crowd, mut random) = (server.table(), Crowd::default(), StdRng::seed_from_u64(20));
    let mut witness = WitnessProgram::required(&host, &host);
    crowd.during(&[vec![host.clone()]], Crowd::roll, || {
        for round in 0..8 {
            crowd.wait_for(random.random_range(1..40));
            witness.assert_runs();
            if round % 2 == 0 { server.restart() } else { witness.restart(&[&host], &[]) }
        }
        crowd.wait_for(10);
    });
    witness.wait_until_present(&host);
    host.roll("1d6");
    crowd.check(&host);
    let draws = host.events().into_iter().filter(|event| event["draw"].is_object());
    draws.for_each(|event| assert_witnessed(&event, &[&witness.key], &[]));
    witness.assert_runs();
}

/// `spare` has not been started, and its store is empty.
pub fn a_restore_settles_the_pledge_and_stops_a_witness_that_lost_events(
    server: &Server,
    spare: &mut Server,
) {
    let host = server.table();
    let (bo, backup) = (host.join("bo"), server.folder.path().join("backup"));
    let (mut program, mut slow) = (WitnessProgram::start(&[&bo]), Slow::at(&host));
    let keys = [program.key.clone(), slow.key.clone()];
    require(&host, &[&keys[0], &keys[1]]);
    pledge_and(&host, "cut", || {
        operate(server, &["backup", backup.to_str().unwrap()], 0, "Backed up");
        slow.answer_until("witnessed");
    });
    thread::scope(|scope| {
        scope.spawn(|| slow.answer_until("witnessed"));
        host.roll("1d20");
    });

    spare.share_key_of(server);
    operate(spare, &["restore", backup.to_str().unwrap()], 0, "Restored");
    spare.restart();
    let (host, bo) = (host.at(&spare.url), bo.at(&spare.url));
    assert_witnessed(&host.send_once("cut", roll()).ok(), &[], &[&keys[0], &keys[1]]);
    program.restart(&[&bo], &[]);
    assert_eq!(program.exit_code(), 1, "{}", program.output());

    program.restart(&[&bo], &["--allow-restores"]);
    program.wait_until_present(&host);
    require(&host, &[&keys[0]]);
    assert_witnessed(&host.roll("1d20"), &[&keys[0]], &[]);
    assert!(program.output().contains("restore"), "{}", program.output());
    host.assert_audits();
}

/// Two nodes on one database.
pub fn another_node_finishes_a_pledge(first: &mut Server, second: &Server) {
    let here = first.table();
    let (there, mut witness) = (here.at(&second.url), Slow::required(&here));
    // Both are up, and the witness moves while the sender waits. It has no key to look its command up by.
    thread::scope(|scope| {
        let rolled = scope.spawn(|| here.send(roll()).ok());
        open_pledge(&there);
        witness.come_to(&there);
        witness.answer_until("witnessed");
        assert_witnessed(&rolled.join().unwrap(), &[&witness.key], &[]);
    });
    eventually("it has left", || here.present().is_empty().then_some(()));
    here.send(roll()).refused(503, "witness_away");

    witness.come_to(&here);
    pledge_and(&here, "moved", || first.kill());
    witness.come_to(&there);
    witness.answer_until("witnessed");
    assert_witnessed(&there.send_once("moved", roll()).ok(), &[&witness.key], &[]);
    there.assert_audits();
}

#[test]
fn on_sled_a_crash_at_each_step_loses_nothing() {
    a_crash_at_each_step_loses_nothing(&mut Server::start());
}

#[test]
fn on_sled_kills_under_load_leave_every_roll_witnessed() {
    kills_under_load_leave_every_roll_witnessed(&mut Server::start());
}

#[test]
fn on_sled_a_restore_settles_the_pledge() {
    a_restore_settles_the_pledge_and_stops_a_witness_that_lost_events(
        &Server::start(),
        &mut Server::unstarted(&[]),
    );
}

#[test]
fn an_optional_witness_of_a_pledge_that_was_found_has_time_to_come_back() {
    let mut server = Server::start();
    let host = server.table();
    let (mut own, command) = (Slow::at(&host), json!({"type": "roll", "expr": "1d20"}));
    let body = json!({"type": "roll", "expr": "1d20", "witness": own.key}).to_string();
    thread::scope(|scope| {
        let sent =
            scope.spawn(|| host.request("POST", "/commands", &[("idempotency-key", "k")], body.as_bytes()));
        open_pledge(&host);
        server.terminate();
        assert_eq!(sent.join().unwrap().unwrap().refused(503, "awaiting_witness")["pledged"], true);
    });
    server.restart();
    // This refusal comes after more than the usual three seconds.
    host.send(command.clone()).refused(503, "awaiting_witness");
    own.come_to(&host);
    own.answer_until("witnessed");
    assert_witnessed(&host.send_once("k", command).ok(), &[&own.key], &[]);
}

#[test]
fn a_session_of_the_first_release_takes_witnesses() {
    let (release, mut server) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/0.1"), Server::unstarted(&[]));
    copy_folder(&release.join("data"), &server.data());
    server.restart();
    let seats: Vec<Value> = serde_json::from_slice(&fs::read(release.join("seats.json")).unwrap()).unwrap();
    let seats = seats.into_iter().map(|seat| Table::of_host(&server.url, seat));
    let open: Vec<_> = seats.filter(|seat| seat.get("").ok()["closed"] == false).collect();
    assert!(open.len() > 1);
    let witness = WitnessProgram::start(&open.iter().collect::<Vec<_>>());
    for seat in &open {
        require(seat, &[&witness.key]);
        assert_witnessed(&seat.roll("4d6kh3"), &[&witness.key], &[]);
        seat.assert_audits();
    }
}
