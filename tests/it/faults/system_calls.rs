//! Real errors from the kernel, which strace injects. The simulation cannot reach sled's own I/O.

use std::fs;
use std::process::{Child, Command, Stdio};

use super::{check_frozen_events, long_roll, server_of_format_1, wait_until_healed};
use crate::harness::{Crowd, Server, astragal_under, eventually, must, run};

const READS: &str = "read,pread64";
const WRITES: &str = "write,pwrite64";
const SYNCS: &str = "fsync,fdatasync,sync_file_range";

/// strace's arguments to fail these calls on these files of the store. `when` counts each thread's calls.
fn failing(server: &Server, calls: &str, names: &[&str], when: &str) -> Vec<String> {
    let trace = server.folder.path().join("trace");
    let mut words = vec!["-f".into(), format!("-o{}", trace.display()), format!("-etrace={calls}")];
    words.push(format!("-einject={calls}:error=EIO:when={when}"));
    words.extend(names.iter().map(|name| format!("-P{}", server.data().join(name).display())));
    words
}

/// With `-D` the traced program stays our own child.
fn wrapper(arguments: Vec<String>) -> Vec<String> {
    [vec!["strace".into(), "-D".into()], arguments].concat()
}

fn injected(server: &Server) -> usize {
    fs::read_to_string(server.folder.path().join("trace")).unwrap_or_default().matches("(INJECTED)").count()
}

/// strace, attached to a running server.
struct Injector(Child);

impl Injector {
    fn attach(server: &Server, arguments: Vec<String>) -> Self {
        fs::remove_file(server.folder.path().join("trace")).ok();
        let mut strace = Command::new("strace");
        Self(strace.args(arguments).arg(format!("-p{}", server.pid())).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Injector {
    fn drop(&mut self) {
        must(Command::new("kill").arg(self.0.id().to_string()));
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs strace"]
fn no_failed_read_at_a_start_costs_an_event() {
    let (mut server, crowd) = (Server::start(), Crowd::default());
    let sessions = [vec![server.table()]];
    crowd.during(&sessions, long_roll, || crowd.wait_for(800));
    let (table, mut failures) = (&sessions[0][0], 0);
    let (export, archived) = (table.get("/export").text, format!("archive/{}", table.id()));
    let others = ["journal-a", "archive/journal-a", "archive/catalog", "high-water", "identity", &archived];
    let of_sled = (1..=40).map(|when| (&["sled/db"][..], when.to_string()));
    let of_others =
        ["1", "2", "3", "4", "5", "6", "1+", "3+", "1..3", "4..6"].map(|when| (&others[..], when.into()));
    for (names, when) in of_sled.chain(of_others) {
        if names.len() == 1 {
            assert!(server.terminate().success())
        } else {
            server.kill()
        }
        server.wrapper = wrapper(failing(&server, READS, names, &when));
        // It may refuse to start, but whatever it serves is right.
        if server.try_restart() {
            let served = table.request("GET", "/export", &[], b"");
            assert!(
                served.ok().is_none_or(|reply| reply.status == 503 || reply.text == export),
                "{names:?} {when}"
            );
        }
        failures += injected(&server);
        server.wrapper.clear();
        server.restart();
        assert!(table.get("/export").text == export, "{names:?} {when}: {}", server.log());
        eventually("it has both copies", || (server.metric("astragal_store_degraded") == 0.0).then_some(()));
    }
    assert!(failures >= 40, "only {failures} reads failed");
    println!("every event survived {failures} failed reads in 50 starts");
}

#[test]
#[ignore = "needs strace"]
fn no_failed_read_costs_an_event_while_sled_is_the_only_copy() {
    let mut failures = 0;
    for when in 1..=40 {
        let mut server = server_of_format_1();
        // With no file named, the reads of the copy that is made of sled fail too.
        let failing_reads = wrapper(failing(&server, "pread64", &[], &format!("{}", 2 + when)));
        run(astragal_under(&failing_reads).arg("check").args(server.location()));
        server.wrapper = failing_reads;
        server.try_restart();
        failures += injected(&server);
        server.wrapper.clear();
        check_frozen_events(&mut server);
    }
    assert!(failures >= 20, "only {failures} reads failed");
}

#[test]
#[ignore = "needs strace"]
fn a_running_server_outlives_a_spell_of_failed_reads() {
    let (mut server, crowd) = (Server::start(), Crowd::default());
    let sessions = [vec![server.table()]];
    // More than sled's cache holds, so that an export reads its file.
    crowd
        .during(&sessions, long_roll, || crowd.play_until("there are 12 MB", || crowd.acknowledged() > 3000));
    let (table, export) = (&sessions[0][0], sessions[0][0].get("/export").text);
    let archived = format!("archive/{}", table.id());
    for names in [&["sled/db"][..], &["sled/db", &archived]] {
        assert!(server.terminate().success());
        server.restart();
        let injector = Injector::attach(&server, failing(&server, READS, names, "1+"));
        eventually("a read fails", || {
            let served = table.request("GET", "/export", &[], b"");
            assert!(served.ok().is_none_or(|reply| reply.status == 503 || reply.text == export));
            (injected(&server) > 0).then_some(())
        });
        drop(injector);
        wait_until_healed(&server);
        assert!(table.get("/export").text == export);
    }
}

#[test]
#[ignore = "needs strace"]
fn failed_writes_and_syncs_under_load_lose_nothing() {
    let (mut server, crowd) = (Server::start(), Crowd::default());
    let sessions = [(); 2].map(|()| vec![server.table()]);
    let archived = format!("archive/{}", sessions[0][0].id());
    let journals = ["journal-a", "journal-b"];
    let mirrors = ["archive/journal-a", "archive/journal-b", "high-water"];
    crowd.during(&sessions, Crowd::roll, || {
        for (calls, names) in [
            (WRITES, &journals[..]),
            (SYNCS, &journals),
            (WRITES, &mirrors),
            (SYNCS, &mirrors),
            (WRITES, &["sled/db"]),
            (SYNCS, &["sled/db"]),
            (WRITES, &[&*archived]),
            (SYNCS, &[&*archived]),
        ] {
            let injector = Injector::attach(&server, failing(&server, calls, names, "1+"));
            eventually(&format!("{calls} fails on {names:?}"), || {
                if names != journals && names != mirrors {
                    // Losing a journal file sets off a flush, long before its turn would.
                    fs::remove_file(server.data().join("journal-b")).ok();
                }
                (injected(&server) > 0).then_some(())
            });
            drop(injector);
            crowd.wait_for(30);
            eventually("it has both copies", || {
                (server.metric("astragal_store_degraded") == 0.0).then_some(())
            });
        }
        assert!(server.metric("astragal_store_damage_total") >= 6.0, "{}", server.log());
        server.restart();
    });
    sessions.iter().for_each(|seats| crowd.check(&seats[0]));
    println!("{} receipts survived", crowd.acknowledged());
}
