//! The answer to an accepted command.

use std::io::Read;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::Object;
use super::text::read_saved;
use super::{Error, Fault, VerifierKey, export};
use crate::dice::Roll;
use crate::kernel::game::{Notice, Secret, Witnessed};
use crate::kernel::{Rendering, Violation, credentials_in};
use crate::proof::Hash;

/// Apart from its event and its roll, a receipt holds only a proof, notes and notices.
const MAX_EVIDENCE_BYTES: usize = 4 << 20;

const FIELDS: [&str; 10] = [
    "event",
    "proof",
    "checkpoint",
    "key",
    "url",
    "commitment",
    "next_commitment",
    "notices",
    "roll",
    "witnessed",
];

/// One event, with proof that it is in the signed log. It verifies offline with the server's public key alone.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    #[schemars(with = "Rendering<'static>")]
    pub(crate) event: Box<RawValue>,
    /// The siblings on the way from the event's leaf to the checkpoint's root.
    pub(crate) proof: Vec<Hash>,
    /// A signed note: the origin, the log's size and its root.
    pub(crate) checkpoint: String,
    /// The server's verifier key, to compare with the one that you trust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) key: Option<String>,
    /// The event's page.
    pub(crate) url: String,
    /// The signed commitment to the link, if the event drew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) commitment: Option<String>,
    /// The signed commitment to the actor's next chain, if the event brought one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) next_commitment: Option<String>,
    /// How the request was read. Only the first reply has these, and nothing signs them.
    #[serde(default)]
    pub(crate) notices: Vec<Notice>,
    /// Every die of a roll. It is not logged: a verifier rolls again and compares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Roll>")]
    pub(crate) roll: Option<Box<RawValue>>,
    /// Who witnessed the draw, if it had witnesses. The event's `raw` holds all that proves it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Witnessed>")]
    pub(crate) witnessed: Option<Box<RawValue>>,
    /// It comes beside the receipt of a hidden move, and is left out when the receipt is saved.
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub(crate) move_key: Option<Secret>,
    #[serde(skip)]
    pub(super) unknown_fields: Vec<String>,
    /// The fields of the saved file that hold a credential, and what each one is.
    #[serde(skip)]
    pub(crate) credentials: Vec<(String, &'static str)>,
}

impl Receipt {
    /// Reads a saved receipt. It may have been saved again with other spacing, field order or encoding.
    pub fn read(saved: impl Read) -> Result<Self, Error> {
        Self::from_text(read_saved(saved)?)
    }

    pub(super) fn from_text(text: String) -> Result<Self, Error> {
        let receipt = Self::parse(&text)?;
        // The receipt has its own copy, and decoding the event needs the room.
        drop(text);
        receipt.require_decodable().map(|()| receipt)
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let malformed = |seq, cause: &dyn std::fmt::Display| Fault {
            seq,
            ..Fault::of_log(Violation::new(format!("its receipt is malformed: {cause}")))
        };
        let fields = Object::parse(text.as_bytes()).map_err(|error| match error.is_eof() {
            _ if error.is_data() => malformed(None, &error).into(),
            _ if text.contains(export::FORMAT) => {
                Error::unreadable("this is an export; `astragal audit` checks it")
            }
            _ if text.trim().is_empty() => Error::unreadable("it is empty"),
            true => Error::unreadable("it is cut: the JSON stops before it is complete"),
            false => Error::unreadable(&format!("it is not a receipt, which is JSON: {error}")),
        })?;
        if !fields.text("event").starts_with('{') {
            return Err(match fields.string("detail") {
                Some(detail) => {
                    Error::unreadable(&format!("this is an error reply, not a receipt: {detail}"))
                }
                None => Error::unreadable("it is not a receipt: it has no `event`"),
            });
        }
        let seq = || Object::parse(fields.text("event").as_bytes()).ok()?.integer("seq");
        if text.len() - fields.text("event").len() > fields.text("roll").len() + MAX_EVIDENCE_BYTES {
            return Err(Error::unreadable(
                "it is not a receipt: it holds far more than an event and its proof",
            ));
        }
        let receipt: Self = serde_json::from_str(text).map_err(|error| malformed(seq(), &error))?;
        let unknown_fields = fields.other_fields(&FIELDS);
        let credential = |name: &str| Some((name.to_owned(), credentials_in(fields.text(name)).next()?.1));
        let move_key =
            receipt.move_key.map(|_| ("move_key".to_owned(), "the key that opens this hidden move"));
        let credentials = unknown_fields
            .iter()
            .map(String::as_str)
            .chain(["url"])
            .filter_map(credential)
            .chain(move_key)
            .collect();
        Ok(Self { unknown_fields, credentials, ..receipt })
    }

    pub(super) fn event_fields(&self) -> Object<'_> {
        Object::parse(self.event.get().as_bytes()).unwrap_or_default()
    }

    /// The event as JSON. Trust it only once [`Receipt::verify`] has passed.
    pub fn event(&self) -> Value {
        serde_json::from_str(self.event.get()).unwrap_or_default()
    }

    /// The address of the event's page.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The signed checkpoint that covers the event.
    pub fn checkpoint(&self) -> &str {
        &self.checkpoint
    }

    /// How the server read the request. Nothing signs these.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The key that the receipt itself names. Anyone can make a receipt that verifies with its own key, so prefer
    /// one that you had before.
    pub fn named_key(&self) -> Result<Option<VerifierKey>, Fault> {
        let key = self.key.as_deref().map(str::parse).transpose();
        key.map_err(|error| self.fault(Violation::new(format!("its receipt's `key` is {error}"))))
    }
}
