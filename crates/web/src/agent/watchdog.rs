//! The backstop for a task that is stuck in native code, which counts as little work.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use engine::Interrupter;
use parking_lot::Mutex;

use super::Tab;

/// A task may use this many times its limit in processor time, whatever it does.
const PATIENCE: u32 = 4;
/// After that it goes on only while it counts work at least this fast, as plain JavaScript does.
const SLOWEST_UNIT: Duration = Duration::from_nanos(25);
/// How long a task has to notice that it is overdue.
const GRACE: Duration = Duration::from_secs(1);

/// What a thread shows of its progress.
#[derive(Default)]
pub(super) struct Vitals {
    /// Goes up at the start and the end of each task, so it is odd during one.
    phase: AtomicU64,
    work: AtomicU64,
    is_overdue: AtomicBool,
    is_out_of_memory: AtomicBool,
}

struct Watched {
    vitals: Weak<Vitals>,
    interrupter: Interrupter,
    phase: u64,
    since: Duration,
    overdue_since: Option<Duration>,
}

#[derive(Default)]
struct Watchdog(Mutex<Vec<Watched>>);

impl Vitals {
    pub fn register(self: &Arc<Self>, tab: &Tab) {
        let (vitals, interrupter) = (Arc::downgrade(self), Interrupter::current());
        let watchdog = tab.state::<Watchdog>();
        let mut threads = watchdog.0.lock();
        threads.retain(|watched| watched.vitals.strong_count() > 0);
        threads.push(Watched { vitals, interrupter, phase: 0, since: Duration::ZERO, overdue_since: None });
    }

    #[inline]
    pub fn start_task(&self) {
        self.work.store(0, Relaxed);
        self.end_task();
    }

    #[inline]
    pub fn end_task(&self) {
        self.phase.store(self.phase.load(Relaxed) + 1, Relaxed);
    }

    pub fn set_work(&self, work: u64) {
        self.work.store(work, Relaxed);
    }

    pub fn is_overdue(&self) -> bool {
        self.is_overdue.load(Relaxed)
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.is_out_of_memory.load(Relaxed)
    }
}

impl Tab {
    /// Call it a few times a second from another thread, with the processor time used so far.
    /// Returns whether a task is overdue and cannot be stopped, short of ending the process.
    pub fn is_hung(&self, cpu_time: Duration) -> bool {
        let patience = self.job.limits.task.saturating_mul(PATIENCE).max(GRACE * PATIENCE);
        self.state::<Watchdog>().0.lock().iter_mut().any(|watched| watched.is_hung(cpu_time, patience))
    }

    /// Ends the run at the memory limit, for an embedder that sees more memory than the engine's heaps.
    pub fn stop_for_memory(&self) {
        for watched in self.state::<Watchdog>().0.lock().iter() {
            watched.vitals.upgrade().inspect(|vitals| vitals.is_out_of_memory.store(true, Relaxed));
            watched.interrupter.interrupt();
        }
    }
}

impl Watched {
    fn is_hung(&mut self, cpu_time: Duration, patience: Duration) -> bool {
        let Some(vitals) = self.vitals.upgrade() else { return false };
        let phase = vitals.phase.load(Relaxed);
        if phase != self.phase || phase % 2 == 0 {
            (self.phase, self.since, self.overdue_since) = (phase, cpu_time, None);
        }
        let used = cpu_time.saturating_sub(self.since);
        if used < patience
            || used.as_nanos() < SLOWEST_UNIT.as_nanos() * u128::from(vitals.work.load(Relaxed))
        {
            return false;
        }
        vitals.is_overdue.store(true, Relaxed);
        self.interrupter.interrupt();
        cpu_time - *self.overdue_since.get_or_insert(cpu_time) > GRACE
    }
}
