//! <https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface>
//!
//! Every window has the screen's size and keeps it, so no list ever changes.

use std::time::Duration;

use dom::style::{matches_media, parse_media_queries};
use engine::{JsString, Key, Obj, Result, This, Value, interface, native};

use crate::{
    agent::spend,
    dom::events::{EVENT, EVENT_TARGET, EventTarget, define_handlers, event_kind},
};

pub struct MediaQueryList {
    target: EventTarget,
    media: String,
}

native!(MediaQueryList: MEDIA_QUERY_LIST, base target);

pub fn match_media(query: JsString) -> Result<Obj<MediaQueryList>> {
    spend(Duration::from_micros(1));
    Obj::new(MediaQueryList {
        target: EventTarget::default(),
        media: parse_media_queries(&query.text()).join(", "),
    })
}

interface!(pub MEDIA_QUERY_LIST: "MediaQueryList" extends EVENT_TARGET, |members| {
    members.getter("media", |this: This<MediaQueryList>| this.media.clone());
    members.getter("matches", |this: This<MediaQueryList>| matches_media(&this.media, crate::cssom_view::viewport::for_media_queries()));
    define_handlers(members, &["onchange"]);
    for (legacy, method) in [("addListener", "addEventListener"), ("removeListener", "removeEventListener")] {
        members.method(legacy, move |this: This<MediaQueryList>, listener: Value| {
            EVENT_TARGET.prototype()?.get(method)?.call(this.as_value(), &[Key::literal("change").to_value()?, listener])
        });
    }
});

event_kind!(pub MEDIA_QUERY_LIST_EVENT: "MediaQueryListEvent" extends EVENT { matches: bool, media: JsString });
