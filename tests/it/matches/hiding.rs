//! What a hidden match lets out.

use std::fs;
use std::path::Path;

use astragal::client::{self, Command, PlayerKey, Session};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{a_move, audit, begin, order, play, seen_by, server};
use crate::harness::{Server, Table, get};

/// A text with each random value and each time replaced by its length.
fn shape(text: &str) -> String {
    let is_coded = |sign: char| sign.is_ascii_alphanumeric() || "+/=".contains(sign);
    let part = |part: &str| {
        let word = part.trim_end_matches(|sign| !is_coded(sign));
        if word.len() >= 13 { format!("<{}>{}", word.len(), &part[word.len()..]) } else { part.to_owned() }
    };
    text.split_inclusive(|sign| !is_coded(sign)).map(part).collect()
}

/// Ana signs her commands, and makes one secret move. Gives Bo's seat.
fn after_secret_move(server: &Server, name: &str, args: Value) -> Table {
    let send = |player: &mut client::Player, body| _ = player.send(&Command::new(body)).unwrap();
    let site = client::Server::at(&server.url).unwrap();
    let mut opened = site.open(json!({"host": "ana"}), Some(PlayerKey::random())).unwrap();
    let url = opened.host.session().url().to_owned();
    let mut bo = Session::at(&url).unwrap().join("bo", &opened.invite, None).unwrap();
    send(&mut opened.host, json!({"type": "open_match", "game": "vault"}));
    for player in [&mut opened.host, &mut bo] {
        send(player, json!({"type": "join_match"}));
    }
    send(&mut opened.host, json!({"type": "begin_match"}));
    send(&mut opened.host, json!({"type": "play", "move": name, "args": args}));
    Table { url, token: bo.token().to_owned(), created: Value::Null }
}

/// Each thing that a reader can fetch, by its path.
fn all_fetched_by(reader: &Table) -> Vec<(String, String)> {
    let size = reader.size();
    let whole = ["", "/match", "/match/replay", "/state", "/events", "/export", "/rolls", "/checkpoint"];
    let of_events = (1..size).flat_map(|seq| {
        [format!("/events/{seq}"), format!("/state?at={seq}"), format!("/match/replay?at={seq}")]
    });
    let paths = whole.map(str::to_owned).into_iter().chain(of_events);
    let mut fetched: Vec<_> = paths.map(|path| (reader.get(&path).text, path)).collect();
    for (path, messages) in [("/match/live", 1), ("/events?from=0", size as usize)] {
        fetched
            .push((Value::from_iter(reader.feed(path).take(messages)).to_string(), format!("stream {path}")));
    }
    let page = get(&format!("{}/events/{}", reader.url.replace("/v1/", "/"), size - 1));
    assert!(page.text.contains("makes a hidden move"), "{}", page.text);
    // It shows the time of day.
    fetched.push((page.text.replace(|sign: char| sign.is_ascii_digit(), "0"), "page".to_owned()));
    fetched.into_iter().map(|(text, path)| (path, text)).collect()
}

fn holds(folder: &Path, wanted: &str) -> bool {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).any(|path| match fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).contains(wanted),
        Err(_) => path.is_dir() && holds(&path, wanted),
    })
}

#[test]
fn two_matches_that_differ_only_in_a_secret_look_the_same() {
    let server = server();
    // One move draws, and has no arguments. The other draws nothing, and has a long one.
    let [drawn, hidden] = [("draw", json!({})), ("hide", json!({"word": "persimmon ".repeat(20)}))]
        .map(|(name, args)| after_secret_move(&server, name, args));
    for [one, other] in [[drawn.with_token(""), hidden.with_token("")], [drawn.clone(), hidden.clone()]] {
        for ((path, one), (_, other)) in all_fetched_by(&one).into_iter().zip(all_fetched_by(&other)) {
            assert_eq!(shape(&one), shape(&other), "{path}");
            assert!(!other.contains("persimmon") && !other.contains("move_key\":"), "{path}");
        }
    }
    for name in ["slip", "cheat", "stumble"] {
        let [one, other] = [&drawn, &hidden].map(|bo| play(bo, name, json!({})).text);
        assert_eq!(shape(&one), shape(&other), "{name}");
    }
    assert!(!holds(server.folder.path(), "persimmon"), "neither the store nor the server's log has it");
}

#[test]
fn only_the_sender_can_open_a_move_and_nobody_can_guess_one() {
    let server = server();
    let [ana, bo] = begin(&server, json!({"game": "vault"}));
    let hide = a_move("hide", json!({"word": "plum"}));
    let mut dry_run = hide.clone();
    dry_run["dry_run"] = json!(true);
    for player in [&ana, &bo] {
        player.send(dry_run.clone()).refused(409, "no_dry_run");
    }
    assert_eq!(bo.send(hide.clone()).refused(409, "move_refused")["detail"], "It is not your turn.");
    let error = play(&ana, "slip", json!({})).refused(409, "game_error");
    assert_eq!((&error["file"], &error["line"]), (&json!("vault.js"), &json!(25)));

    let sent = ana.send_once("first", hide.clone()).ok();
    let guess = Sha256::digest(r#"{"args":{"word":"plum"},"move":"hide","type":"play"}"#);
    assert_ne!(sent["event"]["request_hash"], const_hex::encode(guess));
    assert_eq!(ana.get(&format!("/events/{}", sent["event"]["seq"])).ok()["move_key"], Value::Null);
    let views = [&ana, &bo, &bo.with_token("")].map(|viewer| seen_by(viewer)["view"]["word"].clone());
    assert_eq!(views, [json!("plum"), json!(""), Value::Null]);
    assert_eq!(seen_by(&ana)["screen"], json!(["Your word: plum"]));
    bo.get("/match/replay").refused(409, "match_sealed");
    audit(&bo, &[], 0, "still sealed");

    // A retry is known for what it is, even in the next match.
    let next_key = play(&bo, "open", json!({})).ok()["move_key"].clone();
    ana.send(json!({"type": "open_match", "game": "race"})).ok();
    let again = ana.send_once("first", hide).ok();
    assert!(sent["move_key"].is_string() && sent["move_key"] != next_key);
    assert_eq!((&again["move_key"], &again["event"]), (&sent["move_key"], &sent["event"]));
    ana.send_once("first", a_move("hide", json!({"word": "pear"}))).refused(422, "key_reused");
}

#[test]
fn an_ended_match_is_replayed_with_every_hand_shown() {
    let server = server();
    let [ana, bo] = begin(&server, json!({"game": "vault"}));
    let mut live = bo.feed("/match/live");
    play(&ana, "hide", json!({"word": "plum"})).ok();
    play(&bo, "stumble", json!({})).ok();
    let card = (play(&bo, "draw", json!({})).ok(), seen_by(&bo)["view"]["hand"].clone()).1;
    play(&ana, "open", json!({})).ok();
    let ended = live.find(|seen| seen["phase"] == "ended").unwrap();
    assert_eq!((&ended["seat"], &ended["result"]["opener"], &ended), (&json!(1), &json!(0), &seen_by(&bo)));

    let at = ana.size();
    ana.send(json!({"type": "open_match", "game": "race"})).ok();
    order(&ana, "cancel_match").ok();
    let spectator = ana.with_token("");
    let step = |step| spectator.get(&format!("/match/replay?at={at}&step={step}"));
    assert_eq!(step(3).ok()["seats"][1]["view"]["hand"], card);
    assert_eq!(step(2).ok()["error"], "vault.js:29: the words are plum,");
    let hidden = step(1).ok();
    assert_eq!((&hidden["move"], &hidden["args"]["word"]), (&json!("hide"), &json!("plum")));
    assert_eq!(hidden["seats"][0]["screen"], json!(["Your word: plum"]));
    assert_eq!(step(0).ok()["state"]["deck"].as_array().unwrap().len(), 52);
    step(5).refused(400, "invalid_request");
    audit(&ana, &[], 0, ana.state_hash().as_str().unwrap());
}
