//! Matches of the games in `tests/game-files`, through the real binary. `cluster` moves one between nodes.

mod clients;
mod hiding;
mod lifetime;
mod operating;
mod witnesses;

use serde_json::{Value, json};

use crate::harness::{Ran, Reply, Server, Table, astragal, run};

pub const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game-files");

pub fn server() -> Server {
    Server::with_flags(&["--rate-limit", "0", "--games", GAMES])
}

/// Ana and Bo, in seats 0 and 1 of a running match.
pub fn begin(server: &Server, mut opening: Value) -> [Table; 2] {
    let ana = server.table();
    let bo = ana.join("bo");
    opening["type"] = json!("open_match");
    ana.send(opening).ok();
    for player in [&ana, &bo] {
        order(player, "join_match").ok();
    }
    order(&ana, "begin_match").ok();
    [ana, bo]
}

pub fn order(table: &Table, name: &str) -> Reply {
    table.send(json!({"type": name, "client_seed": "c0ffee"}))
}

pub fn a_move(name: &str, args: Value) -> Value {
    json!({"type": "play", "move": name, "args": args, "client_seed": "c0ffee"})
}

pub fn play(table: &Table, name: &str, args: Value) -> Reply {
    table.send(a_move(name, args))
}

pub fn seen_by(table: &Table) -> Value {
    table.get("/match").ok()
}

/// Audits a session with both games allowed, and requires its exit code and some of its words.
#[track_caller]
pub fn audit(table: &Table, flags: &[&str], code: i32, words: &str) -> Ran {
    let games = ["vault", "race"].map(|game| format!("--game={GAMES}/{game}.js"));
    let ran = run(astragal().args(["audit", &table.url]).args(games).args(flags));
    assert!(ran.code == code && format!("{}{}", ran.stdout, ran.stderr).contains(words), "{ran:?}");
    ran
}
