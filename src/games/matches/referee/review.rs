//! An audit's part: runs the game, and compares what it does with what the log says that it did.

use std::sync::Arc;

use super::{Position, cause_of};
use crate::games::matches::engine::{Budget, Stop};
use crate::games::matches::record::{Action, Match, Step, Verdict};
use crate::games::matches::{FailureCause, offered};
use crate::kernel::game::{Doubt, Programs, Secret, Violation};
use crate::proof::encoding::excerpt::json_excerpt;

/// Checks all that can be checked after event `seq`: a hidden match when it ends, and any other step by step.
pub fn review(latest: &Match, seq: u64, programs: &Programs) -> Result<(), Doubt> {
    let (name, hash, opened) = (&latest.game.name, latest.game.hash, latest.opened);
    if !programs.allows(hash) && !offered::is_shipped(hash) {
        return Err(Doubt::Unchecked(format!(
            "event {opened} opens a match of \"{name}\", whose file is not shipped, nor exactly one that was given. An \
             audit runs no stranger's code unasked. To read that file, audit again with \
             `--print-game {hash} > {name}.logged.js`; to run it, with `--game {name}.logged.js`"
        )));
    }
    if seq == opened {
        return check_description(latest);
    }
    if latest.is_sealed() {
        return Ok(());
    }
    let secret = latest.end.as_ref().and_then(|end| end.secret);
    let mut position = latest.known_position(secret).map_err(|stop| undecided(seq, &stop))?;
    while let Some(step) = latest.steps.get(position.steps) {
        position = latest.known.keep(check_step(latest, &position, step, secret)?);
    }
    Ok(())
}

fn check_description(opened: &Match) -> Result<(), Doubt> {
    // A copy, because a position that is kept must have the secret.
    let violation = match opened.clone().known_position(None) {
        Ok(position)
            if opened.has_default_clock && position.file.about.turn_seconds != opened.turn_seconds =>
        {
            Violation::new("its clock is neither the host's nor the game's own")
        }
        Ok(position) if position.file.description() == opened.game => return Ok(()),
        Ok(position) => {
            let (expected, found) = (json_excerpt(&position.file.description()), json_excerpt(&opened.game));
            Violation::differs("it describes its game file wrongly", expected, found)
        }
        Err(stop @ (Stop::Stuck | Stop::Busy)) => return Err(undecided(opened.opened, &stop)),
        Err(stop) => Violation::new(format!("its game file does not load: {stop}")),
    };
    Err(Doubt::False(opened.opened, violation))
}

fn check_step(
    of: &Match,
    before: &Position,
    step: &Step,
    secret: Option<Secret>,
) -> Result<Arc<Position>, Doubt> {
    let is_false = |violation| Doubt::False(step.seq, violation);
    let act = of.act(&step.action, secret).map_err(|reason| is_false(Violation::new(reason)))?;
    let budget = match step.verdict {
        Verdict::Failed { cause: FailureCause::Watchdog, .. } => return Ok(before.after(None)),
        Verdict::Failed { cause: FailureCause::Budget, .. } => Budget::SCANT,
        _ => Budget::AMPLE,
    };
    let played = before.file.play(before.call(of, act, step.seed), budget);
    let can_refuse = matches!(step.action, Action::Setup | Action::Move { .. } | Action::Sealed { .. });
    let violation = match (&played, &step.verdict) {
        (Err(stop @ (Stop::Stuck | Stop::Busy)), _) => return Err(undecided(step.seq, stop)),
        (Ok(played), _) if matches!(step.action, Action::Move { draws: true, .. }) && !played.drew => {
            Violation::new("it spends a link, but its move draws nothing")
        }
        (Ok(played), logged) if before.verdict(played) == *logged => return Ok(before.after(Some(played))),
        (Ok(played), logged) => {
            let (expected, found) = (json_excerpt(&before.verdict(played)), json_excerpt(logged));
            Violation::differs("its outcomes are not those that its game gives", expected, found)
        }
        (Err(Stop::WouldDraw), _) => Violation::new("its move draws, but spends no link"),
        (Err(Stop::Refused(reason)), _) if can_refuse => {
            Violation::new(format!("its game refuses it: {reason}"))
        }
        (Err(stop), Verdict::Failed { cause, .. }) if cause_of(stop) == *cause => {
            return Ok(before.after(None));
        }
        (Err(stop), _) => {
            Violation::new(format!("its game fails in a way that the log does not say: {stop}"))
        }
    };
    Err(is_false(violation))
}

fn undecided(seq: u64, stop: &Stop) -> Doubt {
    Doubt::Undecided(format!("the game could not be run for event {seq}: {stop}"))
}
