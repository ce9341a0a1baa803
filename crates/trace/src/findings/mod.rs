//! What is worth fixing in a run, each with its line and a remedy.

mod errors;
mod long_tasks;
pub mod rendering;

use protocol::{DiagnosticKind, Place, trace::MarkKind};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    Words,
    graph::place,
    words::{counted, milliseconds},
};

const FLOOD: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    LongTask,
    MicrotaskStarvation,
    ClampedTimer,
    SynchronousRequest,
    StackOverflow,
    FloodedQueue,
    UnhandledRejection,
    AwaitNeverResumed,
    ForcedLayout,
    LayoutThrashing,
    DroppedFrames,
    UnseenChange,
}

impl FindingKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::LongTask => "long task",
            Self::MicrotaskStarvation => "microtasks starve the loop",
            Self::ClampedTimer => "clamped timer",
            Self::SynchronousRequest => "synchronous request",
            Self::StackOverflow => "stack overflow",
            Self::FloodedQueue => "flooded queue",
            Self::UnhandledRejection => "unhandled rejection",
            Self::AwaitNeverResumed => "`await` never resumed",
            Self::ForcedLayout => "forced layout",
            Self::LayoutThrashing => "layout thrashing",
            Self::DroppedFrames => "dropped frames",
            Self::UnseenChange => "unseen change",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::LongTask => "Split the work with `await scheduler.yield()`, or move it to a worker.",
            Self::MicrotaskStarvation => {
                "A promise does not yield to the loop. Use `await scheduler.yield()` or a timer now and then."
            }
            Self::ClampedTimer => {
                "To yield without the 4 ms wait, use `scheduler.yield()` or a `MessageChannel`."
            }
            Self::SynchronousRequest => "Use `fetch` or `import()`, and await the reply.",
            Self::StackOverflow => "Give the recursion a base case, or turn it into a loop.",
            Self::FloodedQueue => "Do the work in batches, or queue the next piece when the last is done.",
            Self::UnhandledRejection => "Await the promise inside `try`, or give it a `catch`.",
            Self::AwaitNeverResumed => "Settle the promise on every path, or give it a timeout.",
            Self::ForcedLayout => {
                "Unless you need the result of the change, measure first and change afterwards."
            }
            Self::LayoutThrashing => {
                "Take all the measurements in one loop, and make the changes in a second."
            }
            Self::DroppedFrames => {
                "A frame has 16 ms. Split the work into shorter tasks, or move it to a worker."
            }
            Self::UnseenChange => {
                "To let it be painted, go on in `requestAnimationFrame(() => setTimeout(...))`."
            }
        }
    }
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub place: Option<Place>,
    pub remedy: &'static str,
    /// How often it happened there. The message describes the worst, or else the first.
    pub count: u64,
}

#[derive(Default)]
pub(crate) struct Findings {
    list: Vec<Finding>,
    positions: FxHashMap<(FindingKind, Option<(String, u32)>), usize>,
}

impl Findings {
    pub fn add(&mut self, kind: FindingKind, place: Option<&Place>, message: impl FnOnce() -> String) {
        self.add_times(kind, place, 1, message);
    }

    pub fn add_times(
        &mut self,
        kind: FindingKind,
        place: Option<&Place>,
        times: u64,
        message: impl FnOnce() -> String,
    ) {
        let position = *self
            .positions
            .entry((kind, place.map(|place| (place.file.clone(), place.line))))
            .or_insert_with(|| {
                self.list.push(Finding {
                    kind,
                    message: message(),
                    place: place.cloned(),
                    remedy: kind.remedy(),
                    count: 0,
                });
                self.list.len() - 1
            });
        self.list[position].count = self.list[position].count.saturating_add(times);
    }
}

pub fn findings(words: &Words) -> Vec<Finding> {
    let (graph, mut found) = (words.graph, Findings::default());
    long_tasks::find(words, &mut found);
    rendering::find(words, &mut found);
    for (id, task) in graph.tasks.iter().enumerate() {
        let clamp = task
            .wait
            .timeout()
            .zip(task.requested_ms)
            .filter(|(timeout, ms)| timeout.duration.as_millis() > (*ms).into());
        if let Some((timeout, _)) = clamp.filter(|_| task.run.is_some()) {
            let message = || {
                format!(
                    "{} was clamped to {}, as it was nested more than six deep",
                    words.task(id),
                    milliseconds(timeout.duration)
                )
            };
            found.add(FindingKind::ClampedTimer, place(&task.site), message);
        }
    }
    if let Some((id, task)) = graph
        .tasks
        .iter()
        .enumerate()
        .filter(|(_, task)| task.site.is_some() || task.received.is_some())
        .max_by_key(|(_, task)| task.queue_length)
        .filter(|(_, task)| task.queue_length >= FLOOD)
    {
        let site = task.received.map_or(&task.site, |moment| &graph.moments[moment].site);
        let message = || {
            format!(
                "{} were waiting at once, the last of them {}",
                counted(task.queue_length as u64, "task"),
                words.task(id)
            )
        };
        found.add(FindingKind::FloodedQueue, place(site), message);
    }
    for block in &graph.blocks {
        let message = || {
            format!(
                "the thread stood still for {} while it waited for {}",
                milliseconds(block.duration),
                block.url
            )
        };
        found.add(FindingKind::SynchronousRequest, place(&block.site), message);
    }
    graph.diagnostics.iter().for_each(|diagnostic| errors::find(words, diagnostic, &mut found));
    // In a run that was cut short, any `await` might yet have resumed.
    let is_complete = graph.end.is_some()
        && !graph.is_truncated
        && graph.tasks.iter().all(|task| task.run.is_some() || task.is_cancelled);
    if is_complete && graph.diagnostics.iter().all(|diagnostic| diagnostic.kind != DiagnosticKind::Limit) {
        for moment in
            graph.moments.iter().filter(|moment| moment.kind == MarkKind::Await && !moment.was_answered)
        {
            let message = || {
                format!(
                    "the `await`{} never resumed: nothing settled its promise",
                    words.located("on", &moment.site)
                )
            };
            found.add(FindingKind::AwaitNeverResumed, place(&moment.site), message);
        }
    }
    found.list
}
