//! How someone's dice fell, in words and as a chart, for an audit's report and for a person's page.

use askama::Template;

use crate::kernel::audit::story::count;
use crate::kernel::audit::{DieReport, Fit};

const PLOT_WIDTH: f64 = 400.0;
const PLOT_HEIGHT: f64 = 100.0;

/// One die's faces as bars, over the band in which a fair face falls 19 times in 20.
#[derive(Template)]
#[template(config = "src/askama.toml", path = "server/pages/faces.html")]
pub struct Chart<'a> {
    die: &'a DieReport,
    bars: Vec<Bar>,
    bar_width: f64,
    /// Depths from the top of the plot.
    expected: f64,
    band_top: f64,
    band_bottom: f64,
}

struct Bar {
    face: u32,
    count: u64,
    left: f64,
    top: f64,
    labelled: bool,
}

impl<'a> Chart<'a> {
    pub fn of(die: &'a DieReport) -> Self {
        let sides = f64::from(die.sides);
        let expected = die.counts.iter().sum::<u64>() as f64 / sides;
        let margin = 1.96 * (expected * (1.0 - 1.0 / sides)).sqrt();
        let highest = die.counts.iter().fold(expected + margin, |highest, count| highest.max(*count as f64));
        let depth = |count: f64| PLOT_HEIGHT * (1.0 - count.max(0.0) / highest);
        let bar_width = PLOT_WIDTH / sides;
        let bar = |(face, count): (u32, &u64)| Bar {
            face,
            count: *count,
            left: f64::from(face - 1) * bar_width,
            top: depth(*count as f64),
            labelled: die.sides <= 20 || face % 10 == 0,
        };
        Self {
            die,
            bars: (1..).zip(&die.counts).map(bar).collect(),
            bar_width,
            expected: depth(expected),
            band_top: depth(expected + margin),
            band_bottom: depth(expected - margin),
        }
    }
}

/// How many throws there were, and their mean.
pub fn throws(die: &DieReport) -> String {
    let throws: u64 = die.counts.iter().sum();
    let total: f64 = (1..).zip(&die.counts).map(|(face, count)| f64::from(face) * *count as f64).sum();
    let (mean, fair_mean) = (total / throws as f64, f64::from(die.sides + 1) / 2.0);
    format!(
        "{}, mean {mean:.2} against {fair_mean}, each face due {:.1} times",
        count(throws, "throw"),
        throws as f64 / f64::from(die.sides)
    )
}

/// How often each face came up, as `face:count`.
pub fn counts(die: &DieReport) -> String {
    (1..)
        .zip(&die.counts)
        .map(|(face, count): (u32, _)| format!("{face}:{count}"))
        .collect::<Vec<_>>()
        .join("  ")
}

/// The test of fit over someone's dice, as a sentence.
pub fn luck(dice: &[DieReport], fit: &Option<Fit>) -> Option<String> {
    let Some(fit) = fit else {
        return (!dice.is_empty()).then(|| "Too few throws to test against the odds.".to_owned());
    };
    let (chance, reading) = match fit.p_value * 100.0 {
        ..0.1 => {
            ("under 0.1".to_owned(), "which is suspicious: see who chose the seeds, and who holds the key")
        }
        percent @ ..5.0 => (format!("{percent:.1}"), "which is unusual, but happens to one player in twenty"),
        percent => (format!("{percent:.0}"), "so this is ordinary luck"),
    };
    Some(format!(
        "Fair dice fall at least this unevenly {chance}% of the time, {reading} (chi-squared {:.1}, {} of freedom).",
        fit.chi_squared,
        count(fit.degrees_of_freedom, "degree")
    ))
}
