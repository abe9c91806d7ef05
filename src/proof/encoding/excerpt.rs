//! Keeps messages short, however long the input that they quote.

use std::io::Cursor;

use serde::Serialize;

/// The most characters that a message keeps of its own text, or of one value that it quotes.
pub(crate) const MAX_MESSAGE_CHARS: usize = 1000;

/// At most `most` characters of the text. The middle is left out, because a message often ends with its advice.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    cut_middle(text, most, most.saturating_sub(1) / 2)
}

/// At most `most` characters of the text, of which `tail` are its last.
pub(crate) fn cut_middle(text: &str, most: usize, tail: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let head = text.char_indices().nth((most - tail).saturating_sub(1)).map_or(0, |(offset, _)| offset);
    let tail = text.char_indices().rev().take(tail).last();
    format!("{}…{}", &text[..head], &text[tail.map_or(text.len(), |(offset, _)| offset)..])
}

/// Serde's code is compiled again for each type of writer, so those that need no speed share this one.
pub(crate) fn write_json(writer: &mut dyn std::io::Write, value: &impl Serialize) -> serde_json::Result<()> {
    serde_json::to_writer(writer, value)
}

/// The start of a value's JSON, to quote in a message.
pub(crate) fn json_excerpt(value: &impl Serialize) -> String {
    let mut start = Cursor::new([0; MAX_MESSAGE_CHARS - 1]);
    let ending = if write_json(&mut start, value).is_ok() { "" } else { "…" };
    let text = start.get_ref()[..start.position() as usize].utf8_chunks().next();
    format!("{}{ending}", text.map_or("", |text| text.valid()))
}

#[cfg(test)]
mod tests {
    use super::shorten;

    #[test]
    fn only_the_middle_of_a_long_text_is_left_out() {
        assert_eq!(shorten("déjà vu", 7), "déjà vu");
        assert_eq!(shorten("déjà lu à l'été", 7), "déj…été");
        assert_eq!(shorten("déjà vu", 6), "déj…vu");
    }
}
