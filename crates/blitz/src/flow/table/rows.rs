//! The heights and baselines of rows.

use style::values::specified::box_::DisplayInside;
use taffy::{AlignContentKeyword, BoxSizing, CoreStyle, LayoutOutput, MaybeMath, MaybeResolve};

use super::{
    columns::spread,
    grid::{Cell, Grid},
};
use crate::{
    NodeId,
    flow::display,
    layout::{LayoutPassState, resolve_calc_value as calc},
};

impl LayoutPassState<'_> {
    pub(super) fn stated_height(&self, id: NodeId, inset: f32) -> Option<f32> {
        let style = self.nodes[id].layout_style();
        let height: Option<f32> = style.size().height.maybe_resolve(None, calc);
        height.maybe_add(if style.box_sizing() == BoxSizing::ContentBox { inset } else { 0.0 })
    }

    /// `None` for the baseline.
    pub(super) fn alignment(&self, cell: &Cell) -> Option<AlignContentKeyword> {
        stylo_taffy::convert::table_cell_vertical_align(&**self.nodes[cell.id].primary_styles()?)
            .map(|align| align.keyword())
    }

    /// The height and the baseline of each row.
    pub(super) fn measure_rows(
        &self,
        grid: &Grid,
        outputs: &[LayoutOutput],
        gap: f32,
    ) -> (Vec<f32>, Vec<f32>) {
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
    pub(super) fn stretch_rows(&self, grid: &Grid, heights: &mut [f32], spare: f32) {
        let mut grows = vec![false; heights.len()];
        for section in &grid.sections {
            let is_body = section
                .group
                .is_none_or(|group| display(&self.nodes[group]).inside() == DisplayInside::TableRowGroup);
            section
                .rows
                .clone()
                .for_each(|row| grows[row] = is_body && self.stated_height(grid.rows[row], 0.0).is_none());
        }
        _ = spread(heights, spare, |row, height| if grows[row] { height } else { 0.0 })
            || spread(heights, spare, |_, height| height)
            || spread(heights, spare, |_, _| 1.0);
    }
}

pub(super) fn baseline_of(cell: &Cell, content: &LayoutOutput) -> f32 {
    cell.sides.inset().top + content.baselines.first.unwrap_or(content.size.height)
}
