//! Tasks, and the ways to put one on the loop. <https://html.spec.whatwg.org/#concept-task>

use std::{fmt, sync::Arc, time::Duration};

use engine::{Obj, Result, Site};
use event_loop::{Arrival, TaskId, TaskSource};

use super::{agent, spend};
use crate::html::GlobalScope;

/// What a user would call a task or a callback.
#[derive(Clone, Debug)]
pub struct Label {
    /// Such as `setTimeout` or `fetch`.
    pub name: &'static str,
    /// Such as the URL.
    pub detail: Option<Arc<str>>,
}

impl Label {
    pub fn detailed(name: &'static str, detail: impl AsRef<str>) -> Self {
        Self { name, detail: Some(detail.as_ref().into()) }
    }
}

impl From<&'static str> for Label {
    #[inline]
    fn from(name: &'static str) -> Self {
        Self { name, detail: None }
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
}

engine::trace!(Origin { site });

impl Origin {
    #[inline]
    pub fn here() -> Self {
        Self { site: Site::here() }
    }
}

/// Its steps run in the global's realm, and what they throw is reported there. It is dropped with its global.
#[must_use]
pub struct Task {
    pub(super) global: Obj<GlobalScope>,
    pub(super) label: Label,
    pub(super) origin: Origin,
    pub(super) steps: Box<dyn FnOnce() -> Result<()>>,
}

impl Task {
    #[inline]
    pub fn new(
        global: &Obj<GlobalScope>,
        label: impl Into<Label>,
        steps: impl FnOnce() -> Result<()> + 'static,
    ) -> Self {
        spend(Duration::from_nanos(500));
        Self { global: global.clone(), label: label.into(), origin: Origin::here(), steps: Box::new(steps) }
    }

    /// For a task that carries on what the page asked for earlier.
    #[inline]
    pub fn asked_for_at(self, origin: &Origin) -> Self {
        Self { origin: origin.clone(), ..self }
    }

    /// <https://html.spec.whatwg.org/#queue-a-global-task>
    #[inline]
    pub fn queue(self, source: TaskSource) -> TaskId {
        let agent = agent();
        agent.event_loop().queue(agent.now(), source, self)
    }

    /// <https://html.spec.whatwg.org/#run-steps-after-a-timeout>
    pub fn queue_after(self, timeout: Duration, source: TaskSource) -> TaskId {
        let agent = agent();
        agent.event_loop().queue_after(agent.now(), self.global.id, timeout, source, self)
    }

    /// For work that happens outside the loop and may take any time, of which `latency` is the usual.
    /// Tasks with the same `channel`, from `Tab::new_id`, keep their order.
    pub fn arrive_after(self, latency: Duration, channel: u64, source: TaskSource) -> TaskId {
        let agent = agent();
        let (now, mut event_loop) = (agent.now(), agent.event_loop());
        let arrival = Arrival { at: now + latency, channel, source, chain: event_loop.chain(now) };
        event_loop.arrive(now, arrival, self)
    }
}

/// Does nothing if the task has started.
pub fn cancel(id: TaskId) {
    let agent = agent();
    let task = agent.event_loop().cancel(agent.now(), id);
    drop(task);
}
