//! One thread's virtual time.

use std::{cell::Cell, time::Duration};

use event_loop::Time;

/// A task that keeps reading the clock is waiting for it. Work then counts for more, up to what it costs in our
/// engine, so that a wait is not slower than in real time.
const READS_PER_DILATION: u64 = 256;
const MOST_DILATION: u64 = 16;
/// Each read in a task also costs a little more than the last: 100,000 add 50 ms, and a million add 5 s.
const READS_PER_NANOSECOND: u64 = 100;

/// A wait is a loop: it does the same work between reads, or less than this. A profiler, such as that of React's
/// development build, reads the clock as often, but between all kinds of work.
const LITTLE_WORK: u64 = 200;
/// In a task that has done this much work, about 200 ms, a loop may do any work between reads. It is known by
/// reading from the same place each time.
const LONG_WORK: u64 = 130_000_000;

/// The running task's reads of the clock.
#[derive(Clone, Copy, Default)]
struct Reads {
    /// How many in a row have looked like a wait.
    waiting: u64,
    /// The count of work when the task started, and at its last read.
    start: u64,
    last: u64,
    /// The work before each of the last two reads.
    gaps: [u64; 2],
    /// Where the last two reads were made, once the task is long.
    places: [u64; 2],
}

impl Reads {
    #[inline]
    fn and_one_at(self, work: u64, place: impl FnOnce() -> u64) -> Self {
        let gap = work.saturating_sub(self.last);
        let is_regular = gap < LITTLE_WORK || self.gaps.contains(&gap);
        let place = (work.saturating_sub(self.start) >= LONG_WORK).then(place);
        let is_wait = is_regular || place.is_some_and(|place| self.places.contains(&place));
        Self {
            waiting: if is_wait { self.waiting + 1 } else { 0 },
            last: work,
            gaps: [gap, self.gaps[0]],
            places: place.map_or(self.places, |place| [place, self.places[0]]),
            ..self
        }
    }
}

/// The time is a function of the work and the page's reads alone, so asking for it changes nothing.
#[derive(Default)]
pub(crate) struct Stopwatch {
    base: Cell<(Time, u64)>,
    reads: Cell<Reads>,
}

impl Stopwatch {
    #[inline]
    pub fn now(&self, work: u64) -> Time {
        let (time, base_work) = self.base.get();
        let dilation = (1 + self.reads.get().waiting / READS_PER_DILATION).min(MOST_DILATION);
        Time(time.0.saturating_add(work.saturating_sub(base_work) * dilation * 3 / 2))
    }

    /// The page reads the clock. `place` tells the code that does so from other code.
    #[inline]
    pub fn read(&self, work: u64, place: impl FnOnce() -> u64) -> Time {
        let now = self.now(work) + Duration::from_nanos(self.reads.get().waiting / READS_PER_NANOSECOND);
        self.base.set((now, work));
        self.reads.update(|reads| reads.and_one_at(work, place));
        now
    }

    #[inline]
    pub fn start_task(&self, work: u64) {
        self.jump(Time::default(), work);
        self.reads.set(Reads { start: work, last: work, ..Reads::default() });
    }

    #[inline]
    pub fn jump(&self, to: Time, work: u64) {
        self.base.set((self.now(work).max(to), work));
    }
}
