//! What led to a task or a span.

use event_loop::TaskSource;

use super::{Graph, Point, Span, SpanId, SpanKind, Task, TaskId};

impl Graph {
    /// The tasks that ran before one on its thread, latest first.
    pub(crate) fn earlier_than(&self, task: TaskId) -> impl Iterator<Item = TaskId> {
        let previous = |task: &TaskId| self.tasks[*task].run.as_ref()?.previous;
        std::iter::successors(previous(&task), previous)
    }

    /// Where the task's work came from: the posting of its message, or else its making.
    pub(crate) fn issued(&self, task: TaskId) -> Option<Point> {
        let Task { received, created, asked, .. } = self.tasks[self.tasks[task].queued_in.unwrap_or(task)];
        let point = |moment: Option<usize>| moment.map(|moment| self.moments[moment].point);
        point(received).or(created).or(point(asked))
    }

    pub fn parent(&self, task: TaskId) -> Option<TaskId> {
        self.issued(task).map(|point| self.task_at(point))
    }

    /// The task, the one that issued it, and so on.
    pub fn ancestry(&self, task: TaskId) -> impl Iterator<Item = TaskId> {
        std::iter::successors(Some(task), |&task| self.parent(task))
    }

    /// The first task of the user's gesture that this one is part of, as that is the one that waits; or else itself.
    pub(crate) fn head_of_gesture(&self, task: TaskId) -> TaskId {
        let is_input = |task: TaskId| self.tasks[task].source == TaskSource::UserInteraction;
        let earlier = |&link: &TaskId| {
            let follows_at_once = is_input(link) && self.tasks[link].due == self.tasks[link].created_at;
            self.parent(link).filter(|&parent| {
                follows_at_once && is_input(parent) && self.tasks[parent].detail == self.tasks[link].detail
            })
        };
        std::iter::successors(Some(task), earlier).last().unwrap_or(task)
    }

    /// The span that directly led to this one.
    pub fn cause(&self, span: SpanId) -> Option<SpanId> {
        let Span { kind, task, outer, .. } = &self.spans[span];
        let is_top = outer.is_some_and(|outer| matches!(self.spans[outer].kind, SpanKind::Task));
        let is_frames_own = |queued: Point| matches!(self.spans[queued.span].kind, SpanKind::Task);
        match kind {
            SpanKind::Microtask(microtask)
                if self.tasks[*task].occasion.is_some() && microtask.queued.is_some_and(is_frames_own) =>
            {
                self.issued(*task).map(|point| point.span)
            }
            SpanKind::Microtask(microtask) => microtask.queued.map(|point| point.span).or(*outer),
            SpanKind::Task => self.issued(*task).map(|point| point.span),
            _ if is_top && self.tasks[*task].part_of.is_some() => self.issued(*task).map(|point| point.span),
            _ => *outer,
        }
    }

    /// The span and those that led to it within its task.
    pub(crate) fn causes_in_task(&self, span: SpanId) -> impl Iterator<Item = SpanId> {
        let task = self.spans[span].task;
        std::iter::successors(Some(span), |&span| self.cause(span))
            .take_while(move |&span| self.spans[span].task == task)
    }
}
