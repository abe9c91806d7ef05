//! A command as it arrives: its body and headers, read as far as is possible without the session.

use std::sync::LazyLock;

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{AnyGame, GAMES, Key, SessionRequest, Signed};
use crate::kernel::game::{Actor, Refusal};
use crate::proof::WitnessKey;
use crate::proof::encoding::hex::Digest;
use crate::proof::encoding::quoting::Quoting;
use crate::proof::encoding::tagged;
use crate::proof::fair::Link;

pub(super) const MAX_CLIENT_SEED_BYTES: usize = 128;
const MAX_KEY_BYTES: usize = 255;
/// Just reading the fields of a larger body takes too long for it to count as quick.
const MAX_QUICK_BYTES: usize = 8 << 10;
/// Twice what the largest command needs. Once parsed, a value takes many times the memory of its text.
const MAX_JSON_VALUES: usize = 50_000;

/// A request's `type`, and its game unless it is the session's own.
type RequestType = (&'static str, Option<&'static dyn AnyGame>);

pub(super) static REQUEST_TYPES: LazyLock<Vec<RequestType>> = LazyLock::new(|| {
    let of_games =
        GAMES.iter().flat_map(|&game| game.request_names().iter().map(move |&name| (name, Some(game))));
    of_games.chain(tagged::names::<SessionRequest>().iter().map(|&name| (name, None))).collect()
});

/// The fields that may stand beside any command's own.
#[derive(Debug, Clone, JsonSchema)]
pub struct Conditions {
    /// The sender's half of the randomness, up to 128 bytes. Send fresh random bits with every new command.
    pub client_seed: Option<String>,
    /// Refuses the command as `stale` unless this is the sender's next nonce.
    pub nonce: Option<u64>,
    /// Refuses the command as `stale` unless the sender's next link is from the chain with this anchor.
    pub anchor: Option<Link>,
    /// Refuses the command as `stale` unless the log has exactly this many events.
    pub expect_size: Option<u64>,
    /// Refuses the command as `stale` unless the session requires exactly these witnesses.
    pub required: Option<Vec<WitnessKey>>,
    /// The sender's own witness. If the command draws, it and the other players' witnesses that are present take
    /// part. Never change it in a retry.
    pub witness: Option<WitnessKey>,
    /// Answers with the refusal or the resolved command. Nothing is drawn or logged.
    pub dry_run: Option<bool>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    /// The command's `type`.
    pub name: &'static str,
    /// None for a command about the session itself.
    pub game: Option<&'static dyn AnyGame>,
    fields: Map<String, Value>,
    pub conditions: Conditions,
    pub key: Option<Key>,
    pub signed: Option<Signed>,
    is_small: bool,
}

impl Submission {
    pub fn parse(body: &[u8], key: Option<&str>, signature: Option<Vec<u8>>) -> Result<Self, Refusal> {
        let Value::Object(mut fields) = read_json(body)? else {
            return Err(Refusal::invalid_command(
                r#"a command is an object, such as {"type":"roll","expr":"1d20"}"#,
            ));
        };
        let conditions = Conditions {
            client_seed: take(&mut fields, "client_seed")?,
            nonce: take(&mut fields, "nonce")?,
            anchor: take(&mut fields, "anchor")?,
            expect_size: take(&mut fields, "expect_size")?,
            required: take(&mut fields, "required")?.map(super::in_order),
            witness: take(&mut fields, "witness")?,
            dry_run: take(&mut fields, "dry_run")?,
        };
        if conditions.client_seed.as_ref().is_some_and(|seed| seed.len() > MAX_CLIENT_SEED_BYTES) {
            return Err(Refusal::invalid_command(format!(
                "`client_seed` may have {MAX_CLIENT_SEED_BYTES} bytes at most"
            )));
        }
        let key = key.map(|text| key_for(text, &fields)).transpose()?;
        let (name, game) = known_type(take(&mut fields, "type")?)?;
        let signed = signature.map(|signature| Signed { body: body.to_vec(), signature });
        Ok(Self { name, game, fields, conditions, key, signed, is_small: body.len() <= MAX_QUICK_BYTES })
    }

    pub fn is_dry_run(&self) -> bool {
        self.conditions.dry_run == Some(true)
    }

    pub(super) fn client_seed(&self) -> &str {
        self.conditions.client_seed.as_deref().unwrap_or_default()
    }

    /// Reads the command's fields as a request of its game.
    pub fn request<R: DeserializeOwned>(&self) -> Result<R, Refusal> {
        tagged::from_fields(self.name, self.fields.clone())
            .map_err(|fault| Refusal::invalid_command(format!("in `{}`: {fault}", self.name)))
    }

    /// Whether its game expects to decide it in far less than a millisecond.
    pub fn is_quick(&self) -> bool {
        self.is_small && self.game.is_some_and(|game| game.quick_requests().contains(&self.name))
    }

    /// The JSON Schema of every request.
    #[cfg(not(target_family = "wasm"))]
    pub fn schemas(generator: &mut SchemaGenerator) -> Vec<Value> {
        let published = GAMES.iter().filter(|game| game.is_published());
        let mut enums: Vec<_> = published.map(|game| game.request_schema(generator)).collect();
        enums.push(SessionRequest::json_schema(generator));
        enums.iter().filter_map(|requests| requests.get("oneOf")?.as_array()).flatten().cloned().collect()
    }
}

/// What a player with a public key signs.
pub fn signed_message(origin: &str, actor: Actor, key: &str, body: &[u8]) -> Vec<u8> {
    [format!("astragal/command/v1\n{origin}\n{actor}\n{key}\n").as_bytes(), body].concat()
}

/// Reads any request's body. Windows tools put a byte-order mark before what they save, so one is allowed.
pub fn read_json(body: &[u8]) -> Result<Value, Refusal> {
    if body.len() > MAX_JSON_VALUES && count_values(body) > MAX_JSON_VALUES {
        return Err(Refusal::invalid_command(format!(
            "the body holds more than {MAX_JSON_VALUES} JSON values"
        )));
    }
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body))
        .map_err(|error| Refusal::invalid_command(format!("the body is not valid JSON: {error}")))
}

/// About how many values a text would parse to: the commas and openings outside its strings.
fn count_values(json: &[u8]) -> usize {
    let mut quoting = Quoting::default();
    json.iter().filter(|&&byte| !quoting.hides(byte) && matches!(byte, b',' | b'[' | b'{')).count()
}

pub fn check_key(text: &str) -> Result<(), Refusal> {
    if (1..=MAX_KEY_BYTES).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Ok(());
    }
    Err(Refusal::invalid_command(format!(
        "`Idempotency-Key` must be 1 to {MAX_KEY_BYTES} printable ASCII characters"
    )))
}

fn key_for(text: &str, command: &Map<String, Value>) -> Result<Key, Refusal> {
    check_key(text)?;
    let canonical = canonical_json(command).map_err(|error| {
        Refusal::invalid_command(format!("the command has no canonical JSON form: {error}"))
    })?;
    Ok(Key { text: text.to_owned(), request: Digest::of(canonical) })
}

/// RFC 8785. Most commands need none of its rules for numbers or for the order of names, and plain JSON is far quicker.
fn canonical_json(command: &Map<String, Value>) -> serde_json::Result<Vec<u8>> {
    let is_plain =
        |(name, value): (&String, &Value)| name.is_ascii() && (value.is_string() || value.is_boolean());
    if command.iter().all(is_plain) && command.keys().is_sorted() {
        return serde_json::to_vec(command);
    }
    serde_json_canonicalizer::to_vec(command)
}

fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Result<Option<T>, Refusal> {
    fields
        .remove(name)
        .map_or(Ok(None), serde_json::from_value)
        .map_err(|error| Refusal::invalid_command(format!("field `{name}`: {error}")))
}

fn known_type(typed: Option<String>) -> Result<RequestType, Refusal> {
    let typed =
        typed.ok_or_else(|| Refusal::invalid_command("missing field `type`, which names the command"))?;
    REQUEST_TYPES.iter().copied().find(|(name, _)| *name == typed).ok_or_else(|| {
        let typed: String = typed.chars().take(40).collect();
        let nearest = REQUEST_TYPES
            .iter()
            .map(|(name, _)| *name)
            .min_by_key(|name| strsim::damerau_levenshtein(name, &typed.to_lowercase()));
        Refusal::invalid_command(format!(
            "unknown command type `{typed}`; the nearest is `{}`, and /docs lists them all",
            nearest.unwrap_or_default()
        ))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_large_command_is_never_quick() {
        let roll = |spaces| format!(r#"{{"type":"roll","expr":"d6{}"}}"#, " ".repeat(spaces));
        let is_quick = |spaces| Submission::parse(roll(spaces).as_bytes(), None, None).unwrap().is_quick();
        assert_eq!([1, MAX_QUICK_BYTES].map(is_quick), [true, false]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn plain_commands_have_the_canonical_form(
            fields in prop::collection::vec(("[\\x00-\\x7f]{0,4}", "(?s).{0,12}"), 0..5)
        ) {
            let command = Map::from_iter(fields.into_iter().map(|(name, text)| (name, text.into())));
            prop_assert_eq!(canonical_json(&command).unwrap(), serde_json_canonicalizer::to_vec(&command).unwrap());
        }
    }
}
