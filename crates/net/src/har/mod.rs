//! Recordings as files. <https://w3c.github.io/web-performance/specs/HAR/Overview.html>
//!
//! Users keep these files, so the types here are the format. They must not change with the protocol's.
//! Fields that we only write, for other tools, are added in `write`.

mod read;
mod write;

pub use read::read;
use serde::{Deserialize, Serialize};
pub use write::write;

/// Of what we add to HAR 1.2, in fields named `_loopglass`.
const VERSION: u64 = 1;

/// The inputs of the recorded run, on which its URLs may depend.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Run {
    pub seed: u64,
    pub date_ms: i64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    name: String,
    value: String,
}

/// A request's `postData`, or a response's `content`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    size: i64,
    mime_type: String,
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<String>,
    /// Playwright can keep the body in a file beside the archive.
    #[serde(rename = "_file", skip_serializing)]
    file: Option<String>,
}

/// As Chromium's DevTools write them.
#[derive(Serialize, Deserialize)]
struct SocketMessage {
    #[serde(rename = "type")]
    direction: String,
    /// In seconds since 1970.
    time: f64,
    /// 1 for text, and 2 for bytes in base64.
    opcode: i32,
    data: String,
}

/// When each part of a reply came, in order.
#[derive(Serialize, Deserialize)]
struct Timeline {
    waited_ms: f64,
    parts: Vec<(f64, Step)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Head,
    /// This many bytes of the content.
    Chunk(usize),
    /// The next of the socket's messages.
    Message,
    End,
    Failed(String),
    Closed(u16, String),
}
