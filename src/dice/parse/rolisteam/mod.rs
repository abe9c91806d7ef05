//! Reads the commands of Rolisteam's DiceParser into our trees.
//!
//! Tokens, texts, lists and macros are those of our own parser. What Rolisteam would roll differently from
//! any tree of ours is refused.
//!
//! An audit reads each signed request again, so what [`Notation::FirstRolisteam`] accepts must keep its tree. A
//! correction goes behind [`Reader::is_corrected`].

pub(crate) mod agreement;
mod conditions;
mod operators;
#[cfg(test)]
mod tests;

use super::expressions::function_name;
use super::texts::{list_opening, opens_text};
use super::{Parser, integer, quote};
use crate::dice::dialect::never_negative;
use crate::dice::settings::Notation;
use crate::dice::tree::{Expr, Function, Modifiers, Operator, Piece, Set, Source, Unique};
use crate::dice::{Error, check};

const SIGNED_REMAINDER: &str = "Rolisteam's remainder of a negative number is negative, and here it never is";

pub(super) fn pool(parser: &mut Parser) -> Result<(), Error> {
    parser.is_rewritten = true;
    parser.cursor.eat("!");
    if parser.whole_macro()? {
        return Ok(());
    }
    Reader {
        parser,
        previous: None,
        sets: Vec::new(),
        earlier: Vec::new(),
        expr_start: 0,
        merge_at: None,
        divisions: 0,
    }
    .pool()
}

/// Our number for its `%1`, `%2` or `%3`.
pub(super) fn placeholder(number: i64, is_in_branch: bool) -> i64 {
    match number {
        1 if !is_in_branch => 3,
        3 => 1,
        _ => number,
    }
}

/// In Rolisteam a die holds all its rolls, and each operator looks at either them or their sum. Our dice are
/// one or the other for good.
#[derive(Clone, Copy, Default)]
struct Rolls {
    /// Some of our dice are sums, so their rolls cannot be judged.
    summed: bool,
    /// Some of our dice are the rolls of one of its dice, so their sums cannot be judged.
    split: bool,
}

impl Rolls {
    fn of_all(sets: &[Self]) -> Self {
        Self { summed: sets.iter().any(|set| set.summed), split: sets.iter().any(|set| set.split) }
    }
}

struct Reader<'a, 'b> {
    parser: &'a mut Parser<'b>,
    /// The set that `@` would mean.
    previous: Option<Rolls>,
    /// The sets of this statement so far.
    sets: Vec<Rolls>,
    /// Each earlier statement's sets together.
    earlier: Vec<Rolls>,
    /// Where the innermost open expression began.
    expr_start: usize,
    merge_at: Option<usize>,
    /// Those that no rounding function takes as a whole.
    divisions: u32,
}

impl Reader<'_, '_> {
    fn pool(&mut self) -> Result<(), Error> {
        loop {
            (self.parser.statement.start, self.previous) = (self.at(), None);
            let statement = self.expr()?;
            self.finish_statement(statement);
            self.parser.collect_comments();
            match (self.parser.cursor.rest().chars().next(), self.merge_at) {
                (None, _) => break,
                (Some(';'), None) => self.parser.cursor.advance(1),
                (Some(';'), Some(position)) => return Err(operators::misplaced_merge(position)),
                (Some(found), _) => {
                    let message = format!("{} cannot stand here in a Rolisteam command", quote(found));
                    return Err(Error::invalid(self.at(), message));
                }
            }
        }
        if self.divisions > 0 {
            self.parser.approximate("Rolisteam's `/` keeps fractions, and here each division is rounded");
        }
        Ok(())
    }

    fn finish_statement(&mut self, statement: Expr) {
        self.parser.reading.statements.push(statement);
        self.earlier.push(Rolls::of_all(&std::mem::take(&mut self.sets)));
    }

    fn at(&self) -> usize {
        self.parser.cursor.at
    }

    /// The next byte in its own case, or 0 at the end.
    fn letter(&self) -> u8 {
        self.parser.cursor.rest().bytes().next().unwrap_or(0)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.parser.cursor.eat(token)
    }

    fn is_corrected(&self) -> bool {
        !matches!(self.parser.settings.notation, Notation::FirstRolisteam)
    }

    /// Refuses what the first reader took with a meaning that is not Rolisteam's.
    fn refuse_misread(&self, position: usize, message: &str) -> Result<(), Error> {
        if self.is_corrected() { Err(Error::invalid(position, message)) } else { Ok(()) }
    }

    /// Reads one level down: after a sign, or between two brackets.
    fn nested<T>(
        &mut self,
        [open, close]: [&str; 2],
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let opening = self.at();
        self.parser.cursor.expect(open)?;
        self.parser.depth += 1;
        self.parser.reach(self.parser.depth, opening)?;
        let inner = read(self)?;
        self.parser.depth -= 1;
        self.parser.cursor.expect(close).map(|()| inner)
    }

    /// For a tree that grows a level where the input has no bracket.
    fn deepen(&mut self) -> Result<(), Error> {
        self.parser.reach(self.parser.deepest + 1, self.at())
    }

    fn number_from(&mut self, read: fn(&mut Self) -> Result<Expr, Error>) -> Result<Expr, Error> {
        let start = self.at();
        integer(read(self)?, start)
    }

    /// A branch takes everything to its left, unless it stands straight after dice, which then take it as one of
    /// their operators.
    fn expr(&mut self) -> Result<Expr, Error> {
        let (start, first_set) = (self.at(), self.sets.len());
        let outer_start = std::mem::replace(&mut self.expr_start, start);
        let sum = self.sum()?;
        self.expr_start = outer_start;
        self.branches(sum, start, first_set)
    }

    fn sum(&mut self) -> Result<Expr, Error> {
        let start = self.at();
        let mut left = self.product()?;
        while let Some(operator) =
            [Operator::Add, Operator::Subtract].into_iter().find(|sign| self.eat(sign.symbol()))
        {
            left = integer(left, start)?.binary(operator, self.number_from(Self::product)?);
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Expr, Error> {
        let start = self.at();
        let mut left = self.signed()?;
        while let sign @ (b'*' | b'x' | b'/' | b'|') = self.parser.cursor.peek() {
            if self.letter() == b'X' {
                break;
            } else if sign == b'|' {
                self.deepen()?;
            }
            self.parser.cursor.advance(1);
            self.divisions += u32::from(sign == b'/');
            let operator = if matches!(sign, b'*' | b'x') { Operator::Multiply } else { Operator::Divide };
            left = integer(left, start)?.binary(operator, self.number_from(Self::signed)?);
            if sign == b'|' {
                if !never_negative(&left) {
                    self.parser.approximate(
                        "Rolisteam's `|` rounds a negative quotient up, and here it is rounded down",
                    );
                }
                left = Expr::call(Function::Floor, vec![left]);
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Expr, Error> {
        let (start, operand) = (self.at(), |reader: &mut Self| reader.number_from(Self::signed));
        if self.parser.cursor.sees("-") {
            return Ok(Expr::Negate(Box::new(self.nested(["-", ""], operand)?)));
        }
        let base = self.operand()?;
        if !self.parser.cursor.sees("**") {
            return Ok(base);
        }
        let exponent = |reader: &mut Self| {
            let is_bare = !reader.parser.cursor.sees("(");
            let exponent = operand(reader)?;
            if is_bare && matches!(exponent, Expr::Power(_)) {
                reader.refuse_misread(start, "Rolisteam would raise from left to right; use parentheses")?;
            }
            Ok(exponent)
        };
        Ok(Expr::power(integer(base, start)?, self.nested(["**", ""], exponent)?))
    }

    fn operand(&mut self) -> Result<Expr, Error> {
        let (start, cursor) = (self.at(), &mut self.parser.cursor);
        let count = match cursor.peek() {
            b'0'..=b'9' => Expr::Number(cursor.number()?),
            b'(' => self.nested(["(", ")"], Self::expr)?,
            b'[' => return self.values(),
            b'$' if cursor.peek_at(1).is_ascii_lowercase() => return self.macro_operand(),
            b'$' => return self.reference(),
            b'@' => return self.previous_set(),
            _ if opens_text(cursor) => return self.text(),
            _ if let Some(name) = function_name(cursor) => return self.call(name),
            _ if cursor.sees("d") || list_opening(cursor).is_some() => Expr::Number(1),
            _ => return Err(cursor.expected("dice or a number, such as `2d6` or `3`")),
        };
        if self.eat("d") {
            let first_set = self.sets.len();
            let dice = self.dice(integer(count, start)?, start)?;
            if self.is_corrected() && start != self.expr_start {
                self.branches(dice, start, first_set)
            } else {
                Ok(dice)
            }
        } else if list_opening(&self.parser.cursor).is_some() {
            self.text_list(integer(count, start)?, start)
        } else {
            Ok(count)
        }
    }

    fn dice(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        if self.eat("{") {
            return self.custom_dice(count, start);
        }
        let unique = (self.letter() == b'u' && self.eat("u")).then_some(Unique::Always);
        if !matches!(self.letter(), b'0'..=b'9' | b'[') {
            return Err(self.parser.cursor.expected("the number of sides, as in `2d6`"));
        }
        let faces = self.parser.faces()?;
        self.set(
            Source::Drawn { count, faces },
            Modifiers { unique, ..Modifiers::default() },
            Rolls::default(),
            start,
        )
    }

    /// Rolisteam has none, so they are written as in our notation.
    fn custom_dice(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        let set = Set { source: self.parser.custom(count, start)?, modifiers: Default::default() };
        check::set(&set, self.parser.settings.limits).map_err(|error| error.at(start))?;
        if self.at_operator() {
            let message = "custom dice take no operators; take them again with `@` to use one";
            return Err(Error::invalid(self.at(), message));
        }
        self.previous = Some(Rolls::default());
        self.sets.push(Rolls::default());
        Ok(Expr::Set(Box::new(set)))
    }

    fn values(&mut self) -> Result<Expr, Error> {
        let start = self.at();
        self.parser.cursor.advance(1);
        let members = self.parser.closed(|parser| parser.list(member))?;
        let value = |member: &Expr| match member {
            Expr::Negate(number) => number.written().map(|number| -number),
            _ => member.written(),
        };
        let values: Option<_> = members.iter().map(value).collect();
        let source = values.map_or(Source::Group(members), Source::Values);
        self.set(source, Modifiers::default(), Rolls::default(), start)
    }

    /// With operators, a reference means that statement's dice.
    fn reference(&mut self) -> Result<Expr, Error> {
        let start = self.at();
        let statement = statement_number(self.parser)?;
        if !self.at_operator() {
            return Ok(Expr::reference(statement, None));
        }
        let source = Source::Statements { numbers: vec![statement], merge: false };
        self.set(source, Modifiers::default(), self.earlier[statement - 1], start)
    }

    fn previous_set(&mut self) -> Result<Expr, Error> {
        let start = self.at();
        let rolls = self.previous.ok_or_else(|| Error::invalid(start, "`@` needs dice just before it"))?;
        self.parser.cursor.advance(1);
        self.set(Source::Previous, Modifiers::default(), rolls, start)
    }

    fn macro_operand(&mut self) -> Result<Expr, Error> {
        self.parser.statement.has_previous_set = false;
        let expr = self.parser.macro_operand()?;
        let mut rolls = Rolls::default();
        expr.walk(&mut |expr| rolls.summed |= matches!(expr, Expr::Set(set) if set.modifiers.compounds()));
        if self.parser.statement.has_previous_set {
            self.previous = Some(rolls);
        }
        self.sets.push(rolls);
        Ok(expr)
    }

    fn text(&mut self) -> Result<Expr, Error> {
        let text = self.parser.text()?;
        if matches!(&text, Expr::Text(text) if text.pieces.contains(&Piece::SubjectDice)) {
            self.parser
                .approximate("Rolisteam's `%2` shows the dice of all statements, and here those of one");
        }
        Ok(text)
    }

    fn text_list(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        match self.parser.text_list(count, start)? {
            Expr::TextList(list) if list.ranges_from.is_some() => {
                Err(Error::invalid(start, "ranges in lists are not read; use weights, as in `L[axe[3],bow]`"))
            }
            list => Ok(list),
        }
    }

    fn call(&mut self, name: &str) -> Result<Expr, Error> {
        self.parser.cursor.advance(name.len());
        let Some(function) = Function::ALL.into_iter().find(|function| function.name() == name) else {
            return self.nested(["(", ")"], Self::repeat);
        };
        let arguments = self.nested(["(", ")"], |reader| {
            let mut arguments = vec![reader.number_from(Self::expr)?];
            let takes_several = matches!(function, Function::Min | Function::Max);
            while takes_several && (arguments.len() < 2 || reader.parser.cursor.sees(",")) {
                reader.parser.cursor.expect(",")?;
                arguments.push(reader.number_from(Self::expr)?);
            }
            Ok(arguments)
        })?;
        if let (Function::Floor | Function::Ceil | Function::Round, Expr::Chain(chain)) =
            (function, &arguments[0])
            && matches!(chain.rest.last(), Some((Operator::Divide, _)))
        {
            self.divisions = self.divisions.saturating_sub(1);
        }
        Ok(Expr::call(function, arguments))
    }

    fn repeat(&mut self) -> Result<Expr, Error> {
        let body = self.forgetting_sets()?;
        self.parser.cursor.expect(",")?;
        let start = self.at();
        match self.number_from(Self::forgetting_sets)? {
            Expr::Number(0) => Err(Error::invalid(start, "`repeat` takes a count from 1")),
            count => Ok(Expr::repeat(body, count)),
        }
    }

    /// Reads an expression whose sets a later `@` cannot mean.
    fn forgetting_sets(&mut self) -> Result<Expr, Error> {
        let previous = self.previous;
        let expr = self.expr()?;
        self.previous = previous;
        Ok(expr)
    }
}

/// Takes a number or `$n` in a value list.
fn member(parser: &mut Parser) -> Result<Expr, Error> {
    Ok(match parser.cursor.peek() {
        b'$' => Expr::reference(statement_number(parser)?, None),
        _ if parser.cursor.eat("-") => Expr::Negate(Box::new(Expr::Number(parser.cursor.number()?))),
        _ => Expr::Number(parser.cursor.number()?),
    })
}

/// Takes `$n`.
fn statement_number(parser: &mut Parser) -> Result<usize, Error> {
    let (number, length) = parser.cursor.digits_at(1);
    let statement = parser.earlier_statement(number, parser.cursor.at)?;
    parser.cursor.advance(1 + length);
    Ok(statement)
}
