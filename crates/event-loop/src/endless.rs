//! Which pending work is a reason for a run to go on. A browser never has to ask.

use crate::{Chain, EventLoop, Patience, TaskId, Time, processing_model::Running};

impl<T> EventLoop<T> {
    pub fn set_patience(&mut self, patience: Patience) {
        self.patience = patience;
    }

    /// Whether the work has repeated so often and for so long that it is taken to go on for ever.
    #[inline]
    pub fn is_endless(&self, chain: Chain, now: Time) -> bool {
        chain.length >= self.patience.repeats && now - chain.since >= self.patience.span
    }

    /// Whether all pending work, if there is any, only continues [endless](Self::is_endless) chains.
    pub fn is_only_repeating(&self) -> bool {
        self.tasks.all_are_endless() && (self.is_empty() || !self.is_in_grace())
    }

    /// The task runs if the loop goes on that long, but is no reason for it to. A request's deadline is such a task.
    pub fn make_incidental(&mut self, id: TaskId) {
        let was_not =
            self.tasks.get_mut(id).is_some_and(|task| !std::mem::replace(&mut task.is_incidental, true));
        self.tasks.incidental += usize::from(was_not);
    }

    /// Whether work is pending, and all of it is incidental.
    #[inline]
    pub fn is_only_incidental(&self) -> bool {
        self.tasks.incidental > 0 && self.tasks.incidental == self.len()
    }

    fn is_in_grace(&self) -> bool {
        self.running.is_some_and(|running| running.ends_its_chain) || self.last_start < self.grace
    }

    /// The chain that a task made now belongs to.
    #[inline]
    pub fn chain(&self, now: Time) -> Chain {
        match self.running {
            Some(Running { chain, .. }) => Chain { length: chain.length + 1, ..chain },
            None => Chain { length: 0, since: now },
        }
    }
}
