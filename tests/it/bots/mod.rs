//! The real bots, between a real server and a loopback mock of each service.

mod audit;
pub mod discord;
mod discourse;
pub mod forum;
mod mock;
mod outbox;
mod setup;
mod witnesses;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::harness::{Table, astragal, get};

/// `astragal bot SERVICE` in a seat, deaf to the developer's own accounts.
fn bot_command(service: &str, seat: &Table) -> Command {
    let mut command = seatless_command(service);
    command.args(["--session", &seat.url]).env("ASTRAGAL_TOKEN", &seat.token);
    command
}

fn seatless_command(service: &str) -> Command {
    let mut command = astragal();
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("DISCO")) {
        command.env_remove(name);
    }
    command.args(["bot", service, "--listen", "127.0.0.1:0"]);
    command
}

/// A running bot. Dropping it is `kill -9`.
pub struct Bot {
    url: String,
    child: Child,
}

impl Bot {
    fn start(command: &mut Command, log: &Path) -> Self {
        let stderr = File::options().create(true).append(true).open(log).unwrap();
        let mut bot = Self {
            url: String::new(),
            child: command.stdout(Stdio::piped()).stderr(stderr).spawn().unwrap(),
        };
        let line = BufReader::new(bot.child.stdout.take().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("{}", fs::read_to_string(log).unwrap())).unwrap();
        bot.url = line.strip_prefix("Astragal is listening on ").unwrap().to_owned();
        bot
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn rolls(table: &Table) -> Vec<Value> {
    table.get("/rolls").ok()["events"].as_array().unwrap().clone()
}

/// The end of the Markdown link to an event's page.
fn link_to(table: &Table, event: &Value) -> String {
    format!("/sessions/{}/events/{})", table.id(), event["seq"])
}

fn sha256(text: &str) -> String {
    const_hex::encode(Sha256::digest(text))
}

/// The part of a reply in which Markdown and mentions can act.
fn outside_code(markdown: &str) -> String {
    markdown.split('`').step_by(2).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Checks the reply to the second of a person's two rolls in a private session.
#[track_caller]
fn assert_opens_only_the_last_roll(reply: &str, table: &Table) {
    let [earlier, own] = [0, 1].map(|place| rolls(table)[place]["seq"].clone());
    assert!(reply.ends_with(&format!("Previous roll: event {earlier}")), "{reply}");
    let links = reply.split(['(', ')']).filter(|part| part.contains(table.id())).collect::<Vec<_>>();
    assert_eq!(links, [table.get(&format!("/events/{own}")).ok()["url"].as_str().unwrap()]);
    assert_eq!(get(links[0]).status, 200);
    let token = links[0].split('/').skip_while(|part| *part != "shared").nth(1).unwrap();
    for path in [format!("/events/{earlier}"), "/rolls".into(), "/export".into()] {
        assert_eq!(get(&format!("{}{path}?token={token}", table.url)).status, 404, "{path}");
    }
}
