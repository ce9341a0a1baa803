//! Everything that a loop does, as a stream of events for each thread.
//!
//! A thread's events are in order. Whatever an event refers to, on any thread, has come before it.

use event_loop::{Priority, TaskSource, Time, Wait};
use serde::{Deserialize, Serialize};

use crate::{Change, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// The tasks alone: what a search for other orders needs.
    Choices,
    /// Also callbacks, microtasks and what caused each.
    Tasks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// 0 is the page's.
    pub thread: u32,
    pub events: Vec<(Time, Event)>,
}

/// A moment that later events refer to. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub thread: u32,
    /// Counts the thread's [`Event::Marked`] from 1.
    pub index: u32,
}

/// Counts the thread's [`Event::Name`] from 0.
pub type NameId = u32;
/// Counts the thread's [`Event::Site`] from 1. 0 is none.
pub type SiteId = u32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The thread's first event, with its name.
    Thread(String),
    Name(String),
    Site(Box<Site>),
    Marked {
        kind: MarkKind,
        site: SiteId,
    },

    /// By the running task, if there is one.
    Scheduled(Box<Scheduled>),
    Queued {
        task: u64,
    },
    Cancelled {
        task: u64,
    },
    Started {
        task: u64,
        priority: Priority,
    },
    /// The running task delivers the message that was posted at the mark.
    Received(Mark),
    /// The thread has waited since then for a synchronous request.
    Blocked {
        url: String,
        since: Time,
        site: SiteId,
    },
    Finished(Summary),

    /// `registered` is the `await` or `then` of a promise's reaction.
    MicrotaskQueued {
        kind: MicrotaskKind,
        registered: Mark,
        site: SiteId,
    },
    /// The oldest that is queued.
    MicrotaskStarted,
    ScriptStarted {
        url: String,
    },
    /// `event` is the type of the event, for a listener.
    CallbackStarted {
        api: NameId,
        event: Option<NameId>,
        registered: Mark,
        site: SiteId,
    },
    /// Of the innermost microtask, script or callback.
    Ended,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub place: Place,
    /// The user's text there, cut to fit a line. Empty at [`Level::Choices`].
    pub code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MarkKind {
    /// The page gave us a callback, or asked for something that happens later.
    Request,
    Then,
    Await,
    /// A message was posted.
    Message,
    /// A console line. The hash of its callers tells apart the uses of a logging function.
    Line {
        callers: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MicrotaskKind {
    Reaction,
    /// A promise adopts the thenable that it was resolved with.
    Thenable,
    Callback,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scheduled {
    /// Counts the thread's tasks from 1.
    pub task: u64,
    pub label: NameId,
    pub detail: String,
    pub site: SiteId,
    /// As in [`TaskName`](crate::TaskName).
    pub occurrence: u32,
    pub nth: u32,
    /// Where the page asked for it, if that was earlier or on another thread.
    pub asked: Mark,
    pub source: TaskSource,
    pub wait: Wait,
    /// The timeout that the page gave, before any clamp.
    pub requested_ms: Option<u32>,
    /// Leaves out a [`Change::Delay`].
    pub due: Time,
    /// The departures that fitted it, by their position.
    pub departures: Vec<(u32, Change)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub ran_script: bool,
    /// A bit for each callback that ran and each piece of state that changed. Tasks that share one may conflict.
    pub footprint: u64,
    /// Where the task spent most of its time, if it took long enough to tell.
    pub busiest: SiteId,
}
