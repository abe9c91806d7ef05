//! Private, durable files and folders.

mod folders;
#[cfg(feature = "server")]
mod whole;

pub use folders::{create_private_folder, sync_folder};
#[cfg(feature = "server")]
pub use whole::{create_secret, replace, write_secret};
