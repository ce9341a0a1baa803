//! Nothing zooms, so it is the layout viewport. <https://drafts.csswg.org/cssom-view/#the-visualviewport-interface>

use std::cell::OnceCell;

use engine::{Members, Obj, Result, This, interface, native};

use super::scrolling::position_of;
use crate::{
    dom::events::{EVENT_TARGET, EventTarget, define_handlers},
    html::GlobalScope,
    layout::{Reason, viewport},
};

pub struct VisualViewport {
    target: EventTarget,
    pub(super) window: Obj<GlobalScope>,
}

native!(VisualViewport: VISUAL_VIEWPORT, base target, trace { window });

#[derive(Default)]
struct Made(OnceCell<Obj<VisualViewport>>);

pub(super) fn existing(window: &GlobalScope) -> Option<Obj<VisualViewport>> {
    window.states.existing::<Made>()?.0.get().cloned()
}

interface!(pub VISUAL_VIEWPORT: "VisualViewport" extends EVENT_TARGET, |members| {
    const REASON: Reason = Reason::Forced("visualViewport");
    for (name, value) in [("offsetLeft", 0), ("offsetTop", 0), ("scale", 1)] {
        members.getter(name, move |_: This<VisualViewport>| value);
    }
    members.getter("pageLeft", |this: This<VisualViewport>| position_of(&this.window, REASON).x);
    members.getter("pageTop", |this: This<VisualViewport>| position_of(&this.window, REASON).y);
    members.getter("width", |this: This<VisualViewport>| f64::from(viewport(&this.window, REASON).width));
    members.getter("height", |this: This<VisualViewport>| f64::from(viewport(&this.window, REASON).height));
    define_handlers(members, &["onresize", "onscroll", "onscrollend"]);
});

pub(super) fn extend_window(members: &mut Members) {
    members.replaceable("visualViewport", |This(window): This<GlobalScope>| -> Result<_> {
        if existing(&window).is_none() && !window.is_discarded.get() {
            let viewport =
                Obj::new(VisualViewport { target: EventTarget::default(), window: window.clone() })?;
            window.state::<Made>().0.get_or_init(|| viewport);
        }
        Ok(existing(&window))
    });
}
