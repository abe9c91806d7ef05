//! The full account of a roll. In JSON, what is empty or false is left out.

use std::ops::Not;

use schemars::JsonSchema;
use serde::Serialize;

use super::canonical::Spans;
use super::run::{Count, Detail, Trace, TracedDie, TracedNode};
use super::{Comment, CustomDie, Notice, Output, Roll, Rounding};

/// Everything about one roll.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Roll")]
#[non_exhaustive]
pub struct Record<'a> {
    /// For each statement its output, or null if that is no integer or its dice were merged.
    pub totals: Vec<Option<i64>>,
    /// One line for people.
    pub text: String,
    /// What was rolled.
    pub canonical: &'a str,
    /// How divisions were rounded.
    pub rounding: Rounding,
    /// One for each statement.
    pub outputs: &'a [Output],
    /// Every draw, in order: `below(n) + 1`.
    pub faces: &'a [u32],
    /// The `n` of every draw.
    pub sides: &'a [u32],
    /// Set by set, rerolled and dropped ones included.
    pub dice: Vec<Die<'a>>,
    /// Every part of the expression but plain numbers, in the order in which they finished.
    pub nodes: Vec<Node<'a>>,
    /// Pairs of a merged statement and the one that merged it.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub merges: &'a [(usize, usize)],
    /// The definitions of the custom dice used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub custom_dice: Vec<&'a CustomDie>,
    /// The comments and labels that were typed.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub comments: &'a [Comment],
    /// What the player should hear.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// One die of a `Record`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "RolledDie")]
#[non_exhaustive]
pub struct Die<'a> {
    /// Its final value, unless it is a custom die with none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<i64>,
    /// How many sides it has, unless it is a listed value or a group's member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<u32>,
    /// The index in `faces` of its first draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw: Option<usize>,
    /// The sum of its rolls, if that is not its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural: Option<i64>,
    /// Its rolls, if it has several. For a die taken again, see the first with the same `draw`.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub rolls: &'a [i64],
    /// Why it was rolled.
    #[serde(default, skip_serializing_if = "Origin::is_initial")]
    pub origin: Origin,
    /// It is a copy, made by `@`, `b` or `m`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub taken_again: bool,
    /// Another die took its place.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rerolled: bool,
    /// It was not kept.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dropped: bool,
    /// It set off an extra roll.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub exploded: bool,
    /// It was counted as a success.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub success: bool,
    /// It was counted as a failure.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub failure: bool,
    /// The mark of `cs` or `cf`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub critical: Option<Critical>,
    /// The name of its custom die.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom: Option<&'a str>,
    /// The id of its custom face.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub face: Option<&'a str>,
    /// The label of its custom face.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<&'a str>,
    /// The name of a style that the client defines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<&'a str>,
}

/// Why a `Die` was rolled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DieOrigin")]
#[non_exhaustive]
pub enum Origin {
    /// The set started with it.
    #[default]
    Initial,
    /// It replaces the die before it.
    Reroll,
    /// An explosion or all-the-same added it.
    Explosion,
}

impl Origin {
    fn is_initial(&self) -> bool {
        *self == Self::Initial
    }
}

/// A critical mark. It never changes a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DieCritical")]
#[non_exhaustive]
pub enum Critical {
    /// From `cs`.
    Success,
    /// From `cf`.
    Failure,
}

/// One part of the expression, each time that it ran.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "RollNode")]
#[non_exhaustive]
pub struct Node<'a> {
    /// From 1.
    pub statement: usize,
    /// Where it starts and ends in the canonical form, in characters.
    pub span: [usize; 2],
    /// What it gave.
    pub value: &'a Output,
    /// For a set, where its dice start and end in the record's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<[usize; 2]>,
    /// For custom dice, each face's id and how many show it, in order of first appearance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tally: Vec<(&'a str, usize)>,
    /// For `o`, each value counted and how often it appears, most frequent and then highest first.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub occurrences: &'a [(i64, usize)],
    /// For `g`, the values in each group.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub groups: &'a [Vec<i64>],
    /// For a branch, the cases that held, from 0.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub cases: &'a [usize],
    /// For a text list, the entries drawn, from 0.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub positions: &'a [usize],
}

impl<'a> Record<'a> {
    pub(super) fn of(roll: &'a Roll) -> Self {
        let (pool, trace) = (roll.pool(), &roll.trace);
        let (canonical, spans) = (pool.canonical(), Spans::of(pool.statements()));
        let starts: Option<Vec<usize>> =
            (!canonical.is_ascii()).then(|| canonical.char_indices().map(|(offset, _)| offset).collect());
        let position =
            |offset| starts.as_ref().map_or(offset, |starts| starts.partition_point(|&start| start < offset));
        let node = |node: &'a TracedNode| {
            let span = spans.get(node.id);
            Node::of(node, [span.start, span.end].map(position), trace)
        };
        Self {
            totals: roll.totals().collect(),
            text: roll.text_with(&spans),
            canonical,
            rounding: pool.rounding(),
            outputs: roll.outputs(),
            faces: roll.faces(),
            sides: &trace.sides,
            dice: trace.dice.iter().map(|die| Die::of(die, trace)).collect(),
            nodes: trace.nodes.iter().map(node).collect(),
            merges: &trace.merges,
            custom_dice: pool.custom_dice(),
            comments: pool.comments(),
            notices: roll.notices(),
        }
    }
}

impl<'a> Die<'a> {
    fn of(die: &'a TracedDie, trace: &'a Trace) -> Self {
        let (draw, face) = (die.draws.clone().next(), trace.face(die));
        Self {
            value: trace.label(die).is_none().then_some(die.value),
            sides: draw.map(|draw| trace.sides[draw]),
            draw,
            natural: (die.natural != die.value).then_some(die.natural),
            rolls: trace.compounded(die),
            origin: die.origin,
            taken_again: die.taken_again,
            rerolled: die.rerolled,
            dropped: die.dropped,
            exploded: die.exploded,
            success: die.success,
            failure: die.failure,
            critical: die.critical,
            custom: face.map(|(custom, _)| custom.name()),
            face: face.map(|(_, face)| face.id.as_str()),
            label: face.map(|(_, face)| face.label.as_str()),
            look: die.look.as_deref(),
        }
    }
}

impl<'a> Node<'a> {
    fn of(traced: &'a TracedNode, span: [usize; 2], trace: &'a Trace) -> Self {
        let mut node = Self {
            statement: traced.statement,
            span,
            value: &traced.value,
            dice: None,
            tally: Vec::new(),
            occurrences: &[],
            groups: &[],
            cases: &[],
            positions: &[],
        };
        match &traced.detail {
            Detail::Plain | Detail::Repeat => {}
            Detail::Branch(cases) => node.cases = cases,
            Detail::List(positions) => node.positions = positions,
            Detail::Set { dice, count } => {
                node.dice = Some([dice.start, dice.end]);
                node.tally = tally(&trace.dice[dice.clone()], trace);
                match count {
                    Count::Evident => {}
                    Count::Occurrences(occurrences) => node.occurrences = occurrences,
                    Count::Groups(groups) => node.groups = groups,
                }
            }
        }
        node
    }
}

fn tally<'a>(dice: &'a [TracedDie], trace: &Trace) -> Vec<(&'a str, usize)> {
    let mut tally: Vec<(&str, usize)> = Vec::new();
    for (_, face) in dice.iter().filter(|die| die.counts()).filter_map(|die| trace.face(die)) {
        match tally.iter_mut().find(|(id, _)| *id == face.id) {
            Some((_, count)) => *count += 1,
            None => tally.push((&face.id, 1)),
        }
    }
    tally
}
