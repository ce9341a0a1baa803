//! The one way that a page gets a resource, and how long that takes. <https://fetch.spec.whatwg.org/#fetching>

use std::{borrow::Cow, time::Duration};

use bytes::Bytes;
use data_url::{DataUrl, mime::Mime};
use encoding_rs::Encoding;
use engine::{Obj, Result};
use event_loop::{TaskId, TaskSource, Time};
use parking_lot::Mutex;
use protocol::{
    Destination, Diagnostic, DiagnosticKind, Head, NetworkError, Part, Reply, Report, Request, Response,
};
use rustc_hash::{FxHashMap, FxHashSet};
use url::{Position, Url};

use super::{
    exchange::Exchange,
    flow::{self, Flow, Rules},
};
use crate::{
    agent::{Label, Task, agent},
    html::GlobalScope,
};

/// What a server on the same machine takes to answer Chromium.
const NETWORK_LATENCY: Duration = Duration::from_millis(3);
/// The same for `blob:` and `data:` URLs.
const LOCAL_LATENCY: Duration = Duration::from_millis(1);

/// The type and bytes behind each of a tab's object URLs. <https://w3c.github.io/FileAPI/#BlobURLStore>
#[derive(Default)]
pub struct BlobUrlStore(pub Mutex<FxHashMap<String, (String, Bytes)>>);

/// The reply, and the page time that it takes to come. <https://fetch.spec.whatwg.org/#scheme-fetch>
pub fn obtain(request: Request) -> (Reply, Duration) {
    let agent = agent();
    if agent.sync().is_none() {
        return (Err(NetworkError("the run has ended".into())), Duration::ZERO);
    }
    match request.url.scheme() {
        "blob" => (read_blob_url(request.url), LOCAL_LATENCY),
        "data" => (read_data_url(request.url), LOCAL_LATENCY),
        _ => {
            let latency = latency(&request);
            let mut flow =
                Flow::start(&GlobalScope::current(), request, Rules::UNCHECKED, agent.tab.job.limits.network);
            let reply = collect(|| flow.next(true));
            flow.store_cookies();
            (reply.map(|(head, body)| response(flow.request.url, head, body)), latency + flow.delay)
        }
    }
}

/// Of a request that leaves the browser.
pub(super) fn latency(request: &Request) -> Duration {
    let agent = agent();
    let rule =
        agent.tab.job.actions.latencies.iter().find(|rule| request.url.as_str().contains(&rule.url_part));
    // Page time starts when the target has come.
    let is_target =
        request.url == *agent.tab.job.target.url() && agent.now() < Time::default() + NETWORK_LATENCY;
    let usual =
        if is_target && request.destination != Destination::Empty { Duration::ZERO } else { NETWORK_LATENCY };
    usual + rule.map_or(Duration::ZERO, |rule| rule.delay)
}

fn collect(mut next: impl FnMut() -> Option<Part>) -> std::result::Result<(Head, Bytes), NetworkError> {
    let (mut head, mut chunks) = (None, Vec::new());
    loop {
        match (next(), head) {
            (Some(Part::Head(received)), _) => head = Some(received),
            (Some(Part::Chunk(chunk)), received) => (head, _) = (received, chunks.push(chunk)),
            (Some(Part::End), Some(head)) => {
                return Ok((
                    head,
                    if let [body] = &chunks[..] { body.clone() } else { chunks.concat().into() },
                ));
            }
            (Some(Part::Failed(error)), _) => return Err(error),
            _ => return Err(NetworkError(flow::timed_out())),
        }
    }
}

fn response(url: Url, Head { status, headers }: Head, body: Bytes) -> Response {
    Response { url, status, headers, body }
}

/// For our own use, such as a source map: it takes no page time, and the page does not hear of it.
pub fn peek(url: Url) -> Option<Response> {
    successful(obtain_quietly(url)).ok()
}

/// Like [`peek`], for a font or an image that CSS names. The user is told if it cannot be used.
pub fn take_for_rendering<T, E: ToString>(
    url: &Url,
    read: impl FnOnce(Response) -> std::result::Result<T, E>,
) -> Option<T> {
    #[derive(Default)]
    struct Failed(Mutex<FxHashSet<Url>>);

    let response = successful(engine::uncharged(|| obtain_quietly(url.clone())));
    let warn = |reason| {
        let (tab, name) =
            (agent().tab.clone(), if url.scheme() == "data" { "a data URL" } else { url.as_str() });
        if tab.state::<Failed>().0.lock().insert(url.clone()) {
            let warning = Diagnostic::new(DiagnosticKind::Warning, format!("cannot load {name}: {reason}"));
            tab.embedder.report(Report::Diagnostic(warning.into()));
        }
    };
    response.and_then(|response| read(response).map_err(|error| error.to_string())).map_err(warn).ok()
}

fn obtain_quietly(url: Url) -> Reply {
    match url.scheme() {
        "blob" => read_blob_url(url),
        "data" => read_data_url(url),
        "http" | "https" => {
            let request = Request::get(url.clone(), Destination::Empty);
            let mut exchange = Exchange::open_in_turn(request, None, agent().tab.job.limits.network);
            collect(|| exchange.next(true)).map(|(head, body)| response(url, head, body))
        }
        scheme => Err(NetworkError(format!("`{scheme}:` URLs are not supported"))),
    }
}

fn read_blob_url(url: Url) -> Reply {
    let entry = agent().tab.state::<BlobUrlStore>().0.lock().get(&url[..Position::AfterQuery]).cloned();
    let (content_type, body) =
        entry.ok_or_else(|| NetworkError("the object URL was revoked or never made".into()))?;
    Ok(Response::new(url, 200, &content_type, body))
}

fn read_data_url(url: Url) -> Reply {
    let invalid = || NetworkError("it is not a valid data URL".into());
    let data = DataUrl::process(url.as_str()).map_err(|_| invalid())?;
    let (body, _) = data.decode_to_vec().map_err(|_| invalid())?;
    let headers = vec![("content-type".into(), data.mime_type().to_string())];
    Ok(Response { url: url.clone(), status: 200, headers, body: body.into() })
}

/// Gives the whole reply to `on_reply`, in one networking task.
pub fn load(
    global: &Obj<GlobalScope>,
    label: Label,
    request: Request,
    on_reply: impl FnOnce(Reply) -> Result<()> + 'static,
) -> TaskId {
    let (reply, latency) = obtain(request);
    Task::new(global, label, move || on_reply(reply)).arrive_after(
        latency,
        agent().tab.new_id(),
        TaskSource::Networking,
    )
}

/// Holds up the thread until the reply has come.
pub fn load_blocking(request: Request) -> Reply {
    let url = request.url.clone();
    let (reply, latency) = obtain(request);
    block_on(&url, latency);
    reply
}

/// Holds up the thread while it waits for this URL.
pub fn block_on(url: &Url, wait: Duration) {
    let since = agent().now();
    agent().thread.block_for(wait);
    crate::recorder::blocked(url, since);
}

/// The response if its status is a success, or else why not.
pub fn successful(reply: Reply) -> std::result::Result<Response, String> {
    let response = reply.map_err(|NetworkError(reason)| reason)?;
    if response.is_ok() { Ok(response) } else { Err(describe_status(response.status)) }
}

pub(super) fn describe_status(status: u16) -> String {
    if status == 404 { "not found (404)".into() } else { format!("the server answered {status}") }
}

pub fn mime_type(response: &Response) -> Option<Mime> {
    response.header("content-type")?.parse().ok()
}

/// Such as `text/html`; empty if there is none.
pub fn mime_essence(response: &Response) -> String {
    mime_type(response).map(|mime| format!("{}/{}", mime.type_, mime.subtype)).unwrap_or_default()
}

/// <https://mimesniff.spec.whatwg.org/#javascript-mime-type>
pub fn is_javascript(essence: &str) -> bool {
    match essence.split_once('/') {
        Some(("application" | "text", "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript")) => true,
        Some(("text", subtype)) => {
            matches!(subtype, "jscript" | "livescript")
                || matches!(subtype.strip_prefix("javascript1."), Some("0" | "1" | "2" | "3" | "4" | "5"))
        }
        _ => false,
    }
}

/// That of the body's byte order mark, or else its `charset`, or else `fallback`.
pub fn encoding(response: &Response, fallback: &'static Encoding) -> &'static Encoding {
    let charset = || Encoding::for_label(mime_type(response)?.get_parameter("charset")?.as_bytes());
    Encoding::for_bom(&response.body).map(|(encoding, _)| encoding).or_else(charset).unwrap_or(fallback)
}

/// The body as text, in its [`encoding`].
pub fn decode<'a>(response: &'a Response, fallback: &'static Encoding) -> Cow<'a, str> {
    encoding(response, fallback).decode(&response.body).0
}
