//! Writes pieces to Parley's builder, with white space collapsed and case transformed.

use parley::{
    InlineBox, InlineBoxKind, LineHeight, StyleProperty, TextStyle, TreeBuilder, VerticalAlign,
    WhiteSpaceCollapse,
};
use style::{properties::ComputedValues, values::generics::length::LengthOrNumber};

use super::{InsideMarker, Item, Piece, style_of, vertical_align};
use crate::{
    Node, NodeId, NodeTree,
    flow::display,
    layout::text_transform::{CaseTransform, TextTransformer},
    node::TextBrush,
    stylo_to_parley,
};

/// Parley numbers its styles in 16 bits. Later elements take the style of the block.
const MAX_SPANS: usize = 30_000;

pub(super) struct Writer<'a> {
    pub builder: TreeBuilder<'a, TextBrush>,
    nodes: &'a NodeTree,
    pub items: Vec<Item>,
    cases: TextTransformer,
    spans: usize,
    /// For each open element, whether it has a span.
    open: Vec<bool>,
    /// An element's edge is a box to Parley, so we carry collapsing across it.
    is_after_space: bool,
    /// The text node whose start is shown by `::first-letter`, and how many bytes that is.
    letter: Option<(NodeId, usize)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        builder: TreeBuilder<'a, TextBrush>,
        nodes: &'a NodeTree,
        letter: Option<(NodeId, usize)>,
    ) -> Self {
        let mut cases = TextTransformer::default();
        cases.word_break(&builder);
        Self {
            builder,
            nodes,
            items: Vec::new(),
            cases,
            spans: 0,
            open: Vec::new(),
            is_after_space: true,
            letter,
        }
    }

    pub(super) fn write_marker(&mut self, (text, style, gap): InsideMarker) {
        self.builder.push_style_span(style);
        self.builder.push_text(&text);
        self.builder.pop_style_span();
        self.push_box(Item::Gap(gap), InlineBoxKind::InFlow);
    }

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

    pub(super) fn write(&mut self, rest: &[Piece]) {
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
