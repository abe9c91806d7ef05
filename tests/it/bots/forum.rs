//! A mock of Discourse, and a bot at work on it.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha2::Sha256;

use super::mock::{Call, Mock, Response, Service};
use super::{Bot, bot_command, sha256};
use crate::harness::{Server, Table, eventually, request};

pub const SECRET: &str = "a webhook's secret";
pub const RESTRICTED_CATEGORY: u64 = 9;
/// Not even the bot may read it, or its one topic.
pub const BARRED_CATEGORY: u64 = 10;
pub const BARRED_TOPIC: u64 = 14;
/// It is left out of the latest posts.
pub const UNLISTED_TOPIC: u64 = 15;
pub const CLOSED_TOPIC: u64 = 13;
pub const API_KEY: &str = "an-api-key";
/// Discourse's is 50.
const PAGE: usize = 5;
const REPLIES_PER_PAGE: usize = 20;
const QUOTE_CUT: &str = "Automatically removed quote of whole previous post.";

/// What goes wrong with an attempt to post.
pub enum Trouble {
    Before(Response),
    /// The post is made all the same.
    After(Response),
}

#[derive(Default)]
pub struct Forum {
    pub posts: Vec<Value>,
    pub troubles: VecDeque<Trouble>,
    pub polls: usize,
    pub requires_login: bool,
    pub calls_while_limited: usize,
    pub closed_topic_reopened: bool,
    pub hides_history: bool,
    pub key_is_revoked: bool,
    /// Private messages, as they were sent.
    pub messages: Vec<Value>,
    /// What goes wrong with the next reads.
    pub read_troubles: VecDeque<Response>,
    /// By post, who made each later version, and the text before it.
    revisions: HashMap<u64, Vec<(String, Value)>>,
    /// A name's place is its user's id.
    users: Vec<String>,
    limited_until: Option<Instant>,
}

impl Forum {
    /// Makes a post, with `fields` in place of the usual ones.
    pub fn add(&mut self, username: &str, raw: &str, fields: Value) -> Value {
        let (number, now) = (self.posts.len() + 1, format!("{:.3}", Timestamp::now()));
        if !self.users.iter().any(|name| name == username) {
            self.users.push(username.to_owned());
        }
        let user_id = self.users.iter().position(|name| name == username);
        let mut post = json!({
            "id": 900 + number, "topic_id": 41, "post_number": number, "post_type": 1, "version": 1, "user_id": user_id,
            "username": username, "raw": raw, "cooked": "<p>…</p>", "reply_to_post_number": null, "created_at": now,
            "updated_at": now, "category_id": 6, "topic_title": "The Salt Road", "topic_archetype": "regular",
            "hidden": false, "deleted_at": null, "user_deleted": false,
        });
        post.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        self.posts.push(post.clone());
        post
    }

    fn stored(&mut self, post: &Value) -> &mut Value {
        self.posts.iter_mut().find(|stored| stored["id"] == post["id"]).unwrap()
    }

    /// An edit within the grace period leaves the version at 1.
    pub fn edit(&mut self, post: &Value, raw: &str, version: u32) -> Value {
        if version > 1 {
            let (editor, before) =
                (post["username"].as_str().unwrap().to_owned(), self.stored(post)["raw"].clone());
            self.revisions.entry(post["id"].as_u64().unwrap()).or_default().push((editor, before));
        }
        let later = format!("{:.3}", Timestamp::now() + SignedDuration::from_secs(20));
        let stored = self.stored(post);
        (stored["raw"], stored["version"], stored["updated_at"]) = (raw.into(), version.into(), later.into());
        stored.clone()
    }

    /// An edit with Discourse's own reason for cutting a quote, which anyone can type.
    pub fn cut_quote(&mut self, post: &Value, editor: &str, raw: &str) -> Value {
        self.stored(post)["edit_reason"] = QUOTE_CUT.into();
        self.edit(&json!({"id": post["id"], "username": editor}), raw, 2)
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        self.users.iter_mut().filter(|name| *name == from).for_each(|name| to.clone_into(name));
        self.posts
            .iter_mut()
            .filter(|post| post["username"] == from)
            .for_each(|post| post["username"] = to.into());
    }

    pub fn move_to(&mut self, post: &Value, category: u64) {
        self.stored(post)["category_id"] = category.into();
    }

    pub fn delete(&mut self, post: &Value) -> Value {
        let stored = self.stored(post);
        stored["deleted_at"] = Timestamp::now().to_string().into();
        stored.clone()
    }

    pub fn replies_to(&self, post: &Value) -> Vec<Value> {
        let is_reply = |reply: &&Value| {
            reply["reply_to_post_number"] == post["post_number"] && reply["topic_id"] == post["topic_id"]
        };
        self.posts.iter().filter(is_reply).cloned().collect()
    }

    fn latest(&mut self, before: u64, is_stranger: bool) -> Value {
        self.polls += usize::from(before == u64::MAX);
        let is_listed = |post: &&Value| {
            post["post_type"] == 1
                && post["topic_archetype"] == "regular"
                && post["deleted_at"].is_null()
                && post["topic_id"] != UNLISTED_TOPIC
                && may_read(post["category_id"].as_u64(), is_stranger)
        };
        let listed =
            self.posts.iter().rev().filter(is_listed).filter(|post| post["id"].as_u64() < Some(before));
        let mut page: Vec<Value> = listed.take(PAGE).cloned().collect();
        page.iter_mut().for_each(|post| _ = post.as_object_mut().unwrap().remove("topic_archetype"));
        json!({"latest_posts": page})
    }

    fn create(&mut self, body: Value) -> Response {
        let raw = body["raw"].as_str().unwrap().to_owned();
        if body["archetype"] == "private_message" {
            self.messages.push(body);
            return Response::Json(200, json!({"id": 1}));
        }
        if body["topic_id"] == BARRED_TOPIC
            || body["topic_id"] == CLOSED_TOPIC && !self.closed_topic_reopened
            || !(20..=32_000).contains(&raw.chars().count())
        {
            return Response::Json(
                422,
                json!({"action": "create_post", "errors": ["Something has gone wrong."]}),
            );
        }
        match self.troubles.pop_front() {
            None => Response::Json(200, self.add("DiceBot", &raw, body)),
            Some(Trouble::After(response)) => {
                self.add("DiceBot", &raw, body);
                response
            }
            Some(Trouble::Before(response)) => {
                if let Response::Limited(seconds) = response {
                    self.limited_until = Some(Instant::now() + Duration::from_secs(seconds));
                }
                response
            }
        }
    }

    /// `rest` follows `/posts/ID`, with `N` for its `number`.
    fn show_post(&self, id: u64, rest: &str, number: u64, is_stranger: bool) -> Response {
        let Some(post) = self.posts.iter().find(|post| post["id"] == id) else { return refused(404) };
        let revision = |number: u64| self.revisions.get(&id)?.get(number.checked_sub(2)? as usize);
        let mut shown = post.clone();
        match rest {
            _ if !post["deleted_at"].is_null() => return refused(404),
            _ if !may_read(post["category_id"].as_u64(), is_stranger) => return refused(403),
            "/replies.json" | "/replies.json?after=N" => {
                let replies = self
                    .replies_to(post)
                    .into_iter()
                    .filter(|reply| reply["post_number"].as_u64() > Some(number));
                shown = replies.take(REPLIES_PER_PAGE).collect();
            }
            ".json" => {}
            _ if self.hides_history => return refused(403),
            ".json?version=N" => {
                shown["raw"] = revision(number + 1).map_or(&post["raw"], |(_, raw)| raw).clone()
            }
            _ => match revision(number) {
                Some((editor, _)) => {
                    shown = json!({"post_id": id, "current_revision": number, "username": editor})
                }
                None => return refused(404),
            },
        }
        Response::Json(200, shown)
    }
}

fn may_read(category: Option<u64>, is_stranger: bool) -> bool {
    category != Some(BARRED_CATEGORY) && !(is_stranger && category == Some(RESTRICTED_CATEGORY))
}

fn refused(status: u16) -> Response {
    Response::Json(status, json!({"error_type": if status == 403 { "invalid_access" } else { "not_found" }}))
}

impl Service for Forum {
    fn answer(&mut self, call: Call) -> Response {
        self.calls_while_limited += usize::from(Some(Instant::now()) < self.limited_until);
        let is_stranger = !call.headers.contains_key("api-key");
        if is_stranger && (self.requires_login || !call.line.starts_with("GET")) {
            return Response::Json(403, json!({"error_type": "not_logged_in"}));
        }
        if !is_stranger
            && (self.key_is_revoked
                || call.headers["api-key"] != API_KEY
                || call.headers["api-username"] != "dicebot")
        {
            return Response::Json(403, json!({"errors": ["The API username or key is invalid."]}));
        }
        if let Some(trouble) = self.read_troubles.pop_front_if(|_| call.line.starts_with("GET")) {
            return trouble;
        }
        let parts = || {
            call.line
                .split_inclusive(['/', '.', '='])
                .map(|part| part.split_at(part.trim_end_matches(['/', '.', '=']).len()))
        };
        let numbers: Vec<u64> = parts().filter_map(|(word, _)| word.parse().ok()).collect();
        let route: String =
            parts().flat_map(|(word, end)| [word.parse::<u64>().map_or(word, |_| "N"), end]).collect();
        let number = numbers.first().copied();
        if let Some(rest) = route.strip_prefix("GET /posts/N") {
            return self.show_post(numbers[0], rest, numbers.get(1).copied().unwrap_or(0), is_stranger);
        }
        let found = match route.as_str() {
            "POST /posts.json" => return self.create(call.body),
            "GET /posts.json" | "GET /posts.json?before=N" => {
                self.latest(number.unwrap_or(u64::MAX), is_stranger)
            }
            "GET /c/N/show.json" if !may_read(number, is_stranger) => return refused(403),
            "GET /c/N/show.json" => {
                json!({"category": {"id": number, "read_restricted": number == Some(RESTRICTED_CATEGORY)}})
            }
            "GET /t/N.json" if number == Some(BARRED_TOPIC) => return refused(403),
            "GET /t/N.json" => {
                let details = json!({"can_create_post": number != Some(CLOSED_TOPIC)});
                let posts = self.posts.iter().filter(|post| post["topic_id"].as_u64() == number);
                let stream = json!({"stream": Value::from_iter(posts.map(|post| post["id"].clone()))});
                json!({"id": number, "archetype": "regular", "category_id": 6, "details": details, "post_stream": stream})
            }
            "GET /u/ana.json" => {
                json!({"user": {"username": "ana", "can_send_private_message_to_user": true}})
            }
            "GET /session/current.json" => {
                json!({"current_user": {"username": "DiceBot", "moderator": true}})
            }
            _ => return refused(404),
        };
        Response::Json(200, found)
    }
}

/// The client seed of a post's rolls, worked out as the manual says.
pub fn seed_of(post: &Value) -> String {
    let [created, raw] = ["created_at", "raw"].map(|field| post[field].as_str().unwrap());
    sha256(&format!("astragal/discourse/v1\n{}\n{created}\n{raw}", post["id"]))
}

/// A server, a forum, and the bot between them.
pub struct Scene {
    pub bot: Option<Bot>,
    pub server: Server,
    pub host: Table,
    pub seat: Table,
    pub forum: Mock<Forum>,
}

impl Scene {
    pub fn without_bot() -> Self {
        let server = Server::start();
        let host = server.table();
        Self { bot: None, seat: host.join("dicebot"), host, server, forum: Mock::start(Forum::default()) }
    }

    /// With a bot that does not poll.
    pub fn start() -> Self {
        let mut scene = Self::without_bot();
        scene.restart(&["--poll", "0"]);
        scene
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.server.folder.path().join(name)
    }

    pub fn command(&self, flags: &[&str]) -> Command {
        let mut command = bot_command("discourse", &self.seat);
        command
            .args(["--forum", &self.forum.url, "--username", "dicebot", "--data"])
            .arg(self.file("bot"))
            .args(flags);
        command.env("DISCOURSE_API_KEY", API_KEY).env("DISCOURSE_WEBHOOK_SECRET", SECRET);
        command
    }

    /// `kill -9`, and a new bot.
    pub fn restart(&mut self, flags: &[&str]) {
        self.restart_as(&mut self.command(flags));
    }

    pub fn restart_as(&mut self, command: &mut Command) {
        self.bot = None;
        self.bot = Some(Bot::start(command, &self.file("bot.log")));
    }

    /// The status that answers a webhook signed with `secret`.
    pub fn deliver_with(&self, secret: Option<&str>, event: &str, body: &Value) -> u16 {
        let body = body.to_string();
        let signature = secret.map(|secret| {
            let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(&body);
            format!("sha256={}", const_hex::encode(mac.finalize().into_bytes()))
        });
        // Discourse gives each attempt a new id.
        let id = rand::random::<u32>().to_string();
        let mut headers = vec![
            ("X-Discourse-Event", event),
            ("X-Discourse-Event-Type", "post"),
            ("X-Discourse-Event-Id", &id),
        ];
        headers.extend(signature.as_deref().map(|signature| ("X-Discourse-Event-Signature", signature)));
        request("POST", &self.bot.as_ref().unwrap().url, &headers, body.as_bytes()).unwrap().status
    }

    pub fn deliver(&self, event: &str, post: &Value) {
        assert_eq!(self.deliver_with(Some(SECRET), event, &json!({"post": post})), 200);
    }

    /// Makes a post, and sends its webhook.
    pub fn post(&self, username: &str, raw: &str, fields: Value) -> Value {
        let post = self.forum.state().add(username, raw, fields);
        self.deliver("post_created", &post);
        post
    }

    /// Waits for the one reply to a post.
    pub fn reply_to(&self, post: &Value) -> String {
        let replies = eventually("the bot replies", || {
            Some(self.forum.state().replies_to(post)).filter(|replies| !replies.is_empty())
        });
        assert_eq!(replies.len(), 1, "{replies:?}");
        replies[0]["raw"].as_str().unwrap().to_owned()
    }

    pub fn ask(&self, username: &str, raw: &str) -> String {
        self.reply_to(&self.post(username, raw, json!({})))
    }

    /// Waits until the bot has nothing left to do, and counts its replies.
    pub fn settled_replies(&self) -> usize {
        eventually("the outbox is empty", || {
            fs::read_dir(self.file("bot/outbox"))
                .unwrap()
                .all(|file| file.unwrap().path().extension().is_none())
                .then_some(())
        });
        self.forum.state().posts.iter().filter(|post| !post["reply_to_post_number"].is_null()).count()
    }

    /// Waits until a poll that began after this call has ended.
    pub fn await_poll(&self) {
        let before = self.forum.state().polls;
        eventually("the bot polls", || (self.forum.state().polls >= before + 2).then_some(()));
    }

    pub fn await_log(&self, words: &str) {
        eventually(words, || fs::read_to_string(self.file("bot.log")).unwrap().contains(words).then_some(()));
    }
}
