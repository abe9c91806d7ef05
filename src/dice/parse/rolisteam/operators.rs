//! The letters after a set. Rolisteam applies them from left to right, so they must come in our order.

use super::agreement::tests_signed_remainder;
use super::conditions::Mark;
use super::{Reader, Rolls, SIGNED_REMAINDER};
use crate::dice::tree::{
    Explode, Expr, Faces, Keep, Look, Modifiers, Occurrences, Operator, Reroll, Set, Sort, Source, Threshold,
};
use crate::dice::validator::{Comparison, Validator};
use crate::dice::{Error, check};

/// Where an operator stands among our modifiers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Start,
    Reroll,
    Explode,
    Spread,
    AllTheSame,
    Transform,
    Filter,
    Keep,
    Count,
}

/// A set whose operators are being read.
struct Open {
    set: Set,
    rolls: Rolls,
    step: Step,
}

type Refusal = &'static str;

impl Open {
    fn step_to(&mut self, step: Step) -> Result<(), Refusal> {
        if self.step == Step::AllTheSame {
            return Err("after `t`, only `s` and `p` are read");
        }
        if step <= self.step {
            return Err("operators are read once each, in the order `r e y t T f k c`; reorder them");
        }
        if step <= Step::AllTheSame && !matches!(self.set.source, Source::Drawn { .. }) {
            return Err("these dice have already fallen; put this on dice such as `2d6`");
        }
        self.step = step;
        Ok(())
    }

    /// Makes each extra roll a die of its own.
    fn spread(&mut self) {
        if let Some(explode) = &mut self.set.modifiers.explode {
            (explode.compound, self.rolls.summed) = (false, false);
        }
    }

    /// A count of single rolls is the same as a count of spread dice, if nothing has used their sums.
    fn count_rolls(&mut self) -> Result<(), Refusal> {
        if self.rolls.summed && self.set.modifiers.keep.is_none() && self.set.modifiers.filter.is_none() {
            self.spread();
            self.rolls.split = true;
        }
        self.judge(Mark::EachRoll)
    }

    fn judge(&self, mark: Mark) -> Result<(), Refusal> {
        if mark.sees_rolls() && self.rolls.summed {
            Err(
                "Rolisteam would judge each roll of an exploded die; spread them with `y`, or mark the test `?`",
            )
        } else if mark == Mark::EachDie && self.rolls.split {
            Err("these dice were counted roll by roll, so their sums cannot be judged too")
        } else {
            Ok(())
        }
    }
}

pub(super) fn misplaced_merge(position: usize) -> Error {
    Error::invalid(position, "`m` and `b` are read only on the dice that open the last of several statements")
}

impl Reader<'_, '_> {
    pub(super) fn at_operator(&self) -> bool {
        b"rReayutTfkKcogspmb".contains(&self.letter())
    }

    /// Reads the operators of a set that began at `start`, and checks the whole.
    pub(super) fn set(
        &mut self,
        source: Source,
        modifiers: Modifiers,
        rolls: Rolls,
        start: usize,
    ) -> Result<Expr, Error> {
        let mut open = Open { set: Set { source, modifiers: modifiers.into() }, rolls, step: Step::Start };
        while self.at_operator() && !matches!(self.letter(), b'm' | b'b') {
            self.operator(&mut open)?;
        }
        check::set(&open.set, self.parser.settings.limits).map_err(|error| error.at(start))?;
        self.previous = Some(open.rolls);
        self.sets.push(open.rolls);
        if tests_signed_remainder(&open.set) {
            self.parser.approximate(SIGNED_REMAINDER);
        }
        if open.set.modifiers.groups.is_some() {
            self.parser.approximate("Rolisteam's `g` may find fewer groups");
        }
        let set = self.worth(open.set);
        if self.at_operator() { self.merge(set, start) } else { Ok(set) }
    }

    /// A count marked `*`, `.` or `:` is worth the sum of the dice if it holds, where ours is worth 1.
    fn worth(&mut self, mut set: Set) -> Expr {
        let marked =
            set.modifiers.successes.take_if(|count| self.is_corrected() && !count.scope.is_per_die());
        let dice = Expr::Set(Box::new(set));
        if marked.is_none() {
            return dice;
        }
        let message = "in Rolisteam a count marked `*`, `.` or `:` gives the sum of the dice, or 0; \
                       for 1 or 0 write a branch, as in `3d6i.[6]{1}{0}`";
        self.parser.notice("marked-count", message);
        let modifiers = Modifiers { successes: marked, ..Modifiers::default() }.into();
        dice.binary(Operator::Multiply, Expr::Set(Box::new(Set { source: Source::Previous, modifiers })))
    }

    /// The set becomes a statement, and a new one starts with the dice of all.
    fn merge(&mut self, set: Expr, start: usize) -> Result<Expr, Error> {
        let (position, merge) = (self.at(), self.letter() == b'm');
        if start != self.parser.statement.start || self.earlier.is_empty() || self.merge_at.is_some() {
            return Err(misplaced_merge(position));
        }
        self.merge_at = Some(position);
        self.parser.cursor.advance(1);
        self.finish_statement(set);
        let source = Source::Statements { numbers: (1..=self.earlier.len()).collect(), merge };
        self.set(source, Modifiers::default(), Rolls::of_all(&self.earlier), start)
    }

    fn operator(&mut self, open: &mut Open) -> Result<(), Error> {
        let (position, letter) = (self.at(), self.letter());
        let refuse = |refusal| Error::invalid(position, refusal);
        self.parser.cursor.advance(1);
        let steps: &[Step] = match letter {
            b'u' => return Err(refuse("`u` after the sides is not read; for dice that differ write `3du6`")),
            b'y' if open.step != Step::Explode => {
                return Err(refuse("`y` needs an explosion just before it"));
            }
            b's' | b'p' => return self.display(letter, &mut open.set.modifiers, position),
            b'r' | b'R' => &[Step::Reroll],
            b'e' | b'a' => &[Step::Explode],
            b'y' => &[Step::Spread],
            b't' => &[Step::AllTheSame],
            b'T' => &[Step::Transform],
            b'f' => &[Step::Filter],
            b'k' => &[Step::Keep],
            b'K' => &[Step::Explode, Step::Keep],
            _ => &[Step::Count],
        };
        steps.iter().try_for_each(|step| open.step_to(*step)).map_err(refuse)?;
        if letter == b'K'
            && matches!(open.set.source, Source::Drawn { faces: Faces::Range(low, _), .. } if low != 1)
        {
            self.refuse_misread(
                position,
                "`K` would explode on the number of faces; name the face, as in `e9k1`",
            )?;
        }
        if steps[0] <= Step::AllTheSame {
            self.drawing(letter, open)?;
        }
        if open.step > Step::AllTheSame {
            self.judging(letter, open)?.map_err(refuse)?;
        }
        Ok(())
    }

    /// The operators that roll more dice.
    fn drawing(&mut self, letter: u8, open: &mut Open) -> Result<(), Error> {
        let modifiers = &mut open.set.modifiers;
        match letter {
            b'r' | b'R' => modifiers.reroll = Some(Reroll { on: self.validator()?, once: letter == b'r' }),
            b't' => (modifiers.all_the_same, open.rolls.split) = (true, true),
            b'y' => open.spread(),
            _ => {
                let limit = match letter {
                    b'a' => Some(Expr::Number(1)),
                    b'e' if self.parser.cursor.sees("(") => {
                        Some(self.nested(["(", ")"], |reader| reader.number_from(Self::expr))?)
                    }
                    _ => None,
                };
                let on = if letter == b'K' { Threshold::Default } else { Threshold::On(self.validator()?) };
                modifiers.explode = Some(Explode { compound: true, penetrate: false, on, limit });
                open.rolls.summed = true;
            }
        }
        Ok(())
    }

    /// The operators that look at dice, and whether ours can look at the same thing.
    fn judging(&mut self, letter: u8, open: &mut Open) -> Result<Result<(), Refusal>, Error> {
        let modifiers = &mut open.set.modifiers;
        let mark = match letter {
            b'T' => self.transform(modifiers).map(|()| Mark::EachRoll)?,
            b'k' | b'K' => {
                let highest = !self.eat("l");
                modifiers.keep = Some(Keep { drop: false, highest, count: self.parser.cursor.number()? });
                Mark::EachDie
            }
            b'o' => {
                modifiers.occurrences = Some(self.occurrences()?);
                Mark::EachDie
            }
            b'g' => {
                // `gs` only shows the groups.
                self.eat("s");
                modifiers.groups = Some(self.parser.cursor.number()?);
                Mark::EachRoll
            }
            _ => {
                let (mark, condition) = self.condition(open.rolls)?;
                *(if letter == b'f' { &mut modifiers.filter } else { &mut modifiers.successes }) =
                    Some(condition);
                mark
            }
        };
        Ok(if open.step == Step::Count && mark == Mark::EachRoll {
            open.count_rolls()
        } else {
            open.judge(mark)
        })
    }

    fn transform(&mut self, modifiers: &mut Modifiers) -> Result<(), Error> {
        let value = |reader: &mut Self| reader.nested(["{", "}"], |reader| reader.parser.cursor.number());
        while modifiers.transform.is_empty() || self.parser.cursor.sees("[") {
            self.parser.cursor.expect("[")?;
            modifiers.transform.push((self.tests()?.into(), value(self)?));
        }
        if self.parser.cursor.sees("{") {
            let always = Validator::Remainder { divisor: 1, comparison: Comparison::Equal, value: 0 };
            modifiers.transform.push((always.into(), value(self)?));
        }
        Ok(())
    }

    fn occurrences(&mut self) -> Result<Occurrences, Error> {
        self.parser.approximate("Rolisteam's `o` prints the matching values, and here it counts them");
        if !self.letter().is_ascii_digit() {
            return Ok(Occurrences { at_least: 2, only: None });
        }
        let at_least = self.parser.cursor.number()?;
        let only = if self.eat(",") {
            Validator::Compare(Comparison::AtLeast, self.parser.cursor.number()?)
        } else {
            self.parser.cursor.expect("[")?;
            self.tests()?
        };
        Ok(Occurrences { at_least, only: Some(only) })
    }

    /// Sorting and painting, which may stand anywhere.
    fn display(&mut self, letter: u8, modifiers: &mut Modifiers, position: usize) -> Result<(), Error> {
        match letter {
            b's' if modifiers.sort.is_none() => {
                modifiers.sort = Some(if self.eat("l") { Sort::Ascending } else { Sort::Descending });
            }
            b'p' if modifiers.looks.is_empty() => {
                self.parser.cursor.expect("[")?;
                modifiers.looks = self.parser.closed(|parser| {
                    parser.list(|parser| {
                        let count = Some(parser.cursor.number()?);
                        parser.cursor.expect(":")?;
                        Ok(Look { count, style: parser.cursor.name(0, b"-")?.into() })
                    })
                })?;
            }
            _ => return Err(Error::invalid(position, "this operator is already on these dice; remove one")),
        }
        Ok(())
    }
}
