//! A running fight: refusals, effects, time-outs, endings, the view and the preview.

use super::*;

fn walled() -> Table {
    let map = ["0.#.......1", "...........", ".~.........", "...........", "0.........1"];
    Table::fight_with(COMET_JSON, json!({"map": map}), &[(0, 0, 0), (1, 4, 0), (0, 0, 1)])
}

#[test]
fn each_refusal_has_its_name_and_the_first_failure_wins() {
    let mut table = walled();
    table.fighter(A).spells.retain(|known| known.id != MEND);
    for (actor, request, code) in [
        (9, cast(77, -1, 0), "not_in_fight"),
        (B, json!({"type": "end_turn", "turn": 2}), "stale_turn"),
        (A, json!({"type": "end_turn", "fight": 2}), "stale_turn"),
        (B, cast(77, -1, 0), "not_your_turn"),
        (A, cast(77, -1, 0), "unknown_spell"),
        (A, cast(MEND, -1, 0), "spell_not_known"),
        (A, merged(cast(COMET, -1, 0), json!({"level": 2})), "bad_level"),
        (A, merged(cast(COMET, 1, 0), json!({"level": 0})), "bad_level"),
        (A, cast(COMET, -1, 0), "bad_cell"),
        (A, cast(COMET, i32::MAX, i32::MIN), "bad_cell"),
        (A, cast(COMET, 1, 2), "bad_cell"),
        (A, cast(COMET, 9, 0), "out_of_range"),
        (A, cast(COMET, 4, 0), "no_line_of_sight"),
        (A, cast(COMET, 0, 2), "no_line_of_sight"),
        (A, cast(BLINK, 0, 1), "cell_not_free"),
        (A, cast(CALL_WOLF, 0, 0), "cell_not_free"),
        (A, walk(2, 0), "bad_cell"),
        (A, walk(11, 0), "bad_cell"),
        (A, walk(0, 0), "cell_not_free"),
        (A, walk(3, 0), "not_enough_mp"),
        (A, json!({"type": "start_fight"}), "fight_in_progress"),
        (A, json!({"type": "load_spellbook", "format": "json", "text": ""}), "fight_in_progress"),
        (A, json!({"type": "join_fight"}), "no_lobby"),
        (B, json!({"type": "cancel_fight"}), "forbidden"),
        (SERVER, json!({"type": "end_turn"}), "forbidden"),
        (A, json!({"type": "turn_timeout", "fight": 1, "turn": 1}), "invalid_command"),
    ] {
        assert_eq!(table.refusal(actor, request.clone()), code, "{request}");
    }
    table.cast(A, CALL_WOLF, (1, 0), [0, 0]);
    assert_eq!(table.refusal(A, cast(COMET, 9, 0)), "not_enough_ap");
    assert_eq!(table.refusal(A, walk(1, 1)), "no_path");
    table.surrender(C);
    assert_eq!(table.refusal(C, json!({"type": "surrender"})), "fighter_dead");
    table.surrender(B);
    assert_eq!(table.refusal(A, json!({"type": "end_turn"})), "no_fight");
}

#[test]
fn a_path_tries_up_left_right_and_down() {
    let path = json!([{"x": 1, "y": 2}, {"x": 2, "y": 2}]);
    assert_eq!(
        Table::duel().play(A, walk(2, 2)),
        [json!({"type": "moved", "fighter": 1, "path": path, "mp": 1})]
    );
    assert_eq!(Table::duel().play(A, walk(0, 4))[0]["path"][0], json!({"x": 0, "y": 3}));
}

#[test]
fn sight_passes_a_corner_unless_both_sides_block_and_crosses_pits() {
    for map in [["0#.", "...", "..1"], ["0..", ".~.", "..1"]] {
        let mut table = Table::fight_with(COMET_JSON, json!({"map": map}), &[(0, 0, 0), (1, 2, 2)]);
        assert!(table.send(A, cast(COMET, 2, 2)).is_ok());
    }
    let mut table = Table::fight(&[(0, 0, 0), (1, 2, 2), (1, 1, 0), (1, 0, 1)]);
    assert_eq!(table.refusal(A, cast(COMET, 2, 2)), "no_line_of_sight");
}

#[test]
fn a_teleport_lands_on_its_pattern_cell_for_no_mp() {
    let mut table = Table::duel_with(0, "1:8:0:0:0:0:100:8|1");
    assert_eq!(table.refusal(A, cast(1, 1, 0)), "cell_not_free");
    assert_eq!(
        table.cast(A, 1, (5, 3), [0, 0])[1],
        json!({"type": "teleported", "fighter": 1, "x": 5, "y": 2})
    );
    assert_eq!(table.fighter(A).mp_left, 3);
}

#[test]
fn ap_and_mp_change_at_the_next_refill() {
    let mut table = Table::duel();
    table.cast(A, QUICKEN, (1, 3), [0, 0]);
    assert_eq!((table.fighter(A).ap_left, table.fighter(A).mp_left), (4, 3));
    table.pass(&[A, B]);
    assert_eq!((table.fighter(A).ap_left, table.fighter(A).mp_left), (8, 4));
}

#[test]
fn a_status_replaces_its_own_kind_and_adds_to_others() {
    let mut table = Table::duel_with(0, "1:8:0:0:0:0:100:5|30;5|90||res");
    table.cast(A, 1, (5, 3), [0, 0]);
    table.cast(A, 1, (5, 3), [0, 0]);
    assert_eq!((table.fighter(B).stats().force, table.fighter(B).stats().res), (70, [-90; 5]));
    table.cast(A, WITHER, (5, 3), [0, 0]);
    assert_eq!((table.fighter(B).stats().force, table.fighter(B).stats().res), (10, [-100; 5]));
}

#[test]
fn a_fighter_resists_a_status_beyond_its_128th() {
    let level = format!("1:8:0:0:0:0:100:{}", "4|1;".repeat(16));
    let spells: Vec<_> = (1..=9).map(|id| json!({"id": id, "name": "Ward", "levels": [level]})).collect();
    let mut table = Table::fight_with(&json!(spells).to_string(), json!({}), &[(0, 1, 3), (1, 5, 3)]);
    table.fighter(A).ap_left = 12;
    let last_outcomes =
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 1].map(|id| table.cast(A, id, (5, 3), [0, 0])[16]["type"].clone());
    assert_eq!(last_outcomes[7..], ["status_added", "resisted", "status_added"]);
}

#[test]
fn summons_are_limited_and_die_with_their_owner() {
    let mut table =
        Table::fight_with(&one_spell(0, "1:3:0:0:0:0:100:9|4"), json!({}), &[(0, 1, 3), (1, 9, 3)]);
    table.cast(A, 1, (1, 2), [0, 0]);
    table.cast(A, 1, (1, 4), [0, 0]);
    assert_eq!(table.refusal(A, cast(1, 0, 3)), "summon_limit");
    assert_eq!(table.state().order, [1, 4, 3, 2]);
    assert!(!story(&table.pass(&[A])).contains("summoned"), "a summoned shaman calls no wolf");
    assert_eq!(
        story(&table.surrender(A)),
        "died 1 surrender, died 3 summoner, died 4 summoner, fight_ended victory"
    );
}

#[test]
fn a_caster_that_kills_itself_neither_teleports_nor_keeps_the_turn() {
    let book = one_spell(0, "1:3:1:500:500:0:100:8|4");
    let mut table = Table::fight_with(&book, json!({}), &[(0, 1, 3), (1, 9, 3), (0, 9, 5)]);
    assert_eq!(
        story(&table.cast(A, 1, (2, 3), [0, 0])),
        "cast 1, damaged 1 roll, died 1 damage, turn_ended 1 died, turn_began 2"
    );
}

#[test]
fn poison_can_end_the_fight_as_a_turn_starts() {
    let mut table = Table::duel_with(0, "1:8:0:0:0:0:100:2|400;2|1");
    table.cast(A, 1, (5, 3), [0, 0]);
    assert!(story(&table.pass(&[A])).ends_with("damaged 2 poison, died 2 damage, fight_ended victory"));
}

#[test]
fn a_time_out_must_be_due_and_the_third_in_a_row_surrenders() {
    let mut table = Table::duel();
    table.time = 59_999;
    let timeout = |turn| Command::TurnTimeout { fight: 1, turn };
    for (actor, turn, code) in [(SERVER, 1, "too_early"), (SERVER, 2, "stale_turn"), (HOST, 1, "forbidden")] {
        assert_eq!(table.run(actor, &timeout(turn)).unwrap_err().code, code);
    }
    assert_eq!(story(&table.time_out()), "turn_ended 1 timeout, turn_began 2");
    assert_eq!(table.view()["fight"]["deadline"], 120_000);
    table.pass(&[B]);
    table.play(A, walk(2, 3));
    for _ in 0..2 {
        table.time_out();
        table.pass(&[B]);
    }
    assert_eq!(story(&table.time_out()), "died 1 timeout, fight_ended victory");
    assert_eq!(table.arena.deadline(), None);

    let mut untimed = Table::fight_with(COMET_JSON, json!({"turn_seconds": 0}), &[(0, 1, 3), (1, 5, 3)]);
    untimed.time = u64::MAX;
    assert_eq!(untimed.run(SERVER, &timeout(1)).unwrap_err().code, "too_early");
}

/// The reason, and each player's wins, losses and draws.
fn ending(table: &Table) -> Value {
    let view = table.view();
    let records = view["standings"].as_array().unwrap().iter();
    let records: Vec<_> =
        records.map(|row| format!("{}-{}-{}", row["wins"], row["losses"], row["draws"])).collect();
    json!([view["fight"]["result"]["reason"], records.join(" ")])
}

#[test]
fn each_ending_counts_in_the_standings() {
    let mut table = Table::fight(&[(0, 1, 3), (1, 5, 3), (0, 1, 5), (0, 1, 1)]);
    table.fighter(C).hp = 1;
    table.cast(A, COMET, (1, 5), [0, 99]);
    table.surrender(4);
    table.surrender(B);
    assert_eq!(ending(&table), json!(["victory", "1-0-0 0-1-0 1-0-0 0-1-0"]));

    let mut table = Table::duel_with(0, "1:0:9:500:500:0:100");
    table.cast(A, 1, (1, 3), [0, 0]);
    assert_eq!(ending(&table), json!(["draw", "0-0-1 0-0-1"]));

    let mut table =
        Table::fight_with(COMET_JSON, json!({"max_rounds": 2}), &[(0, 1, 3), (1, 5, 3), (1, 7, 3)]);
    table.surrender(C);
    table.pass(&[A, B, A, B]);
    assert_eq!(ending(&table), json!(["round_limit", "0-0-1 0-0-1 0-1-0"]));

    let golems = json!({"monsters": [{"monster": 3, "team": 1}, {"monster": 3, "team": 2}]});
    let mut table = Table::fight_with(COMET_JSON, golems, &[(0, 1, 3)]);
    table.surrender(A);
    assert_eq!(ending(&table), json!(["no_players", "0-1-0"]));

    assert_eq!(table.play(HOST, json!({"type": "start_fight"}))[0]["fight"], 2);
    table.play(A, json!({"type": "join_fight"}));
    table.play(B, json!({"type": "join_fight"}));
    table.play(HOST, json!({"type": "cancel_fight"}));
    assert_eq!(ending(&table), json!(["cancelled", "0-1-0 0-0-0"]));
}

#[test]
fn a_removed_player_surrenders_or_leaves_and_otherwise_nothing_happens() {
    let withdraw = |table: &mut Table, player| {
        story(&rendered(&table.arena.leave(&table.context(HOST), player, &mut table.script)))
    };
    let mut table = Table::duel();
    assert_eq!(withdraw(&mut table, C), "");
    assert_eq!(withdraw(&mut table, B), "died 2 surrender, fight_ended victory");
    assert_eq!(withdraw(&mut table, A), "");
    table.play(HOST, json!({"type": "start_fight"}));
    table.play(B, json!({"type": "join_fight"}));
    assert_eq!(withdraw(&mut table, B), "left");
}

#[test]
fn the_view_spells_out_fighters_spells_and_statuses() {
    let mut table = Table::duel();
    table.cast(A, VENOM_DART, (5, 3), [5, 50]);
    let fight = &table.view()["fight"];
    let spell =
        |id: u32| fight["fighters"][0]["spells"].as_array().unwrap().iter().find(|s| s["id"] == id).unwrap();
    assert_eq!(
        spell(VENOM_DART)["text"],
        "3 AP, range 6, 15 to 25 earth damage, 5% critical for 150%, 25 earth poison for 3 turns, cooldown 1"
    );
    let errors = [VENOM_DART, FIRE_BURST, COMET].map(|id| &spell(id)["error"]);
    assert_eq!(json!(errors), json!(["on_cooldown", "not_enough_ap", null]));
    assert_eq!(fight["fighters"][1]["name"], "bo");
    assert_eq!(
        fight["fighters"][1]["statuses"],
        json!([{"effect": "poison", "value": 25, "stat": null, "element": 1, "turns": 3,
                "spell": 9004, "caster": 1}])
    );

    let mut view = table.arena.view(&Names::new(), Viewer::Public);
    view.show_deadline(Some(90_000));
    assert_eq!(json!(view)["fight"]["deadline"], 90_000);
}

#[test]
fn the_preview_gives_cells_zones_and_bounds() {
    let table = Table::fight(&[(0, 1, 3), (1, 5, 3), (1, 6, 4)]);
    let preview = table.preview(json!({"spell": COMET, "x": 5, "y": 3}));
    assert_eq!(preview["normal"]["targets"], json!([{"fighter": 2, "least": -60, "greatest": -70}]));
    assert_eq!(preview["critical"]["targets"][1], json!({"fighter": 3, "least": -65, "greatest": -80}));
    assert_eq!(preview["critical"]["zone"].as_array().unwrap().len(), 3);
    assert_eq!(preview["reachable"][0], json!({"x": 1, "y": 2, "mp": 1, "path": [{"x": 1, "y": 2}]}));
    assert_eq!(table.preview(json!({"spell": STRIKE}))["legal"].as_array().unwrap().len(), 5);
    assert_eq!(table.preview(json!({"spell": COMET, "x": 7, "y": 3}))["error"], "no_line_of_sight");
    assert_eq!(table.preview(json!({"x": 7, "y": 3}))["error"], "not_enough_mp");

    let between_fights = Table::default().preview(json!({"spell": STRIKE, "level": 3}));
    assert_eq!(
        (&between_fights["spell"]["max"], &between_fights["error"]),
        (&json!(150), &json!("no_fight"))
    );
}
