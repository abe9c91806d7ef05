//! What a careful client decides, with no I/O: what to send, and whether to believe the answer.
//!
//! The Rust client calls this directly, and the JavaScript and Python packages call it through `operations`.

mod command;
mod error;
mod feed;
mod key;
mod reading;
mod seal;
mod seat;
mod sending;
mod session_key;
mod terms;
mod witness;

pub use command::Command;
pub(crate) use command::Entropy;
pub use error::Error;
pub(crate) use error::{dishonest, parse_reply};
pub(crate) use feed::{check_feed_line, read_entry};
pub use key::PlayerKey;
pub(crate) use reading::{Dispute, Reading};
pub(crate) use seal::{SealedRoll, Secret};
pub(crate) use seat::{Request, Seat};
pub(crate) use sending::{Accepted, Sending};
pub(crate) use session_key::SessionKey;
pub use witness::{Alarm, Report};
pub(crate) use witness::{Memory, Step, Witnessing};
