//! The `on...` attributes. Each is a listener that keeps its place while its function changes.
//! <https://html.spec.whatwg.org/#event-handler-attributes>

use std::slice;

use engine::{Key, Members, Obj, Result, This, Value};

use super::{Event, EventTarget, target::Options};
use crate::html::{
    GlobalScope,
    scripting::{Callback, ERROR_EVENT},
};

/// `names` are like `onabort`.
pub fn define_handlers(members: &mut Members, names: &[&'static str]) {
    for &name in names {
        members.attribute(
            name,
            move |this: This<EventTarget>| handler_of(&this, &name[2..]),
            move |this: This<EventTarget>, handler: Value| set_handler(&this, &name[2..], handler),
        );
    }
}

pub fn handler_of(target: &EventTarget, event_type: &'static str) -> Option<Value> {
    let (event_type, entries) = (Key::literal(event_type), target.entries.borrow());
    let entry =
        entries.iter().find(|entry| entry.event_type == event_type && entry.listener.options.is_handler);
    entry.map(|entry| entry.listener.callback.value.clone())
}

pub fn set_handler(target: &EventTarget, event_type: &'static str, handler: Value) {
    let event_type = Key::literal(event_type);
    match target.find(&event_type, |listener| listener.options.is_handler) {
        Some(serial) if handler.is_object() => {
            let mut entries = target.entries.borrow_mut();
            let entry = entries.iter_mut().find(|entry| entry.listener.serial == serial);
            entry.into_iter().for_each(|entry| entry.listener.callback = Callback::new(handler.clone()));
        }
        Some(serial) => target.remove(serial),
        None if handler.is_object() => {
            target.append(
                event_type,
                Callback::new(handler),
                Options { is_handler: true, ..Options::default() },
            );
        }
        None => {}
    }
}

/// <https://html.spec.whatwg.org/#the-event-handler-processing-algorithm>
pub(super) fn process(handler: &Callback, event: &Obj<Event>, target: &Obj<EventTarget>) {
    if !handler.value.is_function() {
        return;
    }
    let is_global_error = event.kind.inherits_from(&ERROR_EVENT)
        && event.event_type.borrow().is("error")
        && target.downcast::<GlobalScope>().is_some();
    let returned = handler.invoke_with("event handler", |function| {
        if !is_global_error {
            return function.call(target.as_value(), slice::from_ref(event.as_value()));
        }
        let arguments = ["message", "filename", "lineno", "colno", "error"].map(|name| event.get(name));
        function.call(target.as_value(), &arguments.into_iter().collect::<Result<Vec<_>>>()?)
    });
    // A global's `onerror` cancels by returning true, and every other handler by returning false.
    if returned.and_then(|value| value.as_bool()) == Some(is_global_error) {
        event.prevent_default();
    }
}
