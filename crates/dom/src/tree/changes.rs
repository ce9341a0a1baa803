//! Which connected nodes have changed, for whoever keeps a copy of a document.

use super::{NodeId, Tree};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Change: u8 {
        /// An element's attributes or state, or a node's text.
        const DATA = 1;
        const CHILDREN = 1 << 1;
        /// It left its place with its descendants. It may be back, or its id may now be another node's.
        const REMOVED = 1 << 2;
    }
}

#[derive(Default)]
pub(super) struct Journal {
    revision: u64,
    is_kept: bool,
    /// By node index. A node is listed once, so an unread journal grows no larger than the tree.
    changes: Vec<Change>,
    nodes: Vec<NodeId>,
}

impl Tree {
    /// The tree notes its own changes. Call this for what is kept elsewhere, such as a control's value.
    #[inline]
    pub fn note(&mut self, node: NodeId, change: Change) {
        if self.is_connected(node) {
            self.changes.revision += 1;
            if self.changes.is_kept {
                self.changes.add(node, change);
            }
        }
    }

    /// Grows with every change to a connected node.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.changes.revision
    }

    /// The changes since the last call. Nothing is kept before the first.
    pub fn take_changes(&mut self) -> Vec<(NodeId, Change)> {
        let Journal { is_kept, changes, nodes, .. } = &mut self.changes;
        *is_kept = true;
        nodes.drain(..).map(|node| (node, std::mem::take(&mut changes[node.index()]))).collect()
    }
}

impl Journal {
    fn add(&mut self, node: NodeId, change: Change) {
        if self.changes.len() <= node.index() {
            self.changes.resize(node.index() + 1, Change::empty());
        }
        if self.changes[node.index()].is_empty() {
            self.nodes.push(node);
        }
        self.changes[node.index()] |= change;
    }
}
