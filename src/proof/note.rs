//! Signed notes with Ed25519 (c2sp.org/signed-note), and their keys in the text forms of Go's `sumdb/note`.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::Signature;
use hmac::Hmac;
use sha2::{Digest, Sha256};

use crate::proof::encoding::b64;
use crate::proof::secret::{self, Secret};

const ED25519: u8 = 1;
const SIGNATURE_PREFIX: &str = "\u{2014} ";
const PRIVATE_PREFIX: &str = "PRIVATE+KEY+";
const MAX_SIGNATURES: usize = 100;

/// Why a key or a signed note was not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoteError {
    /// A key's name is empty, or holds a character that notes cannot carry.
    #[error("a key's name must not be empty or hold a space, a control character or `+`")]
    BadName,
    /// The text is not a key.
    #[error("not a key: {0}")]
    BadKey(&'static str),
    /// The text is not a signed note of the expected kind.
    #[error("the note is malformed: {0}")]
    Malformed(&'static str),
    /// None of the note's signatures claims to be from this key.
    #[error("the note is not signed by the key {0}")]
    NotSigned(String),
    /// The note was changed after it was signed, or the signature is forged.
    #[error("the note's signature does not match its text")]
    BadSignature,
}

/// A server's public key with its name, written `name+id+key`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VerifierKey {
    name: String,
    id: [u8; 4],
    key: ed25519_dalek::VerifyingKey,
}

impl VerifierKey {
    fn new(name: &str, key: ed25519_dalek::VerifyingKey) -> Result<Self, NoteError> {
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '+') {
            return Err(NoteError::BadName);
        }
        let hash =
            Sha256::new().chain_update(name).chain_update([b'\n', ED25519]).chain_update(key).finalize();
        Ok(Self { name: name.to_owned(), id: [hash[0], hash[1], hash[2], hash[3]], key })
    }

    /// The server's name, with which every origin that it signs begins.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of a note that this key signed. Signatures of other keys, such as witnesses', are passed over.
    pub(crate) fn open<'a>(&self, note: &'a str) -> Result<&'a str, NoteError> {
        let (text, lines) = split(note)?;
        let mut signed = false;
        for line in lines.split_terminator('\n') {
            let (name, bytes) = line
                .strip_prefix(SIGNATURE_PREFIX)
                .and_then(|line| line.split_once(' '))
                .and_then(|(name, encoded)| Some((name, b64::decode(encoded)?)))
                .ok_or(NoteError::Malformed("a signature line is not a dash, a name and base64"))?;
            if let Some(signature) = bytes.strip_prefix(&self.id).filter(|_| name == self.name) {
                Signature::from_slice(signature)
                    .and_then(|signature| self.key.verify_strict(text.as_bytes(), &signature))
                    .map_err(|_| NoteError::BadSignature)?;
                signed = true;
            }
        }
        if signed { Ok(text) } else { Err(NoteError::NotSigned(self.label())) }
    }

    fn label(&self) -> String {
        format!("{}+{}", self.name, const_hex::encode(self.id))
    }

    fn write_with(&self, bytes: &[u8; 32]) -> String {
        format!("{}+{}", self.label(), b64::encode([&[ED25519], &bytes[..]].concat()))
    }

    fn matching(self, id: &str) -> Result<Self, NoteError> {
        let fits = const_hex::encode(self.id) == id;
        fits.then_some(self)
            .ok_or(NoteError::BadKey("its id does not fit its name and key; it may be mistyped"))
    }
}

impl fmt::Display for VerifierKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.write_with(self.key.as_bytes()))
    }
}

impl FromStr for VerifierKey {
    type Err = NoteError;

    fn from_str(text: &str) -> Result<Self, NoteError> {
        if text.trim().starts_with(PRIVATE_PREFIX) {
            return Err(NoteError::BadKey("this is the private key; the public one is at /v1/key"));
        }
        let (name, id, bytes) = key_parts(text)?;
        let key = ed25519_dalek::VerifyingKey::from_bytes(&bytes);
        Self::new(name, key.map_err(|_| NoteError::BadKey("it is no Ed25519 point"))?)?.matching(id)
    }
}

/// A server's secret: it signs notes, and every other secret derives from it.
pub struct SigningKey {
    secret: ed25519_dalek::SigningKey,
    /// The same key. Over many sessions, signing is a large part of a command's cost.
    #[cfg(feature = "server")]
    fast: aws_lc_rs::signature::Ed25519KeyPair,
    verifier: VerifierKey,
    /// Every receipt holds it.
    verifier_text: String,
    /// Keyed with the secret, and given nothing else yet.
    deriver: Hmac<Sha256>,
}

impl SigningKey {
    pub fn new(name: &str, secret: [u8; 32]) -> Result<Self, NoteError> {
        let deriver = Secret(secret).hmac();
        let secret = ed25519_dalek::SigningKey::from_bytes(&secret);
        let verifier = VerifierKey::new(name, secret.verifying_key())?;
        Ok(Self {
            #[cfg(feature = "server")]
            fast: aws_lc_rs::signature::Ed25519KeyPair::from_seed_unchecked(secret.as_bytes())
                .expect("any 32 bytes are a key"),
            secret,
            verifier_text: verifier.to_string(),
            verifier,
            deriver,
        })
    }

    pub fn verifier(&self) -> &VerifierKey {
        &self.verifier
    }

    pub fn verifier_text(&self) -> &str {
        &self.verifier_text
    }

    /// The line that a key file holds.
    pub fn reveal(&self) -> String {
        format!("{PRIVATE_PREFIX}{}", self.verifier.write_with(self.secret.as_bytes()))
    }

    /// Signs a text that ends in a line feed.
    pub fn sign(&self, text: &str) -> String {
        debug_assert!(text.ends_with('\n'));
        #[cfg(feature = "server")]
        let signature = self.fast.sign(text.as_bytes());
        #[cfg(not(feature = "server"))]
        let signature = ed25519_dalek::Signer::sign(&self.secret, text.as_bytes()).to_bytes();
        let signature = [&self.verifier.id[..], signature.as_ref()].concat();
        [text, "\n", SIGNATURE_PREFIX, &self.verifier.name, " ", &b64::encode(signature), "\n"].concat()
    }

    /// A secret for one purpose.
    pub fn derive(&self, label: &str, parts: &[&[u8]]) -> [u8; 32] {
        secret::derive(self.deriver.clone(), label, parts)
    }
}

impl FromStr for SigningKey {
    type Err = NoteError;

    fn from_str(text: &str) -> Result<Self, NoteError> {
        let text = text.trim().strip_prefix(PRIVATE_PREFIX);
        let (name, id, secret) = key_parts(text.ok_or(NoteError::BadKey("it must begin `PRIVATE+KEY+`"))?)?;
        let key = Self::new(name, secret)?;
        Ok(Self { verifier: key.verifier.matching(id)?, ..key })
    }
}

fn key_parts(text: &str) -> Result<(&str, &str, [u8; 32]), NoteError> {
    // Base64 may hold `+`, so only the first two split.
    let mut parts = text.trim().splitn(3, '+');
    match (parts.next(), parts.next(), parts.next().and_then(b64::decode_array::<33>)) {
        (Some(name), Some(id), Some([ED25519, bytes @ ..])) => Ok((name, id, bytes)),
        _ => Err(NoteError::BadKey("expected a name, an id and an Ed25519 key in base64, joined by `+`")),
    }
}

fn split(note: &str) -> Result<(&str, &str), NoteError> {
    if note.bytes().any(|byte| byte < b' ' && byte != b'\n') {
        return Err(NoteError::Malformed("it holds a control character, such as a carriage return"));
    }
    let blank =
        note.rfind("\n\n").ok_or(NoteError::Malformed("it has no blank line before its signatures"))?;
    let (text, signatures) = (&note[..=blank], &note[blank + 2..]);
    if !signatures.ends_with('\n') || signatures.lines().count() > MAX_SIGNATURES {
        return Err(NoteError::Malformed("it must end with 1 to 100 whole signature lines"));
    }
    Ok((text, signatures))
}

/// A note's text, for when there is no key to check it with.
pub fn unverified_text(note: &str) -> Result<&str, NoteError> {
    split(note).map(|(text, _)| text)
}

/// A number as notes write it: digits only, with no leading zero.
pub fn decimal<N: FromStr + ToString>(line: &str) -> Option<N> {
    line.parse().ok().filter(|number: &N| number.to_string() == line)
}
