//! Tasks, and the table that holds those that are pending.

use std::{num::NonZeroU64, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{Priority, TaskSource, Time, Timeout};

/// Never reused, and ordered by when the task was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    serial: NonZeroU64,
    slot: u32,
}

impl TaskId {
    /// Counts from 1.
    pub fn serial(self) -> u64 {
        self.serial.get()
    }
}

/// The line of tasks that led to one, each made by the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chain {
    pub length: u64,
    pub since: Time,
}

/// How much a chain may repeat before it is taken to be endless. It must pass both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patience {
    pub repeats: u64,
    pub span: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { repeats: 1000, span: Duration::from_secs(60) }
    }
}

/// What a task waits for before it is queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wait {
    Nothing,
    Timeout(Timeout),
    /// Work outside the loop.
    Arrival {
        channel: u64,
    },
    /// The display's next refresh.
    Frame,
    /// An idle period, or the timeout if it has one.
    Idle {
        has_timeout: bool,
    },
}

impl Wait {
    pub fn timeout(self) -> Option<Timeout> {
        if let Self::Timeout(timeout) = self { Some(timeout) } else { None }
    }
}

#[derive(Debug)]
pub struct Task<T> {
    pub id: TaskId,
    pub source: TaskSource,
    pub priority: Priority,
    /// The earliest that it may run.
    pub due: Time,
    pub chain: Chain,
    /// It continues an endless chain.
    pub is_endless: bool,
    /// See [`EventLoop::make_incidental`](crate::EventLoop::make_incidental).
    pub is_incidental: bool,
    pub wait: Wait,
    pub payload: T,
}

/// Queues and heaps hold ids. An id whose task has gone is skipped when it comes up.
pub(crate) struct Tasks<T> {
    slots: Vec<Option<Task<T>>>,
    vacant: Vec<u32>,
    made: u64,
    endless: usize,
    pub incidental: usize,
}

impl<T> Default for Tasks<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new(), made: 0, endless: 0, incidental: 0 }
    }
}

impl<T> Tasks<T> {
    #[inline]
    pub fn insert(&mut self, make: impl FnOnce(TaskId) -> Task<T>) -> &mut Task<T> {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            (self.slots.len() - 1) as u32
        });
        let task = make(TaskId { serial: NonZeroU64::MIN.saturating_add(self.made), slot });
        self.made += 1;
        self.endless += usize::from(task.is_endless);
        self.slots[slot as usize].insert(task)
    }

    #[inline]
    pub fn get(&self, id: TaskId) -> Option<&Task<T>> {
        self.slots.get(id.slot as usize)?.as_ref().filter(|task| task.id == id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: TaskId) -> Option<&mut Task<T>> {
        self.slots.get_mut(id.slot as usize)?.as_mut().filter(|task| task.id == id)
    }

    #[inline]
    pub fn contains(&self, id: TaskId) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub fn remove(&mut self, id: TaskId) -> Option<Task<T>> {
        let task = self.slots.get_mut(id.slot as usize)?.take_if(|task| task.id == id)?;
        self.vacant.push(id.slot);
        self.endless -= usize::from(task.is_endless);
        self.incidental -= usize::from(task.is_incidental);
        Some(task)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub fn all_are_endless(&self) -> bool {
        self.len() == self.endless
    }

    pub fn iter(&self) -> impl Iterator<Item = &Task<T>> {
        self.slots.iter().flatten()
    }
}
