//! The report as one page that needs no script and no other file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use askama::Template;

use super::{witnesses, words};
use crate::kernel::audit::{Fault, Report};
use crate::server::pages::faces::{self, Chart};

#[derive(Template)]
#[template(config = "src/askama.toml", path = "cli/audit/page.html")]
struct Page<'a> {
    verdict: &'a Result<Report, Fault>,
    pinned: bool,
}

pub fn page(verdict: &Result<Report, Fault>, pinned: bool) -> String {
    Page { verdict, pinned }.to_string()
}

/// A report may replace an earlier one, but never an export or a receipt that was named by mistake.
pub fn check_replaceable(path: &Path) -> anyhow::Result<()> {
    const START: &[u8] = b"<!doctype html>";
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
    }
    anyhow::ensure!(
        START.starts_with(&start),
        "--html would overwrite {}, which is not a report",
        path.display()
    );
    Ok(())
}
