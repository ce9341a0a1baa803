//! Runs one workload in each of its runtimes.

use std::time::Duration;

use anyhow::Result;

use super::runtime::Runtime;
use super::{Setup, Workload};
use crate::measure::{Measurement, measure, median};

pub struct Race {
    pub workload: &'static str,
    /// Each runtime's medians, or why it has none.
    pub outcomes: Vec<(Runtime, Result<Score, String>)>,
}

#[derive(Clone, Copy)]
pub struct Score {
    pub time: Duration,
    pub peak_bytes: u64,
}

impl Score {
    pub fn median_of(runs: &[Measurement]) -> Score {
        Score {
            time: median(runs.iter().map(|run| run.time).collect()),
            peak_bytes: median(runs.iter().map(|run| run.peak_bytes).collect()),
        }
    }
}

impl Race {
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.outcomes.iter().filter_map(|(runtime, outcome)| {
            Some(format!("{} in {} {}", self.workload, runtime.name(), outcome.as_ref().err()?))
        })
    }
}

/// The runtimes take turns, so that a change in the machine's load falls on all of them.
pub fn run(setup: &Setup, workload: &Workload, runs: usize) -> Result<Race> {
    let runs = runs.saturating_mul(workload.repeat);
    eprintln!("{}: {runs} runs", workload.name);
    let runtimes = [Runtime::Loopglass].iter().chain(workload.peers);
    let mut lanes: Vec<_> = runtimes.map(|&runtime| (runtime, Ok(Vec::new()))).collect();
    // The extra first round warms the file cache, and is not counted.
    for _ in 0..=runs {
        for (runtime, lane) in &mut lanes {
            let Ok(measurements) = lane else { continue };
            let measurement = measure(&setup.shell, &runtime.command(setup, workload))?;
            match workload.check(&measurement) {
                Ok(()) => measurements.push(measurement),
                Err(failure) => *lane = Err(failure),
            }
        }
    }
    let outcomes =
        lanes.into_iter().map(|(runtime, lane)| (runtime, lane.map(|runs| Score::median_of(&runs[1..]))));
    Ok(Race { workload: workload.name, outcomes: outcomes.collect() })
}
