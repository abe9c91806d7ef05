//! Where a set's dice come from.

use super::modifiers::Spelling;
use super::texts::list_opening;
use super::{Cursor, Parser};
use crate::dice::tree::{Expr, Faces, Set, Source};
use crate::dice::{Error, check};

impl Parser<'_> {
    /// The length of the die letter, if one is next.
    pub(super) fn die_letter(&self, cursor: &Cursor) -> Option<usize> {
        match (cursor.peek(), self.language.letter) {
            (b'd', _) => Some(1),
            (_, 'd') => None,
            (_, letter) => cursor.sees_word([letter]),
        }
    }

    /// Whether something that takes a count is next.
    pub(super) fn at_counted(&self) -> bool {
        self.die_letter(&self.cursor).is_some() || list_opening(&self.cursor).is_some()
    }

    pub(super) fn counted(&mut self, count: Expr, start: usize) -> Result<Expr, Error> {
        let Some(length) = self.die_letter(&self.cursor) else { return self.text_list(count, start) };
        self.cursor.advance(length);
        let source = if self.cursor.eat("{") {
            self.custom(count, start)?
        } else {
            Source::Drawn { count, faces: self.faces()? }
        };
        self.set(source, start)
    }

    #[inline(never)]
    pub(super) fn custom(&mut self, count: Expr, start: usize) -> Result<Source, Error> {
        let name = self.cursor.name(0, b"_-")?;
        self.cursor.expect("}")?;
        self.custom_source(count, &name, start)
    }

    /// So many of the custom die with that lower-case name, in a set that began at `start`.
    pub(super) fn custom_source(&self, count: Expr, name: &str, start: usize) -> Result<Source, Error> {
        match self.settings.definitions.die(name) {
            Some(die) => Ok(Source::Custom { count, die }),
            None => Err(Error::invalid(start, format!("there is no die called `{name}`; define it first"))),
        }
    }

    #[inline]
    pub(super) fn faces(&mut self) -> Result<Faces, Error> {
        if self.cursor.peek().is_ascii_digit() {
            return Ok(Faces::Numbered(Expr::Number(self.cursor.number()?)));
        }
        self.unusual_faces()
    }

    fn unusual_faces(&mut self) -> Result<Faces, Error> {
        Ok(match self.cursor.peek() {
            b'(' => Faces::Numbered(self.integer_from(Self::parenthesised)?),
            _ if self.cursor.eat("%") => Faces::Numbered(Expr::Number(100)),
            _ if self.cursor.eat("f.1") => Faces::WeightedFudge,
            _ if self.cursor.eat("f.2") || self.cursor.eat("f") => Faces::Fudge,
            _ if self.cursor.eat("[") => {
                let start = self.cursor.at;
                let low = self.cursor.integer()?;
                self.cursor.expect("..")?;
                Faces::Range(low, self.closed(|parser| parser.upper_bound(low, start))?)
            }
            _ => return Err(self.cursor.expected("the number of sides, as in `2d6`")),
        })
    }

    /// A set whose dice are not drawn, if one is next.
    pub(super) fn given_dice(&mut self) -> Result<Option<Source>, Error> {
        Ok(Some(match self.cursor.peek() {
            b'{' => Source::Group(self.bracketed(["{", "}"], |parser| parser.list(Self::member))?),
            b'@' => self.at_sign()?,
            _ if self.cursor.eat("[") => {
                Source::Values(self.closed(|parser| parser.list(|parser| parser.cursor.integer()))?)
            }
            _ if self.cursor.eat("b[") => self.closed(|parser| parser.bind(false))?,
            _ if self.cursor.eat("m[") => self.closed(|parser| parser.bind(true))?,
            _ => return Ok(None),
        }))
    }

    fn member(&mut self) -> Result<Expr, Error> {
        self.statement.has_previous_set = false;
        self.integer_from(Self::expr)
    }

    fn at_sign(&mut self) -> Result<Source, Error> {
        let position = self.cursor.at;
        let (number, length) = self.cursor.digits_at(1);
        self.cursor.advance(1 + length);
        if length > 0 {
            Ok(Source::Statements { numbers: vec![self.unmerged_statement(number, position)?], merge: false })
        } else if self.statement.has_previous_set {
            Ok(Source::Previous)
        } else {
            Err(Error::invalid(
                position,
                "`@` needs dice just before it; for an earlier statement's, write `@1`",
            ))
        }
    }

    fn bind(&mut self, merge: bool) -> Result<Source, Error> {
        let mut numbers = Vec::new();
        self.list(|parser| {
            let position = parser.cursor.at;
            let number = parser.cursor.number()?;
            let number = parser.unmerged_statement(number, position)?;
            if numbers.contains(&number) {
                return Err(Error::invalid(position, "name each statement only once"));
            }
            numbers.push(number);
            Ok(())
        })?;
        if merge {
            self.merged.extend(&numbers);
        }
        Ok(Source::Statements { numbers, merge })
    }

    fn unmerged_statement(&self, number: i64, position: usize) -> Result<usize, Error> {
        let number = self.earlier_statement(number, position)?;
        if self.merged.contains(&number) {
            let message =
                format!("`m` used up the dice of statement {number}; bind them with `b` to keep them");
            return Err(Error::invalid(position, message));
        }
        Ok(number)
    }

    /// Reads the modifiers of a set that began at `start`, and checks the whole.
    pub(super) fn set(&mut self, source: Source, start: usize) -> Result<Expr, Error> {
        let mut set = Box::new(Set { source, modifiers: Default::default() });
        let mut spelling = Spelling { start, ..Spelling::default() };
        if self.may_continue()? && self.may_start_modifier() {
            self.modifiers(&mut set, &mut spelling)?;
        }
        if let Err(error) = check::set(&set, self.settings.limits) {
            return self.no_dice(&set).ok_or_else(|| error.at(start));
        }
        if self.aided {
            self.review_set(&set, &spelling)?;
        }
        self.statement.has_previous_set = true;
        Ok(Expr::Set(set))
    }
}
