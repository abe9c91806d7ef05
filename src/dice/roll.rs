//! A finished roll, and its one line of text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::canonical::{NodeId, Spans};
use super::run::{Detail, Trace, TracedDie};
use super::{Critical, Notice, Output, Pool, Record};

/// The result of rolling a [`Pool`]. It serialises as its [`Record`], and displays as its text.
#[derive(Debug, Clone)]
pub struct Roll {
    pool: Pool,
    pub(super) trace: Box<Trace>,
}

impl Roll {
    pub(super) fn new(pool: Pool, trace: Box<Trace>) -> Self {
        Self { pool, trace }
    }

    /// What was rolled.
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Every draw, in order and counted from 1. [`Pool::roll_faces`] makes the same roll from them.
    pub fn faces(&self) -> &[u32] {
        &self.trace.faces
    }

    /// One for each statement.
    pub fn outputs(&self) -> &[Output] {
        &self.trace.outputs
    }

    /// One for each statement: its output, unless that is no integer or its dice were merged into another.
    pub fn totals(&self) -> impl Iterator<Item = Option<i64>> {
        let is_merged = |statement| self.trace.merges.iter().any(|&(merged, _)| merged == statement);
        self.outputs()
            .iter()
            .zip(1..)
            .map(move |(output, statement)| output.integer().filter(|_| !is_merged(statement)))
    }

    /// The last statement's total.
    pub fn total(&self) -> Option<i64> {
        self.outputs().last()?.integer()
    }

    /// The pool's notices, then those that came up while rolling.
    pub fn notices(&self) -> Vec<Notice> {
        let message =
            "with more than 12 dice, groups are formed highest die first, which may not find the most";
        let greedy = self.trace.grouped_greedily.then(|| Notice::new("greedy-groups", message));
        self.pool.notices().iter().cloned().chain(greedy).collect()
    }

    /// The value of every node, and the story of every die.
    pub fn record(&self) -> Record<'_> {
        Record::of(self)
    }

    /// One line for people, such as `4d6kh3: 3, 6, (1), 5 = 14` or `1d20+5: [12]+5 = 17`.
    ///
    /// A die that does not count is in parentheses, with `r` if it was rerolled. `!` marks an explosion, `→` a
    /// changed value, `✓` a success and `✗` a failure.
    pub fn text(&self) -> String {
        self.text_with(&Spans::of(self.pool.statements()))
    }

    pub(super) fn text_with(&self, spans: &Spans) -> String {
        let statements = (0..self.outputs().len()).map(|index| self.statement_text(index, spans));
        let text = statements.collect::<Vec<_>>().join("; ");
        if text.contains(char::is_control) { text.replace(char::is_control, " ") } else { text }
    }

    fn statement_text(&self, index: usize, spans: &Spans) -> String {
        let canonical = self.pool.canonical();
        let whole = spans.get(NodeId::of(&self.pool.statements()[index]));
        let (written, output) = (&canonical[whole.clone()], &self.outputs()[index]);
        let nodes = || self.trace.nodes.iter().filter(|node| node.statement == index + 1);
        let sets: Vec<(Range<usize>, String)> = nodes()
            .filter_map(|node| match &node.detail {
                Detail::Set { dice, .. } => Some((spans.get(node.id), self.dice_text(dice.clone()))),
                _ => None,
            })
            .collect();
        // In plain arithmetic each set can be shown in its place.
        let is_arithmetic = nodes().all(|node| matches!(node.detail, Detail::Plain | Detail::Set { .. }))
            && sets.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        match sets.as_slice() {
            [] => format!("{written} = {output}"),
            [(span, _)] if *span == whole && output.integer().is_none() => format!("{written}: {output}"),
            [(span, dice)] if *span == whole && !dice.is_empty() => format!("{written}: {dice} = {output}"),
            _ => {
                let mut text = format!("{written}: ");
                let mut shown_to = whole.start;
                for (number, (span, dice)) in sets.iter().enumerate() {
                    let gap = if number > 0 { " " } else { "" };
                    text.extend([
                        if is_arithmetic { &canonical[shown_to..span.start] } else { gap },
                        "[",
                        dice,
                        "]",
                    ]);
                    shown_to = span.end;
                }
                let tail = if is_arithmetic { &canonical[shown_to..whole.end] } else { "" };
                format!("{text}{tail} = {output}")
            }
        }
    }

    fn dice_text(&self, dice: Range<usize>) -> String {
        let mut text = String::new();
        for die in &self.trace.dice[dice] {
            text.push_str(if text.is_empty() { "" } else { ", " });
            self.write_die(die, &mut text).expect("a string takes any text");
        }
        text
    }

    fn write_die(&self, die: &TracedDie, out: &mut impl fmt::Write) -> fmt::Result {
        let mark = |is_set, sign| if is_set { sign } else { "" };
        out.write_str(mark(!die.counts(), "("))?;
        match (self.trace.face(die), self.trace.compounded(die)) {
            (Some((_, face)), _) => out.write_str(&face.label)?,
            (None, [exploded @ .., last]) => {
                exploded.iter().try_for_each(|roll| write!(out, "{roll}!+"))?;
                write!(out, "{last}")?;
            }
            (None, []) => write!(out, "{}{}", die.natural, mark(die.exploded, "!"))?,
        }
        if die.value != die.natural {
            write!(out, "→{}", die.value)?;
        }
        [
            mark(die.rerolled, "r"),
            mark(die.success, "✓"),
            mark(die.failure, "✗"),
            mark(die.critical == Some(Critical::Success), " crit"),
            mark(die.critical == Some(Critical::Failure), " fumble"),
            mark(!die.counts(), ")"),
        ]
        .into_iter()
        .try_for_each(|sign| out.write_str(sign))
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text())
    }
}

impl Serialize for Roll {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}

impl JsonSchema for Roll {
    fn schema_name() -> Cow<'static, str> {
        Record::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Record::json_schema(generator)
    }
}
