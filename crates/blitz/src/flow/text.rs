//! Hands a block's inline content to Parley.

use parley::{
    BaselineShift, InlineBox, InlineBoxKind, LineHeight, StyleProperty, TextStyle, TreeBuilder,
    VerticalAlign, WhiteSpaceCollapse,
};
use style::{properties::ComputedValues, servo_arc::Arc, values::generics::length::LengthOrNumber};

use super::{
    construct::{displayed_children, dissolve, is_inline_flow},
    control, display, first_letter, fonts, is_floated,
};
use crate::{
    BaseDocument, Node, NodeId, NodeTree,
    layout::{
        construct::LayoutChildren,
        text_transform::{CaseTransform, TextTransformer},
    },
    local_name,
    node::{ListItemLayout, ListItemLayoutPosition, Marker, NodeFlags, TextBrush, TextLayout},
    stylo_to_parley,
};

/// Parley numbers its styles in 16 bits. Later elements take the style of the block.
const MAX_SPANS: usize = 30_000;

/// What one of Parley's inline boxes stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Atomic(NodeId),
    Float(NodeId),
    Positioned(NodeId),
    /// An inline element's margin, border and padding on one side.
    Start(NodeId),
    End(NodeId),
    /// Where an element without content is.
    Anchor(NodeId),
    /// The gap after a list marker.
    Gap(f32),
}

/// The content in order, with inline elements opened up.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Open(NodeId),
    Close(NodeId),
    Text(NodeId),
    Break(NodeId),
    Box(Item),
}

fn flatten(doc: &mut BaseDocument, block: NodeId, children: &[NodeId], pieces: &mut Vec<Piece>) {
    for &id in children {
        let node = &mut doc.nodes[id];
        node.layout_parent.set(Some(block));
        pieces.push(match () {
            () if node.is_text_node() => Piece::Text(id),
            () if node.is_out_of_flow() => Piece::Box(Item::Positioned(id)),
            () if is_floated(node) => Piece::Box(Item::Float(id)),
            () if !is_inline_flow(node) => Piece::Box(Item::Atomic(id)),
            () if node.data.is_element_with_tag_name(&local_name!("br")) => Piece::Break(id),
            () => Piece::Open(id),
        });
        if let Some(&piece @ (Piece::Open(_) | Piece::Break(_))) = pieces.last() {
            dissolve(doc, id);
            doc.nodes[id].extras.flow.is_in_lines = true;
            if piece == Piece::Open(id) {
                let mut inner = Vec::new();
                displayed_children(doc, id, &mut inner);
                flatten(doc, block, &inner, pieces);
                pieces.push(Piece::Close(id));
            }
        }
    }
}

fn insert_first_letter(
    doc: &mut BaseDocument,
    block: NodeId,
    pieces: &mut Vec<Piece>,
    out: &mut LayoutChildren,
) -> Option<(NodeId, usize)> {
    let index = pieces.iter().position(|piece| match *piece {
        Piece::Text(id) => !doc.nodes[id].is_whitespace_node(),
        piece => !matches!(piece, Piece::Open(_)),
    })?;
    let Piece::Text(text) = pieces[index] else { return None };
    let (id, length) = first_letter::create(doc, block, text)?;
    out.anonymous_blocks.push(id);
    pieces.insert(
        index,
        Piece::Box(if is_floated(&doc.nodes[id]) { Item::Float(id) } else { Item::Atomic(id) }),
    );
    Some((text, length))
}

/// Makes `id` a block of lines. Its layout children are the boxes among them.
pub(super) fn build(doc: &mut BaseDocument, id: NodeId, children: &[NodeId], out: &mut LayoutChildren) {
    let Some(style) = style_of(&doc.nodes[id]) else { return };
    let (mut pieces, mut lines) = (Vec::new(), Box::new(TextLayout::new()));
    flatten(doc, id, children, &mut pieces);
    let letter = insert_first_letter(doc, id, &mut pieces, out);
    let marker = inside_marker(doc, id, &style);
    let natural_size = control::natural_size(doc, id, &style);
    let placeholder = control::placeholder(doc, id);
    out.anonymous_blocks.extend(placeholder);

    let (node, mut fonts) =
        (&doc.nodes[id], doc.font_ctx.lock().unwrap_or_else(|poisoned| poisoned.into_inner()));
    let mut own = stylo_to_parley::style(placeholder.unwrap_or(id), &style);
    node.extras.control.iter().for_each(|control| control.adjust(&mut own, &style));
    let mut builder = doc.layout_ctx.tree_builder(&mut fonts, 1.0, true, &own);
    builder.set_line_break_override(Some(parley::CHROMIUM_LINE_BREAK_OVERRIDE));
    builder.set_base_direction(stylo_to_parley::base_direction(
        style.clone_direction(),
        style.clone_unicode_bidi(),
    ));
    let mut writer = Writer {
        builder,
        nodes: &doc.nodes,
        items: Vec::new(),
        cases: TextTransformer::default(),
        spans: 0,
        open: Vec::new(),
        is_after_space: true,
        letter,
    };
    writer.cases.word_break(&writer.builder);
    if let Some((text, style, gap)) = marker {
        writer.builder.push_style_span(style);
        writer.builder.push_text(&text);
        writer.builder.pop_style_span();
        writer.push_box(Item::Gap(gap), InlineBoxKind::InFlow);
    }
    if pieces.is_empty() {
        // Even an empty control or list item has a line.
        let text = node.extras.control.as_ref().map(|control| &*control.text).filter(|text| !text.is_empty());
        writer.builder.push_text(text.unwrap_or("\u{200b}"));
    }
    (0..pieces.len()).for_each(|index| writer.write(&pieces[index..]));
    let Writer { builder, items, .. } = writer;
    lines.text = builder.build_into(&mut lines.layout);
    drop(fonts);

    out.children.extend(items.iter().filter_map(|item| match *item {
        Item::Atomic(id) | Item::Float(id) | Item::Positioned(id) => Some(id),
        _ => None,
    }));
    let elements = pieces
        .iter()
        .filter_map(|piece| if let Piece::Open(id) | Piece::Break(id) = *piece { Some(id) } else { None });
    let node = &mut doc.nodes[id];
    (node.extras.flow.items, node.extras.flow.inline_elements) = (items, elements.collect());
    node.extras.control.iter_mut().for_each(|control| control.natural_size = natural_size);
    node.flags.insert(NodeFlags::IS_INLINE_ROOT);
    node.clear_layout_cache();
    if let Some(element) = node.element_data_mut() {
        element.inline_layout_data = Some(lines);
    }
}

/// Chromium moves subscripts and superscripts a pixel further than Parley.
pub(super) fn vertical_align(node: &Node) -> VerticalAlign {
    let align = style_of(node).map(|style| stylo_to_parley::vertical_align(&style)).unwrap_or_default();
    let size = || {
        node.parent
            .and_then(|id| style_of(node.with(id)))
            .map_or(0.0, |style| style.get_font().font_size.used_size.0.px())
    };
    match align.shift {
        BaselineShift::Sub => VerticalAlign::new(align.alignment, BaselineShift::Length(-size() / 5.0 - 1.0)),
        BaselineShift::Super => {
            VerticalAlign::new(align.alignment, BaselineShift::Length(size() / 3.0 + 1.0))
        }
        _ => align,
    }
}

fn style_of(node: &Node) -> Option<Arc<ComputedValues>> {
    Some(node.primary_styles()?.clone())
}

/// Its text and style, and the gap that makes it as wide as Chromium's.
fn inside_marker(
    doc: &mut BaseDocument,
    id: NodeId,
    style: &ComputedValues,
) -> Option<(String, TextStyle<'static, 'static, TextBrush>, f32)> {
    let ListItemLayout { marker, position: ListItemLayoutPosition::Inside } =
        doc.nodes[id].element_data()?.list_item_data.as_deref()?
    else {
        return None;
    };
    let own =
        TextStyle { white_space_collapse: WhiteSpaceCollapse::Preserve, ..stylo_to_parley::style(id, style) };
    let symbol = match marker {
        Marker::String(text) => return Some((text.clone(), own, 0.0)),
        &Marker::Char(symbol) => symbol,
    };
    let ascent = fonts::metrics(doc, style).ascent;
    let width = match symbol {
        '▸' | '▾' => own.font_size * 1.06,
        _ => ((ascent * 2.0 / 3.0).floor() + 1.0).div_euclid(2.0) + 1.0 + own.font_size,
    };
    let own = TextStyle { font_family: "Bullet".into(), line_height: LineHeight::Absolute(0.0), ..own };
    let gap = width - fonts::width_of(doc, &symbol.to_string(), &own);
    Some((symbol.into(), own, gap))
}

struct Writer<'a> {
    builder: TreeBuilder<'a, TextBrush>,
    nodes: &'a NodeTree,
    items: Vec<Item>,
    cases: TextTransformer,
    spans: usize,
    /// For each open element, whether it has a span.
    open: Vec<bool>,
    /// An element's edge is a box to Parley, so we carry collapsing across it.
    is_after_space: bool,
    /// The text node whose start is shown by `::first-letter`, and how many bytes that is.
    letter: Option<(NodeId, usize)>,
}

impl Writer<'_> {
    fn push_box(&mut self, item: Item, kind: InlineBoxKind) {
        let vertical_align = if let Item::Atomic(id) = item {
            vertical_align(&self.nodes[id])
        } else {
            VerticalAlign::default()
        };
        let id = self.items.len() as u64;
        self.builder.push_inline_box(InlineBox {
            id,
            kind,
            index: 0,
            width: 0.0,
            height: 0.0,
            baseline: None,
            vertical_align,
        });
        self.items.push(item);
    }

    fn push_span(&mut self, id: NodeId) -> bool {
        self.spans += 1;
        let style = style_of(&self.nodes[id]).filter(|_| self.spans < MAX_SPANS);
        let vertical_align = vertical_align(&self.nodes[id]);
        style
            .map(|style| {
                self.builder
                    .push_style_span(TextStyle { vertical_align, ..stylo_to_parley::style(id, &style) })
            })
            .is_some()
    }

    fn push_preserved(&mut self, white_space: &str) {
        self.spans += 1;
        if self.spans < MAX_SPANS {
            self.builder.push_style_modification_span(&[StyleProperty::WhiteSpaceCollapse(
                WhiteSpaceCollapse::Preserve,
            )]);
            self.builder.push_text(white_space);
            self.builder.pop_style_span();
        }
    }

    fn pop_span(&mut self, was_pushed: bool) {
        if was_pushed {
            self.builder.pop_style_span();
        }
    }

    /// Whether anything would follow a space on the same line.
    fn line_goes_on(&self, rest: &[Piece]) -> bool {
        let goes_on = rest.iter().take(64).find_map(|piece| match *piece {
            Piece::Break(_) => Some(false),
            Piece::Box(Item::Atomic(_)) => Some(true),
            Piece::Text(id) => (!self.nodes[id].is_whitespace_node()).then_some(true),
            _ => None,
        });
        goes_on == Some(true)
    }

    fn push_edge(&mut self, item: Item, rest: &[Piece]) {
        // Only a box in the flow makes Parley keep the space before it. Layout puts them all in the flow.
        let keeps_space = self.builder.has_pending_whitespace() && self.line_goes_on(rest);
        self.push_box(item, if keeps_space { InlineBoxKind::InFlow } else { InlineBoxKind::OutOfFlow });
    }

    fn write(&mut self, rest: &[Piece]) {
        match rest[0] {
            Piece::Open(id) => {
                let content = rest[1..].iter().find(|piece| !matches!(**piece, Piece::Text(id) if self.nodes[id].is_collapsible_whitespace_node()));
                let was_pushed = self.push_span(id);
                self.open.push(was_pushed);
                if has_edges(&self.nodes[id])[0] {
                    self.push_edge(Item::Start(id), rest);
                } else if matches!(
                    content,
                    Some(Piece::Close(_) | Piece::Box(Item::Float(_) | Item::Positioned(_)))
                ) {
                    self.push_edge(Item::Anchor(id), rest);
                }
            }
            Piece::Close(id) => {
                if has_edges(&self.nodes[id])[1] {
                    self.push_edge(Item::End(id), rest);
                }
                let was_pushed = self.open.pop() == Some(true);
                self.pop_span(was_pushed);
            }
            Piece::Text(id) => self.write_text(&self.nodes[id]),
            Piece::Break(id) => {
                self.push_box(Item::Anchor(id), InlineBoxKind::OutOfFlow);
                self.push_preserved("\n");
                self.cases.word_break(&self.builder);
                self.is_after_space = true;
            }
            Piece::Box(item @ Item::Atomic(_)) => {
                self.cases.word_break(&self.builder);
                self.push_box(item, InlineBoxKind::InFlow);
                self.is_after_space = false;
            }
            Piece::Box(item @ Item::Float(_)) => self.push_box(item, InlineBoxKind::CustomOutOfFlow),
            Piece::Box(item) => self.push_edge(item, rest),
        }
    }

    fn write_text(&mut self, node: &Node) {
        let Some((text, parent)) = node.text_data().zip(node.parent.map(|id| node.with(id))) else { return };
        let Some(style) = style_of(parent) else { return };
        let collapses = stylo_to_parley::white_space_collapse(style.clone_white_space_collapse())
            == WhiteSpaceCollapse::Collapse;
        let (letter, text) = text
            .content
            .split_at(self.letter.filter(|letter| letter.0 == node.id).map_or(0, |letter| letter.1));
        if !letter.is_empty() {
            // It stays in the text with no size, so that ranges find the rest.
            let unseen = [StyleProperty::FontSize(0.0), StyleProperty::LineHeight(LineHeight::Absolute(0.0))];
            self.builder.push_style_modification_span(&unseen);
            let letter = self.cases.transform(
                letter.trim_ascii_start(),
                &CaseTransform::from_style(&style),
                &self.builder,
            );
            self.builder.push_text(letter);
            self.builder.pop_style_span();
            self.is_after_space = false;
        }
        // Parley drops a space after a break, even if a box stands between them.
        let starts_with_space = collapses && text.starts_with(|c: char| c.is_ascii_whitespace());
        if starts_with_space && !self.is_after_space && self.builder.text().ends_with('\n') {
            self.push_preserved(" ");
            self.is_after_space = true;
        }
        let text = if collapses && self.is_after_space { text.trim_ascii_start() } else { text };
        if text.is_empty() {
            return;
        }
        self.is_after_space = collapses && text.ends_with(|c: char| c.is_ascii_whitespace());
        let expanded =
            (!collapses && text.contains('\t')).then(|| expand_tabs(self.builder.text(), text, &style));
        let text = expanded.as_deref().unwrap_or(text);
        let was_pushed = display(parent).is_contents() && self.push_span(parent.id);
        let text = self.cases.transform(text, &CaseTransform::from_style(&style), &self.builder);
        self.builder.push_text(text);
        self.pop_span(was_pushed);
    }
}

/// Whether it has a margin, a border or padding at its start, and at its end.
fn has_edges(node: &Node) -> [bool; 2] {
    use taffy::{CoreStyle, ResolveOrZero};
    let (style, basis, calc) = (node.layout_style(), Some(100.0), crate::layout::resolve_calc_value);
    let sides: [taffy::Rect<f32>; 3] = [
        style.margin().resolve_or_zero(basis, calc),
        style.border().resolve_or_zero(basis, calc),
        style.padding().resolve_or_zero(basis, calc),
    ];
    [sides.iter().any(|side| side.left != 0.0), sides.iter().any(|side| side.right != 0.0)]
}

/// Parley has no tab stops. These are right for a monospace font.
fn expand_tabs(before: &str, text: &str, style: &ComputedValues) -> String {
    let size = match style.get_inherited_text().tab_size {
        LengthOrNumber::Number(spaces) => (spaces.0 as usize).clamp(1, 64),
        LengthOrNumber::Length(_) => 8,
    };
    let mut column = before.chars().rev().take(1000).take_while(|&c| c != '\n').count();
    let mut expanded = String::new();
    for c in text.chars() {
        let (c, count) = if c == '\t' { (' ', size - column % size) } else { (c, 1) };
        expanded.extend(std::iter::repeat_n(c, count));
        column = if c == '\n' { 0 } else { column + count };
    }
    expanded
}
