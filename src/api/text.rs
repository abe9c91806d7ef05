//! A user's text, made to fit one line of a post, a page or a terminal.

use crate::kernel::game::is_hidden;

/// At most `max_chars` characters. The middle gives way, because a roll's result stands at its end.
pub fn shortened(text: &str, max_chars: usize) -> String {
    let signs: Vec<char> = text.chars().collect();
    if signs.len() <= max_chars {
        return text.to_owned();
    }
    let tail = max_chars / 4;
    let head = (max_chars - tail).saturating_sub(1);
    signs[..head].iter().chain(&['…']).chain(&signs[signs.len() - tail..]).collect()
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
