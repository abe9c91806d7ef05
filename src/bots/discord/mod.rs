//! The Discord bot: an interactions endpoint. It puts each command in the outbox, where one thread answers it and
//! another sees the reply to its channel.

mod application;
mod charts;
mod commands;
mod courier;
mod interaction;
mod outbox;
mod roller;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use actix_web::rt::time::timeout;
use actix_web::web::{self, Bytes};
use actix_web::{HttpRequest, HttpResponse};
use anyhow::{Context, Result, ensure};
use ed25519_dalek::{Signature, VerifyingKey};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use self::application::Application;
use self::courier::Courier;
use self::interaction::Interaction;
use self::outbox::{Job, Outbox};
use self::roller::Task;
use super::endpoint::{Endpoint, header};
use super::remote::Remote;
use super::{Checkup, Table, numbered_files};

const PING: u8 = 1;
const COMMAND: u8 = 2;
const MESSAGE: u8 = 4;
const DEFERRED_MESSAGE: u8 = 5;
const SUPPRESS_EMBEDS: u8 = 4;
const ONLY_FOR_THE_CALLER: u8 = 64;

/// Discord may block a caller that does not begin with its client library's address and version, in this form.
const USER_AGENT: &str =
    concat!("DiscordBot (https://github.com/algesten/ureq, 3) Astragal/", env!("CARGO_PKG_VERSION"));
/// Discord allows three seconds, the network's share included.
const DEFER_AFTER: Duration = Duration::from_millis(1_500);
const LARGEST_CLOCK_GAP_SECONDS: u64 = 300;
const NOT_INSTALLED: &str = "This bot answers only on the servers that it was added to.";
const NOT_STORED: &str = "The bot cannot store this command just now, so nothing was done.";

pub struct Setup {
    table: Table,
    public_key: VerifyingKey,
    api: Remote,
    application: Option<Application>,
}

impl Setup {
    /// Nothing is sent or written yet.
    pub fn new(
        table: Table,
        public_key: &str,
        api_url: &str,
        application: Option<Application>,
    ) -> Result<Self> {
        let bytes = const_hex::decode_to_array(public_key).ok();
        let public_key = bytes.and_then(|bytes| VerifyingKey::from_bytes(&bytes).ok());
        let public_key =
            public_key.context("DISCORD_PUBLIC_KEY must be the application's public key: 64 hex digits")?;
        ensure!(
            table.game_master.as_ref().is_none_or(|id| id.parse::<u64>().is_ok()),
            "--gm must be the game master's user ID, which is a number; Discord's developer mode lets you copy it"
        );
        Ok(Self { table, public_key, api: remote(api_url, None)?, application })
    }

    pub fn check(mut self, checkup: &mut Checkup) {
        checkup.table(&mut self.table);
        match &self.application {
            Some(application) => application.check(&const_hex::encode(self.public_key), checkup),
            None => checkup.warn(
                "DISCORD_BOT_TOKEN is not set, so nothing was checked on Discord's side, and the bot can send no \
                 message of its own",
            ),
        }
        let waiting = numbered_files(&self.table.folder.join("discord")).unwrap_or_default();
        if !waiting.is_empty() {
            checkup.warn(format!("commands {waiting:?} still wait for a reply; the bot's log says why"));
        }
    }
}

pub struct Bot {
    public_key: VerifyingKey,
    outbox: Arc<Outbox>,
    roller: Sender<Task>,
    /// The interactions whose reply went out as the response to their request.
    answered_inline: Mutex<HashSet<u64>>,
}

impl Bot {
    /// Starts its threads. They need no stopping, since the bot may be killed at any moment.
    pub fn start(Setup { table, public_key, api, application }: Setup) -> Result<Arc<Self>> {
        let outbox = Arc::new(Outbox::open(table.folder.join("discord"))?);
        let (roller, arrivals) = mpsc::channel();
        // The courier reports a file that cannot be read.
        let jobs = outbox.waiting()?.into_iter().filter_map(|id| outbox.load(id).ok());
        jobs.filter(|job| job.reply.is_none()).for_each(|job| _ = roller.send((job, None)));

        let bot = Arc::new(Self {
            public_key,
            outbox: Arc::clone(&outbox),
            roller,
            answered_inline: Mutex::default(),
        });
        let courier =
            Courier::new(Arc::clone(&bot), api, application.map(|it| it.0), table.game_master.clone());
        std::thread::Builder::new()
            .name("roller".into())
            .spawn(move || roller::run(table, &outbox, &arrivals))?;
        std::thread::Builder::new().name("courier".into()).spawn(move || courier.run())?;
        Ok(bot)
    }

    fn is_signed_and_fresh(&self, request: &HttpRequest, body: &[u8]) -> bool {
        let timestamp = header(request, "X-Signature-Timestamp");
        let signature = const_hex::decode_to_array(header(request, "X-Signature-Ed25519"));
        let message = [timestamp.as_bytes(), body].concat();
        if !signature.is_ok_and(|bytes| {
            self.public_key.verify_strict(&message, &Signature::from_bytes(&bytes)).is_ok()
        }) {
            return false;
        }
        let gap = timestamp.parse().map(|sent| Timestamp::now().as_second().abs_diff(sent));
        let is_fresh = gap.is_ok_and(|gap| gap <= LARGEST_CLOCK_GAP_SECONDS);
        if !is_fresh {
            tracing::warn!(timestamp, "refused a signed request as stale; is this machine's clock right?");
        }
        is_fresh
    }

    /// Stores a command, and waits for its reply. The command goes on if this is dropped.
    async fn answer(self: Arc<Self>, interaction: Interaction) -> Result<String> {
        let (waiter, reply) = oneshot::channel();
        let store = move || {
            let job = Job::new(interaction);
            self.outbox.save(&job).map(|()| _ = self.roller.send((job, Some(waiter))))
        };
        web::block(store).await??;
        Ok(reply.await?)
    }
}

impl Endpoint for Bot {
    async fn receive(self: Arc<Self>, request: HttpRequest, body: Bytes) -> HttpResponse {
        if !self.is_signed_and_fresh(&request, &body) {
            return HttpResponse::Unauthorized().body("invalid request signature\n");
        }
        let interaction = match serde_json::from_slice::<Interaction>(&body) {
            Ok(interaction) if interaction.kind == PING => {
                return HttpResponse::Ok().json(json!({"type": PING}));
            }
            Ok(interaction) if interaction.kind == COMMAND && interaction.is_whole() => interaction,
            _ => return HttpResponse::BadRequest().body("this is neither a ping nor a command\n"),
        };
        let refusal =
            |text| json!({"type": MESSAGE, "data": {"content": text, "flags": ONLY_FOR_THE_CALLER}});
        if !interaction.is_from_guild_install() {
            return HttpResponse::Ok().json(refusal(NOT_INSTALLED));
        }
        let (id, is_private) = (interaction.number(), interaction.is_private());
        HttpResponse::Ok().json(match timeout(DEFER_AFTER, Arc::clone(&self).answer(interaction)).await {
            Ok(Ok(text)) => {
                self.answered_inline.lock().insert(id);
                let mut message = message(&text);
                if is_private {
                    message["flags"] = (SUPPRESS_EMBEDS | ONLY_FOR_THE_CALLER).into();
                }
                json!({"type": MESSAGE, "data": message})
            }
            Ok(Err(error)) => {
                tracing::error!("cannot store a command: {error:#}");
                refusal(NOT_STORED)
            }
            Err(_) if is_private => json!({"type": DEFERRED_MESSAGE, "data": {"flags": ONLY_FOR_THE_CALLER}}),
            Err(_) => json!({"type": DEFERRED_MESSAGE}),
        })
    }
}

/// A message that notifies nobody.
fn message(text: &str) -> Value {
    json!({"content": text, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
}

fn remote(api_url: &str, bot_token: Option<&str>) -> Result<Remote> {
    let authorization = bot_token.map(|token| ("Authorization", format!("Bot {token}")));
    Remote::new(api_url, authorization.into_iter().chain([("User-Agent", USER_AGENT.to_owned())]).collect())
}
