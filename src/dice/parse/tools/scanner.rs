//! Steps through a part of the input. Offsets are in bytes.
//!
//! Unlike our own cursor it passes nothing by itself, since a space ends a tool's dice and `#` is not always a
//! comment.

use std::ops::Range;

use crate::dice::Error;
use crate::dice::parse::cursor::{expected, fold_signs, is_space, too_large};
use crate::dice::tree::LARGEST_NUMBER;
use crate::dice::validator::Comparison;

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    /// The text with typographic signs in ASCII, and in lower case if the tool ignores case.
    signs: Vec<u8>,
    pub at: usize,
    /// Of the line or inline roll being read.
    pub end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, ignores_case: bool) -> Self {
        let mut signs = fold_signs(text).into_owned();
        if ignores_case {
            signs.make_ascii_lowercase();
        }
        Self { text, signs, at: 0, end: text.len() }
    }

    pub fn rest(&self) -> &[u8] {
        &self.signs[self.at..self.end]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.end
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.rest().first().copied().unwrap_or(0)
    }

    pub fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token.as_bytes())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        self.at += if seen { token.len() } else { 0 };
        seen
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Takes the first of these tokens that is next, and gives what it stands for.
    pub fn choose<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        tokens.iter().find(|(token, _)| self.eat(token)).map(|(_, meaning)| *meaning)
    }

    /// Takes the bytes that pass, and gives their place.
    pub fn take_while(&mut self, passes: impl Fn(&u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| passes(byte)).count();
        start..self.at
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(u8::is_ascii_whitespace);
    }

    /// Takes a run of ASCII letters, and gives it in lower case.
    pub fn letters(&mut self) -> String {
        let place = self.take_while(u8::is_ascii_alphabetic);
        self.slice(place).to_ascii_lowercase()
    }

    /// Takes a number, if one is next.
    pub fn number(&mut self) -> Result<Option<i64>, Error> {
        let place = self.take_while(u8::is_ascii_digit);
        if place.is_empty() {
            return Ok(None);
        }
        match self.slice(place.clone()).parse() {
            Ok(number @ ..=LARGEST_NUMBER) => Ok(Some(number)),
            _ => Err(too_large(place.start)),
        }
    }

    pub fn required_number(&mut self) -> Result<i64, Error> {
        self.number()?.ok_or_else(|| self.expected("a number"))
    }

    /// Takes a comparison sign with its usual meaning, if one is next.
    pub fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less};
        let sign =
            [AtLeast, AtMost, Greater, Less, Equal].into_iter().find(|sign| self.eat(sign.symbol()))?;
        self.skip_spaces();
        Some(sign)
    }

    /// Where the bracket that is next closes, counting those of its shape inside it.
    pub fn past_closing(&self, [open, close]: [u8; 2]) -> Option<usize> {
        let mut depth = 0;
        let length = self.rest().iter().position(|&byte| {
            depth += i64::from(byte == open) - i64::from(byte == close);
            byte == close && depth == 0
        })?;
        Some(self.at + length + 1)
    }

    /// Whether a space or a label lies just behind.
    pub fn follows_gap(&self) -> bool {
        self.signs[..self.at].last().is_some_and(|byte| byte.is_ascii_whitespace() || *byte == b']')
    }

    /// Makes that part read as spaces.
    pub fn blank(&mut self, place: Range<usize>) {
        self.signs[place].fill(b' ');
    }

    /// What was typed there. A folded sign is longer than it looks, so an offset may lie inside a character.
    pub fn slice(&self, place: Range<usize>) -> &'a str {
        &self.text[self.text.ceil_char_boundary(place.start)..self.text.ceil_char_boundary(place.end)]
    }

    /// That part as a message shows it: short, and on one line.
    pub fn excerpt(&self, place: Range<usize>) -> String {
        const LONGEST: usize = 60;
        let mut characters = self.slice(place).trim_matches(is_space).chars();
        let start: String = characters.by_ref().take(LONGEST).collect();
        start.replace(char::is_control, " ") + characters.next().map_or("", |_| "…")
    }

    /// What stands between here and the next space, as a message shows it.
    pub fn word(&self) -> String {
        let length = self.rest().iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        self.excerpt(self.at..self.at + length)
    }

    pub fn expected(&self, what: &str) -> Error {
        expected(self.at, self.slice(self.at..self.end), what)
    }
}

/// Whether the text opens with the die letter and sides.
pub(super) fn opens_with_die(text: &[u8]) -> bool {
    match text {
        [b'd', b'0'..=b'9' | b'%' | b'(' | b'{', ..] | [b'd', b'[', b'[', ..] => true,
        [b'd', b'f', after @ ..] => !after.first().is_some_and(u8::is_ascii_alphabetic),
        _ => false,
    }
}

/// Whether the text opens with a number, dice, a macro or a function, perhaps after signs and brackets.
pub(super) fn opens_with_operand(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|byte| b" \t({+-".contains(byte)).count()..];
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    matches!(text, [b'0'..=b'9' | b'$', ..] | [b'[', b'[', ..] | [b'.', b'0'..=b'9', ..])
        || opens_with_die(text)
        || text.get(letters) == Some(&b'(')
}
