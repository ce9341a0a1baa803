//! The text of `::before` and `::after`, with its [counters](https://drafts.csswg.org/css-lists/#auto-numbering).

use style::{
    counter_style::CounterStyle,
    properties::ComputedValues,
    values::{
        computed::{Content, ContentItem},
        generics::counters::CounterPair,
    },
};

use crate::{ALL_DAMAGE, Atom, BaseDocument, Node, NodeId, local_name};

const ROMAN: [(i32, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

/// <https://drafts.csswg.org/css-counter-styles/#predefined-counters>
pub(crate) fn represent(mut value: i32, style: &str) -> String {
    let mut text = String::new();
    match (style.trim_start_matches("lower-").trim_start_matches("upper-"), value) {
        ("decimal-leading-zero", _) => text = format!("{value:02}"),
        ("roman", 1..4000) => {
            for (worth, symbol) in ROMAN {
                text += &symbol.repeat((value / worth) as usize);
                value %= worth;
            }
        }
        ("alpha" | "latin", 1..) => {
            while value > 0 {
                text.insert(0, char::from(b'a' + ((value - 1) % 26) as u8));
                value = (value - 1) / 26;
            }
        }
        _ => text = value.to_string(),
    }
    if style.starts_with("upper-") { text.to_ascii_uppercase() } else { text }
}

fn items(style: &ComputedValues) -> &[ContentItem] {
    match &style.get_counters().content {
        Content::Items(content) => &content.items[..content.alt_start],
        _ => &[],
    }
}

fn shows_counters(style: &ComputedValues) -> bool {
    items(style).iter().any(|item| matches!(item, ContentItem::Counter(..) | ContentItem::Counters(..)))
}

/// Counters are as `update` last found them.
pub(crate) fn generated_text(
    doc: &mut BaseDocument,
    pseudo: NodeId,
    style: &ComputedValues,
) -> Option<String> {
    if !shows_counters(style) {
        return Some(Counters::default().text(style)).filter(|text| !text.is_empty());
    }
    let root = doc.root_node().id;
    doc.nodes[root].extras.flow.has_counters = true;
    doc.nodes[pseudo].extras.flow.counted_text.as_deref().map(String::from)
}

/// Counts through the document. Returns whether any text has changed, and so needs new boxes.
pub(crate) fn update(doc: &mut BaseDocument) -> bool {
    if !doc.root_node().extras.flow.has_counters {
        return false;
    }
    let mut changes = Vec::new();
    Counters::default().visit(doc.root_element(), 0, &mut changes);
    for (id, text) in &changes {
        doc.nodes[*id].extras.flow.counted_text = Some(text.as_str().into());
        for id in [*id].into_iter().chain(doc.nodes[*id].parent) {
            doc.nodes[id].insert_damage(ALL_DAMAGE);
        }
    }
    !changes.is_empty()
}

struct Counter {
    name: Atom,
    value: i32,
    /// Of the element that made it. It lasts until that element's parent ends.
    depth: usize,
}

/// Those in scope, outermost first.
#[derive(Default)]
struct Counters(Vec<Counter>);

impl Counters {
    fn innermost(&mut self, name: &Atom) -> Option<&mut Counter> {
        self.0.iter_mut().rfind(|counter| counter.name == *name)
    }

    fn reset(&mut self, name: &Atom, value: i32, depth: usize) {
        match self.innermost(name).filter(|counter| counter.depth == depth) {
            Some(counter) => counter.value = value,
            None => self.0.push(Counter { name: name.clone(), value, depth }),
        }
    }

    fn increment(&mut self, name: &Atom, by: i32, depth: usize) {
        match self.innermost(name) {
            Some(counter) => counter.value = counter.value.saturating_add(by),
            None => self.reset(name, by, depth),
        }
    }

    fn visit(&mut self, node: &Node, depth: usize, changes: &mut Vec<(NodeId, String)>) {
        let Some(style) = node.primary_styles().filter(|style| !style.clone_display().is_none()) else {
            return;
        };
        for CounterPair { name, value, .. } in style.get_counters().counter_reset.iter() {
            self.reset(&name.0, *value, depth);
        }
        for CounterPair { name, value, .. } in style.get_counters().counter_increment.iter() {
            self.increment(&name.0, *value, depth);
        }
        if style.clone_display().is_list_item() {
            self.increment(&"list-item".into(), 1, depth);
        }
        if node.data.is_element_with_tag_name(&local_name!("ol")) {
            let start = node.attr(local_name!("start")).and_then(|start| start.parse().ok());
            self.reset(&"list-item".into(), start.unwrap_or(1_i32).saturating_sub(1), depth + 1);
        }
        if node.is_anonymous() && shows_counters(&style) {
            let text = self.text(&style);
            if node.extras.flow.counted_text.as_deref() != Some(&text) {
                changes.push((node.id, text));
            }
        }
        for child in node.before().into_iter().chain(node.children.iter().copied()).chain(node.after()) {
            self.visit(node.with(child), depth + 1, changes);
        }
        while self.0.pop_if(|counter| counter.depth > depth).is_some() {}
    }

    /// The value of each counter of that name, or else 0.
    fn values(&self, name: &Atom, style: &CounterStyle) -> Vec<String> {
        let style = if let CounterStyle::Name(name) = style { &*name.0 } else { "decimal" };
        let named = self.0.iter().filter(|counter| counter.name == *name);
        let values: Vec<_> = named.map(|counter| represent(counter.value, style)).collect();
        if values.is_empty() { vec![represent(0, style)] } else { values }
    }

    fn text(&self, style: &ComputedValues) -> String {
        let parts = items(style).iter().map(|item| match item {
            ContentItem::String(text) => text.to_string(),
            ContentItem::Counter(name, style) => self.values(&name.0, style).pop().unwrap_or_default(),
            ContentItem::Counters(name, separator, style) => self.values(&name.0, style).join(&**separator),
            ContentItem::OpenQuote => "\u{201c}".into(),
            ContentItem::CloseQuote => "\u{201d}".into(),
            _ => String::new(),
        });
        parts.collect()
    }
}
