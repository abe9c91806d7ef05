//! Both bots in a session that requires a witness.

use serde_json::json;

use super::discord::{self, interaction};
use super::forum::{Scene, seed_of};
use super::{assert_has, rolls, sha256};
use crate::harness::{WitnessProgram, astragal, eventually, get, must};

#[test]
fn a_forums_rolls_name_their_witness_and_wait_for_it() {
    let mut scene = Scene::without_bot();
    let flags = ["--poll", "0", "--gm", "ana"];
    scene.restart(&flags);
    scene.ask("mira", "[roll]d4[/roll]");
    let bo = scene.host.join("bo");
    // The change comes while the bot is away, so only its data folder can tell.
    scene.settled_replies();
    scene.bot = None;
    let mut witness = WitnessProgram::required(&scene.host, &bo);
    scene.restart(&flags);
    let named = format!("Witnessed by bo (key {})", &witness.key[..8]);

    let first = scene.post("mira", "[roll]d6[/roll] [roll]d8[/roll]", json!({}));
    let reply = scene.reply_to(&first);
    assert_eq!(
        (reply.matches("so this roll has a random seed").count(), reply.matches(&named).count()),
        (2, 1),
        "{reply}"
    );

    witness.kill();
    eventually("the witness is away", || bo.present().is_empty().then_some(()));
    let second = scene.post("mira", "[roll]d10[/roll] [secret]1d99999[/secret]", json!({}));
    scene.await_log("witness_away");
    assert_has(&must(&mut scene.command(&["--check"])), &["is away, so rolls will wait"]);
    scene.restart(&flags);
    witness.restart(&[&bo], &[]);
    let reply = scene.reply_to(&second);
    assert!(reply.contains(&named) && !reply.contains("random seed"), "{reply}");
    let told = eventually("the game master is told", || scene.forum.state().messages.pop());
    assert_has(&scene.ask("ana", "[reveal][/reveal]"), &[&named]);

    let rolled = rolls(&scene.seat);
    assert_has(told["raw"].as_str().unwrap(), &[&format!("**{}**", rolled[5]["roll"]["totals"][0])]);
    assert_eq!(
        [(1, &first), (2, &first), (3, &second)]
            .map(|(at, post)| rolled[at]["draw"]["client_seed"] == seed_of(post)),
        [false, false, true]
    );
    must(astragal().args(["audit", &scene.seat.url, "--witness", &witness.key]));
    let audit = must(&mut scene.audit_command(&[]));
    assert_eq!(
        audit.matches("rightly random after a change of the required witnesses").count(),
        2,
        "{audit}"
    );

    let (page, name) =
        (scene.seat.url.replace("/v1/", "/") + "/players/2?for=mira", &named["Witnessed by ".len()..]);
    assert_eq!(
        [get(&page).text, scene.seat.get("/rolls.csv").text].map(|text| text.matches(name).count()),
        [4, 4]
    );
}

#[test]
fn a_chats_rolls_name_their_witness_and_wait_for_it() {
    let mut scene = discord::Scene::start();
    assert_has(&scene.ask("mira", "roll", json!({"expr": "d4"})), &["Witnessed by nobody"]);
    let bo = scene.host.join("bo");
    let mut witness = WitnessProgram::required(&scene.host, &bo);
    assert_has(&scene.ask("mira", "roll", json!({"expr": "d6"})), &["has a random seed", "Witnessed by bo"]);

    witness.kill();
    eventually("the witness is away", || bo.present().is_empty().then_some(()));
    let waiting = scene.begin(&interaction(7, "mira", "roll", json!({"expr": "d8"})));
    assert_has(&scene.ask("bo", "odds", json!({"expr": "d2"})), &["mean 1.5"]);
    scene.restart(|command| command);
    witness.restart(&[&bo], &[]);
    let rolled = eventually("it is rolled", || rolls(&scene.seat).get(2).cloned());
    assert_eq!(rolled["draw"]["client_seed"], sha256("astragal/discord/v1\n7"));
    // The restart may fill in the earlier replies again.
    let reply = eventually("it is answered", || {
        Some(scene.content(waiting.clone())).filter(|reply| reply.contains("`d8`"))
    });
    assert!(reply.contains("Witnessed by bo") && !reply.contains("random seed"), "{reply}");
}
