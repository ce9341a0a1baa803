//! A table's boxes as a grid, with the borders that [collapse](https://drafts.csswg.org/css-tables/#border-collapse-property) between them.

use std::collections::HashMap;

use style::values::specified::box_::{DisplayInside as Inside, DisplayOutside};
use taffy::Rect;

use crate::{
    LocalName, Node, NodeId,
    flow::{display, frame::Sides},
    layout::LayoutPassState,
    local_name,
};

/// Cells beyond this column share it.
const MAX_COLUMNS: usize = 5000;

pub(super) struct Cell {
    pub id: NodeId,
    /// The anonymous box with its content.
    pub content: NodeId,
    pub rows: std::ops::Range<usize>,
    pub columns: std::ops::Range<usize>,
    pub sides: Sides,
}

/// A row group, or a row that is in none.
pub(super) struct Section {
    pub group: Option<NodeId>,
    pub rows: std::ops::Range<usize>,
}

#[derive(Default)]
pub(super) struct Grid {
    pub captions: Vec<NodeId>,
    pub positioned: Vec<NodeId>,
    /// Each `col` or `colgroup`, a group after its columns, with what it spans.
    pub column_boxes: Vec<(NodeId, std::ops::Range<usize>)>,
    pub sections: Vec<Section>,
    pub rows: Vec<NodeId>,
    /// Row by row.
    pub cells: Vec<Cell>,
    pub column_count: usize,
}

fn span(node: &Node, attribute: LocalName) -> Option<usize> {
    style::servo::attr::parse_unsigned_integer(node.attr(attribute)?.chars()).ok().map(|span| span as usize)
}

impl LayoutPassState<'_> {
    pub(super) fn grid(&self, table: NodeId) -> Grid {
        let (mut grid, mut sections) = (Grid::default(), Vec::new());
        for id in self.layout_children(table) {
            let display = display(&self.nodes[id]);
            match display.inside() {
                _ if self.nodes[id].is_out_of_flow() => grid.positioned.push(id),
                _ if display.outside() == DisplayOutside::TableCaption => grid.captions.push(id),
                Inside::TableColumn | Inside::TableColumnGroup => self.add_columns(&mut grid, id),
                Inside::TableHeaderGroup => sections.push((0, id)),
                Inside::TableFooterGroup => sections.push((2, id)),
                _ => sections.push((1, id)),
            }
        }
        sections.sort_by_key(|section| section.0);
        let is_row = |id: NodeId| display(&self.nodes[id]).inside() == Inside::TableRow;
        for run in sections.chunk_by(|a, b| is_row(a.1) && is_row(b.1)) {
            let group = Some(run[0].1).filter(|&id| !is_row(id));
            let rows = group
                .map_or_else(|| run.iter().map(|row| row.1).collect(), |group| self.layout_children(group));
            self.add_section(&mut grid, group, rows);
        }
        grid
    }

    fn add_columns(&self, grid: &mut Grid, id: NodeId) {
        let (start, columns) = (grid.column_count, self.layout_children(id));
        if columns.is_empty() {
            grid.column_count = MAX_COLUMNS
                .min(start + span(&self.nodes[id], local_name!("span")).unwrap_or(1).clamp(1, 1000));
        }
        columns.into_iter().for_each(|column| self.add_columns(grid, column));
        grid.column_boxes.push((id, start..grid.column_count));
    }

    fn add_section(&self, grid: &mut Grid, group: Option<NodeId>, rows: Vec<NodeId>) {
        let (start, end) = (grid.rows.len(), grid.rows.len() + rows.len());
        // For each column, the first row in which it is free.
        let mut free_from = Vec::new();
        for (row, &id) in (start..).zip(&rows) {
            let mut column = 0;
            for id in self.layout_children(id) {
                let (node, Some(&content)) = (&self.nodes[id], self.layout_children(id).first()) else {
                    continue;
                };
                column += free_from.iter().skip(column).take_while(|&&free| free > row).count();
                column = column.min(MAX_COLUMNS - 1);
                let columns = column
                    ..MAX_COLUMNS
                        .min(column + span(node, local_name!("colspan")).unwrap_or(1).clamp(1, 1000));
                let rows = row..span(node, local_name!("rowspan"))
                    .map_or(row + 1, |span| if span == 0 { end } else { end.min(row + span) });
                free_from.resize(free_from.len().max(columns.end), 0);
                free_from[columns.clone()].fill(rows.end);
                column = columns.end;
                grid.cells.push(Cell {
                    id,
                    content,
                    rows,
                    columns,
                    sides: Sides { margin: Rect::ZERO, ..self.sides(id, None) },
                });
            }
        }
        grid.column_count = grid.column_count.max(free_from.len());
        grid.rows.extend(rows);
        grid.sections.push(Section { group, rows: start..end });
    }

    /// Gives each cell half of each border around it, and returns the halves that are the table's.
    pub(super) fn collapse_borders(&self, table: NodeId, grid: &mut Grid) -> Rect<f32> {
        let (rows, columns) = (grid.rows.len(), grid.column_count);
        // The borders that run the whole way along each grid line, and those of cells by their place on a line.
        let (mut across, mut left, mut right) =
            (vec![0.0_f32; rows + 1], vec![0.0_f32; rows], vec![0.0_f32; rows]);
        let groups = grid.sections.iter().filter_map(|section| Some((section.group?, section.rows.clone())));
        let single_rows = grid.rows.iter().enumerate().map(|(index, &id)| (id, index..index + 1));
        for (id, span) in groups.chain(single_rows).chain([(table, 0..rows)]) {
            let border = self.sides(id, None).border;
            across[span.start] = across[span.start].max(border.top);
            across[span.end] = across[span.end].max(border.bottom);
            span.for_each(|row| {
                (left[row], right[row]) = (left[row].max(border.left), right[row].max(border.right))
            });
        }
        let mut widths = HashMap::<_, f32>::new();
        for cell in &grid.cells {
            let Rect { left, right, top, bottom } = cell.sides.border;
            for (side, width) in
                [left, right, top, bottom].into_iter().enumerate().filter(|(_, width)| *width > 0.0)
            {
                edges(cell, side).for_each(|edge| {
                    _ = widths.entry(edge).and_modify(|old| *old = old.max(width)).or_insert(width)
                });
            }
        }
        let mut outer = Rect::ZERO;
        for cell in &mut grid.cells {
            let along = [
                if cell.columns.start == 0 { left[cell.rows.start] } else { 0.0 },
                if cell.columns.end == columns { right[cell.rows.start] } else { 0.0 },
                across[cell.rows.start],
                across[cell.rows.end],
            ];
            let [left, right, top, bottom] = [0, 1, 2, 3].map(|side| {
                edges(cell, side).filter_map(|edge| widths.get(&edge).copied()).fold(along[side], f32::max)
                    / 2.0
            });
            let at = |is_at_edge: bool, old: f32, half: f32| if is_at_edge { old.max(half) } else { old };
            outer = Rect {
                left: at(cell.columns.start == 0, outer.left, left),
                right: at(cell.columns.end == columns, outer.right, right),
                top: at(cell.rows.start == 0, outer.top, top),
                bottom: at(cell.rows.end == rows, outer.bottom, bottom),
            };
            // A shared border is drawn once, by the cell before it. The padding makes up the difference.
            let (used, own) = (Rect { left, right, top, bottom } + cell.sides.padding, cell.sides.border);
            let border = Rect {
                left: if cell.columns.start == 0 || own.right == 0.0 { own.left } else { 0.0 },
                top: if cell.rows.start == 0 || own.bottom == 0.0 { own.top } else { 0.0 },
                ..own
            };
            cell.sides = Sides { margin: Rect::ZERO, border, padding: used + border.map(|width| -width) };
        }
        outer
    }
}

/// The pieces of grid line along a cell's left, right, top or bottom: whether each runs across, its line and its place.
fn edges(cell: &Cell, side: usize) -> impl Iterator<Item = (bool, usize, usize)> {
    let line = [cell.columns.start, cell.columns.end, cell.rows.start, cell.rows.end][side];
    let places = if side < 2 { cell.rows.clone() } else { cell.columns.clone() };
    places.map(move |place| (side >= 2, line, place))
}
