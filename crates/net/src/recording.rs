//! Exchanges that have happened, and which of them answers a request.

use std::{collections::HashMap, time::Duration};

use bytes::Bytes;
use jiff::Timestamp;
use protocol::{Answer, Part, Request, Sender, Turn};
use url::Url;

use crate::secrets::{mask_request_body, mask_url};

const MOST_BYTES: usize = 512 << 20;

pub(crate) struct Entry {
    pub request: Request,
    pub started: Timestamp,
    pub waited: Duration,
    /// Each with the age at which it came.
    pub parts: Vec<(Duration, Part)>,
}

/// The positions of the entries that have one method and URL.
#[derive(Default)]
struct Namesakes {
    all: Vec<usize>,
    by_body: HashMap<Bytes, Vec<usize>>,
}

#[derive(Default)]
pub struct Recording {
    pub(crate) entries: Vec<Entry>,
    by_url: HashMap<(String, Url), Namesakes>,
    /// A URL may be masked in a file.
    by_masked_url: HashMap<(String, Url), Namesakes>,
    bytes: usize,
}

impl Recording {
    pub(crate) fn push(&mut self, entry: Entry) -> usize {
        let Request { method, url, body, .. } = &entry.request;
        for (index, url) in [(&mut self.by_url, url.clone()), (&mut self.by_masked_url, mask_url(url))] {
            let namesakes = index.entry((method.clone(), url)).or_default();
            namesakes.all.push(self.entries.len());
            namesakes.by_body.entry(body.clone()).or_default().push(self.entries.len());
        }
        self.entries.push(entry);
        self.entries.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the new entry's position.
    pub fn begin(&mut self, mut request: Request, waited: Duration) -> usize {
        self.bytes += request.body.len();
        if self.bytes > MOST_BYTES {
            request.body = Default::default();
        }
        self.push(Entry { request, started: Timestamp::now() - waited, waited, parts: Vec::new() })
    }

    pub fn add(&mut self, position: usize, age: Duration, part: &Part) {
        let parts = &mut self.entries[position].parts;
        if parts.last().is_some_and(|(_, last)| last.is_last()) {
            return;
        }
        self.bytes += match part {
            Part::Chunk(data) => data.len(),
            Part::Received(message) | Part::Sent(message) => message.data.len(),
            _ => 0,
        } + size_of_val(part);
        let too_much = || Part::failed(format!("the recording was full, at {} MiB", MOST_BYTES >> 20));
        parts.push((age, if self.bytes > MOST_BYTES { too_much() } else { part.clone() }));
    }

    /// Of the entries that are most like the request, the one whose turn it is. The last one repeats.
    pub fn answer(&self, request: &Request, turn: Turn) -> Option<Answer> {
        let alike = self.by_masked_url.get(&(request.method.clone(), mask_url(&request.url)))?;
        let Namesakes { all, by_body } =
            self.by_url.get(&(request.method.clone(), request.url.clone())).unwrap_or(alike);
        let same_body = by_body.get(&request.body).or_else(|| by_body.get(&mask_request_body(&request.body)));
        let (positions, turn) = same_body.map_or((all, turn.of_url), |positions| (positions, turn.of_body));
        let entry = &self.entries[*positions.get(turn).or(positions.last())?];
        let is_constant = alike.all.len() == 1;
        Some(Answer {
            parts: entry.parts.clone(),
            waited: entry.waited,
            is_constant,
            sender: Sender::Recording,
            ..Answer::default()
        })
    }
}
