//! The Rust client in a match.

use astragal::client::{Command, Error};
use serde_json::{Value, json};

use super::{begin, server};
use crate::client::{attach, meddling};

#[test]
fn the_client_requires_a_move_to_be_logged_as_it_was_sent() {
    let server = server();
    type Meddle = fn(&mut Value, bool);
    // Each changes the request, or else the reply.
    let rows: [(&str, Meddle, &str); 5] = [
        ("vault", |_, _| {}, "believed"),
        ("vault", |body, is_reply| _ = is_reply.then(|| body["move_key"].take()), "lacks its `move_key`"),
        (
            "vault",
            |body, is_reply| _ = is_reply.then(|| body["move_key"] = json!("ab".repeat(32))),
            "does not open",
        ),
        ("vault", |body, is_reply| _ = (!is_reply).then(|| body["args"]["word"] = json!("pear")), "another"),
        ("race", |_, _| {}, "believed"),
    ];
    for (game, meddle, expected) in rows {
        let [ana, _] = begin(&server, json!({"game": game}));
        let url = meddling(&ana, move |table, key, mut command| {
            meddle(&mut command, false);
            let mut reply = table.send_once(key, command).ok();
            meddle(&mut reply, true);
            (200, reply.to_string())
        });
        let name = if game == "vault" { "hide" } else { "walk" };
        let command =
            Command::new(json!({"type": "play", "move": name, "args": {"word": "plum", "steps": 2.0}}));
        let verdict = match attach(&url, &ana).send(&command) {
            Ok(sent) if sent.warnings.is_empty() => "believed".to_owned(),
            Err(Error::Dishonest(fault)) => fault.to_string(),
            other => panic!("{other:?}"),
        };
        assert!(verdict.contains(expected), "{verdict}");
    }
}
