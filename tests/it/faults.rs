//! Nothing acknowledged is lost. The ignored tests are long or need root, and `.ci/suites/faults` runs them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::harness::{Server, Witness, astragal, eventually, get, must, run};
use crate::operator::operate;

fn survive_kills(rounds: usize) {
    let (mut server, witness, mut random) = (Server::start(), Witness::default(), StdRng::seed_from_u64(9));
    let sessions = [(); 4].map(|()| vec![server.table()]);
    witness.during(&sessions, Witness::roll, || {
        for _ in 0..rounds {
            witness.wait_for(random.random_range(1..60));
            server.restart();
        }
    });
    sessions.iter().for_each(|seats| witness.check(&seats[0]));
    println!("{} receipts survived {rounds} kills", witness.acknowledged());
}

#[test]
fn a_few_kills_lose_nothing() {
    survive_kills(3);
}

#[test]
#[ignore = "long"]
fn a_hundred_kills_lose_nothing() {
    survive_kills(100);
}

/// An ext4 image, mounted as a server's data folder.
struct Disk {
    image: PathBuf,
    folder: PathBuf,
}

impl Disk {
    fn under(server: &Server, megabytes: u64) -> Self {
        Self::at(server.data(), megabytes)
    }

    fn at(folder: PathBuf, megabytes: u64) -> Self {
        let disk = Self { image: folder.with_extension("image"), folder };
        File::create(&disk.image).unwrap().set_len(megabytes << 20).unwrap();
        must(
            Command::new("mkfs.ext4")
                .args(["-q", "-m", "0", "-b", "4096", "-E", "lazy_itable_init=0"])
                .arg(&disk.image),
        );
        fs::create_dir(&disk.folder).unwrap();
        disk.mount();
        disk
    }

    /// With no timed commits, only what the server syncs is sure to reach the image.
    fn mount(&self) {
        must(Command::new("mount").args(["-o", "loop,commit=600"]).args([&self.image, &self.folder]));
    }

    /// Goes on from a copy of the image as it is now, without what the kernel has not written yet.
    fn cut_power(&self, server: &mut Server) {
        let copy = self.image.with_extension("copy");
        server.signal("STOP");
        // A sync that is under way ends first, so that the image holds still.
        eventually("every thread has stopped", || server.is_stopped().then_some(()));
        must(Command::new("cp").arg("--sparse=always").args([&self.image, &copy]));
        server.kill();
        must(Command::new("umount").arg(&self.folder));
        fs::rename(copy, &self.image).unwrap();
        self.mount();
    }

    /// Takes every free block.
    fn fill(&self) -> File {
        let ballast = tempfile::tempfile_in(&self.folder).unwrap();
        while fs2::FileExt::allocate(&ballast, 1 << 30).is_ok() {}
        ballast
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
        _ => Witness::roll(number),
    }
}

#[test]
#[ignore = "needs root"]
fn power_cuts_lose_nothing() {
    let (mut server, witness) = (Server::unstarted(&["--rate-limit", "0"]), Witness::default());
    let disk = Disk::under(&server, 256);
    server.restart();
    let options = json!({"factory": {"map": "procedural", "mode": "sandbox", "clock": "manual"}});
    let sessions = [(); 4].map(|()| vec![server.table_with(options.clone())]);
    disk.cut_power(&mut server);
    server.restart();
    witness.during(&sessions, rolls_and_large_events, || {
        for round in 0..15 {
            witness.wait_for(10 + 3 * round);
            disk.cut_power(&mut server);
            server.restart();
        }
    });
    sessions.iter().for_each(|seats| witness.check(&seats[0]));
    assert_eq!(fs::read_dir(server.data().join("sled/blobs")).unwrap().count(), 0);
    let largest = sessions
        .iter()
        .flat_map(|seats| seats[0].events())
        .map(|event| event["raw"].as_str().unwrap().len() / 4 * 3)
        .max();
    assert!(largest > Some(128 << 10), "an event must be large enough for sled to want a blob");
    println!(
        "{} receipts survived 16 power cuts; the largest event had {largest:?} bytes",
        witness.acknowledged()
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
    assert!(table.send(Witness::roll(0)).headers.contains_key("retry-after"));
    table.send(Witness::roll(0)).refused(503, "store_unavailable");
    readiness().refused(503, "store_unavailable");
    assert_eq!(table.size(), 3);
    operate(&server, &["admin", "delete", unwanted.id(), "--yes"], 0, "");
    unwanted.get("").refused(404, "no_session");
    drop(ballast);
    table.roll("1d6");
    assert_eq!(readiness().status, 200);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs root"]
fn a_disk_that_fills_after_the_check_for_room_never_fails_a_write_of_sleds() {
    let (mut server, witness) = (Server::start(), Witness::default());
    server.kill();
    // The check for room looks at the data folder, so with sled on another disk it always passes.
    let disk = Disk::at(server.folder.path().join("disk"), 128);
    must(Command::new("mv").arg(server.data().join("sled")).arg(&disk.folder));
    std::os::unix::fs::symlink(disk.folder.join("sled"), server.data().join("sled")).unwrap();
    server.restart();
    let sessions = [(); 4].map(|()| vec![server.table()]);
    let refusals = || server.metric("astragal_commit_failures_total");
    let large = |number| json!({"type": "roll", "expr": format!("1d6 # {number:1900}")});
    witness.during(&sessions, large, || {
        for _ in 0..3 {
            let (before, ballast) = (refusals(), disk.fill());
            eventually("a write is refused", || (refusals() > before).then_some(()));
            drop(ballast);
            witness.wait_for(50);
        }
    });
    assert!(!server.log().contains("the store is closed"), "{}", server.log());
    server.restart();
    sessions.iter().for_each(|seats| witness.check(&seats[0]));
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Whatever bit is flipped, the whole log is served or the damage is reported.
fn survive_flipped_bits(flips: usize) {
    let (mut server, witness, mut random) = (Server::start(), Witness::default(), StdRng::seed_from_u64(2));
    let sessions = [vec![server.table()]];
    // After a restart sled has a snapshot too, and finds damage before that point only when it reads there.
    for _ in 0..2 {
        witness.during(&sessions, Witness::roll, || witness.wait_for(2 * flips));
        server.restart();
    }
    witness.during(&sessions, Witness::roll, || witness.wait_for(10));
    let (table, export) = (&sessions[0][0], sessions[0][0].get("/export").text);
    server.kill();

    let mut files: Vec<_> =
        files_below(&server.data()).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    files.retain(|(_, path)| !path.ends_with("address"));
    let (mut targets, mut reported) =
        (Vec::from_iter(files.iter().filter(|(bytes, path)| !bytes.is_empty() && !path.ends_with("key"))), 0);
    targets.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.len()));
    for flip in 0..flips {
        files_below(&server.data()).iter().for_each(|path| fs::remove_file(path).unwrap());
        files.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
        // Two flips in three go to the largest file.
        let (mut bytes, path) = targets[if flip % 3 == 2 { flip / 3 % targets.len() } else { 0 }].clone();
        let position = random.random_range(0..bytes.len());
        bytes[position] ^= 1 << random.random_range(0..8);
        fs::write(&path, bytes).unwrap();

        let checked = run(astragal().arg("check").args(server.location()));
        let place = format!("byte {position} of {}: {checked:?}", path.display());
        if checked.code == 0 {
            server.restart();
            assert!(table.get("/export").text == export, "{place}");
        } else {
            assert!(checked.code == 1 && checked.stderr.contains("astragal restore"), "{place}");
            assert!(!checked.stderr.contains("panicked"), "{place}");
            reported += 1;
            if checked.stdout.is_empty() {
                operate(&server, &["serve", "--listen", "127.0.0.1:0"], 2, "astragal restore");
            } else {
                server.restart();
                let served = table.request("GET", "/export", &[], b"");
                assert!(
                    served.ok().is_none_or(|reply| reply.status == 503 || reply.text == export),
                    "{place}"
                );
            }
        }
        server.kill();
    }
    println!("of {flips} flipped bits, {reported} were reported and the rest did no harm");
}

#[test]
fn a_few_flipped_bits_are_harmless_or_reported() {
    survive_flipped_bits(4);
}

#[test]
#[ignore = "long"]
fn many_flipped_bits_are_harmless_or_reported() {
    survive_flipped_bits(120);
}
