//! The arena over HTTP, and `astragal spellbook check`.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Ran, Server, Table, astragal, eventually, get, run};

const COMET_SQL: &str = include_str!("../spellbooks/comet.sql");
const COMET_CSV: &str = include_str!("../spellbooks/comet.csv");
const SMALL_MAP: [&str; 3] = ["0...1", ".....", "2...."];

fn load(table: &Table, format: &str, text: &str) -> Value {
    table.send(json!({"type": "load_spellbook", "format": format, "text": text})).ok()
}

fn fight(table: &Table) -> Value {
    table.get("/arena").ok()["fight"].take()
}

/// Seats each player on a team of its own.
fn begin(players: &[&Table], turn_seconds: u32) {
    let seats = vec![1; players.len()];
    players[0]
        .send(json!({"type": "start_fight", "seats": seats, "map": SMALL_MAP, "turn_seconds": turn_seconds}))
        .ok();
    for player in players {
        player.send(json!({"type": "join_fight", "client_seed": "c0ffee"})).ok();
    }
}

#[test]
fn a_book_loads_from_any_format_and_its_export_loads_again() {
    let server = Server::start();
    let table = server.table();
    let loaded = load(&table, "sql", COMET_SQL)["event"]["outcomes"].take();
    assert_eq!(table.get("/arena").ok()["spellbook"]["hash"], loaded[0]["hash"]);
    assert_eq!(load(&table, "json", &table.get("/arena/spellbook").text)["event"]["outcomes"], loaded);

    let sheet = BASE64_STANDARD.encode(encoding_rs::WINDOWS_1252.encode(COMET_CSV).0);
    let receipt = table.send(json!({"type": "load_spellbook", "format": "csv", "base64": sheet})).ok();
    assert_eq!(receipt["event"]["outcomes"], loaded);
    assert!(receipt["notices"][0]["message"].as_str().unwrap().contains("Windows-1252"));

    let (size, faulty) = (table.size(), COMET_CSV.replace("2:4:0", "0:4:0"));
    let problem = table.send(json!({"type": "load_spellbook", "format": "csv", "text": faulty}));
    assert_eq!(
        problem.refused(422, "bad_spellbook")["faults"],
        json!([{"line": 3, "spell": 2, "field": "lvl1", "message": "PA: 0 is outside 1 to 12"}])
    );
    assert_eq!(table.size(), size);
    table.assert_audits();
}

#[test]
fn a_dump_of_four_mebibytes_fits_in_a_request() {
    let server = Server::start();
    let mut dump = COMET_SQL.as_bytes().to_vec();
    dump.resize(4 << 20, b'-');
    let command = json!({"type": "load_spellbook", "format": "sql", "base64": BASE64_STANDARD.encode(dump)});
    assert_eq!(server.table().send(command).ok()["event"]["outcomes"][0]["spells"], 16);
}

#[test]
fn a_player_who_knows_only_the_view_and_the_preview_beats_a_wolf() {
    let mut server = Server::start();
    let table = server.table();
    load(&table, "sql", COMET_SQL);
    table.send(json!({"type": "start_fight", "seats": [1, 0], "monsters": [{"monster": 1, "team": 1}]})).ok();
    table.send(json!({"type": "join_fight", "spells": [1]})).ok();
    while let fight = fight(&table)
        && fight["result"].is_null()
    {
        let (x, y) = (&fight["fighters"][1]["x"], &fight["fighters"][1]["y"]);
        let preview = table.get(&format!("/arena/preview?spell=1&x={x}&y={y}")).ok();
        let cast =
            table.send(json!({"type": "cast_spell", "spell": 1, "x": x, "y": y, "turn": fight["turn"]}));
        if let Some(code) = preview["error"].as_str() {
            cast.refused(409, code);
            table.send(json!({"type": "end_turn"})).ok();
        } else {
            assert_eq!(cast.ok()["event"]["outcomes"][1]["fighter"], 2);
        }
    }
    server.restart();
    let view = table.get("/arena").ok();
    assert_eq!(view["fight"]["result"], json!({"reason": "victory", "winner": 0}));
    assert_eq!(view["standings"], json!([{"player": 1, "name": "ana", "wins": 1, "losses": 0, "draws": 0}]));
    table.get("/arena/preview").refused(409, "no_fight");
    table.assert_audits();
}

#[test]
fn the_server_ends_a_turn_whose_time_is_up() {
    let server = Server::start();
    let ana = server.table();
    begin(&[&ana, &ana.join("bo")], 5);
    let began = ana.events().into_iter().rfind(|event| event["command"]["type"] == "join_fight").unwrap();
    let timeout = eventually("the turn times out", || {
        ana.events().into_iter().find(|event| event["command"]["type"] == "turn_timeout")
    });
    assert_eq!((&timeout["actor"], &timeout["outcomes"][0]["reason"]), (&json!(0), &json!("timeout")));
    assert!(timeout["time"].as_u64().unwrap() >= began["time"].as_u64().unwrap() + 5000);
    ana.send(json!({"type": "end_turn", "fight": 1, "turn": 1})).refused(409, "stale_turn");
    ana.send(json!({"type": "cancel_fight"})).ok();
    ana.assert_audits();
}

#[test]
fn a_player_removed_in_mid_turn_surrenders_and_the_turn_passes() {
    let server = Server::start();
    let ana = server.table();
    let players = [&ana, &ana.join("bo"), &ana.join("cy")];
    begin(&players, 0);
    while let Some(active @ (1 | 3)) = fight(&ana)["active"].as_u64() {
        players[active as usize - 1].send(json!({"type": "end_turn"})).ok();
    }
    let outcomes = ana.send(json!({"type": "remove_player", "player": 2})).ok()["event"]["outcomes"].take();
    assert!(
        outcomes.as_array().unwrap().contains(&json!({"type": "died", "fighter": 2, "cause": "surrender"}))
    );
    assert!([1, 3].contains(&fight(&ana)["active"].as_u64().unwrap()));
    ana.assert_audits();
}

/// <https://github.com/wesnoth/wesnoth/issues/8113>
#[test]
fn an_old_fight_keeps_its_numbers_after_the_book_changes() {
    let mut server = Server::start();
    let (ana, book) = (server.table(), |bonus| format!("id,name,lvl1\n1,Comet,3:8:0:14:14:0:150:1|{bonus}"));
    load(&ana, "csv", &book(50));
    let bo = ana.join("bo");
    begin(&[&ana, &bo], 0);
    if fight(&ana)["active"] == 2 {
        bo.send(json!({"type": "end_turn"})).ok();
    }
    ana.send(json!({"type": "cast_spell", "spell": 1, "x": 4, "y": 0})).ok();
    ana.send(json!({"type": "surrender"})).ok();
    let size = ana.size();
    load(&ana, "csv", &book(500));

    server.restart();
    for fight in [fight(&ana), ana.get(&format!("/state?at={size}")).ok()["arena"]["fight"].take()] {
        assert_eq!(fight["fighters"][1]["hp"], 336);
        assert_eq!(fight["fighters"][0]["spells"][0]["effects"][0]["value"], 50);
    }
    ana.assert_audits();
}

fn check(name: &str, text: &str, flags: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    run(astragal().current_dir(&folder).args(["spellbook", "check", name]).args(flags))
}

#[test]
fn check_shows_what_would_load_or_each_fault() {
    let sound = check("spells.sql", COMET_SQL, &[]);
    assert_eq!(sound.code, 0);
    assert!(
        sound
            .stdout
            .starts_with("spell 1: Comète d'été (targets 4:4;7;8)\n  level 1: 3 AP, range 8, 10 to 20")
    );
    let export = check("spells.sql", COMET_SQL, &["--json"]).stdout;
    for text in [COMET_SQL, COMET_CSV, &export] {
        assert!(check("spells.txt", text, &[]).stdout.ends_with(&sound.stdout));
    }

    let faulty = "id,name,lvl1\n1,Jab,0:1:0:1:1:0:100\n2,Kick,1:1:0:1:1:0:100\n3,Bite,1:1:0:x:1:0:100";
    let refused = check("spells.csv", faulty, &[]);
    assert_eq!(
        (refused.code, refused.stdout.as_str()),
        (
            1,
            "fault: line 2, spell 1, lvl1: PA: 0 is outside 1 to 12\n\
             fault: line 4, spell 3, lvl1: minDamage: `x` is not a whole number in plain digits\n\
             Nothing would load.\n"
        )
    );
    let skipped = check("spells.csv", faulty, &["--skip-invalid", "--base", "empty", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&skipped.stdout).unwrap()["spells"][0]["name"], "Kick");
    assert_eq!((skipped.code, skipped.stderr.lines().count()), (0, 2));

    let missing = run(astragal().args(["spellbook", "check", "no-such-file.csv"]));
    assert_eq!((missing.code, missing.stderr.contains("no-such-file.csv")), (2, true));
}

#[test]
fn a_book_that_drops_spells_names_them_and_a_faulty_line_is_quoted_as_it_was_read() {
    let server = Server::start();
    let table = server.table();
    let sheet = |id, name| format!("id,name,lvl1\n{id},{name},3:8:0:10:20:10:150");
    assert_eq!(load(&table, "csv", &sheet(1, "Zap"))["notices"], json!([]));
    let notice = load(&table, "csv", &sheet(2, "Pow"))["notices"][0].take();
    assert_eq!(notice["code"], "spells-dropped");
    assert!(notice["message"].as_str().unwrap().contains("1 spell of the present book (Zap)"), "{notice}");

    let faulty = BASE64_STANDARD.encode(encoding_rs::WINDOWS_1252.encode("id,name,lvl1\r\n3,Comète,3:8").0);
    let refusal = table.send(json!({"type": "load_spellbook", "format": "csv", "base64": faulty}));
    assert_eq!(refusal.refused(422, "bad_spellbook")["lines"], json!({"2": "3,Comète,3:8"}));
}

#[test]
fn a_cast_keeps_its_names_on_its_page_after_the_book_has_changed() {
    let server = Server::start();
    let table = server.table();
    load(&table, "csv", "id,name,lvl1\n1,Zap,3:8:0:10:20:10:150");
    let monsters = json!([{"monster": 1, "team": 1}]);
    table.send(json!({"type": "start_fight", "seats": [1, 0], "monsters": monsters})).ok();
    table.send(json!({"type": "join_fight", "spells": [1]})).ok();
    let me = fight(&table)["fighters"][0].take();
    let cast = table.send(json!({"type": "cast_spell", "spell": 1, "x": me["x"], "y": me["y"]})).ok();
    table.send(json!({"type": "surrender"})).ok();
    assert_eq!(fight(&table)["fighters"][0]["surrendered"], true);
    load(&table, "csv", "id,name,lvl1\n1,Pow,3:8:0:10:20:10:150");

    let url = cast["url"].as_str().unwrap();
    let page = get(url).text;
    assert!(page.contains(&format!("{} casts Zap", me["name"].as_str().unwrap())), "{page}");
}
