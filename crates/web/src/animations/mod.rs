//! Web Animations, and the CSS transitions and animations that are built on them.
//! <https://drafts.csswg.org/web-animations-1/>
//!
//! An animation costs nothing while it runs. Its values are worked out when something reads style (`style`), and a
//! frame is asked for only at the times when it has an event to send or a promise to settle (`frames`).

mod animation;
mod causes;
mod css;
mod css_events;
mod effect;
mod frames;
mod interface;
mod keyframes;
mod playback;
mod queries;
mod relevant;
mod style;
mod timeline;
mod timing;

pub use causes::StyleLog;
pub use css::will_remove;
pub use css_events::{LEGACY_TYPES, legacy_type, listener_added};
use engine::Interface;
pub use frames::{
    end_frame, has_moved_on, has_queued_events, is_heading_for_an_end, update_and_send_events, update_style,
};
pub use queries::{define_document_or_shadow_root, extend_document, extend_element};
pub use style::{Moment, show, style_change_event};
pub use timeline::set_clock;

pub const EXPOSED: &[&Interface] = &[
    &css_events::ANIMATION_EVENT.interface,
    &css_events::TRANSITION_EVENT.interface,
    &effect::ANIMATION_EFFECT,
    &effect::KEYFRAME_EFFECT,
    &interface::ANIMATION,
    &interface::ANIMATION_PLAYBACK_EVENT.interface,
    &interface::CSS_ANIMATION,
    &interface::CSS_TRANSITION,
    &timeline::ANIMATION_TIMELINE,
    &timeline::DOCUMENT_TIMELINE,
];
