//! When the parser lets other tasks run, as in Blink's `html_document_parser.cc`.

use std::{cell::Cell, time::Duration};

use event_loop::Time;

use super::Loading;
use crate::agent::agent;

/// Chromium parses for this long at a time.
const SHORT_SLICE: Duration = Duration::from_millis(10);
/// After this many slices it takes long ones, until it meets a script.
const SHORT_SLICES: u32 = 7;
const LONG_SLICE: Duration = Duration::from_millis(500);

/// Where the parser may yield.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Point {
    /// The script's element and text are in the tree, and its end tag is next.
    BeforeScript,
    AfterScript,
    BeforeChunk,
    /// A script or sheet that the parser had to wait for is done with.
    AfterWaiting,
    /// All the markup is in the tree, and `readyState` is about to change.
    BeforeEnd,
}

#[derive(Default)]
pub(super) struct Pacing {
    slices: Cell<u32>,
    /// `None` until the parser has had a task of its own.
    slice_end: Cell<Option<Time>>,
    last_yield: Cell<Option<Point>>,
}

impl Pacing {
    /// Whether to go on in another task. A document may arrive in any chunks, so either answer is always legal.
    /// This is Chromium's: after a wait it takes a task to go on and another to end, and in the body it minds the time.
    pub fn should_yield(&self, point: Point, loading: &Loading) -> bool {
        match point {
            Point::AfterWaiting => true,
            Point::BeforeEnd if self.last_yield.get() == Some(Point::AfterWaiting) => true,
            // The end of a reply comes a task after its bytes.
            Point::BeforeEnd if self.slices.get() == 1 && loading.global.url.borrow().scheme() != "about" => {
                true
            }
            _ => self.slice_end.get().is_some_and(|end| agent().now() >= end) && loading.has_body(),
        }
    }

    /// `point` is where the parser had yielded.
    pub fn start_slice(&self, point: Point) {
        let earlier = self.slices.replace(self.slices.get() + 1);
        self.slice_end
            .set(Some(agent().now() + if earlier < SHORT_SLICES { SHORT_SLICE } else { LONG_SLICE }));
        self.last_yield.set(Some(point));
    }

    pub fn script_has_run(&self) {
        self.slice_end.update(|end| end.map(|end| end.min(agent().now() + SHORT_SLICE)));
    }
}
