//! `astragal audit`, `verify` and `replay`, on what a real server gave.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Ran, Server, Table, astragal, get, run};

/// A session in which all three games were played, and the receipt of a roll from it.
fn played(server: &Server) -> (Table, Value) {
    let ana = server.table();
    let bo = ana.join("bo");
    let roll = json!({"type": "roll", "expr": "4D6KH3", "label": "strength", "for": "mira", "client_seed": "c0ffee"});
    let receipt = bo.send_once("post-912", roll).ok();
    ana.send(json!({"type": "place_machine", "kind": "miner", "x": -6, "y": 0, "facing": "east"})).ok();
    ana.send(json!({"type": "lay_belt", "path": [[-5, 0], [-4, 0], [-3, 0], [-2, 0]]})).ok();
    bo.send(json!({"type": "advance", "ticks": 1200})).ok();
    ana.send(json!({"type": "start_fight", "turn_seconds": 0})).ok();
    for player in [&ana, &bo] {
        player.send(json!({"type": "join_fight", "client_seed": "c0ffee"})).ok();
    }
    bo.send(json!({"type": "surrender"})).ok();
    (ana, receipt)
}

/// Runs the binary in the server's folder.
fn command(server: &Server, arguments: &[&str]) -> Ran {
    run(astragal().current_dir(server.folder.path()).args(arguments))
}

fn save(server: &Server, name: &str, text: impl AsRef<[u8]>) {
    fs::write(server.folder.path().join(name), text).unwrap();
}

#[track_caller]
fn verdict(ran: Ran, code: i32) -> Value {
    assert_eq!(ran.code, code, "{ran:?}");
    let verdict: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(verdict["ok"], code == 0);
    verdict
}

/// Every copy of `value` that has one leaf changed or one field removed, each with that place's path.
pub fn alterations(value: &Value) -> Vec<(String, Value)> {
    let within = |step: String, inner: &Value| {
        alterations(inner)
            .into_iter()
            .map(move |(path, altered)| (step.clone(), path, altered))
            .collect::<Vec<_>>()
    };
    let (inner, mut found) = match value {
        Value::Null => return vec![(String::new(), json!(1))],
        Value::Bool(flag) => return vec![(String::new(), json!(!flag))],
        Value::Number(number) => return vec![(String::new(), json!(number.as_i64().unwrap() + 1))],
        Value::String(text) => {
            let mut letters: Vec<char> = text.chars().collect();
            let place = letters.len() * 3 / 4;
            let other = if letters.get(place) == Some(&'1') { '2' } else { '1' };
            letters.splice(place..letters.len().min(place + 1), [other]);
            return vec![(String::new(), json!(String::from_iter(letters)))];
        }
        Value::Array(items) => {
            let longer = json!([&items[..], &[items.last().cloned().unwrap_or(json!(1))]].concat());
            let inner: Vec<_> = (0..)
                .zip(items)
                .flat_map(|(index, item): (u32, _)| within(index.to_string(), item))
                .collect();
            (inner, vec![(" with one more".to_owned(), longer)])
        }
        Value::Object(fields) => {
            let without = |name: &String| {
                json!(fields.iter().filter(|it| it.0 != name).collect::<std::collections::BTreeMap<_, _>>())
            };
            let removals = fields
                .iter()
                .filter(|it| !it.1.is_null())
                .map(|(name, _)| (format!("/{name} removed"), without(name)));
            (
                fields.iter().flat_map(|(name, field)| within(name.clone(), field)).collect(),
                removals.collect(),
            )
        }
    };
    for (step, path, altered) in inner {
        let mut whole = value.clone();
        *whole.pointer_mut(&format!("/{step}")).unwrap() = altered;
        found.push((format!("/{step}{path}"), whole));
    }
    found
}

#[test]
fn an_audit_gives_the_servers_state_hash_from_a_file_a_pipe_or_a_url() {
    let server = Server::start();
    let (table, receipt) = played(&server);
    save(&server, "export.jsonl", table.get("/export").text);
    save(&server, "key.json", get(&format!("{}/v1/key", server.url)).text);
    save(&server, "receipt.json", receipt.to_string());
    save(&server, "checkpoint", table.get("/checkpoint").text);

    let pinned =
        ["--key", "key.json", "--checkpoint", "receipt.json", "--checkpoint", "checkpoint", "--json"];
    let report = verdict(command(&server, &[&["audit", "export.jsonl"], &pinned[..]].concat()), 0);
    assert_eq!((&report["state_hash"], &report["events"]), (&table.state_hash(), &json!(table.size())));
    assert_eq!((&report["warnings"], &report["key_pinned"]), (&json!([]), &json!(true)));
    assert_eq!(verdict(command(&server, &[&["audit", &table.url], &pinned[..]].concat()), 0), report);

    let export = fs::File::open(server.folder.path().join("export.jsonl")).unwrap();
    let piped = run(astragal().args(["audit", "-"]).stdin(export));
    assert_eq!(piped.code, 0);
    for wanted in
        ["VALID", "not pinned", table.state_hash().as_str().unwrap(), "bo (player 2): 4 commands, 2 rolls"]
    {
        assert!(piped.stdout.contains(wanted), "no `{wanted}` in {}", piped.stdout);
    }
}

#[test]
fn altering_any_one_field_of_an_exports_event_fails_naming_the_event() {
    let server = Server::start();
    let export = played(&server).0.get("/export").text;
    let lines: Vec<&str> = export.lines().collect();
    let mut tried = 0;
    for (seq, line) in lines[1..lines.len() - 1].iter().enumerate() {
        let mut event: Value = serde_json::from_str(line).unwrap();
        // The built-in spellbook has a thousand fields of its own.
        let book = event["command"].as_object_mut().unwrap().remove("book");
        for (path, mut altered) in alterations(&event) {
            if let Some((book, command)) = book.clone().zip(altered.get_mut("command")) {
                command["book"] = book;
            }
            let forged = [&lines[..=seq], &[&altered.to_string()], &lines[seq + 2..]].concat().join("\n");
            let Err(astragal::audit::Error::Invalid(fault)) =
                astragal::audit::Audit::new().run(forged.as_bytes())
            else {
                panic!("event {seq} passes with {path} altered")
            };
            assert_eq!(fault.seq, Some(seq as u64), "{path}: {fault}");
            tried += 1;
        }
    }
    assert!(tried > 300, "only {tried} alterations");

    save(&server, "forged.jsonl", export.replace("strength", "charisma"));
    let fault = verdict(command(&server, &["audit", "forged.jsonl", "--json"]), 1);
    assert_eq!(
        (&fault["seq"], &fault["expected"], &fault["found"]),
        (&json!(5), &json!("\"strength\""), &json!("\"charisma\""))
    );
    assert!(
        command(&server, &["audit", "forged.jsonl"])
            .stdout
            .starts_with("INVALID at event 5: its `command.label`")
    );
}

#[test]
fn altering_any_one_field_of_a_receipt_fails_naming_the_event() {
    let server = Server::start();
    let (_, receipt) = played(&server);
    let key = get(&format!("{}/v1/key", server.url)).json["key"].as_str().unwrap().to_owned();
    let check = |receipt: &Value| {
        save(&server, "receipt.json", receipt.to_string());
        command(&server, &["verify", "receipt.json", "--json", "--key", &key])
    };
    assert_eq!(verdict(check(&receipt), 0)["roll"], receipt["roll"]);
    // Nothing signs the notices, a pinned key needs no other, and without its event a file is no receipt.
    let provable = |path: &str| {
        !["/notices", "/key removed", "/event removed"].iter().any(|other| path.starts_with(other))
    };
    for (path, altered) in alterations(&receipt).into_iter().filter(|(path, _)| provable(path)) {
        let ran = check(&altered);
        assert_eq!(ran.code, 1, "{path}: {ran:?}");
        assert_eq!(verdict(ran, 1)["seq"], 5, "{path}");
    }
    save(&server, "receipt.json", format!("\u{feff}{receipt:#}").replace('\n', "\r\n"));
    let unpinned = command(&server, &["verify", "receipt.json"]);
    assert!(unpinned.code == 0 && unpinned.stdout.contains("not pinned"), "{unpinned:?}");
    assert!(unpinned.stdout.contains(receipt["roll"]["text"].as_str().unwrap()));
}

#[test]
fn what_cannot_be_checked_exits_with_2_and_says_why() {
    let server = Server::start();
    let private = server.table_with(json!({"visibility": "private"}));
    save(&server, "empty", "");
    for (arguments, cause) in [
        (&["audit", "absent.jsonl"][..], "cannot open absent.jsonl"),
        (&["audit", "empty"], "it is empty"),
        (&["audit", "data"], "is a folder"),
        (&["audit", "empty", "--key", "data/key"], "this is the private key"),
        (&["audit", "empty", "--checkpoint", "empty"], "no checkpoint, receipt or commitment"),
        (&["audit", &server.url], "/v1/sessions/"),
        (&["audit", &private.url], "send your token"),
        (&["verify", "empty"], "it is empty"),
        (&["verify", &private.url], "give a file, not an address"),
    ] {
        let ran = command(&server, arguments);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{arguments:?}: {ran:?}");
    }
    let read_token = private.created["read_token"].as_str().unwrap();
    assert_eq!(run(astragal().args(["audit", &private.url]).env("ASTRAGAL_TOKEN", read_token)).code, 0);
}

#[test]
fn the_html_report_stands_alone_and_escapes_names() {
    let server = Server::start();
    let table = server.table_with(json!({"host": "<script>ana"}));
    table.roll("60d6");
    assert_eq!(command(&server, &["audit", &table.url, "--html", "report.html"]).code, 0);
    let page = fs::read_to_string(server.folder.path().join("report.html")).unwrap();
    assert_eq!(page.matches("<rect class=\"bar\"").count(), 6);
    assert!(page.contains("5 degrees of freedom") && page.contains(table.state_hash().as_str().unwrap()));
    assert!(["<script", "src=", "href="].iter().all(|outside| !page.contains(outside)));

    fs::write(server.folder.path().join("export"), table.get("/export").text).unwrap();
    assert_eq!(command(&server, &["audit", "export", "--html", "export"]).code, 2);
    assert_eq!(command(&server, &["audit", "export", "--html", "report.html"]).code, 0);
}

#[test]
fn a_replay_tells_the_story_or_gives_the_state() {
    let server = Server::start();
    let (table, receipt) = played(&server);
    let story = |filter: &[&str]| -> Vec<String> {
        let ran = command(&server, &[&["replay", &table.url], filter].concat());
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.stdout.lines().map(|line| line[29..].to_owned()).collect()
    };
    let rolled = format!("bo rolls for mira (\"strength\"): {}", receipt["roll"]["text"].as_str().unwrap());
    assert_eq!(story(&["--game", "dice"]), [&*rolled, "  witnessed by nobody"]);
    assert_eq!(
        story(&["--game", "factory", "--player", "BO"]),
        ["bo runs the factory for 1200 ticks", "  tick 1200: 28 items delivered so far, 0 of them destroyed"]
    );
    let whole = story(&[]);
    assert_eq!(
        (&*whole[0], &*whole[whole.len() - 1]),
        ("the server opens \"Untitled\" for ana", "  the Blue team wins the fight")
    );

    let state: Value =
        serde_json::from_str(&command(&server, &["replay", &table.url, "--after", "7"]).stdout).unwrap();
    assert_eq!(state, table.get("/state?at=8").ok());
    assert!(
        command(&server, &["replay", &table.url, "--after", "99"]).stderr.contains("there is no event 99")
    );
    assert!(command(&server, &["replay", &table.url, "--player", "cy"]).stderr.contains("they are ana, bo"));
}

#[test]
fn a_receipt_verifies_in_a_forums_fence_and_rewritten_accents_are_named() {
    let server = Server::start();
    let receipt = server.table().send(json!({"type": "roll", "expr": "1d6", "label": "Épée"})).text;
    let verify = |text: String| {
        save(&server, "pasted", text);
        command(&server, &["verify", "pasted"])
    };
    for fenced in ["```\n@```\n", "\r\n```json\r\n@\r\n```", "~~~~text\n@~~~~", "[CODE=json]@[/CODE]"] {
        assert_eq!(verify(fenced.replace('@', &receipt)).code, 0, "{fenced}");
    }
    for (label, names_accents) in
        [("E\u{301}pe\u{301}e", true), (r"E\u0301pe\u0301e", true), ("Epee", false), ("Axe\u{301}s", false)]
    {
        let ran = verify(receipt.replace("Épée", label));
        assert_eq!((ran.code, ran.stdout.contains("accents were decomposed")), (1, names_accents), "{ran:?}");
    }
}
