//! `astragal bot discourse --audit`, as a reader with no account runs it.

use std::process::Command;

use serde_json::{Value, json};

use super::forum::{RESTRICTED_CATEGORY, Scene, UNLISTED_TOPIC, seed_of};
use super::mock::Response;
use super::{assert_has, rolls, seatless_command};
use crate::harness::{astragal, get, run};

impl Scene {
    pub fn audit_command(&self, flags: &[&str]) -> Command {
        let mut command = seatless_command("discourse");
        command.args(["--audit", "--forum", &self.forum.url, "--session", &self.seat.url]).args(flags);
        command
    }

    /// The exit code, and the codes of the findings, of what is unchecked and of the notes.
    fn audit(&self, flags: &[&str]) -> Value {
        let ran = run(self.audit_command(flags).arg("--json"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        let codes = |list: &str| {
            let remarks = report[list].as_array().unwrap_or_else(|| panic!("{ran:?}"));
            remarks.iter().map(|remark| remark["code"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
        };
        json!([ran.code, codes("findings"), codes("unchecked"), codes("notes")])
    }

    /// With the bot's token, a roll for a new post as the bot would send it, but for `changes`.
    fn forge(&self, changes: Value) {
        let post = self.forum.state().add("mira", "[roll=Axe]1d20+5[/roll]", json!({}));
        let mut roll = json!({
            "type": "roll", "expr": "1d20+5", "label": "Axe", "for": "mira", "account": format!("127.0.0.1/{}", post["user_id"]),
            "source": format!("{}/p/{}", self.forum.url, post["id"]), "key": format!("discourse/127.0.0.1/{}/1", post["id"]),
            "client_seed": seed_of(&post),
        });
        let fields = roll.as_object_mut().unwrap();
        fields.extend(changes.as_object().cloned().unwrap());
        let key = fields.remove("key").unwrap();
        self.seat.send_once(key.as_str().unwrap(), roll).ok();
    }
}

#[test]
fn an_honest_game_passes_with_all_that_a_forum_does_to_it() {
    let mut scene = Scene::without_bot();
    scene.forum.state().add("mira", "[roll]1d4[/roll]", json!({"created_at": "2020-03-01T10:00:00.000Z"}));
    scene.restart(&["--poll", "0", "--gm", "ana"]);
    scene.ask(
        "mira",
        "[macro=axe]1D20 + 5[/macro] [roll=Axe]$axe[/roll] [amend]+2 Bless[/amend] [rol]d6[/rol]",
    );
    scene.ask(
        "mira",
        "[macro=axe]1d4[/macro] [roll]2d[/roll] [roll]$bow[/roll] [secret]1d20[/secret] [secret]d8[/secret]",
    );
    scene.ask("ana", "[reveal][/reveal]");
    let quoting = scene.post("bo", "[quote]Go.[/quote] [roll]3d6[/roll]", json!({}));
    scene.reply_to(&scene.post("bo", "[roll]d8[/roll]", json!({"topic_id": UNLISTED_TOPIC})));
    scene.forum.state().cut_quote(&quoting, "system", "[roll]3d6[/roll]");
    scene.forum.state().rename("mira", "mirabel");
    scene.host.roll("1d6");
    scene.settled_replies();
    scene.forum.state().read_troubles.extend([Response::Limited(1), Response::Json(502, json!({}))]);
    assert_eq!(scene.audit(&[]), json!([0, "", "", "secret secret refused refused"]));

    scene.forum.state().add("bo", "[roll]d12[/roll]", json!({"topic_id": UNLISTED_TOPIC}));
    assert_eq!(scene.audit(&[])[1], "never_rolled");
}

#[test]
fn whatever_the_bots_token_can_forge_is_found() {
    let mut scene = Scene::without_bot();
    for (changes, findings) in [
        (json!({}), ""),
        (json!({"account": null}), ""),
        (json!({"client_seed": "chosen"}), "wrong_seed"),
        (json!({"expr": "1d20+1"}), "wrong_expression"),
        (json!({"label": "Bow"}), "wrong_expression"),
        (json!({"for": "bo", "account": "127.0.0.1/99"}), "wrong_person"),
        (json!({"for": "bo", "account": null}), "wrong_person"),
        (json!({"key": "again"}), "not_from_a_tag never_rolled"),
        (json!({"source": null}), "no_post never_rolled"),
    ] {
        (scene.seat, scene.forum.state().posts) = (scene.server.table().join("dicebot"), Vec::new());
        scene.forge(changes.clone());
        assert_eq!(scene.audit(&[]), json!([u8::from(!findings.is_empty()), findings, "", ""]), "{changes}");
    }
}

#[test]
fn edits_deletions_and_tags_that_never_rolled_are_reported() {
    let scene = Scene::start();
    let [edited, quietly_edited, deleted] =
        ["1d4", "1d6", "1d8"].map(|expr| scene.post("mira", &format!("[roll]{expr}[/roll]"), json!({})));
    scene.settled_replies();
    let mut forum = scene.forum.state();
    forum.edit(&edited, "[roll]1d4+9[/roll]", 2);
    forum.edit(&quietly_edited, "Slowly. [roll]1d6[/roll]", 1);
    forum.delete(&deleted);
    forum.add("bo", "[roll]1d10[/roll] `[roll]1d12[/roll]`", json!({}));
    drop(forum);
    assert_eq!(scene.audit(&[]), json!([1, "edited deleted edited never_rolled", "", ""]));
}

#[test]
fn what_a_reader_cannot_see_or_know_is_listed_apart() {
    let mut scene = Scene::without_bot();
    scene.restart(&["--poll", "0", "--notation", "roll20"]);
    let post = scene.post("mira", "[roll]6d6>5[/roll]", json!({}));
    scene.settled_replies();
    assert_eq!(scene.audit(&[]), json!([2, "", "notation", ""]));
    assert_eq!(scene.audit(&["--notation", "roll20"])[0], 0);
    scene.forum.state().move_to(&post, RESTRICTED_CATEGORY);
    assert_eq!(scene.audit(&["--notation", "roll20"]), json!([2, "", "unseen", ""]));
    assert_eq!(run(&mut scene.command(&["--audit", "--notation", "roll20"])).code, 0);
    scene.forum.state().requires_login = true;
    let ran = run(&mut scene.audit_command(&[]));
    assert!(ran.code == 2 && ran.stderr.contains("cannot be read"), "{ran:?}");
}

#[test]
fn a_restore_excuses_one_random_seed() {
    let mut scene = Scene::start();
    scene.ask("mira", "[roll]1d4[/roll]");
    let backup = scene.file("backup");
    crate::operator::operate(&scene.server, &["backup", backup.to_str().unwrap()], 0, "");
    scene.server.kill();
    std::fs::rename(scene.server.data(), scene.file("lost")).unwrap();
    std::fs::create_dir(scene.server.data()).unwrap();
    std::fs::copy(scene.file("lost/key"), scene.server.data().join("key")).unwrap();
    crate::operator::operate(&scene.server, &["restore", backup.to_str().unwrap()], 0, "Restored");
    scene.server.restart();
    assert_has(&scene.ask("mira", "[roll]1d6[/roll]"), &["replaced the chain"]);
    assert_eq!(scene.audit(&[]), json!([2, "", "restored", "random_seed"]));
    assert_eq!(scene.audit(&["--allow-restores"]), json!([0, "", "", "random_seed restored"]));
    scene.forge(json!({"client_seed": "chosen"}));
    assert_eq!(scene.audit(&["--allow-restores"])[1], "wrong_seed");
}

/// Runs the commands of that section of the manual, and looks for the output that it shows.
#[test]
fn the_manual_leads_from_an_accusation_to_a_verdict() {
    let scene = Scene::start();
    for name in ["mira", "bo", "mira"] {
        scene.ask(name, "[roll]20d20[/roll]");
    }
    scene.forge(json!({"client_seed": "chosen"}));
    let (forged, server) = (rolls(&scene.seat).pop().unwrap(), &scene.server.url);
    std::fs::write(scene.file("server.pub"), get(&format!("{server}/v1/key")).text).unwrap();

    let (_, section) =
        include_str!("../../../docs/bots.md").split_once("\n## From an accusation to a verdict").unwrap();
    let section = section.split("\n## ").next().unwrap().replace("https://forum.example", &scene.forum.url);
    let mut codes = Vec::new();
    for block in section.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        let mut lines = block.lines().map(str::trim).filter(|line| !line.is_empty());
        let words = lines.next().unwrap().strip_prefix("$ astragal ").unwrap().split(' ');
        let words =
            words.take_while(|word| *word != ">").map(|word| word.replace("\"$SESSION\"", &scene.seat.url));
        let ran = run(astragal().current_dir(scene.server.folder.path()).args(words));
        lines.flat_map(|line| line.split('…')).for_each(|part| assert_has(&ran.stdout, &[part.trim()]));
        codes.push(ran.code);
    }
    assert_eq!((codes, &forged["seq"]), (vec![0, 0, 1], &json!(8)));
}
