//! One thread of script and its event loop. <https://html.spec.whatwg.org/#integration-with-the-javascript-agent-formalism>

mod host;
mod limits;
mod mail;
mod main_loop;
mod notices;
mod pending;
mod states;
mod tab;
mod tasks;
mod watchdog;

use std::{
    cell::{Cell, RefCell, RefMut},
    mem::ManuallyDrop,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use driver::{Mode, Thread};
use engine::{Obj, WeakObj};
use event_loop::{Clock, EventLoop, Time};
pub use limits::{stop_at_limit, warn_of_limit};
pub use mail::Mail;
pub use main_loop::STACK_SIZE;
pub use notices::{Hearing, IN_BROWSERS_ORDER, News, post};
use protocol::{Diagnostic, Report};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};
pub use states::States;
pub use tab::Tab;
pub use tasks::{Label, Origin, Task, cancel};

use crate::html::GlobalScope;

pub struct Agent {
    pub tab: Arc<Tab>,
    pub thread: Thread<Mail>,
    /// How many scripts and callbacks are on the stack.
    pub script_depth: Cell<u32>,
    /// A worker has called `close()`.
    pub is_closing: Cell<bool>,
    /// How the user learns that the page may have changed.
    pub after_task: Cell<Option<fn()>>,
    pub network: Cell<crate::fetch::patience::Watch>,
    pub style_log: crate::animations::StyleLog,
    event_loop: RefCell<EventLoop<Task>>,
    budget: limits::Budget,
    random: RefCell<ChaCha8Rng>,
    states: States,
    /// Oldest first, so the top-level window or the worker's scope leads.
    globals: RefCell<Vec<Obj<GlobalScope>>>,
    discarded_globals: RefCell<Vec<WeakObj<GlobalScope>>>,
}

thread_local! {
    /// `Agent::run` empties it. With no destructor, each use is a plain load.
    static AGENT: ManuallyDrop<RefCell<Option<Rc<Agent>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

/// <https://tc39.es/ecma262/#surrounding-agent>
#[inline]
pub fn agent() -> Rc<Agent> {
    AGENT.with(|agent| agent.borrow().clone()).expect("script runs only inside Agent::run")
}

/// Counts native work, as the time that Chromium takes for it.
#[inline]
pub fn spend(time: Duration) {
    engine::charge(driver::work_in(time));
}

/// Counts a call that copies, encodes or decodes this many bytes.
#[inline]
pub fn spend_on_bytes(count: usize) {
    spend(Duration::from_nanos(200 + count as u64 / 2));
}

impl Agent {
    fn new(tab: Arc<Tab>, thread: Thread<Mail>) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(tab.job.seed);
        random.set_stream(tab.number_of(thread.id()).into());
        let mut event_loop = EventLoop::new(Box::new(tasks::ByPlan));
        event_loop.set_patience(tab.job.steering.settle.unwrap_or_default());
        Self {
            budget: limits::Budget::new(&tab),
            tab,
            thread,
            script_depth: Cell::new(0),
            is_closing: Cell::new(false),
            after_task: Cell::new(None),
            network: Cell::default(),
            style_log: Default::default(),
            event_loop: RefCell::new(event_loop),
            random: RefCell::new(random),
            states: States::default(),
            globals: RefCell::default(),
            discarded_globals: RefCell::default(),
        }
    }

    /// Not to be held across a call into script.
    #[inline]
    pub fn event_loop(&self) -> RefMut<'_, EventLoop<Task>> {
        self.event_loop.borrow_mut()
    }

    /// This thread's `T`, made on first use.
    #[inline]
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        self.states.get()
    }

    #[inline]
    pub fn now(&self) -> Time {
        self.thread.now()
    }

    /// The time, for a page that asks for it.
    #[inline]
    pub fn read_clock(&self) -> Time {
        if self.tab.driver.mode() == Mode::Virtual {
            spend(Duration::from_nanos(50));
        }
        // Libraries wrap the clock in a function of their own, so the callers count too.
        self.thread.read(|| {
            engine::Site::stack().take(3).fold(0, |place, site| place << 21 ^ u64::from(site.identity().1))
        })
    }

    /// A stretch of time as the page is told it.
    #[inline]
    pub fn as_shown(&self, elapsed: Duration) -> Duration {
        self.tab.job.steering.clock_factor.map_or(elapsed, |factor| elapsed.saturating_mul(factor))
    }

    /// Lets the other threads catch up. Call it before an effect that they or the user can see, and leave the effect
    /// out if there is no time: this thread has been stopped.
    #[inline]
    pub fn sync(&self) -> Option<Time> {
        let now = self.thread.sync();
        if self.thread.must_stop() {
            engine::halt();
        }
        (!engine::is_halted()).then_some(now)
    }

    pub fn diagnose(&self, diagnostic: Diagnostic) {
        if self.sync().is_some() && self.admit_output(diagnostic.size()) {
            self.report(diagnostic);
        }
    }

    /// The trace so far goes first, which tells its readers the diagnostic's thread and moment.
    fn report(&self, diagnostic: Diagnostic) {
        crate::recorder::flush();
        self.tab.embedder.report(Report::Diagnostic(diagnostic.into()));
    }

    /// Whether one buffer of this size may be kept outside the engine, whose heap limit does not see it.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        bytes <= self.tab.job.limits.memory_bytes() / 2
    }

    pub fn fill_random(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill_bytes(bytes);
    }

    /// The globals that have not been discarded, oldest first.
    pub fn globals(&self) -> Vec<Obj<GlobalScope>> {
        self.globals.borrow().clone()
    }

    /// The top-level window, or the worker's scope.
    pub fn principal_global(&self) -> Option<Obj<GlobalScope>> {
        self.globals.borrow().first().cloned()
    }

    /// Whether there is a frame, or a window has been discarded.
    #[inline]
    pub fn has_had_several_globals(&self) -> bool {
        self.globals.borrow().len() > 1 || !self.discarded_globals.borrow().is_empty()
    }

    pub fn add_global(&self, global: Obj<GlobalScope>) {
        self.globals.borrow_mut().push(global);
    }

    /// Drops the global's pending work and state. It then lives only while a page holds on to it.
    pub fn discard_global(&self, global: &Obj<GlobalScope>) {
        global.is_discarded.set(true);
        self.globals.borrow_mut().retain(|other| other != global);
        self.discarded_globals.borrow_mut().push(global.downgrade());
        let is_its =
            |task: &&event_loop::Task<Task>| task.payload.global == *global && !task.payload.outlives_global;
        let ids: Vec<_> =
            self.event_loop().pending().into_iter().filter(is_its).map(|task| task.id).collect();
        ids.into_iter().for_each(cancel);
        global.states.clear();
    }

    /// Lets go of every root, so that the runtime can be freed.
    fn release_roots(&self) {
        drop(self.event_loop.take());
        let discarded: Vec<_> = self.discarded_globals.take().iter().filter_map(WeakObj::upgrade).collect();
        self.globals.take().iter().chain(&discarded).for_each(|global| global.states.clear());
        self.states.clear();
        self.style_log.clear();
        self.budget.release();
    }
}
