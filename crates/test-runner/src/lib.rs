//! The part of `loopglass test` that needs neither a renderer nor a terminal.
//!
//! [`Settings`] are what we make of Vitest's options, and say which files [`find`] gives. A [`FileResult`] gathers the
//! reports of one file's run.

mod discovery;
mod files;
mod junit;
mod results;
mod settings;
mod unsupported;

pub use discovery::{Found, find, is_selected};
pub use files::{Durations, replace_file};
pub use junit::junit;
pub use results::{Counts, Exploration, Failure, FileResult, Line, Race, Status, TestEntry};
pub use settings::{Settings, environment_of};
pub use unsupported::{Effect, Unsupported};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the option test.{name} cannot be used: {reason}")]
    Option { name: &'static str, reason: String },
    #[error("the pattern {pattern} cannot be used: {reason}")]
    Pattern { pattern: String, reason: String },
    #[error("cannot look for tests: {0}")]
    Search(#[from] walkdir::Error),
}
