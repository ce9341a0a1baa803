//! Results as JUnit XML, with a suite for each file, as Vitest has it.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{Failure, FileResult, Line, Status, TestEntry};

/// The library drops the control characters that XML cannot hold, but not these.
fn xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn failed(kind: NonSuccessKind, failures: &[Failure], more: Vec<String>) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    let message = failures.first().and_then(|failure| failure.diagnostic.message.lines().next());
    let parts: Vec<_> = failures.iter().map(Failure::text).chain(more).collect();
    status.set_message(xml(message.unwrap_or("it did not run, as its file ended first")));
    status.set_description(xml(&parts.join("\n\n")));
    status
}

fn console(lines: &[Line]) -> Option<quick_junit::XmlString> {
    (!lines.is_empty()).then(|| lines.iter().map(|line| xml(&line.text) + "\n").collect::<String>().into())
}

fn case(test: &TestEntry) -> TestCase {
    let race = test.exploration.iter().flat_map(|exploration| &exploration.race);
    let story = race.map(|race| format!("When {}.\nReplay it: {}", race.story.join(", and "), race.replay));
    let status = match test.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Skipped | Status::Todo => TestCaseStatus::skipped(),
        Status::Failed => failed(NonSuccessKind::Failure, &test.errors, story.collect()),
        Status::NotRun => failed(NonSuccessKind::Error, &[], Vec::new()),
    };
    let mut case = TestCase::new(xml(&test.name), status);
    case.time = Duration::try_from_secs_f64(test.page_time_ms / 1e3).ok();
    case.system_out = console(&test.console);
    case
}

pub fn junit(files: &[FileResult]) -> std::io::Result<String> {
    let mut report = Report::new("loopglass test");
    for file in files {
        let (title, mut suite) = (xml(&file.title()), TestSuite::new(xml(&file.title())));
        // A reader that counts cases must see a file that failed with no test failing.
        let own = (!file.errors.is_empty())
            .then(|| TestCase::new(&*title, failed(NonSuccessKind::Error, &file.errors, Vec::new())));
        for mut case in file.tests.iter().map(case).chain(own) {
            case.set_classname(&*title);
            suite.add_test_case(case);
        }
        suite.time = Duration::try_from_secs_f64(file.seconds).ok();
        suite.system_out = console(&file.console);
        report.add_test_suite(suite);
    }
    report.to_string().map_err(std::io::Error::other)
}
