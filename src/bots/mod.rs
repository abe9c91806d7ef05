//! Dice bots for Discourse and Discord. Each is an ordinary client of the HTTP API, with a seat of its own.

mod answer;
mod checkup;
pub mod discord;
pub mod discourse;
mod endpoint;
mod remote;
mod table;
mod wish;

use std::fs;
use std::path::Path;

pub use checkup::Checkup;
pub use endpoint::{Endpoint, serve};
pub use table::Table;

/// The numbers of the files `NUMBER.json` in an outbox, in order.
fn numbered_files(folder: &Path) -> anyhow::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        numbers.extend(name.to_str().and_then(|name| name.strip_suffix(".json")?.parse::<u64>().ok()));
    }
    numbers.sort_unstable();
    Ok(numbers)
}
