//! Frames. <https://html.spec.whatwg.org/#update-the-rendering>

mod changes;
pub mod observations;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use engine::{Members, Obj, Result, This, Value};
use event_loop::{Time, last_vsync};
use protocol::labels;

use super::{
    GlobalScope, focus,
    loading::{Loading, lazy_loading},
    navigation::Navigable,
    scripting::{Callback, as_script},
    workers::WorkerScope,
};
use crate::{
    agent::{Label, Origin, Task, agent},
    animations,
    cssom_view::{self, scrolling, viewport},
    dom::events::{Event, EventTarget},
    intersection_observer, recorder, resize_observer,
    timing::relative_time,
    ui_events::mouse,
};

pub use changes::{
    Measure, end_turn, is_watching, mark, page_has_scrolled, page_may_have_changed, request_layout,
    take_cause, viewport_has_changed, watch_for_changes,
};

/// <https://html.spec.whatwg.org/#list-of-animation-frame-callbacks>
#[derive(Default)]
struct FrameCallbacks {
    last_handle: Cell<u32>,
    callbacks: RefCell<BTreeMap<u32, Callback>>,
}

/// Asks for the rendering to be updated at the display's next refresh.
pub fn request_frame() {
    let agent = agent();
    let Some(global) = agent.principal_global().filter(|_| !agent.event_loop().is_hidden()) else { return };
    agent.event_loop().request_frame(agent.now(), || {
        Task::new(&global, "frame", update_the_rendering).asked_for_at(&Origin::default()).planned()
    });
}

/// Asks for a frame after a time, in place of any that was planned before. The function says what it is for.
pub fn plan_frame(plan: Option<(Time, impl FnOnce() -> String)>) {
    let agent = agent();
    let Some(global) = agent.principal_global().filter(|_| !agent.event_loop().is_hidden()) else { return };
    let task =
        |purpose| Task::new(&global, Label::detailed("frame", purpose), update_the_rendering).planned();
    agent.event_loop().plan_frame(agent.now(), plan.map(|(time, purpose)| (time, || task(purpose()))));
}

/// The steps of a frame at which work can be left to be done, in order.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Before any of the standard's steps.
    Start,
    Autofocus,
    /// Events that Chromium sends with a frame, before its callbacks.
    Events,
    /// Style and layout are final, and the observers have seen them.
    Paint,
    End,
}

type Work = Box<dyn FnOnce() -> Result<()>>;

#[derive(Default)]
struct FrameWork([RefCell<Vec<Work>>; Stage::End as usize + 1]);

pub fn at_next_frame(global: &GlobalScope, stage: Stage, work: impl FnOnce() -> Result<()> + 'static) {
    global.state::<FrameWork>().0[stage as usize].borrow_mut().push(Box::new(work));
    request_frame();
}

pub fn fire_in_next_frame(global: &GlobalScope, target: Obj<EventTarget>, event: Event) {
    at_next_frame(global, Stage::Events, move || event.fire_at(&target).map(drop));
}

fn perform_stage(globals: &[Obj<GlobalScope>], stage: Stage) -> Result<()> {
    globals.iter().try_for_each(|global| {
        let Some(work) = global.states.existing::<FrameWork>() else { return Ok(()) };
        let _entered = global.realm.enter();
        work.0[stage as usize].take().into_iter().try_for_each(|work| work())
    })
}

fn update_the_rendering() -> Result<()> {
    let agent = agent();
    let frame_time = last_vsync(agent.now());
    if let Some(worker) = agent.principal_global().filter(|global| global.downcast::<WorkerScope>().is_some())
    {
        // In a worker, Chromium runs no microtasks between the callbacks.
        as_script(|| run_animation_frame_callbacks(&worker, frame_time));
        return Ok(());
    }
    let mut globals: Vec<_> = Navigable::all().iter().map(|navigable| navigable.window()).collect();
    globals.retain(|window| Loading::in_window(window).is_none_or(|loading| !loading.holds_back_frame()));
    animations::set_clock(frame_time);
    focus::fixup::before_frame();
    changes::before_layout(|| {
        let had_events = send_events(&globals)? || animations::has_queued_events();
        // Chromium decides now which documents have callbacks to run. So one that is requested from an animation's
        // event, such as `transitionend`, waits for the next frame unless this one had other work.
        let busy: Vec<_> = globals.iter().filter(|global| had_events || has_callbacks(global)).collect();
        animations::update_and_send_events()?;
        busy.into_iter().for_each(|global| run_animation_frame_callbacks(global, frame_time));
        resize_observer::deliver(&globals).map(|()| animations::update_style(&globals))
    })?;
    animations::end_frame()?;
    observe_layout(&globals)?;
    perform_stage(&globals, Stage::Paint)?;
    crate::painting::paint();
    perform_stage(&globals, Stage::End)
}

/// The steps before animations. Each is done for all documents before the next. Returns whether any had work.
fn send_events(windows: &[Obj<GlobalScope>]) -> Result<bool> {
    mouse::follow_page()?;
    windows.iter().for_each(|window| scrolling::advance_smooth_scrolls(window));
    perform_stage(windows, Stage::Start)?;
    perform_stage(windows, Stage::Autofocus)?;
    let resized = windows.iter().map(viewport::run_resize_steps).collect::<Result<Vec<_>>>()?;
    let mut had_work = resized.iter().any(Option::is_some);
    for window in windows {
        had_work |= scrolling::run_scroll_steps(window)?;
        had_work |= !window.state::<FrameWork>().0[Stage::Events as usize].borrow().is_empty();
    }
    for (window, cause) in windows.iter().zip(resized) {
        cause.map_or(Ok(()), |cause| cssom_view::report_media_changes(window, cause))?;
    }
    perform_stage(windows, Stage::Events).map(|()| had_work)
}

fn has_callbacks(global: &GlobalScope) -> bool {
    global.states.existing::<FrameCallbacks>().is_some_and(|state| !state.callbacks.borrow().is_empty())
}

/// The steps that look at the frame's final layout. Each lays out only if it has something to look for.
fn observe_layout(windows: &[Obj<GlobalScope>]) -> Result<()> {
    let change = take_cause(Measure::Positions);
    if windows
        .iter()
        .any(|window| resize_observer::is_in_use(window) || intersection_observer::is_in_use(window))
    {
        watch_for_changes();
        // An endless one would have every frame of the run laid out, and seldom moves what is observed.
        if animations::is_heading_for_an_end() {
            changes::animations_are_moving();
        }
    }
    focus::fixup::after_frame();
    for window in windows {
        viewport::check_after_layout(window);
        scrolling::check_after_layout(window);
        intersection_observer::update_observations(window, change.unwrap_or_default())?;
        lazy_loading::resume_those_near(window);
    }
    mouse::check_after_layout(change.is_some() || animations::has_moved_on())
}

/// <https://html.spec.whatwg.org/#run-the-animation-frame-callbacks>
fn run_animation_frame_callbacks(global: &Obj<GlobalScope>, frame_time: Time) {
    let Some(state) = global.states.existing::<FrameCallbacks>() else { return };
    let (last, timestamp) = (state.last_handle.get(), [relative_time(global, frame_time).into()]);
    let next = || {
        state
            .callbacks
            .borrow_mut()
            .first_entry()
            .filter(|entry| *entry.key() <= last)
            .map(|entry| entry.remove())
    };
    while let Some(callback) = next().filter(|_| !global.is_discarded.get()) {
        callback.invoke(labels::ANIMATION_FRAME, &Value::UNDEFINED, &timestamp);
        end_turn();
    }
}

pub(super) fn define(members: &mut Members) {
    members.method("requestAnimationFrame", |this: This<GlobalScope>, callback: Callback| {
        let state = this.state::<FrameCallbacks>();
        let handle = state.last_handle.get().wrapping_add(1);
        state.last_handle.set(handle);
        recorder::callback_kept(&callback.origin, None);
        state.callbacks.borrow_mut().insert(handle, callback);
        request_frame();
        handle
    });
    members.method("cancelAnimationFrame", |this: This<GlobalScope>, handle: u32| {
        let cancelled = this.state::<FrameCallbacks>().callbacks.borrow_mut().remove(&handle);
        cancelled.iter().for_each(|callback| recorder::callback_dropped(&callback.origin));
    });
}
