//! Every credential and private thing of a private game, against every place that it can reach.
//!
//! To cover a new secret, add a row to `Game::secrets`. To cover a new place, add a `Place` that names
//! exactly the secrets which belong there.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bots::discord;
use crate::bots::forum::{API_KEY, SECRET, Scene};
use crate::harness::{Ran, Reply, Table, WitnessProgram, astragal, eventually, get, must, post, run};
use crate::sharing::token_of;

/// What one shared roll shows.
const ROLL: &str = "id, roll, link";
/// What the log holds.
const LOG: &str = "id, name, player, roll, neighbour";

/// A place's name, the secrets that belong there, and what it holds.
type Place = (&'static str, &'static str, String);

struct Game {
    scene: Scene,
    host: Table,
    player: Table,
    /// The receipt of the roll that is shared.
    roll: Value,
    /// `astragal send` of the commands that issue secrets.
    sent: Vec<Ran>,
    /// `/me` for the host, after those.
    me: Value,
}

fn everything_in(reply: Reply) -> String {
    assert_eq!(reply.headers["referrer-policy"], "no-referrer");
    let caching = reply.headers["cache-control"].to_str().unwrap();
    assert!(caching == "no-store" || caching.starts_with("private"), "{caching}");
    format!("{:?}{}", reply.headers, reply.text)
}

fn files_in(folder: &Path) -> String {
    let read = |path: PathBuf| {
        // A file may go while its server or bot runs.
        let bytes = || fs::read(&path).unwrap_or_default();
        if path.is_dir() { files_in(&path) } else { String::from_utf8_lossy(&bytes()).into_owned() }
    };
    fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

impl Game {
    fn play() -> Self {
        let mut scene = Scene::without_bot();
        scene.server.log_filter = Some("astragal=trace");
        scene.server.restart();
        let host =
            scene.server.table_with(json!({"name": "Hush-hush", "host": "ana", "visibility": "private"}));
        let (player, _removed) = (host.join("Bystander"), host.join("cy"));
        scene.seat = host.join("dicebot");
        scene.restart_as(scene.command(&[]).env("ASTRAGAL_LOG", "astragal=trace"));

        let roll = |label| host.send(json!({"type": "roll", "expr": "1d20", "label": label})).ok();
        let (_, roll, _) = (roll("Next door"), roll("On show"), roll("Next door"));
        let send = |command: Value| {
            run(astragal().args(["send", &host.url, &command.to_string()]).env("ASTRAGAL_TOKEN", &host.token))
        };
        let sent = vec![
            send(json!({"type": "replace_token", "player": 2})),
            send(json!({"type": "replace_invite"})),
            send(json!({"type": "remove_player", "player": 3})),
        ];
        let player = player.with_token(sent[0].stderr.split_whitespace().last().unwrap());
        Self { me: host.get("/me").ok(), scene, host, player, roll, sent }
    }

    fn secrets(&self) -> Vec<(&'static str, String)> {
        let server = &self.scene.server;
        let key = fs::read_to_string(server.data().join("key")).unwrap();
        vec![
            ("server key", key.trim()[key.trim().len() - 20..].to_owned()),
            ("creation token", server.token("create")),
            ("metrics token", server.token("metrics")),
            ("host token", self.host.token.clone()),
            ("player token", self.player.token.clone()),
            ("bot token", self.scene.seat.token.clone()),
            ("forum key", API_KEY.to_owned()),
            ("webhook secret", SECRET.to_owned()),
            ("Discord token", "a-bot-token".to_owned()),
            ("invite", text(&self.me["invite"])),
            ("read token", text(&self.me["read_token"])),
            ("first invite", text(&self.host.created["invite"])),
            ("first read token", text(&self.host.created["read_token"])),
            // Spent only now, after every place was read.
            ("unspent link", text(&self.host.roll("1d6")["event"]["draw"]["link"])),
            ("id", self.host.id().to_owned()),
            ("name", "Hush-hush".to_owned()),
            ("player", "Bystander".to_owned()),
            ("roll", "On show".to_owned()),
            ("neighbour", "Next door".to_owned()),
            ("link", token_of(&self.roll).to_owned()),
        ]
    }

    fn read_token(&self) -> String {
        text(&self.me["read_token"])
    }

    /// What a roll's link, and what is made from it, shows.
    fn shared(&self) -> Vec<Place> {
        let (seq, link, reader) = (&self.roll["event"]["seq"], token_of(&self.roll), self.read_token());
        let receipt = |token: &str, format: &str| {
            everything_in(get(&format!("{}/events/{seq}?format={format}&token={token}", self.host.url)))
        };
        let posts =
            |token| ["markdown", "bbcode", "html", "text"].map(|format| receipt(token, format)).concat();
        let page = |query: String| {
            everything_in(get(&format!(
                "{}/sessions/{}/events/{seq}{query}",
                self.scene.server.url,
                self.host.id()
            )))
        };
        let preview = |page: String| page.lines().filter(|line| line.contains("og:")).collect();
        vec![
            ("a roll's receipt", ROLL, self.roll.to_string()),
            ("the shared page", ROLL, everything_in(get(&text(&self.roll["url"])))),
            ("the shared receipt", ROLL, receipt(link, "json")),
            ("the shared tlog-proof", "id", receipt(link, "tlog-proof")),
            ("posts by the link", ROLL, posts(link)),
            ("posts by a spectator", ROLL, posts(&reader)),
            ("a spectator's receipt", ROLL, receipt(&reader, "json")),
            ("a spectator's link preview", "id, name, roll, link", preview(page(format!("?token={reader}")))),
            ("a stranger's page", "", page(String::new())),
            ("a page with a member's token", "", page(format!("?token={}", self.host.token))),
            ("a page with the invite", "", page(format!("?token={}", text(&self.me["invite"])))),
        ]
    }

    fn replies(&self) -> Vec<Place> {
        let Self { scene: Scene { server, .. }, host, player, .. } = self;
        let anyone = |path: &str| everything_in(get(&format!("{}{path}", server.url)));
        let member = |seat: &Table, path: &str| everything_in(seat.get(path));
        let refused = [
            player.send(json!({"type": "replace_invite"})),
            player.send(json!({"type": "roll", "expr": "1d6", "token": player.token})),
            player.get(&format!("/events?access_token={}", player.token)),
            get(&format!("{}/admin/sessions?from={}", server.url, host.id())),
            post(&format!("{}/players", host.url), &json!({"name": "x", "invite": host.created["invite"]})),
        ];
        let feed = player.feed("/events").take(host.size() as usize).map(|event| event.to_string()).collect();
        vec![
            ("the list of sessions", "", anyone("/v1/sessions")),
            ("the metrics", "", anyone("/metrics")),
            ("the server's errors", "", refused.map(everything_in).concat()),
            ("the host's /me", "id, invite, read token", member(host, "/me")),
            ("a player's /me", "id, player, read token", member(player, "/me")),
            ("the session", "id, name, player", member(host, "")),
            ("the state", "", member(host, "/state").replace("Bystander", "")),
            ("the events", "id, name, player, roll, neighbour, link", member(host, "/events")),
            ("a feed's data", LOG, feed),
            ("the rolls", "roll, neighbour, link", member(host, "/rolls")),
            ("the export", LOG, member(host, "/export")),
        ]
    }

    /// What the subcommands write and say.
    fn outputs(&self) -> Vec<Place> {
        let (server, host) = (&self.scene.server, &self.host);
        let said = |arguments: &[&str]| {
            let ran = run(astragal().args(arguments));
            ran.stdout + &ran.stderr
        };
        let written = |command: &[&str]| {
            let folder = TempDir::new().unwrap();
            must(astragal().args(command).current_dir(&folder));
            files_in(folder.path())
        };
        let (data, by_link) =
            (server.data().display().to_string(), format!("{}?token={}", host.url, self.read_token()));
        let key_file = format!("{data}/key");
        let as_file = |secret: &str| said(&["send", &host.url, "{}", "--token-file", secret.trim()]);
        let help = must(astragal().args(["send", "--help"]).env("ASTRAGAL_TOKEN_FILE", &host.token));
        vec![
            ("a backup", LOG, written(&["backup", ".", "--data", &data])),
            ("a mirror", LOG, written(&["watch", &by_link, "--once"])),
            ("an audit's page", "id, name, player", written(&["audit", &by_link, "--html", "report.html"])),
            ("receipts that `send` prints", "id", self.sent.iter().map(|ran| &*ran.stdout).collect()),
            (
                "what `send` tells",
                "player token, invite, read token",
                self.sent.iter().map(|ran| &*ran.stderr).collect(),
            ),
            ("the help", "", help),
            ("the error for an address as a file", "", said(&["verify", &by_link, "--json"])),
            ("the error for a token as a file", "", as_file(&host.token)),
            ("the error for a key as a file", "", as_file(&fs::read_to_string(&key_file).unwrap())),
            ("the error for the private key as --key", "", said(&["audit", &by_link, "--key", &key_file])),
            ("the error for the private key as a receipt", "", said(&["verify", &key_file])),
            ("the error for the private key as a log", "", said(&["audit", &key_file])),
            ("the data folder", "server key, id, name, player, roll, neighbour", files_in(&server.data())),
            ("the server's log", "", server.log()),
        ]
    }

    /// The bots hold their seat through the removal of another player.
    fn bots(&self) -> Vec<Place> {
        let scene = &self.scene;
        let forum_reply = scene.ask("mira", "[roll]1d6[/roll] [roll]2d[/roll]");
        let checked = run(&mut scene.command(&["--check"]));
        let forum_log =
            fs::read_to_string(scene.file("bot.log")).unwrap() + &checked.stdout + &checked.stderr;
        let (discord_reply, discord_log) = discord::reply_and_log(&scene.seat);
        vec![
            ("the forum bot's reply", "id", forum_reply),
            ("the forum bot's log and check", "id, name", forum_log),
            ("the Discord bot's reply", "id", discord_reply),
            ("the Discord bot's log and check", "id, name", discord_log),
        ]
    }
}

#[test]
fn each_secret_is_where_it_belongs_and_nowhere_else() {
    let game = Game::play();
    let places = [game.bots(), game.shared(), game.replies(), game.outputs()].concat();
    let secrets = game.secrets();
    let mut faults = Vec::new();
    for (place, allowed, held) in &places {
        assert!(!held.is_empty(), "{place} is empty");
        for (name, secret) in &secrets {
            match (held.contains(secret), allowed.split(", ").any(|allowed| allowed == *name)) {
                (true, false) => faults.push(format!("{place} leaks the {name}")),
                (false, true) => faults.push(format!("{place} lacks the {name}")),
                _ => {}
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn send_keeps_new_secrets_in_a_file_of_their_own_and_verify_names_one_in_a_receipt() {
    let server = crate::harness::Server::start();
    let host = server.table_with(json!({"visibility": "private"}));
    let (file, replace) = (server.folder.path().join("file.json"), json!({"type": "replace_invite"}));
    let send = || {
        let arguments = ["send", &host.url, &replace.to_string(), "--secrets-file"];
        run(astragal().args(arguments).arg(&file).env("ASTRAGAL_TOKEN", &host.token))
    };
    let sent = send();
    assert_eq!(
        (sent.code, &*sent.stderr, send().code),
        (0, "", 2),
        "a second send must not overwrite the file"
    );
    let (kept, me) = (fs::read_to_string(&file).unwrap(), host.get("/me").ok());
    assert_eq!(kept.trim(), json!({"invite": me["invite"], "read_token": me["read_token"]}).to_string());

    let verify = |receipt: &str| {
        fs::write(&file, receipt).unwrap();
        must(astragal().arg("verify").arg(&file))
    };
    assert!(!verify(&sent.stdout).contains("warning"));
    for (command, warning) in [
        (replace.clone(), "`invite` holds a credential, an invite"),
        (replace.clone(), "`read_token` holds a credential, a read-only token"),
        (json!({"type": "replace_token"}), "`token` holds a credential, a player's token"),
    ] {
        let verdict = verify(&host.send(command).text);
        assert!(verdict.contains(warning) && !verdict.contains("does not know"), "{verdict}");
    }
}

/// What a receipt's text holds, with the bytes of its event.
fn with_raw(reply: Reply) -> String {
    let raw = reply.json["event"]["raw"].as_str().map(|raw| BASE64_STANDARD.decode(raw).unwrap());
    everything_in(reply) + &String::from_utf8_lossy(&raw.unwrap_or_default())
}

#[test]
fn a_witnessed_roll_shows_no_other_command_of_its_pledge() {
    let server = crate::harness::Server::start();
    let host = server.table_with(json!({"name": "Hush-hush", "host": "ana", "visibility": "private"}));
    let (neighbour, seat) = (host.join("Bystander"), host.join("Watcher"));
    let witness = WitnessProgram::required(&host, &seat);
    let roll = |seat: &Table, name: &str| {
        let command = json!({"type": "roll", "expr": "1d20", "label": format!("{name}-label"), "client_seed": format!("{name}-seed")});
        seat.send_once(&format!("{name}-key-{}", rand::random::<u64>()), command)
    };
    let pledge_of = |reply: &Reply| reply.json["witnessed"]["pledge"].as_u64().unwrap();
    let (shown, others) = eventually("two players' rolls share a pledge", || {
        std::thread::scope(|scope| {
            let others: Vec<_> = (0..8).map(|_| scope.spawn(|| roll(&neighbour, "neighbour"))).collect();
            let shown = roll(&host, "shown");
            let others: Vec<_> = others.into_iter().map(|other| other.join().unwrap()).collect();
            others.iter().any(|other| pledge_of(other) == pledge_of(&shown)).then_some((shown, others))
        })
    });

    let (receipt, pledge) = (shown.json.clone(), pledge_of(&shown));
    let by_link = |seq: &Value, format: &str| {
        get(&format!("{}/events/{seq}?format={format}&token={}", host.url, token_of(&receipt)))
    };
    let mut places = vec![with_raw(shown), with_raw(get(&text(&receipt["url"])))];
    places.extend(
        ["json", "markdown", "html"].map(|format| with_raw(by_link(&receipt["event"]["seq"], format))),
    );
    let key = fs::read_to_string(witness.data().join("witness.key")).unwrap();
    let mut secrets = vec![
        "neighbour-".to_owned(),
        "Bystander".into(),
        key.trim()[key.len() - 30..].into(),
        seat.token.clone(),
    ];
    secrets.extend(others.iter().map(|other| text(&other.json["event"]["draw"]["link"])));
    for place in &places {
        assert!(place.contains("shown-label"), "{place}");
        secrets.iter().for_each(|secret| assert!(!place.contains(secret), "{secret} is in {place}"));
    }
    by_link(&json!(pledge), "json").refused(404, "no_session");
    for path in ["/witnesses".to_owned(), format!("/witnesses/news?key={}&size=0", witness.key)] {
        host.with_token(token_of(&receipt)).get(&path).refused(404, "no_session");
    }
    // What the witness says and keeps holds no command, no token, and its key in one place only.
    let kept = witness.output() + &files_in(&witness.data().join(format!("memory-{}", &witness.key[..8])));
    secrets.iter().for_each(|secret| assert!(!kept.contains(secret), "{secret} is in {kept}"));
}
