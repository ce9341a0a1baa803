//! <https://dom.spec.whatwg.org/#concept-node-clone>

use std::time::Duration;

use dom::NodeId;
use engine::{Obj, Result};

use super::{Node, attributes, with_tree_mut, wrap};
use crate::{
    agent::spend,
    html::{
        custom_elements::{Registry, association},
        elements::{reactions, steps},
    },
};

const CLONE_COST: Duration = Duration::from_nanos(100);

pub fn clone(node: NodeId, document: NodeId, deep: bool) -> Result<Obj<Node>> {
    import(node, document, deep, None)
}

/// `fallback` is for the elements that have no registry.
pub fn import(
    node: NodeId,
    document: NodeId,
    deep: bool,
    fallback: Option<Obj<Registry>>,
) -> Result<Obj<Node>> {
    let copies_registries =
        association::is_in_use() || fallback.as_ref().is_some_and(|registry| registry.is_scoped());
    let mut elements = Vec::new();
    let on_element = |original, copy| elements.push((original, copy));
    let root = wrap(with_tree_mut(|tree| tree.clone_subtree(node, document, deep, on_element)))?;
    if let Some((from, to)) = wrap(document)?.document_info.as_ref().zip(root.document_info.as_ref()) {
        to.own_url.replace(Some(from.url()));
        to.encoding.set(from.encoding.get());
    }
    spend(CLONE_COST * (1 + elements.len() as u32));
    for (original, copy) in elements {
        if copies_registries {
            association::copy(original, copy, fallback.as_ref())?;
        }
        attributes::announce_initial(copy)?;
        steps::cloned(original, copy)?;
        reactions::created(copy)?;
    }
    Ok(root)
}
