//! The flags that say who is playing, shared by every subcommand that talks to a session.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::input::read_file;
use super::terms::KeyArgs;
use crate::client::{Player, PlayerKey, Session};
use crate::kernel::audit::VerifierKey;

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
        session_at(url, self.read()?, key)
    }

    /// The same, for what only a member may do.
    pub fn member_session(&self, url: &str, key: Option<VerifierKey>) -> Result<Session> {
        // A pipe gives its token only once.
        let token = self.read()?;
        let session = session_at(url, token.clone(), key)?;
        ensure!(token.is_some(), "playing needs your token: set {TOKEN_VARIABLE}, or give --token-file");
        Ok(session)
    }
}

fn session_at(url: &str, token: Option<String>, key: Option<VerifierKey>) -> Result<Session> {
    let session = token.into_iter().fold(Session::at(url)?, Session::with_token);
    Ok(key.into_iter().fold(session, Session::with_key))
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

pub fn read_player_key(path: &Path) -> Result<PlayerKey> {
    read_file(path)?.parse().with_context(|| path.display().to_string())
}
