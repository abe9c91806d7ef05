//! Finds the rolls in a pasted message: after a command, or inline among words.

use std::ops::Range;

use super::Reader;
use super::ratio::Ratio;
use super::scanner::{opens_with_die, opens_with_operand};
use crate::dice::Error;
use crate::dice::parse::ambiguous;
use crate::dice::parse::cursor::{fold_signs, is_space};
use crate::dice::settings::Tool;
use crate::dice::tree::Expr;

const ROLL_COMMANDS: &str = "/r /roll !r !roll /pr /publicroll";
const REPEAT_COMMANDS: &str = "!rr !multiroll";
const SPEECH_COMMANDS: &str = "/em /me /emote /ooc /o /ic /desc /as /emas";
const SECRET_COMMANDS: &str = "/gr /gmr /gmroll /br /broll /blindr /blindroll /sr /sroll /selfr /selfroll /secretroll \
                               /ssr /supersecretroll /w /whisper /gm /reply /talktomyself";
const AVRAE_VARIABLE: &str = "a variable of an alias or character";

impl Reader<'_, '_> {
    pub(super) fn message(&mut self) -> Result<(), Error> {
        let text = self.scanner.text;
        let is_padding = |character| is_space(character) || character == '`';
        let mut start = text.len() - text.trim_start_matches(is_padding).len();
        if self.whole_macro(text.trim_matches(is_padding), start)? {
            return Ok(());
        }
        for line in text.trim_matches(is_padding).split('\n') {
            self.within(start..start + line.len(), Self::line)?;
            start += line.len() + 1;
        }
        if self.parser.reading.statements.is_empty() {
            return Err(Error::invalid(0, "there is nothing to roll; add dice, such as `2d6`"));
        }
        Ok(())
    }

    /// Reads an input that is one macro, which may then have several statements. False if it is anything else.
    fn whole_macro(&mut self, input: &str, start: usize) -> Result<bool, Error> {
        let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let Some(name) = input.strip_prefix('$').filter(is_name) else { return Ok(false) };
        let used = self.parser.use_macro(&name.to_ascii_lowercase(), start)?;
        self.parser.reading.statements = used.statements.iter().cloned().collect();
        Ok(true)
    }

    /// Reads all of one part of the input, and rests after it.
    fn within(&mut self, place: Range<usize>, read: fn(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let outer_end = std::mem::replace(&mut self.scanner.end, place.end);
        self.scanner.at = place.start;
        read(self)?;
        (self.scanner.at, self.scanner.end) = (place.end, outer_end);
        Ok(())
    }

    fn line(&mut self) -> Result<(), Error> {
        self.scanner.skip_spaces();
        let start = self.scanner.at;
        match self.scanner.rest() {
            [] => Ok(()),
            [b'/' | b'!', letter, ..] if letter.is_ascii_alphabetic() => self.command(),
            _ if self.at_speech() => self.speech(false),
            [b'+' | b'-', ..] if !self.parser.reading.statements.is_empty() => {
                Err(ambiguous(start, "this may go on from the line above; put each roll on one line"))
            }
            _ => self.roll(None),
        }
    }

    fn command(&mut self) -> Result<(), Error> {
        let start = self.scanner.at;
        self.scanner.at += 1;
        self.scanner.letters();
        let command = self.scanner.excerpt(start..self.scanner.at);
        let is_in = |list: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(&command));
        self.scanner.skip_spaces();
        if is_in(ROLL_COMMANDS) {
            if self.tool == Tool::Avrae && self.scanner.is_at_end() {
                self.parser.reading.statements.push(super::avrae::default_roll());
                return Ok(());
            }
            self.roll(None)
        } else if is_in(REPEAT_COMMANDS) && self.tool == Tool::Avrae {
            match self.scanner.number()? {
                Some(times @ 1..) if self.scanner.peek() == b' ' => self.roll(Some(times)),
                _ => Err(Error::invalid(
                    start,
                    format!("`{command}` takes a count first, as in `!rr 6 4d6kh3`"),
                )),
            }
        } else if is_in(SPEECH_COMMANDS) {
            self.speech(false)
        } else if is_in(SECRET_COMMANDS) {
            let message =
                format!("`{command}` is secret, and a roll here is public; make a sealed roll instead");
            Err(Error::invalid(start, message))
        } else {
            Err(Error::invalid(start, format!("the command `{command}` is not read; give the dice alone")))
        }
    }

    /// Whether a line with no command is words with inline rolls, rather than one formula.
    fn at_speech(&self) -> bool {
        let rest = self.scanner.rest();
        if !self.scanner.sees("[[") {
            let has_inline = rest.windows(2).any(|pair| pair == b"[[");
            let is_template = self.scanner.sees("&{template") || self.scanner.sees("{{");
            return (has_inline || is_template) && !opens_with_operand(rest);
        }
        // Only Roll20 computes with an inline roll.
        let Some(end) = self.scanner.past_closing(*b"[]").filter(|_| self.tool == Tool::Roll20) else {
            return true;
        };
        let after = &rest[end - self.scanner.at..];
        let computes = match after.trim_ascii_start() {
            [b'*', b'*', right @ ..] | [b'+' | b'-' | b'*' | b'/' | b'%', right @ ..] => {
                opens_with_operand(right)
            }
            _ => opens_with_die(after),
        };
        !computes
    }

    /// Reads the rest as words, in which each inline roll is a statement. Unless the words are marked as a comment,
    /// those that look like a roll bring a notice.
    fn speech(&mut self, is_marked: bool) -> Result<(), Error> {
        let mut start = self.scanner.at;
        while !self.scanner.is_at_end() {
            if self.tool == Tool::Roll20 {
                self.refuse_outside_value()?;
            }
            if !self.scanner.sees("[[") {
                self.scanner.at += 1;
                continue;
            }
            let opening = self.scanner.at;
            let end = self
                .scanner
                .past_closing(*b"[]")
                .filter(|&end| self.scanner.slice(opening..end).ends_with("]]"));
            let end = end.ok_or_else(|| {
                Error::invalid(opening, "this inline roll is never closed; end it with `]]`")
            })?;
            self.words(start..opening, self.parser.reading.statements.len() + 1, is_marked);
            self.nested(|reader| reader.within(opening + 2..end - 2, Self::inline_roll))?;
            (self.scanner.at, start) = (end, end);
        }
        self.words(start..self.scanner.end, self.parser.reading.statements.len().max(1), is_marked);
        Ok(())
    }

    fn inline_roll(&mut self) -> Result<(), Error> {
        self.scanner.skip_spaces();
        if self.scanner.peek() == b'/' { self.command() } else { self.roll(None) }
    }

    /// Keeps words as a comment, without the markup of Roll20's templates.
    fn words(&mut self, place: Range<usize>, statement: usize, is_marked: bool) {
        let mut words = self.scanner.slice(place.clone()).trim_matches(is_space);
        if !is_marked && holds_roll(words) {
            self.note_comment(place);
        }
        if words.starts_with("&{") {
            words = words.split_once('}').map_or(words, |(_, after)| after);
        }
        let words = words.replace("{{", "").replace("}}", " ");
        self.parser.comment(statement, words.trim_matches(|sign| is_space(sign) || ",=".contains(sign)));
    }

    fn note_comment(&mut self, place: Range<usize>) {
        let words = self.scanner.excerpt(place);
        self.parser.notice("trailing-text", format!("`{words}` was read as a comment"));
    }

    /// Reads a formula as a statement, and the words after it.
    fn roll(&mut self, repetitions: Option<i64>) -> Result<(), Error> {
        if self.tool == Tool::Avrae {
            self.find_advantage();
        }
        self.dice_terms.clear();
        self.gap()?;
        let start = self.scanner.at;
        let result = self.formula()?;
        let total = self.total(result, start)?;
        let statement = match repetitions {
            Some(times) => Expr::repeat(total, Expr::Number(times)),
            None => total,
        };
        self.parser.reading.statements.push(statement);
        self.trailing()
    }

    /// Avrae cuts a fraction off. The others show it, and no total of ours is a fraction.
    fn total(&mut self, result: Ratio, start: usize) -> Result<Expr, Error> {
        if self.tool == Tool::Avrae {
            return result.truncate().map_err(|reason| self.unlike(start, reason));
        }
        result.into_whole().ok_or_else(|| {
            let scanner = &self.scanner;
            let formula = scanner.slice(start..scanner.at).trim_end();
            let (before, after) = scanner.text.split_at(scanner.text.ceil_char_boundary(start));
            let error = self.unlike(start, "it can be a fraction; round it with `floor`, `ceil` or `round`");
            error.suggesting(format!("{before}floor({formula}){}", &after[formula.len()..]))
        })
    }

    fn trailing(&mut self) -> Result<(), Error> {
        if self.scanner.is_at_end() {
            return Ok(());
        }
        self.refuse_outside_value()?;
        let mark = if self.tool == Tool::Roll20 { b'\\' } else { b'#' };
        if self.scanner.take_while(|&byte| byte == mark).is_empty() {
            self.check_words_are_meant(char::from(mark))?;
            if !self.scanner.rest().windows(2).any(|pair| pair == b"[[") {
                self.note_comment(self.scanner.at..self.scanner.end);
            }
            return self.speech(false);
        }
        self.speech(true)
    }

    /// Refuses what follows a formula with no comment mark, unless it is plainly words.
    fn check_words_are_meant(&self, mark: char) -> Result<(), Error> {
        let (at, word, tool) = (self.scanner.at, self.scanner.word(), self.tool.name());
        let next = self.scanner.peek();
        let advice = match self.tool {
            Tool::Roll20 if b"<>=".contains(&next) => "compare inside braces, as in `{1d20+5}>15`",
            Tool::Roll20 if next == b'!' => "put it straight after the dice, and `\\` before words",
            Tool::Roll20 if self.scanner.sees("&#") => "write the sign that it stands for",
            Tool::Foundry if b"<>=".contains(&next) => {
                "count successes with `cs`, as in `5d10cs>=8` or `{1d20+5}cs>=15`"
            }
            Tool::Foundry => "put modifiers straight after dice, and `#` before words",
            _ if b")]},;^=".contains(&next) => {
                "put each roll on a line of its own, and an operator between numbers"
            }
            Tool::Avrae if !self.scanner.follows_gap() => {
                "its modifiers are `k`, `p`, `rr`, `ro`, `ra`, `e`, `mi` and `ma`, and like `d` they are in lower case"
            }
            _ if !self.scanner.follows_gap() => "it is no modifier that fits here; put a space before words",
            _ => {
                let words = self.scanner.slice(at..self.scanner.end).split("[[").next().unwrap_or_default();
                // Roll20's manual warns that it stumbles over arithmetic among words.
                if is_notation(&word) || (self.tool == Tool::Roll20 && holds_roll(words)) {
                    let message = format!(
                        "{tool} would not roll `{}`; join it to the roll, or start a comment with `{mark}`",
                        self.scanner.excerpt(at..self.scanner.end)
                    );
                    return Err(ambiguous(at, message));
                }
                return Ok(());
            }
        };
        Err(Error::invalid(at, format!("`{word}` cannot stand here in {tool}: {advice}")))
    }

    /// Refuses by name what only the tool could fill in, if such a thing is next.
    pub(super) fn refuse_outside_value(&self) -> Result<(), Error> {
        let scanner = &self.scanner;
        let braced = || scanner.past_closing(*b"{}").unwrap_or(scanner.end);
        let named = || {
            let name = scanner.rest()[1..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte));
            scanner.at + 1 + name.count()
        };
        let (what, end) = match (self.tool, scanner.rest()) {
            (Tool::Roll20, [b'@', b'{', ..]) => ("an attribute of a character sheet", braced()),
            (Tool::Roll20, [b'%', b'{', ..]) => ("an ability of a character sheet", braced()),
            (Tool::Roll20, [b'?', b'{', ..]) => ("a question to the player", braced()),
            (Tool::Roll20, [b'#', b'a'..=b'z', ..]) => ("a macro kept in Roll20", named()),
            (Tool::Roll20, [b'$', b'[', b'[', ..]) => {
                ("a roll shown again", scanner.past_closing(*b"[]").unwrap_or(scanner.end))
            }
            (Tool::Foundry, [b'@', ..]) => ("an attribute of a character sheet", named()),
            (Tool::Avrae, [b'{', ..]) => (AVRAE_VARIABLE, braced()),
            (Tool::Avrae, [b'<', name @ ..]) if is_closed_name(name) => {
                (AVRAE_VARIABLE, scanner.past_closing(*b"<>").unwrap_or(scanner.end))
            }
            _ => return Ok(()),
        };
        let name = scanner.excerpt(scanner.at..end);
        Err(Error::invalid(
            scanner.at,
            format!("`{name}` is {what}, which is not known here; put its value in its place"),
        ))
    }
}

/// Whether the text opens with letters and then `>`.
fn is_closed_name(text: &[u8]) -> bool {
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    letters > 0 && text.get(letters) == Some(&b'>')
}

/// Whether a word is a number, dice or a modifier.
fn is_notation(word: &str) -> bool {
    const MODIFIERS: &str = "d k kh kl dh dl p ph pl r rr ro ra e x mi ma min max cs cf";
    let word = word.to_ascii_lowercase();
    let (letters, after) =
        word.split_at(word.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(word.len()));
    let after_count = word.trim_start_matches(|next: char| next.is_ascii_digit());
    let has_argument = after.starts_with(|next: char| next.is_ascii_digit() || "<>=".contains(next));
    after_count.is_empty()
        || opens_with_die(after_count.as_bytes())
        || (has_argument && MODIFIERS.split(' ').any(|modifier| modifier == letters))
}

/// Whether words hold dice, or an operator and a number.
fn holds_roll(words: &str) -> bool {
    let signs = fold_signs(words).to_ascii_lowercase();
    (0..signs.len()).any(|at| match &signs[at..] {
        [b'+' | b'-' | b'*' | b'/' | b'<' | b'>', after @ ..] => {
            after.trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
        }
        rest => opens_with_die(rest) && !signs[..at].last().is_some_and(u8::is_ascii_alphabetic),
    })
}
