//! Finds what a post asks of the bot.

use super::typed::{Typed, expression};
use crate::bots::wish::Wish;

/// With no more than this, a reply fits in a post.
const MOST_TAGS: usize = 50;
/// A little more than the longest expression. It keeps a post full of `[` from taking quadratic time.
const LONGEST_OPENING: usize = 2_200;
/// How many characters of a tag that cannot be read are looked at.
const LONGEST_GLANCE: usize = 60;
/// Each tag's name, and how it is written.
const TAGS: [(&str, &str); 8] = [
    ("roll", "[roll]1d20+5[/roll]"),
    ("dice", "[dice]1d20+5[/dice]"),
    ("wrap", "[wrap=dice]1d20+5[/wrap]"),
    ("macro", "[macro=attack]1d20+5[/macro]"),
    ("amend", "[amend]+2 forgot Bless[/amend]"),
    ("gmroll", "[gmroll]1d20+5[/gmroll]"),
    ("secret", "[secret]1d20+5[/secret]"),
    ("reveal", "[reveal]17[/reveal]"),
];
/// These have many uses besides dice, so one that is not plainly meant for the bot gets no answer.
const EVERYDAY_TAGS: [&str; 3] = ["wrap", "secret", "reveal"];
/// What people take for the brackets of a tag.
const OPENERS: [char; 5] = ['[', '［', '(', '{', '<'];
const CLOSERS: [char; 5] = [']', '］', ')', '}', '>'];

/// The wishes in a post's Markdown, in order. Those in quotes and code are only being talked about.
pub fn wishes(raw: &str) -> Vec<Wish> {
    let (post, mut wishes, mut read_to) = (Typed::of(raw), Vec::new(), 0);
    // Whether the last opening was dealt with alone, so that its closing needs no answer of its own.
    let mut is_open = false;
    for (start, _) in post.spoken.match_indices(OPENERS) {
        if start < read_to {
            continue;
        }
        if let Some(tag) = read_tag(&post, start) {
            (read_to, is_open) = (start + tag.length, !tag.is_closed);
            wishes.extend(tag.wish);
        } else if let Some(slip) = read_slip(&post, start) {
            wishes.extend((!slip.is_closing || !is_open).then_some(slip.wish));
            is_open = !slip.is_closing;
        } else if tag_at(&post.spoken[start..]).is_some() {
            is_open = false;
        }
        if wishes.len() > MOST_TAGS {
            let reason = format!("a post may have {MOST_TAGS} tags; post the rest again");
            wishes[MOST_TAGS] = Wish::mistake("the rest", reason);
            break;
        }
    }
    wishes
}

struct Tag {
    /// None if the player only shows the tag.
    wish: Option<Wish>,
    length: usize,
    is_closed: bool,
}

/// The entry of [`TAGS`] whose opening the text begins with.
fn tag_at(spoken: &str) -> Option<(&'static str, &'static str)> {
    let rest = spoken.strip_prefix('[')?;
    TAGS.into_iter().find(|(name, _)| rest.starts_with(name))
}

fn read_tag(post: &Typed, start: usize) -> Option<Tag> {
    let (text, spoken) = (&post.text[start..], &post.spoken[start..]);
    let (name, example) = tag_at(spoken)?;
    let body_start = opening_length(spoken)?;
    let (argument, rest) = (&text[1 + name.len()..body_start - 1], &spoken[body_start..]);
    let opening_alone = |wish| Some(Tag { wish, length: body_start, is_closed: false });
    // The rich editor escapes both brackets. One alone was escaped by hand, to show the tag.
    let is_escaped = post.was_escaped(start + body_start - 1);
    if post.was_escaped(start) && !is_escaped {
        return opening_alone(None);
    }
    let is_link = rest.starts_with('(') && !is_escaped;
    let value = match argument.strip_prefix('=') {
        Some(value) => value.trim().trim_matches(['"', '\'', '“', '”']).trim(),
        None if argument.is_empty() => "",
        None if matches!(name, "roll" | "dice") && argument.starts_with(char::is_whitespace) => {
            let roll = Wish::Roll { expr: expression(argument), label: None };
            return opening_alone(Some(roll)).filter(|_| looks_like_dice(argument) && !is_link);
        }
        None => return None,
    };
    if name == "wrap" && !value.split(['"', ' ']).next().is_some_and(|kind| kind.eq_ignore_ascii_case("dice"))
    {
        return None;
    }

    let closing = format!("[/{name}]");
    let rest = &rest[..rest.find(&format!("[{name}")).unwrap_or(rest.len())];
    let Some(body_length) = rest.find(&closing) else {
        let line = rest.lines().next().unwrap_or_default();
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let was_meant =
            looks_like_dice(value) || !is_link && (looks_like_dice(first_word) || holds_a_die(line));
        let mistake = Wish::mistake(&text[..body_start], format!("this tag has no `{closing}`"));
        return opening_alone(Some(mistake)).filter(|_| was_meant);
    };
    let (body, length) =
        (expression(&text[body_start..][..body_length]), body_start + body_length + closing.len());
    let filled = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let mistake = |advice| Wish::mistake(&text[..length], format!("{advice}: `{example}`"));
    let wish = match name {
        "macro" if value.is_empty() => mistake("name the macro"),
        "macro" => Wish::Macro { name: value.trim_start_matches('$').to_owned(), expr: filled(&body) },
        "amend" => amendment(value, &body).unwrap_or_else(|| mistake("give a number and a reason")),
        "secret" if !holds_a_die(&body.to_lowercase()) && !body.starts_with('$') => return None,
        "secret" | "gmroll" => Wish::Secret { expr: body, label: filled(value) },
        "reveal" => Wish::Reveal { seq: event_number(if value.is_empty() { &body } else { value })? },
        _ => Wish::Roll { expr: body, label: filled(value).filter(|_| name != "wrap") },
    };
    Some(Tag { wish: Some(wish), length, is_closed: true })
}

/// Half of something that is no tag, and was surely meant as one.
struct Slip {
    wish: Wish,
    is_closing: bool,
}

/// Finds a closing that nothing opened, and an opening that is misspelt or oddly bracketed and has dice after it.
fn read_slip(post: &Typed, start: usize) -> Option<Slip> {
    let is_padding = |sign: char| sign.is_whitespace() || "*_~\\".contains(sign);
    let signs = post.spoken[start..].chars().take(LONGEST_GLANCE).take_while(|sign| *sign != '\n');
    let glance = &post.spoken[start..][..signs.map(char::len_utf8).sum()];
    let inside = glance.strip_prefix(OPENERS)?.trim_start_matches(is_padding);
    let (is_closing, inside) =
        (inside.starts_with('/'), inside.trim_start_matches('/').trim_start_matches(is_padding));
    let (word, rest) =
        inside.split_at(inside.find(|sign: char| !sign.is_alphabetic()).unwrap_or(inside.len()));
    // A poll is Discourse's own tag.
    let mut tags = TAGS.into_iter().filter(|(name, _)| !EVERYDAY_TAGS.contains(name) && word != "poll");
    let (_, example) = tags.find(|(name, _)| strsim::osa_distance(name, word) <= 1)?;
    let was_meant = if is_closing {
        rest.trim_start_matches(is_padding).starts_with(CLOSERS)
    } else {
        let is_link = rest.find(']').is_some_and(|at| rest[at..].starts_with("]("));
        // `(roll 1d20 for me)` is prose.
        let is_bracketed = glance.starts_with(['[', '［']) || rest.starts_with(CLOSERS);
        let first_word =
            rest.split(|sign: char| !sign.is_alphanumeric() && sign != '%').find(|word| !word.is_empty());
        is_bracketed && !is_link && first_word.is_some_and(holds_a_die)
    };
    let length = glance.split_inclusive(CLOSERS).next().map_or(0, str::len);
    let typed = &post.text[start..post.text.floor_char_boundary(start + length)];
    let wish =
        Wish::mistake(typed, format!("this seems to be a tag, and cannot be read; write it as `{example}`"));
    was_meant.then_some(Slip { wish, is_closing })
}

/// Whether a word of the text begins as `d6`, `2d%` or `4df` do.
fn holds_a_die(text: &str) -> bool {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '%').any(|word| {
        let sides = word.trim_start_matches(|sign: char| sign.is_ascii_digit()).strip_prefix('d');
        sides.is_some_and(|sides| {
            sides == "f" || sides.starts_with(|sign: char| sign.is_ascii_digit() || sign == '%')
        })
    })
}

/// Up to the matching `]` on this line, since an expression can hold brackets of its own.
fn opening_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    };
    text.bytes().take(LONGEST_OPENING).take_while(|byte| *byte != b'\n').position(closes).map(|at| at + 1)
}

/// Tells `[roll 2d6]` from `[roll for initiative]`.
fn looks_like_dice(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    text.contains(|sign: char| sign.is_ascii_digit() || "$%{".contains(sign)) || text == "df"
}

/// None if the text is neither empty nor a number.
fn event_number(text: &str) -> Option<Option<u64>> {
    (!text.is_empty()).then(|| text.trim_start_matches('#').parse()).transpose().ok()
}

fn amendment(event: &str, body: &str) -> Option<Wish> {
    let seq = event_number(event)?;
    let (add, note) = body.split_once(char::is_whitespace)?;
    let add = add.trim_end_matches([',', ':']).replace('−', "-").parse().ok()?;
    Some(Wish::Amend { seq, add, note: note.split_whitespace().collect::<Vec<_>>().join(" ") })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn check(raw: &str, expected: &[&str]) {
        let found = wishes(raw).into_iter().map(|wish| match wish {
            Wish::Roll { expr, label } => {
                label.map_or_else(|| expr.clone(), |label| format!("{label}: {expr}"))
            }
            Wish::Secret { expr, label } => format!("secret {label:?} {expr}"),
            Wish::Reveal { seq } => format!("reveal {seq:?}"),
            Wish::Macro { name, expr } => format!("${name} = {}", expr.unwrap_or_default()),
            Wish::Amend { seq, add, note } => format!("{seq:?} {add:+} {note}"),
            Wish::Mistake { typed, .. } => format!("? {typed}"),
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{raw}");
    }

    #[test]
    fn every_spelling_is_read_in_order() {
        check(
            "Épée! [roll]1d20+5[/roll], then [ROLL=Damage] 2d6*2*3 [/Roll]",
            &["1d20+5", "Damage: 2d6*2*3"],
        );
        check(
            "[dice]d6[/dice][dice=\"to hit\"]d8[/dice] **[roll 2d6[fire]]**",
            &["d6", "to hit: d8", "2d6[fire]"],
        );
        check("[wrap=dice]\n2d6+3\n[/wrap] [wrap=\"dice\" crit=20]d20[/wrap]", &["2d6+3", "d20"]);
        check("[roll]`4d6kh3`[/roll] [roll $attack] [roll][/roll]", &["4d6kh3", "$attack", ""]);
        check("[macro=hit]d20+5[/macro] [macro=$hit][/macro]", &["$hit = d20+5", "$hit = "]);
        check(
            "[amend]+2 forgot\nBless[/amend] [amend=17]−1, bane[/amend]",
            &["None +2 forgot Bless", "Some(17) -1 bane"],
        );
    }

    #[test]
    fn a_secret_is_a_roll_only_if_it_holds_dice() {
        check(
            "[secret=Listen]D20[/secret] [gmroll]3w6[/gmroll]",
            &["secret Some(\"Listen\") D20", "secret None 3w6"],
        );
        check(
            "[reveal]17[/reveal] [reveal=#17][/reveal] [reveal][/reveal]",
            &["reveal Some(17)", "reveal Some(17)", "reveal None"],
        );
        check("[secret]The duke has 2 sons.[/secret] [reveal]He did it.[/reveal] [secrets]", &[]);
    }

    #[test]
    fn quotes_and_code_do_not_roll() {
        for around in [
            "> @",
            "> said\n@",
            "- > @",
            "`@`",
            "`` ` @ ``",
            "```\n@\n```",
            "~~~text\n@\n~~~",
            "    @",
            "[code]@[/code]",
            "[quote=\"bo, post:3, topic:41\"]\n@\n[/quote]",
            "[QUOTE][quote]a[/quote]@[/QUOTE]",
            "[quote][quote]@[/quote]",
            "<blockquote>@</blockquote>",
            "<pre><code>@</code></pre>",
            "<aside class=quote>@</aside>",
            "<!--@-->",
            r"\[code\]@\[/code\]",
        ] {
            check(&format!("{}\n\n[roll]d8[/roll]", around.replace('@', "[roll]d6[/roll]")), &["d8"]);
            for inside in [r"\[roll\]d6\[/roll\]", "[rol]d6[/roll]"] {
                check(&around.replace('@', inside), &[]);
            }
        }
        check(r"\[roll]d6[/roll] \[roll 2d6] \[roll]d6\[/roll]", &[]);
        check("`[quote]` [roll]d6[/roll] `[/quote]`", &["d6"]);
        check("[quote] [roll]d6[/roll] <code> [roll]d8[/roll]", &["d6"]);
    }

    #[test]
    fn prose_is_left_alone_and_a_slip_is_answered() {
        check(
            "[roll call] [rolling]1[/rolling] [dice](https://d20.example) [roll 20](https://a.example)",
            &[],
        );
        check("[wrap=right]2d6[/wrap] Use the [roll] tag: [roll]d6[/roll]", &["d6"]);
        check("[roll]1d20\n[roll=2d6] [dice]d4[/dice]", &["? [roll]", "? [roll=2d6]", "d4"]);
        check("[amend]+2[/amend] [macro]d6[/macro]", &["? [amend]+2[/amend]", "? [macro]d6[/macro]"]);
        check(&"[roll d6]".repeat(60), &[&["d6"; MOST_TAGS][..], &["? the rest"]].concat());
    }

    /// Text as the rich editor stores it, but for the `_` inside a word, which it leaves alone.
    fn escaped(typed: &str) -> String {
        typed
            .chars()
            .flat_map(|sign| "`*\\~[]_".contains(sign).then_some('\\').into_iter().chain([sign]))
            .collect()
    }

    #[test]
    fn every_tag_is_read_through_the_rich_editors_escapes() {
        for (raw, expected) in [
            (r"\[roll\]1d20+5\[/roll\]", "1d20+5"),
            (r"\[roll=Axe\]2d6\*2\[/roll\]", "Axe: 2d6*2"),
            (r"\[dice=\~ \_a\_ \\\]d8\[/dice\]", r"~ _a_ \: d8"),
            (r"\[roll 2d6\]", "2d6"),
            ("\\[roll\u{a0}2d6\\[fire\\]\\](for Bo)", "2d6[fire]"),
            (r"[wrap=dice]2d6\*2[/wrap]", "2d6*2"),
            // Typing the opening makes a wrap, so a typed closing lands inside it.
            ("[wrap=dice]\n\\-1+d6\\[/wrap\\]\n\n[/wrap]\n\n", "-1+d6"),
            (r"\[macro=hit\]8d6c\[5..6\]\[/macro\]", "$hit = 8d6c[5..6]"),
            (r"\[amend=17\]+2 \*Bless\*\[/amend\]", "Some(17) +2 *Bless*"),
            // Two stars become italics as they are typed, and are written back as stars.
            (r"\[roll\]2d6*2*3\[/roll\]", "2d6*2*3"),
            (r"**\[roll\]`2d6*2`\[/roll\]**", "2d6*2"),
            (r"| \[roll\]d6r\[1\|2\]<br>d8\[/roll\] |", "d6r[1|2]\nd8"),
            (r#"\[roll\]d6S^\[4…5\]{"well…"}\[/roll\]"#, r#"d6S^[4..5]{"well…"}"#),
            (r"\[roll\]1d20±1; 4dF←2 # ±1 ← me\[/roll\]", "1d20+-1; 4dF<-2 # ±1 ← me"),
        ] {
            check(raw, &[expected]);
        }
        check(r"\[roll\]d6*2\[/roll\] \[roll\]d8*3\[/roll\]", &["d6*2", "d8*3"]);
    }

    #[test]
    fn what_seems_to_be_a_tag_gets_one_answer() {
        for (raw, typed) in [
            ("[rol]1d20[/rol]", "[rol]"),
            ("[rol]$hit[/rol]", "[/rol]"),
            ("[rolll]1d20[/roll]", "[rolll]"),
            ("[ roll ]1d20[ /roll ]", "[ roll ]"),
            ("[Roll: 2d6+1]", "[Roll: 2d6+1]"),
            ("[roll1d20]", "[roll1d20]"),
            ("[roll 1d20", "[roll 1d20"),
            ("[roll]Axe 1d20", "[roll]"),
            ("[roll]1d20[\\roll]", "[roll]"),
            ("[roll]1d20[/dice]", "[roll]"),
            ("[roll Axe]1d20[/roll]", "[/roll]"),
            ("roll]1d20[/roll]", "[/roll]"),
            ("(roll)1d20(/roll)", "(roll)"),
            ("<dice>d%</dice>", "<dice>"),
            ("［roll］4dF［/roll］", "［roll］"),
            (r"\[**roll**\]1d20\[/roll\]", "[**roll**]"),
            (r"\\\[roll\\\]1d20\\\[/roll\\\]", r"[roll\]"),
            ("[macro hit]d20[/macro]", "[/macro]"),
            ("[amend 17]+2 Bless[/amend]", "[/amend]"),
        ] {
            check(&format!("{raw}\n\n[roll]d8[/roll]"), &[&format!("? {typed}"), "d8"]);
        }
        check("[roll d6][/roll] [roll d8] [roll Axe]d4[/roll]", &["d6", "d8", "? [/roll]"]);
        check(
            "[poll]\n* d6\n[/poll] (roll 1d20 for me) [nice] dice, [roll d20](https://a.example) [/wrap]",
            &[],
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_post_panics(raw in r"(\[|\]|\[/|roll|dice|amend|quote|wrap|=| |é|`|\n|> |<!--|-->|1|d6|\\|［|］|…){0,40}") {
            prop_assert!(wishes(&raw).len() <= raw.matches(OPENERS).count());
        }

        #[test]
        fn both_editors_give_the_same_wishes(
            typed in r"a(\[(roll|dice=a_|macro=b|amend)\]|\[/(roll|dice|macro|amend)\]|\[roll d6\]|\[|\]|2d6|\+1 |\*|~|_|é){0,20}",
        ) {
            prop_assert_eq!(wishes(&escaped(&typed)), wishes(&typed));
        }
    }
}
