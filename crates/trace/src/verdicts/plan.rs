//! Which reruns to try, the most telling first.

use std::time::Duration;

use event_loop::Time;
use fastrand::Rng;
use protocol::Change;
use rustc_hash::FxHashSet;

use super::{
    Flip, MOST_TASKS, Probe, Trial,
    margins::PRECISION,
    probes::{changes, chromium_can, random_departures},
};
use crate::TaskId;

const MOST_SWEPT: usize = 200;
const RANDOM_RUNS: usize = 64;
const LONGEST_HOLD: Duration = Duration::from_secs(600);

impl Trial<'_> {
    /// The tasks that print come first, as holding those back tells the most.
    pub(super) fn probes(&self) -> impl Iterator<Item = Probe> {
        let base = self.base;
        let latest = base.tasks.iter().map(|task| task.due).chain(base.end).max().unwrap_or_default();
        let long = (latest - Time::default() + Duration::from_secs(1)).min(LONGEST_HOLD);
        let mut seen = FxHashSet::default();
        let printing = (0..base.lines.len()).filter_map(|line| self.task_of(line));
        let is_printing: FxHashSet<_> = printing.clone().collect();
        let tasks: Vec<_> = printing
            .chain((0..base.tasks.len()).map(|task| base.whole(task)))
            .filter(|&task| seen.insert(task))
            .take(MOST_TASKS)
            .collect();
        let single = move |(task, change): (TaskId, Change)| Probe {
            departures: vec![base.departure(task, change)],
            flip: Flip::By(task, change),
            is_chromium: chromium_can(&base.tasks[task], change),
            holds: (change == Change::Delay(long)).then_some(task),
        };
        // Then the stalls that would make those late, and last whatever else can change.
        let printers = tasks.iter().take_while(|&&task| is_printing.contains(&task));
        let likely = printers.flat_map(|&task| {
            [
                Some((task, Change::Stall(long))),
                base.parent(task).map(|parent| (base.whole(parent), Change::Slow(long))),
            ]
        });
        let holds = tasks.iter().map(|&task| (task, Change::Delay(long)));
        let others =
            tasks.iter().flat_map(|&task| changes(&base.tasks[task], long).map(move |change| (task, change)));
        let mut tried = FxHashSet::default();
        let is_new = |&(task, change): &(TaskId, Change)| {
            changes(&base.tasks[task], long).any(|possible| possible == change)
                && tried.insert((task, change))
        };
        let singles: Vec<_> = holds
            .clone()
            .take(is_printing.len())
            .chain(likely.flatten())
            .chain(holds)
            .chain(others)
            .filter(is_new)
            .collect();
        let mut random = Rng::with_seed(0);
        let mixed = (0..RANDOM_RUNS).map(move |run| {
            let is_chromium = run % 2 == 0;
            Probe {
                departures: random_departures(base, &mut random, long, is_chromium),
                flip: Flip::Together,
                is_chromium,
                holds: None,
            }
        });
        let sweeps = (1..base.lines.len())
            .flat_map(move |line| [true, false].map(|is_chromium| self.sweep(line, long, is_chromium)));
        // A task that is held for long may miss the lines altogether. One that just misses the next can shift their texts.
        let nudges = tasks.into_iter().filter_map(move |task| {
            let start = base.tasks[task].start();
            let next = base
                .lines
                .iter()
                .find(|line| line.console.time_ms > (start + base.tasks[task].duration()).as_millis())?;
            Some((
                task,
                Change::Delay(Time((next.console.time_ms * 1e6) as u64) + PRECISION.1 - base.tasks[task].due),
            ))
        });
        singles.into_iter().map(single).chain(sweeps.flatten()).chain(nudges.map(single)).chain(mixed)
    }

    /// Holds back all that ran before a line and did not lead to it. The line before may have been waiting for any one
    /// of several of those, which no single departure shows.
    fn sweep(&self, line: usize, long: Duration, is_chromium: bool) -> Option<Probe> {
        let (base, second) = (self.base, self.task_of(line)?);
        let first = self.task_of(line - 1).filter(|&first| first != second)?;
        let needed: FxHashSet<_> =
            base.ancestry(base.task_at(base.point_of(line)?)).map(|task| base.whole(task)).collect();
        let is_spare =
            |task: &TaskId| !needed.contains(task) && (!is_chromium || base.tasks[*task].is_arrival());
        let spare = base
            .ran()
            .take_while(|&task| base.tasks[task].start() <= base.tasks[first].start())
            .filter(is_spare);
        let departures: Vec<_> =
            spare.take(MOST_SWEPT).map(|task| base.departure(task, Change::Delay(long))).collect();
        (departures.len() > 1).then_some(Probe { departures, flip: Flip::Together, is_chromium, holds: None })
    }
}
