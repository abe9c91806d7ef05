//! Finds credentials in text that others may come to read. An event's token is made to be shared, so it is none.

use std::ops::Range;

use super::secrets::SECRET_BYTES;

const TOKENS: [(&str, &str); 6] = [
    ("player", "a player's token"),
    ("invite", "an invite"),
    ("reader", "a read-only token"),
    ("create", "the creation token"),
    ("metrics", "the metrics token"),
    ("admin", "the operator's token"),
];
const KEYS: [(&str, &str); 3] = [
    ("PRIVATE+KEY+", "the server's private key"),
    ("PRIVATE+PLAYER+KEY+", "a player's private key"),
    ("PRIVATE+WITNESS+KEY+", "a witness's private key"),
];

/// Each credential in `text`: where its secret stands, and what it is.
pub fn credentials_in(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    tokens_in(text).chain(keys_in(text))
}

/// For an error that quotes what a user typed, since errors end up in logs and bug reports.
pub fn without_credentials(text: &str) -> String {
    let mut secrets: Vec<_> = credentials_in(text).map(|(secret, _)| secret).collect();
    secrets.sort_by_key(|secret| secret.start);
    let (mut kept, mut from) = (String::new(), 0);
    for secret in secrets {
        if let Some(between) = text.get(from..secret.start) {
            kept.extend([between, "…"]);
        }
        from = from.max(secret.end);
    }
    kept + &text[from..]
}

fn tokens_in(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    text.match_indices('_').filter_map(|(at, _)| {
        let secret = at + 1..at + 1 + 2 * SECRET_BYTES;
        text.get(secret.clone()).filter(|secret| secret.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let role = text[..at].trim_end_matches(|sign: char| sign.is_ascii_digit());
        TOKENS.into_iter().find(|(name, _)| role.ends_with(name)).map(|(_, kind)| (secret, kind))
    })
}

/// A key runs from its prefix to the end of its word.
fn keys_in(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    let mut next_word = 0;
    text.split([' ', '\n', '"', '`']).filter_map(move |word| {
        let start = next_word;
        next_word += word.len() + 1;
        let (at, kind) =
            KEYS.into_iter().find_map(|(prefix, kind)| Some((word.find(prefix)? + prefix.len(), kind)))?;
        let secret = start + at..start + word.trim_end_matches(':').len();
        (!secret.is_empty()).then_some((secret, kind))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_cut_out_and_all_else_stays() {
        for (text, expected) in [
            ("é player12_HEX, ?token=reader_HEX&x", "é player12_…, ?token=reader_…&x"),
            ("read PRIVATE+PLAYER+KEY+HEX: no invite_HEX", "read PRIVATE+PLAYER+KEY+…: no invite_…"),
            ("--witness PRIVATE+WITNESS+KEY+HEX", "--witness PRIVATE+WITNESS+KEY+…"),
            ("PRIVATE+KEY+admin_HEX+12+a/b=\nnext", "PRIVATE+KEY+…\nnext"),
            ("/shared/event3_HEX/ player_turn invite_é", "/shared/event3_HEX/ player_turn invite_é"),
            ("it must begin `PRIVATE+KEY+`", "it must begin `PRIVATE+KEY+`"),
        ] {
            let filled = |text: &str| text.replace("HEX", &"a1".repeat(SECRET_BYTES));
            assert_eq!(without_credentials(&filled(text)), filled(expected));
        }
    }
}
