//! All that derives from a hidden match's secret. `docs/matches.md` gives the same in prose.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Json;
use super::limits::MAX_ARGS_BYTES;
use crate::kernel::game::{Actor, Context, Secret};
use crate::proof::encoding::b64;
use crate::proof::encoding::hex::{Digest, hex_bytes};
use crate::proof::fair::RollSeed;

/// Every move whose name and arguments fit into this many bytes looks the same.
const LEAST_MOVE_BYTES: usize = 256;

hex_bytes! {
    /// Public bits that make one secret differ from every other.
    pub struct KeySalt([u8; 16]);
}

impl KeySalt {
    fn of(derived: Secret) -> Self {
        Self(derived.0.as_chunks().0[0])
    }
}

/// The server's promise of a match's secret, made before any client seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct MatchSeal {
    pub salt: KeySalt,
    /// SHA-256 of the secret's 32 bytes.
    pub secret_hash: Digest,
}

impl MatchSeal {
    /// `key` is the game's own in this session. After a restore an event's number comes again, but not its time.
    pub fn new(key: Secret, opening: &Context) -> Self {
        let place = [opening.seq.to_be_bytes(), opening.time.to_be_bytes()];
        let salt = KeySalt::of(key.derive("astragal/match/salt/v1", &[place.as_flattened()]));
        Self { salt, secret_hash: Digest::of(match_secret(key, salt).0) }
    }

    pub fn is_opened_by(&self, secret: Secret) -> bool {
        Digest::of(secret.0) == self.secret_hash
    }
}

pub fn match_secret(key: Secret, salt: KeySalt) -> Secret {
    key.derive("astragal/match/secret/v1", &[&salt.0])
}

/// The seed of a step's numbers. `secret` is None unless the match is hidden.
pub fn step_seed(secret: Option<Secret>, seed: RollSeed) -> RollSeed {
    secret.map_or(seed, |secret| RollSeed(secret.derive("astragal/match/draw/v1", &[&seed.0]).0))
}

/// A hidden match's hash covers the step's number, so that nobody sees a state come again.
pub fn state_hash(secret: Option<Secret>, step: usize, state: &str) -> Digest {
    let hash = Digest::of(state);
    let step = (step as u64).to_be_bytes();
    secret.map_or(hash, |secret| Digest(secret.derive("astragal/match/state/v1", &[&step, &hash.0]).0))
}

/// A move and its arguments, encrypted under a key of their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(postcard_schema::Schema))]
pub struct SealedMove {
    /// The match's.
    pub salt: KeySalt,
    pub nonce: KeySalt,
    /// In base64.
    pub text: String,
}

impl SealedMove {
    /// The nonce is a keyed hash of the move and its place, so no key is ever used for two different moves.
    pub fn new(
        secret: Secret,
        salt: KeySalt,
        place: (usize, Actor),
        name: &str,
        args: Option<&Json>,
    ) -> Self {
        let plain = format!("{name}\n{}", args.map_or("", Json::text));
        let (step, actor) = ((place.0 as u64).to_be_bytes(), place.1.to_be_bytes());
        let nonce = KeySalt::of(secret.derive("astragal/match/nonce/v1", &[&step, &actor, plain.as_bytes()]));
        let mut sealed = Self { salt, nonce, text: String::new() };
        sealed.text = b64::encode(sealed.key(secret).encrypt("move", plain.as_bytes(), LEAST_MOVE_BYTES));
        sealed
    }

    pub fn key(&self, secret: Secret) -> Secret {
        secret.derive("astragal/match/move/v1", &[&self.nonce.0])
    }

    /// The move's name and arguments, if `key` is its own.
    pub fn open(&self, key: Secret) -> Option<(String, Option<Json>)> {
        let plain = String::from_utf8(key.decrypt("move", &b64::decode(&self.text)?)?).ok()?;
        let (name, args) = plain.split_once('\n')?;
        let args = (!args.is_empty()).then(|| Json::parse("`args`", args, MAX_ARGS_BYTES));
        Some((name.to_owned(), args.transpose().ok()?))
    }

    pub fn is_padded(&self) -> bool {
        let length = b64::decode(&self.text).map_or(0, |bytes| bytes.len());
        length.is_power_of_two() && (LEAST_MOVE_BYTES..=2 * MAX_ARGS_BYTES).contains(&length)
    }
}
