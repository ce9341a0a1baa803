//! [Box generation](https://drafts.csswg.org/css2/#box-gen): a box's children, with the anonymous boxes that they need.

use style::{
    properties::ComputedValues,
    selector_parser::PseudoElement as Anonymous,
    servo_arc::Arc,
    shared_lock::StylesheetGuards,
    values::computed::Clear,
    values::specified::box_::{DisplayInside as Inside, DisplayOutside as Outside},
};

use super::{control::Kind, details::FOLD, display, is_floated, is_replaced, text};
use crate::{
    ALL_DAMAGE, BaseDocument, ElementData, Node, NodeData, NodeId,
    layout::{
        construct::{LayoutChildren, flush_pseudo_elements},
        damage::sort_layout_children_by_order,
        list::collect_list_item_children,
    },
    local_name,
    node::NodeFlags,
    qual_name,
};

/// A kind of anonymous box that we have no other use for. The default style sheet makes it clear floats.
const CLEARER: Anonymous = Anonymous::ServoTableWrapper;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// White space that collapses away between blocks.
    Space,
    Text,
    Inline,
    Block,
    Float,
    Positioned,
    Cell,
    Row,
    /// A row group, a column, a column group or a caption.
    TablePart,
}

impl Level {
    fn of(node: &Node) -> Self {
        let display = display(node);
        match (display.outside(), display.inside()) {
            _ if node.is_collapsible_whitespace_node() => Self::Space,
            _ if node.is_text_node() => Self::Text,
            _ if node.is_out_of_flow() => Self::Positioned,
            _ if is_floated(node) => Self::Float,
            _ if is_clearing_break(node) => Self::Block,
            (Outside::InternalTable | Outside::TableCaption, _) if is_leaf(node) => Self::Inline,
            (_, Inside::TableCell) => Self::Cell,
            (_, Inside::TableRow) => Self::Row,
            (Outside::InternalTable | Outside::TableCaption, _) => Self::TablePart,
            // Departure: an inline that holds a block is laid out as a block, and not split around it.
            (Outside::Inline, _) if !holds_block(node) => Self::Inline,
            _ => Self::Block,
        }
    }

    fn is_for_tables(self) -> bool {
        matches!(self, Self::Cell | Self::Row | Self::TablePart)
    }
}

fn is_clearing_break(node: &Node) -> bool {
    node.data.is_element_with_tag_name(&local_name!("br"))
        && node.primary_styles().is_some_and(|style| style.clone_clear() != Clear::None)
}

fn is_leaf(node: &Node) -> bool {
    is_replaced(node)
        || node.extras.control.as_ref().is_some_and(|control| !matches!(control.kind, Kind::ListBox { .. }))
}

/// Its content flows in the lines around it.
pub(super) fn is_inline_flow(node: &Node) -> bool {
    let display = display(node);
    (display.outside(), display.inside()) == (Outside::Inline, Inside::Flow)
        && !is_replaced(node)
        && node.extras.control.is_none()
        && !node.data.is_element_with_tag_name(&local_name!("button"))
}

fn holds_block(node: &Node) -> bool {
    (is_inline_flow(node) || display(node).is_contents())
        && node.children.iter().map(|&child| node.with(child)).filter(|child| child.is_element()).any(
            |child| match display(child) {
                display if display.is_none() => false,
                display if display.is_contents() => holds_block(child),
                _ => !matches!(Level::of(child), Level::Inline | Level::Float | Level::Positioned),
            },
        )
}

/// Empties every list of the boxes inside this one, which may be gone. Layout and paint don't refill the lists of all boxes.
fn forget_contents(doc: &mut BaseDocument, id: NodeId) {
    for child in doc.nodes[id].hoisted_children.take().into_iter().filter_map(|child| doc.nodes.get(child)) {
        child.oof_containing_block.update(|block| block.filter(|&block| block != id));
    }
    let node = &mut doc.nodes[id];
    node.layout_children.take();
    node.paint_children.take();
    node.sc_contribution_cache.take();
    node.stacking_context = None;
    node.extras.flow.inline_elements.clear();
    node.clear_layout_cache();
}

/// For an element that has no box with children of its own, though it may have had.
pub(super) fn dissolve(doc: &mut BaseDocument, id: NodeId) {
    drop_box(doc, id);
    flush_pseudo_elements(doc, id);
}

/// For a node that has a style but gets no box, as in a table column. What changes in there reaches no box that it kept.
fn leave_out(doc: &mut BaseDocument, id: NodeId) {
    drop_box(doc, id);
    doc.nodes[id].layout_parent.take();
    doc.nodes[id].oof_containing_block.take();
    doc.nodes[id].extras.flow.is_in_lines = false;
    all_children(&doc.nodes[id]).into_iter().for_each(|child| leave_out(doc, child));
}

fn drop_box(doc: &mut BaseDocument, id: NodeId) {
    std::mem::take(&mut doc.nodes[id].anonymous_blocks)
        .into_iter()
        .for_each(|id| doc.deallocate_anonymous_block(id));
    forget_contents(doc, id);
    let node = &mut doc.nodes[id];
    node.flags.reset_construction_flags();
    if let Some(element) = node.element_data_mut() {
        (element.inline_layout_data, element.layout_data, element.transform) = (None, None, None);
    }
}

fn all_children(node: &Node) -> Vec<NodeId> {
    node.before().into_iter().chain(node.children.iter().copied()).chain(node.after()).collect()
}

/// The children that are displayed, with pseudo-elements, and with `display: contents` seen through.
pub(super) fn displayed_children(doc: &mut BaseDocument, id: NodeId, found: &mut Vec<NodeId>) {
    if doc.nodes[id].data.is_element_with_tag_name(&local_name!("br")) {
        return all_children(&doc.nodes[id]).into_iter().for_each(|child| leave_out(doc, child));
    }
    for child in all_children(&doc.nodes[id]) {
        if doc.nodes[child].parent == Some(id) && doc.nodes[child].is_folded() {
            leave_out(doc, child);
            continue;
        }
        let node = &mut doc.nodes[child];
        let display = display(node);
        node.extras.flow.is_in_lines = false;
        node.layout_parent.take();
        if display.is_contents() {
            dissolve(doc, child);
            collect_list_item_children(doc, &mut 0, false, child);
            displayed_children(doc, child, found);
        } else if node.is_text_node() || (!display.is_none() && node.primary_styles().is_some()) {
            found.push(child);
        }
    }
}

pub(crate) fn collect_children(doc: &mut BaseDocument, id: NodeId, out: &mut LayoutChildren) {
    forget_contents(doc, id);
    let node = &doc.nodes[id];
    let inside = display(node).inside();
    if is_replaced(node) || inside == Inside::None {
        return;
    }
    if is_leaf(node) {
        all_children(node).into_iter().for_each(|child| leave_out(doc, child));
        return text::build(doc, id, &[], out);
    }
    let mut children = Vec::new();
    displayed_children(doc, id, &mut children);
    let mut children: Vec<_> =
        children.into_iter().map(|child| (child, Level::of(&doc.nodes[child]))).collect();
    let mut builder = Builder { doc, id, out };
    match inside {
        Inside::Flex | Inside::Grid => {
            builder.wrap(&children, Anonymous::ServoAnonymousBox, |level| level == Level::Text);
            sort_layout_children_by_order(&doc.nodes, &mut out.children);
        }
        Inside::Table => builder.wrap(&children, Anonymous::ServoAnonymousTableRow, |level| {
            !matches!(level, Level::Row | Level::TablePart | Level::Positioned)
        }),
        Inside::TableRowGroup | Inside::TableHeaderGroup | Inside::TableFooterGroup => {
            builder.wrap(&children, Anonymous::ServoAnonymousTableRow, |level| level != Level::Row);
        }
        Inside::TableRow => {
            builder.wrap(&children, Anonymous::ServoAnonymousTableCell, |level| level != Level::Cell)
        }
        // A cell's content has a box of its own, which the table aligns within the cell.
        Inside::TableCell => builder.push_anonymous(&children, Anonymous::ServoAnonymousBox),
        Inside::TableColumn | Inside::TableColumnGroup => {
            for (child, _) in children {
                match (inside, display(&doc.nodes[child]).inside()) {
                    (Inside::TableColumnGroup, Inside::TableColumn) => out.children.push(child),
                    _ => leave_out(doc, child),
                }
            }
        }
        _ => {
            builder.add_fold(&mut children);
            builder.flow(&children);
        }
    }
    for &child in &out.children {
        let node = &mut doc.nodes[child];
        let is_button = node.data.is_element_with_tag_name(&local_name!("button"));
        node.extras.flow.shrinks_to_fit = (is_button
            || node.extras.control.as_ref().is_some_and(|control| control.kind != Kind::AltText))
            && !matches!(inside, Inside::Flex | Inside::Grid)
            && !node.is_out_of_flow();
        // It may have been in lines until now.
        if node.layout_children.get_mut().is_none() {
            node.insert_damage(ALL_DAMAGE);
        }
    }
}

struct Builder<'a> {
    doc: &'a mut BaseDocument,
    id: NodeId,
    out: &'a mut LayoutChildren,
}

impl Builder<'_> {
    /// For a closed `details`, adds the box that holds its content.
    fn add_fold(&mut self, children: &mut Vec<(NodeId, Level)>) {
        let node = &self.doc.nodes[self.id];
        let own = node.children.iter().map(|&child| node.with(child));
        let folded = own.filter(|child| child.parent == Some(self.id) && child.is_folded());
        let folded: Vec<_> = folded.map(|child| (child.id, Level::Block)).collect();
        if !folded.is_empty() {
            let place = children.iter().take_while(|child| Some(child.0) != node.after()).count();
            self.push_anonymous(&folded, FOLD);
            self.out.children.pop().into_iter().for_each(|fold| children.insert(place, (fold, Level::Block)));
        }
    }

    fn flow(&mut self, children: &[(NodeId, Level)]) {
        let is_inline = |child: &(NodeId, Level)| matches!(child.1, Level::Text | Level::Inline);
        let is_block = |child: &(NodeId, Level)| child.1 == Level::Block || child.1.is_for_tables();
        if children.iter().any(is_inline) && !children.iter().any(is_block) {
            if super::multicol::has_columns(&self.doc.nodes[self.id]) {
                return self.push_anonymous(children, Anonymous::ServoAnonymousBox);
            }
            let children: Vec<_> = children.iter().map(|child| child.0).collect();
            return text::build(self.doc, self.id, &children, self.out);
        }
        let has_marker =
            self.doc.nodes[self.id].element_data().is_some_and(|element| element.list_item_data.is_some());
        let is_editable = self.doc.nodes[self.id]
            .attr(local_name!("contenteditable"))
            .is_some_and(|value| value != "false");
        if (has_marker || is_editable) && children.iter().all(|child| child.1 == Level::Space) {
            return text::build(self.doc, self.id, &[], self.out);
        }
        let mut rest = children;
        while let Some(first) = rest.first() {
            let length = match first.1 {
                Level::Block => 1,
                level if level.is_for_tables() => {
                    rest.iter().take_while(|child| child.1.is_for_tables() || child.1 == Level::Space).count()
                }
                _ => rest.iter().take_while(|child| !is_block(child)).count(),
            };
            let (run, after) = rest.split_at(length);
            if first.1.is_for_tables() {
                self.push_anonymous(run, Anonymous::ServoAnonymousTable);
            } else if run.iter().any(is_inline) {
                self.push_anonymous(run, Anonymous::ServoAnonymousBox);
            } else {
                self.out
                    .children
                    .extend(run.iter().filter(|child| child.1 != Level::Space).map(|child| child.0));
            }
            rest = after;
        }
        if children.iter().any(|child| child.1 == Level::Float) {
            self.push_anonymous(&[], CLEARER);
            self.doc.nodes[self.id].extras.flow.clearer = self.out.children.last().copied();
        }
    }

    /// Puts each run of children that need it into an anonymous box.
    fn wrap(&mut self, children: &[(NodeId, Level)], kind: Anonymous, needs_it: fn(Level) -> bool) {
        let belongs = |child: &(NodeId, Level)| child.1 == Level::Space || needs_it(child.1);
        for run in children.chunk_by(|a, b| belongs(a) && belongs(b)) {
            if !belongs(&run[0]) {
                self.out.children.push(run[0].0);
            } else if run.iter().any(|child| child.1 != Level::Space) {
                self.push_anonymous(run, kind);
            }
        }
    }

    fn push_anonymous(&mut self, children: &[(NodeId, Level)], kind: Anonymous) {
        let Some(inherited) = self.doc.nodes[self.id].primary_styles().map(|style| style.clone()) else {
            return;
        };
        let lock = self.doc.guard.clone();
        let style = self.doc.stylist.style_for_anonymous::<&Node>(
            &StylesheetGuards::same(&lock.read()),
            &kind,
            &inherited,
        );
        let id = create_anonymous(self.doc, self.id, style);
        self.doc.nodes[id].children = children.iter().map(|child| child.0).collect();
        self.out.children.push(id);
        self.out.anonymous_blocks.push(id);
    }
}

pub(super) fn create_anonymous(doc: &mut BaseDocument, parent: NodeId, style: Arc<ComputedValues>) -> NodeId {
    let element = ElementData::new(qual_name!("div", html), Vec::new());
    let id = doc.create_node(NodeData::AnonymousBlock(Box::new(element)));
    let node = &mut doc.nodes[id];
    node.flags.insert(NodeFlags::IS_IN_DOCUMENT);
    node.parent = Some(parent);
    let mut data = node.stylo_element_data_mut().ensure_init_mut();
    (data.damage, data.styles.primary) = (ALL_DAMAGE, Some(style));
    id
}

/// Blitz can restyle only the plain kind in place.
pub(crate) fn has_special_anonymous_boxes(node: &Node) -> bool {
    let mut styles = node.anonymous_blocks.iter().filter_map(|&id| node.tree().get(id)?.primary_styles());
    styles.any(|style| style.pseudo() != Some(Anonymous::ServoAnonymousBox))
}
