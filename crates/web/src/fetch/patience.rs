//! Replies that are still open, and how long the clock waits for them.
//!
//! A reply that comes at once takes its modelled latency. For the others the virtual clock goes in ticks, each of
//! which waits as long in real time. Everything here counts page time, so a recording replays tick for tick.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use driver::Mode;
use event_loop::Time;
use protocol::{Diagnostic, DiagnosticKind, Report};
use url::{Position, Url};

use super::{exchange::count, receiver::Receiver};
use crate::agent::{Agent, agent};

const TICK: Duration = Duration::from_millis(10);
/// Between two looks at connections that nobody waits for.
const SLOW_TICK: Duration = Duration::from_millis(100);
/// A reply within this real time counts as having come at once.
const AT_ONCE: Duration = Duration::from_secs(1);
/// The same when patience has run out.
const PROMPT: Duration = Duration::from_millis(100);
/// A path that is asked for more often may be a long poll, so slow replies from it use up patience.
const USUAL_REPEATS: usize = 5;
/// How long a stream is waited for after it was last used.
pub(super) const QUIET: Duration = Duration::from_millis(1200);

/// What the event loop needs to know.
#[derive(Clone, Copy)]
pub struct Watch {
    /// When to call [`tick`].
    pub due: Time,
    /// Something open keeps the run going, so the loop must wake up for that.
    pub is_awaited: bool,
}

impl Default for Watch {
    fn default() -> Self {
        Self { due: Time::NEVER, is_awaited: false }
    }
}

#[derive(Default)]
struct Open {
    receivers: RefCell<Vec<Rc<Receiver>>>,
    patience_used: Cell<Duration>,
    has_remarked: Cell<bool>,
}

fn is_virtual(agent: &Agent) -> bool {
    agent.tab.driver.mode() == Mode::Virtual
}

impl Open {
    fn has_patience(&self, agent: &Agent) -> bool {
        self.patience_used.get() < agent.tab.job.limits.network
    }

    fn remark(&self, agent: &Agent, message: &str, help: &str) {
        let receivers = self.receivers.borrow();
        let open = receivers.iter().filter(|receiver| receiver.is_open());
        let notes: Vec<_> = open.take(8).map(|receiver| format!("open: {}", receiver.label)).collect();
        if !notes.is_empty() && !self.has_remarked.replace(true) {
            let help = Some(help.to_owned()).filter(|help| !help.is_empty());
            let note = Diagnostic { notes, help, ..Diagnostic::new(DiagnosticKind::Note, message) };
            agent.tab.embedder.report(Report::Diagnostic(note.into()));
        }
    }
}

/// For how long in real time a request that the page does not block on is waited for as it is made.
pub(super) fn first_wait() -> Duration {
    let agent = agent();
    match is_virtual(&agent) {
        true if agent.state::<Open>().has_patience(&agent) => AT_ONCE,
        true => PROMPT,
        false => Duration::ZERO,
    }
}

pub(super) fn note_wait(url: &Url, waited: Duration) {
    if waited > PROMPT && count(&url[..Position::AfterPath]) >= USUAL_REPEATS {
        agent().state::<Open>().patience_used.update(|used| used + waited);
    }
}

pub(super) fn watch(receiver: Rc<Receiver>) {
    agent().state::<Open>().receivers.borrow_mut().push(receiver);
    wake_soon();
}

pub(super) fn wake_soon() {
    let agent = agent();
    agent.network.update(|Watch { due, .. }| Watch { due: due.min(agent.now() + TICK), is_awaited: true });
}

/// Turns what has come into tasks. Call it between tasks.
pub fn tick(agent: &Agent, now: Time) {
    let (open, is_virtual) = (agent.state::<Open>(), is_virtual(agent));
    let receivers = open.receivers.borrow().clone();
    let is_awaited = || receivers.iter().any(|receiver| receiver.is_awaited(now));
    let mut wait = if is_virtual && open.has_patience(agent) && is_awaited() { TICK } else { Duration::ZERO };
    open.patience_used.update(|used| used + wait);
    let has_patience = open.has_patience(agent);
    for receiver in &receivers {
        receiver.poll(if receiver.is_awaited(now) { std::mem::take(&mut wait) } else { Duration::ZERO });
        let is_stalled = !is_virtual && receiver.silence(now) > agent.tab.job.limits.network;
        if is_stalled || !has_patience {
            receiver.fail_unfinished_body();
        }
    }
    open.receivers.borrow_mut().retain(|receiver| receiver.is_open());
    let is_any = !open.receivers.borrow().is_empty();
    let is_idle = || agent.event_loop().is_empty() && receivers.iter().all(|open| open.silence(now) > QUIET);
    if !is_virtual && agent.tab.job.until.is_none() && is_idle() {
        open.remark(
            agent,
            "only open connections keep the page running",
            "choose the end with --until DURATION",
        );
    }
    let is_awaited = if is_virtual { has_patience && is_awaited() } else { is_any };
    let due = if is_any { now + if is_awaited { TICK } else { SLOW_TICK } } else { Time::NEVER };
    agent.network.set(Watch { due, is_awaited });
}

/// Call it when the thread's loop has ended.
pub fn report_open(agent: &Agent) {
    if agent.network.get().due != Time::NEVER && agent.tab.driver.is_over() {
        let open = agent.state::<Open>();
        let help = if open.has_patience(agent) { "" } else { "wait longer with --net-timeout DURATION" };
        open.has_remarked.set(false);
        open.remark(agent, "the run ended with connections still open", help);
    }
}
