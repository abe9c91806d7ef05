//! The Discourse bot's config file, its `--setup` and `--check`, and its errors at the start.

use std::fs;

use serde_json::json;

use super::forum::{API_KEY, CLOSED_TOPIC, RESTRICTED_CATEGORY, Scene};
use super::{assert_has, rolls, seatless_command};
use crate::harness::{Server, Table, must, run};

/// A session of its own, and its entry in the config file.
fn entry(scene: &Scene, visibility: &str, settings: &str) -> (Table, String) {
    let seat = scene.server.table_with(json!({"visibility": visibility})).join("dicebot");
    fs::write(scene.file(seat.id()), &seat.token).unwrap();
    let entry = format!("[[session]]\nurl = {:?}\ntoken_file = {:?}\n{settings}\n", seat.url, seat.id());
    (seat, entry)
}

fn config(scene: &Scene, text: &str) -> String {
    fs::write(scene.file("bot.toml"), text).unwrap();
    format!("--config={}", scene.file("bot.toml").display())
}

#[test]
fn a_post_rolls_in_the_session_of_its_topic_or_else_its_category() {
    let mut scene = Scene::without_bot();
    let (by_topic, first) = entry(&scene, "public", "topics = [50, 51]\nnotation = 'de'\nrounding = 'ceil'");
    let (by_category, second) =
        entry(&scene, "unlisted", &format!("categories = [7, {RESTRICTED_CATEGORY}]"));
    scene.restart(&["--poll", "0", &config(&scene, &(first + &second))]);

    let ask = |topic: u64, category: u64, raw| {
        scene.reply_to(&scene.post("mira", raw, json!({"topic_id": topic, "category_id": category})))
    };
    assert_has(&ask(50, 7, "[roll]3w1/2[/roll]"), &["**2**"]);
    assert_has(&ask(51, RESTRICTED_CATEGORY, "[roll]d6[/roll]"), &["this category is restricted"]);
    ask(52, 7, "[roll]d6[/roll]");
    ask(53, RESTRICTED_CATEGORY, "[roll]d6[/roll]");
    ask(54, 6, "[roll]d6[/roll]");
    assert_eq!([&by_topic, &by_category, &scene.seat].map(|table| rolls(table).len()), [1, 2, 1]);
}

#[test]
fn rolls_and_macros_are_read_in_the_notation_of_their_place() {
    let mut scene = Scene::without_bot();
    let places = [
        (50, "roll20", r"\[\[3d1>1\]\]"),
        (51, "foundry", r"/r 3d1cs>=1\[fire\]"),
        (52, "rolisteam", r"3d1c\[>0\]"),
    ];
    let entries = places.map(|(topic, notation, _)| {
        entry(&scene, "public", &format!("topics = [{topic}]\nnotation = '{notation}'")).1
    });
    scene.restart(&["--poll", "0", "--notation", "avrae", &config(&scene, &entries.concat())]);
    for (topic, notation, expr) in places.into_iter().chain([(53, "avrae", "!r 1d1mi3 Axe")]) {
        let raw = format!(r"\[roll\]{expr}\[/roll\] \[macro=it\]{expr}\[/macro\] \[roll $it\]");
        let reply = scene.reply_to(&scene.post("mira", &raw, json!({"topic_id": topic})));
        assert_eq!(reply.matches("**3**").count(), 2, "{notation}: {reply}");
    }
}

#[test]
fn a_forum_that_requires_a_login_rolls_only_in_a_session_that_keeps_its_secrets() {
    let mut scene = Scene::without_bot();
    scene.forum.state().requires_login = true;
    let (public, first) = entry(&scene, "public", "categories = [7]");
    let (private, second) = entry(&scene, "private", "categories = [8]");
    let config = config(&scene, &(first + &second));
    let ran = run(&mut scene.command(&["--check", &config]));
    assert_has(
        &ran.stdout,
        &[
            "a login to read category 7 and its session is public",
            "a login to read the rest of the forum and its session is unlisted",
            "the bot can see category 8",
            "not ready",
        ],
    );

    scene.restart(&["--poll", "0", &config]);
    let ask =
        |category| scene.reply_to(&scene.post("mira", "[roll]d6[/roll]", json!({"category_id": category})));
    for category in [Some(6), Some(7), None] {
        assert_has(&ask(category), &["this category is restricted"]);
    }
    ask(Some(8));
    assert_eq!([&scene.seat, &public, &private].map(|table| rolls(table).len()), [0, 0, 1]);
}

#[test]
fn check_says_what_is_wrong_and_changes_nothing() {
    let scene = Scene::without_bot();
    let size = scene.seat.size();
    let sound = must(&mut scene.command(&["--check"]));
    assert_has(&sound, &["knows the bot as dicebot", "--public-url", "The bot is ready."]);

    let (_, entry) =
        entry(&scene, "public", &format!("topics = [{CLOSED_TOPIC}]\ncategories = [{RESTRICTED_CATEGORY}]"));
    let mut faulty = scene.command(&["--check", &config(&scene, &entry)]);
    let ran = run(faulty.env("ASTRAGAL_TOKEN", "player2_wrong"));
    assert_has(
        &ran.stdout,
        &["check ASTRAGAL_TOKEN", "closed to the bot", "its session is public", "not ready"],
    );
    assert_eq!(ran.code, 1);
    for (key, finding) in [("wrong", "DISCOURSE_API_KEY is not a key"), ("", "set DISCOURSE_API_KEY")] {
        let ran = run(scene.command(&["--check"]).env("DISCOURSE_API_KEY", key));
        assert!(ran.code == 1 && ran.stdout.contains(finding), "{ran:?}");
    }
    assert_eq!(
        (scene.seat.size(), scene.forum.state().posts.len(), scene.file("bot").exists()),
        (size, 0, false)
    );
}

#[test]
fn a_bot_that_cannot_work_does_not_start() {
    let scene = Scene::start();
    let url = format!("[[session]]\nurl = {:?}\n", scene.seat.url);
    for (text, cause) in [
        (format!("{url}topic = [1]"), "unknown field `topic`"),
        (format!("{url}topics = [1]\n{url}topics = [1]"), "topic 1 is given two sessions"),
        (format!("{url}topics = [1]\nnotation = 'roll-20'"), "no such notation"),
        (format!("{url}topics = [1]"), "another bot is using it"),
    ] {
        let ran = run(&mut scene.command(&[&config(&scene, &text)]));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn setup_opens_a_session_once_and_the_bot_then_needs_no_token() {
    let mut scene = Scene::without_bot();
    scene.server = Server::with_flags(&["--public-url", "https://dice.example"]);
    let (forum, data) = (scene.forum.url.clone(), scene.file("bot"));
    let command = |flags: &[&str]| {
        let mut command = seatless_command("discourse");
        command
            .args(["--forum", &forum, "--gm", "ana", "--data"])
            .arg(&data)
            .args(flags)
            .env("DISCOURSE_API_KEY", API_KEY);
        command
    };
    assert_has(&run(&mut command(&[])).stderr, &["run with --setup first"]);
    let mut setup = command(&["--setup", "--server", &scene.server.url, "--name", "The Salt Road"]);
    assert_has(&run(&mut setup).stderr, &["set ASTRAGAL_CREATION_TOKEN"]);
    let said = must(setup.env("ASTRAGAL_CREATION_TOKEN", scene.server.token("create")));
    assert_has(
        &said,
        &["\"The Salt Road\", as \"dicebot\"", "secret rolls go to ana", "What is left to do", "--gm ana"],
    );
    assert_eq!(must(&mut setup), said);
    for name in ["host.token", "bot.token", "webhook.secret"] {
        let path = data.join(format!("discourse-{name}"));
        assert!(!said.contains(fs::read_to_string(&path).unwrap().trim()));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    }

    scene.restart_as(&mut command(&["--poll", "1"]));
    let post = scene.forum.state().add("mira", "[roll]1d6[/roll]", json!({}));
    assert_has(&scene.reply_to(&post), &["https://dice.example/sessions/"]);
    assert_has(&must(&mut command(&["--audit"])), &["agree on 1 roll", "(pinned)"]);
}

#[test]
fn setup_seats_the_bot_in_a_session_that_exists() {
    let mut scene = Scene::without_bot();
    scene.seat = scene.server.table().join("bo");
    assert_has(&run(&mut scene.command(&["--setup"])).stderr, &["only the host's token"]);
    let said = must(
        scene.command(&["--setup"]).env("ASTRAGAL_TOKEN", scene.seat.created["token"].as_str().unwrap()),
    );
    assert_has(&said, &[&scene.seat.url, "as \"dicebot\""]);
}
