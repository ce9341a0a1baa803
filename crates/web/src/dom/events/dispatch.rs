//! <https://dom.spec.whatwg.org/#dispatching-events>

use std::{cell::RefCell, slice, time::Duration};

use engine::{Obj, Result, Thrown, Value};

use super::{EVENT, Event, EventTarget, event::Phase, handlers, target::Listener};
use crate::agent::{agent, spend};

const DISPATCH_OVERHEAD: Duration = Duration::from_nanos(400);

/// <https://dom.spec.whatwg.org/#window-current-event>
#[derive(Default)]
struct CurrentEvent(RefCell<Value>);

/// `window.event`
pub fn current_event() -> Value {
    agent().state::<CurrentEvent>().0.borrow().clone()
}

/// Fires a plain trusted event that does not bubble.
pub fn fire(target: &Obj<EventTarget>, event_type: &'static str) -> Result<()> {
    Event::trusted(&EVENT, event_type).fire_at(target).map(drop)
}

/// Returns whether no listener cancelled the event. <https://dom.spec.whatwg.org/#concept-event-dispatch>
pub(super) fn dispatch(event: &Obj<Event>, target: &Obj<EventTarget>) -> Result<bool> {
    spend(DISPATCH_OVERHEAD);
    let current = agent().state::<CurrentEvent>();
    let outer = current.0.replace(event.as_value().clone());
    event.is_dispatching.set(true);
    event.target.replace(Some(target.clone()));
    event.phase.set(Phase::AtTarget);
    invoke(event, target, true);
    invoke(event, target, false);
    event.phase.set(Phase::None);
    event.current_target.take();
    for flag in [&event.is_dispatching, &event.stops_propagation, &event.stops_immediately] {
        flag.set(false);
    }
    current.0.replace(outer);
    Ok(!event.is_canceled.get())
}

/// <https://dom.spec.whatwg.org/#concept-event-listener-invoke>
fn invoke(event: &Obj<Event>, target: &Obj<EventTarget>, capture: bool) {
    if event.stops_propagation.get() {
        return;
    }
    let (mut reached, last) = (0, target.last_serial.get());
    let next = |after| {
        target.next_listener(&event.event_type.borrow(), capture, after).filter(|next| next.serial <= last)
    };
    while let Some(Listener { serial, callback, options }) =
        next(reached).filter(|_| !event.stops_immediately.get())
    {
        reached = serial;
        if options.once {
            target.remove(serial);
        }
        event.current_target.replace(Some(target.clone()));
        event.in_passive_listener.set(options.passive);
        if options.is_handler {
            handlers::process(&callback, event, target);
        } else {
            callback.invoke_with("addEventListener", |listener| call_listener(listener, event, target));
        }
        event.in_passive_listener.set(false);
    }
}

/// <https://webidl.spec.whatwg.org/#call-a-user-objects-operation>
#[inline]
fn call_listener(listener: &Value, event: &Obj<Event>, target: &Obj<EventTarget>) -> Result<Value> {
    let arguments = slice::from_ref(event.as_value());
    if listener.is_function() {
        return listener.call(target.as_value(), arguments);
    }
    let method = listener.get("handleEvent")?;
    if method.is_function() {
        method.call(listener, arguments)
    } else {
        Err(Thrown::type_error("The provided callback is not callable."))
    }
}
