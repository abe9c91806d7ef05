//! `astragal bot discord`

use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::setup::{Saved, SetupArgs, print_steps};
use super::{TableArgs, answer_until_stopped, report, variable};
use crate::bots::Checkup;
use crate::bots::discord::{Application, Bot, Setup};
use crate::cli::terminal::print;
use crate::cli::{logging, network};

const API: &str = "https://discord.com/api/v10";
const HELP: &str = "\
Environment:
  ASTRAGAL_TOKEN             The bot's token for the session, unless --setup saved it
  ASTRAGAL_CREATION_TOKEN    For --setup, on a server that strangers can reach
  DISCORD_PUBLIC_KEY         The application's public key, unless --setup saved it
  DISCORD_BOT_TOKEN          The application's bot token. Without it the bot sends no message of its own

Examples:
  astragal bot discord --setup --name 'The Salt Road'
  astragal bot discord --gm 53908232506183680";

/// Answer /roll, /odds and other commands on Discord
///
/// The interactions endpoint is /. The first line on standard output holds the address.
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Discord {
    /// The session's /v1/sessions/{id} address [default: the one that --setup saved]
    #[arg(long, value_name = "URL")]
    session: Option<String>,
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7072", value_parser = network::parse_address)]
    listen: SocketAddr,
    /// The address of Discord's API
    #[arg(long, value_name = "URL", default_value = API)]
    api: String,
    /// Tell Discord of the commands, and exit
    #[arg(long, conflicts_with_all = ["check", "setup"])]
    register: bool,
    /// Test the whole set-up, say what is wrong, and exit
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    setup: SetupArgs,
}

impl Discord {
    pub fn run(self) -> Result<ExitCode> {
        if self.register {
            let application =
                self.application()?.context("set DISCORD_BOT_TOKEN to the application's bot token")?;
            print(&format!("Registered {}.", application.register()?));
            return Ok(ExitCode::SUCCESS);
        }
        if self.setup.setup {
            return self.set_up();
        }
        if self.check {
            let check = |checkup: &mut _| self.bot(self.session.as_deref()).map(|setup| setup.check(checkup));
            return Ok(report(Checkup::default(), self.listen, check));
        }
        logging::start();
        let (setup, listener) = (self.bot(self.session.as_deref())?, network::listen(self.listen)?);
        answer_until_stopped(listener, Bot::start(setup)?)
    }

    fn set_up(&self) -> Result<ExitCode> {
        let (saved, mut address) = (self.saved(), None);
        self.setup.seat_bot(&saved, "discordbot", self.session.as_deref(), &self.table.seat)?;
        let code = report(Checkup::of_new_bot(), self.listen, |checkup| {
            if let Some(application) = self.application()? {
                let (public_key, install) = application.key_and_install_link()?;
                if saved.read("public.key")?.is_none() {
                    saved.write("public.key", &public_key)?;
                }
                address = Some(install);
                application.register()?;
            }
            self.bot(None).map(|setup| setup.check(checkup))
        });
        let mut flags = self.table.flags();
        if self.api != API {
            flags += &format!(" --api {}", super::setup::quoted(&self.api));
        }
        let again = (address.is_none() || code != ExitCode::SUCCESS).then(|| {
            "Set DISCORD_BOT_TOKEN, mend whatever is WRONG above, and run this command again.".to_owned()
        });
        let steps = [
            format!(
                "Start the bot, with DISCORD_BOT_TOKEN set: astragal bot discord --listen {}{flags}",
                self.listen
            ),
            format!(
                "Put {} behind a TLS proxy, and enter the proxy's address as the application's Interactions Endpoint URL.",
                self.listen
            ),
        ];
        let install = address.map(|address| format!("Add the application to your server: {address}"));
        print_steps(again.into_iter().chain(steps).chain(install).chain(self.table.last_steps(&saved)));
        Ok(code)
    }

    fn saved(&self) -> Saved<'_> {
        Saved { folder: &self.table.data, service: "discord" }
    }

    fn application(&self) -> Result<Option<Application>> {
        variable("DISCORD_BOT_TOKEN").map(|token| Application::new(&self.api, &token)).transpose()
    }

    fn bot(&self, session: Option<&str>) -> Result<Setup> {
        let table = match session {
            Some(url) => self.table.table(url, None)?,
            None => self.table.saved_table(&self.saved())?,
        };
        let public_key = variable("DISCORD_PUBLIC_KEY").or(self.saved().read("public.key")?);
        let public_key = public_key.context("set DISCORD_PUBLIC_KEY to the application's public key")?;
        Setup::new(table, &public_key, &self.api, self.application()?)
    }
}
