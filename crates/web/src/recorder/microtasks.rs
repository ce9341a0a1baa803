//! What the engine tells of promises, its microtask queue and its calls.

use std::{cell::Cell, rc::Rc};

use engine::{Observer, ReactionKind, Site, Value};
use protocol::trace::{Event, Mark, MarkKind, MicrotaskKind};

use super::{ACTIVITY, Activity, calls, with_recorder};

/// Holds the latest reaction's tag and site, with the code that was running.
#[derive(Default)]
struct Microtasks(Cell<(u64, Site, Site)>);

pub(super) fn observe() {
    engine::observe(Some(Rc::<Microtasks>::default()), ACTIVITY.get() == Activity::Detailing);
}

impl Observer for Microtasks {
    fn reaction_registered(&self, kind: ReactionKind, site: Site) -> u64 {
        let kind = if kind == ReactionKind::Then { MarkKind::Then } else { MarkKind::Await };
        let tag = with_recorder(|recorder| recorder.mark(kind, &site).index.into());
        self.0.set((tag, site, Site::here()));
        tag
    }

    fn entered(&self, function: &Value, site: Site) {
        calls::entered(function, &site);
    }

    fn left(&self, _: &Value, site: Site) {
        calls::left(&site);
    }

    fn microtask_queued(&self, kind: engine::MicrotaskKind, tag: u64, site: Site) {
        let kind = match kind {
            engine::MicrotaskKind::Reaction => MicrotaskKind::Reaction,
            engine::MicrotaskKind::Thenable => MicrotaskKind::Thenable,
            engine::MicrotaskKind::Callback => MicrotaskKind::Callback,
            engine::MicrotaskKind::Other => MicrotaskKind::Other,
        };
        // An `await` of a settled promise queues its reaction once its own frame has left the stack.
        let (latest, its_site, running) = self.0.take();
        let site = if latest == tag && running.identity() == site.identity() { its_site } else { site };
        with_recorder(|recorder| {
            let (registered, site) =
                (Mark { thread: recorder.thread, index: tag as u32 }, recorder.site(&site));
            recorder.emit(Event::MicrotaskQueued { kind, registered, site });
        });
    }
}
