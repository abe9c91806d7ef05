//! Reads a spellbook from JSON, CSV or SQL, before anything is logged.
//!
//! Each reader turns its file into rows of text. The `Draft` gathers them over a base book, and gives
//! either a whole book or every fault.

#[cfg(feature = "server")]
mod csv;
mod draft;
mod emulator;
mod findings;
#[cfg(feature = "server")]
mod header;
mod json;
mod row;
#[cfg(feature = "server")]
mod sql;
#[cfg(feature = "server")]
mod sql_tokens;
mod text;

use std::borrow::Cow;

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::draft::Draft;
pub use self::findings::{Finding, Findings};
use super::book::{CheckedBook, Class, Spellbook, Template};
use super::command::Command;
use super::refusal::Refused;
use super::request::LoadSpellbook;
use crate::kernel::audit::story::{count, list};
use crate::kernel::game::{Notice, Refusal, Resolved};

pub const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_NOTICES: usize = 100;
const MAX_NAMED_SPELLS: usize = 10;

/// How a spellbook is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "server", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SpellbookFormat")]
pub enum Format {
    Sql,
    Csv,
    Json,
}

impl Format {
    /// For a file whose name does not tell.
    pub fn guess(file: &[u8]) -> Self {
        Self::of_text(&text::decode(file, &mut Findings::default()).unwrap_or_default())
    }

    fn of_text(text: &str) -> Self {
        let is_statement = |piece: &str| {
            let start = piece.trim_start().chars().take(200).collect::<String>().to_lowercase();
            match start.split_whitespace().collect::<Vec<_>>()[..] {
                ["insert" | "replace", "into" | "ignore", ..] | ["create", "table", ..] => true,
                ["insert" | "replace" | "update", ..] => {
                    start.contains("sorts") || start.contains("sort_stats")
                }
                _ => false,
            }
        };
        if text.trim_start().starts_with(['{', '[']) {
            Self::Json
        } else if text.split(['\n', ';']).any(is_statement) {
            Self::Sql
        } else {
            Self::Csv
        }
    }
}

/// The book that an import adds to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "server", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SpellbookBase")]
pub enum Base {
    /// The book that every session starts with.
    #[default]
    Builtin,
    /// The session's book now.
    #[cfg_attr(feature = "server", value(skip))]
    Current,
    /// Nothing but the class `free`.
    Empty,
}

impl Base {
    pub fn book(self, current: &Spellbook) -> Spellbook {
        match self {
            Self::Builtin => Spellbook::clone(&CheckedBook::builtin().book),
            Self::Current => current.clone(),
            Self::Empty => Spellbook { classes: vec![Class::new(Template::FREE)], ..Spellbook::default() },
        }
    }
}

/// What reading a file gave.
#[derive(Debug)]
pub struct Import {
    /// The base with the file laid over it, or why there is none.
    pub book: Result<Spellbook, Findings>,
    pub warnings: Findings,
}

/// Takes time in proportion to the file's size. With `skip_invalid`, faulty spells are only warned of.
pub fn read(file: &[u8], format: Format, base: Spellbook, skip_invalid: bool) -> Import {
    let mut warnings = Findings::default();
    let text = match text::decode(file, &mut warnings) {
        Ok(text) => text,
        Err(fault) => return Import { book: Err(fault.into()), warnings },
    };
    let read_as = |format, base, warnings| read_text(&text, format, Draft::new(base, skip_invalid, warnings));
    // CSV is what a form or a script assumes of a file named .txt.
    let (other, name) = match (format == Format::Csv).then(|| Format::of_text(&text)) {
        Some(Format::Sql) => (Format::Sql, "SQL"),
        Some(Format::Json) => (Format::Json, "JSON"),
        _ => return read_as(format, base, warnings),
    };
    let as_given = read_as(format, base.clone(), warnings.clone());
    if as_given.book.is_ok() {
        return as_given;
    }
    let remark = Finding::general(format!("this looks like {name}, not CSV, so it was read as {name}"));
    warnings.push(remark.clone());
    let mut import = read_as(other, base, warnings);
    // A refusal lists only faults.
    if let Err(Findings { listed, .. }) = &mut import.book
        && let Some(first) = listed.first_mut()
    {
        first.message = format!("{} ({remark})", first.message);
    }
    import
}

fn read_text(text: &str, format: Format, mut draft: Draft) -> Import {
    let read = match format {
        Format::Json => json::read(text, &mut draft),
        #[cfg(feature = "server")]
        Format::Csv => csv::read(text, &mut draft),
        #[cfg(feature = "server")]
        Format::Sql => sql::read(text, &mut draft),
        #[cfg(not(feature = "server"))]
        Format::Csv | Format::Sql => Err(Finding::general("only the server reads CSV and SQL")),
    };
    match read {
        Ok(()) => draft.finish(),
        Err(fault) => draft.abandon(fault),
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

impl LoadSpellbook {
    /// `logged` is the session's book, if its log holds one.
    pub(super) fn resolve(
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
