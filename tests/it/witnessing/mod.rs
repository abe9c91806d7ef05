//! Witnesses against the real server. `cluster` runs the stories of `recovery` on PostgreSQL.

mod checks;
mod presence;
mod program;
pub mod recovery;
mod waiting;

use astragal::client::{Attendance, Session, Witness};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Table, eventually, keys_in};

/// A witness that is present, but answers only when the test says so.
pub struct Slow {
    pub key: String,
    witness: Witness,
    attendance: Option<Attendance>,
    _folder: TempDir,
}

impl Slow {
    pub fn at(seat: &Table) -> Self {
        let folder = TempDir::new().unwrap();
        let witness = Witness::open(folder.path()).unwrap().allow_restores(true);
        let mut slow = Self { key: witness.key().to_string(), witness, attendance: None, _folder: folder };
        slow.come_to(seat);
        slow
    }

    pub fn required(host: &Table) -> Self {
        let slow = Self::at(host);
        require(host, &[&slow.key]);
        slow
    }

    pub fn leave(&mut self) {
        self.attendance = None;
    }

    pub fn come_to(&mut self, seat: &Table) {
        self.leave();
        self.attendance = Some(self.witness.attend(&session_of(seat)).unwrap());
    }

    /// Answers what comes, until a notice has this code.
    #[track_caller]
    pub fn answer_until(&mut self, code: &str) -> String {
        let mut notices = self.attendance.as_mut().unwrap().map(Result::unwrap);
        notices.find(|notice| notice.code == code).unwrap().message
    }
}

fn session_of(seat: &Table) -> Session {
    Session::at(&seat.url).unwrap().with_token(&seat.token)
}

fn require(host: &Table, keys: &[&str]) {
    host.send(json!({"type": "require_witnesses", "keys": keys})).ok();
}

fn roll() -> Value {
    json!({"type": "roll", "expr": "1d20", "client_seed": "c0ffee"})
}

/// Waits until the log ends in a pledge, and gives its number.
#[track_caller]
fn open_pledge(seat: &Table) -> u64 {
    let last = || seat.events().pop().filter(|event| event["command"]["type"] == "pledge");
    eventually("the log ends in a pledge", last)["seq"].as_u64().unwrap()
}

/// Whose shares a receipt or an event has, and who missed it.
#[track_caller]
fn assert_witnessed(receipt: &Value, by: &[&str], missed: &[&str]) {
    for (list, keys) in [("by", by), ("missed", missed)] {
        let mut keys = keys.to_vec();
        keys.sort_unstable();
        assert_eq!(keys_in(&receipt["witnessed"][list]), keys, "{list}, in {receipt}");
    }
}
