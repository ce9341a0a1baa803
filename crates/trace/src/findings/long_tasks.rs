//! Tasks that hold a page's thread, by their own work or with microtasks.

use std::time::Duration;

use event_loop::{TaskSource, Wait};

use super::{FindingKind, Findings};
use crate::{
    SpanKind, Task, TaskId, Words,
    graph::place,
    words::{at, counted, milliseconds},
};

/// <https://w3c.github.io/longtasks/#long-task>
const LONG_TASK: Duration = Duration::from_millis(50);
const MANY_MICROTASKS: u64 = 1000;

pub(super) fn find(words: &Words, found: &mut Findings) {
    let graph = words.graph;
    // A worker is where long work belongs.
    let mut long: Vec<_> = graph
        .ran()
        .filter(|&id| graph.tasks[id].duration() >= LONG_TASK && !graph.tasks[id].is_in_worker)
        .collect();
    long.sort_by_key(|&id| std::cmp::Reverse(graph.tasks[id].duration()));
    for id in long {
        let (task, name) = (&graph.tasks[id], words.runner(id));
        let Some(run) = task.run.as_ref().filter(|run| run.summary.ran_script) else { continue };
        let inside = || {
            graph.spans[run.span..]
                .iter()
                .take_while(|span| span.start <= run.end)
                .filter(|span| graph.whole(span.task) == id)
        };
        let first_microtask = inside().find(|span| matches!(span.kind, SpanKind::Microtask(_)));
        let length = format!("{} from {}", milliseconds(task.duration()), at(run.start));
        if run.microtasks >= MANY_MICROTASKS
            && first_microtask.is_some_and(|first| (run.end - first.start) * 2 >= task.duration())
        {
            let site = inside()
                .nth(run.microtasks as usize / 2)
                .map_or(&run.busiest, |span| if span.site.is_some() { &span.site } else { &run.busiest });
            let message = || {
                format!(
                    "{} after {name} kept the loop waiting for {length}{}",
                    counted(run.microtasks, "microtask"),
                    delayed_by(words, id)
                )
            };
            found.add(FindingKind::MicrotaskStarvation, place(site), message);
        } else {
            let message =
                || format!("the task of {name} held the thread for {length}{}", delayed_by(words, id));
            found.add(FindingKind::LongTask, place(&run.busiest).or(place(&task.site)), message);
        }
    }
}

/// Such as `, and delayed 1 input by 80 ms and 2 timers by up to 590 ms`.
fn delayed_by(words: &Words, long: TaskId) -> String {
    let (tasks, start) = (&words.graph.tasks, words.graph.tasks[long].start());
    let end = start + tasks[long].duration();
    let describe = |noun: &str, belongs: fn(&Task) -> bool| {
        let waiting = tasks
            .iter()
            .filter(|task| task.thread == tasks[long].thread && task.part_of.is_none() && !task.is_cancelled);
        let delays: Vec<_> = waiting
            .filter(|task| belongs(task) && task.due < end && task.start() >= end)
            .map(|task| end - task.due.max(start))
            .collect();
        let most = delays.iter().max().filter(|&&most| most >= Duration::from_millis(1))?;
        Some(format!(
            "{} by {}{}",
            counted(delays.len() as u64, noun),
            if delays.len() > 1 { "up to " } else { "" },
            milliseconds(*most)
        ))
    };
    let parts = [
        describe("input", Task::is_input),
        describe("timer", |task| task.source == TaskSource::Timer),
        describe("frame", |task| task.wait == Wait::Frame),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!(", and delayed {}", parts.join(", ")) }
}
