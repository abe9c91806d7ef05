//! `astragal verify`: checks one receipt offline.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::input::open_file;
use super::terminal::{print, printable};
use super::terms::{KeyArgs, RequiredWitnesses};
use super::verdict::{conclude, key_line, print_json};
use crate::kernel::audit::{Receipt, VerifierKey, Witness, story};
use crate::kernel::game::Names;

/// Check one receipt offline, and roll its dice again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  astragal verify receipt.json --key server.pub")]
pub struct Verify {
    /// A saved receipt, or `-` for standard input
    receipt: PathBuf,
    #[command(flatten)]
    key: KeyArgs,
    #[command(flatten)]
    witnesses: RequiredWitnesses,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        Ok(conclude(verify(&self), self.json))
    }
}

fn verify(args: &Verify) -> Result<()> {
    let pinned = args.key.pinned()?;
    let receipt =
        Receipt::read(open_file(&args.receipt)?).with_context(|| args.receipt.display().to_string())?;
    // A file that fails its check is the one most likely to be passed on.
    check(args, pinned, &receipt).inspect_err(|_| {
        receipt.credential_warnings().for_each(|warning| eprintln!("warning: {}", printable(&warning)));
    })
}

fn check(args: &Verify, pinned: Option<VerifierKey>, receipt: &Receipt) -> Result<()> {
    let key = match &pinned {
        Some(key) => key.clone(),
        None => receipt
            .named_key()?
            .context("the receipt names no key; give --key, which the server's /v1/key tells")?,
    };
    let verified = receipt.verify(&key)?;
    args.witnesses.keys.iter().try_for_each(|witness| verified.require_witness(witness))?;
    let warnings = receipt.warnings(&verified);
    if args.json {
        let (seq, origin, roll) = (verified.seq(), verified.origin(), verified.roll());
        let facts = json!({
            "seq": seq, "origin": origin, "roll": roll, "witnessed": verified.witnessed(), "warnings": warnings,
        });
        print_json(true, &facts, json!({"key": key.to_string(), "key_pinned": pinned.is_some()}));
        return Ok(());
    }
    let event = &verified.entry.event;
    print(&format!("VALID: event {} is in the signed log of {}", event.seq, printable(verified.origin())));
    print(&key_line(&key.to_string(), pinned.is_some()));
    if let Some(draw) = &event.draw {
        print(&format!(
            "  draw        nonce {}, with the promised link and client seed {:?}",
            draw.nonce, draw.client_seed
        ));
    }
    let witnesses = verified.witnessed().map(|witnessed| witnessed.by).unwrap_or_default();
    for Witness { player, key } in witnesses {
        let own = if player == event.actor { ", the roller's own" } else { "" };
        print(&format!("  share       {key} (player {player}{own})"));
    }
    let story = story::tell(event, &Names::new()).into_iter().chain(story::witnesses(event, &Names::new()));
    story.for_each(|line| print(&format!("  {}", printable(&line))));
    warnings.iter().for_each(|warning| print(&format!("warning: {}", printable(warning))));
    Ok(())
}
