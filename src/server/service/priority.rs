//! Keeps cheap work from waiting behind costly work.
//!
//! Nobody can tell beforehand what a roll or a search will cost, but the same caller's next request is usually like
//! the last. So the server measures each, and runs the next on a thread of low priority if they have been costly.

use std::thread;
use std::time::Duration;

use crate::threads::{delegated_time, lower_this_thread};

/// An unoptimised build takes about this many times as long for everything.
const SLOWDOWN: u32 = if cfg!(debug_assertions) { 20 } else { 1 };

/// What one caller's recent requests have each cost in processor time. The latest counts for half.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace(Duration);

impl Pace {
    pub fn note(&mut self, cost: Duration) {
        self.0 = (self.0 + cost) / 2;
    }

    /// Notes time on the clock, which is far cheaper to read than processor time. The thread may only have been
    /// kept waiting, so this alone never takes the pace above `most`.
    pub fn suspect(&mut self, elapsed: Duration, most: Duration) {
        self.note(elapsed.min(most * SLOWDOWN));
    }

    pub fn is_above(self, cost: Duration) -> bool {
        self.0 > cost * SLOWDOWN
    }
}

/// Runs `work`, in the background if it `is_costly`, and gives the processor time that it took.
pub fn measure<T: Send>(is_costly: bool, work: impl FnOnce() -> T + Send) -> (T, Duration) {
    let measured = || {
        let spent = || processor_time() + delegated_time();
        let before = spent();
        (work(), spent().saturating_sub(before))
    };
    if is_costly { in_background(measured) } else { measured() }
}

/// Runs `work` at low priority, and waits for it. It takes a new thread, since none may raise its priority again.
pub fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let mut run = || work.take().expect("the work runs once")();
    let done = thread::scope(|scope| {
        let spawned = thread::Builder::new().name("background".into()).spawn_scoped(scope, || {
            lower_this_thread();
            run()
        });
        spawned.ok().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    // If the system has no thread to spare, the work is still done.
    done.unwrap_or_else(run)
}

/// Only long simulations use the threads that rayon shares out, so those are background threads too.
pub fn lower_shared_threads() {
    // It fails only if the threads are running already.
    rayon::ThreadPoolBuilder::new().start_handler(|_| lower_this_thread()).build_global().ok();
}

#[cfg(target_os = "linux")]
fn processor_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(target_os = "linux"))]
fn processor_time() -> Duration {
    super::clock::uptime()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_costly_work_loses_priority() {
        let niceness = || rustix::process::nice(0).unwrap();
        let usual = niceness();
        assert_eq!(measure(true, niceness).0, (usual + 10).min(19));
        assert_eq!([measure(false, niceness).0, niceness()], [usual; 2]);
    }

    #[test]
    fn costly_work_leaves_a_core_free() {
        let cores = || rustix::thread::sched_getaffinity(None).unwrap().count();
        assert_eq!(in_background(|| in_background(cores)), (cores() - 1).max(1));
    }
}
