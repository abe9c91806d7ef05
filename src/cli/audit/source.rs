//! `astragal audit --print-game`: a game file's text from a log, to read before letting it run.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Result, bail};

use crate::cli::terminal::printable;
use crate::games::matches::Outcome;
use crate::kernel;
use crate::kernel::audit::{Record, Records};
use crate::proof::encoding::hex::Digest;

/// `wanted` is the file's hash, the start of it, or the game's name. Nothing is checked or run: the hash binds the text.
pub fn print(export: impl Read, wanted: &str) -> Result<()> {
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for record in Records::open(export)?.1 {
        let Record::Event(entry) = record? else { continue };
        let [kernel::Outcome::Matches(Outcome::GameLogged { source }), kernel::Outcome::Matches(opened)] =
            &entry.event.outcomes[..]
        else {
            continue;
        };
        let Outcome::MatchOpened { game, .. } = opened else { continue };
        let hash = Digest::of(source).to_string();
        let listed = format!("{} ({hash})", printable(&game.name));
        if game.name == wanted || (wanted.len() >= 8 && hash.starts_with(&wanted.to_lowercase())) {
            found.push((listed, source.clone()));
        } else {
            others.push(listed);
        }
    }
    let source = match &found[..] {
        [(_, source)] => source,
        [] if others.is_empty() => bail!("this log holds no game file"),
        [] => bail!("this log holds no game file \"{wanted}\"; it has {}", others.join(", ")),
        _ => {
            let versions: Vec<_> = found.into_iter().map(|(listed, _)| listed).collect();
            bail!("this log holds several such files, so give a hash: {}", versions.join(", "))
        }
    };
    // A terminal must not obey a stranger's text, and a saved file must keep its hash.
    let shown = || source.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect();
    let text: String = if io::stdout().is_terminal() { shown() } else { source.clone() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
