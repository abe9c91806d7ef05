//! `astragal witness`, running beside a test.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Table, astragal, eventually};

pub struct WitnessProgram {
    /// The first line of its output.
    pub key: String,
    folder: TempDir,
    child: Option<Child>,
}

impl WitnessProgram {
    /// A witness with a new key, once it is present at each of these seats.
    pub fn start(seats: &[&Table]) -> Self {
        let mut program = Self { key: String::new(), folder: TempDir::new().unwrap(), child: None };
        program.restart(seats, &[]);
        seats.iter().for_each(|seat| program.wait_until_present(seat));
        program
    }

    /// One that the host requires.
    pub fn required(host: &Table, seat: &Table) -> Self {
        let program = Self::start(&[seat]);
        host.send(json!({"type": "require_witnesses", "keys": [program.key]})).ok();
        program
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Kills it if it runs, and starts it on the same folder.
    pub fn restart(&mut self, seats: &[&Table], flags: &[&str]) {
        self.kill();
        let (mut command, file) = (astragal(), |name: &str| self.folder.path().join(name));
        command.arg("witness").args(flags).arg("--data").arg(self.data());
        for seat in seats {
            fs::write(file(seat.id()), &seat.token).unwrap();
            command.arg(&seat.url).arg("--token-file").arg(file(seat.id()));
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(file(name)).unwrap());
        self.child = Some(command.stdout(stdout).stderr(stderr).spawn().unwrap());
        self.key = eventually("the witness prints its key", || {
            Some(fs::read_to_string(file("stdout")).unwrap().split_once('\n')?.0.to_owned())
        });
    }

    #[track_caller]
    pub fn wait_until_present(&self, seat: &Table) {
        eventually("the witness is present", || seat.present().contains(&self.key).then_some(()));
    }

    /// All that it has written since its last start.
    pub fn output(&self) -> String {
        ["stdout", "stderr"].map(|name| fs::read_to_string(self.folder.path().join(name)).unwrap()).concat()
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> i32 {
        let child = self.child.as_mut().unwrap();
        eventually("the witness exits", || child.try_wait().unwrap()).code().unwrap()
    }

    #[track_caller]
    pub fn assert_runs(&mut self) {
        assert!(self.child.as_mut().unwrap().try_wait().unwrap().is_none(), "{}", self.output());
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

impl Drop for WitnessProgram {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Table {
    /// The keys of the witnesses who are present.
    pub fn present(&self) -> Vec<String> {
        keys_in(&self.get("/witnesses").ok()["present"])
    }
}

/// The keys in a list of witnesses.
#[track_caller]
pub fn keys_in(witnesses: &Value) -> Vec<String> {
    witnesses.as_array().unwrap().iter().map(|witness| witness["key"].as_str().unwrap().to_owned()).collect()
}
