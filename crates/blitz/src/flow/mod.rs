//! The kinds of box that we lay out ourselves: lines, tables, columns and form controls. Taffy does blocks, flex and grid.

pub(crate) mod construct;
pub(crate) mod containers;
pub mod control;
pub(crate) mod counters;
mod details;
mod fieldset;
mod first_letter;
mod fonts;
mod fragments;
mod frame;
mod lines;
pub(crate) mod measures;
mod multicol;
mod table;
mod text;

use std::cell::{Cell, RefCell};

use selectors::matching::QuirksMode;
use style::{
    Atom,
    properties::{ComputedValues, PropertyDeclarationId},
    values::{
        computed::Display,
        specified::box_::{DisplayInside, DisplayOutside},
    },
};
use taffy::{
    AvailableSpace, BlockContext, CoreStyle, Layout, LayoutContainingBlock, LayoutInput, LayoutOutput,
    MaybeMath, Point, Rect, RunMode, compute_oof_layout,
};

use crate::{
    Node, NodeId,
    layout::{LayoutPassState, replaced::is_replaced_element},
    local_name, taffy_node_id,
};

/// What layout keeps on a node.
#[derive(Default)]
pub struct Flow {
    /// It is an inline element whose content is in the lines of its `layout_parent`.
    pub is_in_lines: bool,
    /// Of such an element: its border box on each line, in the space of the block.
    pub fragments: Vec<Rect<f32>>,
    /// Of a block with lines: the inline elements in them, in tree order.
    pub inline_elements: Vec<NodeId>,
    /// Of a block with lines: what each of Parley's inline boxes stands for.
    items: Vec<text::Item>,
    /// It is as wide as its content even when it is a block, as a button is.
    pub(crate) shrinks_to_fit: bool,
    /// Of a block with floats: a last, empty child that is below them.
    clearer: Option<NodeId>,
    /// Of a pseudo-element that shows counters.
    counted_text: Option<Box<str>>,
    /// Of the document: some pseudo-element has shown one.
    has_counters: bool,
    /// Of a container that has been queried: the answer.
    container_size: Cell<Option<containers::ContainerSize>>,
    /// Of the document.
    queried_containers: RefCell<Vec<NodeId>>,
    /// Of a paragraph, while it is shared out among columns: the first line in each, and where that is in its box.
    column_starts: Vec<(usize, Point<f32>)>,
    last_baseline: Option<f32>,
    last_inputs: Option<LayoutInput>,
}

#[derive(Clone, Copy, PartialEq)]
enum Algorithm {
    Blitz,
    Lines,
    Table,
    Columns,
    Fieldset(NodeId),
    ListBox(u32),
}

fn display(node: &Node) -> Display {
    node.primary_styles().map_or(Display::inline(), |style| style.clone_display())
}

pub(crate) fn is_replaced(node: &Node) -> bool {
    node.extras.control.is_none()
        && node.element_data().is_some_and(|element| is_replaced_element(&element.name.local))
}

fn is_floated(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| style.clone_float().is_floating())
}

/// The value of a property that Stylo lacks and that is not inherited, from the custom property that stands in for it.
fn stand_in(style: &ComputedValues, property: &str) -> Option<String> {
    if style.custom_properties().non_inherited.is_empty() {
        return None;
    }
    let name = Atom::from(format!("\u{e000}{property}"));
    Some(style.computed_value_to_string(PropertyDeclarationId::Custom(&name)))
        .filter(|value| !value.is_empty())
}

impl LayoutPassState<'_> {
    fn layout_children(&self, id: NodeId) -> Vec<NodeId> {
        self.nodes[id].layout_children.borrow().iter().flatten().copied().collect()
    }

    fn algorithm(&self, node: &Node) -> Algorithm {
        match node.extras.control.as_ref().map(|control| &control.kind) {
            _ if node.flags.is_inline_root() => Algorithm::Lines,
            _ if is_replaced(node) => Algorithm::Blitz,
            _ if display(node).inside() == DisplayInside::Table => Algorithm::Table,
            Some(&control::Kind::ListBox { rows }) => Algorithm::ListBox(rows),
            _ if multicol::has_columns(node) && multicol::can_share_out(node) => Algorithm::Columns,
            _ => fieldset::legend_of(node).map_or(Algorithm::Blitz, Algorithm::Fieldset),
        }
    }

    /// Lays out or measures any box, with the positioned boxes that it contains.
    pub(crate) fn lay_out(
        &mut self,
        id: NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext>,
    ) -> LayoutOutput {
        let (inputs, floats) = self.contain(id, inputs).map_or((inputs, floats), |inputs| (inputs, None));
        let is_flex_or_grid =
            matches!(display(&self.nodes[id]).inside(), DisplayInside::Flex | DisplayInside::Grid);
        let inputs = if is_flex_or_grid { self.shrink_to_fit(id, inputs) } else { inputs };
        if inputs.run_mode != RunMode::ComputeSize || !is_flex_or_grid {
            return self.lay_out_afresh(id, inputs, floats);
        }
        let question = measures::Question::new(id, inputs);
        if let Some(&size) = self.measures.get(&question) {
            return LayoutOutput::from_outer_size(size);
        }
        let output = self.lay_out_afresh(id, inputs, floats);
        self.measures.insert(question, output.size);
        output
    }

    /// Taffy would let a flex container that is positioned, floated or in a line be wider than its room.
    fn shrink_to_fit(&mut self, id: NodeId, mut inputs: LayoutInput) -> LayoutInput {
        let (node, space) = (&self.nodes[id], inputs.available_space.width);
        let fits_content =
            node.is_out_of_flow() || is_floated(node) || display(node).outside() == DisplayOutside::Inline;
        if fits_content
            && space.is_definite()
            && inputs.known_dimensions.width.is_none()
            && node.layout_style().size().width.is_auto()
        {
            let max = self.measure_width(id, AvailableSpace::MaxContent, inputs.parent_size.height);
            if let Some(room) = space.into_option().filter(|&room| room < max) {
                let min = self.measure_width(id, AvailableSpace::MinContent, inputs.parent_size.height);
                let frame = self.frame(id, inputs);
                inputs.known_dimensions.width =
                    Some(room.max(min).maybe_clamp(frame.min.width, frame.max.width));
            }
        }
        inputs
    }

    fn lay_out_afresh(
        &mut self,
        id: NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext>,
    ) -> LayoutOutput {
        let algorithm = self.algorithm(&self.nodes[id]);
        let is_final = inputs.run_mode == RunMode::PerformLayout;
        if matches!(algorithm, Algorithm::Lines | Algorithm::Table | Algorithm::Columns) && !is_final {
            if let Some(size) = self.frame(id, inputs).size_asked_for(inputs) {
                return LayoutOutput::from_outer_size(size);
            }
            // Measuring these moves their content, which a layout that is still cached would not put back.
            let node = &mut self.nodes[id];
            let cached = node.extras.flow.last_inputs.filter(|last| node.cache_mut().get(last).is_some());
            let output = self.run(algorithm, id, inputs, floats);
            cached.map(|last| self.run(algorithm, id, last, None));
            return output;
        }
        self.run(algorithm, id, inputs, floats)
    }

    fn run(
        &mut self,
        algorithm: Algorithm,
        id: NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext>,
    ) -> LayoutOutput {
        let (node, mut adopted) = (taffy_node_id(id), Vec::new());
        let mut output = match algorithm {
            Algorithm::Blitz => self.lay_out_with_taffy(id, inputs, floats),
            Algorithm::Columns => self.lay_out_columns(id, inputs),
            Algorithm::Lines => self.lay_out_lines(id, inputs, floats, &mut adopted),
            Algorithm::Table => self.lay_out_table(id, inputs),
            Algorithm::Fieldset(legend) => self.lay_out_fieldset(id, legend, inputs),
            Algorithm::ListBox(rows) => self.lay_out_list_box(id, rows, inputs),
        };
        self.fill_viewport_in_quirks_mode(id, &mut output);
        if inputs.run_mode == RunMode::PerformLayout {
            compute_oof_layout(self, node, &mut output);
            self.add_hoisted_children(node, &adopted);
            output.baselines.last = output.baselines.last.or_else(|| self.last_baseline_among_children(id));
            let flow = &mut self.nodes[id].extras.flow;
            flow.last_baseline = output.baselines.last.or(output.baselines.first);
            flow.last_inputs = Some(inputs);
        }
        output
    }

    /// Taffy lets the floats that a block contains reach into its bottom padding. Its clearer keeps them out.
    fn lay_out_with_taffy(
        &mut self,
        id: NodeId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext>,
    ) -> LayoutOutput {
        let node = &self.nodes[id];
        let contains_floats = || {
            floats.is_none()
                || display(node).inside() == DisplayInside::FlowRoot
                || self.frame(id, inputs).is_scroll_container
        };
        let is_last = |clearer: &NodeId| {
            node.layout_children.borrow().as_ref().and_then(|children| children.last()) == Some(clearer)
        };
        let idle = node.extras.flow.clearer.filter(|clearer| is_last(clearer) && !contains_floats());
        idle.and_then(|_| self.nodes[id].layout_children.get_mut().as_mut()?.pop());
        let output = self.dispatch_child_layout(taffy_node_id(id), inputs, floats);
        self.nodes[id].layout_children.get_mut().iter_mut().for_each(|children| children.extend(idle));
        output
    }

    fn last_baseline_among_children(&self, id: NodeId) -> Option<f32> {
        let node = &self.nodes[id];
        let is_flow = matches!(display(node).inside(), DisplayInside::Flow | DisplayInside::FlowRoot);
        let children = node.layout_children.borrow();
        let children =
            children.iter().flatten().rev().map(|&child| &self.nodes[child]).take_while(|_| is_flow);
        let mut in_flow =
            children.filter(|child| !child.is_out_of_flow() && !is_floated(child) && !child.is_fold());
        in_flow.find_map(|child| Some(child.extras.flow.last_baseline? + child.unrounded_layout().location.y))
    }

    /// <https://quirks.spec.whatwg.org/#the-html-element-fills-the-viewport-quirk>, and the same for the body.
    fn fill_viewport_in_quirks_mode(&self, id: NodeId, output: &mut LayoutOutput) {
        let node = &self.nodes[id];
        let is_named = |name| node.data.is_element_with_tag_name(&name);
        if self.stylist.quirks_mode() == QuirksMode::Quirks
            && (is_named(local_name!("html")) || is_named(local_name!("body")))
            && node.primary_styles().is_some_and(|style| style.get_position().height.is_auto())
        {
            let margin = self.sides(id, None).margin;
            let height = self.viewport().window_size.1 as f32 - margin.top - margin.bottom;
            output.size.height = output.size.height.max(height);
        }
    }

    fn set_layout(&mut self, id: NodeId, layout: Layout) {
        *self.nodes[id].unrounded_layout_mut() = layout;
    }
}
