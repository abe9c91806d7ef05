//! The odds of a roll, as charts that fit in a message.

use serde_json::Value;

use crate::api::{Markup, OddsChart, shortened};
use crate::dice::{self, CustomDie, Roller};

/// A d20 has a row for each total. Long texts may leave room only for fewer.
const CHART_ROWS: [usize; 3] = [20, 10, 5];
/// The chart fits a phone.
const BAR_WIDTH: u8 = 10;
/// It leaves room in a message for a note.
const LONGEST_CHART: usize = 1_300;

/// A chart for each statement of a resolved roll.
pub fn charts(command: &Value) -> Result<Vec<String>, dice::Error> {
    let dice: Vec<CustomDie> = serde_json::from_value(command["dice"].clone()).unwrap_or_default();
    let roller = dice.into_iter().try_fold(Roller::new().with_strict(true), Roller::with_die)?;
    let pool = roller.parse(command["canonical"].as_str().unwrap_or_default())?;
    Ok(pool
        .canonical_statements()
        .zip(pool.odds()?)
        .map(|(statement, odds)| chart(&statement, &odds))
        .collect())
}

fn chart(statement: &str, odds: &dice::Odds) -> String {
    let heading = Markup::Markdown.code(&shortened(statement, 100));
    let mut text = String::new();
    for most_rows in CHART_ROWS {
        text = format!("{heading}\n```\n{}\n```", OddsChart { most_rows, bar_width: BAR_WIDTH }.draw(odds));
        if text.encode_utf16().count() <= LONGEST_CHART {
            break;
        }
    }
    text
}
