//! Mechanism: the order of tasks that are ready, and of those that wait for a time.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use rustc_hash::FxHashSet;

use crate::{Priority, Task, TaskId, Time, task::Tasks};

/// Chromium picks the highest priority and in it the oldest task, whatever its source (`task_queue_selector.h`).
/// So one queue per priority is enough, and the order of each source is a subsequence.
#[derive(Default)]
pub(crate) struct Ready {
    queues: [VecDeque<(u64, TaskId)>; Priority::COUNT],
    /// A bit for each queue that is not empty.
    occupied: u8,
    enqueue_order: u64,
}

impl Ready {
    #[inline]
    pub fn push(&mut self, priority: Priority, id: TaskId) {
        self.enqueue_order += 1;
        self.queues[priority as usize].push_back((self.enqueue_order, id));
        self.occupied |= 1 << priority as u8;
    }

    /// Chromium's pick.
    #[inline]
    pub fn first<T>(&mut self, tasks: &Tasks<T>) -> Option<TaskId> {
        loop {
            let level = self.occupied.checked_ilog2()?;
            let queue = &mut self.queues[level as usize];
            match queue.front() {
                Some(&(_, id)) if tasks.contains(id) => return Some(id),
                Some(_) => drop(queue.pop_front()),
                None => self.occupied &= !(1 << level),
            }
        }
    }

    /// The first task of each source, in Chromium's order of preference.
    pub fn heads<'a, T>(&'a self, tasks: &'a Tasks<T>) -> impl Iterator<Item = &'a Task<T>> {
        let mut seen = FxHashSet::default();
        let queued = self.queues.iter().rev().flatten().filter_map(|&(_, id)| tasks.get(id));
        queued.filter(move |task| seen.insert(task.source.lane()))
    }

    /// Moves tasks whose priority has changed. They keep their age.
    pub fn reprioritize<T>(&mut self, tasks: &Tasks<T>, from: Priority, to: Priority) {
        let (moved, kept) = std::mem::take(&mut self.queues[from as usize])
            .into_iter()
            .partition(|&(_, id)| tasks.get(id).is_some_and(|task| task.priority == to));
        self.queues[from as usize] = kept;
        let queue = &mut self.queues[to as usize];
        queue.extend::<VecDeque<_>>(moved);
        queue.make_contiguous().sort();
        self.occupied |= 1 << to as u8;
    }
}

/// Tasks by due time, and by age among equals.
#[derive(Default)]
pub(crate) struct Waiting(BinaryHeap<Reverse<(Time, TaskId)>>);

impl Waiting {
    #[inline]
    pub fn push<T>(&mut self, due: Time, id: TaskId, tasks: &Tasks<T>) {
        // A debounce cancels nearly every timer that it sets.
        if self.0.len() > 1024 + 2 * tasks.len() {
            self.0.retain(|&Reverse((_, id))| tasks.contains(id));
        }
        self.0.push(Reverse((due, id)));
    }

    #[inline]
    pub fn pop_due(&mut self, now: Time) -> Option<(Time, TaskId)> {
        let &Reverse((due, id)) = self.0.peek()?;
        (due <= now).then(|| self.0.pop()).map(|_| (due, id))
    }

    #[inline]
    pub fn next_due<T>(&mut self, tasks: &Tasks<T>) -> Time {
        while let Some(&Reverse((due, id))) = self.0.peek() {
            if tasks.contains(id) {
                return due;
            }
            self.0.pop();
        }
        Time::NEVER
    }
}
