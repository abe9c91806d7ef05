//! The commands that the bot has yet to answer: one file each, from before it is logged until Discord has its reply.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::interaction::{Interaction, Reply};
use crate::bots::numbered_files;
use crate::files::{create_private_folder, replace};

/// An interaction's token lasts for 15 minutes.
pub const TOKEN_LIFE: Duration = Duration::from_secs(14 * 60);

/// It is saved after each step, and each step is safe to take twice.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub interaction: Interaction,
    /// In Unix milliseconds.
    pub received: i64,
    pub reply: Option<Reply>,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The reply can be the interaction's own.
    Open,
    /// Discord has forgotten the interaction, so the reply must be a message by itself.
    Late,
    /// Only the game master is still to be told.
    Shown,
}

impl Job {
    pub fn new(interaction: Interaction) -> Self {
        Self { interaction, received: Timestamp::now().as_millisecond(), reply: None, stage: Stage::Open }
    }

    pub fn age(&self) -> Duration {
        Duration::from_millis((Timestamp::now().as_millisecond() - self.received).try_into().unwrap_or(0))
    }
}

pub struct Outbox(PathBuf);

impl Outbox {
    pub fn open(folder: PathBuf) -> Result<Self> {
        create_private_folder(&folder).and_then(|()| tempfile::tempfile_in(&folder)).with_context(|| {
            format!("cannot use the folder {}; name another with --data", folder.display())
        })?;
        Ok(Self(folder))
    }

    /// The interactions' ids, which is oldest first.
    pub fn waiting(&self) -> Result<Vec<u64>> {
        numbered_files(&self.0)
    }

    pub fn load(&self, id: u64) -> Result<Job> {
        let path = self.path_of(id);
        let job =
            fs::read(&path).map_err(anyhow::Error::from).and_then(|text| Ok(serde_json::from_slice(&text)?));
        job.with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn save(&self, job: &Job) -> Result<()> {
        replace(&self.path_of(job.interaction.number()), &serde_json::to_string_pretty(job)?)
    }

    pub fn finish(&self, id: u64) -> Result<()> {
        Ok(fs::remove_file(self.path_of(id))?)
    }

    fn path_of(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id}.json"))
    }
}
