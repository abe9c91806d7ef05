//! Keeps slow work on one thread from holding up others.

mod lowering;
mod patience;

pub use self::lowering::{delegated_time, is_lowered, lower_this_thread, note_delegated};
pub use self::patience::{receive, with_patience};
