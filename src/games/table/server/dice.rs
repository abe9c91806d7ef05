//! A roll's dice as its page shows them. Every mark is a word, so that none depends on colour.

use crate::api::one_line;
use crate::dice::{self, Critical, Output, Roll};
use crate::games::table::{Outcome, Table};
use crate::kernel::audit::roll_of;
use crate::kernel::{Event, Listed};

/// Dice that were thrown together.
pub struct Set(pub Vec<Die>);

pub struct Die {
    /// What it showed: several faces if it compounded.
    pub faces: Vec<String>,
    /// Such as `d6`.
    pub kind: String,
    /// What it is worth, if that is not what it shows.
    pub worth: Option<i64>,
    pub marks: Vec<&'static str>,
    pub counts: bool,
}

impl Set {
    pub fn all_of(roll: &Roll) -> Vec<Self> {
        let record = roll.record();
        let characters: Vec<_> = record.canonical.chars().collect();
        // A die that runs from 3 to 9 has seven sides, but is no d7.
        let is_numbered = !record.canonical.contains("dF") && !record.canonical.contains("d[");
        let sets = record.nodes.iter().filter_map(|node| {
            let [start, end] = node.dice.filter(|[start, end]| start < end)?;
            let sides = match after_count(&characters[node.span[0]..node.span[1]]) {
                ['d', 'F', ..] => Sides::Fate,
                ['d', '0'..='9', ..] => Sides::Numbered,
                _ if is_numbered => Sides::Numbered,
                _ => Sides::Other,
            };
            Some(Self(record.dice[start..end].iter().map(|die| Die::of(die, sides)).collect()))
        });
        sets.collect()
    }
}

#[derive(Clone, Copy)]
enum Sides {
    Numbered,
    Fate,
    Other,
}

/// A set's notation without its count of dice, which is digits or stands in brackets.
fn after_count(notation: &[char]) -> &[char] {
    let mut depth = 0;
    let is_past_count = |sign: &char| {
        depth += i32::from(*sign == '(') - i32::from(*sign == ')');
        depth == 0 && *sign != ')' && !sign.is_ascii_digit()
    };
    &notation[notation.iter().position(is_past_count).unwrap_or_default()..]
}

/// What a roll comes to: each statement's output, but for those whose dice another statement took.
pub fn results_of(event: &Event) -> Vec<Output> {
    let Some(roll) = roll_of(event) else { return Vec::new() };
    let merges = roll.record().merges;
    let stands = |number: &usize| merges.iter().all(|(merged, _)| merged != number);
    (1..).zip(roll.outputs()).filter(|(number, _)| stands(number)).map(|(_, output)| output.clone()).collect()
}

/// The total after the last of these events, if that amends the roll and the roll has one total.
pub fn amended_total(sequels: &[Event]) -> Option<i64> {
    match Table::own_outcome(sequels.last()?.outcomes.first()?)? {
        Outcome::Amended { total, .. } => *total,
        _ => None,
    }
}

/// What a die showed: several faces if it compounded. `escape` is given a custom face's label.
pub fn faces_of(die: &dice::Die, escape: fn(&str) -> String) -> Vec<String> {
    match (die.label, die.rolls) {
        (Some(label), _) => vec![escape(label)],
        (None, []) => die.natural.or(die.value).iter().map(i64::to_string).collect(),
        (None, rolls) => rolls.iter().map(i64::to_string).collect(),
    }
}

impl Die {
    fn of(die: &dice::Die, sides: Sides) -> Self {
        let faces = faces_of(die, one_line);
        let marks = [
            (die.taken_again, "used again"),
            (die.exploded, "exploded"),
            (die.rerolled, "rerolled"),
            (die.dropped, "dropped"),
            (die.success, "success"),
            (die.failure, "failure"),
            (die.critical == Some(Critical::Success), "critical"),
            (die.critical == Some(Critical::Failure), "fumble"),
        ];
        Self {
            worth: die.value.filter(|value| faces != [value.to_string()]),
            faces,
            kind: match (die.custom, die.sides, sides) {
                (Some(name), ..) => name.to_owned(),
                (None, None, _) => "value".to_owned(),
                (None, Some(_), Sides::Fate) => "Fate die".to_owned(),
                (None, Some(count), Sides::Numbered) => format!("d{count}"),
                (None, Some(count), Sides::Other) => format!("{count} sides"),
            },
            marks: marks.into_iter().filter_map(|(is_set, mark)| is_set.then_some(mark)).collect(),
            counts: !die.rerolled && !die.dropped,
        }
    }
}
