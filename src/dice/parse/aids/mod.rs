//! Typing aids. A roll is permanent, so we never roll what the player did not mean.
//!
//! An aid only chooses the canonical form, adds a notice or refuses. None runs in strict mode, so they may
//! change between releases.

mod elsewhere;
mod fractions;
mod idle;
mod intent;
mod review;
mod statement;
mod suggest;
mod targets;
mod words;

pub(super) use suggest::suggest;
pub(super) use words::is_target_name;

use std::ops::Range;

use super::{Parser, ambiguous};
use crate::dice::tree::{Expr, Faces, Modifiers, Set, Source};

/// What the aids remember about the statement so far.
#[derive(Default)]
pub(super) struct Clues {
    has_set: bool,
    has_d20: bool,
    /// A set is worth a count, so the player is thinking of single dice.
    has_count: bool,
    /// A one-character modifier that stands apart, and so may have been meant as prose.
    loose_modifier: Option<usize>,
    /// This is the target of a comparison, where no other is looked for.
    is_target: bool,
    /// The comparison of the total stands straight after dice.
    compares_after_dice: bool,
    pub divides: bool,
}

impl Clues {
    fn note(&mut self, set: &Set) {
        self.has_set = true;
        self.has_d20 |= is_d20(set);
        self.has_count |= set.modifiers.written().is_some_and(Modifiers::counts);
    }

    pub fn note_sets_in(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| {
            if let Expr::Set(set) = expr {
                self.note(set);
            }
        });
    }
}

impl Parser<'_> {
    /// The input with one part replaced, as a suggestion.
    fn replacing(&self, part: Range<usize>, with: &str) -> String {
        let text = self.cursor.text;
        let [start, end] = [part.start, part.end].map(|offset| text.floor_char_boundary(offset));
        [&text[..start], with, &text[end..]].concat().trim().to_owned()
    }
}

fn is_d20(set: &Set) -> bool {
    matches!(set.source, Source::Drawn { faces: Faces::Numbered(Expr::Number(20)), .. })
}

/// How many drawn dice count in the end, if that is known beforehand.
fn counting_dice(set: &Set) -> Option<i64> {
    set.counting_dice().filter(|_| matches!(set.source, Source::Drawn { .. }))
}
