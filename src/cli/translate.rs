//! `astragal translate`

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::expression::{ExpressionArgs, pointing};
use super::terminal::{print, print_notes, printable};
use crate::api::TranslatedDice;
use crate::dice::dialect::Tabletop;
use crate::dice::{Error, ErrorKind};

/// Write a roll for Roll20, Foundry, Avrae or Rolisteam
#[derive(clap::Args)]
#[command(after_help = "Example:\n  astragal translate '6d10>=7f1' --to roll20")]
pub struct Translate {
    #[command(flatten)]
    expression: ExpressionArgs,
    /// roll20, foundry, avrae or rolisteam
    #[arg(long, visible_alias = "dialect", value_name = "TABLE")]
    to: Tabletop,
    /// Print the text, the canonical form and the notices as JSON
    #[arg(long)]
    json: bool,
}

impl Translate {
    pub fn run(self) -> Result<ExitCode> {
        let pool = self.expression.parse()?;
        let (translation, canonical) = (pool.translate(self.to), pool.canonical());
        let Ok(text) = translation.text() else {
            let errors = translation.unwritable().iter().map(|part| {
                pointing(&Error::new(ErrorKind::Untranslatable, part.position, &part.reason), canonical)
                    .to_string()
            });
            bail!(errors.collect::<Vec<_>>().join("\nerror: "));
        };
        let notices = [pool.notices(), translation.notices()].concat();
        if self.json {
            print(&serde_json::to_string(&TranslatedDice { text, canonical, notices })?);
        } else {
            print_notes(&notices);
            text.lines().for_each(|command| print(&printable(command)));
        }
        Ok(ExitCode::SUCCESS)
    }
}
