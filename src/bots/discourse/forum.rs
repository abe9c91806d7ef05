//! The calls that the bot makes to Discourse.

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::{Method, StatusCode, Uri};

use super::post::Post;
use super::routes::Place;
use crate::bots::remote::{Failure, Remote};

/// Discourse makes no more edits than this by itself: it cuts a quote, and stores linked images.
const MOST_SYSTEM_EDITS: u32 = 3;
const REPLIES_PER_PAGE: usize = 20;

pub struct Forum {
    pub(super) api: Remote,
    /// The forum as someone with no account sees it.
    stranger: Remote,
    /// The bot's account.
    pub username: String,
}

#[derive(Deserialize)]
struct Latest {
    latest_posts: Vec<Post>,
}

impl Forum {
    /// Nothing is sent yet. With no key, the forum is read as a stranger reads it.
    pub fn new(url: &str, username: &str, api_key: Option<String>) -> anyhow::Result<Self> {
        let username = username.trim().trim_start_matches('@').to_owned();
        let credentials = api_key.map(|key| vec![("Api-Key", key), ("Api-Username", username.clone())]);
        Ok(Self {
            api: Remote::new(url, credentials.unwrap_or_default())?,
            stranger: Remote::new(url, Vec::new())?,
            username,
        })
    }

    /// What tells this forum's post numbers from another's.
    pub(super) fn host(&self) -> String {
        self.api.base.parse::<Uri>().ok().and_then(|url| Some(url.host()?.to_lowercase())).unwrap_or_default()
    }

    /// The address that still works after a post is moved.
    pub(super) fn url_of(&self, id: u64) -> String {
        format!("{}/p/{id}", self.api.base)
    }

    /// The id of the post at such an address, whatever its scheme.
    pub(super) fn post_at(&self, url: &str) -> Option<u64> {
        let (forum, id) = url.rsplit_once("/p/")?;
        let [theirs, ours] =
            [forum, &self.api.base].map(|url| url.split_once("://").map(|(_, rest)| rest.to_lowercase()));
        id.parse().ok().filter(|_| theirs == ours)
    }

    /// The idempotency key of a post's tag, which counts from 1.
    pub(super) fn key_of(&self, post: u64, tag: usize) -> String {
        format!("discourse/{}/{post}/{tag}", self.host())
    }

    /// What stays the same when a post's author changes their name.
    pub(super) fn account_of(&self, post: &Post) -> Option<String> {
        post.user_id.map(|id| format!("{}/{id}", self.host()))
    }

    /// Whether nobody has edited the post, but for Discourse itself.
    pub(super) fn is_unedited(&self, post: &Post) -> Result<bool, Failure> {
        if !(2..=1 + MOST_SYSTEM_EDITS).contains(&post.version) {
            return Ok(post.is_first_version());
        }
        for number in 2..=post.version {
            match self.api.get::<Value>(&format!("/posts/{}/revisions/{number}.json", post.id)) {
                // A forum may show a post's history only to staff.
                Err(Failure::Refused { .. }) => return Ok(post.says_quote_was_cut()),
                Err(failure) => return Err(failure),
                Ok(revision) if revision["username"] != "system" => return Ok(false),
                Ok(_) => {}
            }
        }
        Ok(true)
    }

    /// The post with the text of its first version, if the forum shows that, and otherwise as it is.
    pub(super) fn first_text(&self, post: &Post) -> Result<Post, Failure> {
        let mut first = post.clone();
        match (post.version > 1).then(|| self.api.get::<Post>(&format!("/posts/{}.json?version=1", post.id)))
        {
            Some(Ok(shown)) if !shown.raw.is_empty() => first.raw = shown.raw,
            Some(Err(failure @ (Failure::Limited(_) | Failure::Unavailable(_)))) => return Err(failure),
            _ => {}
        }
        Ok(first)
    }

    /// Whether the bot may not read that part of the forum. A webhook brings posts from every part.
    pub(super) fn is_barred_from(&self, place: Place) -> Result<bool, Failure> {
        match self.api.get::<Value>(&path_of(place)) {
            Err(Failure::Refused { .. }) => self.takes_key(),
            shown => shown.map(|_| false),
        }
    }

    /// A key that was revoked is refused in the same way as a place, and must cost no post.
    pub(super) fn takes_key(&self) -> Result<bool, Failure> {
        self.api.get::<Value>(&path_of(Place::Elsewhere)).map(|_| true)
    }

    /// A page of the forum's posts from just before that id, or its latest. It is empty at the forum's start.
    pub(super) fn page(&self, before: Option<u64>) -> Result<Vec<Post>, Failure> {
        let query = before.map(|id| format!("?before={id}")).unwrap_or_default();
        let mut posts = self.api.get::<Latest>(&format!("/posts.json{query}"))?.latest_posts;
        posts.retain(|post| before.is_none_or(|before| post.id < before));
        posts.sort_by_key(|post| post.id);
        Ok(posts)
    }

    /// Whether it takes an account to read that part of the forum. A category's own settings do not say so if the
    /// whole forum requires a login, so this asks with no credentials.
    pub(super) fn is_restricted(&self, place: Place) -> Result<bool, Failure> {
        match self.stranger.get::<Value>(&path_of(place)) {
            // A stranger is refused, told that there is no such thing, or sent to the login page.
            Err(Failure::Refused { .. }) => Ok(true),
            Err(failure) => Err(failure),
            Ok(shown) => Ok(match place {
                Place::Topic(id) => shown["id"] != id,
                Place::Category(_) => shown["category"]["read_restricted"] != false,
                Place::Elsewhere => !shown["latest_posts"].is_array(),
            }),
        }
    }

    /// Whether the bot's reply to `post` is on the forum.
    pub(super) fn has_reply(&self, post: &Post) -> Result<bool, Failure> {
        let is_ours = |reply: &Post| {
            reply.is_by(&self.username)
                && (reply.topic_id, reply.reply_to_post_number) == (post.topic_id, Some(post.post_number))
        };
        let mut after = None;
        loop {
            let query = after.map(|number| format!("?after={number}")).unwrap_or_default();
            let replies = match self.api.get::<Vec<Post>>(&format!("/posts/{}/replies.json{query}", post.id))
            {
                Err(Failure::Refused { status: StatusCode::NOT_FOUND | StatusCode::FORBIDDEN, .. }) => break,
                replies => replies?,
            };
            let (is_found, last) =
                (replies.iter().any(is_ours), replies.iter().map(|reply| reply.post_number).max());
            if is_found || replies.len() < REPLIES_PER_PAGE || last <= after {
                return Ok(is_found);
            }
            after = last;
        }
        // A deleted post has no list of replies.
        let mut page = self.page(None)?;
        while !page.iter().any(is_ours) {
            let Some(oldest) = page.first().filter(|oldest| oldest.id > post.id) else { return Ok(false) };
            page = self.page(Some(oldest.id))?;
        }
        Ok(true)
    }

    pub(super) fn reply(&self, post: &Post, raw: &str) -> Result<(), Failure> {
        let body = json!({"topic_id": post.topic_id, "reply_to_post_number": post.post_number, "raw": raw});
        if self.api.call(Method::POST, "/posts.json", Some(&body))?["action"] == "enqueued" {
            tracing::warn!(post = post.id, "the forum holds the reply until a moderator approves it");
        }
        Ok(())
    }

    /// Sends a private message.
    pub(super) fn write_to(&self, username: &str, title: &str, raw: &str) -> Result<(), Failure> {
        let body = json!({"archetype": "private_message", "target_recipients": username, "title": title, "raw": raw});
        self.api.call(Method::POST, "/posts.json", Some(&body)).map(drop)
    }
}

fn path_of(place: Place) -> String {
    match place {
        Place::Topic(id) => format!("/t/{id}.json"),
        Place::Category(id) => format!("/c/{id}/show.json"),
        Place::Elsewhere => "/posts.json".to_owned(),
    }
}
