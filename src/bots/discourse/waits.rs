//! When to try again. A failure holds up only what it concerns.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::bots::remote::Failure;

const FIRST_PAUSE: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Every call to the forum, which has asked for a pause.
    Forum,
    Polling,
    /// The rolls of one table, which keeps them in order.
    Table(usize),
    /// The replies in one topic, likewise.
    Topic(u64),
    /// A post that needs someone to mend something.
    Post(u64),
    Disk,
}

/// Why a step was not taken.
pub enum Setback {
    /// An earlier failure still holds it up.
    Waiting,
    Limited(Duration),
    Failed(Scope, String),
    /// The bot may not read or answer the post, so trying again is of no use.
    Barred(String),
}

impl Setback {
    /// `scope` is what an outage holds up, and `refused` what a refusal does.
    pub fn of_forum(failure: Failure, scope: Scope, refused: Scope) -> Self {
        match failure {
            Failure::Limited(wait) => Self::Limited(wait),
            Failure::Refused { .. } => Self::Failed(refused, format!("the forum refuses: {failure}")),
            Failure::Unavailable(_) => Self::Failed(scope, format!("the forum fails: {failure}")),
        }
    }
}

impl From<anyhow::Error> for Setback {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(Scope::Disk, format!("the data folder fails: {error:#}"))
    }
}

pub struct Waits {
    by_scope: HashMap<Scope, Wait>,
    /// Waits end only between rounds, or a post could overtake the one that held it up.
    round_began: Instant,
}

struct Wait {
    until: Instant,
    pause: Duration,
}

impl Waits {
    pub fn new() -> Self {
        Self { by_scope: HashMap::new(), round_began: Instant::now() }
    }

    pub fn begin_round(&mut self) -> Instant {
        self.round_began = Instant::now();
        self.round_began
    }

    pub fn require_over(&self, scopes: &[Scope]) -> Result<(), Setback> {
        let holds = |scope| self.by_scope.get(scope).is_some_and(|wait| self.round_began < wait.until);
        if scopes.iter().any(holds) { Err(Setback::Waiting) } else { Ok(()) }
    }

    /// Each failure in a row doubles the pause.
    pub fn note(&mut self, setback: Setback, post: Option<u64>) {
        let (scope, pause, cause) = match setback {
            Setback::Waiting | Setback::Barred(_) => return,
            Setback::Limited(pause) => (Scope::Forum, pause, "the forum limits the rate".to_owned()),
            Setback::Failed(scope, cause) => {
                let longest = Duration::from_secs(match scope {
                    Scope::Post(_) => 3_600,
                    // Asking costs the server nothing, and players wait for a witness who may be back.
                    Scope::Table(_) => 10,
                    _ => 30,
                });
                (
                    scope,
                    self.by_scope.get(&scope).map_or(FIRST_PAUSE, |wait| longest.min(wait.pause * 2)),
                    cause,
                )
            }
        };
        tracing::warn!(post, "{cause}; trying again in {pause:.0?}");
        self.by_scope.insert(scope, Wait { until: Instant::now() + pause, pause });
    }

    pub fn clear(&mut self, scopes: &[Scope]) {
        self.by_scope.retain(|scope, _| !scopes.contains(scope));
    }

    pub fn next_end(&self) -> Option<Instant> {
        self.by_scope.values().map(|wait| wait.until).filter(|until| *until > self.round_began).min()
    }
}
