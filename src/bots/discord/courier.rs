//! Sees each reply in the outbox to its channel, and each secret roll to the game master.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Method;

use super::outbox::{Job, Stage, TOKEN_LIFE};
use super::{Bot, DEFER_AFTER, message};
use crate::bots::remote::{Failure, Remote};

const ROUND: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// Discord bans an address that is refused too often.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(3_600);
/// For this long, a refusal may only mean that a call has overtaken the bot's first response.
const RESPONSE_TRAVEL: Duration = Duration::from_secs(6);
const EXPLAIN_AFTER: Duration = Duration::from_secs(60);
const WAITING: &str =
    "The dice server, or a witness that it needs, is away. This will be answered when it is back.";
/// Discord's codes for an unknown webhook, an unknown interaction and a token that has run out.
const FORGOTTEN: [u64; 3] = [10_015, 10_062, 50_027];

pub struct Courier {
    bot: Arc<Bot>,
    /// An interaction's token is all that its own calls need.
    api: Remote,
    /// With the bot's token, if it was given.
    as_bot: Option<Remote>,
    game_master: Option<String>,
    tries: HashMap<u64, Tries>,
    /// By channel, the webhook of the latest public reply, and when its token runs out.
    follow_ups: HashMap<String, (String, Instant)>,
}

struct Tries {
    next: Instant,
    pause: Duration,
    is_explained: bool,
}

enum Setback {
    /// It is too early for the next step.
    Waiting,
    Discord(Failure),
    /// Only a new command in the channel can carry the reply.
    NoWay(String),
    Folder(anyhow::Error),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Discord(failure)
    }
}

impl Courier {
    pub fn new(bot: Arc<Bot>, api: Remote, as_bot: Option<Remote>, game_master: Option<String>) -> Self {
        Self { bot, api, as_bot, game_master, tries: HashMap::new(), follow_ups: HashMap::new() }
    }

    pub fn run(mut self) {
        loop {
            std::thread::sleep(ROUND);
            match self.bot.outbox.waiting() {
                Ok(ids) => ids.into_iter().for_each(|id| self.attend(id)),
                Err(error) => {
                    tracing::error!("the data folder fails: {error:#}");
                    std::thread::sleep(LONGEST_PAUSE);
                }
            }
        }
    }

    fn attend(&mut self, id: u64) {
        let fresh = || Tries { next: Instant::now(), pause: ROUND, is_explained: false };
        if self.tries.entry(id).or_insert_with(fresh).next > Instant::now() {
            return;
        }
        let advanced = self.advance(id);
        let tries = self.tries.entry(id).or_insert_with(fresh);
        let (cause, pause) = match advanced {
            Ok(()) => {
                self.tries.remove(&id);
                self.bot.answered_inline.lock().remove(&id);
                return;
            }
            Err(Setback::Waiting) => return,
            Err(Setback::Discord(Failure::Limited(wait))) => {
                tracing::warn!("Discord limits the rate; trying again in {wait:.0?}");
                return std::thread::sleep(wait);
            }
            Err(Setback::Discord(failure)) => (format!("Discord does not take a reply: {failure}"), None),
            Err(Setback::NoWay(cause)) => (
                format!(
                    "a reply is too late for its command, and waits for the next one in its channel: {cause}"
                ),
                Some(PAUSE_AFTER_REFUSAL),
            ),
            Err(Setback::Folder(error)) => (format!("the data folder fails: {error:#}"), None),
        };
        tracing::warn!(interaction = id, "{cause}");
        tries.pause = LONGEST_PAUSE.min(tries.pause * 2);
        tries.next = Instant::now() + pause.unwrap_or(tries.pause);
    }

    fn advance(&mut self, id: u64) -> Result<(), Setback> {
        let bot = Arc::clone(&self.bot);
        let mut job = bot.outbox.load(id).map_err(Setback::Folder)?;
        let Some(reply) = job.reply.clone() else { return self.explain(id, &job) };
        if job.stage == Stage::Open {
            // Only what was logged is worth a late reply.
            let is_shown = self.show(id, &job, &reply.text)? || !job.interaction.logs();
            job.stage = if is_shown { Stage::Shown } else { Stage::Late };
            if !is_shown || reply.secret.is_some() {
                bot.outbox.save(&job).map_err(Setback::Folder)?;
            }
        }
        if job.stage == Stage::Late {
            self.show_late(&job, &reply.text)?;
            job.stage = Stage::Shown;
            bot.outbox.save(&job).map_err(Setback::Folder)?;
        }
        if let Some(secret) = &reply.secret {
            self.tell_game_master(id, secret)?;
        }
        bot.outbox.finish(id).map_err(Setback::Folder)
    }

    /// Says once why a command has had no answer.
    fn explain(&mut self, id: u64, job: &Job) -> Result<(), Setback> {
        let is_due = (EXPLAIN_AFTER..TOKEN_LIFE).contains(&job.age());
        if let Some(tries) = self.tries.get_mut(&id).filter(|tries| is_due && !tries.is_explained) {
            tries.is_explained = true;
            let path = format!("{}/messages/@original", job.interaction.webhook());
            self.api.call(Method::PATCH, &path, Some(&message(WAITING)))?;
        }
        Err(Setback::Waiting)
    }

    /// Makes sure that the interaction's own reply is in place. Gives false if it never can be.
    fn show(&mut self, id: u64, job: &Job, text: &str) -> Result<bool, Setback> {
        let (age, webhook) = (job.age(), job.interaction.webhook());
        // Until then, the request may still take the reply with it.
        if age < DEFER_AFTER + ROUND {
            return Err(Setback::Waiting);
        }
        let (is_inline, path) =
            (self.bot.answered_inline.lock().contains(&id), format!("{webhook}/messages/@original"));
        let shown = match is_inline {
            true if !job.interaction.logs() => return Ok(true),
            _ if age > TOKEN_LIFE => return Ok(is_inline),
            // A response that took more than three seconds to arrive is thrown away, and nobody says so.
            true => self.api.call(Method::GET, &path, None),
            false => self.api.call(Method::PATCH, &path, Some(&message(text))),
        };
        match shown {
            Ok(_) => {}
            Err(Failure::Refused { code, .. })
                if is_inline && !code.is_some_and(|code| FORGOTTEN.contains(&code)) => {}
            Err(Failure::Refused { .. }) if age > RESPONSE_TRAVEL => return Ok(false),
            Err(failure) => return Err(failure.into()),
        }
        if let Some(channel) = job.interaction.channel_id.clone().filter(|_| !job.interaction.is_private()) {
            let now = Instant::now();
            self.follow_ups.retain(|_, (_, until)| *until > now);
            self.follow_ups.insert(channel, (webhook, now + (TOKEN_LIFE - age)));
            self.tries.values_mut().for_each(|tries| tries.next = now);
        }
        Ok(true)
    }

    fn show_late(&mut self, job: &Job, text: &str) -> Result<(), Setback> {
        let channel = job.interaction.channel_id.as_deref().unwrap_or_default();
        if let Some((webhook, _)) = self.follow_ups.get(channel).filter(|(_, until)| *until > Instant::now())
        {
            match self.api.call(Method::POST, webhook, Some(&message(text))) {
                Err(Failure::Refused { .. }) => _ = self.follow_ups.remove(channel),
                sent => return Ok(sent.map(drop)?),
            }
        }
        let as_bot =
            self.as_bot.as_ref().ok_or_else(|| Setback::NoWay("DISCORD_BOT_TOKEN is not set".into()))?;
        post_once(as_bot, channel, job.interaction.id.clone(), text).map_err(|failure| match failure {
            Failure::Refused { .. } => Setback::NoWay(format!("the bot may not post there: {failure}")),
            failure => failure.into(),
        })
    }

    /// Without a direct message nothing is lost, since `/secrets` shows the same.
    fn tell_game_master(&self, id: u64, text: &str) -> Result<(), Failure> {
        let Some((as_bot, game_master)) = self.as_bot.as_ref().zip(self.game_master.as_ref()) else {
            return Ok(());
        };
        let channel =
            as_bot.call(Method::POST, "/users/@me/channels", Some(&json!({"recipient_id": game_master})));
        let post = |channel: Value| {
            post_once(as_bot, channel["id"].as_str().unwrap_or_default(), format!("s{id}"), text)
        };
        match channel.and_then(post) {
            Err(failure @ Failure::Refused { .. }) => {
                tracing::warn!(
                    "the game master cannot be sent a secret roll, and must use /secrets: {failure}"
                );
                Ok(())
            }
            sent => sent,
        }
    }
}

/// Discord drops a repeat of the nonce within a few minutes, so a lost answer doubles nothing.
fn post_once(as_bot: &Remote, channel: &str, nonce: String, text: &str) -> Result<(), Failure> {
    let mut body = message(text);
    (body["nonce"], body["enforce_nonce"]) = (nonce.into(), true.into());
    as_bot.call(Method::POST, &format!("/channels/{channel}/messages"), Some(&body)).map(drop)
}
