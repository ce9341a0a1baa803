//! An agent's life. <https://html.spec.whatwg.org/#event-loop-processing-model>

use std::{rc::Rc, sync::Arc, time::Duration};

use driver::{Mode, Thread};
use engine::{Realm, Result};
use event_loop::{Clock, Patience, Step, TaskSource, Time};

use super::{AGENT, Agent, Mail, Tab, Task, host::Host, pending, spend};
use crate::{
    fetch::patience,
    html::scripting::{perform_microtask_checkpoint, report_exception},
    painting, recorder,
};

/// Room for a little more recursion than Chromium allows.
const SCRIPT_STACK: usize = 8 << 20;
/// The stack that an agent's thread needs. Beyond script's share is what the `source` crate asks for.
pub const STACK_SIZE: usize = SCRIPT_STACK + (72 << 20);
const TASK_OVERHEAD: Duration = Duration::from_micros(5);

impl Agent {
    /// Makes this thread an agent until it is stopped. `start` makes a global of the current realm and gives it
    /// its first task.
    pub fn run(
        tab: Arc<Tab>,
        thread: Thread<Mail>,
        name: String,
        start: impl FnOnce() -> Result<()> + Send,
        finish: impl FnOnce(&Agent) + Send,
    ) {
        thread.wait_to_start();
        let limits = engine::Limits { heap_bytes: tab.job.limits.memory_bytes(), stack_bytes: SCRIPT_STACK };
        AGENT.with(|agent| agent.replace(Some(Rc::new(Self::new(tab, thread)))));
        engine::run(limits, Host, || {
            let agent = super::agent();
            // The first two steps fail only at the memory limit, which has then been reported.
            let realm = Realm::create();
            let _entered = realm.as_ref().map(Realm::enter);
            recorder::start(&agent, name);
            if realm.is_some() && start().is_ok() {
                painting::start(&agent);
                agent.run_event_loop();
                painting::finish();
            }
            recorder::stop();
            finish(&agent);
            agent.release_roots();
        });
        crate::dom::nodes::store::reset();
        AGENT.with(|agent| agent.take());
    }

    fn run_event_loop(&self) {
        self.budget.start_watching(&self.tab);
        while let Some(now) = self.sync().filter(|_| !self.is_closing.get()) {
            painting::between_tasks(now);
            if self.thread.has_mail() {
                self.open_mail(now);
            }
            if now >= self.network.get().due {
                patience::tick(self, now);
            }
            self.thread.set_needed(self.network.get().is_awaited || self.has_reason_to_go_on(now));
            if self.thread.must_stop() {
                break;
            }
            let step = self.event_loop().next(now);
            match step {
                Step::Run(task) => self.perform(task.payload, now),
                Step::Sleep(time) => self.sleep_until(time),
                Step::Done => self.sleep_until(Time::NEVER),
            }
        }
        self.event_loop().end_task(self.now());
        if self.thread.has_mail() && self.tab.driver.is_over() {
            // It is pending too.
            self.open_mail(self.now());
        }
        pending::record(self);
        patience::report_open(self);
    }

    fn sleep_until(&self, time: Time) {
        if self.tab.driver.mode() == Mode::Real {
            recorder::flush();
        }
        let network = self.network.get();
        self.thread.sleep_until(if network.is_awaited { time.min(network.due) } else { time });
    }

    fn has_reason_to_go_on(&self, now: Time) -> bool {
        let event_loop = self.event_loop();
        if event_loop.is_only_incidental() && self.tab.job.until.is_none() {
            return false;
        }
        if !self.tab.gives_up_on_endless_work() {
            return !event_loop.is_empty();
        }
        // A page that polls has settled between two polls, and not in the middle of one.
        let is_unsettled = |Patience { span, .. }| {
            let is_under_way =
                |task: &&event_loop::Task<Task>| task.due <= now || task.source == TaskSource::Networking;
            event_loop
                .pending()
                .into_iter()
                .filter(is_under_way)
                .any(|task| now - task.chain.since < 2 * span)
        };
        !event_loop.is_only_repeating() || self.tab.job.steering.settle.is_some_and(is_unsettled)
    }

    fn perform(&self, mut task: Task, started: Time) {
        let successor = || self.principal_global().filter(|_| task.outlives_global);
        let Some(global) = (!task.global.is_discarded.get()).then(|| task.global.clone()).or_else(successor)
        else {
            return;
        };
        self.thread.start_task();
        self.budget.start_task();
        crate::testing::start_task(task.starter.take());
        self.style_log.before_task(self, started);
        spend(TASK_OVERHEAD);
        let _entered = global.realm.enter();
        if let Err(thrown) = task.steps.run() {
            report_exception(&global, &thrown);
        }
        perform_microtask_checkpoint(self);
        if engine::wants_sweep() && engine::sweep_weak_targets().is_ok() {
            perform_microtask_checkpoint(self);
        }
        crate::timing::report_if_long(self, &global, started);
        crate::html::rendering::end_turn();
        self.after_task.get().into_iter().for_each(|notify| notify());
        self.budget.end_task();
        recorder::end_task(self);
        painting::task_ended(started);
    }
}
