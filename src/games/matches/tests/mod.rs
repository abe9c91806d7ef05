//! Matches of the games in `tests/game-files`, played through the kernel.

mod dishonest;
mod rules;

use std::sync::{Arc, Once};

use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};

use super::engine::GameFile;
use super::*;
use crate::kernel::audit::{Audit, Auditor, Error, Report};
use crate::kernel::game::{HOST, Secret};
use crate::kernel::testing::{Play, opening};
use crate::kernel::{self, Event, Outcomes, PublicKey, Submission, signed_message};
use crate::test_vectors::signing_key;

const VAULT: &str = include_str!("../../../../tests/game-files/vault.js");
const RACE: &str = include_str!("../../../../tests/game-files/race.js");
const BO: Actor = 2;
/// Signs every command.
const CY: Actor = 3;

fn cys_key() -> SigningKey {
    SigningKey::from_bytes(&[3; 32])
}

/// Ana, Bo and Cy, with no match yet.
fn table() -> Play {
    static OFFER: Once = Once::new();
    let load = |(name, source)| GameFile::load(name, source).unwrap();
    OFFER.call_once(|| offered::offer([("vault.js", VAULT), ("race.js", RACE)].map(load).into()));
    let mut play = Play::new(opening(), 1);
    play.join("bo", None).unwrap();
    play.join("cy", Some(PublicKey(cys_key().verifying_key().to_bytes()))).unwrap();
    play
}

fn try_send(play: &mut Play, actor: Actor, mut command: Value) -> Result<Event, Refusal> {
    command["client_seed"] = "c0ffee".into();
    let (body, key) = (command.to_string(), format!("key {}", play.events.len()));
    let sign = || {
        cys_key().sign(&signed_message(&opening().origin, actor, &key, body.as_bytes())).to_bytes().to_vec()
    };
    play.submit(actor, &Submission::parse(body.as_bytes(), Some(&key), (actor == CY).then(sign))?)
}

#[track_caller]
fn send(play: &mut Play, actor: Actor, command: Value) -> Event {
    try_send(play, actor, command).unwrap()
}

fn order(name: &str) -> Value {
    json!({"type": name})
}

fn a_move(name: &str, args: Value) -> Value {
    json!({"type": "play", "move": name, "args": args})
}

/// A running match with turns of a minute.
fn running(game: &str, players: &[Actor]) -> Play {
    let mut play = table();
    send(&mut play, HOST, json!({"type": "open_match", "game": game, "turn_seconds": 60}));
    players.iter().for_each(|player| _ = send(&mut play, *player, order("join_match")));
    send(&mut play, HOST, order("begin_match"));
    play
}

fn game(play: &Play) -> &Arc<Matches> {
    &play.author.session().games.matches
}

fn record(play: &Play) -> Value {
    json!(play.author.session().state().matches)
}

/// As only the server knows it.
fn state(play: &Play) -> Value {
    let latest = game(play).latest.as_ref().unwrap();
    serde_json::from_str(&latest.position(game(play).referee().secret(latest)).unwrap().state).unwrap()
}

fn outcomes(event: &Event) -> Value {
    json!(Outcomes(&event.outcomes))
}

fn run_timer(play: &mut Play) -> Event {
    let timer = game(play).timer().unwrap();
    play.now = play.now.max(timer.due_at);
    play.submit_as_server(kernel::Command::Matches(timer.command)).unwrap()
}

fn audit_with(audit: &Audit, events: &[Event]) -> Result<Report, Error> {
    let mut auditor = Auditor::new(signing_key().verifier().clone(), audit)?;
    events.iter().try_for_each(|event| auditor.feed(&event.encode()))?;
    auditor.report(String::new())
}

fn audit(events: &[Event]) -> Result<Report, Error> {
    let [vault, race] = [VAULT, RACE].map(GameFile::normalise);
    audit_with(&Audit::new().allow_restores(true).with_game(&vault).with_game(&race), events)
}

/// Requires the log to pass an audit, and gives the codes of the warnings about matches.
#[track_caller]
fn warnings(play: &Play) -> Vec<&'static str> {
    let report = audit(&play.events).unwrap();
    assert_eq!(report.state_hash, play.author.session().state().state_hash.to_string());
    let codes = report.warnings.iter().map(|warning| warning.code);
    codes.filter(|code| !["restored", "server_draws"].contains(code)).collect()
}
