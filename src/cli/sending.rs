//! Sending one command from the command line: waiting for its witnesses, and saying what became of it.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::Value;

use super::INVALID;
use super::terminal::{print_notes, printable};
use super::verdict::{describe, fault_in};
use crate::client::{Command, Error, Player, Sent};
use crate::kernel::audit::story;
use crate::kernel::game::Names;
use crate::proof::WitnessKey;

/// How a command meets its witnesses.
#[derive(Default, clap::Args)]
pub struct WitnessArgs {
    /// The key of your own running `astragal witness`. It and every other witness present then take part
    #[arg(long, value_name = "KEY")]
    witness: Option<WitnessKey>,
    /// Give up on an absent witness after this long [default: wait until it is back]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u64>,
}

impl WitnessArgs {
    pub fn send(&self, player: &mut Player, command: &Command) -> Result<Sent, Error> {
        let command = self.witness.into_iter().fold(command.clone(), Command::with_witness);
        let (started, mut told) = (Instant::now(), None);
        player.send_patiently(&command, |problem| {
            let keys = problem.fact("keys").and_then(Value::as_array).into_iter().flatten();
            let keys = keys.filter_map(Value::as_str).collect::<Vec<_>>().join(" and ");
            let fate = match problem.fact("pledged") {
                Some(Value::Bool(true)) => {
                    "this command is pledged, and will be logged even if you stop waiting"
                }
                _ => "nothing is logged yet",
            };
            let note = format!("note: waiting for the witness {}; {fate}", printable(&keys));
            if told.replace(note.clone()).as_ref() != Some(&note) {
                eprintln!("{note}");
            }
            self.wait.is_none_or(|seconds| started.elapsed().as_secs() < seconds)
        })
    }
}

/// Whether a command that failed may be in the log all the same, or may yet come to be.
pub fn may_be_logged(error: &Error) -> bool {
    let Error::Unavailable { problem, .. } = error else { return false };
    !error.awaits_witness()
        || problem.as_ref().is_some_and(|problem| problem.fact("pledged") == Some(&true.into()))
}

/// Exits like a failed check if the server cheated. Other errors are left to the caller.
pub fn played(result: Result<()>) -> Result<ExitCode> {
    let Err(error) = result else { return Ok(ExitCode::SUCCESS) };
    if matches!(error.downcast_ref(), Some(Error::Refused(problem)) if problem.code == "signature_required") {
        bail!("this seat signs its commands; give --signing-key, with the file from `astragal keygen`");
    }
    let Some(fault) = error.chain().find_map(fault_in) else { return Err(error) };
    eprintln!("The server's answer does not verify.\n{}", describe(fault));
    Ok(ExitCode::from(INVALID))
}

/// Tells the player what the server and the client had to say about a command.
pub fn print_notices(sent: &Sent) {
    if sent.repeated {
        eprintln!("note: this command was logged earlier, as event {}", sent.verified.seq());
    }
    let event = &sent.verified.entry.event;
    if let Some(words) = event.witnessed().and(story::witnesses(event, &Names::new())) {
        eprintln!("note: {}", printable(&words));
    }
    print_notes(sent.receipt.notices());
    sent.warnings.iter().for_each(|warning| eprintln!("warning: {}", printable(&warning.message)));
}
