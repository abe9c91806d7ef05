//! The game through its commands and views. Tests of the rules run on both simulators at once.

mod commands;
mod equivalence;
mod frames;
mod overview;
mod rules;
mod slips;

use serde_json::{Value, json};

use super::command::{ClockKind, Mode};
use super::testing::{Reducer, Reference};
use super::{Factory, Options, Outcome};
use crate::kernel::game::{Actor, HOST, Refusal};

/// The same game on both simulators, which must never disagree.
struct Twins {
    fast: Factory,
    reference: Reducer<Reference>,
}

impl Twins {
    fn of(fast: Factory) -> Self {
        Self { reference: fast.reloaded(), fast }
    }

    /// On the fixed map, with a manual clock.
    fn campaign() -> Self {
        Self::of(Factory::new(Options { clock: ClockKind::Manual, ..Options::default() }))
    }

    /// By column from 0: circle, square, star, windmill, red, green, blue, coal.
    fn sandbox() -> Self {
        Self::of(Factory::on_stripes(Mode::Sandbox))
    }

    fn play(&mut self, actor: Actor, request: Value) -> Result<Vec<Outcome>, Refusal> {
        let verdict = self.fast.play(actor, request.clone());
        assert_eq!(verdict, self.reference.play(actor, request.clone()), "{request}");
        verdict
    }

    /// Plays commands in [`shorthand`], separated by semicolons.
    fn run(&mut self, script: &str) -> &mut Self {
        for command in script.split(';') {
            self.play(HOST, shorthand(command)).unwrap_or_else(|refusal| panic!("{command}: {refusal}"));
        }
        self
    }

    fn check(&self) {
        let (fast, reference) = (self.fast.view_of(None), self.reference.view_of(None));
        for (fast_machine, reference_machine) in fast.machines.iter().zip(&reference.machines) {
            assert_eq!(fast_machine, reference_machine, "at tick {}", fast.tick);
        }
        assert_eq!(fast, reference);
    }

    fn view(&self) -> Value {
        self.check();
        json!(self.fast.view_of(None))
    }

    /// The machine with this anchor, or null.
    fn at(&self, x: i32, y: i32) -> Value {
        let view = self.view();
        let is_there = |machine: &&Value| machine["x"] == x && machine["y"] == y;
        view["machines"].as_array().unwrap().iter().find(is_there).cloned().unwrap_or_default()
    }

    fn delivered(&self) -> u64 {
        self.view()["delivered_total"].as_u64().unwrap()
    }
}

/// A command from its type and its values in order. A machine's kind stands for `place_machine`, and the
/// tiles between the corners of a `path` are filled in.
fn shorthand(command: &str) -> Value {
    let (name, rest) = command.trim().split_once(' ').unwrap_or((command.trim(), ""));
    let (mut request, fields): (Value, &[&str]) = match name {
        "path" => return path(rest),
        "remove_machine" | "rotate_machine" => (json!({"type": name}), &["x", "y", "facing"]),
        "configure_machine" => (json!({"type": name}), &["x", "y", "setting"]),
        "remove_area" | "clear_items" => (json!({"type": name}), &["x1", "y1", "x2", "y2"]),
        "undo" | "undo_rest" => (json!({"type": name}), &["edit"]),
        "load_earlier" => (json!({"type": name}), &["seq"]),
        "buy_upgrade" => (json!({"type": name}), &["track"]),
        "advance" => (json!({"type": name}), &["ticks"]),
        "save_game" | "load_game" | "delete_save" => return json!({"type": name, "name": rest}),
        "pause" | "resume" | "clock" => return json!({"type": name}),
        kind => (json!({"type": "place_machine", "kind": kind}), &["x", "y", "facing", "setting"]),
    };
    for (&field, word) in fields.iter().zip(rest.split_whitespace()) {
        let number = word.parse::<i64>().ok().filter(|_| field != "setting");
        request[field] = number.map_or(json!(word), Value::from);
    }
    request
}

fn path(words: &str) -> Value {
    let mut request = json!({"type": "lay_belt"});
    let mut tiles: Vec<(i32, i32)> = Vec::new();
    for word in words.split_whitespace() {
        let Some((x, y)) = word.split_once(',') else {
            request["facing"] = word.into();
            continue;
        };
        let corner: (i32, i32) = (x.parse().unwrap(), y.parse().unwrap());
        while let Some(&(x, y)) = tiles.last().filter(|&&last| last != corner) {
            tiles.push((x + (corner.0 - x).signum(), y + (corner.1 - y).signum()));
        }
        if tiles.is_empty() {
            tiles.push(corner);
        }
    }
    request["path"] = json!(tiles);
    request
}
