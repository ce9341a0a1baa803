//! Where boxes are. All of this needs layout to be up to date, except for [`Mirror::has_box`].

mod hit_test;
mod scrolling;
pub(crate) mod sticky;
mod text;
mod traits;

use blitz_dom::{Node, flow::control::Kind};
use dom::NodeId;
use kurbo::{Affine, Insets, Point, Rect, Vec2};
use style::computed_values::position::T as Position;

use crate::Mirror;

/// An element's boxes. The rectangles are in its own space, whose origin is the corner of its border box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boxes {
    /// Of an inline element, the bounds of its fragments.
    pub border: Rect,
    pub padding: Rect,
    pub content: Rect,
    pub margin: Rect,
    /// It flows in lines, so it has no client area and `ResizeObserver` sees no size.
    pub is_inline: bool,
    /// Where the origin is in the document if nothing is transformed or scrolled, as `offsetTop` has it.
    pub offset: Point,
    /// From its own space to the viewport's, with all transforms and scrolling.
    pub to_viewport: Affine,
}

impl Mirror {
    /// Whether an element or a text is rendered, visibly or not. Needs only style.
    pub fn has_box(&self, node: NodeId) -> bool {
        self.blitz_id(node).is_some_and(|id| has_box(&self.blitz().nodes[id]))
    }

    pub fn boxes(&self, element: NodeId) -> Option<Boxes> {
        self.with_element(element, |node| {
            let (owner, fragments) = fragments(node).filter(|_| !node.is_folded_away())?;
            let bounds = fragments.iter().copied().reduce(|all, rect| all.union(rect))?;
            let (corner, border) = (bounds.origin().to_vec2(), bounds.with_origin(Point::ZERO));
            let layout = node.unrounded_layout();
            let padding = shrink(border, layout.border);
            let offset = containing_blocks(owner).fold(corner, |sum, block| sum + location(block));
            Some(Boxes {
                border,
                padding,
                content: shrink(padding, layout.padding),
                margin: border + insets(layout.margin),
                is_inline: node.is_non_atomic_inline(),
                offset: offset.to_point(),
                to_viewport: space_of(node, owner) * Affine::translate(corner),
            })
        })
    }

    /// The border boxes of its fragments, in the viewport. <https://drafts.csswg.org/cssom-view/#dom-element-getclientrects>
    pub fn client_rects(&self, element: NodeId) -> Vec<Rect> {
        let rects = self.with_element(element, |node| {
            let (owner, fragments) = fragments(node)?;
            let transform = space_of(node, owner);
            Some(fragments.into_iter().map(|rect| in_viewport(transform, rect)).collect())
        });
        rects.unwrap_or_default()
    }

    /// `None` if it has no box. <https://drafts.csswg.org/cssom-view/#dom-element-getboundingclientrect>
    pub fn bounding_client_rect(&self, element: NodeId) -> Option<Rect> {
        let rects = self.client_rects(element);
        let visible = rects.iter().copied().filter(|rect| !rect.is_zero_area());
        visible.reduce(|all, rect| all.union(rect)).or(rects.first().copied())
    }

    /// The nearest element whose box positions, clips and scrolls this one. `None` where the viewport does.
    pub fn containing_block(&self, element: NodeId) -> Option<NodeId> {
        self.with_element(element, |node| {
            let blocks = containing_blocks(node).take_while(|block| !is_fixed(block));
            blocks.filter_map(|block| self.dom_id(container(block)?.id)).next()
        })
    }
}

fn parent(node: &Node) -> Option<&Node> {
    node.tree().get(node.parent?)
}

/// Its children are fallback content or a picture's parts, and have no boxes of their own.
fn is_leaf(node: &Node) -> bool {
    let is_replaced = |name: &str| matches!(name, "audio" | "canvas" | "embed" | "iframe" | "img" | "video");
    node.element_data().is_some_and(|element| is_replaced(&element.name.local))
        || node.extras.control.as_ref().is_some_and(|control| !matches!(control.kind, Kind::ListBox { .. }))
}

pub(crate) fn has_box(node: &Node) -> bool {
    is_laid_out(node) && !node.is_folded_away()
}

/// The content of a closed `details` is, but only its client rectangles tell.
fn is_laid_out(node: &Node) -> bool {
    let styled = if node.is_text_node() { parent(node) } else { Some(node) };
    let display = styled.and_then(|styled| Some(styled.primary_styles()?.clone_display()));
    display.is_some_and(|display| !display.is_none() && (node.is_text_node() || !display.is_contents()))
        && !std::iter::successors(parent(node), |node| parent(node)).any(is_leaf)
}

/// An element's border boxes, and the box whose space they are in: its own, or that of the block with its lines.
fn fragments(node: &Node) -> Option<(&Node, Vec<Rect>)> {
    if !is_laid_out(node) {
        return None;
    }
    // The shapes in an `svg` are given its box.
    let ancestors = std::iter::successors(Some(node), |node| parent(node));
    let node = ancestors
        .filter(|node| node.data.is_element_with_tag_name(&blitz_dom::local_name!("svg")))
        .last()
        .unwrap_or(node);
    let rect = |rect: &taffy::Rect<f32>| {
        Rect::new(rect.left.into(), rect.top.into(), rect.right.into(), rect.bottom.into())
    };
    Some(match node.layout_parent.get().filter(|_| node.is_non_atomic_inline()) {
        Some(block) => (node.tree().get(block)?, node.extras.flow.fragments.iter().map(rect).collect()),
        None => (node, vec![border_box(node)]),
    })
}

/// From the space of [`fragments`] to the viewport's.
fn space_of(node: &Node, owner: &Node) -> Affine {
    let scroll = if node.is_non_atomic_inline() { scroll_offset(owner) } else { Vec2::ZERO };
    to_viewport(owner) * Affine::translate(-scroll)
}

/// To the 64th of a pixel, as in Chromium.
fn in_viewport(transform: Affine, rect: Rect) -> Rect {
    let snap = |value: f64| if value.is_finite() { (value * 64.0).round() / 64.0 + 0.0 } else { 0.0 };
    let Rect { x0, y0, x1, y1 } = transform.transform_rect_bbox(rect);
    Rect::new(snap(x0), snap(y0), snap(x1), snap(y1))
}

pub(crate) fn border_box(node: &Node) -> Rect {
    let size = node.unrounded_layout().size;
    Rect::new(0.0, 0.0, size.width.into(), size.height.into())
}

pub(crate) fn padding_box(node: &Node) -> Rect {
    shrink(border_box(node), node.unrounded_layout().border)
}

pub(crate) fn content_box(node: &Node) -> Rect {
    shrink(padding_box(node), node.unrounded_layout().padding)
}

fn insets(sides: taffy::Rect<f32>) -> Insets {
    Insets::new(sides.left.into(), sides.top.into(), sides.right.into(), sides.bottom.into())
}

fn shrink(rect: Rect, sides: taffy::Rect<f32>) -> Rect {
    let rect = rect - insets(sides);
    Rect { x1: rect.x1.max(rect.x0), y1: rect.y1.max(rect.y0), ..rect }
}

pub(crate) fn location(node: &Node) -> Vec2 {
    let location = node.unrounded_layout().location;
    Vec2::new(location.x.into(), location.y.into())
}

fn scroll_offset(node: &Node) -> Vec2 {
    Vec2::new(node.scroll_offset().x, node.scroll_offset().y)
}

/// The box that its location is relative to.
pub(crate) fn container(node: &Node) -> Option<&Node> {
    node.tree().get(node.containing_block()?).filter(|block| block.element_data().is_some())
}

/// The box itself, and those around it up to the root's.
fn containing_blocks(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| container(node))
}

/// It stays where it is when the viewport scrolls.
pub(crate) fn is_fixed(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| style.clone_position() == Position::Fixed)
        && container(node).is_none_or(|block| container(block).is_none())
}

/// From a box's space to its container's, or to the viewport's.
fn to_container(node: &Node) -> Affine {
    let viewport = node.tree().viewport_scroll();
    let viewport = Vec2::new(viewport.x, viewport.y);
    let scroll =
        container(node).map_or(viewport, scroll_offset) - if is_fixed(node) { viewport } else { Vec2::ZERO };
    Affine::translate(location(node) - scroll) * node.transform().as_deref().copied().unwrap_or_default()
}

fn to_viewport(node: &Node) -> Affine {
    containing_blocks(node).fold(Affine::IDENTITY, |inner, block| to_container(block) * inner)
}
