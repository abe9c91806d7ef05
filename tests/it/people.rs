//! Rolls by the person that they were for: in an audit, a replay, the list of rolls, a CSV file and a page.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Ran, Server, Table, astragal, get, run};

const SEED: &str = "00112233445566778899aabbccddeeff";

struct Game {
    server: Server,
    forum: Table,
    /// Every event about the forum's Mira, who is renamed on the way.
    miras: Vec<u64>,
    /// The roll of the chat's mira, who is someone else.
    namesake: u64,
}

fn send(table: &Table, command: Value) -> u64 {
    table.send(command).ok()["event"]["seq"].as_u64().unwrap()
}

fn roll(table: &Table, name: &str, account: Option<&str>, expr: &str, label: &str) -> u64 {
    let post = "https://forum.example/p/9";
    send(
        table,
        json!({"type": "roll", "expr": expr, "for": name, "account": account, "label": label, "source": post, "client_seed": "c"}),
    )
}

fn seal(table: &Table, name: &str, label: &str) -> u64 {
    let seal = const_hex::encode(Sha256::digest(format!("astragal/seal/v1\n{SEED}\nfloor\n1d20\n{label}")));
    send(table, json!({"type": "roll_sealed", "seal": seal, "for": name, "account": "forum.example/7"}))
}

impl Game {
    fn played() -> Self {
        let server = Server::start();
        let host = server.table();
        let (forum, chat, account) = (host.join("forumbot"), host.join("chatbot"), Some("forum.example/7"));
        let mut miras = vec![
            roll(&forum, "MIRA", None, "60d6", ""),
            roll(&forum, "Mira", account, "4d6kh3", "=Épée, \"1\""),
        ];
        roll(&forum, "bo", Some("forum.example/8"), "60d6", "");
        let namesake = roll(&chat, "mira", Some("discord/7"), "1d8", "");
        miras.push(send(&forum, json!({"type": "amend", "seq": miras[1], "add": 2, "note": "<b>Bless"})));
        miras.extend([seal(&forum, "Mira", "listen"), seal(&forum, "Mira", "lost")]);
        miras.push(send(
            &forum,
            json!({"type": "reveal", "seq": miras[3], "seed": SEED, "expr": "1d20", "label": "listen"}),
        ));
        miras.push(roll(&forum, "Mirabel", account, "1d6-9", ""));
        host.roll("2d4");
        Self { server, forum, miras, namesake }
    }

    fn command(&self, name: &str, flags: &[&str]) -> Ran {
        run(astragal().current_dir(self.server.folder.path()).args([name, &self.forum.url]).args(flags))
    }

    fn replayed(&self, flags: &[&str]) -> Vec<u64> {
        let ran = self.command("replay", flags);
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.stdout.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect()
    }
}

#[test]
fn an_audit_goes_by_person() {
    let game = Game::played();
    let report: Value = serde_json::from_str(&game.command("audit", &["--json"]).stdout).unwrap();
    let people = report["people"].as_array().unwrap().iter();
    let outline = |person: &Value| {
        json!([person["name"], person["former_names"], person["sender_name"], person["rolls"]])
    };
    assert_eq!(
        Value::from_iter(people.map(outline)),
        json!([["Mirabel", ["Mira"], "forumbot", 5], ["bo", [], "forumbot", 1], ["mira", [], "chatbot", 1]])
    );
    let sixes = report["people"][0]["dice"][0]["counts"].as_array().unwrap();
    assert_eq!(sixes.iter().filter_map(Value::as_u64).sum::<u64>(), 65);
    assert_eq!((&report["players"][1]["rolls"], &report["players"][1]["dice"]), (&json!(6), &json!([])));
    assert_eq!(
        (&report["chance"]["rollers"]["tested"], &report["chance"]["rollers"]["expected"]),
        (&json!(2), &json!(0.1))
    );

    let text = game.command("audit", &["--html", "report.html"]).stdout;
    let page = std::fs::read_to_string(game.server.folder.path().join("report.html")).unwrap();
    for words in [
        "Mirabel (sent by forumbot, player 2)",
        "once called Mira",
        "mira (sent by chatbot, player 3)",
        "chance alone would give about 0.1",
    ] {
        assert!(text.contains(words) && page.contains(words), "{words}: {text}");
    }
}

#[test]
fn a_replay_and_the_list_of_rolls_go_by_person() {
    let game = Game::played();
    for name in ["mirabel", "forum.example/7"] {
        assert_eq!(game.replayed(&["--player", name]), game.miras);
    }
    assert_eq!(game.replayed(&["--player", "mIRA", "--sender", "forumbot"]), game.miras);
    assert_eq!(game.replayed(&["--player", "Mira", "--sender", "3"]), [game.namesake]);
    assert!(
        game.command("replay", &["--player", "mira"])
            .stderr
            .contains("forumbot, chatbot; choose one with --sender")
    );
    assert_eq!(game.command("replay", &["--player", "nobody"]).code, 2);

    let listed = |query: &str| {
        let page = game.forum.get(&format!("/rolls?amendments=true&{query}")).ok();
        (
            Value::from_iter(page["events"].as_array().unwrap().iter().map(|event| event["seq"].clone())),
            page["senders"].clone(),
        )
    };
    for query in ["for=MIRABEL", "for=mira&player=2", "account=forum.example/7"] {
        assert_eq!(listed(query), (json!(game.miras), json!({"2": "forumbot"})), "{query}");
    }
    assert_eq!(listed("for=Mira&player=3").0, json!([game.namesake]));
    assert_eq!(listed("for=&player=2").0, json!([]));
}

#[test]
fn an_account_needs_a_name_and_leaves_the_type_alone() {
    let server = Server::start();
    let bot = server.table();
    bot.send(json!({"type": "roll", "expr": "1d6", "account": "7"})).refused(400, "invalid_command");
    let sealed =
        json!({"type": "roll_sealed", "seal": "0".repeat(64), "source": "https://forum.example/p/9"});
    bot.send(sealed).refused(400, "invalid_command");
    let receipt = bot.send(json!({"type": "roll", "expr": "1d6", "for": "mira", "account": "7"})).ok();
    let expected = json!({"type": "roll", "expr": "1d6", "canonical": "1d6", "rounding": "floor", "for": "mira", "account": "7"});
    assert_eq!(receipt["event"]["command"], expected);
}

#[test]
fn the_csv_has_a_row_for_each_die_and_no_formula() {
    let game = Game::played();
    let text = game.command("replay", &["--csv", "--player", "mirabel"]).stdout;
    assert_eq!(text, game.forum.get("/rolls.csv?for=mirabel").text);
    assert_eq!(game.command("replay", &["--csv"]).stdout, game.forum.get("/rolls.csv").text);
    assert!(text.starts_with(
        "\u{feff}event,time,person,sender,label,expression,sides,face,counted,total,witnesses,post\r\n"
    ));

    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 60 + 4 + 1 + 1);
    assert!(rows.iter().all(|row| (&row[2], &row[3]) == ("Mirabel", "forumbot")));
    let (kept, revealed, negative) = (&rows[60..64], &rows[64], &rows[65]);
    assert_eq!(
        [&kept[0][4], &kept[0][5], &kept[0][6], &kept[0][11]],
        ["'=Épée, \"1\"", "4d6kh3", "6", "https://forum.example/p/9"]
    );
    let counted: Vec<i64> =
        kept.iter().filter(|row| &row[8] == "true").map(|row| row[7].parse().unwrap()).collect();
    assert_eq!((counted.len(), counted.iter().sum::<i64>()), (3, kept[0][9].parse().unwrap()));
    assert_eq!([&revealed[4], &revealed[6]], ["listen", "20"]);
    assert!(negative[9].parse::<i64>().unwrap() < 0);
}

#[test]
fn the_csv_has_every_throw_of_any_roll() {
    let server = Server::start();
    let table = server.table();
    for expr in ["9d2!!", "9d2!", "9d2r1", "4dF; 2d6>3", "{2d6, 1d8+1}kh1", "(1d4)d6"] {
        let receipt = table.roll(expr);
        let start = format!("{},", receipt["event"]["seq"]);
        let rows = table.get("/rolls.csv").text.lines().filter(|row| row.starts_with(&start)).count();
        assert_eq!(rows, receipt["roll"]["faces"].as_array().unwrap().len(), "{expr}");
    }
}

#[test]
fn a_person_has_a_page() {
    let game = Game::played();
    let players = game.forum.url.replace("/v1/", "/") + "/players";
    let page = get(&format!("{players}/2?for=mira")).text;
    let places: Vec<_> =
        [0, 1, 2, 3, 5, 4, 6].map(|index| page.find(&format!("/events/{}\"", game.miras[index]))).into();
    assert!(places[0].is_some() && places.is_sorted(), "{page}");
    for words in [
        "Mirabel",
        "5 rolls, 1 of them sealed and never revealed",
        "Amended by +2",
        "forum.example/p/9",
        "<svg",
        "rolls.csv?player=2",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    assert!(!page.contains("<b>Bless") && !page.contains(&format!("/events/{}\"", game.namesake)));
    for seq in [game.miras[1], game.miras[5]] {
        let page = get(&players.replace("/players", &format!("/events/{seq}"))).text;
        assert_eq!(page.matches("/players/2?account=forum.example%2F7").count(), 1, "{page}");
    }
    assert!(get(&format!("{players}/1")).text.contains("2d4"));
    assert_eq!(
        [get(&format!("{players}/2?for=nobody")).status, get(&format!("{players}/9")).status],
        [404, 404]
    );
}

#[test]
fn a_private_sessions_people_take_its_read_token() {
    let server = Server::start();
    let bot = server.table_with(json!({"host": "bot", "visibility": "private"}));
    let receipt = bot.send(json!({"type": "roll", "expr": "1d6", "for": "mira"})).ok();
    let event_token = receipt["url"].as_str().unwrap().split('/').nth(4).unwrap();
    let read_token = bot.created["read_token"].as_str().unwrap();
    for address in [bot.url.replace("/v1/", "/") + "/players/1", format!("{}/rolls.csv", bot.url)] {
        let status = |token: &str| get(&format!("{address}?for=mira&token={token}")).status;
        assert_eq!([status(""), status(event_token), status(read_token)], [404, 404, 200]);
    }
}

#[test]
fn a_neighbouring_reveal_is_marked_with_whom_its_seal_was_for() {
    let server = Server::start();
    let bot = server.table().join("forumbot");
    let sealed = seal(&bot, "bo", "listen");
    send(&bot, json!({"type": "reveal", "seq": sealed, "seed": SEED, "expr": "1d20", "label": "listen"}));
    let rolled = bot.send(json!({"type": "roll", "expr": "1d6", "for": "mira"})).ok();
    let page = get(rolled["url"].as_str().unwrap()).text;
    assert!(page.contains("for <bdi>bo</bdi> · <bdi>listen</bdi>"), "{page}");
}
