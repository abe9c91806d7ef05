//! Stands in for the referee in a build that has no engine. Such a build writes no events, and runs no game.

use serde::{Deserialize, Serialize};

use super::logged::Logged;
use super::record::Match;
use super::{Command, Matches, Refused};
use crate::kernel::game::{Context, Doubt, Programs, Refusal, Secret};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Known;

pub struct Referee;

impl Referee {
    pub fn new(_: Secret) -> Self {
        Self
    }

    pub fn rehearse(&self, _: &Matches, _: &Context, _: Command) -> Result<Command, Refusal> {
        Err(Refused::GameUnavailable { cause: "this build has no engine".into() }.into())
    }

    pub fn umpire(&self) -> Logged<'static> {
        Logged(&[])
    }
}

pub fn review(latest: &Match, seq: u64, _: &Programs) -> Result<(), Doubt> {
    if seq != latest.opened {
        return Ok(());
    }
    Err(Doubt::Unchecked(format!(
        "event {seq} opens a match of \"{}\", and this checker runs no game files; `astragal audit` does",
        latest.game.name
    )))
}
