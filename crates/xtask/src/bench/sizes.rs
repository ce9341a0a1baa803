//! Times each command on a small input, and on one ten times the size.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::Setup;
use super::race::Score;
use crate::markdown;
use crate::measure::measure;

/// What asks for this table on the command line.
pub const NAME: &str = "sizes";
/// Under the root, where the suites find its `node_modules`.
const SCRATCH: &str = "target/bench-sizes";

#[derive(Clone, Copy)]
enum Input {
    /// In `bench/sizes`. It takes its size from the query.
    Page(&'static str),
    TestFiles,
    TestsInOneFile,
}

const TABLE: (Input, usize, &str) = (Input::Page("table"), 500, "table rows");
const FETCHES: (Input, usize, &str) = (Input::Page("fetches"), 100, "fetches");
const TIMERS: (Input, usize, &str) = (Input::Page("timers"), 1000, "timers");
const COUNT: &str = "counted SIZE in all";
const NO_RACE: &str = "No race found";
const PASSED: &str = " SIZE passed";

/// A command; an input with its small size; and what the command must print, or write to `FILE.html`.
const ROWS: &[(&str, (Input, usize, &str), &str)] = &[
    ("run", TABLE, COUNT),
    ("run", FETCHES, COUNT),
    ("run", TIMERS, COUNT),
    ("run --screenshot FILE.png", TABLE, COUNT),
    ("run --trace FILE.pftrace", TIMERS, COUNT),
    ("why", TABLE, COUNT),
    ("why", FETCHES, COUNT),
    ("why", TIMERS, COUNT),
    ("view --out FILE.html", TABLE, COUNT),
    ("view --out FILE.html", FETCHES, COUNT),
    ("view --out FILE.html", TIMERS, COUNT),
    ("explore --runs 20", TABLE, NO_RACE),
    ("explore --runs 20", FETCHES, NO_RACE),
    ("explore --runs 20", TIMERS, NO_RACE),
    ("test", (Input::TestFiles, 10, "files"), PASSED),
    ("test", (Input::TestsInOneFile, 500, "tests in a file"), PASSED),
    ("test --explore 10", (Input::TestsInOneFile, 5, "tests in a file"), PASSED),
];

pub fn run(setup: &Setup, runs: usize) -> Result<()> {
    ensure!(setup.shell.path_exists("node_modules/vitest"), "`{NAME}` needs Vitest: run `npm install`");
    let mut rows = Vec::new();
    for &(command, (input, size, unit), expected) in ROWS {
        let name = format!("`{command}`, {size} {unit}");
        eprintln!("{name}: {runs} runs");
        let at = |size| score(setup, command, input, size, expected, runs).context(name.clone());
        let cells = cells(at(size)?, at(size * 10)?);
        rows.push((name, cells));
    }
    let columns = ["ms", "ms at 10x", "growth", "MB", "MB at 10x", "growth"];
    println!(
        "Median wall time and peak memory, on a small input and on one ten times the size.\n\n{}",
        markdown::table("command", &columns, rows.iter().map(|(name, cells)| (&**name, cells.clone())))
    );
    Ok(())
}

fn cells(small: Score, large: Score) -> Vec<String> {
    let figures = |of: fn(Score) -> f64| {
        [format!("{:.0}", of(small)), format!("{:.0}", of(large)), format!("{:.1}x", of(large) / of(small))]
    };
    [figures(|score| score.time.as_secs_f64() * 1e3), figures(|score| score.peak_bytes as f64 / 1e6)].concat()
}

fn score(
    setup: &Setup,
    command: &str,
    input: Input,
    size: usize,
    expected: &str,
    runs: usize,
) -> Result<Score> {
    let shell = &setup.shell;
    shell.remove_path(SCRATCH)?;
    let scratch = shell.create_dir(SCRATCH)?;
    let mut line: Vec<OsString> = vec![setup.binary.clone().into()];
    line.extend(command.split(' ').chain(["--seed", "1"]).map(Into::into));
    line.extend(input.prepare(shell, &scratch, size)?.map(Into::into));
    let expected = expected.replace("SIZE", &size.to_string());

    let _in_scratch = shell.push_dir(&scratch);
    let checked_run = |_| {
        let run = measure(shell, &line)?;
        ensure!(run.failure.is_none(), "at {size} it ended with {:?}:\n{}", run.failure, run.stdout);
        let result = if command.ends_with(".html") { &shell.read_file("FILE.html")? } else { &run.stdout };
        ensure!(result.contains(&expected), "at {size} it did not say {expected:?}:\n{}", run.stdout);
        Ok(run)
    };
    Ok(Score::median_of(&(0..runs).map(checked_run).collect::<Result<Vec<_>>>()?))
}

impl Input {
    /// Returns the target, or writes a project into `scratch`.
    fn prepare(self, shell: &Shell, scratch: &Path, size: usize) -> Result<Option<PathBuf>> {
        let (files, tests) = match self {
            Input::Page(name) => {
                return Ok(Some(shell.current_dir().join(format!("bench/sizes/{name}.html?{size}"))));
            }
            Input::TestFiles => (size, 1),
            Input::TestsInOneFile => (1, size),
        };
        let suite = shell.read_file("bench/sizes/toast.test.js")?.replace("SIZE", &tests.to_string());
        for file in 0..files {
            shell.write_file(scratch.join(format!("toast-{file}.test.js")), &suite)?;
        }
        let config = "export default { test: { environment: 'jsdom' } };";
        shell.write_file(scratch.join("vitest.config.js"), config)?;
        Ok(None)
    }
}
