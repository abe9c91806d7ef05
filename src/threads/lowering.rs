//! Puts a thread behind all others. Only Linux can do that for one thread, and none can be put back.

use std::cell::Cell;
use std::time::Duration;

thread_local! {
    static IS_LOWERED: Cell<bool> = Cell::new(system::was_born_lowered());
    static DELEGATED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Lowers its priority, and keeps it off one core. Priority alone is not enough, since a thread that wakes on a busy
/// core may wait there for the scheduler's next tick, which takes several rolls' time.
pub fn lower_this_thread() {
    if !IS_LOWERED.replace(true) {
        system::lower();
    }
}

pub fn is_lowered() -> bool {
    IS_LOWERED.get()
}

/// Notes costly work that another thread did for this one, so that it counts as this one's own.
pub fn note_delegated(time: Duration) {
    DELEGATED.set(DELEGATED.get() + time);
}

/// All that [`note_delegated`] has been told on this thread.
pub fn delegated_time() -> Duration {
    DELEGATED.get()
}

#[cfg(target_os = "linux")]
mod system {
    use rustix::process::{getpid, getpriority_process, nice};
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub fn lower() {
        // Ten steps leave the thread about a tenth of a core that another wants, so a lock that it holds is soon free.
        nice(10).ok();
        if let Ok(mut cores) = sched_getaffinity(Some(getpid()))
            && cores.count() > 1
            && let Some(first) = (0..CpuSet::MAX_CPU).find(|&core| cores.is_set(core))
        {
            cores.unset(first);
            sched_setaffinity(None, &cores).ok();
        }
    }

    /// A thread starts with the priority and the cores of the one that made it.
    pub fn was_born_lowered() -> bool {
        getpriority_process(None) != getpriority_process(Some(getpid()))
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn lower() {}

    pub fn was_born_lowered() -> bool {
        false
    }
}
