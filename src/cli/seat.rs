//! The flags that say who is playing, shared by every subcommand that talks to a session.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::INVALID;
use super::checking::{KeyArgs, describe, fault_in, open_file, printable};
use crate::client::{Command, Error, Player, PlayerKey, Sent, Session};
use crate::kernel::audit::{VerifierKey, read_text, story};
use crate::kernel::game::Names;
use crate::proof::WitnessKey;

const TOKEN_VARIABLE: &str = "ASTRAGAL_TOKEN";

/// A token is never a flag, since other users can see a process's arguments.
#[derive(clap::Args)]
pub struct TokenArgs {
    /// A file that holds your token for the session. By default it is read from ASTRAGAL_TOKEN
    #[arg(long, value_name = "FILE", env = "ASTRAGAL_TOKEN_FILE", hide_env_values = true)]
    token_file: Option<PathBuf>,
}

impl TokenArgs {
    pub fn of(token_file: Option<impl AsRef<Path>>) -> Self {
        Self { token_file: token_file.map(|path| path.as_ref().to_owned()) }
    }

    fn read(&self) -> Result<Option<String>> {
        let token = match &self.token_file {
            Some(path) => Some(read_file(path)?),
            None => std::env::var(TOKEN_VARIABLE).ok(),
        };
        Ok(token.filter(|token| !token.trim().is_empty()))
    }

    pub fn session(&self, url: &str, key: Option<VerifierKey>) -> Result<Session> {
        let session = self.read()?.into_iter().fold(Session::at(url)?, Session::with_token);
        Ok(key.into_iter().fold(session, Session::with_key))
    }

    /// The same, for what only a member may do.
    pub fn member_session(&self, url: &str, key: Option<VerifierKey>) -> Result<Session> {
        let session = self.session(url, key)?;
        if self.read()?.is_none() {
            bail!("playing needs your token: set {TOKEN_VARIABLE}, or give --token-file");
        }
        Ok(session)
    }
}

/// Everything but the session's address. Flatten it beside a `--session` flag or a URL argument.
#[derive(clap::Args)]
pub struct SeatArgs {
    #[command(flatten)]
    token: TokenArgs,
    /// The file from `astragal keygen`, if you joined with its public key
    #[arg(long, value_name = "FILE", env = "ASTRAGAL_SIGNING_KEY", hide_env_values = true)]
    signing_key: Option<PathBuf>,
    #[command(flatten)]
    pub key: KeyArgs,
}

impl SeatArgs {
    /// The session at `url` for someone who only reads, and so may have no token.
    pub fn reader(&self, url: &str) -> Result<Session> {
        self.token.session(url, self.key.pinned()?)
    }

    /// Takes the token's seat in the session at `url`.
    pub fn attach(&self, url: &str) -> Result<Player> {
        let (session, signing_key) = self.credentials(url, None)?;
        Ok(session.attach(signing_key)?)
    }

    /// All that taking the seat needs, with nothing sent yet. `token_file` overrides the flags' token.
    pub fn credentials(&self, url: &str, token_file: Option<&Path>) -> Result<(Session, Option<PlayerKey>)> {
        let token = TokenArgs::of(token_file.or(self.token.token_file.as_deref()));
        let session = token.member_session(url, self.key.pinned()?)?;
        Ok((session, self.signing_key.as_deref().map(read_player_key).transpose()?))
    }
}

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

pub fn read_player_key(path: &Path) -> Result<PlayerKey> {
    read_file(path)?.parse().with_context(|| path.display().to_string())
}

pub fn read_file(path: &Path) -> Result<String> {
    read_text(open_file(path)?).with_context(|| format!("cannot read {}", path.display()))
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
    sent.receipt.notices().iter().for_each(|notice| eprintln!("note: {}", printable(&notice.message)));
    sent.warnings.iter().for_each(|warning| eprintln!("warning: {}", warning.message));
}
