//! `performance` and its timeline. <https://w3c.github.io/hr-time/>

mod entry;
mod long_tasks;
mod timeline;
mod user_timing;

use std::time::Duration;

use engine::{Interface, IntoJs, Members, Obj, This, Value, interface, native};
use event_loop::Time;
pub use long_tasks::report_if_long;

use crate::{
    agent::agent,
    dom::events::{EVENT_TARGET, EventTarget},
    html::GlobalScope,
};

pub const EXPOSED: &[&Interface] = &[
    &PERFORMANCE,
    &entry::PERFORMANCE_ENTRY,
    &timeline::ENTRY_LIST,
    &timeline::PERFORMANCE_OBSERVER,
    &user_timing::PERFORMANCE_MARK,
    &user_timing::PERFORMANCE_MEASURE,
];
pub const EXPOSED_IN_WINDOWS: &[&Interface] = &[&long_tasks::ATTRIBUTION, &long_tasks::LONG_TASK];

/// Milliseconds, to the tenth that Chromium gives a page that is not isolated. <https://w3c.github.io/hr-time/#dfn-coarsen-time>
pub fn coarsen(duration: Duration) -> f64 {
    (duration.as_micros() as u64 / 100) as f64 / 10.0
}

/// <https://w3c.github.io/hr-time/#dfn-relative-high-resolution-time>
pub fn relative_time(global: &GlobalScope, time: Time) -> f64 {
    coarsen(agent().as_shown(time - global.time_origin))
}

pub struct Performance {
    target: EventTarget,
    pub global: Obj<GlobalScope>,
}

native!(Performance: PERFORMANCE, base target, trace { global });

impl Performance {
    fn time_origin(&self) -> f64 {
        agent().tab.job.date_ms as f64 + coarsen(self.global.time_origin - Time::default())
    }
}

interface!(PERFORMANCE: "Performance" extends EVENT_TARGET, |members| {
    members.method("now", |this: This<Performance>| relative_time(&this.global, agent().read_clock()));
    members.getter("timeOrigin", |this: This<Performance>| this.time_origin());
    user_timing::define(members);
    members.method("toJSON", |this: This<Performance>| Value::from_entries([("timeOrigin", this.time_origin().into_js())]));
});

pub fn define(members: &mut Members) {
    members.replaceable("performance", |this: This<GlobalScope>| {
        this.same_object("performance", || {
            Obj::new(Performance { target: EventTarget::default(), global: this.0.clone() })
        })
    });
}
