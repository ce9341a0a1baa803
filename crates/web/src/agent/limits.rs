//! Ending a run that would never end, and saying where it was stuck.

use std::{
    cell::Cell,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use engine::Site;
use parking_lot::Mutex;
use protocol::{Diagnostic, DiagnosticKind, Report};

use super::{Agent, Tab, pending, watchdog::Vitals};
use crate::{html::scripting::point_at, recorder};

/// A worker may be a long computation that its page will terminate, so it gets this many times the budget.
const WORKER_ALLOWANCE: u64 = 4;
/// A task with this many microtasks is told that they are the cause.
const MANY_MICROTASKS: u64 = 10_000;
/// What a line or an error takes in the browser process, besides its text.
const OUTPUT_OVERHEAD: usize = 128;

/// The work that the running task has left.
pub(super) struct Budget {
    per_task: u64,
    task_start: Cell<u64>,
    microtasks: Cell<u64>,
    /// The last place at which script was seen to run. Between two microtasks there is none.
    last_site: Cell<Site>,
    vitals: Arc<Vitals>,
}

impl Budget {
    pub fn new(tab: &Tab) -> Self {
        Self {
            per_task: driver::work_in(tab.job.limits.task),
            task_start: Cell::new(0),
            microtasks: Cell::new(0),
            last_site: Cell::default(),
            vitals: Arc::default(),
        }
    }

    pub fn start_watching(&self, tab: &Tab) {
        self.vitals.register(tab);
    }

    #[inline]
    pub fn start_task(&self) {
        self.task_start.set(engine::work());
        self.microtasks.set(0);
        self.vitals.start_task();
    }

    #[inline]
    pub fn end_task(&self) {
        self.vitals.end_task();
    }

    pub fn release(&self) {
        self.last_site.take();
    }
}

impl Agent {
    /// For native work between tasks, which must not hang a run any more than a task may.
    pub fn under_watchdog(&self, work: impl FnOnce()) {
        self.budget.vitals.start_task();
        work();
        self.budget.vitals.end_task();
    }

    #[inline]
    pub fn count_microtask(&self) {
        self.budget.microtasks.set(self.budget.microtasks.get() + 1);
    }

    /// Whether the browser process can hold a line or an error of this size too. If not, the run has been ended.
    pub fn admit_output(&self, bytes: usize) -> bool {
        #[derive(Default)]
        struct Held(AtomicUsize);

        let (job, bytes) = (&self.tab.job, bytes + OUTPUT_OVERHEAD);
        let most = job.limits.memory_bytes() / 2;
        if job.is_streamed || self.tab.state::<Held>().0.fetch_add(bytes, Ordering::Relaxed) + bytes <= most {
            return true;
        }
        let message =
            format!("the page's console and errors are more than the {} MiB that are kept", most >> 20);
        let help =
            "that is half of --memory-limit MIB; `run` without --json keeps none, and has no such limit";
        let diagnostic =
            Diagnostic { help: Some(help.into()), ..Diagnostic::new(DiagnosticKind::Limit, message) };
        stop_at(self, diagnostic, &Site::here());
        false
    }
}

pub(super) fn check_work(agent: &Agent) {
    let budget = &agent.budget;
    let spent = engine::work().saturating_sub(budget.task_start.get());
    let allowance = if agent.thread.id().0 == 0 { 1 } else { WORKER_ALLOWANCE };
    let site = Site::here();
    if site.is_known() {
        recorder::sample(&site);
        budget.last_site.set(site);
    }
    if budget.vitals.is_out_of_memory() {
        return out_of_memory(agent);
    }
    budget.vitals.set_work(spent);
    let is_overdue = budget.vitals.is_overdue();
    if spent / allowance <= budget.per_task && !is_overdue {
        return;
    }
    let limit = agent.tab.job.limits.task * allowance as u32;
    let mut diagnostic = Diagnostic::new(
        DiagnosticKind::Limit,
        match budget.microtasks.get() {
            _ if is_overdue => "a task was stopped: it kept the processor busy for too long".into(),
            ..MANY_MICROTASKS => {
                format!("a task was stopped after {limit:?} of work without returning to the event loop")
            }
            count => {
                format!("microtasks kept the event loop waiting: {count} ran in a row, for {limit:?} of work")
            }
        },
    );
    diagnostic.help = Some("if it does end, allow it more with --task-limit DURATION".into());
    let site = budget.last_site.take();
    stop_at(agent, diagnostic, &site);
}

pub(super) fn out_of_memory(agent: &Agent) {
    let limit = agent.tab.job.limits.memory_mib;
    let mut diagnostic =
        Diagnostic::new(DiagnosticKind::Limit, format!("the page needs more than its {limit} MiB of memory"));
    diagnostic.help = Some("allow it more with --memory-limit MIB".into());
    stop_at(agent, diagnostic, &Site::here());
}

/// Ends the run, with exit code 3, at the line that is running.
pub fn stop_at_limit(message: String) {
    stop_at(&super::agent(), Diagnostic::new(DiagnosticKind::Limit, message), &Site::here());
}

/// For a limit past which the page goes on, with something left out. Each is told once, and takes no page time.
pub fn warn_of_limit(message: String) {
    #[derive(Default)]
    struct Told(Mutex<Vec<String>>);

    let tab = super::agent().tab.clone();
    let told = tab.state::<Told>();
    let mut told = told.0.lock();
    if !told.contains(&message) {
        told.push(message.clone());
        tab.embedder.report(Report::Diagnostic(Diagnostic::new(DiagnosticKind::Warning, message).into()));
    }
}

fn stop_at(agent: &Agent, mut diagnostic: Diagnostic, site: &Site) {
    engine::halt();
    point_at(&mut diagnostic, site);
    diagnostic.notes = pending::starved_by_limit(agent);
    agent.report(diagnostic);
    agent.tab.driver.stop();
}
