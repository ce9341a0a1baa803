//! Splits our CPU time between the engine, our Rust code and the system, with `perf`.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow, ensure};
use xshell::cmd;

use super::runtime::Runtime;
use super::{Setup, Workload};
use crate::markdown;
use crate::measure::measure;

/// A short workload is run again until it has this many samples, or [`MAX_RUNS`] runs.
const ENOUGH_SAMPLES: usize = 1_000;
const MAX_RUNS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Owner {
    Engine,
    Rust,
    System,
    Unknown,
}

const COLUMNS: [(Owner, &str); 4] = [
    (Owner::Engine, "engine"),
    (Owner::Rust, "Rust"),
    (Owner::System, "kernel and libc"),
    (Owner::Unknown, "no symbol"),
];

pub fn run(setup: &Setup, workloads: &[&Workload]) -> Result<()> {
    cmd!(setup.shell, "perf --version").read().context("--profile needs Linux's perf")?;
    let mut rows = Vec::new();
    let mut failures = Vec::new();
    for workload in workloads {
        eprintln!("{}: profiling", workload.name);
        let cells = match sample(setup, workload) {
            Ok(samples) => COLUMNS.map(|(owner, _)| share(&samples, owner)),
            Err(error) => {
                failures.push(format!("{}: {error:#}", workload.name));
                COLUMNS.map(|_| "failed".into())
            }
        };
        rows.push((workload.name, cells.into()));
    }
    println!(
        "Share of CPU samples.\n\n{}",
        markdown::table("workload", &COLUMNS.map(|(_, title)| title), rows)
    );
    ensure!(failures.is_empty(), "some profiles failed:\n{}", failures.join("\n"));
    Ok(())
}

fn share(samples: &[Owner], owner: Owner) -> String {
    let count = samples.iter().filter(|&&sample| sample == owner).count();
    format!("{:.0}%", 100.0 * count as f64 / samples.len() as f64)
}

fn sample(setup: &Setup, workload: &Workload) -> Result<Vec<Owner>> {
    let shell = &setup.shell;
    let folder = shell.create_temp_dir()?;
    let data = folder.path().join("perf.data");
    let record = "perf record --quiet --no-buildid --no-bpf-event --event cpu-clock --freq 10000 --output";
    let mut command: Vec<OsString> = record.split(' ').map(Into::into).collect();
    command.extend([data.clone().into(), "--".into()]);
    command.extend(Runtime::Loopglass.command(setup, workload));

    let binary = setup.binary.to_string_lossy();
    let mut samples = Vec::new();
    for _ in 0..MAX_RUNS {
        workload.check(&measure(shell, &command)?).map_err(|failure| anyhow!(failure))?;
        let script = cmd!(shell, "perf script --no-demangle --fields ip,sym,dso --input {data}").read()?;
        samples.extend(script.lines().map(|line| owner(line, &binary)));
        if samples.len() >= ENOUGH_SAMPLES {
            break;
        }
    }
    ensure!(!samples.is_empty(), "perf took no samples");
    Ok(samples)
}

/// Reads a line of `ADDRESS SYMBOL (FILE)`. In our binary, Rust's symbols are mangled and the engine's are not.
fn owner(line: &str, binary: &str) -> Owner {
    match line.split_whitespace().nth(1) {
        _ if !line.ends_with(&format!("({binary})")) => Owner::System,
        None | Some("[unknown]") => Owner::Unknown,
        Some(symbol) if symbol.ends_with("@plt") => Owner::System,
        Some(symbol) if symbol.starts_with("_ZN") || symbol.starts_with("_R") => Owner::Rust,
        Some(_) => Owner::Engine,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_are_sorted_by_file_and_symbol() {
        for (line, expected) in [
            ("  55d0 JS_CallInternal (/my bin/loopglass)", Owner::Engine),
            ("  55d0 _ZN4core3fmt5write17h0123E (/my bin/loopglass)", Owner::Rust),
            ("  55d0 _RNvCs1_7___rustc12___rust_alloc (/my bin/loopglass)", Owner::Rust),
            ("  55d0 [unknown] (/my bin/loopglass)", Owner::Unknown),
            ("  7f00 malloc (/lib/libc.so.6)", Owner::System),
            ("  ffff clear_page_erms ([kernel.kallsyms])", Owner::System),
        ] {
            assert_eq!(owner(line, "/my bin/loopglass"), expected, "{line}");
        }
    }
}
