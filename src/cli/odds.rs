//! `astragal odds`: a bar chart of each statement's totals and texts.

use std::process::ExitCode;

use anyhow::Result;

use super::expression::{ExpressionArgs, pointing};
use super::terminal::{print, print_notes};
use crate::api::{DiceOdds, OddsChart};

/// A d100 still has a row for each total.
const CHART: OddsChart = OddsChart { most_rows: 100, bar_width: 40 };

/// Chart the exact odds of a roll
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  astragal odds '2d20kh1+5'
  astragal odds '2d6S^[>=10]{"hit"}[>=7]{"partial"}{"miss"}'"#)]
pub struct Odds {
    #[command(flatten)]
    expression: ExpressionArgs,
    /// Print every total and text as JSON, with exact fractions
    #[arg(long)]
    json: bool,
}

impl Odds {
    pub fn run(self) -> Result<ExitCode> {
        let pool = self.expression.parse()?;
        let in_canonical = |error| pointing(&error, pool.canonical());
        if self.json {
            print(&serde_json::to_string(&DiceOdds::of(&pool).map_err(in_canonical)?)?);
        } else {
            let odds = pool.odds().map_err(in_canonical)?;
            let charts = pool
                .canonical_statements()
                .zip(&odds)
                .map(|(title, odds)| format!("{title}: {}", CHART.draw(odds)));
            print_notes(pool.notices());
            print(&charts.collect::<Vec<_>>().join("\n\n"));
        }
        Ok(ExitCode::SUCCESS)
    }
}
