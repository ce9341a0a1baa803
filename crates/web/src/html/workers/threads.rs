//! The operating system's threads behind a tab's workers.

use std::time::Duration;

use driver::ThreadId;
use parking_lot::Mutex;

use super::scope::{self, Launch};
use crate::{
    PageThread,
    agent::{Agent, Tab, agent, stop_at_limit},
};

/// What Chromium takes to start a thread and make its realm.
const START_UP: Duration = Duration::from_millis(8);
const MOST_WORKERS: usize = 256;

#[derive(Default)]
struct Threads(Mutex<Vec<PageThread>>);

/// `None` if the run has hit a limit instead.
pub(super) fn spawn(launch: Launch) -> Option<ThreadId> {
    let agent = agent();
    agent.sync()?;
    if agent.tab.driver.thread_count() > MOST_WORKERS {
        stop_at_limit(format!("more than {MOST_WORKERS} workers are running at once"));
        return None;
    }
    let (tab, thread) = (agent.tab.clone(), agent.thread.spawn(START_UP));
    let id = thread.id();
    crate::recorder::flush();
    let run = move || {
        Agent::run(tab, thread, launch.owner.title.to_string(), || scope::start(launch), |_| scope::finish())
    };
    let spawned = PageThread::spawn("worker", run);
    let handle =
        spawned.map_err(|error| stop_at_limit(format!("cannot start a worker's thread: {error}"))).ok()?;
    let threads = agent.tab.state::<Threads>();
    let mut handles = threads.0.lock();
    handles.extract_if(.., |handle| handle.is_finished()).for_each(PageThread::join);
    handles.push(handle);
    Some(id)
}

/// Call it once the run is over.
pub fn join_all(tab: &Tab) {
    let threads = tab.state::<Threads>();
    let next = || threads.0.lock().pop();
    while let Some(handle) = next() {
        handle.join();
    }
}
