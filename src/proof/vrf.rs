//! Checks a proof of ECVRF-EDWARDS25519-SHA512-TAI (RFC 9381, section 5.3).
//!
//! The crate that makes our proofs also checks them, but in constant time, which takes twice as long and limits how
//! fast witnessed draws can be. Nothing here is secret. The tests hold this to that crate's verdicts.

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::traits::{IsIdentity, VartimeMultiscalarMul};
use curve25519_dalek::{EdwardsPoint, Scalar};
use sha2::{Digest, Sha512};

const SUITE: u8 = 3;
const ENCODING: u8 = 1;
const CHALLENGE: u8 = 2;
const OUTPUT: u8 = 3;

/// The VRF's output, if `proof` is the one spelling of that key's proof for `input`.
pub fn verify(key: &[u8; 32], input: &[u8], proof: &[u8]) -> Option<[u8; 64]> {
    let (gamma_bytes, rest) = proof.split_first_chunk::<32>()?;
    let (challenge, s) = rest.split_first_chunk::<16>()?;
    let (c, s) = (
        u128::from_le_bytes(*challenge).into(),
        Scalar::from_canonical_bytes(s.try_into().ok()?).into_option()?,
    );
    let (y, gamma) = (point(key).filter(|y| !y.is_small_order())?, point(gamma_bytes)?);
    let h = encode_to_curve(key, input)?;

    // Negating `c` in place of the points would give other sums for a point that is outside the subgroup.
    let u = EdwardsPoint::vartime_double_scalar_mul_basepoint(&c, &-y, &s);
    let v = EdwardsPoint::vartime_multiscalar_mul([s, c], [h, -gamma]);
    let [y, h, gamma, u, v, cleared] =
        EdwardsPoint::compress_batch(&[y, h, gamma, u, v, gamma.mul_by_cofactor()]).map(|point| point.0);
    let is_canonical = (y, gamma) == (*key, *gamma_bytes);
    let holds = is_canonical && hash(CHALLENGE, &[&y, &h, &gamma, &u, &v]).starts_with(challenge);
    holds.then(|| hash(OUTPUT, &[&cleared]))
}

/// Section 5.4.1.1.
fn encode_to_curve(key: &[u8; 32], input: &[u8]) -> Option<EdwardsPoint> {
    let candidate = |counter| point(hash(ENCODING, &[key, input, &[counter]]).first_chunk()?);
    (0..=u8::MAX)
        .filter_map(candidate)
        .map(|point| point.mul_by_cofactor())
        .find(|point| !point.is_identity())
}

fn point(bytes: &[u8; 32]) -> Option<EdwardsPoint> {
    CompressedEdwardsY(*bytes).decompress()
}

fn hash(purpose: u8, parts: &[&[u8]]) -> [u8; 64] {
    let hasher = parts.iter().fold(Sha512::new_with_prefix([SUITE, purpose]), Sha512::chain_update);
    hasher.chain_update([0]).finalize().into()
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::constants::EIGHT_TORSION;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use vrf_rfc9381::ec::edwards25519::EdVrfProof;
    use vrf_rfc9381::ec::edwards25519::tai::EdVrfEdwards25519TaiPublicKey;
    use vrf_rfc9381::{Proof, Verifier};

    use super::*;

    fn by_the_crate(key: &[u8; 32], input: &[u8], proof: &[u8]) -> Option<[u8; 64]> {
        let key = EdVrfEdwards25519TaiPublicKey::from_slice(key).ok()?;
        Some(key.verify(input, EdVrfProof::decode_pi(proof).ok()?).ok()?.into())
    }

    /// A prover may add points of small order to its key and its gamma. Some such proofs hold, with the same output.
    #[test]
    fn it_agrees_with_the_crate_inside_and_outside_the_subgroup() {
        let (mut random, mut held) = (StdRng::seed_from_u64(1), 0);
        for round in 0..256 {
            let [x, k] = [(); 2].map(|()| Scalar::from_bytes_mod_order(random.random()));
            let input: [u8; 8] = random.random();
            let key = (EdwardsPoint::mul_base(&x) + EIGHT_TORSION[round % 8]).compress().0;
            let h = encode_to_curve(&key, &input).unwrap();
            let gamma = x * h + EIGHT_TORSION[round / 8 % 8];
            let [h, gamma, u, v] =
                [h, gamma, EdwardsPoint::mul_base(&k), k * h].map(|point| point.compress().0);
            let challenge = *hash(CHALLENGE, &[&key, &h, &gamma, &u, &v]).first_chunk::<16>().unwrap();
            let s = k + Scalar::from(u128::from_le_bytes(challenge)) * x;
            let proof = [&gamma[..], &challenge, s.as_bytes()].concat();

            let output = verify(&key, &input, &proof);
            assert_eq!(output, by_the_crate(&key, &input, &proof), "round {round}");
            assert!(output.is_some() || round % 64 != 0);
            held += usize::from(output.is_some());
        }
        assert!((20..128).contains(&held), "{held}");
    }
}
