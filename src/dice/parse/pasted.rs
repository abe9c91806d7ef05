//! Blanks what surrounds a roll that was copied from a chat or a forum. No offset moves.

use std::borrow::Cow;
use std::ops::Range;

use super::cursor::{is_space, overwrite};

pub(super) struct Pasted<'a> {
    pub text: Cow<'a, str>,
    /// A command such as `/r` was blanked.
    pub had_command: bool,
    /// Roll20's `[[ ]]` was blanked.
    pub was_inline: bool,
    /// The text of `[roll=…]`.
    pub title: Option<&'a str>,
}

impl<'a> Pasted<'a> {
    pub fn untouched(input: &'a str) -> Self {
        Self { text: Cow::Borrowed(input), had_command: false, was_inline: false, title: None }
    }

    #[inline]
    pub fn clean(input: &'a str) -> Self {
        let opens_plainly =
            matches!(input.as_bytes(), [first, ..] if first.is_ascii_alphanumeric() || *first == b'(');
        if opens_plainly && input.bytes().all(|byte| byte != b'\n') {
            Self::untouched(input)
        } else {
            Self::blank(input)
        }
    }

    #[cold]
    fn blank(input: &'a str) -> Self {
        let mut pasted = Self::untouched(input);
        let mut inner = input.trim_matches(is_space);
        if inner.starts_with('`') && inner.ends_with('`') {
            inner = inner.trim_matches('`').trim_matches(is_space);
        }
        let inner = pasted.strip_wrapper(inner).unwrap_or(inner).trim_start_matches(is_space);

        let mut bytes = vec![b' '; input.len()];
        bytes[place(input, inner)].copy_from_slice(inner.as_bytes());
        for (number, line) in inner.split_inclusive('\n').enumerate() {
            if let Some(command) = command(line.trim_start_matches(is_space)) {
                overwrite(&mut bytes, place(input, command), if number == 0 { "" } else { ";" });
                pasted.had_command = true;
            }
        }
        pasted.text = String::from_utf8(bytes).expect("whole characters were blanked").into();
        pasted
    }

    fn strip_wrapper(&mut self, whole: &'a str) -> Option<&'a str> {
        if let Some(inner) = whole.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")) {
            self.was_inline = true;
            return Some(inner);
        }
        let (opening, rest) = whole.strip_prefix('[')?.split_once(']')?;
        let (tag, title) = opening.split_once('=').map_or((opening, None), |(tag, title)| (tag, Some(title)));
        let (inner, closing) = rest.strip_suffix(']')?.rsplit_once("[/")?;
        let known = tag.eq_ignore_ascii_case("roll") || tag.eq_ignore_ascii_case("dice");
        (known && closing.eq_ignore_ascii_case(tag)).then(|| {
            self.title = title;
            inner
        })
    }
}

/// The command that opens a line. Others stay errors, so that a secret `/gmroll` is never rolled in public.
fn command(line: &str) -> Option<&str> {
    let (word, _) = line.split_once(is_space)?;
    ["/r", "/roll", "!r", "!roll"].iter().any(|command| word.eq_ignore_ascii_case(command)).then_some(word)
}

/// Where a slice of `whole` lies in it.
fn place(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
