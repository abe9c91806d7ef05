//! Typing aids. A roll is permanent, so we never roll what the player did not mean.
//!
//! An aid only chooses the canonical form, adds a notice or refuses. None runs in strict mode, so they may
//! change between releases.

mod intent;
mod review;
mod statement;
mod suggest;
mod words;

pub(super) use suggest::suggest;
pub(super) use words::is_target_name;

use crate::dice::tree::{Expr, Faces, Modifiers, Set, Source};
use crate::dice::{Error, ErrorKind};

/// What the aids remember about the statement so far.
#[derive(Default)]
pub(super) struct Clues {
    has_set: bool,
    has_d20: bool,
    /// A set is worth a count, so the player is thinking of single dice.
    has_count: bool,
    /// A one-character modifier that stands apart, and so may have been meant as prose.
    loose_modifier: Option<usize>,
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

fn is_d20(set: &Set) -> bool {
    matches!(set.source, Source::Drawn { faces: Faces::Numbered(Expr::Number(20)), .. })
}

/// How many dice count in the end, if that is known beforehand.
fn counting_dice(set: &Set) -> Option<i64> {
    let Source::Drawn { count, .. } = &set.source else { return None };
    let rolled = count.written().filter(|_| !set.modifiers.can_grow());
    match set.modifiers.keep {
        Some(keep) if keep.drop => Some(rolled? - keep.count),
        Some(keep) => Some(keep.count),
        None => rolled,
    }
}

fn ambiguous(position: usize, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Ambiguous, position, message)
}
