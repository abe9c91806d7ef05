//! Nodes and databases that die or freeze under load.

use std::fs;
use std::process::{Child, Command};

use serde_json::json;

use super::{nodes, seats};
use crate::harness::{
    Crowd, Postgres, Server, WitnessProgram, eventually, free_port, get, keys_in, post, request,
};

#[test]
#[ignore = "needs PostgreSQL"]
fn three_nodes_race_through_a_kill_a_freeze_and_a_failover() {
    let [primary, standby, other_standby] = Postgres::with_standbys();
    let mut nodes = nodes::<3>(&[&primary, &standby, &other_standby]);
    let (sessions, crowd) = ([(); 2].map(|()| seats(&nodes, json!({})).to_vec()), Crowd::default());
    // The frozen node gets players of its own, so that it cannot hold up all of them.
    let elsewhere = sessions.each_ref().map(|seats| vec![seats[0].clone(), seats[2].clone()]);
    crowd.during(&sessions, Crowd::roll, || {
        crowd.during(&elsewhere, Crowd::roll, || {
            crowd.wait_for(300);
            nodes[0].kill();
            crowd.wait_for(200);
            nodes[0].restart();

            nodes[1].signal("STOP");
            crowd.wait_for(300);
            nodes[1].signal("CONT");
            crowd.wait_for(200);

            primary.signal("KILL");
            let received = |host: &&Postgres| {
                host.sql("SELECT pg_last_wal_receive_lsn() - '0/0'").parse::<u64>().unwrap()
            };
            [&standby, &other_standby].into_iter().max_by_key(received).unwrap().promote();
            crowd.wait_for(300);
        });
    });

    for seat in sessions.iter().flatten() {
        eventually("the node recovers", || (seat.send(Crowd::roll(0)).status == 200).then_some(()));
        crowd.check(seat);
    }
    let races: f64 = nodes.iter().map(|node| node.metric("astragal_races_lost_total")).sum();
    assert!(races > 0.0 && !nodes.iter().any(|node| node.log().contains("hunter2")));
    println!("{} receipts survived, with {races} races lost", crowd.acknowledged());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_the_database_is_away_commands_get_503_and_afterwards_the_node_recovers() {
    let [primary, standby, other_standby] = Postgres::with_standbys();
    other_standby.stop();
    let [node] = nodes(&[&primary]);
    let (table, ready) = (node.table(), format!("{}/readyz", node.url));
    type Step<'a> = &'a dyn Fn();
    let outages: [(&str, Step, Step); 3] = [
        ("stopped", &|| primary.stop(), &|| primary.start()),
        ("frozen", &|| primary.signal("STOP"), &|| primary.signal("CONT")),
        ("without a standby", &|| standby.stop(), &|| standby.start()),
    ];
    for (key, begin, end) in outages {
        let size = table.size();
        begin();
        table.send_once(key, Crowd::roll(0)).refused(503, "store_unavailable");
        assert_eq!((get(&ready).status, get(&format!("{}/healthz", node.url)).status), (503, 200), "{key}");
        end();
        eventually("the node is ready", || (get(&ready).status == 200).then_some(()));
        assert_eq!(table.send_once(key, Crowd::roll(0)).ok()["event"]["seq"], size, "{key}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn after_a_failover_to_a_standby_that_lagged_no_old_link_is_spent() {
    for is_remembered_by_a_node in [true, false] {
        let [primary, lagging, _current] = Postgres::with_standbys();
        let mut nodes = nodes::<2>(&[&primary, &lagging]);
        let (tables, stored) = ([(); 2].map(|()| nodes[0].table()), "SELECT count(*) FROM astragal_events");
        eventually("the standby has the sessions", || (lagging.sql(stored) == "6").then_some(()));
        lagging.stop();
        let lost = tables.each_ref().map(|table| table.roll("1d20"));
        primary.stop();
        if !is_remembered_by_a_node {
            nodes[0].kill();
        }
        lagging.start();
        lagging.promote();
        lagging.set("synchronous_standby_names", "");

        // The second node has never seen either session.
        let tables = tables.map(|table| table.at(&nodes[1].url));
        if is_remembered_by_a_node {
            let awaiting = "SELECT count(*) FROM astragal_awaiting_restore";
            eventually("the idle node notices", || (lagging.sql(awaiting) == "2").then_some(()));
        } else {
            let proof = json!({"checkpoint": lost[0]["checkpoint"]});
            let show = || {
                Some(post(&format!("{}/checkpoint", tables[0].url), &proof))
                    .filter(|reply| reply.status == 200)
            };
            assert_eq!(eventually("the checkpoint is taken", show).json["in_log"], false);
        }
        for (table, lost) in tables.iter().zip(&lost) {
            let roll = || Some(table.send_once("again", Crowd::roll(0))).filter(|reply| reply.status == 200);
            assert_ne!(
                eventually("a roll is logged", roll).json["event"]["draw"]["link"],
                lost["event"]["draw"]["link"]
            );
            assert_eq!(
                table.events().iter().filter(|event| event["command"]["type"] == "restored").count(),
                1
            );
        }
    }
}

struct Nginx(Child);

impl Nginx {
    /// Runs `deploy/cluster/nginx.conf` on loopback, without TLS.
    fn before(nodes: &[Server; 3], port: u16) -> Self {
        let site =
            include_str!("../../../deploy/cluster/nginx.conf").lines().filter(|line| !line.contains("ssl_"));
        let mut site =
            site.collect::<Vec<_>>().join("\n").replace("443 ssl http2", &format!("127.0.0.1:{port}"));
        for (number, node) in (11..).zip(nodes) {
            site = site.replace(&format!("10.0.0.{number}:7070"), &node.url["http://".len()..]);
        }
        let folder = nodes[0].folder.path();
        let whole = format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ {site} }}");
        fs::write(folder.join("nginx.conf"), whole).unwrap();
        Self(
            Command::new("nginx")
                .args(["-c", "nginx.conf", "-e", "nginx.log", "-p"])
                .arg(folder)
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
#[ignore = "needs PostgreSQL and nginx"]
fn nginx_keeps_a_session_on_one_node_until_that_node_dies() {
    let (database, port) = (Postgres::alone(), free_port());
    let mut nodes = nodes(&[&database]);
    let (_nginx, url) = (Nginx::before(&nodes, port), format!("http://127.0.0.1:{port}"));
    eventually("nginx answers", || request("GET", &format!("{url}/healthz"), &[], b"").ok());
    let table = nodes[0].table().at(&url);
    let mut feed = table.feed("/events?from=3");
    for _ in 0..12 {
        let receipt = table.roll("1d6");
        assert_eq!(feed.next().unwrap(), receipt["event"]);
        assert!(receipt["url"].as_str().unwrap().starts_with(&url));
    }

    let rolls = |node: &Server| node.metric(r#"astragal_commands_total{result="ok",type="roll"}"#);
    nodes.iter_mut().find(|node| rolls(node) == 12.0).expect("one node has had every roll").kill();
    let answer = || Some(table.send_once("after", Crowd::roll(0))).filter(|reply| reply.status == 200);
    assert_eq!(eventually("another node answers", answer).json["event"]["seq"], 15);
}

#[test]
#[ignore = "needs PostgreSQL and nginx"]
fn behind_nginx_a_witness_follows_its_session_to_another_node() {
    let (database, port) = (Postgres::alone(), free_port());
    let mut nodes = nodes(&[&database]);
    let (_nginx, url) = (Nginx::before(&nodes, port), format!("http://127.0.0.1:{port}"));
    eventually("nginx answers", || request("GET", &format!("{url}/healthz"), &[], b"").ok());
    let table = nodes[0].table().at(&url);
    let mut witness = WitnessProgram::required(&table, &table);
    assert_eq!(keys_in(&table.roll("1d6")["witnessed"]["by"]), [witness.key.clone()]);

    nodes.iter_mut().find(|node| node.metric("astragal_witnesses_connected") == 1.0).unwrap().kill();
    let answer = || Some(table.send_once("after", Crowd::roll(0))).filter(|reply| reply.status == 200);
    assert_eq!(
        keys_in(&eventually("another node answers", answer).json["witnessed"]["by"]),
        [witness.key.clone()]
    );
    witness.kill();
    eventually("nginx passes the closing on", || table.present().is_empty().then_some(()));
}
