//! The operands that a [`Dialect`](super::Dialect) can spell: sets and their modifiers.

use super::writer::{Lack, Level, Writer, Written};
use super::{Construct, Modifier, SetKind, Test};
use crate::dice::tree::{Explode, Expr, Faces, Keep, Modifiers, Set, Sort, Source, Threshold};
use crate::dice::validator::{Comparison, Scope, Validator};

pub(super) fn operand(writer: &mut Writer, expr: &Expr) -> Result<Written, Lack> {
    match expr {
        Expr::Negate(operand) => {
            Ok(Written::new(format!("-{}", writer.at(Level::Signed, operand)), Level::Signed))
        }
        Expr::Set(set) => self::set(writer, set).map(Written::atom),
        Expr::Reference(_) => Err("references to other statements"),
        Expr::Repeat(_) => Err("`repeat`"),
        Expr::Branched(_) => Err("branches"),
        _ => Err("texts"),
    }
}

/// Tables differ on whether the extra dice of an explosion are rerolled.
pub(super) fn warn_of_order(writer: &mut Writer, modifiers: &Modifiers) {
    if modifiers.reroll.is_some() && modifiers.explode.is_some() {
        writer.notice(
            "approximate",
            "may reroll the extra dice of an explosion, which are never rerolled here",
        );
    }
}

fn set(writer: &mut Writer, Set { source, modifiers }: &Set) -> Result<String, Lack> {
    let members = members(writer, source)?;
    let (kind, dice, unspelled) = match source {
        Source::Drawn { count, faces } => drawn(writer, count, faces)?,
        // Roll20 would judge the dice inside a lone member, not its total.
        _ if members.len() < 2 => return Err("a group of one, as in a comparison with a total"),
        _ => (SetKind::Group, Construct::Group { members: &members }, "this group"),
    };
    let mut text = writer.spell(dice, unspelled)?;
    let bounds = match source {
        Source::Drawn { faces, .. } => faces.bounds(),
        _ => None,
    };
    let list = list(modifiers, bounds)?;
    for &modifier in &list {
        text += &writer.spell(Construct::Modifier(kind, modifier), lack(modifier))?;
    }
    if let Some(lack) = writer.dialect.refuse_set(dice, &list) {
        return Err(lack);
    }
    if !writer.dialect.spares_extra_dice() {
        warn_of_order(writer, modifiers);
    }
    Ok(text)
}

/// Those of a list or group, and none for dice that are drawn.
fn members(writer: &mut Writer, source: &Source) -> Result<Vec<String>, Lack> {
    match source {
        Source::Drawn { .. } => Ok(Vec::new()),
        Source::Values(values) => Ok(values.iter().map(i64::to_string).collect()),
        Source::Group(members) => Ok(members.iter().map(|member| writer.at(Level::Sum, member)).collect()),
        Source::Custom { .. } => Err("custom dice"),
        Source::Previous | Source::Statements { .. } => Err("dice that are taken again"),
    }
}

fn drawn(writer: &Writer, count: &Expr, faces: &Faces) -> Result<(SetKind, Construct<'static>, Lack), Lack> {
    let count = natural(count.written().ok_or("a rolled number of dice")?)?;
    if writer.dialect.most_dice().is_some_and(|most| writer.starting_dice > most.into()) {
        return Err("so many dice in one command");
    }
    match faces {
        Faces::Numbered(sides) => {
            let sides = natural(sides.written().ok_or("a rolled number of sides")?)?;
            Ok((SetKind::Dice, Construct::Dice { count, sides }, "these dice"))
        }
        Faces::Fudge => Ok((SetKind::Fudge, Construct::Fudge { count }, "Fudge dice")),
        Faces::WeightedFudge => Err("weighted Fudge dice"),
        Faces::Range(..) => Err("dice numbered over a range"),
    }
}

/// `bounds` holds the lowest and highest face of dice that are drawn.
fn list(modifiers: &Modifiers, bounds: Option<(i64, i64)>) -> Result<Vec<Modifier>, Lack> {
    let Modifiers { unique, all_the_same, transform, filter, occurrences, groups, looks, .. } = modifiers;
    let unspelled = [
        (unique.is_some(), "unique dice"),
        (*all_the_same, "`t`, which rolls matching dice again"),
        (!transform.is_empty(), "transformations"),
        (filter.is_some(), "filters"),
        (occurrences.is_some(), "occurrences"),
        (groups.is_some(), "`g`, which counts groups"),
        (!looks.is_empty(), "looks"),
    ];
    if let Some((_, lack)) = unspelled.into_iter().find(|(present, _)| *present) {
        return Err(lack);
    }
    let (lowest, highest) = bounds.unzip();
    let mut later = Vec::new();
    later.extend(modifiers.min.map(natural).transpose()?.map(Modifier::Min));
    later.extend(modifiers.max.map(natural).transpose()?.map(Modifier::Max));
    later.extend(modifiers.keep.map(keep).transpose()?);
    later.extend(counting(modifiers)?);
    if let Some(on) = &modifiers.critical_success {
        later.push(Modifier::CriticalSuccess(threshold(on, highest)?));
    }
    if let Some(on) = &modifiers.critical_failure {
        later.push(Modifier::CriticalFailure(threshold(on, lowest)?));
    }
    later.extend(modifiers.sort.map(|sort| Modifier::Sort { descending: sort == Sort::Descending }));

    let mut list = Vec::new();
    if let Some(reroll) = &modifiers.reroll {
        list.push(Modifier::Reroll { on: test(&reroll.on)?, once: reroll.once });
    }
    if let Some(explode) = &modifiers.explode {
        list.push(explosion(explode, highest, later.is_empty())?);
    }
    Ok([list, later].concat())
}

fn explosion(explode: &Explode, highest: Option<i64>, is_last: bool) -> Result<Modifier, Lack> {
    let Explode { compound, penetrate, ref on, ref limit } = *explode;
    if limit.as_ref().is_some_and(|limit| limit.written() != Some(1)) {
        return Err("this limit on an explosion");
    }
    let implied = is_last && *on == Threshold::Default;
    Ok(Modifier::Explode { on: threshold(on, highest)?, implied, compound, penetrate, once: limit.is_some() })
}

fn keep(Keep { drop, highest, count }: Keep) -> Result<Modifier, Lack> {
    let count = natural(count)?;
    Ok(if drop { Modifier::Drop { highest, count } } else { Modifier::Keep { highest, count } })
}

fn counting(Modifiers { successes, failures, min, max, .. }: &Modifiers) -> Result<Vec<Modifier>, Lack> {
    let Some(successes) = successes else { return Ok(Vec::new()) };
    // Foundry would judge the face that fell, not the value that it was moved to.
    if min.or(*max).is_some() {
        return Err("a count of successes after `min` or `max`");
    }
    if successes.scope != Scope::Value {
        return Err("`die:`, `all:`, `any:` or `total:`");
    }
    let mut list = vec![Modifier::Successes(test(&successes.validator)?)];
    if let Some(failures) = failures {
        list.push(Modifier::Failures(test(failures)?));
        // Here such a die is a success, and in Foundry a failure.
        if successes.validator.overlaps(failures) {
            return Err("failures that can also be successes");
        }
    }
    Ok(list)
}

fn threshold(threshold: &Threshold, default_face: Option<i64>) -> Result<Test, Lack> {
    match threshold {
        Threshold::Default => natural(default_face.ok_or("critical marks on a group")?).map(Test::Equal),
        Threshold::On(validator) => test(validator),
    }
}

fn test(validator: &Validator) -> Result<Test, Lack> {
    let (test, number): (fn(u32) -> Test, _) = match validator {
        Validator::Compare(Comparison::Equal, number) => (Test::Equal, number),
        Validator::Compare(Comparison::Less, number) => (Test::Less, number),
        Validator::Compare(Comparison::AtMost, number) => (Test::AtMost, number),
        Validator::Compare(Comparison::Greater, number) => (Test::Greater, number),
        Validator::Compare(Comparison::AtLeast, number) => (Test::AtLeast, number),
        _ => return Err("a test other than one comparison by `=`, `<` or `>`"),
    };
    natural(*number).map(test)
}

fn natural(number: i64) -> Result<u32, Lack> {
    u32::try_from(number).map_err(|_| "a negative number in a modifier")
}

fn lack(modifier: Modifier) -> Lack {
    match modifier {
        Modifier::Reroll { .. } => "this reroll",
        Modifier::Explode { .. } => "this kind of explosion",
        Modifier::Min(_) | Modifier::Max(_) => "`min` or `max` on these dice",
        Modifier::Keep { .. } | Modifier::Drop { .. } => "keeping or dropping these dice",
        Modifier::Successes(_) => "a count of successes on these dice",
        Modifier::Failures(_) => "a count of failures on these dice",
        Modifier::CriticalSuccess(_) | Modifier::CriticalFailure(_) => "these critical marks",
        Modifier::Sort { .. } => "sorting these dice",
    }
}
