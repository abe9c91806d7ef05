//! A bot's seat in one session, from which it rolls for other people.
//!
//! | File, in the session's folder | Holds |
//! |---|---|
//! | `required.json` | The witnesses that the session requires, as the bot last saw them |
//! | `secrets/HASH.json` | What opens one secret roll, under the hash of its idempotency key |

mod required;
mod secrets;
mod words;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::answer::{Answer, Link, Message, Previous, first_roll};
use super::wish::{Asker, Occasion, Wish};
use crate::api::SessionInfo;
use crate::client::{Command, Error, Player, PlayerKey, Sent, Session};
use crate::dice::{self, Roller, Rounding};
use crate::kernel::Visibility;

pub struct Table {
    pub(super) session: Session,
    signing_key: Option<PlayerKey>,
    /// Taken when first needed, so that a bot can start while the server is down.
    player: Option<Player>,
    /// Asked for once, since it never changes.
    visibility: Option<Visibility>,
    /// How expressions are read, unless a request names another notation.
    pub(super) notation: Option<String>,
    pub(super) rounding: Option<Rounding>,
    /// Who is told the secret rolls, as the service names them.
    pub(super) game_master: Option<String>,
    /// The session's own, in the bot's data folder.
    pub(super) folder: PathBuf,
    /// The command that is on its way. A retry must be the very same, or it could have another random seed.
    unanswered: Option<Command>,
}

impl Table {
    /// `session` has the bot's token. Nothing is sent or written yet.
    pub fn new(session: Session, signing_key: Option<PlayerKey>, data: &Path) -> Self {
        Self {
            folder: data.join("sessions").join(session.id().to_string()),
            session,
            signing_key,
            player: None,
            visibility: None,
            notation: None,
            rounding: None,
            game_master: None,
            unanswered: None,
        }
    }

    /// Reads rolls and macros in that notation, if one is given.
    pub fn with_notation(mut self, notation: Option<&str>) -> Result<Self, dice::Error> {
        if let Some(notation) = notation {
            Roller::new().with_notation(notation).parse("1d6")?;
            self.notation = Some(notation.to_owned());
        }
        Ok(self)
    }

    /// Takes secret rolls for that game master, if one is given.
    pub fn with_game_master(self, game_master: Option<&str>) -> Self {
        let given = game_master.map(|name| name.trim().trim_start_matches('@').to_owned());
        Self { game_master: given.or(self.game_master), ..self }
    }

    pub(super) fn info(&self) -> Result<SessionInfo, Error> {
        serde_json::from_value(self.session.view("", &[])?)
            .map_err(|error| Error::Unexpected(error.to_string()))
    }

    pub(super) fn visibility(&mut self) -> Result<Visibility, Error> {
        let visibility = self.visibility.map_or_else(|| self.info().map(|info| info.visibility), Ok)?;
        Ok(*self.visibility.insert(visibility))
    }

    pub(super) fn player(&mut self) -> Result<&mut Player, Error> {
        let player = self.player.take().map_or_else(|| self.session.attach(self.signing_key.clone()), Ok)?;
        Ok(self.player.insert(player))
    }

    /// An answer is final. After an error, ask again on the same occasion.
    pub(super) fn grant(&mut self, wish: &Wish, occasion: &Occasion) -> Result<Answer, Error> {
        let (request, label) = match wish {
            Wish::Roll { expr, label } => (expr.clone(), label.clone()),
            Wish::Secret { .. } => ("secret roll".to_owned(), None),
            Wish::Reveal { .. } => ("reveal".to_owned(), None),
            Wish::Macro { name, .. } => (format!("macro ${name}"), None),
            Wish::Amend { add, note, .. } => (format!("amend {add:+} {note}"), None),
            Wish::Mistake { typed, .. } => (typed.clone(), None),
        };
        let answer = self.attempt(wish, occasion).or_else(refusal)?;
        Ok(Answer { request, label: label.or(answer.label), ..answer })
    }

    fn attempt(&mut self, wish: &Wish, occasion: &Occasion) -> Result<Answer, Error> {
        let Asker { name: person, account, .. } = occasion.asker;
        let body = match wish {
            Wish::Roll { expr, label } => {
                let mut body = self.roll_body(expr, person, occasion.notation);
                (body["label"], body["source"]) = (json!(label), json!(occasion.source));
                if let Some(account) = account {
                    body["account"] = json!(account);
                }
                body["client_seed"] = occasion.client_seed.into();
                body
            }
            Wish::Secret { expr, label } => return self.roll_in_secret(expr, label.as_deref(), occasion),
            Wish::Reveal { seq } => return self.reveal(*seq, occasion),
            Wish::Macro { name, expr: None } => json!({"type": "remove_macro", "name": name, "for": person}),
            Wish::Macro { name, expr } => {
                let notation = occasion.notation.or(self.notation.as_deref());
                json!({"type": "define_macro", "name": name, "expr": expr, "for": person, "notation": notation})
            }
            // To the rules every roll of the bot's is the bot's own, so only the bot can keep people apart.
            Wish::Amend { seq, add, note } => match self.amendable_roll(occasion.asker, *seq)? {
                Some(found) if seq.is_none_or(|seq| seq == found) => {
                    json!({"type": "amend", "seq": found, "add": add, "note": note})
                }
                _ => return Ok(Answer::refusal("there is no such roll of yours to amend")),
            },
            Wish::Mistake { reason, .. } => return Ok(Answer::refusal(reason)),
        };
        let sent = self.send(body.clone(), occasion)?;
        let mut answer = self.answer_to(&sent, occasion)?;
        // Only the first receipt has the notices, and a crash may have lost that one.
        if sent.repeated && sent.receipt.notices().is_empty() {
            let notices = self.player()?.dry_run(&Command::new(body)).map(|(_, notices)| notices);
            answer.notices.splice(..0, notices.unwrap_or_default().into_iter().map(|notice| notice.message));
        }
        Ok(answer)
    }

    fn send(&mut self, body: Value, occasion: &Occasion) -> Result<Sent, Error> {
        let command = match self.unanswered.take().filter(|command| command.key() == occasion.key) {
            Some(command) => command,
            None if body["client_seed"].is_null() => Command::new(body).with_key(&occasion.key),
            None => {
                Command::new(body).with_key(&occasion.key).with_required(self.required_at(occasion.received)?)
            }
        };
        self.unanswered = Some(command.clone());
        // The outbox does the waiting for a witness, so that other sessions and replies go on.
        let sent = self.player()?.send_patiently(&command, |_| false)?;
        self.unanswered = None;
        Ok(sent)
    }

    fn roll_body(&self, expr: &str, person: &str, notation: Option<&str>) -> Value {
        let notation = notation.or(self.notation.as_deref());
        json!({"type": "roll", "expr": expr, "for": person, "notation": notation, "rounding": self.rounding})
    }

    /// The command that a roll would be logged as, with the person's macros spelled out, and its notices.
    pub(super) fn resolve(
        &mut self,
        expr: &str,
        person: &str,
        notation: Option<&str>,
    ) -> Result<(Value, Vec<String>), Error> {
        let command = Command::new(self.roll_body(expr, person, notation));
        let (resolved, notices) = self.player()?.dry_run(&command)?;
        Ok((resolved, notices.into_iter().map(|notice| notice.message).collect()))
    }

    /// Puts the answers to one person together with the way to their other rolls.
    pub(super) fn message<'a>(
        &mut self,
        heading: String,
        answers: &'a [Answer],
        asker: &Asker,
    ) -> Result<Message<'a>, Error> {
        let mut message = Message::plain(heading, answers);
        let Some(first) = first_roll(answers) else { return Ok(message) };
        let previous = self.latest_roll(&[whose(asker)], Some(first.seq.saturating_sub(1)))?;
        let previous = previous.and_then(|roll| roll["seq"].as_u64());
        if self.visibility()? == Visibility::Private {
            return Ok(Message { previous: previous.map(Previous::Numbered), ..message });
        }
        // The server says where people reach it, which may not be where the bot does.
        if let Some((session, _)) = first.url.rsplit_once("/events/") {
            let (name, value) = whose(asker);
            let query = form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
            message.page = Some(format!("{session}/players/{}?{query}", self.player()?.number()));
            message.previous =
                previous.map(|seq| Previous::Linked(Link { seq, url: format!("{session}/events/{seq}") }));
        }
        Ok(message)
    }

    /// Like [`Table::latest_roll`], for someone whose rolls may all be from before the bot gave accounts.
    fn amendable_roll(&mut self, asker: &Asker, up_to: Option<u64>) -> Result<Option<u64>, Error> {
        let roll = match self.latest_roll(&[whose(asker)], up_to)? {
            Some(roll) => Some(roll),
            None => self
                .latest_roll(&[("for", &asker.name)], up_to)?
                .filter(|roll| roll["command"]["type"] == "roll" && roll["command"]["account"].is_null()),
        };
        Ok(roll.and_then(|roll| roll["seq"].as_u64()))
    }

    /// The bot's newest roll or reveal that passes `filter`, at event `up_to` or before.
    fn latest_roll(
        &mut self,
        filter: &[(&str, &str)],
        mut up_to: Option<u64>,
    ) -> Result<Option<Value>, Error> {
        let bot = self.player()?.number().to_string();
        loop {
            let from = up_to.map(|seq| seq.to_string());
            let mut query = [filter, &[("player", &bot), ("order", "newest"), ("limit", "1")]].concat();
            query.extend(from.as_deref().map(|from| ("from", from)));
            let mut page = self.session.rolls(&query)?;
            match (page.events.pop(), page.next) {
                (None, Some(next)) if up_to.is_none_or(|seq| next < seq) => up_to = Some(next),
                (found, _) => return Ok(found),
            }
        }
    }
}

/// The parameter that finds a person's rolls.
fn whose(asker: &Asker) -> (&str, &str) {
    asker.account.as_deref().map_or(("for", &asker.name), |account| ("account", account))
}

/// The request waits until the folder is mended, as it would for the server.
fn folder_fails(error: impl Into<anyhow::Error>) -> Error {
    Error::Usage(format!("the data folder fails: {:#}", error.into()))
}

/// Tells the player of an error that trying again cannot mend. A bad token or address is the operator's to mend,
/// so the request waits for that.
pub(super) fn refusal(error: Error) -> Result<Answer, Error> {
    match error {
        Error::Refused(problem) if problem.code == "key_reused" => {
            let seq = problem.fact("seq").unwrap_or(&Value::Null);
            Ok(Answer {
                repeated: true,
                ..Answer::refusal(format!("this was logged before, as event {seq}"))
            })
        }
        Error::Refused(problem)
            if matches!(problem.status, 400 | 409 | 413 | 422)
                && !matches!(&*problem.code, "stale" | "required_changed") =>
        {
            Ok(Answer::refusal(problem.detail))
        }
        Error::Dishonest(_) | Error::ReadDifferently { .. } => {
            tracing::error!("{error}");
            Ok(Answer { result: "not to be trusted".into(), ..Answer::refusal(error) })
        }
        error => Err(error),
    }
}
