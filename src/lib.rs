//! A multiplayer game server that does not ask to be trusted.
//!
//! The `astragal` binary is the server. This library is for those who roll, play or check from Rust:
//!
//! | Module | To | Feature |
//! |---|---|---|
//! | [`dice`] | Parse, roll and translate dice, and compute their odds | none |
//! | [`fair`] | Commit to seeds, so that others can verify your rolls | none |
//! | [`audit`] | Verify a server's receipts and logs | none |
//! | `client` | Play over HTTP, verifying every answer | `client` |
//!
//! The default feature, `server`, builds the binary. A library user wants `default-features = false`.

// Without the server, the parts of the games that only its routes use go unused.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

#[cfg(feature = "client")]
mod files;
#[cfg(feature = "client")]
mod hosts;
#[cfg(feature = "server")]
mod threads;

mod proof;
pub use proof::fair;

pub mod dice;

mod kernel;
pub use kernel::audit;

mod games;

#[cfg(any(feature = "client", feature = "unstable-internals"))]
mod api;

#[cfg(any(feature = "client", feature = "unstable-internals"))]
mod careful;

#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod operations;

#[cfg(feature = "server")]
mod server;

#[cfg(feature = "client")]
pub mod client;

#[cfg(feature = "server")]
mod bots;

/// The binary's entry point. No promise covers calling it from Rust.
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals;

#[cfg(test)]
mod test_vectors;

#[cfg(test)]
#[cfg(feature = "server")]
mod schemas;
