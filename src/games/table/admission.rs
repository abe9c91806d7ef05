//! What a new command is refused for, though an old log may hold it.
//!
//! An audit resolves each signed request again, so these refusals cannot be rules. And a signed request must have one
//! meaning in every release, or a server could choose between two once it knew the dice.

use super::amendable::Statements;
use super::refusals::Refused;
use super::resolve::{carried_dice, filled};
use super::{Command, LIMITS, Request, Table};
use crate::dice::dialect::Tabletop;
use crate::dice::settings::{Mode, Notation, Settings};
use crate::dice::{Error, ErrorKind};
use crate::kernel::game::{Context, Refusal, Resolved};

impl Table {
    /// The command that a request becomes today.
    pub(super) fn resolve_new(
        &self,
        context: &Context,
        request: Request,
    ) -> Result<Resolved<Command>, Refusal> {
        let first_reading = self.first_reading(context, &request);
        let resolved = self.resolve_request(context, request)?;
        match &resolved.command {
            Command::Amend { seq, note, .. } => self.admit_amendment(context, *seq, note)?,
            Command::Roll { canonical, .. }
                if first_reading.is_some_and(|first| first != resolved.command) =>
            {
                return Err(self.read_two_ways(context, canonical).into());
            }
            _ => {}
        }
        Ok(resolved)
    }

    /// The command that a signed request became, in whichever release logged it.
    pub(super) fn resolve_signed(&self, context: &Context, mut request: Request) -> Result<Command, Refusal> {
        // Release 0.1 read any name that it did not know as English.
        if let Request::Roll { notation, .. } = &mut request {
            notation.take_if(|name| Notation::named(name, &[]).is_err());
        }
        match self.first_reading(context, &request) {
            Some(command) => Ok(command),
            None => Ok(self.resolve_request(context, request)?.command),
        }
    }

    /// What release 0.1 made of a signed Rolisteam roll, if it took it.
    fn first_reading(&self, context: &Context, request: &Request) -> Option<Command> {
        let Request::Roll {
            expr, label, for_whom, account, source, notation: Some(notation), rounding, ..
        } = request
        else {
            return None;
        };
        if !context.signed || account.is_some() || !Notation::named(notation, &[]).ok()?.is_rolisteam() {
            return None;
        }
        let [label, for_whom, source] = [label, for_whom, source].map(Clone::clone).map(filled);
        let (rounding, mode, notation) =
            (rounding.unwrap_or_default(), Mode::Strict, Notation::FirstRolisteam);
        let definitions = &self.scope(context.actor, for_whom.as_deref());
        let pool = Settings { limits: &LIMITS, rounding, mode, notation, definitions }.parse(expr).ok()?;
        let (canonical, dice) = (pool.canonical().to_owned(), carried_dice(&pool));
        Some(Command::Roll { expr: expr.clone(), canonical, rounding, label, for_whom, source, dice })
    }

    fn read_two_ways(&self, context: &Context, canonical: &str) -> Error {
        let message = format!(
            "release 0.1 misread this command, and an audit would too, so it cannot be signed; \
             in the notation `en` it is `{canonical}`"
        );
        let error = Error::new(ErrorKind::Ambiguous, 0, message);
        let pool = self.scope(context.actor, None).read(canonical, Mode::Stored);
        match pool.and_then(|pool| pool.translate(Tabletop::Rolisteam).text().map(str::to_owned)) {
            Ok(command) => error.suggesting(command),
            Err(_) => error,
        }
    }

    /// An amendment adds to a total, so it must be plain to which, and that total must not be a verdict.
    fn admit_amendment(&self, context: &Context, seq: u64, note: &str) -> Result<(), Refused> {
        // The rules refuse what is not there.
        let Some((rolled, _)) = self.amendable.get(&context.actor).and_then(|rolls| rolls.get(seq)) else {
            return Ok(());
        };
        let Statements { totals, verdicts } = rolled.statements;
        let candidates: Vec<u32> = (1..=u64::BITS).filter(|number| totals >> (number - 1) & 1 == 1).collect();
        let statement = match (named_statement(note), candidates.as_slice()) {
            (Some(named), _) if candidates.contains(&named) => named,
            (None, [only]) => *only,
            _ => return Err(Refused::WhichStatement { seq, statements: candidates }),
        };
        if verdicts >> (statement - 1) & 1 == 1 { Err(Refused::AmendsVerdict { seq }) } else { Ok(()) }
    }
}

/// The number in a note that opens like `statement 2: forgot Bless`.
fn named_statement(note: &str) -> Option<u32> {
    const WORD: &str = "statement";
    let (word, rest) = note.trim_start().split_at_checked(WORD.len())?;
    let number = rest.trim_start().split(|sign: char| !sign.is_ascii_digit()).next()?;
    number.parse().ok().filter(|_| word.eq_ignore_ascii_case(WORD))
}
