//! The size of the window and of the screen, which it fills. <https://drafts.csswg.org/cssom-view/#extensions-to-the-window-interface>

use dom::style::Viewport;
use engine::{Members, Obj, This, interface, native};

use crate::{
    dom::events::{EVENT_TARGET, EventTarget},
    html::GlobalScope,
};

const WIDTH: u32 = Viewport::SCREEN.width as u32;
const HEIGHT: u32 = Viewport::SCREEN.height as u32;

pub struct Screen {
    target: EventTarget,
}

native!(Screen: SCREEN, base target);

interface!(pub SCREEN: "Screen" extends EVENT_TARGET, |members| {
    let sizes = [("availWidth", WIDTH), ("availHeight", HEIGHT), ("width", WIDTH), ("height", HEIGHT)];
    for (name, value) in sizes.into_iter().chain([("colorDepth", 24), ("pixelDepth", 24), ("availLeft", 0), ("availTop", 0)]) {
        members.getter(name, move |_: This<Screen>| value);
    }
});

pub(super) fn define(members: &mut Members) {
    let sizes =
        [("innerWidth", WIDTH), ("innerHeight", HEIGHT), ("outerWidth", WIDTH), ("outerHeight", HEIGHT)];
    let corner = ["screenX", "screenY", "screenLeft", "screenTop"].map(|name| (name, 0));
    // Nothing can scroll the page, so it stays at the top.
    let offsets = ["scrollX", "scrollY", "pageXOffset", "pageYOffset"].map(|name| (name, 0));
    for (name, value) in sizes.into_iter().chain(corner).chain(offsets).chain([("devicePixelRatio", 1)]) {
        members.replaceable(name, move || value);
    }
    members.replaceable("screen", |this: This<GlobalScope>| {
        this.same_object("screen", || Obj::new(Screen { target: EventTarget::default() }))
    });
}
