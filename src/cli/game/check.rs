//! `astragal game check`

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde_json::Value;

use super::playout::{Ending, Playout, Terms, fault_in};
use super::screen::Controls;
use crate::api::shortened;
use crate::cli::{INVALID, game_files};
use crate::games::matches::engine::{self, Fault, GameFile};

/// How much is shown of what led to a mistake.
const SHOWN_STEPS: usize = 8;
const SHOWN_STATE_CHARS: usize = 1000;

/// Play random matches from a game's screens, and report its first mistake
///
/// Exits with 0 if none was found, 1 for a mistake, and 2 if no match could begin.
#[derive(clap::Args)]
pub struct Check {
    /// The game file
    file: PathBuf,
    /// How many matches to play, with each allowed number of players in turn
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    /// Give a match up after this many moves
    #[arg(long, value_name = "N", default_value_t = 300)]
    moves: u32,
    /// The options of every match [default: the game's form, filled in at random]
    #[arg(long, value_name = "JSON", value_parser = parse_options)]
    options: Option<Value>,
    /// Another number plays other matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

/// What the matches showed, if none had a mistake.
#[derive(Default)]
struct Tally {
    endings: Vec<Ending>,
    moves: usize,
    made: BTreeSet<String>,
    had_effect: bool,
    /// By the words before any example, so that each is given once.
    warnings: BTreeMap<String, String>,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        engine::start_debugging();
        let verdict = match game_files::read(&self.file).map_err(anyhow::Error::downcast::<Fault>) {
            Ok(file) => match self.play(&file) {
                Ok(tally) => Ok(self.summary(&file, &tally)?),
                Err(mistake) => Err(mistake),
            },
            Err(fault) => Err(fault?.to_string()),
        };
        let (Ok(report) | Err(report)) = &verdict;
        writeln!(io::stdout(), "{report}")?;
        Ok(if verdict.is_ok() { ExitCode::SUCCESS } else { ExitCode::from(INVALID) })
    }

    fn play(&self, file: &GameFile) -> Result<Tally, String> {
        let form = file.about.options.as_ref().map(Controls::of_options).transpose();
        let form =
            form.map_err(|mistake| fault_in(file, "options", mistake).to_string())?.unwrap_or_default();
        let (counts, mut tally) = (file.about.players.min..=file.about.players.max, Tally::default());
        for (number, players) in (1..=self.matches).zip(counts.cycle()) {
            let seed = u64::from(self.seed) << 32 | u64::from(number);
            let terms =
                Terms { players, seed, max_moves: self.moves, options: self.options.as_ref(), form: &form };
            let (playout, ending) = Playout::play(file, &terms);
            tally.endings.push(ending.map_err(|fault| account(&fault, number, &playout))?);
            tally.moves += playout.story.len().saturating_sub(1);
            tally.made.extend(playout.made);
            tally.had_effect |= playout.had_effect;
            for warning in playout.warnings {
                let kind = warning.split(", as in").next().unwrap_or_default();
                tally.warnings.entry(kind.to_owned()).or_insert(warning);
            }
        }
        Ok(tally)
    }

    fn summary(&self, file: &GameFile, tally: &Tally) -> Result<String> {
        let (name, endings) = (file.name(), &tally.endings);
        let begun = endings.iter().filter(|ending| !matches!(ending, Ending::Refused(_))).count();
        if let (0, Some(Ending::Refused(reason))) = (begun, endings.last()) {
            let advice = if self.options.is_some() { "give it other --options" } else { "give it --options" };
            bail!("{name}: `setup` refused every match, the last with \"{reason}\"; {advice}");
        }
        if !file.about.has_screen {
            return Ok(format!("{name} loads and deals. It has no `screen`, so no move was tried."));
        }
        let matches = if begun == 1 { "match" } else { "matches" };
        let mut lines =
            vec![format!("{name}: no mistake in {begun} {matches}, with {} moves in all.", tally.moves)];
        // One line for each kind of ending, with the first of that kind as its example.
        let mut kinds = BTreeMap::new();
        for ending in endings {
            let (order, words) = match ending {
                Ending::Result | Ending::NoScreen => (0, "reached a result".to_owned()),
                Ending::Unfinished => {
                    (1, format!("had no result after {} moves, or when all had left", self.moves))
                }
                Ending::Baffled(reason) => {
                    (2, format!("stopped when all random input was refused: \"{reason}\""))
                }
                Ending::Refused(reason) => {
                    (3, format!("more did not begin, as `setup` refused: \"{reason}\""))
                }
            };
            kinds.entry(order).or_insert((0, words)).0 += 1;
        }
        lines.extend(kinds.into_values().map(|(count, words)| format!("  {count} {words}")));
        let unmade = file.about.moves.iter().filter(|name| !tally.made.contains(*name));
        lines.extend(unmade.map(|name| format!("warning: the move `{name}` was never made")));
        if !tally.made.is_empty() && !tally.had_effect {
            lines.push("warning: no move changed the state; change it in place, and return nothing".into());
        }
        lines.extend(tally.warnings.values().map(|warning| format!("warning: {warning}")));
        Ok(lines.join("\n"))
    }
}

/// A mistake, and what led to it.
fn account(fault: &Fault, number: u32, Playout { story, state, .. }: &Playout) -> String {
    let skipped = story.len().saturating_sub(SHOWN_STEPS);
    let mut lines = vec![fault.to_string(), format!("In match {number}:")];
    for (step, told) in story.iter().enumerate().filter(|(step, _)| *step == 0 || *step >= skipped) {
        lines.push(format!("{step:>5}  {told}"));
    }
    lines.extend(
        (!state.is_empty()).then(|| format!("The state was {}", shortened(state, SHOWN_STATE_CHARS))),
    );
    lines.join("\n")
}

fn parse_options(text: &str) -> Result<Value, String> {
    let options = serde_json::from_str(text).ok().filter(Value::is_object);
    options.ok_or_else(|| r#"expected a JSON object, such as '{"dice": 3}'"#.into())
}
