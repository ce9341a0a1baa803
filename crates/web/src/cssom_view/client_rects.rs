//! The rectangles that elements and ranges cover in the viewport.

use dom::{NodeId, Tree};
use engine::{Members, This};
use render::{Mirror, Rect};

use super::measure;
use crate::{
    dom::{
        nodes::{ThisElement, with_tree},
        ranges::Range,
    },
    geometry::{new_rect, new_rect_list},
    svg,
};

/// <https://drafts.csswg.org/cssom-view/#dom-element-getclientrects>
pub fn client_rects(mirror: &Mirror, element: NodeId) -> Vec<Rect> {
    svg::shape_rect(mirror, element).map_or_else(|| mirror.client_rects(element), |rect| vec![rect])
}

/// `None` if it has no box.
pub fn bounding_rect(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    svg::shape_rect(mirror, element).or_else(|| mirror.bounding_client_rect(element))
}

/// The outermost elements that are wholly in the range, and all text that is partly in it.
/// <https://drafts.csswg.org/cssom-view/#dom-range-getclientrects>
fn range_rects(mirror: &Mirror, tree: &Tree, range: &Range) -> Vec<Rect> {
    let (start, end) = (range.bounds.start(), range.bounds.end());
    let root = tree.root(start.node.id);
    let at_offset = |node, offset| {
        tree.children(node).nth(offset).or_else(|| tree.following_skipping_children(node, root))
    };
    let first = if tree.text(start.node.id).is_some() {
        Some(start.node.id)
    } else {
        at_offset(start.node.id, start.offset)
    };
    let (beyond, mut rects) = (at_offset(end.node.id, end.offset), Vec::new());
    let is_whole = |node| {
        !tree.is_inclusive_ancestor(node, start.node.id) && !tree.is_inclusive_ancestor(node, end.node.id)
    };
    for node in std::iter::successors(first, |&node| tree.following(node, root))
        .take_while(|&node| Some(node) != beyond)
    {
        if tree.text(node).is_some() {
            let from = if node == start.node.id { start.offset } else { 0 };
            rects.extend(
                mirror
                    .text_rects(node, from..if node == end.node.id { end.offset } else { tree.length(node) }),
            );
        } else if is_whole(node) && !tree.parent(node).is_some_and(is_whole) {
            rects.extend(client_rects(mirror, node));
        }
    }
    rects
}

pub(super) fn extend_element(members: &mut Members) {
    members.method("getClientRects", |this: ThisElement| {
        new_rect_list(measure(&this, "getClientRects", |mirror| Some(client_rects(mirror, this.id))))
    });
    members.method("getBoundingClientRect", |this: ThisElement| {
        new_rect(measure(&this, "getBoundingClientRect", |mirror| bounding_rect(mirror, this.id)))
    });
}

pub fn extend_range(members: &mut Members) {
    let rects_of = |range: &Range, api| {
        measure(&range.bounds.start().node, api, |mirror| {
            Some(with_tree(|tree| range_rects(mirror, tree, range)))
        })
    };
    members
        .method("getClientRects", move |this: This<Range>| new_rect_list(rects_of(&this, "getClientRects")));
    members.method("getBoundingClientRect", move |this: This<Range>| {
        let rects = rects_of(&this, "getBoundingClientRect");
        let union =
            rects.iter().copied().filter(|rect| !rect.is_zero_area()).reduce(|all, rect| all.union(rect));
        new_rect(union.or(rects.first().copied()).unwrap_or_default())
    });
}
