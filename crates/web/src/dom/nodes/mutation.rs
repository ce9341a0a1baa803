//! Changing the tree's shape, with every side effect. <https://dom.spec.whatwg.org/#mutation-algorithms>
//!
//! Script runs only at the end of each public function, in post-connection steps.

use std::time::Duration;

use dom::{DomError, NodeData, NodeId, Tree};
use engine::Result;

use super::{OrThrow, store, with_tree, with_tree_mut, wrap, wrap_all, wrapper};
use crate::{
    agent::spend,
    html::elements::{reactions, steps},
};

const LINK_COST: Duration = Duration::from_nanos(100);

/// <https://dom.spec.whatwg.org/#concept-node-pre-insert>
pub fn pre_insert(parent: NodeId, node: NodeId, before: Option<NodeId>) -> Result<()> {
    let before = with_tree(|tree| {
        tree.ensure_pre_insert_validity(parent, node, before)?;
        Ok(if before == Some(node) { tree.next_sibling(node) } else { before })
    });
    insert(parent, node, before.or_throw()?)
}

/// <https://dom.spec.whatwg.org/#concept-node-append>
pub fn append(parent: NodeId, node: NodeId) -> Result<()> {
    pre_insert(parent, node, None)
}

/// The caller has checked that it is valid. <https://dom.spec.whatwg.org/#concept-node-insert>
pub fn insert(parent: NodeId, node: NodeId, before: Option<NodeId>) -> Result<()> {
    let nodes = take(node)?;
    link(parent, &nodes, before)?;
    finish(parent, &nodes)
}

/// <https://dom.spec.whatwg.org/#concept-node-replace>
pub fn replace(parent: NodeId, node: NodeId, child: NodeId) -> Result<()> {
    with_tree(|tree| tree.ensure_replace_validity(parent, node, child)).or_throw()?;
    let before = with_tree(|tree| tree.following_siblings(child).find(|&next| next != node));
    let nodes = take(node)?;
    unlink(child)?;
    link(parent, &nodes, before)?;
    finish(parent, &nodes)
}

/// <https://dom.spec.whatwg.org/#concept-node-replace-all>
pub fn replace_all(parent: NodeId, node: Option<NodeId>) -> Result<()> {
    let nodes = node.map(take).transpose()?.unwrap_or_default();
    while let Some(child) = with_tree(|tree| tree.first_child(parent)) {
        unlink(child)?;
    }
    link(parent, &nodes, None)?;
    finish(parent, &nodes)
}

/// <https://dom.spec.whatwg.org/#string-replace-all>
pub fn replace_all_with_text(parent: NodeId, text: &str) -> Result<()> {
    let create = |tree: &mut Tree| tree.create(tree.node_document(parent), NodeData::Text(text.into()));
    replace_all(parent, (!text.is_empty()).then(|| with_tree_mut(create)))
}

/// <https://dom.spec.whatwg.org/#concept-node-pre-remove>
pub fn pre_remove(parent: NodeId, child: NodeId) -> Result<()> {
    if with_tree(|tree| tree.parent(child)) != Some(parent) {
        return Err(DomError::NotFound("The node to be removed is not a child of this node.")).or_throw();
    }
    remove(child)
}

/// Does nothing to a node without a parent. <https://dom.spec.whatwg.org/#concept-node-remove>
pub fn remove(node: NodeId) -> Result<()> {
    unlink(node)?.map_or(Ok(()), steps::children_changed)
}

/// <https://dom.spec.whatwg.org/#concept-node-adopt>
pub fn adopt(node: NodeId, document: NodeId) -> Result<()> {
    remove(node)?;
    change_document(node, document)?;
    wrapper::moved(node)
}

fn change_document(node: NodeId, document: NodeId) -> Result<()> {
    let old_document = with_tree(|tree| tree.node_document(node));
    if old_document == document {
        return Ok(());
    }
    with_tree_mut(|tree| tree.adopt(node, document));
    with_tree(|tree| interested(tree, node, true)).into_iter().try_for_each(|element| {
        reactions::adopted(element, old_document)?;
        steps::adopted(element)
    })
}

/// The nodes that inserting `node` stands for, taken out of their parent.
fn take(node: NodeId) -> Result<Vec<NodeId>> {
    let nodes =
        with_tree(
            |tree| if tree.data(node).is_fragment() { tree.children(node).collect() } else { vec![node] },
        );
    nodes.iter().try_for_each(|&node| unlink(node).map(drop))?;
    Ok(nodes)
}

/// The elements at `root`, or also below it, that have steps or may be custom.
fn interested(tree: &Tree, root: NodeId, deep: bool) -> Vec<NodeId> {
    let nodes = tree.shadow_including_inclusive_descendants(root).take(if deep { usize::MAX } else { 1 });
    let is_interested = |element: &dom::Element| {
        !steps::steps_for(&element.name).is_empty() || reactions::may_be_custom(element)
    };
    nodes.filter(|&node| tree.element(node).is_some_and(is_interested)).collect()
}

fn link(parent: NodeId, nodes: &[NodeId], before: Option<NodeId>) -> Result<()> {
    let (document, is_connected) = with_tree(|tree| (tree.node_document(parent), tree.is_connected(parent)));
    for &node in nodes {
        spend(LINK_COST);
        change_document(node, document)?;
        with_tree_mut(|tree| tree.link(parent, node, before));
        wrapper::moved(node)?;
        for element in with_tree(|tree| interested(tree, node, is_connected)) {
            steps::inserted(element)?;
            if is_connected {
                reactions::connected(element)?;
            }
        }
    }
    Ok(())
}

/// Returns the old parent.
fn unlink(node: NodeId) -> Result<Option<NodeId>> {
    let Some(parent) = with_tree(|tree| tree.parent(node)) else { return Ok(None) };
    spend(LINK_COST);
    store::wrap_pinned()?;
    let was_connected = with_tree(|tree| tree.is_connected(node));
    steps::will_remove(node)?;
    with_tree_mut(|tree| tree.unlink(node));
    wrapper::moved(node)?;
    for element in with_tree(|tree| interested(tree, node, was_connected)) {
        steps::removed(element, parent)?;
        if was_connected {
            reactions::disconnected(element)?;
        }
    }
    Ok(Some(parent))
}

/// The steps that may run script.
fn finish(parent: NodeId, nodes: &[NodeId]) -> Result<()> {
    let waiting = with_tree(|tree| {
        let connected = nodes.iter().filter(|&&node| tree.is_connected(node));
        let elements = connected.flat_map(|&node| interested(tree, node, true));
        wrap_all(elements.filter(|&element| steps::has_post_connection_steps(tree, element)))
    })?;
    steps::children_changed(parent)?;
    waiting.iter().filter(|element| element.is_connected()).try_for_each(steps::post_connection)
}

/// Makes a node of a kind other than element or document, for script.
pub fn create(document: NodeId, data: NodeData) -> Result<engine::Obj<super::Node>> {
    store::sweep()?;
    spend(LINK_COST);
    wrap(with_tree_mut(|tree| tree.create(document, data)))
}
