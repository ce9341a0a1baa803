//! Whether each line's place after the one before can be relied on.
//!
//! A verdict is the strongest that has a proof and that no other run refutes. A proof takes each line's causes as they
//! were. The other runs look for other causes: they hold back or slow each task in turn, then all that a line
//! does not need, and then several at random.

pub mod matching;
pub mod probes;
mod proof;

use std::{io, time::Duration};

use event_loop::Time;
use fastrand::Rng;
use probes::changes;
use proof::{Prover, Rules};
use protocol::{Change, Departure, Job};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{Graph, Matching, Runner, TaskId, chromium_can, random_departures};

/// The reruns' budget, in the units of [`cost`]: a few seconds.
const BUDGET: u64 = 4_000_000_000;
const BATCH: usize = 32;
const MOST_TASKS: usize = 2000;
const MOST_SWEPT: usize = 200;
const RANDOM_RUNS: usize = 64;
const LONGEST_HOLD: Duration = Duration::from_secs(600);
/// A margin is found to within this share of itself, or this long.
const PRECISION: (f64, Duration) = (0.0005, Duration::from_micros(100));
const MOST_MARGIN_ROUNDS: usize = 18;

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
    /// Every probe has been run.
    is_thorough: bool,
    spent: u64,
    reruns: usize,
}

/// Roughly nanoseconds.
fn cost(graph: &Graph) -> u64 {
    500_000 + 4 * graph.work + 1000 * graph.spans.len() as u64
}

/// `job` is the base run's.
pub fn judge(base: &Graph, job: &Job, most_reruns: usize, runner: &mut dyn Runner) -> io::Result<Judgement> {
    let mut trial = Trial {
        base,
        job,
        runner,
        evidence: vec![Evidence::default(); base.lines.len()],
        most_reruns,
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
            .min(BATCH.min(self.most_reruns - self.reruns) as u64) as usize
    }

    fn rerun(&mut self, extras: impl Iterator<Item = Vec<Departure>>) -> io::Result<Vec<Graph>> {
        let jobs: Vec<_> = extras.map(|extra| self.job.departing(extra)).collect();
        let Some(graphs) = self.runner.run(&jobs)? else {
            self.spent = u64::MAX;
            return Ok(Vec::new());
        };
        self.spent += graphs.iter().map(cost).sum::<u64>();
        self.reruns += graphs.len();
        Ok(graphs)
    }

    /// The tasks that print come first, as holding those back tells the most.
    fn probes(&self) -> impl Iterator<Item = Probe> {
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

    /// Narrows each flip's amount. The first guesses are either side of the time between the two lines.
    fn find_margins(&mut self) -> io::Result<()> {
        let budget = self.spent.saturating_add(BUDGET / 2);
        // For each line, an amount that is known not to flip it.
        let mut too_small = vec![Duration::ZERO; self.evidence.len()];
        for _ in 0..MOST_MARGIN_ROUNDS {
            let guess = |line: usize| {
                let Some(Flip::By(task, change)) = self.evidence[line].in_chromium else { return None };
                let gap = self.base.lines[line].console.time_ms - self.base.lines[line - 1].console.time_ms;
                let amount = next_guess(
                    too_small[line],
                    change.amount(),
                    Duration::from_secs_f64(gap.max(0.0) / 1e3),
                )?;
                Some((line, task, change.with_amount(amount)))
            };
            let guesses: Vec<_> = (1..self.evidence.len()).filter_map(guess).collect();
            for batch in guesses.chunks(BATCH) {
                let (base, batch) = (self.base, &batch[..self.room(budget).min(batch.len())]);
                let graphs =
                    self.rerun(batch.iter().map(|&(_, task, change)| vec![base.departure(task, change)]))?;
                for (&(line, task, change), graph) in batch.iter().zip(graphs) {
                    if Matching::new(base, &graph).flips(line) {
                        self.evidence[line].in_chromium = Some(Flip::By(task, change));
                    } else {
                        too_small[line] = change.amount();
                    }
                }
            }
        }
        Ok(())
    }
}

/// `None` once the two amounts are close enough.
fn next_guess(too_small: Duration, enough: Duration, gap: Duration) -> Option<Duration> {
    let slack = |amount: Duration| amount.mul_f64(PRECISION.0).max(PRECISION.1);
    let near_gap = [gap + slack(gap) / 2, gap.saturating_sub(slack(gap) / 2)];
    let middle =
        Duration::from_secs_f64((too_small.max(PRECISION.1 / 2).as_secs_f64() * enough.as_secs_f64()).sqrt());
    let guess = near_gap.into_iter().find(|&guess| too_small < guess && guess < enough).unwrap_or(middle);
    (enough - too_small > slack(enough) + PRECISION.1 / 10).then_some(guess)
}
