//! Where the shapes in an `svg` element are. Layout gives a box only to the outermost `svg`.
//! <https://svgwg.org/svg2-draft/types.html#InterfaceSVGGraphicsElement>

pub mod load_event;
mod shapes;

use dom::{NodeId, Tree};
use engine::{Interface, Members};
use render::{Affine, Mirror, Rect};
use shapes::Placed;
pub use shapes::svg_tag;

use crate::{
    cssom_view::measure, dom::nodes::with_tree, geometry::new_rect, html::elements::reflection::Unchecked,
};

/// An SVG element and those around it, up to the outermost `svg`.
pub fn svg_ancestors(tree: &Tree, element: NodeId) -> impl Iterator<Item = NodeId> {
    let is_part = move |&node: &NodeId| match svg_tag(tree, node) {
        "" => false,
        tag => tag != "foreignObject" || node == element,
    };
    tree.inclusive_ancestors(element).take_while(is_part)
}

/// The bounding box in the element's own units, the way from those to the viewport, and whether it is the outermost.
fn locate(mirror: &Mirror, element: NodeId) -> Option<(Rect, Affine, bool)> {
    with_tree(|tree| {
        let ancestors: Vec<_> = svg_ancestors(tree, element).collect();
        let (&outermost, inner) =
            ancestors.split_last().filter(|&(&outermost, _)| svg_tag(tree, outermost) == "svg")?;
        let boxes = mirror.boxes(outermost).filter(|_| mirror.has_box(element))?;
        let start = Placed { tree, element: outermost, viewport: boxes.content.size() }.fit(boxes.content);
        let (transform, viewport) = inner.iter().rev().fold(start, |(outer, viewport), &element| {
            let (transform, viewport) = Placed { tree, element, viewport }.inside();
            (outer * transform, viewport)
        });
        let bounds = Placed { tree, element, viewport }.bounding_box(&|child| mirror.has_box(child));
        Some((bounds.unwrap_or_default(), boxes.to_viewport * transform, inner.is_empty()))
    })
}

/// In its own units. `None` for an element that has a CSS box instead.
pub fn shape_box(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    locate(mirror, element).and_then(|(bounds, _, is_outermost)| (!is_outermost).then_some(bounds))
}

/// The same in the viewport.
pub fn shape_rect(mirror: &Mirror, element: NodeId) -> Option<Rect> {
    let (bounds, transform, is_outermost) = locate(mirror, element)?;
    (!is_outermost).then(|| transform.transform_rect_bbox(bounds))
}

pub fn define_for_graphics_element(members: &mut Members, interface: &'static Interface) {
    members.method("getBBox", move |this: Unchecked| {
        let element = this.check(interface)?;
        new_rect(measure(&element, "getBBox", |mirror| Some(locate(mirror, element.id)?.0)))
    });
}
