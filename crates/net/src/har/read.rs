//! Reading an archive of ours, of Chromium's DevTools or of Playwright.

use std::{error::Error, fs, path::Path, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use bytes::Bytes;
use jiff::Timestamp;
use protocol::{Destination, Head, Message, Part};
use serde::Deserialize;
use url::Url;

use super::{Content, Header, Run, SocketMessage, Step, Timeline, VERSION};
use crate::{Recording, recording};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Archive<T> {
    log: T,
}

#[derive(Deserialize)]
struct Preamble {
    #[serde(rename = "_loopglass")]
    ours: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
    #[serde(rename = "_loopglass")]
    run: Option<Run>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    started_date_time: String,
    request: Request,
    response: Response,
    #[serde(default, rename = "_webSocketMessages")]
    messages: Vec<SocketMessage>,
    #[serde(default, rename = "_eventSourceMessages")]
    events: Vec<StreamEvent>,
    #[serde(rename = "_loopglass")]
    timeline: Option<Timeline>,
}

/// DevTools keep these in place of an event stream's body. A sanitised archive has no data.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StreamEvent {
    time: f64,
    event_name: String,
    event_id: String,
    data: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: String,
    url: String,
    post_data: Option<Content>,
}

#[derive(Deserialize)]
struct Response {
    status: i32,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    content: Content,
}

fn duration(ms: f64) -> Duration {
    Duration::from_nanos((ms.clamp(0.0, 1e12) * 1e6).round() as u64)
}

/// DevTools count seconds since 1970, and Playwright counts milliseconds.
fn between(start: f64, time: f64) -> Duration {
    duration((time - start) * if start < 1e11 { 1000.0 } else { 1.0 })
}

impl StreamEvent {
    fn part(&self) -> Option<Part> {
        let data = self.data.as_ref()?.replace('\n', "\ndata: ");
        Some(Part::Chunk(
            format!("event: {}\nid: {}\ndata: {data}\n\n", self.event_name, self.event_id).into(),
        ))
    }
}

impl Content {
    /// `None` if the archive has left it out.
    fn bytes(&self, folder: &Path) -> Result<Option<Bytes>> {
        Ok(match (&self.file, &self.text) {
            (Some(name), _) => {
                let path = fs::canonicalize(folder.join(name)).map_err(|error| format!("{name}: {error}"))?;
                if !path.starts_with(fs::canonicalize(folder)?) || !path.is_file() {
                    return Err(format!("{name} is not a file in the archive's folder").into());
                }
                Some(fs::read(path)?.into())
            }
            (_, Some(text)) if self.encoding.as_deref() == Some("base64") => {
                Some(STANDARD.decode(text)?.into())
            }
            (_, Some(text)) => Some(text.clone().into()),
            (_, None) => (self.size <= 0).then(Bytes::new),
        })
    }
}

impl SocketMessage {
    fn part(&self) -> Result<Part> {
        let is_text = self.opcode != 2;
        let data = if is_text { self.data.clone().into() } else { STANDARD.decode(&self.data)?.into() };
        Ok(if self.direction == "send" { Part::Sent } else { Part::Received }(Message { is_text, data }))
    }
}

impl Entry {
    fn head(&self) -> Head {
        let mut headers = Vec::new();
        for Header { name, value } in &self.response.headers {
            let name = name.to_ascii_lowercase();
            // Bodies are stored decoded, and a browser may have joined headers with line breaks.
            let is_stale =
                self.timeline.is_none() && matches!(name.as_str(), "content-encoding" | "content-length");
            if !is_stale && !name.starts_with(':') {
                headers.extend(value.split('\n').map(|value| (name.clone(), value.to_owned())));
            }
        }
        let mut head = Head { status: self.response.status.clamp(0, 999) as u16, headers };
        // The browser answered from its cache, and the archive has what the page got.
        if head.status == 304 && self.timeline.is_none() {
            head.status = 200;
            if head.values("content-type").next().is_none() {
                head.headers.push(("content-type".into(), self.response.content.mime_type.clone()));
            }
        }
        head
    }

    fn parts_by(&self, timeline: &Timeline, mut body: Bytes) -> Result<Vec<(Duration, Part)>> {
        let (mut messages, mut parts) = (self.messages.iter(), Vec::new());
        let last_chunk = timeline.parts.iter().rposition(|(_, step)| matches!(step, Step::Chunk(_)));
        for (index, (ms, step)) in timeline.parts.iter().enumerate() {
            let part = match step {
                Step::Head => Part::Head(self.head()),
                // The content may have been masked or edited since.
                Step::Chunk(_) if Some(index) == last_chunk => Part::Chunk(body.split_off(0)),
                Step::Chunk(size) => Part::Chunk(body.split_to(body.len().min(*size))),
                Step::Message => messages.next().ok_or("a socket's message is missing")?.part()?,
                Step::End => Part::End,
                Step::Failed(reason) => Part::failed(reason),
                Step::Closed(code, reason) => Part::Closed { code: *code, reason: reason.clone() },
            };
            parts.push((duration(*ms), part));
        }
        Ok(parts)
    }

    /// Where Playwright keeps bodies in files, a socket's is its messages, one on each line.
    fn socket_parts(&self, head: Head, body: &[u8]) -> Result<Vec<(Duration, Part)>> {
        let lines = serde_json::Deserializer::from_slice(body).into_iter();
        let attached: Vec<SocketMessage> = lines.collect::<serde_json::Result<_>>()?;
        let messages = if attached.is_empty() { &self.messages } else { &attached };
        let mut parts = vec![(Duration::ZERO, Part::Head(head))];
        for message in messages.iter().filter(|message| matches!(message.opcode, 1 | 2)) {
            parts.push((between(messages[0].time, message.time), message.part()?));
        }
        Ok(parts)
    }

    fn parts(&self, folder: &Path) -> Result<Vec<(Duration, Part)>> {
        let (head, body) = (self.head(), self.response.content.bytes(folder)?);
        // Playwright gives a stream that had not ended a size of -1, as it does an empty body.
        let body = body.filter(|body| !body.is_empty() || !head.opens_a_stream());
        let parts = match (&self.timeline, head.status, body) {
            (Some(timeline), _, body) => return self.parts_by(timeline, body.unwrap_or_default()),
            (_, 0, _) => vec![Part::failed("it failed when it was recorded")],
            (_, 101, body) => return self.socket_parts(head, &body.unwrap_or_default()),
            (_, 200, None) if self.events.iter().any(|event| event.data.is_some()) => {
                let timed =
                    |event: &StreamEvent| Some((between(self.events[0].time, event.time), event.part()?));
                return Ok([(Duration::ZERO, Part::Head(head))]
                    .into_iter()
                    .chain(self.events.iter().filter_map(timed))
                    .collect());
            }
            (_, 200, None) => vec![Part::failed("the recording was saved without its body")],
            (_, _, body) => vec![Part::Head(head), Part::Chunk(body.unwrap_or_default()), Part::End],
        };
        Ok(parts.into_iter().map(|part| (Duration::ZERO, part)).collect())
    }
}

/// `folder` is the one that holds the archive.
pub fn read(text: &str, folder: &Path) -> Result<(Recording, Option<Run>)> {
    let Archive { log: Preamble { ours } } = serde_json::from_str(text)?;
    if let Some(version) = ours.map(|ours| ours["version"].clone()).filter(|version| *version != VERSION) {
        return Err(format!("it has format version {version}, and this release reads {VERSION}").into());
    }
    let Archive { log: Log { entries, run } } = serde_json::from_str(text)?;
    let mut recording = Recording::default();
    for entry in entries {
        let Ok(url) = Url::parse(&entry.request.url) else { continue };
        let body = entry.request.post_data.as_ref().map(|content| content.bytes(folder)).transpose()?;
        let (method, body) = (entry.request.method.clone(), body.flatten().unwrap_or_default());
        recording.push(recording::Entry {
            request: protocol::Request { method, body, ..protocol::Request::get(url, Destination::Empty) },
            started: entry.started_date_time.parse().unwrap_or(Timestamp::UNIX_EPOCH),
            waited: entry.timeline.as_ref().map(|timeline| duration(timeline.waited_ms)).unwrap_or_default(),
            parts: entry.parts(folder)?,
        });
    }
    Ok((recording, run))
}
