//! The Discord bot, and a mock of Discord's API.

use std::collections::VecDeque;
use std::process::Command;

use ed25519_dalek::{Signer, SigningKey};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::mock::{Call, Mock, Response, Service};
use super::{
    Bot, assert_has, assert_opens_only_the_last_roll, bot_command, link_to, outside_code, rolls,
    seatless_command, sha256,
};
use crate::harness::{Reply, Server, Table, eventually, must, request, run};

const APPLICATION: &str = "775799577604522054";

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

#[derive(Default)]
struct Discord {
    commands: Vec<Value>,
    /// The message put in place of the last deferral.
    edit: Option<Value>,
    troubles: VecDeque<Response>,
    /// Each other message, with the path that it was posted to.
    posted: Vec<(String, Value)>,
    is_new: bool,
    /// The calls that Discord would hold against the bot.
    refusals: usize,
}

impl Discord {
    fn post(&mut self, call: Call) -> Value {
        assert_eq!(call.body["allowed_mentions"], json!({"parse": []}));
        self.posted.push((call.line, call.body.clone()));
        call.body
    }
}

impl Service for Discord {
    fn answer(&mut self, call: Call) -> Response {
        let agent = call.headers["user-agent"].strip_prefix("DiscordBot (https://");
        if !agent.is_some_and(|rest| rest.split_once(')').is_some_and(|(library, _)| library.contains(", ")))
        {
            return Response::Json(
                403,
                json!({"message": "Cloudflare is blocking your request", "code": 40333}),
            );
        }
        let is_authorised = call.headers.get("authorization").is_some_and(|value| value == "Bot a-bot-token");
        let body = match call.line.replace(APPLICATION, "ID").as_str() {
            "PATCH /webhooks/ID/a-token/messages/@original" => match self.troubles.pop_front() {
                Some(trouble) => return trouble,
                None => self.edit.insert(call.body).clone(),
            },
            "GET /webhooks/ID/a-token/messages/@original" => json!({"id": "1"}),
            "POST /webhooks/ID/a-token" => self.post(call),
            line if line.contains("/webhooks/") => {
                self.refusals += 1;
                return Response::Json(404, json!({"message": "Unknown Webhook", "code": 10015}));
            }
            _ if !is_authorised => {
                return Response::Json(401, json!({"message": "401: Unauthorized", "code": 0}));
            }
            "GET /applications/@me" => json!({
                "id": APPLICATION,
                "verify_key": const_hex::encode(key().verifying_key()),
                "interactions_endpoint_url": (!self.is_new).then_some("https://bot.example/"),
            }),
            "GET /applications/ID/commands" => self.commands.clone().into(),
            "POST /applications/ID/commands" => {
                if let Some(trouble) = self.troubles.pop_front() {
                    return trouble;
                }
                self.commands.retain(|command| command["name"] != call.body["name"]);
                self.commands.push(call.body.clone());
                call.body
            }
            "POST /users/@me/channels" => {
                json!({"id": format!("9{}", call.body["recipient_id"].as_str().unwrap())})
            }
            line if line.starts_with("POST /channels/")
                && call.body["nonce"].as_str().unwrap().len() <= 25 =>
            {
                self.post(call)
            }
            _ => return Response::Json(404, json!({"message": "404: Not Found", "code": 0})),
        };
        Response::Json(200, body)
    }
}

pub struct Scene {
    bot: Bot,
    server: Server,
    pub host: Table,
    pub seat: Table,
    discord: Mock<Discord>,
}

fn command(seat: &Table, discord: &Mock<Discord>, server: &Server) -> Command {
    let mut command = bot_command("discord", seat);
    command.arg("--data").arg(server.folder.path().join("bot"));
    command.args(["--api", &discord.url]).env("DISCORD_PUBLIC_KEY", const_hex::encode(key().verifying_key()));
    command
}

fn user_id(username: &str) -> String {
    u64::from_str_radix(&sha256(username)[..14], 16).unwrap().to_string()
}

pub fn interaction(id: u64, username: &str, name: &str, options: Value) -> Value {
    let option = |(name, value): (&String, &Value)| {
        let kind = match value {
            Value::String(_) => 3,
            Value::Number(_) => 4,
            _ => 5,
        };
        json!({"name": name, "type": kind, "value": value})
    };
    let options: Vec<_> = options.as_object().unwrap().iter().map(option).collect();
    json!({
        "type": 2, "id": id.to_string(), "application_id": APPLICATION, "token": "a-token", "version": 1,
        "guild_id": "290926798626357999", "channel_id": "645027906669510667", "locale": "en-GB",
        "context": 0, "authorizing_integration_owners": {"0": "290926798626357999"},
        "member": {"nick": "The GM", "user": {"id": user_id(username), "username": username}},
        "data": {"id": "771825006014889984", "type": 1, "name": name, "options": options},
    })
}

impl Scene {
    pub fn start() -> Self {
        Self::with("unlisted", &[])
    }

    fn with(visibility: &str, flags: &[&str]) -> Self {
        let (server, discord) = (Server::start(), Mock::start(Discord::default()));
        let host = server.table_with(json!({"visibility": visibility}));
        let seat = host.join("dicebot");
        Self {
            bot: Bot::start(
                command(&seat, &discord, &server).args(flags),
                &server.folder.path().join("bot.log"),
            ),
            server,
            host,
            seat,
            discord,
        }
    }

    fn command(&self) -> Command {
        command(&self.seat, &self.discord, &self.server)
    }

    /// `kill -9`, and a new bot.
    pub fn restart(&mut self, change: impl FnOnce(&mut Command) -> &mut Command) {
        self.bot.child.kill().and_then(|()| self.bot.child.wait()).ok();
        self.bot = Bot::start(change(&mut self.command()), &self.server.folder.path().join("bot.log"));
    }

    /// The bot's first response.
    pub fn begin(&self, interaction: &Value) -> Value {
        self.send_as(&key(), 0, interaction).ok()
    }

    /// Waits for a message that is no interaction's own reply, and gives its path and its text.
    fn posted(&self) -> (String, String) {
        let (line, message) = eventually("a message is posted", || self.discord.state().posted.pop());
        (line, message["content"].as_str().unwrap().to_owned())
    }

    fn send_as(&self, key: &SigningKey, seconds_ago: i64, body: &Value) -> Reply {
        let (timestamp, body) = ((Timestamp::now().as_second() - seconds_ago).to_string(), body.to_string());
        let signature = const_hex::encode(key.sign(format!("{timestamp}{body}").as_bytes()).to_bytes());
        let headers = [("X-Signature-Ed25519", &*signature), ("X-Signature-Timestamp", &timestamp)];
        request("POST", &self.bot.url, &headers, body.as_bytes()).unwrap()
    }

    /// The text that the channel ends up seeing. On a slow machine any reply may be deferred.
    pub fn content(&self, response: Value) -> String {
        let message = match response["type"].as_u64() {
            Some(4) => response["data"].clone(),
            Some(5) => eventually("the reply is filled in", || self.discord.state().edit.take()),
            _ => panic!("{response}"),
        };
        let content = message["content"].as_str().unwrap();
        assert_eq!(message["allowed_mentions"], json!({"parse": []}));
        assert!(content.encode_utf16().count() <= 2_000, "{content}");
        content.to_owned()
    }

    fn send(&self, interaction: &Value) -> String {
        self.content(self.send_as(&key(), 0, interaction).ok())
    }

    pub fn ask(&self, username: &str, name: &str, options: Value) -> String {
        self.send(&interaction(rand::random(), username, name, options))
    }
}

/// A bot in this seat answers one roll. Gives what the channel sees, and what the operator does.
pub fn reply_and_log(seat: &Table) -> (String, String) {
    let (server, discord) = (Server::unstarted(&[]), Mock::start(Discord::default()));
    let log = server.folder.path().join("bot.log");
    let command = || {
        let mut command = command(seat, &discord, &server);
        command.env("DISCORD_BOT_TOKEN", "a-bot-token").env("ASTRAGAL_LOG", "astragal=trace");
        command
    };
    let (bot, checked) = (Bot::start(&mut command(), &log), run(command().arg("--check")));
    let scene = Scene { bot, server, host: seat.clone(), seat: seat.clone(), discord };
    let reply = scene.ask("mira", "roll", json!({"expr": "d6"}));
    (reply, std::fs::read_to_string(log).unwrap() + &checked.stdout + &checked.stderr)
}

#[test]
fn only_a_signed_and_fresh_request_is_heard() {
    let scene = Scene::start();
    let (ping, roll) = (json!({"type": 1}), interaction(1, "mira", "roll", json!({"expr": "d6"})));
    assert_eq!(scene.send_as(&key(), 0, &ping).ok(), ping);
    for body in [&ping, &roll] {
        for (key, seconds_ago) in [(SigningKey::from_bytes(&[8; 32]), 0), (key(), 3_600), (key(), -3_600)] {
            assert_eq!(scene.send_as(&key, seconds_ago, body).status, 401);
        }
        assert_eq!(request("POST", &scene.bot.url, &[], body.to_string().as_bytes()).unwrap().status, 401);
    }
    assert_eq!(scene.send_as(&key(), 0, &json!({"type": 2})).status, 400);
    assert_eq!(rolls(&scene.seat).len(), 0);
}

#[test]
fn someone_who_installed_the_application_for_themselves_is_refused() {
    let scene = Scene::start();
    let size = scene.seat.size();
    for name in ["roll", "odds", "macro"] {
        let mut asked = interaction(1, "eve", name, json!({"name": "hit", "expr": "d6"}));
        asked["authorizing_integration_owners"] = json!({"1": "53908232506183680"});
        let refusal = &scene.send_as(&key(), 0, &asked).ok()["data"];
        assert_has(refusal["content"].as_str().unwrap(), &["only on the servers that it was added to"]);
        assert_eq!(refusal["flags"], 64);
    }
    assert_eq!(scene.seat.size(), size);
}

#[test]
fn an_interaction_rolls_once_even_across_a_kill() {
    let mut scene = Scene::start();
    let asked = interaction(786008729715212338, "mira", "roll", json!({"expr": "3d6kh1!", "label": "Axe"}));
    let (reply, rolled) = (scene.send(&asked), rolls(&scene.seat));
    let link = link_to(&scene.seat, &rolled[0]);
    assert_has(&reply, &["**mira**", "Axe", "3d6!kh1", rolled[0]["roll"]["text"].as_str().unwrap(), &link]);
    assert_eq!(rolled[0]["key"], "discord/786008729715212338");
    assert_eq!(rolled[0]["draw"]["client_seed"], sha256("astragal/discord/v1\n786008729715212338"));
    assert_eq!(rolled[0]["command"]["for"], "mira");
    assert_has(
        rolled[0]["command"]["source"].as_str().unwrap(),
        &["/channels/290926798626357999/645027906669510667"],
    );

    scene.restart(|command| command);
    assert_eq!((scene.send(&asked), rolls(&scene.seat)), (reply, rolled));

    let mut direct = interaction(2, "mira", "roll", json!({"expr": "3d6kh1!"}));
    (direct["user"], direct["guild_id"]) = (direct["member"].take()["user"].take(), Value::Null);
    (direct["context"], direct["authorizing_integration_owners"]) = (json!(1), json!({"0": "0"}));
    assert_has(&scene.send(&direct), &["Previous roll", &link]);
    assert_eq!(rolls(&scene.seat)[1]["draw"]["nonce"], 2);
}

#[test]
fn a_reply_in_a_private_session_opens_its_own_roll_and_no_other() {
    let scene = Scene::with("private", &[]);
    let roll = || scene.ask("mira", "roll", json!({"expr": "d6"}));
    roll();
    assert_opens_only_the_last_roll(&roll(), &scene.seat);
}

#[test]
fn a_reply_always_fits_and_notifies_nobody() {
    let scene = Scene::start();
    let wide = format!("450d90 # {}", "🎲".repeat(1_900));
    for options in [
        json!({"expr": "450d90"}),
        json!({"expr": "2000d90"}),
        json!({"expr": wide, "label": "🎲".repeat(200)}),
    ] {
        let (reply, roll) = (scene.ask("mira", "roll", options), rolls(&scene.seat).pop().unwrap());
        assert_has(&reply, &[&format!("**{}**", roll["roll"]["totals"][0]), &link_to(&scene.seat, &roll)]);
    }
    let reply =
        scene.ask("_mira_", "roll", json!({"expr": "1d8 # wake up @here", "label": "<@&1> `||@everyone"}));
    assert!(reply.contains("@here") && !outside_code(&reply).contains(['@', '_', '|']), "{reply}");
    assert_has(&scene.ask("mira", "roll", json!({"expr": "40000000d12"})), &["**refused**"]);
    assert_eq!(rolls(&scene.seat).len(), 4);
}

#[test]
fn odds_know_the_callers_macros() {
    let scene = Scene::start();
    assert_has(&scene.ask("mira", "macro", json!({"name": "hit", "expr": "2d6+1"})), &["**defined**"]);
    assert_has(&scene.ask("mira", "macro", json!({})), &["`$hit = 2d6+1`"]);
    assert_has(&scene.ask("bo", "macro", json!({})), &["No macro"]);
    assert_has(&scene.ask("mira", "odds", json!({"expr": "$hit"})), &["`2d6+1`", "mean 8", "16.67%"]);
    assert_has(&scene.ask("bo", "odds", json!({"expr": "$hit"})), &["**refused**"]);
    assert_has(&scene.ask("bo", "odds", json!({"expr": "d100;d100;d100;d100"})), &["mean 50.5", " more"]);
    assert_has(&scene.ask("mira", "macro", json!({"name": "hit", "remove": true})), &["**removed**"]);
    assert_eq!(rolls(&scene.seat).len(), 0);
}

#[test]
fn each_command_takes_a_notation_and_the_flag_sets_the_default() {
    let scene = Scene::with("unlisted", &["--notation", "avrae"]);
    let ask = |name, options| scene.ask("mira", name, options);
    for (notation, expr, mean) in [
        (None, "!r 1d20 adv", "mean 13.825"),
        (Some("roll20"), "/r 6d6>5", "mean 2\n"),
        (Some("en"), "6d6>5", "mean 1\n"),
        (Some("foundry"), "/r 1d4r1", "mean 2.875"),
        (Some("rolisteam"), "2d20k1", "mean 13.825"),
    ] {
        let options = json!({"name": "it", "expr": expr, "notation": notation});
        assert_has(&ask("odds", options.clone()), &[mean]);
        assert_has(&ask("macro", options.clone()), &["**defined**"]);
        ask("roll", options);
        let canonical = rolls(&scene.seat).pop().unwrap()["command"]["canonical"].take();
        for expr in [canonical, json!("$it")] {
            assert_has(&ask("odds", json!({"expr": expr, "notation": "en"})), &[mean]);
        }
    }
    assert_has(&ask("roll", json!({"expr": "d20+@{str}", "notation": "roll20"})), &["**refused**", "@{str}"]);
    assert_eq!(rolls(&scene.seat).len(), 5);
}

#[test]
fn odds_show_texts_and_notices_and_always_fit() {
    let scene = Scene::start();
    let odds = |expr: &str| scene.ask("mira", "odds", json!({"expr": expr}));
    assert_has(
        &odds(r#"2d6S^[>=10]{"hit"}[>=7]{"partial"}{"```miss"}"#),
        &["hit   16.67%", "partial   41.67%", "'''miss   41.67%"],
    );
    assert_has(&odds("12d6>5"), &["Note: ", "mean 2\n"]);
    let branches: String =
        (1..=20).map(|face| format!(r#"[{face}]{{"{face}{}"}}"#, "🎲".repeat(32))).collect();
    assert_has(&odds(&format!("1d40S^{branches}{{1d20}}")), &["when it is a number", "🎲", "%"]);
}

#[test]
fn with_the_server_down_the_reply_is_deferred_and_outlasts_errors() {
    let mut scene = Scene::start();
    scene.discord.state().troubles.extend([Response::Limited(1), Response::Json(500, json!({}))]);
    scene.server.kill();
    let response = scene.send_as(&key(), 0, &interaction(1, "mira", "roll", json!({"expr": "d6"}))).ok();
    assert_eq!(response, json!({"type": 5}));
    scene.server.restart();
    let (reply, rolled) = (scene.content(response), rolls(&scene.seat));
    assert_has(&reply, &[&link_to(&scene.seat, &rolled[0])]);
    assert_eq!((rolled.len(), scene.discord.state().troubles.len()), (1, 0));
}

#[test]
fn check_passes_once_the_commands_are_registered() {
    let scene = Scene::start();
    let with = |flag: &str, token: &str| {
        let mut command = scene.command();
        command.arg(flag).env("DISCORD_BOT_TOKEN", token);
        command
    };
    let other_key = const_hex::encode(SigningKey::from_bytes(&[8; 32]).verifying_key());
    let ran = run(with("--check", "a-bot-token").env("DISCORD_PUBLIC_KEY", other_key));
    assert_has(&ran.stdout, &["/roll is not registered", "DISCORD_PUBLIC_KEY is not the application's"]);
    let refused = run(&mut with("--register", "wrong"));
    assert_eq!((ran.code, refused.code, refused.stderr.contains("DISCORD_BOT_TOKEN")), (1, 2, true));

    scene.discord.state().troubles.push_back(Response::Limited(1));
    must(&mut with("--register", "a-bot-token"));
    let names: Vec<_> =
        scene.discord.state().commands.iter().map(|command| command["name"].clone()).collect();
    assert_eq!(names, ["roll", "amend", "secrets", "reveal", "odds", "macro"]);
    assert_has(&must(&mut with("--check", "a-bot-token")), &["The bot is ready."]);

    for command in &mut scene.discord.state().commands {
        assert_eq!((&command["integration_types"], &command["contexts"]), (&json!([0]), &json!([0, 1])));
        command["integration_types"] = json!([0, 1]);
    }
    assert_has(
        &run(&mut with("--check", "a-bot-token")).stdout,
        &["/roll is registered with other settings"],
    );
}

#[test]
fn an_amendment_is_for_ones_own_roll_under_any_name() {
    let scene = Scene::start();
    scene.ask("mira", "roll", json!({"expr": "5d1"}));
    let event = &rolls(&scene.seat)[0]["seq"];
    assert_has(
        &scene.ask("bo", "amend", json!({"add": -5, "reason": "spite", "event": event})),
        &["**refused**"],
    );
    let mut renamed = interaction(7, "mira", "amend", json!({"add": 2, "reason": "forgot Bless"}));
    renamed["member"]["user"]["username"] = "mirabel".into();
    assert_has(&scene.send(&renamed), &["**mirabel**", "**7**"]);
    assert_has(&scene.ask("mira", "amend", json!({"add": 1_u64 << 40, "reason": "luck"})), &["nine digits"]);
}

#[test]
fn a_secret_roll_goes_to_the_game_master_alone_who_can_reveal_it() {
    let mut scene = Scene::start();
    scene.restart(|command| command.args(["--gm", &user_id("ana")]).env("DISCORD_BOT_TOKEN", "a-bot-token"));
    let reply = scene.ask("mira", "roll", json!({"expr": "1d99999", "label": "Listen", "secret": true}));
    let (path, told) = scene.posted();
    assert_eq!(path, format!("POST /channels/9{}/messages", user_id("ana")));
    assert!(reply.contains("**sealed**") && !reply.contains("99999") && !reply.contains("Listen"), "{reply}");
    for name in ["secrets", "reveal"] {
        assert_has(&scene.ask("mira", name, json!({})), &["nly the game master"]);
    }
    let response = scene.begin(&interaction(7, "ana", "secrets", json!({})));
    assert_eq!(response["data"]["flags"].as_u64().unwrap() & 64, 64);
    let (listed, shown) = (scene.content(response), scene.ask("ana", "reveal", json!({})));
    let total = format!("**{}**", rolls(&scene.seat)[1]["roll"]["totals"][0]);
    [told, listed, shown].iter().for_each(|text| assert_has(text, &["Listen", "mira", &total]));
}

#[test]
fn a_command_outlasts_a_kill_while_the_server_is_down() {
    let mut scene = Scene::start();
    scene.server.kill();
    let response = scene.begin(&interaction(1, "mira", "roll", json!({"expr": "d6"})));
    let outbox = scene.server.folder.path().join(format!("bot/sessions/{}/discord/1.json", scene.seat.id()));
    eventually("the command is stored", || outbox.exists().then_some(()));
    scene.restart(|command| command);
    scene.server.restart();
    let (reply, rolled) = (scene.content(response), rolls(&scene.seat));
    assert_has(&reply, &[&link_to(&scene.seat, &rolled[0])]);
    eventually("the outbox is empty", || (!outbox.exists()).then_some(()));
    assert_eq!(rolled.len(), 1);
}

#[test]
fn a_reply_that_discord_threw_away_is_posted_by_itself() {
    let mut scene = Scene::start();
    let lose = |scene: &Scene, id, channel: &str| {
        let mut asked = interaction(id, "mira", "roll", json!({"expr": "d6"}));
        (asked["token"], asked["channel_id"]) = ("a-dead-token".into(), channel.into());
        scene.begin(&asked);
    };
    lose(&scene, 1, "645027906669510667");
    let log = scene.server.folder.path().join("bot.log");
    eventually("it is late", || std::fs::read_to_string(&log).unwrap().contains("too late").then_some(()));
    let refusals = scene.discord.state().refusals;
    scene.ask("bo", "roll", json!({"expr": "d8"}));
    let (path, reply) = scene.posted();
    assert_has(&(path + &reply), &["POST /webhooks/", &link_to(&scene.seat, &rolls(&scene.seat)[0])]);
    assert_eq!(scene.discord.state().refusals, refusals);

    let outbox = scene.server.folder.path().join(format!("bot/sessions/{}/discord/1.json", scene.seat.id()));
    eventually("it is done", || (!outbox.exists()).then_some(()));
    scene.restart(|command| command.env("DISCORD_BOT_TOKEN", "a-bot-token"));
    lose(&scene, 2, "55");
    let (path, reply) = scene.posted();
    assert_has(
        &(path + &reply),
        &["POST /channels/55/messages", &link_to(&scene.seat, &rolls(&scene.seat)[2])],
    );
}

#[test]
fn setup_needs_only_the_bots_token() {
    let mut scene = Scene::start();
    scene.discord.state().is_new = true;
    let command = |flags: &[&str]| {
        let mut command = seatless_command("discord");
        command.args(["--api", &scene.discord.url]).args(flags).current_dir(scene.server.folder.path());
        command.env("DISCORD_BOT_TOKEN", "a-bot-token");
        command
    };
    let said = must(&mut command(&["--setup", "--server", &scene.server.url]));
    assert_has(
        &said,
        &["/reveal is registered", "to do    the application has no", "oauth2/authorize?client_id=7757"],
    );
    scene.bot = Bot::start(&mut command(&[]), &scene.server.folder.path().join("bot.log"));
    let session = said.lines().next().unwrap().rsplit('/').next().unwrap();
    assert_has(&scene.ask("mira", "roll", json!({"expr": "d6"})), &[session]);
}
