//! `cargo xtask bench`. The method is described in `bench/README.md`.

mod profile;
mod race;
mod runtime;
mod setup;
mod sizes;
mod table;
mod workload;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use setup::Setup;
use workload::{WORKLOADS, Workload};

#[derive(clap::Args)]
pub struct Options {
    /// The workloads to run; `sizes` is every command on small and large inputs [default: all]
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(WORKLOADS.iter().map(|w| w.name).chain([sizes::NAME])))]
    workloads: Vec<String>,
    /// Measure this executable instead of building the release binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Timed runs of each workload in each runtime; hello gets ten times as many, and sizes half
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroUsize,
    /// Instead of racing the peers, show where our time goes (needs perf)
    #[arg(long, conflicts_with = "runs")]
    profile: bool,
}

pub fn run(options: Options) -> Result<()> {
    let is_chosen = |name| options.workloads.is_empty() || options.workloads.iter().any(|n| n == name);
    let workloads: Vec<_> = WORKLOADS.iter().filter(|workload| is_chosen(workload.name)).collect();
    let setup = Setup::new(options.binary, &workloads)?;
    if options.profile {
        return profile::run(&setup, &workloads);
    }

    let runs = options.runs.get();
    // A peer that fails must not cost the other table.
    let raced = if workloads.is_empty() { Ok(()) } else { race_peers(&setup, &workloads, runs) };
    if is_chosen(sizes::NAME) {
        sizes::run(&setup, runs.div_ceil(2))?;
    }
    raced
}

fn race_peers(setup: &Setup, workloads: &[&Workload], runs: usize) -> Result<()> {
    setup.install_peers(workloads)?;
    let races = workloads.iter().map(|workload| race::run(setup, workload, runs));
    let races = races.collect::<Result<Vec<_>>>()?;
    println!("{}\n", table::report(&races));
    let failures: Vec<_> = races.iter().flat_map(race::Race::failures).collect();
    ensure!(failures.is_empty(), "some runs failed:\n{}", failures.join("\n"));
    Ok(())
}
