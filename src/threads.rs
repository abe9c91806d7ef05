//! Puts a thread behind all others. Only Linux can do that for one thread, and none can be put back.

/// Lowers its priority, and keeps it off one core. Priority alone is not enough, since a thread that wakes on a busy
/// core may wait there for the scheduler's next tick, which takes several rolls' time.
#[cfg(target_os = "linux")]
pub fn lower_this_thread() {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    // Ten steps leave the thread about a tenth of a core that another wants, so a lock that it holds is soon free.
    rustix::process::nice(10).ok();
    // These are the main thread's cores, so a thread that is lowered twice loses no second one.
    if let Ok(mut cores) = sched_getaffinity(Some(rustix::process::getpid()))
        && cores.count() > 1
        && let Some(first) = (0..CpuSet::MAX_CPU).find(|&core| cores.is_set(core))
    {
        cores.unset(first);
        sched_setaffinity(None, &cores).ok();
    }
}

#[cfg(not(target_os = "linux"))]
pub fn lower_this_thread() {}
