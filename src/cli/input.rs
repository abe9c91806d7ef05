//! Reading the files that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressBarIter, ProgressFinish, ProgressStyle};

use crate::kernel::audit::read_text;

/// `-` is standard input.
pub fn open_file(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        bail!("{} is a folder; give a file", path.display());
    }
    let hint = match path.to_str().filter(|path| path.contains("/sessions/")) {
        Some(address) if address.contains("://") => {
            bail!("give a file, not an address; a receipt can be downloaded from …/v1/sessions/ID/events/SEQ")
        }
        Some(_) => " (an address begins with http:// or https://)",
        None => "",
    };
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}{hint}", path.display()))?))
}

pub fn read_file(path: &Path) -> Result<String> {
    read_text(open_file(path)?).with_context(|| format!("cannot read {}", path.display()))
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
