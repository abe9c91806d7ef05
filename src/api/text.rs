//! A user's text, made to fit one line of a post, a page or a terminal.

use crate::kernel::game::is_hidden;
use crate::proof::encoding::excerpt::cut_middle;

/// At most `max_chars` characters. The middle gives way, because a roll's result stands at its end.
pub fn shortened(text: &str, max_chars: usize) -> String {
    cut_middle(text, max_chars, max_chars / 4)
}

/// Without line breaks, and without the controls that hide text or reorder what stands around it.
pub fn one_line(text: &str) -> String {
    let spaced = |sign: char| if sign.is_control() || sign.is_whitespace() { ' ' } else { sign };
    text.chars().filter(|sign| !is_hidden(*sign)).map(spaced).collect::<String>().trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_roll_keeps_its_start_and_its_result() {
        assert_eq!(shortened("9d6: 1, 2, 3, 4, 5, 6, 1, 2, 3 = 27", 16), "9d6: 1, 2, …= 27");
        assert_eq!(shortened("1d6: 4 = 4", 10), "1d6: 4 = 4");
    }
}
