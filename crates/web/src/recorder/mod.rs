//! Writes the trace, and applies a schedule's departures. With neither, each function here costs one branch.
//!
//! Nothing here counts as work or reads the page's clock, so a traced run is the same run.

mod calls;
mod fit;
mod microtasks;
mod outline;
pub mod rendering;
mod requests;
mod sites;
mod spans;
mod tasks;

use std::{
    cell::{Cell, RefCell},
    hash::{BuildHasher, Hash},
    sync::Arc,
    time::Duration,
};

pub use calls::{callback_dropped, callback_kept, look_at_page, without_calls};
use engine::Site;
use event_loop::Time;
pub use fit::report_fit;
use protocol::{
    Report,
    trace::{Batch, Event, Level, Mark, MarkKind, NameId, SiteId, Summary},
};
pub use requests::{expect_reply, requesting};
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use spans::{dispatching, in_animation_step, in_callback, in_frame_step, in_microtask, in_script};
pub use tasks::{Plan, end_task, plan_task};

use crate::agent::{Agent, Tab, agent};

const BATCH_SIZE: usize = 4096;
/// A busy thread hands over events that are this old, or Ctrl-C would lose the very task that it interrupts.
const LONGEST_HOLD: Duration = Duration::from_millis(50);
/// How many frames tell one use of a logging function from another.
const CALLERS: usize = 4;

struct Recorder {
    tab: Arc<Tab>,
    thread: u32,
    thread_name: String,
    events: Vec<(Time, Event)>,
    names: FxHashMap<String, NameId>,
    sites: sites::Sites,
    marks: u32,
    /// See [`dispatching`].
    event: Option<NameId>,
    namer: tasks::Namer,
    senders: requests::Senders,
    summary: Summary,
    /// The lead of `summary.busiest` in a majority vote among the task's samples.
    votes: u32,
    calls: calls::Calls,
    rendering: rendering::Watch,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Activity {
    Off,
    /// Tasks are named, for departures or for [`Level::Choices`].
    Naming,
    Tracing,
    /// Tracing at [`Level::Calls`].
    Detailing,
}

thread_local! {
    static ACTIVITY: Cell<Activity> = const { Cell::new(Activity::Off) };
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

#[inline]
fn when<R: Default>(activity: Activity, act: impl FnOnce(&mut Recorder) -> R) -> R {
    if ACTIVITY.get() < activity { R::default() } else { with_recorder(act) }
}

/// The heap limit can strike inside the recorder, which is then busy.
#[inline(never)]
fn with_recorder<R: Default>(act: impl FnOnce(&mut Recorder) -> R) -> R {
    RECORDER.with(|recorder| recorder.try_borrow_mut().ok()?.as_mut().map(act)).unwrap_or_default()
}

impl Recorder {
    fn emit(&mut self, event: Event) {
        self.emit_at(agent().now(), event);
    }

    fn emit_at(&mut self, time: Time, event: Event) {
        if self.tab.job.trace.is_some() && !self.calls.is_cut {
            self.events.push((time, event));
        }
        if self.events.len() >= BATCH_SIZE {
            self.cut_if_too_long(time);
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.events.is_empty() {
            self.calls.events_sent += self.events.len();
            self.tab.embedder.report(Report::Trace(Batch {
                thread: self.thread,
                events: std::mem::take(&mut self.events),
            }));
        }
    }

    fn name(&mut self, text: &str) -> NameId {
        self.names.get(text).copied().unwrap_or_else(|| {
            let id = self.names.len() as NameId;
            self.names.insert(text.into(), id);
            self.emit(Event::Name(text.into()));
            id
        })
    }

    fn mark(&mut self, kind: MarkKind, site: &Site) -> Mark {
        let site = self.site(site);
        self.emit(Event::Marked { kind, site });
        self.marks = self.marks.saturating_add(1);
        Mark { thread: self.thread, index: self.marks }
    }

    fn touch(&mut self, state: impl Hash) {
        self.summary.footprint |= 1 << (FxBuildHasher.hash_one(state) % 64);
    }

    fn vote(&mut self, site: SiteId) {
        if self.votes == 0 {
            self.summary.busiest = site;
        }
        self.votes =
            if self.sites.share_a_line(self.summary.busiest, site) { self.votes + 1 } else { self.votes - 1 };
    }
}

/// Call it before the thread's first task is made.
pub fn start(agent: &Agent, thread_name: String) {
    let job = &agent.tab.job;
    if job.trace.is_none() && job.steering.departures.is_empty() {
        return;
    }
    let thread_name = job.thread_name(&thread_name);
    let mut recorder = Recorder {
        tab: agent.tab.clone(),
        thread: agent.tab.number_of(agent.thread.id()),
        thread_name: thread_name.clone(),
        events: Vec::new(),
        names: FxHashMap::default(),
        sites: sites::Sites::default(),
        marks: 0,
        event: None,
        namer: tasks::Namer::default(),
        senders: requests::Senders::default(),
        summary: Summary::default(),
        votes: 0,
        calls: calls::Calls::default(),
        rendering: rendering::Watch::default(),
    };
    recorder.emit(Event::Thread { name: thread_name, tab: (!job.tabs.is_empty()).then_some(job.tab as u32) });
    // So that a tab which dies at once is still known.
    if agent.tab.has_company() {
        recorder.flush();
    }
    RECORDER.set(Some(recorder));
    agent.event_loop().set_tracer(Box::new(tasks::record));
    ACTIVITY.set(match job.trace {
        Some(Level::Calls) => Activity::Detailing,
        Some(Level::Tasks) => Activity::Tracing,
        Some(Level::Choices) | None => Activity::Naming,
    });
    when(Activity::Tracing, |_| microtasks::observe());
}

pub fn stop() {
    rendering::report_unseen();
    when(Activity::Detailing, Recorder::outline_page);
    flush();
    ACTIVITY.set(Activity::Off);
    RECORDER.take();
}

/// Call it before another thread can hear of a mark, and before sleeping on the real clock.
#[inline]
pub fn flush() {
    when(Activity::Naming, Recorder::flush);
}

#[inline]
pub fn record(event: impl FnOnce() -> Event) {
    when(Activity::Tracing, |recorder| recorder.emit(event()));
}

/// Marks this moment, for which `site` stands.
#[inline]
pub fn mark(kind: MarkKind, site: &Site) -> Mark {
    when(Activity::Tracing, |recorder| recorder.mark(kind, site))
}

#[inline]
pub fn mark_message() -> Mark {
    when(Activity::Tracing, |recorder| recorder.mark(MarkKind::Message, &Site::here()))
}

#[inline]
pub fn mark_line() -> Mark {
    look_at_page();
    when(Activity::Tracing, |recorder| {
        let callers = Site::stack().take(CALLERS).fold(0, |hash, site| {
            let site = recorder.site(&site);
            FxBuildHasher.hash_one((hash, recorder.sites.place(site)))
        });
        recorder.mark(MarkKind::Line { callers }, &Site::here())
    })
}

/// The running task changes this piece of the page's state, such as a node or a storage key.
#[inline]
pub fn touch(state: impl Hash) {
    when(Activity::Naming, |recorder| recorder.touch(state));
}

/// Script is running at `site`. Call it at regular steps of work.
#[inline]
pub fn sample(site: &Site) {
    when(Activity::Tracing, |recorder| {
        let site = recorder.site(site);
        recorder.vote(site);
        recorder.note_busy(site);
        if recorder.events.first().is_some_and(|(time, _)| agent().now() - *time > LONGEST_HOLD) {
            recorder.flush();
        }
    });
}

pub fn blocked(url: &url::Url, since: Time) {
    when(Activity::Tracing, |recorder| {
        let site = recorder.site(&Site::here());
        (recorder.summary.busiest, recorder.votes) = (site, recorder.votes + 100);
        recorder.senders.forget(url);
        recorder.emit(Event::Blocked { url: url.to_string(), since, site });
    });
}
