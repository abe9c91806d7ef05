//! `astragal send`: sends any command, signed if need be, and prints its verified receipt.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::input::read_file;
use super::seat::SeatArgs;
use super::sending::{WitnessArgs, may_be_logged, played, print_notices};
use super::terminal::{print, printable};
use crate::api::{DryRun, Issued};
use crate::client::Command;
use crate::files::create_secret;

/// Send any command to a session, and print its verified receipt
///
/// The receipt is safe to share. A new token or invite goes to standard error, or to --secrets-file.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  astragal send http://127.0.0.1:7070/v1/sessions/ID '{\"type\":\"end_turn\"}'"
)]
pub struct SendCommand {
    /// The session's URL (…/v1/sessions/ID)
    url: String,
    /// The command as JSON, `@FILE` to read it from a file, or `-` for standard input
    #[arg(value_name = "JSON")]
    command: String,
    /// Names this action, so that sending it again does nothing new. It is random by default
    #[arg(long, value_name = "KEY")]
    idempotency_key: Option<String>,
    /// Print the command as it would be logged, and log nothing
    #[arg(long)]
    dry_run: bool,
    /// A new file, for you alone, to hold as JSON any `token`, `invite` and `read_token` that the command issues
    #[arg(long, value_name = "FILE")]
    secrets_file: Option<PathBuf>,
    #[command(flatten)]
    seat: SeatArgs,
    #[command(flatten)]
    witnesses: WitnessArgs,
}

impl SendCommand {
    pub fn run(self) -> Result<ExitCode> {
        played(send(&self))
    }
}

fn send(args: &SendCommand) -> Result<()> {
    let text = match args.command.strip_prefix('@').or((args.command == "-").then_some("-")) {
        Some(path) => read_file(Path::new(path))?,
        None => args.command.clone(),
    };
    let body: Value = serde_json::from_str(&text).context(
        r#"the command is not JSON; quote it for your shell, as in '{"type":"roll","expr":"1d20"}'"#,
    )?;
    let dry_run = args.dry_run || body["dry_run"] == true;
    let command = args.idempotency_key.iter().fold(Command::new(body), Command::with_key);
    if let Some(path) = &args.secrets_file {
        ensure!(!path.exists(), "--secrets-file {} exists already; name a new file", path.display());
    }
    let mut player = args.seat.attach(&args.url)?;

    if dry_run {
        let (command, notices) = player.dry_run(&command)?;
        print(&serde_json::to_string(&DryRun { dry_run, command, notices })?);
        return Ok(());
    }
    let sent = args.witnesses.send(&mut player, &command).inspect_err(|error| {
        if may_be_logged(error) {
            eprintln!(
                "note: it may have been logged; send it again with --idempotency-key {}",
                command.key()
            );
        }
    })?;
    print_notices(&sent);
    print(&serde_json::to_string(&sent.receipt)?);
    let issued = Issued { token: sent.token, invite: sent.invite, read_token: sent.read_token };
    hand_over(&issued, args.secrets_file.as_deref())
}

/// The old secrets have ended by now, so if the file cannot be written the new ones are shown instead.
fn hand_over(issued: &Issued, file: Option<&Path>) -> Result<()> {
    let named = [("token", &issued.token), ("invite", &issued.invite), ("read_token", &issued.read_token)];
    let secrets: Vec<_> =
        named.into_iter().filter_map(|(name, secret)| Some((name, secret.as_ref()?))).collect();
    let saved =
        file.filter(|_| !secrets.is_empty()).map(|path| create_secret(path, &json!(issued).to_string()));
    if !matches!(saved, Some(Ok(()))) {
        secrets
            .iter()
            .for_each(|(name, secret)| eprintln!("new {name} (keep it secret): {}", printable(secret)));
    }
    saved.unwrap_or(Ok(()))
}
