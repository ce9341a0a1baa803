//! A run's events on one line of time, each with its place in the graph.

use event_loop::Time;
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
}

#[derive(Default)]
struct Thread {
    now: Time,
    /// The earliest that a task can be shown to have joined its queue, once the loop has found it ready.
    unwatched_since: Option<Time>,
    last_start: Time,
    /// When each task that has not been queued is due.
    due: FxHashMap<u64, Time>,
}

#[derive(Default)]
pub struct Recording {
    builder: Builder,
    threads: FxHashMap<u32, Thread>,
    entries: Vec<Entry>,
}

impl Recording {
    pub fn add(&mut self, report: Report) {
        match report {
            Report::Trace(batch) => {
                batch.events.into_iter().for_each(|(time, event)| self.add_event(batch.thread, time, event));
            }
            Report::Diagnostic(_) => {
                self.builder.add(report);
                if let Some(entry) = self.entries.last_mut() {
                    entry.diagnostics = self.builder.graph().diagnostics.len() as u32;
                }
            }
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
            Event::Scheduled(task) => thread.due.extend(made.map(|made| (task.task, graph.tasks[made].due))),
            Event::Cancelled { task } => _ = thread.due.remove(task),
            Event::Started { .. } => (thread.last_start, thread.unwatched_since) = (time, None),
            Event::Finished(_) => thread.unwatched_since = Some(thread.last_start),
            // The loop looks only between tasks. What came due during the last one has been waiting since then.
            Event::Queued { task } => {
                if let (Some(due), Some(since)) = (thread.due.remove(task), &mut thread.unwatched_since) {
                    time = due.max(*since).min(time);
                    *since = time;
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
        Trace { graph, entries: self.entries }
    }
}
