//! Reads a run's trace. It knows nothing of the engine.
//!
//! A [`Builder`] turns the reports of a run into a [`Graph`] of what ran and what caused it. From that come the
//! reason for each line, in [`Words`], the [`findings`], and the verdicts on order, which [`judge`] proves and then
//! tries to refute by running the page again.

mod builder;
mod findings;
mod graph;
mod verdicts;
mod words;

pub use builder::Builder;
pub use findings::{Finding, FindingKind, findings};
pub use graph::{
    Graph, Line, Moment, Point, Site, Span, SpanId, SpanKind, Task, TaskId, Test,
    processes::{Message, MessageKind, Party, Process},
};
pub use verdicts::{
    Flip, Judgement, Order, Verdict, judge,
    matching::Matching,
    probes::{Runner, chromium_can, random_departures},
};
pub use words::{Words, counted, file_name, milliseconds, reasons::Cause};
