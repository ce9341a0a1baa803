//! What a test finds in its page: Vitest's API, the clock, and the reports of timeouts and leaks.

use super::{project, shows, statuses};
use crate::support::{Folder, Outcome, loopglass, repository};

fn run(arguments: &[&str]) -> Outcome {
    Outcome::of(loopglass().current_dir(repository().join("tests/vitest")).arg("test").args(arguments))
}

#[test]
#[ignore = "needs `npm ci`"]
fn each_test_ends_as_its_name_says() {
    let report = run(&["same/", "loop/", "--json"]).exits(1).json();
    let statuses = statuses(&report);
    assert!(statuses.len() > 55, "{statuses:#?}");
    for line in statuses {
        let allowed: &[_] = match () {
            () if line.contains(" fails: ") => &["failed"],
            () if line.contains(" skips: ") => &["skipped", "todo"],
            () => &["passed"],
        };
        assert!(allowed.iter().any(|status| line.ends_with(status)), "{line}");
    }
    for file in report["files"].as_array().unwrap() {
        assert_eq!(file["errors"], serde_json::json!([]), "{}", file["file"]);
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn a_timeout_says_what_was_awaited_and_pending() {
    shows(
        &run(&["loop/timeouts"]).exits(1),
        &[
            "waiting at loop/timeouts.test.js:4:3 it was waiting at loop/timeouts.test.js:11:3 \
             pending: setTimeout 60000 ms from loop/timeouts.test.js:10:3",
            "1 fake timer was waiting",
            "pending: setTimeout 50 ms from loop/timeouts.test.js:1:48 it was given more time, but its work only kept",
        ],
    );
}

#[test]
#[ignore = "needs `npm ci`"]
fn only_what_a_test_left_is_a_leak() {
    let outcome = run(&["loop/leaks", "loop/waiting"]).exits(0);
    shows(
        &outcome,
        &["leak: setInterval 10 ms from loop/leaks.test.js:6:3, started in \"leaves an interval\""],
    );
    assert_eq!(outcome.stdout.matches("leak:").count(), 1, "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("loopglass:"), "{}", outcome.stdout);
}

#[test]
#[ignore = "needs `npm ci`"]
fn what_goes_wrong_outside_a_test_fails_its_file() {
    let cases = [
        ("test('a', () => void Promise.reject(new Error('lost')))", "Uncaught (in promise) Error: lost"),
        (
            "onerror = () => {}; test('a', () => void setTimeout(() => { throw new Error('late') }))",
            "Uncaught Error: late",
        ),
        ("beforeAll(() => { throw new Error('early') }); test('a', () => {})", "Error: early"),
        ("test('a', () => {});\nawait new Promise(() => {})", "it was waiting at a.test.js:2:1"),
        ("", "No test suite found"),
    ];
    for (source, message) in cases {
        shows(&project(&[("a.test.js", source)]).loopglass("test").exits(1), &[message]);
    }
}

#[test]
#[ignore = "needs `npm ci`"]
fn no_thrown_value_or_stub_stops_the_reports() {
    let source = "
        test('lone \\ud800', () => { const error = new Error('\\ud800'); error.cause = error; throw error });
        test('big', () => { throw { count: 1n } });
        test('stubs', () => {
            for (const name of ['URL', 'TextEncoder', 'performance']) vi.stubGlobal(name, undefined);
            vi.spyOn(JSON, 'stringify').mockReturnValue('');
        });
        test('last', () => {});";
    let report = project(&[("a.test.js", source)]).loopglass("test --json").exits(1).json();
    let expected = ["lone \u{fffd}: failed", "big: failed", "stubs: passed", "last: passed"];
    assert_eq!(statuses(&report), expected.map(|line| format!("a.test.js {line}")));
}

#[test]
fn a_version_of_vitest_that_is_not_supported_is_named() {
    let manifest = r#"{ "name": "vitest", "version": "0.34.6" }"#;
    let folder = Folder::with(&[("a.test.js", ""), ("node_modules/vitest/package.json", manifest)]);
    shows(&folder.loopglass("test").exits(1), &["Vitest 0.34.6 is not supported"]);
}
