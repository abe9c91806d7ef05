//! Players who keep sending through every fault, and afterwards hold the server to all that it told them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use astragal::audit::{Audit, Receipt};
use serde_json::{Value, json};

use super::{Table, eventually};

const PLAYERS: usize = 8;
/// Verifying every receipt would take longer than the faults do.
const RECEIPTS_AUDITED: usize = 40;

#[derive(Default)]
pub struct Crowd {
    /// By session.
    receipts: Mutex<BTreeMap<String, Vec<Value>>>,
    next_key: AtomicU64,
}

/// Stops the players even when the test panics.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Crowd {
    pub fn roll(number: u64) -> Value {
        json!({"type": "roll", "expr": "4d6kh3", "client_seed": number.to_string()})
    }

    /// Runs `faults` while players send `command`s. Each entry of `sessions` is one seat, at each of its addresses.
    pub fn during<T>(
        &self,
        sessions: &[Vec<Table>],
        command: fn(u64) -> Value,
        faults: impl FnOnce() -> T,
    ) -> T {
        let stopped = &AtomicBool::new(false);
        thread::scope(|scope| {
            let _stop = Stop(stopped);
            for (player, seats) in sessions.iter().cycle().take(PLAYERS).enumerate() {
                scope.spawn(move || self.play(seats.iter().cycle().skip(player), command, stopped));
            }
            faults()
        })
    }

    /// A command that gets no answer is sent again, with its key, to the next address.
    fn play<'a>(
        &self,
        seats: impl Iterator<Item = &'a Table>,
        command: fn(u64) -> Value,
        stopped: &AtomicBool,
    ) {
        let mut number = self.next_key.fetch_add(1, Ordering::Relaxed);
        for seat in seats.take_while(|_| !stopped.load(Ordering::Relaxed)) {
            let body = command(number).to_string();
            match seat.request(
                "POST",
                "/commands",
                &[("idempotency-key", &number.to_string())],
                body.as_bytes(),
            ) {
                Ok(reply) if !matches!(reply.status, 502..=504) => {
                    let receipt = reply.ok();
                    self.receipts.lock().unwrap().entry(seat.id().into()).or_default().push(receipt);
                    number = self.next_key.fetch_add(1, Ordering::Relaxed);
                }
                _ => thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    pub fn acknowledged(&self) -> usize {
        self.receipts.lock().unwrap().values().map(Vec::len).sum()
    }

    #[track_caller]
    pub fn wait_for(&self, more: usize) {
        let goal = self.acknowledged() + more;
        eventually("more commands are acknowledged", || (self.acknowledged() >= goal).then_some(()));
    }

    /// Waits for something that takes many commands, for as long as they keep being acknowledged.
    #[track_caller]
    pub fn play_until(&self, what: &str, has_happened: impl Fn() -> bool) {
        while !has_happened() {
            let before = self.acknowledged();
            eventually(what, || (self.acknowledged() > before || has_happened()).then_some(()));
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Every receipt's event is in the log, no link was shown for two events, and the log passes an audit.
    pub fn check(&self, table: &Table) {
        let receipts = self.receipts.lock().unwrap().get(table.id()).cloned().unwrap_or_default();
        let (events, mut spent) = (table.events(), HashMap::new());
        for shown in receipts.iter().map(|receipt| &receipt["event"]) {
            let seq = shown["seq"].as_u64().unwrap();
            assert!(events.get(seq as usize) == Some(shown), "acknowledged event {seq} was lost");
        }
        for event in events.iter().filter(|event| event["draw"].is_object()) {
            assert_eq!(spent.insert(&event["draw"]["link"], &event["seq"]), None, "a link was spent twice");
        }
        let sample = receipts.iter().rev().step_by(receipts.len() / RECEIPTS_AUDITED + 1);
        let kept = sample.map(|receipt| Receipt::read(receipt.to_string().as_bytes()).unwrap());
        let report =
            kept.fold(Audit::new(), Audit::extending).run(table.get("/export").text.as_bytes()).unwrap();
        assert_eq!(json!(report.state_hash), table.state_hash());
    }
}
