//! Whether each line's place after the one before can be relied on.
//!
//! A verdict is the strongest that has a proof and that no other run refutes. A proof takes each line's causes as they
//! were. The other runs look for other causes: they hold back or slow each task in turn, then all that a line
//! does not need, and then several at random.

mod margins;
pub mod matching;
mod plan;
pub mod probes;
mod proof;

use std::io;

use proof::{Prover, Rules};
use protocol::{Change, Departure, Job};
use serde::Serialize;

use crate::{Graph, Matching, Runner, TaskId};

/// The reruns' budget, in the units of [`cost`]: a few seconds.
const BUDGET: u64 = 4_000_000_000;
const BATCH: usize = 32;
const MOST_TASKS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// It can flip in Chromium too, or nothing proves that it cannot.
    Timing,
    /// The standards leave it open, but Chromium fixes it however fast the machine, the network and the user are.
    Chromium,
    /// The standards force it.
    Guaranteed,
}

/// How a run came to print the lines the other way round.
#[derive(Clone, Copy)]
pub enum Flip {
    /// By the least amount that was found to do it.
    By(TaskId, Change),
    /// It took several changes.
    Together,
}

#[derive(Clone, Copy)]
pub struct Verdict {
    pub order: Order,
    /// For `timing`, one that Chromium can produce. For `chromium`, one that the standards allow.
    pub flip: Option<Flip>,
}

pub struct Judgement {
    /// For each line. The first has none, and nor has one that the trace does not reach.
    pub verdicts: Vec<Option<Verdict>>,
    pub reruns: usize,
}

#[derive(Clone, Default)]
struct Evidence {
    in_chromium: Option<Flip>,
    by_the_standards: Option<Flip>,
    /// The first line's task has been held back for as long as anything else could happen.
    was_held: bool,
    /// In that run the second line waited for it, as after `Promise.all`.
    waits_for_it: bool,
}

struct Probe {
    departures: Vec<Departure>,
    flip: Flip,
    is_chromium: bool,
    holds: Option<TaskId>,
}

struct Trial<'a> {
    base: &'a Graph,
    job: &'a Job,
    runner: &'a mut dyn Runner,
    evidence: Vec<Evidence>,
    most_reruns: usize,
    batch_size: usize,
    /// Every probe has been run.
    is_thorough: bool,
    spent: u64,
    reruns: usize,
}

/// Roughly nanoseconds.
fn cost(graph: &Graph) -> u64 {
    500_000 + 4 * graph.work.min(BUDGET) + 1000 * graph.spans.len() as u64
}

/// `job` is the base run's.
pub fn judge(base: &Graph, job: &Job, most_reruns: usize, runner: &mut dyn Runner) -> io::Result<Judgement> {
    let mut trial = Trial {
        base,
        job,
        runner,
        evidence: vec![Evidence::default(); base.lines.len()],
        most_reruns,
        batch_size: BATCH.min(base.most_at_once()),
        is_thorough: false,
        spent: 0,
        reruns: 0,
    };
    // With one task of script, there is nothing that could come in another order.
    if base.lines.len() > 1 && base.ran().filter(|&task| base.tasks[task].ran_script()).nth(1).is_some() {
        trial.try_to_flip()?;
        trial.find_margins()?;
    }
    let (mut standards, mut chromium) =
        (Prover::new(base, Rules::Standards), Prover::new(base, Rules::Chromium));
    let verdict = |(line, evidence): (usize, &Evidence)| {
        let (first, second) = (base.point_of(line.checked_sub(1)?)?, base.point_of(line)?);
        let proves = |prover: &mut Prover| {
            evidence.waits_for_it
                || prover.orders_lines(first, second, evidence.was_held || trial.is_thorough)
        };
        Some(match (evidence.in_chromium, evidence.by_the_standards) {
            (None, None) if proves(&mut standards) => Verdict { order: Order::Guaranteed, flip: None },
            (None, flip) if proves(&mut chromium) => Verdict { order: Order::Chromium, flip },
            (flip, _) => Verdict { order: Order::Timing, flip },
        })
    };
    Ok(Judgement { verdicts: trial.evidence.iter().enumerate().map(verdict).collect(), reruns: trial.reruns })
}

impl Trial<'_> {
    fn task_of(&self, line: usize) -> Option<TaskId> {
        self.base.point_of(line).map(|point| self.base.whole(self.base.task_at(point)))
    }

    /// How many more runs the budget allows at once.
    fn room(&self, budget: u64) -> usize {
        (budget.saturating_sub(self.spent) / cost(self.base))
            .min(self.batch_size.min(self.most_reruns - self.reruns) as u64) as usize
    }

    fn rerun(&mut self, extras: impl Iterator<Item = Vec<Departure>>) -> io::Result<Vec<Graph>> {
        let jobs: Vec<_> = extras.map(|extra| self.job.departing(extra)).collect();
        let Some(graphs) = self.runner.run(&jobs)? else {
            self.spent = u64::MAX;
            return Ok(Vec::new());
        };
        self.spent = self.spent.saturating_add(graphs.iter().map(cost).sum());
        self.reruns += graphs.len();
        Ok(graphs)
    }

    fn try_to_flip(&mut self) -> io::Result<()> {
        let affordable = (BUDGET / cost(self.base)) as usize;
        let probes: Vec<_> = self.probes().take(affordable).collect();
        let mut rest = &probes[..];
        while let Some(batch) =
            rest.split_off(..self.room(BUDGET).min(rest.len())).filter(|batch| !batch.is_empty())
        {
            for (probe, graph) in
                batch.iter().zip(self.rerun(batch.iter().map(|probe| probe.departures.clone()))?)
            {
                self.weigh(probe, &graph);
            }
        }
        self.is_thorough =
            probes.len() < affordable && self.reruns == probes.len() && self.base.tasks.len() <= MOST_TASKS;
        Ok(())
    }

    fn weigh(&mut self, probe: &Probe, graph: &Graph) {
        let (matching, mut prover) = (Matching::new(self.base, graph), Prover::new(graph, Rules::Standards));
        for line in 1..self.evidence.len() {
            let holds_first = probe.holds.is_some() && probe.holds == self.task_of(line - 1);
            let evidence = &mut self.evidence[line];
            if matching.flips(line) {
                (if probe.is_chromium { &mut evidence.in_chromium } else { &mut evidence.by_the_standards })
                    .get_or_insert(probe.flip);
            } else if holds_first && graph.end.is_some() {
                let point = |line| graph.point_of(matching.find(line)?);
                evidence.was_held = true;
                evidence.waits_for_it = point(line - 1)
                    .zip(point(line))
                    .is_some_and(|(first, second)| prover.orders_lines(first, second, true));
            }
        }
    }
}
