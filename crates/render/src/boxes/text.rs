//! Where text is.

use std::ops::Range;

use blitz_dom::{
    Node,
    node::{TextBrush, TextLayout},
};
use dom::NodeId;
use kurbo::{Affine, Rect};
use parley::{GlyphRun, PositionedLayoutItem};

use super::{content_box, has_box, in_viewport, parent, scroll_offset, to_viewport};
use crate::Mirror;

impl Mirror {
    /// A rectangle in the viewport for each line that part of a text node is on. The offsets count UTF-16 units.
    pub fn text_rects(&self, text: NodeId, range: Range<usize>) -> Vec<Rect> {
        let blitz = self.blitz();
        let node = self.blitz_id(text).map(|id| &blitz.nodes[id]).filter(|node| has_box(node));
        let rects = node.and_then(|node| {
            let block = node.inline_root_ancestor()?;
            let lines = lines_of(block)?;
            let [start, end] =
                [range.start, range.end].map(|offset| offset_in(block, &lines.text, node, offset));
            let transform = to_viewport(block) * Affine::translate(-scroll_offset(block));
            Some(
                rects_of(block, lines, start?..end?)
                    .into_iter()
                    .map(|rect| in_viewport(transform, rect))
                    .collect(),
            )
        });
        rects.unwrap_or_default()
    }
}

fn lines_of(block: &Node) -> Option<&TextLayout> {
    block.element_data()?.inline_layout_data.as_deref()
}

/// Where an offset in a text node is in the text of its block, whose white space has collapsed.
fn offset_in(block: &Node, laid_out: &str, target: &Node, offset: usize) -> Option<usize> {
    let mut rest = laid_out.chars();
    let mut pending = vec![block];
    while let Some(node) = pending.pop() {
        let Some(text) = node.text_data() else {
            let is_transparent = node.is_non_atomic_inline()
                || node.primary_styles().is_some_and(|style| style.clone_display().is_contents());
            if node == block || is_transparent {
                let children =
                    node.before().into_iter().chain(node.children.iter().copied()).chain(node.after());
                pending.extend(children.rev().map(|child| node.with(child)));
            }
            continue;
        };
        let mut units = 0;
        for source in text.content.chars() {
            let is_space = |c: char| c.is_ascii_whitespace();
            // Skips what no text node gave, such as the break of a `br`.
            while !is_space(source) && rest.clone().next().is_some_and(is_space) {
                rest.next();
            }
            if node == target && units >= offset {
                break;
            }
            units += source.len_utf16();
            if rest.clone().next().is_some_and(|next| is_space(next) == is_space(source)) {
                rest.next();
            }
        }
        if node == target {
            return Some(laid_out.len() - rest.as_str().len());
        }
    }
    None
}

/// The part of a run between two positions along its line, in the block's space.
fn run_rect(block: &Node, lines: &TextLayout, run: &GlyphRun<TextBrush>, across: Range<f32>) -> Rect {
    let (metrics, baseline) = (run.run().font_metrics(), run.baseline() + lines.block_offset);
    let [top, bottom] =
        [baseline - metrics.ascent.round(), baseline + metrics.descent.round()].map(f64::from);
    Rect::new(across.start.into(), top, across.end.into(), bottom) + content_box(block).origin().to_vec2()
}

fn rects_of(block: &Node, lines: &TextLayout, range: Range<usize>) -> Vec<Rect> {
    let mut rects = Vec::new();
    for line in lines.layout.lines() {
        let (span, metrics) = (line.text_range(), line.metrics());
        if span.end < range.start || range.end < span.start {
            continue;
        }
        let end_of_ink =
            metrics.inline_min_coord + metrics.offset + metrics.advance - metrics.hanging_advance;
        let (mut on_line, mut last_run) = (None::<Rect>, None);
        // A run comes in several items if its style changes. The first tells where it starts.
        let runs = line
            .items()
            .filter_map(|item| if let PositionedLayoutItem::GlyphRun(run) = item { Some(run) } else { None });
        for run in runs.filter(|run| last_run.replace(run.run().index()) != Some(run.run().index())) {
            let mut x = run.offset();
            for cluster in run.run().visual_clusters() {
                let (bytes, next) = (cluster.text_range(), x + cluster.advance());
                let across = match () {
                    () if range.is_empty() && bytes.start == range.start => Some(x..x),
                    () if range.is_empty() && bytes.end == range.start && bytes.end == lines.text.len() => {
                        Some(next..next)
                    }
                    () => range
                        .contains(&bytes.start)
                        .then(|| x..if lines.layout.is_rtl() { next } else { next.min(end_of_ink.max(x)) }),
                };
                if let Some(rect) = across.map(|across| run_rect(block, lines, &run, across)) {
                    on_line = Some(on_line.map_or(rect, |so_far| so_far.union(rect)));
                }
                x = next;
            }
        }
        rects.extend(on_line);
    }
    rects
}

/// The text that is directly in a block, in its space.
pub(super) fn own_runs(block: &Node) -> Vec<Rect> {
    let Some(lines) = lines_of(block).filter(|_| parent(block).is_some()) else { return Vec::new() };
    let items = lines.layout.lines().flat_map(|line| line.items());
    let rects = items.filter_map(|item| match item {
        PositionedLayoutItem::GlyphRun(run) if run.style().brush.id == block.id => {
            Some(run_rect(block, lines, &run, run.offset()..run.offset() + run.advance()))
        }
        _ => None,
    });
    rects.collect()
}
