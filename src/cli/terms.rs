//! The flags that say what a check trusts and requires, shared by `audit`, `verify`, `replay` and `watch`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::input::open_file;
use super::seat::TokenArgs;
use crate::client::Session;
use crate::kernel::audit::{Audit, Kept, VerifierKey, WitnessKey, key_in, read_text};

#[derive(clap::Args)]
pub struct KeyArgs {
    /// The server's verifier key (`name+id+key`, from /v1/key), or a file that holds it. Without it the key that
    /// came with the data is used, which proves nothing about who wrote that data
    #[arg(long, value_name = "KEY", env = "ASTRAGAL_SERVER_KEY")]
    key: Option<String>,
}

impl KeyArgs {
    pub fn pinned(&self) -> Result<Option<VerifierKey>> {
        let Some(given) = &self.key else { return Ok(None) };
        let text = if Path::new(given).is_file() {
            read_text(File::open(given)?).with_context(|| format!("cannot read the key in {given}"))?
        } else if given.contains('+') {
            given.clone()
        } else {
            bail!("--key is neither a key (name+id+key) nor a file: {given}");
        };
        Ok(Some(key_in(&text).context("--key")?))
    }
}

#[derive(clap::Args)]
pub struct RequiredWitnesses {
    /// A witness's key, in hex, whose share every draw must hold, with none marked `missed`. In a log, that
    /// counts from the event that first requires the key. Repeat it for several
    #[arg(long = "witness", value_name = "KEY", value_parser = witness_key)]
    pub keys: Vec<WitnessKey>,
}

fn witness_key(text: &str) -> Result<WitnessKey> {
    let key = text.trim().parse().ok().filter(WitnessKey::is_usable);
    key.context("a witness's key is 64 hex digits; `astragal witness` prints it on its first line")
}

#[derive(clap::Args)]
pub struct Terms {
    #[command(flatten)]
    pub key: KeyArgs,
    /// A checkpoint, receipt or commitment kept from earlier, which the log must extend. Repeat it for several
    #[arg(long, value_name = "FILE")]
    checkpoint: Vec<PathBuf>,
    /// Accept a log that was restored from a backup, which replaces every promised chain
    #[arg(long)]
    allow_restores: bool,
    #[command(flatten)]
    witnesses: RequiredWitnesses,
    #[command(flatten)]
    token: TokenArgs,
}

impl Terms {
    pub fn audit(&self) -> Result<Audit> {
        let mut audit = Audit::new().allow_restores(self.allow_restores);
        audit = self.witnesses.keys.iter().copied().fold(audit, Audit::with_witness);
        if let Some(key) = self.key.pinned()? {
            audit = audit.with_key(key);
        }
        for path in &self.checkpoint {
            let kept =
                Kept::read(open_file(path)?).with_context(|| format!("--checkpoint {}", path.display()))?;
            audit = audit.extending(kept);
        }
        Ok(audit)
    }

    pub fn session(&self, url: &str) -> Result<Session> {
        self.token.session(url, self.key.pinned()?)
    }

    /// The export at a session's URL, in a file, or on standard input.
    pub fn open(&self, source: &str) -> Result<Box<dyn Read>> {
        if source.starts_with("http://") || source.starts_with("https://") {
            return Ok(Box::new(self.session(source)?.export()?));
        }
        open_file(Path::new(source))
    }
}
