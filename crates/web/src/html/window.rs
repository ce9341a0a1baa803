//! <https://html.spec.whatwg.org/#the-window-object>

use engine::{Interface, Obj, Result, This, interface, native};
use url::Url;

use super::{GlobalScope, global_scope, location, messaging, rendering};
use crate::{
    dom::events::{self, EVENT_TARGET},
    scheduling::idle_callbacks,
};

/// The interfaces that windows expose and workers don't, standard by standard.
const EXPOSED: &[&[&Interface]] = &[
    &[&WINDOW, &location::LOCATION],
    crate::dom::collections::EXPOSED,
    crate::dom::nodes::EXPOSED,
    super::elements::interfaces::EXPOSED,
    idle_callbacks::EXPOSED,
    super::custom_elements::EXPOSED,
    super::interactive::EXPOSED,
    crate::cssom::EXPOSED,
    crate::cssom::RULES_EXPOSED,
    crate::ui_events::EXPOSED,
];

pub struct Window {
    pub scope: GlobalScope,
}

native!(Window: WINDOW, base scope);

impl Window {
    /// Makes the current realm's global a window.
    pub fn install(url: Url, origin: url::Origin) -> Result<Obj<Self>> {
        GlobalScope::install(Self { scope: GlobalScope::new(url, origin) }, &WINDOW, EXPOSED)
    }
}

interface!(WINDOW: "Window" extends EVENT_TARGET, |members| {
    let itself = |this: This<Window>| this.0;
    members.getter("window", itself);
    members.getter("document", |this: This<GlobalScope>| crate::dom::nodes::document_of(&this));
    members.getter("top", itself);
    for name in ["self", "frames", "parent"] {
        members.replaceable(name, itself);
    }
    members.getter("location", |this: This<GlobalScope>| location::of(&this, &location::LOCATION));
    members.replaceable("event", events::current_event);
    events::define_global_handlers(members);
    events::define_window_handlers(members);
    global_scope::define_mixin(members);
    idle_callbacks::define(members);
    messaging::define_window_post_message(members);
    rendering::define(members);
    super::custom_elements::extend_window(members);
    crate::cssom::extend_window(members);
    members.customize(|_| super::elements::interfaces::expose());
});
