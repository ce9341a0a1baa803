//! <https://html.spec.whatwg.org/#the-messageevent-interface>

use engine::{IntoJs, JsString, Obj, Result, Value};
use protocol::trace;

use super::MessagePort;
use crate::{
    dom::events::{EVENT, Event, EventTarget, Field, event_kind},
    html::structured_data::{Deserialized, Serialized, Text},
    recorder,
};

/// `FrozenArray<MessagePort>`
struct Ports;

impl Field for Ports {
    fn convert(value: &Value) -> Result<Value> {
        value.to::<Vec<Obj<MessagePort>>>().into_js()?.freeze()
    }

    fn missing() -> Result<Value> {
        Value::new_array(0)?.freeze()
    }
}

event_kind!(pub MESSAGE_EVENT: "MessageEvent" extends EVENT {
    data: Option<Value>,
    lastEventId: JsString,
    origin: String,
    ports: Ports,
    source: Option<Obj<EventTarget>>,
}, |members| {
    MESSAGE_EVENT.define_legacy_init(members, "initMessageEvent", &["data", "origin", "lastEventId", "source", "ports"]);
});

/// Fires `message`, or `messageerror` if the data cannot be made in the current realm. `finish` adds the sender.
#[inline]
pub fn deliver<T: Text>(
    message: &Serialized<T>,
    target: &Obj<EventTarget>,
    finish: impl FnOnce(Event) -> Result<Event>,
) -> Result<()> {
    recorder::record(|| trace::Event::Received(message.posted));
    let event = match message.deserialize() {
        Ok(Deserialized { value, ports }) if ports.is_empty() => {
            Event::trusted(&MESSAGE_EVENT, "message").with("data", value)?
        }
        Ok(Deserialized { value, ports }) => Event::trusted(&MESSAGE_EVENT, "message")
            .with("data", value)?
            .with("ports", ports.into_js()?.freeze())?,
        Err(_) => Event::trusted(&MESSAGE_EVENT, "messageerror"),
    };
    finish(event)?.fire_at(target).map(drop)
}
