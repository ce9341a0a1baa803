//! [Size containers](https://drafts.csswg.org/css-conditional-5/#container-type): boxes whose size does not depend on
//! their content, so that the content's style can depend on their size.

use app_units::Au;
use euclid::default::Size2D;
use style::values::computed::{Contain, ContainerType};
use taffy::{LayoutInput, Line};

use super::Algorithm;
use crate::{BaseDocument, Node, NodeId, RestyleHint, layout::LayoutPassState};

pub(crate) type ContainerSize = Size2D<Option<Au>>;

/// Whether its width, and its height, are as if it were empty.
fn contained_axes(node: &Node) -> (bool, bool) {
    node.primary_styles().map_or((false, false), |style| {
        let (kind, contain) = (style.clone_container_type(), style.clone_contain());
        (
            kind.is_size_container_type() || contain.contains(Contain::INLINE_SIZE),
            kind.contains(ContainerType::SIZE) || contain.contains(Contain::BLOCK_SIZE),
        )
    })
}

fn content_size(node: &Node) -> ContainerSize {
    let ((has_width, has_height), layout) = (contained_axes(node), node.unrounded_layout());
    let size = (layout.size - (layout.border + layout.padding).sum_axes()).map(super::frame::sane);
    let has_box = !node.extras.flow.is_in_lines && !super::display(node).is_contents();
    let known = |length, is_contained: bool| (has_box && is_contained).then(|| Au::from_f32_px(length));
    Size2D::new(known(size.width, has_width), known(size.height, has_height))
}

/// The size that style has been told of. It is unknown until `restyle_resized_containers` has seen a layout.
pub(crate) fn query_size(node: &Node) -> ContainerSize {
    let told = &node.extras.flow.container_size;
    if told.get().is_none() {
        told.set(Some(ContainerSize::default()));
        let root = std::iter::successors(Some(node), |node| node.tree().get(node.parent?)).last();
        root.inspect(|root| root.extras.flow.queried_containers.borrow_mut().push(node.id));
    }
    told.get().unwrap_or_default()
}

impl BaseDocument {
    /// Whether some style depends on layout.
    pub fn has_queried_containers(&self) -> bool {
        !self.root_node().extras.flow.queried_containers.borrow().is_empty()
    }

    /// Follows a layout. Returns whether any container's content needs new style.
    pub fn restyle_resized_containers(&mut self) -> bool {
        let mut queried = self.root_node().extras.flow.queried_containers.take();
        queried.retain(|&id| self.nodes.get(id).is_some());
        let mut has_changed = false;
        for &id in &queried {
            let node = &mut self.nodes[id];
            let size =
                Some(if node.primary_styles().is_some() { content_size(node) } else { Default::default() });
            if node.extras.flow.container_size.replace(size) != size {
                // Restyling the container itself, for its pseudo-elements, would drop the animated size.
                let is_animated = node.extras.animation.overlays.is_some();
                node.set_restyle_hint(if is_animated {
                    RestyleHint::RESTYLE_DESCENDANTS
                } else {
                    RestyleHint::restyle_subtree()
                });
                has_changed = true;
            }
        }
        self.root_node().extras.flow.queried_containers.replace(queried);
        has_changed
    }
}

impl LayoutPassState<'_> {
    /// The inputs with a contained box's size fixed. `None` for any other box.
    pub(super) fn contain(&self, id: NodeId, mut inputs: LayoutInput) -> Option<LayoutInput> {
        let node = &self.nodes[id];
        let (has_width, has_height) = contained_axes(node);
        let is_leaf = || super::is_replaced(node) || node.extras.control.is_some();
        if !has_width || is_leaf() || self.algorithm(node) == Algorithm::Table {
            return None;
        }
        let frame = self.frame(id, inputs);
        let width = frame.width(inputs.available_space.width, 0.0, 0.0);
        inputs.known_dimensions.width = Some(width);
        if has_height {
            inputs.known_dimensions.height = Some(frame.height(width, 0.0));
        }
        Some(LayoutInput { vertical_margins_are_collapsible: Line::FALSE, ..inputs })
    }
}
