//! From a `load_spellbook` request to the command that the log keeps, and its notices.

use std::borrow::Cow;

use base64::Engine;

use super::{Base, Finding, Findings, Format, Import, read, text};
use crate::games::arena::book::{CheckedBook, Spellbook};
use crate::games::arena::command::Command;
use crate::games::arena::refusal::Refused;
use crate::games::arena::request::LoadSpellbook;
use crate::kernel::audit::story::{count, list};
use crate::kernel::game::{Notice, Refusal, Resolved};

const MAX_NOTICES: usize = 100;
const MAX_NAMED_SPELLS: usize = 10;

impl LoadSpellbook {
    /// `logged` is the session's book, if its log holds one.
    pub(in crate::games::arena) fn resolve(
        self,
        logged: Option<&Spellbook>,
        signed: bool,
    ) -> Result<Resolved<Command>, Refusal> {
        let mut file = self.file()?;
        // An audit reads a signed book again, perhaps in a build with no other reader.
        if signed && (self.format != Format::Json || str::from_utf8(&file).is_err()) {
            return Err(Refusal::invalid_command(
                "a signed spellbook must be JSON in UTF-8; `astragal spellbook check --json` converts it",
            ));
        }
        // Release 0.1 took signed UTF-16 that had no byte-order mark, and its logs must still audit.
        match file[..] {
            [1..=0xff, 0, ..] if signed => file = [&[0xff, 0xfe], &file[..]].concat().into(),
            [0, 1..=0xff, ..] if signed => file = [&[0xfe, 0xff], &file[..]].concat().into(),
            _ => {}
        }
        let base = self.base.unwrap_or_default().book(logged.unwrap_or(&CheckedBook::builtin().book));
        let Import { book, warnings } = read(&file, self.format, base, self.skip_invalid.unwrap_or(false));
        let book = book.map_err(|faults| {
            Refused::bad_spellbook(faults, &text::decode(&file, &mut Findings::default()).unwrap_or_default())
        })?;
        let dropped = logged.filter(|_| self.base.is_none()).and_then(|logged| dropped_notice(logged, &book));
        let command = match logged.filter(|_| self.base == Some(Base::Current)) {
            Some(logged) => Command::EditSpellbook { changes: Box::new(book.changes_from(logged)) },
            None => Command::LoadSpellbook { book: Box::new(book) },
        };

        let listed = warnings.listed.iter().take(MAX_NOTICES).map(Finding::to_string);
        let unlisted = warnings.count.saturating_sub(MAX_NOTICES);
        let rest = (unlisted > 0).then(|| format!("and {unlisted} more warnings"));
        let notices = listed.chain(rest).map(|message| Notice::new("spellbook-warning", message));
        Ok(Resolved { command, notices: notices.chain(dropped).collect() })
    }

    fn file(&self) -> Result<Cow<'_, [u8]>, Refusal> {
        match (&self.text, &self.base64) {
            (Some(text), None) => Ok(text.as_bytes().into()),
            (None, Some(encoded)) => {
                // The `base64` command wraps its lines.
                let encoded: String = encoded.split_ascii_whitespace().collect();
                let decoded = base64::engine::general_purpose::STANDARD.decode(encoded);
                decoded
                    .map(Cow::from)
                    .map_err(|error| Refusal::invalid_command(format!("field `base64`: {error}")))
            }
            _ => Err(Refusal::invalid_command("give the spellbook as either `text` or `base64`")),
        }
    }
}

/// Names the spells of the session's book that its successor lacks.
fn dropped_notice(old: &Spellbook, new: &Spellbook) -> Option<Notice> {
    let dropped: Vec<_> = old.spells.iter().filter(|spell| new.spell(spell.id).is_none()).collect();
    let names = list(dropped.iter().take(MAX_NAMED_SPELLS).map(|spell| &spell.name));
    let more = if dropped.len() > MAX_NAMED_SPELLS { ", …" } else { "" };
    let spells = count(dropped.len(), "spell");
    let message =
        format!("this drops {spells} of the present book ({names}{more}); the base `current` keeps them");
    (!dropped.is_empty()).then(|| Notice::new("spells-dropped", message))
}
