//! What a run has to say.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Picture, Snapshot, testing::TestReport, trace};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Report {
    Console(ConsoleLine),
    Diagnostic(Box<Diagnostic>),
    Trace(trace::Batch),
    Snapshot(Snapshot),
    Picture(Picture),
    Test(Box<TestReport>),
    /// The last report of a run.
    Finished {
        page_time_ms: f64,
        /// Units of work on the first thread, which tell what a rerun costs.
        work: u64,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConsoleLine {
    pub level: Level,
    pub text: String,
    pub time_ms: f64,
    /// Its place in the trace, if there is one.
    pub mark: trace::Mark,
    /// Counts from 1, if there are several.
    pub tab: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Log,
    Warn,
    Error,
}

/// A remark of ours, as opposed to a line that the page printed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    pub message: String,
    pub place: Option<Place>,
    /// The user's line at that place.
    pub source_line: Option<String>,
    pub stack: Vec<StackFrame>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Counts from 1, if there are several.
    pub tab: Option<usize>,
}

impl Diagnostic {
    pub fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            kind,
            message,
            place: None,
            source_line: None,
            stack: Vec::new(),
            notes: Vec::new(),
            help: None,
            tab: None,
        }
    }

    /// Roughly the bytes that it holds.
    pub fn size(&self) -> usize {
        let frames =
            self.stack.iter().map(|frame| size_of_val(frame) + frame.function.len() + frame.place.file.len());
        let texts = self.notes.iter().chain(&self.source_line).chain([&self.message]);
        size_of::<Self>() + frames.chain(texts.map(String::len)).sum::<usize>()
    }

    /// Rewrites the texts that may name a file. A message that the page wrote is left as it is.
    pub fn localize(&mut self, localize: impl Fn(&str) -> String) {
        use DiagnosticKind::{FailedAssertion, UncaughtError, UnhandledRejection};
        let is_ours = !matches!(self.kind, UncaughtError | UnhandledRejection | FailedAssertion);
        let places = self.place.iter_mut().chain(self.stack.iter_mut().map(|frame| &mut frame.place));
        let texts = places.map(|place| &mut place.file).chain(&mut self.notes);
        texts.chain(is_ours.then_some(&mut self.message)).for_each(|text| *text = localize(text));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticKind {
    UncaughtError,
    UnhandledRejection,
    FailedAssertion,
    /// An action could not be performed.
    FailedAction,
    /// The target, or a script that it needs, could not be loaded.
    FailedLoad,
    /// Something given on the command line cannot be used.
    BadInput,
    /// A limit was hit, or the renderer died.
    Limit,
    Warning,
    Note,
}

/// A place in the user's own text. Lines and columns count from 1, and columns count UTF-8 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// A URL, or the path of a file that the page cannot see.
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub fn is_in_a_package(&self) -> bool {
        self.file.split('/').any(|name| name == "node_modules")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StackFrame {
    /// Empty if it has no name.
    pub function: String,
    pub place: Place,
}

impl fmt::Display for StackFrame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { function, place } = self;
        if function.is_empty() { write!(out, "at {place}") } else { write!(out, "at {function} ({place})") }
    }
}
