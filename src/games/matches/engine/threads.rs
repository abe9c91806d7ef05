//! The threads that run game files, and the watchdog that gives a call up.
//!
//! A budget counts steps, and one step can be a built-in function that takes seconds. No thread can be killed, so the
//! caller waits on another one, and walks away from a call that makes no headway.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use parking_lot::Mutex;

use super::{Budget, Stop};
use crate::proof::encoding::hex::Digest;
use crate::threads::{is_lowered, lower_this_thread, note_delegated, receive};

/// The watchdog's time, in short waits, so that a pause of the whole machine counts as only one of them.
const WAIT: Duration = Duration::from_millis(100);
const WAITS: u32 = 50;
/// A call that takes this many steps in that time is only short of the processor, and its budget will end it.
const HEADWAY_STEPS: u32 = 1_000_000;
/// With this many calls stuck, the files that they belong to get no more.
const MAX_STUCK: usize = 4;
const MAX_STUCK_WITH_URGENT: usize = 16;
/// Each thread holds a runtime, so all but a few end when they have had no call for this long.
const IDLE_TIME: Duration = Duration::from_secs(3);
const LEAST_IDLE: usize = 2;
/// A few milliseconds' work. From there on a call runs behind everything else, and counts as its caller's cost.
const QUICK_STEPS: u32 = 200_000;
/// Roughly what a step takes.
const STEP_TIME: Duration = Duration::from_nanos(10);
/// The engine checks its own depth, and this leaves room for what it calls.
const STACK_BYTES: usize = Budget::AMPLE.stack_bytes + (2 << 20);

/// It is given a function that frees its thread for the next job.
type Job = Box<dyn FnOnce(&dyn Fn()) + Send>;

static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());
/// The calls that were given up, with their files. A call's progress is dropped when it ends.
static STUCK: Mutex<Vec<(Digest, Weak<Progress>)>> = Mutex::new(Vec::new());

struct Idle {
    id: ThreadId,
    is_lowered: bool,
    jobs: SyncSender<Job>,
}

/// What a call and its watchdog know of each other.
#[derive(Default)]
pub struct Progress {
    steps: AtomicU32,
    is_given_up: AtomicBool,
}

impl Progress {
    /// Counts steps, on the call's own thread.
    pub fn add(&self, steps: u32) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
        if self.is_long() {
            lower_this_thread();
        }
    }

    fn is_long(&self) -> bool {
        self.steps.load(Ordering::Relaxed) > QUICK_STEPS
    }

    pub fn is_given_up(&self) -> bool {
        self.is_given_up.load(Ordering::Relaxed)
    }
}

/// Runs a call of the file with that hash, and waits for it.
pub fn run<T: Send + 'static>(
    file: Digest,
    call: impl FnOnce(Arc<Progress>) -> Result<T, Stop> + Send + 'static,
) -> Result<T, Stop> {
    if is_barred(file, MAX_STUCK) { Err(Stop::Busy) } else { run_urgently(file, call) }
}

/// For a step that is being logged. It can no longer be refused, so barring it would abort its match.
pub fn run_urgently<T: Send + 'static>(
    file: Digest,
    call: impl FnOnce(Arc<Progress>) -> Result<T, Stop> + Send + 'static,
) -> Result<T, Stop> {
    if is_barred(file, MAX_STUCK_WITH_URGENT) {
        return Err(Stop::Busy);
    }
    let (progress, (reply, answer)) = (Arc::<Progress>::default(), mpsc::sync_channel(1));
    let shared = Arc::clone(&progress);
    let job: Job = Box::new(move |free_thread| {
        let answer = call(shared);
        free_thread();
        reply.send(answer).ok();
    });
    take_idle_thread().or_else(start_thread).ok_or(Stop::Busy)?.send(job).map_err(|_| Stop::Busy)?;
    let answer = watch(file, &progress, &answer);
    if progress.is_long() {
        note_delegated(STEP_TIME * progress.steps.load(Ordering::Relaxed));
    }
    answer
}

/// Waits for a call's answer, for as long as it makes headway.
fn watch<T>(file: Digest, progress: &Arc<Progress>, answer: &Receiver<Result<T, Stop>>) -> Result<T, Stop> {
    let mut steps_before = 0;
    loop {
        for _ in 0..WAITS {
            match receive(answer, WAIT) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(Stop::Busy),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let steps = progress.steps.load(Ordering::Relaxed);
        if steps - std::mem::replace(&mut steps_before, steps) < HEADWAY_STEPS {
            progress.is_given_up.store(true, Ordering::Relaxed);
            STUCK.lock().push((file, Arc::downgrade(progress)));
            return Err(Stop::Stuck);
        }
    }
}

fn is_barred(file: Digest, most_stuck: usize) -> bool {
    let mut stuck = STUCK.lock();
    stuck.retain(|(_, progress)| progress.strong_count() > 0);
    stuck.len() >= most_stuck && stuck.iter().any(|(of, _)| *of == file)
}

/// No thread may raise its priority again, so a lowered one serves only callers that are lowered too.
fn take_idle_thread() -> Option<SyncSender<Job>> {
    let mut idle = IDLE.lock();
    let place = idle.iter().rposition(|thread| thread.is_lowered == is_lowered())?;
    Some(idle.remove(place).jobs)
}

fn start_thread() -> Option<SyncSender<Job>> {
    let (sender, jobs) = mpsc::sync_channel::<Job>(1);
    let own = sender.clone();
    let work = move || {
        let id = thread::current().id();
        loop {
            match jobs.recv_timeout(IDLE_TIME) {
                Ok(job) => {
                    job(&|| IDLE.lock().push(Idle { id, is_lowered: is_lowered(), jobs: own.clone() }))
                }
                Err(_) if retire(id) => return,
                Err(_) => {}
            }
        }
    };
    thread::Builder::new().name("game".into()).stack_size(STACK_BYTES).spawn(work).ok().map(|_| sender)
}

/// Takes an idle thread off the list, unless it is one of the few that are kept. If it is not there, a job is on its way.
fn retire(id: ThreadId) -> bool {
    let mut idle = IDLE.lock();
    let has_spare = idle.iter().filter(|thread| !thread.is_lowered).count() > LEAST_IDLE;
    let place = idle.iter().position(|thread| thread.id == id && (thread.is_lowered || has_spare));
    place.map(|place| idle.remove(place)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stuck_calls_bar_their_own_file_until_they_end() {
        let (stuck, sound) = (Digest::of("stuck"), Digest::of("sound"));
        let gate = Arc::new(Mutex::new(()));
        let closed = gate.lock();
        thread::scope(|scope| {
            for _ in 0..MAX_STUCK {
                let gate = Arc::clone(&gate);
                let wait = move |_| {
                    drop(gate.lock());
                    Ok(())
                };
                scope.spawn(move || assert_eq!(run(stuck, wait), Err(Stop::Stuck)));
            }
        });
        assert_eq!([run(stuck, |_| Ok(1)), run(sound, |_| Ok(1))], [Err(Stop::Busy), Ok(1)]);
        assert_eq!(run_urgently(stuck, |_| Ok(1)), Ok(1));
        drop(closed);
        while is_barred(stuck, MAX_STUCK) {
            thread::yield_now();
        }
        assert_eq!(run(stuck, |_| Ok(1)), Ok(1));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_long_call_loses_priority_and_the_next_does_not() {
        let niceness = || rustix::process::nice(0).unwrap();
        let after = move |steps| {
            run(Digest::of(""), move |progress| {
                progress.add(steps);
                Ok(niceness())
            })
        };
        assert_eq!(after(QUICK_STEPS + 1), Ok((niceness() + 10).min(19)));
        assert_eq!(after(QUICK_STEPS), Ok(niceness()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_lowered_caller_gets_a_lowered_thread_from_the_first_step() {
        let niceness = || rustix::process::nice(0).unwrap();
        let ask = move || run(Digest::of(""), move |_| Ok(niceness()));
        assert_eq!(ask(), Ok(niceness()));
        let lowered = thread::spawn(move || {
            lower_this_thread();
            [ask(), ask()]
        });
        let expected = (niceness() + 10).min(19);
        assert_eq!(lowered.join().unwrap(), [Ok(expected), Ok(expected)]);
        assert_eq!(ask(), Ok(niceness()));
    }

    #[test]
    fn only_a_long_call_counts_as_its_callers_cost() {
        let cost_after = |steps| {
            let call = move |progress: Arc<Progress>| {
                progress.add(steps);
                Ok(())
            };
            run(Digest::of(""), call).map(|()| crate::threads::delegated_time())
        };
        assert_eq!(cost_after(QUICK_STEPS), Ok(Duration::ZERO));
        assert_eq!(cost_after(2 * QUICK_STEPS), Ok(2 * QUICK_STEPS * STEP_TIME));
    }
}
