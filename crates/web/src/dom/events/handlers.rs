//! The `on...` attributes. Each is a listener that keeps its place while its function changes.
//! <https://html.spec.whatwg.org/#event-handler-attributes>

use std::slice;

use engine::{JsString, Key, Members, Obj, Result, This, Value};

use super::{
    Event, EventTarget, content_handlers,
    target::{Options, global_of},
};
use crate::dom::nodes::Node;
use crate::html::{
    GlobalScope,
    navigation::BEFORE_UNLOAD_EVENT,
    scripting::{Callback, ERROR_EVENT, report_exception},
};

/// `names` are like `onabort`.
pub fn define_handlers(members: &mut Members, names: &[&'static str]) {
    for &name in names {
        members.attribute(
            name,
            move |this: This<EventTarget>| handler_of(&this, event_type_of(name)),
            move |this: This<EventTarget>, handler: Value| {
                crate::cssom_view::listener_added(&this, &Key::literal(event_type_of(name)));
                set_handler(&this, event_type_of(name), handler);
            },
        );
    }
}

/// <https://html.spec.whatwg.org/#event-handler-event-type>
pub(super) fn event_type_of(name: &'static str) -> &'static str {
    let mut prefixed = crate::animations::LEGACY_TYPES.into_iter().map(|(_, prefixed)| prefixed);
    prefixed.find(|prefixed| prefixed.eq_ignore_ascii_case(&name[2..])).unwrap_or(&name[2..])
}

pub fn handler_of(target: &Obj<EventTarget>, event_type: &'static str) -> Option<Value> {
    current(target, &Key::literal(event_type)).map(|handler| handler.value)
}

pub fn set_handler(target: &EventTarget, event_type: &'static str, handler: Value) {
    store(target, event_type, if handler.is_object() { handler } else { Value::NULL });
}

/// `handler` is an object, source text, or null to remove the listener.
pub(super) fn store(target: &EventTarget, event_type: &'static str, handler: Value) {
    let event_type = Key::literal(event_type);
    match target.find(&event_type, |listener| listener.options.is_handler) {
        Some(serial) if handler.is_null() => target.remove(serial),
        Some(serial) => replace(target, serial, Callback::new(handler)),
        None if handler.is_null() => {}
        None => {
            target.append(
                event_type,
                Callback::new(handler),
                Options { is_handler: true, ..Options::default() },
            );
        }
    }
}

fn replace(target: &EventTarget, serial: u64, callback: Callback) {
    if let Some(entry) = target.entries.borrow_mut().iter_mut().find(|entry| entry.listener.serial == serial)
    {
        if entry.listener.callback.origin.mark != callback.origin.mark {
            crate::recorder::callback_dropped(&entry.listener.callback.origin);
            crate::recorder::callback_kept(&callback.origin, Some(&entry.event_type));
        }
        (entry.listener.global, entry.listener.callback) = (global_of(&callback), callback);
    }
}

/// Compiles source text on first need. <https://html.spec.whatwg.org/#getting-the-current-value-of-the-event-handler>
fn current(target: &Obj<EventTarget>, event_type: &Key) -> Option<Callback> {
    let (serial, mut handler) = target.entries.borrow().iter().find_map(|entry| {
        let is_it = entry.event_type == *event_type && entry.listener.options.is_handler;
        is_it.then(|| (entry.listener.serial, entry.listener.callback.clone()))
    })?;
    if handler.value.is_string() {
        let global =
            target.downcast::<Node>().map_or_else(|| target.downcast(), |element| element.window())?;
        let _entered = global.realm.enter();
        let compiled = content_handlers::compile(
            target,
            &global,
            &event_type.to_text()?,
            &handler.value.to_text().ok()?,
        );
        handler.value = compiled.clone().unwrap_or(Value::NULL);
        replace(target, serial, handler.clone());
        compiled.map_err(|thrown| report_exception(&global, &thrown)).ok()?;
    }
    Some(handler).filter(|handler| handler.value.is_object())
}

/// <https://html.spec.whatwg.org/#the-event-handler-processing-algorithm>
pub(super) fn process(event: &Obj<Event>, target: &Obj<EventTarget>) {
    let event_type = event.event_type.borrow().clone();
    let Some(handler) = current(target, &event_type).filter(|handler| handler.value.is_function()) else {
        return;
    };
    if event.kind.inherits_from(&BEFORE_UNLOAD_EVENT) && event_type.is("beforeunload") {
        handler.invoke_with("event handler", |function| {
            let returned = function.call(target.as_value(), slice::from_ref(event.as_value()))?;
            let Some(message): Option<JsString> = returned.to()? else { return Ok(()) };
            event.prevent_default();
            if !event.get("returnValue")?.is_truthy() {
                event.set("returnValue", message.into_value());
            }
            Ok(())
        });
        return;
    }
    let is_global_error = event.kind.inherits_from(&ERROR_EVENT)
        && event_type.is("error")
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
