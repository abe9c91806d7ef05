//! The operator's commands on PostgreSQL.

use serde_json::json;

use super::{nodes, unstarted_node};
use crate::harness::{Crowd, Postgres, Server, astragal, get, run};
use crate::operator::{self, operate};

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_of_a_database_is_restored_into_another() {
    let (database, spare) = (Postgres::alone(), Postgres::alone());
    let [node] = nodes(&[&database]);
    operator::a_backup_is_restored_with_new_chains(&node, &mut unstarted_node(&[&spare]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn admin_and_check_work_on_a_database() {
    let database = Postgres::alone();
    let [mut node] = nodes(&[&database]);
    operator::admin_works_whether_or_not_the_server_runs(&mut node);
    database.sql("UPDATE astragal_events SET raw = set_bit(raw, 8 * length(raw) - 8, 1 - get_bit(raw, 8 * length(raw) - 8)) WHERE seq = 3");
    operate(&node, &["check"], 1, "event 3");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_does_not_sync_is_refused() {
    let database = Postgres::alone();
    database.set("fsync", "off");
    operate(&unstarted_node(&[&database]), &["serve", "--listen", "127.0.0.1:0"], 2, "set fsync to on");
}

#[track_caller]
pub fn migrate(server: &Server, direction: &str, database: &Postgres, code: i32, words: &str) {
    let ran = run(astragal()
        .args(["migrate", direction, &Postgres::url(&[database]), "--data"])
        .arg(server.data()));
    assert!(ran.code == code && format!("{}{}", ran.stdout, ran.stderr).contains(words), "{ran:?}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_moves_to_postgres_and_back_with_the_same_logs() {
    let (database, mut first, mut last) = (Postgres::alone(), Server::start(), Server::unstarted(&[]));
    let (table, crowd) = (first.table_with(json!({"visibility": "public"})), Crowd::default());
    let keyed = table.send_once("first", Crowd::roll(0)).ok();
    crowd.during(&[vec![table.clone()]], Crowd::roll, || crowd.wait_for(1100));
    let mut export = table.get("/export").text;
    let mut check = |server: &Server| {
        let table = table.at(&server.url);
        assert!(table.get("/export").text == export);
        assert_eq!(table.send_once("first", Crowd::roll(0)).ok()["event"], keyed["event"]);
        assert_eq!(get(&format!("{}/v1/sessions", server.url)).ok()["sessions"][0]["session"], table.id());
        table.roll("1d6");
        crowd.check(&table);
        export = table.get("/export").text;
    };
    let serve = ["serve", "--listen", "127.0.0.1:0"];

    migrate(&first, "--to", &database, 2, "in use");
    first.kill();
    migrate(&first, "--to", &database, 0, "Moved 1 session");
    operate(&first, &serve, 2, "moved this store's logs");
    operate(&first, &["check"], 0, "all valid");
    let mut node = unstarted_node(&[&database]);
    node.share_key_of(&first);
    node.restart();
    check(&node);

    last.share_key_of(&first);
    migrate(&last, "--from", &database, 2, "stop every node");
    node.terminate();
    migrate(&first, "--from", &database, 2, "holds 1 session");
    migrate(&last, "--from", &database, 0, "Moved 1 session");
    operate(&node, &serve, 2, "moved this store's logs");
    last.restart();
    check(&last);
}
