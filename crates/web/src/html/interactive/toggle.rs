//! <https://html.spec.whatwg.org/#the-toggleevent-interface>

use std::cell::Cell;

use engine::{JsString, Obj, Result};
use event_loop::{TaskId, TaskSource};

use crate::{
    agent::{self, Task},
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::Node,
    },
};

event_kind!(pub TOGGLE_EVENT: "ToggleEvent" extends EVENT { newState: JsString, oldState: JsString, source: Option<Obj<Node>> });

/// The queued task, and whether the element was open before it. <https://html.spec.whatwg.org/#toggle-task-tracker>
#[derive(Default)]
struct Tracker(Cell<Option<(TaskId, bool)>>);

engine::trace!(Tracker {});

fn event(name: &'static str, was_open: bool, is_open: bool, source: Option<Obj<Node>>) -> Result<Event> {
    let state = |is_open| if is_open { "open" } else { "closed" };
    Event::trusted(&TOGGLE_EVENT, name)
        .with("oldState", state(was_open))?
        .with("newState", state(is_open))?
        .with("source", source)
}

/// Returns whether to go on. Only opening can be cancelled.
pub fn fire_before_toggle(element: &Obj<Node>, opens: bool, source: Option<&Obj<Node>>) -> Result<bool> {
    let event = event("beforetoggle", !opens, opens, source.cloned())?;
    event.cancelable.set(opens);
    event.fire_at(&element.upcast())
}

/// Returns the state that the cancelled task started from.
pub fn cancel_toggle(element: &Node) -> Option<bool> {
    let (task, was_open) = element.existing_state::<Tracker>()?.0.take()?;
    agent::cancel(task);
    Some(was_open)
}

/// Takes the place of a toggle that has not fired yet.
pub fn queue_toggle(element: &Obj<Node>, is_open: bool, source: Option<&Obj<Node>>) {
    let was_open = cancel_toggle(element).unwrap_or(!is_open);
    let (target, source) = (element.clone(), source.cloned());
    let task = Task::new(&element.global(), "toggle", move || {
        target.state::<Tracker>().0.take();
        event("toggle", was_open, is_open, source)?.fire_at(&target.upcast()).map(drop)
    });
    element.state::<Tracker>().0.set(Some((task.queue(TaskSource::DomManipulation), was_open)));
}
