//! Finding an element by its ID.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{Element, NodeId, Tree};

/// The IDs in each document and shadow tree.
#[derive(Default)]
pub(super) struct IdIndex(FxHashMap<NodeId, FxHashMap<Box<str>, Holders>>);

/// Duplicates are only counted, so that many of them cost nothing until someone looks one up.
struct Holders {
    count: usize,
    first: Cell<Option<NodeId>>,
}

impl IdIndex {
    pub(super) fn forget_scope(&mut self, scope: NodeId) {
        self.0.remove(&scope);
    }
}

impl super::Node {
    fn scoped_id(&self) -> Option<(NodeId, &str)> {
        let super::NodeData::Element(element) = &self.data else { return None };
        Some((self.scope?, element.id()?))
    }
}

impl Tree {
    pub(super) fn index_id(&mut self, node: NodeId) {
        let Some((scope, id)) = self.nodes[node.index()].scoped_id() else { return };
        let entry = self.ids.0.entry(scope).or_default().entry(id.into());
        entry
            .and_modify(|holders| *holders = Holders { count: holders.count + 1, first: None.into() })
            .or_insert(Holders { count: 1, first: Some(node).into() });
    }

    pub(super) fn unindex_id(&mut self, node: NodeId) {
        let Some((scope, id)) = self.nodes[node.index()].scoped_id() else { return };
        let Some(ids) = self.ids.0.get_mut(&scope) else { return };
        match ids.get_mut(id) {
            Some(holders) if holders.count > 1 => {
                *holders = Holders { count: holders.count - 1, first: None.into() }
            }
            _ => drop(ids.remove(id)),
        }
    }

    /// How many elements in the document or shadow tree of `node` have this ID; `None` in other trees.
    pub fn id_count(&self, node: NodeId, id: &str) -> Option<usize> {
        Some(self.holders(self.node(node).scope?, id).map_or(0, |holders| holders.count))
    }

    fn holders(&self, scope: NodeId, id: &str) -> Option<&Holders> {
        self.ids.0.get(&scope)?.get(id)
    }

    /// <https://dom.spec.whatwg.org/#dom-nonelementparentnode-getelementbyid>, indexed if `root` is a
    /// document or shadow root.
    pub fn element_by_id(&self, root: NodeId, id: &str) -> Option<NodeId> {
        let search =
            || self.descendants(root).find(|&node| self.element(node).and_then(Element::id) == Some(id));
        if self.node(root).scope != Some(root) {
            return search();
        }
        let first = &self.holders(root, id)?.first;
        first.set(first.get().or_else(search));
        first.get()
    }
}
