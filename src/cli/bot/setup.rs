//! `--setup`: opens a session, seats the bot, and saves both tokens where a later start finds them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::variable;
use crate::api::Me;
use crate::cli::input::read_file;
use crate::cli::seat::SeatArgs;
use crate::cli::terminal::{print, printable};
use crate::client::{Error, Server, Session};
use crate::files::{create_private_folder, create_secret};

#[derive(clap::Args)]
#[command(next_help_heading = "Set-up")]
pub struct SetupArgs {
    /// Open a session, seat the bot, save the tokens in the data folder, check it all, and say what is left to do.
    /// With --session and the host's token, seat the bot there instead
    #[arg(long, conflicts_with = "check")]
    pub setup: bool,
    /// The server to open the session on
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:7070", requires = "setup")]
    server: String,
    /// The session's name
    #[arg(long, requires = "setup")]
    name: Option<String>,
    /// Who may read the session [default: unlisted]
    #[arg(long, value_parser = ["public", "unlisted", "private"], requires = "setup")]
    visibility: Option<String>,
}

/// What `--setup` leaves in the data folder for one service, each file readable by its owner alone.
pub struct Saved<'a> {
    pub folder: &'a Path,
    pub service: &'static str,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSession {
    pub url: String,
    /// The server's, pinned.
    pub key: String,
}

impl Saved<'_> {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}-{name}", self.service))
    }

    pub fn read(&self, name: &str) -> Result<Option<String>> {
        let path = self.path(name);
        path.exists().then(|| Ok(read_file(&path)?.trim().to_owned())).transpose()
    }

    pub fn write(&self, name: &str, line: &str) -> Result<()> {
        create_secret(&self.path(name), line)
    }

    pub fn session(&self) -> Result<Option<SavedSession>> {
        let session = self.read("session.json")?.map(|text| serde_json::from_str(&text)).transpose();
        session.with_context(|| format!("cannot read {}", self.path("session.json").display()))
    }
}

impl SetupArgs {
    /// Takes only the steps that an earlier run did not. `given` is a session to use in place of a new one.
    pub fn seat_bot(
        &self,
        saved: &Saved,
        bot_name: &str,
        given: Option<&str>,
        seat: &SeatArgs,
    ) -> Result<()> {
        // A token is shown only once, so it must be possible to save it.
        create_private_folder(saved.folder).and_then(|()| tempfile::tempfile_in(saved.folder)).with_context(
            || format!("cannot write in {}; name another folder with --data", saved.folder.display()),
        )?;
        let given = given
            .map(|url| seat.credentials(url, None).context("with --session, --setup takes the host's token"));
        let given = given.transpose()?.map(|(session, _)| session);
        let SavedSession { url, key } = match saved.session()? {
            Some(session) => session,
            None => self.save_session(saved, given.as_ref(), seat)?,
        };
        ensure!(
            given.as_ref().is_none_or(|given| given.url() == url),
            "{} is set up for {url}; name another folder with --data",
            saved.folder.display()
        );
        print(&format!("The session is {}", printable(&url)));
        if saved.read("bot.token")?.is_none() {
            let session = Session::at(&url)?.with_key(key.parse()?);
            let host = given.or(saved.read("host.token")?.map(|token| session.clone().with_token(token)));
            let me =
                host.context("to seat the bot, give --session and the host's token")?.view("/me", &[])?;
            let invite =
                serde_json::from_value::<Me>(me)?.invite.context("only the host's token can seat the bot")?;
            let bot = session.join(bot_name, &invite, None).context("cannot seat the bot")?;
            saved.write("bot.token", bot.token())?;
        }
        print(&format!("The bot's token is in {}", saved.path("bot.token").display()));
        if saved.read("host.token")?.is_some() {
            print(&format!("The host's token is in {}", saved.path("host.token").display()));
        }
        print("");
        Ok(())
    }

    fn save_session(&self, saved: &Saved, given: Option<&Session>, seat: &SeatArgs) -> Result<SavedSession> {
        let session = match given {
            Some(session) => session.clone(),
            None => self.open(saved, seat)?,
        };
        let session =
            SavedSession { url: session.url().to_owned(), key: session.server().key()?.to_string() };
        saved.write("session.json", &json!(session).to_string()).map(|()| session)
    }

    fn open(&self, saved: &Saved, seat: &SeatArgs) -> Result<Session> {
        let token_file = saved.path("host.token");
        ensure!(
            !fs::exists(&token_file)?,
            "{} is left from another session; move it away first",
            token_file.display()
        );
        let server = seat.key.pinned()?.into_iter().fold(Server::at(&self.server)?, Server::with_key);
        let server =
            variable("ASTRAGAL_CREATION_TOKEN").into_iter().fold(server, Server::with_creation_token);
        let opened =
            server.open(json!({"name": self.name, "host": "gm", "visibility": self.visibility}), None);
        let opened = opened.map_err(|error| match error {
            Error::Refused(problem) if matches!(problem.status, 401 | 403) => anyhow!(
                "this server opens sessions only for its operator; set ASTRAGAL_CREATION_TOKEN to what \
                 `astragal token create --data DIR` prints on the server"
            ),
            error => {
                anyhow!(error).context(format!("cannot open a session on {}; see --server", self.server))
            }
        })?;
        saved.write("host.token", opened.host.token())?;
        Ok(opened.host.session().clone())
    }
}

/// A word of a command, safe to paste into a shell.
pub fn quoted(word: &str) -> String {
    if word.chars().all(|sign| sign.is_alphanumeric() || "-_./:@".contains(sign)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

pub fn print_steps(steps: impl IntoIterator<Item = String>) {
    print("\nWhat is left to do:");
    (1..).zip(steps).for_each(|(number, step): (u32, _)| print(&format!("{number}. {step}")));
}
