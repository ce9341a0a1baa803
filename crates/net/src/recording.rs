//! Exchanges that have happened, and which of them answers a request.

use std::{collections::HashMap, time::Duration};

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

#[derive(Default)]
pub struct Recording {
    pub(crate) entries: Vec<Entry>,
    /// By method and URL. The URL is masked, as it may be in a file.
    positions: HashMap<(String, Url), Vec<usize>>,
    bytes: usize,
}

impl Recording {
    pub(crate) fn push(&mut self, entry: Entry) -> usize {
        let key = (entry.request.method.clone(), mask_url(&entry.request.url));
        self.positions.entry(key).or_default().push(self.entries.len());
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
        let positions = self.positions.get(&(request.method.clone(), mask_url(&request.url)))?;
        let mut entries: Vec<_> = positions.iter().map(|&position| &self.entries[position]).collect();
        let mut narrow = |is_alike: &dyn Fn(&Request) -> bool| {
            let is_any = entries.iter().any(|entry| is_alike(&entry.request));
            entries.retain(|entry| !is_any || is_alike(&entry.request));
            is_any
        };
        narrow(&|recorded| recorded.url == request.url);
        let masked = mask_request_body(&request.body);
        let has_same_body =
            narrow(&|recorded| recorded.body == request.body) || narrow(&|recorded| recorded.body == masked);
        let entry = entries.get(if has_same_body { turn.of_body } else { turn.of_url }).or(entries.last())?;
        let is_constant = positions.len() == 1;
        Some(Answer {
            parts: entry.parts.clone(),
            waited: entry.waited,
            is_constant,
            sender: Sender::Recording,
            ..Answer::default()
        })
    }
}
