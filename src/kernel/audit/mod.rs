//! Checks receipts and whole logs, with nothing but the server's public key.
//!
//! A [`Receipt`] proves one event: that the server signed it, and that its dice came from a seed promised
//! beforehand. An [`Audit`] proves a whole log: it runs every command through the server's own rules.
//!
//! ```
//! use astragal::audit::{Audit, Receipt, VerifierKey};
//! # let saved = include_bytes!("../../../tests/frozen/0.1/receipts/rolled.json").as_slice();
//! # let export = include_bytes!("../../../tests/frozen/0.1/export.jsonl").as_slice();
//!
//! let key: VerifierKey = "dice.example+5624f309+AepKbGPinFIKvvVQexMuxfmVR3auvr57kkIe6mkURtIs".parse()?;
//!
//! let receipt = Receipt::read(saved)?;
//! let verified = receipt.verify(&key)?;
//! assert_eq!(verified.roll().map(|roll| roll.faces().len()), Some(4));
//!
//! // The log must follow the rules, and still hold the event of that receipt.
//! let report = Audit::new().with_key(key).extending(receipt).run(export)?;
//! assert_eq!(report.players[0].name, "ana");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
mod auditor;
mod entry;
mod error;
mod evidence;
pub(crate) mod export;
mod faces;
mod fit;
mod json;
mod kept;
mod receipt;
mod records;
mod report;
mod reviews;
mod run;
pub(crate) mod story;
mod tally;
mod text;
#[cfg(any(test, target_family = "wasm"))]
mod utf16;
mod verify;
mod witness_tally;
mod witnessing;

pub(crate) use allowance::read_line;
pub(crate) use auditor::Auditor;
pub(crate) use entry::Entry;
pub use error::{Error, Fault};
pub(crate) use evidence::{Evidence, NewReceipt, roll_of};
pub(crate) use faces::Faces;
pub use fit::{Fit, Tests};
pub use kept::Kept;
pub use receipt::Receipt;
pub(crate) use records::{Record, Records};
pub use report::{Chance, DieReport, PersonReport, PlayerReport, Report, Warning};
pub use run::Audit;
pub(crate) use text::{key_in, read_text};
pub use verify::Verified;
pub use witness_tally::{DrawCounts, Requirement, WitnessReport};

pub use crate::kernel::game::{Witness, Witnessed};
pub use crate::proof::{NoteError, VerifierKey, WitnessKey};

#[cfg(test)]
pub(crate) mod tests;
