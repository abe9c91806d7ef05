//! Power cuts, full disks and read-only ones, on a real ext4.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{check_frozen_events, has_turned, long_roll, server_of_format_1};
use crate::harness::{Crowd, Server, copy_folder, eventually, get, must};
use crate::operator::operate;

/// An ext4 image, mounted as a server's data folder.
struct Disk {
    image: PathBuf,
    folder: PathBuf,
}

impl Disk {
    fn under(server: &Server, megabytes: u64) -> Self {
        let disk = Self { image: server.data().with_extension("image"), folder: server.data() };
        File::create(&disk.image).unwrap().set_len(megabytes << 20).unwrap();
        must(
            Command::new("mkfs.ext4")
                .args(["-q", "-m", "0", "-b", "4096", "-I", "256", "-E", "lazy_itable_init=0"])
                .arg(&disk.image),
        );
        fs::create_dir(&disk.folder).unwrap();
        disk.mount("rw");
        disk
    }

    /// With no timed commits, only what the server syncs is sure to reach the image.
    fn mount(&self, mode: &str) {
        must(
            Command::new("mount").arg(format!("-oloop,commit=600,{mode}")).args([&self.image, &self.folder]),
        );
    }

    fn unmount(&self) {
        must(Command::new("umount").arg(&self.folder));
    }

    /// Stops the file system at once, whatever write or sync is under way, and drops all that it has not written.
    fn cut_power(&self, server: &mut Server) {
        must(Command::new("xfs_io").args(["-x", "-c", "shutdown"]).arg(&self.folder));
        server.kill();
        self.unmount();
        self.mount("rw");
    }

    /// Takes every free block.
    fn fill(&self) -> File {
        let ballast = tempfile::tempfile_in(&self.folder).unwrap();
        while fs2::FileExt::allocate(&ballast, 1 << 30).is_ok() {}
        ballast
    }

    fn free_megabytes(&self) -> u64 {
        fs2::available_space(&self.folder).unwrap() >> 20
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        // Lazily, because the server may still be running.
        Command::new("umount").arg("--lazy").arg(&self.folder).status().ok();
    }
}

/// Rolls, with now and then an event that is far too large for one sled value.
fn rolls_and_large_events(number: u64) -> Value {
    match number % 40 {
        0 => {
            let spell = |id| format!("{id},Spell {id} of book {number},fire,3:8:0:10:20:10:150:1|50\n");
            let text = "id,name,element,lvl1\n".to_owned() + &(100..4000).map(spell).collect::<String>();
            json!({"type": "load_spellbook", "format": "csv", "text": text})
        }
        // Each of these has two rows of the map to itself, for as long as the map lasts.
        21 if number < 40 * 60 => {
            let machine =
                |place| json!({"kind": "belt", "x": place % 1000, "y": place / 1000, "facing": "east"});
            let machines: Vec<_> = (0..4000).map(machine).collect();
            json!({"type": "paste_blueprint", "x": -500, "y": 100 + 4 * (number / 40), "machines": machines})
        }
        _ => long_roll(number),
    }
}

#[test]
#[ignore = "needs root"]
fn power_cuts_lose_nothing() {
    let (mut server, crowd) = (Server::unstarted(&["--rate-limit", "0"]), Crowd::default());
    let disk = Disk::under(&server, 512);
    server.restart();
    let options = json!({"factory": {"map": "procedural", "mode": "sandbox", "clock": "manual"}});
    let sessions = [(); 4].map(|()| vec![server.table_with(options.clone())]);
    disk.cut_power(&mut server);
    server.restart();
    crowd.during(&sessions, rolls_and_large_events, || {
        for round in 0..15 {
            if round % 7 == 6 {
                crowd.play_until("a flush starts", || has_turned(&server));
            }
            crowd.wait_for(10 + 3 * round);
            disk.cut_power(&mut server);
            server.restart();
        }
    });
    sessions.iter().for_each(|seats| crowd.check(&seats[0]));
    assert_eq!(fs::read_dir(server.data().join("sled/blobs")).unwrap().count(), 0);
    let largest = sessions
        .iter()
        .flat_map(|seats| seats[0].events())
        .map(|event| event["raw"].as_str().unwrap().len() / 4 * 3)
        .max();
    assert!(largest > Some(128 << 10), "an event must be large enough for sled to want a blob");
    println!(
        "{} receipts survived 16 power cuts; the largest event had {largest:?} bytes",
        crowd.acknowledged()
    );
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_gives_503_until_there_is_room() {
    let mut server = Server::unstarted(&[]);
    let disk = Disk::under(&server, 128);
    server.restart();
    let (table, readiness) = (server.table(), || get(&format!("{}/readyz", server.url)));

    let (unwanted, ballast) = (server.table(), disk.fill());
    assert!(table.send(Crowd::roll(0)).headers.contains_key("retry-after"));
    table.send(Crowd::roll(0)).refused(503, "store_unavailable");
    readiness().refused(503, "store_unavailable");
    assert_eq!(table.size(), 3);
    operate(&server, &["admin", "delete", unwanted.id(), "--yes"], 0, "");
    unwanted.get("").refused(404, "no_session");
    drop(ballast);
    table.roll("1d6");
    assert_eq!(readiness().status, 200);
}

#[test]
#[ignore = "needs root"]
fn deleting_the_session_that_filled_the_disk_frees_its_room() {
    for is_running in [true, false] {
        let (mut server, crowd) = (Server::unstarted(&["--rate-limit", "0"]), Crowd::default());
        let disk = Disk::under(&server, 96);
        server.restart();
        let (kept, greedy, empty) = (server.table(), server.table(), disk.free_megabytes());
        let receipt = kept.roll("1d20");
        crowd.during(&[vec![greedy.clone()]], long_roll, || {
            crowd.play_until("the disk is full", || server.metric("astragal_commit_failures_total") > 0.0);
        });
        let (full, ballast) = (disk.free_megabytes(), disk.fill());
        if !is_running {
            server.kill();
        }
        operate(&server, &["admin", "delete", greedy.id(), "--yes"], 0, "Deleted");
        drop(ballast);
        let freed = disk.free_megabytes();
        println!("{empty} MB were free, then {full}, and {freed} after the deletion");
        assert!(full < 20 && freed + 2 >= empty);
        if !is_running {
            server.restart();
        }
        eventually("it takes commands", || (kept.send(Crowd::roll(1)).status == 200).then_some(()));
        server.restart();
        assert_eq!(kept.events()[3], receipt["event"]);
        greedy.get("").refused(404, "no_session");
    }
}

#[test]
#[ignore = "needs root"]
fn a_disk_that_fills_at_any_moment_loses_nothing() {
    let (mut server, crowd) = (Server::unstarted(&["--rate-limit", "0"]), Crowd::default());
    let disk = Disk::under(&server, 256);
    server.restart();
    let sessions = [(); 4].map(|()| vec![server.table()]);
    let refusals = || server.metric("astragal_commit_failures_total");
    crowd.during(&sessions, long_roll, || {
        crowd.play_until("a flush starts", || has_turned(&server));
        for _ in 0..3 {
            let (before, ballast) = (refusals(), disk.fill());
            eventually("a write is refused", || (refusals() > before).then_some(()));
            drop(ballast);
            crowd.wait_for(50);
        }
    });
    server.restart();
    sessions.iter().for_each(|seats| crowd.check(&seats[0]));
}

#[test]
#[ignore = "needs root"]
fn a_read_only_disk_is_checked_and_backed_up_and_a_remounted_one_is_no_copy() {
    let mut server = Server::unstarted(&[]);
    let disk = Disk::under(&server, 64);
    copy_folder(&server_of_format_1().data(), &server.data());
    for format in ["1", "2"] {
        disk.unmount();
        disk.mount("ro");
        operate(&server, &["check"], 0, "all valid");
        operate(
            &server,
            &["backup", server.folder.path().join(format).to_str().unwrap()],
            0,
            "Backed up 3 sessions",
        );
        disk.unmount();
        disk.mount("rw");
        check_frozen_events(&mut server);
        server.kill();
    }
}
