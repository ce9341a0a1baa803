//! One thread's virtual time.

use std::{cell::Cell, time::Duration};

use event_loop::Time;

/// A task that keeps reading the clock is waiting for it. Work then counts for more, up to what it costs in our
/// engine, so that a wait is not slower than in real time.
const READS_PER_DILATION: u64 = 256;
const MOST_DILATION: u64 = 16;
/// Each read in a task also costs a little more than the last: 100,000 add 50 ms, and a million add 5 s.
const READS_PER_NANOSECOND: u64 = 100;

/// The time is a function of the work and the page's reads alone, so asking for it changes nothing.
#[derive(Default)]
pub(crate) struct Stopwatch {
    base: Cell<(Time, u64)>,
    reads: Cell<u64>,
}

impl Stopwatch {
    #[inline]
    pub fn now(&self, work: u64) -> Time {
        let (time, base_work) = self.base.get();
        let dilation = (1 + self.reads.get() / READS_PER_DILATION).min(MOST_DILATION);
        Time(time.0.saturating_add(work.saturating_sub(base_work) * dilation * 3 / 2))
    }

    /// The page reads the clock.
    #[inline]
    pub fn read(&self, work: u64) -> Time {
        let now = self.now(work) + Duration::from_nanos(self.reads.get() / READS_PER_NANOSECOND);
        self.base.set((now, work));
        self.reads.set(self.reads.get() + 1);
        now
    }

    #[inline]
    pub fn start_task(&self, work: u64) {
        self.jump(Time::default(), work);
        self.reads.set(0);
    }

    #[inline]
    pub fn jump(&self, to: Time, work: u64) {
        self.base.set((self.now(work).max(to), work));
    }
}
