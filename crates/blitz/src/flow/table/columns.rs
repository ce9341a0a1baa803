//! [The widths of columns](https://drafts.csswg.org/css-tables/#computing-column-measures).

use taffy::{AvailableSpace, BoxSizing, CompactLength, CoreStyle, MaybeMath, MaybeResolve};

use super::grid::{Cell, Grid};
use crate::{
    NodeId,
    layout::{LayoutPassState, resolve_calc_value as calc},
};

/// What the content and style of a cell or a column ask for.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    min: f32,
    max: f32,
    /// A `width` in pixels.
    fixed: Option<f32>,
    /// A `width` as a part of the table's, or zero.
    share: f32,
}

impl Column {
    fn merge(&mut self, other: Self) {
        *self = Self {
            min: self.min.max(other.min),
            max: self.max.max(other.max),
            fixed: self.fixed.maybe_max(other.fixed).or(other.fixed),
            share: self.share.max(other.share),
        };
    }
}

pub(super) struct Columns {
    all: Vec<Column>,
}

/// Adds `amount` to the values in proportion to their weights. Returns whether any had a weight.
pub(super) fn spread(values: &mut [f32], amount: f32, weight: impl Fn(usize, f32) -> f32) -> bool {
    let weights: Vec<_> = values.iter().enumerate().map(|(index, &value)| weight(index, value)).collect();
    let total: f32 = weights.iter().sum();
    if total > 0.0 {
        values.iter_mut().zip(weights).for_each(|(value, weight)| *value += amount * weight / total);
    }
    total > 0.0
}

impl LayoutPassState<'_> {
    fn stated_width(&self, id: NodeId, inset: f32) -> Column {
        let style = self.nodes[id].layout_style();
        let extra = if style.box_sizing() == BoxSizing::ContentBox { inset } else { 0.0 };
        let width = style.size().width;
        let fixed: Option<f32> = width.maybe_resolve(None, calc);
        let min: Option<f32> = style.min_size().width.maybe_resolve(None, calc);
        let share = if width.tag() == CompactLength::PERCENT_TAG { width.value() } else { 0.0 };
        let min = min.map_or(0.0, |min| min + extra);
        Column {
            min,
            max: min,
            fixed: fixed.filter(|&width| width > 0.0).map(|width| (width + extra).max(inset)),
            share,
        }
    }

    fn measure_cell(&mut self, cell: &Cell, is_fixed: bool) -> Column {
        let inset = cell.sides.inset().horizontal_axis_sum();
        let mut column = self.stated_width(cell.id, inset);
        if !is_fixed {
            let style = self.nodes[cell.id].layout_style();
            let limit: Option<f32> = style.max_size().width.maybe_resolve(None, calc);
            let limit = limit
                .maybe_add(if style.box_sizing() == BoxSizing::ContentBox { inset } else { 0.0 })
                .maybe_max(inset);
            drop(style);
            let mut measure =
                |space| (self.measure_width(cell.content, space, None) + inset).maybe_min(limit);
            column.min = column.min.max(measure(AvailableSpace::MinContent));
            column.max = column.min.max(column.fixed.unwrap_or_else(|| measure(AvailableSpace::MaxContent)));
        }
        column
    }

    /// With `table-layout: fixed`, content has no say.
    pub(super) fn measure_columns(&mut self, grid: &Grid, gap: f32, is_fixed: bool) -> Columns {
        let mut all = vec![Column::default(); grid.column_count];
        for (id, span) in &grid.column_boxes {
            let stated = self.stated_width(*id, 0.0);
            all[span.clone()]
                .iter_mut()
                .filter(|column| column.fixed.is_none() && column.share == 0.0)
                .for_each(|column| column.merge(stated));
        }
        let mut cells: Vec<_> =
            grid.cells.iter().take_while(|cell| !is_fixed || cell.rows.start == 0).collect();
        cells.sort_by_key(|cell| cell.columns.len());
        let (single, spanning) = cells.split_at(cells.partition_point(|cell| cell.columns.len() == 1));
        for cell in single {
            let (measured, column) = (self.measure_cell(cell, is_fixed), &mut all[cell.columns.start]);
            if !is_fixed || (column.fixed.is_none() && column.share == 0.0) {
                column.merge(measured);
            }
        }
        let mut left = 1.0;
        for column in &mut all {
            column.min = if is_fixed { column.fixed.unwrap_or(0.0) } else { column.min };
            column.max = column.fixed.unwrap_or(column.max).max(column.min);
            column.share = column.share.min(left);
            left -= column.share;
        }
        for cell in spanning {
            let gaps = gap * (cell.columns.len() - 1) as f32;
            share_out(self.measure_cell(cell, is_fixed), &mut all[cell.columns.clone()], gaps, is_fixed);
        }
        Columns { all }
    }
}

/// Widens the columns under a cell that spans them.
fn share_out(cell: Column, columns: &mut [Column], gaps: f32, is_fixed: bool) {
    let (count, taken) = (columns.len() as f32, columns.iter().map(|column| column.share).sum::<f32>());
    let unshared = columns.iter().filter(|column| column.share == 0.0).count() as f32;
    for column in columns.iter_mut().filter(|column| column.share == 0.0) {
        column.share = (cell.share - taken).max(0.0) / unshared;
        if is_fixed && column.fixed.is_none() {
            column.fixed = cell.fixed.map(|width| (width - gaps).max(0.0) / count);
            (column.min, column.max) = (column.fixed.unwrap_or(0.0), column.fixed.unwrap_or(0.0));
        }
    }
    let [mins, maxes] = [cell.min, cell.max].map(|width| distribute(columns, width - gaps));
    for (column, (min, max)) in columns.iter_mut().zip(mins.into_iter().zip(maxes)) {
        column.min = column.min.max(min);
        column.max = column.max.max(max).max(column.min);
    }
}

/// <https://drafts.csswg.org/css-tables/#width-distribution-algorithm>
fn distribute(columns: &[Column], total: f32) -> Vec<f32> {
    // Each guess lets one more kind of column have what it wants.
    let guess = |level: u8| -> Vec<f32> {
        let width = |column: &Column| match level {
            1.. if column.share > 0.0 => column.min.max(column.share * total),
            2.. if column.fixed.is_some() => column.max,
            3.. => column.max,
            _ => column.min,
        };
        columns.iter().map(width).collect()
    };
    let mut widths = guess(0);
    for next in (1..=3).map(guess) {
        if next.iter().sum::<f32>() >= total {
            let spare = (total - widths.iter().sum::<f32>()).max(0.0);
            spread(&mut widths, spare, |index, width| next[index] - width);
            return widths;
        }
        widths = next;
    }
    give_excess(columns, &mut widths, total);
    widths
}

fn give_excess(columns: &[Column], widths: &mut [f32], total: f32) {
    let spare = (total - widths.iter().sum::<f32>()).max(0.0);
    let weights: [fn(&Column) -> f32; 5] = [
        |column| if column.fixed.is_none() && column.share == 0.0 { column.max } else { 0.0 },
        |column| f32::from(column.fixed.is_none() && column.share == 0.0),
        |column| if column.share == 0.0 { column.max } else { 0.0 },
        |column| column.share,
        |_| 1.0,
    ];
    weights.iter().any(|weight| spread(widths, spare, |index, _| weight(&columns[index])));
}

impl Columns {
    pub fn min(&self) -> f32 {
        self.all.iter().map(|column| column.min).sum()
    }

    pub fn max(&self) -> f32 {
        self.all.iter().map(|column| column.max).sum()
    }

    /// Wide enough for the columns that have a percentage to get it.
    pub fn max_for_shares(&self) -> f32 {
        let (shared, rest): (Vec<&Column>, Vec<_>) = self.all.iter().partition(|column| column.share > 0.0);
        let left = 1.0 - shared.iter().map(|column| column.share).sum::<f32>();
        let for_rest = rest.iter().map(|column| column.max).sum::<f32>() / left.max(1e-6);
        shared.iter().map(|column| column.max / column.share).fold(for_rest.max(self.max()), f32::max)
    }

    pub fn widths(&self, total: f32) -> Vec<f32> {
        distribute(&self.all, total)
    }
}
