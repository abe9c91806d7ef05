//! Rolisteam's DiceParser. Whatever is written here, `parse::rolisteam` reads back.

use super::sets::warn_of_order;
use super::writer::{Lack, Level, Writer, Written};
use super::{Construct, Dialect, tables};
use crate::dice::canonical;
use crate::dice::parse::can_switch_on;
use crate::dice::tree::{
    Branch, BranchKind, Explode, Expr, Faces, Keep, Modifiers, Occurrences, Piece, Set, Sort, Source,
    TextList, Threshold, Unique,
};
use crate::dice::validator::{Comparison, Condition, Scope, Validator};

pub(super) struct Rolisteam;

impl Dialect for Rolisteam {
    fn name(&self) -> &str {
        "Rolisteam"
    }

    fn prefix(&self) -> &str {
        "!"
    }

    fn spell(&self, construct: Construct) -> Option<String> {
        tables::usual(construct)
            .filter(|_| matches!(construct, Construct::Quotient { .. } | Construct::Power { .. }))
    }
}

pub(super) fn operand(writer: &mut Writer, expr: &Expr) -> Result<Written, Lack> {
    Ok(Written::atom(match expr {
        Expr::Negate(operand) => format!("(0-{})", writer.at(Level::Product, operand)),
        Expr::Reference(reference) if reference.item.is_none() => format!("${}", reference.statement),
        Expr::Set(set) => self::set(writer, set, expr)?,
        Expr::Text(written) => text(writer, &written.pieces)?,
        Expr::TextList(list) => text_list(writer, list)?,
        Expr::Repeat(repeat) => {
            let count = repeat.count.written().ok_or("`repeat` with a rolled count")?;
            format!("repeat({},{count})", writer.at(Level::Branch, &repeat.body))
        }
        Expr::Branched(whole) => return branched(writer, &whole.subject, &whole.branches),
        _ => return Err("one item of a statement, outside a text"),
    }))
}

/// Whether some set in the expression passes the test. Dice that are taken again stand for every set that they
/// might come from.
fn has_set(writer: &Writer, expr: &Expr, test: fn(&Modifiers) -> bool) -> bool {
    let any = |expr: &Expr, test: &dyn Fn(&Set) -> bool| {
        let mut found = false;
        expr.walk(&mut |expr| found |= matches!(expr, Expr::Set(set) if test(set)));
        found
    };
    let passes = |expr: &Expr| any(expr, &|set| test(&set.modifiers));
    passes(expr)
        || any(expr, &is_taken_again) && writer.pool.statements()[..=writer.statement].iter().any(passes)
}

fn is_taken_again(set: &Set) -> bool {
    matches!(set.source, Source::Previous | Source::Statements { .. })
}

fn set(writer: &mut Writer, set: &Set, expr: &Expr) -> Result<String, Lack> {
    let Set { source, modifiers } = set;
    refuse_modifiers(modifiers)?;
    let mut compounded = modifiers.compounds();
    if is_taken_again(set) {
        if modifiers.is_empty() || has_set(writer, expr, |modifiers| modifiers.all_the_same) {
            return Err("these dice taken again");
        }
        compounded = has_set(writer, expr, Modifiers::compounds);
    }
    warn_of_order(writer, modifiers);
    let mut text = dice(writer, source, modifiers.unique.is_some())?;
    if let Some(reroll) = &modifiers.reroll {
        text += &format!("{}[{}]", if reroll.once { 'r' } else { 'R' }, validator(&reroll.on)?);
    }
    if let (Some(explode), Source::Drawn { faces, .. }) = (&modifiers.explode, source) {
        text += &explosion(writer, explode, faces)?;
    }
    text += if modifiers.all_the_same { "t" } else { "" };
    text += &selection(set, compounded)?;
    text += &count(writer, modifiers, compounded)?;
    Ok(text + &display(modifiers)?)
}

fn refuse_modifiers(modifiers: &Modifiers) -> Result<(), Lack> {
    let Modifiers { reroll, unique, explode, transform, filter, keep, .. } = modifiers;
    let does_more = reroll.is_some() || explode.is_some() || filter.is_some() || keep.is_some();
    Err(if modifiers.min.is_some() || modifiers.max.is_some() {
        "`min` or `max` on dice"
    } else if modifiers.failures.is_some() {
        "a count of failures; subtract them, as in `6d10>=7-@=1`"
    } else if modifiers.critical_success.is_some() || modifiers.critical_failure.is_some() {
        "critical marks"
    } else if *unique == Some(Unique::Once) || unique.is_some() && reroll.is_some() {
        "`uo`, or `u` with a reroll"
    } else if modifiers.all_the_same && (does_more || !transform.is_empty() || modifiers.counts()) {
        "`t` with other modifiers"
    } else {
        return Ok(());
    })
}

fn dice(writer: &mut Writer, source: &Source, unique: bool) -> Result<String, Lack> {
    let members: Option<Vec<String>> = match source {
        Source::Drawn { count, faces } => {
            let sides = match faces {
                Faces::Numbered(sides) => sides.written().ok_or("a rolled number of sides")?.to_string(),
                Faces::Fudge => "[-1..1]".to_owned(),
                Faces::Range(low, high) => format!("[{low}..{high}]"),
                Faces::WeightedFudge => return Err("weighted Fudge dice"),
            };
            return Ok(format!("{}d{}{sides}", amount(writer, count), if unique { "u" } else { "" }));
        }
        Source::Previous => return Ok("@".to_owned()),
        Source::Statements { numbers, merge: false } if numbers.len() == 1 => {
            return Ok(format!("${}", numbers[0]));
        }
        Source::Statements { .. } => return Err("`b[…]` or `m[…]`"),
        Source::Custom { .. } => return Err("custom dice"),
        Source::Values(values) => Some(values.iter().map(i64::to_string).collect()),
        Source::Group(members) => {
            let is_plain = |member: &Expr| match member {
                Expr::Reference(reference) => reference.item.is_none(),
                _ => member.written().is_some(),
            };
            members.iter().map(|member| is_plain(member).then(|| canonical::expr(member))).collect()
        }
    };
    let members =
        members.filter(|members| members.len() > 1).ok_or("a group, unless of several numbers or `$n`")?;
    Ok(format!("[{}]", members.join(",")))
}

fn amount(writer: &mut Writer, count: &Expr) -> String {
    match count.written() {
        Some(count) => count.to_string(),
        None => format!("({})", writer.at(Level::Branch, count)),
    }
}

fn explosion(writer: &mut Writer, explode: &Explode, faces: &Faces) -> Result<String, Lack> {
    if explode.penetrate {
        return Err("penetrating explosions");
    }
    let on = match &explode.on {
        Threshold::Default => faces.bounds().ok_or("a rolled number of sides")?.1.to_string(),
        Threshold::On(on) => validator(on)?,
    };
    let spread = if explode.compound { "" } else { "y" };
    Ok(match &explode.limit {
        None => format!("e[{on}]{spread}"),
        Some(Expr::Number(1)) if explode.compound => format!("a[{on}]"),
        Some(limit) => format!("e({})[{on}]{spread}", writer.at(Level::Branch, limit)),
    })
}

/// Transformations, the filter and keeping.
fn selection(Set { source, modifiers }: &Set, compounded: bool) -> Result<String, Lack> {
    let mut text = if modifiers.transform.is_empty() { String::new() } else { "T".to_owned() };
    for (condition, value) in &modifiers.transform {
        if compounded || condition.scope != Scope::Value || *value < 0 {
            return Err("a transformation after `!!`, by `die:` or to a negative number");
        }
        text += &format!("[{}]{{{value}}}", validator(&condition.validator)?);
    }
    if let Some(filter) = &modifiers.filter {
        text += &format!("f{}", condition(filter, compounded)?);
    }
    if let Some(Keep { drop, highest, mut count }) = modifiers.keep {
        if drop {
            let size = source.written_size().filter(|_| modifiers.filter.is_none() && !modifiers.can_grow());
            count = size.ok_or("dropping from an unknown number of dice")? - count;
        }
        text += &format!("{}{count}", if highest == drop { "kl" } else { "k" });
    }
    Ok(text)
}

fn count(writer: &mut Writer, modifiers: &Modifiers, compounded: bool) -> Result<String, Lack> {
    if let Some(Occurrences { at_least, only }) = &modifiers.occurrences {
        writer.notice("approximate", "prints the matching values, where `o` counts them");
        // It takes both parameters or neither, and `%1=0` passes everything.
        return Ok(match only {
            Some(only) => format!("o{at_least}[{}]", validator(only)?),
            None if *at_least == 2 => "o".to_owned(),
            None => format!("o{at_least}[%1=0]"),
        });
    }
    match (&modifiers.successes, modifiers.groups) {
        (Some(successes), _) => Ok(format!("c{}", condition(successes, compounded)?)),
        (_, Some(_)) if compounded => Err("`g` after `!!`"),
        (_, Some(sum)) => Ok(format!("g{sum}")),
        (None, None) => Ok(String::new()),
    }
}

/// Looks and sorting.
fn display(modifiers: &Modifiers) -> Result<String, Lack> {
    let looks = modifiers.looks.iter().map(|look| Some(format!("{}:{}", look.count?, look.style)));
    let looks = looks.collect::<Option<Vec<_>>>().ok_or("a look with no count")?;
    let paint = if looks.is_empty() { String::new() } else { format!("p[{}]", looks.join(",")) };
    Ok(paint + modifiers.sort.map_or("", |sort| if sort == Sort::Descending { "s" } else { "sl" }))
}

fn condition(condition: &Condition, compounded: bool) -> Result<String, Lack> {
    let mark = match (condition.scope, compounded) {
        (Scope::Value, false) => "",
        (Scope::Value, true) => "?",
        (Scope::Total, _) => ":",
        (Scope::All, false) => "*",
        (Scope::Any, false) => ".",
        (Scope::All | Scope::Any, true) => return Err("`all:` or `any:` after `!!`"),
        (Scope::Die, _) => return Err("`die:`"),
    };
    Ok(format!("[{mark}{}]", validator(&condition.validator)?))
}

/// It reads from left to right, with no precedence and no parentheses.
fn validator(validator: &Validator) -> Result<String, Lack> {
    const LACK: Lack = "a test that needs parentheses, or that combines a range";
    Ok(match validator {
        Validator::Compare(Comparison::Equal, value) => value.to_string(),
        Validator::Compare(comparison, value) => format!("{}{value}", comparison.symbol()),
        Validator::Range(low, high) => format!("{low}..{high}"),
        Validator::Remainder { divisor, comparison, value } => {
            format!("%{divisor}{}{value}", comparison.symbol())
        }
        Validator::Chain { first, .. } if matches!(**first, Validator::Range(..)) => return Err(LACK),
        Validator::Chain { first, rest } => {
            rest.iter().try_fold(self::validator(first)?, |text, (logic, next)| match next {
                Validator::Range(..) | Validator::Chain { .. } => Err(LACK),
                _ => Ok(text + logic.symbol() + &self::validator(next)?),
            })?
        }
    })
}

fn text(writer: &mut Writer, pieces: &[Piece]) -> Result<String, Lack> {
    if writer.in_branch && pieces.contains(&Piece::EarlierOutputs) {
        return Err("`%3` in a branch");
    }
    if pieces.contains(&Piece::SubjectDice) {
        writer.notice("approximate", "shows the dice of all statements for `%2`");
    }
    let swapped = pieces.iter().map(|piece| match piece {
        Piece::SubjectOutput => Piece::EarlierOutputs,
        Piece::EarlierOutputs => Piece::SubjectOutput,
        other => other.clone(),
    });
    let text = canonical::expr(&Expr::text(swapped.collect()));
    if text.replace("\\n", "").contains('\\') { Err("escapes other than `\\n`") } else { Ok(text) }
}

fn text_list(writer: &mut Writer, list: &TextList) -> Result<String, Lack> {
    let single = TextList { count: Expr::Number(1), ranges_from: None, ..list.clone() };
    let text = canonical::expr(&Expr::TextList(Box::new(single)));
    if text.contains('"') {
        return Err("list items that need quotes");
    }
    Ok(amount(writer, &list.count) + &text[1..])
}

fn branched(writer: &mut Writer, subject: &Expr, branches: &[Branch]) -> Result<Written, Lack> {
    let mut text = writer.at(Level::Sum, subject);
    let mut compounded = has_set(writer, subject, Modifiers::compounds);
    for (index, branch) in branches.iter().enumerate() {
        text += opening(branch, compounded, index > 0 || can_switch_on(subject))?;
        let cases = branch.cases.iter().map(|(condition, result)| (Some(&condition.validator), result));
        for (test, result) in cases.chain(branch.otherwise.iter().map(|result| (None, result))) {
            if let Some(test) = test {
                text += &format!("[{}]", validator(test)?);
            }
            let outer = std::mem::replace(&mut writer.in_branch, true);
            text += &format!("{{{}}}", writer.at(Level::Branch, result));
            writer.in_branch = outer;
            compounded |= has_set(writer, result, Modifiers::compounds);
        }
    }
    Ok(Written::new(text, Level::Branch))
}

fn opening(branch: &Branch, compounded: bool, can_switch: bool) -> Result<&'static str, Lack> {
    let mut results = branch.cases.iter().map(|(_, result)| result).chain(&branch.otherwise);
    let is_plain_switch = can_switch
        && branch.cases.iter().all(|(condition, _)| condition.scope == Scope::Value)
        && results.all(|result| matches!(result, Expr::Text(_)));
    match (branch.kind, branch.cases[0].0.scope) {
        (BranchKind::If, Scope::Value) => Ok("i:"),
        (BranchKind::If, Scope::All) if !compounded => Ok("i*"),
        (BranchKind::If, Scope::Any) if !compounded => Ok("i."),
        (BranchKind::If, _) => Err("a branch on `total:`, or on `all:` or `any:` after `!!`"),
        _ if !is_plain_switch => Err("a switch, unless it turns one number into texts"),
        (BranchKind::FirstCase, _) => Ok("S^"),
        (BranchKind::EveryCase, _) => Ok("S"),
    }
}
