//! Who holds each lock and who waits for it. <https://w3c.github.io/web-locks/#algorithms>
//!
//! Every tab hears the same messages in the same order and keeps the same queues. Each answers its own threads.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::BuildHasher,
};

use driver::ThreadId;
use event_loop::TaskSource;
use parking_lot::Mutex;
use protocol::{labels, trace::Mark};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::lock_manager::{self, Answer};
use crate::agent::{Hearing, IN_BROWSERS_ORDER, Label};

/// An origin, and a lock's name in it.
pub(super) type Resource = (String, Vec<u16>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Patience {
    Wait,
    IfAvailable,
    Steal,
}

/// <https://w3c.github.io/web-locks/#lock-request>
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub id: u64,
    pub thread: u32,
    /// The window or worker.
    pub client: u32,
    pub is_shared: bool,
    pub patience: Patience,
}

#[derive(Serialize, Deserialize)]
pub struct Message(pub(super) Resource, pub(super) Act);

#[derive(Serialize, Deserialize)]
pub(super) enum Act {
    Request(Claim),
    /// Also gives up a request that has not been granted.
    Release(u64),
    /// Of all locks of the origin.
    Query {
        id: u64,
        thread: u32,
    },
}

#[derive(Clone)]
pub(super) struct Entry {
    pub claim: Claim,
    pub tab: usize,
    /// The request is what causes its answer. Which release lets it in may differ from run to run.
    requested: Mark,
}

#[derive(Default)]
struct Queue {
    held: Vec<Entry>,
    waiting: VecDeque<Entry>,
}

#[derive(Default)]
struct Queues(Mutex<BTreeMap<Resource, Queue>>);

/// The held locks and the pending requests, each with its name.
pub(super) type Snapshot = [Vec<(Vec<u16>, Entry)>; 2];

fn answer(
    hearing: &mut Hearing,
    (_, name): &Resource,
    Entry { claim, tab, requested }: &Entry,
    answer: Answer,
) {
    if *tab == hearing.tab.job.tab {
        // Only the requests that wait for one lock are answered in a fixed order.
        let is_in_line = claim.patience == Patience::Wait && matches!(answer, Answer::Granted);
        let (id, lane) = (claim.id, if is_in_line { FxBuildHasher.hash_one(name) } else { claim.id });
        let label = match answer {
            Answer::Stolen => "stolen lock",
            Answer::Unavailable => "unavailable lock",
            _ => labels::LOCK_GRANT,
        };
        hearing.mail(
            ThreadId(claim.thread),
            Label::detailed(label, String::from_utf16_lossy(name)),
            (IN_BROWSERS_ORDER, TaskSource::Port(lane)),
            *requested,
            move || lock_manager::take_answer(id, answer),
        );
    }
}

impl Queue {
    fn has_room_for(&self, entry: &Entry) -> bool {
        self.held.first().is_none_or(|holder| holder.claim.is_shared && entry.claim.is_shared)
    }

    fn request(&mut self, hearing: &mut Hearing, resource: &Resource, entry: Entry) {
        match entry.claim.patience {
            Patience::IfAvailable if !self.waiting.is_empty() || !self.has_room_for(&entry) => {
                answer(hearing, resource, &entry, Answer::Unavailable)
            }
            Patience::Steal => {
                self.held.drain(..).for_each(|holder| answer(hearing, resource, &holder, Answer::Stolen));
                self.waiting.push_front(entry);
            }
            _ => self.waiting.push_back(entry),
        }
    }

    /// Returns whether the lock is still in use. <https://w3c.github.io/web-locks/#process-the-lock-request-queue>
    fn process(&mut self, hearing: &mut Hearing, resource: &Resource) -> bool {
        while self.waiting.front().is_some_and(|first| self.has_room_for(first)) {
            self.held.extend(
                self.waiting.pop_front().inspect(|entry| answer(hearing, resource, entry, Answer::Granted)),
            );
        }
        !self.held.is_empty()
    }
}

impl Message {
    pub fn hear(self, hearing: &mut Hearing) {
        let (Self(resource, act), queues) = (self, hearing.tab.state::<Queues>());
        let (mut queues, tab, requested) = (queues.0.lock(), hearing.notice.from, hearing.notice.mark);
        let queue = queues.entry(resource.clone()).or_default();
        match act {
            Act::Request(claim) => queue.request(hearing, &resource, Entry { claim, tab, requested }),
            Act::Release(id) => match queue.held.iter().position(|holder| holder.claim.id == id) {
                Some(position) => drop(queue.held.remove(position)),
                None => queue.waiting.retain(|entry| entry.claim.id != id),
            },
            Act::Query { id, thread } if tab == hearing.tab.job.tab => {
                let mut snapshot = Snapshot::default();
                for ((_, name), queue) in queues.iter().filter(|((origin, _), _)| *origin == resource.0) {
                    snapshot[0].extend(queue.held.iter().map(|entry| (name.clone(), entry.clone())));
                    snapshot[1].extend(queue.waiting.iter().map(|entry| (name.clone(), entry.clone())));
                }
                let (way, steps) = ((IN_BROWSERS_ORDER, TaskSource::Port(id)), move || {
                    lock_manager::take_snapshot(id, snapshot)
                });
                hearing.mail(ThreadId(thread), "locks.query".into(), way, requested, steps);
            }
            Act::Query { .. } => {}
        }
        if queues.get_mut(&resource).is_some_and(|queue| !queue.process(hearing, &resource)) {
            queues.remove(&resource);
        }
    }
}

/// Another tab has ended, and lets go of its locks.
pub fn hear_of_end(hearing: &mut Hearing) {
    let ended = hearing.notice.from;
    hearing.tab.state::<Queues>().0.lock().retain(|resource, queue| {
        queue.held.retain(|entry| entry.tab != ended);
        queue.waiting.retain(|entry| entry.tab != ended);
        queue.process(hearing, resource)
    });
}
