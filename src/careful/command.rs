//! A command with all that must stay the same when it is sent again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Error;
use super::reading::Reading;
use super::terms::Terms;
use crate::games::matches::Matches;
use crate::kernel::game::{Actor, Context, Game};
use crate::kernel::{self, Event, RetrySecret, SessionCommand, Submission, Violation};
use crate::proof::WitnessKey;
use crate::proof::encoding::hex::{Digest, hex_bytes};
use crate::proof::encoding::tagged::Sparse;
use crate::proof::fair::Commitment;

/// The fields that every game logs as they were sent. Others may be resolved, as text is into a spellbook.
const VERBATIM: [&str; 19] = [
    "type", "player", "seq", "seal", "x", "y", "x1", "y1", "x2", "y2", "kind", "facing", "path", "ticks",
    "track", "edit", "spell", "level", "team",
];

hex_bytes! {
    /// 128 fresh random bits, which the server does not know.
    pub struct Entropy([u8; 16]);
}

/// One thing to do, at most once. Sending the same `Command` again is a retry: it has the same idempotency key and
/// client seed, so a server gains nothing by pretending to fail.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Command {
    body: Value,
    pub(super) key: String,
    /// Only a key that the caller chose can have been used before, with another seed.
    pub(super) key_was_given: bool,
    /// Shared with its clones. One that was read from storage may have been sent before.
    #[serde(skip)]
    is_unsent: Arc<AtomicBool>,
    entropy: Entropy,
    /// The witnesses that were required when its client seed was chosen, if the caller says.
    #[serde(default)]
    pub(super) required: Option<Vec<WitnessKey>>,
}

impl Command {
    /// A command from its JSON, such as `{"type":"roll","expr":"1d20"}`, with a random key and seed.
    pub fn new(body: Value) -> Self {
        Self {
            body,
            key: const_hex::encode(rand::random::<[u8; 16]>()),
            key_was_given: false,
            is_unsent: Arc::new(true.into()),
            entropy: Entropy(rand::random()),
            required: None,
        }
    }

    pub(super) fn with_entropy(body: Value, key: String, entropy: Entropy) -> Self {
        Self { body, key, key_was_given: true, is_unsent: Arc::default(), entropy, required: None }
    }

    /// Sets the idempotency key: 1 to 255 printable ASCII characters that name this action for ever.
    #[must_use]
    pub fn with_key(self, key: impl AsRef<str>) -> Self {
        // HTTP drops the spaces around a header's value.
        Self { key: key.as_ref().trim().to_owned(), key_was_given: true, ..self }
    }

    /// Sets the client seed, which the server must not have known when it committed to its chain.
    #[must_use]
    pub fn with_client_seed(self, client_seed: impl Into<String>) -> Self {
        self.with_field("client_seed", client_seed.into())
    }

    /// Names the sender's own witness, which brings in the other players' too. Decide this once: if a retry could
    /// change it, a server could fail whenever it disliked a result.
    #[must_use]
    pub fn with_witness(self, key: WitnessKey) -> Self {
        self.with_field("witness", key.to_string())
    }

    /// Says which witnesses the session required when the client seed was chosen. If it requires others by the time
    /// that the command is sent, they may have been picked for that seed, so a random one takes its place.
    #[must_use]
    pub fn with_required(self, keys: impl IntoIterator<Item = WitnessKey>) -> Self {
        Self { required: Some(kernel::in_order(keys.into_iter().collect())), ..self }
    }

    fn with_field(mut self, name: &str, value: String) -> Self {
        if let Some(fields) = self.body.as_object_mut() {
            fields.insert(name.into(), value.into());
        }
        self
    }

    /// Its idempotency key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// For a command that was read, from a caller who knows whether it has ever been sent.
    #[cfg(feature = "unstable-internals")]
    pub(crate) fn with_unsent(self, is_unsent: bool) -> Self {
        Self { is_unsent: Arc::new(is_unsent.into()), ..self }
    }

    /// Notes that it is being sent, and says whether its key cannot have been used until now.
    pub(super) fn note_sending(&self) -> bool {
        !self.key_was_given && self.is_unsent.swap(false, Ordering::Relaxed)
    }

    pub(super) fn fields(&self) -> Result<Map<String, Value>, Error> {
        kernel::check_key(&self.key).map_err(|refusal| Error::Usage(refusal.detail))?;
        let fields = self.body.as_object().cloned();
        fields.ok_or_else(|| {
            Error::Usage(r#"a command is an object, such as {"type":"roll","expr":"1d20"}"#.into())
        })
    }

    /// Whether the caller set this field, such as a precondition.
    pub(super) fn sets(&self, field: &str) -> bool {
        !self.body[field].is_null()
    }

    /// 128 random bits that are the same for one chain and one choice of witnesses, and unrelated for another.
    pub(super) fn seed_for(&self, chain: &Commitment, terms: &Terms) -> String {
        let parts = [&self.entropy.0[..], &chain.anchor.0, &chain.first.to_be_bytes(), &terms.to_bytes()];
        const_hex::encode(&Digest::of(parts.concat()).0[..16])
    }

    /// The secret with which a retry gets the new token, if this command ends the token of `sender`.
    pub(super) fn retry_secret(&self, sender: Actor) -> Option<RetrySecret> {
        let is_own =
            self.body["type"] == "replace_token" && (!self.sets("player") || self.body["player"] == sender);
        is_own.then(|| RetrySecret::from_random(Digest::of([&self.entropy.0[..], b"retry"].concat())))
    }

    /// This command with the idempotency key that the server will log for it.
    pub(super) fn sent_by(self, sender: Actor) -> Result<Self, Error> {
        let Some(secret) = self.retry_secret(sender) else { return Ok(self) };
        Ok(Self { key: secret.bind(&self.key).map_err(|refusal| Error::Usage(refusal.detail))?, ..self })
    }

    /// Requires `event` to be this command, as far as that can be told without the session's state.
    pub(super) fn check_logged_as(&self, event: &Event) -> Result<Reading, Violation> {
        let other = |what: &str, asked: &Value, logged: &Value| {
            Violation::differs(format!("the server logged another {what} than the one sent"), asked, logged)
        };
        let submission = Submission::parse(self.body.to_string().as_bytes(), Some(&self.key), None)?;
        if submission.key != event.key {
            return Err(Violation::new(
                "the server logged another idempotency key or request than the one sent",
            ));
        }
        let logged = as_requested(json!(Sparse(&event.command)));
        if let Some(name) = VERBATIM.iter().find(|name| self.sets(name) && self.body[name] != logged[name]) {
            return Err(other(&format!("`{name}`"), &self.body[name], &logged[name]));
        }
        if let kernel::Command::Session(SessionCommand::RequireWitnesses { keys }) = &event.command {
            let asked = Vec::deserialize(&self.body["keys"]).map(kernel::in_order);
            if !asked.is_ok_and(|asked| asked == *keys) {
                return Err(other("`keys`", &self.body["keys"], &logged["keys"]));
            }
        }
        if let kernel::Command::Matches(command) = &event.command {
            // What a match logs depends on the request alone.
            let rules = Matches::default();
            let asked = rules.resolve_logged(&Context::of(event), submission.request()?)?;
            if asked != *command && !rules.is_earlier_form(&asked, command) {
                return Err(other("command", &json!(Sparse(&asked)), &logged));
            }
        }
        Reading::compare(&submission, event)
    }
}

/// A logged command with its fields where its request had them, for the two that the arena logs in another shape.
fn as_requested(mut logged: Value) -> Value {
    match logged["type"].as_str() {
        Some("start_fight") => logged["level"] = logged["options"]["level"].clone(),
        Some("edit_spellbook") => logged["type"] = "load_spellbook".into(),
        _ => {}
    }
    logged
}
