//! JSON that the log holds without knowing its shape: options, arguments and results.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Both keep an event within what any reader of receipts takes.
const MAX_DEPTH: usize = 32;
const MAX_FIELDS: usize = 1000;

/// A value in the canonical form of RFC 8785. It is a string in postcard, and the value itself in JSON.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct Json(String);

impl Json {
    /// The error says which limit `what` is over.
    pub fn new(what: &str, value: &Value, max_bytes: usize) -> Result<Self, String> {
        if !fits(value, MAX_DEPTH) {
            return Err(format!(
                "{what} may be {MAX_DEPTH} levels deep, with {MAX_FIELDS} fields in an object"
            ));
        }
        let text =
            serde_json_canonicalizer::to_vec(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let text = text.filter(|text| text.len() <= max_bytes);
        text.map(Self).ok_or_else(|| format!("{what} may take {} KiB at most as JSON", max_bytes >> 10))
    }

    pub fn parse(what: &str, text: &str, max_bytes: usize) -> Result<Self, String> {
        let value = serde_json::from_slice(text.as_bytes());
        Self::new(what, &value.map_err(|error| format!("{what} cannot be read as JSON: {error}"))?, max_bytes)
    }

    /// For one from a log, which may hold any text.
    pub fn check(&self, what: &str, max_bytes: usize) -> Result<(), String> {
        let is_canonical = self.0.len() <= max_bytes && Self::parse(what, &self.0, max_bytes)? == *self;
        is_canonical.then_some(()).ok_or_else(|| format!("{what} is too long, or not canonical JSON"))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// What a game is given for options or arguments.
    pub fn text_or_empty(json: Option<&Self>) -> &str {
        json.map_or("{}", Self::text)
    }
}

fn fits(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
        Value::Object(fields) => {
            depth > 0 && fields.len() <= MAX_FIELDS && fields.values().all(|field| fits(field, depth - 1))
        }
        _ => true,
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_value = serializer.is_human_readable() && self.0.len() <= super::limits::MAX_OPTIONS_BYTES;
        let value = is_value.then(|| serde_json::from_slice::<Value>(self.0.as_bytes()).ok()).flatten();
        match value.filter(|value| fits(value, MAX_DEPTH)) {
            Some(value) => value.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Self::new("it", &Value::deserialize(deserializer)?, usize::MAX).map_err(serde::de::Error::custom)
        } else {
            String::deserialize(deserializer).map(Self)
        }
    }
}

impl JsonSchema for Json {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        Value::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Value::json_schema(generator)
    }
}
