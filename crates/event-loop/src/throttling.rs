//! A hidden page's timeouts, as in Blink's `page_scheduler_impl.cc` and `wake_up_budget_pool.cc`.

use std::{collections::VecDeque, time::Duration};

use crate::{Event, EventLoop, TaskId, Time, Timeout, timers::DEEPEST_UNCLAMPED};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
/// What falls due this soon after a wake-up runs with it.
const WAKE_UP_LENGTH: Duration = Duration::from_millis(3);
/// Once the page has been hidden for this long, deeply nested timers wake it only once a minute. Chromium gives five
/// minutes to a page that has painted nothing.
const INTENSIVE_AFTER: Duration = Duration::from_secs(60);

/// Tasks that are due, and wait for the same kind of wake-up.
#[derive(Default)]
struct Pool {
    /// With the wake-up and the due time of each.
    tasks: VecDeque<(Time, Time, TaskId)>,
    last_wake_up: Option<Time>,
}

fn align(time: Time, interval: Duration) -> Time {
    Time(time.0.checked_next_multiple_of(interval.as_nanos() as u64).unwrap_or(u64::MAX))
}

impl Pool {
    fn wake_up_for(&self, due: Time, interval: Duration) -> Time {
        match self.last_wake_up {
            Some(last) if due < last + WAKE_UP_LENGTH => due,
            Some(last) => align(due, interval).min(align(due.max(last + interval), SECOND)),
            None => align(due, SECOND),
        }
    }

    fn next_wake_up(&self) -> Time {
        self.tasks.front().map_or(Time::NEVER, |&(wake_up, ..)| wake_up)
    }
}

#[derive(Default)]
pub(crate) struct Throttle {
    hidden_since: Option<Time>,
    /// The second has the deeply nested timers.
    pools: [Pool; 2],
}

impl Throttle {
    pub fn next_wake_up(&self) -> Time {
        self.pools[0].next_wake_up().min(self.pools[1].next_wake_up())
    }

    /// Returns whether the task has to wait for a wake-up.
    fn hold(&mut self, due: Time, id: TaskId, timeout: Timeout) -> bool {
        let Some(since) = self.hidden_since.filter(|_| !timeout.duration.is_zero()) else { return false };
        let is_nested = timeout.nesting_level > DEEPEST_UNCLAMPED;
        let pool = &mut self.pools[usize::from(is_nested)];
        let wake_up =
            pool.wake_up_for(due, if is_nested && due - since >= INTENSIVE_AFTER { MINUTE } else { SECOND });
        if wake_up > due {
            pool.tasks.push_back((wake_up, due, id));
        }
        wake_up > due
    }

    /// By their due times.
    fn release(&mut self, now: Time) -> Vec<(Time, TaskId)> {
        let mut released = Vec::new();
        for pool in &mut self.pools {
            while let Some((wake_up, due, id)) = pool.tasks.pop_front_if(|(wake_up, ..)| *wake_up <= now) {
                pool.last_wake_up = Some(wake_up);
                released.push((due, id));
            }
        }
        released.sort_unstable();
        released
    }
}

impl<T> EventLoop<T> {
    pub fn is_hidden(&self) -> bool {
        self.throttle.hidden_since.is_some()
    }

    /// Throttles timeouts from now on. Returns the frame that was on its way; a hidden page should ask for none.
    pub fn hide(&mut self, now: Time) -> Option<T> {
        self.throttle.hidden_since.get_or_insert(now);
        let planned = self.withdraw_planned_frame(now);
        self.frames.withdraw().and_then(|frame| self.cancel(now, frame)).or(planned)
    }

    pub fn show(&mut self, now: Time) {
        for (_, id) in std::mem::take(&mut self.throttle).release(Time::NEVER) {
            self.enqueue(now, id);
        }
    }

    /// Queues the timeouts that are due and whose wake-up has come.
    #[cold]
    pub(crate) fn admit_throttled(&mut self, now: Time) {
        let mut admitted = Vec::new();
        while let Some((due, id)) = self.delayed.pop_due(now) {
            let Some(task) = self.tasks.get(id) else { continue };
            if task.wait.timeout().is_some_and(|timeout| self.throttle.hold(due, id, timeout)) {
                self.trace.record(now, Event::Throttled(task));
            } else {
                admitted.push((due, id));
            }
        }
        admitted.extend(self.throttle.release(now));
        admitted.sort_unstable();
        admitted.into_iter().for_each(|(_, id)| self.enqueue(now, id));
    }
}
