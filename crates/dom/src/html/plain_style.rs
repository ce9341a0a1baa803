//! How nodes are shown on a page without style sheets, where the default sheet and inline styles tell all.

use super::visible_text::{Case, Display, TextStyle, WhiteSpace};
use crate::style::DeclarationBlock;
use crate::{ElementState, NodeId, Tree, local_name};

impl Tree {
    pub fn plain_style(&self, element: NodeId) -> TextStyle {
        let style = self.inline_style(element);
        let stated =
            |name| style.get(name).map(|declaration| &*declaration.value).filter(|&value| value != "inherit");
        let is_pre = matches!(self.html_tag(element), "pre" | "listing" | "plaintext" | "xmp");
        TextStyle {
            display: self.display(element, &style),
            is_visible: stated("visibility").map(|value| value == "visible"),
            white_space: stated("white-space").or(is_pre.then_some("pre")).map(|value| match value {
                "pre" | "pre-wrap" | "break-spaces" => WhiteSpace::Preserve,
                "pre-line" => WhiteSpace::PreserveBreaks,
                _ => WhiteSpace::Collapse,
            }),
            case: stated("text-transform").map(|value| match value {
                "uppercase" => Case::Upper,
                "lowercase" => Case::Lower,
                "capitalize" => Case::Capitalize,
                _ => Case::AsWritten,
            }),
        }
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
            let fills = display(parent) == Display::Inline || matches!(display(child), Display::Block);
            let has_content = is_replaced(child) || self.flat_children(child).iter().any(takes_room);
            (fills && has_content && self.html_tag(parent) != "select").then_some(child)
        };
        let inwards = std::iter::successors(Some(element), filling_child);
        inwards.filter(|&node| !self.is_slot(node)).last().unwrap_or(element)
    }

    fn inline_style(&self, node: NodeId) -> DeclarationBlock {
        self.attribute(node, &local_name!("style")).map(DeclarationBlock::parse).unwrap_or_default()
    }

    fn display(&self, node: NodeId, style: &DeclarationBlock) -> Display {
        let tag = self.html_tag(node);
        match style.get("display").map(|declaration| declaration.value.to_ascii_lowercase()).as_deref() {
            Some("none") => return Display::None,
            Some("table-cell") => return Display::Cell,
            Some("block" | "flex" | "grid" | "flow-root" | "list-item" | "table" | "table-row") => {
                return Display::Block;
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
            | "plaintext" | "pre" | "search" | "section" | "summary" | "table" | "tr" | "ul" | "xmp" => {
                Display::Block
            }
            _ => Display::Inline,
        }
    }
}
