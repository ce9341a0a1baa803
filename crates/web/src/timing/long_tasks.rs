//! <https://w3c.github.io/longtasks/>

use std::time::Duration;

use engine::{IntoJs, Obj, Result, Value, interface};
use event_loop::Time;

use super::{
    entry::{Entry, EntryType, PERFORMANCE_ENTRY, define_fields},
    relative_time, timeline,
};
use crate::{
    agent::{Agent, agent},
    html::{GlobalScope, Window},
};

const THRESHOLD: Duration = Duration::from_millis(50);

const CONTAINER: [&str; 4] = ["containerType", "containerSrc", "containerId", "containerName"];

/// Called after each task of `global`, and its microtasks. <https://w3c.github.io/longtasks/#report-long-tasks>
#[inline]
pub fn report_if_long(agent: &Agent, global: &Obj<GlobalScope>, started: Time) {
    let duration = agent.now() - started;
    if duration >= THRESHOLD {
        // It fails only at the memory limit, which has then been reported.
        _ = report(global, started, duration);
    }
}

#[cold]
fn report(culprit: &Obj<GlobalScope>, started: Time, duration: Duration) -> Result<()> {
    for window in agent().globals().iter().filter(|global| global.downcast::<Window>().is_some()) {
        let _entered = window.realm.enter();
        let name = if window == culprit { "self" } else { "same-origin" }.into();
        let fields = vec![("attribution", vec![attribution()?].into_js()?.freeze()?)];
        let (start, duration) = (relative_time(window, started), duration.as_millis() as f64);
        timeline::add(
            window,
            &Entry { kind: EntryType::LongTask, name, start, duration, fields }.create(&LONG_TASK)?,
        );
    }
    Ok(())
}

fn attribution() -> Result<Obj<Entry>> {
    let fields =
        CONTAINER.into_iter().zip(["window", "", "", ""]).map(|(name, text)| Ok((name, text.into_js()?)));
    let fields = fields.collect::<Result<Vec<(_, Value)>>>()?;
    Entry { kind: EntryType::TaskAttribution, name: "unknown".into(), start: 0.0, duration: 0.0, fields }
        .create(&ATTRIBUTION)
}

interface!(pub LONG_TASK: "PerformanceLongTaskTiming" extends PERFORMANCE_ENTRY, |members| {
    define_fields(members, &["attribution"]);
});

interface!(pub ATTRIBUTION: "TaskAttributionTiming" extends PERFORMANCE_ENTRY, |members| define_fields(members, &CONTAINER));
