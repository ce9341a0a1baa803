//! What can be focused. <https://html.spec.whatwg.org/#focusable-area>

use dom::{NodeId, Tree, local_name};

use crate::{
    dom::nodes::existing_wrapper,
    html::{
        elements::numbers::parse_integer,
        forms,
        interactive::{dialog, is_summary_for_its_details},
        shown,
    },
    ui_events::flat_ancestors,
};

/// <https://html.spec.whatwg.org/#tabindex-value>
pub fn tab_index(tree: &Tree, element: NodeId) -> Option<i32> {
    parse_integer(tree.attribute(element, &local_name!("tabindex"))?)?.try_into().ok()
}

fn is_focusable_by_default(tree: &Tree, element: NodeId) -> bool {
    let by_name = match tree.html_name(element).map(|name| &**name) {
        Some("button" | "input" | "select" | "textarea" | "iframe" | "dialog") => true,
        Some("audio" | "video") => tree.has_attribute(element, &local_name!("controls")),
        Some("summary") => is_summary_for_its_details(tree, element),
        _ => tree.is_link(element),
    };
    by_name || is_editing_host(tree, element)
}

/// <https://html.spec.whatwg.org/#editing-host>
fn is_editing_host(tree: &Tree, element: NodeId) -> bool {
    tree.has_attribute(element, &local_name!("contenteditable"))
        && tree.is_content_editable(element)
        && !tree.parent(element).is_some_and(|parent| tree.is_content_editable(parent))
}

/// <https://html.spec.whatwg.org/#inert>
pub fn is_inert(tree: &Tree, element: NodeId) -> bool {
    let modal =
        existing_wrapper(tree.node_document(element)).and_then(|document| dialog::topmost_modal(&document));
    let is_modal = |node| modal.as_ref().is_some_and(|modal| modal.id == node);
    let says_so = |node| tree.has_attribute(node, &local_name!("inert"));
    let decisive = flat_ancestors(tree, element).into_iter().find(|&node| says_so(node) || is_modal(node));
    decisive.map_or(modal.is_some(), says_so)
}

fn delegates_focus(tree: &Tree, host: NodeId) -> bool {
    tree.shadow_root(host)
        .and_then(|root| tree.shadow_root_data(root))
        .is_some_and(|root| root.init.delegates_focus)
}

/// This and what follows go by the styles that [`shown::update`] last left.
pub fn is_focusable(tree: &Tree, element: NodeId) -> bool {
    is_focusable_if_shown(tree, element) && shown::is_visible(tree, element)
}

pub(super) fn is_focusable_if_shown(tree: &Tree, element: NodeId) -> bool {
    (tab_index(tree, element).is_some() || is_focusable_by_default(tree, element))
        && !delegates_focus(tree, element)
        && (tree.disabled(element) != Some(true) || tree.is_html(element, &local_name!("fieldset")))
        && !is_inert(tree, element)
}

/// <https://html.spec.whatwg.org/#focus-delegate>
pub fn focus_delegate(tree: &Tree, element: NodeId) -> Option<NodeId> {
    engine::check_stack().ok()?;
    let is_dialog = tree.is_html(element, &local_name!("dialog"));
    let area_of = |node| match delegates_focus(tree, node) {
        true => focus_delegate(tree, node),
        false => Some(node).filter(|&node| is_focusable(tree, node)),
    };
    let mut first = None;
    for node in tree.descendants(tree.shadow_root(element).unwrap_or(element)) {
        if tree.element(node).is_some_and(super::wants_autofocus) {
            if let Some(area) = area_of(node) {
                return Some(area);
            }
        } else if first.is_none() && !(is_dialog && tab_index(tree, node).is_some_and(|index| index < 0)) {
            first = area_of(node);
        }
    }
    first
}

/// What gets the focus that is given to `element`. <https://html.spec.whatwg.org/#get-the-focusable-area>
pub fn focusable_area(tree: &Tree, element: NodeId) -> Option<NodeId> {
    if delegates_focus(tree, element) {
        let focused = super::focused_element().filter(|_| super::is_within(element));
        return focused.map(|focused| focused.id).or_else(|| focus_delegate(tree, element));
    }
    let control = || forms::labeled_control(tree, element);
    let can_be_focused = |&node: &NodeId| is_focusable(tree, node);
    Some(element).filter(can_be_focused).or_else(|| control().filter(can_be_focused))
}
