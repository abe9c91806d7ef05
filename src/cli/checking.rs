//! What `audit`, `verify`, `replay` and `watch` share: their terms, their input and their exit codes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressBarIter, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use super::seat::TokenArgs;
use super::{COULD_NOT_RUN, INVALID};
use crate::client::Session;
use crate::kernel::audit::{Audit, Fault, Kept, VerifierKey, WitnessKey, key_in, read_text};
use crate::kernel::without_credentials;

const MAX_QUOTED_CHARS: usize = 600;

#[derive(clap::Args)]
pub struct KeyArgs {
    /// The server's verifier key (`name+id+key`, from /v1/key), or a file that holds it. Without it the key that
    /// came with the data is used, which proves nothing about who wrote that data
    #[arg(long, value_name = "KEY", env = "ASTRAGAL_SERVER_KEY")]
    key: Option<String>,
}

impl KeyArgs {
    pub fn pinned(&self) -> Result<Option<VerifierKey>> {
        let Some(given) = &self.key else { return Ok(None) };
        let text = if Path::new(given).is_file() {
            read_text(File::open(given)?).with_context(|| format!("cannot read the key in {given}"))?
        } else if given.contains('+') {
            given.clone()
        } else {
            bail!("--key is neither a key (name+id+key) nor a file: {given}");
        };
        Ok(Some(key_in(&text).context("--key")?))
    }
}

#[derive(clap::Args)]
pub struct WitnessArgs {
    /// A witness's key, in hex, whose share every draw must hold, with none marked `missed`. In a log, that
    /// counts from the event that first requires the key. Repeat it for several
    #[arg(long = "witness", value_name = "KEY", value_parser = witness_key)]
    pub keys: Vec<WitnessKey>,
}

fn witness_key(text: &str) -> Result<WitnessKey> {
    let key = text.trim().parse().ok().filter(WitnessKey::is_usable);
    key.context("a witness's key is 64 hex digits; `astragal witness` prints it on its first line")
}

#[derive(clap::Args)]
pub struct Terms {
    #[command(flatten)]
    pub key: KeyArgs,
    /// A checkpoint, receipt or commitment kept from earlier, which the log must extend. Repeat it for several
    #[arg(long, value_name = "FILE")]
    checkpoint: Vec<PathBuf>,
    /// Accept a log that was restored from a backup, which replaces every promised chain
    #[arg(long)]
    allow_restores: bool,
    #[command(flatten)]
    witnesses: WitnessArgs,
    #[command(flatten)]
    token: TokenArgs,
}

impl Terms {
    pub fn audit(&self) -> Result<Audit> {
        let mut audit = Audit::new().allow_restores(self.allow_restores);
        audit = self.witnesses.keys.iter().copied().fold(audit, Audit::with_witness);
        if let Some(key) = self.key.pinned()? {
            audit = audit.with_key(key);
        }
        for path in &self.checkpoint {
            let kept =
                Kept::read(open_file(path)?).with_context(|| format!("--checkpoint {}", path.display()))?;
            audit = audit.extending(kept);
        }
        Ok(audit)
    }

    pub fn session(&self, url: &str) -> Result<Session> {
        self.token.session(url, self.key.pinned()?)
    }

    /// The export at a session's URL, in a file, or on standard input.
    pub fn open(&self, source: &str) -> Result<Box<dyn Read>> {
        if source.starts_with("http://") || source.starts_with("https://") {
            return Ok(Box::new(self.session(source)?.export()?));
        }
        open_file(Path::new(source))
    }
}

/// `-` is standard input.
pub fn open_file(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        bail!("{} is a folder; give a file", path.display());
    }
    let hint = match path.to_str().filter(|path| path.contains("/sessions/")) {
        Some(address) if address.contains("://") => ", which must be a file; download it first",
        Some(_) => " (an address begins with http:// or https://)",
        None => "",
    };
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}{hint}", path.display()))?))
}

/// Shows on a terminal how much of `source` has been read, until the reader is dropped.
pub fn with_progress<R: Read>(source: &str, input: R) -> ProgressBarIter<R> {
    let length = std::fs::metadata(source).ok().filter(|file| file.is_file()).map(|file| file.len());
    let (bar, template) = match length {
        Some(..4_000_000) => (ProgressBar::hidden(), ""),
        Some(length) => (ProgressBar::new(length), "auditing {wide_bar} {percent}%, {eta} left"),
        None => (ProgressBar::no_length(), "auditing {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates above are well formed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear).wrap_read(input)
}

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

/// A reader that has left, such as `head`, must not change a verdict, so a failed write is ignored.
pub fn print(text: &str) {
    io::Write::write_all(&mut io::stdout(), format!("{text}\n").as_bytes()).ok();
}

/// A forged log must not be able to move the cursor and overwrite its own verdict.
pub fn printable(text: &str) -> String {
    let hides = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if hides(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}… (--json gives more)", printable(&text[..end])),
        None => printable(text),
    }
}
