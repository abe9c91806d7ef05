//! Checks of receipts, logs and what else a server signs. A number among the arguments names an input.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Failure, Host, read_input};
use crate::careful::{SessionKey, check_feed_line};
use crate::dice::Roll;
use crate::kernel::audit::{Audit, Kept, Receipt, Report, Verified, VerifierKey, key_in, read_text, story};
use crate::kernel::game::{Actor, Names, Witnessed};
use crate::kernel::{Rendering, SessionId};
use crate::proof::fair::RollSeed;
use crate::proof::{Checkpoint, Hash, WitnessKey};

/// A call out of the module is slow, so the story goes this many events at a time.
const STORY_BATCH: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    receipt: u32,
    key: Option<u32>,
    session: Option<SessionId>,
    seq: Option<u64>,
    witness: Option<String>,
}

pub fn verify(arguments: Verify, host: &dyn Host) -> Result<Answer, Failure> {
    let pinned = arguments.key.map(|key| read_key(host, key)).transpose()?;
    let witness = arguments.witness.as_deref().map(read_witness).transpose()?;
    let receipt = Receipt::read(host.input(arguments.receipt))?;
    let key = match &pinned {
        Some(key) => key.clone(),
        None => receipt.named_key()?.ok_or_else(|| {
            Failure::unreadable("the receipt names no key; give the one that the server's /v1/key tells")
        })?,
    };
    let verified = match arguments.session {
        Some(session) => SessionKey { key: key.clone(), session }.verify(&receipt, arguments.seq)?,
        None => receipt.verify(&key)?,
    };
    witness.map(|witness| verified.require_witness(&witness)).transpose()?;
    Answer::of(&Proved::new(&receipt, &verified, &key, pinned.is_some()))
}

/// What a receipt proves. All of it is worked out from the signed bytes, so no unchecked field gets in.
#[derive(Serialize)]
pub struct Proved<'a> {
    seq: u64,
    origin: &'a str,
    actor: Actor,
    event: Rendering<'a>,
    roll: Option<&'a Roll>,
    witnessed: Option<Witnessed>,
    story: Vec<String>,
    warnings: Vec<String>,
    key: String,
    key_pinned: bool,
    checkpoint: Value,
    commitment: Option<Value>,
    roll_seed: Option<RollSeed>,
}

impl<'a> Proved<'a> {
    pub fn new(receipt: &Receipt, verified: &'a Verified, key: &VerifierKey, key_pinned: bool) -> Self {
        let (event, chain) = (&verified.entry.event, verified.commitment.as_ref());
        Self {
            seq: event.seq,
            origin: verified.origin(),
            actor: event.actor,
            event: Rendering::new(event, &receipt.raw()),
            roll: verified.roll(),
            witnessed: verified.witnessed(),
            story: story::tell(event, &Names::new()),
            warnings: receipt.warnings(verified),
            key: key.to_string(),
            key_pinned,
            checkpoint: head(&verified.checkpoint),
            commitment: chain.map(|chain| json!({"first": chain.first, "anchor": chain.anchor})),
            roll_seed: event.roll_seed(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AuditLog {
    log: u32,
    key: Option<u32>,
    kept: Option<Vec<u32>>,
    allow_restores: Option<bool>,
    witness: Option<String>,
    story: Option<bool>,
}

#[derive(Serialize)]
struct Audited {
    #[serde(flatten)]
    report: Report,
    key_pinned: bool,
}

#[derive(Serialize)]
struct Told {
    seq: u64,
    time: u64,
    actor: Actor,
    game: Option<&'static str>,
    lines: Vec<String>,
}

pub fn audit(arguments: AuditLog, host: &dyn Host) -> Result<Answer, Failure> {
    let mut audit = Audit::new().allow_restores(arguments.allow_restores == Some(true));
    if let Some(key) = arguments.key {
        audit = audit.with_key(read_key(host, key)?);
    }
    if let Some(witness) = &arguments.witness {
        audit = audit.with_witness(read_witness(witness)?);
    }
    for (place, kept) in (1..).zip(arguments.kept.unwrap_or_default()) {
        let kept = Kept::read(host.input(kept)).map_err(|error| match error {
            crate::audit::Error::Invalid(fault) => fault.into(),
            other => Failure::unreadable(format!("kept file {place}: {other}")),
        })?;
        audit = audit.extending(kept);
    }
    let mut batch = Vec::new();
    let tell = |batch: &mut Vec<Told>| host.write(&Answer::message("item", &std::mem::take(batch)).0);
    let read = audit.read(host.input(arguments.log), |entry, session| {
        if arguments.story == Some(true) {
            let event = &entry.event;
            let (game, lines) =
                (event.command.game().map(|game| game.name()), story::tell_after(event, session));
            batch.push(Told { seq: event.seq, time: event.time, actor: event.actor, game, lines });
        }
        if batch.len() == STORY_BATCH {
            tell(&mut batch);
        }
    });
    // A log that breaks a rule is told up to there.
    if !batch.is_empty() {
        tell(&mut batch);
    }
    let (checkpoint, auditor) = read?;
    Answer::of(&Audited { report: auditor.report(checkpoint)?, key_pinned: arguments.key.is_some() })
}

#[derive(Deserialize)]
pub struct ServerKey {
    key: u32,
}

pub fn server_key(ServerKey { key }: ServerKey, host: &dyn Host) -> Result<Answer, Failure> {
    Answer::of(&read_key(host, key)?.to_string())
}

#[derive(Deserialize)]
pub struct OpenCheckpoint {
    #[serde(flatten)]
    session: SessionKey,
    note: String,
}

pub fn checkpoint(arguments: OpenCheckpoint, _: &dyn Host) -> Result<Answer, Failure> {
    Answer::of(&head(&arguments.session.open_checkpoint(&arguments.note)?))
}

#[derive(Deserialize)]
pub struct Consistency {
    #[serde(flatten)]
    session: SessionKey,
    notes: [String; 2],
    proof: Vec<Hash>,
}

pub fn consistency(
    Consistency { session, notes, proof }: Consistency,
    _: &dyn Host,
) -> Result<Answer, Failure> {
    Answer::of(&session.check_consistency([&notes[0], &notes[1]], |_, _| Ok(proof))?)
}

#[derive(Deserialize)]
pub struct FeedLine {
    event: u32,
    seq: u64,
}

pub fn event(FeedLine { event, seq }: FeedLine, host: &dyn Host) -> Result<Answer, Failure> {
    Answer::of(&check_feed_line(&read_input(host, event)?, seq)?)
}

fn read_key(host: &dyn Host, input: u32) -> Result<VerifierKey, Failure> {
    let text = read_text(host.input(input))
        .map_err(|error| Failure::unreadable(format!("the key cannot be read: {error}")))?;
    key_in(&text).map_err(|error| Failure::unreadable(format!("the key is {error}")))
}

fn read_witness(text: &str) -> Result<WitnessKey, Failure> {
    text.trim().parse().map_err(|_| Failure::usage("a witness's key is 64 hex digits"))
}

fn head(Checkpoint { origin, size, root }: &Checkpoint) -> Value {
    json!({"origin": origin, "size": size, "root": root})
}
