//! `--check`: tries each thing that the bot will need.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::http::StatusCode;

use super::outbox::inspect;
use super::routes::Place;
use super::{Forum, Setup};
use crate::bots::Checkup;
use crate::bots::remote::Failure;
use crate::kernel::Visibility;

impl Setup {
    pub fn check(mut self, checkup: &mut Checkup) {
        let visibilities: Vec<_> = self.tables.list.iter_mut().map(|table| checkup.table(table)).collect();
        if check_account(&self.forum, checkup) {
            match self.forum.page(None) {
                Ok(_) => checkup.pass("the bot can read the latest posts"),
                Err(failure) => checkup.fail(format!("the forum does not list its latest posts: {failure}")),
            }
            for name in self.tables.list.iter().filter_map(|table| table.game_master.as_ref()) {
                check_game_master(&self.forum, name, checkup);
            }
            for (&place, &index) in &self.tables.routes.0 {
                check_place(&self.forum, place, visibilities[index], checkup).unwrap_or_else(|failure| {
                    checkup.fail(format!("the forum does not show {place}: {failure}"))
                });
            }
        }
        match self.webhook_secret {
            Some(_) => checkup.pass("the webhook has a secret; its Ping button tests it"),
            None => checkup.warn("DISCOURSE_WEBHOOK_SECRET is not set, so the bot will only poll"),
        }
        let folder = self.folder.display();
        match inspect(&self.folder, &self.forum.host()) {
            Ok(waiting) if waiting.is_empty() => checkup.pass(format!("the bot can use the folder {folder}")),
            Ok(waiting) => {
                checkup.warn(format!("posts {waiting:?} still wait for a reply; the bot's log says why"))
            }
            Err(error) => checkup.fail(format!("the bot cannot use the folder {folder}: {error}")),
        }
    }
}

/// Says whether the forum takes the key.
fn check_account(forum: &Forum, checkup: &mut Checkup) -> bool {
    let (url, name) = (&forum.api.base, &forum.username);
    let account = match forum.api.get::<Value>("/session/current.json") {
        Ok(session) => session["current_user"].clone(),
        Err(failure @ Failure::Refused { status: StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, .. }) => {
            checkup.fail(format!("DISCOURSE_API_KEY is not a key with global scope for {name}: {failure}"));
            return false;
        }
        Err(failure) => {
            checkup.fail(format!("the forum at {url} cannot be used: {failure}"));
            return false;
        }
    };
    match account["username"].as_str().unwrap_or_default() {
        actual if actual.to_lowercase() == name.to_lowercase() => {
            checkup.pass(format!("the forum at {url} knows the bot as {name}"));
        }
        actual => checkup.fail(format!("DISCOURSE_API_KEY is the key of {actual:?}, not of {name}")),
    }
    if account["moderator"] != true && account["admin"] != true {
        if account["trust_level"] == 0 {
            checkup.fail(format!(
                "{name} is a new user, who may post few links and replies; make it a moderator"
            ));
        } else {
            checkup.warn(format!(
                "{name} is not staff, so a fourth reply in a row must wait; make it a moderator"
            ));
        }
    }
    true
}

fn check_game_master(forum: &Forum, name: &str, checkup: &mut Checkup) {
    let path = format!("/u/{}.json", utf8_percent_encode(name, NON_ALPHANUMERIC));
    match forum.api.get::<Value>(&path) {
        Ok(shown) if shown["user"]["can_send_private_message_to_user"] == false => {
            checkup.fail(format!("the bot may not send messages to the game master, {name}"));
        }
        Ok(_) => checkup.pass(format!("secret rolls go to {name}")),
        Err(failure) => checkup.fail(format!("the forum does not show the game master, {name}: {failure}")),
    }
}

fn check_place(
    forum: &Forum,
    place: Place,
    visibility: Option<Visibility>,
    checkup: &mut Checkup,
) -> Result<(), Failure> {
    let around = match place {
        Place::Topic(id) => {
            let topic: Value = forum.api.get(&format!("/t/{id}.json"))?;
            let is_message = topic["archetype"] == "private_message";
            if is_message || topic["details"]["can_create_post"] != true {
                let reason = if is_message { "it is a private message" } else { "it is closed to the bot" };
                checkup.fail(format!("the bot cannot roll in {place}: {reason}"));
                return Ok(());
            }
            topic["category_id"].as_u64().map_or(place, Place::Category)
        }
        Place::Category(id) => forum.api.get::<Value>(&format!("/c/{id}/show.json")).map(|_| place)?,
        Place::Elsewhere => place,
    };
    match visibility.filter(|&visibility| !place.keeps_secrets_in(visibility)) {
        Some(visibility) if forum.is_restricted(around)? => {
            let session = if visibility == Visibility::Public { "public" } else { "unlisted" };
            checkup.fail(format!(
                "it takes a login to read {place} and its session is {session}, so nothing will roll there; give it \
                a private session"
            ));
        }
        _ => checkup.pass(format!("the bot can see {place}")),
    }
    Ok(())
}
