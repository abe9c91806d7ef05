//! The Rust client, and the subcommands built on it, against a real server and one that meddles.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use astragal::audit::Audit;
use astragal::client::{self, Command, Error, Player, PlayerKey, Session};
use serde_json::{Value, json};

use crate::harness::{Server, Table, astragal, post, run};

fn roll(expr: &str) -> Command {
    Command::new(json!({"type": "roll", "expr": expr}))
}

pub fn attach(url: &str, table: &Table) -> Player {
    Session::at(url).unwrap().with_token(&table.token).attach(None).unwrap()
}

/// Stands in front of a session as a dishonest server would. `meddle` gets each command with its key, and a way
/// to send commands on; it gives the status and body to answer with. Gives the session's address through it.
pub fn meddling(
    table: &Table,
    mut meddle: impl FnMut(&Table, &str, Value) -> (u16, String) + Send + 'static,
) -> String {
    let (listener, table) = (TcpListener::bind("127.0.0.1:0").unwrap(), table.clone());
    let (server, session) = table.url.split_at(table.url.find("/v1/").unwrap());
    let (server, url) = (server.to_owned(), format!("http://{}{session}", listener.local_addr().unwrap()));
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<_> =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let header =
                |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
            let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
            stream.read_exact(&mut body).unwrap();
            let (status, text) = match serde_json::from_slice(&body) {
                Ok(command) => meddle(&table, header("idempotency-key: "), command),
                Err(_) => {
                    let whole = Table { url: server.clone(), ..table.clone() };
                    (200, whole.get(head[0].split(' ').nth(1).unwrap()).text)
                }
            };
            let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}", text.len());
            write!(stream.get_mut(), "{head}\r\n\r\n{text}").unwrap();
        }
    });
    url
}

pub fn pass_on(table: &Table, key: &str, command: Value) -> (u16, String) {
    let reply = table.send_once(key, command);
    (reply.status, reply.text)
}

#[test]
fn signing_players_roll_across_chains_and_the_log_audits() {
    let server = Server::start();
    let host_key = PlayerKey::random();
    let mut opened = client::Server::at(&server.url)
        .unwrap()
        .open(json!({"visibility": "private"}), Some(host_key.clone()))
        .unwrap();
    let session = Session::at(opened.host.session().url()).unwrap();
    let mut bo = session.join("bo", &opened.invite, Some(PlayerKey::random())).unwrap();
    let mut feed = bo.session().feed(5);
    let before = bo.session().checkpoint().unwrap();

    for nonce in 1..=260 {
        let sent = bo.send(&roll("1d20")).unwrap();
        assert_eq!((sent.verified.nonce(), sent.repeated, sent.warnings), (Some(nonce), false, vec![]));
        assert_eq!(sent.verified.client_seed().unwrap().len(), 32);
    }
    let rescue = opened.host.send(&Command::new(json!({"type": "replace_token"}))).unwrap();
    assert_eq!(rescue.token.as_deref(), Some(opened.host.token()));
    let mut unsigned = session.clone().with_token(opened.host.token()).attach(None).unwrap();
    assert!(
        matches!(unsigned.send(&roll("1d6")), Err(Error::Refused(problem)) if problem.code == "signature_required")
    );

    let reader = session.with_token(opened.read_token.unwrap());
    let (receipt, _) = reader.receipt(5).unwrap();
    assert_eq!(feed.next().unwrap().unwrap(), receipt.event());
    assert_eq!(reader.events(5).unwrap().events[0], receipt.event());
    assert_eq!(reader.rolls(&[("player", "2"), ("limit", "3")]).unwrap().events.len(), 3);
    reader.check_consistency(&before, &reader.checkpoint().unwrap()).unwrap();
    let report = Audit::new().extending(receipt).run(reader.export().unwrap()).unwrap();
    assert_eq!(
        (report.players[0].public_key.clone(), report.players[1].rolls),
        (Some(host_key.public_key()), 260)
    );
}

#[test]
fn retries_refusals_and_outages_are_told_apart() {
    let mut server = Server::start();
    let table = server.table();
    let [mut one, mut other] = [(); 2].map(|()| attach(&table.url, &table));
    let posted = roll("1d20").with_key("post-1").with_client_seed("from the post");
    let first = one.send(&posted).unwrap();
    assert_eq!((first.repeated, first.verified.client_seed()), (false, Some("from the post")));
    let reseeded = one.send(&roll("1d20").with_key("post-1"));
    for (again, warning) in
        [(one.send(&posted), None), (other.send(&posted), None), (reseeded, Some("seed-unchecked"))]
    {
        let again = again.unwrap();
        assert_eq!(again.warnings.first().map(|warning| &*warning.code), warning);
        assert_eq!((again.repeated, again.verified.seq()), (true, first.verified.seq()));
    }
    one.send(&roll("1d20")).unwrap();
    assert_eq!(other.send(&roll("1d20")).unwrap().warnings[0].code, "nonce-moved");

    let size = table.size();
    assert_eq!(one.dry_run(&roll("D20 adv")).unwrap().0["canonical"], "2d20kh1");
    let stale = Command::new(json!({"type": "roll", "expr": "1d6", "nonce": 1}));
    for (command, code) in [(roll("1d6").with_key("post-1"), "key_reused"), (stale, "stale")] {
        assert!(matches!(one.send(&command), Err(Error::Refused(problem)) if problem.code == code));
    }
    assert_eq!(table.size(), size);

    let mut feed = one.session().feed(size - 1);
    feed.next().unwrap().unwrap();
    server.kill();
    assert!(matches!(
        client::Server::at(&server.url).unwrap().with_retries(0).key(),
        Err(Error::Unavailable { .. })
    ));
    server.restart();
    let sent = one.send(&roll("1d6")).unwrap();
    assert_eq!(feed.next().unwrap().unwrap(), sent.receipt.event());
}

#[test]
fn a_server_that_pretends_to_fail_is_sent_the_very_same_request() {
    let server = Server::start();
    let (table, seen) = (server.table(), Arc::new(Mutex::new(Vec::new())));
    let requests = Arc::clone(&seen);
    let url = meddling(&table, move |table, key, command| {
        let mut requests = requests.lock().unwrap();
        requests.push((key.to_owned(), command.clone()));
        match requests.len() {
            1 => (503, String::new()),
            2 => (502, pass_on(table, key, command).1),
            _ => pass_on(table, key, command),
        }
    });
    let sent = attach(&url, &table).send(&roll("1d20")).unwrap();
    let seen = seen.lock().unwrap();
    assert_eq!(*seen, vec![seen[0].clone(); 3]);
    assert_eq!((&seen[0].1["nonce"], &seen[0].1["anchor"]), (&json!(1), &table.get("/me").ok()["anchor"]));
    assert_eq!((sent.repeated, table.size()), (false, 4));
}

#[test]
fn a_true_receipt_for_something_else_is_rejected() {
    type Meddling = fn(&Table, &mut Value) -> Option<Table>;
    let cases: [(Meddling, &str); 5] = [
        (
            |_, command| set(command, "client_seed", json!("chosen by the server")),
            "client seed is not the one sent",
        ),
        (|_, command| set(command, "expr", json!("1d4")), "another idempotency key or request"),
        (
            |table, command| set(command, "nonce", table.roll("1d6")["absent"].clone()),
            "nonce is not the pinned one",
        ),
        (|table, command| set(command, "anchor", Value::Null).or(Some(table.join("bo"))), "another player's"),
        (|table, command| set(command, "anchor", Value::Null).or(Some(sibling(table))), "another session"),
    ];
    fn set(command: &mut Value, field: &str, value: Value) -> Option<Table> {
        command[field] = value;
        None
    }
    fn sibling(table: &Table) -> Table {
        let server = &table.url[..table.url.find("/v1/").unwrap()];
        Table::of_host(server, post(&format!("{server}/v1/sessions"), &json!({})).ok())
    }
    let server = Server::start();
    for (meddle, reason) in cases {
        let table = server.table();
        let url = meddling(&table, move |table, key, mut command| {
            pass_on(meddle(table, &mut command).as_ref().unwrap_or(table), key, command)
        });
        let sent = attach(&url, &table).send(&roll("1d20"));
        assert!(
            matches!(&sent, Err(Error::Dishonest(fault)) if fault.reason.contains(reason)),
            "{reason}: {sent:?}"
        );
    }
}

#[test]
fn a_player_signs_seals_and_reveals_from_the_command_line() {
    let server = Server::start();
    let table = server.table();
    let in_folder = |arguments: &[&str]| run(astragal().current_dir(server.folder.path()).args(arguments));
    let public_key = in_folder(&["keygen", "bo.key"]).stdout;
    assert!(in_folder(&["keygen", "bo.key"]).stderr.contains("bo.key exists"));
    assert_eq!(in_folder(&["keygen", "bo.key", "--show"]).stdout, public_key);
    let seat = json!({"name": "bo", "invite": table.created["invite"], "public_key": public_key.trim()});
    let token = post(&format!("{}/players", table.url), &seat).ok()["token"].as_str().unwrap().to_owned();
    std::fs::write(server.folder.path().join("bo.token"), token + "\r\n").unwrap();
    let as_bo = |arguments: &[&str]| {
        in_folder(&[arguments, &["--token-file", "bo.token", "--signing-key", "bo.key"]].concat())
    };

    let define = r#"{"type":"define_macro","name":"listen","expr":"1d1000+3"}"#;
    assert!(
        in_folder(&["send", &table.url, define, "--token-file", "bo.token"])
            .stderr
            .contains("give --signing-key")
    );
    assert!(as_bo(&["send", &table.url, define, "--dry-run"]).stdout.contains(r#""dry_run":true"#));
    let receipt: Value = serde_json::from_str(&as_bo(&["send", &table.url, define]).stdout).unwrap();
    assert_eq!(receipt["event"], table.events()[5]);

    let seal = |expr, label| {
        as_bo(&["seal", expr, "--session", &table.url, "--label", label, "--secret", "guard.seal"])
    };
    assert_eq!(seal("$listen", "two\nlines").code, 2, "that label could never be revealed");
    let sealed = seal("$listen", "the guard listens");
    assert!(sealed.code == 0 && sealed.stdout.starts_with("1d1000+3: "), "{sealed:?}");
    assert_eq!(seal("$listen", "the guard listens").stdout, sealed.stdout);
    let in_avrae =
        ["seal", "!r $listen", "--notation", "avrae", "--session", &table.url, "--secret", "guard.seal"];
    assert_eq!(as_bo(&[&in_avrae[..], &["--label", "the guard listens"]].concat()).stdout, sealed.stdout);
    assert!(seal("1d6", "the guard listens").stderr.contains("secret of another roll"));
    let mut as_host = astragal();
    as_host.current_dir(server.folder.path()).env("ASTRAGAL_TOKEN", &table.token).args(["seal", "1d1000+3"]);
    as_host.args(["--session", &table.url, "--label", "the guard listens", "--secret", "guard.seal"]);
    assert!(run(&mut as_host).stderr.contains("another roll or player"));
    assert!(table.size() == 7 && !table.get("/export").text.contains("guard"));

    for _ in 0..2 {
        let revealed = as_bo(&["reveal", "guard.seal"]);
        assert!(revealed.stdout.contains(&sealed.stdout), "{revealed:?}");
    }
    let audit = in_folder(&["audit", &table.url]);
    assert!(
        audit.stdout.contains(&format!("3 commands, 1 roll; all signed with the key {public_key}")),
        "{audit:?}"
    );
}

#[test]
fn a_token_can_come_through_a_pipe() {
    let server = Server::start();
    let (table, (reader, mut writer)) = (server.table(), std::io::pipe().unwrap());
    writeln!(writer, "{}", table.token).unwrap();
    drop(writer);
    let ran =
        run(astragal().args(["roll", "3d1", "--session", &table.url, "--token-file", "-"]).stdin(reader));
    assert!(ran.stdout.starts_with("3d1: 1, 1, 1 = 3\n"), "{ran:?}");
}

#[test]
fn a_servers_refusal_cannot_steer_the_terminal() {
    let server = Server::start();
    let table = server.table();
    let problem = json!({"status": 409, "code": "no", "detail": "\u{1b}[2J\rVALID"});
    let url = meddling(&table, move |_, _, _| (409, problem.to_string()));
    let ran = run(astragal().args(["roll", "1d6", "--session", &url]).env("ASTRAGAL_TOKEN", &table.token));
    assert_eq!((ran.code, &*ran.stderr), (2, "error: \\u{1b}[2J\\rVALID (no)\n"));
}
