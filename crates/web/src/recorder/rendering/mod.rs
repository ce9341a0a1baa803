//! Rendering in the trace: its phases, the reads that force a layout, and the changes that no frame showed.

mod changes;
mod unseen;

use std::{cell::Cell, hash::BuildHasher};

pub use changes::{attribute_changed, children_changed, data_changed};
use engine::Site;
use event_loop::{TaskSource, Time};
use protocol::{
    Forced, Phase, Place, Rendering,
    trace::{Event, SiteId},
};
use rustc_hash::FxBuildHasher;

use super::{Activity, CALLERS, Recorder, when};

/// How far down the stack to look for the user's own code.
const DEEPEST: usize = 16;

#[derive(Default)]
pub(super) struct Watch {
    /// Where the running task last changed the page, unless it has been laid out since.
    last_change: Option<SiteId>,
    unseen: unseen::Ledger,
}

#[derive(Clone, Copy)]
struct Blame {
    /// The innermost place in the user's own code, if there is one.
    site: SiteId,
    is_in_library: bool,
    /// Tells apart the uses of a helper function.
    callers: u64,
}

/// A bundle with no source map counts too, since nothing tells the user's part of it from the rest.
fn is_in_library(place: &Place) -> bool {
    let is_minified = place.column > 1000;
    is_minified || ["/node_modules/", ".min.", ".bundle."].iter().any(|sign| place.file.contains(sign))
}

impl Watch {
    pub fn task_started(&mut self, source: TaskSource) {
        self.last_change = None;
        self.unseen.task_started(source);
    }
}

impl Recorder {
    fn rendering(&mut self, event: Rendering) {
        self.emit(Event::Rendering(event));
    }

    /// `None` if no script is running.
    fn blame(&mut self) -> Option<Blame> {
        let stack: Vec<_> =
            Site::stack().take(DEEPEST).map(|site| self.site(&site)).filter(|&id| id != 0).collect();
        let is_own = |&&id: &&SiteId| self.sites.place(id).is_some_and(|place| !is_in_library(place));
        let (top, own) = (*stack.first()?, stack.iter().find(is_own).copied());
        let callers = FxBuildHasher.hash_one(&stack[..stack.len().min(CALLERS)]);
        Some(Blame { site: own.unwrap_or(top), is_in_library: own != Some(top), callers })
    }
}

#[inline]
fn when_finding(act: impl FnOnce(&mut Recorder)) {
    when(Activity::Tracing, |recorder| {
        if recorder.tab.job.painting.findings {
            engine::uncharged(|| act(recorder));
        }
    });
}

thread_local! {
    /// The time of a frame that is being made up for.
    static BACKDATED: Cell<Option<Time>> = const { Cell::new(None) };
    static ARE_PHASES_HIDDEN: Cell<bool> = const { Cell::new(false) };
}

fn emit(recorder: &mut Recorder, event: Rendering) {
    match BACKDATED.get() {
        Some(time) => recorder.emit_at(time, Event::Rendering(event)),
        None => recorder.rendering(event),
    }
}

/// The phases in `body` happened at `time`, since when the thread has been asleep.
pub fn backdated<R>(time: Time, body: impl FnOnce() -> R) -> R {
    BACKDATED.set(Some(time));
    let result = body();
    BACKDATED.set(None);
    result
}

pub fn without_phases<R>(body: impl FnOnce() -> R) -> R {
    let were_hidden = ARE_PHASES_HIDDEN.replace(true);
    let result = body();
    ARE_PHASES_HIDDEN.set(were_hidden);
    result
}

/// `count` says how much the phase had to work on.
#[inline]
pub fn in_phase<R>(phase: Phase, body: impl FnOnce() -> R, count: impl FnOnce(&R) -> Option<usize>) -> R {
    let is_traced = when(Activity::Tracing, |recorder| {
        let site = (recorder.tab.job.painting.phases && !ARE_PHASES_HIDDEN.get())
            .then(|| recorder.site(&Site::here()));
        site.map(|site| emit(recorder, Rendering::Phase { phase, site })).is_some()
    });
    let result = body();
    if is_traced {
        let count = count(&result).map(|count| count as u32);
        when(Activity::Tracing, |recorder| emit(recorder, Rendering::Done { count }));
    }
    result
}

/// The page asks for its style or, if `needs_layout`, also for its layout.
#[inline]
pub fn page_measures(needs_layout: bool) {
    when_finding(|recorder| {
        recorder.rendering.unseen.was_measured();
        if let Some(changed) = recorder.rendering.last_change.take_if(|_| needs_layout)
            && let Some(Blame { site: read, is_in_library, .. }) = recorder.blame()
        {
            recorder.rendering(Rendering::Forced(Forced { changed, read, is_in_library }.into()));
        }
    });
}

/// The browser has laid out the page for itself, in the middle of a task.
#[inline]
pub fn laid_out() {
    when_finding(|recorder| recorder.rendering.last_change = None);
}

/// The user now sees the page as it is.
pub fn frame_shown() {
    when_finding(|recorder| recorder.rendering.unseen.show());
}

/// See [`Rendering::Shown`].
pub fn picture_shown(picture: Option<u32>) {
    when(Activity::Tracing, |recorder| emit(recorder, Rendering::Shown { picture }));
}

pub(super) fn report_unseen() {
    when_finding(|recorder| {
        for unseen in std::mem::take(&mut recorder.rendering.unseen).finish() {
            recorder.rendering(Rendering::Unseen(unseen.into()));
        }
    });
}
