//! What the threads of one run share.

use std::{
    any::{Any, TypeId},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use driver::{Driver, Mode, ThreadId};
use parking_lot::Mutex;
use protocol::{Clock, Embedder, Job, Report};
use rustc_hash::FxHashMap;

use super::{Agent, Mail, pending};
use crate::html::{self, scripting::CodeCache};

/// One run of a page, with its workers.
pub struct Tab {
    pub(crate) job: Job,
    pub(crate) embedder: Arc<dyn Embedder>,
    pub(crate) code_cache: Option<Arc<CodeCache>>,
    pub(crate) driver: Arc<Driver<Mail>>,
    states: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    ids: AtomicU64,
}

impl Tab {
    /// Filling a cache takes time, so it pays only if further runs will share it.
    pub fn new(job: Job, embedder: Arc<dyn Embedder>, code_cache: Option<Arc<CodeCache>>) -> Arc<Self> {
        let mode = if job.clock == Clock::Real { Mode::Real } else { Mode::Virtual };
        let driver = Driver::new(mode, job.end());
        // No two tabs use one id.
        let ids = AtomicU64::new(((job.tab as u64) << 48) + 1);
        Arc::new(Self { job, embedder, code_cache, driver, states: Mutex::default(), ids })
    }

    /// Runs the page on this thread, which needs a stack of [`STACK_SIZE`](crate::STACK_SIZE).
    /// [`Report::Finished`] comes before the page is freed, so an embedder need not wait for that.
    pub fn run(self: &Arc<Self>) {
        if self.has_company() {
            self.join_the_others();
        }
        let thread = self.driver.first_thread(engine::work);
        Agent::run(self.clone(), thread, "page".into(), html::open_target, |agent| {
            let end = self.job.end().min(agent.now());
            self.driver.stop();
            html::workers::join_all(self);
            pending::report(agent, end);
            crate::recorder::report_fit(self);
            self.job
                .snapshot
                .inspect(|&kind| self.embedder.report(Report::Snapshot(html::take_snapshot(kind))));
            self.embedder.report(Report::Finished { page_time_ms: end.as_millis(), work: engine::work() });
        });
    }

    /// Ends the run from another thread.
    pub fn stop(&self) {
        self.driver.stop();
    }

    /// Among the threads of all tabs.
    pub(crate) fn number_of(&self, thread: ThreadId) -> u32 {
        self.job.tab as u32 * protocol::trace::THREADS_PER_TAB + thread.0
    }

    /// The tab's `T`, made on first use.
    pub(crate) fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let state =
            self.states.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        state.downcast().expect("a state is filed under its type")
    }

    /// Names a port, a worker or a channel of arrivals. Never 0.
    pub(crate) fn new_id(&self) -> u64 {
        self.ids.fetch_add(1, Ordering::Relaxed)
    }

    /// Whether work that has repeated for long stops keeping the run alive.
    pub(crate) fn gives_up_on_endless_work(&self) -> bool {
        self.job.clock == Clock::Virtual && self.job.until.is_none()
    }
}
