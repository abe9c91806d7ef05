//! Being a witness: a key and its memory in a folder, and a connection to each session that it serves.

mod attendance;
mod memory;
mod stream;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use self::attendance::Attendance;
use super::{Error, Session};
use crate::files::{create_private_folder, sync_folder};
use crate::kernel::audit::read_text;
use crate::proof::{WitnessKey, WitnessSecret};

/// A second party to a session's draws, without whose share nobody can foresee or choose them.
///
/// ```no_run
/// use astragal::client::{Session, Witness};
///
/// let witness = Witness::open("witness-data")?;
/// println!("ask the host to require {}", witness.key());
/// let session = Session::at("https://dice.example/v1/sessions/5f0c…")?.with_token("player2_…");
/// for notice in witness.attend(&session)? {
///     println!("{}", notice?.message);
/// }
/// # Ok::<(), astragal::client::Error>(())
/// ```
#[derive(Clone)]
pub struct Witness {
    secret: WitnessSecret,
    /// The folder of this key's memories.
    memories: PathBuf,
    allow_restores: bool,
}

impl Witness {
    /// The witness in `folder`, which is made, with a new key, if need be. Never run a copy of such a folder, nor
    /// an older state of it: a witness that forgets can be made to answer twice.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        Self::load(folder).map_err(|error| unusable(folder, &error))
    }

    fn load(folder: &Path) -> io::Result<Self> {
        create_private_folder(folder)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.read(true).append(true).create(true).open(folder.join("witness.key"))?;
        // Two programs may start at once in a new folder.
        file.lock()?;
        let is_new = file.metadata()?.len() == 0;
        if is_new && holds_memory(folder)? {
            return Err(io::Error::other(
                "witness.key is empty or was removed, but the folder holds a witness's memory; put that key back, or \
                 use a new folder and its new key",
            ));
        }
        let secret: WitnessSecret = if is_new {
            WitnessSecret::from_bytes(rand::random())
        } else {
            let text = read_text(&file).map_err(io::Error::other)?;
            text.trim().parse().map_err(|error| io::Error::other(format!("witness.key: {error}")))?
        };
        let memories = folder.join(format!("memory-{}", &secret.key().to_string()[..8]));
        if is_new {
            create_private_folder(&memories)?;
            sync_folder(folder)?;
            writeln!(file, "{}", secret.secret_text())?;
            file.sync_all()?;
        } else if !memories.is_dir() {
            return Err(memory::damaged(&format!("it has a key, but {} is missing", memories.display())));
        }
        Ok(Self { secret, memories, allow_restores: false })
    }

    /// Its public key, which the host requires, or its own player passes to
    /// [`Command::with_witness`](super::Command::with_witness).
    pub fn key(&self) -> WitnessKey {
        self.secret.key()
    }

    /// Goes on past a restore that the log admits to. Otherwise lost events end an [`Attendance`].
    #[must_use]
    pub fn allow_restores(self, allow_restores: bool) -> Self {
        Self { allow_restores, ..self }
    }

    /// Becomes present in a session, which must have a member's token.
    pub fn attend(&self, session: &Session) -> Result<Attendance, Error> {
        Attendance::start(self, session)
    }
}

/// Shows only the public half.
impl std::fmt::Debug for Witness {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Witness").field(&self.key().to_string()).finish()
    }
}

/// A crash before the key was first written leaves only an empty folder of memories.
fn holds_memory(folder: &Path) -> io::Result<bool> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let is_memories = entry.file_name().to_string_lossy().starts_with("memory-") && entry.path().is_dir();
        if is_memories && entry.path().read_dir()?.next().is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn unusable(path: &Path, error: &io::Error) -> Error {
    Error::Usage(format!("cannot use {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_key_is_not_replaced_once_it_has_a_memory() {
        let folder = tempfile::tempdir().unwrap();
        let empty_key = || std::fs::write(folder.path().join("witness.key"), "").unwrap();
        Witness::open(&folder).unwrap();
        empty_key();
        memory::MemoryFiles::open(&Witness::open(&folder).unwrap().memories.join("session")).unwrap();
        empty_key();
        assert!(Witness::open(&folder).unwrap_err().to_string().contains("witness.key is empty"));
    }
}
