//! [Multi-column layout](https://drafts.csswg.org/css-multicol/). Departure: columns break only between
//! children, and between the lines of a child that is a plain paragraph.

use style::{
    properties::ComputedValues,
    values::{
        computed::Length,
        generics::{
            column::GenericColumnCount as ColumnCount,
            length::{GenericLengthPercentageOrAuto as OrAuto, GenericLengthPercentageOrNormal as OrNormal},
        },
        specified::box_::DisplayInside,
    },
};
use taffy::{
    AvailableSpace, CoreStyle, LayoutInput, LayoutOutput, LayoutPartialTree, Point, RequestedAxis, Size,
};

use super::{
    Algorithm, display,
    frame::{Contents, Sides, child_inputs, sane},
    lines::count_lines,
    stand_in,
    text::Item,
};
use crate::{Node, NodeId, layout::LayoutPassState, taffy_node_id};

/// The fewest lines of a paragraph on either side of a break: the initial `orphans` and `widows`.
/// Where both cannot be had, Chromium gives up the second.
const FEWEST_LINES: usize = 2;

pub(super) fn has_columns(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| style.get_column().is_multicol())
        && matches!(display(node).inside(), DisplayInside::Flow | DisplayInside::FlowRoot)
}

/// A single child that can't be split is better left at its full width.
pub(super) fn can_share_out(node: &Node) -> bool {
    match node.layout_children.borrow().as_deref() {
        Some(&[only]) => can_split(node.with(only)),
        children => children.is_some_and(|children| !children.is_empty()),
    }
}

/// A paragraph that is split keeps one box, the bounds of its parts. So that box must not show.
fn can_split(node: &Node) -> bool {
    let is_plain = |style: &ComputedValues| {
        let avoids = |name| stand_in(style, name).is_some_and(|value| value.starts_with("avoid"));
        !["break-inside", "page-break-inside"].into_iter().any(avoids)
            && style.get_position().height.is_auto()
            && !style.clone_overflow_y().is_scrollable()
            && style.resolve_color(&style.get_background().background_color).alpha == 0.0
    };
    node.flags.is_inline_root()
        && node.extras.control.is_none()
        && !node.extras.flow.items.iter().any(|item| matches!(item, Item::Float(_)))
        && node.primary_styles().is_some_and(|style| is_plain(&style))
}

struct Child {
    id: NodeId,
    inputs: LayoutInput,
    output: LayoutOutput,
    sides: Sides,
    /// The height of each line, or of the whole if it can't be split.
    slices: Vec<f32>,
}

/// What one column has of a child.
struct Part {
    column: usize,
    first_slice: usize,
    top: f32,
    bottom: f32,
}

/// The parts of each child, in columns of this height. Margins vanish at a break.
fn distribute(children: &[Child], height: f32) -> Vec<Vec<Part>> {
    let (mut column, mut bottom, mut margin) = (0, 0.0, 0.0_f32);
    let parts = children.iter().map(|Child { slices, sides, .. }| {
        let (mut parts, mut first_slice, mut top) = (Vec::new(), 0, bottom + margin.max(sides.margin.top));
        while let rest @ [_, ..] = &slices[first_slice..] {
            let ends = rest.iter().scan(top, |end, slice| Some(*end + slice).inspect(|next| *end = *next));
            let mut count = ends.take_while(|&end| end <= height).count();
            if count < rest.len() {
                count = count.min(rest.len().saturating_sub(FEWEST_LINES).max(FEWEST_LINES));
                count = if count < FEWEST_LINES { 0 } else { count };
            }
            if count == 0 && bottom == 0.0 {
                count = rest.len().min(FEWEST_LINES);
            }
            if count > 0 {
                bottom = top + rest[..count].iter().sum::<f32>();
                parts.push(Part { column, first_slice, top, bottom });
                first_slice += count;
            }
            if count < rest.len() {
                (column, top, bottom) = (column + 1, 0.0, 0.0);
            }
        }
        margin = sides.margin.bottom;
        parts
    });
    parts.collect()
}

/// Where the last child ends, with its margin.
fn end_of(children: &[Child], parts: &[Vec<Part>]) -> f32 {
    let last = parts.iter().flatten().last().zip(children.last());
    sane(last.map_or(0.0, |(part, child)| part.bottom + child.sides.margin.bottom))
}

/// In the shortest columns that hold them all, starting from an even share. Also returns the height that they use.
fn balance(children: &[Child], count: usize) -> (Vec<Vec<Part>>, f32) {
    let whole = end_of(children, &distribute(children, f32::INFINITY));
    let (mut short, mut enough) = (whole / count as f32, whole + 1.0);
    for _ in 0..24 {
        let middle = (short + enough) / 2.0;
        let fits = distribute(children, middle)
            .iter()
            .flatten()
            .all(|part| part.column < count && part.bottom <= middle);
        *(if fits { &mut enough } else { &mut short }) = middle;
    }
    let parts = distribute(children, enough);
    let end = end_of(children, &parts).min(enough);
    let height = parts.iter().flatten().map(|part| part.bottom).fold(end, f32::max);
    (parts, height)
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
        let (places, height) = balance(&children, count);
        for (mut child, parts) in children.into_iter().zip(places) {
            let Some(first) = parts.first() else { continue };
            let x = inset.left + first.column as f32 * (column_width + gap) + child.sides.margin.left;
            let y = inset.top + if parts.len() > 1 { 0.0 } else { first.top };
            if parts.len() > 1 {
                self.split(&mut child, &parts, column_width + gap, height);
            }
            let corner = Point { x, y } + self.relative_offset(child.id, Size::NONE);
            self.place(&mut contents, child.id, child.output, child.sides, corner);
        }
        for child in positioned {
            self.defer(&mut contents, child, Point { x: inset.left, y: inset.top });
        }
        contents.into_output(Size { width, height: frame.height(width, height) }, frame.sides.border)
    }

    /// Breaks a paragraph's lines again, each in its column. `pitch` is from one column to the next.
    fn split(&mut self, child: &mut Child, parts: &[Part], pitch: f32, height: f32) {
        let corner = |part: &Part| Point { x: (part.column - parts[0].column) as f32 * pitch, y: part.top };
        self.nodes[child.id].extras.flow.column_starts =
            parts.iter().map(|part| (part.first_slice, corner(part))).collect();
        let output = self.run(Algorithm::Lines, child.id, child.inputs, None);
        let width = output.size.width + parts.last().map_or(0.0, |part| corner(part).x);
        child.output = LayoutOutput { size: Size { width, height }, ..output };
        // What it remembers is for lines that are no longer there.
        self.nodes[child.id].clear_layout_cache();
    }

    fn lay_out_in_column(&mut self, id: NodeId, width: f32) -> Child {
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
        let output = self.compute_child_layout(taffy_node_id(id), inputs);
        let node = &self.nodes[id];
        let lines = node.element_data().and_then(|element| element.inline_layout_data.as_ref());
        let lines = lines.filter(|_| can_split(node) && sides.inset().vertical_axis_sum() == 0.0);
        let mut slices: Vec<_> = lines
            .into_iter()
            .flat_map(|lines| lines.layout.lines().take(count_lines(&lines.layout)))
            .map(|line| sane(line.metrics().line_height))
            .collect();
        if slices.len() <= FEWEST_LINES {
            slices = vec![sane(output.size.height)];
        }
        Child { id, inputs, output, sides, slices }
    }
}
