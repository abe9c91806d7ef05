//! Compares the JSON that a reader sees with the JSON that the signed bytes give.
//!
//! Values stay text, and are opened one level at a time, because a tree of them can take a hundred times the memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io, iter};

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Number;
use serde_json::value::RawValue;

use crate::kernel::Violation;
use crate::proof::encoding::excerpt::{MAX_MESSAGE_CHARS, shorten, write_json};

/// Far more than any of our objects has.
const MAX_FIELDS: usize = 1000;
const MAX_NAME_CHARS: usize = 100;
/// The null fields of the most custom dice that one roll can name.
const MAX_NULL_BYTES: usize = 16 << 20;

/// The fields of one JSON object.
#[derive(Default)]
pub(super) struct Object<'a>(BTreeMap<Cow<'a, str>, &'a RawValue>);

impl<'a> Object<'a> {
    /// Refuses an object that has a field twice, since readers disagree on which one counts. Any JSON that is not an
    /// object has no fields.
    pub fn parse(text: &'a [u8]) -> serde_json::Result<Self> {
        if text.trim_ascii_start().starts_with(b"{") {
            serde_json::from_slice(text)
        } else {
            serde_json::from_slice(text).map(|IgnoredAny| Self::default())
        }
    }

    /// The value's JSON. A missing field and a null are the same, since tools that save JSON swap them.
    pub fn text(&self, name: &str) -> &'a str {
        self.0.get(name).map_or("null", |value| value.get())
    }

    pub fn has(&self, name: &str) -> bool {
        self.text(name) != "null"
    }

    pub fn string(&self, name: &str) -> Option<Cow<'a, str>> {
        string_in(self.text(name))
    }

    pub fn integer(&self, name: &str) -> Option<u64> {
        self.text(name).parse().ok()
    }

    pub fn other_fields(&self, known: &[&str]) -> Vec<String> {
        let others = self.0.keys().filter(|name| !known.contains(&name.as_ref()));
        others.map(|name| shorten(name, MAX_NAME_CHARS)).collect()
    }
}

pub(super) fn not_json(error: serde_json::Error) -> Violation {
    Violation::new(format!("it is not valid JSON: {error}"))
}

/// Whether `text` is byte for byte what the server would write for `value`.
pub(super) fn is_written_as(value: &impl Serialize, text: &[u8]) -> bool {
    struct Unmatched<'a>(&'a [u8]);

    impl io::Write for Unmatched<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut rest = Unmatched(text);
    serde_json::to_writer(&mut rest, value).is_ok() && rest.0.is_empty()
}

/// Requires the `known` fields of two objects to agree exactly, and gives the names of `found`'s other fields.
/// A later release may add fields at this level, and nowhere deeper.
pub(super) fn compare(
    prefix: &str,
    source: &str,
    known: &[&str],
    expected: &impl Serialize,
    found: &Object,
) -> Result<Vec<String>, Violation> {
    // A few bytes can stand for far more JSON. A true copy is shorter only by the nulls that a tool has dropped.
    let found_bytes: usize = known.iter().map(|name| found.text(name).len()).sum();
    let mut buffer =
        io::Cursor::new(vec![0; found_bytes + MAX_NULL_BYTES.min(3 * found_bytes + 4096)].into_boxed_slice());
    write_json(&mut buffer, expected)
        .map_err(|_| Violation::new(format!("its JSON leaves out most of what {source}")))?;
    let expected = Object::parse(&buffer.get_ref()[..buffer.position() as usize]).map_err(not_json)?;
    for name in known {
        if let Some(difference) = first_difference(expected.text(name), found.text(name)).map_err(not_json)? {
            let cause = if difference.seems_in_accents() { REWRITTEN_ACCENTS } else { "" };
            return Err(Violation::differs(
                format!("its `{prefix}{name}{}` is not what {source}{cause}", difference.path),
                shorten(difference.expected, MAX_MESSAGE_CHARS),
                shorten(difference.found, MAX_MESSAGE_CHARS),
            ));
        }
    }
    Ok(found.other_fields(known))
}

const REWRITTEN_ACCENTS: &str = "; the two may look the same, because its accents were decomposed or composed on the \
    way (Unicode normalization), so get the file again as the server gave it";

struct Difference<'a> {
    path: String,
    expected: &'a str,
    found: &'a str,
}

impl Difference<'_> {
    /// Whether one text has combining marks where the other has accented letters. To be sure would take tables that
    /// are too large for the WebAssembly core, and the verdict is the same either way.
    fn seems_in_accents(&self) -> bool {
        let is_mark =
            |sign: &char| matches!(u32::from(*sign), 0x300..=0x36f | 0x1160..=0x11ff | 0x3099 | 0x309a);
        let Some((ours, theirs)) = string_in(self.expected).zip(string_in(self.found)) else { return false };
        let [letters, others] = [&ours, &theirs].map(|text| text.chars().filter(|sign| !is_mark(sign)));
        ours.chars().count() != theirs.chars().count()
            && letters.clone().count() == others.clone().count()
            && letters.zip(others).all(|(one, other)| one == other || !one.is_ascii() || !other.is_ascii())
    }

    fn within(self, step: String) -> Self {
        Self { path: step + &self.path, ..self }
    }
}

/// Each text is one valid JSON value. The search goes no deeper than `expected` does.
fn first_difference<'a>(expected: &'a str, found: &'a str) -> serde_json::Result<Option<Difference<'a>>> {
    let is_same = match (expected.as_bytes(), found.as_bytes()) {
        (ours, theirs) if ours == theirs => true,
        (ours @ [b'{', ..], theirs @ [b'{', ..]) => {
            let (ours, theirs) = (Object::parse(ours)?, Object::parse(theirs)?);
            for name in ours.0.keys().chain(theirs.0.keys().filter(|name| !ours.0.contains_key(*name))) {
                if let Some(inner) = first_difference(ours.text(name), theirs.text(name))? {
                    return Ok(Some(inner.within(format!(".{}", shorten(name, MAX_NAME_CHARS)))));
                }
            }
            true
        }
        ([b'[', ..], [b'[', ..]) if items(expected).count() == items(found).count() => {
            for (index, (ours, theirs)) in items(expected).zip(items(found)).enumerate() {
                if let Some(inner) = first_difference(ours, theirs)? {
                    return Ok(Some(inner.within(format!("[{index}]"))));
                }
            }
            true
        }
        ([b'"', ..], [b'"', ..]) => string_in(expected) == string_in(found),
        (_, [b'-' | b'0'..=b'9', ..]) => is_same_number(expected, found),
        _ => false,
    };
    Ok((!is_same).then(|| Difference { path: String::new(), expected, found }))
}

/// Tools that save JSON may write 3 as 3.0, and 1e-7 as 1e-07.
fn is_same_number(expected: &str, found: &str) -> bool {
    let float = |text: &str| text.parse::<Number>().ok().filter(Number::is_f64)?.as_f64();
    float(found).is_some_and(|found| {
        float(expected) == Some(found) || (found.fract() == 0.0 && expected.parse() == Ok(found as i128))
    })
}

/// The text of each item of a valid JSON array.
fn items(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let list = rest.trim_start().strip_prefix(['[', ','])?;
        let mut values = serde_json::Deserializer::from_str(list).into_iter::<&RawValue>();
        let item = values.next()?.ok()?;
        rest = &list[values.byte_offset()..];
        Some(item.get())
    })
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

fn string_in(json: &str) -> Option<Cow<'_, str>> {
    serde_json::from_str(json).ok().map(|Text(text)| text)
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((Text(name), value)) = entries.next_entry()? {
            if self.0.contains_key(&name) {
                let name = shorten(&name, MAX_NAME_CHARS);
                return Err(de::Error::custom(format_args!("the field `{name}` appears twice")));
            }
            if self.0.len() == MAX_FIELDS {
                return Err(de::Error::custom(format_args!("an object has over {MAX_FIELDS} fields")));
            }
            self.0.insert(name, value);
        }
        Ok(self)
    }
}
