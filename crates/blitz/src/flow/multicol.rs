//! [Multi-column layout](https://drafts.csswg.org/css-multicol/). Departure: columns break only between children.

use style::values::{
    computed::Length,
    generics::{
        column::GenericColumnCount as ColumnCount,
        length::{GenericLengthPercentageOrAuto as OrAuto, GenericLengthPercentageOrNormal as OrNormal},
    },
    specified::box_::DisplayInside,
};
use taffy::{
    AvailableSpace, CoreStyle, LayoutInput, LayoutOutput, LayoutPartialTree, Point, RequestedAxis, Size,
};

use super::{
    display,
    frame::{Contents, Sides, child_inputs, sane},
};
use crate::{Node, NodeId, layout::LayoutPassState, taffy_node_id};

/// A single child can't be shared out, and is better left at its full width.
pub(super) fn has_columns(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| style.get_column().is_multicol())
        && matches!(display(node).inside(), DisplayInside::Flow | DisplayInside::FlowRoot)
        && node.layout_children.borrow().as_ref().is_some_and(|children| children.len() > 1)
}

/// The column and the top of each child, in columns of this height. Margins vanish at a break.
fn distribute(children: &[(NodeId, LayoutOutput, Sides)], height: f32) -> Vec<(usize, f32)> {
    let (mut column, mut bottom, mut margin) = (0, 0.0, 0.0_f32);
    let places = children.iter().map(|(_, output, sides)| {
        let mut top = bottom + margin.max(sides.margin.top);
        if bottom > 0.0 && top + output.size.height > height {
            (column, top) = (column + 1, 0.0);
        }
        (bottom, margin) = (top + output.size.height, sides.margin.bottom);
        (column, top)
    });
    places.collect()
}

/// In the shortest columns that hold them all.
fn balance(children: &[(NodeId, LayoutOutput, Sides)], count: usize) -> Vec<(usize, f32)> {
    let heights =
        children.iter().map(|(_, output, sides)| output.size.height + sides.margin.vertical_axis_sum());
    let (mut short, mut enough) = (0.0, heights.map(sane).sum::<f32>() + 1.0);
    for _ in 0..24 {
        let middle = (short + enough) / 2.0;
        let fits = distribute(children, middle).last().is_none_or(|&(column, _)| column < count);
        *(if fits { &mut enough } else { &mut short }) = middle;
    }
    distribute(children, children.iter().map(|child| child.1.size.height).fold(enough, f32::max))
}

impl LayoutPassState<'_> {
    /// How many columns there are in a content box, and the gap between them.
    fn columns_in(&self, id: NodeId, width: f32) -> Option<(usize, f32)> {
        let style = self.nodes[id].primary_styles()?;
        let gap = sane(match &style.get_position().column_gap {
            OrNormal::LengthPercentage(gap) => gap.0.resolve(Length::new(width)).px(),
            OrNormal::Normal => style.get_font().font_size.used_size.0.px(),
        });
        let stated = match style.get_column().column_count {
            ColumnCount::Integer(count) => count.0 as usize,
            ColumnCount::Auto => usize::MAX,
        };
        let fitting = match style.get_column().column_width {
            OrAuto::LengthPercentage(least) => ((width + gap) / (least.0.px().max(1.0) + gap)) as usize,
            OrAuto::Auto => usize::MAX,
        };
        Some((stated.min(fitting).max(1), gap))
    }

    pub(super) fn lay_out_columns(&mut self, id: NodeId, inputs: LayoutInput) -> LayoutOutput {
        let (frame, mut contents) = (self.frame(id, inputs), Contents::new());
        let (positioned, in_flow): (Vec<_>, Vec<_>) =
            self.layout_children(id).into_iter().partition(|&child| self.nodes[child].is_out_of_flow());
        let (inset, space) = (frame.sides.inset(), inputs.available_space.width);
        let width = frame.size.width.unwrap_or_else(|| {
            let (count, gap) = self.columns_in(id, 0.0).unwrap_or((1, 0.0));
            let [min, max] = [AvailableSpace::MinContent, AvailableSpace::MaxContent].map(|space| {
                let widest = in_flow.iter().map(|&child| self.measure_width(child, space, None));
                (widest.fold(0.0, f32::max) + gap) * count as f32 - gap
            });
            frame.width(space, min, max)
        });
        if inputs.run_mode == taffy::RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }
        let inner = sane(width - inset.horizontal_axis_sum());
        let (count, gap) = self.columns_in(id, inner).unwrap_or((1, 0.0));
        let column_width = sane((inner + gap) / count as f32 - gap);
        let children: Vec<_> =
            in_flow.into_iter().map(|child| self.lay_out_in_column(child, column_width)).collect();
        let (places, mut height, last) =
            (balance(&children, count), 0.0_f32, children.len().saturating_sub(1));
        for (index, ((child, output, sides), (column, top))) in children.into_iter().zip(places).enumerate() {
            height =
                height.max(top + output.size.height + if index == last { sides.margin.bottom } else { 0.0 });
            let x = inset.left + column as f32 * (column_width + gap) + sides.margin.left;
            let corner = Point { x, y: inset.top + top } + self.relative_offset(child, Size::NONE);
            self.place(&mut contents, child, output, sides, corner);
        }
        for child in positioned {
            self.defer(&mut contents, child, Point { x: inset.left, y: inset.top });
        }
        contents.into_output(Size { width, height: frame.height(width, height) }, frame.sides.border)
    }

    fn lay_out_in_column(&mut self, id: NodeId, width: f32) -> (NodeId, LayoutOutput, Sides) {
        let sides = self.sides(id, Some(width));
        let room = sane(width - sides.margin.horizontal_axis_sum());
        let mut inputs =
            child_inputs(AvailableSpace::Definite(room), Size { width: Some(width), height: None });
        let node = &self.nodes[id];
        if node.layout_style().size().width.is_auto()
            && !super::is_replaced(node)
            && !node.extras.flow.shrinks_to_fit
        {
            inputs.known_dimensions.width = Some(room);
        }
        (id, self.compute_child_layout(taffy_node_id(id), inputs), sides)
    }
}
