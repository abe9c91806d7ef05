//! Sending a command.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Markup;
use crate::kernel::audit::Receipt;
use crate::kernel::game::{Notice, Secret};
use crate::kernel::{Command, Conditions, Submission};

/// Describes a command's body. Reading one is [`Submission`]'s job.
pub struct CommandBody;

#[cfg(not(target_family = "wasm"))]
impl JsonSchema for CommandBody {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "CommandBody".into()
    }

    /// One flat choice of every game's requests, each with the shared fields. Code generators read that best.
    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let shared = Conditions::json_schema(generator).remove("properties");
        let shared = shared.as_ref().and_then(Value::as_object);
        let mut choices = Submission::schemas(generator);
        for choice in &mut choices {
            if let Some(Value::Object(properties)) = choice.get_mut("properties") {
                properties.extend(shared.cloned().unwrap_or_default());
            }
        }
        schemars::json_schema!({ "description": "A command, told apart by its `type`.", "oneOf": choices })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandQuery {
    /// Adds `post` to the receipt, in this markup.
    pub post: Option<Markup>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum CommandReply<R = Receipt> {
    Logged(Logged<R>),
    DryRun(DryRun),
}

/// The receipt of a command that was logged, now or by an earlier request with the same idempotency key.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CommandReceipt")]
pub struct Logged<R = Receipt> {
    #[serde(flatten)]
    pub receipt: R,
    #[serde(flatten)]
    pub issued: Issued,
    /// After `play` in a hidden match: the key that opens this one move, so that its sender can check what was logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_key: Option<Secret>,
    /// If the query asked for it: the event and its notices, ready for a forum. Nothing signs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<String>,
    /// Sent as a header, so that a retry's body is the same receipt.
    #[serde(skip)]
    pub repeated: bool,
}

/// The secrets that a command replaced. They are no part of its receipt, and `GET …/events/{seq}` leaves them out.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Issued {
    /// After `replace_token`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// After `replace_invite` or `remove_player`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invite: Option<String>,
    /// After `replace_invite` or `remove_player`, in a private session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_token: Option<String>,
}

/// The command would have been accepted. Nothing was drawn or logged.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DryRun {
    /// Always true.
    pub dry_run: bool,
    /// The command as it would be logged.
    #[schemars(with = "Command")]
    pub command: Value,
    pub notices: Vec<Notice>,
}
