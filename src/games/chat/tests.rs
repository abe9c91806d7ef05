use serde_json::{Value, json};

use super::{MESSAGES_LISTED, Request};
use crate::kernel::game::{Actor, Context, Game};
use crate::kernel::testing::{Play, opening};

/// Ana hosts, and Bo is player 2.
fn play() -> Play {
    let mut play = Play::new(opening(), 1);
    play.join("bo", None).unwrap();
    play
}

fn say(text: &str) -> Value {
    json!({"type": "say", "text": text})
}

#[track_caller]
fn check(play: &mut Play, actor: Actor, request: Value, verdict: &str) {
    assert_eq!(play.send(actor, request).map_or_else(|refusal| refusal.code, |_| "ok".to_owned()), verdict);
}

#[test]
fn a_message_is_one_bounded_line_with_no_secret() {
    let mut play = play();
    for (text, verdict) in [
        ("<b>hi</b> 👩‍👩‍👧 שלום", "ok"),
        (&"é".repeat(500), "ok"),
        (&"é".repeat(501), "message_too_long"),
        ("", "bad_message"),
        ("  ", "bad_message"),
        ("two\nlines", "bad_message"),
        ("turned \u{202e}round", "bad_message"),
        ("PRIVATE+PLAYER+KEY+0123", "secret_in_message"),
    ] {
        check(&mut play, 2, say(text), verdict);
    }
    let link = format!("come in: http://host/#/join/1/{}", play.author.secrets().invite());
    check(&mut play, 1, say(&link), "secret_in_message");
    play.assert_replays();
}

#[test]
fn a_player_has_a_burst_and_then_one_message_a_second() {
    let mut play = play();
    (0..10).for_each(|_| check(&mut play, 2, say("a"), "ok"));
    check(&mut play, 2, say("a"), "too_many_messages");
    check(&mut play, 1, say("mine is my own"), "ok");

    let context = Context { seq: 99, time: play.now, actor: 2, signed: true };
    let logged = Request::Say { text: "an audit does not judge the pace".to_owned() };
    assert!(play.author.session().games.chat.resolve_logged(&context, logged).is_ok());

    play.now += 1000;
    check(&mut play, 2, say("a"), "ok");
    check(&mut play, 2, say("a"), "too_many_messages");
}

#[test]
fn only_the_host_hides_and_silences_and_both_can_be_undone() {
    let mut play = play();
    let seq = play.send(2, say("rude")).unwrap().seq;
    let view = |play: &Play| json!(play.author.session().state().chat);
    for (actor, request, verdict) in [
        (2, json!({"type": "hide_message", "seq": seq}), "forbidden"),
        (1, json!({"type": "hide_message", "seq": 0}), "no_message"),
        (1, json!({"type": "hide_message", "seq": seq}), "ok"),
        (2, json!({"type": "silence_player", "player": 2}), "forbidden"),
        (1, json!({"type": "silence_player", "player": 1}), "cannot_silence"),
        (1, json!({"type": "silence_player", "player": 1001}), "cannot_silence"),
        (1, json!({"type": "silence_player", "player": 2}), "ok"),
        (2, say("but"), "silenced"),
        (2, json!({"type": "roll", "expr": "1d6"}), "ok"),
    ] {
        check(&mut play, actor, request, verdict);
    }
    assert_eq!(view(&play), json!({"hidden": [seq], "silenced": [2]}));

    check(&mut play, 1, json!({"type": "hide_message", "seq": seq, "hidden": false}), "ok");
    check(&mut play, 1, json!({"type": "silence_player", "player": 2, "silenced": false}), "ok");
    check(&mut play, 2, say("sorry"), "ok");
    assert_eq!(view(&play), json!({"hidden": [], "silenced": []}));
    play.assert_replays();
}

#[test]
fn the_state_stays_bounded() {
    let mut play = play();
    let first = play.send(2, say("first")).unwrap().seq;
    for _ in 0..MESSAGES_LISTED {
        play.now += 1000;
        play.send(2, say("more")).unwrap();
    }
    assert_eq!(play.author.session().games.chat.listed.len(), MESSAGES_LISTED);
    check(&mut play, 1, json!({"type": "hide_message", "seq": first}), "no_message");
    check(&mut play, 1, json!({"type": "hide_message", "seq": first + 1}), "ok");
}
