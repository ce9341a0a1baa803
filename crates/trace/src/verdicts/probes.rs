//! Other orders to try, and which of them Chromium can produce.

use std::{io, time::Duration};

use event_loop::{TaskSource, Wait};
use fastrand::Rng;
use protocol::{Change, Departure, Job};

use crate::{Graph, Task, TaskId};

/// A frame comes this much later if it just misses the display's refresh.
pub(crate) const ONE_FRAME: Duration = Duration::from_millis(16);

/// Runs the page again.
pub trait Runner {
    /// One graph for each job, in order. `None` if the user has asked to stop.
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>>;
}

/// Whether the change is a matter of how fast the machine, the network or the user is. The others are allowed by the
/// standards alone.
pub fn chromium_can(task: &Task, change: Change) -> bool {
    match change {
        Change::Delay(delay) => task.is_arrival() || (task.wait == Wait::Frame && delay <= ONE_FRAME),
        Change::Hasten(_) | Change::Stall(_) | Change::Slow(_) => true,
    }
}

/// The kinds of change that can affect a task, each by `amount`.
pub(crate) fn changes(task: &Task, amount: Duration) -> impl Iterator<Item = Change> {
    let can_hasten =
        task.is_arrival() && task.due > task.created_at && !matches!(task.source, TaskSource::Port(_));
    let changes = [
        Some(Change::Delay(amount)),
        (task.wait == Wait::Frame).then_some(Change::Delay(amount.min(ONE_FRAME))),
        task.run.is_some().then_some(Change::Slow(amount)),
        (task.created.is_some() && task.site.is_some()).then_some(Change::Stall(amount)),
        can_hasten.then_some(Change::Hasten(task.due - task.created_at)),
    ];
    changes.into_iter().flatten()
}

/// A few changes to tasks of the graph, by amounts from a hundredth of a millisecond up to `longest`.
pub fn random_departures(
    graph: &Graph,
    random: &mut Rng,
    longest: Duration,
    as_chromium: bool,
) -> Vec<Departure> {
    let tasks: Vec<TaskId> =
        (0..graph.tasks.len()).filter(|&task| graph.tasks[task].part_of.is_none()).collect();
    let departure = |random: &mut Rng| {
        let task = random.choice(&tasks).copied()?;
        let amount = Duration::from_secs_f64(1e-5 * (longest.as_secs_f64() / 1e-5).powf(random.f64()));
        let allowed = changes(&graph.tasks[task], amount)
            .filter(|&change| !as_chromium || chromium_can(&graph.tasks[task], change));
        Some(graph.departure(task, random.choice(allowed.collect::<Vec<_>>())?))
    };
    (0..random.usize(2..=8)).filter_map(|_| departure(random)).collect()
}
