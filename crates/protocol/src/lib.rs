//! What passes between the browser process and a renderer, which has no other way to reach the outside.
//!
//! The browser sends lists of [`Job`]s. The renderer answers with [`ToBrowser`] messages, and blocks on each request.

mod actions;
mod channel;
mod exchange;
mod job;
mod keyboard;
pub mod labels;
pub mod modules;
mod network;
mod rendering;
mod report;
mod snapshot;
mod steering;
pub mod tabs;
pub mod testing;
pub mod trace;
mod viewport;

pub use actions::{Action, Actions, Latency, Step, Verb};
pub use channel::{decode, encode, receive, send};
pub use exchange::{Answer, Ask, Head, Message, Part, Sender, Turn};
pub use job::{Clock, Job, Limits, Target};
pub use keyboard::Key;
pub use network::{Destination, NetworkError, Reply, Request, Response};
pub use rendering::{FontAsk, Forced, Painting, Phase, Picture, PictureKind, Rendering, Unseen};
pub use report::{ConsoleLine, Diagnostic, DiagnosticKind, Level, Place, Report, StackFrame};
use serde::{Deserialize, Serialize};
pub use snapshot::{Control, DocumentSnapshot, Snapshot, SnapshotKind};
pub use steering::{Change, Departure, Steering, TaskName};
pub use viewport::Viewport;

#[derive(Debug, Serialize, Deserialize)]
pub enum ToBrowser {
    Report(Report),
    Ask(Ask),
    Tabs(tabs::FromTab),
    /// The answer to a [`tabs::ToTab::Route`], unless the routes leave the request to the site.
    Routed(Option<Answer>),
    Query(modules::Query),
    /// See [`Embedder::keep`].
    Keep(url::Url, bytes::Bytes),
}

/// The outside, as a tab sees it. Any of the tab's threads may call it.
pub trait Embedder: Send + Sync {
    fn report(&self, report: Report);

    /// Takes no page time: the caller models the latency.
    fn ask(&self, ask: Ask) -> Answer;

    /// Only in a run with several tabs.
    fn tell_tabs(&self, _: tabs::FromTab) {}

    /// Without a folder to look in, imports are URLs and nothing else.
    fn find(&self, _query: modules::Query) -> modules::Found {
        modules::Found::Nothing
    }

    /// Offers what a [`modules::ModuleFile`] has compiled to, for later runs.
    fn keep(&self, _module: url::Url, _compiled: bytes::Bytes) {}
}
