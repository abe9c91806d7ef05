//! Avrae's operators, sets and advantage, as its `d20` package rolls them.

use super::dice::{Dice, joined, opposite, plain_set, set};
use super::ratio::Ratio;
use super::{Reader, Reason};
use crate::dice::Error;
use crate::dice::tree::{Explode, Expr, Faces, Keep, Modifiers, Operator, Source, Threshold};
use crate::dice::validator::{Comparison, Condition, Logic, Scope, Validator};

#[derive(Clone, Copy)]
pub(super) struct Advantage {
    highest: bool,
    position: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Keep { drop: bool },
    Reroll { once: bool },
    AddOnce,
    Explode,
    Clamp { is_minimum: bool },
}

/// The first two also fit a set in parentheses.
const OPERATIONS: [(&str, Operation); 8] = [
    ("k", Operation::Keep { drop: false }),
    ("p", Operation::Keep { drop: true }),
    ("rr", Operation::Reroll { once: false }),
    ("ro", Operation::Reroll { once: true }),
    ("ra", Operation::AddOnce),
    ("e", Operation::Explode),
    ("mi", Operation::Clamp { is_minimum: true }),
    ("ma", Operation::Clamp { is_minimum: false }),
];

/// Which dice an operation is for.
#[derive(Clone, Copy)]
enum Selector {
    Rank { highest: bool, count: i64 },
    Value(Comparison, i64),
}

/// What `!r` rolls when nothing follows.
pub(super) fn default_roll() -> Expr {
    plain_set(d20s(1))
}

fn d20s(count: i64) -> Source {
    Source::Drawn { count: Expr::Number(count), faces: Faces::Numbered(Expr::Number(20)) }
}

impl Reader<'_, '_> {
    /// Takes the first word `adv` or `dis` out of the roll, wherever it stands.
    pub(super) fn find_advantage(&mut self) {
        let mut position = self.scanner.at;
        for word in self.scanner.rest().split(u8::is_ascii_whitespace) {
            if word == b"adv" || word == b"dis" {
                self.advantage = Some(Advantage { highest: word == b"adv", position });
                break;
            }
            position += word.len() + 1;
        }
        if self.advantage.is_some() {
            self.scanner.blank(position..position + 3);
        }
    }

    /// For a first operand that is not `1d20`.
    pub(super) fn refuse_advantage(&self) -> Result<(), Error> {
        let message =
            "Avrae ignores `adv` and `dis` unless the roll opens with `1d20`; write `2d20kh1` or `2d20kl1`";
        self.advantage.map_or(Ok(()), |advantage| Err(Error::invalid(advantage.position, message)))
    }

    pub(super) fn avrae_dice(&mut self, mut dice: Dice, start: usize) -> Result<Expr, Error> {
        if dice.source == d20s(1)
            && let Some(Advantage { highest, .. }) = self.advantage.take()
        {
            dice.source = d20s(2);
            dice.modifiers.keep = Some(Keep { drop: false, highest, count: 1 });
        }
        self.refuse_advantage()?;
        self.operations(&mut dice, &OPERATIONS)?;
        self.finish(dice, start)
    }

    /// `d%` is the tens die: 0, 10 and so on to 90.
    pub(super) fn avrae_tens(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        self.refuse_advantage()?;
        let mut dice = Dice::new(Source::Drawn { count, faces: Faces::Range(0, 9) });
        self.operations(&mut dice, &OPERATIONS)?;
        let tests_values = !Modifiers { keep: None, ..dice.modifiers.clone() }.is_empty()
            || matches!(dice.correction, Some((Operator::Add, _)));
        if tests_values {
            return Err(
                self.unlike(start, "`d%` shows tens, and can only keep or drop its highest or lowest dice")
            );
        }
        Ok(self.finish(dice, start)?.binary(Operator::Multiply, Expr::Number(10)))
    }

    /// Reads parentheses, which with a comma are a set.
    pub(super) fn avrae_set(&mut self) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        let (mut members, has_comma) = self.list(")")?;
        if !has_comma && let Some(only) = members.pop() {
            if self.scanner.choose(&OPERATIONS[..2]).is_some() {
                return Err(self.unlike(start, "put `k` or `p` straight after the dice, or commas in a set"));
            }
            return Ok(only);
        }
        let mut dice = self.group(members, start)?;
        self.operations(&mut dice, &OPERATIONS[..2])?;
        Ok(self.finish(dice, start)?.into())
    }

    fn operations(&mut self, dice: &mut Dice, known: &[(&str, Operation)]) -> Result<(), Error> {
        loop {
            let start = self.scanner.at;
            let Some(&(spelling, operation)) = known.iter().find(|(spelling, _)| self.scanner.sees(spelling))
            else {
                return Ok(());
            };
            // A run of one operation is done once, on all that its selectors pick.
            let mut selectors = Vec::new();
            while self.scanner.eat(spelling) {
                selectors.push(self.selector()?);
            }
            apply(dice, operation, &selectors).map_err(|reason| self.unlike(start, reason))?;
        }
    }

    fn selector(&mut self) -> Result<Selector, Error> {
        if let Some(highest) = self.scanner.choose(&[("h", true), ("l", false)]) {
            return Ok(Selector::Rank { highest, count: self.scanner.required_number()? });
        }
        let comparison = self.scanner.choose(&[("<", Comparison::Less), (">", Comparison::Greater)]);
        let number = self.scanner.number()?;
        let number = number
            .ok_or_else(|| self.scanner.expected("a selector such as `6`, `<3`, `>4`, `h1` or `l1`"))?;
        Ok(Selector::Value(comparison.unwrap_or(Comparison::Equal), number))
    }
}

fn apply(dice: &mut Dice, operation: Operation, selectors: &[Selector]) -> Result<(), Reason> {
    let picked = || test(selectors, Logic::Either, |comparison| comparison);
    let explosion = |on, limit| Explode { compound: false, penetrate: false, on: Threshold::On(on), limit };
    match (operation, selectors) {
        (Operation::Keep { drop }, &[Selector::Rank { highest, count }]) => {
            dice.keep(Keep { drop, highest, count })
        }
        (Operation::Keep { drop: false }, _) => dice.filter(picked()?),
        (Operation::Keep { drop: true }, _) => dice.filter(test(selectors, Logic::Both, opposite)?),
        (Operation::Reroll { once }, _) => dice.reroll(picked()?, once),
        (Operation::Explode, _) => dice.explode(explosion(picked()?, None)),
        (Operation::AddOnce, _) if dice.is_one_die() && dice.is_only_rerolled() => {
            dice.explode(explosion(picked()?, Some(Expr::Number(1))))
        }
        (Operation::AddOnce, _) => add_one_die(dice, picked()?),
        (Operation::Clamp { is_minimum }, &[Selector::Value(Comparison::Equal, value)]) => {
            dice.clamp(is_minimum, value)
        }
        (Operation::Clamp { .. }, _) => Err("`mi` and `ma` take one plain number"),
    }
}

/// `ra` adds one die for the whole set, however many match: `10d6ra6` is `10d6+(@c[any:6])d6`.
fn add_one_die(dice: &mut Dice, validator: Validator) -> Result<(), Reason> {
    dice.require(true)?;
    let Source::Drawn { faces, .. } = &dice.source else { return Err("only dice can be rolled again") };
    let successes = Some(Condition { scope: Scope::Any, validator });
    let count = set(Source::Previous, Modifiers { successes, ..Modifiers::default() });
    let extra = plain_set(Source::Drawn { count, faces: faces.clone() });
    dice.correction = Some((Operator::Add, extra));
    Ok(())
}

/// The selectors as one validator, with each comparison passed through `turn`.
fn test(
    selectors: &[Selector],
    logic: Logic,
    turn: fn(Comparison) -> Comparison,
) -> Result<Validator, Reason> {
    const BY_RANK: Reason = "here the highest or lowest dice can only be kept or dropped, one end at a time";
    let join = |earlier, selector: &Selector| match *selector {
        Selector::Value(comparison, value) => {
            Ok(Some(joined(earlier, logic, Validator::Compare(turn(comparison), value))))
        }
        Selector::Rank { .. } => Err(BY_RANK),
    };
    selectors.iter().try_fold(None, join)?.ok_or(BY_RANK)
}
