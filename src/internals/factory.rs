//! A large busy factory, on either simulator.

use serde_json::{Value, json};

use crate::games::factory::testing::{Reducer, Reference};
use crate::games::factory::{Factory, Frames, Rect};
use crate::kernel::game::Game;

/// A factory on the simulator that the game uses.
#[derive(Clone)]
pub struct Fast(Factory);

/// A factory on the literal simulator.
pub struct Literal(Reducer<Reference>);

impl Fast {
    /// Columns of workshops, each 16 tiles by 20, south of the hub.
    pub fn busy(columns: i32, rows: i32) -> Self {
        Self(Factory::busy(columns, rows))
    }

    /// Plays a command that has to be accepted.
    pub fn play(&mut self, request: Value) {
        self.0.must(request);
    }

    /// Runs ticks, past any bound on work.
    pub fn run(&mut self, ticks: u64) {
        self.0.run_ticks(ticks);
    }

    /// Whether every island has been seen to repeat.
    pub fn is_steady(&self) -> bool {
        self.0.is_steady()
    }

    /// The view, with the machines of one row.
    pub fn view_of_row(&self, y: i32) -> Value {
        json!(self.0.view_of(Some(Rect { y1: y, y2: y, ..Rect::EVERYWHERE })))
    }

    /// The bytes of JSON in each frame of a rectangle, with the given ticks between them.
    pub fn frame_sizes(&mut self, [x1, y1, x2, y2]: [i32; 4], ticks: u64) -> impl Iterator<Item = usize> {
        let mut frames = Frames::new(Rect { x1, y1, x2, y2 }).expect("the rectangle is small enough");
        std::iter::repeat_with(move || {
            self.run(ticks);
            json!(frames.next(&self.0)).to_string().len()
        })
    }

    /// The whole state, which is the same bytes on either simulator.
    pub fn snapshot(&self) -> Vec<u8> {
        self.0.snapshot()
    }

    /// A copy that steps through every tick.
    pub fn without_cycles(&self) -> Self {
        Self(self.0.reloaded().without_cycles())
    }

    /// A copy on the literal simulator.
    pub fn literal(&self) -> Literal {
        Literal(self.0.reloaded())
    }
}

impl Literal {
    /// Runs ticks.
    pub fn run(&mut self, ticks: u64) {
        self.0.run_ticks(ticks);
    }

    /// The whole state.
    pub fn snapshot(&self) -> Vec<u8> {
        self.0.snapshot()
    }
}
