use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::kernel::audit::story;
use crate::kernel::{Author, Session, SessionCommand, Snapshot};

#[test]
fn each_command_has_its_time_and_its_sender() {
    let mut play = table();
    let open = |game: &str| json!({"type": "open_match", "game": game});
    let with = |field: &str, value: Value| json!({"type": "open_match", "game": "vault", field: value});
    let deep = (0..40).fold(json!(1), |inner, _| json!([inner]));
    for (actor, command, expected) in [
        (BO, order("join_match"), "no_match"),
        (BO, open("race"), "forbidden"),
        (HOST, open("chess"), "no_such_game"),
        (HOST, with("turn_seconds", json!(3_000_000)), "invalid_command"),
        (HOST, with("options", deep), "invalid_command"),
        (HOST, with("options", json!({"jokers": 2})), "ok"),
        (HOST, open("race"), "match_in_progress"),
        (BO, order("join_match"), "ok"),
        (BO, order("join_match"), "already_joined"),
        (HOST, order("begin_match"), "too_few_players"),
        (CY, order("join_match"), "ok"),
        (HOST, order("begin_match"), "move_refused"),
        (BO, order("cancel_match"), "forbidden"),
        (HOST, order("cancel_match"), "ok"),
        (HOST, order("cancel_match"), "no_match"),
        (HOST, open("race"), "ok"),
        (BO, order("join_match"), "ok"),
        (CY, order("join_match"), "ok"),
        (HOST, order("join_match"), "match_full"),
        (HOST, order("leave_match"), "not_in_match"),
        (BO, order("leave_match"), "ok"),
        (BO, order("join_match"), "ok"),
        (BO, a_move("walk", json!({"steps": 1})), "not_running"),
        (BO, order("begin_match"), "forbidden"),
        (HOST, order("begin_match"), "ok"),
        (HOST, order("join_match"), "not_in_lobby"),
        (HOST, a_move("walk", json!({"steps": 1})), "not_in_match"),
        (BO, a_move("toString", json!({})), "no_such_move"),
        (BO, a_move("walk", json!({"steps": "x".repeat(70_000)})), "invalid_command"),
        (BO, a_move("walk", json!({"steps": -1})), "move_refused"),
        (BO, a_move("spin", json!({})), "game_error"),
        (CY, a_move("walk", json!({"steps": 1.5})), "ok"),
        (BO, a_move("walk", json!({"steps": 100})), "ok"),
        (BO, a_move("walk", json!({"steps": 1})), "no_match"),
    ] {
        let verdict = try_send(&mut play, actor, command.clone()).err().map(|refusal| refusal.code);
        assert_eq!(verdict.as_deref().unwrap_or("ok"), expected, "{command}");
    }
    let record = record(&play);
    assert_eq!((&record["result"], &record["number"]), (&json!({"places": [1.5, 100]}), &json!(2)));
    assert_eq!(warnings(&play), [""; 0]);
}

#[test]
fn a_file_is_logged_once() {
    let mut play = table();
    let [first, second] = [(); 2].map(|()| {
        let opened = send(&mut play, HOST, json!({"type": "open_match", "game": "vault"}));
        send(&mut play, HOST, order("cancel_match"));
        outcomes(&opened)
    });
    assert_eq!(
        (&first[0]["source"], &second[0]["type"]),
        (&json!(GameFile::normalise(VAULT)), &json!("match_opened"))
    );
    assert_ne!(first[1]["seal"]["secret_hash"], second[0]["seal"]["secret_hash"]);
}

#[test]
fn an_open_move_spends_a_link_only_if_it_draws_and_a_failure_after_that_changes_nothing() {
    let mut play = running("race", &[BO, CY]);
    assert!(send(&mut play, BO, a_move("walk", json!({"steps": 3}))).draw.is_none());
    let rolled = send(&mut play, CY, a_move("roll", json!({})));
    let mut stream = rolled.roll_seed().unwrap().stream();
    let total = stream.below(6) + stream.below(6) + 2;
    assert_eq!(story::tell_after(&rolled, play.author.session())[1], format!("cy rolls {total}"));

    for (name, cause, line) in [("regret", "error", json!(19)), ("spin", "budget", json!(22))] {
        let failed = send(&mut play, BO, a_move(name, json!({"draws": true})));
        assert_eq!(outcomes(&failed), json!([{"type": "move_failed", "cause": cause, "line": line}]));
        assert!(failed.draw.is_some());
    }
    assert_eq!(state(&play), json!({"places": [3, total]}));
    assert_eq!(warnings(&play), ["budget_ran_out"]);
}

#[test]
fn the_clock_follows_whoever_is_waited_for() {
    let mut play = running("vault", &[HOST, BO]);
    let due_in = |play: &Play| game(play).timer().unwrap().due_at - play.now;
    play.now += 10_000;
    assert!(play.submit_as_server(kernel::Command::Matches(Command::MatchTimeout {})).is_err());
    send(&mut play, HOST, a_move("stumble", json!({})));
    assert_eq!(due_in(&play), 50_000);
    send(&mut play, HOST, a_move("draw", json!({})));
    assert_eq!(due_in(&play), 60_000);
    assert_eq!(outcomes(&run_timer(&mut play))[0]["lines"], json!(["{1} is too slow."]));

    let timeouts = std::iter::from_fn(|| game(&play).timer().map(|_| run_timer(&mut play))).count();
    assert_eq!((timeouts, &record(&play)["ending"]), (100, &json!("abandoned")));
    assert_eq!(warnings(&play), ["cancelled_match"]);
}

#[test]
fn a_game_with_a_handler_outlives_a_leaver() {
    let mut play = running("vault", &[BO, HOST, CY]);
    send(&mut play, BO, a_move("draw", json!({})));
    send(&mut play, HOST, json!({"type": "remove_player", "player": BO}));
    assert_eq!(outcomes(&run_timer(&mut play))[0], json!({"type": "match_left", "player": BO}));
    assert_eq!(state(&play)["deck"].as_array().unwrap().len(), 52);
    send(&mut play, CY, order("leave_match"));
    assert_eq!(try_send(&mut play, CY, a_move("open", json!({}))).unwrap_err().code, "not_in_match");
    assert_eq!((&record(&play)["phase"], warnings(&play)), (&json!("running"), vec!["sealed_match"]));
    send(&mut play, HOST, order("leave_match"));
    assert_eq!((&record(&play)["ending"], warnings(&play)), (&json!("abandoned"), vec!["cancelled_match"]));
}

#[test]
fn a_game_without_handlers_is_abandoned() {
    let endings: [fn(&mut Play) -> Event; 2] = [run_timer, |play| send(play, BO, order("leave_match"))];
    for end in endings {
        let mut play = running("race", &[HOST, BO]);
        assert!(end(&mut play).draw.is_none());
        assert_eq!(
            (&record(&play)["ending"], warnings(&play)),
            (&json!("abandoned"), vec!["cancelled_match"])
        );
    }
}

#[test]
fn every_ending_logs_the_secret() {
    let restore = |play: &mut Play| {
        play.submit_as_server(kernel::Command::Session(SessionCommand::Restored {})).unwrap()
    };
    type End = fn(&mut Play) -> Event;
    let endings: [(End, _, &[_]); 4] = [
        (|play| send(play, CY, a_move("open", json!({}))), "finished", &[]),
        (|play| send(play, HOST, order("cancel_match")), "cancelled", &["cancelled_match"]),
        (|play| send(play, HOST, order("close_session")), "closed", &["cancelled_match"]),
        (restore, "restored", &[]),
    ];
    for (end, ending, expected) in endings {
        let mut play = running("vault", &[CY, BO]);
        send(&mut play, CY, a_move("hide", json!({"word": "plum"})));
        assert_eq!(record(&play)["secret"], Value::Null);
        let ended = outcomes(&end(&mut play)).as_array().unwrap().last().unwrap().clone();
        let secret: Secret = serde_json::from_value(ended["secret"].clone()).unwrap();
        assert_eq!(
            (&ended["ending"], json!(Digest::of(secret.0))),
            (&json!(ending), record(&play)["secret_hash"].clone())
        );
        assert_eq!(warnings(&play), expected);
    }
}

#[test]
fn the_public_seed_does_not_give_the_deal() {
    let play = running("vault", &[HOST, BO]);
    let deck_of = |seed: crate::proof::fair::RollSeed| {
        let (mut deck, mut stream) = (Vec::from_iter(0..52), seed.stream());
        (1..52).rev().for_each(|last| deck.swap(last, stream.below(last as u64 + 1) as usize));
        json!(deck)
    };
    let seed = play.events.last().unwrap().roll_seed().unwrap();
    let secret = game(&play).referee().secret(game(&play).latest.as_ref().unwrap());
    assert_ne!(state(&play)["deck"], deck_of(seed));
    assert_eq!(state(&play)["deck"], deck_of(hiding::step_seed(secret, seed)));
}

#[test]
fn a_snapshot_hides_the_state_and_play_goes_on_from_it_or_from_the_log() {
    let mut play = running("vault", &[HOST, BO]);
    send(&mut play, HOST, a_move("hide", json!({"word": "persimmon"})));
    let saved = postcard::to_stdvec(&Snapshot::of(play.author.session())).unwrap();
    let secret = game(&play).referee().secret(game(&play).latest.as_ref().unwrap()).unwrap();
    let holds = |wanted: &[u8]| saved.windows(wanted.len()).any(|bytes| bytes == wanted);
    assert!(!holds(b"persimmon") && !holds(b"\"deck\"") && !holds(&secret.0));

    let snapshot: Snapshot = postcard::from_bytes(&saved).unwrap();
    let first = Session::replay_first(&play.events[0]).unwrap();
    let (mut replayed, mut outdated) = (first.clone(), Snapshot::of(play.author.session()));
    outdated.outdate(Some(<Matches as kernel::Listed>::any()));
    let mut upgrade = outdated.upgrade(first);
    for event in &play.events[1..] {
        replayed.replay(event).unwrap();
        upgrade.follow(event).unwrap();
    }
    let (events, expected) = (play.events.clone(), send(&mut play, BO, a_move("draw", json!({}))));
    for session in [snapshot.session().unwrap(), replayed, upgrade.finish()] {
        let author = Author::resume(session, Arc::new(signing_key()), StdRng::seed_from_u64(1));
        let mut resumed = Play { author, events: events.clone(), now: play.now };
        assert_eq!(send(&mut resumed, BO, a_move("draw", json!({}))), expected);
    }
}

#[test]
fn an_audit_runs_only_shipped_files_unasked() {
    let mut play = table();
    send(&mut play, HOST, json!({"type": "open_match", "game": "liars-dice"}));
    for (player, command) in
        [(HOST, "join_match"), (BO, "join_match"), (HOST, "begin_match"), (HOST, "cancel_match")]
    {
        send(&mut play, player, order(command));
    }
    audit_with(&Audit::new(), &play.events).unwrap();
    send(&mut play, HOST, json!({"type": "open_match", "game": "race"}));
    let Err(Error::Unreadable(reason)) = audit_with(&Audit::new().with_game("other"), &play.events) else {
        panic!()
    };
    assert!(reason.contains("--game race.logged.js"), "{reason}");
}
