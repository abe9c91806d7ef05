//! `astragal keygen`: makes a player's key, with which the operator cannot act in their name.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::seat::read_player_key;
use super::terminal::print;
use crate::client::PlayerKey;
use crate::files::create_secret;

/// Make a player's key, so that the operator cannot act in your name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  astragal keygen bo.key")]
pub struct Keygen {
    /// Where to keep the secret key. An existing file is never replaced
    #[arg(default_value = "astragal-player.key")]
    file: PathBuf,
    /// Make no key, and print the public half of the one in FILE
    #[arg(long)]
    show: bool,
}

impl Keygen {
    pub fn run(self) -> Result<ExitCode> {
        if !self.show {
            create_secret(&self.file, &PlayerKey::random().secret_text())?;
            eprintln!(
                "Keep {0} safe: a seat's key can never be changed. Join with the `public_key` below, and play with \
             --signing-key {0}",
                self.file.display()
            );
        }
        print(&read_player_key(&self.file)?.public_key());
        Ok(ExitCode::SUCCESS)
    }
}
