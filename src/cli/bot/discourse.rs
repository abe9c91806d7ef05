//! `astragal bot discourse`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::setup::{Saved, SetupArgs, print_steps, quoted};
use super::{TableArgs, answer_until_stopped, audit, report, variable};
use crate::bots::Checkup;
use crate::bots::discourse::{Bot, Forum, Inquiry, Setup, Tables};
use crate::cli::{logging, network};
use crate::kernel::audit::Audit;

const HELP: &str = "\
Environment:
  ASTRAGAL_TOKEN              The bot's token for the session, unless --setup saved it
  ASTRAGAL_CREATION_TOKEN     For --setup, on a server that strangers can reach
  DISCOURSE_API_KEY           An API key for the bot's account. --audit needs none
  DISCOURSE_WEBHOOK_SECRET    The webhook's secret, unless --setup saved one. With neither, the bot only polls

Examples:
  astragal bot discourse --forum https://forum.example --username dicebot --setup
  astragal bot discourse --forum https://forum.example --username dicebot --gm ana
  astragal bot discourse --forum https://forum.example --session https://dice.example/v1/sessions/ID --audit";

/// Roll the tags in a Discourse forum's posts, and reply
///
/// Webhooks are taken at /. The first line on standard output holds the address.
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Discourse {
    /// The session's /v1/sessions/{id} address, for all posts that the config file sends nowhere else [default: the
    /// one that --setup saved]
    #[arg(long, value_name = "URL")]
    session: Option<String>,
    /// The forum's address
    #[arg(long, value_name = "URL")]
    forum: String,
    /// The bot's account on the forum
    #[arg(long, value_name = "NAME", default_value = "dicebot")]
    username: String,
    /// Where to listen for webhooks; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7071", value_parser = network::parse_address)]
    listen: SocketAddr,
    /// A TOML file that maps topics or categories to sessions
    #[arg(long, value_name = "FILE", conflicts_with_all = ["audit", "setup"])]
    config: Option<PathBuf>,
    /// How often to look for posts that no webhook brought; 0 is never
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    poll: u32,
    /// Test the whole set-up, say what is wrong, and exit
    #[arg(long)]
    check: bool,
    /// Check each of the session's rolls against its post, and each tag against the log, and exit with 0, 1 or 2
    #[arg(long, help_heading = "Audit", conflicts_with_all = ["check", "setup"])]
    audit: bool,
    /// Accept a log that was restored from a backup
    #[arg(long, help_heading = "Audit", requires = "audit")]
    allow_restores: bool,
    /// Print the verdict as JSON
    #[arg(long, help_heading = "Audit", requires = "audit")]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    setup: SetupArgs,
}

impl Discourse {
    pub fn run(self) -> Result<ExitCode> {
        if self.audit {
            let is_pinned = self.session.is_none() || self.table.seat.key.pinned()?.is_some();
            return Ok(audit::run(self.inquiry(), is_pinned, self.json));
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
        if setup.webhook_secret.is_none() {
            tracing::warn!("DISCOURSE_WEBHOOK_SECRET is not set, so the bot only polls");
        }
        answer_until_stopped(listener, Bot::start(setup)?)
    }

    fn set_up(&self) -> Result<ExitCode> {
        let (saved, forum) = (self.saved(), Forum::new(&self.forum, &self.username, None)?);
        self.setup.seat_bot(&saved, &forum.username, self.session.as_deref(), &self.table.seat)?;
        let secret = match variable("DISCOURSE_WEBHOOK_SECRET") {
            Some(_) => "DISCOURSE_WEBHOOK_SECRET".to_owned(),
            None => {
                if saved.read("webhook.secret")?.is_none() {
                    saved.write("webhook.secret", &const_hex::encode(rand::random::<[u8; 16]>()))?;
                }
                saved.path("webhook.secret").display().to_string()
            }
        };
        let check = |checkup: &mut _| self.bot(None).map(|setup| setup.check(checkup));
        let code = report(Checkup::of_new_bot(), self.listen, check);
        let again = (code != ExitCode::SUCCESS)
            .then(|| "Mend whatever is WRONG above, and run this command again.".to_owned());
        let (forum, name, flags) = (quoted(&self.forum), quoted(&self.username), self.table.flags());
        let steps = [
            format!(
                "Start the bot, with DISCOURSE_API_KEY set: astragal bot discourse --forum {forum} --username {name} \
                 --listen {}{flags}",
                self.listen
            ),
            "Post [roll]1d20[/roll]. The bot polls, so that is all it needs.".to_owned(),
            format!(
                "For replies at once, put {} behind a TLS proxy, and add its address under Admin → Webhooks, with the \
                 content type application/json, the event \"Post is created\", and the secret in {secret}.",
                self.listen
            ),
        ];
        print_steps(again.into_iter().chain(steps).chain(self.table.last_steps(&saved)));
        Ok(code)
    }

    fn saved(&self) -> Saved<'_> {
        Saved { folder: &self.table.data, service: "discourse" }
    }

    fn inquiry(&self) -> Result<Inquiry> {
        let (session, key) = match &self.session {
            Some(url) => (self.table.seat.reader(url)?, self.table.seat.key.pinned()?),
            None => {
                let (session, _) = self.table.saved_seat(&self.saved())?;
                let key = session.server().key()?.clone();
                (session, Some(key))
            }
        };
        Ok(Inquiry {
            forum: Forum::new(&self.forum, &self.username, variable("DISCOURSE_API_KEY"))?,
            session,
            audit: key.into_iter().fold(Audit::new(), Audit::with_key),
            notation: self.table.checked_notation()?,
            allow_restores: self.allow_restores,
        })
    }

    fn bot(&self, session: Option<&str>) -> Result<Setup> {
        let default = match session {
            Some(url) => Some(self.table.table(url, None)?),
            None if self.config.is_some() && self.saved().session()?.is_none() => None,
            None => Some(self.table.saved_table(&self.saved())?),
        };
        let seat = |url: &str, token_file: Option<&_>| self.table.table(url, token_file);
        let tables = Tables::load(default, self.config.as_deref(), seat)?;
        let api_key = variable("DISCOURSE_API_KEY")
            .context("set DISCOURSE_API_KEY to an API key for the bot's account")?;
        let webhook_secret = variable("DISCOURSE_WEBHOOK_SECRET").or(self.saved().read("webhook.secret")?);
        ensure!(
            webhook_secret.is_some() || self.poll > 0,
            "with --poll 0 and no DISCOURSE_WEBHOOK_SECRET, no post could reach the bot"
        );
        Ok(Setup {
            forum: Forum::new(&self.forum, &self.username, Some(api_key))?,
            tables,
            webhook_secret,
            poll_every: (self.poll > 0).then(|| Duration::from_secs(self.poll.into())),
            folder: self.table.data.clone(),
        })
    }
}
