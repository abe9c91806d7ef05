//! The bot's registration with Discord.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use ureq::http::Method;

use super::commands::declarations;
use crate::bots::Checkup;
use crate::bots::remote::{Remote, patiently};
use crate::kernel::audit::story::list;

/// To view a channel and to send messages, which a late reply needs.
const PERMISSIONS: u32 = 1 << 10 | 1 << 11;

pub struct Application(pub(super) Remote);

#[derive(Deserialize)]
struct Details {
    id: String,
    verify_key: String,
    interactions_endpoint_url: Option<String>,
    #[serde(default)]
    bot_public: bool,
}

impl Application {
    /// Nothing is sent yet.
    pub fn new(api_url: &str, bot_token: &str) -> Result<Self> {
        super::remote(api_url, Some(bot_token)).map(Self)
    }

    fn details(&self) -> Result<Details> {
        patiently(|| self.0.get("/applications/@me"))
            .context("Discord does not show the application of DISCORD_BOT_TOKEN")
    }

    /// The application's public key, and the address at which it is added to a server.
    pub fn key_and_install_link(&self) -> Result<(String, String)> {
        let Details { id, verify_key, .. } = self.details()?;
        let query = format!("client_id={id}&scope=bot+applications.commands&permissions={PERMISSIONS}");
        Ok((verify_key, format!("https://discord.com/oauth2/authorize?{query}")))
    }

    /// Adds or updates the commands one by one, which leaves any others that the application has. Gives their names.
    pub fn register(&self) -> Result<String> {
        let (path, commands) = (format!("/applications/{}/commands", self.details()?.id), declarations());
        for command in &commands {
            patiently(|| self.0.call(Method::POST, &path, Some(command)))
                .with_context(|| format!("Discord does not register the command {}", command["name"]))?;
        }
        Ok(list(commands.iter().map(|command| format!("/{}", command["name"].as_str().unwrap_or_default()))))
    }

    pub(super) fn check(&self, public_key: &str, checkup: &mut Checkup) {
        self.try_check(public_key, checkup).unwrap_or_else(|error| checkup.fail(format!("{error:#}")));
    }

    fn try_check(&self, public_key: &str, checkup: &mut Checkup) -> Result<()> {
        let Details { id, verify_key, interactions_endpoint_url, bot_public } = self.details()?;
        match verify_key == public_key {
            true => checkup.pass("DISCORD_PUBLIC_KEY is the application's"),
            false => {
                checkup.fail(format!("DISCORD_PUBLIC_KEY is not the application's, which is {verify_key}"))
            }
        }
        match interactions_endpoint_url {
            Some(url) => checkup.pass(format!("Discord sends commands to {url}")),
            None => {
                checkup.miss("the application has no Interactions Endpoint URL; set it while the bot runs")
            }
        }
        if bot_public {
            checkup.warn("Public Bot is on, so anyone can add the bot to a server and roll in your session");
        }
        let registered: Vec<Value> = self
            .0
            .get(&format!("/applications/{id}/commands"))
            .context("Discord does not list the commands")?;
        for command in declarations() {
            let name = command["name"].as_str().unwrap_or_default();
            let advice = "run `astragal bot discord --register`";
            match registered.iter().find(|known| known["name"] == name) {
                Some(known) if outline(known) == outline(&command) => {
                    checkup.pass(format!("/{name} is registered"))
                }
                Some(_) => checkup.fail(format!("/{name} is registered with other settings; {advice}")),
                None => checkup.fail(format!("/{name} is not registered; {advice}")),
            }
        }
        Ok(())
    }
}

/// Who may install a command, and its options' names. Discord adds fields of its own to the rest.
fn outline(command: &Value) -> (&Value, Vec<&Value>) {
    let options = command["options"].as_array().into_iter().flatten();
    (&command["integration_types"], options.map(|option| &option["name"]).collect())
}
