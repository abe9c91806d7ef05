//! How a check ends: its verdict in words or as JSON, and its exit code.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::terminal::{print, printable};
use super::{COULD_NOT_RUN, INVALID};
use crate::kernel::audit::Fault;
use crate::kernel::without_credentials;

const MAX_QUOTED_CHARS: usize = 600;

/// Reports how a check failed, if it did, and gives the exit code.
pub fn conclude(checked: Result<()>, as_json: bool) -> ExitCode {
    let Err(error) = checked else { return ExitCode::SUCCESS };
    let fault = error.chain().find_map(fault_in);
    let reason = without_credentials(&format!("{error:#}"));
    match (fault, as_json) {
        (Some(fault), true) => print_json(false, fault, json!({})),
        (Some(fault), false) => print(&describe(fault)),
        (None, true) => print_json(false, &json!({"seq": null, "reason": reason}), json!({"checked": false})),
        (None, false) => eprintln!("error: could not check: {}", printable(&reason)),
    }
    ExitCode::from(if fault.is_some() { INVALID } else { COULD_NOT_RUN })
}

pub fn fault_in<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a Fault> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(crate::kernel::audit::Error::Invalid(fault)), _) => Some(fault),
        (_, Some(crate::client::Error::Dishonest(fault))) => Some(fault),
        _ => error.downcast_ref(),
    }
}

pub fn describe(fault: &Fault) -> String {
    let place = fault.seq.map(|seq| format!(" at event {seq}")).unwrap_or_default();
    let mut lines = vec![format!("INVALID{place}: {}", quoted(&fault.reason))];
    lines.extend(fault.expected.iter().map(|expected| format!("  expected  {}", quoted(expected))));
    lines.extend(fault.found.iter().map(|found| format!("  found     {}", quoted(found))));
    if fault.signed {
        lines.push(
            "The server's key signed this, so a damaged file cannot explain it. Keep it as evidence.".into(),
        );
    }
    lines.join("\n")
}

pub fn key_line(key: &str, pinned: bool) -> String {
    let trust =
        if pinned { "pinned" } else { "not pinned: it came with the data; compare it, or give --key" };
    format!("  key         {} ({trust})", printable(key))
}

/// Prints `{"ok": …}` with the fields of both objects.
pub fn print_json(ok: bool, body: &impl serde::Serialize, more: Value) {
    let objects = [json!({"ok": ok}), json!(body), more];
    let fields = objects.iter().filter_map(Value::as_object).flatten();
    print(&Value::from_iter(fields.map(|(name, value)| (name, value.clone()))).to_string());
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}… (--json gives more)", printable(&text[..end])),
        None => printable(text),
    }
}
