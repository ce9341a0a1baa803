//! [Table layout](https://drafts.csswg.org/css-tables/). Groups, rows and cells are boxes, each within the one before.

mod columns;
mod grid;
mod placement;
mod rows;

use std::ops::Range;

use grid::{Cell, Grid};
use style::computed_values::{
    border_collapse::T as BorderCollapse, caption_side::T as CaptionSide, table_layout::T as TableLayout,
};
use style::values::specified::box_::DisplayInside;
use taffy::{
    AvailableSpace, Baselines, CoreStyle, LayoutInput, LayoutOutput, LayoutPartialTree, Point, Rect,
    RequestedAxis, RunMode, Size,
};

use super::frame::{Contents, child_inputs, sane};
use crate::{NodeId, layout::LayoutPassState, taffy_node_id};

/// In cells that are nested deeper, percentage heights are `auto`: each level would double the work.
const MAX_RELAYOUT_DEPTH: usize = 4;

/// Columns or rows, with a gap before each and after the last.
struct Tracks {
    starts: Vec<f32>,
    gap: f32,
}

impl Tracks {
    fn new(sizes: &[f32], origin: f32, gap: f32) -> Self {
        let first = if sizes.is_empty() { origin } else { origin + gap };
        let later = sizes.iter().scan(first, |start, size| {
            *start += size + gap;
            Some(*start)
        });
        Self { starts: [first].into_iter().chain(later).collect(), gap }
    }

    fn size(&self, span: &Range<usize>) -> f32 {
        sane(self.starts[span.end] - self.starts[span.start] - self.gap)
    }

    fn end(&self) -> f32 {
        self.starts[self.starts.len() - 1]
    }
}

fn gaps(count: usize, gap: f32) -> f32 {
    if count == 0 { 0.0 } else { gap * (count + 1) as f32 }
}

struct Table {
    grid: Grid,
    columns: Tracks,
    rows: Tracks,
    /// From the top of each row.
    baselines: Vec<f32>,
    is_collapsed: bool,
}

impl LayoutPassState<'_> {
    pub(super) fn lay_out_table(&mut self, id: NodeId, inputs: LayoutInput) -> LayoutOutput {
        let Some(style) = self.nodes[id].primary_styles().map(|style| style.clone()) else {
            return LayoutOutput::HIDDEN;
        };
        let (mut grid, mut sides) = (self.grid(id), self.sides(id, inputs.parent_size.width));
        let (is_collapsed, spacing) =
            (style.clone_border_collapse() == BorderCollapse::Collapse, style.clone_border_spacing().0);
        let gap = if is_collapsed {
            Size::ZERO
        } else {
            Size { width: spacing.width.px(), height: spacing.height.px() }
        };
        if is_collapsed {
            (sides.border, sides.padding) = (self.collapse_borders(id, &mut grid), Rect::ZERO);
        }
        let (frame, inset, between) =
            (self.frame_with(id, inputs, sides), sides.inset(), gaps(grid.column_count, gap.width));

        let is_fixed =
            style.clone_table_layout() == TableLayout::Fixed && !style.get_position().width.is_auto();
        let (measures, space) =
            (self.measure_columns(&grid, gap.width, is_fixed), inputs.available_space.width);
        let captions = grid
            .captions
            .iter()
            .map(|&caption| self.measure_width(caption, AvailableSpace::MinContent, None));
        let min = captions.fold(measures.min() + between + inset.horizontal_axis_sum(), f32::max);
        let max = if space.is_definite() { measures.max_for_shares() } else { measures.max() };
        let width = sane(frame.width(space, 0.0, max + between).max(min));
        if inputs.run_mode == RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }
        let columns = Tracks::new(
            &measures.widths(width - inset.horizontal_axis_sum() - between),
            inset.left,
            gap.width,
        );

        let mut contents = Contents::new();
        let top = self.place_captions(&grid, CaptionSide::Top, width, 0.0, &mut contents);
        let mut outputs: Vec<_> =
            grid.cells.iter().map(|cell| self.lay_out_content(cell, &columns)).collect();
        let (mut heights, baselines) = self.measure_rows(&grid, &outputs, gap.height);
        let natural = heights.iter().sum::<f32>() + gaps(heights.len(), gap.height);
        let captions = if inputs.known_dimensions.height.is_some() { top } else { 0.0 };
        let spare = frame.height(width, natural) - captions - inset.vertical_axis_sum() - natural;
        self.stretch_rows(&grid, &mut heights, spare.max(0.0));
        let rows = Tracks::new(&heights, top + inset.top, gap.height);
        let bottom = rows.end() + inset.bottom + if heights.is_empty() { spare.max(0.0) } else { 0.0 };
        let height = self.place_captions(&grid, CaptionSide::Bottom, width, bottom, &mut contents);

        for (cell, output) in grid.cells.iter().zip(&mut outputs) {
            let has_height =
                !style.get_position().height.is_auto() || self.stated_height(cell.id, 0.0).is_some();
            if has_height && self.has_percentage_heights(cell) {
                *output = self.lay_out_content_within(
                    cell,
                    Size {
                        width: output.size.width,
                        height: sane(rows.size(&cell.rows) - cell.sides.inset().vertical_axis_sum()),
                    },
                );
            }
        }

        let table = Table { grid, columns, rows, baselines, is_collapsed };
        self.place_parts(&table, outputs, &mut contents);
        table
            .grid
            .positioned
            .iter()
            .for_each(|&child| self.defer(&mut contents, child, Point { x: inset.left, y: top + inset.top }));
        let baselines =
            Baselines::from_first(table.baselines.first().map(|baseline| table.rows.starts[0] + baseline));
        LayoutOutput { baselines, ..contents.into_output(Size { width, height: sane(height) }, sides.border) }
    }

    fn lay_out_at(&mut self, id: NodeId, width: f32) -> LayoutOutput {
        let inputs = child_inputs(AvailableSpace::Definite(width), Size { width: Some(width), height: None });
        self.compute_child_layout(
            taffy_node_id(id),
            LayoutInput { known_dimensions: Size { width: Some(width), height: None }, ..inputs },
        )
    }

    fn lay_out_content(&mut self, cell: &Cell, columns: &Tracks) -> LayoutOutput {
        self.lay_out_at(
            cell.content,
            sane(columns.size(&cell.columns) - cell.sides.inset().horizontal_axis_sum()),
        )
    }

    fn has_percentage_heights(&self, cell: &Cell) -> bool {
        let is_relative =
            |&child: &NodeId| self.nodes[child].layout_style().size().height.into_raw().uses_percentage();
        let content = &self.nodes[cell.content];
        let ancestors =
            std::iter::successors(Some(content), |node| node.tree().get(node.layout_parent.get()?));
        let cells = ancestors.filter(|node| super::display(node).inside() == DisplayInside::TableCell);
        !content.flags.is_inline_root()
            && content.layout_children.borrow().iter().flatten().any(is_relative)
            && cells.count() <= MAX_RELAYOUT_DEPTH
    }

    /// Again, now that percentages have a height to refer to.
    fn lay_out_content_within(&mut self, cell: &Cell, size: Size<f32>) -> LayoutOutput {
        let inputs = child_inputs(AvailableSpace::Definite(size.width), size.map(Some));
        let inputs = LayoutInput { known_dimensions: size.map(Some), ..inputs };
        let mut output = self.compute_child_layout(taffy_node_id(cell.content), inputs);
        let children = self.layout_children(cell.content).into_iter().map(|child| &self.nodes[child]);
        let layouts = children.filter(|child| !child.is_out_of_flow()).map(|child| child.unrounded_layout());
        output.size.height = layouts
            .map(|layout| layout.location.y + layout.size.height + layout.margin.bottom)
            .fold(0.0, f32::max);
        output
    }
}
