//! When a task ran, and what it waited behind.

use std::time::Duration;

use event_loop::{Priority, TaskSource, Wait};
use protocol::labels;

use super::{Words, at, counted, milliseconds};
use crate::{Task, TaskId};

/// A shorter wait is not worth a remark on its length.
pub(super) const LATE: Duration = Duration::from_millis(2);
/// How far back to look for what a task waited behind.
const MOST_AHEAD: usize = 1000;

impl Words<'_> {
    /// The task, when it ran, and what it waited behind.
    pub(super) fn timing(&self, id: TaskId) -> String {
        let (name, task) = (self.task(id), &self.graph.tasks[id]);
        let whole = self.graph.head_of_gesture(self.graph.whole(id));
        let (due, start) = (self.graph.tasks[whole].due, self.graph.tasks[whole].start());
        let mut text = match task.wait {
            Wait::Idle { .. } => return format!("{name}, at {}", at(start)),
            _ if start - due >= LATE => {
                let verb = if task.is_arrival() {
                    "arrived"
                } else if task.wait == Wait::Nothing {
                    "queued"
                } else {
                    "due"
                };
                format!("{name}, {verb} at {}, ran at {}: {}", at(due), at(start), self.obstacle(whole))
            }
            _ if let Some(reply) = self.announced_reply(whole) => {
                let is_named = task.detail == self.graph.tasks[reply].detail;
                let cause =
                    if is_named { String::new() } else { format!(", which waited for {}", self.task(reply)) };
                format!("{name}{cause}, at {}", at(start))
            }
            _ if task.is_immediate() => format!("{name}, in a task of its own: {}", self.line_ahead(whole)),
            _ => format!("{name}, at {}", at(start)),
        };
        if let Some(timeout) = task
            .wait
            .timeout()
            .filter(|timeout| task.requested_ms.is_some_and(|ms| timeout.duration.as_millis() > ms.into()))
        {
            text += &format!("; nesting clamped it to {}", milliseconds(timeout.duration));
        }
        // Only a lock is asked for in one tab and let go in another.
        let asker = self.graph.parent(id).map(|parent| &self.graph.tasks[parent].thread);
        if let Some(holder) = self
            .graph
            .notifier(id)
            .filter(|holder| task.has_label(labels::LOCK_GRANT) && Some(holder) != asker)
        {
            text += &format!("; it waited for {holder} to let go");
        }
        match (task.source, task.priority()) {
            (TaskSource::Scheduler(_), Priority::High | Priority::HighContinuation) => {
                text + "; user-blocking tasks go first"
            }
            (TaskSource::Scheduler(_), Priority::NormalContinuation) => {
                text + "; a continuation goes ahead of ordinary tasks"
            }
            (TaskSource::Scheduler(_), Priority::Low | Priority::LowContinuation) => {
                text + "; background tasks go last"
            }
            _ => text,
        }
    }

    /// The reply that the browser took in by itself and queued this task for, as for an image's `load`.
    fn announced_reply(&self, id: TaskId) -> Option<TaskId> {
        let tasks = &self.graph.tasks;
        let is_reply = |reply: &Task| {
            reply.is_arrival()
                && reply.source == TaskSource::Networking
                && !reply.detail.is_empty()
                && !reply.ran_script()
        };
        let is_next =
            tasks[id].wait == Wait::Nothing && !self.ahead_of(id).any(|other| tasks[other].ran_script());
        self.graph.parent(id).filter(|&parent| is_next && is_reply(&tasks[parent]))
    }

    /// The whole tasks that ran while this one was due, latest first.
    fn ahead_of(&self, id: TaskId) -> impl Iterator<Item = TaskId> {
        let (tasks, due) = (&self.graph.tasks, self.graph.tasks[id].due);
        let whole = self.graph.earlier_than(id).filter(|&other| tasks[other].part_of.is_none());
        whole.take_while(move |&other| tasks[other].start() + tasks[other].duration() > due).take(MOST_AHEAD)
    }

    fn line_ahead(&self, id: TaskId) -> String {
        let ahead: Vec<_> = self.ahead_of(id).filter(|&other| self.graph.tasks[other].ran_script()).collect();
        match ahead[..] {
            [] => "nothing was ahead of it".into(),
            [only] => format!("it waited for {} to end", self.runner(only)),
            [other, first] => format!("it waited for {} and {}", self.runner(first), self.runner(other)),
            [.., first] if ahead.len() < MOST_AHEAD => format!(
                "it waited for {} and {}",
                self.runner(first),
                counted(ahead.len() as u64 - 1, "other task")
            ),
            _ => format!("it waited for {} or more", counted(MOST_AHEAD as u64, "task")),
        }
    }

    fn obstacle(&self, id: TaskId) -> String {
        let (tasks, task) = (&self.graph.tasks, &self.graph.tasks[id]);
        let overlap = |&other: &TaskId| {
            (tasks[other].start() + tasks[other].duration()) - tasks[other].start().max(task.due)
        };
        let (longest, busy) = (
            self.ahead_of(id).max_by_key(overlap),
            self.ahead_of(id).map(|other| overlap(&other)).sum::<Duration>(),
        );
        let wait = task.start() - task.due;
        match longest
            .filter(|longest| overlap(longest) * 2 >= wait)
            .and_then(|longest| Some((longest, tasks[longest].run.as_ref()?)))
        {
            Some((longest, run)) if run.microtasks >= 1000 => format!(
                "{} after {} held the thread",
                counted(run.microtasks, "microtask"),
                self.runner(longest)
            ),
            Some((longest, run)) => format!(
                "{} held the thread",
                run.busiest.as_ref().map_or_else(|| self.runner(longest), |site| self.place(&site.place))
            ),
            None if task.was_throttled => {
                "a hidden tab's timers wait for its next wake-up, at most one a second".into()
            }
            None if busy * 2 >= wait || self.ahead_of(id).count() == MOST_AHEAD => self.line_ahead(id),
            None if longest.is_some_and(|_| {
                self.ahead_of(id).any(|other| {
                    tasks[other].wait == Wait::Frame && tasks[other].priority() == Priority::Highest
                })
            }) =>
            {
                "after input, tasks wait for the next frame".into()
            }
            None => "it was held behind an earlier task of its source".into(),
        }
    }
}
