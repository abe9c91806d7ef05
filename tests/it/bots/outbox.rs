//! Whatever fails, a post has one roll and one reply.

use std::fs;

use serde_json::json;

use super::forum::{BARRED_CATEGORY, BARRED_TOPIC, CLOSED_TOPIC, RESTRICTED_CATEGORY, Scene, Trouble};
use super::mock::Response;
use super::{assert_has, link_to, rolls};
use crate::client::{meddling, pass_on};
use crate::harness::{eventually, run};

fn error_500() -> Response {
    Response::Json(500, json!({"status": 500, "error": "Internal Server Error"}))
}

#[test]
fn replies_outlast_rate_limits_and_errors_and_keep_their_order() {
    let scene = Scene::start();
    let troubles =
        [Trouble::Before(Response::Limited(2)), Trouble::Before(error_500()), Trouble::After(error_500())];
    scene.forum.state().troubles.extend(troubles);
    let posts = ["mira", "bo"].map(|name| scene.post(name, "[roll]d6[/roll]", json!({})));
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (2, 2));
    let forum = scene.forum.state();
    let [first, second] = posts.map(|post| forum.replies_to(&post)[0]["id"].as_u64());
    assert!(first < second);
    assert_eq!((forum.troubles.len(), forum.calls_while_limited), (0, 0));
}

#[test]
fn a_refused_reply_waits_without_holding_up_others() {
    let scene = Scene::start();
    let refused = scene.post("mira", "[roll]d6[/roll]", json!({"topic_id": CLOSED_TOPIC}));
    scene.ask("bo", "[roll]d6[/roll]");
    scene.await_log("Something has gone wrong");
    assert_has(
        &run(&mut scene.command(&["--check"])).stdout,
        &["still wait for a reply", &refused["id"].to_string()],
    );
    scene.forum.state().closed_topic_reopened = true;
    scene.reply_to(&refused);
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (2, 2));
}

#[test]
fn a_post_waits_on_disk_while_the_server_is_down() {
    let mut scene = Scene::start();
    scene.server.kill();
    let post = scene.post("mira", "[roll]1d4[/roll]", json!({}));
    scene.await_log("cannot roll");
    // Neither an edit nor a deletion gets her out of it.
    scene.forum.state().edit(&post, "[roll]1d100[/roll]", 2);
    scene.forum.state().delete(&post);
    scene.restart(&["--poll", "0"]);
    scene.server.restart();
    assert_has(&scene.reply_to(&post), &["`1d4`"]);
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (1, 1));
}

#[test]
fn a_kill_between_the_roll_and_the_reply_loses_and_doubles_nothing() {
    let mut scene = Scene::start();
    for (round, (is_posted, is_deleted)) in
        [(false, false), (true, false), (false, true), (true, true)].into_iter().enumerate()
    {
        let trouble = if is_posted { Trouble::After } else { Trouble::Before };
        scene.forum.state().troubles.push_back(trouble(Response::Silence));
        let post = scene.post("mira", "[roll]1d1000[/roll]", json!({}));
        eventually("the bot is posting", || scene.forum.state().troubles.is_empty().then_some(()));
        scene.bot = None;
        let rolled = rolls(&scene.seat);
        if is_deleted {
            scene.forum.state().delete(&post);
            (0..6).for_each(|_| _ = scene.forum.state().add("bo", "Where did that go?", json!({})));
        }
        scene.restart(&["--poll", "0"]);
        assert_eq!((scene.settled_replies(), &rolls(&scene.seat)), (round + 1, &rolled));
        assert_has(&scene.reply_to(&post), &[rolled[round]["roll"]["text"].as_str().unwrap()]);
    }
}

#[test]
fn a_reveal_whose_answer_was_lost_tells_of_its_own_roll_and_of_no_other() {
    let mut scene = Scene::without_bot();
    // One more than the client's own retries, so that the bot must try again itself.
    let mut losses = 0..4;
    scene.seat.url = meddling(&scene.seat, move |table, key, command| {
        let is_lost = command["type"] == "reveal" && losses.next().is_some();
        let (status, text) = pass_on(table, key, command);
        if is_lost { (502, String::new()) } else { (status, text) }
    });
    scene.restart(&["--poll", "0", "--gm", "ana"]);
    scene.ask("bo", "[secret=Poison]1d4[/secret]");
    scene.ask("mira", "[secret=Listen]1d6[/secret]");
    let shown = scene.ask("ana", "[reveal][/reveal]");
    scene.await_log("cannot roll");
    assert_has(&shown, &["Listen", "for mira", "`1d6: "]);
    assert!(!shown.contains("Poison"), "{shown}");
}

#[test]
fn the_log_remembers_what_a_lost_data_folder_does_not() {
    let mut scene = Scene::start();
    let answered = scene.post("mira", "[roll]1d1000[/roll]", json!({}));
    scene.settled_replies();
    scene.forum.state().troubles.push_back(Trouble::Before(Response::Silence));
    let unanswered = scene.post("mira", "[roll]12d6>5[/roll]", json!({}));
    eventually("the bot is posting", || scene.forum.state().troubles.is_empty().then_some(()));
    scene.bot = None;
    fs::remove_dir_all(scene.file("bot")).unwrap();

    scene.restart(&["--poll", "0"]);
    [&answered, &unanswered].into_iter().for_each(|post| scene.deliver("post_created", post));
    let (replies, rolled) = (scene.settled_replies(), rolls(&scene.seat));
    assert_eq!((replies, rolled.len()), (2, 2));
    assert_has(&scene.reply_to(&unanswered), &[&link_to(&scene.seat, &rolled[1]), "\nNote: "]);
}

#[test]
fn polling_is_enough_alone_and_catches_up() {
    let mut scene = Scene::without_bot();
    let long_ago =
        json!({"created_at": "2020-03-01T10:00:00.000Z", "updated_at": "2020-03-01T10:00:00.000Z"});
    scene.forum.state().add("mira", "[roll]1d4[/roll]", long_ago);
    let mut polling = scene.command(&["--poll", "1"]);
    scene.restart_as(polling.env_remove("DISCOURSE_WEBHOOK_SECRET"));
    let post = scene.forum.state().add("mira", "[roll]1d6[/roll]", json!({}));
    scene.reply_to(&post);
    assert_eq!(scene.deliver_with(Some(""), "post_created", &json!({"post": post})), 401);

    // Several pages go by while the bot is away.
    scene.bot = None;
    let add = |raw: &str| scene.forum.state().add("bo", raw, json!({}));
    let (missed, edited) = (add("[roll]1d8[/roll]"), add("No dice yet."));
    scene.forum.state().edit(&edited, "[roll]1d10[/roll]", 1);
    (0..12).for_each(|_| _ = add("Talk."));
    let last = add("[roll]1d12[/roll]");
    scene.restart(&["--poll", "1"]);
    scene.reply_to(&last);
    scene.deliver("post_created", &missed);

    assert_has(&scene.reply_to(&edited), &["only a first version rolls"]);
    assert_eq!(scene.settled_replies(), 4);
    let rolled: Vec<_> = rolls(&scene.seat).iter().map(|roll| roll["command"]["expr"].clone()).collect();
    assert_eq!(rolled, ["1d6", "1d8", "1d12"]);
}

#[test]
fn a_post_that_the_bot_may_not_read_is_given_up_with_the_cause() {
    let mut scene = Scene::without_bot();
    scene.seat = scene.server.table_with(json!({"visibility": "private"})).join("dicebot");
    scene.restart(&["--poll", "0"]);
    scene.post("mira", "[roll]d6[/roll]", json!({"category_id": BARRED_CATEGORY, "topic_id": BARRED_TOPIC}));
    scene.await_log("may not read category 10, so nothing was rolled");
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (0, 0));
    // This topic was moved after its webhook was sent.
    scene.post("mira", "[roll]d6[/roll]", json!({"topic_id": BARRED_TOPIC}));
    scene.await_log("may not reply in topic 14");
    assert_eq!(scene.settled_replies(), 0);

    scene.forum.state().key_is_revoked = true;
    let posts = [6, RESTRICTED_CATEGORY]
        .map(|category| scene.post("mira", "[roll]d6[/roll]", json!({"category_id": category})));
    scene.await_log("key is invalid");
    scene.forum.state().key_is_revoked = false;
    posts.iter().for_each(|post| _ = scene.reply_to(post));
}

#[test]
fn the_bots_reply_is_found_behind_a_page_of_others() {
    let scene = Scene::start();
    scene.forum.state().troubles.push_back(Trouble::After(error_500()));
    let post = scene.forum.state().add("mira", "[roll]d6[/roll]", json!({}));
    (0..25).for_each(|_| {
        _ = scene.forum.state().add("bo", "Well?", json!({"reply_to_post_number": post["post_number"]}))
    });
    scene.deliver("post_created", &post);
    assert_eq!(scene.settled_replies(), 26);
}
