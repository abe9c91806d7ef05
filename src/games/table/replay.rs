//! Rolling from a logged command alone.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::{Command, LIMITS, Outcome};
use crate::dice::run::{Cause, Stopped};
use crate::dice::settings::{Definitions, Mode, Notation, Settings};
use crate::dice::{CustomDie, Error, Pool, Roll, Rounding};
use crate::kernel::game::Recomputed;
use crate::proof::encoding::hex::Digest;
use crate::proof::fair::RollSeed;

const MAX_RECENT: usize = 16;
const MAX_RECENT_BYTES: usize = 64;

thread_local! {
    /// The latest short rolls that this thread has parsed. People repeat a few, and each is read again to decide it,
    /// for its receipt, and in every audit.
    static RECENT: RefCell<VecDeque<Pool>> = const { RefCell::new(VecDeque::new()) };
}

/// What commits a player to a secret roll. An absent label is empty.
pub(crate) fn seal(seed: &str, rounding: Rounding, canonical: &str, label: &str) -> Digest {
    Digest::of(["astragal/seal/v1", seed, rounding.name(), canonical, label].join("\n"))
}

/// What the log keeps of a roll, which may have failed on its way. The error is that its draws ran out.
pub(super) fn outcomes_of(rolled: Result<Roll, Stopped>) -> Result<Recomputed<Outcome>, Error> {
    let (outcome, roll) = match rolled {
        Ok(roll) => {
            (Outcome::Rolled { faces: roll.faces().to_vec(), outputs: roll.outputs().to_vec() }, Some(roll))
        }
        Err(Stopped { cause: Cause::Fault(code), error, faces }) => {
            (Outcome::RollFailed { code, position: error.position() as u32, faces }, None)
        }
        Err(stopped) => return Err(stopped.error),
    };
    Ok(Recomputed { roll, outcomes: vec![outcome] })
}

/// Rolls a `roll` from its event's seed, which is None if it drew nothing, or a `reveal` from its own fields.
/// Other commands give None.
pub(super) fn roll_again(
    command: &Command,
    seed: Option<RollSeed>,
) -> Result<Option<Recomputed<Outcome>>, Error> {
    let (canonical, rounding, dice, seed) = match command {
        Command::Roll { canonical, rounding, dice, .. }
        | Command::RollFor { canonical, rounding, dice, .. } => (canonical, rounding, dice, seed),
        Command::Reveal { canonical, rounding, dice, nonce, link, seed, .. } => {
            (canonical, rounding, dice, Some(link.roll_seed(*nonce, seed)))
        }
        _ => return Ok(None),
    };
    let dice = dice.as_deref().unwrap_or_default();
    dice.iter().try_for_each(CustomDie::validate)?;
    let pool = read_stored(canonical, *rounding, &Carried(dice.iter().cloned().map(Arc::new).collect()))?;
    let rolled = match seed.map(|seed| seed.stream()) {
        Some(mut stream) => pool.roll_below(|n| stream.below(n)),
        None => pool.roll_with(&mut |_| None),
    };
    outcomes_of(rolled).map(Some)
}

pub(super) fn read_stored(
    canonical: &str,
    rounding: Rounding,
    definitions: &dyn Definitions,
) -> Result<Pool, Error> {
    let is_wanted = |pool: &&Pool| pool.canonical() == canonical && pool.rounding() == rounding;
    if let Some(pool) = RECENT.with_borrow(|recent| recent.iter().find(is_wanted).cloned()) {
        return Ok(pool);
    }
    let settings =
        Settings { limits: &LIMITS, rounding, mode: Mode::Stored, notation: Notation::DEFAULT, definitions };
    let pool = settings.parse(canonical)?;
    if pool.canonical() != canonical {
        return Err(Error::invalid(0, "this is not a canonical form").suggesting(pool.canonical()));
    }
    // A canonical form has no macro, so only a custom die can make it mean another thing at another table.
    if canonical.len() <= MAX_RECENT_BYTES && pool.custom_dice().is_empty() {
        RECENT.with_borrow_mut(|recent| {
            recent.truncate(MAX_RECENT - 1);
            recent.push_front(pool.clone());
        });
    }
    Ok(pool)
}

/// The custom dice that a command carries.
struct Carried(Vec<Arc<CustomDie>>);

impl Definitions for Carried {
    fn macro_source(&self, _: &str) -> Option<(&str, Mode)> {
        None
    }

    fn die(&self, name: &str) -> Option<Arc<CustomDie>> {
        self.0.iter().find(|die| die.name() == name).cloned()
    }
}
