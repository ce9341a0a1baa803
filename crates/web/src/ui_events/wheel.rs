//! <https://w3c.github.io/uievents/#events-wheelevents>

use dom::NodeId;
use engine::{Obj, Result};
use render::{Mirror, Vec2};

use super::{Flags, WHEEL_EVENT, coordinates, fire, flat_ancestors, keyboard, mouse};
use crate::{
    cssom_view::scrolling::{ScrollBehavior, perform_scroll},
    dom::nodes::{Node, body_of, existing_wrapper, with_tree, wrap},
    layout::{Reason, with_layout},
};

/// `overflow: hidden` lets only scripts scroll. The root element and the body can say it for the viewport.
fn open_part(mirror: &Mirror, scroller: NodeId, delta: Vec2) -> Vec2 {
    let sources = with_tree(|tree| match tree.document(scroller) {
        Some(_) => [tree.first_element_child(scroller), body_of(tree, scroller)],
        None => [Some(scroller), None],
    });
    let along = |property, delta| {
        let mut values = sources.into_iter().flatten().map(|source| mirror.value_of(source, property));
        if matches!(values.find(|value| value != "visible").as_deref(), Some("hidden" | "clip")) {
            0.0
        } else {
            delta
        }
    };
    Vec2::new(along("overflow-x", delta.x), along("overflow-y", delta.y))
}

/// The innermost scroller that can move that way, and where to. <https://drafts.csswg.org/css-overscroll/#scroll-chain>
fn find_scroller(mirror: &Mirror, target: NodeId, delta: Vec2) -> Option<(NodeId, Vec2)> {
    let blocks = std::iter::successors(Some(target), |&inner| mirror.containing_block(inner));
    for scroller in blocks.chain([mirror.document()]).filter(|&block| mirror.is_scroll_container(block)) {
        let from = mirror.scroll_offset(scroller);
        let to = mirror.clamp_scroll_offset(scroller, from + open_part(mirror, scroller, delta));
        let property = if delta.y == 0.0 { "overscroll-behavior-x" } else { "overscroll-behavior-y" };
        if to != from || matches!(&*mirror.value_of(scroller, property), "contain" | "none") {
            return Some((scroller, to));
        }
    }
    None
}

pub fn turn(target: &Obj<Node>, delta: Vec2) -> Result<()> {
    let can_cancel = target.global().target.has_active_listener("wheel")
        || with_tree(|tree| flat_ancestors(tree, target.id))
            .into_iter()
            .filter_map(existing_wrapper)
            .any(|node| node.target.has_active_listener("wheel"));
    let goes_ahead = fire(
        target,
        &WHEEL_EVENT,
        "wheel",
        if can_cancel { Flags::all() } else { Flags::NOTICE },
        |event| {
            coordinates::place(keyboard::with_modifiers(event)?, mouse::point(), target)?
                .with("deltaX", delta.x)?
                .with("deltaY", delta.y)
        },
    )?;
    let found = goes_ahead
        .then(|| with_layout(target, Reason::Outside, |mirror| find_scroller(mirror, target.id, delta)));
    if let Some((scroller, to)) = found.flatten().flatten() {
        perform_scroll(&wrap(scroller)?, to, ScrollBehavior::Instant, None);
    }
    Ok(())
}
