//! Saves what shows others that the server cheated.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::verdict::describe;
use crate::client::Session;
use crate::kernel::audit::{Fault, Record, Records};
use crate::proof::Hash;

/// Fills a folder from [`new_folder`]. If the fault is a fork, it learns from the mirror where the logs part.
pub fn fill(
    folder: &Path,
    mirror: Option<&Path>,
    session: &Session,
    fault: &mut Fault,
    kept: Option<&str>,
    offered: Option<&str>,
) -> Result<()> {
    for (name, note) in [("kept.checkpoint", kept), ("offered.checkpoint", offered)] {
        note.map(|note| fs::write(folder.join(name), note)).transpose()?;
    }
    fs::write(folder.join("server.pub"), format!("{}\n", session.server().key()?))?;
    let theirs = folder.join("server.jsonl");
    let downloaded = download(session, &theirs);
    if let Some(seq) = mirror.and_then(|mirror| parting(mirror, &theirs)) {
        fault.seq = Some(seq);
    }
    fs::write(folder.join("reason.txt"), describe(fault) + "\n")?;
    downloaded
}

/// Makes `NAME.evidence-1`, or the next number that is free.
pub fn new_folder(name: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let folder = name.with_added_extension(format!("evidence-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| folder),
        }
    }
}

fn download(session: &Session, path: &Path) -> Result<()> {
    io::copy(&mut session.export()?, &mut File::create(path)?)?;
    Ok(())
}

/// The first event that both exports have, but that differs.
fn parting(ours: &Path, theirs: &Path) -> Option<u64> {
    let pairs = leaves(ours)?.zip(leaves(theirs)?);
    (0..).zip(pairs).find(|(_, (ours, theirs))| ours != theirs).map(|(seq, _)| seq)
}

fn leaves(export: &Path) -> Option<impl Iterator<Item = Hash>> {
    let (_, records) = Records::open(File::open(export).ok()?).ok()?;
    Some(
        records
            .map_while(|record| if let Ok(Record::Event(entry)) = record { Some(entry.leaf) } else { None }),
    )
}
