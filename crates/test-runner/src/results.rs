//! What came of one test file. `--json` prints these types as they are.

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

use protocol::{
    Diagnostic, DiagnosticKind, Level, Report,
    testing::{Leak, Outcome, SnapshotCounts, TestError, TestId, TestReport, TestResult},
};
use serde::Serialize;

/// A file's console lines are kept up to this size, and counted after that.
const MOST_CONSOLE_BYTES: usize = 4 << 20;
const LINE_OVERHEAD: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    Todo,
    /// It should have run, but its file ended first.
    #[default]
    NotRun,
}

#[derive(Clone, Serialize)]
pub struct Failure {
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    pub diff: Option<String>,
}

#[derive(Serialize)]
pub struct Line {
    pub level: Level,
    pub text: String,
}

#[derive(Default, Serialize)]
pub struct TestEntry {
    pub name: TestId,
    /// The names of its suites, then its own.
    pub path: Vec<String>,
    pub status: Status,
    pub errors: Vec<Failure>,
    pub retries: u32,
    /// Why it was skipped.
    pub note: Option<String>,
    pub page_time_ms: f64,
    pub console: Vec<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Exploration>,
}

/// What `--explore` did with a test that passed.
#[derive(Default, Serialize)]
pub struct Exploration {
    pub runs: u64,
    /// Runs in which our delays made a time limit run out.
    pub inconclusive: u64,
    /// There was no other order left to try.
    pub exhausted: bool,
    /// It fails without the tests before it, so there was no search.
    pub fails_alone: bool,
    pub race: Option<Race>,
}

#[derive(Serialize)]
pub struct Race {
    pub story: Vec<String>,
    pub chromium_can: bool,
    pub schedule: PathBuf,
    /// A shell command.
    pub replay: String,
}

#[derive(Default, Serialize)]
pub struct FileResult {
    /// As the user would write it.
    pub file: String,
    pub project: Option<String>,
    pub tests: Vec<TestEntry>,
    /// Those that belong to no test.
    pub errors: Vec<Failure>,
    /// Our warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// What was printed outside tests.
    pub console: Vec<Line>,
    pub console_lines_dropped: u64,
    pub leaks: Vec<Leak>,
    pub snapshots: SnapshotCounts,
    pub seconds: f64,
    #[serde(skip)]
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    positions: HashMap<TestId, usize>,
    running: BTreeSet<usize>,
    console_bytes: usize,
    is_done: bool,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, diff: None }
    }
}

impl From<TestError> for Failure {
    fn from(error: TestError) -> Self {
        Self { diagnostic: error.diagnostic(), diff: error.diff }
    }
}

impl Failure {
    /// With no colours and no code frame.
    pub fn text(&self) -> String {
        let Diagnostic { message, notes, help, stack, place, .. } = &self.diagnostic;
        let place = place.iter().filter(|_| stack.is_empty()).map(|place| format!("at {place}"));
        let parts = [message].into_iter().chain(&self.diff).chain(notes).chain(help).cloned();
        parts.chain(place).chain(stack.iter().map(ToString::to_string)).collect::<Vec<_>>().join("\n")
    }
}

impl FileResult {
    pub fn new(file: String, project: Option<String>) -> Self {
        Self { file, project, ..Self::default() }
    }

    /// With its project, if there are several.
    pub fn title(&self) -> String {
        self.project.as_ref().map_or_else(|| self.file.clone(), |name| format!("[{name}] {}", self.file))
    }

    pub fn has_failed(&self) -> bool {
        !self.errors.is_empty() || self.tests.iter().any(|test| test.status == Status::Failed)
    }

    /// Those of the file, and of the tests that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        let failed = self.tests.iter().filter(|test| test.status == Status::Failed);
        self.errors.iter().chain(failed.flat_map(|test| &test.errors))
    }

    pub fn add(&mut self, mut report: Report) {
        if let Report::Diagnostic(diagnostic) = &mut report {
            // The runner's own timers are always among what is pending, and tell the user nothing.
            diagnostic.notes.retain(|note| !note.contains(" at loopglass:"));
        }
        let running = self.progress.running.last().and_then(|&position| self.tests.get_mut(position));
        match report {
            Report::Console(line) => {
                self.progress.console_bytes += line.text.len() + LINE_OVERHEAD;
                if self.progress.console_bytes > MOST_CONSOLE_BYTES {
                    return self.console_lines_dropped += 1;
                }
                let console = running.map_or(&mut self.console, |test| &mut test.console);
                console.push(Line { level: line.level, text: line.text });
            }
            Report::Diagnostic(mut diagnostic) => match (diagnostic.kind, running) {
                (DiagnosticKind::Warning | DiagnosticKind::Note, _) => self.remarks.push(*diagnostic),
                (DiagnosticKind::Limit, Some(test)) => {
                    test.status = Status::Failed;
                    test.errors.push((*diagnostic).into());
                }
                (_, running) => {
                    diagnostic
                        .notes
                        .extend(running.map(|test| format!("this happened during: {}", test.name)));
                    self.errors.push((*diagnostic).into());
                }
            },
            Report::Test(report) => self.add_test_report(*report),
            _ => {}
        }
    }

    fn add_test_report(&mut self, report: TestReport) {
        match report {
            TestReport::Collected(tests) => {
                for test in tests {
                    self.progress.positions.insert(test.id.clone(), self.tests.len());
                    let status = if test.will_run { Status::NotRun } else { Status::Skipped };
                    self.tests.push(TestEntry {
                        name: test.id,
                        path: test.path,
                        status,
                        ..TestEntry::default()
                    });
                }
            }
            TestReport::Started { id, .. } => self.progress.running.extend(self.progress.positions.get(&id)),
            TestReport::Finished(TestResult { id, outcome, errors, retries, note, duration_ms }) => {
                let Some(&position) = self.progress.positions.get(&id) else { return };
                self.progress.running.remove(&position);
                let test = &mut self.tests[position];
                test.status = match outcome {
                    _ if test.status == Status::Failed => Status::Failed,
                    Outcome::Passed => Status::Passed,
                    Outcome::Failed => Status::Failed,
                    Outcome::Skipped => Status::Skipped,
                    Outcome::Todo => Status::Todo,
                };
                test.errors.extend(errors.into_iter().map(Into::into));
                (test.retries, test.note, test.page_time_ms) = (retries, note, duration_ms);
            }
            TestReport::SuiteFailed { path, errors } => {
                let suite = (!path.is_empty()).then(|| format!("in the suite: {}", path.join(" > ")));
                for mut failure in errors.into_iter().map(Failure::from) {
                    failure.diagnostic.notes.extend(suite.clone());
                    self.errors.push(failure);
                }
            }
            TestReport::Leak(leak) => self.leaks.push(leak),
            TestReport::Snapshots(counts) => self.snapshots = counts,
            TestReport::Write { .. } => {}
            TestReport::Done => self.progress.is_done = true,
        }
    }

    /// Call it when the run has ended, in whatever way. A file that stopped early never passes.
    pub fn close(&mut self) {
        let is_whole = self.progress.is_done && self.tests.iter().all(|test| test.status != Status::NotRun);
        if !is_whole && !self.has_failed() {
            let message = "the file stopped before its tests had ended";
            let mut diagnostic = Diagnostic::new(DiagnosticKind::FailedLoad, message);
            let running = self.progress.running.iter().map(|&position| &self.tests[position].name);
            diagnostic.notes.extend(running.map(|name| format!("this happened during: {name}")));
            self.errors.push(diagnostic.into());
        }
    }

    /// Rewrites every text that may hold a file's URL.
    pub fn localize(&mut self, localize: impl Fn(&str) -> String) {
        let failures = self.errors.iter_mut().chain(self.tests.iter_mut().flat_map(|test| &mut test.errors));
        for diagnostic in failures.map(|failure| &mut failure.diagnostic).chain(&mut self.remarks) {
            diagnostic.localize(&localize);
        }
        for place in self.leaks.iter_mut().filter_map(|leak| leak.work.place.as_mut()) {
            place.file = localize(&place.file);
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub files: u64,
    pub failed_files: u64,
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    pub todo: u64,
    pub not_run: u64,
}

impl Counts {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a FileResult>) -> Self {
        let mut counts = Self::default();
        for file in files {
            counts.files += 1;
            counts.failed_files += u64::from(file.has_failed());
            for test in &file.tests {
                *match test.status {
                    Status::Passed => &mut counts.passed,
                    Status::Failed => &mut counts.failed,
                    Status::Skipped => &mut counts.skipped,
                    Status::Todo => &mut counts.todo,
                    Status::NotRun => &mut counts.not_run,
                } += 1;
            }
        }
        counts
    }
}
