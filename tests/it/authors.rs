//! `astragal game new` and `check`. The browser's tests cover `try`.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::harness::{Ran, astragal, run};

fn game(folder: &Path, words: &[&str]) -> Ran {
    run(astragal().arg("game").args(words).current_dir(folder))
}

/// Checks the starter, with one piece of it replaced.
fn check_with(piece: &str, replacement: &str) -> (Ran, usize) {
    let (folder, starter) = (tempdir().unwrap(), include_str!("../../src/cli/game/starter.js"));
    let line = 1 + starter.lines().position(|line| line.contains(piece)).expect(piece);
    fs::write(folder.path().join("mine.js"), starter.replacen(piece, replacement, 1)).unwrap();
    (game(folder.path(), &["check", "mine.js", "--matches", "5"]), line)
}

#[test]
fn the_starter_passes_its_check_and_is_never_written_over() {
    let folder = tempdir().unwrap();
    let game = |words: &[&str]| game(folder.path(), words);
    assert_eq!(game(&["new", "games/my-game"]).code, 0);
    let source = fs::read_to_string(folder.path().join("games/my-game.js")).unwrap();
    assert!(source.contains(r#"name: "my-game""#) && source.contains(r#"title: "My game""#));

    let checked = game(&["check", "games/my-game.js", "--matches", "5"]);
    assert!(
        checked.stdout.ends_with("in 5 matches, with 20 moves in all.\n  5 reached a result\n"),
        "{checked:?}"
    );
    for (words, cause) in [
        (["new", "games/my-game.js"], "cannot write games/my-game.js"),
        (["new", "My Game"], "`My Game` cannot be used"),
        (["new", "games/"], "as in games/my-game"),
        (["check", "absent.js"], "absent.js"),
    ] {
        let ran = game(&words);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_mistake_is_named_with_its_file_and_line() {
    for (piece, replacement, cause) in [
        ("state.turn += 1;", "state.turn += ;", "unexpected token"),
        ("state.spares[player]", "state.spare[player]", r#"choose {"swap":true}"#),
        ("random.shuffle(DECK)", "DECK.sort(() => Math.random())", "use `random.below(n)`"),
        ("turn: state.turn,", "turn: state.turn + player.toFixed().length - 1,", "for a spectator"),
    ] {
        let (ran, line) = check_with(piece, replacement);
        assert!(ran.code == 1 && ran.stdout.contains(&format!("mine.js:{line}: ")), "line {line}: {ran:?}");
        assert!(ran.stdout.contains(cause), "{ran:?}");
    }
}

#[test]
fn an_endless_loop_a_faulty_screen_or_form_and_a_stuck_match_are_mistakes() {
    for (piece, replacement, cause) in [
        ("state.turn += 1;", "for (;;) state.turn += 1;", "ran out of steps"),
        ("winner: values", "winner: 9 + values", "is not a seat"),
        ("return null;", "return false;", "`result` gave false"),
        ("primary: true", "primery: true", "screen[1].row[0] is {"),
        (
            "player === view.turn &&",
            "player === 0 &&",
            "stuck: it has no result, and every button is refused",
        ),
        ("player === view.turn &&", "false &&", "stuck: it has no result, and nobody has a button"),
        ("players: {", r#"options: [{ input: "number", name: "n", label: "N" }], players: {"#, "needs `min`"),
    ] {
        let (ran, _) = check_with(piece, replacement);
        assert!(ran.code == 1 && ran.stdout.contains(cause), "{ran:?}");
    }
}

#[test]
fn likely_slips_are_warned_of() {
    for (piece, replacement, warning) in [
        ("player !== state.turn", "false", "the move `choose` is accepted out of turn"),
        ("moves: {", "moves: { fold() {},", "the move `fold` was never made"),
        ("if (swap)", "return { ...state, turn: state.turn + 1 }; if (swap)", "no move changed the state"),
        ("their card.", "${state.card}", "players are shown `undefined`"),
    ] {
        let (ran, _) = check_with(piece, replacement);
        assert!(ran.code == 0 && ran.stdout.contains(&format!("warning: {warning}")), "{ran:?}");
    }
}

#[test]
fn the_shipped_games_pass_with_every_move_made() {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games/matches/shipped");
    for (file, matches) in [("raffle.js", "16"), ("liars-dice.js", "5"), ("cards.js", "4")] {
        let ran = game(&shipped, &["check", file, "--matches", matches, "--moves", "100"]);
        assert!(ran.code == 0 && !ran.stdout.contains("warning"), "{ran:?}");
    }
}
