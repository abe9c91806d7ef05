//! What `verify`, `audit`, `replay` and `watch` say of witnesses, and what `--witness` demands.

use std::fs;

use astragal::audit::Receipt;
use serde_json::{Value, json};

use crate::checks::alterations;
use crate::harness::{Server, WitnessProgram, astragal, run};

/// Bo and Cy each ran a witness, and Cy's was required for a while.
const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/0.2-witnesses");

fn receipt(name: &str) -> Value {
    serde_json::from_slice(&fs::read(format!("{FROZEN}/receipts/{name}.json")).unwrap()).unwrap()
}

fn cys_key() -> String {
    receipt("required")["witnessed"]["by"][0]["key"].as_str().unwrap().to_owned()
}

#[track_caller]
fn says(arguments: &[&str], code: i32, wanted: &[&str]) -> String {
    let ran = run(astragal().current_dir(FROZEN).args(arguments));
    let said = format!("{}{}", ran.stdout, ran.stderr);
    assert!(
        ran.code == code && wanted.iter().all(|words| said.contains(words)),
        "wanted {wanted:?}: {ran:?}"
    );
    said
}

#[test]
fn verify_names_the_witnesses_and_demands_one() {
    let key = cys_key();
    // Its words, then the exit code and the words with Cy's key demanded.
    for (name, words, code, demanded) in [
        ("unwitnessed", "witnessed by nobody", 1, "lacks the share"),
        ("friends", "the roller's own", 0, "witnessed by player 3"),
        ("required", &key, 0, "VALID"),
        ("shared-pledge", "witnessed by player 3", 0, "VALID"),
        ("sealed", "witnessed by player 3", 0, "VALID"),
        ("revealed", "VALID", 2, "only that event shows its witnesses"),
        ("time-out", "witnessed by player 3", 0, "VALID"),
        ("missed", "MISSED by player 2", 1, "marked `missed`"),
        ("dropped", "warning: it is marked `missed`", 1, "marked `missed`"),
    ] {
        let file = format!("receipts/{name}.json");
        says(&["verify", &file], 0, &[words]);
        says(&["verify", &file, "--witness", &key], code, &[demanded]);
    }
    let verdict = says(&["verify", "receipts/missed.json", "--json"], 0, &[]);
    assert_eq!(serde_json::from_str::<Value>(&verdict).unwrap()["witnessed"], receipt("missed")["witnessed"]);
    says(&["verify", "receipts/required.json", "--witness", &format!(" {}\r", key.to_uppercase())], 0, &[]);
    says(&["verify", "receipts/required.json", "--witness", &key[..8]], 2, &["64 hex digits"]);
}

#[test]
fn an_audit_and_a_replay_show_every_mark_and_stop_at_the_first_if_asked() {
    let (key, folder) = (cys_key(), tempfile::tempdir().unwrap());
    let page = folder.path().join("report.html");
    let wanted =
        [&format!("cy (player 3), key {key}"), &format!("requires {key}"), "requires none", "1 MISSED"];
    says(&["audit", "export.jsonl", "--html", page.to_str().unwrap()], 0, &wanted);
    let page = fs::read_to_string(page).unwrap();
    assert!(wanted.iter().all(|words| page.contains(words)), "{page}");
    says(
        &["replay", "export.jsonl"],
        0,
        &["witnessed by nobody", "witnessed by cy (key", "MISSED by bo (key"],
    );

    let first = format!("INVALID at event {}", receipt("missed")["event"]["seq"]);
    for command in ["audit", "replay"] {
        says(&[command, "export.jsonl", "--witness", &key], 1, &[&first]);
    }
}

#[test]
fn watch_passes_witnessed_draws_and_stops_at_one_without_the_witness() {
    let server = Server::start();
    let ana = server.table();
    let witness = WitnessProgram::required(&ana, &ana.join("bo"));
    let mirror = server.folder.path().join("mirror.jsonl");
    let watch =
        ["watch", &ana.url, "--once", "--witness", &witness.key, "--mirror", mirror.to_str().unwrap()];
    ana.roll("1d20");
    says(&watch, 0, &["witnessed by bo"]);
    ana.send(json!({"type": "require_witnesses", "keys": []})).ok();
    ana.roll("1d20");
    says(&watch, 1, &["lacks the share"]);
}

#[test]
fn altering_any_one_field_of_a_witnessed_receipt_fails() {
    let receipt = receipt("missed");
    let key = receipt["key"].as_str().unwrap().parse().unwrap();
    let passes = |receipt: &Value| {
        Receipt::read(receipt.to_string().as_bytes()).is_ok_and(|it| it.verify(&key).is_ok())
    };
    assert!(passes(&receipt));
    for (path, altered) in alterations(&receipt) {
        assert!(path.starts_with("/notices") || path == "/key removed" || !passes(&altered), "{path}");
    }
}
