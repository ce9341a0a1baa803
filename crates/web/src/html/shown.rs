//! What can be seen, and its text. <https://html.spec.whatwg.org/#being-rendered>
//!
//! It takes no layout, and no computed style either until there is a style sheet. Call [`update`] first: the others
//! borrow the tree, and so can only read the styles that there are.

use dom::{Display, NodeId, Styles, TextStyle, Tree};

use crate::{
    dom::nodes::{Node, existing_wrapper},
    layout::{self, Reason},
};

pub fn update(node: &Node, reason: Reason) {
    if layout::may_have_sheets() {
        layout::with_style(node, reason, |_| ());
    }
}

fn with_styles<R>(tree: &Tree, node: NodeId, read: impl Fn(Styles) -> R) -> R {
    let document = existing_wrapper(tree.node_document(node)).filter(|_| layout::may_have_sheets());
    let computed = document.and_then(|document| {
        layout::with_existing(&document, |mirror| {
            read(&|element| match (tree.html_name(element).map(|name| &**name), mirror.text_style(element)) {
                // A list's options are drawn by the control, whatever their style.
                (Some("option" | "optgroup"), _) => tree.plain_style(element),
                (_, Some(style)) => style,
                (_, None) => TextStyle { display: Display::None, ..tree.plain_style(element) },
            })
        })
    });
    computed.unwrap_or_else(|| read(&|element| tree.plain_style(element)))
}

pub fn is_visible(tree: &Tree, node: NodeId) -> bool {
    with_styles(tree, node, |styles| tree.is_visible(node, styles))
}

/// By the default styles and `style` attributes alone, for a caller that must not cause a style change event.
pub fn is_plainly_visible(tree: &Tree, node: NodeId) -> bool {
    tree.is_visible(node, &|element| tree.plain_style(element))
}

/// As `innerText` has it.
pub fn text(tree: &Tree, element: NodeId) -> String {
    with_styles(tree, element, |styles| tree.visible_text(element, styles))
}

/// The same, but nothing for an element that is not rendered.
pub fn text_if_rendered(tree: &Tree, element: NodeId) -> String {
    with_styles(tree, element, |styles| match tree.is_rendered(element, styles) {
        true => tree.visible_text(element, styles),
        false => String::new(),
    })
}
