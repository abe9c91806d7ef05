//! `kill -9` at any moment.

use std::process::Stdio;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{check_frozen_events, has_turned, long_roll, server_of_format_1};
use crate::harness::{Crowd, Server, astragal, eventually};

fn survive_kills(rounds: usize) {
    let (mut server, crowd, mut random) = (Server::start(), Crowd::default(), StdRng::seed_from_u64(9));
    let sessions = [(); 4].map(|()| vec![server.table()]);
    crowd.during(&sessions, Crowd::roll, || {
        for _ in 0..rounds {
            crowd.wait_for(random.random_range(1..60));
            server.restart();
        }
    });
    sessions.iter().for_each(|seats| crowd.check(&seats[0]));
    println!("{} receipts survived {rounds} kills", crowd.acknowledged());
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

#[test]
#[ignore = "long"]
fn kills_in_the_middle_of_a_flush_lose_nothing() {
    let (mut server, crowd) = (Server::start(), Crowd::default());
    let sessions = [(); 4].map(|()| vec![server.table()]);
    crowd.during(&sessions, long_roll, || {
        for receipts in [0, 30, 150] {
            crowd.play_until("the journal turns", || has_turned(&server));
            crowd.wait_for(receipts);
            server.restart();
        }
    });
    sessions.iter().for_each(|seats| crowd.check(&seats[0]));
}

#[test]
fn a_kill_while_format_1_gains_its_second_copy_loses_nothing() {
    const KILLS: u32 = 8;
    let started = Instant::now();
    server_of_format_1().restart();
    let upgrade = started.elapsed();
    for kill in 1..=KILLS {
        let mut server = server_of_format_1();
        let mut serve = astragal();
        serve.args(["serve", "--listen", "127.0.0.1:0"]).args(server.location());
        let mut child = serve.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(upgrade * kill / KILLS);
        child.kill().and_then(|()| child.wait()).unwrap();
        check_frozen_events(&mut server);
        eventually("it has both copies", || (server.metric("astragal_store_degraded") == 0.0).then_some(()));
        server.kill();
        std::fs::remove_dir_all(server.data().join("sled")).unwrap();
        check_frozen_events(&mut server);
    }
}
