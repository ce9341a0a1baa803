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
    /// A frame for a later refresh. It becomes the requested one when its time comes.
    planned: Option<TaskId>,
    last_input: Option<Time>,
    hold_until: Time,
}

impl Frames {
    #[inline]
    pub fn task_started(&mut self, now: Time, id: TaskId) {
        if self.requested == Some(id) {
            *self = Self { last: Some(now), planned: self.planned, ..Self::default() };
        }
    }

    pub fn withdraw(&mut self) -> Option<TaskId> {
        std::mem::replace(self, Self { last: self.last, planned: self.planned, ..Self::default() }).requested
    }

    #[inline]
    pub fn holds<T>(&self, now: Time, task: &Task<T>) -> bool {
        now < self.hold_until && task.priority < Priority::Highest
    }

    pub fn hold_ends(&self, now: Time) -> Time {
        if now < self.hold_until { self.hold_until } else { Time::NEVER }
    }

    fn priority(&self, now: Time) -> Priority {
        if self.last_input.is_some() {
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
        let due = next_vsync(now);
        self.adopt_planned_frame(now, due);
        if let Some(id) = self.frames.requested.filter(|&id| self.is_pending(id)) {
            return id;
        }
        let id = self.schedule_frame(now, due, payload());
        *self.frames.requested.insert(id)
    }

    /// Asks for a frame at the first refresh after a time, in place of any that was planned before. It stands for the
    /// frame at every refresh that an animation has, of which the others would do nothing.
    pub fn plan_frame(&mut self, now: Time, plan: Option<(Time, impl FnOnce() -> T)>) {
        let plan = plan.map(|(time, payload)| (next_vsync(time.max(now)), payload));
        let planned = self.frames.planned.and_then(|id| self.tasks.get(id));
        if planned.map(|task| task.due) != plan.as_ref().map(|(due, _)| *due) {
            self.withdraw_planned_frame(now);
            self.frames.planned = plan.map(|(due, payload)| self.schedule_frame(now, due, payload()));
        }
    }

    pub(crate) fn withdraw_planned_frame(&mut self, now: Time) -> Option<T> {
        self.frames.planned.take().and_then(|id| self.cancel(now, id))
    }

    fn schedule_frame(&mut self, now: Time, due: Time, payload: T) -> TaskId {
        let id = self.schedule(now, due, TaskSource::Rendering, Wait::Frame, self.chain(now), payload);
        let chosen = self.delayed_by_chooser(id, due);
        self.arriving.push(chosen, id, &self.tasks);
        id
    }

    #[inline]
    fn adopt_planned_frame(&mut self, now: Time, by: Time) {
        let planned = self.frames.planned.and_then(|id| self.tasks.get(id));
        let Some(due) = planned.map(|task| task.due).filter(|&due| due <= by) else { return };
        if self.has_requested_frame() {
            return drop((due <= now).then(|| self.withdraw_planned_frame(now)));
        }
        // Chromium has had a frame at the refresh before.
        let (frames, before) = (&mut self.frames, Time(due.0.saturating_sub(INTERVAL)));
        (frames.requested, frames.last) = (frames.planned.take(), frames.last.max(Some(before)));
        frames.last_input.take_if(|input| *input < before);
    }

    pub fn has_requested_frame(&self) -> bool {
        self.frames.requested.is_some_and(|id| self.is_pending(id))
    }

    /// Call at the end of a task that handled a click or a key press, saying whether the page asked for a frame in it.
    pub fn handled_discrete_input(&mut self, now: Time, requested_frame: bool) {
        self.frames.last_input = Some(now);
        if requested_frame {
            self.frames.hold_until = now + INPUT_HOLD;
        }
    }

    #[inline]
    pub(crate) fn prioritize_frame(&mut self, now: Time) {
        self.adopt_planned_frame(now, now);
        let Some(task) = self.frames.requested.and_then(|id| self.tasks.get_mut(id)) else { return };
        let (from, to) = (task.priority, self.frames.priority(now));
        if from != to {
            task.priority = to;
            self.ready.reprioritize(&self.tasks, from, to);
        }
    }
}
