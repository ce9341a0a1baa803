//! When the rendering is updated, as in Blink's `main_thread_scheduler_impl.cc`.
//! <https://html.spec.whatwg.org/#rendering-opportunity>

use std::time::Duration;

use crate::{EventLoop, Priority, Task, TaskId, TaskSource, Time, Wait};

/// 60 Hz.
const INTERVAL: u64 = 16_666_667;
pub const FRAME_INTERVAL: Duration = Duration::from_nanos(INTERVAL);
/// With no frame for this long, rendering goes ahead of all of the page's tasks.
const STARVED_AFTER: Duration = Duration::from_millis(100);
/// After a click or a key press, the page's tasks wait this long at most for the frame that shows its effect.
const INPUT_HOLD: Duration = Duration::from_millis(50);

/// The display's latest refresh: the timestamp of a frame that starts now.
pub fn last_vsync(now: Time) -> Time {
    Time(now.0 - now.0 % INTERVAL)
}

pub(crate) fn next_vsync(now: Time) -> Time {
    last_vsync(now) + FRAME_INTERVAL
}

#[derive(Default)]
pub(crate) struct Frames {
    pub requested: Option<TaskId>,
    pub last: Option<Time>,
    follows_input: bool,
    hold_until: Time,
}

impl Frames {
    #[inline]
    pub fn task_started(&mut self, now: Time, id: TaskId) {
        if self.requested == Some(id) {
            *self = Self { last: Some(now), ..Self::default() };
        }
    }

    pub fn withdraw(&mut self) -> Option<TaskId> {
        std::mem::replace(self, Self { last: self.last, ..Self::default() }).requested
    }

    #[inline]
    pub fn holds<T>(&self, now: Time, task: &Task<T>) -> bool {
        now < self.hold_until && task.priority < Priority::Highest
    }

    pub fn hold_ends(&self, now: Time) -> Time {
        if now < self.hold_until { self.hold_until } else { Time::NEVER }
    }

    fn priority(&self, now: Time) -> Priority {
        if self.follows_input {
            Priority::Highest
        } else if now - self.last.unwrap_or_default() >= STARVED_AFTER {
            Priority::VeryHigh
        } else {
            Priority::Normal
        }
    }
}

impl<T> EventLoop<T> {
    /// Asks for a rendering task at the display's next refresh, unless one is already on its way.
    pub fn request_frame(&mut self, now: Time, payload: impl FnOnce() -> T) -> TaskId {
        if let Some(id) = self.frames.requested.filter(|&id| self.is_pending(id)) {
            return id;
        }
        let due = next_vsync(now);
        let id = self.schedule(now, due, TaskSource::Rendering, Wait::Frame, self.chain(now), payload());
        let chosen = self.delayed_by_chooser(id, due);
        self.arriving.push(chosen, id, &self.tasks);
        *self.frames.requested.insert(id)
    }

    pub fn has_requested_frame(&self) -> bool {
        self.frames.requested.is_some_and(|id| self.is_pending(id))
    }

    /// Call at the end of a task that handled a click or a key press, saying whether the page asked for a frame in it.
    pub fn handled_discrete_input(&mut self, now: Time, requested_frame: bool) {
        self.frames.follows_input = true;
        if requested_frame {
            self.frames.hold_until = now + INPUT_HOLD;
        }
    }

    #[inline]
    pub(crate) fn prioritize_frame(&mut self, now: Time) {
        let Some(task) = self.frames.requested.and_then(|id| self.tasks.get_mut(id)) else { return };
        let (from, to) = (task.priority, self.frames.priority(now));
        if from != to {
            task.priority = to;
            self.ready.reprioritize(&self.tasks, from, to);
        }
    }
}
