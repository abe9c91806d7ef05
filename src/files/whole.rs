//! Writing the small files whose loss would matter, where only their owner can read them.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use super::{create_private_folder, sync_folder};

/// Writes one line to a new file that only its owner can read. The file is whole and on disk, or absent.
pub fn write_secret(path: &Path, line: &str) -> io::Result<()> {
    write_whole(path, &format!("{line}\n"), |draft| Ok(draft.persist_noclobber(path)?))
}

/// Like [`write_secret`], with errors for the user.
pub fn create_secret(path: &Path, line: &str) -> Result<()> {
    match write_secret(path, line) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists, and may hold a secret that is still needed; name another file", path.display())
        }
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// After a crash the file is as it was, or holds all of `text`.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    write_whole(path, text, |draft| Ok(draft.persist(path)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write_whole(
    path: &Path,
    text: &str,
    name: impl FnOnce(NamedTempFile) -> io::Result<File>,
) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    name(draft)?;
    sync_folder(folder)
}
