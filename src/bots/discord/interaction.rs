//! One use of a slash command, and its answer.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::charts::charts;
use super::commands::GUILD_INSTALL;
use crate::api::{Markup, shortened};
use crate::bots::Table;
use crate::bots::answer::{Answer, Message, note, secrets_in};
use crate::bots::table::refusal;
use crate::bots::wish::{Asker, Occasion, Wish};
use crate::client::Error;
use crate::proof::encoding::hex::Digest;

const LONGEST_MESSAGE: usize = 2_000;
const LONGEST_NOTE: usize = 300;
/// With their links, this many fit in a message.
const SECRETS_LISTED: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    /// What the game master is told of a secret roll.
    pub secret: Option<String>,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, secret: None }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Interaction {
    #[serde(rename = "type")]
    pub kind: u8,
    pub id: String,
    application_id: String,
    token: String,
    /// The installations that let the caller use the command, by kind. Discord has sent it for as long as people
    /// could install an application on their own accounts.
    authorizing_integration_owners: Option<HashMap<u8, Value>>,
    guild_id: Option<String>,
    pub channel_id: Option<String>,
    data: Value,
    /// The caller on a server.
    member: Value,
    /// The caller in a direct message.
    user: Value,
}

impl Interaction {
    pub fn is_whole(&self) -> bool {
        self.id == self.number().to_string() && !self.person().is_empty()
    }

    pub fn number(&self) -> u64 {
        self.id.parse().unwrap_or_default()
    }

    /// The path under which its reply is read and edited, and followed up.
    pub fn webhook(&self) -> String {
        format!("/webhooks/{}/{}", self.application_id, self.token)
    }

    /// Whether only the caller sees the reply.
    pub fn is_private(&self) -> bool {
        self.data["name"] == "secrets"
    }

    /// Whether it may put an event in the log.
    pub fn logs(&self) -> bool {
        self.wish().is_some_and(|wish| !matches!(wish, Wish::Mistake { .. }))
    }

    pub fn is_from_guild_install(&self) -> bool {
        self.authorizing_integration_owners.as_ref().is_none_or(|owners| owners.contains_key(&GUILD_INSTALL))
    }

    fn caller(&self) -> &Value {
        self.member.get("user").unwrap_or(&self.user)
    }

    /// The unique handle, not the nickname, which anyone could take.
    fn person(&self) -> &str {
        self.caller()["username"].as_str().unwrap_or_default()
    }

    fn asker(&self, table: &Table) -> Asker {
        let id = self.caller()["id"].as_str();
        Asker {
            name: self.person().to_owned(),
            account: id.map(|id| format!("discord/{id}")),
            is_game_master: id.is_some() && id == table.game_master.as_deref(),
        }
    }

    fn option(&self, name: &str) -> &Value {
        let mut options = self.data["options"].as_array().into_iter().flatten();
        options.find(|option| option["name"] == name).map_or(&Value::Null, |option| &option["value"])
    }

    fn text(&self, name: &str) -> Option<String> {
        self.option(name).as_str().map(|text| text.trim().to_owned())
    }

    fn macro_name(&self) -> Option<String> {
        self.text("name").map(|name| name.trim_start_matches('$').to_owned())
    }

    /// None for a question, which only reads.
    fn wish(&self) -> Option<Wish> {
        let (command, label) = (self.data["name"].as_str().unwrap_or_default(), self.text("label"));
        let seq = self.option("event").as_i64().map(|seq| seq.try_into().unwrap_or_default());
        Some(match (command, self.macro_name(), self.text("expr"), self.option("remove") == true) {
            ("odds", _, Some(_), _) | ("macro", _, None, false) | ("secrets", ..) => return None,
            ("roll", _, Some(expr), _) if self.option("secret") == true => Wish::Secret { expr, label },
            ("roll", _, Some(expr), _) => Wish::Roll { expr, label },
            ("reveal", ..) => Wish::Reveal { seq },
            ("amend", ..) => match (self.option("add").as_i64().map(i32::try_from), self.text("reason")) {
                (Some(Ok(add)), Some(note)) => Wish::Amend { seq, add, note },
                _ => Wish::mistake("/amend", "give a number of at most nine digits to add, and a reason"),
            },
            ("macro", Some(name), expr, remove) if expr.is_some() != remove => Wish::Macro { name, expr },
            ("macro", ..) => Wish::mistake("/macro", "give a name with either an expr, or remove"),
            _ => Wish::mistake(&format!("/{command}"), "this bot has no such command"),
        })
    }

    /// After an error it is safe to ask again. `received` is in Unix milliseconds.
    pub fn answer(&self, table: &mut Table, received: i64) -> Result<Reply, Error> {
        let Some(wish) = self.wish() else {
            let text = match (self.data["name"].as_str(), self.text("expr")) {
                (Some("secrets"), _) => self.secrets(table),
                (_, Some(expr)) => self.odds(table, &expr),
                _ => self.macros(table, self.macro_name()),
            };
            return text.map(Reply::from);
        };
        let guild = self.guild_id.as_deref().unwrap_or("@me");
        let source =
            self.channel_id.as_ref().map(|channel| format!("https://discord.com/channels/{guild}/{channel}"));
        let occasion = Occasion {
            asker: &self.asker(table),
            key: format!("discord/{}", self.id),
            client_seed: &Digest::of(format!("astragal/discord/v1\n{}", self.id)).to_string(),
            source: source.as_deref(),
            notation: self.option("notation").as_str(),
            received,
        };
        let answers = &[table.grant(&wish, &occasion)?];
        let text = table.message(self.heading(), answers, occasion.asker)?.markdown(LONGEST_MESSAGE);
        let secrets = Some(secrets_in(answers)).filter(|secrets| !secrets.is_empty());
        let heading =
            format!("A secret roll for {} Only you see it, until you use `/reveal`.", self.heading());
        let secret = secrets.map(|secrets| Message::plain(heading, &secrets).markdown(LONGEST_MESSAGE));
        Ok(Reply { text, secret })
    }

    fn heading(&self) -> String {
        format!("**{}**:", Markup::Markdown.inert(self.person()))
    }

    fn secrets(&self, table: &mut Table) -> Result<String, Error> {
        if !self.asker(table).is_game_master {
            return Ok("Only the game master sees secret rolls.".to_owned());
        }
        Ok(match &table.secret_rolls(SECRETS_LISTED)?[..] {
            [] => "No secret roll is still closed.".to_owned(),
            answers => {
                Message::plain("The latest secret rolls:".to_owned(), answers).markdown(LONGEST_MESSAGE)
            }
        })
    }

    fn odds(&self, table: &mut Table, expr: &str) -> Result<String, Error> {
        let resolved = table.resolve(expr, self.person(), self.option("notation").as_str());
        let refused = match resolved.map(|(command, notices)| (charts(&command), notices)) {
            Ok((Ok(mut parts), notices)) => {
                parts.splice(..0, note(&notices, LONGEST_NOTE));
                return Ok(as_many_as_fit(&parts));
            }
            Ok((Err(error), _)) => Answer::refusal(error),
            Err(error) => refusal(error)?,
        };
        Ok(Message::plain(self.heading(), &[Answer { request: expr.to_owned(), ..refused }])
            .markdown(LONGEST_MESSAGE))
    }

    /// The caller's own macros and the shared ones, or only those of one name.
    fn macros(&self, table: &mut Table, name: Option<String>) -> Result<String, Error> {
        let (bot, view) = (table.player()?.number(), table.session.view("/dice", &[])?);
        let usable = view["macros"].as_array().into_iter().flatten().filter(|entry| {
            (entry["shared"] == true || entry["player"] == bot && entry["for"] == self.person())
                && name.as_ref().is_none_or(|name| entry["name"] == name.to_ascii_lowercase())
        });
        let line = |entry: &Value| {
            let [name, expr] = ["name", "expr"].map(|field| entry[field].as_str().unwrap_or_default());
            let shared = if entry["shared"] == true { " (shared)" } else { "" };
            format!("{}{shared}", Markup::Markdown.code(&shortened(&format!("${name} = {expr}"), 200)))
        };
        Ok(match usable.map(line).collect::<Vec<_>>() {
            lines if lines.is_empty() => {
                "No macro found. Define one with `/macro name:attack expr:1d20+5`.".into()
            }
            lines => as_many_as_fit(&lines),
        })
    }
}

fn as_many_as_fit(parts: &[String]) -> String {
    let mut text = String::new();
    for (shown, part) in parts.iter().enumerate() {
        if text.encode_utf16().chain(part.encode_utf16()).count()
            > LONGEST_MESSAGE - "\n… and 1000 more".len()
        {
            return format!("{text}… and {} more", parts.len() - shown);
        }
        text += &format!("{part}\n");
    }
    text
}
