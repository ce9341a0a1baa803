//! [Inline layout](https://drafts.csswg.org/css-inline/): sizes the boxes among a block's text, and breaks it into lines around floats.

mod breaking;
mod sizing;

use parley::{AlignmentOptions, BreakReason, IndentOptions, InlineBoxKind, PositionedLayoutItem};
use style::{
    computed_values::text_wrap_mode::T as TextWrapMode, properties::ComputedValues, values::computed::Length,
};
use taffy::{
    Baselines, BlockContainerStyle, BlockContext, BlockFormattingContext, LayoutInput, LayoutOutput,
    MaybeMath, Point, Rect, RequestedAxis, RunMode, Size,
};

use super::{
    control::Kind,
    frame::{Contents, Frame, sane},
    text::Item,
};
use crate::{
    NodeId,
    layout::LayoutPassState,
    node::{TextBrush, TextLayout},
    stylo_to_parley,
};

pub(super) type Text = parley::Layout<TextBrush>;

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
    column_starts: Vec<(usize, Point<f32>)>,
}

impl Pass {
    fn item_of(&self, item: Option<PositionedLayoutItem<TextBrush>>) -> Option<Item> {
        let PositionedLayoutItem::InlineBox(item) = item? else { return None };
        self.items.get(item.id as usize).copied()
    }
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
            column_starts: std::mem::take(&mut node.extras.flow.column_starts),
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
            control.filter(|control| !control.grows(&style)).map(|control| control.natural_size),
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
}

fn set_indent(text: &mut Text, style: &ComputedValues, width: f32) {
    let indent = style.clone_text_indent();
    let options = IndentOptions { each_line: indent.each_line, hanging: indent.hanging };
    text.set_text_indent(indent.length.resolve(Length::new(width)).px(), options);
}

/// A break at the very end starts no line.
pub(super) fn count_lines(text: &Text) -> usize {
    let ends_with_break = text.len() > 1
        && text.get(text.len() - 2).is_some_and(|line| line.break_reason() == BreakReason::Explicit);
    let is_blank = |item| matches!(item, PositionedLayoutItem::InlineBox(item) if item.height == 0.0);
    let is_last_blank = text.lines().next_back().is_some_and(|line| line.items().all(is_blank));
    text.len() - usize::from(ends_with_break && is_last_blank)
}

fn line_clamp(style: &ComputedValues) -> Option<usize> {
    super::stand_in(style, "-webkit-line-clamp")?.parse().ok().filter(|&lines| lines > 0)
}
