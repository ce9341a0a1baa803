//! Where the reading of one thread's events has got to.

use std::{collections::VecDeque, rc::Rc};

use protocol::trace::{self, MicrotaskKind, SiteId};
use rustc_hash::FxHashMap;

use crate::graph::{Occasion, Point, Site, SpanId, TaskId};

pub(super) struct Queued {
    pub kind: MicrotaskKind,
    pub point: Option<Point>,
    pub registered: Option<usize>,
    pub site: Site,
    pub occasion: Option<Rc<Occasion>>,
}

#[derive(Default)]
pub(super) struct Thread {
    pub name: Rc<str>,
    pub tab: Option<u32>,
    pub is_worker: bool,
    pub names: Vec<Rc<str>>,
    pub sites: Vec<Rc<trace::Site>>,
    /// Tasks that have not started, and whether each is queued.
    pub pending: FxHashMap<u64, (TaskId, bool)>,
    /// For each URL that it has fetched, the number of each request by its reply's channel.
    pub requests: FxHashMap<String, FxHashMap<u64, usize>>,
    pub queue_length: usize,
    pub microtasks: VecDeque<Queued>,
    /// The running task's span is first.
    pub stack: Vec<SpanId>,
    /// The task, or the part of a frame, that is running or ran last.
    pub current: Option<TaskId>,
    /// What the running frame is doing for an animation.
    pub occasion: Option<Rc<Occasion>>,
    /// `current` is a step of a frame, and has not ended.
    pub is_in_step: bool,
    pub last_callback: Option<SpanId>,
    pub microtasks_since: u64,
}

impl Thread {
    pub fn name(&self, id: u32) -> Rc<str> {
        self.names.get(id as usize).cloned().unwrap_or_default()
    }

    pub fn site(&self, id: SiteId) -> Site {
        self.sites.get(id.checked_sub(1)? as usize).cloned()
    }

    pub fn take_pending(&mut self, serial: u64) -> Option<TaskId> {
        let (task, was_queued) = self.pending.remove(&serial)?;
        self.queue_length -= usize::from(was_queued);
        Some(task)
    }
}
