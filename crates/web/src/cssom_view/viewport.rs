//! The sizes of the tab and of its windows. <https://drafts.csswg.org/cssom-view/#resizing-viewports>

use std::cell::Cell;

use engine::{Members, Obj, Result, This};
use protocol::{
    Viewport,
    trace::{FrameStep, Mark},
};
use render::{Affine, Mirror};

use super::visual_viewport;
use crate::{
    agent::agent,
    dom::{events, nodes::Node},
    html::{GlobalScope, navigation::Navigable, rendering},
    layout::{self, Reason},
    recorder,
};

/// What the user has resized the tab to.
#[derive(Default)]
struct Resized(Cell<Option<Viewport>>);

/// For a window whose size is followed.
#[derive(Default)]
struct Followed {
    /// The size that the page has been told of.
    told: Cell<Option<(f32, f32)>>,
    /// The size at the last frame's layout or the user's last resizing, and what led to it.
    latest: Cell<(Option<(f32, f32)>, Mark)>,
}

/// The top-level window's, and the screen's, which it fills.
pub fn tab_size() -> Viewport {
    let agent = agent();
    agent.state::<Resized>().0.get().unwrap_or(agent.tab.job.viewport)
}

/// The same, as media queries see it.
pub fn for_media_queries() -> dom::style::Viewport {
    let Viewport { width, height } = tab_size();
    dom::style::Viewport::filling_screen(width as f32, height as f32)
}

pub fn container_of(window: &GlobalScope) -> Option<Obj<Node>> {
    Navigable::showing(window)?.element()
}

/// From the viewport inside an `iframe` to the one around it.
pub fn to_parent(mirror: &Mirror, iframe: &Node) -> Option<Affine> {
    mirror
        .boxes(iframe.id)
        .map(|boxes| boxes.to_viewport * Affine::translate(boxes.content.origin().to_vec2()))
}

fn size_of(window: &GlobalScope, reason: Reason) -> (f32, f32) {
    let viewport = layout::viewport(window, reason);
    (viewport.width, viewport.height)
}

/// From now on, frames tell the window when its size changes.
pub(super) fn follow(window: &GlobalScope) {
    let followed = window.state::<Followed>();
    if followed.told.get().is_none() {
        followed.told.set(Some(size_of(window, Reason::Outside)));
    }
    if container_of(window).is_some() {
        rendering::watch_for_changes();
    }
}

/// The user resizes the tab.
pub fn resize_tab(size: Viewport) {
    let Some(window) = Navigable::top().map(|top| top.window()) else { return };
    follow(&window);
    agent().state::<Resized>().0.set(Some(size));
    window.state::<Followed>().latest.set((Some(size_of(&window, Reason::Outside)), rendering::mark()));
    rendering::viewport_has_changed();
}

/// Returns the cause, if the size has changed. <https://drafts.csswg.org/cssom-view/#document-run-the-resize-steps>
pub fn run_resize_steps(window: &Obj<GlobalScope>) -> Result<Option<Mark>> {
    let Some(followed) = window.states.existing::<Followed>() else { return Ok(None) };
    let (latest, cause) = followed.latest.take();
    // A frame learns of its size from its parent's layout: the last frame's, or one that a script has forced since.
    let forced = container_of(window).and_then(|iframe| {
        let size = layout::with_existing(&iframe, |mirror| mirror.boxes(iframe.id))??.content.size().round();
        Some((size.width as f32, size.height as f32))
    });
    let Some(size) = forced.or(latest).filter(|&size| followed.told.replace(Some(size)) != Some(size)) else {
        return Ok(None);
    };
    let (_entered, cause) =
        (window.realm.enter(), if latest == Some(size) { cause } else { Mark::default() });
    recorder::in_frame_step(FrameStep::Resize, cause, || {
        events::fire(&window.upcast(), "resize")?;
        visual_viewport::existing(window)
            .map_or(Ok(()), |viewport| events::fire(&viewport.upcast(), "resize"))
    })?;
    rendering::end_turn();
    Ok(Some(cause))
}

/// The frame's layout may resize an `iframe`, which the next frame tells of.
pub fn check_after_layout(window: &GlobalScope) {
    let Some(followed) = window.states.existing::<Followed>().filter(|_| container_of(window).is_some())
    else {
        return;
    };
    rendering::watch_for_changes();
    let size = Some(size_of(window, Reason::Frame));
    if size != followed.told.get() {
        followed.latest.set((size, Mark::default()));
        rendering::request_frame();
    }
}

pub(super) fn extend_window(members: &mut Members) {
    members.replaceable("innerWidth", |this: This<GlobalScope>| {
        f64::from(size_of(&this, Reason::Forced("innerWidth")).0)
    });
    members.replaceable("innerHeight", |this: This<GlobalScope>| {
        f64::from(size_of(&this, Reason::Forced("innerHeight")).1)
    });
}
