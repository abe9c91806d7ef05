//! The one spelling of each tree.

use std::fmt::{Display, Write as _};
use std::ops::Range;

use super::parse::is_space;
use super::tree::{
    Branch, BranchKind, Branched, Expr, Faces, Keep, Modifiers, Piece, Reference, Set, Sort, Source,
    TextList, Threshold, Unique,
};
use super::validator::{Comparison, Condition, Logic, Scope, Validator};

pub(crate) fn pool(statements: &[Expr]) -> String {
    with_letter(statements, 'd')
}

pub(crate) fn expr(expr: &Expr) -> String {
    pool(std::slice::from_ref(expr))
}

pub(crate) fn with_letter(statements: &[Expr], die_letter: char) -> String {
    Writer::run(statements, die_letter, None)
}

/// Names a node of a tree that stays where it is, as a pool's does. So a roll need not carry positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId {
    address: usize,
    later_branches: usize,
}

impl NodeId {
    pub fn of(expr: &Expr) -> Self {
        Self::without_branches(expr, 0)
    }

    /// A run of branches, less the last so many.
    pub fn without_branches(expr: &Expr, later_branches: usize) -> Self {
        Self { address: std::ptr::from_ref(expr).addr(), later_branches }
    }
}

/// Where each node lies in the canonical form.
pub(crate) struct Spans(Vec<(NodeId, Range<usize>)>);

impl Spans {
    pub fn of(statements: &[Expr]) -> Self {
        let mut spans = Self(Vec::new());
        Writer::run(statements, 'd', Some(&mut spans));
        spans.0.sort_unstable_by_key(|(id, _)| *id);
        spans
    }

    /// In bytes.
    pub fn get(&self, id: NodeId) -> Range<usize> {
        let index = self.0.binary_search_by_key(&id, |(id, _)| *id).expect("the node is of this tree");
        self.0[index].1.clone()
    }
}

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Unary,
    Postfix,
}

fn binding(expr: &Expr) -> Binding {
    match expr {
        Expr::Chain(chain) if chain.is_additive() => Binding::Sum,
        Expr::Chain(_) => Binding::Product,
        Expr::Negate(_) | Expr::Power(_) => Binding::Unary,
        _ => Binding::Postfix,
    }
}

struct Writer<'a> {
    out: String,
    die_letter: char,
    spans: Option<&'a mut Spans>,
}

impl<'a> Writer<'a> {
    fn run(statements: &[Expr], die_letter: char, spans: Option<&'a mut Spans>) -> String {
        let mut writer = Self { out: String::with_capacity(24), die_letter, spans };
        writer.join(statements, ", ", Self::expr);
        writer.out
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn put_if(&mut self, condition: bool, text: &str) -> &mut Self {
        if condition { self.put(text) } else { self }
    }

    fn show(&mut self, shown: impl Display) -> &mut Self {
        write!(self.out, "{shown}").expect("a string takes any text");
        self
    }

    /// Writes an option, or the items of a list with a separator between.
    fn join<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(self.put_if(index > 0, separator), item);
        }
        self
    }

    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.join(items, "", write)
    }

    fn mark(&mut self, id: NodeId, start: usize) -> &mut Self {
        if let Some(spans) = &mut self.spans {
            spans.0.push((id, start..self.out.len()));
        }
        self
    }

    fn parenthesised_if(&mut self, is_needed: bool, expr: &Expr) -> &mut Self {
        self.put_if(is_needed, "(").expr(expr).put_if(is_needed, ")")
    }

    fn operand(&mut self, expr: &Expr, needed: Binding) -> &mut Self {
        self.parenthesised_if(binding(expr) < needed, expr)
    }

    /// A count or sides.
    fn amount(&mut self, amount: &Expr) -> &mut Self {
        self.parenthesised_if(amount.written().is_none(), amount)
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        let start = self.out.len();
        match expr {
            Expr::Number(number) => self.show(number),
            Expr::Text(text) => self.text(&text.pieces),
            Expr::Reference(reference) => self.reference(reference),
            Expr::Negate(operand) => self.put("-").operand(operand, Binding::Unary),
            Expr::Power(power) => {
                self.operand(&power.base, Binding::Postfix).put("^").operand(&power.exponent, Binding::Unary)
            }
            Expr::Chain(chain) => {
                let tighter = if chain.is_additive() { Binding::Product } else { Binding::Unary };
                self.operand(&chain.first, tighter).each(&chain.rest, |writer, (operator, operand)| {
                    writer.put(operator.symbol()).operand(operand, tighter)
                })
            }
            Expr::Call(call) => {
                self.put(call.function.name()).put("(").join(&call.arguments, ", ", Self::expr).put(")")
            }
            Expr::Repeat(repeat) => {
                self.put("repeat(").expr(&repeat.body).put(", ").expr(&repeat.count).put(")")
            }
            Expr::Set(set) => self.set(set),
            Expr::TextList(list) => self.text_list(list),
            Expr::Branched(branched) => {
                let Branched { subject, branches } = &**branched;
                let branches = branches.iter().zip((0..branches.len()).rev());
                return self.operand(subject, Binding::Postfix).each(branches, |writer, (branch, later)| {
                    writer.branch(branch).mark(NodeId::without_branches(expr, later), start)
                });
            }
        }
        .mark(NodeId::of(expr), start)
    }

    fn reference(&mut self, reference: &Reference) -> &mut Self {
        self.put("$")
            .show(reference.statement)
            .each(reference.item, |writer, item| writer.put("[").show(item).put("]"))
    }

    fn branch(&mut self, branch: &Branch) -> &mut Self {
        self.put(match branch.kind {
            BranchKind::If => "i",
            BranchKind::FirstCase => "S^",
            BranchKind::EveryCase => "S",
        })
        .each(&branch.cases, |writer, (condition, result)| {
            writer.put("[").condition(condition).put("]{").expr(result).put("}")
        })
        .each(&branch.otherwise, |writer, result| writer.put("{").expr(result).put("}"))
    }

    fn set(&mut self, Set { source, modifiers }: &Set) -> &mut Self {
        let letter = self.die_letter;
        match source {
            Source::Drawn { count, faces } => self.amount(count).show(letter).faces(faces),
            Source::Custom { count, die } => {
                self.amount(count).show(letter).put("{").put(die.name()).put("}")
            }
            Source::Values(values) => self.put("[").join(values, ",", Self::show).put("]"),
            Source::Group(members) => self.put("{").join(members, ", ", Self::expr).put("}"),
            Source::Previous => self.put("@"),
            Source::Statements { numbers, merge: false } if numbers.len() == 1 => {
                self.put("@").show(numbers[0])
            }
            Source::Statements { numbers, merge } => {
                self.put(if *merge { "m[" } else { "b[" }).join(numbers, ",", Self::show).put("]")
            }
        };
        self.drawing(modifiers).choosing(modifiers).counting(modifiers).showing(modifiers)
    }

    fn faces(&mut self, faces: &Faces) -> &mut Self {
        match faces {
            Faces::Numbered(sides) => self.amount(sides),
            Faces::Fudge => self.put("F"),
            Faces::WeightedFudge => self.put("F.1"),
            Faces::Range(low, high) => self.show(format_args!("[{low}..{high}]")),
        }
    }

    fn drawing(&mut self, modifiers: &Modifiers) -> &mut Self {
        self.each(&modifiers.reroll, |writer, reroll| {
            writer.put("r").put_if(reroll.once, "o").point(&reroll.on)
        })
        .each(modifiers.unique, |writer, unique| writer.put("u").put_if(unique == Unique::Once, "o"))
        .each(&modifiers.explode, |writer, explode| {
            writer
                .put("!")
                .put_if(explode.compound, "!")
                .put_if(explode.penetrate, "p")
                .threshold(&explode.on);
            writer.each(&explode.limit, |writer, limit| writer.parenthesised_if(true, limit))
        })
        .put_if(modifiers.all_the_same, "t")
    }

    fn choosing(&mut self, modifiers: &Modifiers) -> &mut Self {
        let transforms = !modifiers.transform.is_empty();
        self.each(modifiers.min, |writer, min| writer.put("min").show(min))
            .each(modifiers.max, |writer, max| writer.put("max").show(max))
            .put_if(transforms, "t[")
            .join(&modifiers.transform, ",", |writer, (condition, to)| {
                writer.condition(condition).put(":").show(to)
            })
            .put_if(transforms, "]")
            .each(&modifiers.filter, |writer, filter| writer.put("f[").condition(filter).put("]"))
            .each(modifiers.keep, |writer, Keep { drop, highest, count }| {
                writer.put(if drop { "d" } else { "k" }).put(if highest { "h" } else { "l" }).show(count)
            })
    }

    fn counting(&mut self, modifiers: &Modifiers) -> &mut Self {
        // A bare comparison would be read as the threshold of an explosion that ends in its sign.
        let after_bare_explosion = self.out.ends_with(['!', 'p']);
        self.each(&modifiers.successes, |writer, successes| match successes {
            Condition { scope: Scope::Value, validator: Validator::Compare(comparison, value) }
                if *comparison != Comparison::NotEqual && !after_bare_explosion =>
            {
                writer.put(comparison.symbol()).show(value)
            }
            _ => writer.put("c[").condition(successes).put("]"),
        })
        .each(&modifiers.failures, |writer, failures| writer.put("f").point(failures))
        .each(&modifiers.occurrences, |writer, occurrences| {
            writer.put("o").show(occurrences.at_least);
            writer.each(&occurrences.only, |writer, only| writer.put("[").validator(only).put("]"))
        })
        .each(modifiers.groups, |writer, target| writer.put("g").show(target))
    }

    fn showing(&mut self, modifiers: &Modifiers) -> &mut Self {
        let has_looks = !modifiers.looks.is_empty();
        self.each(&modifiers.critical_success, |writer, on| writer.put("cs").threshold(on))
            .each(&modifiers.critical_failure, |writer, on| writer.put("cf").threshold(on))
            .put_if(has_looks, "look[")
            .join(&modifiers.looks, ",", |writer, look| {
                writer.each(look.count, |writer, count| writer.show(count).put(":")).put(&look.style)
            })
            .put_if(has_looks, "]")
            .each(modifiers.sort, |writer, sort| {
                writer.put(if sort == Sort::Ascending { "sa" } else { "sd" })
            })
    }

    fn threshold(&mut self, threshold: &Threshold) -> &mut Self {
        match threshold {
            Threshold::Default => self,
            Threshold::On(validator) => self.point(validator),
        }
    }

    /// A validator straight after a keyword, without brackets where it can do without.
    fn point(&mut self, validator: &Validator) -> &mut Self {
        match validator {
            Validator::Compare(Comparison::Equal, value) => self.put_if(*value < 0, "=").show(value),
            Validator::Compare(comparison, _) if *comparison != Comparison::NotEqual => {
                self.validator(validator)
            }
            _ => self.put("[").validator(validator).put("]"),
        }
    }

    fn condition(&mut self, condition: &Condition) -> &mut Self {
        self.put(condition.scope.prefix()).validator(&condition.validator)
    }

    fn validator(&mut self, validator: &Validator) -> &mut Self {
        match validator {
            Validator::Compare(Comparison::Equal, value) => self.show(value),
            Validator::Compare(comparison, value) => self.put(comparison.symbol()).show(value),
            Validator::Range(low, high) => self.show(low).put("..").show(high),
            Validator::Remainder { divisor, comparison, value } => {
                self.put("%").show(divisor).put(comparison.symbol()).show(value)
            }
            Validator::Chain { first, rest } => self
                .test(first, rest[0].0)
                .each(rest, |writer, (logic, test)| writer.put(logic.symbol()).test(test, *logic)),
        }
    }

    fn test(&mut self, test: &Validator, outer: Logic) -> &mut Self {
        let loose =
            matches!(test, Validator::Chain { rest, .. } if outer == Logic::Both || rest[0].0 != Logic::Both);
        self.put_if(loose, "(").validator(test).put_if(loose, ")")
    }

    fn text(&mut self, pieces: &[Piece]) -> &mut Self {
        self.put("\"").each(pieces.iter().enumerate(), |writer, (index, piece)| match piece {
            Piece::Literal(literal) => writer.literal(literal, pieces[..index].last()),
            Piece::Output(reference) => writer.reference(reference),
            Piece::Dice(statement) => writer.put("@").show(statement),
            Piece::SubjectOutput => writer.put("%1"),
            Piece::SubjectDice => writer.put("%2"),
            Piece::EarlierOutputs => writer.put("%3"),
        });
        self.put("\"")
    }

    fn literal(&mut self, literal: &str, placeholder_before: Option<&Piece>) -> &mut Self {
        let is_digit = |character: char| character.is_ascii_digit();
        let would_extend_placeholder = match placeholder_before {
            None | Some(Piece::Output(Reference { item: Some(_), .. })) => false,
            Some(Piece::Output(_)) => literal.starts_with(is_digit) || literal.starts_with('['),
            Some(_) => literal.starts_with(is_digit),
        };
        self.put_if(would_extend_placeholder, "\\").each(
            literal.char_indices(),
            |writer, (index, character)| {
                let looks_like_placeholder =
                    "%$@".contains(character) && literal[index + 1..].starts_with(is_digit);
                writer.put_if(looks_like_placeholder, "\\").escaped(character)
            },
        )
    }

    fn escaped(&mut self, character: char) -> &mut Self {
        match character {
            '\n' => self.put("\\n"),
            _ => self.put_if(matches!(character, '\\' | '"'), "\\").show(character),
        }
    }

    fn text_list(&mut self, list: &TextList) -> &mut Self {
        self.amount(&list.count).put("L").put_if(list.unique, "u").put_if(list.joined, "n").put("[");
        let mut next_range = list.ranges_from;
        self.join(&list.entries, ",", |writer, entry| match next_range {
            Some(low) => {
                next_range = Some(low + entry.weight);
                writer.show(low).put("..").show(low + entry.weight - 1).put(":").item(&entry.text)
            }
            None if entry.weight == 1 => writer.item(&entry.text),
            None => writer.item(&entry.text).put("[").show(entry.weight).put("]"),
        })
        .put("]")
    }

    fn item(&mut self, item: &str) -> &mut Self {
        let quoted = item.is_empty()
            || item.trim_matches(is_space) != item
            || item.contains("..")
            || item.contains(['\n', ',', '[', ']', '"', '\\', '“', '”', '„']);
        self.put_if(quoted, "\"").each(item.chars(), Self::escaped).put_if(quoted, "\"")
    }
}
