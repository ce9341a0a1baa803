//! `cargo xtask fuzz`: random calls of the web APIs, and random markup, style and images. See `tests/fuzz/README.md`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use walkdir::WalkDir;
use xshell::cmd;

use crate::workspace::{Profile, Workspace};

/// What loopglass, Rust or a sanitizer says when the fault is ours.
/// A corrupt font may cost its text, but nothing else may make the rasterizer fail.
const SIGNS: [&str; 7] = [
    "panicked at",
    "AddressSanitizer",
    "Assertion `",
    "the renderer died",
    "was stuck inside",
    "pictures lack all",
    "pictures lack everything",
];

/// Renderers never free what they end with, and they check each allocation themselves.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:allocator_may_return_null=1";

const API: &str = "tests/fuzz/api.html";
const RENDERING: &str = "tests/fuzz/rendering.html";
const PAINTING: &str = "run tests/fuzz/painting.html --root tests --screenshot OUT.png";

#[derive(clap::Args)]
pub struct Options {
    /// For how many minutes
    #[arg(long, default_value = "1")]
    minutes: f64,
    /// The first seed. Each page is run once with each
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Test this executable instead of building the debug binary
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Build the engine under AddressSanitizer, and run the order cases first
    #[arg(long)]
    sanitize: bool,
}

struct Fuzzer {
    workspace: Workspace,
    binary: PathBuf,
    runs: u32,
    crashes: BTreeMap<String, u32>,
}

/// The command line for a seed, with `OUT` for the stem of the files that it writes.
fn plan(page: &str, seed: u64) -> String {
    let command = match seed % 32 {
        0 | 8 | 16 | 24 => format!("run {page} --trace OUT.pftrace"),
        4 => format!("run {page} {page}?short --trace OUT.pftrace"),
        12 | 28 => format!("why {page}?short --reruns 2 --messages"),
        // It takes as long as all the other runs in 32 seeds.
        20 if seed % 128 == 20 => format!("view {page}?short --out OUT.html"),
        _ => format!("run {page} --screenshot OUT.png"),
    };
    format!("{command} --seed {seed} --date 2027-01-01 --until 1s")
}

impl Fuzzer {
    /// Notes a crash. Returns the standard output.
    fn run(&mut self, line: &str) -> Result<String> {
        let (binary, out) =
            (&self.binary, self.workspace.target.join(format!("fuzz-{}", std::process::id())));
        self.workspace.shell.create_dir(&out)?;
        let stem = out.join("out").display().to_string();
        let arguments = line.split(' ').map(|argument| argument.replace("OUT", &stem));
        let run = cmd!(self.workspace.shell, "timeout 300 {binary} {arguments...}").quiet().ignore_status();
        let output = run.envs([("RUST_BACKTRACE", "0"), ("ASAN_OPTIONS", SANITIZER_OPTIONS)]).output()?;
        self.workspace.shell.remove_path(out)?;
        let [stderr, stdout] = [&output.stderr, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes));
        let lines = || stderr.lines().chain(stdout.lines());
        let sign =
            SIGNS.iter().find_map(|sign| lines().find_map(|line| Some(line[line.find(sign)?..].to_owned())));
        let ending = (!matches!(output.status.code(), Some(0 | 1 | 3))).then(|| output.status.to_string());
        if let Some(crash) = sign.or(ending) {
            let count = self.crashes.entry(crash.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count <= 2 {
                println!("{line}\n    {crash}");
            }
        }
        self.runs += 1;
        Ok(stdout.into_owned())
    }

    fn run_order_cases(&mut self) -> Result<()> {
        let root = self.workspace.root.clone();
        for entry in WalkDir::new(root.join("tests/order/cases")).sort_by_file_name() {
            let path = entry?.path().strip_prefix(&root)?.to_owned();
            let beside =
                |extension| Some(path.with_extension(extension)).filter(|path| root.join(path).exists());
            if path.extension().is_some_and(|it| it == "js" || it == "html") && beside("expected").is_some() {
                let actions = beside("actions").map(|file| format!(" --actions {}", file.display()));
                self.run(&format!("run {}{}", path.display(), actions.unwrap_or_default()))?;
            }
        }
        Ok(())
    }
}

/// The words of the lines that start with `label`.
fn listed<'a>(output: &'a str, label: &'a str) -> impl Iterator<Item = String> + 'a {
    output
        .lines()
        .filter_map(move |line| line.strip_prefix(label))
        .flat_map(str::split_whitespace)
        .map(Into::into)
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let binary = match options.binary {
        None if options.sanitize => workspace.sanitized_binary()?,
        given => workspace.binary(given.as_deref(), Profile::Debug)?,
    };
    let mut fuzzer = Fuzzer { workspace, binary, runs: 0, crashes: BTreeMap::new() };
    if options.sanitize {
        fuzzer.run_order_cases()?;
    }
    let mut unreached: BTreeSet<_> =
        listed(&fuzzer.run(&format!("run {API}?members"))?, "members ").collect();
    let (members, mut whole_runs, mut early_ends) = (unreached.len(), 0, 0);
    let (started, length) = (Instant::now(), Duration::try_from_secs_f64(options.minutes * 60.0)?);
    let mut next = options.seed;
    while started.elapsed() < length {
        fuzzer.run(&plan(RENDERING, next))?;
        fuzzer.run(&format!("{PAINTING} --seed {next}"))?;
        let line = plan(API, next);
        let output = fuzzer.run(&line)?;
        listed(&output, "reached ").for_each(|member| _ = unreached.remove(&member));
        if !line.contains("?short") {
            whole_runs += 1;
            early_ends += u32::from(!output.lines().any(|line| line == "finished"));
        }
        next += 1;
    }
    let Fuzzer { runs, crashes, .. } = fuzzer;
    println!("{} of {members} members were called and did not throw", members - unreached.len());
    if unreached.len() < 100 {
        println!("not these: {}", Vec::from_iter(unreached).join(" "));
    }
    println!("{early_ends} of {whole_runs} runs of {API} ended before their last round");
    println!(
        "{runs} runs, {} crashes of {} kinds; the next seed is {next}",
        crashes.values().sum::<u32>(),
        crashes.len()
    );
    ensure!(crashes.is_empty(), "some runs crashed");
    ensure!(members > 0 && early_ends * 2 <= whole_runs.max(10), "{API} is broken: it makes few calls");
    Ok(())
}
