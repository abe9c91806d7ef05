//! Offering game files, and auditing a stranger's.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{GAMES, begin, play, server};
use crate::harness::{astragal, get, must, run};

#[test]
fn the_operators_games_are_listed_beside_the_shipped_ones() {
    let server = server();
    let games = get(&format!("{}/v1/games", server.url)).ok()["games"].clone();
    let names: Vec<_> = games.as_array().unwrap().iter().map(|game| game["name"].clone()).collect();
    assert_eq!(names, ["cards", "liars-dice", "race", "raffle", "vault"]);
    let hash = Sha256::digest(fs::read_to_string(format!("{GAMES}/race.js")).unwrap().replace('\r', ""));
    assert_eq!(
        [&games[2]["title"], &games[2]["players"], &games[2]["hash"]],
        [&json!("A race"), &json!({"min": 1, "max": 2}), &json!(const_hex::encode(hash))]
    );
}

#[test]
fn a_folder_with_faulty_files_is_refused_and_each_is_named() {
    let folder = TempDir::new().unwrap();
    let race = fs::read_to_string(format!("{GAMES}/race.js")).unwrap();
    for (name, text) in
        [("a.js", &*race), ("b.js", &race), ("c.js", "\n\nlet = = 1"), (".#d.js", "?"), ("e.txt", "?")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let data = folder.path().join("data");
    let ran = run(astragal()
        .args(["serve", "--listen", "127.0.0.1:0", "--games"])
        .arg(folder.path())
        .arg("--data")
        .arg(&data));
    let faults: Vec<_> = ran.stderr.lines().skip(1).map(str::trim).collect();
    assert!(ran.code == 2 && faults.len() == 2 && !data.exists(), "{ran:?}");
    assert!(faults[0].starts_with("a.js and b.js both") && faults[1].starts_with("c.js:3: "), "{ran:?}");
}

#[test]
fn an_audit_runs_a_strangers_file_only_when_it_is_given() {
    let server = server();
    let [ana, _] = begin(&server, json!({"game": "race"}));
    play(&ana, "walk", json!({"steps": 1e-7, "far": 1e21})).ok();
    let unasked = run(astragal().args(["audit", &ana.url]));
    assert!(unasked.code == 2 && unasked.stderr.contains("--game race.logged.js"), "{unasked:?}");

    let hash = unasked.stderr.split("--print-game ").nth(1).unwrap().split(' ').next().unwrap();
    let source = must(astragal().args(["audit", &ana.url, "--print-game", hash]));
    assert_eq!(must(astragal().args(["audit", &ana.url, "--print-game", "race"])), source);
    // As Windows PowerShell saves it, and as other tools write those numbers.
    let saved = format!("\u{feff}{}\r\n", source.replace('\n', "\r\n"));
    let [file, export] = ["race.js", "export.jsonl"].map(|name| server.folder.path().join(name));
    fs::write(&export, ana.get("/export").text.replace(":1e-7", ":1e-07")).unwrap();
    let changed = source.replace("100", "99").into_bytes();
    for (bytes, code) in [(saved.encode_utf16().flat_map(u16::to_le_bytes).collect(), 0), (changed, 2)] {
        fs::write(&file, bytes).unwrap();
        let ran = run(astragal().arg("audit").arg(&export).arg("--game").arg(&file));
        assert_eq!(ran.code, code, "{ran:?}");
    }
}
