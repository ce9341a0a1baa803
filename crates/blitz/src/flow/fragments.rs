//! Once lines are broken: where each box and each inline element is on them.

use std::collections::BTreeMap;

use parley::PositionedLayoutItem;
use style::values::specified::box_::DisplayOutside;
use taffy::{
    CoreStyle, Direction, OofPositioningArea, Point, Position, Rect, Size, compute_oof_layout_for_area,
};

use super::{
    fonts,
    frame::Contents,
    lines::{Pass, Text},
    text::{Item, vertical_align},
};
use crate::{Node, NodeId, dom_node_id, layout::LayoutPassState, taffy_node_id};

/// The part of an inline element that is on one line.
struct Span {
    line: usize,
    left: f32,
    right: f32,
    baseline: f32,
}

/// The node and the elements around it that are in the same lines.
fn inline_ancestors(node: &Node) -> impl Iterator<Item = &Node> {
    let is_transparent = |node: &&Node| node.extras.flow.is_in_lines || super::display(node).is_contents();
    let ancestors = std::iter::successors(Some(node), |node| node.tree().get(node.parent?));
    ancestors.take_while(is_transparent).filter(|node| node.extras.flow.is_in_lines)
}

fn elements_around(node: &Node) -> impl Iterator<Item = &Node> {
    node.parent.map(|parent| node.with(parent)).into_iter().flat_map(inline_ancestors)
}

impl LayoutPassState<'_> {
    /// `origin` is the corner of the first line in the block.
    pub(super) fn place_in_lines(
        &mut self,
        block: NodeId,
        pass: &mut Pass,
        text: &Text,
        origin: Point<f32>,
        contents: &mut Contents,
        adopted: &mut Vec<taffy::NodeId>,
    ) {
        let elements = self.nodes[block].extras.flow.inline_elements.clone();
        if elements.is_empty() && pass.items.is_empty() {
            return;
        }
        let mut spans = self.spans(pass, text);
        for &id in &elements {
            self.nodes[id].extras.flow.fragments =
                self.fragments(id, spans.remove(&id).unwrap_or_default(), pass, origin);
            let sides = self.sides(id, pass.size.width);
            let layout = self.nodes[id].unrounded_layout_mut();
            (layout.margin, layout.border, layout.padding) = (sides.margin, sides.border, sides.padding);
        }

        let mut corners = std::mem::take(&mut pass.floats);
        for (line, &top) in text.lines().zip(&pass.tops) {
            for item in line.items() {
                let PositionedLayoutItem::InlineBox(item) = item else { continue };
                match pass.items[item.id as usize] {
                    Item::Atomic(_) => corners.push((item.id as usize, Point { x: item.x, y: item.y })),
                    Item::Positioned(id) => {
                        let was_inline = self.nodes[id].primary_styles().is_some_and(|style| {
                            style.get_box().original_display.outside() == DisplayOutside::Inline
                        });
                        let is_after_content =
                            item.x > line.metrics().inline_min_coord + line.metrics().offset;
                        let below = if is_after_content { line.metrics().line_height } else { 0.0 };
                        self.defer(
                            contents,
                            id,
                            origin
                                + if was_inline {
                                    Point { x: item.x, y: top }
                                } else {
                                    Point { x: 0.0, y: top + below }
                                },
                        );
                    }
                    _ => {}
                }
            }
        }
        for (index, corner) in corners {
            let (Item::Atomic(id) | Item::Float(id), Some(output)) =
                (pass.items[index], pass.outputs[index].take())
            else {
                continue;
            };
            let sides = self.sides(id, pass.size.width);
            let location = origin
                + corner
                + Point { x: sides.margin.left, y: sides.margin.top }
                + self.shift_of(id, pass);
            self.place(contents, id, output, sides, location);
        }
        self.position_within_elements(block, contents, adopted);
    }

    /// By its own `position: relative`, and that of the inline elements around it.
    fn shift_of(&self, id: NodeId, pass: &Pass) -> Point<f32> {
        let shifted = elements_around(&self.nodes[id]).map(|node| node.id).chain([id]);
        shifted.fold(Point::ZERO, |sum, id| sum + self.relative_offset(id, pass.size))
    }

    fn spans(&self, pass: &Pass, text: &Text) -> BTreeMap<NodeId, Vec<Span>> {
        let mut spans = BTreeMap::<_, Vec<Span>>::new();
        for (index, line) in text.lines().enumerate() {
            let metrics = line.metrics();
            let mut cover = |node: &Node, left: f32, right: f32, baseline: Option<f32>| {
                let spans = spans.entry(node.id).or_default();
                match spans.last_mut().filter(|span| span.line == index) {
                    Some(span) => {
                        *span = Span {
                            line: index,
                            left: span.left.min(left),
                            right: span.right.max(right),
                            baseline: baseline.unwrap_or(span.baseline),
                        }
                    }
                    None => spans.push(Span {
                        line: index,
                        left,
                        right,
                        baseline: baseline.unwrap_or(metrics.baseline),
                    }),
                }
            };
            let mut items = line.items().peekable();
            while let Some(item) = items.next() {
                match item {
                    PositionedLayoutItem::GlyphRun(run) => {
                        let (left, right, owner) =
                            (run.offset(), run.offset() + run.advance(), run.style().brush.id);
                        let hangs = !text.is_rtl() && items.peek().is_none();
                        let right = left.max(right - if hangs { metrics.hanging_advance } else { 0.0 });
                        let mut baseline = Some(run.baseline());
                        for node in self.nodes.get(owner).into_iter().flat_map(inline_ancestors) {
                            cover(node, left, right, baseline);
                            baseline = baseline.filter(|_| vertical_align(node) == Default::default());
                        }
                    }
                    PositionedLayoutItem::InlineBox(item) => {
                        let (left, right, kind) = (item.x, item.x + item.width, pass.items[item.id as usize]);
                        let (Item::Atomic(id) | Item::Start(id) | Item::End(id) | Item::Anchor(id)) = kind
                        else {
                            continue;
                        };
                        let (node, margin) = (&self.nodes[id], self.sides(id, pass.size.width).margin);
                        // Parley is not told by how much a box overflows its line.
                        let output = pass.outputs[item.id as usize].as_ref();
                        let right = output.map_or(right, |output| {
                            right.max(left + output.size.width + margin.horizontal_axis_sum())
                        });
                        match kind {
                            Item::Start(_) => cover(node, left + margin.left, right, Some(item.y)),
                            Item::End(_) => cover(node, left, right - margin.right, Some(item.y)),
                            Item::Anchor(_) => cover(node, left, left, None),
                            _ => {}
                        }
                        elements_around(node).for_each(|node| cover(node, left, right, None));
                    }
                }
            }
        }
        spans
    }

    fn fragments(&self, id: NodeId, spans: Vec<Span>, pass: &Pass, origin: Point<f32>) -> Vec<Rect<f32>> {
        let font =
            self.nodes[id].primary_styles().map(|style| fonts::metrics(self, &style)).unwrap_or_default();
        let (inset, Point { x, y }) =
            (self.sides(id, pass.size.width).inset(), origin + self.shift_of(id, pass));
        let rect = |span: Span| Rect {
            left: x + span.left,
            right: x + span.right,
            top: y + span.baseline - font.ascent - inset.top,
            bottom: y + span.baseline + font.descent + inset.bottom,
        };
        let is_on_blank_line = |span: &Span| pass.is_blank && span.left == span.right;
        let point = |span: Span| Rect { left: x + span.left, right: x + span.left, top: y, bottom: y };
        spans.into_iter().map(|span| if is_on_blank_line(&span) { point(span) } else { rect(span) }).collect()
    }

    /// Lays out the absolute boxes whose containing block is an inline element. The block is their parent from then on.
    fn position_within_elements(
        &mut self,
        lines: NodeId,
        contents: &mut Contents,
        adopted: &mut Vec<taffy::NodeId>,
    ) {
        for candidate in contents.positioned.take().iter() {
            let node = &self.nodes[dom_node_id(candidate.node)];
            let ancestors = std::iter::successors(node.parent, |&id| self.nodes.get(id)?.parent)
                .filter_map(|id| self.nodes.get(id));
            let block = ancestors
                .filter(|_| candidate.position == Position::Absolute)
                .find(|node| node.taffy_position() != Position::Static);
            let Some((block, fragments)) = block
                .filter(|block| block.extras.flow.is_in_lines && block.layout_parent.get() == Some(lines))
                .map(|block| (block, &block.extras.flow.fragments))
            else {
                contents.positioned.push(*candidate);
                continue;
            };
            let (first, last) = (
                fragments.first().copied().unwrap_or(Rect::ZERO),
                fragments.last().copied().unwrap_or(Rect::ZERO),
            );
            let border = block.unrounded_layout().border;
            let size = Size { width: (last.right - first.left).max(0.0), height: last.bottom - first.top }
                - border.sum_axes();
            let area = OofPositioningArea {
                size,
                offset: Point { x: first.left + border.left, y: first.top + border.top },
            };
            let (owner, claims) = (taffy_node_id(block.id), block.layout_style().is_containing_block());
            let mut result =
                compute_oof_layout_for_area(self, owner, &[*candidate], area, Direction::Ltr, claims);
            adopted.extend(result.hoisted);
            contents.positioned.append(&mut result.unclaimed);
        }
    }
}
