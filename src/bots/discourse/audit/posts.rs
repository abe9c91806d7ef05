//! The posts that bear on a log, as a reader of the forum sees them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use ureq::http::StatusCode;

use super::claims::Claims;
use crate::bots::discourse::post::Post;
use crate::bots::discourse::{Forum, tags};
use crate::bots::remote::{Failure, patiently};

pub enum Seen {
    Shown(Box<Versions>),
    /// The forum says that there is no such post, or that its author withdrew it.
    Deleted,
    /// It is hidden, or in a category that this reader may not see.
    Withheld,
}

pub struct Versions {
    pub now: Post,
    /// The post with its earliest text that the forum shows.
    pub first: Post,
    /// Someone other than Discourse itself has edited it.
    pub is_edited: bool,
}

#[derive(Default)]
pub struct Posts {
    /// Those that the log cites, and those that have tags.
    pub by_id: BTreeMap<u64, Seen>,
    /// The bot's replies, by the topic and the number of the post that each answers.
    pub replies: BTreeMap<(u64, u64), String>,
    /// The topics that have a post which the log cites.
    pub topics: BTreeSet<u64>,
    /// Those of them whose other posts could not be listed.
    pub unsearched_topics: Vec<u64>,
    read: BTreeSet<u64>,
}

impl Posts {
    /// Reads the forum back to the session's opening, in Unix milliseconds, or to the first post that it cites.
    pub fn read(forum: &Forum, claims: &Claims, opened_at: u64) -> Result<Self, Failure> {
        let cited: BTreeSet<u64> = claims.list.iter().filter_map(|claim| claim.post).collect();
        let is_recent = |post: &Post| {
            cited.first().is_some_and(|first| post.id >= *first) || post.created_ms() >= Some(opened_at)
        };
        let (mut posts, mut before, mut listed_topics) = (Self::default(), None, BTreeSet::new());
        loop {
            let page = patiently(|| forum.page(before))?;
            before = page.first().filter(|oldest| is_recent(oldest)).map(|oldest| oldest.id);
            for post in page.into_iter().filter(is_recent) {
                listed_topics.insert(post.topic_id);
                posts.take(forum, post, &cited)?;
            }
            if before.is_none() {
                break;
            }
        }
        for &id in &cited {
            posts.fetch(forum, id, &cited)?;
        }
        // The list of the latest posts leaves out unlisted topics.
        for topic in &posts.topics - &listed_topics {
            let stream = match patiently(|| forum.api.get::<Value>(&format!("/t/{topic}.json"))) {
                Err(Failure::Refused { .. }) => Value::Null,
                shown => shown?["post_stream"]["stream"].take(),
            };
            posts.unsearched_topics.extend((!stream.is_array()).then_some(topic));
            for id in stream.as_array().into_iter().flatten().filter_map(Value::as_u64) {
                if cited.first().is_some_and(|first| id > *first) {
                    posts.fetch(forum, id, &cited)?;
                }
            }
        }
        Ok(posts)
    }

    pub fn count(&self) -> usize {
        self.read.len()
    }

    pub fn shown(&self, id: u64) -> Option<&Versions> {
        if let Seen::Shown(versions) = self.by_id.get(&id)? { Some(versions) } else { None }
    }

    fn fetch(&mut self, forum: &Forum, id: u64, cited: &BTreeSet<u64>) -> Result<(), Failure> {
        if self.read.contains(&id) {
            return Ok(());
        }
        let seen = match patiently(|| forum.api.get::<Post>(&format!("/posts/{id}.json"))) {
            Err(Failure::Refused { status: StatusCode::NOT_FOUND | StatusCode::GONE, .. }) => Seen::Deleted,
            Err(Failure::Refused { .. }) => Seen::Withheld,
            post => return self.take(forum, post?, cited),
        };
        self.by_id.extend(cited.contains(&id).then_some((id, seen)));
        Ok(())
    }

    fn take(&mut self, forum: &Forum, now: Post, cited: &BTreeSet<u64>) -> Result<(), Failure> {
        let (id, is_cited) = (now.id, cited.contains(&now.id));
        self.read.insert(id);
        if now.is_by(&forum.username) && !is_cited {
            self.replies.extend(now.reply_to_post_number.map(|number| ((now.topic_id, number), now.raw)));
            return Ok(());
        }
        if !is_cited && (!now.is_in_the_open() || tags::wishes(&now.raw).is_empty()) {
            return Ok(());
        }
        self.topics.extend((is_cited && !now.is_deleted()).then_some(now.topic_id));
        let seen = match &now {
            post if post.is_deleted() => Seen::Deleted,
            post if post.raw.is_empty() => Seen::Withheld,
            post => {
                let first = patiently(|| forum.first_text(post))?;
                let is_edited = !patiently(|| forum.is_unedited(post))?;
                Seen::Shown(Box::new(Versions { now, first, is_edited }))
            }
        };
        self.by_id.insert(id, seen);
        Ok(())
    }
}
