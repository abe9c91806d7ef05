//! The table's rules. In an audit the command comes from a stranger's file, so nothing about it is assumed.

use std::sync::Arc;

use super::amendable::AMENDABLE_ROLLS;
use super::fields::{check_caption, check_label, check_person, require};
use super::refusals::Refused;
use super::replay::read_stored;
use super::resolve::carried_dice;
use super::{Command, LIMITS, Scope, Sealed, Step, Table, keeper, seal};
use crate::dice::arithmetic::in_range;
use crate::dice::custom::check_name;
use crate::dice::limits::Limit;
use crate::dice::run::RollFault;
use crate::dice::settings::Mode;
use crate::dice::{CustomDie, Pool, Rounding};
use crate::kernel::game::{Context, Refusal};

const MACROS_PER_PERSON: usize = 100;
/// A bot keeps macros for many people.
const MACROS_PER_ACTOR: usize = 2_000;
const DICE_PER_ACTOR: usize = 64;
const OPEN_SEALS_PER_ACTOR: usize = 1_024;

impl Table {
    pub(super) fn plan(&self, context: &Context, command: &Command) -> Result<Step, Refusal> {
        if let Some(caption) = command.caption() {
            check_caption(&caption)?;
        }
        match command {
            Command::RollFor { account: None, .. } => Err(Refusal::invalid_command("`account` is missing")),
            Command::RollSealedFor { for_whom: None, .. } => {
                Err(Refusal::invalid_command("a sealed roll's `source` needs `for`"))
            }
            Command::Roll { expr, canonical, rounding, dice, .. }
            | Command::RollFor { expr, canonical, rounding, dice, .. } => {
                let pool = self.scope(context.actor, None).stored(expr, canonical, *rounding, dice)?;
                // Until the first draw nothing has been seen, so a fault can still be a refusal.
                pool.check_start()?;
                Ok(Step::Roll(pool))
            }
            Command::RollSealed { seal } | Command::RollSealedFor { seal, .. } => {
                if self.seals.values().filter(|sealed| sealed.actor == context.actor).count()
                    >= OPEN_SEALS_PER_ACTOR
                {
                    return Err(Refused::TooManySeals { most: OPEN_SEALS_PER_ACTOR }.into());
                }
                Ok(Step::Seal(*seal))
            }
            Command::Reveal { seq, seed, expr, canonical, rounding, label, nonce, link, dice } => {
                let sealed = self.sealed(context, *seq)?;
                let is_hex = seed.len() == 32 && seed.bytes().all(|digit| digit.is_ascii_hexdigit());
                require(is_hex, "`seed` must be 32 hex digits")?;
                require(
                    (*nonce, *link) == (sealed.nonce, sealed.link),
                    "the nonce and link must be the sealed roll's",
                )?;
                if seal(seed, *rounding, canonical, label.as_deref().unwrap_or_default()) != sealed.seal {
                    return Err(Refused::WrongSeal { seq: *seq }.into());
                }
                let scope = Scope { dice_before: *seq, ..self.scope(context.actor, None) };
                let pool = scope.stored(expr, canonical, *rounding, dice)?;
                Ok(Step::Reveal { seq: *seq, pool, seed: link.roll_seed(*nonce, seed) })
            }
            Command::Amend { seq, add, note } => self.plan_amendment(context, *seq, *add, note),
            Command::DefineMacro { name, expr, for_whom, shared } => {
                self.plan_macro(context, name, Some(expr), for_whom.as_deref(), *shared)
            }
            Command::RemoveMacro { name, for_whom, shared } => {
                self.plan_macro(context, name, None, for_whom.as_deref(), *shared)
            }
            Command::DefineDie(die) => self.plan_die(context, die),
        }
    }

    pub(super) fn sealed(&self, context: &Context, seq: u64) -> Result<&Sealed, Refusal> {
        let sealed = self.seals.get(&seq).ok_or(Refused::NotSealed { seq })?;
        if sealed.actor != context.actor {
            return Err(Refusal::forbidden("only the player who sealed a roll may reveal it"));
        }
        Ok(sealed)
    }

    fn plan_amendment(&self, context: &Context, seq: u64, add: i32, note: &str) -> Result<Step, Refusal> {
        check_label("note", Some(note))?;
        let (rolled, added) = (self.amendable.get(&context.actor))
            .and_then(|amendable| amendable.get(seq))
            .ok_or(Refused::NotAmendable { seq, most: AMENDABLE_ROLLS })?;
        let sum = |left: i64, right| {
            in_range(left.checked_add(right)).map_err(|_| RollFault::Overflow.error(&LIMITS))
        };
        let added = sum(added, add.into())?;
        Ok(Step::Amend { seq, added, total: rolled.total.map(|rolled| sum(rolled, added)).transpose()? })
    }

    fn plan_macro(
        &self,
        context: &Context,
        name: &str,
        source: Option<&str>,
        for_whom: Option<&str>,
        shared: bool,
    ) -> Result<Step, Refusal> {
        if shared {
            context.require_host()?;
            require(for_whom.is_none(), "a shared macro is for everyone; leave out `for`")?;
        }
        check_person(for_whom)?;
        check_name("a macro", name, "_")?;
        let keeper = keeper(context, shared);
        let own = self.macros_of(keeper, for_whom);
        let exists = own.is_some_and(|macros| macros.contains_key(name));
        match source {
            // It is tried in its place, so that it cannot close a circle.
            Some(source) => {
                let scope = Scope { pending: Some((name, source)), ..self.scope(keeper, for_whom) };
                scope.read(source, Mode::Strict)?;
            }
            None if exists => {}
            None => return Err(Refused::UnknownMacro { name: name.to_owned() }.into()),
        }
        let kept =
            self.macros.get(&keeper).map_or(0, |people| people.values().map(|macros| macros.len()).sum());
        for (count, most) in
            [(own.map_or(0, |macros| macros.len()), MACROS_PER_PERSON), (kept, MACROS_PER_ACTOR)]
        {
            if !exists && count >= most {
                return Err(Refused::TooManyMacros { most }.into());
            }
        }
        let person = for_whom.unwrap_or_default().to_owned();
        Ok(Step::SetMacro { keeper, person, name: name.to_owned(), source: source.map(Arc::from) })
    }

    fn plan_die(&self, context: &Context, die: &CustomDie) -> Result<Step, Refusal> {
        die.validate()?;
        if self.dice.contains_key(die.name()) {
            return Err(Refused::DieExists { name: die.name().to_owned() }.into());
        }
        if self.dice.values().filter(|defined| defined.actor == context.actor).count() >= DICE_PER_ACTOR {
            return Err(Refused::TooManyCustomDice { most: DICE_PER_ACTOR }.into());
        }
        Ok(Step::DefineDie(Arc::new(die.clone())))
    }
}

impl Scope<'_> {
    /// Reads a logged roll, whose custom dice must be the table's.
    fn stored(
        &self,
        expr: &str,
        canonical: &str,
        rounding: Rounding,
        dice: &Option<Vec<CustomDie>>,
    ) -> Result<Pool, Refusal> {
        LIMITS.check(Limit::Length, expr.chars().count() as u64)?;
        let pool = read_stored(canonical, rounding, self)?;
        require(carried_dice(&pool) == *dice, "`dice` must be the table's custom dice that the roll uses")?;
        Ok(pool)
    }
}
