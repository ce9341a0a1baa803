//! What [`Level::Calls`](protocol::trace::Level::Calls) adds to a trace.

use std::time::Duration;

use engine::{Key, Site, Value};
use event_loop::Time;
use protocol::trace::{Detail, Event, PageNode, SiteId};
use rustc_hash::FxHashSet;

use super::{ACTIVITY, Activity, Recorder, outline, when};
use crate::{
    agent::{Origin, agent},
    html::scripting::{bundler::INTEROP, text_of},
    testing::{self, Owner},
};

/// For one thread. It keeps an endless loop of calls from filling the memory.
const MOST_EVENTS: usize = 2_500_000;
const BUSY_INTERVAL: Duration = Duration::from_millis(5);
/// Nothing tells us that the page has changed, so we look. These ration the looks, in nodes visited.
const FIRST_ALLOWANCE: usize = 500_000;
const ALLOWANCE_PER_CALL: usize = 1;
const ALLOWANCE_PER_TASK: usize = 200;

#[derive(Default)]
pub(super) struct Calls {
    pub events_sent: usize,
    pub is_cut: bool,
    sources: FxHashSet<String>,
    last_busy: Time,
    outline: Vec<PageNode>,
    nodes_allowed: usize,
    nodes_visited: usize,
}

impl Recorder {
    fn detail(&mut self, detail: Detail) {
        self.emit(Event::Detail(detail));
    }

    /// Whether it is in a module of ours that stands between an importer and CommonJS.
    fn is_glue(&self, site: SiteId) -> bool {
        self.sites.place(site).is_some_and(|place| place.file.starts_with(INTEROP))
    }

    /// The run goes on at full speed, with its departures.
    pub(super) fn cut_if_too_long(&mut self, time: Time) {
        if ACTIVITY.get() == Activity::Detailing && self.calls.events_sent > MOST_EVENTS {
            self.events.push((time, Event::Detail(Detail::Cut)));
            self.calls.is_cut = true;
            ACTIVITY.set(Activity::Naming);
        }
    }

    pub(super) fn send_source(&mut self, url: &str) {
        if ACTIVITY.get() == Activity::Detailing
            && self.calls.sources.insert(url.into())
            && let Some(text) = text_of(url)
        {
            self.detail(Detail::Source((url.into(), text).into()));
        }
    }

    pub(super) fn note_busy(&mut self, site: SiteId) {
        if ACTIVITY.get() == Activity::Detailing && agent().now() - self.calls.last_busy >= BUSY_INTERVAL {
            self.calls.last_busy = agent().now();
            self.detail(Detail::Busy { site });
        }
    }

    pub(super) fn look_after_task(&mut self) {
        self.look(ALLOWANCE_PER_TASK);
    }

    fn look(&mut self, allowance: usize) {
        self.calls.nodes_allowed += allowance;
        if self.calls.nodes_visited < FIRST_ALLOWANCE + self.calls.nodes_allowed {
            self.outline_page();
        }
    }

    pub(super) fn outline_page(&mut self) {
        let (outline, visited) = engine::uncharged(outline::take);
        self.calls.nodes_visited += visited;
        if let Some(change) = outline::compare(&self.calls.outline, &outline) {
            self.calls.outline = outline;
            self.detail(Detail::Page(change.into()));
        }
    }
}

/// Call it only where script could run, since it reads the tree.
#[inline]
pub fn look_at_page() {
    when(Activity::Detailing, |recorder| recorder.look(ALLOWANCE_PER_CALL));
}

/// In a test, the calls of Vitest and of other packages would bury the user's own.
fn is_shown(site: &Site) -> bool {
    ACTIVITY.get() == Activity::Detailing && (!testing::is_on() || Owner::of(site) == Some(Owner::User))
}

pub(super) fn entered(function: &Value, site: &Site) {
    if !is_shown(site) {
        return;
    }
    look_at_page();
    let name = function.peek(&Key::literal("name")).ok().flatten().filter(Value::is_string);
    let name = name.and_then(|name| name.to_text().ok()).unwrap_or_default();
    when(Activity::Detailing, |recorder| {
        let caller = recorder.site(&Site::stack().nth(1).unwrap_or_default());
        let caller = if recorder.is_glue(caller) { 0 } else { caller };
        let (name, site) = (recorder.name(&name), recorder.site(site));
        if !recorder.is_glue(site) {
            recorder.detail(Detail::Entered { name, site, caller });
        }
    });
}

pub(super) fn left(site: &Site) {
    if !is_shown(site) {
        return;
    }
    look_at_page();
    when(Activity::Detailing, |recorder| {
        let site = recorder.site(site);
        if !recorder.is_glue(site) {
            recorder.detail(Detail::Left { site });
        }
    });
}

/// The callback waits for this type of event or, without one, for the next frame.
#[inline]
pub fn callback_kept(origin: &Origin, event_type: Option<&Key>) {
    when(Activity::Detailing, |recorder| {
        let event = event_type.map(|key| recorder.name(&key.to_text().unwrap_or_default()));
        let site = recorder.site(&origin.site);
        recorder.detail(Detail::Kept { callback: origin.mark, event, site });
    });
}

#[inline]
pub fn callback_dropped(origin: &Origin) {
    when(Activity::Detailing, |recorder| recorder.detail(Detail::Dropped { callback: origin.mark }));
}

/// Runs script of our own making, which is not to be seen on the stack.
pub fn without_calls<R>(body: impl FnOnce() -> R) -> R {
    if ACTIVITY.get() != Activity::Detailing {
        return body();
    }
    ACTIVITY.set(Activity::Tracing);
    let result = body();
    ACTIVITY.set(Activity::Detailing);
    result
}
