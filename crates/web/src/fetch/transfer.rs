//! One request that a script makes, and the parts in which it learns of the reply.

use std::time::Duration;

use bytes::Bytes;
use engine::{Obj, Result};
use protocol::{Answer, Destination, DiagnosticKind, Message, NetworkError, Part, Reply, Request};
use url::Url;

pub use super::receiver::Transfer;
use super::{
    exchange::Exchange,
    flow::{self, Flow, Rules},
    header_list::{HeaderList, is_forbidden_in_response},
    loader, patience,
    receiver::Receiver,
};
use crate::{
    agent::{Label, Origin, agent, spend},
    html::{GlobalScope, scripting::LoadFailure, storage::cookies},
};

const TIME_PER_REQUEST: Duration = Duration::from_micros(50);

/// A response without its body.
pub struct Head {
    /// <https://fetch.spec.whatwg.org/#concept-response-type>
    pub kind: &'static str,
    pub url: Url,
    pub is_redirected: bool,
    pub status: u16,
    pub headers: HeaderList,
    pub has_body: bool,
    cookies: Vec<String>,
    warning: Option<LoadFailure>,
}

impl Head {
    /// The usual phrase, whatever the server wrote.
    pub fn status_text(&self) -> &'static str {
        http::StatusCode::from_u16(self.status)
            .ok()
            .and_then(|code| code.canonical_reason())
            .unwrap_or_default()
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
    Failed(LoadFailure),
    /// A socket has these two in place of a body.
    Message(Message),
    Closed {
        code: u16,
        reason: String,
    },
}

impl Progress {
    /// Stores its cookies, and gives the warning that Chromium's console would.
    pub(super) fn take_effect(&self, origin: &Origin) {
        let warning = match self {
            Self::Head(head) => {
                head.cookies.iter().for_each(|cookie| cookies::store(&flow::as_http(&head.url), cookie));
                head.warning.as_ref()
            }
            Self::Failed(failure) => Some(failure),
            _ => None,
        };
        warning.inspect(|failure| agent().diagnose(failure.diagnostic(DiagnosticKind::Warning, origin)));
    }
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
    pub rules: Rules,
}

impl Asked {
    pub(super) fn get(api: &'static str, address: Address, headers: HeaderList, rules: Rules) -> Self {
        Self { api, method: "GET".into(), address, headers, body: Ok(Bytes::new()), rules }
    }

    /// The reply, and its latency unless it is made without leaving the thread. `wait` is in real time.
    fn obtain(self, global: &GlobalScope, wait: Duration) -> (Reading, Option<Duration>) {
        spend(TIME_PER_REQUEST);
        let url = without_fragment(&self.address.url);
        let local = |reply: Reply, latency| (Source::Local(Answer::from(reply).parts.into_iter()), latency);
        let refuse = |reason: &str| local(Err(NetworkError(reason.into())), None);
        let (source, latency) = match (&self.body, &self.address.blob) {
            _ if !self.address.is_fetchable() && self.api != "WebSocket" => {
                refuse("its scheme cannot be fetched")
            }
            (Err(reason), _) => refuse(reason),
            (_, Some(_)) if self.method != "GET" => refuse("an object URL allows only GET"),
            (_, Some((reply, latency))) => local(reply.clone(), Some(*latency)),
            _ if url.scheme() == "data" => {
                local(loader::obtain(Request::get(url.clone(), Destination::Empty)).0, None)
            }
            _ if agent().sync().is_none() => refuse("the run has ended"),
            (Ok(body), None) => {
                let (method, headers, body) = (self.method.clone(), self.headers.combined(), body.clone());
                let request =
                    Request { method, url: url.clone(), destination: Destination::Empty, headers, body };
                let latency = loader::latency(&request);
                let flow = Flow::start(global, request, self.rules, wait);
                patience::note_wait(&url, flow.waited);
                let latency = latency + flow.delay;
                (Source::Network(flow.into()), Some(latency))
            }
        };
        let reading = Reading {
            source,
            url,
            is_sending: self.body.is_ok_and(|body| !body.is_empty()),
            has_body: self.method != "HEAD",
            has_head: false,
            is_stream: false,
            is_over: false,
        };
        (reading, latency)
    }

    /// The page hears nothing of the reply. The user is warned at once of a failure.
    pub fn send_and_forget(self) {
        let (mut reading, _) = self.obtain(&GlobalScope::current(), agent().tab.job.limits.network);
        let origin = Origin::here();
        reading.take(true).iter().for_each(|part| part.take_effect(&origin));
    }

    /// Holds up the thread until the reply has come. `None` if `timeout` passed first.
    pub fn send_blocking(self, global: &GlobalScope, timeout: Option<Duration>) -> Option<Vec<Progress>> {
        let limit = agent().tab.job.limits.network;
        let (mut reading, latency) = self.obtain(global, timeout.unwrap_or(limit).min(limit));
        let mut parts = reading.take(true);
        if !reading.is_over && timeout.is_none() {
            parts.extend(reading.time_out());
        }
        if let Some(latency) = latency {
            let latency = if reading.is_over { latency } else { Duration::MAX };
            let wait = timeout.map_or(latency, |timeout| timeout.min(latency));
            loader::block_on(&reading.url, wait);
            if wait < latency {
                return None;
            }
        }
        let origin = Origin::here();
        parts.iter().for_each(|part| part.take_effect(&origin));
        Some(parts)
    }

    /// Calls `on_progress` in a networking task for each part of the reply.
    pub fn send(
        self,
        global: &Obj<GlobalScope>,
        on_progress: impl Fn(Progress) -> Result<()> + 'static,
    ) -> Transfer {
        let label = Label::detailed(self.api, &self.address.url);
        Receiver::start(global, label, self.obtain(global, patience::first_wait()), Box::new(on_progress))
    }
}

enum Source {
    Local(std::vec::IntoIter<(Duration, Part)>),
    Network(Box<Flow>),
}

/// A reply that is being turned into [`Progress`].
pub(super) struct Reading {
    source: Source,
    url: Url,
    is_sending: bool,
    has_body: bool,
    pub has_head: bool,
    /// It is not expected to end.
    pub is_stream: bool,
    pub is_over: bool,
}

impl Reading {
    pub fn exchange(&mut self) -> Option<&mut Exchange> {
        if let Source::Network(flow) = &mut self.source { flow.exchange.as_mut() } else { None }
    }

    fn failure(&self, reason: String) -> LoadFailure {
        LoadFailure { url: self.url.clone(), reason }
    }

    pub fn time_out(&mut self) -> Vec<Progress> {
        self.is_over = true;
        vec![Progress::Failed(self.failure(flow::timed_out()))]
    }

    fn head(&mut self, head: protocol::Head) -> Head {
        (self.has_head, self.is_stream) = (true, head.opens_a_stream());
        let protocol::Head { status, headers } = head;
        self.has_body &= status != 0 && !is_null_body_status(status);
        let (kind, url, is_redirected, cookies) = match &mut self.source {
            Source::Local(_) => ("basic", self.url.clone(), false, Vec::new()),
            Source::Network(flow) => (
                flow.kind,
                without_fragment(&flow.request.url),
                flow.redirects > 0,
                std::mem::take(&mut flow.cookies),
            ),
        };
        let headers = headers.into_iter().filter(|(name, _)| !is_forbidden_in_response(name)).collect();
        let warning = (status >= 400).then(|| self.failure(loader::describe_status(status)));
        Head { kind, url, is_redirected, status, headers, has_body: self.has_body, cookies, warning }
    }

    /// What is due. To one who `blocks`, all that has come is.
    pub fn take(&mut self, blocks: bool) -> Vec<Progress> {
        let mut taken = Vec::new();
        while !self.is_over {
            let part = match &mut self.source {
                Source::Local(parts) => parts.next().map(|(_, part)| part),
                Source::Network(flow) => flow.next(blocks),
            };
            let Some(part) = part else { break };
            self.is_over = part.is_last();
            match part {
                Part::Head(head) => {
                    taken.extend(self.is_sending.then_some(Progress::Sent));
                    taken.push(Progress::Head(self.head(head)));
                }
                Part::Chunk(chunk) if self.has_body && !chunk.is_empty() => {
                    taken.push(Progress::Chunk(chunk))
                }
                Part::Chunk(_) | Part::Sent(_) => {}
                Part::End => taken.push(Progress::End),
                Part::Failed(NetworkError(reason)) => taken.push(Progress::Failed(self.failure(reason))),
                Part::Received(message) => taken.push(Progress::Message(message)),
                Part::Closed { code, reason } => taken.push(Progress::Closed { code, reason }),
            }
        }
        taken
    }
}
