//! Which witnesses a session required when a request came.
//!
//! Anyone can work out a request's seed, so a witness that is named after it may have been picked for its result.
//! The bot remembers what it last saw, across restarts too, and does not take the server's word for when that changed.

use std::fs;
use std::io::ErrorKind;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Table, folder_fails};
use crate::api::Me;
use crate::client::Error;
use crate::files::replace;
use crate::proof::WitnessKey;

const FILE: &str = "required.json";

#[derive(Serialize, Deserialize)]
struct Seen {
    keys: Vec<WitnessKey>,
    /// When the bot first saw those, in Unix milliseconds, and what it had seen until then.
    change: Option<(i64, Vec<WitnessKey>)>,
}

impl Table {
    /// Takes a first look, if the bot has never had one. A later look is left until a request needs it: posts that
    /// were made while the bot was away would otherwise seem to have come after a change.
    pub(in crate::bots) fn note_required(&self) {
        if !self.folder.join(FILE).exists() {
            self.required_at(0).ok();
        }
    }

    /// Looks at what the session requires now, and gives what the bot knew at that time, in Unix milliseconds.
    pub(super) fn required_at(&self, time: i64) -> Result<Vec<WitnessKey>, Error> {
        let me = serde_json::from_value::<Me>(self.session.view("/me", &[])?);
        let keys = me.map_err(|error| Error::Unexpected(error.to_string()))?.required.unwrap_or_default();
        let path = self.folder.join(FILE);
        let saved: Option<Seen> = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(serde_json::from_slice(&read.map_err(folder_fails)?).map_err(folder_fails)?),
        };
        let seen = match saved {
            Some(saved) if saved.keys == keys => saved,
            saved => {
                let seen =
                    Seen { keys, change: saved.map(|saved| (Timestamp::now().as_millisecond(), saved.keys)) };
                replace(&path, &serde_json::json!(seen).to_string()).map_err(folder_fails)?;
                seen
            }
        };
        Ok(seen.change.filter(|(changed, _)| time <= *changed).map_or(seen.keys, |(_, before)| before))
    }
}
