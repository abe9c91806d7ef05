//! A tamper-evident log: an RFC 6962 Merkle tree under C2SP signed notes. It knows nothing of what it holds.

mod checkpoint;
pub(crate) mod encoding;
pub mod fair;
mod note;
mod paths;
mod secret;
mod tree;
mod vrf;
mod witness;

pub use checkpoint::Checkpoint;
pub use note::{NoteError, SigningKey, VerifierKey, decimal, unverified_text};
pub use paths::{WholeTree, check_consistency, check_inclusion, prove_consistency, prove_inclusion, root_at};
pub use secret::Secret;
pub use tree::{Frontier, Hash, Node};
pub use witness::{Share, WitnessKey, WitnessSecret};

#[cfg(test)]
mod tests;
