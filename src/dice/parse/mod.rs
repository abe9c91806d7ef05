//! Reads our own notation, by recursive descent.
//!
//! Which tokens are allowed depends on the place, so there is no separate lexer. In here an error's position
//! is a byte offset; [`read`] turns it into characters.

mod aids;
mod conditions;
mod cursor;
mod expressions;
mod macros;
mod modifiers;
mod pasted;
mod rolisteam;
mod sets;
mod texts;
mod tools;
mod trailing;

pub(crate) use self::cursor::is_space;
use self::cursor::{Cursor, fold_signs, quote};
use self::macros::Macros;
use self::pasted::Pasted;
pub(crate) use self::rolisteam::agreement;
use super::limits::Limit;
use super::pool::{Comment, Reading};
use super::settings::{Mode, Notation, Settings};
use super::tree::Expr;
use super::{Error, ErrorKind, Language, Notice, check};

/// Fills an empty `reading`.
#[inline]
pub(crate) fn read(
    input: &str,
    language: &Language,
    settings: &Settings,
    reading: &mut Reading,
) -> Result<(), Error> {
    read_checked(input, language, settings, reading)
        .map_err(|error| explain(error, input, language, settings))
}

#[cold]
fn explain(error: Error, input: &str, language: &Language, settings: &Settings) -> Error {
    let offset = input.floor_char_boundary(error.position());
    let suggestion = aids::suggest(input, offset, &error, language, settings);
    error.at(input[..offset].chars().count()).suggesting_if(suggestion)
}

#[inline]
fn read_checked(
    input: &str,
    language: &Language,
    settings: &Settings,
    reading: &mut Reading,
) -> Result<(), Error> {
    /// No spelling grows more than this in its canonical form: `a1` becomes `!!1(1)`.
    const GROWTH: u64 = 4;
    let parsed = parse(input, language, settings, &mut Macros::default(), 0, reading)?;
    let surely_fits = settings.limits.allows(Limit::Expanded, input.len() as u64 * GROWTH);
    if settings.mode == Mode::Stored || (surely_fits && !parsed.is_rewritten) {
        check::pool(reading, settings.limits)
    } else {
        settings.check_storable(reading)
    }
}

struct Parsed {
    /// A macro or a typing aid made the tree more than what was typed.
    is_rewritten: bool,
    deepest: u32,
    /// A lone `@` could follow.
    leaves_set: bool,
}

/// Parses an input or a macro's source, which starts `depth` levels down.
fn parse(
    input: &str,
    language: &Language,
    settings: &Settings,
    macros: &mut Macros,
    depth: u32,
    reading: &mut Reading,
) -> Result<Parsed, Error> {
    let is_ours = settings.notation.is_ours();
    let pasted = if settings.mode == Mode::Stored || !is_ours {
        Pasted::untouched(input)
    } else {
        Pasted::clean(input)
    };
    let signs = fold_signs(&pasted.text);
    let mut parser = Parser {
        cursor: Cursor::new(&pasted.text, &signs),
        settings,
        language,
        macros,
        aided: settings.mode == Mode::Typed && is_ours,
        had_command: pasted.had_command,
        was_inline: pasted.was_inline,
        reading,
        statement: Statement::default(),
        merged: Vec::new(),
        depth,
        deepest: depth,
        brackets: 0,
        expanded: 0,
        is_rewritten: false,
    };
    if let Some(title) = pasted.title {
        parser.comment(1, title);
    }
    match settings.notation {
        Notation::Ours(_) => parser.pool(),
        Notation::Rolisteam | Notation::FirstRolisteam => rolisteam::pool(&mut parser),
        Notation::Tool(tool) => tools::pool(&mut parser, tool),
    }?;
    let Parser { is_rewritten, deepest, statement, .. } = parser;
    Ok(Parsed { is_rewritten, deepest, leaves_set: statement.has_previous_set })
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    settings: &'a Settings<'a>,
    language: &'a Language,
    macros: &'a mut Macros,
    /// The typing aids are on.
    aided: bool,
    had_command: bool,
    was_inline: bool,
    reading: &'a mut Reading,
    statement: Statement,
    /// The statements whose dice a merge has used up.
    merged: Vec<usize>,
    depth: u32,
    deepest: u32,
    /// How many of the open levels are brackets of any shape.
    brackets: u32,
    /// The characters that macros have brought in.
    expanded: u64,
    is_rewritten: bool,
}

/// What is known about the statement being read.
#[derive(Default)]
struct Statement {
    start: usize,
    has_previous_set: bool,
    is_in_branch: bool,
    clues: aids::Clues,
}

impl Parser<'_> {
    fn pool(&mut self) -> Result<(), Error> {
        if self.whole_macro()? {
            return Ok(());
        }
        loop {
            self.statement = Statement { start: self.cursor.at, ..Statement::default() };
            let mut statement = self.expr()?;
            if self.aided {
                statement = self.finish_statement(statement)?;
            }
            self.reading.statements.push(statement);
            self.collect_comments();
            if self.cursor.is_at_end() {
                return Ok(());
            }
            if self.aided {
                self.review_comma()?;
            }
            if !(self.cursor.eat(",") || self.cursor.eat(";") || self.at_next_roll(&self.cursor)) {
                return Err(self.cannot_continue());
            }
            if self.aided && self.cursor.is_at_end() {
                self.collect_comments();
                return Ok(());
            }
        }
    }

    /// The error for a token that follows a complete expression and fits nowhere.
    #[cold]
    fn cannot_continue(&self) -> Error {
        let Some(found) = self.cursor.rest().chars().next() else { return self.cursor.expected("more") };
        let advice = match self.cursor.peek() {
            b'x' if self.cursor.letters().len() == 1 => {
                "multiply with `*`, explode with `!`, or use `repeat`"
            }
            b'.' if self.cursor.peek_at(1).is_ascii_digit() => "there are no decimals; write `*3/2` for 1.5",
            b'<' | b'>' | b'=' => "to compare a total with a number, use braces, as in `{1d20+5}>=15`",
            b')' | b']' | b'}' => "nothing is open for it to close, so remove it",
            _ => {
                "put an operator or comma before a roll, modifiers straight after dice, and `#` before words"
            }
        };
        Error::invalid(self.cursor.at, format!("{} cannot stand here: {advice}", quote(found)))
    }

    /// Gives the comments passed so far to the statement just finished.
    #[inline]
    fn collect_comments(&mut self) {
        if self.cursor.comments.is_empty() {
            return;
        }
        for range in std::mem::take(&mut self.cursor.comments) {
            self.comment(self.reading.statements.len(), &self.cursor.text[range]);
        }
    }

    fn comment(&mut self, statement: usize, text: &str) {
        let text = text.trim_matches(is_space);
        if !text.is_empty() {
            self.reading.comments.push(Comment { statement, text: text.to_owned() });
        }
    }

    /// Adds a notice. One of each code is enough to make its point.
    fn notice(&mut self, code: &str, message: impl Into<String>) {
        if !self.reading.notices.iter().any(|notice| notice.code == code) {
            self.reading.notices.push(Notice::new(code, message));
        }
    }

    /// Adds a notice that another tool's result may differ. Each way in which it may is told once.
    fn approximate(&mut self, message: impl Into<String>) {
        let notice = Notice::new("approximate", message);
        if !self.reading.notices.contains(&notice) {
            self.reading.notices.push(notice);
        }
    }

    /// Notes that the character at `opening` reaches that level.
    fn reach(&mut self, depth: u32, opening: usize) -> Result<(), Error> {
        self.deepest = self.deepest.max(depth);
        self.settings.limits.check(Limit::Depth, depth.into()).map_err(|error| error.at(opening))
    }

    /// Takes the sign that is next, and reads what it applies to one level down.
    fn nested<T>(
        &mut self,
        sign: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let opening = self.cursor.at;
        self.cursor.expect(sign)?;
        self.depth += 1;
        self.reach(self.depth, opening)?;
        let inner = read(self)?;
        self.depth -= 1;
        Ok(inner)
    }

    /// Reads what stands between two brackets, one level down.
    fn bracketed<T>(
        &mut self,
        [open, close]: [&str; 2],
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.brackets += 1;
        let inner = self.nested(open, read)?;
        self.brackets -= 1;
        self.cursor.expect(close)?;
        Ok(inner)
    }

    /// Reads the inside of an open `[`, and its `]`.
    fn closed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let inner = read(self)?;
        self.cursor.expect("]")?;
        Ok(inner)
    }

    /// One or more, with commas between.
    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let mut items = vec![read(self)?];
        while self.cursor.sees(",") {
            if self.aided && self.brackets > 0 {
                self.review_comma()?;
            }
            self.cursor.advance(1);
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Checks that a statement's number, written at `position`, names an earlier one.
    fn earlier_statement(&self, number: i64, position: usize) -> Result<usize, Error> {
        let earlier = 1..=self.reading.statements.len();
        usize::try_from(number).ok().filter(|number| earlier.contains(number)).ok_or_else(|| {
            Error::invalid(position, "no such statement comes before; they count from 1, as in `1d6, $1*2`")
        })
    }
}

/// Refuses an operand that started at `start` and can never be an integer.
#[inline]
fn integer(operand: Expr, start: usize) -> Result<Expr, Error> {
    check::integer(&operand).map_err(|error| error.at(start))?;
    Ok(operand)
}

fn ambiguous(position: usize, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Ambiguous, position, message)
}
