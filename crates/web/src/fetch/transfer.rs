//! One request of `fetch` or `XMLHttpRequest`, as the tasks in which its reply arrives.

use std::{cell::RefCell, rc::Rc, time::Duration};

use bytes::Bytes;
use engine::{Obj, Result};
use event_loop::{TaskId, TaskSource};
use protocol::{Destination, DiagnosticKind, NetworkError, Reply, Request};
use url::Url;

use super::{
    header_list::{HeaderList, is_forbidden_in_response},
    loader,
};
use crate::{
    agent::{self, Label, Origin, Task, agent, spend},
    html::{GlobalScope, scripting::LoadFailure},
};

const TIME_PER_REQUEST: Duration = Duration::from_micros(50);

/// A response without its body.
pub struct Head {
    pub url: Url,
    pub is_redirected: bool,
    pub status: u16,
    pub headers: HeaderList,
    pub has_body: bool,
}

impl Head {
    pub fn status_text(&self) -> &'static str {
        match self.status {
            200 => "OK",
            404 => "Not Found",
            _ => "",
        }
    }
}

/// <https://fetch.spec.whatwg.org/#null-body-status>
pub fn is_null_body_status(status: u16) -> bool {
    matches!(status, 101 | 103 | 204 | 205 | 304)
}

/// They come in this order. There are any number of chunks, and `Failed` may take the place of all that is left.
pub enum Progress {
    /// The request's body has gone out.
    Sent,
    Head(Head),
    Chunk(Bytes),
    End,
    Failed,
}

/// A parsed URL. An object URL keeps its blob even if it is then revoked.
/// <https://url.spec.whatwg.org/#concept-url-blob-entry>
#[derive(Clone)]
pub struct Address {
    pub url: Url,
    blob: Option<(Reply, Duration)>,
}

impl Address {
    pub fn new(url: Url) -> Self {
        let resolve = || loader::obtain(Request::get(without_fragment(&url), Destination::Empty));
        Self { blob: (url.scheme() == "blob").then(resolve), url }
    }

    /// <https://fetch.spec.whatwg.org/#fetch-scheme>
    pub fn is_fetchable(&self) -> bool {
        matches!(self.url.scheme(), "blob" | "data" | "http" | "https")
    }
}

fn without_fragment(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(None);
    url
}

/// What the page asked for.
pub struct Asked {
    pub api: &'static str,
    pub method: String,
    pub address: Address,
    pub headers: HeaderList,
    /// An error says why it cannot be sent.
    pub body: std::result::Result<Bytes, &'static str>,
}

impl Asked {
    /// The reply, and its latency unless it is made without leaving the thread.
    fn obtain(&self) -> (Reply, Option<Duration>) {
        spend(TIME_PER_REQUEST);
        let refuse = |reason: &str| (Err(NetworkError(reason.into())), None);
        match (&self.body, &self.address.blob) {
            _ if !self.address.is_fetchable() => refuse("its scheme cannot be fetched"),
            (Err(reason), _) => refuse(reason),
            (_, Some(_)) if self.method != "GET" => refuse("an object URL allows only GET"),
            (_, Some((reply, latency))) => (reply.clone(), Some(*latency)),
            (Ok(body), None) => {
                let (reply, latency) = loader::obtain(Request {
                    method: self.method.clone(),
                    url: without_fragment(&self.address.url),
                    destination: Destination::Empty,
                    headers: self.headers.combined(),
                    body: body.clone(),
                });
                (reply, Some(latency).filter(|_| self.address.url.scheme() != "data"))
            }
        }
    }

    /// The parts of the reply, and the warning that Chromium's console would give.
    fn split(&self, reply: Reply) -> (Vec<Progress>, Option<LoadFailure>) {
        let is_bad = reply.as_ref().map_or(true, |response| response.status >= 400);
        let reason = is_bad.then(|| loader::successful(reply.clone()).err()).flatten();
        let warning = reason.map(|reason| LoadFailure { url: self.address.url.clone(), reason });
        let Ok(protocol::Response { url, status, headers, body }) = reply else {
            return (vec![Progress::Failed], warning);
        };
        let has_body = self.method != "HEAD" && !is_null_body_status(status);
        let headers = headers.into_iter().filter(|(name, _)| !is_forbidden_in_response(name)).collect();
        let parts = [
            self.body.as_ref().is_ok_and(|sent| !sent.is_empty()).then_some(Progress::Sent),
            Some(Progress::Head(Head {
                is_redirected: url != without_fragment(&self.address.url),
                url,
                status,
                headers,
                has_body,
            })),
            (has_body && !body.is_empty()).then_some(Progress::Chunk(body)),
            Some(Progress::End),
        ];
        (parts.into_iter().flatten().collect(), warning)
    }

    /// The page hears nothing of the reply. The user is warned at once of a failure.
    pub fn send_and_forget(self) {
        warn(self.split(self.obtain().0).1, &Origin::here());
    }

    /// Holds up the thread until the reply has come. `None` if `timeout` passed first.
    pub fn send_blocking(self, timeout: Option<Duration>) -> Option<Vec<Progress>> {
        let (reply, latency) = self.obtain();
        if let Some(latency) = latency {
            let wait = timeout.map_or(latency, |timeout| timeout.min(latency));
            loader::block_on(&self.address.url, wait);
            if wait < latency {
                return None;
            }
        }
        let (parts, warning) = self.split(reply);
        warn(warning, &Origin::here());
        Some(parts)
    }

    /// Calls `on_progress` in a networking task for each part of the reply.
    pub fn send(
        self,
        global: &Obj<GlobalScope>,
        on_progress: impl Fn(Progress) -> Result<()> + 'static,
    ) -> Transfer {
        let (reply, latency) = self.obtain();
        let (parts, warning) = self.split(reply);
        let receiver = Rc::new(Receiver {
            global: global.clone(),
            label: Label::detailed(self.api, &self.address.url),
            origin: Origin::here(),
            warning: warning.into(),
            transfer: Transfer::default(),
            on_progress: Box::new(on_progress),
        });
        match latency {
            Some(latency) => receiver.arrive(parts, latency),
            None => receiver.queue_in_turn(parts.into_iter()),
        }
        receiver.transfer.clone()
    }
}

fn warn(warning: Option<LoadFailure>, origin: &Origin) {
    warning.inspect(|failure| agent().diagnose(failure.diagnostic(DiagnosticKind::Warning, origin)));
}

/// The means to stop a reply.
#[derive(Clone, Default)]
pub struct Transfer(Rc<RefCell<Vec<TaskId>>>);

engine::trace!(Transfer {});

impl Transfer {
    pub fn cancel(&self) {
        self.0.take().into_iter().for_each(agent::cancel);
    }
}

/// Only tasks hold it.
struct Receiver {
    global: Obj<GlobalScope>,
    label: Label,
    origin: Origin,
    warning: RefCell<Option<LoadFailure>>,
    transfer: Transfer,
    on_progress: Box<dyn Fn(Progress) -> Result<()>>,
}

impl Receiver {
    /// `rest` is queued as the task starts.
    fn task(self: &Rc<Self>, part: Progress, rest: std::vec::IntoIter<Progress>) -> Task {
        let this = self.clone();
        let steps = move || {
            warn(this.warning.take(), &this.origin);
            this.queue_in_turn(rest);
            (this.on_progress)(part)
        };
        Task::new(&self.global, self.label.clone(), steps).asked_for_at(&self.origin)
    }

    fn arrive(self: &Rc<Self>, parts: Vec<Progress>, latency: Duration) {
        let channel = agent().tab.new_id();
        for part in parts {
            let id =
                self.task(part, Default::default()).arrive_after(latency, channel, TaskSource::Networking);
            self.transfer.0.borrow_mut().push(id);
        }
    }

    /// For a reply that Chromium makes without leaving the thread.
    fn queue_in_turn(self: &Rc<Self>, mut parts: std::vec::IntoIter<Progress>) {
        if let Some(part) = parts.next() {
            let id = self.task(part, parts).queue(TaskSource::Networking);
            self.transfer.0.borrow_mut().push(id);
        }
    }
}
