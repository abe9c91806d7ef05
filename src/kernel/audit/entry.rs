//! One event read from JSON, once its readable fields are known to agree with its signed bytes.

use super::Error;
use super::json::{self, Object, not_json};
use crate::kernel::{Command, Event, RULES_VERSION, Rendering, SessionCommand, Violation};
use crate::proof::Hash;
use crate::proof::encoding::b64;

/// Every field of an event's JSON. One that is added later must stay off this list if older exports lack it.
const FIELDS: [&str; 11] = [
    "seq",
    "time",
    "tick",
    "actor",
    "key",
    "request_hash",
    "command",
    "draw",
    "witnessed",
    "signed",
    "outcomes",
];

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub event: Event,
    pub leaf: Hash,
    /// The fields of its JSON that this release does not know, and so did not check.
    pub unchecked: Vec<String>,
}

impl Entry {
    pub fn from_raw(raw: &[u8]) -> Result<Self, Violation> {
        let event = Event::decode(raw).map_err(|error| Violation::new(error.to_string()))?;
        Ok(Self { event, leaf: Hash::of_leaf(raw), unchecked: Vec::new() })
    }

    pub fn from_json(text: &[u8]) -> Result<Self, Violation> {
        match Self::from_untouched(text) {
            Some(entry) => Ok(entry),
            None => Self::from_fields(&Object::parse(text).map_err(not_json)?),
        }
    }

    pub(super) fn from_fields(found: &Object) -> Result<Self, Violation> {
        let raw = raw_of(found).ok_or_else(|| Violation::new("its `raw` is missing, or is not base64"));
        let entry = Self::from_raw(&raw?)?;
        // `raw` agrees with itself, and another copy of it would only take memory.
        let expected = Rendering::new(&entry.event, &[]);
        let mut unchecked = json::compare("", "its `raw` bytes say", &FIELDS, &expected, found)?;
        unchecked.retain(|name| name != "raw");
        Ok(Self { unchecked, ..entry })
    }

    /// Refuses the opening of a log that is played by later rules than this release knows.
    pub fn require_known_rules(&self) -> Result<(), Error> {
        match &self.event.command {
            Command::Session(SessionCommand::OpenSession(opening)) if opening.rules > RULES_VERSION => {
                Err(Error::Unreadable(format!(
                    "the log is played by rules version {}, and this release knows {RULES_VERSION}; use a newer one",
                    opening.rules
                )))
            }
            _ => Ok(()),
        }
    }

    /// Gives no verdict on an event that cannot be decoded, since it may be a later release's.
    pub fn require_decodable(text: &[u8]) -> Result<(), Error> {
        let event = Object::parse(text).unwrap_or_default();
        undecodable_leaf(&event)
            .map_or(Ok(()), |_| Err(Error::undecodable(event.integer("seq").unwrap_or_default())))
    }

    /// Reads a line that is byte for byte what the server would write, without parsing it. Nearly all are.
    pub(super) fn from_untouched(line: &[u8]) -> Option<Self> {
        const END: &str = "\"}";
        let fields = str::from_utf8(line).ok()?.strip_suffix(END)?;
        let (start, raw) = fields.split_at(fields.rfind('"')? + 1);
        // Only one text decodes to these bytes, so `raw` need not be written again.
        let entry = Self::from_raw(&b64::decode(raw)?).ok()?;
        json::is_written_as(&Rendering::new(&entry.event, &[]), &[start, END].concat().into_bytes())
            .then_some(entry)
    }
}

/// The leaf of an event whose bytes this release cannot decode. If it is signed, it may be a later release's.
pub(super) fn undecodable_leaf(event: &Object) -> Option<Hash> {
    raw_of(event).filter(|raw| Event::decode(raw).is_err()).map(|raw| Hash::of_leaf(&raw))
}

pub(super) fn raw_of(event: &Object) -> Option<Vec<u8>> {
    b64::decode(&event.string("raw")?)
}
