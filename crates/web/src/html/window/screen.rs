//! The screen, which the window fills. <https://drafts.csswg.org/cssom-view/#extensions-to-the-window-interface>

use engine::{Members, Obj, This, interface, native};

use crate::{
    cssom_view::viewport::tab_size,
    dom::events::{EVENT_TARGET, EventTarget},
    html::GlobalScope,
};

pub struct Screen {
    target: EventTarget,
}

native!(Screen: SCREEN, base target);

interface!(pub SCREEN: "Screen" extends EVENT_TARGET, |members| {
    for [width, height] in [["availWidth", "availHeight"], ["width", "height"]] {
        members.getter(width, |_: This<Screen>| tab_size().width);
        members.getter(height, |_: This<Screen>| tab_size().height);
    }
    for (name, value) in [("colorDepth", 24), ("pixelDepth", 24), ("availLeft", 0), ("availTop", 0)] {
        members.getter(name, move |_: This<Screen>| value);
    }
});

pub(super) fn define(members: &mut Members) {
    members.replaceable("outerWidth", || tab_size().width);
    members.replaceable("outerHeight", || tab_size().height);
    let corner = ["screenX", "screenY", "screenLeft", "screenTop"].map(|name| (name, 0));
    for (name, value) in corner.into_iter().chain([("devicePixelRatio", 1)]) {
        members.replaceable(name, move || value);
    }
    members.replaceable("screen", |this: This<GlobalScope>| {
        this.same_object("screen", || Obj::new(Screen { target: EventTarget::default() }))
    });
}
