//! How one value is written twice: compactly in the log, and readably in JSON.

pub(crate) mod as_text;
pub(crate) mod b64;
pub(crate) mod blob;
pub(crate) mod bounded;
pub(crate) mod excerpt;
pub(crate) mod hex;
pub(crate) mod quoting;
pub(crate) mod tagged;
