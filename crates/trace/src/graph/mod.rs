//! What ran, and what caused it.

mod lineage;
pub mod processes;

use std::{ops::Range, rc::Rc, time::Duration};

use event_loop::{Priority, TaskSource, Time, Wait};
use protocol::{
    Change, ConsoleLine, Departure, Diagnostic, Place, Sender, TaskName, labels,
    trace::{self, FrameStep, MarkKind, MicrotaskKind, Summary},
};

pub type TaskId = usize;
pub type SpanId = usize;
pub type Site = Option<Rc<trace::Site>>;

pub(crate) fn place(site: &Site) -> Option<&Place> {
    site.as_ref().map(|site| &site.place)
}

/// For the graphs of the runs that are made at once.
const BATCH_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Graph {
    /// The id and name of each, in the order they started.
    pub threads: Vec<(u32, Rc<str>)>,
    /// In the order they were made.
    pub tasks: Vec<Task>,
    /// In the order they started.
    pub spans: Vec<Span>,
    pub moments: Vec<Moment>,
    pub lines: Vec<Line>,
    pub requests: Vec<Request>,
    /// Synchronous requests.
    pub blocks: Vec<Block>,
    pub(crate) rendering: crate::findings::rendering::Notes,
    pub diagnostics: Vec<Diagnostic>,
    /// Of a test file: those that started.
    pub tests: Vec<Test>,
    /// The page as it ended, if the job asked for that.
    pub page: Option<String>,
    /// `None` if the run was cut off.
    pub end: Option<Time>,
    pub work: u64,
    /// The trace was too long, and only its start is here.
    pub is_truncated: bool,
}

/// A place in the order of a thread's events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub span: SpanId,
    pub step: u64,
}

/// When the page registered a callback or a reaction, posted a message or printed a line.
pub struct Moment {
    pub point: Point,
    pub time: Time,
    pub kind: MarkKind,
    pub site: Site,
    /// The same in another run, if the same chain of registrations leads to it.
    pub identity: u64,
    /// For an `await` or a `then`: its reaction was queued.
    pub was_answered: bool,
}

pub struct Line {
    pub console: ConsoleLine,
    /// Its position in [`Graph::moments`].
    pub moment: Option<usize>,
}

pub struct Test {
    pub id: String,
    /// Those that were made while it or its hooks ran.
    pub tasks: Range<TaskId>,
    pub ended_in: Option<TaskId>,
    /// Its own time limit ran out, or a hook's.
    pub timed_out: bool,
}

pub struct Request {
    pub thread: Rc<str>,
    pub time: Time,
    pub span: Option<SpanId>,
    /// Its method and URL.
    pub text: Box<str>,
    pub sender: Sender,
    pub site: Site,
}

pub struct Block {
    pub url: String,
    pub site: Site,
    pub duration: Duration,
}

#[derive(Clone)]
pub struct Task {
    pub thread: Rc<str>,
    /// Counts from 0. `None` if the run has only one.
    pub tab: Option<u32>,
    pub is_in_worker: bool,
    pub label: Rc<str>,
    pub detail: String,
    pub site: Site,
    pub source: TaskSource,
    pub wait: Wait,
    pub requested_ms: Option<u32>,
    pub occurrence: u32,
    pub nth: u32,
    /// For any part of a `fetch`, which of its thread's requests for that URL it answers, from 1.
    pub request: Option<usize>,
    /// By their position in the run's list.
    pub departures: Vec<(u32, Change)>,
    /// Where it was put on the loop, if its own thread did that.
    pub created: Option<Point>,
    /// The moment at which the page asked for it, if that was earlier or on another thread.
    pub asked: Option<usize>,
    /// The moment at which the message that it delivers was posted.
    pub received: Option<usize>,
    pub sender: Option<Sender>,
    /// The notice that led to it: the tab that sent it, counted from 0, and when.
    pub heard: Option<(u32, Time)>,
    pub created_at: Time,
    /// With any delay that a departure gave it.
    pub due: Time,
    /// How many tasks were ready once it was queued.
    pub queue_length: usize,
    pub is_cancelled: bool,
    /// Once due, it waited for its hidden tab to be woken.
    pub was_throttled: bool,
    pub run: Option<Run>,
    /// Callbacks that share a frame need not share one in another run. So those that one task requested count as a
    /// task of their own, which is a part of the frame's.
    pub part_of: Option<TaskId>,
    /// For a part of a frame that `created` made necessary, as a scroll does its event.
    pub step: Option<FrameStep>,
    /// The step of a frame that queued it.
    pub queued_in: Option<TaskId>,
    /// For a part of a frame that an animation brought about.
    pub occasion: Option<Rc<Occasion>>,
}

/// As in [`trace::AnimationStep`].
pub struct Occasion {
    pub animation: u32,
    pub what: String,
    pub site: Site,
    pub cause: Option<Point>,
    pub is_prompt: bool,
    pub is_transition: bool,
}

#[derive(Clone)]
pub struct Run {
    pub span: SpanId,
    pub start: Time,
    pub end: Time,
    pub priority: Priority,
    /// The task, or the part of a frame, that ran before it on its thread.
    pub previous: Option<TaskId>,
    pub microtasks: u64,
    pub summary: Summary,
    pub busiest: Site,
}

/// A stretch of running: a task, or a script, callback or microtask in one.
pub struct Span {
    pub kind: SpanKind,
    pub task: TaskId,
    /// The span that it is inside.
    pub outer: Option<SpanId>,
    /// The moment at which its callback or reaction was registered.
    pub registered: Option<usize>,
    pub site: Site,
    pub start: Time,
    pub identity: u64,
}

pub enum SpanKind {
    Task,
    Script { url: String },
    Callback { api: Rc<str>, event: Option<Rc<str>> },
    Microtask(Box<Microtask>),
}

pub struct Microtask {
    pub kind: MicrotaskKind,
    pub queued: Option<Point>,
    /// The code that was running when it was queued.
    pub queued_by: Site,
    /// The script or callback whose end began the checkpoint.
    pub follows: Option<SpanId>,
    /// How many microtasks ran before it in the checkpoint.
    pub position: u64,
}

impl SpanKind {
    pub fn is_frame_callback(&self) -> bool {
        matches!(self, Self::Callback { api, event: None } if &**api == labels::ANIMATION_FRAME)
    }
}

impl Task {
    pub fn start(&self) -> Time {
        self.run.as_ref().map_or(Time::NEVER, |run| run.start)
    }

    pub fn duration(&self) -> Duration {
        self.run.as_ref().map_or(Duration::ZERO, |run| run.end - run.start)
    }

    pub fn priority(&self) -> Priority {
        self.run.as_ref().map_or(Priority::Normal, |run| run.priority)
    }

    pub fn ran_script(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.summary.ran_script)
    }

    /// It took its place in the queue as soon as it was made.
    pub fn is_immediate(&self) -> bool {
        self.wait == Wait::Nothing || self.wait.timeout().is_some_and(|timeout| timeout.duration.is_zero())
    }

    pub fn is_arrival(&self) -> bool {
        matches!(self.wait, Wait::Arrival { .. })
    }

    /// It comes from the user, and is more than a pause between two actions.
    pub fn is_input(&self) -> bool {
        self.source == TaskSource::UserInteraction && !self.has_label(labels::WAIT)
    }

    /// It only looks for the target of an input. That is where input waits for a busy thread.
    pub fn is_look(&self) -> bool {
        self.is_input() && self.has_label(labels::LOOK)
    }

    pub fn is_mouse_input(&self) -> bool {
        self.is_input() && matches!(&*self.label, labels::MOUSE_MOVE | labels::MOUSE_DOWN | labels::MOUSE_UP)
    }

    pub fn is_body_read(&self) -> bool {
        labels::is_body_read(&self.label)
    }

    pub fn has_label(&self, label: &str) -> bool {
        &*self.label == label
    }

    /// It runs on the page of a run that has one tab, so its thread goes without saying.
    pub fn is_on_the_only_page(&self) -> bool {
        self.tab.is_none() && !self.is_in_worker
    }
}

impl Graph {
    /// Roughly the bytes that it holds.
    pub fn size(&self) -> usize {
        let lists = [size_of_val(&*self.tasks), size_of_val(&*self.spans), size_of_val(&*self.moments)];
        let lines = self.lines.iter().map(|line| size_of_val(line) + line.console.text.len());
        let texts = self.diagnostics.iter().map(Diagnostic::size).chain(self.page.iter().map(String::len));
        lists.into_iter().chain(lines).chain(texts).sum()
    }

    /// How many runs like this one may be made at once, since all their graphs are then held.
    pub fn most_at_once(&self) -> usize {
        (BATCH_BYTES / self.size().max(1)).max(2)
    }

    pub(crate) fn task_at(&self, point: Point) -> TaskId {
        self.spans[point.span].task
    }

    /// The task itself, or the frame that it is a part of.
    pub fn whole(&self, task: TaskId) -> TaskId {
        self.tasks[task].part_of.unwrap_or(task)
    }

    /// The whole tasks that ran, in the order they started.
    pub fn ran(&self) -> impl DoubleEndedIterator<Item = TaskId> {
        self.spans.iter().filter(|span| matches!(span.kind, SpanKind::Task)).map(|span| span.task)
    }

    pub fn point_of(&self, line: usize) -> Option<Point> {
        self.lines[line].moment.map(|moment| self.moments[moment].point)
    }

    pub fn name(&self, task: TaskId) -> TaskName {
        let task = &self.tasks[self.whole(task)];
        TaskName {
            thread: task.thread.to_string(),
            label: task.label.to_string(),
            detail: task.detail.clone(),
            site: task.site.as_ref().map(|site| site.place.to_string()).unwrap_or_default(),
            cause: task
                .created
                .map(|point| self.tasks[self.task_at(point)].label.to_string())
                .unwrap_or_default(),
            occurrence: task.occurrence,
            nth: task.nth,
        }
    }

    pub fn departure(&self, task: TaskId, change: Change) -> Departure {
        Departure { task: self.name(task), change }
    }

    /// The task that the departure at this position fitted.
    pub fn departed(&self, position: usize) -> Option<TaskId> {
        self.tasks
            .iter()
            .position(|task| task.departures.iter().any(|&(other, _)| other as usize == position))
    }
}
