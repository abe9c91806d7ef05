//! What a browser loads: the client, which uses only the public API, and the JavaScript package that it is built on.

use std::io::Write;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use rust_embed::{Embed, EmbeddedFile};
use sha2::{Digest, Sha256};

/// Lets a page load and reach nothing but its own server, and run no script or style that stands in its text.
/// `wasm-unsafe-eval` lets those scripts compile WebAssembly, and does not allow `eval`. The one exception is
/// a picture, which a page asks another host for only once its viewer has agreed.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data: https:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// The WebAssembly core.
pub const MODULE: &[u8] = include_bytes!("../../../clients/js/astragal.wasm");

/// The module's file name. It changes with the bytes, so a browser may keep the file for good.
pub static MODULE_NAME: LazyLock<String> = LazyLock::new(|| format!("astragal-{}.wasm", fingerprint(MODULE)));

pub static GZIPPED_MODULE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    // Unoptimised, the usual level takes seconds.
    let level = if cfg!(debug_assertions) { Compression::fast() } else { Compression::default() };
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(MODULE).and_then(|()| encoder.finish()).expect("a Vec takes any bytes")
});

/// A debug build reads these from the source tree at each request, so editing one needs no rebuild.
#[derive(Embed)]
#[folder = "src/web"]
struct Client;

#[derive(Embed)]
#[folder = "clients/js/src"]
struct Package;

/// The file at a path below `/assets/`.
pub fn file(path: &str) -> Option<EmbeddedFile> {
    path.strip_prefix("astragal/src/").map_or_else(|| Client::get(path), Package::get)
}

pub(super) fn fingerprint(bytes: &[u8]) -> String {
    const_hex::encode(&Sha256::digest(bytes)[..16])
}
