//! Requests and their replies.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub destination: Destination,
    pub headers: Vec<(String, String)>,
    pub body: Bytes,
}

impl Request {
    pub fn get(url: Url, destination: Destination) -> Self {
        Self { method: "GET".into(), url, destination, headers: Vec::new(), body: Bytes::new() }
    }
}

/// <https://fetch.spec.whatwg.org/#concept-request-destination>
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Destination {
    /// `fetch` and `XMLHttpRequest`.
    Empty,
    Document,
    Script,
    Style,
    Image,
    Font,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Response {
    pub url: Url,
    pub status: u16,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Bytes,
}

impl Response {
    pub fn new(url: Url, status: u16, content_type: &str, body: Bytes) -> Self {
        let headers = [("content-length", body.len().to_string()), ("content-type", content_type.to_owned())];
        Self { url, status, headers: headers.map(|(name, value)| (name.to_owned(), value)).into(), body }
    }

    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }
}

/// There is no response. The text tells the user why; the page never sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NetworkError(pub String);

pub type Reply = Result<Response, NetworkError>;
