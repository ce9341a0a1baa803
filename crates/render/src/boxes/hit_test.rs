//! Hit testing: the boxes that contain a point, sorted into [painting order](https://drafts.csswg.org/css2/#elaborate-stacking-contexts).

use blitz_dom::{Node, local_name};
use dom::NodeId;
use kurbo::{Affine, Point, Rect, RoundedRect, Shape};
use rustc_hash::FxHashMap;
use style::{
    computed_values::{
        pointer_events::T as PointerEvents, position::T as Position, visibility::T as Visibility,
    },
    values::{
        computed::{Length, Overflow},
        specified::box_::{DisplayInside, DisplayOutside},
    },
};
use style_dom::ElementState;

use super::{
    border_box, container, fragments, is_leaf, padding_box, parent, scroll_offset, scrolling::used_overflow,
    to_container,
};
use crate::Mirror;

/// Within a stacking context, from back to front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Behind(i32),
    Block,
    Float,
    Inline,
    Positioned(i32),
    TopLayer(i32),
}

/// The phase and tree order of each group that a box is painted in, outermost first, and then its own.
type Rank = Vec<(Phase, usize)>;

struct Search {
    point: Point,
    /// The point in each box's own space, and whether it is within the clips around that box.
    points: FxHashMap<blitz_dom::NodeId, (Point, bool)>,
    visited: usize,
    hits: Vec<(Rank, blitz_dom::NodeId)>,
    /// The topmost modal dialog, which makes all that is below it inert.
    modal: Option<(i32, blitz_dom::NodeId)>,
}

impl Mirror {
    /// The elements at a point of the viewport, topmost first, without those that pointers pass through.
    /// They may be in shadow trees. The root element is last, unless the point is outside the viewport.
    pub fn elements_at(&self, point: Point) -> Vec<NodeId> {
        let blitz = self.blitz();
        let is_inside = self.scrollport(self.document).is_some_and(|size| size.to_rect().contains(point));
        let Some(root) = blitz.try_root_element().filter(|_| is_inside) else { return Vec::new() };
        let mut search =
            Search { point, points: FxHashMap::default(), visited: 0, hits: Vec::new(), modal: None };
        search.visit(root, &[], &[], false);
        if let Some((rank, dialog)) = search.modal {
            let backdrop = vec![(Phase::TopLayer(rank), 0)];
            search.hits.retain(|hit| hit.0 > backdrop);
            search.hits.push((backdrop, dialog));
        }
        search.hits.sort_by(|a, b| b.0.cmp(&a.0));
        let mut elements = Vec::new();
        for id in search.hits.iter().map(|hit| hit.1).filter(|&id| id != root.id).chain([root.id]) {
            let element = self.dom_id(id).or_else(|| self.dom_id(blitz.nodes[id].parent?));
            elements.extend(element.filter(|element| !elements.contains(element)));
        }
        elements
    }
}

impl Search {
    /// `context` is the rank of the nearest stacking context, and `group` that of the nearest box that is painted as one.
    fn visit(&mut self, node: &Node, context: &[(Phase, usize)], group: &[(Phase, usize)], is_inert: bool) {
        let Some(style) =
            node.primary_styles().filter(|style| !style.clone_display().is_none() && !node.is_folded())
        else {
            return;
        };
        self.visited += 1;
        let display = style.clone_display();
        let is_item = parent(node).and_then(Node::primary_styles).is_some_and(|style| {
            matches!(style.clone_display().inside(), DisplayInside::Flex | DisplayInside::Grid)
        });
        let is_context = node.is_stacking_context_root(is_item) && !display.is_contents();
        let is_positioned = style.clone_position() != Position::Static;
        let z_index = if is_positioned || is_item { node.z_index() } else { 0 };
        let (outer, phase) = match node.extras.top_layer {
            Some(rank) => (&[][..], Phase::TopLayer(rank)),
            None if display.is_contents() || container(node).is_none() => (group, Phase::Block),
            None if z_index < 0 => (context, Phase::Behind(z_index)),
            None if is_context || is_positioned => (context, Phase::Positioned(z_index)),
            None if style.clone_float().is_floating() => (group, Phase::Float),
            None if is_item || display.outside() == DisplayOutside::Inline => (group, Phase::Inline),
            None => (group, Phase::Block),
        };
        let is_modal = node.element_state().contains(ElementState::MODAL);
        if let Some(rank) = node.extras.top_layer.filter(|_| is_modal) {
            self.modal = self.modal.max(Some((rank, node.id)));
        }
        let is_inert = (is_inert && !is_modal) || node.attr(local_name!("inert")).is_some();
        let is_target = !is_inert
            && !display.is_contents()
            && style.clone_visibility() == Visibility::Visible
            && style.clone_pointer_events() != PointerEvents::None;
        let own = [outer, &[(phase, self.visited)]].concat();
        if is_target && self.is_over_text_of(node) {
            let lines = if phase == Phase::Block { group } else { &own };
            self.hits.push(([lines, &[(Phase::Inline, self.visited)]].concat(), node.id));
        } else if is_target && self.is_over(node) {
            self.hits.push((own.clone(), node.id));
        }
        if is_leaf(node) || node.data.is_element_with_tag_name(&local_name!("svg")) {
            return;
        }
        let group = if phase == Phase::Block { group } else { &own };
        let context = if is_context && phase != Phase::Block { &own } else { context };
        for child in node.before().into_iter().chain(node.children.iter().copied()).chain(node.after()) {
            self.visit(node.with(child), context, group, is_inert);
        }
    }

    fn point_in(&mut self, node: &Node) -> (Point, bool) {
        if let Some(&known) = self.points.get(&node.id) {
            return known;
        }
        let (outer, is_unclipped) =
            container(node).map_or((self.point, true), |block| self.point_among_contents_of(block));
        let found =
            (Affine::inverse(to_container(node)) * outer, is_unclipped || node.extras.top_layer.is_some());
        self.points.insert(node.id, found);
        found
    }

    fn point_among_contents_of(&mut self, block: &Node) -> (Point, bool) {
        let ((point, is_unclipped), clip, [across, down]) =
            (self.point_in(block), padding_box(block), used_overflow(block));
        let is_within = (across == Overflow::Visible || (clip.x0..clip.x1).contains(&point.x))
            && (down == Overflow::Visible || (clip.y0..clip.y1).contains(&point.y));
        (point, is_unclipped && is_within)
    }

    fn is_over_lines(&mut self, block: &Node, rects: impl FnOnce() -> Vec<Rect>) -> bool {
        let (point, is_unclipped) = self.point_among_contents_of(block);
        let point = point + scroll_offset(block);
        let reach = block.unrounded_layout().scrollable_overflow_rect;
        let is_near = (-100.0..f64::from(reach.bottom) + 100.0).contains(&point.y);
        is_unclipped && is_near && rects().iter().any(|rect| rect.contains(point))
    }

    fn is_over(&mut self, node: &Node) -> bool {
        if node.is_non_atomic_inline()
            && let Some(block) = node.inline_root_ancestor()
        {
            return self.is_over_lines(block, || fragments(node).map(|found| found.1).unwrap_or_default());
        }
        let (point, is_unclipped) = self.point_in(node);
        is_unclipped
            && border_box(node).contains(point)
            && super::has_box(node)
            && is_within_corners(node, point)
    }

    /// Text is hit where it overflows its block, and above the blocks that overlap it.
    fn is_over_text_of(&mut self, node: &Node) -> bool {
        node.flags.is_inline_root() && self.is_over_lines(node, || super::text::own_runs(node))
    }
}

fn is_within_corners(node: &Node, point: Point) -> bool {
    let (Some(style), rect) = (node.primary_styles(), border_box(node)) else { return true };
    let border = style.get_border();
    let corners = [
        &border.border_top_left_radius,
        &border.border_top_right_radius,
        &border.border_bottom_right_radius,
        &border.border_bottom_left_radius,
    ];
    let radii = corners.map(|radius| {
        f64::from(radius.0.width.0.resolve(Length::new(rect.width().min(rect.height()) as f32)).px())
    });
    radii == [0.0; 4] || RoundedRect::from_rect(rect, <(f64, f64, f64, f64)>::from(radii)).contains(point)
}
