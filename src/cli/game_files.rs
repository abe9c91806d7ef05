//! Reading game files from the disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::games::matches::engine::GameFile;
use crate::kernel::audit::read_text;

/// A file's text as it is hashed and logged.
pub fn source(path: &Path) -> Result<String> {
    ensure!(!path.is_dir(), "{} is a folder; give a game file", path.display());
    match File::open(path).and_then(read_text) {
        Ok(text) => Ok(GameFile::normalise(&text)),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            bail!("{} is too large: a game file may have 512 KiB at most", path.display())
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// A mistake in the file is a [`Fault`](crate::games::matches::engine::Fault).
pub fn read(path: &Path) -> Result<Arc<GameFile>> {
    // Players see this name in errors, and need not learn the server's folders.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(GameFile::load(&name, &source(path)?)?)
}

/// Every `.js` file in a folder. The error names each faulty one.
pub fn read_folder(folder: &Path) -> Result<Vec<Arc<GameFile>>> {
    ensure!(!folder.is_file(), "{} is a file; give the folder that holds it", folder.display());
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    // Editors and macOS leave files whose names start with a dot.
    paths.retain(|path: &std::path::PathBuf| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("js"))
            && path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.'))
    });
    paths.sort();

    let (mut files, mut faults) = (BTreeMap::<_, Arc<GameFile>>::new(), Vec::new());
    for path in paths {
        match read(&path) {
            Ok(file) => {
                faults.extend(files.insert(file.about.name.clone(), Arc::clone(&file)).map(|other| {
                    format!("{} and {} both have the name \"{}\"", other.name(), file.name(), file.about.name)
                }))
            }
            Err(error) => faults.push(format!("{error:#}")),
        }
    }
    ensure!(faults.is_empty(), "cannot offer the games in {}:\n  {}", folder.display(), faults.join("\n  "));
    Ok(files.into_values().collect())
}
