//! <https://dom.spec.whatwg.org/#dispatching-events>

use std::{slice, time::Duration};

use dom::NodeId;
use engine::{Key, Obj, Result, Value};

use super::{
    EVENT, Event, EventTarget,
    event::Phase,
    handlers,
    path::{self, Stop},
    target::Listener,
};
use crate::{
    agent::spend,
    dom::nodes::{Node, with_tree, wrap},
    html::{GlobalScope, elements::steps, scripting::call_user_operation},
    ui_events::MOUSE_EVENT,
};

const DISPATCH_OVERHEAD: Duration = Duration::from_nanos(400);
const STOP_OVERHEAD: Duration = Duration::from_nanos(40);

/// Fires a plain trusted event that does not bubble.
pub fn fire(target: &Obj<EventTarget>, event_type: &'static str) -> Result<()> {
    Event::trusted(&EVENT, event_type).fire_at(target).map(drop)
}

/// Returns whether no listener cancelled the event. <https://dom.spec.whatwg.org/#concept-event-dispatch>
#[inline]
pub(super) fn dispatch(event: &Obj<Event>, target: &Obj<EventTarget>) -> Result<bool> {
    match target.downcast() {
        Some(node) => dispatch_in_tree(event, &node)?,
        None => dispatch_alone(event, target, target)?,
    }
    Ok(!event.is_canceled.get())
}

/// To a target that has no parent. Listeners see `shown` as the event's target.
pub(super) fn dispatch_alone(
    event: &Obj<Event>,
    target: &Obj<EventTarget>,
    shown: &Obj<EventTarget>,
) -> Result<()> {
    spend(DISPATCH_OVERHEAD);
    if let Some(related) = related_node(event) {
        event.set("relatedTarget", wrap(with_tree(|tree| tree.retarget(related.id, None)))?.into_value());
    }
    event.is_dispatching.set(true);
    event.target.replace(Some(shown.clone()));
    event.phase.set(Phase::AtTarget);
    invoke(event, target, true, false);
    invoke(event, target, false, false);
    end(event);
    Ok(())
}

fn related_node(event: &Event) -> Option<Obj<Node>> {
    event.get_if_set("relatedTarget")?.downcast()
}

fn end(event: &Event) {
    event.phase.set(Phase::None);
    event.current_target.take();
    for flag in [&event.is_dispatching, &event.stops_propagation, &event.stops_immediately] {
        flag.set(false);
    }
}

fn dispatch_in_tree(event: &Obj<Event>, target: &Obj<Node>) -> Result<()> {
    let path = path::build(event, target, related_node(event).map(|related| related.id))?;
    let length = path.len();
    spend(DISPATCH_OVERHEAD + STOP_OVERHEAD * length as u32);
    let activated = activation_target(event, &path);
    let outermost = path.iter().rfind(|stop| stop.is_at_target);
    let is_hidden = |node: &Obj<Node>| with_tree(|tree| tree.containing_shadow_root(node.id).is_some());
    let clears_targets =
        outermost.is_none_or(|stop| stop.in_shadow_tree || stop.related.as_ref().is_some_and(is_hidden));
    event.is_dispatching.set(true);
    event.path.replace(path);
    let mut outcome = activated.as_ref().map_or(Ok(()), |element| {
        steps::run(element.id, |steps| steps.pre_activate, |step, element| step(element))
    });
    (0..length).rev().for_each(|index| visit(event, index, true));
    (0..length).for_each(|index| visit(event, index, false));
    event.path.take();
    end(event);
    if clears_targets {
        event.target.take();
        if event.get_if_set("relatedTarget").is_some() {
            event.set("relatedTarget", Value::NULL);
        }
    }
    if let Some(element) = activated.filter(|_| outcome.is_ok()) {
        outcome = activate(event, element.id);
    }
    outcome
}

fn activation_target(event: &Event, path: &[Stop]) -> Option<Obj<Node>> {
    if !event.event_type.borrow().is("click") || !event.kind.inherits_from(&MOUSE_EVENT) {
        return None;
    }
    let reached = path.iter().filter(|stop| stop.is_at_target || event.bubbles.get());
    reached.filter_map(|stop| stop.current.downcast::<Node>()).find(|node| {
        with_tree(|tree| steps::steps_of(tree, node.id)).iter().any(|steps| steps.activate.is_some())
    })
}

fn activate(event: &Obj<Event>, element: NodeId) -> Result<()> {
    if event.is_canceled.get() {
        steps::run(element, |steps| steps.cancel_activation, |step, element| step(element))
    } else {
        steps::run(element, |steps| steps.activate, |step, element| step(element, event))
    }
}

fn visit(event: &Obj<Event>, index: usize, capture: bool) {
    let Some(stop) = event.path.borrow().get(index).cloned() else { return };
    event.phase.set(match (stop.is_at_target, capture) {
        (true, _) => Phase::AtTarget,
        (false, true) => Phase::Capturing,
        (false, false) if event.bubbles.get() => Phase::Bubbling,
        (false, false) => return,
    });
    if event.phase.get() == Phase::Bubbling && crate::html::forms::stops_at(event, &stop.current) {
        return event.stops_propagation.set(true);
    }
    event.target.replace(Some(stop.target));
    if let Some(related) = stop.related {
        event.set("relatedTarget", related.into_value());
    }
    invoke(event, &stop.current, capture, stop.in_shadow_tree);
}

/// <https://dom.spec.whatwg.org/#concept-event-listener-invoke>
fn invoke(event: &Obj<Event>, target: &Obj<EventTarget>, capture: bool, in_shadow_tree: bool) {
    let prefixed =
        crate::animations::legacy_type(event).filter(|(standard, _)| !target.has_listener(standard));
    let original = prefixed.map(|(_, prefixed)| event.event_type.replace(Key::literal(prefixed)));
    call_listeners(event, target, capture, in_shadow_tree);
    original.into_iter().for_each(|original| drop(event.event_type.replace(original)));
}

#[inline]
fn call_listeners(event: &Obj<Event>, target: &Obj<EventTarget>, capture: bool, in_shadow_tree: bool) {
    let (mut reached, last) = (0, target.last_serial.get());
    if last == 0 || event.stops_propagation.get() {
        return;
    }
    let next = |after| {
        target.next_listener(&event.event_type.borrow(), capture, after).filter(|next| next.serial <= last)
    };
    while reached < last
        && !event.stops_immediately.get()
        && let Some(Listener { serial, callback, global, options }) = next(reached)
    {
        reached = serial;
        if options.once {
            target.remove(serial);
        }
        if global.is_discarded.get() {
            continue;
        }
        event.current_target.replace(Some(target.clone()));
        event.in_passive_listener.set(options.passive);
        crate::recorder::dispatching(&event.event_type.borrow());
        let outer = (!in_shadow_tree).then(|| global.events.current.replace(event.as_value().clone()));
        if options.is_handler {
            handlers::process(event, target);
        } else {
            callback.invoke_with("addEventListener", |listener| {
                call_user_operation(
                    listener,
                    "handleEvent",
                    target.as_value(),
                    slice::from_ref(event.as_value()),
                )
            });
        }
        if let Some(outer) = outer {
            global.events.current.replace(outer);
        }
        event.in_passive_listener.set(false);
    }
}

/// `window.event`
pub fn current_event() -> Value {
    GlobalScope::current().events.current.borrow().clone()
}
