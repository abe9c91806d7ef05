//! A witness's key. It signs with Ed25519, and gives shares with ECVRF-EDWARDS25519-SHA512-TAI (RFC 9381).
//!
//! A share is fixed by the key and the input, so a witness cannot choose it, and nobody else can compute it.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use vrf_rfc9381::ec::edwards25519::tai::EdVrfEdwards25519TaiSecretKey;
use vrf_rfc9381::{Proof, Prover};

use super::encoding::blob::Blob;
use super::encoding::hex::{Digest, hex_bytes};
use super::fair::Link;
use super::{NoteError, vrf};

const PRIVATE_PREFIX: &str = "PRIVATE+WITNESS+KEY+";
const MIX_LABEL: &str = "astragal/witnessed/v1\n";
/// A proof's secret nonce is that of a signature over one point. Signing a text of that length could give the key away.
const POINT_BYTES: usize = 32;

hex_bytes! {
    /// A witness's Ed25519 public key.
    pub struct WitnessKey([u8; 32]);
}

hex_bytes! {
    /// A witness's part in one draw: the first half of the VRF's output.
    pub struct Share([u8; 32]);
}

impl WitnessKey {
    /// Whether it is the one spelling of a point that is not of small order. No other key fixes its shares.
    pub(crate) fn is_usable(&self) -> bool {
        self.point().is_some()
    }

    fn point(&self) -> Option<VerifyingKey> {
        let key = VerifyingKey::from_bytes(&self.0).ok()?;
        (!key.is_weak() && key.to_edwards().compress().0 == self.0).then_some(key)
    }

    pub(crate) fn signed(&self, text: &str, signature: &Blob) -> bool {
        let pair = self.point().zip(Signature::from_slice(&signature.0).ok());
        pair.is_some_and(|(key, signature)| key.verify_strict(text.as_bytes(), &signature).is_ok())
    }

    /// The share that `proof` shows to be this key's for `input`.
    pub(crate) fn share(&self, input: &[u8], proof: &Blob) -> Option<Share> {
        vrf::verify(&self.0, input, &proof.0)?.first_chunk().copied().map(Share)
    }
}

/// A witness's secret key. It parses from what [`WitnessSecret::secret_text`] writes.
#[derive(Clone)]
pub struct WitnessSecret(SigningKey);

impl WitnessSecret {
    pub fn from_bytes(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    pub fn key(&self) -> WitnessKey {
        WitnessKey(self.0.verifying_key().to_bytes())
    }

    /// The one line of a key file.
    pub fn secret_text(&self) -> String {
        format!("{PRIVATE_PREFIX}{}", const_hex::encode(self.0.as_bytes()))
    }

    pub fn sign(&self, text: &str) -> Blob {
        assert!(text.len() > POINT_BYTES, "whatever a witness signs has a label and names its session");
        Blob(self.0.sign(text.as_bytes()).to_bytes().to_vec())
    }

    /// The proof of this key's share for `input`. It gives the share away.
    pub fn prove(&self, input: &[u8]) -> Blob {
        let prover = EdVrfEdwards25519TaiSecretKey::from_slice(self.0.as_bytes());
        let proof = prover.and_then(|prover| prover.prove(input));
        Blob(proof.expect("any 32 bytes are a key, and one of 256 hashes is a point").encode_to_pi())
    }
}

impl FromStr for WitnessSecret {
    type Err = NoteError;

    fn from_str(text: &str) -> Result<Self, NoteError> {
        let secret = text.trim().strip_prefix(PRIVATE_PREFIX).and_then(|hex| hex.parse::<Digest>().ok());
        let fault = NoteError::BadKey("a witness's secret is `PRIVATE+WITNESS+KEY+` and 64 hex digits");
        secret.map(|secret| Self::from_bytes(secret.0)).ok_or(fault)
    }
}

/// Shows only the public half.
impl fmt::Debug for WitnessSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("WitnessSecret").field(&self.key()).finish()
    }
}

impl Link {
    /// What stands in for this link in a witnessed draw.
    pub(crate) fn mixed_with(&self, shares: impl Iterator<Item = Share>) -> Self {
        let mut bytes = [MIX_LABEL.as_bytes(), &self.0].concat();
        bytes.extend(shares.flat_map(|share| share.0));
        Self(Digest::of(bytes).0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// RFC 9381, appendix B.3: the secret, the key, the input, the proof, and the output's first half.
    const RFC_EXAMPLES: [[&str; 5]; 3] = [
        [
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "8657106690b5526245a92b003bb079ccd1a92130477671f6fc01ad16f26f723f26f8a57ccaed74ee\
             1b190bed1f479d9727d2d0f9b005a6e456a35d4fb0daab1268a1b0db10836d9826a528ca76567805",
            "90cf1df3b703cce59e2a35b925d411164068269d7b2d29f3301c03dd757876ff",
        ],
        [
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "f3141cd382dc42909d19ec5110469e4feae18300e94f304590abdced48aed5933bf0864a62558b3e\
             d7f2fea45c92a465301b3bbf5e3e54ddf2d935be3b67926da3ef39226bbc355bdc9850112c8f4b02",
            "eb4440665d3891d668e7e0fcaf587f1b4bd7fbfe99d0eb2211ccec90496310eb",
        ],
        [
            "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
            "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
            "af82",
            "9bc0f79119cc5604bf02d23b4caede71393cedfbb191434dd016d30177ccbf8096bb474e53895c36\
             2d8628ee9f9ea3c0e52c7a5c691b6c18c9979866568add7a2d41b00b05081ed0f58ee5e31b3a970e",
            "645427e5d00c62a23fb703732fa5d892940935942101e456ecca7bb217c61c45",
        ],
    ];
    /// The order of the group, with its lowest byte first.
    const ORDER: &str = "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010";

    /// Spells the number that ends a proof or a signature in another way.
    fn plus_order(mut bytes: Blob) -> Blob {
        let (start, mut carry) = (bytes.0.len() - 32, 0);
        for (byte, added) in bytes.0[start..].iter_mut().zip(const_hex::decode(ORDER).unwrap()) {
            [*byte, carry] = (u16::from(*byte) + u16::from(added) + u16::from(carry)).to_le_bytes();
        }
        bytes
    }

    #[test]
    fn proofs_and_shares_match_the_rfc() {
        for [secret, key, input, proof, share] in RFC_EXAMPLES {
            let secret: WitnessSecret = format!("{PRIVATE_PREFIX}{secret}").parse().unwrap();
            let input = const_hex::decode(input).unwrap();
            let proven = secret.prove(&input);
            assert_eq!(secret.key().to_string(), key);
            assert_eq!(const_hex::encode(&proven.0), proof);
            assert_eq!(secret.key().share(&input, &proven).unwrap().to_string(), share);
        }
    }

    #[test]
    fn a_proof_holds_for_one_key_and_input_in_one_spelling() {
        let [secret, other] = [1, 2].map(|byte| WitnessSecret::from_bytes([byte; 32]));
        let (key, proof) = (secret.key(), secret.prove(b"draw"));
        assert!(key.share(b"draw", &proof).is_some());
        assert_eq!((key.share(b"drew", &proof), other.key().share(b"draw", &proof)), (None, None));
        assert_eq!(key.share(b"draw", &plus_order(proof.clone())), None);
        for position in 0..proof.0.len() {
            let mut damaged = proof.clone();
            damaged.0[position] ^= 1;
            assert_eq!(key.share(b"draw", &damaged), None, "byte {position}");
            assert_eq!(key.share(b"draw", &Blob(proof.0[..position].to_vec())), None);
        }
    }

    #[test]
    fn a_signature_holds_for_one_text_in_one_spelling() {
        let (secret, text) = (WitnessSecret::from_bytes([1; 32]), "a labelled text of over thirty-two bytes");
        let signature = secret.sign(text);
        assert!(secret.key().signed(text, &signature));
        assert!(!secret.key().signed(&text[1..], &signature));
        assert!(!secret.key().signed(text, &plus_order(signature)));
    }

    #[test]
    fn a_key_of_small_order_or_in_another_spelling_is_not_usable() {
        let with_y = |y: u8| WitnessKey(std::array::from_fn(|place| if place == 0 { y } else { 0 }));
        // The field's prime is 2^255 - 19, so this is y = 3 again.
        let respelled: WitnessKey = format!("f0{}7f", "ff".repeat(30)).parse().unwrap();
        assert!(with_y(3).is_usable() && VerifyingKey::from_bytes(&respelled.0).is_ok());
        for key in [with_y(0), with_y(1), with_y(2), respelled] {
            assert!(!key.is_usable(), "{key}");
        }
    }
}
