//! <https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface>

use std::{cell::Cell, time::Duration};

use dom::style::{matches_media, parse_media_queries};
use engine::{JsString, Key, Obj, Result, This, Value, interface, native};
use protocol::trace::{FrameStep, Mark};

use super::viewport;
use crate::{
    agent::spend,
    dom::events::{EVENT, EVENT_TARGET, Event, EventTarget, define_handlers, event_kind},
    html::{
        GlobalScope,
        rendering::{
            self,
            observations::{Observers, next_serial},
        },
    },
    layout::{self, Reason},
    recorder,
};

pub struct MediaQueryList {
    target: EventTarget,
    window: Obj<GlobalScope>,
    serial: u64,
    media: String,
    /// What its listeners last knew.
    matched: Cell<Option<bool>>,
}

native!(MediaQueryList: MEDIA_QUERY_LIST, base target, trace { window });

impl MediaQueryList {
    fn matches(&self, reason: Reason) -> bool {
        matches_media(&self.media, layout::viewport(&self.window, reason))
    }
}

pub fn match_media(This(window): This<GlobalScope>, query: JsString) -> Result<Obj<MediaQueryList>> {
    spend(Duration::from_micros(1));
    let media = parse_media_queries(&query.text()).join(", ");
    Obj::new(MediaQueryList {
        target: EventTarget::default(),
        window,
        serial: next_serial(),
        media,
        matched: Cell::new(None),
    })
}

/// It has gained a listener.
pub(super) fn follow(list: &Obj<MediaQueryList>) {
    list.matched.update(|matched| matched.or_else(|| Some(list.matches(Reason::Outside))));
    Observers::enrol(&list.window, list.serial, list);
    viewport::follow(&list.window);
}

/// `cause` has resized the window. <https://drafts.csswg.org/cssom-view/#evaluate-media-queries-and-report-changes>
pub fn report_media_changes(window: &GlobalScope, cause: Mark) -> Result<()> {
    let _entered = window.realm.enter();
    let is_heard = |list: &Obj<MediaQueryList>| {
        list.matched.update(|matched| matched.filter(|_| list.target.has_listener("change")));
        list.matched.get().is_some()
    };
    for list in Observers::those_that(window, is_heard) {
        let matches = list.matches(Reason::Frame);
        if list.matched.replace(Some(matches)) != Some(matches) {
            let event = Event::trusted(&MEDIA_QUERY_LIST_EVENT, "change")
                .with("media", &list.media)?
                .with("matches", matches)?;
            recorder::in_frame_step(FrameStep::MediaQueries, cause, || event.fire_at(&list.upcast()))?;
            rendering::end_turn();
        }
    }
    Ok(())
}

interface!(pub MEDIA_QUERY_LIST: "MediaQueryList" extends EVENT_TARGET, |members| {
    members.getter("media", |this: This<MediaQueryList>| this.media.clone());
    members.getter("matches", |this: This<MediaQueryList>| this.matches(Reason::Forced("matchMedia")));
    define_handlers(members, &["onchange"]);
    for (legacy, method) in [("addListener", "addEventListener"), ("removeListener", "removeEventListener")] {
        members.method(legacy, move |this: This<MediaQueryList>, listener: Value| {
            EVENT_TARGET.prototype()?.get(method)?.call(this.as_value(), &[Key::literal("change").to_value()?, listener])
        });
    }
});

event_kind!(pub MEDIA_QUERY_LIST_EVENT: "MediaQueryListEvent" extends EVENT { matches: bool, media: JsString });
