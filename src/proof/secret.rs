//! A symmetric key: what derives from it, and what it hides.

use chacha20::cipher::StreamCipher;
use chacha20::{ChaCha20, KeyIvInit};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::encoding::hex::hex_bytes;

/// Ends a text. Only zeros follow it.
const END_MARK: u8 = 0x80;

hex_bytes! {
    /// A 256-bit key.
    pub struct Secret([u8; 32]);
}

impl Secret {
    /// A key for one purpose.
    pub fn derive(self, label: &str, parts: &[&[u8]]) -> Self {
        Self(derive(self.hmac(), label, parts))
    }

    pub(super) fn hmac(self) -> Hmac<Sha256> {
        Hmac::new_from_slice(&self.0).expect("HMAC takes a key of any length")
    }

    /// Hides bytes, or shows them again. One key and label may serve for only one text.
    pub fn mask(self, label: &str, bytes: &mut [u8]) {
        let key = self.derive("astragal/cipher/v1", &[label.as_bytes()]);
        ChaCha20::new(&key.0.into(), &[0; 12].into()).apply_keystream(bytes);
    }

    /// Pads a text to a power of two, and to `least_bytes`, and masks it. Nothing authenticates it but the signed log.
    pub fn encrypt(self, label: &str, text: &[u8], least_bytes: usize) -> Vec<u8> {
        let mut bytes = [text, &[END_MARK]].concat();
        bytes.resize(bytes.len().next_power_of_two().max(least_bytes), 0);
        self.mask(label, &mut bytes);
        bytes
    }

    /// None if the padding is wrong.
    pub fn decrypt(self, label: &str, encrypted: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = encrypted.to_vec();
        self.mask(label, &mut bytes);
        let end = bytes.iter().rposition(|byte| *byte != 0).filter(|end| bytes[*end] == END_MARK)?;
        bytes.truncate(end);
        Some(bytes)
    }
}

/// The HMAC of the label and the parts, each after its length in 8 bytes, so that no two lists give the same input.
pub(super) fn derive(mut mac: Hmac<Sha256>, label: &str, parts: &[&[u8]]) -> [u8; 32] {
    for part in std::iter::once(&label.as_bytes()).chain(parts) {
        mac.update(&(part.len() as u64).to_be_bytes());
        mac.update(part);
    }
    mac.finalize().into_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_comes_back_and_shows_only_its_size_class() {
        let key = Secret([1; 32]);
        for (length, padded) in [(0, 16), (15, 16), (16, 32), (100, 128)] {
            for byte in [0, END_MARK, b'a'] {
                let text = vec![byte; length];
                let encrypted = key.encrypt("a", &text, 16);
                assert_eq!((encrypted.len(), key.decrypt("a", &encrypted)), (padded, Some(text.clone())));
                assert_ne!(key.decrypt("b", &encrypted), Some(text));
            }
        }
    }

    /// The expected bytes are from Node's `crypto`.
    #[test]
    fn the_format_is_the_documented_one() {
        assert_eq!(const_hex::encode(Secret([1; 32]).encrypt("move", b"pass\n", 8)), "c57b97ebfc1ed443");
    }
}
