//! The secrets with which a request that is answered with a token can be retried by its sender alone.
//!
//! A command's idempotency key is public, since the log holds it. These are never logged: only a hash of one is.

use crate::kernel::game::Refusal;
use crate::proof::encoding::hex::Digest;

/// The header that carries the secret of a `replace_token`.
pub const RETRY_SECRET_HEADER: &str = "Astragal-Retry-Secret";
/// Whoever guesses one gets a token, so it must be as long as 128 bits in hex.
const MIN_CHARS: usize = 32;
const MAX_CHARS: usize = 255;

#[derive(Clone)]
pub struct RetrySecret(String);

impl RetrySecret {
    /// `header` is its name, for the refusal.
    pub fn parse(header: &str, text: &str) -> Result<Self, Refusal> {
        if (MIN_CHARS..=MAX_CHARS).contains(&text.len()) {
            return Ok(Self(text.to_owned()));
        }
        Err(Refusal::invalid_command(format!(
            "`{header}` must have {MIN_CHARS} to {MAX_CHARS} random characters here, since it fetches a token"
        )))
    }

    pub fn from_random(bits: Digest) -> Self {
        Self(bits.to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The idempotency key to log in place of `key`. It ends in the secret's hash, which a retry must match.
    pub fn bind(&self, key: &str) -> Result<String, Refusal> {
        let ending = format!(".{}", Digest::of(&self.0));
        let (own, most) = (key.strip_suffix(&ending).unwrap_or(key), MAX_CHARS - ending.len());
        if own.len() > most {
            return Err(Refusal::invalid_command(format!(
                "beside `{RETRY_SECRET_HEADER}`, `Idempotency-Key` may have {most} characters at most"
            )));
        }
        Ok([own, &ending].concat())
    }
}
