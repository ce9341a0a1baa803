//! Where Tab goes. <https://html.spec.whatwg.org/#sequential-focus-navigation>

use dom::{NodeId, Tree, local_name};
use engine::Result;

use super::{
    Focus, Trigger, focused_document, focused_element, is_focusable, move_focus_and_scroll, tab_index,
};
use crate::{
    agent::agent,
    dom::nodes::{find, with_tree},
    html::forms,
};

fn owns_scope(tree: &Tree, node: NodeId) -> bool {
    tree.shadow_root(node).is_some() || tree.is_slot(node)
}

/// The nodes of one document, shadow tree or slot, those with a positive `tabindex` first.
fn scope_of(tree: &Tree, owner: NodeId) -> Vec<NodeId> {
    let (mut members, mut pending) = (Vec::new(), tree.flat_children(owner));
    pending.reverse();
    while let Some(node) = pending.pop() {
        members.push(node);
        if !owns_scope(tree, node) {
            pending.extend(tree.flat_children(node).into_iter().rev());
        }
    }
    members.sort_by_key(|&node| tab_index(tree, node).filter(|&index| index > 0).unwrap_or(i32::MAX));
    members
}

/// Every node, so that the search can start from any. <https://html.spec.whatwg.org/#flattened-tabindex-ordered-focus-navigation-scope>
fn flattened_order(tree: &Tree, document: NodeId) -> Vec<NodeId> {
    let (mut order, mut pending) = (Vec::new(), vec![document]);
    while let Some(node) = pending.pop() {
        order.push(node);
        if node == document || owns_scope(tree, node) {
            pending.extend(scope_of(tree, node).into_iter().rev());
        }
    }
    order
}

fn is_tab_stop(tree: &Tree, node: NodeId, from: Option<NodeId>) -> bool {
    let mut hosts = std::iter::successors(Some(node), |&node| tree.containing_shadow_host(node));
    // A radio group is one stop: its checked button, if it has one.
    let stands_for_group = || {
        let group = forms::radio_group(tree, node);
        !from.is_some_and(|from| group.contains(&from))
            && (tree.is_checked(node) || !group.iter().any(|&other| tree.is_checked(other)))
    };
    is_focusable(tree, node)
        && hosts.all(|node| tab_index(tree, node).is_none_or(|index| index >= 0))
        && (!tree.is_html(node, &local_name!("dialog")) || tab_index(tree, node).is_some())
        && stands_for_group()
}

/// After the last stop the focus leaves the page, and the next Tab starts again.
pub fn navigate_sequentially(backwards: bool) -> Result<()> {
    let Some(document) = focused_document()? else { return Ok(()) };
    crate::html::shown::update(&document, crate::layout::Reason::Outside);
    let focused = focused_element();
    let start = focused.clone().or(agent().state::<Focus>().starting_point.take());
    let mut order = with_tree(|tree| flattened_order(tree, document.id));
    if backwards {
        order.reverse();
    }
    let passed =
        start.and_then(|start| order.iter().position(|&node| node == start.id)).map_or(0, |at| at + 1);
    let from = focused.map(|focused| focused.id);
    let next = find(|tree| order.into_iter().skip(passed).find(|&node| is_tab_stop(tree, node, from)))?;
    agent().state::<Focus>().starting_point.take();
    move_focus_and_scroll(next.as_ref(), Trigger::Key)
}
