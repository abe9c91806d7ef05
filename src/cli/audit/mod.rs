//! `astragal audit`: replays a whole log, and reports.

mod html;
mod source;
mod witnesses;
mod words;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use self::words::Section;
use super::input::with_progress;
use super::terminal::{print, printable};
use super::terms::Terms;
use super::verdict::{conclude, key_line, print_json};
use crate::kernel::audit::{Error, Report};
use crate::server::pages::faces;

/// Replay a whole log, checking every signature, draw and rule
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  astragal audit export.jsonl --key server.pub --checkpoint receipt.json\n  \
    astragal audit http://127.0.0.1:7070/v1/sessions/ID --html report.html"
)]
pub struct Audit {
    /// An export, `-` for standard input, or a session's URL (…/v1/sessions/ID)
    #[arg(value_name = "FILE-or-URL")]
    source: String,
    #[command(flatten)]
    terms: Terms,
    /// Run this game file, if the log's is the same. Only shipped games are run unasked. Repeat it for several
    #[arg(long, value_name = "FILE")]
    game: Vec<PathBuf>,
    /// Print a game file that the log holds, by its hash or its name, instead of auditing
    #[arg(long, value_name = "HASH", conflicts_with_all = ["game", "json", "html"])]
    print_game: Option<String>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Also write the report, with charts, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Audit {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(wanted) = &self.print_game {
            return source::print(self.terms.open(&self.source)?, wanted).map(|()| ExitCode::SUCCESS);
        }
        Ok(conclude(audit(&self), self.json))
    }
}

fn audit(args: &Audit) -> Result<()> {
    args.html.as_deref().map(html::check_replaceable).transpose()?;
    let (mut audit, pinned) = (args.terms.audit()?, args.terms.key.pinned()?.is_some());
    for path in &args.game {
        audit = audit.with_game(&super::game_files::source(path)?);
    }
    let verdict = match audit.run(with_progress(&args.source, args.terms.open(&args.source)?)) {
        Ok(report) => Ok(report),
        Err(Error::Invalid(fault)) => Err(fault),
        Err(error) => return Err(error).context(args.source.clone()),
    };
    let page = args.html.as_ref().map(|path| {
        std::fs::write(path, html::page(&verdict, pinned))
            .with_context(|| format!("cannot write {}", path.display()))
    });
    // A fault matters more than a page that could not be written.
    let report = verdict?;
    page.transpose()?;
    if args.json {
        print_json(true, &report, json!({"key_pinned": pinned}));
    } else {
        print(&text(&report, pinned).join("\n"));
    }
    Ok(())
}

fn text(report: &Report, pinned: bool) -> Vec<String> {
    let mut lines = vec![
        format!("VALID: all {} events of \"{}\" follow the rules", report.events, printable(&report.name)),
        format!("  session     {}", printable(&report.origin)),
        key_line(&report.key, pinned),
        format!("  state hash  {}", report.state_hash),
    ];
    lines.extend(
        report.warnings.iter().map(|warning| format!("warning: {}", printable(&words::warning(warning)))),
    );
    let witnesses = witnesses::lines(report);
    lines.extend((!witnesses.is_empty()).then(|| "\nWitnesses".to_owned()));
    lines.extend(witnesses.iter().map(|line| format!("  {}", printable(line))));
    lines.extend(words::sections(report).iter().flat_map(section));
    lines.extend(words::chance(&report.chance).map(|sentence| format!("\n{sentence}")));
    lines
}

fn section(Section { heading, activity, draws, dice, fit }: &Section) -> Vec<String> {
    let mut lines = vec![format!("\n{}: {}", printable(heading), printable(activity))];
    lines.extend(witnesses::draws(draws).map(|sentence| format!("  {sentence}")));
    for die in *dice {
        lines.push(format!("  d{:<3} {}", die.sides, faces::throws(die)));
        if die.sides <= 20 {
            lines.push(format!("       {}", faces::counts(die)));
        }
    }
    lines.extend(faces::luck(dice, fit).map(|sentence| format!("  {sentence}")));
    lines
}
