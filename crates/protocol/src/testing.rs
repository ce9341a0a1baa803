//! Running one test file: what the page is told, and what it reports.
//!
//! The job's target is the file, as a [`Target::Script`](crate::Target::Script). A console line belongs to the test that
//! is running when it is reported. An uncaught error or rejection is a [`Diagnostic`](crate::Diagnostic) as in any run,
//! and fails the file. So does a run that ends without [`TestReport::Done`].
//!
//! These types also cross into the page's JavaScript as JSON, hence the names in camel case.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Diagnostic, DiagnosticKind, Place, StackFrame};

/// The names of a test's suites and its own, joined by ` > `. A second test of the same name ends in ` #2`.
pub type TestId = String;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestFile {
    /// Where the served folder is on disk, for the paths that tests and messages show.
    pub root: String,
    /// What `location.href` gives. By default `http://localhost:3000/`, as in Vitest.
    pub page_url: Option<Url>,
    /// The environment that the file was written for, such as `jsdom` or `node`.
    pub environment: String,
    pub setup_files: Vec<Url>,
    pub snapshot_serializers: Vec<Url>,
    /// A JSON object of Vitest's `test` options, by Vitest's names. Empty means none. See [`TestFile::OPTIONS`].
    ///
    /// Leave out what the user did not state: the page knows each version's defaults, and only a timeout that was
    /// stated counts idle waiting.
    pub options: String,
    /// Added to `process.env` and `import.meta.env`.
    pub env: BTreeMap<String, String>,
    /// A JavaScript regular expression. Tests whose full name does not match are skipped.
    pub name_pattern: Option<String>,
    /// Runs this test alone, with its hooks, and skips the others.
    pub only: Option<TestId>,
    /// Where the file's snapshots are, or would be, kept.
    pub snapshot_file: Option<Url>,
    /// The text of that file, if it exists.
    pub snapshots: Option<String>,
    pub update: SnapshotUpdate,
}

impl TestFile {
    /// The options that the page honours.
    pub const OPTIONS: &[&str] = &[
        "allowOnly",
        "chaiConfig",
        "clearMocks",
        "dangerouslyIgnoreUnhandledErrors",
        "diff",
        "expandSnapshotDiff",
        "expect",
        "fakeTimers",
        "globals",
        "hookTimeout",
        "maxConcurrency",
        "mockReset",
        "name",
        "passWithNoTests",
        "provide",
        "restoreMocks",
        "retry",
        "sequence",
        "snapshotFormat",
        "tags",
        "testTimeout",
        "unstubEnvs",
        "unstubGlobals",
    ];
}

/// Which snapshots may be written. One that is missing and may not be written fails its test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SnapshotUpdate {
    #[default]
    None,
    New,
    All,
}

/// The trace so far is sent before each of these, so the tasks of a test are those between its two reports.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TestReport {
    /// Once, in the file's order, before any test starts. Each of them gets one [`TestReport::Finished`].
    Collected(Vec<Test>),
    /// Before its `beforeEach` hooks. Only `concurrent` tests overlap, and a test that is skipped may not start.
    Started {
        id: TestId,
        #[serde(default)]
        time_ms: f64,
    },
    Finished(TestResult),
    /// A failure outside any test: the file did not load, or a suite's body, `beforeAll` or `afterAll` threw.
    SuiteFailed {
        /// Empty for the file itself.
        path: Vec<String>,
        errors: Vec<TestError>,
    },
    Leak(Leak),
    /// The new text of a snapshot file, of a `toMatchFileSnapshot` file, or of a source file with inline snapshots.
    /// With no text, the file is to be removed. It comes only as [`TestFile::update`] allows.
    Write {
        file: Url,
        text: Option<String>,
    },
    Snapshots(SnapshotCounts),
    /// The file ran to its end.
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub id: TestId,
    /// The names of its suites, then its own.
    pub path: Vec<String>,
    /// It is neither skipped, to do nor filtered out.
    pub will_run: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    pub id: TestId,
    pub outcome: Outcome,
    /// A test that passed on a retry keeps those of its earlier tries.
    pub errors: Vec<TestError>,
    pub retries: u32,
    /// Why it was skipped, if it said.
    pub note: Option<String>,
    /// The page time that it took, with its hooks.
    pub duration_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    Todo,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TestError {
    /// Such as `AssertionError`.
    pub name: String,
    pub message: String,
    /// Innermost first, without the frames of Vitest and of our own code. Files are URLs.
    pub stack: Vec<StackFrame>,
    /// Vitest's diff, without colours.
    pub diff: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// Set if, and only if, the test or a hook ran out of time.
    pub timeout: Option<Timeout>,
    pub cause: Option<Box<TestError>>,
}

impl TestError {
    /// All but the diff. Its place is the innermost line of the user's own.
    pub fn diagnostic(&self) -> Diagnostic {
        let awaiting = self.timeout.iter().flat_map(|timeout| &timeout.awaiting);
        let place =
            awaiting.chain(&self.stack).map(|frame| &frame.place).find(|place| !place.is_in_a_package());
        let causes = std::iter::successors(self.cause.as_deref(), |error| error.cause.as_deref());
        let causes = causes.map(|cause| format!("caused by {}", cause.headline()));
        Diagnostic {
            place: place.or(self.stack.first().map(|frame| &frame.place)).cloned(),
            stack: self.stack.clone(),
            notes: self.timeout.iter().flat_map(Timeout::sentences).chain(causes).collect(),
            ..Diagnostic::new(DiagnosticKind::FailedAssertion, self.headline())
        }
    }

    fn headline(&self) -> String {
        if self.name.is_empty() { self.message.clone() } else { format!("{}: {}", self.name, self.message) }
    }
}

impl TestReport {
    /// The failures that it reports, for the commands that know nothing of tests.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let errors = match self {
            Self::Finished(TestResult { outcome: Outcome::Failed, errors, .. })
            | Self::SuiteFailed { errors, .. } => &errors[..],
            _ => &[],
        };
        errors.iter().map(TestError::diagnostic)
    }
}

impl Timeout {
    fn sentences(&self) -> impl Iterator<Item = String> {
        let awaiting = self.awaiting.iter().map(|frame| format!("it was waiting {frame}"));
        let pending = self.pending.iter().map(|work| format!("pending: {work}"));
        awaiting.chain(pending).chain(self.notes.clone())
    }
}

impl fmt::Display for Work {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let times = if self.count > 1 { format!(" ({} times)", self.count) } else { String::new() };
        let from = self.place.as_ref().map(|place| format!(" from {place}"));
        write!(out, "{}{times}{}", self.label, from.unwrap_or_default())
    }
}

/// How things stood when time ran out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Timeout {
    /// The `await`s in the user's code that had not resumed, innermost first.
    pub awaiting: Vec<StackFrame>,
    pub pending: Vec<Work>,
    /// Sentences, such as that fake timers were on and nothing advanced them.
    pub notes: Vec<String>,
}

/// Tasks of one kind that were asked for at one place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    /// Such as `setInterval 100 ms` or `fetch /api/user`.
    pub label: String,
    /// The innermost line of the user's own code that led to it.
    pub place: Option<Place>,
    pub count: u32,
}

/// Work that a test started and that outlived it and its hooks. It fails nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Leak {
    pub from: TestId,
    /// The test that was about to start while the work was still pending.
    pub into: TestId,
    pub work: Work,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SnapshotCounts {
    pub matched: u32,
    pub unmatched: u32,
    pub added: u32,
    pub updated: u32,
    /// The keys that no test used. [`SnapshotUpdate::All`] has removed them.
    pub obsolete: Vec<String>,
}
