//! A post, as webhooks and the API both describe it.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::proof::encoding::hex::Digest;

/// The others are moderators' notes and whispers.
const REGULAR: u8 = 1;
/// A post can be saved twice while it is made. No person edits that fast.
const SETTLING: SignedDuration = SignedDuration::from_secs(1);
/// Discourse's reason for its own edit of a reply that quotes the whole post before it, on a forum in English.
const QUOTE_CUT: &str = "Automatically removed quote of whole previous post";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Post {
    pub id: u64,
    pub topic_id: u64,
    pub post_number: u64,
    pub reply_to_post_number: Option<u64>,
    pub category_id: Option<u64>,
    /// None once its author's account is deleted.
    pub username: Option<String>,
    pub user_id: Option<i64>,
    /// The text as typed. A hidden post has none.
    pub raw: String,
    post_type: u8,
    /// Only webhooks say. The list that is polled holds no private messages.
    topic_archetype: Option<String>,
    pub version: u32,
    edit_reason: Option<String>,
    created_at: String,
    updated_at: String,
    via_email: bool,
    /// Only staff see a post that has this.
    deleted_at: Option<String>,
    /// Its author has withdrawn it, and it shows a stock text.
    user_deleted: bool,
}

impl Post {
    pub fn author(&self) -> &str {
        self.username.as_deref().unwrap_or_default()
    }

    pub fn is_by(&self, username: &str) -> bool {
        self.author().to_lowercase() == username.to_lowercase()
    }

    /// Whether all who can read its category can read it: it is no whisper and no private message.
    pub fn is_in_the_open(&self) -> bool {
        self.post_type == REGULAR && self.topic_archetype.as_deref() != Some("private_message")
    }

    pub fn created(&self) -> Option<Timestamp> {
        self.created_at.parse().ok()
    }

    pub fn created_ms(&self) -> Option<u64> {
        self.created()?.as_millisecond().try_into().ok()
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted_at.is_some() || self.user_deleted
    }

    /// An author can give any reason, so the post's history has the last word.
    pub fn says_quote_was_cut(&self) -> bool {
        self.version == 2 && self.edit_reason.as_ref().is_some_and(|reason| reason.starts_with(QUOTE_CUT))
    }

    /// An edit in the first five minutes does not raise `version`, so the times must agree too. A post that came
    /// by mail is dated by its sender.
    pub fn is_first_version(&self) -> bool {
        let times = self.created().zip(self.updated_at.parse::<Timestamp>().ok());
        let is_touched = times.is_some_and(|(created, updated)| updated.duration_since(created) >= SETTLING);
        self.version == 1 && (self.via_email || !is_touched)
    }

    /// Anyone who can read the post can work this out, so the bot has no say in it.
    pub fn client_seed(&self) -> String {
        Digest::of(format!("astragal/discourse/v1\n{}\n{}\n{}", self.id, self.created_at, self.raw))
            .to_string()
    }
}
