//! [Table layout](https://drafts.csswg.org/css-tables/). Groups, rows and cells are boxes, each within the one before.

mod columns;
mod grid;

use std::ops::Range;

use columns::spread;
use grid::{Cell, Grid};
use style::computed_values::{
    border_collapse::T as BorderCollapse, caption_side::T as CaptionSide, table_layout::T as TableLayout,
};
use style::values::specified::box_::DisplayInside;
use taffy::{
    AlignContentKeyword, AvailableSpace, Baselines, BoxSizing, CoreStyle, LayoutInput, LayoutOutput,
    LayoutPartialTree, MaybeMath, MaybeResolve, Point, Rect, RequestedAxis, RunMode, Size,
    compute_oof_layout,
};

use super::frame::{Contents, Sides, child_inputs, sane};
use crate::{
    NodeId,
    layout::{LayoutPassState, resolve_calc_value as calc},
    taffy_node_id,
};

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

    /// Returns where they end.
    fn place_captions(
        &mut self,
        grid: &Grid,
        side: CaptionSide,
        width: f32,
        mut top: f32,
        contents: &mut Contents,
    ) -> f32 {
        for &id in &grid.captions {
            if self.nodes[id].primary_styles().is_some_and(|style| style.clone_caption_side() == side) {
                let sides = self.sides(id, Some(width));
                let output = self.lay_out_at(id, sane(width - sides.margin.horizontal_axis_sum()));
                let corner = Point { x: sides.margin.left, y: top + sides.margin.top };
                top += output.size.height + sides.margin.vertical_axis_sum();
                self.place(contents, id, output, sides, corner);
            }
        }
        top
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

    fn stated_height(&self, id: NodeId, inset: f32) -> Option<f32> {
        let style = self.nodes[id].layout_style();
        let height: Option<f32> = style.size().height.maybe_resolve(None, calc);
        height.maybe_add(if style.box_sizing() == BoxSizing::ContentBox { inset } else { 0.0 })
    }

    /// `None` for the baseline.
    fn alignment(&self, cell: &Cell) -> Option<AlignContentKeyword> {
        stylo_taffy::convert::table_cell_vertical_align(&**self.nodes[cell.id].primary_styles()?)
            .map(|align| align.keyword())
    }

    /// The height and the baseline of each row.
    fn measure_rows(&self, grid: &Grid, outputs: &[LayoutOutput], gap: f32) -> (Vec<f32>, Vec<f32>) {
        let mut heights: Vec<_> =
            grid.rows.iter().map(|&row| self.stated_height(row, 0.0).unwrap_or(0.0)).collect();
        let mut baselines = vec![0.0_f32; heights.len()];
        let mut cells: Vec<_> = grid.cells.iter().zip(outputs).collect();
        for (cell, output) in cells.iter().filter(|(cell, _)| self.alignment(cell).is_none()) {
            baselines[cell.rows.start] = baselines[cell.rows.start].max(baseline_of(cell, output));
        }
        cells.sort_by_key(|(cell, _)| cell.rows.len());
        for (cell, output) in cells {
            let inset = cell.sides.inset().vertical_axis_sum();
            let shift = if self.alignment(cell).is_none() {
                baselines[cell.rows.start] - baseline_of(cell, output)
            } else {
                0.0
            };
            let needed = (shift + output.size.height + inset).maybe_max(self.stated_height(cell.id, inset));
            let spanned = &mut heights[cell.rows.clone()];
            let (missing, last) = (
                (needed - spanned.iter().sum::<f32>() - gap * (spanned.len() - 1) as f32).max(0.0),
                spanned.len() - 1,
            );
            if !spread(spanned, missing, |_, height| height) {
                spanned[last] += missing;
            }
        }
        for (baseline, height) in baselines.iter_mut().zip(&heights).filter(|(baseline, _)| **baseline == 0.0)
        {
            *baseline = *height;
        }
        (heights, baselines)
    }

    /// The rows of the body that have no height of their own grow first.
    fn stretch_rows(&self, grid: &Grid, heights: &mut [f32], spare: f32) {
        let mut grows = vec![false; heights.len()];
        for section in &grid.sections {
            let is_body = section.group.is_none_or(|group| {
                super::display(&self.nodes[group]).inside() == DisplayInside::TableRowGroup
            });
            section
                .rows
                .clone()
                .for_each(|row| grows[row] = is_body && self.stated_height(grid.rows[row], 0.0).is_none());
        }
        _ = spread(heights, spare, |row, height| if grows[row] { height } else { 0.0 })
            || spread(heights, spare, |_, height| height)
            || spread(heights, spare, |_, _| 1.0);
    }

    /// Gives a part its size and its place in its parent, and positions the absolute boxes that it contains.
    fn place_part(
        &mut self,
        parent: &mut Contents,
        id: NodeId,
        own: Contents,
        sides: Sides,
        corner: Point<f32>,
        size: Size<f32>,
    ) {
        let mut output = own.into_output(size, sides.border);
        compute_oof_layout(self, taffy_node_id(id), &mut output);
        let corner = corner + self.relative_offset(id, Size::NONE);
        self.place(parent, id, output, sides, corner);
    }

    fn place_parts(&mut self, table: &Table, outputs: Vec<LayoutOutput>, contents: &mut Contents) {
        let Table { grid, columns, rows, .. } = table;
        let (left, width, all_rows) =
            (columns.starts[0], columns.size(&(0..grid.column_count)), 0..grid.rows.len());
        for (id, span) in &grid.column_boxes {
            let group = self.nodes[*id]
                .layout_parent
                .get()
                .and_then(|parent| grid.column_boxes.iter().find(|group| group.0 == parent));
            let (x, y) = group.map_or((0.0, rows.starts[0]), |group| (columns.starts[group.1.start], 0.0));
            let size = Size { width: columns.size(span), height: rows.size(&all_rows) };
            self.place_part(
                contents,
                *id,
                Contents::new(),
                Sides::default(),
                Point { x: columns.starts[span.start] - x, y },
                size,
            );
        }
        let mut cells = grid.cells.iter().zip(outputs).peekable();
        for section in &grid.sections {
            let (corner, mut in_group) =
                (Point { x: left, y: rows.starts[section.rows.start] }, Contents::new());
            for row in section.rows.clone() {
                let mut in_row = Contents::new();
                while let Some((cell, output)) = cells.next_if(|(cell, _)| cell.rows.start == row) {
                    self.place_cell(table, cell, output, &mut in_row);
                }
                let (id, size) = (grid.rows[row], Size { width, height: rows.size(&(row..row + 1)) });
                let (parent, corner) = match section.group {
                    Some(_) => (&mut in_group, Point { x: 0.0, y: rows.starts[row] - corner.y }),
                    None => (&mut *contents, Point { x: left, y: rows.starts[row] }),
                };
                self.place_part(parent, id, in_row, self.drawn_sides(table, id), corner, size);
            }
            if let Some(id) = section.group {
                self.place_part(
                    contents,
                    id,
                    in_group,
                    self.drawn_sides(table, id),
                    corner,
                    Size { width, height: rows.size(&section.rows) },
                );
            }
        }
    }

    /// Rows and groups have borders only where those collapse, and then they take no room.
    fn drawn_sides(&self, table: &Table, id: NodeId) -> Sides {
        Sides {
            border: if table.is_collapsed { self.sides(id, None).border } else { Rect::ZERO },
            ..Sides::default()
        }
    }

    fn place_cell(&mut self, table: &Table, cell: &Cell, output: LayoutOutput, row: &mut Contents) {
        let (size, inset) = (
            Size { width: table.columns.size(&cell.columns), height: table.rows.size(&cell.rows) },
            cell.sides.inset(),
        );
        let spare = size.height - inset.vertical_axis_sum() - output.size.height;
        let shift = match self.alignment(cell) {
            None => table.baselines[cell.rows.start] - baseline_of(cell, &output),
            Some(AlignContentKeyword::Center) => spare / 2.0,
            Some(AlignContentKeyword::End) => spare,
            Some(_) => 0.0,
        };
        let mut own = Contents::new();
        self.place(
            &mut own,
            cell.content,
            output,
            Sides::default(),
            Point { x: inset.left, y: inset.top + shift.min(spare).max(0.0) },
        );
        let corner = Point { x: table.columns.starts[cell.columns.start] - table.columns.starts[0], y: 0.0 };
        self.place_part(row, cell.id, own, cell.sides, corner, size);
    }
}

fn baseline_of(cell: &Cell, content: &LayoutOutput) -> f32 {
    cell.sides.inset().top + content.baselines.first.unwrap_or(content.size.height)
}
