//! Breaks text into lines, and places the floats that they go around.

use parley::{BreakReason, PositionedLayoutItem, YieldData};
use taffy::{BlockContext, BlockItemStyle, Clear, FloatDirection};

use super::{Pass, Text};
use crate::{
    flow::{
        control::line_height,
        fonts,
        frame::{MAX_LENGTH, sane},
        text::Item,
    },
    layout::LayoutPassState,
};

/// So that rounding doesn't wrap a line in a box that was made to fit it.
const SLACK: f32 = 0.02;

/// How often a paragraph is broken again, to keep an element's edges with its words.
const MAX_RETRIES: usize = 24;

impl LayoutPassState<'_> {
    pub(super) fn break_lines(
        &mut self,
        pass: &mut Pass,
        text: &mut Text,
        indent: f32,
        floats: &mut BlockContext,
    ) {
        // Floats can be placed only once.
        let has_floats = pass.items.iter().any(|item| matches!(item, Item::Float(_)));
        let has_edges = pass.items.iter().any(|item| matches!(item, Item::Start(_) | Item::End(_)));
        let mut limits = Vec::new();
        loop {
            self.break_lines_once(pass, text, indent, floats, &limits);
            let stranded = (has_edges && !has_floats)
                .then(|| stranded_edge(text, pass, limits.last().copied()))
                .flatten();
            match stranded.filter(|_| limits.len() < MAX_RETRIES) {
                Some(limit) => limits.push(limit),
                None => return,
            }
        }
    }

    /// `limits` cuts some lines short.
    fn break_lines_once(
        &mut self,
        pass: &mut Pass,
        text: &mut Text,
        indent: f32,
        floats: &mut BlockContext,
        limits: &[(usize, f32)],
    ) {
        let width = pass.size.width.unwrap_or(0.0);
        let needed = if floats.has_floats() { text.calculate_content_widths().min.min(width) } else { 0.0 };
        let mut breaker = text.break_lines();
        breaker.state_mut().set_layout_max_advance(f32::INFINITY);
        let (mut top, mut is_new_line) = (0.0, true);
        let (mut columns, mut indent) = (pass.column_starts.clone().into_iter().peekable(), indent);
        pass.tops.clear();
        loop {
            if let Some((_, start)) = columns.next_if(|start| is_new_line && start.0 == pass.tops.len()) {
                (indent, top) = (start.x, start.y);
            }
            let mut slot = floats.find_content_slot(top, Clear::None, None);
            while is_new_line && slot.width < needed && slot.segment_id.is_some() {
                slot = floats.find_content_slot(top, Clear::None, slot.segment_id);
                top = top.max(slot.y);
            }
            if is_new_line {
                pass.tops.push(top);
            }
            let limit = limits.iter().rfind(|limit| limit.0 + 1 == pass.tops.len()).map(|limit| limit.1);
            let limit = limit.or(pass.never_wraps.then_some(MAX_LENGTH));
            let (state, room) = (breaker.state_mut(), sane(slot.width));
            state.set_line_x(slot.x + indent);
            state.set_line_y(top.into());
            state.set_line_max_advance(limit.unwrap_or(room) + SLACK);
            is_new_line = false;
            match breaker.break_next() {
                None => break,
                Some(YieldData::InlineBoxBreak(float)) => {
                    self.place_float(
                        pass,
                        float.inline_box_id as usize,
                        top,
                        (float.advance > 0.0).then_some(room - float.advance),
                        floats,
                    );
                    breaker.state_mut().append_inline_box_to_line(
                        float.advance,
                        f32::NEG_INFINITY,
                        f32::NEG_INFINITY,
                    );
                }
                Some(_) => {
                    if limit.is_some() {
                        breaker.set_prior_line_width(room);
                    }
                    (top, is_new_line) = (breaker.state().line_y() as f32, true);
                }
            }
        }
        breaker.finish();
    }

    /// `room` is what is left of a line that has begun.
    fn place_float(
        &self,
        pass: &mut Pass,
        index: usize,
        top: f32,
        room: Option<f32>,
        floats: &mut BlockContext,
    ) {
        let (Item::Float(id), Some(output)) = (pass.items[index], &pass.outputs[index]) else { return };
        let size = (output.size + self.sides(id, pass.size.width).margin.sum_axes()).map(sane);
        let style = self.nodes[id].layout_style();
        let line = if room.is_some_and(|room| size.width > room + SLACK) {
            let around = self.nodes[id].parent.and_then(|parent| self.nodes[parent].primary_styles());
            around.map_or(0.0, |style| line_height(&style, fonts::metrics(self, &style).line_height()))
        } else {
            0.0
        };
        let side = style.float().float_direction().unwrap_or(FloatDirection::Left);
        pass.floats.push((index, floats.place_floated_box(size, top + line, side, style.clear(), false)));
    }
}

/// The first line that wraps just inside an element's edge, and a width at which it wraps sooner. Lines are settled in
/// order, and `latest` is the last such answer.
fn stranded_edge(text: &Text, pass: &Pass, latest: Option<(usize, f32)>) -> Option<(usize, f32)> {
    let lines = text.lines().enumerate().skip(latest.map_or(0, |(line, _)| line));
    lines.filter(|(_, line)| line.break_reason() == BreakReason::Regular).find_map(|(index, line)| {
        let metrics = line.metrics();
        let width = match line.items().last()? {
            PositionedLayoutItem::InlineBox(last) => {
                let is_start = matches!(pass.items[last.id as usize], Item::Start(_)) && last.width > 0.0;
                is_start.then_some(last.x - metrics.inline_min_coord)?
            }
            _ => {
                let is_end = matches!(pass.item_of(text.get(index + 1)?.items().next()), Some(Item::End(_)));
                (is_end && metrics.hanging_advance == 0.0).then_some(metrics.advance - 2.0 * SLACK)?
            }
        };
        (width > 0.0 && latest.is_none_or(|(line, limit)| line < index || width < limit))
            .then_some((index, width))
    })
}
