//! What waits: pending work, and the queues that it moves to.

use std::time::Duration;

use event_loop::{Priority, TaskSource, Wait};
use protocol::trace::{Mark, MarkKind, MicrotaskKind, NameId, Scheduled, SiteId};
use trace::{Task, TaskId};

use super::{Fresh, Narrator, micros, sentence};
use crate::model::{Id, Item, NONE, StepKind};

/// A wait that is worth showing.
const NOTICEABLE: Duration = Duration::from_millis(2);

fn queue_name(source: TaskSource) -> &'static str {
    match source {
        TaskSource::Timer => "timers",
        TaskSource::PostedMessage => "window messages",
        TaskSource::Port(_) => "messages",
        TaskSource::DomManipulation => "DOM",
        TaskSource::Networking => "network",
        TaskSource::Parser => "parser",
        TaskSource::NavigationAndTraversal => "navigation",
        TaskSource::FileReading => "files",
        TaskSource::PerformanceTimeline => "performance",
        TaskSource::UserInteraction => "user input",
        TaskSource::Rendering => "rendering",
        TaskSource::IntersectionObserver => "intersections",
        TaskSource::Idle => "idle",
        TaskSource::Scheduler(
            Priority::LowContinuation | Priority::NormalContinuation | Priority::HighContinuation,
        ) => "continuations",
        TaskSource::Scheduler(_) => "scheduler",
    }
}

fn kind_of(task: &Task) -> &'static str {
    match (task.source, task.wait) {
        (TaskSource::Rendering, _) => "frame",
        (TaskSource::UserInteraction, _) => "input",
        (_, Wait::Timeout(_)) => "timer",
        (_, Wait::Idle { .. }) => "idle",
        (TaskSource::Networking, _) => "request",
        _ => "task",
    }
}

/// The browser's own chores are left out, unless the page's code has a part in them.
fn is_shown(task: &Task, is_truncated: bool) -> bool {
    let is_unfinished = is_truncated && task.run.is_some() && task.duration().is_zero();
    let is_held_up = task.run.is_some() && task.start() - task.due >= NOTICEABLE;
    match task.source {
        _ if task.ran_script() || is_unfinished => true,
        TaskSource::Rendering => true,
        TaskSource::UserInteraction => is_held_up && task.is_input(),
        _ => task.site.is_some() || task.received.is_some() || task.heard.is_some(),
    }
}

impl Narrator<'_> {
    /// What a sentence calls it.
    fn phrase_of(&self, task: TaskId) -> String {
        let words = self.words.within(task);
        match self.graph.tasks[task].site {
            None => words.runner(task),
            Some(_) if self.sequels.contains(&task) => format!("more of {}", words.task(task)),
            Some(_) => words.task(task),
        }
    }

    /// What its card calls it. The card gives the place by itself.
    pub(super) fn title_of(&self, task: TaskId) -> String {
        let (phrase, site) = (self.phrase_of(task), &self.graph.tasks[task].site);
        let in_brackets = site.as_ref().map(|site| format!(" ({})", self.words.place(&site.place)));
        let endings = [self.words.located("from", site), in_brackets.unwrap_or_default()];
        let bare = endings.iter().fold(&*phrase, |text, ending| text.strip_suffix(ending).unwrap_or(text));
        bare.strip_prefix("the ").unwrap_or(bare).into()
    }

    /// It waits from the next step on.
    fn add_item(&mut self, kind: &str, title: String, place: Option<Id>) -> Id {
        let item = Item {
            thread: self.current as Id,
            kind: self.text(kind.into()),
            title: self.text(title),
            place: place.unwrap_or(NONE),
            queue: NONE,
            priority: 0,
            due: 0,
            born: self.next_step(),
            queued: NONE,
            gone: NONE,
            link: self.link(),
            line: NONE,
        };
        self.run.items.push(item)
    }

    pub(super) fn schedule(&mut self, scheduled: &Scheduled, id: TaskId) {
        let task = &self.graph.tasks[id];
        if !is_shown(task, self.graph.is_truncated) {
            return;
        }
        let channel = if let Wait::Arrival { channel } = task.wait { Some(channel) } else { None };
        let request = task.asked.map(|moment| (moment, 0)).or(channel.map(|channel| (0, channel)));
        let is_sequel = task.source == TaskSource::Networking
            && task.site.is_some()
            && request.is_some_and(|request| !self.thread().replies.insert(request));
        self.sequels.extend(is_sequel.then_some(id));
        let item = self.add_item(kind_of(task), self.title_of(id), self.place_of(scheduled.site));
        let priority = match task.source {
            TaskSource::Scheduler(priority) if task.run.is_none() => priority,
            _ => task.priority(),
        };
        self.run.items.queue[item as usize] = self.text(queue_name(task.source).into());
        self.run.items.priority[item as usize] = priority as u8;
        self.run.items.due[item as usize] = micros(task.due);
        self.thread().tasks.insert(scheduled.task, (item, id));
        if is_sequel {
            // One card stands for the whole reply while it is pending.
            self.run.items.born[item as usize] = Id::MAX;
        } else if task.wait == Wait::Frame {
            // The callback that asked for the frame has just had its step.
            self.run.items.born[item as usize] -= Id::from(matches!(self.fresh(), Fresh::Born(_)));
        } else if self.thread().depth > 0 && self.now >= task.created_at {
            self.move_to(scheduled.site);
            let awaited = match task.wait {
                Wait::Timeout(_) => "until it is due",
                Wait::Idle { .. } => "for the thread to be idle",
                _ => "until it arrives",
            };
            self.step(
                StepKind::Other,
                sentence(format!("{} waits outside the stack {awaited}", self.phrase_of(id))),
            );
            self.fresh = Fresh::Born(item);
        }
    }

    pub(super) fn queue(&mut self, serial: u64) {
        let was_asleep = self.thread().idle_since.take().is_some_and(|since| self.now - since >= NOTICEABLE);
        let Some(&(item, id)) = self.thread().tasks.get(&serial) else { return };
        let (task, phrase) = (&self.graph.tasks[id], self.phrase_of(id));
        let is_busy = self.thread().bar.is_some();
        let text = match task.wait {
            Wait::Frame if is_busy => {
                "A frame is due, but it has to wait for the running task and its microtasks.".into()
            }
            Wait::Frame => "The display refreshes, so a frame is due.".into(),
            _ if task.was_throttled => {
                sentence(format!("{phrase} is no longer held back, and joins its task queue"))
            }
            Wait::Timeout(_) if is_busy && self.now - task.due >= NOTICEABLE => sentence(format!(
                "{phrase} is overdue, but joins its queue only now: the loop looks at its timers between tasks"
            )),
            wait => {
                let verb = match wait {
                    Wait::Timeout(_) => "is due, and joins",
                    Wait::Arrival { .. } => "arrives, and joins",
                    _ => "joins",
                };
                let rest = match (is_busy, was_asleep) {
                    (true, _) => "; it cannot run before this task ends",
                    (_, true) => ", which wakes the sleeping loop",
                    _ => "",
                };
                sentence(format!("{phrase} {verb} its task queue{rest}"))
            }
        };
        let is_at_once = task.wait == Wait::Nothing && self.fresh() == Fresh::Born(item);
        let step = if is_at_once { self.amend(Some(text)) } else { self.step(StepKind::Other, text) };
        let born = &mut self.run.items.born[item as usize];
        (*born, self.run.items.queued[item as usize]) = (step.min(*born), step);
    }

    pub(super) fn throttle(&mut self, serial: u64) {
        let Some(&(_, task)) = self.thread().tasks.get(&serial) else { return };
        let text = format!(
            "{} is due, but its tab is hidden, so it waits for the tab's next wake-up",
            self.phrase_of(task)
        );
        self.step(StepKind::Other, sentence(text));
    }

    fn withdraw(&mut self, item: Id, text: impl FnOnce(&Self) -> String) {
        self.run.items.gone[item as usize] = self.next_step();
        if self.thread().depth > 0 {
            // The trace does not say where the call is.
            self.thread().place = None;
            self.step(StepKind::Other, sentence(text(self)));
        }
    }

    pub(super) fn cancel(&mut self, serial: u64) {
        if let Some((item, task)) = self.thread().tasks.remove(&serial) {
            self.withdraw(item, |this| format!("{} is cancelled", this.phrase_of(task)));
        }
    }

    pub(super) fn keep(&mut self, callback: Mark, event: Option<NameId>, site: SiteId) {
        let (kind, title, awaited) = match event.map(|event| self.name(event)) {
            Some(event) => ("listener", format!("`{event}` listener"), "its event"),
            None => ("animation", "animation frame callback".into(), "the next frame"),
        };
        let text = format!("The {title}{} waits for {awaited}.", self.located("from", self.place_of(site)));
        let item = self.add_item(kind, title, self.place_of(site));
        self.thread().registered.insert(callback.index, item);
        if self.thread().depth > 0 {
            self.move_to(site);
            self.step(StepKind::Other, text);
            self.fresh = Fresh::Born(item);
        }
    }

    pub(super) fn drop_callback(&mut self, callback: Mark) {
        if let Some(item) = self.thread().registered.remove(&callback.index) {
            let place = Some(self.run.items.place[item as usize]).filter(|&place| place != NONE);
            self.withdraw(item, |this| format!("the callback{} is removed", this.located("from", place)));
        }
    }

    pub(super) fn post(&mut self, site: SiteId) {
        if self.thread().depth > 0 {
            self.move_to(site);
            let on = self.located("on", self.place_of(site));
            // Some calls mark their message twice: once as they copy it, and once as they send it.
            let text = format!("A message is posted{on}.");
            if self.texts.get(&text) != self.run.steps.text.last() {
                self.step(StepKind::Other, text);
            }
        }
    }

    pub(super) fn react(&mut self, kind: MarkKind, site: SiteId) {
        let Some(place) = self.place_of(site) else { return };
        let on = self.located("on", Some(place));
        let (name, title) =
            if kind == MarkKind::Await { ("await", "`await`") } else { ("reaction", "promise callback") };
        let item = self.add_item(name, title.into(), Some(place));
        let mark = self.thread().marks;
        self.thread().registered.insert(mark, item);
        self.move_to(site);
        self.run.items.born[item as usize] = match self.fresh() {
            Fresh::Left(frame) if kind == MarkKind::Await => {
                let function = self.function(frame).to_owned();
                if function.starts_with('`') {
                    self.run.items.title[item as usize] = self.text(format!("rest of {function}"));
                }
                self.amend(Some(sentence(format!(
                    "{function} pauses at the `await`{on} and leaves the stack, until its promise settles"
                ))))
            }
            _ => self.step(StepKind::Other, format!("The {title}{on} waits for its promise to settle.")),
        };
        self.fresh = Fresh::Born(item);
    }

    pub(super) fn queue_microtask(&mut self, kind: MicrotaskKind, registered: Mark, site: SiteId) {
        let place = self.place_of(site);
        let Some(item) = self.thread().registered.remove(&registered.index).filter(|_| registered.index != 0)
        else {
            let (title, what) = match kind {
                MicrotaskKind::Thenable => {
                    ("adopt a promise", "A promise is resolved with a thenable, so a call of its `then`")
                }
                MicrotaskKind::Reaction => ("promise reaction", "A promise settles, so its reaction"),
                MicrotaskKind::Callback | MicrotaskKind::Other => ("microtask", "A callback"),
            };
            let item = self.add_item("microtask", title.into(), place);
            self.thread().microtasks.push_back(item);
            self.move_to(site);
            let text = format!("{what} joins the microtask queue{}.", self.located("on", place));
            self.run.items.queued[item as usize] = self.step(StepKind::Other, text);
            return;
        };
        self.thread().microtasks.push_back(item);
        let its_place = Some(self.run.items.place[item as usize]).filter(|&place| place != NONE);
        let is_await = self.texts.get("await") == Some(&self.run.items.kind[item as usize]);
        let on = self.located("on", its_place);
        self.run.items.queued[item as usize] = if self.fresh() == Fresh::Born(item) && place == its_place {
            self.amend(Some(match is_await {
                true => format!("The `await`{on} pauses its function even though the value is ready: the rest joins the microtask queue."),
                false => format!("The promise{on} has already settled, so its callback joins the microtask queue at once."),
            }))
        } else {
            self.move_to(site);
            let waiter = if is_await { "the code after the `await`" } else { "the callback" };
            let here = self.located("on", place);
            self.step(
                StepKind::Other,
                format!("A promise settles{here}, so {waiter}{on} joins the microtask queue."),
            )
        };
    }
}
