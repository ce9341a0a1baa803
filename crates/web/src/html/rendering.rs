//! Frames. <https://html.spec.whatwg.org/#update-the-rendering>

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use engine::{Members, Obj, Result, This, Value};
use event_loop::{Time, last_vsync};

use super::{
    GlobalScope,
    loading::Loading,
    navigation::Navigable,
    scripting::{Callback, as_script},
    workers::WorkerScope,
};
use crate::{
    agent::{Label, Origin, Task, agent},
    animations,
    dom::events::{Event, EventTarget},
    recorder,
    timing::relative_time,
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
    /// Smooth scrolls and animations move on to the frame's time.
    Start,
    Autofocus,
    Resize,
    Scroll,
    MediaQueries,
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
    animations::start_frame(frame_time);
    perform_stage(&globals, Stage::Start)?;

    perform_stage(&globals, Stage::Autofocus)?;
    perform_stage(&globals, Stage::Resize)?;
    perform_stage(&globals, Stage::Scroll)?;
    perform_stage(&globals, Stage::MediaQueries)?;
    perform_stage(&globals, Stage::Events)?;
    animations::update_and_send_events()?;

    globals.iter().for_each(|global| run_animation_frame_callbacks(global, frame_time));

    animations::end_frame(&globals)?;
    perform_stage(&globals, Stage::Paint)?;
    crate::painting::paint();
    perform_stage(&globals, Stage::End)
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
        callback.invoke("requestAnimationFrame", &Value::UNDEFINED, &timestamp);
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
