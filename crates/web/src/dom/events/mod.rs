//! <https://dom.spec.whatwg.org/#events>

mod dispatch;
mod event;
mod handlers;
mod kind;
mod target;

pub use dispatch::{current_event, fire};
pub use event::{CUSTOM_EVENT, EVENT, Event};
pub use handlers::{define_handlers, handler_of, set_handler};
pub(crate) use kind::event_kind;
pub use kind::{EventKind, Field, Member, Required};
pub use target::{EVENT_TARGET, EventTarget};
