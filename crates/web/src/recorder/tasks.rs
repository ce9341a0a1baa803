//! Naming each task, finding the departures that are meant for it, and tracing its life.

use std::{hash::BuildHasher, time::Duration};

use event_loop::Time;
use protocol::{
    Change, TaskName,
    trace::{Event, Scheduled, SiteId},
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Activity, Recorder, when, with_recorder};
use crate::agent::{Agent, Task, agent};

/// A task's name, and how it departs from the default.
pub struct Plan {
    detail: String,
    site: SiteId,
    occurrence: u32,
    nth: u32,
    departures: Vec<(u32, Change)>,
}

impl Plan {
    pub fn total(&self, kind: fn(Duration) -> Change) -> Duration {
        Change::total(&self.departures, kind)
    }
}

#[derive(Default)]
pub(super) struct Namer {
    /// By a hash of what is counted.
    counts: FxHashMap<u64, u32>,
    /// The label of the running task.
    cause: &'static str,
    slowed_by: Duration,
}

impl Namer {
    fn count(&mut self, group: impl std::hash::Hash) -> u32 {
        *self.counts.entry(FxBuildHasher.hash_one(group)).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl Recorder {
    fn plan(&mut self, task: &Task) -> Plan {
        let (label, detail, site) =
            (task.label.name, task.label.stable_detail(), self.site(&task.origin.site));
        let (cause, steering) = (self.namer.cause, &self.tab.job.steering);
        let (occurrence, nth) =
            (self.namer.count((label, &detail, site, cause)), self.namer.count((label, &detail)));
        let place = || self.sites.place(site).map(ToString::to_string).unwrap_or_default();
        let is_it = |name: &TaskName| {
            let is_same_call =
                || name.occurrence == occurrence && name.cause == cause && name.site == place();
            (name.label == label && name.detail == detail && name.thread == self.thread_name)
                && if steering.page_has_changed { name.nth == nth } else { is_same_call() }
        };
        let fitting = (0..).zip(&steering.departures).filter(|(_, departure)| is_it(&departure.task));
        let departures: Vec<_> = fitting.map(|(index, departure)| (index, departure.change)).collect();
        departures.iter().for_each(|&(index, _)| super::fit::note_fitted(&self.tab, index));
        Plan { detail, site, occurrence, nth, departures }
    }
}

/// Call it just before reading the time at which the task is put on the loop.
#[inline]
pub fn plan_task(task: &Task) -> Option<Box<Plan>> {
    let plan = when(Activity::Naming, |recorder| Some(Box::new(recorder.plan(task))))?;
    stall(&agent(), plan.total(Change::Stall));
    Some(plan)
}

#[inline]
pub fn end_task(agent: &Agent) {
    when(Activity::Detailing, Recorder::look_after_task);
    stall(agent, when(Activity::Naming, |recorder| std::mem::take(&mut recorder.namer.slowed_by)));
}

#[inline]
fn stall(agent: &Agent, duration: Duration) {
    if !duration.is_zero() {
        agent.thread.block_for(duration);
    }
}

pub(super) fn record(time: Time, event: event_loop::Event<'_, Task>) {
    with_recorder(|recorder| {
        let event = match event {
            event_loop::Event::Scheduled(task) => {
                let (label, origin) = (&task.payload.label, &task.payload.origin);
                let Some(plan) = &task.payload.plan else { return };
                Event::Scheduled(Box::new(Scheduled {
                    task: task.id.serial(),
                    label: recorder.name(label.name),
                    detail: plan.detail.clone(),
                    site: plan.site,
                    occurrence: plan.occurrence,
                    nth: plan.nth,
                    asked: origin.mark,
                    sender: recorder.senders.of(task),
                    source: task.source,
                    wait: task.wait,
                    requested_ms: label.timeout_ms,
                    due: task.due,
                    departures: plan.departures.clone(),
                }))
            }
            event_loop::Event::Throttled(task) => Event::Throttled { task: task.id.serial() },
            event_loop::Event::Queued(task) => Event::Queued { task: task.id.serial() },
            event_loop::Event::Cancelled(task) => Event::Cancelled { task: task.id.serial() },
            event_loop::Event::Started(task) => {
                let plan = task.payload.plan.as_deref();
                recorder.namer.cause = task.payload.label.name;
                recorder.namer.slowed_by = plan.map(|plan| plan.total(Change::Slow)).unwrap_or_default();
                recorder.votes = 0;
                recorder.rendering.task_started(task.source);
                recorder.touch(task.payload.origin.site.identity().1);
                Event::Started { task: task.id.serial(), priority: task.priority }
            }
            event_loop::Event::Finished(_) => {
                recorder.namer.cause = "";
                Event::Finished(std::mem::take(&mut recorder.summary))
            }
        };
        recorder.emit_at(time, event);
    });
}
