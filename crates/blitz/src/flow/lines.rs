//! [Inline layout](https://drafts.csswg.org/css-inline/): sizes the boxes among a block's text, and breaks it into lines around floats.

use parley::{AlignmentOptions, BreakReason, IndentOptions, InlineBoxKind, PositionedLayoutItem, YieldData};
use style::{
    Atom,
    computed_values::text_wrap_mode::T as TextWrapMode,
    properties::{ComputedValues, PropertyDeclarationId},
    values::{computed::Length, specified::box_::DisplayInside},
};
use taffy::{
    AvailableSpace, Baselines, BlockContainerStyle, BlockContext, BlockFormattingContext, BlockItemStyle,
    Clear, CoreStyle, FloatDirection, LayoutInput, LayoutOutput, LayoutPartialTree, MaybeMath, Point, Rect,
    RequestedAxis, RunMode, Size,
};

use super::{
    control::{Kind, line_height},
    display, fonts,
    frame::{Contents, Frame, MAX_LENGTH, child_inputs, sane},
    text::Item,
};
use crate::{
    NodeId,
    layout::{LayoutPassState, inline::inline_box_inputs},
    local_name,
    node::{TextBrush, TextLayout},
    stylo_to_parley, taffy_node_id,
};

pub(super) type Text = parley::Layout<TextBrush>;

/// So that rounding doesn't wrap a line in a box that was made to fit it.
const SLACK: f32 = 0.02;

/// The least height of an atomic inline. Even an empty one makes a line, but Parley would take that for blank.
const SLIVER: f32 = 1.0 / 1024.0;

/// How often a paragraph is broken again, to keep the start of an element with its first word.
const MAX_RETRIES: usize = 24;

/// One run of the algorithm.
pub(super) struct Pass {
    pub items: Vec<Item>,
    /// Of the content box, for percentages.
    pub size: Size<Option<f32>>,
    /// The atomic inlines and floats, by item.
    pub outputs: Vec<Option<LayoutOutput>>,
    /// Where the margin box of each float is among the lines.
    pub floats: Vec<(usize, Point<f32>)>,
    /// Where each line starts.
    pub tops: Vec<f32>,
    /// Nothing in the lines takes room, so they have no height.
    pub is_blank: bool,
    /// Nothing in them may wrap. Parley would still wrap at a box that starts a line.
    never_wraps: bool,
}

impl LayoutPassState<'_> {
    /// Adds to `adopted` the positioned boxes whose containing block is an inline element.
    pub(super) fn lay_out_lines(
        &mut self,
        id: NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext>,
        adopted: &mut Vec<taffy::NodeId>,
    ) -> LayoutOutput {
        let frame = self.frame(id, inputs);
        let node = &mut self.nodes[id];
        let Some(style) = node.primary_styles().map(|style| style.clone()) else {
            return LayoutOutput::HIDDEN;
        };
        let Some(mut lines) = node.element_data_mut().and_then(|element| element.take_inline_layout()) else {
            return LayoutOutput::HIDDEN;
        };
        // An anonymous box is no containing block for percentages.
        let is_anonymous = style.pseudo().is_some_and(|pseudo| !pseudo.is_before_or_after());
        let height = frame
            .size
            .height
            .filter(|_| inputs.known_dimensions_are_definite.height)
            .maybe_sub(frame.sides.inset().vertical_axis_sum());
        let size =
            Size { width: None, height: if is_anonymous { inputs.parent_size.height } else { height } };
        let items = node.extras.flow.items.clone();
        let is_unwrapped = |node: &crate::Node| {
            node.primary_styles().is_some_and(|style| style.clone_text_wrap_mode() == TextWrapMode::Nowrap)
        };
        let never_wraps = is_unwrapped(node)
            && node
                .extras
                .flow
                .inline_elements
                .iter()
                .filter_map(|&id| node.tree().get(id))
                .all(is_unwrapped);
        let mut pass = Pass {
            outputs: vec![None; items.len()],
            items,
            size,
            floats: Vec::new(),
            tops: Vec::new(),
            is_blank: false,
            never_wraps,
        };

        let width = self.width_of_block(id, inputs, &frame, &pass, &mut lines.layout, &style);
        let mut own_floats = BlockFormattingContext::new();
        let output = match floats.filter(|_| !frame.is_scroll_container) {
            _ if inputs.run_mode == RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal => {
                LayoutOutput::from_outer_size(Size { width, height: 0.0 })
            }
            Some(floats) => self.fill_block(id, &frame, width, &mut pass, &mut lines, floats, adopted),
            None => self.fill_block(
                id,
                &frame,
                width,
                &mut pass,
                &mut lines,
                &mut own_floats.root_block_context(),
                adopted,
            ),
        };
        if let Some(element) = self.nodes[id].element_data_mut() {
            element.inline_layout_data = Some(lines);
        }
        output
    }

    fn width_of_block(
        &mut self,
        id: NodeId,
        inputs: LayoutInput,
        frame: &Frame,
        pass: &Pass,
        text: &mut Text,
        style: &ComputedValues,
    ) -> f32 {
        let space = inputs.available_space.width;
        if frame.size.width.is_some() {
            return frame.width(space, 0.0, 0.0);
        }
        if let Some(control) = &self.nodes[id].extras.control {
            // <https://drafts.csswg.org/css-sizing/#min-content-zero>
            let is_relative = |width: taffy::CompactLength| width.uses_percentage();
            let own = self.nodes[id].layout_style();
            let is_compressible =
                is_relative(own.size().width.into_raw()) || is_relative(own.max_size().width.into_raw());
            let natural = control.natural_size.width;
            return frame.width(
                space,
                if is_compressible && control.kind != Kind::Button { 0.0 } else { natural },
                natural,
            );
        }
        set_indent(text, style, 0.0);
        let min = if space == AvailableSpace::MaxContent {
            0.0
        } else {
            self.content_width(pass, text, AvailableSpace::MinContent)
        };
        let max = if space == AvailableSpace::MinContent {
            0.0
        } else {
            self.content_width(pass, text, AvailableSpace::MaxContent)
        };
        frame.width(space, min, max)
    }

    fn content_width(&mut self, pass: &Pass, text: &mut Text, space: AvailableSpace) -> f32 {
        let (mut widest_float, is_unwrapped) =
            (0.0_f32, space != AvailableSpace::MinContent || pass.never_wraps);
        for inline_box in text.inline_boxes_mut() {
            let item = pass.items[inline_box.id as usize];
            let (Item::Atomic(id) | Item::Float(id)) = item else {
                self.size_edge(inline_box, item, None);
                continue;
            };
            let width = self.measure_width(id, space, pass.size.height)
                + self.sides(id, None).margin.horizontal_axis_sum();
            if item == Item::Atomic(id) {
                inline_box.width = width;
            } else {
                widest_float = widest_float.max(width);
                // A float widens only the line that it is in.
                if is_unwrapped {
                    (inline_box.width, inline_box.kind) = (width, InlineBoxKind::InFlow);
                }
            }
        }
        let widths = text.calculate_content_widths();
        for inline_box in text.inline_boxes_mut() {
            if let Item::Float(_) = pass.items[inline_box.id as usize] {
                (inline_box.width, inline_box.kind) = (0.0, InlineBoxKind::CustomOutOfFlow);
            }
        }
        if is_unwrapped { widths.max } else { widths.min.max(widest_float) }
    }

    fn size_edge(&self, inline_box: &mut parley::InlineBox, item: Item, basis: Option<f32>) {
        let outer = |id| {
            let sides = self.sides(id, basis);
            sides.margin + sides.inset()
        };
        (inline_box.width, inline_box.kind) = match item {
            Item::Start(id) => (outer(id).left, InlineBoxKind::InFlow),
            Item::End(id) => (outer(id).right, InlineBoxKind::InFlow),
            Item::Gap(width) => (width, InlineBoxKind::InFlow),
            _ => (0.0, InlineBoxKind::OutOfFlow),
        };
    }

    fn size_boxes(&mut self, pass: &mut Pass, text: &mut Text, width: f32) {
        for inline_box in text.inline_boxes_mut() {
            let item = pass.items[inline_box.id as usize];
            let (Item::Atomic(id) | Item::Float(id)) = item else {
                self.size_edge(inline_box, item, Some(width));
                continue;
            };
            let (margin, own_width) =
                (self.sides(id, Some(width)).margin, self.nodes[id].layout_style().size().width);
            let inputs = inline_box_inputs(
                own_width,
                margin,
                child_inputs(AvailableSpace::Definite(width), pass.size),
            );
            let output = self.compute_child_layout(taffy_node_id(id), inputs);
            if item == Item::Atomic(id) {
                inline_box.width = sane(output.size.width + margin.horizontal_axis_sum());
                inline_box.height = sane(output.size.height + margin.vertical_axis_sum()).max(SLIVER);
                inline_box.baseline = self
                    .baseline_in_line(id, &output)
                    .map(|baseline| baseline + margin.top)
                    .filter(|baseline| baseline.is_finite());
            }
            pass.outputs[inline_box.id as usize] = Some(output);
        }
    }

    /// `None` for the bottom of the margin box.
    fn baseline_in_line(&self, id: NodeId, output: &LayoutOutput) -> Option<f32> {
        let (node, Baselines { first, last }) = (&self.nodes[id], output.baselines);
        let is_button = node.data.is_element_with_tag_name(&local_name!("button"));
        match (node.extras.control.as_ref().map(|control| &control.kind), display(node).inside()) {
            (Some(Kind::Area { .. } | Kind::ListBox { .. }), _) => None,
            (Some(_), _) => first,
            _ if is_button && first.is_none() => {
                Some(output.size.height - self.sides(id, None).inset().bottom)
            }
            (_, DisplayInside::Flex | DisplayInside::Grid) => first.or(Some(output.size.height)),
            (_, DisplayInside::Table) => first,
            _ => last
                .or(first)
                .filter(|_| is_button || !node.layout_style().overflow().y.is_scroll_container()),
        }
    }

    #[expect(clippy::too_many_arguments)]
    fn fill_block(
        &mut self,
        id: NodeId,
        frame: &Frame,
        width: f32,
        pass: &mut Pass,
        lines: &mut TextLayout,
        floats: &mut BlockContext,
        adopted: &mut Vec<taffy::NodeId>,
    ) -> LayoutOutput {
        let Some(style) = self.nodes[id].primary_styles().map(|style| style.clone()) else {
            return LayoutOutput::HIDDEN;
        };
        let control = self.nodes[id].extras.control.as_ref();
        let (natural_size, control_padding) = (
            control.map(|control| control.natural_size),
            control.map_or(Rect::ZERO, |control| control.padding(&style)),
        );
        let (inset, text) = (frame.sides.inset(), &mut lines.layout);
        let inner_width = sane(width - inset.horizontal_axis_sum());
        pass.size.width = Some(inner_width);
        self.size_boxes(pass, text, inner_width);
        set_indent(text, &style, inner_width);

        let is_root = floats.is_bfc_root();
        if is_root {
            floats.set_width(width);
        }
        let mut inner = floats
            .sub_context(inset.top, [inset.left + control_padding.left, inset.right + control_padding.right]);
        self.break_lines(pass, text, control_padding.left, &mut inner);
        let floats_bottom = inner.floated_content_height_contribution();
        floats.add_child_floated_content_height_contribution(inset.top + floats_bottom);
        let last_line_alignment = stylo_to_parley::text_align_last(style.clone_text_align_last());
        text.align(
            stylo_to_parley::text_align(style.clone_text_align()),
            AlignmentOptions { align_when_overflowing: false, last_line_alignment },
        );

        let has_content =
            !lines.text.is_empty() || text.inline_boxes().any(|item| item.kind == InlineBoxKind::InFlow);
        pass.is_blank = !has_content;
        let count = if has_content { count_lines(text) } else { 0 };
        let last = line_clamp(&style).map_or(count, |limit| limit.min(count)).checked_sub(1);
        let bottom_of = |index: usize| Some(pass.tops.get(index)? + text.get(index)?.metrics().line_height);
        let text_height = last.and_then(bottom_of).unwrap_or(0.0);
        let content_height = if is_root { text_height.max(floats_bottom) } else { text_height };
        let size = Size {
            width,
            height: frame.height(width, natural_size.map_or(content_height, |size| size.height)),
        };

        let (node, spare) = (&self.nodes[id], size.height - inset.vertical_axis_sum() - content_height);
        let alignment = BlockContainerStyle::align_content(&node.layout_style());
        let kind = node.extras.control.as_ref().map(|control| &control.kind);
        lines.block_offset = match kind {
            Some(Kind::Area { .. } | Kind::AltText) => 0.0,
            Some(_) => spare / 2.0,
            None if alignment.keyword() == taffy::AlignContentKeyword::Normal => 0.0,
            None => taffy::compute_block_align_content_offset(alignment, spare),
        };
        let origin = Point { x: inset.left, y: inset.top + lines.block_offset };
        let baseline_of = |index: usize| Some(text.get(index)?.metrics().baseline + origin.y);
        let baselines = match kind {
            Some(&Kind::Widget { descent, .. }) => {
                Baselines::from_first(Some(size.height - inset.bottom - descent))
            }
            _ => Baselines { first: last.and(baseline_of(0)), last: last.and_then(baseline_of) },
        };
        let scrolls = !matches!(kind, Some(kind) if !matches!(kind, Kind::Area { .. }));

        let mut contents = Contents::new();
        let end = if frame.is_scroll_container { frame.sides.padding } else { Rect::ZERO };
        let full_height = count.checked_sub(1).and_then(bottom_of).filter(|_| scrolls).unwrap_or(0.0);
        contents.extend_to(origin.x + text.width() + end.right, origin.y + full_height + end.bottom);
        self.place_in_lines(id, pass, text, origin, &mut contents, adopted);
        let margins_can_collapse_through = size.height == 0.0 && !has_content && !is_root;
        LayoutOutput {
            baselines,
            margins_can_collapse_through,
            ..contents.into_output(size, frame.sides.border)
        }
    }

    fn break_lines(&mut self, pass: &mut Pass, text: &mut Text, indent: f32, floats: &mut BlockContext) {
        // Floats can be placed only once.
        let has_floats = pass.items.iter().any(|item| matches!(item, Item::Float(_)));
        let has_starts = pass.items.iter().any(|item| matches!(item, Item::Start(_)));
        let mut limits = Vec::new();
        loop {
            self.break_lines_once(pass, text, indent, floats, &limits);
            let from = limits.last().map_or(0, |&(line, _)| line + 1);
            let stranded =
                (has_starts && !has_floats).then(|| stranded_start(text, &pass.items, from)).flatten();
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
        pass.tops.clear();
        loop {
            let mut slot = floats.find_content_slot(top, Clear::None, None);
            while is_new_line && slot.width < needed && slot.segment_id.is_some() {
                slot = floats.find_content_slot(top, Clear::None, slot.segment_id);
                top = top.max(slot.y);
            }
            if is_new_line {
                pass.tops.push(top);
            }
            let limit = limits.iter().find(|limit| limit.0 + 1 == pass.tops.len()).map(|limit| limit.1);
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

fn set_indent(text: &mut Text, style: &ComputedValues, width: f32) {
    let indent = style.clone_text_indent();
    let options = IndentOptions { each_line: indent.each_line, hanging: indent.hanging };
    text.set_text_indent(indent.length.resolve(Length::new(width)).px(), options);
}

/// A break at the very end starts no line.
fn count_lines(text: &Text) -> usize {
    let ends_with_break = text.len() > 1
        && text.get(text.len() - 2).is_some_and(|line| line.break_reason() == BreakReason::Explicit);
    let is_blank = |item| matches!(item, PositionedLayoutItem::InlineBox(item) if item.height == 0.0);
    let is_last_blank = text.lines().next_back().is_some_and(|line| line.items().all(is_blank));
    text.len() - usize::from(ends_with_break && is_last_blank)
}

/// The first line from `from` on that wraps just after the start of an element, and how wide it is without that.
fn stranded_start(text: &Text, items: &[Item], from: usize) -> Option<(usize, f32)> {
    text.lines()
        .enumerate()
        .skip(from)
        .filter(|(_, line)| line.break_reason() == BreakReason::Regular)
        .find_map(|(index, line)| {
            let PositionedLayoutItem::InlineBox(last) = line.items().last()? else { return None };
            let before = last.x - line.metrics().inline_min_coord;
            (matches!(items[last.id as usize], Item::Start(_)) && before > 0.0 && last.width > 0.0)
                .then_some((index, before))
        })
}

/// Stylo lacks `-webkit-line-clamp`, so it is in the custom property that stands in for it.
fn line_clamp(style: &ComputedValues) -> Option<usize> {
    if style.custom_properties().non_inherited.is_empty() {
        return None;
    }
    let name = Atom::from("\u{e000}-webkit-line-clamp");
    style
        .computed_value_to_string(PropertyDeclarationId::Custom(&name))
        .parse()
        .ok()
        .filter(|&lines| lines > 0)
}
