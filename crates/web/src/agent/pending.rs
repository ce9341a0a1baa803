//! Saying what was still to do when a run was cut short.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicBool, Ordering},
};

use driver::ThreadId;
use event_loop::Time;
use parking_lot::Mutex;
use protocol::{Diagnostic, DiagnosticKind, Report};
use rustc_hash::FxHashMap;

use super::{Agent, Task};
use crate::html::scripting::place_of;

const MOST_LISTED: usize = 8;

#[derive(Default)]
struct Leftovers {
    by_thread: Mutex<BTreeMap<ThreadId, Vec<String>>>,
    hit_limit: AtomicBool,
}

/// One line for each kind of task and place, such as `setInterval at clock.js:3`.
fn describe(agent: &Agent) -> Vec<String> {
    let Ok(event_loop) = agent.event_loop.try_borrow() else { return Vec::new() };
    let mut positions = FxHashMap::default();
    let mut groups = Vec::new();
    let is_the_pages = |task: &&Task| task.starter.as_ref().is_none_or(|starter| !starter.is_the_runners());
    for task in event_loop.pending().into_iter().map(|task| &task.payload).filter(is_the_pages) {
        let position =
            *positions.entry((task.label.name, task.origin.site.identity())).or_insert_with(|| {
                groups.push((task, 0));
                groups.len() - 1
            });
        groups[position].1 += 1;
    }
    let unlisted: usize = groups.iter().skip(MOST_LISTED).map(|(_, count)| count).sum();
    let lines = groups.iter().take(MOST_LISTED).map(|(task, count)| {
        let place = place_of(&task.origin.site).map(|place| format!(" at {}:{}", place.file, place.line));
        let times = if *count > 1 { format!(" ({count} tasks)") } else { String::new() };
        format!("{}{}{times}", task.label, place.unwrap_or_default())
    });
    lines.chain((unlisted > 0).then(|| format!("{unlisted} more"))).collect()
}

/// The notes for a limit's message, which then stands in for the note at the end of the run.
pub(super) fn starved_by_limit(agent: &Agent) -> Vec<String> {
    agent.tab.state::<Leftovers>().hit_limit.store(true, Ordering::Relaxed);
    let starved: Vec<_> = describe(agent).iter().map(|task| format!("starved: {task}")).collect();
    if starved.is_empty() {
        vec!["nothing else was waiting, but no timer, frame or input could have run".into()]
    } else {
        starved
    }
}

pub(super) fn record(agent: &Agent) {
    if !agent.event_loop().is_empty() && agent.tab.driver.is_over() {
        agent.tab.state::<Leftovers>().by_thread.lock().insert(agent.thread.id(), describe(agent));
    }
}

/// Call it once all threads have ended.
pub(super) fn report(agent: &Agent, end: Time) {
    let tab = &agent.tab;
    let leftovers = tab.state::<Leftovers>();
    let by_thread = leftovers.by_thread.lock();
    let was_cut = tab.job.until.is_some() && tab.job.end() <= end;
    if leftovers.hit_limit.load(Ordering::Relaxed) || crate::testing::is_done() {
        return;
    }
    crate::user::give_up(agent, was_cut);
    if by_thread.is_empty() && (!was_cut || tab.has_company()) {
        return;
    }
    let reason = match () {
        () if was_cut => "as --until asks",
        () if agent.event_loop().is_only_incidental() => {
            "as only the deadlines of finished requests were left"
        }
        () => "as only work that repeats for ever was left",
    };
    let mut note =
        Diagnostic::new(DiagnosticKind::Note, format!("stopped at {:.0} ms, {reason}", end.as_millis()));
    for (thread, tasks) in by_thread.iter() {
        let whose = if thread.0 == 0 { String::new() } else { format!(" in worker {}", thread.0) };
        note.notes.extend(tasks.iter().map(|task| format!("pending{whose}: {task}")));
    }
    note.help = (!was_cut).then(|| "choose the end with --until DURATION".into());
    tab.embedder.report(Report::Diagnostic(note.into()));
}
