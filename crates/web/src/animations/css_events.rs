//! The events of CSS transitions and animations, sent when Blink's `css_animations.cc` sends them.
//! <https://drafts.csswg.org/css-animations-2/#event-dispatch>, <https://drafts.csswg.org/css-transitions-2/#event-dispatch>

use std::cell::Cell;

use engine::{JsString, Key, Obj, Result};
use render::animation::Part;

use super::{
    animation::Animation,
    frames::{self, Animations},
    playback::{PlayState, Playback},
    timing::{Phase, Timing},
};
use crate::{
    agent::agent,
    dom::{
        events::{EVENT, Event, event_kind},
        nodes::Node,
    },
};

event_kind!(pub ANIMATION_EVENT: "AnimationEvent" extends EVENT {
    animation: Option<Obj<Animation>>,
    animationName: JsString,
    elapsedTime: f64,
    pseudoElement: JsString,
});

event_kind!(pub TRANSITION_EVENT: "TransitionEvent" extends EVENT {
    animation: Option<Obj<Animation>>,
    elapsedTime: f64,
    propertyName: JsString,
    pseudoElement: JsString,
});

#[derive(Clone, Copy)]
enum Occasion {
    Run,
    Start,
    Iteration,
    End,
    Cancel,
}

/// For each occasion: its noun, and the types of its event for an animation and for a transition.
const TYPES: [(&str, [&str; 2]); 5] = [
    ("creation", ["", "transitionrun"]),
    ("start", ["animationstart", "transitionstart"]),
    ("next iteration", ["animationiteration", ""]),
    ("end", ["animationend", "transitionend"]),
    ("cancellation", ["animationcancel", "transitioncancel"]),
];

/// <https://dom.spec.whatwg.org/#concept-event-listener-invoke>
pub const LEGACY_TYPES: [(&str, &str); 4] = [
    ("animationend", "webkitAnimationEnd"),
    ("animationiteration", "webkitAnimationIteration"),
    ("animationstart", "webkitAnimationStart"),
    ("transitionend", "webkitTransitionEnd"),
];

/// The prefixed type of an event that the browser sends.
#[inline]
pub fn legacy_type(event: &Event) -> Option<(&'static str, &'static str)> {
    let is_ours = std::ptr::eq(event.kind, &ANIMATION_EVENT) || std::ptr::eq(event.kind, &TRANSITION_EVENT);
    (is_ours && event.is_trusted.get())
        .then(|| LEGACY_TYPES.into_iter().find(|(standard, _)| event.event_type.borrow().is(standard)))?
}

/// What an animation has if CSS made it.
pub struct Css {
    pub is_transition: bool,
    /// Of the property or the keyframes.
    pub name: String,
    pub element: Obj<Node>,
    pub part: Part,
    /// A transition's style change event, or an animation's place in `animation-name`. `None` once its element has let
    /// it go. <https://drafts.csswg.org/css-animations-2/#owning-element-section>
    pub rank: Cell<Option<u64>>,
    pub follows_play_state: Cell<bool>,
    /// A frame has seen it finish.
    pub has_ended: Cell<bool>,
    /// The phase and the iteration that its events have told of.
    told: Cell<(Phase, f64)>,
}

engine::trace!(Css { element });

fn position(animation: &Animation, playback: &Playback) -> (Phase, f64) {
    let (time, rate) = (playback.time(), playback.rate);
    animation.with_timing(|timing| {
        (timing.phase(time, rate), timing.progress(time, rate).map_or(0.0, |at| at.iteration))
    })
}

impl Css {
    pub fn new(is_transition: bool, name: String, (element, part): (Obj<Node>, Part), rank: u64) -> Self {
        Self {
            is_transition,
            name,
            element,
            part,
            rank: Some(rank).into(),
            follows_play_state: true.into(),
            has_ended: false.into(),
            told: Cell::default(),
        }
    }

    pub fn is_owned(&self) -> bool {
        self.rank.get().is_some()
    }

    pub fn noun(&self) -> &'static str {
        if self.is_transition { "transition" } else { "animation" }
    }

    /// Whether there has ever been a listener for this event. If not, Chromium does not queue it.
    fn is_heard(&self, occasion: Occasion) -> bool {
        agent().style_log.heard.get() & bit(occasion as usize, self.is_transition) != 0
    }

    pub fn has_news(&self, animation: &Animation, playback: &Playback) -> bool {
        position(animation, playback) != self.told.get()
    }

    /// The animation's times at which it has an event to send, with whether anyone listens and what it is.
    pub fn occasions(
        &self,
        timing: &Timing,
        playback: &Playback,
    ) -> impl Iterator<Item = (f64, bool, &'static str)> {
        let [mut start, mut end] = timing.boundaries();
        if playback.rate < 0.0 {
            (start, end) = (end, start);
        }
        let repeats = playback.time().filter(|_| self.is_heard(Occasion::Iteration));
        let iteration = repeats.and_then(|time| timing.next_iteration(time, playback.rate));
        let times =
            [(Some(end), Occasion::End), (Some(start), Occasion::Start), (iteration, Occasion::Iteration)];
        times
            .into_iter()
            .filter_map(|(time, occasion)| Some((time?, self.is_heard(occasion), TYPES[occasion as usize].0)))
    }

    fn send(&self, animation: &Obj<Animation>, occasion: Occasion, elapsed_ms: f64) -> Result<()> {
        if !self.is_heard(occasion) {
            return Ok(());
        }
        let (noun, types) = TYPES[occasion as usize];
        let (kind, member) = if self.is_transition {
            (&TRANSITION_EVENT, "propertyName")
        } else {
            (&ANIMATION_EVENT, "animationName")
        };
        let event = Event::trusted(kind, types[usize::from(self.is_transition)])
            .with("animation", animation.clone())?
            .with(member, &self.name)?
            .with("elapsedTime", (elapsed_ms * 1e3).round() / 1e6 + 0.0)?
            .with("pseudoElement", self.part.selector())?;
        event.bubbles.set(true);
        event.cancelable.set(true);
        frames::queue_event(animation, self.element.upcast(), event, noun);
        Ok(())
    }
}

fn bit(occasion: usize, is_transition: bool) -> u16 {
    1 << (2 * occasion + usize::from(is_transition))
}

/// Queues the events for where it has got to. One that waits for its start time has none, except a new transition.
pub fn send_news(animation: &Obj<Animation>, is_new_transition: bool) -> Result<()> {
    let (Some(css), playback) = (&animation.css, animation.playback()) else { return Ok(()) };
    if !is_new_transition && playback.start.is_none() && playback.state() != PlayState::Paused {
        return Ok(());
    }
    let (phase, iteration) = position(animation, &playback);
    let (was, earlier) = css.told.replace((phase, iteration));
    let timing = animation.with_timing(Timing::clone);
    let [start, end] = timing.interval();
    if was == Phase::Idle && phase != Phase::Idle {
        css.send(animation, Occasion::Run, start)?;
    }
    let (starts, ends) = match (was, phase) {
        (Phase::Idle | Phase::Before, Phase::Active) => (Some(start), None),
        (Phase::Idle | Phase::Before, Phase::After) => (Some(start), Some(end)),
        (Phase::Active, Phase::After) => (None, Some(end)),
        (Phase::Active, Phase::Before) => (None, Some(start)),
        (Phase::After, Phase::Active) => (Some(end), None),
        (Phase::After, Phase::Before) => (Some(end), Some(start)),
        (Phase::Active, Phase::Active) if iteration != earlier => {
            let boundary = iteration + if earlier > iteration { 1.0 } else { 0.0 };
            return css.send(
                animation,
                Occasion::Iteration,
                (boundary - timing.iteration_start) * timing.duration(),
            );
        }
        _ => (None, None),
    };
    starts.map_or(Ok(()), |elapsed| css.send(animation, Occasion::Start, elapsed))?;
    ends.map_or(Ok(()), |elapsed| css.send(animation, Occasion::End, elapsed))
}

/// `time` is the animation's just before.
pub fn send_cancellation(animation: &Obj<Animation>, time: Option<f64>) -> Result<()> {
    let Some(css) =
        animation.css.as_ref().filter(|css| matches!(css.told.take().0, Phase::Before | Phase::Active))
    else {
        return Ok(());
    };
    let time = time.unwrap_or(0.0);
    let active = |timing: &Timing| (time - timing.delay).min(timing.active_duration()).max(0.0);
    css.send(
        animation,
        Occasion::Cancel,
        if css.is_transition { animation.with_timing(active) } else { time },
    )
}

pub fn listener_added(event_type: &Key) {
    let Some(text) = event_type.to_text().filter(|text| text.len() >= "animationend".len()) else { return };
    let text =
        LEGACY_TYPES.iter().find(|(_, legacy)| *legacy == text).map_or(&*text, |(standard, _)| standard);
    let Some(index) = TYPES.iter().flat_map(|(_, types)| types).position(|known| *known == text) else {
        return;
    };
    let heard = &agent().style_log.heard;
    if heard.replace(heard.get() | 1 << index) & 1 << index != 0 {
        return;
    }
    // There were no frames for the iterations so far, and they are not news.
    for animation in Animations::get().ticking().iter().filter(|_| text == "animationiteration") {
        let now = position(animation, &animation.playback());
        animation.css.iter().filter(|css| css.told.get().0 == now.0).for_each(|css| css.told.set(now));
    }
    frames::plan_again();
}
