//! Marks the start and the end of each script, callback, microtask and step of a frame.

use engine::{Key, Site};
use protocol::trace::{AnimationStep, Event, FrameStep, Mark};

use super::{ACTIVITY, Activity, Recorder, record, when};
use crate::agent::Origin;

#[inline]
fn span<R>(start: impl FnOnce(&mut Recorder), body: impl FnOnce() -> R) -> R {
    when(Activity::Naming, start);
    let result = body();
    record(|| Event::Ended);
    result
}

#[inline]
pub fn in_script<R>(url: &url::Url, body: impl FnOnce() -> R) -> R {
    let start = |recorder: &mut Recorder| {
        recorder.summary.ran_script = true;
        if ACTIVITY.get() >= Activity::Tracing {
            recorder.emit(Event::ScriptStarted { url: url.to_string() });
        }
    };
    span(start, body)
}

#[inline]
pub fn in_microtask<R>(body: impl FnOnce() -> R) -> R {
    let start = |recorder: &mut Recorder| {
        recorder.summary.ran_script = true;
        if ACTIVITY.get() >= Activity::Tracing {
            recorder.emit(Event::MicrotaskStarted);
        }
    };
    span(start, body)
}

/// The frame does this for an animation, which `site` started. See [`AnimationStep`].
pub fn in_animation_step<R>(
    (animation, is_transition): (u32, bool),
    what: impl FnOnce() -> String,
    site: &Site,
    (cause, is_prompt): (Mark, bool),
    body: impl FnOnce() -> R,
) -> R {
    when(Activity::Tracing, |recorder| {
        let step = AnimationStep {
            animation,
            what: what(),
            site: recorder.site(site),
            cause,
            is_prompt,
            is_transition,
        };
        recorder.emit(Event::AnimationStep(Some(step.into())));
    });
    let result = body();
    record(|| Event::AnimationStep(None));
    result
}

/// Without a `cause`, the step's callbacks are put down to their registration alone.
pub fn in_frame_step<R>(step: FrameStep, cause: Mark, body: impl FnOnce() -> R) -> R {
    record(|| Event::FrameStep(Some((step, cause))));
    let result = body();
    record(|| Event::FrameStep(None));
    result
}

/// The next callback is a listener for this type of event.
#[inline]
pub fn dispatching(event_type: &Key) {
    when(Activity::Tracing, |recorder| {
        recorder.event = event_type.to_text().map(|text| recorder.name(&text))
    });
}

#[inline]
pub fn in_callback<R>(api: &str, origin: &Origin, body: impl FnOnce() -> R) -> R {
    let start = |recorder: &mut Recorder| {
        recorder.summary.ran_script = true;
        recorder.touch(origin.site.identity().1);
        if ACTIVITY.get() >= Activity::Tracing {
            let event = recorder.event.take();
            let (api, site) = (recorder.name(api), recorder.site(&origin.site));
            recorder.emit(Event::CallbackStarted { api, event, registered: origin.mark, site });
        }
    };
    span(start, body)
}
