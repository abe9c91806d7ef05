//! Flipped bits and removed files. One copy heals the other, and says so.

use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{server_of_format_1, wait_until_healed};
use crate::harness::{Crowd, Server, Table, eventually, files_below, get};
use crate::operator::operate;

/// A running server whose one session has events in both copies, and later ones in the journal.
fn played(receipts: usize) -> (Server, Table) {
    let (mut server, crowd) = (Server::start(), Crowd::default());
    let sessions = [vec![server.table()]];
    // After a restart sled has a snapshot too, and finds damage before that point only when it reads there.
    for _ in 0..2 {
        crowd.during(&sessions, Crowd::roll, || crowd.wait_for(receipts));
        server.restart();
    }
    crowd.during(&sessions, Crowd::roll, || crowd.wait_for(10));
    (server, sessions[0][0].clone())
}

fn remove(path: &Path) {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
}

fn flip(path: &Path, random: &mut StdRng) -> usize {
    let mut bytes = fs::read(path).unwrap();
    // Much of a file may be room that is kept for later.
    let position = random.random_range(0..=bytes.iter().rposition(|byte| *byte != 0).unwrap());
    bytes[position] ^= 1 << random.random_range(0..8);
    fs::write(path, bytes).unwrap();
    position
}

fn survive_flipped_bits(flips: usize) {
    let ((mut server, table), mut random) = (played(40), StdRng::seed_from_u64(2));
    let mut reported = 0;
    for round in 0..flips {
        table.roll("1d20");
        let export = table.get("/export").text;
        server.kill();
        let mut files = files_below(&server.data());
        files.retain(|path| !path.ends_with("key") && fs::metadata(path).unwrap().len() > 0);
        // Every other flip goes to sled.
        let path = if round % 2 == 0 {
            server.data().join("sled/db")
        } else {
            files[round / 2 % files.len()].clone()
        };
        let place = format!("byte {} of {}", flip(&path, &mut random), path.display());

        let checked = operate(&server, &["check"], 0, "all valid");
        assert!(!checked.stderr.contains("panicked"), "{place}: {checked:?}");
        server.restart();
        assert!(table.get("/export").text == export, "{place}");
        if !checked.stderr.is_empty() {
            wait_until_healed(&server);
            reported += 1;
        }
    }
    assert!(reported > 0);
    println!(
        "of {flips} flipped bits, {reported} were reported and healed, and the rest were in unused bytes"
    );
}

#[test]
fn a_few_flipped_bits_are_healed() {
    survive_flipped_bits(6);
}

#[test]
#[ignore = "long"]
fn many_flipped_bits_are_healed() {
    survive_flipped_bits(120);
}

#[test]
fn files_that_are_removed_under_a_running_server_are_written_again() {
    let mut server = Server::start();
    let table = server.table();
    server.restart();
    let everything = ["sled", "archive", "journal-a", "journal-b", "high-water", "identity"];
    let crowd = Crowd::default();
    for names in [&["sled"][..], &["archive"], &["journal-a"], &["high-water"], &everything] {
        names.iter().for_each(|name| remove(&server.data().join(name)));
        let before = table.events();
        crowd.during(&[vec![table.clone()]], Crowd::roll, || {
            crowd.wait_for(20);
            wait_until_healed(&server);
        });
        assert!(server.log().contains("part of the store is damaged"));
        server.restart();
        assert!(table.events().starts_with(&before), "{names:?}");
        crowd.check(&table);
    }
}

#[test]
fn nothing_is_acknowledged_once_the_folder_is_gone() {
    let server = Server::start();
    let table = server.table();
    eventually("the folder is removed", || fs::remove_dir_all(server.data()).ok());
    for _ in 0..3 {
        table.send(Crowd::roll(0)).refused(503, "store_unavailable");
        get(&format!("{}/readyz", server.url)).refused(503, "store_unavailable");
    }
}

#[test]
fn when_both_copies_are_bad_the_events_are_named_and_a_backup_brings_them_back() {
    let (mut server, table) = played(10);
    let (other, backup) = (server.table(), server.folder.path().join("backup"));
    let (backup, events) = (backup.to_str().unwrap(), table.events());
    operate(&server, &["backup", backup], 0, "");
    server.terminate();
    remove(&server.data().join("sled"));
    let archived = server.data().join("archive").join(table.id());
    let mut bytes = fs::read(&archived).unwrap();
    bytes[30] ^= 1;
    fs::write(archived, bytes).unwrap();

    let named = format!("of session {}", table.id());
    let checked = operate(&server, &["check"], 1, "neither copy can give events 0 to ");
    assert!(
        [&*named, "astragal admin delete", "astragal restore"]
            .iter()
            .all(|words| checked.stderr.contains(words))
    );
    server.restart();
    table.get("/state").refused(503, "store_damaged");
    assert!(server.log().contains(&named) && server.metric("astragal_store_lost_events") > 0.0);
    other.roll("1d20");
    server.terminate();

    operate(&server, &["admin", "delete", table.id(), "--yes"], 0, "Deleted");
    operate(&server, &["restore", &format!("{backup}/{}.jsonl", table.id())], 0, "Restored 1 session");
    assert_eq!(operate(&server, &["check"], 0, "all valid").stderr, "");
    server.restart();
    assert!(table.events().starts_with(&events));
}

#[test]
fn check_backup_and_list_write_nothing_to_the_store() {
    let (mut played, _) = played(5);
    played.kill();
    for server in [played, server_of_format_1()] {
        let look = |path: std::path::PathBuf| {
            (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap(), path)
        };
        let contents = || Vec::from_iter(files_below(&server.data()).into_iter().map(look));
        let before = (contents(), server.data().metadata().unwrap().modified().unwrap());
        operate(&server, &["check"], 0, "all valid");
        operate(&server, &["backup", server.folder.path().join("backup").to_str().unwrap()], 0, "Backed up");
        operate(&server, &["admin", "list"], 0, "SESSION");
        assert!(before == (contents(), server.data().metadata().unwrap().modified().unwrap()));
    }
}
