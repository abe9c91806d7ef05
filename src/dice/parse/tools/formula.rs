//! The grammar that the three tools share: operators, functions, brackets, labels and the start of dice.

use super::bounds::{bounds, constant, height};
use super::dice::Dice;
use super::ratio::Ratio;
use super::scanner::opens_with_operand;
use super::{Reader, Reason};
use crate::dice::limits::Limit;
use crate::dice::parse::integer;
use crate::dice::settings::Tool;
use crate::dice::tree::{Expr, Faces, Function, Operator, Set, Source};
use crate::dice::validator::Comparison;
use crate::dice::{Error, check};

/// What can stand between two operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Infix {
    Compare(Comparison),
    Arithmetic(Operator),
    FloorDivide,
    Power,
}

const COMPARISONS: [(&str, Infix); 6] = [
    ("==", Infix::Compare(Comparison::Equal)),
    ("!=", Infix::Compare(Comparison::NotEqual)),
    (">=", Infix::Compare(Comparison::AtLeast)),
    ("<=", Infix::Compare(Comparison::AtMost)),
    (">", Infix::Compare(Comparison::Greater)),
    ("<", Infix::Compare(Comparison::Less)),
];
const SUMS: [(&str, Infix); 2] =
    [("+", Infix::Arithmetic(Operator::Add)), ("-", Infix::Arithmetic(Operator::Subtract))];
/// The first is Avrae's alone.
const PRODUCTS: [(&str, Infix); 4] = [
    ("//", Infix::FloorDivide),
    ("*", Infix::Arithmetic(Operator::Multiply)),
    ("/", Infix::Arithmetic(Operator::Divide)),
    ("%", Infix::Arithmetic(Operator::Remainder)),
];

/// Every reader here rests on the next token, past any gap.
impl Reader<'_, '_> {
    pub(super) fn formula(&mut self) -> Result<Ratio, Error> {
        self.chain(if self.tool == Tool::Avrae { &COMPARISONS } else { &[] }, Self::sum)
    }

    fn sum(&mut self) -> Result<Ratio, Error> {
        self.chain(&SUMS, Self::product)
    }

    fn product(&mut self) -> Result<Ratio, Error> {
        self.chain(&PRODUCTS[usize::from(self.tool != Tool::Avrae)..], Self::signed)
    }

    fn chain(
        &mut self,
        infixes: &[(&str, Infix)],
        operand: fn(&mut Self) -> Result<Ratio, Error>,
    ) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        let mut left = operand(self)?;
        while !self.at_emphasis()
            && let Some(infix) = self.scanner.choose(infixes)
        {
            self.gap()?;
            let right = self.number_from(operand)?;
            left = self.operate(numeric(left, start)?, infix, right, start)?;
        }
        Ok(left)
    }

    /// Avrae lets a comment open with Discord's `*`.
    fn at_emphasis(&self) -> bool {
        matches!(self.scanner.rest(), [b'*', after @ ..]
            if self.tool == Tool::Avrae
                && self.scanner.follows_gap()
                && after.first().is_some_and(u8::is_ascii_alphabetic)
                && !opens_with_operand(after))
    }

    fn number_from(&mut self, read: fn(&mut Self) -> Result<Ratio, Error>) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        numeric(read(self)?, start)
    }

    fn operate(&mut self, left: Ratio, infix: Infix, right: Ratio, start: usize) -> Result<Ratio, Error> {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        if let Infix::Arithmetic(operator @ (Add | Subtract | Multiply)) = infix
            && left.is_whole()
            && right.is_whole()
        {
            return Ok(left.top.binary(operator, right.top).into());
        }
        let (left_fits, right_fits) = (left.fits_float(), right.fits_float());
        let floats_agree = match infix {
            Infix::Arithmetic(Add | Subtract) | Infix::Compare(_) => left_fits || right_fits,
            Infix::Arithmetic(Divide) | Infix::FloorDivide => right.is_whole() || (left_fits && right_fits),
            Infix::Arithmetic(Multiply | Remainder) | Infix::Power => left_fits && right_fits,
        };
        if !floats_agree {
            self.note_floating_point();
        }
        let result = match infix {
            Infix::Arithmetic(operator @ (Add | Subtract)) => left.add(operator, right),
            Infix::Arithmetic(Multiply) => left.multiply(right),
            Infix::Arithmetic(Divide) => left.divide(right),
            Infix::Arithmetic(Remainder) if self.tool == Tool::Avrae => left.add(Remainder, right),
            Infix::Arithmetic(Remainder) => left.javascript_remainder(right),
            Infix::FloorDivide => left.divide(right).map(|quotient| quotient.rounded(Function::Floor).into()),
            Infix::Power => left.power(right),
            Infix::Compare(comparison) => left.compare(comparison, right),
        };
        self.built(result, start)
    }

    fn note_floating_point(&mut self) {
        let tool = self.tool.name();
        let message =
            format!("fractions are exact here, and in {tool} can fall just short of a whole number");
        self.parser.approximate(message);
    }

    /// Takes a result whose tree may have more levels than the input has brackets.
    fn built(&self, result: Result<Ratio, Reason>, start: usize) -> Result<Ratio, Error> {
        /// No more nodes than these lie between one bracket of a canonical form and the next.
        const NODES_A_LEVEL: u64 = 6;
        let result = result.map_err(|reason| self.unlike(start, reason))?;
        let levels = height(&result.top).max(height(&result.bottom)) / NODES_A_LEVEL;
        self.parser.settings.limits.check(Limit::Depth, levels).map_err(|error| error.at(start))?;
        Ok(result)
    }

    fn signed(&mut self) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        let after_sign = |reader: &mut Self| reader.gap().and_then(|()| reader.number_from(Self::signed));
        if let Some(is_negated) = self.scanner.choose(&[("-", true), ("+", false)]) {
            let operand = self.nested(after_sign)?;
            return Ok(if is_negated { operand.negate() } else { operand });
        }
        let base = self.operand()?;
        self.gap()?;
        if self.tool != Tool::Roll20 || !self.scanner.eat("**") {
            return Ok(base);
        }
        let exponent = self.nested(after_sign)?;
        self.operate(numeric(base, start)?, Infix::Power, exponent, start)
    }

    /// Passes spaces, labels, and Roll20's options such as `&{tracker}`.
    pub(super) fn gap(&mut self) -> Result<(), Error> {
        loop {
            self.scanner.skip_spaces();
            let start = self.scanner.at;
            if self.scanner.sees("[") && !self.scanner.sees("[[") {
                let inside = self.scanner.take_while(|&byte| byte != b']');
                if !self.scanner.eat("]") {
                    return Err(Error::invalid(start, "this label is never closed; end it with `]`"));
                }
                let label = self.scanner.slice(start + 1..inside.end);
                self.parser.comment(self.parser.reading.statements.len() + 1, label);
            } else if self.tool == Tool::Roll20 && self.scanner.sees("&{") {
                self.scanner.take_while(|&byte| byte != b'}');
                self.scanner.expect("}")?;
            } else {
                return self.refuse_outside_value();
            }
        }
    }

    fn operand(&mut self) -> Result<Ratio, Error> {
        let (start, terms_before) = (self.scanner.at, self.dice_terms.len());
        let count = match (self.tool, self.scanner.rest()) {
            (Tool::Avrae, [b'(', ..]) => return self.avrae_set(),
            (Tool::Roll20, [b'{', ..]) => return self.roll20_group(),
            (Tool::Foundry, [b'{', ..]) => return self.foundry_pool(),
            (_, [b'$', ..]) => self.macro_operand()?,
            (_, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => self.decimal()?,
            (_, [b'd', ..]) => Expr::Number(1).into(),
            (_, [b'a'..=b'z', ..]) => return self.call(),
            _ => self
                .enclosed()?
                .ok_or_else(|| self.scanner.expected("dice or a number, such as `2d6` or `3`"))?,
        };
        if self.tool == Tool::Roll20 && self.scanner.eat("t[") {
            self.scanner.take_while(|&byte| byte != b']');
            self.scanner.eat("]");
            return Err(
                self.unlike(start, "a rollable table is kept in Roll20; define a custom die in its place")
            );
        }
        if !self.scanner.eat("d") {
            self.refuse_advantage()?;
            return Ok(count);
        }
        let dice = self.dice(numeric(count, start)?, start)?;
        self.dice_terms.truncate(terms_before);
        self.note_dice_term(&dice);
        Ok(dice.into())
    }

    /// Reads a formula in parentheses or an inline roll of Roll20, if one is next.
    pub(super) fn enclosed(&mut self) -> Result<Option<Ratio>, Error> {
        let terms_before = self.dice_terms.len();
        let close = match self.tool {
            Tool::Roll20 if self.scanner.eat("[[") => "]]",
            Tool::Roll20 | Tool::Foundry if self.scanner.eat("(") => ")",
            _ => return Ok(None),
        };
        let inner = self.nested(|reader| reader.gap().and_then(|()| reader.number_from(Self::formula)))?;
        self.scanner.expect(close)?;
        if close == "]]" {
            self.dice_terms.truncate(terms_before);
        }
        Ok(Some(inner))
    }

    /// Takes the bracket that is next, formulas with commas between, and `close`. Also tells whether there was a
    /// comma. Only Avrae allows one at the end.
    pub(super) fn list(&mut self, close: &str) -> Result<(Vec<Ratio>, bool), Error> {
        self.nested(|reader| {
            reader.scanner.at += 1;
            reader.gap()?;
            let mut items = Vec::new();
            loop {
                items.push(reader.number_from(Self::formula)?);
                let has_comma = reader.scanner.eat(",");
                reader.gap()?;
                if !has_comma || (reader.tool == Tool::Avrae && reader.scanner.sees(close)) {
                    reader.scanner.expect(close)?;
                    let has_comma = has_comma || items.len() > 1;
                    return Ok((items, has_comma));
                }
            }
        })
    }

    /// The members of a group that began at `start`, as a set that can take modifiers.
    pub(super) fn group(&self, members: Vec<Ratio>, start: usize) -> Result<Dice, Error> {
        let members = members.into_iter().map(Ratio::into_whole).collect::<Option<_>>();
        let members =
            members.ok_or_else(|| self.unlike(start, "a member can be a fraction; round each one"))?;
        Ok(Dice::new(Source::Group(members)))
    }

    fn decimal(&mut self) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        let whole = self.scanner.number()?.unwrap_or(0);
        if !matches!(self.scanner.rest(), [b'.', b'0'..=b'9', ..]) {
            return Ok(Expr::Number(whole).into());
        }
        self.scanner.at += 1;
        let decimals = self.scanner.take_while(u8::is_ascii_digit);
        Ratio::decimal(whole, self.scanner.slice(decimals)).map_err(|reason| self.unlike(start, reason))
    }

    fn macro_operand(&mut self) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        self.scanner.at += 1;
        let name = self.name(b"_");
        Ok(self.parser.macro_expr(&name, start)?.into())
    }

    /// Takes letters, digits and the signs in `also`.
    fn name(&mut self, also: &[u8]) -> String {
        let place = self.scanner.take_while(|byte| byte.is_ascii_alphanumeric() || also.contains(byte));
        self.scanner.slice(place).to_ascii_lowercase()
    }

    fn call(&mut self) -> Result<Ratio, Error> {
        let start = self.scanner.at;
        let name = self.name(b"");
        self.scanner.skip_spaces();
        if !self.scanner.sees("(") {
            self.scanner.at = start;
            return Err(self.scanner.expected("dice or a number, such as `2d6` or `3`"));
        }
        let known = match self.tool {
            Tool::Roll20 => "floor ceil round abs",
            Tool::Foundry => "floor ceil round abs trunc min max pow",
            Tool::Avrae => "",
        };
        if !known.split(' ').any(|known| known == name) {
            return Err(self.unlike(start, "no such function is read in this notation"));
        }
        let mut arguments = self.list(")")?.0.into_iter();
        let first = arguments.next().expect("a list is never empty");
        let result = match (name.as_str(), arguments.len()) {
            ("floor", 0) => Ok(first.rounded(Function::Floor).into()),
            ("ceil", 0) => Ok(first.rounded(Function::Ceil).into()),
            ("round", 0) => first.round_half_up().map(Ratio::from),
            ("trunc", 0) => first.truncate().map(Ratio::from),
            ("abs", 0) => Ok(first.abs()),
            ("min", _) => first.extreme(Function::Min, arguments.collect()),
            ("max", _) => first.extreme(Function::Max, arguments.collect()),
            ("pow", 1) => arguments.try_fold(first, Ratio::power),
            _ => Err("the function takes another number of arguments"),
        };
        self.built(result, start)
    }

    /// Reads what follows the die letter.
    fn dice(&mut self, count: Ratio, start: usize) -> Result<Expr, Error> {
        let count = self.amount(count, 0, start)?;
        let faces = match (self.tool, self.scanner.peek()) {
            (_, b'{') => return self.custom_dice(count, start),
            (_, b'0'..=b'9') => Faces::Numbered(Expr::Number(self.scanner.required_number()?)),
            (Tool::Avrae, _) if self.scanner.eat("%") => return self.avrae_tens(count, start),
            (Tool::Avrae, _) => return Err(self.scanner.expected("the number of sides, as in `2d6`")),
            (Tool::Foundry, _) if self.scanner.eat("c") => Faces::Range(0, 1),
            _ if self.scanner.eat("f") => Faces::Fudge,
            _ if let Some(sides) = self.enclosed()? => Faces::Numbered(self.amount(sides, 1, start)?),
            _ => {
                self.refuse_outside_value()?;
                if !self.scanner.eat("%") {
                    return Err(self.scanner.expected("the number of sides, as in `2d6`"));
                }
                Faces::Numbered(Expr::Number(100))
            }
        };
        let dice = Dice::new(Source::Drawn { count, faces });
        match self.tool {
            Tool::Roll20 => self.roll20_dice(dice, start),
            Tool::Foundry => self.foundry_modifiers(dice, start),
            Tool::Avrae => self.avrae_dice(dice, start),
        }
    }

    /// A count or sides, which when rolled must never be below `least`.
    fn amount(&self, amount: Ratio, least: i64, start: usize) -> Result<Expr, Error> {
        let amount = match self.tool {
            Tool::Roll20 if least == 0 => amount.round_half_up(),
            _ => amount.into_whole().ok_or("the count and sides must be whole; round them with `floor`"),
        };
        let amount = amount.and_then(|amount| match constant(&amount) {
            Some(number @ 0..) => super::ratio::number(number),
            None if bounds(&amount).0 >= least => Ok(amount),
            _ => Err("the count can be below 0, or the sides below 1"),
        });
        amount.map_err(|reason| self.unlike(start, reason))
    }

    fn custom_dice(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        self.refuse_advantage()?;
        self.scanner.at += 1;
        let name = self.name(b"_-");
        self.scanner.expect("}")?;
        self.finish(Dice::new(self.parser.custom_source(count, &name, start)?), start)
    }

    /// Checks a set that began at `start`. Sheets write `0d6` and `1d0` for nothing.
    pub(super) fn finish(&self, dice: Dice, start: usize) -> Result<Expr, Error> {
        let has_no_sides = dice.faces() == Some((1, 0)) && self.tool != Tool::Avrae;
        if dice.source.written_size() == Some(0) || has_no_sides {
            return Ok(Expr::Number(0));
        }
        let set = Set { source: dice.source, modifiers: dice.modifiers.into() };
        check::set(&set, self.parser.settings.limits).map_err(|error| error.at(start))?;
        let set = Expr::Set(Box::new(set));
        Ok(match dice.correction {
            Some((operator, amount)) => set.binary(operator, amount),
            None => set,
        })
    }
}

/// Refuses an operand that started at `start` and is a text or a list.
fn numeric(operand: Ratio, start: usize) -> Result<Ratio, Error> {
    Ok(Ratio { top: integer(operand.top, start)?, ..operand })
}
