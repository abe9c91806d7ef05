//! Padded standard base64, the only kind that Astragal writes or reads.

use base64::Engine;
#[cfg(not(target_arch = "x86_64"))]
use base64::engine::general_purpose::STANDARD;

/// It uses vector instructions, if the processor has them.
#[cfg(target_arch = "x86_64")]
static STANDARD: std::sync::LazyLock<base64::engine::Simd> =
    std::sync::LazyLock::new(|| base64::engine::Simd::standard(base64::engine::general_purpose::PAD));

pub(crate) fn encode(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(bytes)
}

/// `buffer` must be exactly as long as the text.
pub(crate) fn encode_into<'a>(bytes: &[u8], buffer: &'a mut [u8]) -> &'a str {
    STANDARD.encode_slice(bytes, buffer).expect("the buffer is long enough");
    str::from_utf8(buffer).expect("base64 is ASCII")
}

pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text).ok()
}

pub(crate) fn decode_array<const N: usize>(text: &str) -> Option<[u8; N]> {
    decode(text)?.try_into().ok()
}
