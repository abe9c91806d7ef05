//! Logs that a server with the true key has forged.

use super::*;
use crate::games::matches::hiding::SealedMove;
use crate::proof::encoding::tagged::{Tagged, from_json};

/// Requires an audit to blame event `seq` once `forge` has changed it.
#[track_caller]
fn check(honest: &Play, seq: u64, reason: &str, forge: impl FnOnce(&mut Event)) {
    audit(&honest.events).unwrap();
    let mut events = honest.events.clone();
    forge(&mut events[seq as usize]);
    let Err(Error::Invalid(fault)) = audit(&events) else { panic!("it was not found: {reason}") };
    assert!(fault.seq == Some(seq) && fault.reason.contains(reason), "{fault}");
}

/// Sets the field at `pointer` in an outcome.
fn set(index: usize, pointer: &'static str, value: Value) -> impl FnOnce(&mut Event) {
    move |event| {
        let mut outcome = json!(Tagged(&event.outcomes[index]));
        *outcome.pointer_mut(pointer).unwrap() = value;
        event.outcomes[index] = kernel::Outcome::Matches(from_json(outcome).unwrap());
    }
}

fn log_as(command: Value) -> impl FnOnce(&mut Event) {
    move |event| event.command = kernel::Command::Matches(from_json(command).unwrap())
}

fn fail(cause: FailureCause) -> impl FnOnce(&mut Event) {
    move |event| event.outcomes = vec![kernel::Outcome::Matches(Outcome::MoveFailed { cause, line: None })]
}

#[test]
fn a_false_opening() {
    let mut play = table();
    let seq = send(&mut play, HOST, json!({"type": "open_match", "game": "vault"})).seq;
    check(&play, seq, "lacks the game's source", set(0, "/source", json!(RACE)));
    check(&play, seq, "lacks the game's source", |event| _ = event.outcomes.remove(0));
    check(&play, seq, "the game that was asked for", set(1, "/game/name", json!("race")));
    check(&play, seq, "sealed if that is hidden", set(1, "/seal", Value::Null));
    check(&play, seq, "`players`", set(1, "/game/max_players", json!(4_000_000_000_u32)));
    check(&play, seq, "neither the host's nor", set(1, "/turn_seconds", json!(1)));
    check(&play, seq, "describes its game file wrongly", set(1, "/game/has_on_leave", json!(false)));
}

#[test]
fn a_false_open_move() {
    let mut play = running("race", &[BO, CY]);
    let walked = send(&mut play, BO, a_move("walk", json!({"steps": 1}))).seq;
    let signed = send(&mut play, CY, a_move("walk", json!({"steps": 1}))).seq;
    let rolled = send(&mut play, BO, a_move("roll", json!({}))).seq;
    let walk = |steps: i32| json!({"type": "play", "move": "walk", "args": {"steps": steps}, "draws": false});
    check(&play, walked, "not those that its game gives", log_as(walk(2)));
    check(&play, walked, "its game refuses it", log_as(walk(-1)));
    check(&play, walked, "spends no link", log_as(json!({"type": "play", "move": "roll", "draws": false})));
    check(&play, signed, "not the one that the player signed", log_as(walk(2)));
    check(
        &play,
        rolled,
        "draws nothing",
        log_as(json!({"type": "play", "move": "walk", "args": {"steps": 1}, "draws": true})),
    );
    check(&play, rolled, "not those that its game gives", set(0, "/lines", json!(["{0} rolls 13"])));
    check(&play, rolled, "within the limits", set(0, "/waiting_for", json!([2])));
    // Either would throw a result away.
    check(&play, rolled, "not those that its game gives", fail(FailureCause::Error));
    check(&play, rolled, "not those that its game gives", fail(FailureCause::Budget));
}

#[test]
fn a_false_hidden_move_is_found_when_the_match_ends() {
    let mut play = running("vault", &[BO, CY]);
    let deal = play.events.len() as u64 - 1;
    let plain = send(&mut play, BO, a_move("hide", json!({"word": "plum"}))).seq;
    let signed = send(&mut play, CY, a_move("hide", json!({"word": "pear"}))).seq;
    let last = send(&mut play, BO, a_move("open", json!({}))).seq;
    let latest = game(&play).latest.as_ref().unwrap();
    let (secret, salt) = (latest.end.as_ref().unwrap().secret.unwrap(), latest.seal.unwrap().salt);
    let sealed = |secret, name| {
        log_as(json!({"type": "play", "sealed": SealedMove::new(secret, salt, (1, BO), name, None)}))
    };
    check(&play, deal, "not those that its game gives", set(0, "/state_hash", json!(Digest::of("stacked"))));
    check(&play, plain, "not those that its game gives", sealed(secret, "draw"));
    check(&play, plain, "has no move", sealed(secret, "cheat"));
    check(&play, plain, "does not open its move", sealed(Secret([0; 32]), "hide"));
    check(&play, plain, "sealed and padded", log_as(json!({"type": "play", "move": "draw", "draws": true})));
    check(&play, last, "not those that its game gives", set(1, "/result/opener", json!(1)));
    check(&play, last, "without the secret", set(1, "/secret", Value::Null));
    check(&play, last, "without the secret", set(1, "/secret", json!(Secret([0; 32]))));

    check(&play, signed, "did not sign it", |event| event.signed = None);
    check(&play, signed, "signature is not from", |event| event.signed.as_mut().unwrap().signature[0] ^= 1);
    check(&play, signed, "another digest", |event| event.key.as_mut().unwrap().request.0[0] ^= 1);
    check(&play, signed, "not the signed one", |event| event.draw.as_mut().unwrap().client_seed.push('0'));
    check(&play, signed, "not the one that the player signed", |event| {
        let kernel::Command::Matches(Command::Play { sealed: Some(sealed), .. }) = &mut event.command else {
            panic!()
        };
        sealed.text = crate::proof::encoding::b64::encode(sealed.key(secret).encrypt("move", b"draw\n", 256));
    });
}

#[test]
fn a_close_that_keeps_the_secret() {
    let mut play = running("vault", &[HOST, BO]);
    let closed = send(&mut play, HOST, order("close_session")).seq;
    check(&play, closed, "without the secret", |event| event.outcomes.clear());
}

#[test]
fn a_call_that_the_server_gave_up_cannot_be_checked_and_is_warned_of() {
    let mut play = running("race", &[BO]);
    let rolled = send(&mut play, BO, a_move("roll", json!({}))).seq;
    check(&play, rolled, "not those that the rules give", fail(FailureCause::Watchdog));
    let event = &mut play.events[rolled as usize];
    fail(FailureCause::Watchdog)(event);
    event.outcomes.push(kernel::Outcome::Matches(Outcome::MatchEnded {
        ending: Ending::Aborted,
        result: None,
        secret: None,
    }));
    let warnings = audit(&play.events).unwrap().warnings;
    assert!(
        warnings.iter().any(|warning| (warning.code, &warning.events[..]) == ("aborted_match", &[rolled]))
    );
}
