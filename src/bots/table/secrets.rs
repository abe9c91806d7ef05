//! Secret rolls. The log holds a seal, and the bot keeps what opens it until the game master says so.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Table, folder_fails, words};
use crate::bots::answer::{Answer, Link};
use crate::bots::wish::Occasion;
use crate::careful::Secret;
use crate::client::{Command, Error};
use crate::files::create_secret;
use crate::kernel::Event;
use crate::proof::encoding::hex::Digest;

const NO_GAME_MASTER: &str =
    "this game has no game master to tell; whoever runs the bot can name one with `--gm`";

impl Table {
    pub(super) fn roll_in_secret(
        &mut self,
        expr: &str,
        label: Option<&str>,
        occasion: &Occasion,
    ) -> Result<Answer, Error> {
        if self.game_master.is_none() {
            return Ok(Answer::refusal(NO_GAME_MASTER));
        }
        let secret = match self.secret_under(&occasion.key)? {
            Some(secret) => secret,
            None => self.make_secret(expr, label, occasion)?,
        };
        let body = json!({
            "type": "roll_sealed", "seal": secret.seal(), "client_seed": occasion.client_seed,
            "for": occasion.asker.name, "account": occasion.asker.account, "source": occasion.source,
        });
        let sent = self.send(body, occasion)?;
        let answer = self.answer_to(&sent, occasion)?;
        let opened = open(&secret, &sent.verified.entry.event, &self.session.view("/dice", &[])?);
        let told = Answer { event: answer.event.clone(), witnesses: answer.witnesses.clone(), ..opened };
        Ok(Answer { secret: Some(Box::new(told)), ..answer })
    }

    /// Saves what opens a roll, before the server hears of it. Refuses whatever could not be revealed.
    fn make_secret(&mut self, expr: &str, label: Option<&str>, occasion: &Occasion) -> Result<Secret, Error> {
        let (resolved, _) = self.resolve(expr, &occasion.asker.name, occasion.notation)?;
        let (canonical, rounding) = (resolved["canonical"].as_str().unwrap_or_default(), self.rounding);
        let spelled =
            json!({"type": "roll", "expr": canonical, "label": label, "rounding": rounding, "strict": true});
        self.player()?.dry_run(&Command::new(spelled))?;
        let secret = Secret {
            session: self.session.url().to_owned(),
            player: self.player()?.number(),
            canonical: canonical.to_owned(),
            rounding: rounding.unwrap_or_default(),
            label: label.unwrap_or_default().to_owned(),
            seed: const_hex::encode(rand::random::<[u8; 16]>()),
            seq: None,
        };
        create_secret(&self.path_of(&occasion.key), &json!(secret).to_string()).map_err(folder_fails)?;
        Ok(secret)
    }

    pub(super) fn reveal(&mut self, seq: Option<u64>, occasion: &Occasion) -> Result<Answer, Error> {
        if !occasion.asker.is_game_master {
            return Ok(Answer::refusal("only the game master may reveal a secret roll"));
        }
        let Some(seq) = seq.map_or_else(|| self.seal_to_reveal(occasion), |seq| Ok(Some(seq)))? else {
            return Ok(Answer::refusal("no secret roll is still closed"));
        };
        let found = match self.session.receipt(seq) {
            Err(Error::Refused(problem)) if problem.code == "no_event" => None,
            receipt => Some(receipt?.1.entry.event),
        };
        let secret = found.as_ref().map(|event| self.secret_of(event)).transpose()?.flatten();
        let Some((sealed, Secret { seed, canonical, rounding, label, .. })) = found.zip(secret) else {
            return Ok(Answer::refusal(format!("the bot holds no secret roll of event {seq}")));
        };
        let body = json!({
            "type": "reveal", "seq": seq, "seed": seed, "expr": canonical, "rounding": rounding, "label": label,
        });
        let sent = self.send(body, occasion)?;
        let answer = self.answer_to(&sent, occasion)?;
        let whose = format!("this is the secret roll of event {seq}, for {}", person_of(&sealed));
        Ok(Answer {
            label: Some(label).filter(|label| !label.is_empty()),
            explanation: [whose, answer.explanation].join("; ").trim_end_matches("; ").to_owned(),
            witnesses: self.witnesses_of(&sealed)?,
            ..answer
        })
    }

    /// The latest secret roll that was closed when this request was first tried. An earlier try may have been logged
    /// though its answer was lost, and the latest is then another roll.
    fn seal_to_reveal(&mut self, occasion: &Occasion) -> Result<Option<u64>, Error> {
        let view = self.session.view("/dice", &[])?;
        let earlier_try = self.latest_roll(&[], None)?.filter(|event| event["key"] == occasion.key);
        Ok(earlier_try.and_then(|event| event["command"]["seq"].as_u64()).or(self.closed_seals(&view)?.pop()))
    }

    /// The latest secret rolls that are still closed, with their results, for the game master's eyes.
    pub(in crate::bots) fn secret_rolls(&mut self, most: usize) -> Result<Vec<Answer>, Error> {
        let (view, mut answers) = (self.session.view("/dice", &[])?, Vec::new());
        for seq in self.closed_seals(&view)?.into_iter().rev().take(most) {
            let (receipt, verified) = self.session.receipt(seq)?;
            let sealed = &verified.entry.event;
            let answer = match self.secret_of(sealed)? {
                Some(secret) => open(&secret, sealed, &view),
                None => Answer { request: "secret roll".into(), result: "lost".into(), ..Answer::default() },
            };
            let event = Some(Link { seq, url: receipt.url().to_owned() });
            answers.push(Answer { event, explanation: format!("for {}", person_of(sealed)), ..answer });
        }
        Ok(answers)
    }

    /// The bot's own, oldest first.
    fn closed_seals(&mut self, view: &Value) -> Result<Vec<u64>, Error> {
        let bot = self.player()?.number();
        let seals = view["seals"].as_array().into_iter().flatten().filter(|seal| seal["player"] == bot);
        Ok(seals.filter_map(|seal| seal["seq"].as_u64()).collect())
    }

    fn secret_of(&self, sealed: &Event) -> Result<Option<Secret>, Error> {
        let secret = sealed.key.as_ref().map(|key| self.secret_under(&key.text)).transpose()?.flatten();
        Ok(secret.filter(|secret| secret.player == sealed.actor))
    }

    fn secret_under(&self, key: &str) -> Result<Option<Secret>, Error> {
        match fs::read(self.path_of(key)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => serde_json::from_slice(&read.map_err(folder_fails)?).map_err(folder_fails),
        }
    }

    fn path_of(&self, key: &str) -> PathBuf {
        self.folder.join(format!("secrets/{}.json", Digest::of(key)))
    }
}

fn person_of(sealed: &Event) -> &str {
    sealed.caption().and_then(|caption| caption.for_whom).unwrap_or("the bot")
}

/// What a reveal would show. `view` has the session's custom dice.
fn open(secret: &Secret, sealed: &Event, view: &Value) -> Answer {
    let drawn = sealed.link().zip(sealed.draw.as_ref());
    let answer = match drawn.map(|(link, draw)| secret.roll(view, &link, draw.nonce)) {
        Some(Ok(roll)) => words::of_roll(&roll),
        Some(Err(error)) => {
            Answer { result: "failed".into(), explanation: error.to_string(), ..Answer::default() }
        }
        None => Answer::refusal("the server drew nothing for it"),
    };
    let label = Some(secret.label.clone()).filter(|label| !label.is_empty());
    Answer { label, request: secret.canonical.clone(), ..answer }
}
