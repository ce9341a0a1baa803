//! The mouse. It is at a point only if the page had to be laid out to aim it.
//! <https://w3c.github.io/pointerevents/#compatibility-mapping-with-mouse-events>

use std::cell::{Cell, RefCell};

use dom::ElementState;
use engine::{Obj, Result};
use render::Point;

use super::{
    Flags, MOUSE_EVENT, Marked, POINTER_EVENT, coordinates, fire, flat_ancestors, keyboard, pointer_capture,
};
use crate::{
    agent::agent,
    dom::{
        events::Event,
        nodes::{Node, find, with_tree, wrap},
    },
    html::{editing, focus, forms, interactive::close_requests, rendering, shown},
    layout::{Reason, with_layout},
    svg,
};

pub(super) const MOUSE_POINTER_ID: i32 = 1;

#[derive(Default)]
struct Mouse {
    point: Cell<Option<Point>>,
    /// The page has moved under it.
    is_stale: Cell<bool>,
    is_down: Cell<bool>,
    hovered: Marked,
    active: Marked,
    pressed_on: RefCell<Option<Obj<Node>>>,
    /// `pointerdown` was cancelled, so the mouse events of this press are left out.
    is_muted: Cell<bool>,
}

/// What the events of one change of the mouse have in common.
#[derive(Clone, Copy, Default)]
struct Change<'a> {
    /// Which click of a series it is; 0 for a movement.
    clicks: i32,
    is_down: bool,
    related: Option<&'a Obj<Node>>,
}

impl Change<'_> {
    fn fire(self, target: &Obj<Node>, event_type: &'static str) -> Result<bool> {
        let is_pointer = event_type.contains("pointer");
        let kind = if is_pointer || event_type == "click" { &POINTER_EVENT } else { &MOUSE_EVENT };
        let stays = event_type.ends_with("enter") || event_type.ends_with("leave");
        fire(target, kind, event_type, if stays { Flags::empty() } else { Flags::all() }, |event| {
            coordinates::place(
                keyboard::with_modifiers(event)?,
                point(),
                &hovered().unwrap_or_else(|| target.clone()),
            )?
            .with("detail", if is_pointer { 0 } else { self.clicks })?
            .with("which", i32::from(self.clicks > 0))?
            .with("button", if is_pointer && self.clicks == 0 { -1 } else { 0 })?
            .with("buttons", i32::from(self.is_down))?
            .with("relatedTarget", self.related.cloned())?
            .with("pointerId", MOUSE_POINTER_ID)?
            .with("pointerType", "mouse")?
            .with("isPrimary", is_pointer)?
            .with("pressure", if self.is_down { 0.5 } else { 0.0 })
        })
    }
}

pub fn point() -> Option<Point> {
    agent().state::<Mouse>().point.get()
}

pub(super) fn is_down() -> bool {
    agent().state::<Mouse>().is_down.get()
}

/// In the tab's viewport. Hit testing stops at an `svg`, so `aimed_at` says which of its shapes is meant.
pub fn element_at(point: Point, aimed_at: Option<&Obj<Node>>) -> Result<Option<Obj<Node>>> {
    let Some(document) = crate::user::top_document()? else { return Ok(None) };
    let hit = with_layout(&document, Reason::Outside, |mirror| mirror.elements_at(point).first().copied())
        .flatten();
    find(|tree| {
        aimed_at
            .map(|shape| shape.id)
            .filter(|&shape| hit.is_some() && svg::svg_ancestors(tree, shape).last() == hit)
            .or(hit)
    })
}

/// The innermost element under the mouse that is still in the page.
pub fn hovered() -> Option<Obj<Node>> {
    let mut nodes = agent().state::<Mouse>().hovered.nodes().into_iter();
    nodes.find(|node| node.is_connected() && node.window().is_some())
}

/// Those of the innermost `count` nodes of a chain that an `enter` or `leave` event is worth sending to. As in Chromium,
/// that takes a listener of their own or a capturing one on a node, which keeps a deep page linear.
fn audience<'a>(
    chain: &'a [Obj<Node>],
    count: usize,
    event_type: &'static str,
) -> impl DoubleEndedIterator<Item = &'a Obj<Node>> {
    let captured =
        chain.iter().rposition(|node| node.target.has_capturing_listener(event_type)).map_or(0, |at| at + 1);
    let is_heard = move |(at, node): &(usize, &Obj<Node>)| {
        node.is_connected()
            && node.window().is_some()
            && (*at < captured || node.target.has_listener(event_type))
    };
    chain[..count].iter().enumerate().filter(is_heard).map(|(_, node)| node)
}

/// Fires the boundary events, if the mouse was over something else.
fn enter(target: &Obj<Node>) -> Result<()> {
    enter_with(target, || Ok(()))
}

/// `between` comes after the pointer's events and before the mouse's.
fn enter_with(target: &Obj<Node>, between: impl Fn() -> Result<()>) -> Result<()> {
    let (mouse, from) = (agent().state::<Mouse>(), hovered());
    let left = mouse.hovered.nodes();
    if left.first() == Some(target) {
        return between();
    }
    let is_still_there = left.first() == from.as_ref();
    mouse.hovered.set(ElementState::HOVER, with_tree(|tree| flat_ancestors(tree, target.id)))?;
    let entered = mouse.hovered.nodes();
    let shared = left.iter().rev().zip(entered.iter().rev()).take_while(|(old, new)| old == new).count();
    let leaving = Change { related: Some(target), ..Change::default() };
    let entering = Change { related: from.as_ref(), ..Change::default() };
    for [out, leave, over, enter] in [
        ["pointerout", "pointerleave", "pointerover", "pointerenter"],
        ["mouseout", "mouseleave", "mouseover", "mouseenter"],
    ] {
        if out == "mouseout" {
            between()?;
        }
        from.iter().filter(|_| is_still_there).try_for_each(|from| leaving.fire(from, out).map(drop))?;
        audience(&left, left.len() - shared, leave)
            .try_for_each(|node| leaving.fire(node, leave).map(drop))?;
        entering.fire(target, over)?;
        audience(&entered, entered.len() - shared, enter)
            .rev()
            .try_for_each(|node| entering.fire(node, enter).map(drop))?;
    }
    Ok(())
}

/// The start of a frame. The mouse has not moved, so it sends only boundary events.
pub fn follow_page() -> Result<()> {
    let mouse = agent().state::<Mouse>();
    let (Some(point), Some(over)) = (mouse.point.get(), mouse.hovered.nodes().into_iter().next()) else {
        return Ok(());
    };
    if !mouse.is_stale.take() && with_tree(|tree| shown::is_plainly_visible(tree, over.id)) {
        return Ok(());
    }
    element_at(point, Some(&over))?.map_or(Ok(()), |target| enter(&target))
}

/// The frame's layout may have put something else under the mouse, which the next frame tells of.
pub fn check_after_layout(may_have_moved: bool) -> Result<()> {
    let mouse = agent().state::<Mouse>();
    let (Some(point), Some(over)) = (mouse.point.get(), mouse.hovered.nodes().into_iter().next()) else {
        return Ok(());
    };
    rendering::watch_for_changes();
    if may_have_moved && element_at(point, Some(&over))?.is_some_and(|target| target != over) {
        mouse.is_stale.set(true);
        rendering::request_frame();
    }
    Ok(())
}

pub fn move_to(target: &Obj<Node>, point: Option<Point>) -> Result<()> {
    agent().state::<Mouse>().point.set(point);
    if point.is_some() {
        rendering::watch_for_changes();
    }
    enter(target)?;
    Change::default().fire(target, "pointermove")?;
    Change::default().fire(target, "mousemove").map(drop)
}

/// A disabled control keeps `mousedown`, `mouseup` and clicks from itself and all around it.
fn is_blocked(target: &Obj<Node>) -> bool {
    with_tree(|tree| flat_ancestors(tree, target.id).into_iter().any(|node| forms::is_disabled(tree, node)))
}

/// Fires a pointer event. Its mouse event then goes to the innermost of the same elements that is still connected.
fn fire_and_follow(target: &Obj<Node>, fire: impl FnOnce() -> Result<()>) -> Result<Obj<Node>> {
    let path = with_tree(|tree| flat_ancestors(tree, target.id));
    let path = path.into_iter().map(wrap).collect::<Result<Vec<_>>>()?;
    fire()?;
    Ok(path.into_iter().find(|node| node.is_connected()).unwrap_or_else(|| target.clone()))
}

pub fn press(target: &Obj<Node>, clicks: i32) -> Result<()> {
    enter(target)?;
    let (mouse, change) = (agent().state::<Mouse>(), Change { clicks, is_down: true, related: None });
    mouse.active.set(ElementState::ACTIVE, with_tree(|tree| flat_ancestors(tree, target.id)))?;
    mouse.is_down.set(true);
    mouse.pressed_on.replace(Some(target.clone()));
    close_requests::note_user_activation(&target.global());
    close_requests::note_pointer_down(target);
    let target = &fire_and_follow(target, || {
        change.fire(target, "pointerdown").map(|goes_on| mouse.is_muted.set(!goes_on))
    })?;
    if !mouse.is_muted.get() && !is_blocked(target) && change.fire(target, "mousedown")? {
        focus::focus_by_click(target)?;
        if let Some(focused) = focus::focused_element() {
            editing::select_by_click(&focused, clicks)?;
            // A control looks different while it is pressed.
            rendering::request_frame();
        }
    }
    Ok(())
}

/// The mouse does not move while its button is down, so a capture is for this event alone.
pub fn release(under: &Obj<Node>, clicks: i32) -> Result<()> {
    let (mouse, change) = (agent().state::<Mouse>(), Change { clicks, ..Change::default() });
    let captor = pointer_capture::pending();
    let tell_captor =
        |event_type| captor.iter().try_for_each(|captor| change.fire(captor, event_type).map(drop));
    let target = captor.as_ref().unwrap_or(under);
    enter_with(target, || tell_captor("gotpointercapture"))?;
    mouse.is_down.set(false);
    mouse.active.set(ElementState::ACTIVE, Vec::new())?;
    let remaining = fire_and_follow(target, || change.fire(target, "pointerup").map(drop))?;
    if !mouse.is_muted.take() && !is_blocked(&remaining) {
        change.fire(&remaining, "mouseup")?;
    }
    pointer_capture::release();
    tell_captor("lostpointercapture")?;
    close_requests::light_dismiss(target)?;
    let pressed_on = captor.clone().or(mouse.pressed_on.take());
    pressed_on
        .filter(|node| node.is_connected())
        .map_or(Ok(()), |pressed_on| click(&pressed_on, target, clicks))?;
    if captor.is_some() && under.is_connected() { enter(under) } else { Ok(()) }
}

/// It goes to the innermost element that holds both.
fn click(pressed_on: &Node, target: &Node, clicks: i32) -> Result<()> {
    let change = Change { clicks, ..Change::default() };
    let clicked = find(|tree| {
        let around = flat_ancestors(tree, pressed_on.id);
        flat_ancestors(tree, target.id)
            .into_iter()
            .rev()
            .zip(around.into_iter().rev())
            .take_while(|(a, b)| a == b)
            .last()
            .map(|(node, _)| node)
    })?;
    if let Some(clicked) = clicked.filter(|clicked| !is_blocked(clicked)) {
        change.fire(&clicked, "click")?;
        if clicks == 2 {
            change.fire(&clicked, "dblclick")?;
        }
    }
    Ok(())
}

/// <https://html.spec.whatwg.org/#click-in-progress-flag>
#[derive(Default)]
struct ClickInProgress(Cell<bool>);

engine::trace!(ClickInProgress {});

/// A click that comes from `click()`, a key or a label. <https://html.spec.whatwg.org/#fire-a-synthetic-pointer-event>
pub fn synthetic_click(element: &Obj<Node>, is_trusted: bool) -> Result<()> {
    let in_progress = &element.state::<ClickInProgress>().0;
    if with_tree(|tree| forms::is_disabled(tree, element.id)) || in_progress.replace(true) {
        return Ok(());
    }
    let fired = fire(element, &POINTER_EVENT, "click", Flags::all(), |event: Event| {
        event.is_trusted.set(is_trusted);
        let event = if is_trusted { keyboard::with_modifiers(event)? } else { event };
        event.with("pointerId", -1)?.with("which", 1)
    });
    in_progress.set(false);
    fired.map(drop)
}
