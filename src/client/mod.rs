//! An HTTP client that takes nothing on trust.
//!
//! A [`Server`] opens sessions, a [`Session`] reads one, and a [`Player`] sends it commands. The player holds
//! the server's commitments before it shows a client seed, and verifies every receipt. A [`Witness`] keeps
//! the server from choosing the dice. All calls block.
//!
//! ```no_run
//! use astragal::client::{Command, Server, Session};
//! use serde_json::json;
//!
//! let opened = Server::at("http://127.0.0.1:7070")?.open(json!({"host": "ana"}), None)?;
//! let mut bo = Session::at(opened.host.session().url())?.join("bo", &opened.invite, None)?;
//!
//! let sent = bo.send(&Command::new(json!({"type": "roll", "expr": "4d6kh3"})))?;
//! println!("{}", sent.verified.roll().unwrap().text());
//! # Ok::<(), astragal::client::Error>(())
//! ```

mod feed;
mod lines;
mod player;
mod server;
mod session;
mod transport;
mod witness;

pub use feed::Feed;
pub use player::{Player, Sent};
pub use server::{Opened, Server};
pub use session::{Page, Session};
#[cfg(feature = "server")]
pub(crate) use transport::{Transport, agent_for, is_local};
pub use witness::{Attendance, Witness};

pub use crate::api::{Problem, RequiredWitness, Witnesses};
pub use crate::careful::{Command, Error, PlayerKey};
