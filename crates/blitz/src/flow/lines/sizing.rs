//! How wide a block of lines is, and how large each box among its text.

use parley::InlineBoxKind;
use style::{
    computed_values::text_wrap_mode::T as TextWrapMode, properties::ComputedValues,
    values::specified::box_::DisplayInside,
};
use taffy::{AvailableSpace, Baselines, CoreStyle, LayoutInput, LayoutOutput, LayoutPartialTree};

use super::{Pass, Text, set_indent};
use crate::{
    Node, NodeId,
    flow::{
        control::Kind,
        display,
        frame::{Frame, MAX_LENGTH, child_inputs, sane},
        text::Item,
    },
    layout::{LayoutPassState, inline::inline_box_inputs},
    local_name, taffy_node_id,
};

/// The least height of an atomic inline. Even an empty one makes a line, but Parley would take that for blank.
const SLIVER: f32 = 1.0 / 1024.0;

impl LayoutPassState<'_> {
    pub(super) fn width_of_block(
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
        if is_unwrapped {
            widths.max
        } else {
            widths.min.max(widest_float).max(widest_word_with_edges(pass, text))
        }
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

    pub(super) fn size_boxes(&mut self, pass: &mut Pass, text: &mut Text, width: f32) {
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
                // After a box that overflows its line, Parley starts another even if only a space or a break follows.
                let most = if wraps_around(&self.nodes[id]) && width > 0.0 { width } else { MAX_LENGTH };
                inline_box.width = sane(output.size.width + margin.horizontal_axis_sum()).min(most);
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
}

fn wraps_around(node: &Node) -> bool {
    let style = node.parent.and_then(|parent| node.with(parent).primary_styles());
    style.is_some_and(|style| style.clone_text_wrap_mode() == TextWrapMode::Wrap)
}

/// To Parley, an element's padding is a box of its own, with a break on either side.
fn widest_word_with_edges(pass: &Pass, text: &mut Text) -> f32 {
    let has = |is_it: fn(&Item) -> bool| pass.items.iter().any(is_it);
    if !has(|item| matches!(item, Item::Start(_) | Item::End(_)))
        || has(|item| matches!(item, Item::Float(_)))
    {
        return 0.0;
    }
    text.break_all_lines(Some(0.0));
    let (mut widest, mut word, mut follows_start) = (0.0_f32, 0.0, false);
    for line in text.lines() {
        let is_joined = follows_start || matches!(pass.item_of(line.items().next()), Some(Item::End(_)));
        word = line.metrics().advance - line.metrics().hanging_advance + if is_joined { word } else { 0.0 };
        widest = widest.max(word);
        follows_start = matches!(pass.item_of(line.items().last()), Some(Item::Start(_)));
    }
    widest
}
