//! A commit that is on the primary's disk alone is shown to nobody.

use std::thread;

use serde_json::json;

use super::{nodes, seats};
use crate::harness::{Crowd, Postgres, Reply, eventually, get};
use crate::operator::operate;

const WAITING: &str = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

fn await_a_commit(primary: &Postgres) {
    eventually("a commit waits", || {
        (primary.sql(&format!("SELECT count(*) {WAITING}")) != "0").then_some(())
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn however_the_wait_for_a_standby_ends_nothing_is_shown_until_one_has_the_commit() {
    let [primary, standby, other_standby] = Postgres::with_standbys();
    other_standby.stop();
    let mut nodes = nodes::<3>(&[&primary]);
    let [sender, neighbour, newcomer] = seats(&nodes, json!({"visibility": "public"}));
    let signal = |function: &str| _ = primary.sql(&format!("SELECT {function}(pid) {WAITING}"));
    let endings: [(&str, &dyn Fn()); 3] = [
        ("cancelled", &|| signal("pg_cancel_backend")),
        ("terminated", &|| signal("pg_terminate_backend")),
        ("crashed", &|| primary.crash_and_start()),
    ];
    for (key, end_the_wait) in endings {
        // After a failure a node makes a trial write first, and it is the roll that must be left waiting.
        sender.roll("1d6");
        let seq = neighbour.size();
        standby.stop();
        thread::scope(|scope| {
            scope.spawn(|| sender.send_once(key, Crowd::roll(0)).refused(503, "store_unavailable"));
            await_a_commit(&primary);
            end_the_wait();
        });
        let is_visible = || primary.sql("SELECT max(seq) FROM astragal_events") == seq.to_string();
        eventually("the primary shows the commit", || is_visible().then_some(()));

        nodes[2].restart();
        let asks: [&(dyn Fn() -> Reply + Sync); 7] = [
            &|| sender.send_once(key, Crowd::roll(0)),
            &|| neighbour.send_once(key, Crowd::roll(0)),
            &|| neighbour.get(&format!("/events/{seq}")),
            &|| newcomer.get("/export"),
            &|| newcomer.get("/state"),
            &|| get(&format!("{}/v1/sessions", nodes[1].url)),
            &|| get(&format!("{}/readyz", nodes[0].url)),
        ];
        thread::scope(|scope| {
            for (place, ask) in asks.into_iter().enumerate() {
                scope.spawn(move || assert_eq!(ask().status, 503, "{key}, request {place}"));
            }
            // A trial write proves nothing either, if its own wait is ended.
            await_a_commit(&primary);
            signal("pg_cancel_backend");
        });
        operate(&nodes[0], &["check"], 0, "all valid");

        standby.start();
        for seat in [&neighbour, &sender, &newcomer] {
            let retry = || Some(seat.send_once(key, Crowd::roll(0))).filter(|reply| reply.status == 200);
            assert_eq!(eventually("the retry succeeds", retry).json["event"]["seq"], seq, "{key}");
        }
    }
    assert!(nodes[0].log().contains("canceling wait for synchronous replication"), "{}", nodes[0].log());
    Crowd::default().check(&sender);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_that_is_named_later_is_waited_for() {
    let database = Postgres::alone();
    database.set("synchronous_commit", "local");
    let [node] = nodes(&[&database]);
    let table = node.table();
    database.set("synchronous_commit", "on");
    database.set("synchronous_standby_names", "absent");
    // PostgreSQL takes a moment to act on it.
    eventually("a roll waits in vain", || (table.send(Crowd::roll(0)).status == 503).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_reads_its_own_commits_without_a_trial_write() {
    let [primary, _standby, _other_standby] = Postgres::with_standbys();
    let [node] = nodes(&[&primary]);
    let (table, version) = (node.table(), || primary.sql("SELECT xmin FROM astragal_store"));
    let before = version();
    for _ in 0..3 {
        table.roll("1d6");
        Crowd::default().check(&table);
    }
    assert_eq!(version(), before);
}
