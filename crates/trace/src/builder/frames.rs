//! Divides a frame into parts, by what made each necessary. See [`Task::part_of`].

use std::rc::Rc;

use event_loop::{TaskSource, Time};
use protocol::trace::{AnimationStep, FrameStep, Mark};

use super::{Builder, Thread};
use crate::graph::{Occasion, Run, Site, Task};

impl Builder {
    pub(super) fn enter_step(&mut self, thread: &mut Thread, time: Time, step: Option<(FrameStep, Mark)>) {
        let cause = step.and_then(|(step, cause)| Some((step, self.moment(cause)?)));
        thread.is_in_step = cause.is_some_and(|(step, cause)| {
            self.enter_part_of_frame(thread, time, Some(cause), &None, Some(step))
        });
    }

    pub(super) fn occasion(&self, thread: &Thread, step: AnimationStep) -> Occasion {
        let AnimationStep { animation, what, site, cause, is_prompt, is_transition } = step;
        let cause = self.moment(cause).map(|moment| self.graph.moments[moment].point);
        Occasion { animation, what, site: thread.site(site), cause, is_prompt, is_transition }
    }

    /// `site` is where the page requested the frame. A listener that runs in a frame did not request it.
    /// Returns whether a frame is running, with none of the page's code on the stack.
    pub(super) fn enter_part_of_frame(
        &mut self,
        thread: &mut Thread,
        time: Time,
        registered: Option<usize>,
        site: &Site,
        step: Option<FrameStep>,
    ) -> bool {
        let (Some(current), Some(registered), [_]) = (thread.current, registered, &thread.stack[..]) else {
            return false;
        };
        let (task, point) = (&self.graph.tasks[current], self.graph.moments[registered].point);
        let is_same_part = task.part_of.is_some()
            && task.occasion.is_none()
            && task.step == step
            && task.site.is_some() == site.is_some()
            && self.graph.parent(current) == Some(self.graph.task_at(point));
        if let Some(part) = (!is_same_part).then(|| self.add_part_of_frame(thread, time)).flatten() {
            (part.site, part.created, part.step) = (site.clone(), Some(point), step);
            return true;
        }
        is_same_part
    }

    /// A listener, `registered` then, or a microtask is about to run for an animation.
    pub(super) fn enter_occasion(
        &mut self,
        thread: &mut Thread,
        time: Time,
        occasion: Rc<Occasion>,
        registered: Option<usize>,
    ) {
        let present = thread.current.and_then(|task| self.graph.tasks[task].occasion.as_ref());
        let goes_on = registered.is_none() && present.is_some_and(|present| Rc::ptr_eq(present, &occasion));
        if let Some(part) = (!goes_on).then(|| self.add_part_of_frame(thread, time)).flatten() {
            (part.created, part.asked, part.occasion) = (occasion.cause, registered, Some(occasion));
        }
    }

    /// `None` unless a frame is running, with none of the page's code on the stack.
    fn add_part_of_frame(&mut self, thread: &mut Thread, time: Time) -> Option<&mut Task> {
        let current = thread.current.filter(|_| thread.stack.len() == 1)?;
        let whole = self.graph.whole(current);
        let frame = Some(&self.graph.tasks[whole]).filter(|task| task.source == TaskSource::Rendering)?;
        let run = Some(Run { start: time, end: time, previous: Some(current), ..frame.run.clone()? });
        let part = Task {
            detail: String::new(),
            departures: Vec::new(),
            run,
            part_of: Some(whole),
            ..frame.clone()
        };
        thread.current = Some(self.graph.tasks.len());
        Some(self.graph.tasks.push_mut(part))
    }
}
