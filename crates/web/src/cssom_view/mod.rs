//! Measuring and scrolling what layout has made. <https://drafts.csswg.org/cssom-view/>
//!
//! Wherever something can scroll, a document stands for its viewport.

mod client_rects;
mod hit_testing;
mod into_view;
mod match_media;
mod metrics;
mod scroll_methods;
pub mod scrolling;
pub mod viewport;
mod visual_viewport;

pub use client_rects::{bounding_rect, client_rects, extend_range};
use engine::{Interface, Key, Members, Obj};
pub use hit_testing::define_for_document_or_shadow_root;
pub use into_view::{Alignment, Reveal, catch_up, has_scroll_audience, put_off_scrolls};
pub use match_media::report_media_changes;
pub use metrics::{extend_html_element, is_positioned};
use render::Mirror;

use crate::{
    dom::{
        events::EventTarget,
        nodes::{Node, ThisDocument, find},
    },
    layout::{Reason, with_layout},
};

pub const EXPOSED: &[&Interface] = &[
    &match_media::MEDIA_QUERY_LIST,
    &match_media::MEDIA_QUERY_LIST_EVENT.interface,
    &visual_viewport::VISUAL_VIEWPORT,
];

/// Lays out for a script that has called `api`. What has no box measures zero.
pub fn measure<R: Default>(node: &Node, api: &'static str, read: impl FnOnce(&Mirror) -> Option<R>) -> R {
    let measured = node.is_connected().then(|| with_layout(node, Reason::Forced(api), |mirror| read(mirror)));
    measured.flatten().flatten().unwrap_or_default()
}

/// Sizes and media queries are followed only for those who listen.
#[inline]
pub fn listener_added(target: &Obj<EventTarget>, event_type: &Key) {
    if let Some(list) = target.downcast() {
        match_media::follow(&list);
    } else if event_type.is("resize") {
        let owner =
            target.downcast::<visual_viewport::VisualViewport>().map(|viewport| viewport.window.clone());
        owner.or_else(|| target.downcast()).inspect(|window| viewport::follow(window));
    }
}

pub fn extend_element(members: &mut Members) {
    client_rects::extend_element(members);
    hit_testing::extend_element(members);
    into_view::extend_element(members);
    metrics::extend_element(members);
    scroll_methods::extend_element(members);
}

pub fn extend_document(members: &mut Members) {
    define_for_document_or_shadow_root(members);
    members.getter("scrollingElement", |this: ThisDocument| {
        find(|tree| metrics::viewport_element(tree, this.id))
    });
}

pub fn extend_window(members: &mut Members) {
    members.method("matchMedia", match_media::match_media);
    scroll_methods::extend_window(members);
    viewport::extend_window(members);
    visual_viewport::extend_window(members);
}
