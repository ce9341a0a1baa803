//! Changing text, with every side effect.

use std::time::Duration;

use dom::{NodeData, NodeId, utf16};
use engine::{Obj, Result};

use super::{Node, OrThrow, find, mutation, with_tree, with_tree_mut};
use crate::{
    agent::spend,
    dom::{observers, ranges::live},
    html::elements::steps,
};

const CHANGE_COST: Duration = Duration::from_nanos(80);

/// <https://dom.spec.whatwg.org/#concept-cd-substring>
pub fn substring(node: NodeId, offset: usize, count: usize) -> Result<String> {
    with_tree(|tree| {
        utf16::substring(tree.character_data(node).unwrap_or_default(), offset, count).map(String::from)
    })
    .or_throw()
}

/// <https://dom.spec.whatwg.org/#concept-cd-replace>
pub fn replace_data(node: NodeId, offset: usize, count: usize, data: &str) -> Result<()> {
    if offset > 0 {
        substring(node, offset, 0)?;
    }
    observers::will_change_data(node)?;
    replace_unobserved(node, offset, count, data)
}

fn replace_unobserved(node: NodeId, offset: usize, count: usize, data: &str) -> Result<()> {
    let removed = crate::recorder::rendering::data_changed(node, || {
        with_tree_mut(|tree| {
            tree.character_data_mut(node).map(|text| utf16::replace(text, offset, count, data))
        })
    });
    live::data_replaced(node, offset, removed.unwrap_or(Ok(0)).or_throw()?, data);
    changed(node)
}

pub fn set_data(node: NodeId, data: &str) -> Result<()> {
    replace_data(node, 0, usize::MAX, data)
}

/// In time that does not depend on what the node holds.
pub fn append_data(node: NodeId, data: &str) -> Result<()> {
    observers::will_change_data(node)?;
    with_tree_mut(|tree| tree.character_data_mut(node).map(|text| text.push_str(data)));
    changed(node)
}

fn changed(node: NodeId) -> Result<()> {
    spend(CHANGE_COST);
    let Some(parent) = with_tree(|tree| tree.parent(node)) else { return Ok(()) };
    steps::children_changed(parent)?;
    steps::content_added(parent)
}

/// <https://dom.spec.whatwg.org/#concept-text-split>
pub fn split(node: &Obj<Node>, offset: usize) -> Result<Obj<Node>> {
    let tail = substring(node.id, offset, usize::MAX)?;
    let is_cdata = with_tree(|tree| matches!(tree.data(node.id), NodeData::CdataSection(_)));
    let new = mutation::create(
        node.document()?.id,
        if is_cdata { NodeData::CdataSection(tail) } else { NodeData::Text(tail) },
    )?;
    // Chromium reports the shortened data before the new node.
    observers::will_change_data(node.id)?;
    if let Some((parent, next)) = with_tree(|tree| Some((tree.parent(node.id)?, tree.next_sibling(node.id))))
    {
        mutation::insert(parent, new.id, next)?;
        live::text_split(node.id, offset, &new);
    }
    replace_unobserved(node.id, offset, usize::MAX, "").map(|()| new)
}

/// Replaces a child, and merges the text nodes that meet at either seam. <https://html.spec.whatwg.org/#dom-outertext>
pub fn replace_joining_text(parent: NodeId, node: NodeId, child: NodeId) -> Result<()> {
    let (previous, next) =
        (find(|tree| tree.previous_sibling(child))?, find(|tree| tree.next_sibling(child))?);
    mutation::replace(parent, node, child)?;
    let last =
        find(|tree| tree.previous_sibling(next.as_ref()?.id))?.filter(|last| Some(last) != previous.as_ref());
    for first in [last, previous].into_iter().flatten() {
        let is_text = |tree: &dom::Tree, node| tree.data(node).is_text();
        let second = find(|tree| {
            tree.next_sibling(first.id).filter(|&next| is_text(tree, first.id) && is_text(tree, next))
        })?;
        if let Some(second) = second {
            append_data(first.id, &substring(second.id, 0, usize::MAX)?)?;
            mutation::remove(second.id)?;
        }
    }
    Ok(())
}

/// As in Chromium, texts are merged one at a time. <https://dom.spec.whatwg.org/#dom-node-normalize>
pub(super) fn normalize(root: &Node) -> Result<()> {
    let is_text = |node: &NodeId| with_tree(|tree| matches!(tree.data(*node), NodeData::Text(_)));
    let next_text = |after: NodeId| {
        find(|tree| {
            std::iter::successors(Some(after), |&node| tree.following(node, root.id)).skip(1).find(is_text)
        })
    };
    let mut cursor = next_text(root.id)?;
    while let Some(text) = cursor {
        let mut length = with_tree(|tree| tree.length(text.id));
        if length == 0 {
            cursor = next_text(text.id)?;
            mutation::remove(text.id)?;
            continue;
        }
        while let Some(next) = find(|tree| tree.next_sibling(text.id).filter(is_text))? {
            let data = substring(next.id, 0, usize::MAX)?;
            if !data.is_empty() {
                append_data(text.id, &data)?;
            }
            live::text_merged(next.id, &text, length);
            length += utf16::len(&data);
            mutation::remove(next.id)?;
        }
        cursor = next_text(text.id)?;
    }
    Ok(())
}
