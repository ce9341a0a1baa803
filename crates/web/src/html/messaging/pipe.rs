//! What joins two ports, on whichever threads they are: a Mojo message pipe.

use std::{collections::VecDeque, sync::Arc};

use driver::ThreadId;
use event_loop::Time;
use parking_lot::Mutex;

use crate::html::structured_data::Serialized;

#[derive(Default)]
struct Inbox {
    /// With the time at which each arrives.
    messages: VecDeque<(Time, Serialized)>,
    /// The thread to tell of the next message. It is told once, and must then ask again.
    watcher: Option<ThreadId>,
    is_closed: bool,
}

#[derive(Clone)]
pub struct PipeEnd {
    pub(super) id: u64,
    pub(super) peer_id: u64,
    inbox: Arc<Mutex<Inbox>>,
    peer_inbox: Arc<Mutex<Inbox>>,
}

pub(super) enum Backlog {
    /// The thread now watches for a message.
    Empty,
    Arrived(usize),
    /// The first is on its way from a thread whose clock is ahead.
    ArrivesAt(Time),
}

impl PipeEnd {
    pub(super) fn pair([id, peer_id]: [u64; 2]) -> [Self; 2] {
        let (inbox, peer_inbox) = (Arc::default(), Arc::default());
        let peer =
            Self { id: peer_id, peer_id: id, inbox: Arc::clone(&peer_inbox), peer_inbox: Arc::clone(&inbox) };
        [Self { id, peer_id, inbox, peer_inbox }, peer]
    }

    /// Returns the thread that has to be told, if any.
    pub(super) fn write(&self, arrival: Time, message: Serialized) -> Option<ThreadId> {
        let mut inbox = Some(self.peer_inbox.lock()).filter(|inbox| !inbox.is_closed)?;
        inbox.messages.push_back((arrival, message));
        inbox.watcher.take()
    }

    pub(super) fn read(&self) -> Option<Serialized> {
        self.inbox.lock().messages.pop_front().map(|(_, message)| message)
    }

    pub(super) fn backlog_or_watch(&self, now: Time, thread: ThreadId) -> Backlog {
        let mut inbox = self.inbox.lock();
        match inbox.messages.front() {
            Some(&(arrival, _)) if arrival > now => Backlog::ArrivesAt(arrival),
            Some(_) => {
                Backlog::Arrived(inbox.messages.partition_point(|(arrival, _)| *arrival <= now).max(1))
            }
            None => {
                inbox.watcher = Some(thread);
                Backlog::Empty
            }
        }
    }

    pub(super) fn stop_watching(&self) {
        self.inbox.lock().watcher = None;
    }

    pub(super) fn close(&self) {
        *self.inbox.lock() = Inbox { is_closed: true, ..Inbox::default() };
    }
}
