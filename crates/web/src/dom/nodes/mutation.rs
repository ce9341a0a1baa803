//! Changing the tree's shape, with every side effect. <https://dom.spec.whatwg.org/#mutation-algorithms>
//!
//! Script runs only at the end of each public function, in the steps for added content and for post-connection, and at its start
//! if the focused element is about to be removed.

use std::{slice, time::Duration};

use dom::{DomError, NodeData, NodeId, Tree};
use engine::{Obj, Result};

use super::{Node, OrThrow, existing_wrapper, store, with_tree, with_tree_mut, wrap, wrap_all, wrapper};
use crate::{
    agent::spend,
    dom::{
        collections::upkeep,
        observers::{self, ChildList},
        ranges::live,
        shadow::slots,
        traversal,
    },
    html::{
        elements::{reactions, steps},
        focus,
    },
};

const LINK_COST: Duration = Duration::from_nanos(100);

/// Makes a node of a kind other than element or document, for script.
pub fn create(document: NodeId, data: NodeData) -> Result<Obj<Node>> {
    let node = wrap(with_tree_mut(|tree| tree.create(document, data)))?;
    spend(LINK_COST);
    store::sweep().map(|()| node)
}

/// Chromium blurs the focused element before removing it, so listeners run and may change anything. If they have run,
/// this gives the wrappers that keep the operation's nodes alive.
#[inline]
fn blur_first(removes_focus: bool, nodes: [Option<NodeId>; 3]) -> Result<Option<Vec<Obj<Node>>>> {
    let blur =
        || wrap_all(nodes.into_iter().flatten()).and_then(|held| focus::blur_for_removal().map(|()| held));
    removes_focus.then(blur).transpose()
}

/// <https://dom.spec.whatwg.org/#concept-node-pre-insert>
pub fn pre_insert(parent: NodeId, node: NodeId, before: Option<NodeId>) -> Result<()> {
    with_tree(|tree| tree.ensure_pre_insert_validity(parent, node, before)).or_throw()?;
    insert(parent, node, before)
}

/// <https://dom.spec.whatwg.org/#concept-node-append>
pub fn append(parent: NodeId, node: NodeId) -> Result<()> {
    pre_insert(parent, node, None)
}

/// The caller has checked that it is valid. <https://dom.spec.whatwg.org/#concept-node-insert>
pub fn insert(parent: NodeId, node: NodeId, before: Option<NodeId>) -> Result<()> {
    let held = blur_first(focus::is_within(node), [Some(parent), Some(node), before])?;
    if held.is_some() {
        with_tree(|tree| tree.ensure_pre_insert_validity(parent, node, before)).or_throw()?;
    }
    let next = if before == Some(node) { with_tree(|tree| tree.next_sibling(node)) } else { before };
    put(parent, take(node)?, &[], next)
}

/// <https://dom.spec.whatwg.org/#concept-node-replace>
pub fn replace(parent: NodeId, node: NodeId, child: NodeId) -> Result<()> {
    let check = || with_tree(|tree| tree.ensure_replace_validity(parent, node, child)).or_throw();
    check()?;
    let held =
        blur_first(focus::is_within(node) || focus::is_within(child), [parent, node, child].map(Some))?;
    held.iter().try_for_each(|_| check())?;
    let next = with_tree(|tree| tree.following_siblings(child).find(|&next| next != node));
    put(parent, take(node)?, if node == child { &[] } else { slice::from_ref(&child) }, next)
}

/// <https://dom.spec.whatwg.org/#concept-node-replace-all>
pub fn replace_all(parent: NodeId, node: Option<NodeId>) -> Result<()> {
    let removes_focus =
        focus::is_within(parent) && with_tree(|tree| tree.children(parent).any(focus::is_within));
    let held = blur_first(removes_focus, [Some(parent), node, None])?;
    if held.is_some()
        && node.is_some_and(|node| with_tree(|tree| tree.is_host_including_inclusive_ancestor(node, parent)))
    {
        return Err(DomError::HierarchyRequest("The new child element contains the parent.")).or_throw();
    }
    let taken = match node {
        // Chromium reports a child that stays in the same record as those that go.
        Some(node) if with_tree(|tree| tree.parent(node)) == Some(parent) => {
            Taken { nodes: vec![node], ..Taken::default() }
        }
        node => node.map(take).transpose()?.unwrap_or_default(),
    };
    put(parent, taken, &with_tree(|tree| Vec::from_iter(tree.children(parent))), None)
}

/// <https://dom.spec.whatwg.org/#string-replace-all>
pub fn replace_all_with_text(parent: NodeId, text: &str) -> Result<()> {
    let create = |tree: &mut Tree| tree.create(tree.node_document(parent), NodeData::Text(text.into()));
    replace_all(parent, (!text.is_empty()).then(|| with_tree_mut(create)))
}

/// Does nothing to a node without a parent. <https://dom.spec.whatwg.org/#concept-node-remove>
pub fn remove(node: NodeId) -> Result<()> {
    let Some(parent) = with_tree(|tree| tree.parent(node)) else { return Ok(()) };
    let held = blur_first(focus::is_within(node), [Some(parent), Some(node), None])?;
    if held.is_some() && with_tree(|tree| tree.parent(node)) != Some(parent) {
        let message = "The node to be removed is no longer a child of this node. Perhaps it was moved in a 'blur' event handler?";
        return Err(DomError::NotFound(message)).or_throw();
    }
    put(parent, Taken::default(), &[node], with_tree(|tree| tree.next_sibling(node)))
}

/// <https://dom.spec.whatwg.org/#concept-node-adopt>
pub fn adopt(node: NodeId, document: NodeId) -> Result<()> {
    let _held = hold(&[node]);
    let old_parent = take_child(node)?;
    change_document(node, document)?;
    wrapper::moved(node)?;
    old_parent.map_or(Ok(()), |parent| finish(parent, &Taken::default()))
}

/// <https://dom.spec.whatwg.org/#move>
pub fn move_before(parent: NodeId, node: NodeId, before: Option<NodeId>) -> Result<()> {
    let checked = with_tree(|tree| {
        let next = if before == Some(node) { tree.next_sibling(node) } else { before };
        if tree.shadow_including_root(parent) != tree.shadow_including_root(node) {
            return Err(DomError::HierarchyRequest("A node can only be moved within its own tree."));
        }
        tree.ensure_pre_insert_validity(parent, node, next)?;
        let can_move = tree.is_element(node) || tree.character_data(node).is_some();
        let old_parent = tree.parent(node).filter(|_| can_move);
        let old_parent =
            old_parent.ok_or(DomError::HierarchyRequest("A node of this type may not be moved."))?;
        Ok((old_parent, tree.previous_sibling(node), tree.next_sibling(node), next))
    });
    let (old_parent, previous, old_next, next) = checked.or_throw()?;
    detach(old_parent, node)?;
    observers::children_changed(
        old_parent,
        ChildList { added: &[], removed: &[node], previous, next: old_next },
    )?;
    live::will_insert(parent, next, 1);
    attach(parent, node, next)?;
    let previous = with_tree(|tree| tree.previous_sibling(node));
    observers::children_changed(parent, ChildList { added: &[node], removed: &[], previous, next })?;
    if with_tree(|tree| tree.is_connected(node)) {
        with_tree(|tree| interested(tree, node, true)).into_iter().try_for_each(reactions::moved)?;
    }
    reactions::subtree_moved(node, parent)?;
    finish(parent, &Taken { old_parent: Some(old_parent), ..Taken::default() })
}

fn change_document(node: NodeId, document: NodeId) -> Result<()> {
    let old_document = with_tree(|tree| tree.node_document(node));
    if old_document == document {
        return Ok(());
    }
    with_tree_mut(|tree| tree.adopt(node, document));
    upkeep::adopted();
    with_tree(|tree| interested(tree, node, true)).into_iter().try_for_each(|element| {
        reactions::adopted(element, old_document)?;
        steps::adopted(element)
    })
}

/// The nodes that an insertion stands for, out of their parent.
#[derive(Default)]
struct Taken {
    nodes: Vec<NodeId>,
    _held: Vec<Obj<Node>>,
    /// It has yet to hear of it.
    old_parent: Option<NodeId>,
}

/// A parent may be all that keeps a child's wrapper, and with it the child's state. This bridges the time without one.
fn hold(nodes: &[NodeId]) -> Vec<Obj<Node>> {
    nodes.iter().filter_map(|&node| existing_wrapper(node)).collect()
}

fn take(node: NodeId) -> Result<Taken> {
    let children =
        with_tree(|tree| tree.data(node).is_fragment().then(|| Vec::from_iter(tree.children(node))));
    let Some(nodes) = children else {
        return Ok(Taken { nodes: vec![node], _held: hold(&[node]), old_parent: take_child(node)? });
    };
    let _held = hold(&nodes);
    nodes.iter().try_for_each(|&child| unlink(node, child))?;
    observers::children_changed(node, ChildList { added: &[], removed: &nodes, previous: None, next: None })?;
    Ok(Taken { nodes, _held, old_parent: None })
}

/// Returns the old parent.
fn take_child(node: NodeId) -> Result<Option<NodeId>> {
    let place =
        with_tree(|tree| Some((tree.parent(node)?, tree.previous_sibling(node), tree.next_sibling(node))));
    let Some((parent, previous, next)) = place else { return Ok(None) };
    unlink(parent, node)?;
    observers::children_changed(parent, ChildList { added: &[], removed: &[node], previous, next })?;
    Ok(Some(parent))
}

/// Puts nodes in the place of the children `removed`, which come just before `next`.
fn put(parent: NodeId, taken: Taken, removed: &[NodeId], next: Option<NodeId>) -> Result<()> {
    if taken.nodes.is_empty() && removed.is_empty() {
        return Ok(());
    }
    let _held = hold(removed);
    removed.iter().try_for_each(|&child| unlink(parent, child))?;
    let previous = with_tree(|tree| next.map_or(tree.last_child(parent), |next| tree.previous_sibling(next)));
    live::will_insert(parent, next, taken.nodes.len());
    for (index, &node) in taken.nodes.iter().enumerate() {
        // Chromium makes a sheet, which fires `load`, after the removal and after each new child.
        if (index > 0 || !removed.is_empty())
            && with_tree(|tree| tree.is_html(parent, &dom::local_name!("style")))
        {
            steps::children_changed(parent)?;
        }
        link(parent, node, next)?;
    }
    observers::children_changed(parent, ChildList { added: &taken.nodes, removed, previous, next })?;
    finish(parent, &taken)
}

/// The elements at `root`, or also below it, that have steps or may be custom.
fn interested(tree: &Tree, root: NodeId, deep: bool) -> Vec<NodeId> {
    let is_interested = |&node: &NodeId| {
        let element = tree.element(node);
        element.is_some_and(|element| {
            !steps::steps_for(&element.name).is_empty()
                || focus::wants_autofocus(element)
                || reactions::may_be_custom(element)
        })
    };
    if deep {
        tree.shadow_including_inclusive_descendants(root).filter(is_interested).collect()
    } else {
        Some(root).into_iter().filter(is_interested).collect()
    }
}

fn link(parent: NodeId, node: NodeId, next: Option<NodeId>) -> Result<()> {
    let (document, is_connected) = with_tree(|tree| (tree.node_document(parent), tree.is_connected(parent)));
    change_document(node, document)?;
    attach(parent, node, next)?;
    if is_connected {
        crate::agent::agent().style_log.inserted(node);
    }
    for element in with_tree(|tree| interested(tree, node, is_connected)) {
        steps::inserted(element)?;
        if is_connected {
            focus::offer_autofocus(element)?;
            reactions::connected(element)?;
        }
    }
    reactions::subtree_moved(node, parent)
}

fn unlink(parent: NodeId, node: NodeId) -> Result<()> {
    let was_connected = with_tree(|tree| tree.is_connected(node));
    steps::will_remove(node)?;
    detach(parent, node)?;
    for element in with_tree(|tree| interested(tree, node, was_connected)) {
        steps::removed(element, parent)?;
        if was_connected {
            reactions::disconnected(element)?;
        }
    }
    reactions::subtree_moved(node, parent)
}

/// The part of an insertion that a move shares.
fn attach(parent: NodeId, node: NodeId, next: Option<NodeId>) -> Result<()> {
    spend(LINK_COST);
    let assignments = slots::before_change(parent, node);
    with_tree_mut(|tree| tree.link(parent, node, next));
    wrapper::moved(node)?;
    with_tree(|tree| upkeep::inserted(tree, parent, node));
    slots::child_changed(parent, node)?;
    assignments.signal_changes()
}

/// The part of a removal that a move shares.
fn detach(parent: NodeId, node: NodeId) -> Result<()> {
    spend(LINK_COST);
    store::wrap_pinned()?;
    live::will_remove(parent, node)?;
    traversal::will_remove(node)?;
    with_tree(|tree| upkeep::will_remove(tree, parent, node));
    let assignments = slots::before_change(parent, node);
    slots::child_changed(parent, node)?;
    with_tree_mut(|tree| tree.unlink(node));
    wrapper::moved(node)?;
    observers::removed(parent, node)?;
    assignments.signal_changes()
}

/// The steps that may run script.
fn finish(parent: NodeId, taken: &Taken) -> Result<()> {
    let (parents, waiting) = with_tree(|tree| {
        let parents = taken.old_parent.into_iter().filter(|&old| old != parent).chain([parent]);
        let connected = taken.nodes.iter().filter(|&&node| tree.is_connected(node));
        let nodes = connected.flat_map(|&node| tree.shadow_including_inclusive_descendants(node));
        (
            wrap_all(parents.filter(|&parent| !steps::steps_of(tree, parent).is_empty())),
            wrap_all(nodes.filter(|&node| steps::has_post_connection_steps(tree, node))),
        )
    });
    steps::after_removals()?;
    for changed in parents? {
        steps::children_changed(changed.id)?;
        if changed.id == parent && !taken.nodes.is_empty() {
            steps::content_added(parent)?;
        }
    }
    waiting?.iter().filter(|element| element.is_connected()).try_for_each(steps::post_connection)
}
