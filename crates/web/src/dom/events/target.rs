//! <https://dom.spec.whatwg.org/#interface-eventtarget>

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use engine::{Dictionary, Key, New, Obj, Object, Opt, Realm, Result, This, Thrown, Value, interface, native};

use super::{Event, dispatch::dispatch};
use crate::{
    dom::{
        abort::{AbortHandle, AbortSignal},
        nodes::{Node, body_of, with_tree},
    },
    html::{GlobalScope, Window, scripting::Callback},
    recorder,
};

/// <https://dom.spec.whatwg.org/#concept-event-listener>
#[derive(Clone)]
pub(super) struct Listener {
    /// Rises along the list, so a dispatch keeps its place while listeners come and go.
    pub serial: u64,
    pub callback: Callback,
    /// The callback's.
    pub global: Obj<GlobalScope>,
    pub options: Options,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub capture: bool,
    pub passive: bool,
    pub once: bool,
    /// It stands for an `on...` attribute.
    pub is_handler: bool,
}

pub(super) struct Entry {
    pub event_type: Key,
    pub listener: Listener,
    signal: Option<Box<Subscription>>,
}

struct Subscription {
    signal: Obj<AbortSignal>,
    handle: AbortHandle,
}

engine::trace!(Listener { callback, global });
engine::trace!(Entry { listener, signal });
engine::trace!(Subscription { signal });

#[derive(Default)]
pub struct EventTarget {
    pub(super) entries: RefCell<VecDeque<Entry>>,
    pub(super) last_serial: Cell<u64>,
}

native!(EventTarget: EVENT_TARGET, trace { entries });

impl EventTarget {
    pub(super) fn append(&self, event_type: Key, callback: Callback, options: Options) -> u64 {
        recorder::callback_kept(&callback.origin, Some(&event_type));
        crate::animations::listener_added(&event_type);
        self.last_serial.update(|serial| serial + 1);
        let listener =
            Listener { serial: self.last_serial.get(), global: global_of(&callback), callback, options };
        self.entries.borrow_mut().push_back(Entry { event_type, listener, signal: None });
        self.last_serial.get()
    }

    /// The serial number of the first listener for the type that passes the test.
    pub(super) fn find(&self, event_type: &Key, test: impl Fn(&Listener) -> bool) -> Option<u64> {
        let entries = self.entries.borrow();
        entries
            .iter()
            .find(|entry| entry.event_type == *event_type && test(&entry.listener))
            .map(|entry| entry.listener.serial)
    }

    pub fn has_capturing_listener(&self, event_type: &'static str) -> bool {
        self.find(&Key::literal(event_type), |listener| listener.options.capture).is_some()
    }

    /// One that may cancel the event.
    pub fn has_active_listener(&self, event_type: &'static str) -> bool {
        self.find(&Key::literal(event_type), |listener| !listener.options.passive).is_some()
    }

    pub fn captures(&self, event_type: &'static str) -> bool {
        self.next_listener(&Key::literal(event_type), true, 0).is_some()
    }

    /// The next listener of a dispatch that has got as far as `after`.
    #[inline]
    pub(super) fn next_listener(&self, event_type: &Key, capture: bool, after: u64) -> Option<Listener> {
        let entries = self.entries.borrow();
        // Most targets have so few listeners that a search for the place would only cost time.
        let start = if entries.len() > 8 {
            entries.partition_point(|entry| entry.listener.serial <= after)
        } else {
            0
        };
        let is_next = |entry: &&Entry| {
            entry.listener.serial > after
                && entry.event_type == *event_type
                && entry.listener.options.capture == capture
        };
        (start..entries.len()).map(|index| &entries[index]).find(is_next).map(|entry| entry.listener.clone())
    }

    pub(super) fn remove(&self, serial: u64) {
        let mut entries = self.entries.borrow_mut();
        let index = entries.binary_search_by_key(&serial, |entry| entry.listener.serial);
        let removed = index.ok().and_then(|index| entries.remove(index));
        drop(entries);
        removed.iter().for_each(|entry| recorder::callback_dropped(&entry.listener.callback.origin));
        if let Some(subscription) = removed.and_then(|entry| entry.signal) {
            subscription.signal.remove_algorithm(subscription.handle);
        }
    }

    pub fn has_listener(&self, event_type: &'static str) -> bool {
        self.find(&Key::literal(event_type), |_| true).is_some()
    }

    /// <https://html.spec.whatwg.org/#erase-all-event-listeners-and-handlers>
    pub fn remove_all_listeners(&self) {
        let serials: Vec<_> = self.entries.borrow().iter().map(|entry| entry.listener.serial).collect();
        serials.into_iter().for_each(|serial| self.remove(serial));
    }

    fn find_added(&self, event_type: &Key, callback: &Value, capture: bool) -> Option<u64> {
        self.find(event_type, |Listener { callback: other, options, .. }| {
            other.value == *callback && options.capture == capture && !options.is_handler
        })
    }
}

pub(super) fn global_of(callback: &Callback) -> Obj<GlobalScope> {
    Realm::of(&callback.value).global().downcast().unwrap_or_else(GlobalScope::current)
}

/// <https://dom.spec.whatwg.org/#default-passive-value>
fn is_passive_by_default(event_type: &Key, target: &Obj<EventTarget>) -> bool {
    let is_outermost = |node: Obj<Node>| {
        with_tree(|tree| {
            let document = tree.node_document(node.id);
            [Some(document), tree.first_element_child(document), body_of(tree, document)]
                .contains(&Some(node.id))
        })
    };
    ["touchstart", "touchmove", "wheel", "mousewheel"].iter().any(|name| event_type.is(name))
        && (target.downcast::<Window>().is_some() || target.downcast().is_some_and(is_outermost))
}

/// <https://dom.spec.whatwg.org/#concept-flatten-options>
fn flatten_capture(options: &Value) -> Result<bool> {
    if options.is_object() {
        Dictionary::new(options)?.get_or_default("capture")
    } else {
        Ok(options.is_truthy())
    }
}

/// <https://dom.spec.whatwg.org/#add-an-event-listener>
fn add_event_listener(
    this: This<EventTarget>,
    event_type: Key,
    callback: Option<Object>,
    Opt(given): Opt<Value>,
) -> Result<()> {
    let given = given.unwrap_or_default();
    let capture = flatten_capture(&given)?;
    let more = if given.is_object() { Dictionary::new(&given)? } else { Dictionary::default() };
    let options = Options {
        capture,
        once: more.get_or_default("once")?,
        passive: more.get("passive")?.unwrap_or_else(|| is_passive_by_default(&event_type, &this)),
        is_handler: false,
    };
    let signal: Option<Obj<AbortSignal>> = more.get("signal")?;
    let Some(Object(callback)) = callback else { return Ok(()) };
    if signal.as_ref().is_some_and(|signal| signal.reason().is_some())
        || this.find_added(&event_type, &callback, capture).is_some()
    {
        return Ok(());
    }
    crate::cssom_view::listener_added(&this, &event_type);
    let serial = this.append(event_type, Callback::new(callback), options);
    if let Some(signal) = signal {
        let handle = signal.add_algorithm((this.0.clone(), serial), |(target, serial), _| {
            target.remove(*serial);
            Ok(())
        })?;
        if let Some(entry) = this.entries.borrow_mut().back_mut() {
            entry.signal = Some(Box::new(Subscription { signal, handle }));
        }
    }
    Ok(())
}

fn remove_event_listener(
    this: This<EventTarget>,
    event_type: Key,
    callback: Option<Object>,
    Opt(given): Opt<Value>,
) -> Result<()> {
    let capture = flatten_capture(&given.unwrap_or_default())?;
    if let Some(serial) = callback.and_then(|callback| this.find_added(&event_type, &callback, capture)) {
        this.remove(serial);
    }
    Ok(())
}

fn dispatch_event(this: This<EventTarget>, event: Obj<Event>) -> Result<bool> {
    if event.is_dispatching.get() || !event.is_initialized.get() {
        let fault = if event.is_initialized.get() {
            "is already being dispatched"
        } else {
            "provided is uninitialized"
        };
        let message = format!("Failed to execute 'dispatchEvent' on 'EventTarget': The event {fault}.");
        return Err(Thrown::dom("InvalidStateError", message));
    }
    event.is_trusted.set(false);
    dispatch(&event, &this)
}

interface!(pub EVENT_TARGET: "EventTarget", |members| {
    members.constructor(|new: New<EventTarget>| new.create(EventTarget::default()));
    members.method("addEventListener", add_event_listener);
    members.method("removeEventListener", remove_event_listener);
    members.method("dispatchEvent", dispatch_event);
});
