//! `astragal bot discourse --audit`

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::bots::discourse::{Inquiry, Remark, Report};
use crate::cli::terminal::{print, printable};
use crate::cli::verdict::{conclude, key_line, print_json};
use crate::cli::{COULD_NOT_RUN, INVALID};
use crate::kernel::audit::story::count;

pub fn run(inquiry: Result<Inquiry>, is_pinned: bool, as_json: bool) -> ExitCode {
    let report = match inquiry.and_then(Inquiry::run) {
        Ok(report) => report,
        Err(error) => return conclude(Err(error), as_json),
    };
    let Report { name, rolls, findings, unchecked, .. } = &report;
    let subject = format!("{} of \"{}\"", count(*rolls, "roll"), printable(name));
    let (code, verdict) = match (findings.len(), unchecked.len()) {
        (0, 0) => (0, format!("VALID: the log and the forum agree on {subject}")),
        (0, unchecked) => (
            COULD_NOT_RUN,
            format!("NOT ALL CHECKED: nothing is wrong with {subject}, but {unchecked} could not be judged"),
        ),
        (findings, _) => (INVALID, format!("INVALID: {} in {subject}", count(findings, "finding"))),
    };
    if as_json {
        print_json(code == 0, &report, json!({"key_pinned": is_pinned, "checked": code != COULD_NOT_RUN}));
    } else {
        print(&text(verdict, &report, is_pinned));
    }
    ExitCode::from(code)
}

fn text(verdict: String, report: &Report, is_pinned: bool) -> String {
    let mut lines = vec![
        verdict,
        format!(
            "  session     {}, whose {} follow the rules",
            printable(&report.origin),
            count(report.events, "event")
        ),
        key_line(&report.key, is_pinned),
        format!(
            "  confirmed   {} of {}, from {} read",
            report.confirmed,
            count(report.rolls, "roll"),
            count(report.posts, "post")
        ),
    ];
    for (heading, remarks) in [
        ("Findings", &report.findings),
        ("Could not be seen or judged", &report.unchecked),
        ("Not judged, with good reason", &report.notes),
    ] {
        lines.extend((!remarks.is_empty()).then(|| format!("\n{heading}:")));
        lines.extend(remarks.iter().map(line));
    }
    lines.join("\n")
}

fn line(Remark { event, post, person, message, .. }: &Remark) -> String {
    let place = [event.map(|seq| format!("event {seq}")), person.clone(), post.clone()];
    let place: Vec<_> = place.into_iter().flatten().collect();
    let start = if place.is_empty() { String::new() } else { format!("{}: ", place.join(", ")) };
    format!("  {}", printable(&(start + message)))
}
