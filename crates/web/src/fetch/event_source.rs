//! <https://html.spec.whatwg.org/#server-sent-events>

use std::{
    cell::{Cell, RefCell},
    mem::take,
    time::Duration,
};

use engine::{Dictionary, New, Obj, Result, This, Thrown, interface, native};
use event_loop::{TaskId, TaskSource};
use url::Url;

use super::{
    Rules,
    transfer::{Address, Asked, Progress, Transfer},
};
use crate::{
    agent::{self, Label, Task, spend_on_bytes},
    dom::events::{self, EVENT_TARGET, Event, EventTarget},
    html::{GlobalScope, messaging::MESSAGE_EVENT},
};

const CONNECTING: u16 = 0;
const OPEN: u16 = 1;
const CLOSED: u16 = 2;

/// Chromium's.
const RECONNECTION_TIME: Duration = Duration::from_secs(3);

/// <https://html.spec.whatwg.org/#event-stream-interpretation>
#[derive(Default)]
struct Parser {
    line: Vec<u8>,
    follows_carriage_return: bool,
    is_past_first_line: bool,
    kind: String,
    data: String,
    id: String,
    /// These two outlast a connection.
    last_id: String,
    retry: Option<Duration>,
}

impl Parser {
    /// Returns the type and data of the event that this byte completes.
    fn feed(&mut self, byte: u8) -> Option<(String, String)> {
        match (byte, std::mem::replace(&mut self.follows_carriage_return, byte == b'\r')) {
            (b'\n', true) => {}
            (b'\r' | b'\n', _) => return self.end_line(),
            _ => self.line.push(byte),
        }
        None
    }

    fn end_line(&mut self) -> Option<(String, String)> {
        let text = String::from_utf8_lossy(&take(&mut self.line)).into_owned();
        let is_first = !std::mem::replace(&mut self.is_past_first_line, true);
        let line = text.strip_prefix('\u{feff}').filter(|_| is_first).unwrap_or(&text);
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        match (field, value.strip_prefix(' ').unwrap_or(value)) {
            _ if line.is_empty() => {
                let (kind, mut data) = (take(&mut self.kind), take(&mut self.data));
                self.last_id.clone_from(&self.id);
                return data.pop().map(|_| (if kind.is_empty() { "message".into() } else { kind }, data));
            }
            ("event", kind) => self.kind = kind.into(),
            ("data", data) => self.data.extend([data, "\n"]),
            ("id", id) if !id.contains('\0') => self.id = id.into(),
            ("retry", ms) if !ms.starts_with('+') => {
                self.retry = ms.parse().ok().map(|ms: u32| Duration::from_millis(ms.into())).or(self.retry)
            }
            _ => {}
        }
        None
    }
}

struct EventSource {
    target: EventTarget,
    global: Obj<GlobalScope>,
    url: Url,
    with_credentials: bool,
    state: Cell<u16>,
    /// Of the URL that redirects led to.
    origin: RefCell<String>,
    parser: RefCell<Parser>,
    transfer: RefCell<Transfer>,
    timer: Cell<Option<TaskId>>,
}

native!(EventSource: EVENT_SOURCE, base target, trace { global });

fn construct(new: New<EventSource>, text: String, init: Dictionary) -> Result<Obj<EventSource>> {
    let (with_credentials, global) = (init.get_or_default("withCredentials")?, GlobalScope::current());
    let invalid =
        || Thrown::dom("SyntaxError", format!("Cannot open an EventSource to '{text}'. The URL is invalid."));
    let source = new.create(EventSource {
        target: EventTarget::default(),
        url: global.parse_url(&text).ok_or_else(invalid)?,
        global,
        with_credentials,
        state: Cell::new(CONNECTING),
        origin: RefCell::default(),
        parser: RefCell::default(),
        transfer: RefCell::default(),
        timer: Cell::new(None),
    })?;
    connect(&source);
    Ok(source)
}

fn connect(this: &Obj<EventSource>) {
    let Parser { last_id, retry, .. } = this.parser.take();
    let id =
        (!last_id.is_empty()).then(|| ("last-event-id".into(), last_id.bytes().map(char::from).collect()));
    let headers = id.into_iter().chain([("accept".into(), "text/event-stream".into())]).collect();
    this.parser.replace(Parser { id: last_id.clone(), last_id, retry, ..Parser::default() });
    let (address, source) = (Address::new(this.url.clone()), this.clone());
    let asked = Asked::get("EventSource", address, headers, Rules::cors(this.with_credentials));
    this.transfer.replace(asked.send(&this.global, move |progress| receive(&source, progress)));
}

fn close(this: &EventSource) {
    this.state.set(CLOSED);
    this.transfer.take().cancel();
    this.timer.take().into_iter().for_each(agent::cancel);
}

fn dispatch_events(this: &Obj<EventSource>, chunk: &[u8]) -> Result<()> {
    spend_on_bytes(chunk.len());
    for &byte in chunk.iter().take_while(|_| this.state.get() == OPEN) {
        let Some((kind, data)) = this.parser.borrow_mut().feed(byte) else { continue };
        let (id, origin) = (this.parser.borrow().last_id.clone(), this.origin.borrow().clone());
        let event = Event::trusted_of_type(&MESSAGE_EVENT, &kind)?.with("data", data)?;
        event.with("lastEventId", id)?.with("origin", origin)?.fire_at(&this.upcast())?;
    }
    Ok(())
}

fn receive(this: &Obj<EventSource>, progress: Progress) -> Result<()> {
    match progress {
        Progress::Head(head)
            if head.status == 200
                && head.headers.mime_type().is_some_and(|mime| mime.matches("text", "event-stream")) =>
        {
            this.state.set(OPEN);
            this.origin.replace(head.url.origin().ascii_serialization());
            return events::fire(&this.upcast(), "open");
        }
        Progress::Chunk(chunk) => return dispatch_events(this, &chunk),
        // A connection that was never made is not tried again, which the standard allows where that is futile.
        Progress::End | Progress::Failed(_) if this.state.get() == OPEN => {
            this.state.set(CONNECTING);
            let (source, delay) = (this.clone(), this.parser.borrow().retry.unwrap_or(RECONNECTION_TIME));
            let label = Label::detailed("EventSource reconnection", &this.url);
            let task = Task::new(&this.global, label, move || {
                connect(&source);
                Ok(())
            });
            this.timer.set(Some(task.queue_after(delay, TaskSource::Networking)));
        }
        _ => close(this),
    }
    events::fire(&this.upcast(), "error")
}

interface!(pub EVENT_SOURCE: "EventSource" extends EVENT_TARGET, |members| {
    members.constructor(construct);
    for (name, state) in [("CONNECTING", CONNECTING), ("OPEN", OPEN), ("CLOSED", CLOSED)] {
        members.constant(name, state);
    }
    members.getter("url", |this: This<EventSource>| this.url.to_string());
    members.getter("withCredentials", |this: This<EventSource>| this.with_credentials);
    members.getter("readyState", |this: This<EventSource>| this.state.get());
    members.method("close", |this: This<EventSource>| close(&this));
    events::define_handlers(members, &["onopen", "onmessage", "onerror"]);
});
