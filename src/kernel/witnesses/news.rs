//! What the server tells a witness. One message brings it up to date, however long it was away.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::{Command, Event, Session, SessionCommand};
use crate::proof::encoding::blob::Blob;
use crate::proof::{Hash, WitnessKey};

/// Where a witness's memory stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WitnessCursor")]
pub struct Cursor {
    /// The size of the latest checkpoint that it holds, or 0.
    pub size: u64,
    /// The pledge that it answered, and has not seen settled.
    pub open: Option<u64>,
}

/// All that a witness must check before it answers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WitnessNews")]
pub struct News {
    /// The memory that it was made for.
    pub from: Cursor,
    pub checkpoint: String,
    /// Shows that the checkpoint extends the one of size `from.size`.
    pub consistency: Vec<Hash>,
    /// The log's latest restore.
    pub restore: Option<Proven>,
    /// The first command's event of the pledge `from.open`, and of the latest pledge that names the witness.
    pub settled: Vec<Proven>,
    /// The open pledge, if it names the witness.
    pub pledge: Option<Proven>,
}

/// An event's bytes, with the proof that they are under the checkpoint.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ProvenEvent")]
pub struct Proven {
    pub raw: Blob,
    pub proof: Vec<Hash>,
}

/// Where a log stands for one witness.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    pub size: u64,
    /// The latest pledge that names it, and whether that is open.
    pub latest: Option<u64>,
    pub is_open: bool,
    /// The event of the latest restore.
    pub restore: Option<u64>,
}

/// A log as it stood at one size.
pub trait ProvenLog {
    type Error;

    fn raw(&mut self, seq: u64) -> Result<Vec<u8>, Self::Error>;
    fn inclusion(&mut self, seq: u64) -> Result<Vec<Hash>, Self::Error>;
    fn consistency(&mut self, from: u64) -> Result<Vec<Hash>, Self::Error>;
}

impl Session {
    pub fn standing(&self, key: &WitnessKey) -> Standing {
        let latest = self.latest_naming(key).map(|naming| naming.pledge);
        let is_open = self.pledge().is_some_and(|open| Some(open.seq) == latest);
        Standing { size: self.size, latest, is_open, restore: self.seeds.restarts().latest() }
    }
}

impl Standing {
    /// Where a witness stands once it has taken the news of this.
    pub fn cursor(&self) -> Cursor {
        Cursor { size: self.size, open: self.latest.filter(|_| self.is_open) }
    }
}

impl News {
    /// `from` may be any that a caller sent.
    pub fn gather<L: ProvenLog>(
        log: &mut L,
        standing: Standing,
        checkpoint: String,
        from: Cursor,
    ) -> Result<Self, L::Error> {
        let Cursor { size, open } = standing.cursor();
        let consistency =
            if (1..size).contains(&from.size) { log.consistency(from.size)? } else { Vec::new() };
        let mut settled = Vec::new();
        let latest = standing.latest.filter(|latest| Some(*latest) != from.open);
        for pledge in from.open.into_iter().chain(latest).filter(|pledge| Some(*pledge) != open) {
            settled.extend(settlement_of(log, pledge, size)?);
        }
        let mut prove = |seq| -> Result<_, L::Error> {
            Ok(Proven { raw: Blob(log.raw(seq)?), proof: log.inclusion(seq)? })
        };
        let restore = standing.restore.map(&mut prove).transpose()?;
        Ok(Self { from, checkpoint, consistency, restore, settled, pledge: open.map(prove).transpose()? })
    }
}

/// None if that event is no pledge, as when the log has gone back.
fn settlement_of<L: ProvenLog>(log: &mut L, pledge: u64, size: u64) -> Result<Option<Proven>, L::Error> {
    for seq in pledge.saturating_add(1)..size {
        let raw = log.raw(seq)?;
        if Event::settlement_in(&raw).is_some_and(|(_, settlement)| settlement.pledge.seq == pledge) {
            return Ok(Some(Proven { raw: Blob(raw), proof: log.inclusion(seq)? }));
        }
        let command = Event::decode(&raw).map(|event| event.command);
        if !matches!(command, Ok(Command::Session(SessionCommand::ReplaceToken { .. }))) {
            break;
        }
    }
    Ok(None)
}
