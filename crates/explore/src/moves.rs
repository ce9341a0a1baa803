//! The departures that would change the order of a run, each by just enough to pass one more task.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
    time::Duration,
};

use event_loop::{TaskSource, Time};
use protocol::Change;
use rustc_hash::{FxBuildHasher, FxHashMap};
use trace::{Graph, Task, TaskId, chromium_can};

/// No pause of the user's is made shorter than this. A race that needs a quicker hand is not one that users meet.
const QUICKEST_HAND: Duration = Duration::from_millis(10);
const NUDGE: Duration = Duration::from_micros(1);
/// Tasks that follow each other more closely than this are one burst, and its end is the likelier place to matter.
const PAUSE: Duration = Duration::from_millis(2);
/// A reply that can come this much sooner has a `latency` line.
pub const NOTICEABLE: Duration = Duration::from_millis(10);
/// Of tasks that are all alike, such as an interval's, only the first few are moved or passed.
const MOST_ALIKE: u32 = 8;
const MOST_ALIKE_INPUTS: u32 = 40;
const MOST_TASKS: usize = 400;

pub struct Move {
    pub task: TaskId,
    pub change: Change,
    /// Lower is likelier to matter.
    pub rank: u8,
}

/// Whether its place in the order can matter. The user's pauses and glances are tasks too, but change nothing.
pub fn has_effect(task: &Task) -> bool {
    let is_input = task.is_input() && !task.is_look();
    let is_seen = task.ran_script() && !is_the_test_runners(task);
    is_seen || (task.run.is_some() && (is_input || task.source == TaskSource::Parser))
}

/// Such as a test's time limit, or Vitest's progress reports.
fn is_the_test_runners(task: &Task) -> bool {
    task.site.as_ref().is_some_and(|site| site.place.file.starts_with("loopglass:test/"))
}

/// The tasks that have an effect, on all threads, by when they started.
pub fn effects(graph: &Graph) -> Vec<TaskId> {
    let mut effects: Vec<_> = graph.ran().filter(|&task| has_effect(&graph.tasks[task])).collect();
    effects.sort_by_key(|&task| graph.tasks[task].start());
    effects
}

fn likeness(task: &Task) -> impl Hash {
    (
        &task.thread,
        &task.label,
        &task.detail,
        task.site.as_ref().map(|site| (site.place.line, site.place.column)),
    )
}

/// A hash for each task that has an effect, in order. Runs with the same are taken to be equivalent.
pub fn order_of(graph: &Graph) -> Vec<u64> {
    let tasks = graph.ran().map(|task| &graph.tasks[task]).filter(|task| has_effect(task));
    tasks.map(|task| FxBuildHasher.hash_one((likeness(task), footprint(task)))).collect()
}

fn footprint(task: &Task) -> u64 {
    task.run.as_ref().map_or(0, |run| run.summary.footprint)
}

/// Something to move past: a task that ran, or a timer that would have if it had not been cleared.
struct Landmark {
    task: TaskId,
    start: Time,
    end: Time,
}

fn landmarks(graph: &Graph, among: &[TaskId]) -> Vec<Landmark> {
    let landmark = |&id: &TaskId| {
        let task = &graph.tasks[id];
        match &task.run {
            Some(run) => has_effect(task).then_some(Landmark { task: id, start: run.start, end: run.end }),
            None => {
                task.wait.timeout().map(|_| Landmark { task: id, start: task.due, end: task.due + NUDGE })
            }
        }
    };
    let mut landmarks: Vec<_> = among.iter().filter_map(landmark).collect();
    landmarks.sort_by_key(|landmark| landmark.start);
    landmarks
}

/// For the tasks that started at `since` or later, and have not been moved yet. Also whether that is all of them.
pub fn moves(graph: &Graph, since: Time, max_delay: Duration) -> (Vec<Move>, bool) {
    // A test file is searched one test at a time, and only that test's own tasks are moved.
    let among = graph.tests.last().map_or(0..usize::MAX, |test| test.tasks.clone());
    moves_among(graph, among, since, max_delay)
}

pub fn moves_among(
    graph: &Graph,
    among: Range<TaskId>,
    since: Time,
    max_delay: Duration,
) -> (Vec<Move>, bool) {
    let mut alike = FxHashMap::default();
    let is_among_the_first = |&id: &TaskId| {
        let task = &graph.tasks[id];
        let count =
            alike.entry(FxBuildHasher.hash_one(likeness(task))).and_modify(|count| *count += 1).or_insert(1);
        *count <= if task.source == TaskSource::UserInteraction { MOST_ALIKE_INPUTS } else { MOST_ALIKE }
    };
    let recent: Vec<_> = (among.start..among.end.min(graph.tasks.len()))
        .filter(|&id| graph.tasks[id].start() >= since && graph.tasks[id].part_of.is_none())
        .filter(|&id| !is_the_test_runners(&graph.tasks[id]))
        .collect();
    let tasks: Vec<_> = recent.iter().copied().filter(is_among_the_first).take(MOST_TASKS).collect();
    let (landmarks, mut moves) = (landmarks(graph, &tasks), Vec::new());
    for &id in
        tasks.iter().filter(|&&id| graph.tasks[id].run.is_some() && graph.tasks[id].departures.is_empty())
    {
        add_delays(graph, id, &landmarks, max_delay, &mut moves);
        add_hastenings(graph, id, &landmarks, &mut moves);
    }
    (moves, tasks.len() == recent.len())
}

fn delay_of(task: &Task) -> Duration {
    task.departures
        .iter()
        .filter(|(_, change)| !matches!(change, Change::Hasten(_)))
        .map(|(_, change)| change.amount())
        .sum()
}

fn add_delays(graph: &Graph, id: TaskId, landmarks: &[Landmark], max_delay: Duration, moves: &mut Vec<Move>) {
    let task = &graph.tasks[id];
    let is_user = task.source == TaskSource::UserInteraction;
    // The events of one gesture come together, and delaying a task with no effect is delaying the next that has one.
    let is_worth_moving = if is_user {
        has_effect(task) && task.due > task.created_at && !is_sequel(graph, id)
    } else {
        has_effect(task) || task.is_arrival()
    };
    if !is_worth_moving {
        return;
    }
    let room = max_delay.saturating_sub(graph.ancestry(id).map(|link| delay_of(&graph.tasks[link])).sum());
    // Tasks are numbered as they are made, so an ancestor has a lower number.
    let follows = |other: TaskId| graph.ancestry(other).take_while(|&link| link >= id).any(|link| link == id);
    let later = &landmarks[landmarks.partition_point(|landmark| landmark.start <= task.start())..];
    let passable: Vec<_> = later
        .iter()
        .take_while(|landmark| landmark.end + NUDGE - task.due <= room)
        .filter(|landmark| !follows(landmark.task))
        .collect();
    for (index, landmark) in passable.iter().enumerate() {
        let change = Change::Delay(landmark.end + NUDGE - task.due);
        let rank = match passable.get(index + 1) {
            None => 0,
            Some(_)
                if graph.tasks[landmark.task].run.is_none()
                    || footprint(task) & footprint(&graph.tasks[landmark.task]) != 0 =>
            {
                1
            }
            Some(next) if next.start - landmark.end >= PAUSE => 2,
            Some(_) => 4,
        };
        let handicap = u8::from(!chromium_can(task, change)) + if has_effect(task) { 0 } else { 2 };
        moves.push(Move { task: id, change, rank: rank + handicap });
    }
}

/// Whether it was sent with the task before it: a reply's body with its head, or `keypress` with `keydown`.
fn is_sequel(graph: &Graph, id: TaskId) -> bool {
    let (task, before) = (&graph.tasks[id], id.checked_sub(1).map(|before| &graph.tasks[before]));
    let comes_in_parts = matches!(task.source, TaskSource::Networking | TaskSource::UserInteraction);
    let is_sent_with = |before: &Task| {
        before.wait == task.wait
            && before.created.map(|point| point.span) == task.created.map(|point| point.span)
    };
    comes_in_parts && task.is_arrival() && before.is_some_and(is_sent_with)
}

/// The task and its sequels, which are only as fast as the last of them.
pub fn parts(graph: &Graph, id: TaskId) -> impl Iterator<Item = TaskId> {
    (id..graph.tasks.len()).take_while(move |&part| part == id || is_sequel(graph, part))
}

fn add_hastenings(graph: &Graph, id: TaskId, landmarks: &[Landmark], moves: &mut Vec<Move>) {
    let task = &graph.tasks[id];
    if !task.is_arrival() || matches!(task.source, TaskSource::Port(_)) || is_sequel(graph, id) {
        return;
    }
    let earliest = task.created_at
        + if task.source == TaskSource::UserInteraction { QUICKEST_HAND } else { Duration::ZERO };
    let passed = landmarks.iter().filter(|landmark| earliest < landmark.start && landmark.start < task.due);
    for (index, landmark) in passed.filter(|landmark| graph.tasks[landmark.task].run.is_some()).enumerate() {
        let amount = if index == 0 { task.due - earliest } else { task.due - landmark.start + NUDGE };
        let is_likely = task.source == TaskSource::UserInteraction || amount >= NOTICEABLE;
        let rank = u8::from(index > 0) + if is_likely { 0 } else { 3 };
        moves.push(Move { task: id, change: Change::Hasten(amount), rank });
    }
}
