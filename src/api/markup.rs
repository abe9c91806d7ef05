//! A forum's or a chat's markup, written so that nothing in a user's text can act.

use schemars::JsonSchema;
use serde::Deserialize;

use super::one_line;

/// It shows as nothing, and splits what a forum would take for a mention, an emoji or an address.
const WORD_JOINER: char = '\u{2060}';

/// The language of a ready-made post.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    Markdown,
    Bbcode,
    Html,
    Text,
}

impl Markup {
    /// A user's words, on one line, with no markup, mention or link that works.
    pub fn inert(self, text: &str) -> String {
        let text = one_line(text);
        match self {
            Self::Markdown if text.chars().all(|sign| sign.is_alphanumeric() || " ,'".contains(sign)) => text,
            // Backslashes would not do: forums look for mentions and addresses after they have removed them.
            Self::Markdown => self.code(&text),
            Self::Bbcode => without_tags(&unlinked(&text)),
            Self::Html => format!("<bdi>{}</bdi>", html_escaped(&unlinked(&text))),
            Self::Text => unlinked(&text),
        }
    }

    /// Like [`Markup::inert`], for an expression or its dice: in a fixed-width font, where there is one.
    pub fn code(self, text: &str) -> String {
        let text = one_line(text);
        match self {
            Self::Markdown if text.is_empty() => text,
            // Dialects disagree on longer fences, and on whether a backslash can escape the closing one.
            Self::Markdown => {
                format!("`{}{}`", text.replace('`', "ˋ"), if text.ends_with('\\') { " " } else { "" })
            }
            Self::Html => format!("<code>{}</code>", html_escaped(&unlinked(&text))),
            Self::Bbcode | Self::Text => self.inert(&text),
        }
    }

    /// A link with our own `words`.
    pub fn link(self, words: &str, url: &str) -> String {
        match self {
            Self::Markdown => format!("[{words}]({})", url.replace('(', "%28").replace(')', "%29")),
            Self::Bbcode if url.contains(['[', ']']) => format!("[url=\"{url}\"]{words}[/url]"),
            Self::Bbcode => format!("[url={url}]{words}[/url]"),
            Self::Html => format!("<a href=\"{}\">{words}</a>", html_escaped(url)),
            Self::Text => format!("{words}: {url}"),
        }
    }

    /// A user's name, in bold.
    pub(super) fn name(self, name: &str) -> String {
        let name = self.inert(name);
        match self {
            _ if name.is_empty() => name,
            Self::Markdown => format!("**{name}**"),
            Self::Bbcode => format!("[b]{name}[/b]"),
            Self::Html => format!("<b>{name}</b>"),
            Self::Text => name,
        }
    }
}

/// Each character, with the one after it.
fn pairs(text: &str) -> impl Iterator<Item = (char, char)> {
    text.chars().zip(text.chars().skip(1).chain([' ']))
}

fn unlinked(text: &str) -> String {
    let joined = |(sign, next): (char, char)| {
        let acts = match sign {
            '@' | '#' => next.is_alphanumeric() || "_&!\"[".contains(next),
            ':' => next != ' ',
            '.' => next.is_alphanumeric(),
            _ => false,
        };
        std::iter::once(sign).chain(acts.then_some(WORD_JOINER))
    };
    pairs(text).flat_map(joined).collect()
}

/// BBCode has no escape, so a bracket that could open a tag becomes its full-width twin. Those of dice stay.
fn without_tags(text: &str) -> String {
    let opens_tag = |sign, next: char| sign == '[' && !next.is_ascii_digit() && !"(<>=-".contains(next);
    pairs(text).map(|(sign, next)| if opens_tag(sign, next) { '［' } else { sign }).collect()
}

fn html_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(all(test, feature = "server"))]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn each_markup_disarms_what_would_act_in_it() {
        for (markup, text, expected) in [
            (Markup::Markdown, "Mira's axe", "Mira's axe"),
            (Markup::Markdown, "wake up @here", "`wake up @here`"),
            (Markup::Markdown, "a`\n# b\\", "`aˋ # b\\ `"),
            (Markup::Bbcode, "[/b][url=x]y[ b]", "［/b]［url=x]y［ b]"),
            (Markup::Bbcode, "1d20+5: [12]+5 = 17", "1d20+5: [12]+5 = 17"),
            (Markup::Html, "<i a=\"b\">&lt;", "<bdi>&lt;i a=&quot;b&quot;&gt;&amp;lt;</bdi>"),
            (Markup::Text, "@all http://a.example :x:", "@·all http:·//a.·example :·x:"),
            (Markup::Text, "a\r\nb\u{2028}c\u{202e}d\u{2067}e\u{200f}", "a  b cde"),
        ] {
            assert_eq!(markup.inert(text).replace(WORD_JOINER, "·"), expected, "{markup:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn a_markdown_parser_finds_only_text(text in "[ -~\n\t`*_\\\\]{0,24}") {
            let line = format!("{} and {}", Markup::Markdown.inert(&text), Markup::Markdown.code(&text));
            for event in Parser::new_ext(&line, Options::all()) {
                match event {
                    Event::Text(text) => prop_assert!(!text.contains(['@', ':', '.', '[', '<'])),
                    Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{line} gives {other:?}"),
                }
            }
        }
    }
}
