//! One request to the embedder, and the parts of its reply as they fall due.

use std::{collections::VecDeque, hash::BuildHasher, sync::Arc, time::Duration};

use event_loop::Time;
use parking_lot::Mutex;
use protocol::{Ask, Embedder, Part, Request, Sender, Turn};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{agent::agent, recorder};

/// How often the tab has made each request, by its hash.
#[derive(Default)]
struct Counts(Mutex<FxHashMap<u64, usize>>);

/// How often the tab has been here with this key before.
pub(super) fn count(key: impl std::hash::Hash) -> usize {
    let counts = agent().tab.state::<Counts>();
    *counts.0.lock().entry(FxBuildHasher.hash_one(key)).and_modify(|count| *count += 1).or_default()
}

/// Dropping it closes the connection.
pub(super) struct Exchange {
    embedder: Arc<dyn Embedder>,
    live: Option<u64>,
    opened: Time,
    timeline: VecDeque<(Duration, Part)>,
    /// Messages that the page has sent, and that a recorded timeline has not come to yet.
    sent: usize,
    pub waited: Duration,
    pub delay: Duration,
    pub sender: Sender,
}

impl Exchange {
    /// Waits for the reply for up to `wait` in real time.
    pub fn open(mut request: Request, wait: Duration) -> Self {
        request.url.set_fragment(None);
        let turn = Turn::of(&request, FxBuildHasher, count);
        let record = recorder::requesting(&request);
        let exchange = Self::open_in_turn(request, Some(turn), wait);
        record(exchange.sender);
        exchange
    }

    pub fn open_in_turn(request: Request, turn: Option<Turn>, wait: Duration) -> Self {
        let (embedder, opened) = (agent().tab.embedder.clone(), agent().now());
        let protocol::Answer { parts, live, waited, delay, sender, .. } =
            embedder.ask(Ask::Open { request, turn, wait });
        Self { embedder, live, opened, timeline: parts.into(), sent: 0, waited, delay, sender }
    }

    fn age(&self) -> Duration {
        agent().now() - self.opened
    }

    /// Takes what a live server has sent, and sends within `wait` in real time.
    pub fn poll(&mut self, wait: Duration) {
        let Some(id) = self.live else { return };
        let answer = self.embedder.ask(Ask::Poll { id, age: self.age(), wait });
        self.live = answer.live;
        self.timeline.extend(answer.parts);
    }

    /// Whether a recording has more to come, without the page doing anything.
    pub fn has_more(&self) -> bool {
        self.timeline.front().is_some_and(|(_, part)| self.sent > 0 || !matches!(part, Part::Sent(_)))
    }

    /// The next part that is due. To one who `blocks`, all of them are.
    pub fn next(&mut self, blocks: bool) -> Option<Part> {
        while self.has_more() {
            let age = self.age();
            match self.timeline.pop_front_if(|(due, _)| blocks || *due <= age)? {
                (_, Part::Sent(_)) => self.sent -= 1,
                (_, part) => return Some(part),
            }
        }
        None
    }

    pub fn send(&mut self, part: Part) {
        match self.live {
            Some(id) => _ = self.embedder.ask(Ask::Send { id, age: self.age(), part }),
            None => self.sent += 1,
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.live.map(|id| self.embedder.ask(Ask::Close { id }));
    }
}
