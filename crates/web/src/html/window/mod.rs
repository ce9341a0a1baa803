//! <https://html.spec.whatwg.org/#the-window-object>

mod dialogs;
mod frames;
pub mod named_access;
mod screen;

use engine::{Interface, Obj, Result, This, interface, native};
use url::Url;

use super::{GlobalScope, global_scope, loading, messaging, navigation, navigator, rendering, storage};
use crate::{
    dom::events::{self, EVENT_TARGET},
    scheduling::idle_callbacks,
};

/// The interfaces that windows expose and workers don't, standard by standard.
const EXPOSED: &[&[&Interface]] = &[
    &[&WINDOW, &navigator::NAVIGATOR, &screen::SCREEN],
    navigation::EXPOSED,
    storage::EXPOSED,
    crate::dom::collections::EXPOSED,
    crate::dom::nodes::EXPOSED,
    crate::dom::observers::EXPOSED,
    crate::dom::parsing::EXPOSED,
    crate::dom::ranges::EXPOSED,
    crate::dom::traversal::EXPOSED,
    crate::dom::xpath::EXPOSED,
    super::elements::interfaces::EXPOSED,
    crate::timing::EXPOSED_IN_WINDOWS,
    idle_callbacks::EXPOSED,
    super::custom_elements::EXPOSED,
    super::interactive::EXPOSED,
    crate::animations::EXPOSED,
    crate::cssom::EXPOSED,
    crate::fonts::EXPOSED,
    crate::cssom::RULES_EXPOSED,
    crate::cssom_view::EXPOSED,
    crate::geometry::EXPOSED_IN_WINDOWS,
    crate::intersection_observer::EXPOSED,
    crate::resize_observer::EXPOSED,
    super::forms::EXPOSED,
    crate::ui_events::EXPOSED,
];

pub struct Window {
    pub scope: GlobalScope,
}

native!(Window: WINDOW, base scope);

impl Window {
    /// Makes the current realm's global a window.
    pub fn install(url: Url, origin: url::Origin) -> Result<Obj<Self>> {
        let window = GlobalScope::install(Self { scope: GlobalScope::new(url, origin) }, &WINDOW, EXPOSED)?;
        named_access::install(&window.upcast()).map(|()| window)
    }
}

interface!(WINDOW: "Window" extends EVENT_TARGET, |members| {
    frames::define(members);
    dialogs::define(members);
    screen::define(members);
    storage::define(members);
    members.getter("navigator", |this: This<GlobalScope>| navigator::of(&this, &navigator::NAVIGATOR));
    members.lazy_global("Image", &loading::image::IMAGE_FACTORY);
    members.replaceable("event", events::current_event);
    events::define_global_handlers(members);
    events::define_window_handlers(members);
    crate::dom::ranges::define_get_selection(members);
    global_scope::define_mixin(members);
    idle_callbacks::define(members);
    messaging::define_window_post_message(members);
    members.lazy_global("Option", &super::forms::OPTION_CONSTRUCTOR);
    rendering::define(members);
    super::custom_elements::extend_window(members);
    crate::cssom::extend_window(members);
    crate::cssom_view::extend_window(members);
    members.customize(|_| super::elements::interfaces::expose());
});
