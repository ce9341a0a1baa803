//! `loopglass test`. The tests that are ignored need `npm ci`, and `.ci/run` runs them.

mod config;
mod page;
mod races;
mod reports;
mod snapshots;
mod watch;

use std::{fs, os::unix::fs::symlink};

use serde_json::Value;

use crate::support::{Folder, Outcome, repository};

const CONFIG: &str = "export default { test: { environment: 'jsdom', globals: true } }";
const PASSES: &str = "test('passes', () => expect(1).toBe(1))";

/// With Vitest installed, and a config unless it has one.
fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[&[("vitest.config.js", CONFIG)], files].concat());
    let packages = fs::canonicalize(repository().join("node_modules")).expect("run `npm ci` first");
    symlink(packages, folder.0.path().join("node_modules")).unwrap();
    folder
}

/// A line for each test of a JSON report, such as `a.test.js passes: passed`.
fn statuses(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let lines = report["files"].as_array().unwrap().iter().flat_map(|file| {
        let tests = file["tests"].as_array().unwrap().iter();
        tests.map(move |test| {
            format!("{} {}: {}", text(&file["file"]), text(&test["name"]), text(&test["status"]))
        })
    });
    lines.collect()
}

/// On standard output, however it is wrapped.
#[track_caller]
fn shows(outcome: &Outcome, parts: &[&str]) {
    let flat = outcome.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(flat.contains(part), "no {part:?} in:\n{}{}", outcome.stdout, outcome.stderr);
    }
}
