//! Rules about finished parts of a tree, shared by the readers of every notation.
//!
//! Each error is at position 0. A reader moves it to the start of the construct with [`Error::at`].

use super::Error;
use super::limits::{Limit, Limits};
use super::pool::Reading;
use super::tree::{Expr, Modifiers, Repeat, Set, Source, TextList, Threshold, Unique};

#[inline]
fn refuse_if(broken: bool, message: &str) -> Result<(), Error> {
    if broken { Err(Error::invalid(0, message)) } else { Ok(()) }
}

/// Refuses what can never be an integer, where one is needed.
#[inline]
pub(crate) fn integer(expr: &Expr) -> Result<(), Error> {
    let what = match expr {
        Expr::Text(_) => "a text",
        Expr::TextList(_) => "a list of texts",
        Expr::Repeat(_) => "`repeat`, which gives a list",
        Expr::Set(set) if matches!(&set.source, Source::Custom { die, .. } if !die.has_values()) => {
            "dice whose faces have no values"
        }
        _ => return Ok(()),
    };
    Err(no_number(what))
}

#[cold]
fn no_number(what: &str) -> Error {
    Error::invalid(0, format!("a number is needed here, not {what}; make it a statement of its own"))
}

/// Refuses a set that is empty, contradicts itself or could never end.
#[inline]
pub(crate) fn set(set: &Set, limits: &Limits) -> Result<(), Error> {
    let size = set.source.written_size();
    refuse_if(size == Some(0), "there are no dice to roll; the count must be at least 1")?;
    let bounds = match &set.source {
        Source::Drawn { faces, .. } => faces.bounds(),
        Source::Custom { die, .. } => Some((1, die.faces().len() as i64)),
        _ => None,
    };
    let modifiers = set.modifiers.written();
    let compares_one = modifiers.is_some_and(|modifiers| modifiers.all_the_same) && size == Some(1);
    refuse_if(compares_one, "`t` compares dice, so roll at least 2")?;
    if let Some((low, high)) = bounds {
        refuse_if(high < low, "a die needs at least 1 side")?;
        limits.check(Limit::Sides, high.abs_diff(low) + 1)?;
    }
    modifiers.map_or(Ok(()), |modifiers| modified(modifiers, bounds, size))
}

#[inline(never)]
fn modified(modifiers: &Modifiers, bounds: Option<(i64, i64)>, size: Option<i64>) -> Result<(), Error> {
    if let Some(bounds) = bounds.filter(|_| modifiers.can_draw()) {
        drawing(modifiers, bounds, size)?;
    }
    counting(modifiers)?;
    keeping(modifiers, size)
}

fn drawing(modifiers: &Modifiers, (low, high): (i64, i64), size: Option<i64>) -> Result<(), Error> {
    let sides = high - low + 1;
    let spared = match &modifiers.reroll {
        Some(reroll) if !reroll.once => reroll.on.count_failing(low, high),
        _ => sides,
    };
    refuse_if(spared == 0, "every face would be rerolled for ever; spare one, or reroll once with `ro`")?;
    let endless = modifiers.explode.as_ref().is_some_and(|explode| {
        explode.limit.is_none()
            && match &explode.on {
                Threshold::Default => sides == 1,
                Threshold::On(validator) => validator.count_failing(low, high) == 0,
            }
    });
    refuse_if(endless, "every face would explode for ever; spare one, or add a limit as in `!(3)`")?;
    refuse_if(
        modifiers.unique == Some(Unique::Always) && size.is_some_and(|size| size > spared),
        "there are more dice than different faces; roll fewer, or reroll once with `uo`",
    )?;
    refuse_if(modifiers.all_the_same && spared == 1, "with one possible face, `t` would never end; remove it")
}

fn counting(modifiers: &Modifiers) -> Result<(), Error> {
    let Modifiers { successes, failures, occurrences, groups, min, max, looks, .. } = modifiers;
    refuse_if(
        u8::from(successes.is_some()) + u8::from(occurrences.is_some()) + u8::from(groups.is_some()) > 1,
        "a set counts successes, occurrences or groups, not several; count the others on `@`",
    )?;
    refuse_if(
        failures.is_some() && !successes.as_ref().is_some_and(|successes| successes.scope.is_per_die()),
        "failures are taken from successes, so give both, as in `6d10>=7f1`",
    )?;
    refuse_if(min.zip(*max).is_some_and(|(min, max)| min > max), "`min` is above `max`; swap them")?;
    refuse_if(looks.iter().any(|look| look.count == Some(0)), "a look must cover at least 1 die")?;
    refuse_if(*groups == Some(0), "groups must add up to at least 1")?;
    refuse_if(
        occurrences.as_ref().is_some_and(|occurrences| occurrences.at_least < 2),
        "`o` counts values that appear at least 2 times; write `o2` or more",
    )
}

fn keeping(modifiers: &Modifiers, size: Option<i64>) -> Result<(), Error> {
    let Some(keep) = modifiers.keep else { return Ok(()) };
    refuse_if(keep.count == 0, "keep or drop at least 1 die")?;
    let Some(size) = size.filter(|_| !modifiers.can_grow()) else { return Ok(()) };
    refuse_if(keep.drop && keep.count >= size, "this drops every die; drop fewer, or roll more")?;
    refuse_if(keep.count > size, "this keeps more dice than there are; keep fewer, or roll more")
}

pub(crate) fn text_list(list: &TextList, limits: &Limits) -> Result<(), Error> {
    let count = list.count.written();
    refuse_if(count == Some(0), "draw at least 1 item")?;
    refuse_if(
        list.unique && count.is_some_and(|count| count > list.entries.len() as i64),
        "this draws more different items than the list has; draw fewer, or use `L` to allow repeats",
    )?;
    limits.check(Limit::Sides, list.entries.iter().map(|entry| entry.weight.unsigned_abs()).sum())
}

/// The limits on statements, dice and repetitions, as far as they can be known before rolling.
/// It also notes whether the pool [only adds dice up](Reading::is_plain).
pub(crate) fn pool(reading: &mut Reading, limits: &Limits) -> Result<(), Error> {
    limits.check(Limit::Statements, reading.statements.len() as u64)?;
    let mut demand = Demand::default();
    reading.statements.iter().for_each(|statement| demand.add(statement, 1));
    reading.is_plain = !demand.looks_back;
    limits.check(Limit::Dice, demand.dice)?;
    limits.check(Limit::Repetitions, demand.repetitions)
}

/// What a pool asks for if every branch runs and every rolled count is 1.
#[derive(Default)]
struct Demand {
    dice: u64,
    repetitions: u64,
    /// Some part may look at the dice of an earlier one.
    looks_back: bool,
}

impl Demand {
    fn add(&mut self, expr: &Expr, runs: u64) {
        let amount = |count: &Expr| count.written().unwrap_or(1).unsigned_abs();
        let dice = match expr {
            Expr::Repeat(repeat) => {
                let Repeat { body, count } = &**repeat;
                let body_runs = runs.saturating_mul(amount(count));
                self.repetitions = self.repetitions.saturating_add(body_runs);
                self.add(count, runs);
                return self.add(body, body_runs);
            }
            Expr::TextList(list) => amount(&list.count),
            Expr::Set(set) => match &set.source {
                Source::Drawn { count, .. } | Source::Custom { count, .. } => amount(count),
                Source::Values(values) => values.len() as u64,
                Source::Group(members) => members.len() as u64,
                Source::Previous | Source::Statements { .. } => {
                    self.looks_back = true;
                    0
                }
            },
            Expr::Text(_) | Expr::Reference(_) | Expr::Branched(_) => {
                self.looks_back = true;
                0
            }
            Expr::Number(_) | Expr::Negate(_) | Expr::Power(_) | Expr::Chain(_) | Expr::Call(_) => 0,
        };
        self.dice = self.dice.saturating_add(dice.saturating_mul(runs));
        expr.for_each_child(&mut |child| {
            if child.written().is_none() {
                self.add(child, runs);
            }
        });
    }
}
