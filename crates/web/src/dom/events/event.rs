//! <https://dom.spec.whatwg.org/#interface-event>

use std::cell::{Cell, OnceCell, RefCell};

use engine::{Function, Interface, IntoJs, Key, Members, Native, Obj, PlatformObject, Result, This, Value};
use event_loop::Time;

use super::{
    EventKind, EventTarget,
    dispatch::{dispatch, dispatch_alone},
    event_kind,
    path::{self, Stop},
};
use crate::{agent::agent, dom::nodes::document_of, html::GlobalScope, timing::relative_time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    None,
    Capturing,
    AtTarget,
    Bubbling,
}

/// What a global keeps for its events.
#[derive(Default)]
pub struct GlobalEvents {
    /// <https://dom.spec.whatwg.org/#window-current-event>
    pub(super) current: RefCell<Value>,
    is_trusted_getter: OnceCell<Value>,
}

engine::trace!(GlobalEvents { current, is_trusted_getter });

/// An event of any interface. Those that inherit from `Event` keep their attributes in `fields`.
pub struct Event {
    pub kind: &'static EventKind,
    pub event_type: RefCell<Key>,
    pub bubbles: Cell<bool>,
    pub cancelable: Cell<bool>,
    pub composed: Cell<bool>,
    pub is_trusted: Cell<bool>,
    pub is_canceled: Cell<bool>,
    pub target: RefCell<Option<Obj<EventTarget>>>,
    pub(super) current_target: RefCell<Option<Obj<EventTarget>>>,
    /// Empty if the target is no node.
    pub(super) path: RefCell<Vec<Stop>>,
    pub(super) is_initialized: Cell<bool>,
    pub(super) phase: Cell<Phase>,
    pub(super) is_dispatching: Cell<bool>,
    pub(super) stops_propagation: Cell<bool>,
    pub(super) stops_immediately: Cell<bool>,
    pub(super) in_passive_listener: Cell<bool>,
    created: Time,
    fields: RefCell<Vec<(&'static str, Value)>>,
}

engine::trace!(Event { target, current_target, path, fields });

impl Native for Event {
    engine::parts!();
}

impl PlatformObject for Event {
    fn interface() -> &'static Interface {
        &EVENT.interface
    }
}

impl Event {
    #[inline]
    pub fn new(kind: &'static EventKind, event_type: Key) -> Self {
        Self {
            kind,
            event_type: RefCell::new(event_type),
            bubbles: Cell::new(false),
            cancelable: Cell::new(false),
            composed: Cell::new(false),
            is_trusted: Cell::new(false),
            is_canceled: Cell::new(false),
            target: RefCell::new(None),
            current_target: RefCell::new(None),
            path: RefCell::default(),
            is_initialized: Cell::new(true),
            phase: Cell::new(Phase::None),
            is_dispatching: Cell::new(false),
            stops_propagation: Cell::new(false),
            stops_immediately: Cell::new(false),
            in_passive_listener: Cell::new(false),
            created: agent().now(),
            fields: RefCell::default(),
        }
    }

    /// Starts an event of the browser's own: `Event::trusted(&KIND, "type").cancelable().with("name", value)?.fire_at(target)`.
    #[inline]
    pub fn trusted(kind: &'static EventKind, event_type: &'static str) -> Self {
        Self { is_trusted: Cell::new(true), ..Self::new(kind, Key::literal(event_type)) }
    }

    /// The same, for a type that a server has chosen.
    pub fn trusted_of_type(kind: &'static EventKind, event_type: &str) -> Result<Self> {
        Ok(Self { is_trusted: Cell::new(true), ..Self::new(kind, event_type.into_js()?.to()?) })
    }

    pub fn cancelable(self) -> Self {
        self.cancelable.set(true);
        self
    }

    #[inline]
    pub fn with(self, name: &'static str, value: impl IntoJs) -> Result<Self> {
        self.set(name, value.into_js()?);
        Ok(self)
    }

    /// Returns whether no listener cancelled it. <https://dom.spec.whatwg.org/#concept-event-fire>
    #[inline]
    pub fn fire_at(self, target: &Obj<EventTarget>) -> Result<bool> {
        dispatch(&self.into_object()?, target)
    }

    /// Fires it at a window, with the document as its target. <https://dom.spec.whatwg.org/#concept-event-dispatch>
    pub fn fire_with_target_override(self, window: &Obj<GlobalScope>) -> Result<()> {
        dispatch_alone(&self.into_object()?, &window.upcast(), &document_of(window)?.upcast())
    }

    #[inline]
    pub fn into_object(self) -> Result<Obj<Self>> {
        let interface = &self.kind.interface;
        Obj::with_interface(self, interface).and_then(Self::with_own_members)
    }

    #[inline]
    pub(super) fn with_own_members(event: Obj<Self>) -> Result<Obj<Self>> {
        let global = GlobalScope::current();
        let getter = match global.events.is_trusted_getter.get() {
            Some(getter) => getter,
            None => {
                let getter =
                    Function::new("get isTrusted", |this: This<Self>| this.is_trusted.get()).into_js()?;
                global.events.is_trusted_getter.get_or_init(|| getter)
            }
        };
        event.as_value().define_unforgeable_getter(&Key::literal("isTrusted"), getter.clone())?;
        Ok(event)
    }

    #[inline]
    pub(super) fn get_if_set(&self, name: &str) -> Option<Value> {
        self.fields.borrow().iter().find(|(other, _)| *other == name).map(|(_, value)| value.clone())
    }

    /// One of the members of the event's kind.
    #[inline]
    pub fn get(&self, name: &'static str) -> Result<Value> {
        if let Some(value) = self.get_if_set(name) {
            return Ok(value);
        }
        let value = self.kind.member(name).map_or(Ok(Value::UNDEFINED), |member| (member.missing)())?;
        self.set(name, value.clone());
        Ok(value)
    }

    #[inline]
    pub fn set(&self, name: &'static str, value: Value) {
        let mut fields = self.fields.borrow_mut();
        match fields.iter_mut().find(|(other, _)| *other == name) {
            Some(field) => field.1 = value,
            None => fields.push((name, value)),
        }
    }

    /// <https://dom.spec.whatwg.org/#set-the-canceled-flag>
    pub fn prevent_default(&self) {
        if self.cancelable.get() && !self.in_passive_listener.get() {
            self.is_canceled.set(true);
        }
    }

    /// Returns false, having done nothing, during a dispatch. <https://dom.spec.whatwg.org/#concept-event-initialize>
    pub(super) fn initialize(&self, event_type: Key, bubbles: bool, cancelable: bool) -> bool {
        if self.is_dispatching.get() {
            return false;
        }
        for flag in [&self.stops_propagation, &self.stops_immediately, &self.is_canceled, &self.is_trusted] {
            flag.set(false);
        }
        self.is_initialized.set(true);
        self.target.take();
        self.event_type.replace(event_type);
        self.bubbles.set(bubbles);
        self.cancelable.set(cancelable);
        true
    }
}

fn define(members: &mut Members) {
    EVENT.define(members);
    EVENT.define_legacy_init(members, "initEvent", &[]);
    let phases = [
        ("NONE", Phase::None),
        ("CAPTURING_PHASE", Phase::Capturing),
        ("AT_TARGET", Phase::AtTarget),
        ("BUBBLING_PHASE", Phase::Bubbling),
    ];
    for (name, phase) in phases {
        members.constant(name, phase as i32);
    }
    members.getter("type", |this: This<Event>| this.event_type.borrow().to_value());
    for name in ["target", "srcElement"] {
        members.getter(name, |this: This<Event>| this.target.borrow().clone());
    }
    members.getter("currentTarget", |this: This<Event>| this.current_target.borrow().clone());
    members.method("composedPath", |this: This<Event>| path::composed(&this));
    members.getter("eventPhase", |this: This<Event>| this.phase.get() as i32);
    members.getter("bubbles", |this: This<Event>| this.bubbles.get());
    members.getter("cancelable", |this: This<Event>| this.cancelable.get());
    members.getter("composed", |this: This<Event>| this.composed.get());
    members.getter("defaultPrevented", |this: This<Event>| this.is_canceled.get());
    members.getter("timeStamp", |this: This<Event>| relative_time(&GlobalScope::current(), this.created));
    members.method("preventDefault", |this: This<Event>| this.prevent_default());
    members.method("stopPropagation", |this: This<Event>| this.stops_propagation.set(true));
    members.method("stopImmediatePropagation", |this: This<Event>| {
        this.stops_propagation.set(true);
        this.stops_immediately.set(true);
    });
    members.attribute(
        "cancelBubble",
        |this: This<Event>| this.stops_propagation.get(),
        |this: This<Event>, stop: bool| this.stops_propagation.update(|stops| stops || stop),
    );
    members.attribute(
        "returnValue",
        |this: This<Event>| !this.is_canceled.get(),
        |this: This<Event>, keep: bool| {
            if !keep {
                this.prevent_default();
            }
        },
    );
}

pub static EVENT: EventKind = EventKind {
    interface: Interface::new("Event", None, define, &EVENT.interface),
    parent: None,
    members: &[],
};

event_kind!(pub CUSTOM_EVENT: "CustomEvent" extends EVENT { detail: Option<Value> }, |members| {
    CUSTOM_EVENT.define_legacy_init(members, "initCustomEvent", &["detail"]);
});
