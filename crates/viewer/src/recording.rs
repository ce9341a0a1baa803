//! A run's events on one line of time, each with its place in the graph.

use event_loop::{TaskSource, Time};
use protocol::{
    Report,
    trace::{Detail, Event},
};
use rustc_hash::FxHashMap;
use trace::{Builder, Graph};

pub(crate) struct Entry {
    pub time: Time,
    pub thread: u32,
    pub event: Event,
    /// The task, the span or the moment that it added to the graph.
    pub made: Option<u32>,
    /// If a diagnostic came next, how many there then were.
    pub diagnostics: u32,
}

pub struct Trace {
    pub graph: Graph,
    pub(crate) entries: Vec<Entry>,
    /// Tab by tab.
    pub(crate) pictures: Vec<protocol::Picture>,
}

#[derive(Default)]
struct Thread {
    now: Time,
    last_start: Time,
    is_between_tasks: bool,
    /// When each task that has not been queued is due, and its source.
    due: FxHashMap<u64, (Time, TaskSource)>,
    last_queued: FxHashMap<TaskSource, Time>,
}

#[derive(Default)]
pub struct Recording {
    builder: Builder,
    threads: FxHashMap<u32, Thread>,
    entries: Vec<Entry>,
    pictures: Vec<protocol::Picture>,
}

impl Recording {
    pub fn add(&mut self, report: Report) {
        match report {
            Report::Trace(batch) => {
                batch.events.into_iter().for_each(|(time, event)| self.add_event(batch.thread, time, event));
            }
            Report::Diagnostic(_) | Report::Test(_) => {
                self.builder.add(report);
                if let Some(entry) = self.entries.last_mut() {
                    entry.diagnostics = self.builder.graph().diagnostics.len() as u32;
                }
            }
            Report::Picture(picture) => self.pictures.push(picture),
            _ => self.builder.add(report),
        }
    }

    fn add_event(&mut self, id: u32, time: Time, event: Event) {
        let count = |graph: &Graph| match event {
            Event::Scheduled(_) => graph.tasks.len(),
            Event::Marked { .. } => graph.moments.len(),
            _ => graph.spans.len(),
        };
        let before = count(self.builder.graph());
        if !matches!(event, Event::Detail(_)) {
            self.builder.add_event(id, time, event.clone());
        }
        let graph = self.builder.graph();
        let (made, thread) = ((count(graph) > before).then_some(before), self.threads.entry(id).or_default());
        thread.now = thread.now.max(time);
        let mut time = thread.now;
        match &event {
            Event::Scheduled(task) => {
                let due = made.map_or(task.due, |made| graph.tasks[made].due);
                // Mail from another thread is opened only between tasks.
                if task.asked.index != 0 && task.asked.thread != id {
                    time = due.max(thread.last_start).min(time);
                }
                thread.due.insert(task.task, (due.max(time), task.source));
            }
            Event::Cancelled { task } | Event::Throttled { task } => _ = thread.due.remove(task),
            Event::Started { .. } => (thread.last_start, thread.is_between_tasks) = (time, false),
            Event::Finished(_) => thread.is_between_tasks = true,
            // The loop looks only between tasks. What came due during the last one has been waiting since then, and
            // is shown so, as long as that puts it ahead of nothing in its queue.
            Event::Queued { task } => {
                if let Some((due, source)) = thread.due.remove(task) {
                    let last_queued = thread.last_queued.entry(source).or_default();
                    if thread.is_between_tasks {
                        time = due.max(thread.last_start).max(*last_queued).min(time);
                    }
                    *last_queued = time;
                }
            }
            _ => {}
        }
        self.entries.push(Entry {
            time,
            thread: id,
            event,
            made: made.map(|made| made as u32),
            diagnostics: 0,
        });
    }

    pub fn finish(mut self) -> Trace {
        // Stable, so whatever an event refers to still comes before it.
        self.entries.sort_by_key(|entry| entry.time);
        let mut graph = self.builder.finish();
        if let Some(cut) =
            self.entries.iter().position(|entry| matches!(entry.event, Event::Detail(Detail::Cut)))
        {
            self.entries.truncate(cut);
            graph.is_truncated = true;
        }
        self.pictures.sort_by_key(|picture| picture.tab);
        Trace { graph, entries: self.entries, pictures: self.pictures }
    }
}
