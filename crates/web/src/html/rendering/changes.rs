//! Frames for changes to the page.
//!
//! A browser renders after every change. Here a change asks for a frame only while something in the page could tell,
//! such as an observer. Each frame ends the watch, and whatever is still interested renews it.

use std::cell::Cell;

use engine::Site;
use protocol::trace::{Mark, MarkKind};

use super::request_frame;
use crate::{agent::agent, layout, recorder};

thread_local! {
    /// Keeps the checks cheap, as every task and every change to the tree makes one.
    static MAY_BE_WATCHING: Cell<bool> = const { Cell::new(false) };
}

/// What has happened since something was last measured.
#[derive(Clone, Copy, Default)]
enum Cause {
    #[default]
    Nothing,
    /// No script has changed anything, but the browser has, as when it moves `:hover`. With several turns, it has no mark.
    Browser(u64, Mark),
    /// Scripts or the user's scrolling and resizing did it all in this turn, beginning at the mark.
    Sole(u64, Mark),
    Several,
}

/// What a change can affect.
#[derive(Clone, Copy)]
pub enum Measure {
    Sizes,
    Positions,
}

#[derive(Default)]
struct Changes {
    is_watching: Cell<bool>,
    revision: Cell<u64>,
    /// Counts tasks, and the callbacks of frames.
    turn: Cell<u64>,
    /// The running frame has yet to lay out the page.
    is_before_layout: Cell<bool>,
    causes: [Cell<Cause>; 2],
}

impl Changes {
    fn note(&self, measures: &[Measure], is_of_the_view: bool) {
        let turn = self.turn.get();
        let is_deliberate = is_of_the_view || agent().script_depth.get() > 0;
        for &measure in measures {
            self.causes[measure as usize].update(|cause| match cause {
                Cause::Nothing | Cause::Browser(..) if is_deliberate => Cause::Sole(turn, mark()),
                Cause::Browser(earlier, _) | Cause::Sole(earlier, _) if earlier == turn => cause,
                Cause::Nothing => Cause::Browser(turn, mark()),
                Cause::Browser(..) => Cause::Browser(turn, Mark::default()),
                Cause::Sole(..) if !is_deliberate => cause,
                _ => Cause::Several,
            });
        }
        request_layout();
    }
}

/// This moment, as the cause of a later step of a frame.
pub fn mark() -> Mark {
    recorder::mark(MarkKind::Request, &Site::here())
}

/// Until the next frame's layout, any change asks for a frame.
pub fn watch_for_changes() {
    let changes = agent().state::<Changes>();
    if !changes.is_watching.replace(true) {
        changes.revision.set(layout::revision());
        MAY_BE_WATCHING.set(true);
    }
}

pub fn is_watching() -> bool {
    agent().state::<Changes>().is_watching.get()
}

/// Asks for a frame, unless the running one will still lay out the page.
pub fn request_layout() {
    if !agent().state::<Changes>().is_before_layout.get() {
        request_frame();
    }
}

/// The tree or a style sheet has been touched.
#[inline]
pub fn page_may_have_changed() {
    if MAY_BE_WATCHING.get() {
        let (changes, revision) = (agent().state::<Changes>(), layout::revision());
        if changes.is_watching.get() && changes.revision.replace(revision) != revision {
            changes.note(&[Measure::Sizes, Measure::Positions], false);
        }
    }
}

pub fn page_has_scrolled() {
    watch_for_changes();
    agent().state::<Changes>().note(&[Measure::Positions], true);
}

pub fn viewport_has_changed() {
    agent().state::<Changes>().note(&[Measure::Sizes, Measure::Positions], true);
}

pub(super) fn animations_are_moving() {
    agent().state::<Changes>().causes.iter().for_each(|cause| cause.set(Cause::Several));
    request_frame();
}

/// A task or a callback has ended, so what follows has another cause.
#[inline]
pub fn end_turn() {
    page_may_have_changed();
    if MAY_BE_WATCHING.get() {
        agent().state::<Changes>().turn.update(|turn| turn + 1);
    }
}

/// `None` if nothing has changed since the last call. If several turns have changed things, any might be the one that
/// matters, so the mark is none.
pub fn take_cause(measure: Measure) -> Option<Mark> {
    match agent().state::<Changes>().causes[measure as usize].take() {
        Cause::Nothing => None,
        Cause::Browser(_, mark) | Cause::Sole(_, mark) => Some(mark),
        Cause::Several => Some(Mark::default()),
    }
}

/// Runs the steps of a frame whose changes its own layout will see.
pub(super) fn before_layout<R>(steps: impl FnOnce() -> R) -> R {
    let changes = agent().state::<Changes>();
    changes.is_before_layout.set(true);
    let result = steps();
    changes.is_before_layout.set(false);
    changes.is_watching.set(false);
    MAY_BE_WATCHING.set(false);
    result
}
