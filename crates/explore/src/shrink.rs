//! Making a broken run as small as it can be, and one that Chromium can produce if there is such a run.

use std::{io, time::Duration};

use protocol::{Change, Job};
use trace::{Graph, TaskId, chromium_can};

use crate::{
    Kind, Lab, Symptom,
    moves::parts,
    oracle::{Oracle, Outcome},
};

/// An amount is found to within this.
const PRECISION: Duration = Duration::from_micros(20);
/// What is added to the least amount, so that the schedule still works after small edits and in a real browser.
const MARGINS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(5)];
/// Long enough for Chromium to put a frame ahead of other tasks.
const LONG_STALL: Duration = Duration::from_millis(120);
const MOST_HASTENED: usize = 4;

/// A run that shows the symptom.
pub struct Shrunk {
    pub job: Job,
    pub graph: Graph,
    pub symptom: Symptom,
    /// The same with each amount at its least. Each task there has only just passed the one that matters.
    pub closest: Option<Graph>,
    /// For each departure: the closest run, but with just too little of it.
    pub spared: Vec<Graph>,
}

struct Shrinker<'a, 'b> {
    best: Shrunk,
    oracle: &'a Oracle,
    lab: &'a mut Lab<'b>,
}

/// `None` if the symptom turns out to be normal.
pub fn shrink(job: Job, graph: Graph, oracle: &mut Oracle, lab: &mut Lab) -> io::Result<Option<Shrunk>> {
    oracle.learn_what_varies(lab)?;
    let Outcome::Broken(symptom) = oracle.judge(&graph) else { return Ok(None) };
    if symptom.kind() == Kind::Text && !oracle.knows_what_varies {
        // The user stopped the search before a clock could be told from a race.
        return Ok(None);
    }
    let mut shrinker =
        Shrinker { best: Shrunk { job, graph, symptom, closest: None, spared: Vec::new() }, oracle, lab };
    shrinker.drop_departures()?;
    shrinker.prefer_chromium()?;
    shrinker.reduce_amounts()?;
    let mut job = shrinker.best.job.clone();
    job.limits.task = shrinker.oracle.full_task_limit;
    if shrinker.best.symptom.kind() == Kind::Limit
        && !shrinker.adopt(job.clone())?
        && !shrinker.lab.is_stopped
    {
        // The task was only long, so the search must allow as much from now on.
        oracle.job.limits.task = oracle.full_task_limit;
        return Ok(None);
    }
    Ok(Some(Shrunk { job, ..shrinker.best }))
}

impl Shrinker<'_, '_> {
    /// Takes the job as the best if it shows the same symptom.
    fn adopt(&mut self, job: Job) -> io::Result<bool> {
        let Some(graph) = self.lab.run_one(&job)? else { return Ok(false) };
        let Outcome::Broken(symptom) = self.oracle.judge(&graph) else { return Ok(false) };
        let is_same = symptom.is_like(&self.best.symptom);
        if is_same {
            (self.best.job, self.best.graph, self.best.symptom) = (job, graph, symptom);
        }
        Ok(is_same)
    }

    fn try_edit(&mut self, edit: impl FnOnce(&mut Job)) -> io::Result<bool> {
        let mut job = self.best.job.clone();
        edit(&mut job);
        self.adopt(job)
    }

    fn count(&self) -> usize {
        self.best.job.steering.departures.len()
    }

    fn drop_departures(&mut self) -> io::Result<()> {
        if self.best.job.steering.user_is_early && self.count() > 0 {
            self.try_edit(|job| job.steering.user_is_early = false)?;
        }
        for index in (0..self.count()).rev() {
            if self.count() > 1 || self.best.job.steering.user_is_early {
                self.try_edit(|job| drop(job.steering.departures.remove(index)))?;
            }
        }
        Ok(())
    }

    /// Chromium holds no task back, but a later cause or a busy thread often has the same effect. So has
    /// hastening what was on its way when the task was due.
    fn prefer_chromium(&mut self) -> io::Result<()> {
        for index in (0..self.count()).rev() {
            let (graph, change) = (&self.best.graph, self.best.job.steering.departures[index].change);
            let Some(task) = graph.departed(index).filter(|&task| !chromium_can(&graph.tasks[task], change))
            else {
                continue;
            };
            let arrival = graph.ancestry(task).take(3).find(|&link| graph.tasks[link].is_arrival());
            let as_late = |arrival: TaskId| {
                let lead = graph.tasks[task].created_at - graph.tasks[arrival].due;
                graph.departure(arrival, change.with_amount(change.amount() + lead))
            };
            let mut substitutes = Vec::from_iter(arrival.map(as_late));
            for amount in [change.amount(), LONG_STALL] {
                substitutes.extend(
                    graph.tasks[task].site.is_some().then(|| graph.departure(task, Change::Stall(amount))),
                );
                substitutes
                    .extend(graph.parent(task).map(|parent| graph.departure(parent, Change::Slow(amount))));
            }
            let is_on_its_way = |&other: &TaskId| {
                let (other, late) = (&graph.tasks[other], graph.tasks[task].due);
                other.is_arrival()
                    && other.departures.is_empty()
                    && other.created_at + change.amount() < late
                    && late < other.due + change.amount()
            };
            let hasten = |part: TaskId| {
                graph.departure(part, Change::Hasten(graph.tasks[part].due - graph.tasks[part].created_at))
            };
            let hastenings = (0..graph.tasks.len())
                .filter(is_on_its_way)
                .take(MOST_HASTENED)
                .map(|other| parts(graph, other).map(hasten).collect());
            let mut substitutes: Vec<Vec<_>> =
                substitutes.into_iter().map(|departure| vec![departure]).collect();
            // A test can force these, unlike a stall, so they come straight after the later cause.
            let position = usize::from(arrival.is_some());
            substitutes.splice(position..position, hastenings);
            for substitute in substitutes {
                if self.try_edit(|job| drop(job.steering.departures.splice(index..=index, substitute)))? {
                    break;
                }
            }
        }
        Ok(())
    }

    fn try_amount(&mut self, index: usize, amount: Duration) -> io::Result<bool> {
        self.try_edit(|job| {
            job.steering.departures[index].change = job.steering.departures[index].change.with_amount(amount)
        })
    }

    fn amount(&self, index: usize) -> Duration {
        self.best.job.steering.departures[index].change.amount()
    }

    fn reduce_amounts(&mut self) -> io::Result<()> {
        let mut short_amounts = Vec::new();
        for index in 0..self.count() {
            let mut too_small = Duration::ZERO;
            while self.amount(index) - too_small > PRECISION && !self.lab.is_stopped {
                let middle = Duration::from_micros(((too_small + self.amount(index)) / 2).as_micros() as u64);
                if !self.try_amount(index, middle)? {
                    too_small = middle;
                }
            }
            short_amounts.push(too_small);
        }
        let spare = |(index, amount): (usize, Duration)| {
            let mut job = self.best.job.clone();
            job.steering.departures[index].change = job.steering.departures[index].change.with_amount(amount);
            job
        };
        self.best.spared =
            self.lab.run(&short_amounts.into_iter().enumerate().map(spare).collect::<Vec<_>>())?;
        self.best.closest = self.lab.run_one(&self.best.job)?;
        for index in (0..self.count()).rev() {
            let whole_ms = Duration::from_millis(self.amount(index).as_millis() as u64);
            for margin in MARGINS {
                if self.try_amount(index, whole_ms + margin)? {
                    break;
                }
            }
        }
        Ok(())
    }
}
