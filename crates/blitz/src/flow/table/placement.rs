//! Puts captions, columns, groups, rows and cells where the tracks say.

use style::computed_values::caption_side::T as CaptionSide;
use taffy::{AlignContentKeyword, LayoutOutput, Point, Rect, Size, compute_oof_layout};

use super::{
    Table,
    grid::{Cell, Grid},
    rows::baseline_of,
};
use crate::{
    NodeId,
    flow::frame::{Contents, Sides, sane},
    layout::LayoutPassState,
    taffy_node_id,
};

impl LayoutPassState<'_> {
    /// Returns where they end.
    pub(super) fn place_captions(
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

    pub(super) fn place_parts(&mut self, table: &Table, outputs: Vec<LayoutOutput>, contents: &mut Contents) {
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
