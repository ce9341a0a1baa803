//! One request and its reply, part by part. Redirects, cookies and CORS are the renderer's business.

use std::{hash::BuildHasher, time::Duration};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{FontAsk, NetworkError, Reply, Request};

/// An *age* is the page time since the exchange was opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ask {
    /// Waits for the whole reply, or for the head of a stream, but no longer than `wait` in real time.
    /// A request of our own, such as for a source map, has no turn.
    Open {
        request: Request,
        turn: Option<Turn>,
        wait: Duration,
    },
    /// Takes what has come since, and what comes within `wait`.
    Poll {
        id: u64,
        age: Duration,
        wait: Duration,
    },
    /// On a WebSocket, a [`Part::Sent`] or a [`Part::Closed`].
    Send {
        id: u64,
        age: Duration,
        part: Part,
    },
    Close {
        id: u64,
    },
    Font(FontAsk),
}

impl Ask {
    /// Whether an [`Answer`] crosses the channel for it.
    pub fn is_answered(&self) -> bool {
        matches!(self, Self::Open { .. } | Self::Poll { .. } | Self::Font(_))
    }
}

/// How many earlier requests of the run were like this one. It picks among recorded replies.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Turn {
    /// With the same method and URL.
    pub of_url: usize,
    /// With the same body too.
    pub of_body: usize,
}

impl Turn {
    /// `count` says how often it has been given a key before. `hasher` makes the keys.
    pub fn of(request: &Request, hasher: impl BuildHasher, count: impl FnMut(u64) -> usize) -> Self {
        let Request { method, url, body, .. } = request;
        let [of_url, of_body] =
            [hasher.hash_one((method, url)), hasher.hash_one((method, url, body))].map(count);
        Self { of_url, of_body }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// Each with the age at which it comes. A recorded reply is given all at once.
    pub parts: Vec<(Duration, Part)>,
    /// The exchange's id, if more may come from a server.
    pub live: Option<u64>,
    /// The real time for which the server kept us waiting.
    pub waited: Duration,
    /// Page time that the reply takes beyond the usual latency.
    pub delay: Duration,
    /// Every `GET` of this URL gets the same answer, in every run.
    pub is_constant: bool,
    pub sender: Sender,
}

/// Where something comes from that reaches a page's thread from outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sender {
    /// The browser process, which refuses a request.
    #[default]
    Browser,
    Folder,
    Recording,
    /// Through the network process.
    Server,
    Routes,
    /// The actions that the browser process gave with the job.
    User,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Part {
    Head(Head),
    Chunk(Bytes),
    End,
    Failed(NetworkError),
    Received(Message),
    /// In a recording, what follows it waits until the page has sent a message.
    Sent(Message),
    Closed {
        code: u16,
        reason: String,
    },
}

impl Part {
    pub fn failed(reason: impl ToString) -> Self {
        Self::Failed(NetworkError(reason.to_string()))
    }

    pub fn is_last(&self) -> bool {
        matches!(self, Self::End | Self::Failed(_) | Self::Closed { .. })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub status: u16,
    /// With names in lower case. Each character stands for one byte.
    pub headers: Vec<(String, String)>,
}

impl Head {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    /// Whether what follows is not expected to end.
    pub fn opens_a_stream(&self) -> bool {
        self.status == 101 || self.values("content-type").any(|value| value.starts_with("text/event-stream"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub is_text: bool,
    pub data: Bytes,
}

impl Answer {
    pub fn at_once(parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: parts.into_iter().map(|part| (Duration::ZERO, part)).collect(), ..Self::default() }
    }

    pub fn failed(reason: impl ToString) -> Self {
        Self::at_once([Part::failed(reason)])
    }

    pub fn sent_by(self, sender: Sender) -> Self {
        Self { sender, ..self }
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        match reply {
            Ok(response) => {
                let head = Head { status: response.status, headers: response.headers };
                Self::at_once([Part::Head(head), Part::Chunk(response.body), Part::End])
            }
            Err(error) => Self::at_once([Part::Failed(error)]),
        }
    }
}
