//! From a run's reports to its graph.

mod frames;
mod identity;
mod spans;
mod tasks;
mod thread;

use event_loop::Time;
use protocol::{
    Report,
    testing::TestReport,
    trace::{Event, Mark, MarkKind, THREADS_PER_TAB},
};
use rustc_hash::FxHashMap;
use thread::Thread;

use crate::graph::{Block, Graph, Line, Moment, Point, Request, Site, Test, place};

/// About two million tasks, which take 1.5 GB.
const MOST_EVENTS: u64 = 16_000_000;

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

    fn apply(&mut self, thread: &mut Thread, thread_id: u32, time: Time, event: Event) {
        match event {
            Event::Thread { name, tab } => {
                (thread.name, thread.tab) = (name.into(), tab);
                thread.is_worker = !thread_id.is_multiple_of(THREADS_PER_TAB);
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
            Event::Cancelled { task } => thread
                .take_pending(task)
                .into_iter()
                .for_each(|task| self.graph.tasks[task].is_cancelled = true),
            Event::Started { task, priority } => thread
                .take_pending(task)
                .into_iter()
                .for_each(|task| self.start_task(thread, time, task, priority)),
            Event::Received(mark) => {
                let Some(task) = thread.current.filter(|_| !thread.stack.is_empty()) else { return };
                let Some(span) = self.graph.tasks[task].run.as_ref().map(|run| run.span) else { return };
                // A message is posted before its task starts. Otherwise a task could be its own cause.
                let posted = self.moment(mark).filter(|&moment| self.graph.moments[moment].point.span < span);
                self.graph.tasks[task].received = posted;
                self.graph.spans[span].identity = self.next_identity(("message", self.identity_of(posted)));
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
            Event::Finished(summary) => self.finish_task(thread, time, summary),
            Event::MicrotaskQueued { kind, registered, site } => {
                self.queue_microtask(thread, kind, registered, site)
            }
            Event::MicrotaskStarted => self.start_microtask(thread, time),
            Event::ScriptStarted { url } => self.start_script(thread, time, url),
            Event::CallbackStarted { api, event, registered, site } => {
                self.start_callback(thread, time, api, event, registered, site)
            }
            Event::Rendering(event) => {
                let task = thread.current.map(|task| self.graph.whole(task));
                self.graph.rendering.add(event, task, |site| thread.site(site));
            }
            Event::FrameStep(step) => self.enter_step(thread, time, step),
            Event::Ended if thread.stack.len() > 1 => drop(thread.stack.pop()),
            Event::AnimationStep(step) => {
                thread.occasion = step.map(|step| self.occasion(thread, *step).into())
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
}
