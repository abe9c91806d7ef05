//! Which of a roll's dice counted, and towards which statement's total.

use std::collections::{BTreeMap, BTreeSet};

use crate::dice::{Die, Node, Record};

pub fn dice_of<'a>(record: &'a Record<'a>, node: &Node) -> &'a [Die<'a>] {
    node.dice.map_or(&[], |[start, end]| &record.dice[start..end])
}

/// The statement in which another's dice end up, which is itself if none merges it.
pub fn last_to_merge(record: &Record, statement: usize) -> usize {
    let merger = record.merges.iter().find(|(merged, _)| *merged == statement);
    merger.map_or(statement, |&(_, merger)| last_to_merge(record, merger))
}

/// The dice that did not count: those that their set, or a set that merged them, dropped or rerolled, and those in a
/// member that its group dropped.
pub fn draws_left_out(record: &Record) -> BTreeSet<usize> {
    let (mut left_out, mut statement_of) = (BTreeSet::new(), BTreeMap::new());
    // Each node follows those inside it. These are the outermost so far, each with the place of its first.
    let mut outermost: Vec<(usize, usize)> = Vec::new();
    for (place, node) in record.nodes.iter().enumerate() {
        for die in dice_of(record, node) {
            let Some(draw) = die.draw else { continue };
            let first = *statement_of.entry(draw).or_insert(node.statement);
            let decides = !die.taken_again
                || first != node.statement
                    && last_to_merge(record, first) == last_to_merge(record, node.statement);
            left_out.extend((decides && (die.dropped || die.rerolled)).then_some(draw));
        }
        let is_inside = |(_, inner): &&(usize, usize)| {
            let Node { span, statement, .. } = record.nodes[*inner];
            statement == node.statement
                && span != node.span
                && node.span[0] <= span[0]
                && span[1] <= node.span[1]
        };
        let members =
            outermost.split_off(outermost.len() - outermost.iter().rev().take_while(is_inside).count());
        // A group may sort its members, so each is known by its total.
        let mut totals: Vec<_> = dice_of(record, node).iter().filter(|die| die.draw.is_none()).collect();
        for &(first, member) in &members {
            let total = record.nodes[member].value.integer();
            let found = totals.iter().position(|die| die.natural.or(die.value) == total);
            if found.is_some_and(|found| totals.remove(found).dropped) {
                let dice = record.nodes[first..=member].iter().flat_map(|inner| dice_of(record, inner));
                left_out.extend(dice.filter(|die| !die.taken_again).filter_map(|die| die.draw));
            }
        }
        outermost.push((members.first().map_or(place, |(first, _)| *first), place));
    }
    left_out
}
