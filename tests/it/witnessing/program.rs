//! `astragal witness`, and the commands that wait for it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{assert_witnessed, require};
use crate::harness::{Server, Table, WitnessProgram, astragal, eventually, must, run};

fn as_player(seat: &Table, arguments: &[&str]) -> std::process::Command {
    let mut command = astragal();
    command.args(arguments).env("ASTRAGAL_TOKEN", &seat.token);
    command
}

#[test]
fn send_roll_and_seal_wait_for_an_absent_witness() {
    let server = Server::start();
    let host = server.table();
    let mut witness = WitnessProgram::required(&host, &host);
    witness.kill();
    eventually("it is away", || host.present().is_empty().then_some(()));
    let gave_up = run(&mut as_player(&host, &["roll", "1d20", "--session", &host.url, "--wait", "0"]));
    assert!(gave_up.code == 2 && gave_up.stderr.contains("witness_away"), "{gave_up:?}");
    assert!(!gave_up.stderr.contains("may have been logged"), "{gave_up:?}");

    let secret = server.folder.path().join("guard.seal");
    let secret = secret.to_str().unwrap();
    let commands: [&[&str]; 3] = [
        &["send", &host.url, r#"{"type":"roll","expr":"1d20"}"#],
        &["roll", "1d20", "--session", &host.url],
        &["seal", "1d100000", "--session", &host.url, "--secret", secret],
    ];
    let seats = ["bo", "cy", "di"].map(|name| host.join(name));
    let waiting = seats.iter().zip(commands).map(|(seat, arguments)| {
        let mut child =
            as_player(seat, arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut note = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
        assert!(note.contains(&format!("waiting for the witness {}", witness.key)), "{note}");
        child
    });
    let waiting: Vec<_> = waiting.collect();
    witness.restart(&[&host], &[]);
    let outputs: Vec<_> = waiting.into_iter().map(|child| child.wait_with_output().unwrap()).collect();
    for output in &outputs {
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && notes.contains("witnessed by"), "{output:?}");
    }
    assert_witnessed(&serde_json::from_slice(&outputs[0].stdout).unwrap(), &[&witness.key], &[]);

    let total = String::from_utf8_lossy(&outputs[2].stdout).split_whitespace().last().unwrap().to_owned();
    let revealed = must(&mut as_player(&seats[2], &["reveal", secret]));
    assert!(revealed.contains(&format!("= {total}")), "the roller saw {total}, and the others {revealed}");
    host.assert_audits();
}

#[test]
fn it_keeps_its_key_serves_several_sessions_and_ends_with_them() {
    let server = Server::start();
    let tables = [server.table(), server.table_with(json!({"visibility": "private"}))];
    let mut witness = WitnessProgram::start(&tables.each_ref());
    let key = witness.key.clone();
    assert!(key.len() == 64 && key.bytes().all(|byte| byte.is_ascii_hexdigit()), "{key}");
    for table in &tables {
        let rolled = must(&mut as_player(
            table,
            &["roll", "1d20", "--json", "--session", &table.url, "--witness", &key],
        ));
        assert_witnessed(&serde_json::from_str::<Value>(&rolled).unwrap()["receipt"], &[&key], &[]);
        table.send(json!({"type": "close_session"})).ok();
    }
    witness.restart(&tables.each_ref(), &[]);
    assert_eq!((witness.exit_code(), &witness.key), (0, &key), "{}", witness.output());

    let data = witness.data();
    let fails = |arguments: &[&str], words: &str| {
        let ran = run(as_player(&tables[0], &["witness", "--data", data.to_str().unwrap()]).args(arguments));
        assert!(ran.code == 2 && ran.stderr.contains(words), "{ran:?}");
    };
    fails(&[&tables[0].url, &tables[1].url], "one --token-file for each URL");
    fails(&[&server.table().url], "this token is not valid here");
    fs::remove_dir_all(data.join(format!("memory-{}", &key[..8]))).unwrap();
    fails(&[&tables[0].url], "lost its memory");
}

#[test]
fn it_reports_a_miss_and_goes_on() {
    let server = Server::start();
    let host = server.table();
    let mut witness = WitnessProgram::start(&[&host]);
    witness.kill();
    assert_witnessed(
        &host.send(json!({"type": "roll", "expr": "1d6", "witness": witness.key})).ok(),
        &[],
        &[&witness.key],
    );
    require(&host, &[&witness.key]);
    witness.restart(&[&host], &[]);
    eventually("it reports the miss", || witness.output().to_lowercase().contains("missed").then_some(()));
    assert_witnessed(&host.roll("1d6"), &[&witness.key], &[]);
}

#[test]
fn it_stops_at_a_rollback_and_saves_the_evidence() {
    let mut server = Server::start();
    let host = server.table();
    let mut witness = WitnessProgram::required(&host, &host);
    let go_back = server.take_image();
    witness.wait_until_present(&host);
    (0..12).for_each(|_| drop(host.roll("1d20")));
    go_back(&mut server);
    assert_eq!(witness.exit_code(), 1, "{}", witness.output());
    assert!(witness.output().contains("INVALID"), "{}", witness.output());

    let folder = witness.data().join(format!("{}.evidence-1", host.id()));
    let file = |name: &str| folder.join(name).to_str().unwrap().to_owned();
    let flags = ["--key", &file("server.pub"), "--checkpoint", &file("kept.checkpoint"), "--allow-restores"];
    assert_eq!(run(astragal().args(["audit", &file("server.jsonl")]).args(flags)).code, 1);
    assert!(fs::read_to_string(file("witness.json")).unwrap().contains("\"news\""));
    // The witness has shown the server what it lost.
    assert!(host.events().iter().any(|event| event["command"]["type"] == "restored"));
}
