//! Validators and branches.

use super::agreement::{branch_minds_sign, can_switch_on, has_one_set, is_miscounted};
use super::{Reader, Rolls, SIGNED_REMAINDER};
use crate::dice::Error;
use crate::dice::dialect::never_negative;
use crate::dice::parse::integer;
use crate::dice::tree::{Branch, BranchKind, Expr, Source};
use crate::dice::validator::{Condition, Logic, Scope, Validator};

fn is_one_plain_die(subject: &Expr) -> bool {
    matches!(subject, Expr::Set(set) if matches!(set.source, Source::Drawn { count: Expr::Number(1), .. })
        && set.modifiers.explode.is_none()
        && set.modifiers.filter.is_none()
        && !set.modifiers.counts())
}

/// What a condition looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// No mark.
    EachRoll,
    /// `?`
    EachDie,
    /// `*`
    AllRolls,
    /// `.`
    AnyRoll,
    /// `:`
    Total,
}

impl Mark {
    pub fn sees_rolls(self) -> bool {
        !matches!(self, Self::EachDie | Self::Total)
    }
}

impl Reader<'_, '_> {
    fn mark(&mut self) -> Mark {
        let marks = [("?", Mark::EachDie), ("*", Mark::AllRolls), (".", Mark::AnyRoll), (":", Mark::Total)];
        marks.into_iter().find(|(sign, _)| self.eat(sign)).map_or(Mark::EachRoll, |(_, mark)| mark)
    }

    /// What `c` and `f` take.
    pub(super) fn condition(&mut self, rolls: Rolls) -> Result<(Mark, Condition), Error> {
        let position = self.at();
        if !self.eat("[") {
            return Ok((Mark::EachRoll, self.parser.point()?.into()));
        }
        let mark = self.mark();
        let scope = match mark {
            Mark::EachRoll | Mark::EachDie => Scope::Value,
            Mark::AllRolls => Scope::All,
            Mark::AnyRoll => Scope::Any,
            Mark::Total => Scope::Total,
        };
        let validator = self.tests()?;
        if mark == Mark::EachDie && rolls.summed && !matches!(validator, Validator::Compare(..)) {
            self.refuse_misread(position, "Rolisteam would judge single rolls here; use one comparison")?;
        }
        if scope != Scope::Value && matches!(validator, Validator::Chain { .. }) {
            self.refuse_misread(
                position,
                "Rolisteam would apply this mark to the first test alone; use one test",
            )?;
        }
        if is_miscounted(&validator) {
            self.refuse_misread(
                position,
                "Rolisteam would miscount these tests; join with `|` only tests that no die passes together",
            )?;
        }
        Ok((mark, Condition { scope, validator }))
    }

    pub(super) fn validator(&mut self) -> Result<Validator, Error> {
        if self.eat("[") { self.tests() } else { self.parser.point() }
    }

    /// Reads up to and including `]`, from left to right with no precedence.
    pub(super) fn tests(&mut self) -> Result<Validator, Error> {
        let (mut validator, mut last) = (self.test()?, Logic::Both);
        let logics = [Logic::Both, Logic::Either, Logic::ExactlyOne];
        while let Some(logic) = logics.into_iter().find(|logic| self.eat(logic.symbol())) {
            if logic == Logic::Both && last != Logic::Both {
                self.deepen()?;
            }
            (validator, last) = (validator.combine(logic, self.test()?), logic);
        }
        self.parser.cursor.expect("]").map(|()| validator)
    }

    fn test(&mut self) -> Result<Validator, Error> {
        if self.parser.cursor.sees("(") {
            return Err(Error::invalid(
                self.at(),
                "Rolisteam's tests have no parentheses; they go left to right",
            ));
        }
        self.parser.test()
    }

    /// Reads the branches after a subject that began at `start`, when the statement had `first_set` sets.
    pub(super) fn branches(
        &mut self,
        mut subject: Expr,
        start: usize,
        first_set: usize,
    ) -> Result<Expr, Error> {
        while self.at_branch() {
            subject = integer(subject, start)?;
            let branch =
                self.branch(&subject, Rolls::of_all(self.sets.get(first_set..).unwrap_or_default()))?;
            if branch_minds_sign(&branch) && !never_negative(&subject) {
                self.parser.approximate(SIGNED_REMAINDER);
            }
            subject = subject.branch(branch);
            if self.at_branch() {
                let message =
                    "Rolisteam would not judge the result of the branch before; put that in parentheses";
                self.refuse_misread(self.at(), message)?;
            }
        }
        Ok(subject)
    }

    pub(super) fn at_branch(&self) -> bool {
        matches!(self.letter(), b'i' | b'S')
    }

    fn branch(&mut self, subject: &Expr, rolls: Rolls) -> Result<Branch, Error> {
        let (kind, scope) = self.opening(subject, rolls)?;
        let mut cases = Vec::new();
        while cases.is_empty() || (kind != BranchKind::If && self.parser.cursor.sees("[")) {
            self.parser.cursor.expect("[")?;
            cases.push((Condition { scope, validator: self.tests()? }, self.result()?));
        }
        let otherwise = if self.parser.cursor.sees("{") { Some(self.result()?) } else { None };
        Ok(Branch { kind, cases, otherwise })
    }

    fn opening(&mut self, subject: &Expr, rolls: Rolls) -> Result<(BranchKind, Scope), Error> {
        let position = self.at();
        let refuse = |message| Err(Error::invalid(position, message));
        if self.eat("s") {
            let message = "`S` would judge these dice one by one; switch on their total, as in `2d6+0S[…]`";
            if !can_switch_on(subject, &[]) {
                return refuse(message);
            }
            if !can_switch_on(subject, &self.parser.reading.statements) {
                self.refuse_misread(position, message)?;
            }
            return Ok((
                if self.eat("^") { BranchKind::FirstCase } else { BranchKind::EveryCase },
                Scope::Value,
            ));
        }
        self.parser.cursor.advance(1);
        let scope = match self.mark() {
            Mark::Total => Scope::Value,
            Mark::EachRoll | Mark::EachDie if is_one_plain_die(subject) => Scope::Value,
            Mark::AllRolls if !rolls.summed => Scope::All,
            Mark::AnyRoll if !rolls.summed => Scope::Any,
            _ => return refuse("this `i` would judge each roll by itself; write `i:` to judge the total"),
        };
        if scope != Scope::Value && !has_one_set(subject) {
            self.refuse_misread(
                position,
                "`i*` and `i.` would judge only the last dice; put them straight after those",
            )?;
        }
        Ok((BranchKind::If, scope))
    }

    fn result(&mut self) -> Result<Expr, Error> {
        let was_in_branch = std::mem::replace(&mut self.parser.statement.is_in_branch, true);
        let result = self.nested(["{", "}"], |reader| match reader.parser.cursor.peek() {
            b'+' | b'-' | b'*' | b'/' => Err(Error::invalid(
                reader.at(),
                "a branch that opens with an operator is not read; give a whole value",
            )),
            _ => reader.forgetting_sets(),
        });
        self.parser.statement.is_in_branch = was_in_branch;
        result
    }
}
