//! Tasks, and the ways to put one on the loop. <https://html.spec.whatwg.org/#concept-task>

use std::{
    fmt,
    ops::{Deref, DerefMut},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use engine::{Obj, Result, Site};
use event_loop::{Arrival, Chain, Chooser, EventLoop, TaskId, TaskSource, Time};
use protocol::{
    Change,
    trace::{Mark, MarkKind},
};

use super::{agent, spend};
use crate::{
    html::GlobalScope,
    recorder::{self, Plan},
    testing::{self, Starter},
};

/// What a user would call a task or a callback.
#[derive(Clone, Debug)]
pub struct Label {
    /// Such as `setTimeout` or `fetch`.
    pub name: &'static str,
    /// Such as the URL.
    pub detail: Option<Arc<str>>,
    /// A timer's timeout, as the page gave it.
    pub timeout_ms: Option<u32>,
}

impl Label {
    pub fn detailed(name: &'static str, detail: impl AsRef<str>) -> Self {
        Self { detail: Some(detail.as_ref().into()), ..name.into() }
    }

    /// The detail, without what differs from run to run or would fill a page.
    pub fn stable_detail(&self) -> String {
        match (self.detail.as_deref(), self.timeout_ms) {
            (Some(url), _) if url.starts_with("blob:") || url.starts_with("data:") => url[..5].into(),
            (Some(detail), _) => {
                let origin = agent().tab.job.target.url().origin().ascii_serialization();
                let path = detail.strip_prefix(&origin).filter(|path| path.starts_with('/'));
                path.unwrap_or(detail).chars().take(200).collect()
            }
            (None, timeout) => timeout.map(|timeout| format!("{timeout} ms")).unwrap_or_default(),
        }
    }
}

impl From<&'static str> for Label {
    #[inline]
    fn from(name: &'static str) -> Self {
        Self { name, detail: None, timeout_ms: None }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)?;
        self.detail.iter().try_for_each(|detail| write!(out, " {detail}"))
    }
}

/// Where the page asked for something that happens later.
#[derive(Clone, Default)]
pub struct Origin {
    pub site: Site,
    pub mark: Mark,
}

engine::trace!(Origin { site });

impl Origin {
    #[inline]
    pub fn here() -> Self {
        Self::at(Site::here())
    }

    #[inline]
    pub fn at(site: Site) -> Self {
        Self { mark: recorder::mark(MarkKind::Request, &site), site }
    }
}

/// Its steps run in the global's realm, and what they throw is reported there. It is dropped with its global.
#[must_use]
pub struct Task(Box<Record<dyn Steps>>);

/// One allocation with the steps, so that the loop moves only a pointer.
pub struct Record<S: ?Sized> {
    pub(super) global: Obj<GlobalScope>,
    pub label: Label,
    pub origin: Origin,
    pub plan: Option<Box<Plan>>,
    /// Only in a test file's page.
    pub starter: Option<Rc<Starter>>,
    pub(super) outlives_global: bool,
    pub(super) steps: S,
}

/// A closure that can be called once without being moved out of its record.
pub trait Steps {
    fn run(&mut self) -> Result<()>;
}

impl<F: FnOnce() -> Result<()>> Steps for Option<F> {
    fn run(&mut self) -> Result<()> {
        self.take().map_or(Ok(()), |steps| steps())
    }
}

impl Deref for Task {
    type Target = Record<dyn Steps>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Task {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Task {
    #[inline]
    pub fn new(
        global: &Obj<GlobalScope>,
        label: impl Into<Label>,
        steps: impl FnOnce() -> Result<()> + 'static,
    ) -> Self {
        spend(Duration::from_nanos(500));
        Self::with_origin(global, label.into(), Origin { site: Site::here(), mark: Mark::default() }, steps)
    }

    #[inline]
    pub(super) fn with_origin(
        global: &Obj<GlobalScope>,
        label: Label,
        origin: Origin,
        steps: impl FnOnce() -> Result<()> + 'static,
    ) -> Self {
        let (global, steps) = (global.clone(), Some(steps));
        Self(Box::new(Record {
            global,
            label,
            origin,
            plan: None,
            starter: None,
            outlives_global: false,
            steps,
        }))
    }

    /// For a task that carries on what the page asked for earlier.
    #[inline]
    pub fn asked_for_at(mut self, origin: &Origin) -> Self {
        self.origin = origin.clone();
        self
    }

    /// For the user's tasks, which go to the new window if the page navigates.
    pub fn outliving_its_global(mut self) -> Self {
        self.outlives_global = true;
        self
    }

    /// Names the task, and applies the departures that are meant for it.
    #[inline]
    pub fn planned(mut self) -> Self {
        self.plan = recorder::plan_task(&self);
        self.starter = testing::starter_of(&self);
        self
    }

    /// Puts the task on the loop in a way of the caller's choosing.
    #[inline]
    pub fn put<R>(self, put: impl FnOnce(&mut EventLoop<Self>, Time, Self) -> R) -> R {
        let (agent, task) = (agent(), self.planned());
        put(&mut agent.event_loop(), agent.now(), task)
    }

    fn change(&self, kind: fn(Duration) -> Change) -> Duration {
        self.plan.as_ref().map(|plan| plan.total(kind)).unwrap_or_default()
    }

    /// <https://html.spec.whatwg.org/#queue-a-global-task>
    #[inline]
    pub fn queue(self, source: TaskSource) -> TaskId {
        self.put(|event_loop, now, task| event_loop.queue(now, source, task))
    }

    /// <https://html.spec.whatwg.org/#run-steps-after-a-timeout>
    pub fn queue_after(self, timeout: Duration, source: TaskSource) -> TaskId {
        self.put(|event_loop, now, task| event_loop.queue_after(now, task.global.id, timeout, source, task))
    }

    /// For work that happens outside the loop and may take any time, of which `latency` is the usual.
    /// Tasks with the same `channel`, from `Tab::new_id`, keep their order.
    pub fn arrive_after(self, latency: Duration, channel: u64, source: TaskSource) -> TaskId {
        let agent = agent();
        let chain = agent.event_loop().chain(agent.now());
        self.arrive_in_chain(latency, channel, source, chain)
    }

    /// Like [`Task::arrive_after`], for work that does not carry on from the running task.
    pub fn arrive_in_chain(
        self,
        latency: Duration,
        channel: u64,
        source: TaskSource,
        chain: Chain,
    ) -> TaskId {
        self.put(|event_loop, now, task| {
            let at = now + latency.saturating_sub(task.change(Change::Hasten));
            event_loop.arrive(now, Arrival { at, channel, source, chain }, task)
        })
    }
}

/// Follows the departures in each task's plan, and otherwise Chromium.
pub(super) struct ByPlan;

impl Chooser<Task> for ByPlan {
    fn delay(&mut self, task: &event_loop::Task<Task>) -> Duration {
        task.payload.change(Change::Delay)
    }
}

/// Does nothing if the task has started.
pub fn cancel(id: TaskId) {
    let agent = agent();
    let task = agent.event_loop().cancel(agent.now(), id);
    drop(task);
}
