//! [Rendered text](https://html.spec.whatwg.org/#rendered-text-collection-steps), judged from the default
//! style sheet and inline styles only.

use crate::style::DeclarationBlock;
use crate::{ElementState, NodeId, Tree, local_name};

#[derive(Clone, Copy, PartialEq)]
enum Display {
    None,
    Inline,
    /// With this many line breaks around it.
    Block(usize),
    Cell,
}

enum Step {
    Enter { node: NodeId, preformatted: bool },
    Leave(NodeId, Display),
}

/// Text in which spaces and line breaks are owed until something visible follows them.
#[derive(Default)]
struct Output {
    text: String,
    breaks: usize,
    space: bool,
}

impl Output {
    fn push(&mut self, c: char) {
        if self.breaks > 0 && !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n('\n', self.breaks));
        } else if self.space
            && !matches!(c, '\n' | '\t')
            && self.text.ends_with(|c| !matches!(c, '\n' | '\t'))
        {
            self.text.push(' ');
        }
        (self.breaks, self.space) = (0, false);
        self.text.push(c);
    }

    fn push_text(&mut self, text: &str, preformatted: bool) {
        for c in text.chars() {
            if c.is_ascii_whitespace() && !preformatted { self.space = true } else { self.push(c) }
        }
    }

    fn edge_of(&mut self, display: Display) {
        if let Display::Block(breaks) = display {
            self.breaks = self.breaks.max(breaks);
        }
    }
}

impl Tree {
    /// The text that a reader would see in `root`, following the flat tree. As with `innerText`, a root
    /// that is itself not displayed gives its text content.
    pub fn visible_text(&self, root: NodeId) -> String {
        if self.display(root, &self.inline_style(root)) == Display::None {
            return self.descendant_text_content(root);
        }
        let mut output = Output::default();
        let mut steps = vec![Step::Enter { node: root, preformatted: false }];
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter { node, preformatted } => self.enter(node, preformatted, &mut output, &mut steps),
                Step::Leave(node, Display::Cell)
                    if node != root && self.next_element_sibling(node).is_some() =>
                {
                    output.push('\t');
                }
                Step::Leave(_, display) => output.edge_of(display),
            }
        }
        output.text
    }

    /// Whether a node is [being rendered](https://html.spec.whatwg.org/#being-rendered) and not `visibility: hidden`.
    pub fn is_visible(&self, mut node: NodeId) -> bool {
        let mut is_hidden = None;
        while self.document(node).is_none() {
            let style = self.inline_style(node);
            let Some(parent) = self.flat_parent(node) else { return false };
            if self.display(node, &style) == Display::None || self.is_folded_away(node, parent) {
                return false;
            }
            let stated = style.get("visibility").map(|declaration| &*declaration.value);
            is_hidden =
                is_hidden.or(stated.filter(|&value| value != "inherit").map(|value| value != "visible"));
            node = parent;
        }
        is_hidden != Some(true)
    }

    /// What a click on the middle of an element hits, as far as that is certain without layout: it goes on to an
    /// only child that fills its parent.
    pub fn element_at_centre(&self, element: NodeId) -> NodeId {
        let display = |node| self.display(node, &self.inline_style(node));
        let takes_room = |&node: &NodeId| match self.text(node) {
            Some(text) => !text.trim_ascii().is_empty(),
            None => self.is_element(node) && display(node) != Display::None,
        };
        let is_replaced =
            |node| matches!(self.html_tag(node), "button" | "img" | "input" | "select" | "textarea");
        let filling_child = |&parent: &NodeId| {
            let children: Vec<_> = self.flat_children(parent).into_iter().filter(takes_room).collect();
            let [child] = children[..] else { return None };
            let fills = display(parent) == Display::Inline || matches!(display(child), Display::Block(_));
            let has_content = is_replaced(child) || self.flat_children(child).iter().any(takes_room);
            (fills && has_content && self.html_tag(parent) != "select").then_some(child)
        };
        let inwards = std::iter::successors(Some(element), filling_child);
        inwards.filter(|&node| !self.is_slot(node)).last().unwrap_or(element)
    }

    fn is_folded_away(&self, child: NodeId, parent: NodeId) -> bool {
        self.html_tag(parent) == "details"
            && !self.has_attribute(parent, &local_name!("open"))
            && self.children(parent).find(|&first| self.html_tag(first) == "summary") != Some(child)
    }

    fn enter(&self, node: NodeId, preformatted: bool, output: &mut Output, steps: &mut Vec<Step>) {
        if let Some(text) = self.text(node) {
            return output.push_text(text, preformatted);
        }
        let (style, tag) = (self.inline_style(node), self.html_tag(node));
        let display = self.display(node, &style);
        if display == Display::None {
            return;
        }
        output.edge_of(display);
        steps.push(Step::Leave(node, display));
        let preformatted = match style.get("white-space").map(|declaration| &*declaration.value) {
            Some(value) => matches!(value, "pre" | "pre-wrap" | "break-spaces"),
            None => preformatted || matches!(tag, "pre" | "listing" | "plaintext" | "xmp"),
        };
        let children = match tag {
            "br" => return output.push('\n'),
            "textarea" | "iframe" | "video" | "audio" | "canvas" => return,
            "details" if !self.has_attribute(node, &local_name!("open")) => {
                self.children(node).find(|&child| self.html_tag(child) == "summary").into_iter().collect()
            }
            _ => self.flat_children(node),
        };
        steps.extend(children.into_iter().rev().map(|node| Step::Enter { node, preformatted }));
    }

    fn inline_style(&self, node: NodeId) -> DeclarationBlock {
        self.attribute(node, &local_name!("style")).map(DeclarationBlock::parse).unwrap_or_default()
    }

    fn display(&self, node: NodeId, style: &DeclarationBlock) -> Display {
        let tag = self.html_tag(node);
        let block = Display::Block(if tag == "p" { 2 } else { 1 });
        match style.get("display").map(|declaration| declaration.value.to_ascii_lowercase()).as_deref() {
            Some("none") => return Display::None,
            Some("table-cell") => return Display::Cell,
            Some("block" | "flex" | "grid" | "flow-root" | "list-item" | "table" | "table-row") => {
                return block;
            }
            Some(value) if value.starts_with("inline") || value == "contents" => return Display::Inline,
            _ => {}
        }
        let closed_popover = self.has_attribute(node, &local_name!("popover"))
            && !self.has_state(node, ElementState::POPOVER_OPEN);
        let is_metadata = |name: &str| matches!(name, "script" | "style" | "title" | "desc");
        match tag {
            // SVG has these as well.
            _ if self.element(node).is_some_and(|element| is_metadata(&element.name.local)) => Display::None,
            _ if closed_popover || self.has_attribute(node, &local_name!("hidden")) => Display::None,
            "dialog" if !self.has_attribute(node, &local_name!("open")) => Display::None,
            "datalist" | "head" | "noembed" | "noframes" | "noscript" | "rp" | "template" => Display::None,
            "input" if self.input_type(node) == Some("hidden") => Display::None,
            "td" | "th" => Display::Cell,
            "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
            | "details" | "dialog" | "dir" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
            | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr"
            | "legend" | "li" | "listing" | "main" | "menu" | "nav" | "ol" | "optgroup" | "option" | "p"
            | "plaintext" | "pre" | "search" | "section" | "summary" | "table" | "tr" | "ul" | "xmp" => block,
            _ => Display::Inline,
        }
    }
}
