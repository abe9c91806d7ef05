//! A last advantage or comparison that is about the whole statement, and rolls on lines of their own.

use super::{ambiguous, counting_dice, is_d20, review, words};
use crate::dice::parse::expressions::function_name;
use crate::dice::parse::modifiers::{Keyword, double_single_die};
use crate::dice::parse::texts::{list_opening, opens_text};
use crate::dice::parse::{Cursor, Parser, integer};
use crate::dice::settings::Tool;
use crate::dice::tree::{Expr, Keep, Modifiers, Set, Source};
use crate::dice::validator::Validator;
use crate::dice::{Error, canonical};

impl Parser<'_> {
    /// Applies what was typed after the statement's expression.
    pub(in crate::dice::parse) fn finish_statement(&mut self, mut statement: Expr) -> Result<Expr, Error> {
        let mut is_compared = false;
        while !self.cursor.is_at_end() && !self.at_next_roll(&self.cursor) {
            if let Some((highest, end)) = self.last_advantage() {
                self.give_advantage(&mut statement, highest)?;
                self.cursor.advance(end - self.cursor.at);
            } else if !is_compared && self.at_last_comparison() {
                statement = self.compare_total(statement)?;
                is_compared = true;
            } else if self.at_label(&self.cursor) {
                self.label()?;
            } else {
                break;
            }
            self.may_continue()?;
        }
        if statement.written().is_some() {
            self.review_lone_number()?;
        }
        if self.statement.clues.divides {
            self.review_divisions(&statement);
        }
        if !self.statement.clues.has_set {
            self.review_bounds()?;
        }
        Ok(statement)
    }

    /// Whether a modifier should be left to [`Self::finish_statement`], rather than given to this set.
    pub(in crate::dice::parse) fn is_for_whole_statement(
        &mut self,
        keyword: Keyword,
        set: &Set,
        start: usize,
    ) -> bool {
        let clues = &self.statement.clues;
        match keyword {
            _ if self.brackets > 0 => false,
            Keyword::Advantage { .. } => {
                let touches_own_d20 = is_d20(set) && !self.cursor.follows_gap();
                clues.has_d20 && !touches_own_d20 && self.last_advantage().is_some()
            }
            Keyword::Compare
                if !clues.has_count && !set.modifiers.counts() && set.modifiers.failures.is_none() =>
            {
                let Some(target) = self.target_ahead(Some(set)).filter(|target| target.is_last) else {
                    return false;
                };
                let is_for_total = match (counting_dice(set), target.value) {
                    // Nobody adds the 0 or 1 of a single die's success to something else.
                    (Some(1), _) => start != self.statement.start,
                    (_, Some(value)) => {
                        review::is_foregone(set, &Validator::Compare(target.comparison, value))
                    }
                    (_, None) => start != self.statement.start,
                };
                self.statement.clues.compares_after_dice = is_for_total;
                is_for_total
            }
            _ => false,
        }
    }

    /// Whether a new line opens with something that can only be meant as another roll.
    pub(in crate::dice::parse) fn at_next_roll(&self, cursor: &Cursor) -> bool {
        if !self.aided || !cursor.starts_line() {
            return false;
        }
        let opens_dice = self.die_letter(cursor).is_some_and(|length| match cursor.peek_at(length) {
            b'f' => cursor.letters().len() == length + 1,
            next => matches!(next, b'0'..=b'9' | b'%' | b'(' | b'[' | b'{'),
        });
        opens_dice
            || matches!(cursor.peek(), b'0'..=b'9' | b'(' | b'{' | b'$' | b'@')
            || (cursor.sees("[") && !self.at_label(cursor))
            || cursor.sees("b[")
            || cursor.sees("m[")
            || function_name(cursor).is_some_and(|name| cursor.peek_past_spaces(name.len()) == b'(')
            || list_opening(cursor).is_some()
            || opens_text(cursor)
    }

    /// Whether nothing but labels and words is left of the statement.
    fn at_statement_end(&self, mut ahead: Cursor) -> bool {
        while self.at_label(&ahead)
            && let Some(length) = ahead.rest().find(']')
        {
            ahead.advance(length + 1);
        }
        ahead.is_at_end()
            || matches!(ahead.peek(), b',' | b';')
            || self.at_words(&ahead)
            || self.at_next_roll(&ahead)
    }

    /// Takes `adv`, `with disadvantage` and the like. True is for advantage.
    fn advantage_phrase(&self, ahead: &mut Cursor) -> Option<bool> {
        let lead = ahead.letters();
        if lead.eq_ignore_ascii_case("with") || lead.eq_ignore_ascii_case("at") {
            ahead.advance(lead.len());
        } else {
            ahead.eat("w/");
        }
        let length = ahead.letters().len();
        let (Keyword::Advantage { highest }, _) = self.keyword(ahead).filter(|found| found.1 == length)?
        else {
            return None;
        };
        ahead.advance(length);
        Some(highest)
    }

    /// An advantage that ends the statement, but for a comparison, and where it stops.
    #[inline]
    pub(in crate::dice::parse) fn last_advantage(&self) -> Option<(bool, usize)> {
        if self.cursor.peek_at(1).is_ascii_digit() { None } else { self.find_last_advantage() }
    }

    #[inline(never)]
    fn find_last_advantage(&self) -> Option<(bool, usize)> {
        let mut ahead = self.cursor.fork();
        let highest = self.advantage_phrase(&mut ahead)?;
        let end = ahead.token_end;
        (matches!(ahead.peek(), b'<' | b'>' | b'=') || self.at_statement_end(ahead)).then_some((highest, end))
    }

    fn at_last_comparison(&mut self) -> bool {
        matches!(self.cursor.peek(), b'<' | b'>' | b'=')
            && self.target_ahead(None).is_some_and(|target| target.is_last)
    }

    /// Whether the statement ends there, but for an advantage.
    pub(super) fn ends_statement(&self, ahead: Cursor) -> bool {
        self.advantage_phrase(&mut ahead.fork()).is_some() || self.at_statement_end(ahead)
    }

    fn give_advantage(&mut self, statement: &mut Expr, highest: bool) -> Result<(), Error> {
        let mut d20s = 0;
        statement.walk(&mut |expr| d20s += usize::from(matches!(expr, Expr::Set(set) if is_d20(set))));
        let only_d20 = leading_d20(statement).filter(|set| d20s == 1 && set.modifiers.keep.is_none());
        let Some(set) = only_d20.and_then(|set| double_single_die(set).then_some(set)) else {
            let message =
                "it is not clear which die this is for; put it straight after one, as in `1d8adv+3`";
            return Err(ambiguous(self.cursor.at, message));
        };
        set.modifiers.keep = Some(Keep { drop: false, highest, count: 1 });
        let what = if highest { "advantage" } else { "disadvantage" };
        self.notice("advantage", format!("the {what} went to the d20"));
        self.is_rewritten = true;
        Ok(())
    }

    fn compare_total(&mut self, statement: Expr) -> Result<Expr, Error> {
        let source = Source::Group(vec![integer(statement, self.statement.start)?]);
        let test = match self.long_comparison(None, self.statement.start)? {
            Some(test) => test,
            None => self.point()?,
        };
        let modifiers = Modifiers { successes: Some(test.into()), ..Modifiers::default() };
        let compared = Expr::Set(Box::new(Set { source, modifiers: modifiers.into() }));
        let written = canonical::expr(&compared);
        let message = format!("`{written}` gives 1 if the total passes, or else 0; to count dice use `c[…]`");
        if self.statement.clues.compares_after_dice {
            self.notice_of(&[Tool::Roll20], "total-comparison", &format!("{message}. Roll20 counts them"));
        } else {
            self.notice("total-comparison", message);
        }
        self.is_rewritten = true;
        Ok(compared)
    }

    /// In many games' chats `/roll 100` and `1-100` ask for a number within those bounds.
    fn review_bounds(&self) -> Result<(), Error> {
        let typed = self.cursor.text.trim();
        let number =
            |digits: &str| digits.parse::<u32>().ok().filter(|_| digits.starts_with(words::is_digit));
        let die = match typed.split_once('-').map(|(low, high)| (number(low), number(high))) {
            Some((Some(1), Some(high @ 2..))) => format!("1d{high}"),
            Some((Some(low), Some(high))) if low < high && self.had_command => format!("1d[{low}..{high}]"),
            None if self.had_command && number(typed) > Some(1) => format!("1d{typed}"),
            _ => return Ok(()),
        };
        Err(ambiguous(self.statement.start, "there are no dice in this, so nothing would be rolled")
            .suggesting(die))
    }

    /// A statement that is only a number is often a piece of `3#1d20` or `1d6*1,5`.
    pub(super) fn review_lone_number(&self) -> Result<(), Error> {
        let (before, rest) = self.cursor.text.split_at(self.statement.start);
        let after = rest.trim_start_matches(words::is_digit).trim_start();
        if after
            .strip_prefix('#')
            .is_some_and(|comment| words::opens_with_roll(comment.trim_start(), self.language))
        {
            let message = "`#` starts a comment here, so nothing would be rolled; to roll again use `repeat`";
            return Err(ambiguous(self.cursor.text.len() - after.len(), message));
        }
        let follows_roll = self.reading.statements.last().is_some_and(|last| last.written().is_none());
        if follows_roll && before.strip_suffix(',').is_some_and(|before| before.ends_with(words::is_digit)) {
            return Err(comma_in_number(before.len() - 1));
        }
        Ok(())
    }

    /// Refuses a comma that is next and lies inside a number, as in `1d6*1,000+5` and `1,5*1d6`.
    pub(in crate::dice::parse) fn review_comma(&self) -> Result<(), Error> {
        let (before, _) = self.cursor.text.split_at(self.cursor.token_end);
        let (_, digits) = self.cursor.digits_at(1);
        if !self.cursor.sees(",")
            || self.cursor.follows_gap()
            || !before.ends_with(words::is_digit)
            || digits == 0
        {
            return Ok(());
        }
        let mut after = self.cursor.fork();
        after.advance(1 + digits);
        let lead = before.trim_end_matches(words::is_digit).trim_end();
        let is_factor = self.brackets == 0
            && self.die_letter(&after).is_none()
            && list_opening(&after).is_none()
            && (lead.ends_with(['*', '×', '/']) || (lead.is_empty() && after.peek() == b'*'));
        let is_thousands = digits == 3 && self.cursor.peek_at(1) == b'0';
        if is_factor || is_thousands { Err(comma_in_number(self.cursor.at)) } else { Ok(()) }
    }

    /// To the bot Dice Maiden, `+d20` is advantage and `-d20` disadvantage.
    pub(in crate::dice::parse) fn signed_die(&self) -> Option<Error> {
        let start = self.cursor.at;
        if !self.aided || start != self.statement.start {
            return None;
        }
        let mut ahead = self.cursor.fork();
        ahead.advance(1);
        ahead.advance(self.die_letter(&ahead)?);
        let (sides, digits) = ahead.digits_at(0);
        let (what, keep, plain) = match self.cursor.peek() {
            _ if digits == 0 && !ahead.sees("%") => return None,
            b'+' => ("advantage", "kh1", "for one die leave out the sign"),
            _ => ("disadvantage", "kl1", "to subtract a die write its count, as in `-1d4`"),
        };
        let message = format!("some bots read this as {what}; for that write `2d20{keep}`, and {plain}");
        let two_dice =
            (digits > 0).then(|| self.replacing(start..ahead.at + digits, &format!("2d{sides}{keep}")));
        Some(ambiguous(start, message).suggesting_if(two_dice))
    }
}

fn comma_in_number(position: usize) -> Error {
    ambiguous(
        position,
        "a comma would split this number in two; write it without one, or put a space after it",
    )
}

/// The first d20 whose result the expression works with, so not one in a count or a branch.
fn leading_d20(expr: &mut Expr) -> Option<&mut Set> {
    match expr {
        Expr::Set(set) => {
            if is_d20(set) {
                return Some(set);
            }
            let Source::Group(members) = &mut set.source else { return None };
            members.iter_mut().find_map(leading_d20)
        }
        Expr::Chain(chain) => std::iter::once(&mut chain.first)
            .chain(chain.rest.iter_mut().map(|(_, operand)| operand))
            .find_map(leading_d20),
        Expr::Call(call) => call.arguments.iter_mut().find_map(leading_d20),
        Expr::Negate(inner) => leading_d20(inner),
        Expr::Power(power) => leading_d20(&mut power.base),
        Expr::Repeat(repeat) => leading_d20(&mut repeat.body),
        Expr::Branched(branched) => leading_d20(&mut branched.subject),
        Expr::Number(_) | Expr::Text(_) | Expr::Reference(_) | Expr::TextList(_) => None,
    }
}
