//! The Discourse bot. Webhooks and polling put posts in the outbox, and one worker rolls and answers them in order.

mod audit;
mod check;
mod forum;
mod outbox;
mod post;
mod routes;
mod tags;
mod typed;
mod waits;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use actix_web::web::{self, Bytes};
use actix_web::{HttpRequest, HttpResponse};
use anyhow::{Context, Result};
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use sha2::Sha256;

pub use self::audit::{Inquiry, Remark, Report};
pub use self::forum::Forum;
use self::outbox::Outbox;
use self::post::Post;
use self::routes::Routes;
pub use self::routes::Tables;
use self::worker::Worker;
use super::endpoint::{Endpoint, header};

pub struct Setup {
    pub forum: Forum,
    pub tables: Tables,
    /// Without one, every webhook is refused.
    pub webhook_secret: Option<String>,
    pub poll_every: Option<Duration>,
    pub folder: PathBuf,
}

pub struct Bot {
    forum: Forum,
    routes: Routes,
    outbox: Outbox,
    webhook_secret: Option<String>,
    wake_worker: SyncSender<()>,
}

#[derive(Deserialize)]
struct Webhook {
    post: Option<Post>,
}

impl Bot {
    /// Starts the worker. It needs no stopping, since it may be killed at any moment.
    pub fn start(Setup { forum, tables, webhook_secret, poll_every, folder }: Setup) -> Result<Arc<Self>> {
        let outbox = Outbox::open(&folder, &forum.host())
            .with_context(|| format!("cannot use the folder {}", folder.display()))?;
        let (wake_worker, woken) = mpsc::sync_channel(1);
        let bot = Arc::new(Self { forum, routes: tables.routes, outbox, webhook_secret, wake_worker });
        let worker = Worker::new(Arc::clone(&bot), tables.list, poll_every);
        std::thread::Builder::new().name("outbox".into()).spawn(move || worker.run(&woken))?;
        Ok(bot)
    }

    /// Returns once the posts are on disk.
    fn admit(&self, posts: Vec<Post>) -> Result<()> {
        self.outbox.meet(posts, |post| {
            post.is_in_the_open()
                && !post.author().is_empty()
                && !post.is_by(&self.forum.username)
                && self.routes.find(post).is_some()
                && !tags::wishes(&post.raw).is_empty()
        })
    }

    fn is_signed(&self, signature: &str, body: &[u8]) -> bool {
        let check = || {
            let mac = Hmac::<Sha256>::new_from_slice(self.webhook_secret.as_ref()?.as_bytes()).ok()?;
            mac.chain_update(body)
                .verify_slice(&const_hex::decode(signature.strip_prefix("sha256=")?).ok()?)
                .ok()
        };
        check().is_some()
    }
}

impl Endpoint for Bot {
    async fn receive(self: Arc<Self>, request: HttpRequest, body: Bytes) -> HttpResponse {
        if !self.is_signed(header(&request, "X-Discourse-Event-Signature"), &body) {
            return HttpResponse::Unauthorized()
                .body("the signature does not fit DISCOURSE_WEBHOOK_SECRET\n");
        }
        let post = match serde_json::from_slice::<Webhook>(&body) {
            Ok(webhook) => webhook.post,
            Err(error) => {
                return HttpResponse::BadRequest().body(format!("this is not a webhook: {error}\n"));
            }
        };
        // Nothing signs the event's name, so the body must bear it out. Any other version is not even noted, since
        // a retry may yet bring the first.
        let is_new = |post: &Post| {
            header(&request, "X-Discourse-Event") == "post_created"
                && (post.is_first_version() || post.says_quote_was_cut())
        };
        let Some(post) = post.filter(is_new) else { return HttpResponse::Ok().body("ignored\n") };
        let stored = web::block(move || self.admit(vec![post]).map(|()| self.wake_worker.try_send(())));
        match stored.await.unwrap_or_else(|error| Err(error.into())) {
            Ok(_) => HttpResponse::Ok().body("received\n"),
            Err(error) => {
                tracing::error!("cannot store a post: {error:#}");
                HttpResponse::ServiceUnavailable().body("the post could not be stored\n")
            }
        }
    }
}
