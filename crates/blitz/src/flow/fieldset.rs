//! [A fieldset's legend](https://html.spec.whatwg.org/#the-fieldset-and-legend-elements) sits in its top border.

use taffy::{AvailableSpace, LayoutInput, LayoutOutput, LayoutPartialTree, MaybeMath, Point, RunMode, Size};

use super::{
    frame::{Contents, child_inputs},
    is_floated,
};
use crate::{Node, NodeId, layout::LayoutPassState, local_name, taffy_node_id};

pub(super) fn legend_of(node: &Node) -> Option<NodeId> {
    if !node.data.is_element_with_tag_name(&local_name!("fieldset")) {
        return None;
    }
    node.layout_children.borrow().iter().flatten().copied().find(|&id| {
        let child = node.with(id);
        child.data.is_element_with_tag_name(&local_name!("legend"))
            && !is_floated(child)
            && !child.is_out_of_flow()
    })
}

impl LayoutPassState<'_> {
    /// Lays the rest out as if there were no legend, and then moves it down.
    pub(super) fn lay_out_fieldset(
        &mut self,
        id: NodeId,
        legend: NodeId,
        inputs: LayoutInput,
    ) -> LayoutOutput {
        let frame = self.frame(id, inputs);
        let inset = frame.sides.inset();
        let inner_width = frame.size.width.maybe_sub(inset.horizontal_axis_sum());
        let space = inner_width.map_or(
            inputs.available_space.width.maybe_sub(inset.horizontal_axis_sum()),
            AvailableSpace::Definite,
        );
        let legend_inputs = LayoutInput {
            run_mode: inputs.run_mode,
            ..child_inputs(space, Size { width: inner_width, height: None })
        };
        let (sides, laid_out) = (
            self.sides(legend, inner_width),
            self.compute_child_layout(taffy_node_id(legend), legend_inputs),
        );
        let overhang = frame.sides.border.top - laid_out.size.height;
        let shift = (sides.margin.bottom - overhang.min(overhang / 2.0)).max(0.0);

        let all = self.layout_children(id);
        let rest: Vec<_> = all.iter().copied().filter(|&child| child != legend).collect();
        self.nodes[id].layout_children.replace(Some(rest.as_slice().into()));
        let known_dimensions = Size { height: frame.size.height.maybe_sub(shift), ..inputs.known_dimensions };
        let mut output =
            self.dispatch_child_layout(taffy_node_id(id), LayoutInput { known_dimensions, ..inputs }, None);
        self.nodes[id].layout_children.replace(Some(all.into()));

        output.size.height += shift;
        if frame.size.width.is_none() {
            output.size.width =
                output.size.width.max(laid_out.size.width + (inset + sides.margin).horizontal_axis_sum());
        }
        if inputs.run_mode == RunMode::PerformLayout {
            for child in rest {
                if !self.nodes[child].is_out_of_flow() {
                    self.nodes[child].unrounded_layout_mut().location.y += shift;
                }
            }
            output.oof_candidates.translate(Point { x: 0.0, y: shift });
            output.oof_positioning_area.iter_mut().for_each(|area| area.offset.y += shift);
            output.baselines.first = output.baselines.first.maybe_add(shift);
            let (mut contents, corner) =
                (Contents::new(), Point { x: inset.left + sides.margin.left, y: overhang.max(0.0) / 2.0 });
            self.place(&mut contents, legend, laid_out, sides, corner);
            output.oof_candidates.append(&mut contents.positioned);
        }
        output
    }
}
