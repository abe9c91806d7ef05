//! The arguments that `roll`, `translate` and `odds` share, and their errors.

use anyhow::{Result, anyhow};

use super::terminal::printable;
use crate::api::DiceExpression;
use crate::dice::{Error, ErrorKind, Pool, Rounding};

#[derive(clap::Args)]
pub struct ExpressionArgs {
    /// The roll, such as '4d6kh3'. Quote it, since shells give a meaning to ! $ * < and >
    #[arg(allow_hyphen_values = true)]
    expr: String,
    /// The rest of a roll that was typed with spaces and no quotes.
    #[arg(hide = true)]
    words: Vec<String>,
    /// roll20, foundry, avrae, rolisteam, or a locale such as de [default: en]
    #[arg(long, value_name = "NAME")]
    notation: Option<String>,
    /// floor, ceil, toward_zero, away_from_zero, half_away, half_toward_zero, half_even or half_odd
    #[arg(long, value_name = "MODE", default_value_t)]
    rounding: Rounding,
    /// Turn the typing aids off
    #[arg(long)]
    strict: bool,
}

impl ExpressionArgs {
    pub fn request(&self) -> DiceExpression {
        DiceExpression {
            expr: self.words.iter().fold(self.expr.clone(), |expr, word| expr + " " + word),
            notation: self.notation.clone(),
            rounding: Some(self.rounding),
            strict: Some(self.strict),
            dice: None,
        }
    }

    pub fn parse(&self) -> Result<Pool> {
        let request = self.request();
        request.parse().map_err(|error| pointing(&error, &request.expr))
    }
}

/// The error, with a caret under its place in `text`.
pub fn pointing(error: &Error, text: &str) -> anyhow::Error {
    let message = printable(&error.to_string());
    match error.kind() {
        ErrorKind::Definition => anyhow!(message),
        _ => anyhow!("{message}\n  {}", error.caret(text).replace('\n', "\n  ")),
    }
}
