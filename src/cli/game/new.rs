//! `astragal game new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{PathBuf, is_separator};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use crate::games::matches::engine::GameFile;

const STARTER: &str = include_str!("starter.js");

/// Write a small game to start from
#[derive(clap::Args)]
pub struct New {
    /// The game's name, or the path of its file. An existing file is never replaced
    #[arg(value_name = "NAME")]
    path: PathBuf,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let given = self.path.to_string_lossy();
        ensure!(
            !given.ends_with(is_separator),
            "{given} is a folder; add the game's name, as in {given}my-game"
        );
        let file_name =
            self.path.file_name().context("give the game a name, such as my-game")?.to_string_lossy();
        let name = file_name.strip_suffix(".js").unwrap_or(&file_name);
        let source = STARTER.replacen("\"high-card\"", &json!(name).to_string(), 1).replacen(
            "\"High card\"",
            &json!(title_of(name)).to_string(),
            1,
        );
        GameFile::load(name, &source)
            .map_err(|fault| anyhow!("`{name}` cannot be used: {}", fault.message))?;

        let path = self.path.with_file_name(format!("{name}.js"));
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            File::create_new(&path)?.write_all(source.as_bytes())
        };
        let shown = path.display();
        write().with_context(|| format!("cannot write {shown}"))?;
        writeln!(io::stdout(), "Wrote {shown}. Play it with: astragal game try {shown}")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn title_of(name: &str) -> String {
    let mut signs = name.chars().map(|sign| if sign == '-' { ' ' } else { sign });
    signs.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(signs).collect()
}
