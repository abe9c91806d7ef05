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
mod loading;
mod row;
#[cfg(feature = "server")]
mod sql;
#[cfg(feature = "server")]
mod sql_tokens;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::draft::Draft;
pub use self::findings::{Finding, Findings};
use super::book::{CheckedBook, Class, Spellbook, Template};

pub const MAX_FILE_BYTES: usize = 4 << 20;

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
