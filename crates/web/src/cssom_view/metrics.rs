//! The offset, client and scroll sizes. <https://drafts.csswg.org/cssom-view/#extension-to-the-element-interface>

use dom::{NodeId, QuirksMode, Tree, local_name};
use engine::Members;
use render::{Mirror, Rect};

use super::measure;
use crate::{
    dom::nodes::{ThisElement, body_of, find, with_tree},
    html::elements::html_element::ThisHtml,
    ui_events::flat_ancestors,
};

type Side = fn(Rect) -> f64;

const SIDES: [Side; 4] = [|rect| rect.x0, |rect| rect.y0, |rect| rect.width(), |rect| rect.height()];

/// Layout's 64ths of a pixel, to the nearest whole one.
fn whole(pixels: f64) -> f64 {
    ((pixels * 64.0).round() / 64.0 + 0.5).floor()
}

/// The element whose sizes and position are the viewport's. <https://drafts.csswg.org/cssom-view/#dom-document-scrollingelement>
pub(super) fn viewport_element(tree: &Tree, document: NodeId) -> Option<NodeId> {
    match tree.document(document)?.mode {
        QuirksMode::Quirks => body_of(tree, document),
        _ => tree.first_element_child(document),
    }
}

/// The document for that element, and otherwise the element itself.
pub(super) fn scrolling_node(element: NodeId) -> NodeId {
    with_tree(|tree| {
        let document = tree.node_document(element);
        if viewport_element(tree, document) == Some(element) { document } else { element }
    })
}

fn client_area(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    let padding = mirror.boxes(element).filter(|boxes| !boxes.is_inline).map(|boxes| boxes.padding);
    let size = mirror
        .scrollport(scrolling_node(element))
        .filter(|_| padding.is_some() || scrolling_node(element) != element);
    Some(padding.unwrap_or_default().with_size(size?))
}

fn scrolling_area(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    client_area(mirror, element).and(mirror.scrollable_overflow(scrolling_node(element)))
}

/// The ancestor that offsets are from, which may be hidden in a shadow tree.
/// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
fn offset_parent(mirror: &Mirror, tree: &Tree, element: NodeId) -> Option<NodeId> {
    let body = body_of(tree, mirror.document());
    let position = mirror.position(element).filter(|_| mirror.has_box(element) && Some(element) != body)?;
    let is_fixed = position == render::Position::Fixed;
    let is_parent = |&ancestor: &NodeId| {
        let is_table_part = matches!(
            tree.html_name(ancestor),
            Some(&local_name!("table") | &local_name!("td") | &local_name!("th"))
        );
        mirror.contains_fixed_boxes(ancestor)
            || (!is_fixed && (is_positioned(mirror, ancestor) || Some(ancestor) == body))
            || (is_table_part && position == render::Position::Static)
    };
    let is_known =
        |&ancestor: &NodeId| tree.retarget(ancestor, Some(element)) == ancestor && mirror.has_box(ancestor);
    flat_ancestors(tree, element).into_iter().skip(1).filter(is_known).find(is_parent)
}

pub fn is_positioned(mirror: &Mirror, element: NodeId) -> bool {
    mirror.position(element).is_some_and(|position| position != render::Position::Static)
}

fn offset_area(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    let boxes = mirror.boxes(element)?;
    let (parent, body) =
        with_tree(|tree| (offset_parent(mirror, tree, element), body_of(tree, mirror.document())));
    let parent = parent.filter(|&parent| Some(parent) != body || is_positioned(mirror, parent));
    let origin = parent
        .and_then(|parent| mirror.boxes(parent))
        .map(|parent| parent.offset + parent.padding.origin().to_vec2());
    Some(if Some(element) == body {
        boxes.border
    } else {
        boxes.border + (boxes.offset - origin.unwrap_or_default())
    })
}

pub(super) fn extend_element(members: &mut Members) {
    for (name, side) in ["clientLeft", "clientTop", "clientWidth", "clientHeight"].into_iter().zip(SIDES) {
        members.getter(name, move |this: ThisElement| {
            whole(measure(&this, name, |mirror| client_area(mirror, this.id).map(side)))
        });
    }
    for (name, &side) in ["scrollWidth", "scrollHeight"].into_iter().zip(&SIDES[2..]) {
        members.getter(name, move |this: ThisElement| {
            whole(measure(&this, name, |mirror| scrolling_area(mirror, this.id).map(side)))
        });
    }
}

pub fn extend_html_element(members: &mut Members) {
    members.getter("offsetParent", |this: ThisHtml| {
        let parent = measure(&this, "offsetParent", |mirror| {
            Some(with_tree(|tree| offset_parent(mirror, tree, this.id)))
        });
        find(|_| parent)
    });
    for (name, side) in ["offsetLeft", "offsetTop", "offsetWidth", "offsetHeight"].into_iter().zip(SIDES) {
        members.getter(name, move |this: ThisHtml| {
            whole(measure(&this, name, |mirror| offset_area(mirror, this.id).map(side)))
        });
    }
}
