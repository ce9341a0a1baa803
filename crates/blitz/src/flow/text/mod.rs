//! Hands a block's inline content to Parley.

mod writer;

use parley::{BaselineShift, LineHeight, TextStyle, VerticalAlign, WhiteSpaceCollapse};
use style::{computed_values::word_break::T as WordBreak, properties::ComputedValues, servo_arc::Arc};
use writer::Writer;

use super::{
    construct::{displayed_children, dissolve, is_inline_flow},
    control, first_letter, fonts, is_floated,
};
use crate::{
    BaseDocument, Node, NodeId,
    layout::construct::LayoutChildren,
    local_name,
    node::{ListItemLayout, ListItemLayoutPosition, Marker, NodeFlags, TextBrush, TextLayout},
    stylo_to_parley,
};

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
    // Chromium's table for ASCII would forbid the breaks that `break-all` allows.
    let breaks_all =
        |id| style_of(&doc.nodes[id]).is_some_and(|style| style.clone_word_break() == WordBreak::BreakAll);
    let has_break_all =
        breaks_all(id) || pieces.iter().any(|piece| matches!(*piece, Piece::Open(id) if breaks_all(id)));
    builder.set_line_break_override((!has_break_all).then_some(parley::CHROMIUM_LINE_BREAK_OVERRIDE));
    builder.set_base_direction(stylo_to_parley::base_direction(
        style.clone_direction(),
        style.clone_unicode_bidi(),
    ));
    let mut writer = Writer::new(builder, &doc.nodes, letter);
    if let Some(marker) = marker {
        writer.write_marker(marker);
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
type InsideMarker = (String, TextStyle<'static, 'static, TextBrush>, f32);

fn inside_marker(doc: &mut BaseDocument, id: NodeId, style: &ComputedValues) -> Option<InsideMarker> {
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
