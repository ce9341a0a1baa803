//! Searching the orders of one test. It is broken if it fails, unless our delays only made a time limit run out.

use std::{io, time::Duration};

use event_loop::Time;
use protocol::{Change, Job, labels};
use trace::{Graph, Runner, Task, TaskId, Test};

use crate::{Exploration, Options, explore, moves::moves_among, oracle::failures};

/// A wait gets this much beyond our delays, since it may look only now and then.
const GRACE: Duration = Duration::from_millis(100);
/// How many timers back from the test's end we look. Hooks may have waited for some.
const MOST_LINKS: usize = 16;

/// Most tests never wait for a task, and need no run of their own to show that.
pub fn has_other_orders(graph: &Graph, test: &Test, max_delay: Duration) -> bool {
    graph.is_truncated || !moves_among(graph, test.tasks.clone(), Time::default(), max_delay).0.is_empty()
}

/// `job` runs the one test.
pub fn explore_test(job: &Job, options: &Options, runner: &mut dyn Runner) -> io::Result<Exploration> {
    explore(job, options, &mut Lenient { runner, usual_timers: None }, &mut |_, _| {})
}

/// Takes the result from a run that failed only for lack of time, which makes it inconclusive.
struct Lenient<'a> {
    runner: &'a mut dyn Runner,
    /// The timers that fired in the first run, which is undisturbed.
    usual_timers: Option<Vec<Task>>,
}

fn fired(task: &Task) -> bool {
    task.run.is_some() && task.wait.timeout().is_some() && !task.is_immediate()
}

fn is_alike(a: &Task, b: &Task) -> bool {
    a.label == b.label
        && a.detail == b.detail
        && a.site.as_ref().map(|site| &site.place) == b.site.as_ref().map(|site| &site.place)
}

impl Lenient<'_> {
    /// The timer with which a wait gave up, whichever library's it is: it led to the test's end, and usually it is
    /// cleared before it fires.
    fn deadline(&self, graph: &Graph) -> Option<TaskId> {
        let is_unusual = |task: &Task| {
            let count =
                |tasks: &[Task]| tasks.iter().filter(|other| fired(other) && is_alike(other, task)).count();
            count(&graph.tasks) > count(self.usual_timers.as_deref().unwrap_or_default())
        };
        let timers = graph.ancestry(graph.tests.last()?.ended_in?).filter(|&id| {
            let task = &graph.tasks[id];
            fired(task)
                && task.has_label(labels::TIMEOUT)
                && !task.departures.iter().any(|(_, change)| matches!(change, Change::Delay(_)))
        });
        timers.take(MOST_LINKS).find(|&id| is_unusual(&graph.tasks[id]))
    }

    /// Whether the test ran out of time, or gets further once the wait that gave up is paid back the time that we took.
    fn lacked_time(&mut self, job: &Job, graph: &Graph) -> io::Result<bool> {
        let taken =
            job.steering.departures.iter().map(|departure| departure.change.amount()).sum::<Duration>();
        let has_timed_out = |graph: &Graph| graph.tests.iter().any(|test| test.timed_out);
        let Some(deadline) = self.deadline(graph).filter(|_| !has_timed_out(graph)) else {
            return Ok(has_timed_out(graph));
        };
        let job = job.departing([graph.departure(deadline, Change::Delay(taken + GRACE))]);
        let Some(rerun) = self.runner.run(&[job])?.and_then(|mut graphs| graphs.pop()) else {
            return Ok(true);
        };
        let fails_alike =
            failures(graph).next().zip(failures(&rerun).next()).is_some_and(|(a, b)| a.is_like(&b));
        Ok(!fails_alike || has_timed_out(&rerun) || self.deadline(&rerun).is_some())
    }
}

impl Runner for Lenient<'_> {
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>> {
        let Some(mut graphs) = self.runner.run(jobs)? else { return Ok(None) };
        for (job, graph) in jobs.iter().zip(&mut graphs) {
            self.usual_timers
                .get_or_insert_with(|| graph.tasks.iter().filter(|task| fired(task)).cloned().collect());
            if !job.steering.departures.is_empty()
                && failures(graph).next().is_some()
                && self.lacked_time(job, graph)?
            {
                (graph.diagnostics, graph.tests) = (Vec::new(), Vec::new());
            }
        }
        Ok(Some(graphs))
    }
}
