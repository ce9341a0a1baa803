//! The events of CSS animations and transitions. Only pages fire them, but libraries that don't find the
//! interfaces listen for prefixed event names instead.

use engine::JsString;

use crate::dom::events::{EVENT, event_kind};

// <https://drafts.csswg.org/css-animations/#interface-animationevent>
event_kind!(pub ANIMATION_EVENT: "AnimationEvent" extends EVENT {
    animationName: JsString,
    elapsedTime: f64,
    pseudoElement: JsString,
});

// <https://drafts.csswg.org/css-transitions/#interface-transitionevent>
event_kind!(pub TRANSITION_EVENT: "TransitionEvent" extends EVENT {
    elapsedTime: f64,
    propertyName: JsString,
    pseudoElement: JsString,
});
