//! Witnessed draws: a second party's share enters a draw after its command is fixed in the log.
//!
//! The server logs a [`Pledge`] of some commands. Each witness is sent [`News`] of it, and gives an [`Answer`]. The
//! server then logs each command as an event with a [`Settlement`], which holds all that checks the shares.
//! `docs/witnesses.md` has the formats, and the reasons for each rule.

mod answer;
mod news;
mod pledge;
mod rules;
mod settlement;
mod state;

pub use answer::{Answer, Challenge, Checked, Hello, Site};
pub use news::{Cursor, News, Proven, ProvenLog, Standing};
pub use pledge::{Intent, Named, OpenPledge, Pledge, Pledged};
pub use settlement::{Part, Settlement, Stance};
pub use state::Witnesses;

pub(super) const MAX_REQUIRED: usize = 4;
pub(super) const MAX_WITNESSES: usize = 8;
/// So many of an actor's links are always committed.
pub(super) const MAX_PLEDGED: usize = super::RENEWAL_LINK as usize;
