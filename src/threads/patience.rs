//! Lets a thread that runs tasks wait briefly for another thread.
//!
//! Handing its other tasks to a new thread costs about as much as a quick answer takes. So it first waits in place,
//! and hands them on only when that has gone on for too long.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::task::block_in_place;

/// For all the waits of one piece of work together.
const PATIENCE: Duration = Duration::from_micros(500);

thread_local! {
    /// None unless other tasks are waiting for this thread.
    static LEFT: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Runs a task's work, which may call [`receive`].
pub fn with_patience<T>(work: impl FnOnce() -> T) -> T {
    struct EndOnDrop;

    impl Drop for EndOnDrop {
        fn drop(&mut self) {
            LEFT.set(None);
        }
    }

    LEFT.set(Some(PATIENCE));
    let _end = EndOnDrop;
    work()
}

/// Waits for an answer, for about `most`.
pub fn receive<T>(answer: &Receiver<T>, most: Duration) -> Result<T, RecvTimeoutError> {
    let Some(left) = LEFT.get() else { return answer.recv_timeout(most) };
    let started = Instant::now();
    let early = answer.recv_timeout(left);
    LEFT.set(Some(left.saturating_sub(started.elapsed())));
    match early {
        Err(RecvTimeoutError::Timeout) => block_in_place(|| answer.recv_timeout(most)),
        early => early,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_long_wait_lets_the_threads_other_tasks_run() {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).build().unwrap();
        let waiting = runtime.spawn(async {
            let (sender, answer) = mpsc::channel();
            tokio::spawn(async move { sender.send("from a task behind it") });
            with_patience(|| receive(&answer, Duration::from_secs(60)))
        });
        assert_eq!(runtime.block_on(waiting).unwrap(), Ok("from a task behind it"));
    }
}
