//! The factory over HTTP: its campaign, its real-time clock and its watchers.

use serde_json::{Value, json};

use crate::harness::{Feed, Server, Table, eventually};

const FRAMES: &str = "/factory/frames?x1=-16&y1=-16&x2=16&y2=16";

/// Gives the outcomes of the last.
#[track_caller]
fn play(table: &Table, commands: impl IntoIterator<Item = Value>) -> Value {
    let mut outcomes = Value::Null;
    for command in commands {
        outcomes = table.send(command).ok()["event"]["outcomes"].take();
    }
    outcomes
}

fn place(kind: &str, x: i32, y: i32, facing: &str) -> Value {
    json!({"type": "place_machine", "kind": kind, "x": x, "y": y, "facing": facing})
}

/// A real-time sandbox that delivers a circle every 8 ticks.
fn running_factory(server: &Server) -> Table {
    let table = server.table_with(json!({"factory": {"mode": "sandbox"}}));
    let upgrades = ["belts", "mining"].repeat(4).into_iter();
    play(&table, upgrades.map(|track| json!({"type": "buy_upgrade", "track": track})));
    let belt = json!({"type": "lay_belt", "path": [[-5, 0], [-4, 0], [-3, 0], [-2, 0]]});
    play(&table, [place("miner", -6, 0, "east"), belt]);
    table
}

/// The live view, without the log's size.
fn view(table: &Table) -> Value {
    let mut view = table.get("/factory").ok();
    view.as_object_mut().unwrap().remove("size");
    view
}

fn logged_view(table: &Table) -> Value {
    table.get("/state").ok()["factory"].take()
}

fn watch_more_deliveries(table: &Table) {
    let before = view(table)["delivered_total"].as_u64();
    table.feed(FRAMES).find(|frame| frame["state"]["delivered_total"].as_u64() > before).unwrap();
}

/// What a watcher knows once its frames have reached a tick: the latest value of each field.
fn watch_until(feed: Feed, tick: u64) -> Value {
    let mut known = json!({});
    for frame in feed {
        let fields =
            frame.as_object().unwrap().iter().chain(frame["state"].as_object().into_iter().flatten());
        fields.for_each(|(name, value)| known[name] = value.clone());
        if frame["tick"] == tick {
            break;
        }
    }
    known
}

#[test]
fn the_campaign_is_won_on_time_and_audits() {
    let server = Server::start();
    let table = server.table();
    let mut outcomes = Value::Null;
    for line in include_str!("../cases/campaign.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        outcomes = play(&table, case["commands"].as_array().unwrap().clone());
        let end =
            json!({"type": "chapter_completed", "chapter": case["chapter"], "tick": case["completed_at"]});
        assert_eq!(outcomes[0], end);
    }
    assert_eq!(outcomes[1], json!({"type": "campaign_completed", "tick": 36_410}));
    let view = view(&table);
    assert_eq!((&view["status"], &view["won_at"]), (&json!("won"), &json!(36_410)));
    table.assert_audits();
}

#[test]
fn a_real_time_game_with_pauses_a_save_a_load_and_a_restart_audits() {
    let mut server = Server::start();
    let table = running_factory(&server);
    let [pause, resume] = ["pause", "resume"].map(|name| json!({"type": name}));
    let world = |view: Value| ["tick", "delivered", "machines"].map(|field| view[field].clone());
    watch_more_deliveries(&table);
    play(&table, [pause.clone(), json!({"type": "save_game", "name": "early"})]);
    let early = world(view(&table));

    play(&table, [place("miner", 6, 0, "west"), resume.clone()]);
    watch_more_deliveries(&table);
    play(&table, [json!({"type": "rotate_machine", "x": 6, "y": 0}), pause.clone()]);
    assert_ne!(world(view(&table)), early);
    play(&table, [json!({"type": "load_game", "name": "early"})]);
    assert_eq!(world(view(&table)), early);

    play(&table, [resume]);
    watch_more_deliveries(&table);
    let problem = table.send(place("belt", -6, 0, "north")).refused(409, "tile_occupied");
    assert_eq!([&problem["x"], &problem["y"]], [-6, 0]);
    play(&table, [place("trash", 5, 5, "north")]);
    let hash = table.state_hash();
    server.restart();
    assert_eq!(table.state_hash(), hash);
    watch_more_deliveries(&table);
    play(&table, [pause]);
    assert_eq!(view(&table), logged_view(&table));
    table.assert_audits();
}

#[test]
fn players_see_the_same_belts_whenever_they_came() {
    let server = Server::start();
    let ana = server.table_with(json!({"factory": {"mode": "sandbox", "clock": "manual"}}));
    let bo = ana.join("bo");
    let early_frames = bo.feed(FRAMES);
    let coal = json!({"type": "lay_belt", "path": [[-11, 9], [-11, 8], [-11, 7]]});
    let advance = |ticks: u32| json!({"type": "advance", "ticks": ticks});
    play(&ana, [place("painter", -12, 6, "north"), place("miner", -11, 10, "north"), coal, advance(400)]);
    assert_eq!(view(&bo)["machines"][0]["problem"], "wrong_item");

    play(&ana, [json!({"type": "clear_items", "x1": -12, "y1": 6, "x2": -11, "y2": 10})]);
    assert_eq!(view(&bo)["machines"][0]["problem"], Value::Null);
    play(&ana, [advance(200)]);
    let cy = ana.join("cy");
    for player in [&ana, &bo, &cy] {
        assert_eq!(view(player), logged_view(&ana));
    }
    let [early, late] = [early_frames, cy.feed(FRAMES)].map(|frames| watch_until(frames, 600));
    for field in ["tick", "holders", "activity", "edits"] {
        assert!(!late[field].is_null() && early[field] == late[field], "{early}\n{late}");
    }
    ana.assert_audits();
}

#[test]
fn a_factory_that_nobody_watches_logs_nothing_and_leaves_memory() {
    let mut server = Server::with_flags(&["--rate-limit", "0", "--idle-seconds", "1"]);
    let table = running_factory(&server);
    // A restart ends the half minute for which a command keeps it running.
    server.restart();
    let rests =
        || eventually("it rests", || (server.metric("astragal_sessions_loaded") == 0.0).then_some(()));
    let size = table.size();
    rests();
    assert_eq!(table.size(), size);

    let seen = table.feed(FRAMES).nth(5).unwrap()["tick"].as_u64();
    rests();
    let events = table.events();
    assert_eq!(events.len() as u64, size + 1, "one event keeps what the watcher saw");
    let clock = &events[events.len() - 1];
    assert_eq!((&clock["actor"], &clock["command"]), (&json!(0), &json!({"type": "clock"})));
    assert!(clock["outcomes"][0]["tick"].as_u64() >= seen);
    rests();
    assert_eq!(table.size(), size + 1);
}

#[test]
fn deposits_and_machines_are_read_by_rectangle() {
    let server = Server::start();
    let table = server.table_with(json!({"factory": {"map": "procedural", "seed": 1, "clock": "manual"}}));
    assert_eq!(table.get("/factory/deposits").ok()["deposits"].as_array().unwrap().len(), 1972);
    let circles = json!([{"item": "CuCuCuCu", "x": -15, "y": -6, "size": 3}]);
    assert_eq!(table.get("/factory/deposits?x1=-13&y1=-4&x2=-10&y2=0").ok()["deposits"], circles);

    play(&table, [place("miner", -15, -6, "north"), place("splitter", 9, 9, "north")]);
    let machines = table.get("/factory?x1=99&y1=99&x2=10&y2=9").ok()["machines"].take();
    assert_eq!((machines.as_array().unwrap().len(), &machines[0]["kind"]), (1, &json!("splitter")));
    let problem = table.get("/factory/frames?x1=-512&y1=-512&x2=512&y2=512").refused(400, "invalid_request");
    assert!(problem["detail"].as_str().unwrap().contains("32768 tiles"));
}

#[test]
fn watchers_of_the_overview_get_each_edit_alone() {
    let server = Server::start();
    let table = server.table_with(json!({"factory": {"mode": "sandbox", "clock": "manual"}}));
    let rotator =
        |number: i32| json!({"kind": "rotator", "x": number % 500, "y": number / 500, "facing": "east"});
    let machines: Vec<_> = (0..4000).map(rotator).collect();
    play(&table, [json!({"type": "paste_blueprint", "x": -250, "y": 100, "machines": machines})]);
    let mut watchers = [&table, &table.join("bo")].map(|seat| seat.feed("/factory/overview"));
    for watcher in &mut watchers {
        let first = watcher.next().unwrap();
        assert_eq!(first["placed"][0]["at"].as_array().unwrap().len(), 4000);
        assert_eq!(first["state"]["mode"], "sandbox");
        assert!(first.to_string().len() < 4000 * 12);
    }

    let trash = json!([{"kind": "trash", "facing": "north", "at": [[-500, 500]]}]);
    let edits = [
        (place("trash", -500, 500, "north"), trash, Value::Null),
        (json!({"type": "remove_machine", "x": 0, "y": 100}), Value::Null, json!([[0, 100]])),
    ];
    for (edit, placed, removed) in edits {
        play(&table, [edit]);
        for watcher in &mut watchers {
            let update = watcher.next().unwrap();
            assert_eq!((&update["placed"], &update["removed"]), (&placed, &removed));
            assert!(update.to_string().len() < 300, "{update}");
        }
    }
}
