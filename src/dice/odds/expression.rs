//! The distribution of an expression.
//!
//! Operands are combined as independent, which holds because each die belongs to one node: references have
//! been given their values, and whatever takes dice again is refused.

use super::can_fail;
use super::die;
use super::many::{like_dice, unlike_dice};
use super::score::{Die, Goal, Scoring, validator_cost};
use super::weights::Weights;
use super::work::Work;
use crate::dice::arithmetic::{operate, power};
use crate::dice::limits::Limit;
use crate::dice::tree::{Branch, BranchKind, Branched, Expr, Faces, Function, Modifiers, Set, Source};
use crate::dice::validator::Scope;
use crate::dice::{Error, ErrorKind, Limits, Rounding};

/// What the distribution of an expression depends on.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    /// The totals of the earlier statements that it refers to, by index.
    pub totals: &'a [i64],
    pub rounding: Rounding,
    pub limits: &'a Limits,
}

/// The first part of a statement whose odds cannot be computed, and what kind of thing it is.
pub(super) fn unsupported(statement: &Expr) -> Option<(&Expr, &'static str)> {
    let mut first = None;
    statement.walk(&mut |expr| {
        if first.is_none() {
            first = obstacle(expr).map(|what| (expr, what));
        }
    });
    first
}

fn obstacle(expr: &Expr) -> Option<&'static str> {
    match expr {
        Expr::Text(_) | Expr::TextList(_) => Some("texts"),
        Expr::Repeat(_) => Some("`repeat`, which gives a list"),
        Expr::Reference(reference) if reference.item.is_some() => Some("single dice of an earlier statement"),
        Expr::Set(set) => set_obstacle(set),
        Expr::Branched(branched) => branched.branches.iter().enumerate().find_map(|(index, branch)| {
            let scoped = branch.cases.iter().any(|(condition, _)| condition.scope != Scope::Value);
            // With both results given, the subject's value is not needed along with its dice.
            let is_plain_if = index == 0 && branch.cases.len() == 1 && branch.otherwise.is_some();
            if branch.kind == BranchKind::EveryCase {
                Some("`S[…]`, which gives a list; `S^[…]` gives a number")
            } else if scoped && !(is_plain_if && is_arithmetic(&branched.subject)) {
                Some("`all:`, `any:` or `total:` in a branch, except as in `x i[any:6]{a}{b}`")
            } else {
                None
            }
        }),
        _ => None,
    }
}

fn set_obstacle(Set { source, modifiers }: &Set) -> Option<&'static str> {
    let Modifiers { unique, all_the_same, filter, keep, successes, occurrences, groups, .. } = &**modifiers;
    Some(match source {
        Source::Previous | Source::Statements { .. } => "dice taken again by `@`, `b` or `m`",
        Source::Custom { die, .. } if !die.has_values() => "dice whose faces have no values",
        _ if unique.is_some() || *all_the_same || occurrences.is_some() || groups.is_some() => {
            "dice that are compared with one another by `u`, `t`, `o` or `g`"
        }
        _ if filter.as_ref().is_some_and(|filter| !filter.scope.is_per_die()) => {
            "a filter with `all:`, `any:` or `total:`"
        }
        _ if keep.is_some() && successes.as_ref().is_some_and(|successes| successes.scope == Scope::Die) => {
            "`die:` successes among kept dice"
        }
        _ => return None,
    })
}

/// Whether the expression's dice are those of all the sets among its operands.
fn is_arithmetic(expr: &Expr) -> bool {
    match expr {
        Expr::Set(_) => true,
        Expr::Branched(_) => false,
        _ => children(expr).into_iter().all(is_arithmetic),
    }
}

fn children(expr: &Expr) -> Vec<&Expr> {
    let mut children = Vec::new();
    expr.for_each_child(&mut |child| children.push(child));
    children
}

impl Given<'_> {
    /// Nothing in the expression may be [`unsupported`].
    pub fn total(self, expr: &Expr, work: &mut Work) -> Result<Weights, Error> {
        match expr {
            Expr::Number(number) => Weights::certain(*number, work),
            Expr::Reference(reference) => Weights::certain(self.totals[reference.statement - 1], work),
            Expr::Negate(operand) => self.total(operand, work)?.map(work, |value| Ok(-value)),
            Expr::Power(raised) => {
                let (base, exponent) = (self.total(&raised.base, work)?, self.total(&raised.exponent, work)?);
                base.pair(&exponent, work, |base, exponent| {
                    power(*base, *exponent, self.rounding).map_err(can_fail)
                })
            }
            Expr::Chain(chain) => {
                chain.rest.iter().try_fold(self.total(&chain.first, work)?, |left, (operator, right)| {
                    left.pair(&self.total(right, work)?, work, |left, right| {
                        operate(*left, *operator, *right, self.rounding).map_err(can_fail)
                    })
                })
            }
            Expr::Call(call) => self.inside(expr).call(call.function, &call.arguments, work),
            Expr::Set(set) => {
                let Modifiers { successes, failures, .. } = &*set.modifiers;
                let goal = Goal { successes: successes.as_ref(), failures: failures.as_ref() };
                self.worth(self.score(set, goal, work)?, goal, work)
            }
            Expr::Branched(branched) => {
                let Branched { subject, branches } = &**branched;
                let total = self.total(subject, work)?;
                branches.iter().try_fold(total, |total, branch| self.branch(subject, total, branch, work))
            }
            Expr::Text(_) | Expr::TextList(_) | Expr::Repeat(_) => unreachable!("refused as unsupported"),
        }
    }

    fn inside(self, expr: &Expr) -> Self {
        match expr {
            Expr::Call(call) => Self { rounding: self.rounding.inside(call.function), ..self },
            _ => self,
        }
    }

    fn call(self, function: Function, arguments: &[Expr], work: &mut Work) -> Result<Weights, Error> {
        let first = self.total(&arguments[0], work)?;
        let pick = match function {
            Function::Floor | Function::Ceil | Function::Round => return Ok(first),
            Function::Abs => return first.map(work, |value| Ok(value.abs())),
            Function::Min => i64::min,
            Function::Max => i64::max,
        };
        arguments[1..].iter().try_fold(first, |left, right| {
            left.pair(&self.total(right, work)?, work, |left, right| Ok(pick(*left, *right)))
        })
    }

    fn worth(self, scores: Weights, goal: Goal, work: &mut Work) -> Result<Weights, Error> {
        let Some(condition) = goal.successes.filter(|condition| !condition.scope.is_per_die()) else {
            return Ok(scores);
        };
        work.spend(scores.of.len() as u64 * validator_cost(&condition.validator))?;
        scores.map(work, |score| Ok(goal.worth(score)))
    }

    fn branch(
        self,
        subject: &Expr,
        total: Weights,
        branch: &Branch,
        work: &mut Work,
    ) -> Result<Weights, Error> {
        let (condition, then) = &branch.cases[0];
        let goal = Goal { successes: Some(condition), failures: None };
        if condition.scope != Scope::Value
            && let Some(otherwise) = &branch.otherwise
            && let Some(scores) = self.score_of_dice(subject, goal, work)?
        {
            let holds = self.worth(scores, goal, work)?;
            return holds
                .then(work, |holds, work| self.total(if *holds == 1 { then } else { otherwise }, work));
        }
        let mut result = Weights::out_of(total.whole.clone());
        let mut open = total;
        let cases = branch.cases.iter().map(|(condition, then)| (Some(&condition.validator), then));
        for (validator, then) in cases.chain(branch.otherwise.iter().map(|otherwise| (None, otherwise))) {
            work.spend(open.of.len() as u64 * (2 * Work::STEP + validator.map_or(0, validator_cost)))?;
            let chosen;
            (chosen, open) = open.partition(|value| validator.is_none_or(|test| test.matches(*value)));
            let part = chosen.map(work, |_| Ok(0))?.then(work, |_, work| self.total(then, work))?;
            result.absorb(part, work)?;
        }
        result.absorb(open, work)?;
        Ok(result)
    }

    /// The joint score of the sets among an expression's operands, if it has any.
    fn score_of_dice(self, expr: &Expr, goal: Goal, work: &mut Work) -> Result<Option<Weights>, Error> {
        if let Expr::Set(set) = expr {
            return self.score(set, goal, work).map(Some);
        }
        children(expr).into_iter().try_fold(None, |joint: Option<Weights>, operand| {
            match (joint, self.inside(expr).score_of_dice(operand, goal, work)?) {
                (Some(left), Some(right)) => {
                    left.pair(&right, work, |left, right| goal.join(*left, *right, 1)).map(Some)
                }
                (left, right) => Ok(left.or(right)),
            }
        })
    }

    fn score(self, set: &Set, goal: Goal, work: &mut Work) -> Result<Weights, Error> {
        let scoring = Scoring { modifiers: &set.modifiers, goal };
        let fallen = match &set.source {
            Source::Drawn { count, faces } => return self.drawn(count, faces, &scoring, work),
            Source::Custom { count, die } => {
                let values = die.faces().iter().filter_map(|face| face.value).map(i64::from);
                let (counts, faces) = (self.total(count, work)?, Weights::evenly(values, work)?);
                return self.like_dice(&counts, &faces, &scoring, work);
            }
            Source::Values(values) => values.iter().map(|value| Weights::certain(*value, work)).collect(),
            Source::Group(members) => members.iter().map(|member| self.total(member, work)).collect(),
            Source::Previous | Source::Statements { .. } => unreachable!("refused as unsupported"),
        };
        let fallen: Result<Vec<Weights>, Error> = fallen;
        let (cost, mut dice) = (scoring.cost(), Vec::new());
        for values in fallen? {
            work.spend((values.of.len() as u64 + 1) * cost)?;
            dice.push(values.map(work, |value| scoring.pile(Die::plain(value)))?);
        }
        Ok(unlike_dice(&dice, &scoring, work)?.trimmed())
    }

    fn drawn(
        self,
        count: &Expr,
        faces: &Faces,
        scoring: &Scoring,
        work: &mut Work,
    ) -> Result<Weights, Error> {
        let counts = self.total(count, work)?;
        let faces = match faces {
            Faces::Numbered(sides) => {
                return self.total(sides, work)?.then(work, |sides, work| {
                    if *sides < 1 {
                        let message = "this roll can have a die with no sides, so it has no odds";
                        return Err(Error::new(ErrorKind::Roll, 0, message));
                    }
                    self.limits.check(Limit::Sides, sides.unsigned_abs())?;
                    self.like_dice(&counts, &Weights::evenly(1..=*sides, work)?, scoring, work)
                });
            }
            Faces::Fudge => Weights::evenly(-1..=1, work)?,
            Faces::WeightedFudge => Weights::evenly([-1, 0, 0, 0, 0, 1], work)?,
            Faces::Range(low, high) => Weights::evenly(*low..=*high, work)?,
        };
        self.like_dice(&counts, &faces, scoring, work)
    }

    fn like_dice(
        self,
        counts: &Weights,
        faces: &Weights,
        scoring: &Scoring,
        work: &mut Work,
    ) -> Result<Weights, Error> {
        let limits = match scoring.modifiers.explode.as_ref().and_then(|explode| explode.limit.as_ref()) {
            Some(limit) => self.total(limit, work)?,
            None => Weights::certain(i64::MAX, work)?,
        };
        let scores = limits.then(work, |limit, work| {
            let piles = die::piles(faces, *limit, scoring, work)?;
            counts.then(work, |count, work| {
                if *count < 1 {
                    return Weights::certain(0, work);
                }
                self.limits.check(Limit::Dice, count.unsigned_abs())?;
                like_dice(&piles, *count as u32, scoring, work)
            })
        })?;
        Ok(scores.trimmed())
    }
}
