//! A request's life, from `open` to its last event. Any listener may start another on the same object.
//! <https://xhr.spec.whatwg.org/#interface-xmlhttprequest>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use data_url::mime::Mime;
use engine::{Obj, Result, Thrown, native};
use event_loop::{TaskId, TaskSource, Time};

use super::{
    fire_progress,
    interface::XML_HTTP_REQUEST,
    progress::XHR_UPLOAD,
    received::{Received, ResponseType},
};
use crate::{
    agent::{self, Task, agent},
    dom::events::{self, EventTarget},
    fetch::{
        Payload,
        header_list::HeaderList,
        transfer::{Address, Asked, Progress, Transfer},
    },
    html::GlobalScope,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(super) enum State {
    Unsent,
    Opened,
    HeadersReceived,
    Loading,
    Done,
}

/// What `open` and `setRequestHeader` have said.
pub(super) struct Draft {
    pub method: String,
    pub address: Address,
    pub headers: HeaderList,
}

pub(super) struct XmlHttpRequest {
    target: EventTarget,
    pub global: Obj<GlobalScope>,
    pub upload: Obj<EventTarget>,
    pub state: Cell<State>,
    /// There from `open` until `send`.
    pub draft: RefCell<Option<Draft>>,
    pub is_synchronous: Cell<bool>,
    pub timeout: Cell<u32>,
    pub with_credentials: Cell<bool>,
    pub response_type: Cell<ResponseType>,
    pub overridden_type: RefCell<Option<Mime>>,
    pub received: RefCell<Received>,
    /// When the request that is under way was sent.
    pub sent_at: Cell<Option<Time>>,
    /// The size of a body that is still going out. To Chromium, an empty one never has gone.
    uploading: Cell<Option<usize>>,
    transfer: RefCell<Transfer>,
    timer: Cell<Option<TaskId>>,
    /// Changes whenever a request is given up, so that its steps can tell after an event.
    generation: Cell<u64>,
}

native!(XmlHttpRequest: XML_HTTP_REQUEST, base target, trace { global, upload, received });

type Xhr = Obj<XmlHttpRequest>;

impl XmlHttpRequest {
    pub fn new() -> Result<Self> {
        Ok(Self {
            target: EventTarget::default(),
            global: GlobalScope::current(),
            upload: Obj::with_interface(EventTarget::default(), &XHR_UPLOAD)?,
            state: Cell::new(State::Unsent),
            draft: RefCell::default(),
            is_synchronous: Cell::default(),
            timeout: Cell::default(),
            with_credentials: Cell::default(),
            response_type: Cell::new(ResponseType::Default),
            overridden_type: RefCell::default(),
            received: RefCell::default(),
            sent_at: Cell::default(),
            uploading: Cell::default(),
            transfer: RefCell::default(),
            timer: Cell::default(),
            generation: Cell::default(),
        })
    }

    fn stop(&self) {
        self.sent_at.take();
        self.transfer.take().cancel();
        self.timer.take().into_iter().for_each(agent::cancel);
    }

    fn give_up(&self) {
        self.stop();
        self.generation.update(|generation| generation + 1);
        self.received.take();
    }
}

/// Returns whether the same request is still under way afterwards.
fn change_state(this: &Xhr, state: State) -> Result<bool> {
    let generation = this.generation.get();
    this.state.set(state);
    events::fire(&this.upcast(), "readystatechange").map(|()| this.generation.get() == generation)
}

/// <https://xhr.spec.whatwg.org/#the-open()-method>
pub(super) fn open(this: &Xhr, draft: Draft, is_synchronous: bool) -> Result<()> {
    this.give_up();
    this.uploading.take();
    this.draft.replace(Some(draft));
    this.is_synchronous.set(is_synchronous);
    if this.state.get() == State::Opened { Ok(()) } else { change_state(this, State::Opened).map(drop) }
}

pub(super) fn not_opened() -> Thrown {
    Thrown::dom("InvalidStateError", "The object's state must be OPENED.")
}

/// <https://xhr.spec.whatwg.org/#the-send()-method>
pub(super) fn send(this: &Xhr, payload: Option<Payload>) -> Result<()> {
    let Draft { method, address, mut headers } = this.draft.take().ok_or_else(not_opened)?;
    let payload = payload.filter(|_| !matches!(method.as_str(), "GET" | "HEAD"));
    headers.suggest_content_type(payload.as_ref().and_then(|payload| payload.content_type.as_deref()));
    let body = payload.map(|payload| payload.bytes).unwrap_or_default();
    let size = address.is_fetchable().then_some(body.len());
    let rules = crate::fetch::Rules::cors(this.with_credentials.get());
    let asked = Asked { api: "XMLHttpRequest", method, address, headers, body: Ok(body), rules };
    if this.is_synchronous.get() {
        return send_blocking(this, asked);
    }
    let generation = this.generation.get();
    let is_current = || this.generation.get() == generation;
    this.sent_at.set(Some(agent().now()));
    this.uploading.set(size);
    fire_progress(&this.upcast(), "loadstart", 0, 0)?;
    if let Some(size) = size.filter(|size| *size > 0 && is_current()) {
        fire_progress(&this.upload, "loadstart", 0, size)?;
    }
    if is_current() {
        let receiver = this.clone();
        this.transfer.replace(asked.send(&this.global, move |progress| receive(&receiver, progress)));
        arm_timeout(this);
    }
    Ok(())
}

fn send_blocking(this: &Xhr, asked: Asked) -> Result<()> {
    let failure =
        format!("Failed to execute 'send' on 'XMLHttpRequest': Failed to load '{}'.", asked.address.url);
    let timeout = Some(Duration::from_millis(this.timeout.get().into())).filter(|timeout| !timeout.is_zero());
    this.state.set(State::Done);
    for part in
        asked.send_blocking(&this.global, timeout).ok_or_else(|| Thrown::dom("TimeoutError", &failure))?
    {
        match part {
            Progress::Sent | Progress::Message(_) | Progress::Closed { .. } => {}
            Progress::Chunk(chunk) => this.received.borrow_mut().bytes.extend_from_slice(&chunk),
            Progress::Failed(_) => return Err(Thrown::dom("NetworkError", failure)),
            Progress::Head(_) | Progress::End => receive(this, part)?,
        }
    }
    Ok(())
}

/// The timeout counts from `send`, even if it is set later.
pub(super) fn arm_timeout(this: &Xhr) {
    this.timer.take().into_iter().for_each(agent::cancel);
    let Some(sent_at) = this.sent_at.get().filter(|_| this.timeout.get() > 0) else { return };
    let left = Duration::from_millis(this.timeout.get().into()).saturating_sub(agent().now() - sent_at);
    let timed = this.clone();
    let task = Task::new(&this.global, "XMLHttpRequest timeout", move || fail(&timed, "timeout"));
    this.timer.set(Some(task.queue_after(left, TaskSource::Networking)));
}

fn receive(this: &Xhr, progress: Progress) -> Result<()> {
    // Chromium announces the headers only with the first bytes, or at the end.
    let announce_headers = || match this.state.get() {
        State::Opened => change_state(this, State::HeadersReceived),
        _ => Ok(true),
    };
    match progress {
        Progress::Sent => {
            let Some(size) = this.uploading.get() else { return Ok(()) };
            fire_progress(&this.upload, "progress", size, size)?;
            if this.uploading.take().is_some() {
                fire_last(&this.upload, "load", (size, size))?;
            }
        }
        Progress::Head(head) => this.received.borrow_mut().head = Some(head),
        Progress::Chunk(chunk) if announce_headers()? => {
            this.received.borrow_mut().bytes.extend_from_slice(&chunk);
            this.received.borrow_mut().decoded = None;
            let (loaded, total) = this.received.borrow().progress();
            // Chromium fires the second event even if a listener of the first has aborted.
            change_state(this, State::Loading)?;
            fire_progress(&this.upcast(), "progress", loaded, total)?;
        }
        Progress::End if announce_headers()? => {
            this.stop();
            let progress = this.received.borrow().progress();
            if change_state(this, State::Done)? {
                fire_last(&this.upcast(), "load", progress)?;
            }
        }
        Progress::Failed(_) => fail(this, "error")?,
        Progress::Chunk(_) | Progress::End | Progress::Message(_) | Progress::Closed { .. } => {}
    }
    Ok(())
}

fn fire_last(
    target: &Obj<EventTarget>,
    event_type: &'static str,
    (loaded, total): (usize, usize),
) -> Result<()> {
    [event_type, "loadend"]
        .into_iter()
        .try_for_each(|event_type| fire_progress(target, event_type, loaded, total))
}

/// <https://xhr.spec.whatwg.org/#request-error-steps>
fn fail(this: &Xhr, event_type: &'static str) -> Result<()> {
    this.give_up();
    let was_uploading = this.uploading.take().is_some();
    change_state(this, State::Done)?;
    if was_uploading {
        fire_last(&this.upload, event_type, (0, 0))?;
    }
    fire_last(&this.upcast(), event_type, (0, 0))
}

/// <https://xhr.spec.whatwg.org/#the-abort()-method>
pub(super) fn abort(this: &Xhr) -> Result<()> {
    if this.sent_at.get().is_some() {
        fail(this, "abort")?;
    }
    if this.state.get() == State::Done {
        this.give_up();
        this.state.set(State::Unsent);
    }
    Ok(())
}
