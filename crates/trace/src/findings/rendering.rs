//! Findings about rendering: forced layouts, dropped frames, and changes that no frame showed.

use std::time::Duration;

use event_loop::{FRAME_INTERVAL, TaskSource, Time, Wait, last_vsync};
use protocol::{Rendering, labels};
use rustc_hash::FxHashMap;

use crate::{
    FindingKind, Graph, Site, TaskId, Words,
    findings::Findings,
    graph::place,
    words::{at, counted, milliseconds},
};

/// One line that forces this many layouts in one task is in a loop.
const THRASHING: u64 = 5;
const THRASHING_IN_LIBRARY: u64 = 12;
/// A frame that is no part of an animation may be a little late without anyone noticing.
const NOTICEABLE: u64 = 3;

#[derive(Default)]
pub struct Notes {
    /// One for each task and place that reads.
    forced: Vec<Forced>,
    /// The positions of those of the latest task.
    by_site: FxHashMap<u32, usize>,
    unseen: Vec<(protocol::Unseen, Site, Site)>,
}

struct Forced {
    task: TaskId,
    changed: Site,
    read: Site,
    is_in_library: bool,
    count: u64,
}

impl Notes {
    pub(crate) fn add(&mut self, event: Rendering, task: Option<TaskId>, site: impl Fn(u32) -> Site) {
        match (event, task) {
            (Rendering::Forced(forced), Some(task)) => {
                if self.forced.last().is_some_and(|last| last.task != task) {
                    self.by_site.clear();
                }
                let position = *self.by_site.entry(forced.read).or_insert_with(|| {
                    let (changed, read) = (site(forced.changed), site(forced.read));
                    self.forced.push(Forced {
                        task,
                        changed,
                        read,
                        is_in_library: forced.is_in_library,
                        count: 0,
                    });
                    self.forced.len() - 1
                });
                let entry = &mut self.forced[position];
                (entry.count, entry.changed) = (entry.count + 1, site(forced.changed));
            }
            (Rendering::Unseen(unseen), _) => {
                let (made, ended) = (site(unseen.made.0), site(unseen.ended.0));
                self.unseen.push((*unseen, made, ended));
            }
            _ => {}
        }
    }
}

pub(crate) fn find(words: &Words, found: &mut Findings) {
    forced_layouts(words, found);
    dropped_frames(words, found);
    for (unseen, made, ended) in &words.graph.rendering.unseen {
        let message = || {
            let life = unseen.ended.1 - unseen.made.1;
            format!(
                "the user never saw {}: it was {}{} {}, with no frame in between",
                unseen.what,
                if unseen.was_undone { "undone" } else { "replaced" },
                words.located("on", ended),
                if life < Duration::from_micros(100) {
                    "at once".into()
                } else {
                    format!("after {}", milliseconds(life))
                },
            )
        };
        found.add_times(FindingKind::UnseenChange, place(made), unseen.count, message);
    }
}

fn forced_layouts(words: &Words, found: &mut Findings) {
    let mut forced: Vec<_> = words.graph.rendering.forced.iter().collect();
    forced.sort_by_key(|forced| std::cmp::Reverse(forced.count));
    let line = |site: &Site| place(site).map(|place| (place.file.clone(), place.line));
    let thrashing: Vec<_> = forced
        .iter()
        .take_while(|forced| forced.count >= THRASHING)
        .map(|forced| line(&forced.read))
        .collect();
    let thrashing: rustc_hash::FxHashSet<_> = thrashing.into_iter().collect();
    for Forced { task, changed, read, is_in_library, count } in forced {
        let (read_at, changed_at) = (words.located("on", read), words.located("on", changed));
        // A library that forces a few layouts does so on purpose, as to start a transition.
        if *count >= if *is_in_library { THRASHING_IN_LIBRARY } else { THRASHING } {
            let message = || {
                let (layouts, task) = (counted(*count, "layout"), words.runner(*task));
                format!(
                    "the task of {task} forced {layouts}: the page is changed{changed_at} and measured{read_at} by turns"
                )
            };
            found.add(FindingKind::LayoutThrashing, place(read), message);
        } else if !is_in_library && !thrashing.contains(&line(read)) {
            let message = || {
                format!(
                    "the page is measured{read_at} after a change{changed_at}, so style and layout could not wait for the frame"
                )
            };
            found.add_times(FindingKind::ForcedLayout, place(read), *count, message);
        }
    }
}

struct Gap {
    frames: u64,
    from: Time,
    until: Time,
    busy: Duration,
    /// The task that took most of it, and how many there were.
    longest: TaskId,
    tasks: u64,
}

/// `earlier` is the tasks of the page's thread before `frame`.
fn gap_before(graph: &Graph, frame: TaskId, earlier: &[TaskId]) -> Option<Gap> {
    let task = &graph.tasks[frame];
    // An animation wants each refresh, though it may ask for the next only at the end of a slow frame.
    let previous = graph
        .parent(frame)
        .map(|parent| &graph.tasks[graph.whole(parent)])
        .filter(|parent| parent.wait == Wait::Frame);
    let from = previous.map_or(task.due, |previous| last_vsync(previous.start()) + FRAME_INTERVAL);
    let frames = ((task.start() - from.min(task.start())).as_nanos() / FRAME_INTERVAL.as_nanos()) as u64;
    if frames < if previous.is_some() { 1 } else { NOTICEABLE } {
        return None;
    }
    let end = |id: TaskId| graph.tasks[id].start() + graph.tasks[id].duration();
    let between: Vec<_> = earlier.iter().rev().copied().take_while(|&id| end(id) > from).collect();
    let busy = between.iter().map(|&id| graph.tasks[id].duration()).sum();
    let longest = between.iter().copied().max_by_key(|&id| graph.tasks[id].duration())?;
    let is_loading = graph.tasks[longest].source == TaskSource::Parser
        || matches!(&*graph.tasks[longest].label, labels::SCRIPT | labels::MODULE);
    if is_loading && previous.is_none() {
        return None;
    }
    // A frame can also be late because its tab is hidden, or because a schedule holds it back.
    (busy >= FRAME_INTERVAL * frames as u32 / 2).then_some(Gap {
        frames,
        from,
        until: task.start(),
        busy,
        longest,
        tasks: between.len() as u64,
    })
}

fn dropped_frames(words: &Words, found: &mut Findings) {
    let graph = words.graph;
    let mut threads: FxHashMap<&str, Vec<TaskId>> = FxHashMap::default();
    let mut gaps = Vec::new();
    for id in graph.ran() {
        let earlier = threads.entry(&graph.tasks[id].thread).or_default();
        gaps.extend((graph.tasks[id].wait == Wait::Frame).then(|| gap_before(graph, id, earlier)).flatten());
        earlier.push(id);
    }
    gaps.sort_by_key(|gap| std::cmp::Reverse(gap.frames));
    for Gap { frames, from, until, busy, longest, tasks } in gaps {
        let task = &graph.tasks[longest];
        let message = || {
            let (name, length) = (words.runner(longest), milliseconds(task.duration()));
            let cause = match task.duration() * 2 >= busy {
                true => format!("the task of {name} took {length}"),
                false => format!(
                    "{} took {}; the longest, that of {name}, took {length}",
                    counted(tasks, "task"),
                    milliseconds(busy)
                ),
            };
            let verb = if frames == 1 { "was" } else { "were" };
            format!(
                "{} {verb} dropped between {} and {}, as {cause}",
                counted(frames, "frame"),
                at(from),
                at(until)
            )
        };
        let busiest = task.run.as_ref().and_then(|run| place(&run.busiest));
        found.add(FindingKind::DroppedFrames, busiest.or(place(&task.site)), message);
    }
}
