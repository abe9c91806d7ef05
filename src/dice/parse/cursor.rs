//! Steps through the input, token by token. Offsets are in bytes.

use std::borrow::Cow;
use std::ops::Range;

use crate::dice::Error;
use crate::dice::custom::LONGEST_NAME;
use crate::dice::language::lower;
use crate::dice::tree::LARGEST_NUMBER;

pub(crate) fn is_space(character: char) -> bool {
    matches!(character, '\t'..='\r' | ' ' | '\u{85}' | '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200B}')
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{202F}' | '\u{205F}' | '\u{3000}' | '\u{FEFF}')
}

/// The text with typographic signs and spaces in ASCII, padded with spaces so that no offset moves.
#[inline]
pub(super) fn fold_signs(text: &str) -> Cow<'_, [u8]> {
    let mut signs = Cow::Borrowed(text.as_bytes());
    if text.is_ascii() {
        return signs;
    }
    for (offset, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
        let plain = match character {
            '\u{2212}' | '\u{2010}'..='\u{2014}' => "-",
            '×' | '·' => "*",
            '÷' => "/",
            '≥' => ">=",
            '≤' => "<=",
            '≠' => "!=",
            _ if is_space(character) => "",
            _ => continue,
        };
        overwrite(signs.to_mut(), offset..offset + character.len_utf8(), plain);
    }
    signs
}

/// Puts `plain` at the start of the range, and spaces in the rest.
pub(super) fn overwrite(bytes: &mut [u8], range: Range<usize>, plain: &str) {
    let place = &mut bytes[range];
    place.fill(b' ');
    place[..plain.len()].copy_from_slice(plain.as_bytes());
}

/// Always rests on the next token: spaces and comments are passed as soon as the token before them is taken.
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    /// [`fold_signs`] of the text.
    signs: &'a [u8],
    pub at: usize,
    /// The byte there, as [`Cursor::peek`] gives it.
    next: u8,
    /// Where the last token ended.
    pub token_end: usize,
    /// Those passed since they were last collected.
    pub comments: Vec<Range<usize>>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, signs: &'a [u8]) -> Self {
        let mut cursor = Self { text, signs, at: 0, next: 0, token_end: 0, comments: Vec::new() };
        cursor.advance(0);
        cursor
    }

    /// A cursor for looking ahead.
    pub fn fork(&self) -> Self {
        Self { comments: Vec::new(), ..*self }
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.signs.len()
    }

    /// In the middle of a folded sign, as after the `!` of `≠`, the whole sign is still to come.
    pub fn rest(&self) -> &'a str {
        &self.text[self.text.floor_char_boundary(self.at)..]
    }

    pub fn follows_gap(&self) -> bool {
        self.token_end < self.at
    }

    pub fn starts_line(&self) -> bool {
        self.signs[self.token_end..self.at].contains(&b'\n')
    }

    /// The next byte in lower case, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.next
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.signs.get(self.at + ahead).map_or(0, u8::to_ascii_lowercase)
    }

    /// The first byte that is not a space, looking from so far ahead.
    pub fn peek_past_spaces(&self, ahead: usize) -> u8 {
        let rest = &self.signs[self.at + ahead..];
        rest.iter().copied().find(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).unwrap_or(0)
    }

    /// Whether that token, given in lower case, is next.
    #[inline]
    pub fn sees(&self, token: &str) -> bool {
        let is_there = |(ahead, byte)| byte == if ahead == 0 { self.next } else { self.peek_at(ahead) };
        token.bytes().enumerate().all(is_there)
    }

    /// The length of that word, given in lower case in any alphabet, if it is next.
    pub fn sees_word(&self, word: impl IntoIterator<Item = char>) -> Option<usize> {
        let mut found = self.rest().chars();
        word.into_iter()
            .map(|wanted| found.next().filter(|&next| lower(next) == wanted).map(char::len_utf8))
            .sum()
    }

    /// The run of letters that is next.
    pub fn letters(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|character: char| !character.is_alphabetic()).unwrap_or(rest.len())]
    }

    /// Takes a token of that length.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.advance_only(length);
        if matches!(self.next, b' ' | b'\t'..=b'\r' | b'#' | b'/') {
            self.leave_token();
        }
    }

    #[inline(never)]
    fn leave_token(&mut self) {
        // A folded sign is longer than it looks.
        self.advance_only(self.text.ceil_char_boundary(self.at) - self.at);
        self.skip_gap();
    }

    /// Takes a token after which `#` and `//` are ordinary characters.
    #[inline]
    pub fn advance_only(&mut self, length: usize) {
        self.move_to(self.at + length);
        self.token_end = self.at;
    }

    #[inline]
    fn move_to(&mut self, at: usize) {
        self.at = at;
        self.next = self.peek_at(0);
    }

    pub fn skip_spaces(&mut self) {
        while matches!(self.next, b' ' | b'\t'..=b'\r') {
            self.move_to(self.at + 1);
        }
    }

    fn skip_gap(&mut self) {
        loop {
            self.skip_spaces();
            if self.peek() == b'#' {
                self.skip_comment(1);
            } else if self.rest().starts_with("//") && !self.sees_floor_division() {
                self.skip_comment(2);
            } else {
                return;
            }
        }
    }

    /// Avrae divides with `//`, so taking that for a comment would change the roll.
    fn sees_floor_division(&self) -> bool {
        matches!(self.peek_past_spaces(2), b'0'..=b'9' | b'(') && !self.line()[2..].chars().all(is_space)
    }

    /// What is left of the line.
    pub fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn skip_comment(&mut self, sign_length: usize) {
        let end = self.at + self.line().len();
        self.comments.push(self.at + sign_length..end);
        self.move_to(end);
    }

    /// Takes the rest of the line as a comment.
    pub fn skip_words(&mut self) {
        self.skip_comment(0);
        self.skip_gap();
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.advance(token.len());
        }
        seen
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        expected(self.at, self.rest(), what)
    }

    /// The value and length of the digits that start so far ahead. Too large a value stays too large.
    #[inline]
    pub fn digits_at(&self, ahead: usize) -> (i64, usize) {
        let (mut value, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.signs.get(self.at + ahead + length) {
            (value, length) = ((value * 10 + i64::from(digit - b'0')).min(LARGEST_NUMBER + 1), length + 1);
        }
        (value, length)
    }

    #[inline]
    pub fn number(&mut self) -> Result<i64, Error> {
        match self.digits_at(0) {
            (_, 0) => Err(self.expected("a number")),
            (value, _) if value > LARGEST_NUMBER => Err(too_large(self.at)),
            (value, length) => {
                self.advance(length);
                Ok(value)
            }
        }
    }

    /// A number with an optional minus sign.
    pub fn integer(&mut self) -> Result<i64, Error> {
        Ok(if self.eat("-") { -self.number()? } else { self.number()? })
    }

    /// After `sigil` bytes: a letter, then letters, digits and the signs in `also`.
    pub fn name(&mut self, sigil: usize, also: &[u8]) -> Result<String, Error> {
        if !self.peek_at(sigil).is_ascii_lowercase() {
            return Err(self.expected("a name"));
        }
        let rest = &self.rest()[sigil..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || also.contains(byte)).count();
        if length > LONGEST_NAME {
            return Err(Error::invalid(self.at, format!("shorten this name to {LONGEST_NAME} characters")));
        }
        self.advance(sigil + length);
        Ok(rest[..length].to_ascii_lowercase())
    }
}

/// The error for `rest`, which starts at `position`, when `what` had to come there.
pub(super) fn expected(position: usize, rest: &str, what: &str) -> Error {
    match rest.chars().next() {
        Some(found) => Error::invalid(position, format!("expected {what}, not {}", quote(found))),
        None => Error::invalid(position, format!("the roll stops too early; add {what}")),
    }
}

#[cold]
pub(super) fn too_large(position: usize) -> Error {
    Error::invalid(position, format!("this number is too large; stay within {LARGEST_NUMBER}"))
}

/// A character as a message shows it. One that might be invisible is given by its number.
pub(super) fn quote(character: char) -> String {
    if character.is_ascii_graphic() || character.is_alphanumeric() {
        format!("`{character}`")
    } else {
        format!("the character U+{:04X}", u32::from(character))
    }
}
