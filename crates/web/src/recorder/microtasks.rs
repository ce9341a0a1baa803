//! What the engine tells of promises and its microtask queue.

use std::rc::Rc;

use engine::{Observer, ReactionKind, Site};
use protocol::trace::{Event, Mark, MarkKind, MicrotaskKind};

use super::with_recorder;

struct Microtasks;

pub(super) fn observe() {
    engine::observe(Some(Rc::new(Microtasks)), false);
}

impl Observer for Microtasks {
    fn reaction_registered(&self, kind: ReactionKind, site: Site) -> u64 {
        let kind = if kind == ReactionKind::Then { MarkKind::Then } else { MarkKind::Await };
        with_recorder(|recorder| recorder.mark(kind, &site).index.into())
    }

    fn microtask_queued(&self, kind: engine::MicrotaskKind, tag: u64, site: Site) {
        let kind = match kind {
            engine::MicrotaskKind::Reaction => MicrotaskKind::Reaction,
            engine::MicrotaskKind::Thenable => MicrotaskKind::Thenable,
            engine::MicrotaskKind::Callback => MicrotaskKind::Callback,
            engine::MicrotaskKind::Other => MicrotaskKind::Other,
        };
        with_recorder(|recorder| {
            let (registered, site) =
                (Mark { thread: recorder.thread, index: tag as u32 }, recorder.site(&site));
            recorder.emit(Event::MicrotaskQueued { kind, registered, site });
        });
    }
}
