//! The tasks in which a reply arrives.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
    vec,
};

use engine::{Obj, Result};
use event_loop::{Chain, TaskId, TaskSource, Time};
use protocol::Part;

use super::{
    patience::{self, QUIET},
    transfer::{Progress, Reading},
};
use crate::{
    agent::{self, Label, Origin, Task, agent},
    html::GlobalScope,
};

/// The means to stop a reply, or to talk on a socket.
#[derive(Clone, Default)]
pub struct Transfer(Rc<State>);

engine::trace!(Transfer {});

#[derive(Default)]
struct State {
    tasks: RefCell<Vec<TaskId>>,
    /// While more may come.
    reading: RefCell<Option<Reading>>,
    last_heard: Cell<Time>,
    /// A stream is waited for until then.
    expected_until: Cell<Time>,
    /// How many waits for an answer have been in vain since the last one came.
    disappointments: Cell<u32>,
}

impl Transfer {
    pub fn cancel(&self) {
        self.0.reading.take();
        self.0.tasks.take().into_iter().for_each(agent::cancel);
    }

    /// Each wait in vain shortens the next, so that a heartbeat does not hold the clock to real time.
    pub fn send(&self, part: Part) {
        let (state, Some(now)) = (&self.0, agent().sync()) else { return };
        let mut reading = state.reading.borrow_mut();
        let Some(exchange) = reading.as_mut().and_then(Reading::exchange) else { return };
        exchange.send(part);
        if now > state.expected_until.get() {
            state.disappointments.update(|count| count.saturating_add(1));
        }
        let wait = QUIET / 4u32.saturating_pow(state.disappointments.get().saturating_sub(1));
        state.expected_until.update(|until| until.max(now + wait));
        patience::wake_soon();
    }
}

/// Only tasks and the list of open replies hold it.
pub(super) struct Receiver {
    global: Obj<GlobalScope>,
    pub label: Label,
    origin: Origin,
    channel: u64,
    chain: Chain,
    /// No part arrives sooner.
    earliest: Time,
    transfer: Transfer,
    on_progress: Box<dyn Fn(Progress) -> Result<()>>,
}

impl Receiver {
    /// Without a `latency`, the reply is one that Chromium makes without leaving the thread.
    pub fn start(
        global: &Obj<GlobalScope>,
        label: Label,
        (mut reading, latency): (Reading, Option<Duration>),
        on_progress: Box<dyn Fn(Progress) -> Result<()>>,
    ) -> Transfer {
        let (agent, parts) = (agent(), reading.take(false));
        let (origin, now) = (Origin::here(), agent.now());
        let (chain, earliest) = (agent.event_loop().chain(now), now + latency.unwrap_or_default());
        let (global, channel, transfer) = (global.clone(), agent.tab.new_id(), Transfer::default());
        let this = Rc::new(Self { global, label, origin, channel, chain, earliest, transfer, on_progress });
        match latency {
            Some(latency) => this.arrive(parts, latency),
            None => this.queue_in_turn(parts.into_iter()),
        }
        if !reading.is_over {
            this.transfer.0.reading.replace(Some(reading));
            this.hear(earliest);
            patience::watch(this.clone());
        }
        this.transfer.clone()
    }

    /// `rest` is queued as the task starts.
    fn task(self: &Rc<Self>, part: Progress, rest: vec::IntoIter<Progress>) -> Task {
        let this = self.clone();
        let steps = move || {
            part.take_effect(&this.origin);
            this.queue_in_turn(rest);
            (this.on_progress)(part)
        };
        Task::new(&self.global, self.label.clone(), steps).asked_for_at(&self.origin)
    }

    fn arrive(self: &Rc<Self>, parts: Vec<Progress>, latency: Duration) {
        for part in parts {
            let task = self.task(part, Default::default());
            let id = task.arrive_in_chain(latency, self.channel, TaskSource::Networking, self.chain);
            self.transfer.0.tasks.borrow_mut().push(id);
        }
    }

    fn queue_in_turn(self: &Rc<Self>, mut parts: vec::IntoIter<Progress>) {
        if let Some(part) = parts.next() {
            let id = self.task(part, parts).queue(TaskSource::Networking);
            self.transfer.0.tasks.borrow_mut().push(id);
        }
    }

    fn hear(&self, now: Time) {
        let state = &self.transfer.0;
        state.last_heard.update(|last| last.max(now));
        state.expected_until.set(state.last_heard.get() + QUIET);
        state.disappointments.set(0);
    }

    pub fn is_open(&self) -> bool {
        self.transfer.0.reading.borrow().is_some() && !self.global.is_discarded.get()
    }

    pub fn silence(&self, now: Time) -> Duration {
        now - self.transfer.0.last_heard.get().min(now)
    }

    pub fn is_awaited(&self, now: Time) -> bool {
        let state = &self.transfer.0;
        state.reading.borrow_mut().as_mut().is_some_and(|reading| {
            !reading.is_stream
                || now < state.expected_until.get()
                || reading.exchange().is_some_and(|exchange| exchange.has_more())
        })
    }

    fn read(self: &Rc<Self>, read: impl FnOnce(&mut Reading) -> Vec<Progress>) {
        let Some(mut reading) = self.transfer.0.reading.take().filter(|_| !self.global.is_discarded.get())
        else {
            return;
        };
        let (parts, now) = (read(&mut reading), agent().now());
        if !parts.is_empty() {
            self.hear(now);
        }
        self.transfer.0.reading.replace(Some(reading).filter(|reading| !reading.is_over));
        self.arrive(parts, self.earliest.max(now) - now);
    }

    /// `wait` is in real time.
    pub fn poll(self: &Rc<Self>, wait: Duration) {
        self.read(|reading| {
            reading.exchange().into_iter().for_each(|exchange| exchange.poll(wait));
            reading.take(false)
        });
    }

    /// Leaves a stream alone, and a request that has no answer yet: that may be a long poll.
    pub fn fail_unfinished_body(self: &Rc<Self>) {
        self.read(
            |reading| if reading.has_head && !reading.is_stream { reading.time_out() } else { Vec::new() },
        );
    }
}
