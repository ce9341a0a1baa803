//! <https://w3c.github.io/IntersectionObserver/#calculate-intersection-rect-algo>

use dom::NodeId;
use engine::Obj;
use render::{Affine, Mirror, Rect};

use super::Margin;
use crate::{
    cssom_view::{bounding_rect, viewport},
    dom::nodes::Node,
    html::navigation::Navigable,
    layout::{Reason, with_layout},
};

/// What a target is seen through.
pub struct Root<'a> {
    /// `None` for the tab's viewport.
    pub node: Option<&'a Obj<Node>>,
    pub margin: Margin,
    pub scroll_margin: Margin,
}

/// All are zero for a target that has no box, or that the root does not contain.
#[derive(Default)]
pub struct Intersection {
    pub target: Rect,
    /// It may have no area, where edges touch.
    pub overlap: Option<Rect>,
    pub root: Rect,
}

impl Intersection {
    pub(super) fn ratio(&self) -> f64 {
        self.overlap.map_or(0.0, |overlap| match self.target.is_zero_area() {
            true => 1.0,
            false => f64::from((overlap.area() as f32 / self.target.area() as f32).min(1.0)),
        })
    }
}

/// An edge that rounding alone has moved cuts nothing, or a target that fills its root would never be wholly in it.
fn clip(rect: Option<Rect>, to: Rect) -> Option<Rect> {
    const ROUNDING: f64 = 1.0 / 64.0;
    let rect = rect?;
    if to.inflate(ROUNDING, ROUNDING).contains_rect(rect) {
        return Some(rect);
    }
    let overlap = Rect::new(rect.x0.max(to.x0), rect.y0.max(to.y0), rect.x1.min(to.x1), rect.y1.min(to.y1));
    (overlap.x0 <= overlap.x1 && overlap.y0 <= overlap.y1).then_some(overlap)
}

/// Whether the root's bounds may be known to the target's document, and so its margins apply.
pub(super) fn is_same_origin(target: &Node, root: Option<&Obj<Node>>) -> bool {
    root.is_some() || Navigable::top().is_none_or(|top| top.window().origin == target.global().origin)
}

impl Root<'_> {
    /// Applies the clips between an element and `root`, in their viewport. The outer `None` is for a root that is
    /// not around the element.
    fn clip_up_to(
        &self,
        mirror: &Mirror,
        element: NodeId,
        root: NodeId,
        mut rect: Option<Rect>,
    ) -> Option<Option<Rect>> {
        for block in std::iter::successors(Some(element), |&inner| mirror.containing_block(inner)) {
            if block == root {
                return (block != element).then_some(rect);
            }
            let overflow = mirror.overflow_clip(block).filter(|_| block != element);
            let margin = if mirror.is_scroll_container(block) { self.scroll_margin } else { Margin::NONE };
            for edge in
                overflow.map(|edge| margin.around(edge)).into_iter().chain(mirror.clip_path_bounds(block))
            {
                rect = clip(rect, mirror.boxes(block)?.to_viewport.transform_rect_bbox(edge));
            }
        }
        (root == mirror.document()).then_some(rect)
    }

    /// <https://w3c.github.io/IntersectionObserver/#intersectionobserver-root-intersection-rectangle>
    fn bounds(&self, mirror: &Mirror, root: NodeId) -> Option<Rect> {
        let (rect, to_viewport) = match mirror.boxes(root) {
            Some(boxes) => (
                if mirror.overflow_clip(root).is_some() { boxes.padding } else { boxes.border },
                boxes.to_viewport,
            ),
            None => (mirror.scrollport(root)?.to_rect(), Affine::IDENTITY),
        };
        let rect = self.margin.around(rect);
        let rect = if mirror.is_scroll_container(root) { self.scroll_margin.around(rect) } else { rect };
        Some(to_viewport.transform_rect_bbox(rect))
    }

    pub fn intersect(&self, target: &Obj<Node>) -> Intersection {
        let foreign = Self { node: None, margin: Margin::NONE, scroll_margin: Margin::NONE };
        let root = if is_same_origin(target, self.node) { self } else { &foreign };
        target.is_connected().then(|| root.follow(target)).flatten().unwrap_or_default()
    }

    /// From frame to frame, up to the root's.
    fn follow(&self, target: &Obj<Node>) -> Option<Intersection> {
        let own = with_layout(target, Reason::Frame, |mirror| {
            bounding_rect(mirror, target.id).filter(|_| mirror.has_box(target.id))
        })??;
        let (mut element, mut rect, mut outwards) = (target.clone(), Some(own), Affine::IDENTITY);
        while let Some(iframe) = viewport::container_of(&*element.window()?).filter(|_| self.node.is_none()) {
            let inside = with_layout(&element, Reason::Frame, |mirror| {
                let port = self.scroll_margin.around(mirror.scrollport(mirror.document())?.to_rect());
                Some(clip(self.clip_up_to(mirror, element.id, mirror.document(), rect)?, port))
            })??;
            let step = with_layout(&iframe, Reason::Frame, |mirror| viewport::to_parent(mirror, &iframe))??;
            (element, rect, outwards) =
                (iframe, inside.map(|rect| step.transform_rect_bbox(rect)), step * outwards);
        }
        with_layout(&element, Reason::Frame, |mirror| {
            let root = self.node.map_or(mirror.document(), |root| root.id);
            let (rect, root) = (self.clip_up_to(mirror, element.id, root, rect)?, self.bounds(mirror, root)?);
            let overlap = clip(rect, root).map(|rect| outwards.inverse().transform_rect_bbox(rect));
            Some(Intersection { target: own, overlap: overlap.filter(Rect::is_finite), root })
        })?
    }
}
