//! Searches the legal orders of a page for one that breaks it. It runs nothing itself: it has a [`Runner`].
//!
//! The [`oracle`] learns from undisturbed runs what is normal. The [`search`] adds [`moves`] to runs that it has seen,
//! few at first. A run that breaks is made as small as it can be by [`shrink`], and told as a [`story`].
//! Its [`turns`](mod@turns) are what a test needs to bring it about in a real browser. [`testing`] applies all this to one
//! test of a test file.

mod moves;
mod oracle;
mod search;
mod sentences;
mod shrink;
mod story;
mod testing;
mod text;
mod turns;

use std::{
    io,
    time::{Duration, Instant},
};

pub use oracle::{Kind, Symptom};
use oracle::{Oracle, Outcome};
use protocol::{Diagnostic, Job};
use search::Search;
pub use story::Finding;
pub use testing::{explore_test, has_other_orders};
use trace::{Graph, Runner};
pub use turns::{Event, Turn, turns};

/// The first batch is small, so that an easy bug is found soon.
const BATCH_SIZES: (usize, usize) = (8, 64);
const MOST_FINDINGS: usize = 20;

pub struct Options {
    pub runs: u64,
    pub time: Duration,
    /// The most that the delays on one chain of causes add up to.
    pub max_delay: Duration,
    pub stop_at_first: bool,
}

#[derive(Default)]
pub struct Exploration {
    /// What went wrong with no departure at all. If anything did, there was no search.
    pub undisturbed: Vec<Diagnostic>,
    /// Wrong text comes last. Otherwise those that Chromium can produce come first.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    /// The turns of the undisturbed run.
    pub usual: Vec<Turn>,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Coverage {
    /// With those that learnt what is normal, and those that shrank findings.
    pub runs: u64,
    pub distinct_orders: u64,
    /// Runs in which an action had lost its target, or that failed as undisturbed runs with other seeds do.
    pub inconclusive: u64,
    pub single_departures: u64,
    pub single_departures_tried: u64,
    pub most_departures: usize,
    /// No move was left to try.
    pub exhausted: bool,
}

/// Counts runs, and remembers that the user has asked to stop.
struct Lab<'a> {
    runner: &'a mut dyn Runner,
    runs: u64,
    is_stopped: bool,
}

impl Lab<'_> {
    /// Nothing, once stopped.
    fn run(&mut self, jobs: &[Job]) -> io::Result<Vec<Graph>> {
        let graphs = if self.is_stopped { None } else { self.runner.run(jobs)? };
        self.is_stopped = graphs.is_none();
        Ok(graphs.inspect(|graphs| self.runs += graphs.len() as u64).unwrap_or_default())
    }

    fn run_one(&mut self, job: &Job) -> io::Result<Option<Graph>> {
        Ok(self.run(std::slice::from_ref(job))?.pop())
    }
}

/// `progress` is told the runs and the findings so far.
pub fn explore(
    job: &Job,
    options: &Options,
    runner: &mut dyn Runner,
    progress: &mut dyn FnMut(u64, usize),
) -> io::Result<Exploration> {
    let (started, mut lab) = (Instant::now(), Lab { runner, runs: 0, is_stopped: false });
    let (mut oracle, base) = match Oracle::learn(job, &mut lab)? {
        Ok(learnt) => learnt,
        Err(undisturbed) => {
            return Ok(Exploration {
                undisturbed,
                coverage: Coverage { runs: lab.runs, ..Coverage::default() },
                ..Exploration::default()
            });
        }
    };
    let usual = turns(&base, &oracle.job).unwrap_or_default();
    let largest_batch = BATCH_SIZES.1.min(base.most_at_once());
    let (mut search, mut findings) = (Search::new(&oracle.job, base, options.max_delay), Vec::new());
    let (mut batch_size, mut inconclusive) = (BATCH_SIZES.0.min(largest_batch), 0);
    let most_findings = if options.stop_at_first { 1 } else { MOST_FINDINGS };
    while lab.runs < options.runs
        && started.elapsed() < options.time
        && !lab.is_stopped
        && findings.len() < most_findings
    {
        let attempts =
            search.next(batch_size.min((options.runs - lab.runs).try_into().unwrap_or(usize::MAX)));
        if attempts.is_empty() {
            break;
        }
        let jobs: Vec<_> = attempts
            .iter()
            .map(|attempt| Job { steering: attempt.steering.clone(), ..oracle.job.clone() })
            .collect();
        for ((attempt, job), graph) in attempts.into_iter().zip(&jobs).zip(lab.run(&jobs)?) {
            match oracle.judge(&graph) {
                Outcome::Fine => search.add(attempt, graph),
                Outcome::Inconclusive => inconclusive += 1,
                Outcome::Broken(symptom)
                    if findings.len() < most_findings && is_news(&findings, &symptom, job, &graph) =>
                {
                    let found_after = started.elapsed();
                    let shrunk = shrink::shrink(job.clone(), graph, &mut oracle, &mut lab)?;
                    shrunk
                        .into_iter()
                        .for_each(|shrunk| merge(&mut findings, story::tell(shrunk, &oracle, found_after)));
                }
                Outcome::Broken(_) => {}
            }
        }
        progress(lab.runs, findings.len());
        batch_size = largest_batch.min(batch_size * 2);
    }
    findings.sort_by_key(precedence);
    Ok(Exploration {
        undisturbed: Vec::new(),
        findings,
        usual,
        coverage: Coverage { runs: lab.runs, inconclusive, ..search.coverage() },
    })
}

/// Whether the run shows a new bug, or a known one in a better way.
fn is_news(findings: &[Finding], symptom: &Symptom, job: &Job, graph: &Graph) -> bool {
    let rank = story::rank(graph, &job.steering);
    findings.iter().filter(|known| known.shows(symptom)).all(|known| rank < known.rank())
}

fn precedence(finding: &Finding) -> (bool, bool, story::Rank) {
    (finding.symptom.kind() == Kind::Text, !finding.chromium_can, finding.rank())
}

fn merge(findings: &mut Vec<Finding>, mut new: Finding) {
    let Some(known) =
        findings.iter_mut().find(|known| known.shows(&new.symptom) || known.has_the_same_cause(&new))
    else {
        return findings.push(new);
    };
    if precedence(&new) < precedence(known) {
        std::mem::swap(known, &mut new);
        known.found_after = new.found_after;
    }
    known.other_symptoms.extend(new.other_symptoms.into_iter().chain([new.symptom]));
}
