//! `astragal bot`

mod audit;
mod discord;
mod discourse;
mod setup;

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::setup::{Saved, SavedSession, quoted};
use super::seat::SeatArgs;
use super::terminal::print;
use super::{INVALID, network};
use crate::bots::{self, Checkup, Endpoint, Table};
use crate::client::{PlayerKey, Session};
use crate::dice::Roller;

const DATA: &str = "astragal-bot";

/// Roll provable dice on a forum or in a chat
#[derive(clap::Args)]
pub struct Bot {
    #[command(subcommand)]
    service: Service,
}

#[derive(clap::Subcommand)]
enum Service {
    Discourse(Box<discourse::Discourse>),
    Discord(Box<discord::Discord>),
}

impl Bot {
    pub fn run(self) -> Result<ExitCode> {
        match self.service {
            Service::Discourse(command) => command.run(),
            Service::Discord(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
struct TableArgs {
    /// How players write dice: roll20, foundry, avrae, rolisteam, or a locale such as de [default: en]
    #[arg(long, value_name = "NAME")]
    notation: Option<String>,
    /// The game master, who alone sees secret rolls: a username on a forum, a user ID on Discord
    #[arg(long, value_name = "WHO")]
    gm: Option<String>,
    /// The folder for the outbox, the secret rolls and what --setup saves
    #[arg(long, value_name = "DIR", default_value = DATA)]
    data: PathBuf,
    #[command(flatten)]
    seat: SeatArgs,
}

impl TableArgs {
    fn table(&self, url: &str, token_file: Option<&Path>) -> Result<Table> {
        self.table_at(self.seat.credentials(url, token_file)?)
    }

    fn saved_table(&self, saved: &Saved) -> Result<Table> {
        self.table_at(self.saved_seat(saved)?)
    }

    fn table_at(&self, (session, signing_key): (Session, Option<PlayerKey>)) -> Result<Table> {
        let table = Table::new(session, signing_key, &self.data).with_game_master(self.gm.as_deref());
        table.with_notation(self.notation.as_deref()).context("--notation")
    }

    /// The seat that `--setup` took, with the server's key as it was then, unless another is given.
    fn saved_seat(&self, saved: &Saved) -> Result<(Session, Option<PlayerKey>)> {
        let SavedSession { url, key } = saved.session()?.with_context(|| {
            format!("give --session, or run with --setup first; {} holds no session", self.data.display())
        })?;
        let (session, signing_key) = self.seat.credentials(&url, Some(&saved.path("bot.token")))?;
        Ok((session.with_key(self.seat.key.pinned()?.map_or_else(|| key.parse(), Ok)?), signing_key))
    }

    fn checked_notation(&self) -> Result<Option<String>> {
        let check = |name: &String| Roller::new().with_notation(name).parse("1d6").map(|_| name.clone());
        self.notation.as_ref().map(check).transpose().context("--notation")
    }

    /// These flags again, for the command that starts the bot.
    fn flags(&self) -> String {
        let data = self.data.to_str().filter(|data| *data != DATA);
        let flags = [("data", data), ("notation", self.notation.as_deref()), ("gm", self.gm.as_deref())];
        flags.into_iter().filter_map(|(name, value)| Some(format!(" --{name} {}", quoted(value?)))).collect()
    }

    /// What is left after `--setup` on any service.
    fn last_steps(&self, saved: &Saved) -> impl Iterator<Item = String> + use<> {
        let host = saved.path("host.token");
        let witness = "So that not even the server can choose a roll, have a player run `astragal witness`, \
                       and require its key.";
        let steps = [
            self.gm.is_none().then(|| "For secret rolls, start the bot with --gm.".to_owned()),
            Some(witness.to_owned()),
            host.exists()
                .then(|| format!("Move {} somewhere safe. The bot does not need it.", host.display())),
        ];
        steps.into_iter().flatten()
    }
}

/// Secrets are never flags, since other users can see a process's arguments.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A set-up that cannot even be read is a finding like any other.
fn report(
    mut checkup: Checkup,
    listen: SocketAddr,
    check: impl FnOnce(&mut Checkup) -> Result<()>,
) -> ExitCode {
    check(&mut checkup).unwrap_or_else(|error| checkup.fail(format!("{error:#}")));
    match TcpListener::bind(listen) {
        Ok(_) => checkup.pass(format!("the bot can listen on {listen}")),
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            checkup.warn(format!("{listen} is in use, which is right only if the bot is running"));
        }
        Err(error) => checkup.fail(format!("the bot cannot listen on {listen}: {error}")),
    }
    print(&checkup.to_string());
    if checkup.is_sound() { ExitCode::SUCCESS } else { ExitCode::from(INVALID) }
}

fn answer_until_stopped(listener: TcpListener, bot: Arc<impl Endpoint>) -> Result<ExitCode> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (address, stop_requested) = (listener.local_addr()?, network::stop_requested()?);
        let server = bots::serve(listener, bot)?;
        network::announce(address);
        let handle = server.handle();
        tokio::spawn(async move {
            stop_requested.await;
            handle.stop(true).await;
        });
        server.await?;
        Ok(ExitCode::SUCCESS)
    })
}
