//! Writing an archive.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use bytes::Bytes;
use protocol::{Head, Message, Part};
use serde_json::{Value, json};

use super::{Content, Header, Run, SocketMessage, Step, Timeline, VERSION};
use crate::{Recording, recording::Entry, secrets};

fn ms(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

fn content(body: &[u8], headers: &[(String, String)]) -> Content {
    let text = str::from_utf8(body).ok();
    let mime_type = headers.iter().find(|(name, _)| name == "content-type").map(|(_, value)| value.clone());
    Content {
        size: body.len() as i64,
        mime_type: mime_type.unwrap_or_default(),
        text: Some(text.map_or_else(|| STANDARD.encode(body), Into::into)),
        encoding: text.is_none().then(|| "base64".into()),
        file: None,
    }
}

struct Writer {
    keeps_secrets: bool,
}

impl Writer {
    fn headers(&self, headers: &[(String, String)]) -> Vec<Header> {
        let header = |(name, value): &(String, String)| Header {
            name: name.clone(),
            value: if self.keeps_secrets { value.clone() } else { secrets::mask_header(name, value) },
        };
        headers.iter().map(header).collect()
    }

    fn data(&self, data: Bytes) -> Bytes {
        if self.keeps_secrets { data } else { secrets::mask_json(&data).unwrap_or(data) }
    }

    fn message(&self, direction: &str, time: f64, Message { is_text, data }: &Message) -> SocketMessage {
        let data = self.data(data.clone());
        let (opcode, data) =
            if *is_text { (1, String::from_utf8_lossy(&data).into()) } else { (2, STANDARD.encode(data)) };
        SocketMessage { direction: direction.into(), time, opcode, data }
    }

    fn request(&self, request: &protocol::Request) -> Value {
        let (url, body) = match self.keeps_secrets {
            true => (request.url.clone(), request.body.clone()),
            false => (secrets::mask_url(&request.url), secrets::mask_request_body(&request.body)),
        };
        let query = url.query_pairs().map(|(name, value)| Header { name: name.into(), value: value.into() });
        let mut written = json!({
            "method": request.method, "url": url, "httpVersion": "HTTP/1.1", "cookies": [],
            "headers": self.headers(&request.headers), "queryString": query.collect::<Vec<_>>(),
            "headersSize": -1, "bodySize": body.len(),
        });
        if !body.is_empty() {
            written["postData"] = json!(content(&body, &request.headers));
        }
        written
    }

    fn entry(&self, Entry { request, started, waited, parts }: &Entry) -> Value {
        let (mut head, mut body, mut messages) =
            (&Head { status: 0, headers: Vec::new() }, Vec::new(), Vec::new());
        let mut timeline = Timeline { waited_ms: ms(*waited), parts: Vec::new() };
        for (age, part) in parts {
            let time = started.as_duration().as_secs_f64() + age.as_secs_f64();
            let step = match part {
                Part::Head(received) => {
                    head = received;
                    Step::Head
                }
                Part::Chunk(chunk) => {
                    body.extend_from_slice(chunk);
                    Step::Chunk(chunk.len())
                }
                Part::Received(message) | Part::Sent(message) => {
                    let direction = if matches!(part, Part::Sent(_)) { "send" } else { "receive" };
                    messages.push(self.message(direction, time, message));
                    Step::Message
                }
                Part::End => Step::End,
                Part::Failed(error) => Step::Failed(error.0.clone()),
                Part::Closed { code, reason } => Step::Closed(*code, reason.clone()),
            };
            timeline.parts.push((ms(*age), step));
        }
        let headers = self.headers(&head.headers);
        let location =
            headers.iter().find(|header| header.name == "location").map_or("", |header| &header.value);
        let reason =
            ureq::http::StatusCode::from_u16(head.status).ok().and_then(|code| code.canonical_reason());
        let mut written = json!({
            "startedDateTime": format!("{started:.3}"), "time": ms(*waited), "cache": {},
            "timings": { "send": 0, "wait": ms(*waited), "receive": 0 },
            "request": self.request(request),
            "response": {
                "status": head.status, "statusText": reason.unwrap_or_default(), "httpVersion": "HTTP/1.1",
                "cookies": [], "headers": headers, "redirectURL": location, "headersSize": -1, "bodySize": -1,
                "content": content(&self.data(body.into()), &head.headers),
            },
            "_loopglass": timeline,
        });
        if !messages.is_empty() {
            written["_webSocketMessages"] = json!(messages);
        }
        written
    }
}

pub fn write(recording: &Recording, Run { seed, date_ms }: Run, keeps_secrets: bool) -> String {
    let entries: Vec<_> =
        recording.entries.iter().map(|entry| Writer { keeps_secrets }.entry(entry)).collect();
    let log = json!({
        "version": "1.2",
        "creator": { "name": "loopglass", "version": env!("CARGO_PKG_VERSION") },
        "_loopglass": { "version": VERSION, "seed": seed, "date_ms": date_ms },
        "entries": entries,
    });
    format!("{:#}\n", json!({ "log": log }))
}
