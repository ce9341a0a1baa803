//! Project chores, one module per subcommand.

mod apps;
mod bench;
mod fuzz;
mod markdown;
mod measure;
mod package;
mod races;
mod suites;
mod workspace;
mod wpt;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Chore {
    /// Build the apps of tests/apps, and check that each prints what Chromium prints
    Apps(apps::Options),
    /// Time the workloads of bench/workloads beside other runtimes, and every command at two sizes
    Bench(bench::Options),
    /// Call the web APIs at random, and report what crashes
    Fuzz(fuzz::Options),
    /// Build the release archive and the npm package into target/package
    Package(package::Options),
    /// Search the pages of tests/races and tests/apps for races, and measure the search
    Races(races::Options),
    /// Compare `loopglass test` with Vitest on other projects' suites: results, and times
    Suites(suites::Options),
    /// Run the web-platform-tests, and compare with the expected failures
    Wpt(wpt::Options),
    #[command(hide = true)]
    Measure(measure::Options),
}

fn main() -> ExitCode {
    let result = match Chore::parse() {
        Chore::Apps(options) => apps::run(options),
        Chore::Bench(options) => bench::run(options),
        Chore::Fuzz(options) => fuzz::run(options),
        Chore::Package(options) => package::run(options),
        Chore::Races(options) => races::run(options),
        Chore::Suites(options) => suites::run(options),
        Chore::Wpt(options) => wpt::run(options),
        Chore::Measure(options) => measure::run(options),
    };
    // Most errors are failed checks, which need no backtrace.
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
