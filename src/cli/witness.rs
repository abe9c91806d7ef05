//! `astragal witness`: adds a share to the draws of one or more sessions, so that the server cannot choose them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::{self, sleep};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::seat::TokenArgs;
use super::terminal::{print, printable};
use super::terms::KeyArgs;
use super::verdict::describe;
use super::watch::evidence;
use super::{COULD_NOT_RUN, INVALID};
use crate::client::{self, Error, Session};
use crate::kernel::audit::Fault;
use crate::kernel::without_credentials;

const LONGEST_PAUSE: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "\
Examples:
  ASTRAGAL_TOKEN=… astragal witness https://dice.example/v1/sessions/ID --data witness
  astragal witness URL1 URL2 --token-file one.token --token-file two.token --data witness

The first line of output is the witness's public key. Give it to the host, who requires it:
  astragal send URL '{\"type\":\"require_witnesses\",\"keys\":[\"KEY\"]}'

It runs until its sessions are closed. If a server cheats, it saves the evidence, and exits with 1.";

/// Take part in a session's draws, so that not even the server can choose a roll
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Witness {
    /// The URL (…/v1/sessions/ID) of each session to serve
    #[arg(value_name = "URL", required = true)]
    urls: Vec<String>,
    /// The folder for the witness's key and memory, which is made if need be. Never run a copy of it
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A file that holds your token, once for each URL and in their order. For one it can be in ASTRAGAL_TOKEN
    #[arg(long, value_name = "FILE", env = "ASTRAGAL_TOKEN_FILE", hide_env_values = true)]
    token_file: Vec<PathBuf>,
    /// Go on after the server is restored from a backup, which loses events
    #[arg(long)]
    allow_restores: bool,
    /// Also print each pledge that goes well
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    key: KeyArgs,
}

impl Witness {
    pub fn run(self) -> Result<ExitCode> {
        let sessions = self.sessions()?;
        let witness = client::Witness::open(&self.data)?.allow_restores(self.allow_restores);
        print(&witness.key().to_string());
        // One server's fault is no reason to stall the tables of the others.
        let codes: Vec<u8> = thread::scope(|scope| {
            let serving: Vec<_> = sessions
                .iter()
                .map(|session| scope.spawn(|| self.serve_to_the_end(&witness, session)))
                .collect();
            serving.into_iter().map(|thread| thread.join().unwrap_or(COULD_NOT_RUN)).collect()
        });
        Ok(codes.into_iter().filter(|code| *code != 0).min().unwrap_or(0).into())
    }

    fn sessions(&self) -> Result<Vec<Session>> {
        let (urls, files) = (self.urls.len(), self.token_file.len());
        ensure!(
            urls == files || (urls, files) == (1, 0),
            "each session has its own token, so give one --token-file for each URL: {urls} in all, not {files}"
        );
        let session = |(place, url): (usize, &String)| {
            TokenArgs::of(self.token_file.get(place)).member_session(url, self.key.pinned()?)
        };
        self.urls.iter().enumerate().map(session).collect()
    }

    /// Gives the exit code.
    fn serve_to_the_end(&self, witness: &client::Witness, session: &Session) -> u8 {
        match self.serve(witness, session) {
            Ok(code) => code,
            Err(error) => {
                eprintln!(
                    "error: {}: {}",
                    session.url(),
                    printable(&without_credentials(&format!("{error:#}")))
                );
                COULD_NOT_RUN
            }
        }
    }

    fn serve(&self, witness: &client::Witness, session: &Session) -> Result<u8> {
        let (url, mut is_waiting) = (session.url(), false);
        let mut attendance = loop {
            match witness.attend(session) {
                Err(error) => wait_out(error, url, &mut is_waiting)?,
                Ok(attendance) => break attendance,
            }
        };
        while let Some(heard) = attendance.next() {
            match heard {
                Ok(notice) if notice.code == "present" => {
                    is_waiting = false;
                    eprintln!("{url}: {}", notice.message);
                }
                Ok(notice) if notice.code == "witnessed" && !self.verbose => {}
                Ok(notice) => print(&format!("{url}: {}", printable(&notice.message))),
                Err(Error::Dishonest(mut fault)) => {
                    print(&format!("{url}: {}", describe(&fault)));
                    match save_evidence(&self.data, session, &mut fault, attendance.evidence()) {
                        Ok(folder) => eprintln!("the evidence is in {}", folder.display()),
                        Err(error) => {
                            eprintln!("error: not all the evidence was saved; keep the folder: {error:#}")
                        }
                    }
                    return Ok(INVALID);
                }
                Err(error) => wait_out(error, url, &mut is_waiting)?,
            }
        }
        eprintln!("{url}: the session is closed");
        Ok(0)
    }
}

/// Pauses if the server is only unavailable, and says so the first time. Any other error stands.
fn wait_out(error: Error, url: &str, is_waiting: &mut bool) -> Result<(), Error> {
    let Error::Unavailable { cause, retry_after, .. } = error else { return Err(error) };
    if std::mem::replace(is_waiting, true) {
        sleep(retry_after.unwrap_or(Duration::from_millis(250)).min(LONGEST_PAUSE));
    } else {
        eprintln!("{url}: waiting for the server: {}", printable(&cause));
    }
    Ok(())
}

fn save_evidence(data: &Path, session: &Session, fault: &mut Fault, held: Option<&Value>) -> Result<PathBuf> {
    let held = held.context("the witness has none")?;
    let (kept, offered) = (held["alarm"]["kept"].as_str(), held["alarm"]["offered"].as_str());
    let stem = data.join(session.id().to_string());
    let folder = evidence::new_folder(&stem)?;
    fs::write(folder.join("witness.json"), format!("{held:#}\n"))?;
    let saved = evidence::fill(&folder, None, session, fault, kept, offered);
    // A server that has lost events by accident learns of it here, and stops using the links that they spent.
    kept.map(|kept| session.show_checkpoint(kept));
    saved.map(|()| folder)
}
