//! Rolisteam misreads arithmetic near parentheses: to it `10-(2)*3` is 8, `floor((1+2)/2)` is 1.5, and
//! `(10-2*3+1)` is 3.
//!
//! It is right where the operators on both sides of a pair bind equally, and at the start of a statement. So a
//! `0+`, `1*` or `*1` is put wherever that is not so.

/// Text to put in, and the offset at which.
type Addition = (usize, &'static str);

/// The same command, written so that Rolisteam reads it as anyone would.
pub(super) fn mended(command: &str) -> String {
    let command = with(command, around_subtracted_products(command));
    with(&command, beside_parentheses(&command))
}

fn with(command: &str, mut additions: Vec<Addition>) -> String {
    additions.sort_unstable();
    let (mut text, mut copied) = (String::new(), 0);
    for (at, addition) in additions {
        text.extend([&command[copied..at], addition]);
        copied = at;
    }
    text + &command[copied..]
}

/// The bytes outside texts and square brackets, with their offsets.
fn signs(command: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut is_in_text, mut square_depth) = (false, 0);
    command.bytes().enumerate().filter(move |(_, byte)| {
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'[' if !is_in_text => square_depth += 1,
            b']' if !is_in_text => square_depth -= 1,
            _ => {}
        }
        !is_in_text && square_depth == 0
    })
}

/// Inside parentheses or braces, it would subtract the terms after such a product too.
fn around_subtracted_products(command: &str) -> Vec<Addition> {
    // For each open level: where its latest term began if that is subtracted, and whether it is a product.
    let mut terms: Vec<(Option<usize>, bool)> = Vec::new();
    let mut additions = Vec::new();
    for (at, sign) in signs(command) {
        match (sign, terms.last_mut()) {
            (b'(' | b'{', _) => terms.push((None, false)),
            (b')' | b'}', _) => drop(terms.pop()),
            (b'*' | b'/', Some((_, is_product))) => *is_product = true,
            (b'+' | b'-', Some(term)) => {
                if let (Some(start), true) = *term {
                    additions.extend([(start, "("), (at, ")")]);
                }
                *term = ((sign == b'-').then_some(at + 1), false);
            }
            _ => {}
        }
    }
    additions
}

fn beside_parentheses(command: &str) -> Vec<Addition> {
    let (mut additions, mut open) = (Vec::new(), Vec::new());
    for (at, sign) in signs(command) {
        match sign {
            b'(' => open.push(at),
            b')' => {
                additions.extend(open.pop().and_then(|start| addition(command.as_bytes(), start, at + 1)))
            }
            _ => {}
        }
    }
    additions
}

/// What the parentheses from `start` to `end` need, and where.
fn addition(command: &[u8], start: usize, end: usize) -> Option<Addition> {
    let (before, after) = (&command[..start], &command[end..]);
    if before.ends_with(b"**") || after.starts_with(b"**") {
        return None;
    }
    match (before.last()?, after.first()) {
        (b'(' | b'{' | b'+' | b'-', Some(b'*' | b'/')) => Some((start, "1*")),
        (b'(', Some(b'+' | b'-' | b'i' | b'S')) | (b'{', _) => Some((start, "0+")),
        (b'*', Some(b'+' | b'-')) => Some((end, "*1")),
        _ => None,
    }
}
