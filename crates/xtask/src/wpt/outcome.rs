//! Runs one test file, and reads what `tests/wpt/overlay/resources/testharnessreport.js` printed.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::server::Server;
use super::suite::Test;

/// The harness's codes for a file and for a subtest.
const OK: u8 = 0;
const TIMEOUT: u8 = 2;
/// The exit code of `timeout` when it had to stop the command.
const STOPPED: i32 = 124;

/// The file's status and message, and each subtest's name, status and message.
type Report = (u8, String, Vec<(String, u8, String)>);

#[derive(Default)]
pub struct Outcome {
    pub passed: usize,
    pub failed: Vec<Failure>,
    /// Why the file as a whole did not end well: `[crash]`, `[timeout]` or `[error]`.
    pub fault: Option<Failure>,
}

pub struct Failure {
    /// On one line.
    pub name: String,
    message: String,
}

impl Outcome {
    pub fn of(test: &Test, binary: &Path, site: &Path, server: Option<&Server>) -> Result<Outcome> {
        // The harness gives up after 10 or 60 seconds of page time, and then still has to report.
        let (page_time, wall_time) = if test.is_long { ("65s", "180") } else { ("15s", "60") };
        let output = Command::new("timeout")
            .args(["--kill-after=5", wall_time])
            .arg(binary)
            .args(["run", "--task-limit=10s", "--until", page_time])
            .args(server.map_or_else(
                || vec!["--seed=1".into(), "--root=.".into(), test.url.clone()],
                |server| server.arguments(&test.url),
            ))
            .current_dir(site)
            .stdin(Stdio::null())
            .output()
            .context("cannot start `timeout`")?;
        let text = String::from_utf8_lossy;
        Ok(Outcome::read(output.status.code(), &text(&output.stdout), &text(&output.stderr)))
    }

    pub(super) fn read(exit_code: Option<i32>, stdout: &str, stderr: &str) -> Outcome {
        let mut reports =
            stdout.lines().filter_map(|line| serde_json::from_str(line.split_once("wpt-report ")?.1).ok());
        let lost = |name, message| Outcome { fault: Some(Failure::new(name, message)), ..Outcome::default() };
        // An uncaught error, which many tests throw on purpose, makes the exit code 1.
        let (status, message, subtests): Report = match (exit_code, reports.next()) {
            (Some(0 | 1), Some(report)) => report,
            (Some(0 | 1), None) => return lost("[error]", &format!("no report. {stderr}")),
            (Some(STOPPED), _) => return lost("[timeout]", "stopped by the wall clock"),
            _ => return lost("[crash]", stderr),
        };
        let failed = subtests.iter().filter(|(_, status, _)| *status != OK);
        let failed: Vec<_> = failed.map(|(name, _, message)| Failure::new(name, message)).collect();
        let fault = match status {
            OK => None,
            TIMEOUT => Some(Failure::new("[timeout]", stderr)),
            _ => Some(Failure::new("[error]", &message)),
        };
        Outcome { passed: subtests.len() - failed.len(), failed, fault }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.fault.iter().chain(&self.failed)
    }
}

impl Failure {
    fn new(name: &str, message: &str) -> Failure {
        let one_line = |text: &str, limit| {
            let words =
                text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join(" ").chars().take(limit).collect::<String>().trim_end().to_owned()
        };
        // wptserve gets other ports each time.
        static PORT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(localhost|127\.0\.0\.1):\d{5}").expect("a valid pattern"));
        let name = Some(one_line(&PORT.replace_all(name, "$1:PORT"), 160)).filter(|name| !name.is_empty());
        Failure { name: name.unwrap_or("[unnamed]".into()), message: one_line(message, 400) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.message)
    }
}
