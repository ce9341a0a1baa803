//! When the user gets to see the page, and the pictures of that. Nothing here changes a run.
//!
//! The loop has a frame only if something waits for one. A browser also paints after every change, so this notes such
//! a frame between two tasks, at the first refresh of the display that follows a task.

mod pictures;
mod stage;

use std::cell::{Cell, RefCell};

use event_loop::{FRAME_INTERVAL, Time, last_vsync};
use protocol::Painting;
pub use stage::note_changes;

use crate::{
    agent::{Agent, agent},
    animations::Moment,
    html::{loading::Loading, navigation::Navigable},
    recorder::rendering as trace,
};

thread_local! {
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
struct Display {
    /// When a frame would show what the tasks since the last one have done.
    due: Cell<Option<Time>>,
    /// The run was stopped in the middle of a task.
    is_frozen: Cell<bool>,
    pictures: RefCell<pictures::Pictures>,
}

/// Call it before the thread's first task.
pub fn start(agent: &Agent) {
    IS_WATCHED.set(agent.tab.job.painting != Painting::default() && agent.thread.id().0 == 0);
}

#[inline]
fn when_watched(act: impl FnOnce(&Agent, &Display)) {
    if IS_WATCHED.get() {
        let agent = agent();
        engine::uncharged(|| act(&agent, &agent.state::<Display>()));
    }
}

impl Display {
    /// Shows the frames that were due while the thread slept, unless the loop has one coming.
    fn catch_up(&self, agent: &Agent, now: Time) {
        while let Some(due) =
            self.due.get().filter(|&due| due <= now && !agent.event_loop().has_requested_frame())
        {
            agent.under_watchdog(|| self.show(agent, due, false));
        }
    }

    fn show(&self, agent: &Agent, time: Time, is_last: bool) {
        self.due.set(None);
        let Some(window) = Navigable::top().map(|top| top.window()) else { return };
        let is_blocked = Loading::in_window(&window).is_some_and(|loading| loading.is_render_blocked());
        if !is_blocked && (is_last || !agent.event_loop().is_hidden()) {
            let _entered = window.realm.enter();
            trace::backdated(time, || self.pictures.borrow_mut().frame(agent, time, is_last));
            trace::frame_shown();
            // An animation has a picture at each refresh, though the loop has no frame.
            let goes_on = !is_last && Moment::at(time).is_moving() && self.pictures.borrow().has_room(agent);
            self.due.set(goes_on.then(|| last_vsync(time) + FRAME_INTERVAL));
        }
    }
}

#[inline]
pub fn task_ended(started: Time) {
    when_watched(|agent, display| {
        display.is_frozen.set(engine::is_halted());
        let due = display.due.get().unwrap_or(last_vsync(started) + FRAME_INTERVAL);
        display.due.set(Some(due.max(agent.now())));
    });
}

#[inline]
pub fn between_tasks(now: Time) {
    when_watched(|agent, display| display.catch_up(agent, now));
}

/// The last step of a frame that the page asked for.
pub fn paint() {
    when_watched(|agent, display| {
        if !engine::is_halted() {
            display.show(agent, agent.now(), false);
        }
    });
}

/// The run is over. What a task that never ended has changed is not painted.
pub fn finish() {
    when_watched(|agent, display| {
        let end = agent.tab.job.end().min(agent.now());
        if !display.is_frozen.get() {
            display.catch_up(agent, end);
            let time = display.due.get().unwrap_or(end).max(end).min(agent.tab.job.end());
            agent.under_watchdog(|| display.show(agent, time, true));
        }
        agent.under_watchdog(|| display.pictures.borrow_mut().finish(agent, end));
    });
    IS_WATCHED.set(false);
}
