//! Frames. <https://html.spec.whatwg.org/#update-the-rendering>

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use engine::{Members, Obj, Result, This, Value};
use event_loop::{Time, last_vsync};

use super::{GlobalScope, scripting::Callback};
use crate::{
    agent::{Origin, Task, agent},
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
    let Some(global) = agent.principal_global() else { return };
    agent.event_loop().request_frame(agent.now(), || {
        Task::new(&global, "frame", update_the_rendering).asked_for_at(&Origin::default()).planned()
    });
}

fn update_the_rendering() -> Result<()> {
    let agent = agent();
    let frame_time = last_vsync(agent.now());
    agent.globals().iter().for_each(|global| run_animation_frame_callbacks(global, frame_time));
    Ok(())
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
        state.callbacks.borrow_mut().insert(handle, callback);
        request_frame();
        handle
    });
    members.method("cancelAnimationFrame", |this: This<GlobalScope>, handle: u32| {
        this.state::<FrameCallbacks>().callbacks.borrow_mut().remove(&handle);
    });
}
