//! Timers, as in Blink's `dom_timer.cc`. <https://html.spec.whatwg.org/#timer-initialisation-steps>

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{EventLoop, TaskId, TaskSource, Time, Wait};

/// The seventh timer of a chain is the first to be clamped.
pub(crate) const DEEPEST_UNCLAMPED: u8 = 6;
const CLAMP: Duration = Duration::from_millis(4);

/// Tells apart the windows that share a loop. Each has its own timers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GlobalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeout {
    pub global: GlobalId,
    /// After clamping.
    pub duration: Duration,
    /// 1 for a timer that no timer set; 0 for a timeout that is not `setTimeout` or `setInterval`.
    pub nesting_level: u8,
}

impl Timeout {
    fn nested(global: GlobalId, wanted: Duration, outer_level: u8) -> Self {
        let nesting_level = outer_level.saturating_add(1);
        let duration = if nesting_level > DEEPEST_UNCLAMPED { wanted.max(CLAMP) } else { wanted };
        Self { global, duration, nesting_level }
    }
}

/// A timeout that the chooser has held back. Later ones that are no shorter must wait for it.
pub(crate) struct Late {
    timeout: Timeout,
    pub until: Time,
}

impl<T> EventLoop<T> {
    /// `setTimeout`, or the first beat of `setInterval`. Microtasks count as part of the timer that they follow.
    pub fn set_timer(&mut self, now: Time, global: GlobalId, duration: Duration, payload: T) -> TaskId {
        let outer = self.running.and_then(|running| running.timeout).filter(|outer| outer.global == global);
        let timeout = Timeout::nested(global, duration, outer.map_or(0, |outer| outer.nesting_level));
        self.wait(now, now + timeout.duration, TaskSource::Timer, timeout, payload)
    }

    /// Sets the next beat of the interval that is running, which Chromium does before its callback.
    /// The interval keeps its phase and drops the beats that it missed. `None` if no timer is running.
    pub fn repeat_timer(&mut self, now: Time, payload: T) -> Option<TaskId> {
        let running = self.running?;
        let Timeout { global, duration: period, nesting_level } = running.timeout?;
        let timeout = Timeout::nested(global, period, nesting_level);
        let into_period = (now - running.due).as_nanos().checked_rem(period.as_nanos()).unwrap_or(0);
        let due = now + (timeout.duration - Duration::from_nanos(into_period as u64));
        Some(self.wait(now, due, TaskSource::Timer, timeout, payload))
    }

    /// Queues a task on any source after a delay that is never clamped.
    /// <https://html.spec.whatwg.org/#run-steps-after-a-timeout>
    pub fn queue_after(
        &mut self,
        now: Time,
        global: GlobalId,
        duration: Duration,
        source: TaskSource,
        payload: T,
    ) -> TaskId {
        if duration.is_zero() && source != TaskSource::Timer {
            return self.queue(now, source, payload);
        }
        self.wait(now, now + duration, source, Timeout { global, duration, nesting_level: 0 }, payload)
    }

    #[inline]
    fn wait(&mut self, now: Time, due: Time, source: TaskSource, timeout: Timeout, payload: T) -> TaskId {
        let id = self.schedule(now, due, source, Wait::Timeout(timeout), self.chain(now), payload);
        let ahead =
            |late: &&Late| late.timeout.global == timeout.global && late.timeout.duration <= timeout.duration;
        let blocked_until = self.late.iter().filter(ahead).map(|late| late.until).max();
        let chosen = self.delayed_by_chooser(id, due);
        if chosen > due {
            self.late.push(Late { timeout, until: chosen });
        }
        if chosen <= now && blocked_until.is_none() {
            // A zero timer is an immediate task, so it overtakes overdue timers that Chromium has not yet noticed.
            self.admit_arrivals(now);
            self.enqueue(now, id);
        } else {
            self.delayed.push(chosen.max(blocked_until.unwrap_or_default()), id, &self.tasks);
        }
        id
    }
}
