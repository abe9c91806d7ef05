//! A real server on a real folder, and plain HTTP to it.

mod crowd;
mod http;
mod postgres;
mod server;
mod table;
mod witness;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use self::crowd::Crowd;
pub use self::http::{Feed, Reply, get, post, request};
pub use self::postgres::{Postgres, free_port};
pub use self::server::Server;
pub use self::table::Table;
pub use self::witness::{WitnessProgram, keys_in};

/// Far longer than anything takes. It only keeps a broken build from hanging.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The binary, deaf to the developer's own settings.
pub fn astragal() -> Command {
    astragal_under(&[])
}

/// The binary, as the last argument of another program.
pub fn astragal_under(wrapper: &[String]) -> Command {
    let mut words = wrapper.iter().map(String::as_str).chain([env!("CARGO_BIN_EXE_astragal")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("ASTRAGAL_")) {
        command.env_remove(name);
    }
    command
}

/// What a finished command gave.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// What a command that has to succeed printed.
#[track_caller]
pub fn must(command: &mut Command) -> String {
    let ran = run(command);
    assert!(ran.code == 0, "{command:?}: {ran:?}");
    ran.stdout
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for path in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path()) {
        let copy = to.join(path.file_name().unwrap());
        if path.is_dir() { copy_folder(&path, &copy) } else { _ = fs::copy(&path, copy).unwrap() }
    }
}

/// Says whether the signal reached all of `pids`.
fn signal(name: &str, pids: &str) -> bool {
    run(Command::new("sh").arg("-c").arg(format!("kill -{name} {pids}"))).code == 0
}

/// Asks until `probe` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
