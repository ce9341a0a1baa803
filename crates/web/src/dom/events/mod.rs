//! <https://dom.spec.whatwg.org/#events>

mod content_handlers;
mod dispatch;
mod event;
mod handlers;
mod kind;
mod legacy;
mod path;
mod target;

pub use content_handlers::{
    attribute_changed, define_body_handlers, define_global_handlers, define_window_handlers,
};
pub use dispatch::{current_event, fire};
pub use event::{CUSTOM_EVENT, EVENT, Event, GlobalEvents};
pub use handlers::{define_handlers, handler_of, set_handler};
pub(crate) use kind::event_kind;
pub use kind::{EventKind, Field, Member, Required};
pub use legacy::create_event;
pub use target::{EVENT_TARGET, EventTarget};
