//! A bot's seat in one session, from which it rolls for other people.

use serde_json::{Value, json};

use super::answer::{Answer, Link, Previous, first_roll};
use crate::api::SessionInfo;
use crate::client::{Command, Error, Player, PlayerKey, Sent, Session};
use crate::dice::{self, Limits, Roller, Rounding};
use crate::games::table::{self, Outcome};
use crate::kernel::{self, Visibility};

/// What a person asks of a bot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wish {
    Roll {
        expr: String,
        label: Option<String>,
    },
    /// With no `expr` the macro is removed.
    Macro {
        name: String,
        expr: Option<String>,
    },
    /// With no `seq` it is about the person's latest roll.
    Amend {
        seq: Option<u64>,
        add: i32,
        note: String,
    },
    /// Something that was surely meant for the bot, and cannot be done.
    Mistake {
        typed: String,
        reason: String,
    },
}

impl Wish {
    pub fn mistake(typed: &str, reason: impl Into<String>) -> Self {
        Self::Mistake { typed: typed.to_owned(), reason: reason.into() }
    }
}

/// Who asks, and what makes asking again the same request.
pub struct Occasion<'a> {
    pub person: &'a str,
    pub key: String,
    pub client_seed: &'a str,
    pub source: Option<&'a str>,
    /// In place of the table's.
    pub notation: Option<&'a str>,
}

pub struct Table {
    pub(super) session: Session,
    signing_key: Option<PlayerKey>,
    /// Taken when first needed, so that a bot can start while the server is down.
    player: Option<Player>,
    /// Asked for once, since it never changes.
    visibility: Option<Visibility>,
    /// How expressions are read, unless a request names another notation.
    notation: Option<String>,
    pub(super) rounding: Option<Rounding>,
}

impl Table {
    /// `session` has the bot's token. Nothing is sent yet.
    pub fn new(session: Session, signing_key: Option<PlayerKey>) -> Self {
        Self { session, signing_key, player: None, visibility: None, notation: None, rounding: None }
    }

    /// Reads rolls and macros in that notation, if one is given.
    pub fn with_notation(mut self, notation: Option<&str>) -> Result<Self, dice::Error> {
        if let Some(notation) = notation {
            Roller::new().with_notation(notation).parse("1d6")?;
            self.notation = Some(notation.to_owned());
        }
        Ok(self)
    }

    pub(super) fn id(&self) -> &str {
        self.session.url().rsplit('/').next().unwrap_or_default()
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
            Wish::Macro { name, .. } => (format!("macro ${name}"), None),
            Wish::Amend { add, note, .. } => (format!("amend {add:+} {note}"), None),
            Wish::Mistake { typed, .. } => (typed.clone(), None),
        };
        let answer = self.attempt(wish, occasion).or_else(refusal)?;
        Ok(Answer { request, label, ..answer })
    }

    fn attempt(&mut self, wish: &Wish, occasion: &Occasion) -> Result<Answer, Error> {
        let person = occasion.person;
        let body = match wish {
            Wish::Roll { expr, label } => {
                let mut body = self.roll_body(expr, person, occasion.notation);
                (body["label"], body["source"]) = (json!(label), json!(occasion.source));
                body["client_seed"] = occasion.client_seed.into();
                body
            }
            Wish::Macro { name, expr: None } => json!({"type": "remove_macro", "name": name, "for": person}),
            Wish::Macro { name, expr } => {
                let notation = occasion.notation.or(self.notation.as_deref());
                json!({"type": "define_macro", "name": name, "expr": expr, "for": person, "notation": notation})
            }
            // To the server every roll of the bot's is the bot's own, so only the bot can keep people apart.
            Wish::Amend { seq, add, note } => match self.latest_roll(person, *seq)? {
                Some(found) if seq.is_none_or(|seq| seq == found) => {
                    json!({"type": "amend", "seq": found, "add": add, "note": note})
                }
                _ => return Ok(Answer::refusal("there is no such roll of yours to amend")),
            },
            Wish::Mistake { reason, .. } => return Ok(Answer::refusal(reason)),
        };
        let player = self.player()?;
        let sent = player.send(&Command::new(body.clone()).with_key(&occasion.key))?;
        let mut notices = sent.receipt.notices().to_vec();
        // Only the first receipt has the notices, and a crash may have lost that one.
        if sent.repeated && notices.is_empty() {
            notices = player.dry_run(&Command::new(body)).map(|(_, notices)| notices).unwrap_or_default();
        }
        for warning in &sent.warnings {
            tracing::warn!(event = sent.verified.seq(), "{}", warning.message);
            // That one says only that the bot's token is in use elsewhere too.
            notices.extend((warning.code != "nonce-moved").then(|| warning.clone()));
        }
        Ok(Answer {
            notices: notices.into_iter().map(|notice| notice.message).collect(),
            event: Some(Link { seq: sent.verified.seq(), url: sent.receipt.url().to_owned() }),
            is_roll: matches!(wish, Wish::Roll { .. }),
            repeated: sent.repeated,
            ..in_words(&sent)
        })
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

    /// The person's last roll before the first one in `answers`.
    pub(super) fn roll_before(
        &mut self,
        answers: &[Answer],
        person: &str,
    ) -> Result<Option<Previous>, Error> {
        let Some(first) = first_roll(answers) else { return Ok(None) };
        let Some(seq) = self.latest_roll(person, Some(first.seq.saturating_sub(1)))? else { return Ok(None) };
        Ok(Some(match self.visibility()? {
            Visibility::Private => Previous::Numbered(seq),
            _ => Previous::Linked(Link { seq, url: self.session.receipt(seq)?.0.url().to_owned() }),
        }))
    }

    /// The newest roll that the bot made for `person`, at event `up_to` or before.
    fn latest_roll(&mut self, person: &str, mut up_to: Option<u64>) -> Result<Option<u64>, Error> {
        let bot = self.player()?.number().to_string();
        loop {
            let from = up_to.map(|seq| seq.to_string());
            let mut query = vec![("player", &*bot), ("for", person), ("order", "newest"), ("limit", "1")];
            query.extend(from.as_deref().map(|from| ("from", from)));
            let page = self.session.rolls(&query)?;
            match (page.events.first(), page.next) {
                (None, Some(next)) if up_to.is_none_or(|seq| next < seq) => up_to = Some(next),
                (found, _) => return Ok(found.and_then(|event| event["seq"].as_u64())),
            }
        }
    }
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
            if matches!(problem.status, 400 | 409 | 413 | 422) && problem.code != "stale" =>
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

/// What an event did, from what was verified.
fn in_words(sent: &Sent) -> Answer {
    let event = &sent.verified.entry.event;
    let (result, dice, explanation) = match (sent.verified.roll(), &event.command, event.outcomes.first()) {
        (Some(roll), ..) => {
            let outputs: Vec<String> = roll.outputs().iter().map(ToString::to_string).collect();
            (outputs.join("; "), roll.text(), String::new())
        }
        (
            _,
            kernel::Command::Dice(
                table::Command::Roll { canonical, .. } | table::Command::RollFor { canonical, .. },
            ),
            Some(kernel::Outcome::Dice(Outcome::RollFailed { code, faces, .. })),
        ) => ("failed".into(), format!("{canonical}: {faces:?}"), code.error(&Limits::default()).to_string()),
        (.., Some(kernel::Outcome::Dice(Outcome::Amended { seq, added, total }))) => (
            total.map_or_else(|| "amended".into(), |total| total.to_string()),
            String::new(),
            format!("the roll of event {seq} is amended by `{added:+}` in all"),
        ),
        (_, kernel::Command::Dice(table::Command::DefineMacro { name, expr, .. }), _) => {
            ("defined".into(), format!("${name} = {expr}"), String::new())
        }
        _ => ("removed".into(), String::new(), String::new()),
    };
    Answer { result, dice, explanation, ..Answer::default() }
}
