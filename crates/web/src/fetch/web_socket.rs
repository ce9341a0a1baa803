//! <https://websockets.spec.whatwg.org/>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use bytes::Bytes;
use engine::{FromJs, IntoJs, New, Obj, Opt, Result, This, Thrown, Value, interface, native};
use event_loop::TaskSource;
use protocol::{Message, Part};
use url::Url;

use super::{
    Rules,
    header_list::is_token,
    transfer::{Address, Asked, Progress, Transfer},
};
use crate::{
    agent::{Label, Task, agent, spend_on_bytes},
    dom::events::{self, EVENT, EVENT_TARGET, Event, EventTarget, event_kind},
    file_api::Blob,
    html::{GlobalScope, messaging::MESSAGE_EVENT},
    webidl::{BufferSource, Clamped},
};

const CONNECTING: u16 = 0;
const OPEN: u16 = 1;
const CLOSING: u16 = 2;
const CLOSED: u16 = 3;

const NO_STATUS: u16 = 1005;
const ABNORMAL_CLOSURE: u16 = 1006;
const LONGEST_REASON: usize = 123;
const CLOSING_TIME: Duration = Duration::from_millis(1);

event_kind!(pub CLOSE_EVENT: "CloseEvent" extends EVENT { code: u16, reason: String, wasClean: bool });

struct WebSocket {
    target: EventTarget,
    global: Obj<GlobalScope>,
    url: Url,
    state: Cell<u16>,
    protocol: RefCell<String>,
    gives_blobs: Cell<bool>,
    /// What was sent too late. Everything else leaves at once.
    unsent: Cell<usize>,
    transfer: RefCell<Transfer>,
}

native!(WebSocket: WEB_SOCKET, base target, trace { global });

struct Protocols(Vec<String>);

impl FromJs for Protocols {
    fn from_js(value: &Value) -> Result<Self> {
        if value.is_object() { value.to().map(Self) } else { value.to().map(|name| Self(vec![name])) }
    }
}

fn construct(new: New<WebSocket>, text: String, Opt(protocols): Opt<Protocols>) -> Result<Obj<WebSocket>> {
    let (global, names) = (GlobalScope::current(), protocols.map(|list| list.0).unwrap_or_default());
    let invalid = |what: String| {
        Thrown::dom("SyntaxError", format!("Failed to construct 'WebSocket': {what} is invalid."))
    };
    let url = global
        .parse_url(&text)
        .filter(|url| matches!(url.scheme(), "ws" | "wss" | "http" | "https") && url.fragment().is_none());
    let mut url = url.ok_or_else(|| invalid(format!("The URL '{text}'")))?;
    let _ = url.set_scheme(&url.scheme().replace("http", "ws"));
    let mut seen = rustc_hash::FxHashSet::default();
    if let Some(name) = names.iter().find(|name| !is_token(name) || !seen.insert(*name)) {
        return Err(invalid(format!("The subprotocol '{name}'")));
    }
    let socket = new.create(WebSocket {
        target: EventTarget::default(),
        global: global.clone(),
        url: url.clone(),
        state: Cell::new(CONNECTING),
        protocol: RefCell::default(),
        gives_blobs: Cell::new(true),
        unsent: Cell::new(0),
        transfer: RefCell::default(),
    })?;
    let headers = names.into_iter().map(|name| ("sec-websocket-protocol".into(), name)).collect();
    let (asked, this) =
        (Asked::get("WebSocket", Address::new(url), headers, Rules::UNCHECKED), socket.clone());
    socket.transfer.replace(asked.send(&global, move |progress| receive(&this, progress)));
    Ok(socket)
}

fn receive(this: &Obj<WebSocket>, progress: Progress) -> Result<()> {
    match progress {
        Progress::Head(head) if head.status == 101 => {
            this.state.set(OPEN);
            this.protocol.replace(head.headers.get("sec-websocket-protocol").unwrap_or_default());
            events::fire(&this.upcast(), "open")
        }
        Progress::Message(Message { is_text, data }) => {
            spend_on_bytes(data.len());
            let data = match is_text {
                true => String::from_utf8_lossy(&data).into_owned().into_js()?,
                false if this.gives_blobs.get() => Obj::new(Blob::new(data, ""))?.into_value(),
                false => Value::new_array_buffer(&data, None)?,
            };
            let event = Event::trusted(&MESSAGE_EVENT, "message").with("data", data)?;
            event.with("origin", this.url.origin().ascii_serialization())?.fire_at(&this.upcast()).map(drop)
        }
        Progress::Closed { code, reason } => finish(this, code, reason),
        _ => finish(this, ABNORMAL_CLOSURE, String::new()),
    }
}

/// <https://websockets.spec.whatwg.org/#closeWebSocket>
fn finish(this: &Obj<WebSocket>, code: u16, reason: String) -> Result<()> {
    this.transfer.take().cancel();
    this.state.set(CLOSED);
    if code == ABNORMAL_CLOSURE {
        events::fire(&this.upcast(), "error")?;
    }
    let event = Event::trusted(&CLOSE_EVENT, "close").with("code", code)?.with("reason", reason)?;
    event.with("wasClean", code != ABNORMAL_CLOSURE)?.fire_at(&this.upcast()).map(drop)
}

fn send(this: This<WebSocket>, value: Value) -> Result<()> {
    let (is_text, data): (_, Bytes) = match value.downcast_ref::<Blob>() {
        Some(blob) => (false, blob.bytes.clone()),
        None if value.is_buffer_source() => (false, value.to::<BufferSource>()?.0.to_bytes().into()),
        None => (true, value.to::<String>()?.into()),
    };
    spend_on_bytes(data.len() + 10_000);
    match this.state.get() {
        CONNECTING => return Err(Thrown::dom("InvalidStateError", "Still in CONNECTING state.")),
        OPEN => this.transfer.borrow().send(Part::Sent(Message { is_text, data })),
        _ => this.unsent.update(|size| size + data.len()),
    }
    Ok(())
}

/// The server's half of the closing handshake is not waited for, and is taken to echo ours.
fn close(this: This<WebSocket>, Opt(code): Opt<Clamped>, Opt(reason): Opt<String>) -> Result<()> {
    let (code, reason) = (code.map(|code| code.0), reason.unwrap_or_default());
    if code.is_some_and(|code| code != 1000 && !(3000..5000).contains(&code)) {
        return Err(Thrown::dom(
            "InvalidAccessError",
            "The close code must be either 1000, or between 3000 and 4999.",
        ));
    }
    if reason.len() > LONGEST_REASON {
        return Err(Thrown::dom("SyntaxError", "The close reason must not be greater than 123 UTF-8 bytes."));
    }
    let (code, reason) = match this.state.get() {
        CONNECTING => (ABNORMAL_CLOSURE, String::new()),
        OPEN => (code.map_or(if reason.is_empty() { NO_STATUS } else { 1000 }, |code| code as u16), reason),
        _ => return Ok(()),
    };
    let (transfer, socket): (_, Obj<WebSocket>) = (this.transfer.take(), (*this).clone());
    if this.state.replace(CLOSING) == OPEN {
        transfer.send(Part::Closed { code, reason: reason.clone() });
    }
    transfer.cancel();
    let task = Task::new(&this.global, Label::detailed("WebSocket", &this.url), move || {
        finish(&socket, code, reason)
    });
    task.arrive_after(CLOSING_TIME, agent().tab.new_id(), TaskSource::Networking);
    Ok(())
}

interface!(pub WEB_SOCKET: "WebSocket" extends EVENT_TARGET, |members| {
    members.constructor(construct);
    for (name, state) in [("CONNECTING", CONNECTING), ("OPEN", OPEN), ("CLOSING", CLOSING), ("CLOSED", CLOSED)] {
        members.constant(name, state);
    }
    members.getter("url", |this: This<WebSocket>| this.url.to_string());
    members.getter("readyState", |this: This<WebSocket>| this.state.get());
    members.getter("bufferedAmount", |this: This<WebSocket>| this.unsent.get());
    members.getter("extensions", |_: This<WebSocket>| "");
    members.getter("protocol", |this: This<WebSocket>| this.protocol.borrow().clone());
    members.attribute(
        "binaryType",
        |this: This<WebSocket>| if this.gives_blobs.get() { "blob" } else { "arraybuffer" },
        |this: This<WebSocket>, kind: String| this.gives_blobs.update(|old| kind == "blob" || old && kind != "arraybuffer"),
    );
    members.method("send", send);
    members.method("close", close);
    events::define_handlers(members, &["onopen", "onerror", "onclose", "onmessage"]);
});
