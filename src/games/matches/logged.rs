//! The umpire of a replay.

use super::apply::{Opening, Umpire};
use super::hiding::MatchSeal;
use super::limits::{MAX_LINE_CHARS, MAX_LINES, MAX_RESULT_BYTES, MAX_SOURCE_BYTES, check_turn_seconds};
use super::record::{Action, Match, Verdict};
use super::{Outcome, Refused};
use crate::kernel::game::{Context, Secret};
use crate::proof::fair::RollSeed;

/// Takes an event's own outcomes at their word, within the limits. An audit runs the game to check them.
pub struct Logged<'a>(pub &'a [&'a Outcome]);

impl<'a> Logged<'a> {
    fn find<T>(&self, pick: impl Fn(&'a Outcome) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(pick)
    }
}

impl Umpire for Logged<'_> {
    fn opening(&self, _: &Context, name: &str) -> Result<Opening<'_>, Refused> {
        let source = self.find(|outcome| match outcome {
            Outcome::GameLogged { source } if source.len() <= MAX_SOURCE_BYTES => Some(&**source),
            _ => None,
        });
        let opening = self.find(|outcome| match *outcome {
            Outcome::MatchOpened { ref game, turn_seconds, seal } => {
                Some(Opening { game: game.clone(), source, turn_seconds, seal })
            }
            _ => None,
        });
        let opening = opening
            .filter(|Opening { game, seal, .. }| game.name == name && game.hidden == seal.is_some())
            .ok_or_else(|| {
                Refused::bad_event("it must open the game that was asked for, sealed if that is hidden")
            })?;
        opening.game.check().and(check_turn_seconds(opening.turn_seconds)).map_err(Refused::bad_event)?;
        Ok(opening)
    }

    fn verdict(&self, current: &Match, _: &Action, _: Option<RollSeed>) -> Result<Verdict, Refused> {
        let result = self.find(|outcome| match outcome {
            Outcome::MatchEnded { result, .. } => result.as_ref(),
            _ => None,
        });
        result
            .map_or(Ok(()), |result| result.check("its result", MAX_RESULT_BYTES))
            .map_err(Refused::bad_event)?;
        let verdict = self.find(|outcome| match *outcome {
            Outcome::MatchMoved { state_hash, ref lines, ref waiting_for } => {
                let fits = lines.len() <= MAX_LINES
                    && lines.iter().all(|line| line.chars().count() <= MAX_LINE_CHARS)
                    && waiting_for.is_sorted_by(|first, next| first < next)
                    && waiting_for.last().is_none_or(|seat| (*seat as usize) < current.seats.len());
                let (lines, waiting_for) = fits.then(|| (lines.clone(), waiting_for.clone()))?;
                Some(Verdict::Moved { state_hash, lines, waiting_for, result: result.cloned() })
            }
            Outcome::MoveFailed { cause, line } => Some(Verdict::Failed { cause, line }),
            _ => None,
        });
        verdict.ok_or_else(|| Refused::bad_event("it must say what the game did, within the limits"))
    }

    fn secret(&self, seal: MatchSeal) -> Result<Secret, Refused> {
        let secret = self
            .find(|outcome| if let Outcome::MatchEnded { secret, .. } = outcome { *secret } else { None });
        let secret = secret.filter(|secret| seal.is_opened_by(*secret));
        secret
            .ok_or_else(|| Refused::bad_event("it ends a hidden match without the secret that was promised"))
    }
}
