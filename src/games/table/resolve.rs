//! From what a client sent to what the log keeps.

use super::{Command, LIMITS, Request, Scope, Table, seal};
use crate::dice::settings::{Mode, Notation, Settings};
use crate::dice::{CustomDie, Error, Pool, Rounding};
use crate::kernel::game::{Context, Refusal, Resolved};

impl Table {
    pub(super) fn resolve_request(
        &self,
        context: &Context,
        request: Request,
    ) -> Result<Resolved<Command>, Refusal> {
        let mode = if context.signed { Mode::Strict } else { Mode::Typed };
        let (command, pool) = match request {
            Request::Roll { expr, label, for_whom, account, source, notation, rounding, strict } => {
                let [label, for_whom, account, source] = [label, for_whom, account, source].map(filled);
                let rounding = rounding.unwrap_or_default();
                let mode = if strict == Some(true) { Mode::Strict } else { mode };
                let notation = Notation::chosen(notation.as_deref(), &[])?;
                let definitions = &self.scope(context.actor, for_whom.as_deref());
                let pool =
                    Settings { limits: &LIMITS, rounding, mode, notation, definitions }.parse(&expr)?;
                let (canonical, dice) = (pool.canonical().to_owned(), carried_dice(&pool));
                let roll = Command::Roll { expr, canonical, rounding, label, for_whom, source, dice };
                (roll.with_account(account), pool)
            }
            Request::Reveal { seq, seed, expr, rounding, label } => {
                let sealed = self.sealed(context, seq)?;
                let (rounding, label) = (rounding.unwrap_or_default(), filled(label));
                let scope = Scope { dice_before: seq, ..self.scope(context.actor, None) };
                let opens = |pool: &Pool| {
                    seal(&seed, rounding, pool.canonical(), label.as_deref().unwrap_or("")) == sealed.seal
                };
                // The roller may have sealed either reading.
                let pool = match scope.read(&expr, Mode::Strict) {
                    Ok(pool) if opens(&pool) => pool,
                    _ => scope.read(&expr, mode)?,
                };
                let (canonical, dice) = (pool.canonical().to_owned(), carried_dice(&pool));
                let (nonce, link) = (sealed.nonce, sealed.link);
                (Command::Reveal { seq, seed, expr, canonical, rounding, label, nonce, link, dice }, pool)
            }
            Request::DefineMacro { name, expr, notation, for_whom, shared } => {
                let (name, for_whom, shared) = (macro_name(&name), filled(for_whom), shared.unwrap_or(false));
                let scope = self.scope(super::keeper(context, shared), for_whom.as_deref());
                let pool = scope.read_in(Notation::chosen(notation.as_deref(), &[])?, &expr, mode)?;
                // Macros are read as strict English, so what another notation or a typing aid understood must be
                // spelled out.
                let reads_the_same = scope
                    .read(&expr, Mode::Strict)
                    .is_ok_and(|strict| strict.canonical() == pool.canonical());
                let expr = if reads_the_same { expr } else { pool.canonical().to_owned() };
                (Command::DefineMacro { name, expr, for_whom, shared }, pool)
            }
            Request::RemoveMacro { name, for_whom, shared } => {
                let (name, for_whom, shared) = (macro_name(&name), filled(for_whom), shared.unwrap_or(false));
                return Ok(Command::RemoveMacro { name, for_whom, shared }.into());
            }
            Request::RollSealed { seal, for_whom, account, source } => {
                return Ok(match [for_whom, account, source].map(filled) {
                    [None, None, None] => Command::RollSealed { seal }.into(),
                    [for_whom, account, source] => {
                        Command::RollSealedFor { seal, for_whom, account, source }.into()
                    }
                });
            }
            Request::Amend { seq, add, note } => return Ok(Command::Amend { seq, add, note }.into()),
            Request::DefineDie { name, faces } => {
                return Ok(Command::DefineDie(CustomDie::new(&name, faces)?).into());
            }
        };
        Ok(Resolved { command, notices: pool.notices().to_vec() })
    }
}

impl Scope<'_> {
    /// Reads English.
    pub(super) fn read(&self, expr: &str, mode: Mode) -> Result<Pool, Error> {
        self.read_in(Notation::DEFAULT, expr, mode)
    }

    /// The rounding plays no part in reading.
    fn read_in(&self, notation: Notation, expr: &str, mode: Mode) -> Result<Pool, Error> {
        let rounding = Rounding::default();
        Settings { limits: &LIMITS, rounding, mode, notation, definitions: self }.parse(expr)
    }
}

/// A form's empty field is an absent one.
pub(super) fn filled(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

fn macro_name(typed: &str) -> String {
    typed.strip_prefix('$').unwrap_or(typed).to_ascii_lowercase()
}

pub(super) fn carried_dice(pool: &Pool) -> Option<Vec<CustomDie>> {
    Some(pool.custom_dice().into_iter().cloned().collect::<Vec<_>>()).filter(|dice| !dice.is_empty())
}
