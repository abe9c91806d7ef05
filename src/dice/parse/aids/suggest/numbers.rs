//! Numbers as people write them: `1,000`, `1.5` and `1,5`.

use num_integer::Integer;

use super::{RefusedInput, split_digits};
use crate::dice::parse::aids::words::is_digit;

impl RefusedInput<'_> {
    /// `2d6*1,000`, `2d6*1.000` and `2d6*1 000`
    pub(super) fn thousands(&self) -> Option<String> {
        let lead = self.before.trim_end();
        let rest = self.rest.strip_prefix([',', '.']).unwrap_or(self.rest);
        let (digits, _) = split_digits(rest);
        let is_sides = lead.trim_end_matches(is_digit).ends_with(char::is_alphabetic);
        let is_group =
            digits == "000" || (self.rest.starts_with(',') && (digits.starts_with('0') || !is_sides));
        (lead.ends_with(is_digit) && digits.len() == 3 && is_group).then(|| [lead, rest].concat())
    }

    /// `2.5*1d6` and `2d6*1,5`. The product is divided last, so that no fraction is lost on the way.
    pub(super) fn decimal(&self) -> Option<String> {
        let (decimals, after) = split_digits(self.rest.strip_prefix(['.', ','])?);
        let (lead, whole) = self.before.split_at(self.before.trim_end_matches(is_digit).len());
        // Three digits may be thousands.
        if decimals.is_empty() || decimals.len() == 3 || after.starts_with(char::is_alphabetic) {
            return None;
        }
        let scale = 10_i64.checked_pow(decimals.len().try_into().ok()?)?;
        let scaled: i64 = [whole, decimals].concat().parse().ok()?;
        let common = scaled.gcd(&scale);
        let (above, below) = (scaled / common, scale / common);

        let (factors, after) = after.split_at(end_of_product(after));
        let (lead, factor, divisor) = match lead.trim_end().strip_suffix(['/', '÷']) {
            Some(dividend) => (format!("{}*", dividend.trim_end()), below, above),
            None if lead.trim_end().ends_with(['*', '×']) || !factors.is_empty() => {
                (lead.to_owned(), above, below)
            }
            None => return None,
        };
        let earlier = lead.rsplit(['+', '-', ',', ';']).next()?.trim_start().trim_start_matches('/');
        let has_divided =
            earlier.contains(['/', '÷']) || factors.contains(['%', '^']) || factors.contains("**");
        (!has_divided).then(|| format!("{lead}{factor}{factors}/{divisor}{after}"))
    }

    /// `1d20,5`, once it is no number.
    pub(super) fn comma(&self) -> Option<String> {
        let is_sides = self.before.trim_end_matches(is_digit).ends_with(['d', 'D']);
        let rest = self.rest.strip_prefix(',').filter(|rest| is_sides && rest.starts_with(is_digit))?;
        Some(format!("{}, {rest}", self.before))
    }

    /// `i[>=10+2]`
    pub(super) fn arithmetic_in_test(&self) -> Option<String> {
        let (lead, number) = self.before.split_at(self.before.trim_end().trim_end_matches(is_digit).len());
        let (arithmetic, after) = self.rest.split_once(']')?;
        let is_arithmetic =
            arithmetic.starts_with(['+', '-', '*', '/']) && !arithmetic.contains(['&', '|', '^', ':']);
        (lead.ends_with(['<', '>', '=']) && is_arithmetic)
            .then(|| format!("{lead}({number}{arithmetic})]{after}"))
    }
}

/// Where the further factors that open the text end.
fn end_of_product(text: &str) -> usize {
    let (mut depth, mut end, mut wants_operand) = (0, 0, false);
    for (offset, sign) in text.char_indices() {
        match sign {
            ' ' => continue,
            '*' | '×' | '/' | '÷' if depth == 0 => wants_operand = true,
            _ if depth == 0
                && !wants_operand
                && (offset == 0 || end < offset || "+-−,;)}]#<>=".contains(sign)) =>
            {
                break;
            }
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => (depth, wants_operand) = (depth - 1, false),
            _ => wants_operand = false,
        }
        end = offset + sign.len_utf8();
    }
    end
}
