//! Measures one run of a command.
//!
//! A child's peak memory starts at its parent's, and a chore that has read Cargo's metadata is larger than some of
//! the programs it measures. So each run is started by a fresh, small copy of xtask.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wait4::Wait4;
use xshell::{Shell, cmd};

#[derive(clap::Args)]
pub struct Options {
    program: OsString,
    arguments: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub time: Duration,
    /// The largest resident size of the process, or of any descendant that it waited for.
    pub peak_bytes: u64,
    pub stdout: String,
    /// How the process ended, unless it succeeded.
    pub failure: Option<String>,
}

/// Runs a program with its arguments. Its standard error passes through.
pub fn measure(shell: &Shell, command: &[OsString]) -> Result<Measurement> {
    let xtask = std::env::current_exe()?;
    Ok(serde_json::from_str(&cmd!(shell, "{xtask} measure -- {command...}").read()?)?)
}

/// The other side of [`measure`].
pub fn run(Options { program, arguments }: Options) -> Result<()> {
    let mut command = Command::new(&program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped());
    // `cargo run` fills this with build folders, which the loader would search at every start-up.
    command.env_remove("LD_LIBRARY_PATH");
    let mut stdout = Vec::new();

    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
    child.stdout.take().expect("stdout is piped").read_to_end(&mut stdout)?;
    let exit = child.wait4()?;
    let time = start.elapsed();

    let measurement = Measurement {
        time,
        peak_bytes: exit.rusage.maxrss,
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        failure: (!exit.status.success()).then(|| exit.status.to_string()),
    };
    Ok(serde_json::to_writer(io::stdout(), &measurement)?)
}

pub fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort();
    values[values.len() / 2]
}
