//! `cargo xtask fuzz`: random calls of the web APIs, and random markup and style. See `tests/fuzz/README.md`.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::workspace::{Profile, Workspace};

/// What loopglass, Rust or a sanitizer says when the fault is ours.
const SIGNS: [&str; 5] =
    ["panicked at", "ERROR: AddressSanitizer", "Assertion `", "the renderer died", "was stuck inside"];

/// In `tests/fuzz`. They take turns.
const PAGES: [&str; 2] = ["api.html", "rendering.html"];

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
}

pub fn run(options: Options) -> Result<()> {
    let workspace = Workspace::find()?;
    let (shell, binary) = (&workspace.shell, workspace.binary(options.binary.as_deref(), Profile::Debug)?);
    let (started, length) = (Instant::now(), Duration::try_from_secs_f64(options.minutes * 60.0)?);
    let (mut runs, mut crashes) = (0, BTreeMap::<String, u32>::new());
    let plan = (options.seed..).flat_map(|seed| PAGES.map(|page| (seed, page)));
    for (seed, page) in plan.take_while(|_| started.elapsed() < length) {
        let extra = match seed % 4 {
            0 => ["--trace".into(), workspace.target.join("fuzz.pftrace")],
            _ => ["--screenshot".into(), workspace.target.join("fuzz.png")],
        };
        let seed = seed.to_string();
        let run = cmd!(
            shell,
            "timeout 120 {binary} run tests/fuzz/{page} --seed {seed} --date 2027-01-01 --until 1s {extra...}"
        );
        let output = run.env("RUST_BACKTRACE", "0").quiet().ignore_status().output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let sign = SIGNS
            .iter()
            .find_map(|sign| stderr.lines().find_map(|line| Some(line[line.find(sign)?..].to_owned())));
        let ending = (!matches!(output.status.code(), Some(0 | 1 | 3))).then(|| output.status.to_string());
        if let Some(crash) = sign.or(ending) {
            let count = crashes.entry(crash.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count <= 2 {
                println!("{page}, seed {seed}: {crash}");
            }
        }
        runs += 1;
    }
    println!("{runs} runs, {} crashes of {} kinds", crashes.values().sum::<u32>(), crashes.len());
    ensure!(crashes.is_empty(), "some runs crashed");
    Ok(())
}
