//! Nothing acknowledged is lost, and no link is spent twice. The ignored tests are long, or need root or strace, and
//! `.ci/suites/faults` runs them. The server has the sizes that it ships with in every build.

mod copies;
mod damage;
mod disks;
mod kills;
mod system_calls;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Server, Table, copy_folder, eventually};

/// A roll of about 4 kB, so that a few thousand fill a turn of the journal.
fn long_roll(number: u64) -> Value {
    json!({"type": "roll", "expr": format!("1d6 # {number:x>1900}")})
}

/// Whether the journal's first file has had its turn since the start, which sets off a flush.
fn has_turned(server: &Server) -> bool {
    fs::metadata(server.data().join("journal-b")).unwrap().len() > 0
}

#[track_caller]
fn wait_until_healed(server: &Server) {
    eventually("damage is found and mended", || {
        (server.metric("astragal_store_damage_total") > 0.0
            && server.metric("astragal_store_degraded") == 0.0)
            .then_some(())
    });
}

/// A stopped server whose folder is as release 0.1 left it.
fn server_of_format_1() -> Server {
    let server = Server::unstarted(&["--rate-limit", "0"]);
    copy_folder(&frozen("data"), &server.data());
    server
}

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/0.1").join(name)
}

/// Starts the server, and checks that it has every event of [`server_of_format_1`].
#[track_caller]
fn check_frozen_events(server: &mut Server) {
    server.restart();
    let seats: Vec<Value> = serde_json::from_slice(&fs::read(frozen("seats.json")).unwrap()).unwrap();
    for table in seats.into_iter().map(|seat| Table::of_host(&server.url, seat)) {
        let then = fs::read_to_string(frozen(&format!("backup/{}.jsonl", table.id()))).unwrap();
        let raws = |export: &str| -> Vec<Value> {
            export
                .lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get("raw").cloned())
                .collect()
        };
        assert!(raws(&table.get("/export").text).starts_with(&raws(&then)), "{}", server.log());
    }
}
