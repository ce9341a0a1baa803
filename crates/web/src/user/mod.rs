//! The user, who does what the actions file says.
//!
//! A [`track`] takes its steps in turn. It looks for each one's [`target`], takes [`aim`], and then sends the [`strokes`] of the mouse
//! and the keyboard as input tasks, at the user's [`pace`].

mod aim;
mod pace;
mod search;
mod strokes;
mod target;
mod track;

use std::{cell::Cell, rc::Rc};

use driver::ThreadId;
use engine::{Obj, Result};
use event_loop::TaskSource;
use pace::Pause;
use protocol::{Action, Report};
use track::Track;

use crate::{
    agent::{Agent, Hearing, agent},
    dom::nodes::{Node, document_of},
    html::{GlobalScope, navigation::Navigable, visibility},
};

const TAB_SWITCH: &str = "tab switch";

struct User {
    /// Every step in this tab. It waits for those that have a time to be done by the other track.
    in_order: Rc<Track>,
    /// The `at` steps, by time.
    timed: Rc<Track>,
    /// The running task only looked at the page, so there is nothing new to see after it.
    only_looked: Cell<bool>,
    /// The latest step by which the user came from another tab.
    came_by: Cell<Option<usize>>,
}

impl Default for User {
    fn default() -> Self {
        let tab = agent().tab.clone();
        let steps = &tab.job.actions.steps;
        let is_idle =
            |&index: &usize| tab.job.steering.user_is_early && matches!(steps[index].action, Action::Wait(_));
        let here = (0..steps.len()).filter(|&index| steps[index].tab == tab.job.tab);
        let mut timed: Vec<_> = here.clone().filter(|&index| steps[index].at.is_some()).collect();
        timed.sort_by_key(|&index| steps[index].at);
        Self {
            in_order: Track::new(here.skip_while(is_idle).collect(), false),
            timed: Track::new(timed, true),
            only_looked: Cell::new(false),
            came_by: Cell::new(None),
        }
    }
}

fn user() -> Rc<User> {
    agent().state()
}

/// The tab has its first window.
pub fn arrive() {
    let agent = agent();
    if agent.tab.job.actions.steps.is_empty() {
        return;
    }
    agent.after_task.set(Some(after_task));
    let user = user();
    user.timed.start(Pause::NONE);
    if agent.tab.job.steering.user_is_early {
        user.in_order.start_early();
    }
}

/// The top-level window has fired `load`.
pub fn page_loaded() {
    if agent().after_task.get().is_some() {
        user().in_order.start(Pause::AfterLoad);
    }
}

/// The user has left another tab for this one.
pub fn hear_of_arrival(hearing: &mut Hearing, step: usize) {
    let Some(label) = hearing.tab.job.actions.steps.get(step).map(|step| track::label(TAB_SWITCH, step))
    else {
        return;
    };
    let way = (hearing.tab.new_id(), TaskSource::UserInteraction);
    hearing.mail(ThreadId(0), label, way, hearing.notice.mark, move || {
        let shown = visibility::show_tab();
        user().came_by.set(Some(step));
        user().in_order.resume();
        shown
    });
}

fn after_task() {
    let user = user();
    if !user.only_looked.take() {
        user.timed.page_has_run();
        user.in_order.page_has_run();
    }
}

/// The run is over, so what the user is still waiting for will not come.
pub fn give_up(agent: &Agent, was_cut_short: bool) {
    let user = user();
    for failure in [&user.timed, &user.in_order].into_iter().filter_map(|track| track.unmet(was_cut_short)) {
        agent.tab.embedder.report(Report::Diagnostic(failure.into()));
    }
}

/// The document that the user is looking at. A script's page is made only once the script has had its turn.
pub fn top_document() -> Result<Option<Obj<Node>>> {
    let has_document =
        |window: &Obj<GlobalScope>| window.document.borrow().is_some() || Navigable::has_loaded_once();
    Navigable::top()
        .map(|top| top.window())
        .filter(has_document)
        .map(|window| document_of(&window))
        .transpose()
}
