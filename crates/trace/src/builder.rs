//! From a run's reports to its graph.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, Hash},
    rc::Rc,
};

use event_loop::{Priority, TaskSource, Time};
use protocol::{
    Change, Report,
    testing::TestReport,
    trace::{self, AnimationStep, Event, FrameStep, Mark, MarkKind, MicrotaskKind, Scheduled, SiteId},
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::graph::{
    Block, Graph, Line, Microtask, Moment, Occasion, Point, Request, Run, Site, Span, SpanId, SpanKind, Task,
    TaskId, Test,
};

/// About two million tasks, which take 1.5 GB.
const MOST_EVENTS: u64 = 16_000_000;

struct Queued {
    kind: MicrotaskKind,
    point: Option<Point>,
    registered: Option<usize>,
    site: Site,
    occasion: Option<Rc<Occasion>>,
}

#[derive(Default)]
struct Thread {
    name: Rc<str>,
    names: Vec<Rc<str>>,
    sites: Vec<Rc<trace::Site>>,
    /// Tasks that have not started, and whether each is queued.
    pending: FxHashMap<u64, (TaskId, bool)>,
    queue_length: usize,
    microtasks: VecDeque<Queued>,
    /// The running task's span is first.
    stack: Vec<SpanId>,
    /// The task, or the part of a frame, that is running or ran last.
    current: Option<TaskId>,
    /// What the running frame is doing for an animation.
    occasion: Option<Rc<Occasion>>,
    /// `current` is a step of a frame, and has not ended.
    is_in_step: bool,
    last_callback: Option<SpanId>,
    microtasks_since: u64,
}

impl Thread {
    fn name(&self, id: u32) -> Rc<str> {
        self.names.get(id as usize).cloned().unwrap_or_default()
    }

    fn site(&self, id: SiteId) -> Site {
        self.sites.get(id.checked_sub(1)? as usize).cloned()
    }
}

#[derive(Default)]
pub struct Builder {
    graph: Graph,
    threads: FxHashMap<u32, Thread>,
    /// For each thread, the moment of each mark.
    marks: FxHashMap<u32, Vec<Option<usize>>>,
    /// How often each identity has been asked for.
    occurrences: FxHashMap<u64, u32>,
    step: u64,
}

fn place(site: &Site) -> Option<&protocol::Place> {
    site.as_ref().map(|site| &site.place)
}

impl Builder {
    pub fn add(&mut self, report: Report) {
        match report {
            Report::Trace(_) if self.step > MOST_EVENTS => self.graph.is_truncated = true,
            Report::Trace(batch) => {
                let mut thread = self.threads.remove(&batch.thread).unwrap_or_default();
                for (time, event) in batch.events {
                    self.step += 1;
                    self.apply(&mut thread, batch.thread, time, event);
                }
                self.threads.insert(batch.thread, thread);
            }
            Report::Console(console) => self.graph.lines.push(Line { console, moment: None }),
            Report::Diagnostic(diagnostic) => self.graph.diagnostics.push(*diagnostic),
            Report::Test(report) => self.add_test_report(&report),
            Report::Picture(_) => {}
            Report::Snapshot(snapshot) => self.graph.page = Some(snapshot.to_string()),
            Report::Finished { page_time_ms, work } => {
                (self.graph.end, self.graph.work) = (Some(Time((page_time_ms * 1e6) as u64)), work);
            }
        }
    }

    fn add_test_report(&mut self, report: &TestReport) {
        self.graph.diagnostics.extend(report.diagnostics());
        let (next, latest) = (self.graph.tasks.len(), self.threads.get(&0).and_then(|page| page.current));
        match report {
            TestReport::Started { id, .. } => self.graph.tests.push(Test {
                id: id.clone(),
                tasks: next..usize::MAX,
                ended_in: None,
                timed_out: false,
            }),
            TestReport::Finished(result) => {
                let Some(test) = self.graph.tests.iter_mut().rfind(|test| test.id == result.id) else {
                    return;
                };
                (test.tasks.end, test.ended_in) = (next, latest);
                test.timed_out = result.errors.iter().any(|error| error.timeout.is_some());
            }
            _ => {}
        }
    }

    /// As far as it has been built. Lines get their moments at the end.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Like [`Builder::add`], for a reader that wants to see what each event adds to the graph.
    pub fn add_event(&mut self, thread_id: u32, time: Time, event: Event) {
        let mut thread = self.threads.remove(&thread_id).unwrap_or_default();
        self.step += 1;
        self.apply(&mut thread, thread_id, time, event);
        self.threads.insert(thread_id, thread);
    }

    pub fn finish(mut self) -> Graph {
        for index in 0..self.graph.lines.len() {
            self.graph.lines[index].moment = self.moment(self.graph.lines[index].console.mark);
        }
        self.graph
    }

    fn moment(&self, mark: Mark) -> Option<usize> {
        *self.marks.get(&mark.thread)?.get(mark.index.checked_sub(1)? as usize)?
    }

    fn point(&self, thread: &Thread) -> Option<Point> {
        thread.stack.last().map(|&span| Point { span, step: self.step })
    }

    fn identity_at(&self, point: Option<Point>) -> Option<u64> {
        point.map(|point| self.graph.spans[point.span].identity)
    }

    fn identity_of(&self, moment: Option<usize>) -> Option<u64> {
        moment.map(|moment| self.graph.moments[moment].identity)
    }

    /// The identity of the next thing that fits the description.
    fn next_identity(&mut self, description: impl Hash) -> u64 {
        let group = FxBuildHasher.hash_one(description);
        FxBuildHasher
            .hash_one((group, *self.occurrences.entry(group).and_modify(|count| *count += 1).or_default()))
    }

    fn apply(&mut self, thread: &mut Thread, thread_id: u32, time: Time, event: Event) {
        match event {
            Event::Thread(name) => {
                thread.name = name.into();
                self.graph.threads.push((thread_id, thread.name.clone()));
            }
            Event::Name(name) => thread.names.push(name.into()),
            Event::Site(site) => thread.sites.push(site.into()),
            Event::Marked { kind, site } => {
                let moment = self.mark(thread, time, kind, thread.site(site));
                self.marks.entry(thread_id).or_default().push(moment);
            }
            Event::Scheduled(scheduled) => self.schedule(thread, time, *scheduled),
            Event::Throttled { task } => {
                thread.pending.get(&task).inspect(|(task, _)| self.graph.tasks[*task].was_throttled = true);
            }
            Event::Queued { task } => {
                let Some((task, is_queued)) = thread.pending.get_mut(&task) else { return };
                *is_queued = true;
                thread.queue_length += 1;
                self.graph.tasks[*task].queue_length = thread.queue_length;
            }
            Event::Cancelled { task } => take_pending(thread, task)
                .into_iter()
                .for_each(|task| self.graph.tasks[task].is_cancelled = true),
            Event::Started { task, priority } => take_pending(thread, task)
                .into_iter()
                .for_each(|task| self.start_task(thread, time, task, priority)),
            Event::Received(mark) => {
                let (Some(task), Some(&span)) = (thread.current, thread.stack.first()) else { return };
                self.graph.tasks[task].received = self.moment(mark);
                self.graph.spans[span].identity =
                    self.next_identity(("message", self.identity_of(self.moment(mark))));
            }
            Event::Heard(heard) => {
                thread.current.inspect(|&task| self.graph.tasks[task].heard = Some((heard.tab, heard.sent)));
            }
            Event::Requested { text, sender, site } => {
                let (span, site) = (thread.stack.last().copied(), thread.site(site));
                self.graph.requests.push(Request {
                    thread: thread.name.clone(),
                    time,
                    span,
                    text,
                    sender,
                    site,
                })
            }
            Event::Blocked { url, since, site } => {
                self.graph.blocks.push(Block { url, site: thread.site(site), duration: time - since })
            }
            Event::Finished(summary) => {
                thread.stack.clear();
                for task in thread
                    .current
                    .into_iter()
                    .flat_map(|task| [task, self.graph.whole(task)])
                    .collect::<Vec<_>>()
                {
                    let Some(run) = &mut self.graph.tasks[task].run else { continue };
                    (run.end, run.summary, run.busiest) = (time, summary, thread.site(summary.busiest));
                }
            }
            Event::MicrotaskQueued { kind, registered, site } => {
                let registered =
                    self.moment(registered).inspect(|&moment| self.graph.moments[moment].was_answered = true);
                thread.microtasks.push_back(Queued {
                    kind,
                    point: self.point(thread),
                    registered,
                    site: thread.site(site),
                    occasion: match thread.stack[..] {
                        [_, .., span] => self.graph.tasks[self.graph.spans[span].task].occasion.clone(),
                        _ => thread.occasion.clone(),
                    },
                });
            }
            Event::MicrotaskStarted => self.start_microtask(thread, time),
            Event::ScriptStarted { url } => {
                // An object URL is random, but the task that runs it is not.
                let place = if url.starts_with("blob:") {
                    Err(self.identity_at(self.point(thread)))
                } else {
                    Ok(&url)
                };
                let identity = self.next_identity(place);
                self.open(thread, time, SpanKind::Script { url }, None, None, identity);
            }
            Event::CallbackStarted { api, event, registered, site } => {
                let (registered, site) = (self.moment(registered), thread.site(site));
                let requested_at = site.clone().filter(|_| &*thread.name(api) == "requestAnimationFrame");
                match thread.occasion.clone() {
                    Some(occasion) => self.enter_occasion(thread, time, occasion, registered),
                    None if thread.is_in_step => {}
                    None => _ = self.enter_part_of_frame(thread, time, registered, &requested_at, None),
                }
                let received = thread.current.and_then(|task| self.graph.tasks[task].received);
                let identity = self.next_identity((
                    self.identity_of(registered),
                    self.identity_of(received),
                    "callback",
                ));
                let kind = SpanKind::Callback {
                    api: thread.name(api),
                    event: event.map(|event| thread.name(event)),
                };
                self.open(thread, time, kind, registered, site, identity);
            }
            Event::Rendering(event) => {
                let task = thread.current.map(|task| self.graph.whole(task));
                self.graph.rendering.add(event, task, |site| thread.site(site));
            }
            Event::FrameStep(step) => {
                let cause = step.and_then(|(step, cause)| Some((step, self.moment(cause)?)));
                thread.is_in_step = cause.is_some_and(|(step, cause)| {
                    self.enter_part_of_frame(thread, time, Some(cause), &None, Some(step))
                });
            }
            Event::Ended if thread.stack.len() > 1 => drop(thread.stack.pop()),
            Event::AnimationStep(step) => {
                thread.occasion = step.map(|step| {
                    let AnimationStep { animation, what, site, cause, is_prompt, is_transition } = *step;
                    let cause = self.moment(cause).map(|moment| self.graph.moments[moment].point);
                    Occasion { animation, what, site: thread.site(site), cause, is_prompt, is_transition }
                        .into()
                });
            }
            Event::Ended | Event::Detail(_) => {}
        }
    }

    fn mark(&mut self, thread: &Thread, time: Time, kind: MarkKind, site: Site) -> Option<usize> {
        let point = self.point(thread)?;
        let callers = if let MarkKind::Line { callers } = kind { callers } else { 0 };
        let identity = self.next_identity((self.identity_at(Some(point)), place(&site), callers));
        self.graph.moments.push(Moment { point, time, kind, site, identity, was_answered: false });
        Some(self.graph.moments.len() - 1)
    }

    fn schedule(&mut self, thread: &mut Thread, time: Time, scheduled: Scheduled) {
        let Scheduled {
            task,
            label,
            detail,
            site,
            occurrence,
            nth,
            asked,
            sender,
            source,
            wait,
            requested_ms,
            due,
            departures,
        } = scheduled;
        let delay = Change::total(&departures, Change::Delay);
        thread.pending.insert(task, (self.graph.tasks.len(), false));
        self.graph.tasks.push(Task {
            thread: thread.name.clone(),
            label: thread.name(label),
            detail,
            site: thread.site(site),
            source,
            wait,
            requested_ms,
            occurrence,
            nth,
            departures,
            created: self.point(thread),
            asked: self.moment(asked),
            received: None,
            heard: None,
            sender,
            created_at: time,
            due: due + delay,
            queue_length: 0,
            is_cancelled: false,
            was_throttled: false,
            run: None,
            part_of: None,
            occasion: None,
            step: None,
            queued_in: thread.current.filter(|_| thread.is_in_step && thread.stack.len() == 1),
        });
    }

    fn start_task(&mut self, thread: &mut Thread, time: Time, id: TaskId, priority: Priority) {
        let Task { label, site, asked, created, .. } = &self.graph.tasks[id];
        let (label, site, origin) =
            (label.clone(), site.clone(), self.identity_of(*asked).or(self.identity_at(*created)));
        let identity = self.next_identity((origin, label, place(&site)));
        let (span, previous) = (self.graph.spans.len(), thread.current.replace(id));
        self.graph.tasks[id].run = Some(Run {
            span,
            start: time,
            end: time,
            priority,
            previous,
            microtasks: 0,
            summary: Default::default(),
            busiest: None,
        });
        thread.stack.clear();
        self.open(thread, time, SpanKind::Task, None, site, identity);
        thread.last_callback = None;
    }

    /// `site` is where the page requested the frame. A listener that runs in a frame did not request it.
    /// Returns whether a frame is running, with none of the page's code on the stack.
    fn enter_part_of_frame(
        &mut self,
        thread: &mut Thread,
        time: Time,
        registered: Option<usize>,
        site: &Site,
        step: Option<FrameStep>,
    ) -> bool {
        let (Some(current), Some(registered), [_]) = (thread.current, registered, &thread.stack[..]) else {
            return false;
        };
        let (task, point) = (&self.graph.tasks[current], self.graph.moments[registered].point);
        let is_same_part = task.part_of.is_some()
            && task.occasion.is_none()
            && task.step == step
            && task.site.is_some() == site.is_some()
            && self.graph.parent(current) == Some(self.graph.task_at(point));
        if let Some(part) = (!is_same_part).then(|| self.add_part_of_frame(thread, time)).flatten() {
            (part.site, part.created, part.step) = (site.clone(), Some(point), step);
            return true;
        }
        is_same_part
    }

    /// A listener, `registered` then, or a microtask is about to run for an animation.
    fn enter_occasion(
        &mut self,
        thread: &mut Thread,
        time: Time,
        occasion: Rc<Occasion>,
        registered: Option<usize>,
    ) {
        let present = thread.current.and_then(|task| self.graph.tasks[task].occasion.as_ref());
        let goes_on = registered.is_none() && present.is_some_and(|present| Rc::ptr_eq(present, &occasion));
        if let Some(part) = (!goes_on).then(|| self.add_part_of_frame(thread, time)).flatten() {
            (part.created, part.asked, part.occasion) = (occasion.cause, registered, Some(occasion));
        }
    }

    /// `None` unless a frame is running, with none of the page's code on the stack.
    fn add_part_of_frame(&mut self, thread: &mut Thread, time: Time) -> Option<&mut Task> {
        let current = thread.current.filter(|_| thread.stack.len() == 1)?;
        let whole = self.graph.whole(current);
        let frame = Some(&self.graph.tasks[whole]).filter(|task| task.source == TaskSource::Rendering)?;
        let run = Some(Run { start: time, end: time, previous: Some(current), ..frame.run.clone()? });
        let part = Task {
            detail: String::new(),
            departures: Vec::new(),
            run,
            part_of: Some(whole),
            ..frame.clone()
        };
        thread.current = Some(self.graph.tasks.len());
        Some(self.graph.tasks.push_mut(part))
    }

    fn start_microtask(&mut self, thread: &mut Thread, time: Time) {
        let unknown =
            Queued { kind: MicrotaskKind::Other, point: None, registered: None, site: None, occasion: None };
        let Queued { kind, point, registered, site: queued_by, occasion } =
            thread.microtasks.pop_front().unwrap_or(unknown);
        occasion.into_iter().for_each(|occasion| self.enter_occasion(thread, time, occasion, None));
        let site = registered.map_or(&queued_by, |moment| &self.graph.moments[moment].site).clone();
        let identity = match self.identity_of(registered) {
            Some(registration) => FxBuildHasher.hash_one((registration, "reaction")),
            None => self.next_identity((self.identity_at(point), place(&site), "microtask")),
        };
        let microtask = Microtask {
            kind,
            queued: point,
            queued_by,
            follows: thread.last_callback,
            position: thread.microtasks_since,
        };
        self.open(thread, time, SpanKind::Microtask(microtask.into()), registered, site, identity);
        thread.microtasks_since += 1;
        let whole = thread.current.map(|task| self.graph.whole(task));
        whole
            .and_then(|task| self.graph.tasks[task].run.as_mut())
            .into_iter()
            .for_each(|run| run.microtasks += 1);
    }

    fn open(
        &mut self,
        thread: &mut Thread,
        start: Time,
        kind: SpanKind,
        registered: Option<usize>,
        site: Site,
        identity: u64,
    ) {
        let (Some(task), id) = (thread.current, self.graph.spans.len()) else { return };
        if thread.stack.len() <= 1 && !matches!(kind, SpanKind::Microtask(_)) {
            (thread.last_callback, thread.microtasks_since) = (Some(id), 0);
        }
        self.graph.spans.push(Span {
            kind,
            task,
            outer: thread.stack.last().copied(),
            registered,
            site,
            start,
            identity,
        });
        thread.stack.push(id);
    }
}

fn take_pending(thread: &mut Thread, serial: u64) -> Option<TaskId> {
    let (task, was_queued) = thread.pending.remove(&serial)?;
    thread.queue_length -= usize::from(was_queued);
    Some(task)
}
