//! Frames, and going from one document or history entry to another. <https://html.spec.whatwg.org/#browsers>
//!
//! There is no `WindowProxy`. A frame keeps its window through its first navigation, as the standard has it. After a
//! later one, the old window forwards `document`, `location` and `postMessage` to the new one, but is not equal to it.

mod fragment;
pub mod history;
pub mod hyperlink;
pub mod iframe;
pub mod location;
mod navigable;
mod navigate;
pub mod refresh;
mod session_history;
mod transition;

use engine::Interface;
pub use fragment::follow_fragment;
pub use navigable::Navigable;
pub use navigate::{navigate, navigate_by_name};
pub use session_history::HASH_CHANGE_EVENT;
pub use transition::BEFORE_UNLOAD_EVENT;

pub const EXPOSED: &[&Interface] = &[
    &history::HISTORY,
    &location::LOCATION,
    &session_history::HASH_CHANGE_EVENT.interface,
    &session_history::POP_STATE_EVENT.interface,
    &transition::BEFORE_UNLOAD_EVENT.interface,
    &super::loading::PAGE_TRANSITION_EVENT.interface,
];
