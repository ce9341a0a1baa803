//! <https://xhr.spec.whatwg.org/#interface-progressevent>

use engine::{Obj, Result, interface};

use crate::dom::events::{self, EVENT, EVENT_TARGET, Event, EventTarget, event_kind};

event_kind!(pub PROGRESS_EVENT: "ProgressEvent" extends EVENT { lengthComputable: bool, loaded: f64, total: f64 });

/// Those that requests and file readers share.
pub const PROGRESS_HANDLERS: &[&str] =
    &["onloadstart", "onprogress", "onabort", "onerror", "onload", "onloadend"];

interface!(pub XHR_EVENT_TARGET: "XMLHttpRequestEventTarget" extends EVENT_TARGET, |members| {
    events::define_handlers(members, PROGRESS_HANDLERS);
    events::define_handlers(members, &["ontimeout"]);
});

interface!(pub XHR_UPLOAD: "XMLHttpRequestUpload" extends XHR_EVENT_TARGET, |_| {});

/// <https://xhr.spec.whatwg.org/#concept-event-fire-progress>
pub fn fire_progress(
    target: &Obj<EventTarget>,
    event_type: &'static str,
    loaded: usize,
    total: usize,
) -> Result<()> {
    let event = Event::trusted(&PROGRESS_EVENT, event_type).with("lengthComputable", total > 0)?;
    event.with("loaded", loaded)?.with("total", total)?.fire_at(target).map(drop)
}
