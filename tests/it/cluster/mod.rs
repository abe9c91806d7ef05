//! Nodes on PostgreSQL. These need its programs and root, so `.ci/suites/postgres` runs them.

mod chaos;
mod matches;
mod operating;
mod sharing;
mod standbys;
mod tls;
mod witnesses;

use crate::harness::{Postgres, Server, Table};

fn unstarted_node(hosts: &[&Postgres]) -> Server {
    Server::unstarted(&["--rate-limit", "0", "--store", &Postgres::url(hosts)])
}

/// Nodes with one key.
fn nodes<const N: usize>(hosts: &[&Postgres]) -> [Server; N] {
    let mut nodes = [(); N].map(|()| unstarted_node(hosts));
    let (first, others) = nodes.split_first_mut().unwrap();
    first.restart();
    for node in others {
        node.share_key_of(first);
        node.restart();
    }
    nodes
}

/// The host's seat in a new session, at each node.
fn seats<const N: usize>(nodes: &[Server; N], options: serde_json::Value) -> [Table; N] {
    let table = nodes[0].table_with(options);
    nodes.each_ref().map(|node| table.at(&node.url))
}
