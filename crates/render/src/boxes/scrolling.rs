//! Scroll containers and their offsets. The document stands for the viewport.

use blitz_dom::{Node, local_name};
use dom::NodeId;
use kurbo::{Point, Rect, Size, Vec2};
use style::{computed_values::direction::T as Direction, values::computed::Overflow};

use super::{border_box, has_box, insets, is_fixed, location, padding_box, parent, scroll_offset};
use crate::Mirror;

impl Mirror {
    /// Its `overflow` is `hidden`, `auto` or `scroll`, and was not handed to the viewport. Needs only style.
    pub fn is_scroll_container(&self, node: NodeId) -> bool {
        node == self.document
            || self.with_element(node, |node| Some(has_box(node) && is_scroll_container(node))) == Some(true)
    }

    /// The area that content is seen through: the padding box, or the viewport.
    pub fn scrollport(&self, node: NodeId) -> Option<Size> {
        let viewport = Size::new(self.viewport().width.into(), self.viewport().height.into());
        if node == self.document {
            Some(viewport)
        } else {
            self.with_element(node, |node| has_box(node).then(|| padding_box(node).size()))
        }
    }

    /// Measured from the corner of the unscrolled scrollport, which it includes. From right to left it starts below zero.
    /// <https://drafts.csswg.org/css-overflow/#scrollable>
    pub fn scrollable_overflow(&self, node: NodeId) -> Option<Rect> {
        let port = self.scrollport(node)?;
        if node != self.document {
            return self.with_element(node, |node| Some(overflow_of(node)));
        }
        let blitz = self.blitz();
        let Some(root) = blitz.try_root_element().filter(|root| has_box(root)) else {
            return Some(port.to_rect());
        };
        let hoisted = root.hoisted_children.borrow();
        let positioned = hoisted.iter().filter_map(|&id| blitz.get_node(id)).filter(|node| !is_fixed(node));
        let own = (border_box(root) + insets(root.unrounded_layout().margin)).union(reach(root));
        let all = positioned.fold(own, |all, node| all.union(reach(node) + location(node))) + location(root);
        let (x0, x1) = if is_right_to_left(root) {
            (all.x0.min(0.0), port.width)
        } else {
            (0.0, all.x1.max(port.width))
        };
        Some(Rect::new(x0, 0.0, x1, all.y1.max(port.height)))
    }

    pub fn scroll_offset(&self, node: NodeId) -> Vec2 {
        if node == self.document {
            let scroll = self.blitz().viewport_scroll();
            return Vec2::new(scroll.x, scroll.y);
        }
        self.with_element(node, |node| has_box(node).then(|| scroll_offset(node))).unwrap_or_default()
    }

    /// The nearest offset that it can scroll to.
    pub fn clamp_scroll_offset(&self, node: NodeId, offset: Vec2) -> Vec2 {
        if offset == Vec2::ZERO || !self.is_scroll_container(node) {
            return Vec2::ZERO;
        }
        let Some((area, port)) = self.scrollable_overflow(node).zip(self.scrollport(node)) else {
            return Vec2::ZERO;
        };
        let clamp = |value: f64, min: f64, max: f64| value.min(max.round()).max(min.round()) + 0.0;
        Vec2::new(
            clamp(offset.x, area.x0, area.x1 - port.width),
            clamp(offset.y, area.y0, area.y1 - port.height),
        )
    }

    /// Clamps the offset, and returns whether anything moved. Layout clamps it again whenever the content shrinks.
    pub fn set_scroll_offset(&mut self, node: NodeId, offset: Vec2) -> bool {
        let has_moved = self.scroll(node, offset);
        if has_moved {
            self.release_sticky_boxes();
            self.place_sticky_boxes();
        }
        has_moved
    }

    fn scroll(&mut self, node: NodeId, offset: Vec2) -> bool {
        let Vec2 { x, y } = self.clamp_scroll_offset(node, offset);
        let Some(id) = self.blitz_id(node).filter(|_| Vec2 { x, y } != self.scroll_offset(node)) else {
            return false;
        };
        let mut blitz = self.blitz_mut();
        if node == self.document {
            blitz.set_viewport_scroll(blitz_dom::Point { x, y });
        } else {
            *blitz.nodes[id].scroll_offset_mut() = blitz_dom::Point { x, y };
            blitz.nodes.bump_geometry_generation();
        }
        true
    }

    /// Follows each layout.
    pub(crate) fn settle_scrolling(&mut self) {
        let mut scrolled = vec![self.document];
        for (id, node) in self.blitz.borrow().nodes.iter().filter(|(_, node)| node.is_element()) {
            scrolled.extend(self.dom_id(id).filter(|_| scroll_offset(node) != Vec2::ZERO));
            self.stuck.extend(super::sticky::Stuck::of(node));
        }
        for node in scrolled {
            self.scroll(node, self.scroll_offset(node));
        }
        self.place_sticky_boxes();
    }
}

fn is_right_to_left(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| style.clone_direction() == Direction::Rtl)
}

fn own_overflow(node: &Node) -> [Overflow; 2] {
    node.primary_styles()
        .map_or([Overflow::Visible; 2], |style| [style.clone_overflow_x(), style.clone_overflow_y()])
}

/// Across and down. <https://drafts.csswg.org/css-overflow/#overflow-propagation>
pub(super) fn used_overflow(node: &Node) -> [Overflow; 2] {
    let is_root = |node: &Node| parent(node).is_none_or(|parent| parent.element_data().is_none());
    let is_for_viewport = is_root(node)
        || (node.data.is_element_with_tag_name(&local_name!("body"))
            && parent(node)
                .is_some_and(|root| is_root(root) && own_overflow(root) == [Overflow::Visible; 2]));
    if is_for_viewport || node.is_non_atomic_inline() { [Overflow::Visible; 2] } else { own_overflow(node) }
}

pub(super) fn is_scroll_container(node: &Node) -> bool {
    used_overflow(node).iter().any(Overflow::is_scrollable)
}

/// The far corner of a scroller's in-flow children, with their margins and its own padding.
fn end_of_flow(node: &Node) -> Point {
    let (children, padding) = (node.layout_children.borrow(), insets(node.unrounded_layout().padding));
    let is_in_flow = |child: &&Node| {
        child.primary_styles().is_some_and(|style| !style.clone_position().is_absolutely_positioned())
    };
    // A smooth scroll goes on between layouts, when some of them may be gone.
    let ends = children.iter().flatten().filter_map(|&child| node.tree().get(child)).filter(is_in_flow).map(
        |child| {
            let outer = border_box(child) + insets(child.unrounded_layout().margin) + location(child);
            Point::new(outer.x1 + padding.x1, outer.y1 + padding.y1) - padding_box(node).origin().to_vec2()
        },
    );
    ends.fold(Point::ZERO, |far, end| Point::new(far.x.max(end.x), far.y.max(end.y)))
}

fn overflow_of(node: &Node) -> Rect {
    let (port, content) = (padding_box(node), node.unrounded_layout().scrollable_overflow_rect);
    let end = if is_scroll_container(node) && !node.flags.is_inline_root() {
        end_of_flow(node)
    } else {
        Point::ZERO
    };
    let width = port.width().max(content.right.into()).max(end.x);
    let height = port.height().max(content.bottom.into()).max(end.y);
    let left = if is_right_to_left(node) { port.width() - width } else { 0.0 };
    Rect::new(left, 0.0, left + width, height)
}

/// Its border box and whatever shows outside that, in its own space.
fn reach(node: &Node) -> Rect {
    let clips = used_overflow(node) != [Overflow::Visible; 2];
    let content = if clips { Rect::ZERO } else { overflow_of(node) + padding_box(node).origin().to_vec2() };
    node.transform()
        .as_deref()
        .copied()
        .unwrap_or_default()
        .transform_rect_bbox(border_box(node).union(content))
}
