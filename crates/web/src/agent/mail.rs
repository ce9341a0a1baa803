//! Tasks that one thread queues on another.

use std::time::Duration;

use driver::ThreadId;
use engine::Result;
use event_loop::{Arrival, Chain, TaskSource, Time};
use protocol::trace::Mark;

use super::{Agent, Label, Origin, Task, agent};
use crate::recorder;

type Steps = Box<dyn FnOnce() -> Result<()> + Send>;

/// Its steps run in the realm of the other thread's principal global.
#[must_use]
pub struct Mail {
    label: Label,
    arrival: Arrival,
    sent: Mark,
    /// It is for the thread, whichever page that has by then.
    outlives_global: bool,
    steps: Steps,
}

impl Mail {
    /// Mail with the same `channel` keeps its order, and is one task source.
    pub fn new(
        label: impl Into<Label>,
        channel: u64,
        steps: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Self {
        let agent = agent();
        let at = agent.thread.arrival_time();
        let chain = agent.event_loop().chain(at);
        let arrival = Arrival { at, channel, source: TaskSource::Port(channel), chain };
        Self {
            label: label.into(),
            arrival,
            sent: recorder::mark_message(),
            outlives_global: false,
            steps: Box::new(steps),
        }
    }

    pub(super) fn from_browser(label: Label, arrival: Arrival, sent: Mark, steps: Steps) -> Self {
        Self { label, arrival, sent, outlives_global: true, steps }
    }

    pub fn delayed_by(mut self, delay: Duration) -> Self {
        self.arrival.at = self.arrival.at + delay;
        self
    }

    pub fn send(self, to: ThreadId) {
        let agent = agent();
        let Some(now) = agent.sync() else { return };
        let is_needed = agent.keeps_the_run_going(self.arrival.chain, now);
        recorder::flush();
        agent.thread.send(to, self, is_needed);
    }
}

impl Agent {
    /// Whether a message to another thread or tab, sent now in this chain, does.
    pub(super) fn keeps_the_run_going(&self, chain: Chain, now: Time) -> bool {
        !(self.tab.gives_up_on_endless_work() && self.event_loop().is_endless(chain, now))
    }

    pub(super) fn open_mail(&self, now: Time) {
        let Some(global) = self.principal_global() else { return };
        for Mail { label, arrival, sent, outlives_global, steps } in self.thread.take_mail() {
            let origin = Origin { mark: sent, ..Origin::default() };
            let mut task = Task::with_origin(&global, label, origin, steps);
            task.outlives_global = outlives_global;
            let task = task.planned();
            self.event_loop().arrive(now, arrival, task);
        }
    }
}
