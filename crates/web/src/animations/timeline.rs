//! <https://drafts.csswg.org/web-animations-1/#document-timelines>

use std::{cell::Cell, time::Duration};

use engine::{Dictionary, New, Obj, Result, This, interface, native};
use event_loop::{TaskId, Time, last_vsync};

use super::timing::Finite;
use crate::{agent::agent, dom::nodes::Node, html::GlobalScope, timing::coarsen};

/// Some thirty years: no frame is planned for later.
const HORIZON_MS: f64 = 1e12;

#[derive(Default)]
struct Clock(Cell<(Option<TaskId>, Time)>);

/// The time of all timelines. As in Chromium, it is that of the display's latest refresh, and stands still in a task.
pub fn clock() -> Time {
    let agent = agent();
    let (clock, task) = (agent.state::<Clock>(), agent.event_loop().running_task());
    if task.is_none() || clock.0.get().0 != task {
        set_clock(last_vsync(agent.now()));
    }
    clock.0.get().1
}

/// What [`clock`] would say, without stopping it: the trace may look, and must change nothing.
pub fn peek_at_clock() -> Time {
    let agent = agent();
    let (task, time) = agent.state::<Clock>().0.get();
    if task.is_some() && task == agent.event_loop().running_task() { time } else { last_vsync(agent.now()) }
}

pub fn set_clock(time: Time) {
    let agent = agent();
    let task = agent.event_loop().running_task();
    agent.state::<Clock>().0.set((task, time));
}

/// How much faster than its timers the page is told that time passes.
pub fn shown_speed() -> f64 {
    agent().as_shown(Duration::from_secs(1)).as_secs_f64()
}

pub struct Timeline {
    /// `None` if its document has no window, and so it has no time.
    window: Option<Obj<GlobalScope>>,
    origin: f64,
}

native!(Timeline: DOCUMENT_TIMELINE, trace { window });

impl Timeline {
    /// `document.timeline`
    pub fn of(node: &Node) -> Result<Obj<Self>> {
        let document = node.document()?;
        document.same_object("timeline", || Obj::new(Self { window: document.window(), origin: 0.0 }))?.to()
    }

    pub fn time_at(&self, clock: Time) -> Option<f64> {
        let window = self.window.as_ref().filter(|window| !window.is_discarded.get())?;
        Some(coarsen(clock - window.time_origin) - self.origin)
    }

    /// When it will have reached this time. It moves in tenths of a millisecond.
    pub fn moment_of(&self, time: f64) -> Option<Time> {
        let elapsed =
            Some(((time + self.origin) * 10.0).ceil() / 10.0).filter(|&elapsed| elapsed < HORIZON_MS)?;
        Some(self.window.as_ref()?.time_origin + Duration::from_secs_f64(elapsed.max(0.0) / 1e3))
    }
}

interface!(pub ANIMATION_TIMELINE: "AnimationTimeline", |members| {
    members.getter("currentTime", |this: This<Timeline>| this.time_at(clock()).map(|time| time * shown_speed()));
    members.getter("duration", |_: This<Timeline>| None::<f64>);
});

interface!(pub DOCUMENT_TIMELINE: "DocumentTimeline" extends ANIMATION_TIMELINE, |members| {
    members.constructor(|new: New<Timeline>, options: Dictionary| {
        let origin = options.get("originTime")?.map_or(0.0, |Finite(origin)| origin);
        new.create(Timeline { window: Some(GlobalScope::current()), origin })
    });
});
