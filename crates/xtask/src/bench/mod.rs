//! `cargo xtask bench`. The method is described in `bench/README.md`.

mod profile;
mod race;
mod runtime;
mod setup;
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
    /// The workloads to run [default: all]
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(WORKLOADS.iter().map(|w| w.name)))]
    workloads: Vec<String>,
    /// Measure this executable instead of building the release binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Timed runs of each workload in each runtime; hello gets ten times as many
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroUsize,
    /// Instead of racing the peers, show where our time goes (needs perf)
    #[arg(long, conflicts_with = "runs")]
    profile: bool,
}

pub fn run(options: Options) -> Result<()> {
    let chosen =
        |w: &&Workload| options.workloads.is_empty() || options.workloads.iter().any(|n| n == w.name);
    let workloads: Vec<_> = WORKLOADS.iter().filter(chosen).collect();
    let setup = Setup::new(options.binary, &workloads)?;
    if options.profile {
        return profile::run(&setup, &workloads);
    }

    setup.install_peers(&workloads)?;
    let races = workloads.iter().map(|workload| race::run(&setup, workload, options.runs.get()));
    let races = races.collect::<Result<Vec<_>>>()?;
    println!("{}", table::report(&races));
    let failures: Vec<_> = races.iter().flat_map(race::Race::failures).collect();
    ensure!(failures.is_empty(), "some runs failed:\n{}", failures.join("\n"));
    Ok(())
}
