//! What each release wrote, every later one must open, verify and continue. See `tests/frozen/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use astragal::audit::{Audit, Receipt, VerifierKey};
use serde_json::{Value, json};

use crate::harness::{Server, Table, copy_folder};
use crate::operator::operate;

const KEY: &str = "dice.example+5624f309+AepKbGPinFIKvvVQexMuxfmVR3auvr57kkIe6mkURtIs";

fn key() -> VerifierKey {
    KEY.parse().unwrap()
}

#[track_caller]
fn listing(folder: &Path, keep: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let kept: Vec<_> = paths.filter(|path| keep(path)).collect();
    assert!(!kept.is_empty(), "{folder:?} has nothing to test");
    kept
}

fn releases() -> Vec<PathBuf> {
    listing(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen"), Path::is_dir)
}

/// An audit that may run the release's game files.
fn terms(release: &Path) -> Audit {
    let games = fs::read_dir(release.join("games")).into_iter().flatten();
    let sources = games.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    sources.fold(Audit::new().with_key(key()), |audit, source| audit.with_game(&source))
}

fn events_in(export: &Path) -> Vec<Value> {
    let text = fs::read_to_string(export).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line.get("raw").is_some()).collect()
}

/// Every session still has its bytes, its tokens and its idempotency keys, and an open one takes new commands.
fn carry_on(release: &Path, server: &Server) {
    let seats: Vec<Value> = serde_json::from_slice(&fs::read(release.join("seats.json")).unwrap()).unwrap();
    for table in seats.into_iter().map(|seat| Table::of_host(&server.url, seat)) {
        let (then, now) = (events_in(&release.join(format!("backup/{}.jsonl", table.id()))), table.events());
        assert!(then.iter().zip(&now[..then.len()]).all(|(then, now)| then["raw"] == now["raw"]));

        if let Some(keyed) = then.iter().find(|event| event["key"].is_string() && event["actor"] == 1) {
            let other = table.send_once(keyed["key"].as_str().unwrap(), json!({"type": "end_turn"}));
            assert_eq!(other.refused(422, "key_reused")["seq"], keyed["seq"]);
        }
        if then.last().unwrap()["command"]["type"] == "close_session" {
            table.send(json!({"type": "roll", "expr": "1d6"})).refused(409, "session_closed");
        } else {
            table.roll("4d6kh3");
            // It ends the hidden match, with a secret that this release must still derive.
            if table.get("/match").ok()["phase"] == "running" {
                table.send(json!({"type": "play", "move": "open"})).ok();
            }
            table.send(json!({"type": "place_machine", "kind": "trash", "x": 200, "y": 200})).ok();
            table.send(json!({"type": "start_fight"})).ok();
        }
        let audit = terms(release).allow_restores(true);
        assert_eq!(audit.run(table.get("/export").text.as_bytes()).unwrap().state_hash, table.state_hash());
    }
}

#[test]
fn receipts_verify_and_the_export_extends_them() {
    for release in releases() {
        let mut audit = terms(&release);
        for path in listing(&release.join("receipts"), Path::is_file) {
            let receipt = Receipt::read(fs::File::open(&path).unwrap()).unwrap();
            assert!(receipt.verify(&key()).unwrap().unchecked_fields().is_empty(), "{path:?}");
            audit = audit.extending(receipt);
        }
        let export = release.join("export.jsonl");
        let report = audit.run(&fs::read(&export).unwrap()[..]).unwrap();
        assert_eq!(report.events, events_in(&export).len() as u64);
        assert!(report.warnings.iter().all(|warning| warning.code != "unchecked_fields"));
    }
}

#[test]
fn a_data_folder_opens_and_carries_on() {
    for release in releases() {
        let mut server = Server::unstarted(&[]);
        copy_folder(&release.join("data"), &server.data());
        operate(&server, &["check"], 0, "all valid");
        // From format 2 on, a folder knows that it has been copied.
        if server.data().join("identity").exists() {
            operate(&server, &["admin", "adopt", "--moved"], 0, "");
        }
        server.restart();
        carry_on(&release, &server);
    }
}

#[test]
fn a_backup_is_restored_and_carries_on() {
    for release in releases() {
        let mut server = Server::unstarted(&[]);
        fs::create_dir(server.data()).unwrap();
        fs::copy(release.join("data/key"), server.data().join("key")).unwrap();
        operate(&server, &["restore", release.join("backup").to_str().unwrap()], 0, "Restored");
        server.restart();
        carry_on(&release, &server);
    }
}

#[test]
fn between_them_the_backups_use_every_command_and_outcome() {
    let schema: Value = serde_json::from_str(include_str!("../../schemas/export.schema.json")).unwrap();
    let definitions = schema["$defs"].as_object().unwrap().iter();
    let known: BTreeSet<_> = definitions
        .filter(|(name, _)| name.ends_with("Command") || name.ends_with("Outcome"))
        .flat_map(|(_, definition)| definition["oneOf"].as_array().into_iter().flatten())
        .filter_map(|variant| Some(variant["properties"]["type"]["const"].as_str()?.to_owned()))
        .collect();

    let is_export = |path: &Path| path.extension().is_some_and(|extension| extension == "jsonl");
    let exports = releases().into_iter().flat_map(|release| listing(&release.join("backup"), is_export));
    let mut used = BTreeSet::new();
    for event in exports.flat_map(|export| events_in(&export)) {
        let parts = event["outcomes"].as_array().unwrap().iter().chain([&event["command"]]);
        used.extend(parts.map(|part| part["type"].as_str().unwrap().to_owned()));
    }
    assert_eq!(used, known);
}
