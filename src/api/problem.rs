//! Every error that the server answers with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::kernel::game::{Class, Reason, Refusal};
use crate::proof::encoding::excerpt::{MAX_MESSAGE_CHARS, shorten};

/// Room for the longest dice expression, in UTF-8. A longer fact only repeats what the caller sent.
const MAX_FACT_BYTES: usize = 32_000;

/// An RFC 9457 problem document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{detail} ({code})")]
#[non_exhaustive]
pub struct Problem {
    /// The HTTP status.
    pub status: u16,
    /// A stable name for the cause, such as `tile_occupied`.
    pub code: String,
    /// What went wrong and what to do, for people.
    pub detail: String,
    /// What this cause adds, such as `x` and `y`, `position`, `seq` or `retry_after` (in seconds).
    #[serde(flatten)]
    pub(crate) facts: Box<Map<String, Value>>,
}

impl Problem {
    /// One of the fields that this cause adds, such as `x`, `position` or `seq`.
    pub fn fact(&self, name: &str) -> Option<&Value> {
        self.facts.get(name)
    }

    pub(crate) fn new(status: u16, code: &str, detail: impl Into<String>) -> Self {
        Self {
            status,
            code: code.to_owned(),
            detail: shorten(&detail.into(), MAX_MESSAGE_CHARS),
            facts: Box::default(),
        }
    }

    pub(crate) fn invalid_request(detail: impl Into<String>) -> Self {
        Self::new(400, "invalid_request", detail)
    }

    pub(crate) fn unauthorized(detail: impl Into<String>) -> Self {
        Self::new(401, "unauthorized", detail)
    }

    /// The same for a private session as for none, so that its id tells a stranger nothing.
    pub(crate) fn no_session() -> Self {
        Self::new(404, "no_session", "there is no such session here; if it is private, send your token")
    }

    pub(crate) fn rate_limited(detail: impl Into<String>, seconds: u64) -> Self {
        Self::new(429, "rate_limited", detail).retry_in(seconds)
    }

    /// A fault of ours. The cause goes to the server's log, not to the caller.
    pub(crate) fn internal() -> Self {
        Self::new(500, "internal_error", "the server met a fault of its own; its log has the cause")
    }

    pub(crate) fn overloaded(detail: impl Into<String>) -> Self {
        Self::new(503, "overloaded", detail).retry_in(1)
    }

    pub(crate) fn with(mut self, fact: &str, value: impl Serialize) -> Self {
        self.facts.insert(fact.into(), serde_json::json!(value));
        self
    }

    pub(crate) fn retry_in(self, seconds: u64) -> Self {
        self.with("retry_after", seconds.max(1))
    }

    /// How many seconds to wait before sending the same request again, if that can help.
    pub fn retry_after(&self) -> Option<u64> {
        self.facts.get("retry_after")?.as_u64()
    }
}

impl From<Refusal> for Problem {
    fn from(Refusal { class, code, detail, mut facts }: Refusal) -> Self {
        let status = match class {
            Class::Malformed => 400,
            Class::Forbidden => 403,
            Class::Rules => 409,
            Class::Unreadable => 422,
            Class::Unavailable => 503,
        };
        for fact in facts.values_mut() {
            if let Value::String(text) = fact
                && text.len() > MAX_FACT_BYTES
            {
                *text = shorten(text, MAX_MESSAGE_CHARS);
            }
        }
        let problem = Self { facts, ..Self::new(status, &code, detail) };
        if class == Class::Unavailable { problem.retry_in(1) } else { problem }
    }
}

impl<R: Reason> From<R> for Problem {
    fn from(reason: R) -> Self {
        Refusal::from(reason).into()
    }
}
