//! The page of a test file.
//!
//! The project's own `vitest` package collects and runs the tests, as it does in a browser. The scripts in `page/` stand
//! in for the worker that usually hosts it, and the rest of this folder gives them what only the loop knows.

mod awaits;
mod host;
mod jsdom;
mod overtime;
mod owners;
mod scripts;
mod work;

use std::cell::Cell;

pub use awaits::note_await;
use engine::{Obj, Result};
use event_loop::{Patience, TaskSource};
pub use owners::Owner;
use protocol::{Report, testing::TestReport};
use url::Url;
pub use work::{Starter, start_task, starter_of};

use crate::{
    agent::{Task, agent},
    html::{GlobalScope, scripting::bundler::prepare_environment},
    recorder,
};

/// Where Vitest puts its DOM.
const DEFAULT_URL: &str = "http://localhost:3000/";
/// This ends only a test that has turned its timeout off, so it is far beyond what a test may mean to do.
const MOST_REPEATS: u64 = 100_000;

thread_local! {
    /// Spares every task of every other page the search for this module's state.
    static IS_ON: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread runs a test file.
#[inline]
pub fn is_on() -> bool {
    IS_ON.get()
}

/// Goes with the agent's other state, as the thread may run another job next.
#[derive(Default)]
struct Switch {
    is_done: Cell<bool>,
}

impl Drop for Switch {
    fn drop(&mut self) {
        IS_ON.set(false);
    }
}

/// Whether a test file has run to its end, so that what is still pending is of no interest.
pub fn is_done() -> bool {
    is_on() && agent().state::<Switch>().is_done.get()
}

/// `None` unless the target is a test file.
pub fn page_url() -> Option<Url> {
    agent().tab.job.test.as_ref()?.page_url.clone().or_else(|| DEFAULT_URL.parse().ok())
}

pub fn start(window: &Obj<GlobalScope>) -> Result<()> {
    let agent = agent();
    agent.state::<Switch>();
    IS_ON.set(true);
    engine::watch_awaits();
    jsdom::install()?;
    agent.event_loop().set_patience(Patience { repeats: MOST_REPEATS, ..Patience::default() });
    let run = || prepare_environment().and_then(|()| scripts::run(host::create()?));
    Task::new(window, "test file", run).queue(TaskSource::DomManipulation);
    Ok(())
}

/// Under Vitest, a window that has a listener for `error` deals with its own errors, and React relies on that. A timer is
/// Node's there, so what it throws is still uncaught.
pub fn leaves_errors_to_listeners(global: &GlobalScope) -> bool {
    is_on() && global.target.has_listener("error") && (agent().script_depth.get() > 1 || !work::is_in_timer())
}

/// Whether `getComputedStyle` gives this property of a `style` attribute as it was written, which `toHaveStyle` counts on.
/// jsdom resolves only colours, and happy-dom not even those.
pub fn keeps_as_written(property: &str) -> bool {
    let keeps_colours = || agent().tab.job.test.as_ref().is_some_and(|test| test.environment == "happy-dom");
    is_on() && (!property.ends_with("color") || keeps_colours())
}

fn report(report: TestReport) {
    let agent = agent();
    if agent.sync().is_some() {
        recorder::flush();
        agent.tab.embedder.report(Report::Test(report.into()));
    }
}
