//! Watching the loop.

use crate::{Task, TaskId, Time};

/// A step in a task's life. Each is scheduled, then queued and started and finished, or cancelled on the way.
#[derive(Debug)]
pub enum Event<'a, T> {
    /// Made, by the running task if there is one.
    Scheduled(&'a Task<T>),
    /// It is due, but its page is hidden and is woken only now and then.
    Throttled(&'a Task<T>),
    /// It has taken its place among the tasks that are ready.
    Queued(&'a Task<T>),
    Started(&'a Task<T>),
    Finished(TaskId),
    Cancelled(&'a Task<T>),
}

pub trait Tracer<T> {
    fn record(&mut self, time: Time, event: Event<'_, T>);
}

impl<T, F: FnMut(Time, Event<'_, T>)> Tracer<T> for F {
    fn record(&mut self, time: Time, event: Event<'_, T>) {
        self(time, event);
    }
}

pub(crate) struct Trace<T>(pub Option<Box<dyn Tracer<T>>>);

impl<T> Trace<T> {
    #[inline]
    pub fn record(&mut self, time: Time, event: Event<'_, T>) {
        if let Some(tracer) = &mut self.0 {
            tracer.record(time, event);
        }
    }
}
