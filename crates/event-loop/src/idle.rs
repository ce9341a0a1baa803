//! Idle periods. <https://w3c.github.io/requestidlecallback/#start-an-idle-period-algorithm>

use std::{collections::VecDeque, time::Duration};

use crate::{EventLoop, TaskId, TaskSource, Time, Wait, frames::last_vsync};

const LONGEST_PERIOD: Duration = Duration::from_millis(50);
/// Chromium starts no period that would be shorter (`idle_helper.h`).
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(crate) struct Idle {
    /// With the time until which the chooser withholds each.
    callbacks: VecDeque<(Time, TaskId)>,
    /// How many of them were waiting when the period began. The rest wait for the next.
    runnable: usize,
    deadline: Time,
    /// The running callback was started by the period, and not by its timeout.
    in_callback: Option<TaskId>,
}

impl<T> EventLoop<T> {
    /// Runs a task when the loop has nothing else to do, or queues it once `timeout` has passed.
    pub fn queue_when_idle(&mut self, now: Time, timeout: Option<Duration>, payload: T) -> TaskId {
        let id = self.schedule(
            now,
            now,
            TaskSource::Idle,
            Wait::Idle { has_timeout: timeout.is_some() },
            self.chain(now),
            payload,
        );
        let earliest = self.delayed_by_chooser(id, now);
        self.idle.callbacks.push_back((earliest, id));
        if let Some(timeout) = timeout {
            self.delayed.push(now + timeout, id, &self.tasks);
        }
        id
    }

    /// The end of the period in which the running idle task was started; `None` if it timed out instead.
    pub fn idle_deadline(&self) -> Option<Time> {
        (self.idle.in_callback == self.running.map(|running| running.id)).then_some(self.idle.deadline)
    }

    fn oldest_idle_callback(&mut self) -> Option<(Time, TaskId)> {
        while self.idle.callbacks.pop_front_if(|(_, id)| !self.tasks.contains(*id)).is_some() {
            self.idle.runnable = self.idle.runnable.saturating_sub(1);
        }
        self.idle.callbacks.front().copied()
    }

    /// While frames are wanted, the idle time is what is left after each.
    fn awaits_frame(&self, now: Time) -> bool {
        let requested = self.frames.requested.is_some_and(|id| self.is_pending(id));
        requested && self.frames.last.is_none_or(|last| last < last_vsync(now))
    }

    pub(crate) fn next_idle_callback(&mut self, now: Time) -> Option<TaskId> {
        let (earliest, id) = self.oldest_idle_callback()?;
        if earliest > now || self.ready.first(&self.tasks).is_some() {
            return None;
        }
        if now >= self.idle.deadline {
            let deadline = self.next_wake_up().min(now + LONGEST_PERIOD);
            if self.awaits_frame(now) || deadline - now < SHORTEST_PERIOD {
                return None;
            }
            (self.idle.deadline, self.idle.runnable) = (deadline, self.idle.callbacks.len());
        }
        self.idle.runnable = self.idle.runnable.checked_sub(1)?;
        self.idle.callbacks.pop_front();
        self.enqueue(now, id);
        Some(*self.idle.in_callback.insert(id))
    }

    /// If no idle callback could run now for another reason than these two, some other task wakes the loop.
    pub(crate) fn idle_wake_up(&mut self, now: Time) -> Time {
        let earliest = self.oldest_idle_callback().map(|(earliest, _)| earliest);
        let wanted = earliest.map(|earliest| if earliest > now { earliest } else { self.idle.deadline });
        wanted.filter(|&time| time > now).unwrap_or(Time::NEVER)
    }
}
