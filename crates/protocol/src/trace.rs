//! Everything that a loop does, as a stream of events for each thread.
//!
//! A thread's events are in order. Whatever an event refers to, on any thread, has come before it.

use std::time::Duration;

use event_loop::{Priority, TaskSource, Time, Wait};
use serde::{Deserialize, Serialize};

use crate::{Change, Place, Rendering, Sender};

/// Parts of a reply that are due within this of each other came as one.
pub const TOGETHER: Duration = Duration::from_micros(50);

/// Counts from 0.
pub fn tab_of(thread: u32) -> u32 {
    thread / THREADS_PER_TAB
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// The tasks alone: what a search for other orders needs.
    Choices,
    /// Also callbacks, microtasks and what caused each.
    Tasks,
    /// Also each [`Detail`]: what it takes to step through the run.
    Calls,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// 0 is the page's. See [`THREADS_PER_TAB`].
    pub thread: u32,
    pub events: Vec<(Time, Event)>,
}

/// Each further tab numbers its threads from the next multiple of this, its page's first.
pub const THREADS_PER_TAB: u32 = 1 << 24;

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
    /// The thread's first event.
    Thread {
        name: String,
        /// Counts from 0. `None` if the run has only one.
        tab: Option<u32>,
    },
    Name(String),
    Site(Box<Site>),
    Marked {
        kind: MarkKind,
        site: SiteId,
    },

    /// By the running task, if there is one.
    Scheduled(Box<Scheduled>),
    /// It is due, but its tab is hidden and is woken only now and then.
    Throttled {
        task: u64,
    },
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
    /// The running task comes of a notice that the browser process passed on, from that tab. For the grant of a
    /// lock, it is the notice that freed the lock.
    Heard(Box<Heard>),
    /// A request leaves the thread, such as `GET /a.json`. Each redirect and preflight is one.
    Requested {
        text: Box<str>,
        sender: Sender,
        site: SiteId,
    },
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
    Detail(Detail),
    Rendering(Rendering),
    /// The running frame sends an animation's event, or settles its promise. `None` ends the step.
    AnimationStep(Option<Box<AnimationStep>>),
    /// The running frame does this now, because of what was done at the mark. `None` ends the step.
    FrameStep(Option<(FrameStep, Mark)>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnimationStep {
    /// Counts the thread's animations.
    pub animation: u32,
    /// Such as ``the end of the `width` transition on div#box``.
    pub what: String,
    /// The line that started the animation.
    pub site: SiteId,
    /// The last thing that the page did to it.
    pub cause: Mark,
    /// The event was queued at `cause`, for whichever frame came next. Others wait for the animation's time.
    pub is_prompt: bool,
    pub is_transition: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heard {
    /// Counts from 0.
    pub tab: u32,
    pub sent: Time,
    /// None if no task sent it, as when its tab has ended.
    pub mark: Mark,
}

/// What a frame does at the first chance after its cause, in the frame's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FrameStep {
    Resize,
    Scroll,
    MediaQueries,
    /// Never traced: each of these has its request for a cause.
    Callbacks,
    ResizeObservers,
    IntersectionObservers,
}

/// What only [`Level::Calls`] has. It adds no mark, so the rest of the trace reads the same without it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Detail {
    /// The URL and the user's own text of a file that a site is in.
    Source(Box<(String, String)>),
    /// A function starts or resumes. `caller` is where the function below it on the stack is.
    Entered {
        name: NameId,
        site: SiteId,
        caller: SiteId,
    },
    /// The innermost function returns, throws or suspends.
    Left {
        site: SiteId,
    },
    /// Script has been running for a while, and is here.
    Busy {
        site: SiteId,
    },
    /// A listener waits for this type of event or, without one, a callback waits for the next frame.
    Kept {
        callback: Mark,
        event: Option<NameId>,
        site: SiteId,
    },
    /// The page has taken back a callback that was kept.
    Dropped {
        callback: Mark,
    },
    Page(Box<PageChange>),
    /// The trace has grown too long. This is the thread's last event.
    Cut,
}

/// Replaces a range of the page's outline, which starts out empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageChange {
    pub start: usize,
    pub removed: usize,
    pub added: Vec<PageNode>,
}

/// A visible element or text in the body. An outline lists them in tree order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageNode {
    pub depth: u32,
    /// Empty for text.
    pub tag: String,
    pub id: String,
    /// As in `:nth-child`.
    pub nth: u32,
    /// The `type` of an `input`.
    pub input: String,
    /// The text itself, or what a control holds.
    pub text: String,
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
    /// For a reply or input. [`Level::Choices`] has it only for input.
    pub sender: Option<Sender>,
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
