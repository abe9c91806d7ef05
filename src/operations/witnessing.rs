//! A witness's steps. The host stores the memory between them, and does the HTTP.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answer, Failure, Host, read_input};
use crate::careful::{Alarm, Memory, SessionKey, Witnessing, parse_reply};
use crate::kernel::game::Actor;
use crate::kernel::{Challenge, News};
use crate::proof::WitnessSecret;

#[derive(Deserialize)]
pub struct ReadKey {
    secret: String,
}

pub fn witness_key(ReadKey { secret }: ReadKey, _: &dyn Host) -> Result<Answer, Failure> {
    let secret: WitnessSecret = secret.parse().map_err(Failure::usage)?;
    Answer::of(&json!({"secret": secret.secret_text(), "public_key": secret.key()}))
}

pub fn memory_name(session: SessionKey, _: &dyn Host) -> Result<Answer, Failure> {
    Answer::of(&session.memory_name())
}

#[derive(Deserialize)]
struct Witness {
    #[serde(flatten)]
    session: SessionKey,
    player: Actor,
    secret: String,
    allow_restores: Option<bool>,
    /// JSON as text, so that no host rounds its numbers.
    memory: Option<String>,
}

impl Witness {
    fn open(self) -> Result<(Witnessing, Memory), Failure> {
        let memory = self.memory.map(|text| serde_json::from_slice(text.as_bytes())).transpose();
        let memory = memory
            .map_err(|error| Failure::unreadable(format!("the witness's memory is damaged: {error}")))?;
        let witnessing = Witnessing {
            session: self.session,
            player: self.player,
            secret: self.secret.parse().map_err(Failure::usage)?,
            allow_restores: self.allow_restores == Some(true),
        };
        Ok((witnessing, memory.unwrap_or_default()))
    }
}

#[derive(Deserialize)]
pub struct Greet {
    witness: Witness,
    challenge: Challenge,
}

pub fn hello(Greet { witness, challenge }: Greet, _: &dyn Host) -> Result<Answer, Failure> {
    let (witnessing, memory) = witness.open()?;
    Answer::of(&witnessing.hello(challenge, &memory))
}

#[derive(Deserialize)]
pub struct Consider {
    witness: Witness,
    news: u32,
}

pub fn consider(Consider { witness, news }: Consider, host: &dyn Host) -> Result<Answer, Failure> {
    let (witnessing, memory) = witness.open()?;
    let news: News = parse_reply(&read_input(host, news)?)?;
    let evidence = |alarm: Option<&Alarm>| {
        to_text(
            &json!({"key": witnessing.session.key.to_string(), "alarm": alarm, "memory": memory, "news": news}),
        )
    };
    Answer::of(&match witnessing.consider(&memory, &news) {
        Ok(step) => json!({
            "memory": to_text(&step.memory)?,
            "answer": step.answer,
            "reports": step.reports.iter().map(worded).collect::<Vec<_>>(),
            "fetch": step.fetch,
            "open": step.memory.cursor().open,
            "evidence": evidence(None)?,
        }),
        Err(alarm) => json!({"alarm": worded(&alarm), "evidence": evidence(Some(&alarm))?}),
    })
}

/// Its fields, and its `message` for people.
fn worded(told: &(impl Serialize + ToString)) -> serde_json::Value {
    let mut fields = json!(told);
    fields["message"] = told.to_string().into();
    fields
}

fn to_text(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(Failure::unreadable)
}
