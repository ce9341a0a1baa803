//! The words for places, times and tasks.

pub mod reasons;
mod waiting;

use std::time::Duration;

use event_loop::{TaskSource, Time, Wait};
use protocol::{Change, Place, labels, trace::FrameStep};

use crate::{Flip, Graph, Order, Site, SpanKind, Task, TaskId, Verdict};

/// Such as `0.4 ms` or `3,000 ms`.
pub fn milliseconds(duration: Duration) -> String {
    let tenths = (duration.as_micros() + 50) / 100;
    if (1..10).contains(&tenths) {
        format!("0.{tenths} ms")
    } else {
        format!("{} ms", thousands(((tenths + 5) / 10).try_into().unwrap_or(u64::MAX)))
    }
}

pub(crate) fn at(time: Time) -> String {
    format!("{} ms", thousands(time.0 / 1_000_000))
}

pub(crate) fn thousands(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

/// Such as `1 task` or `2,000 tasks`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// The last part of a URL.
pub fn file_name(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    match path.split_once(':') {
        Some((scheme @ ("blob" | "data"), _)) => scheme,
        _ => path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(path),
    }
}

pub struct Words<'a> {
    pub(crate) graph: &'a Graph,
    /// The file whose lines go by their number alone.
    home: &'a str,
    /// The tab that goes without saying.
    here: Option<u32>,
}

impl<'a> Words<'a> {
    /// `target` is the URL of what the user ran.
    pub fn new(graph: &'a Graph, target: &'a str) -> Self {
        Self { graph, home: target, here: None }
    }

    /// For a reader who has been told the task's tab.
    pub fn within(&self, task: TaskId) -> Self {
        Self { here: self.graph.tasks[task].tab, ..*self }
    }

    /// Such as `line 7`, `app.js:7` or `wait.js:7 in some-package`.
    pub fn place(&self, place: &Place) -> String {
        if place.file == self.home {
            format!("line {}", place.line)
        } else if let Some((_, path)) = place.file.rsplit_once("/node_modules/") {
            let package: Vec<_> = path.split('/').take(1 + usize::from(path.starts_with('@'))).collect();
            format!("{}:{} in {}", file_name(path), place.line, package.join("/"))
        } else {
            format!("{}:{}", file_name(&place.file), place.line)
        }
    }

    /// Such as ` from line 7`, or nothing if the place is not in the page's code.
    pub fn located(&self, preposition: &str, site: &Site) -> String {
        site.as_ref().map(|site| format!(" {preposition} {}", self.place(&site.place))).unwrap_or_default()
    }

    /// Such as `the 10 ms timer from line 3`.
    pub fn task(&self, id: TaskId) -> String {
        self.in_its_tab(id, self.task_alone(id))
    }

    /// The name's line is in the tab that issued the task, which need not be the one that runs it.
    fn in_its_tab(&self, id: TaskId, name: String) -> String {
        let (tasks, title) = (&self.graph.tasks, |tab: u32| format!("tab {}", u64::from(tab) + 1));
        let Some(tab) = tasks[id].tab else { return name };
        let sender = self.graph.parent(id).and_then(|parent| tasks[parent].tab).filter(|&other| other != tab);
        match (sender, self.here == Some(tab)) {
            (Some(sender), true) => format!("{name} in {}", title(sender)),
            (Some(sender), false) => format!("{name} in {} for {}", title(sender), title(tab)),
            (None, false) if !name.contains(&title(tab)) => format!("{name} in {}", title(tab)),
            _ => name,
        }
    }

    pub(crate) fn task_alone(&self, id: TaskId) -> String {
        let task = &self.graph.tasks[id];
        let Task { label, detail, source, wait, .. } = task;
        let from = self.located("from", &task.site);
        let posted = task.received.map(|moment| self.located("posted on", &self.graph.moments[moment].site));
        match (&**label, source, wait) {
            (labels::TIMEOUT, ..) => format!("the {detail} timer{from}"),
            (labels::INTERVAL, ..) => format!("the {detail} interval{from}"),
            _ if let Some(occasion) = &task.occasion => {
                let started = self.located("(started on", &occasion.site);
                format!(
                    "the frame with {}{started}{}",
                    occasion.what,
                    if started.is_empty() { "" } else { ")" }
                )
            }
            (_, _, Wait::Frame) if !detail.is_empty() => format!("the frame with {detail}"),
            (_, _, Wait::Frame) if task.site.is_some() => {
                format!("the frame requested{}", self.located("on", &task.site))
            }
            (_, _, Wait::Frame) if let Some((step, cause)) = task.step.zip(task.created) => {
                let cause = self.title(&self.graph.spans[cause.span]);
                match step {
                    FrameStep::ResizeObservers | FrameStep::IntersectionObservers => {
                        format!("the frame that measured the page after {cause}")
                    }
                    _ => format!("the frame after {cause}"),
                }
            }
            (_, _, Wait::Frame) => "the frame".into(),
            _ if let Some(step) = task.queued_in => format!("the task queued by {}", self.task(step)),
            (_, TaskSource::IntersectionObserver, _) => "the task queued by the last frame".into(),
            (_, _, Wait::Idle { .. }) => format!("the idle callback{from}"),
            _ if task.is_look() => format!("the user's input {detail}"),
            (labels::WAIT, TaskSource::UserInteraction, _)
                if let Some(line) = labels::action_line(detail) =>
            {
                format!("the end of the user's `{line}`")
            }
            (_, TaskSource::UserInteraction, _) => format!("the user's {label} {detail}").trim_end().into(),
            (_, TaskSource::Networking, _) if !detail.is_empty() => {
                let what = match &**label {
                    labels::SCRIPT | labels::MODULE | labels::STYLESHEET => format!("the {label}"),
                    _ if task.is_body_read() => "the body of".into(),
                    _ if let Some(request @ 2..) = task.request => format!("reply {request} for"),
                    _ => "the reply for".into(),
                };
                format!(
                    "{what} {detail}{}",
                    task.site
                        .as_ref()
                        .map(|site| format!(" ({})", self.place(&site.place)))
                        .unwrap_or_default()
                )
            }
            (labels::FOCUS_FIXUP, ..) => "the task that blurs a hidden, disabled or inert element".into(),
            (labels::LOCK_GRANT, ..) => {
                format!("the grant of the lock `{detail}`{}", self.asked("requested on", task))
            }
            (labels::STORAGE_CHANGE, ..) => {
                format!("the change to localStorage{}", self.asked("made on", task))
            }
            (labels::MESSAGE_TO_WORKER, ..) => {
                format!("message {} to {}{}", task.nth, task.thread, posted.unwrap_or_default())
            }
            (labels::MESSAGE_FROM_WORKER, ..) => {
                format!("message {} from {detail}{}", task.nth, posted.unwrap_or_default())
            }
            _ if posted.is_some() || detail.starts_with("worker ") => {
                format!(
                    "the {}{}",
                    format!("{label} {detail}").replace("postMessage", "message").trim_end(),
                    posted.unwrap_or_default()
                )
            }
            _ if detail.is_empty() => format!("the `{label}` task{from}"),
            _ => format!("the `{label}` task for {detail}{from}"),
        }
    }

    fn asked(&self, preposition: &str, task: &Task) -> String {
        task.asked
            .map(|moment| self.located(preposition, &self.graph.moments[moment].site))
            .unwrap_or_default()
    }

    /// A task by what ran in it: `the script`, and not the reply that brought the script.
    pub fn runner(&self, id: TaskId) -> String {
        let first_span = self.graph.tasks[id].run.as_ref().and_then(|run| self.graph.spans.get(run.span + 1));
        match first_span.filter(|span| span.task == id).map(|span| &span.kind) {
            Some(SpanKind::Script { url }) => self.in_its_tab(id, self.script(url)),
            _ => self.task(id),
        }
    }

    pub(crate) fn script(&self, url: &str) -> String {
        if url == self.home { "the script".into() } else { format!("the script {}", file_name(url)) }
    }

    /// Such as `the reply for /a.json takes 12 ms longer`.
    pub fn change(&self, id: TaskId, change: Change) -> String {
        let (task, amount) = (self.task(id), milliseconds(change.amount().max(Duration::from_micros(100))));
        match change {
            Change::Delay(_) => format!("{task} comes {amount} later"),
            Change::Hasten(_) => format!("{task} comes {amount} sooner"),
            Change::Stall(_) => format!("the thread stalls for {amount} before making {task}"),
            Change::Slow(_) => format!("the thread stalls for {amount} in {}", self.runner(id)),
        }
    }

    /// What would put the line before the previous one, where there is anything to say.
    pub fn flip(&self, verdict: Verdict) -> Option<String> {
        Some(match (verdict.order, verdict.flip) {
            (Order::Guaranteed, _) | (Order::Chromium, None | Some(Flip::Together)) => return None,
            (Order::Chromium, Some(Flip::By(task, _))) => {
                format!("another browser may hold back {}", self.task(task))
            }
            (Order::Timing, Some(Flip::By(task, change))) => {
                format!("flips if {}", self.change(task, change))
            }
            (Order::Timing, Some(Flip::Together)) => "flips if several things are slow at once".into(),
            (Order::Timing, None) => "no flip was found, but nothing proves that there is none".into(),
        })
    }
}
