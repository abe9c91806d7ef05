//! What rolls on a forum, and what the reply says.

use serde_json::json;

use super::forum::{RESTRICTED_CATEGORY, SECRET, Scene, seed_of};
use super::{assert_has, assert_opens_only_the_last_roll, link_to, outside_code, rolls};
use crate::harness::{astragal, eventually, get, must};

#[test]
fn a_post_gets_one_reply_that_anyone_can_check() {
    let scene = Scene::start();
    let raw = "I swing. [roll=Axe]1d20+5[/roll] [dice]3d6kh1![/dice] [roll 12d6>5] [wrap=dice]2D6[/wrap]\n\n\
        [quote=\"bo\"]\n[roll]1d4[/roll]\n[/quote]\n`[roll]1d4[/roll]`";
    let post = scene.post("mira", raw, json!({}));
    let (reply, rolled) = (scene.reply_to(&post), rolls(&scene.seat));

    let canonical: Vec<_> = rolled.iter().map(|roll| &roll["command"]["canonical"]).collect();
    assert_eq!(canonical, ["1d20+5", "3d6!kh1", "12d6>5", "2d6"]);
    assert_has(
        &reply,
        &["**mira**", "Axe: `1d20+5`", "`3d6kh1!`", "`3d6!kh1: ", "\nNote: ", "No earlier roll"],
    );
    for roll in &rolled {
        let total = format!("**{}**", roll["roll"]["totals"][0]);
        assert_has(&reply, &[roll["roll"]["text"].as_str().unwrap(), &total, &link_to(&scene.seat, roll)]);
        assert_eq!(roll["draw"]["client_seed"], seed_of(&post));
        assert_eq!(roll["command"]["for"], "mira");
        assert_eq!(roll["command"]["source"], format!("{}/p/{}", scene.forum.url, post["id"]));
    }
    assert_eq!(rolled[0]["command"]["label"], "Axe");

    assert_has(&scene.ask("bo", "[roll]d6[/roll]"), &["No earlier roll"]);
    let again = scene.ask("mira", "[roll]d6[/roll]");
    assert!(
        again.contains("Previous roll: ") && again.ends_with(&link_to(&scene.seat, &rolled[3])),
        "{again}"
    );
    must(astragal().args(["audit", &scene.seat.url]));
}

#[test]
fn a_post_from_the_rich_editor_rolls_and_a_slip_is_answered() {
    let scene = Scene::start();
    let raw = r"\[roll\]1d20+5\[/roll\] \[roll=Axe\]2d6\*2\[/roll\] \[roll 2d6\] [wrap=dice]2d6\*2[/wrap] `[roll d4]`";
    let post = scene.post("mira", raw, json!({}));
    assert_has(&scene.reply_to(&post), &["Axe: `2d6*2`"]);
    let rolled = rolls(&scene.seat);
    let canonical: Vec<_> = rolled.iter().map(|roll| &roll["command"]["canonical"]).collect();
    assert_eq!(canonical, ["1d20+5", "2d6*2", "2d6", "2d6*2"]);
    assert_eq!(rolled[0]["draw"]["client_seed"], seed_of(&post));

    assert_has(&scene.ask("mira", r"\[rol\]1d20\[/rol\]"), &["`[rol]`", "write it as `[roll]1d20+5[/roll]`"]);
    assert_eq!(rolls(&scene.seat).len(), 4);
}

#[test]
fn only_a_signed_webhook_is_heard() {
    let scene = Scene::start();
    let post = scene.forum.state().add("mira", "[roll]d6[/roll]", json!({}));
    for secret in [Some("another secret"), Some(""), None] {
        assert_eq!(scene.deliver_with(secret, "post_created", &json!({"post": post})), 401);
    }
    assert_eq!(scene.deliver_with(Some(SECRET), "ping", &json!({"ping": "OK"})), 200);
    assert_eq!(scene.deliver_with(Some(SECRET), "post_created", &json!({"post": "none"})), 400);
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (0, 0));
    scene.deliver("post_created", &post);
    assert_eq!((scene.settled_replies(), rolls(&scene.seat).len()), (1, 1));
}

#[test]
fn nothing_makes_a_post_roll_again_or_takes_its_roll_away() {
    let mut scene = Scene::start();
    let post = scene.post("mira", "I sneak. [roll]1d20[/roll]", json!({}));
    let (reply, first) = (scene.reply_to(&post), rolls(&scene.seat));

    (0..3).for_each(|_| scene.deliver("post_created", &post));
    let prose = scene.post("mira", "I wait.", json!({}));
    for (post, raw, version) in [
        (&post, "I sneak, slowly. [roll]1d20[/roll]", 1),
        (&post, "[roll]1d4[/roll] I sneak. [roll]1d20+9[/roll]", 2),
        (&prose, "I wait. [roll]1d20[/roll]", 1),
    ] {
        let edited = scene.forum.state().edit(post, raw, version);
        // Nothing signs the event's name.
        ["post_edited", "post_created"].iter().for_each(|event| scene.deliver(event, &edited));
    }
    scene.settled_replies();
    scene.restart(&["--poll", "1"]);
    scene.deliver("post_created", &post);
    scene.await_poll();
    let deleted = scene.forum.state().delete(&post);
    scene.deliver("post_destroyed", &deleted);
    scene.deliver("post_recovered", &post);

    assert_eq!(
        (scene.settled_replies(), scene.reply_to(&post), rolls(&scene.seat)),
        (1, reply, first.clone())
    );
    // A new post is a new roll, and it points at the one that was deleted.
    assert_has(&scene.ask("mira", "I sneak. [roll]1d20[/roll]"), &[&link_to(&scene.seat, &first[0])]);
    let nonces: Vec<_> = rolls(&scene.seat).iter().map(|roll| roll["draw"]["nonce"].clone()).collect();
    assert_eq!(nonces, [1, 2]);
}

#[test]
fn a_first_version_rolls_even_if_an_edit_arrives_before_it() {
    let scene = Scene::start();
    let post = scene.forum.state().add("mira", "[roll]1d4[/roll]", json!({}));
    let edited = scene.forum.state().edit(&post, "[roll]1d100[/roll]", 1);
    scene.deliver("post_edited", &edited);
    scene.deliver("post_created", &post);
    assert_has(&scene.reply_to(&post), &["`1d4`"]);
    assert_eq!(rolls(&scene.seat).len(), 1);
}

#[test]
fn private_words_and_the_bots_own_stay_out_of_the_log() {
    let scene = Scene::start();
    let (raw, size) = ("[roll=Poison the duke]1d20[/roll] [macro=plot]1d4[/macro]", scene.seat.size());
    scene.post("mira", raw, json!({"topic_archetype": "private_message", "category_id": null}));
    scene.post("mira", raw, json!({"post_type": 4}));
    scene.post("DiceBot", raw, json!({}));
    let restricted = scene.post("mira", raw, json!({"category_id": RESTRICTED_CATEGORY}));
    assert_has(&scene.reply_to(&restricted), &["this category is restricted"]);
    assert_eq!((scene.settled_replies(), scene.seat.size()), (1, size));
}

#[test]
fn macros_and_amendments_are_personal() {
    let scene = Scene::start();
    assert_has(&scene.ask("mira", "[macro=hit]1d1+5[/macro] [roll]$hit[/roll]"), &["**defined**", "**6**"]);
    let roll = &rolls(&scene.seat)[0]["seq"];
    let others =
        scene.ask("bo", &format!("[roll]$hit[/roll] [amend]+1 mine[/amend] [amend={roll}]-5 spite[/amend]"));
    assert_eq!(others.matches("**refused**").count(), 3, "{others}");

    scene.ask("bo", "[roll]d6[/roll]");
    assert_has(
        &scene.ask("mira", "[amend]+2 forgot Bless[/amend]"),
        &["**8**", &format!("roll of event {roll} ")],
    );
    let later = scene.ask(
        "mira",
        &format!("[roll]d6[/roll] [amend={roll}]-1 Bane[/amend] [macro=hit][/macro] [roll $hit]"),
    );
    assert_has(&later, &["**7**", "**removed**", "`$hit` → **refused**"]);
    assert_eq!(rolls(&scene.seat).len(), 3);
}

#[test]
fn bad_and_hostile_rolls_get_a_harmless_answer() {
    let scene = Scene::start();
    let size = scene.seat.size();
    let suggestion = scene.seat.send(json!({"type": "roll", "expr": "4d6rr1"})).json["suggestion"].clone();
    let reply = scene.ask(
        "mira",
        "[roll]4d6rr1[/roll] [roll]40000000d12[/roll] [roll]2d4r<5[/roll] [roll]3d(2-2)[/roll] [roll]d6",
    );
    assert_has(&reply, &[suggestion.as_str().unwrap(), "this tag has no `[/roll]`"]);
    assert_eq!((reply.matches("**refused**").count(), scene.seat.size()), (5, size), "{reply}");

    let reply =
        scene.ask("mira", "[roll=@all <b>]1d8 # wake up @here `x` @staff[/roll] [roll]1/(1d1-1)[/roll]");
    assert_has(&reply, &["@here", "**failed**", "divides by zero"]);
    assert!(!outside_code(&reply).contains(['@', '<']), "{reply}");

    let reply = scene.ask("mira", &"[roll]450d90[/roll]".repeat(24));
    rolls(&scene.seat)[2..].iter().for_each(|roll| assert_has(&reply, &[&link_to(&scene.seat, roll)]));
}

#[test]
fn a_reply_in_a_private_session_opens_its_own_roll_and_no_other() {
    let mut scene = Scene::without_bot();
    scene.seat = scene.server.table_with(json!({"visibility": "private"})).join("dicebot");
    assert!(!must(&mut scene.command(&["--check"])).contains("read-only token"));
    scene.restart(&["--poll", "0"]);
    scene.ask("mira", "[roll=Secret]d6[/roll]");
    assert_opens_only_the_last_roll(&scene.ask("mira", "[roll]d6[/roll]"), &scene.seat);
}

#[test]
fn a_renamed_account_stays_one_person_and_its_old_name_starts_afresh() {
    let scene = Scene::start();
    // As a bot rolled before it gave accounts.
    scene.seat.send(json!({"type": "roll", "expr": "1d1", "for": "Mira"})).ok();
    assert_has(&scene.ask("mira", "[amend]+1 Bless[/amend] [roll]2d1[/roll]"), &["**2**", "Previous roll"]);
    scene.forum.state().rename("mira", "mirabel");
    assert_has(
        &scene.ask("mira", "[amend]+1 mine[/amend] [roll]3d1[/roll]"),
        &["**refused**", "No earlier roll"],
    );
    let reply = scene.ask("mirabel", "[amend]+5 Bless[/amend] [roll]4d1[/roll]");
    assert_has(&reply, &["**7**", &link_to(&scene.seat, &rolls(&scene.seat)[1]), "Witnessed by nobody"]);

    let page = get(reply.split(['(', ')']).find(|part| part.contains("/players/")).unwrap()).text;
    assert_has(&page, &["mirabel", "3 rolls", "1d1", "2d1", "4d1"]);
    assert!(!page.contains("3d1:"), "{page}");
}

#[test]
fn a_post_that_only_discourse_edited_rolls_by_its_first_text() {
    let mut scene = Scene::without_bot();
    scene.restart(&["--poll", "1"]);
    let raw = "[quote=\"bo\"]\nYour turn.\n[/quote]\n[roll]1d20[/roll]";
    let edited = |editor: &str| {
        let mut forum = scene.forum.state();
        let post = forum.add("mira", raw, json!({}));
        forum.cut_quote(&post, editor, "[roll]1d20[/roll]")
    };
    let post = edited("system");
    assert_has(&scene.reply_to(&post), &["`1d20` → **"]);
    assert_eq!(
        rolls(&scene.seat)[0]["draw"]["client_seed"],
        seed_of(&json!({"id": post["id"], "created_at": post["created_at"], "raw": raw}))
    );
    assert_has(&scene.reply_to(&edited("mira")), &["only a first version rolls"]);
    scene.forum.state().hides_history = true;
    assert_has(&scene.reply_to(&edited("system")), &["`1d20` → **"]);
}

#[test]
fn a_secret_roll_goes_to_the_game_master_alone_who_can_reveal_it() {
    let mut scene = Scene::start();
    assert_has(&scene.ask("mira", "[secret]1d20[/secret]"), &["**refused**", "`--gm`"]);
    scene.restart(&["--poll", "0", "--gm", "@Ana"]);
    let reply = scene.ask("mira", "[macro=ear]1d99999[/macro] [secret=Listen]$ear[/secret]");
    let message = eventually("the game master is told", || scene.forum.state().messages.pop());
    let (sealed, told) = (rolls(&scene.seat).remove(0), message["raw"].as_str().unwrap());
    assert_eq!((&message["target_recipients"], &sealed["command"]["for"]), (&json!("Ana"), &json!("mira")));
    assert_has(&reply, &["**sealed**", &link_to(&scene.seat, &sealed)]);

    scene.restart(&["--poll", "0", "--gm", "ana"]);
    assert_has(&scene.ask("mira", "[reveal][/reveal]"), &["only the game master"]);
    assert_has(&scene.ask("ana", "[reveal]2[/reveal] [reveal]999[/reveal]"), &["of event 2", "of event 999"]);
    let shown = scene.ask("ana", &format!("[reveal]{}[/reveal]", sealed["seq"]));
    let total = format!("**{}**", rolls(&scene.seat)[1]["roll"]["totals"][0]);
    assert!(!reply.contains(&total), "{reply}");
    [told, &shown].iter().for_each(|text| assert_has(text, &["Listen", "mira", &total]));
    assert_has(&scene.ask("mira", "[amend]+2 Bless[/amend]"), &["amended by `+2`"]);
    assert_has(&scene.ask("ana", "[reveal][/reveal]"), &["no secret roll is still closed"]);
}
