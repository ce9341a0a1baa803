//! `cargo xtask wpt`. What is run and how it is counted is described in `tests/wpt/README.md`.

mod expectations;
mod outcome;
mod score;
mod server;
mod site;
mod suite;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::workspace::{Profile, Workspace};
use expectations::Expectations;
use outcome::Outcome;
use server::Server;
use suite::Test;

const DEFAULT_FOLDERS: &[&str] = &[
    "html/webappapis/timers",
    "html/webappapis/microtask-queuing",
    "html/webappapis/animation-frames",
    "scheduler",
    "requestidlecallback",
    "dom/events",
    "dom/abort",
    "dom/nodes",
    "webmessaging",
    "custom-elements",
    "html/semantics/scripting-1",
    "dom/ranges",
    "dom/traversal",
    "shadow-dom",
    "domparsing",
    "url",
    "encoding",
    "streams",
    "FileAPI",
    "console",
    "user-timing",
    "web-locks",
    "webstorage",
    "resize-observer",
    "intersection-observer",
];

#[derive(clap::Args)]
pub struct Options {
    /// Folders or files of the suite, such as dom/events [default: the folders of the published table]
    #[arg(value_name = "DIR_OR_FILE")]
    paths: Vec<String>,
    /// A copy of the web-platform-tests [default: $LOOPGLASS_WPT, or else fetched into target/wpt]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Test this executable instead of building the debug binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Make these results the expected ones
    #[arg(long)]
    update: bool,
    /// Print every failure with its message, expected or not
    #[arg(long, short)]
    verbose: bool,
    /// How many files to run at once
    #[arg(long, short, value_name = "N", default_value = "2", value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Instead, run the files in Chromium and record how many subtests each has
    #[arg(long, conflicts_with_all = ["binary", "update", "verbose"])]
    chromium: bool,
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let Workspace { shell, root, target } = &workspace;
    let (ours, site) = (root.join("tests/wpt"), target.join("wpt-site"));
    let given = options.tests.clone().or_else(|| std::env::var_os("LOOPGLASS_WPT").map(PathBuf::from));
    let source = given.clone().unwrap_or_else(|| target.join("wpt"));
    if given.is_none() {
        cmd!(shell, "bash tests/wpt/get.sh {source}").run()?;
    }
    let paths: Vec<_> = match options.paths.as_slice() {
        [] => DEFAULT_FOLDERS.to_vec(),
        paths => paths.iter().map(|path| path.trim_matches('/')).collect(),
    };
    site::build(&source, &ours.join("overlay"), &site)?;
    let mut tests = suite::prepare(&site, &paths)?;
    tests.retain(|test| !server::is_needed_for(&test.url) || server::can_serve(&test.url));
    let needs_server = tests.iter().any(|test| server::is_needed_for(&test.url));
    let server = needs_server.then(|| Server::start(&source, &ours.join("overlay"), &site)).transpose()?;
    if options.chromium {
        let (served, plain): (Vec<_>, Vec<_>) =
            tests.iter().map(|test| test.url.as_str()).partition(|url| server::is_needed_for(url));
        let hosts = server.as_ref().map(Server::hosts).unwrap_or_default();
        for (urls, hosts) in [(plain, Vec::new()), (served, hosts)] {
            if !urls.is_empty() {
                cmd!(shell, "node tests/wpt/record.mjs {site} {hosts...}").stdin(urls.join("\n")).run()?;
            }
        }
        return Ok(());
    }

    let binary = workspace.binary(options.binary.as_deref(), Profile::Debug)?;
    let results = run_all(&tests, &binary, &site, server.as_ref(), &options)?;
    let mut expectations = Expectations::read(ours.join("expected-failures.txt"))?;
    let changes: Vec<_> =
        results.iter().filter_map(|(test, outcome)| expectations.replace(&test.url, outcome)).collect();
    if !options.update && !options.verbose {
        changes.iter().for_each(|change| println!("{change}"));
    }
    let chromium = score::read_chromium(&shell.read_file(ours.join("chromium.txt"))?)?;
    let second_host = shell.read_file(ours.join("second-host.txt"))?;
    println!("\n{}", score::table(&paths, &results, &chromium, &second_host.lines().collect()));
    if options.update {
        return expectations.write();
    }
    ensure!(
        changes.is_empty(),
        "{} files differ from the expected failures; --update accepts them",
        changes.len()
    );
    Ok(())
}

/// The results are sorted by URL.
fn run_all<'a>(
    tests: &'a [Test],
    binary: &Path,
    site: &Path,
    server: Option<&Server>,
    options: &Options,
) -> Result<Vec<(&'a Test, Outcome)>> {
    eprintln!("{} files. To run one alone: loopglass run --root {1} {1}/FILE", tests.len(), site.display());
    let (waiting, results) = (Mutex::new(tests.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no job panics").next();
    let job = || -> Result<()> {
        while let Some(test) = next() {
            let outcome =
                Outcome::of(test, binary, site, server.filter(|_| server::is_needed_for(&test.url)))?;
            if options.verbose && outcome.failures().next().is_some() {
                let failures: String = outcome.failures().map(|failure| format!("\n    {failure}")).collect();
                println!("{}{failures}", test.url);
            }
            results.lock().expect("no job panics").push((test, outcome));
        }
        Ok(())
    };
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..options.jobs).map(|_| scope.spawn(job)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no job panics"))
    })?;
    let mut results = results.into_inner().expect("no job panics");
    results.sort_by_key(|(test, _)| &test.url);
    Ok(results)
}
