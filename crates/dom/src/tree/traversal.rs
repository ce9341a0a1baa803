//! Neighbours, and walks in [tree order](https://dom.spec.whatwg.org/#concept-tree-order).

use std::iter::successors;

use super::{NodeId, Tree};

impl Tree {
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).parent
    }

    #[inline]
    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).first_child
    }

    #[inline]
    pub fn last_child(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).last_child
    }

    #[inline]
    pub fn previous_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).previous_sibling
    }

    #[inline]
    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).next_sibling
    }

    #[inline]
    pub fn parent_element(&self, node: NodeId) -> Option<NodeId> {
        self.parent(node).filter(|&parent| self.is_element(parent))
    }

    pub fn previous_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.preceding_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    pub fn next_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.following_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    /// For a document, this is its document element.
    pub fn first_element_child(&self, node: NodeId) -> Option<NodeId> {
        self.element_children(node).next()
    }

    pub fn last_element_child(&self, node: NodeId) -> Option<NodeId> {
        let last = self.last_child(node)?;
        if self.is_element(last) { Some(last) } else { self.previous_element_sibling(last) }
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    pub fn element_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(node).filter(|&child| self.is_element(child))
    }

    pub fn following_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.next_sibling(node), |&sibling| self.next_sibling(sibling))
    }

    /// Nearest first.
    pub fn preceding_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.previous_sibling(node), |&sibling| self.previous_sibling(sibling))
    }

    /// <https://dom.spec.whatwg.org/#concept-tree-index>
    pub fn index(&self, node: NodeId) -> usize {
        self.preceding_siblings(node).count()
    }

    /// Nearest first.
    pub fn inclusive_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.parent(node))
    }

    /// Nearest first; a shadow root is followed by its host.
    pub fn shadow_including_inclusive_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.parent(node).or_else(|| self.shadow_host(node)))
    }

    /// <https://dom.spec.whatwg.org/#concept-tree-root>, in constant time in a document or shadow tree.
    pub fn root(&self, node: NodeId) -> NodeId {
        self.node(node).scope.or_else(|| self.inclusive_ancestors(node).last()).unwrap_or(node)
    }

    /// <https://dom.spec.whatwg.org/#concept-shadow-including-root>
    pub fn shadow_including_root(&self, node: NodeId) -> NodeId {
        if self.is_connected(node) {
            return self.node_document(node);
        }
        self.shadow_including_inclusive_ancestors(node).last().unwrap_or(node)
    }

    /// The node after `node` in tree order, within `root`.
    #[inline]
    pub fn following(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.first_child(node).or_else(|| self.following_skipping_children(node, root))
    }

    /// The node after `node` and its descendants, within `root`.
    #[inline]
    pub fn following_skipping_children(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.inclusive_ancestors(node)
            .take_while(|&node| node != root)
            .find_map(|node| self.next_sibling(node))
    }

    /// The node before `node` in tree order, within `root`.
    pub fn preceding(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        if node == root {
            return None;
        }
        successors(self.previous_sibling(node), |&node| self.last_child(node)).last().or(self.parent(node))
    }

    pub fn descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(root), move |&node| self.following(node, root))
    }

    pub fn inclusive_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| self.following(node, root))
    }

    /// The next node in [shadow-including tree order](https://dom.spec.whatwg.org/#concept-shadow-including-tree-order).
    pub(crate) fn shadow_including_following(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.shadow_root(node).or_else(|| self.following_through_hosts(node, root))
    }

    pub fn shadow_including_inclusive_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| self.shadow_including_following(node, root))
    }

    /// The inclusive descendants, with shadow trees and template contents.
    pub(super) fn host_including_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| {
            self.hosted(node).or_else(|| self.following_through_hosts(node, root))
        })
    }

    /// Like `following`, but the end of a hosted fragment leads to its host's children.
    fn following_through_hosts(&self, mut node: NodeId, root: NodeId) -> Option<NodeId> {
        let mut next = self.first_child(node);
        while next.is_none() && node != root {
            (next, node) = match self.parent(node) {
                Some(parent) => (self.next_sibling(node), parent),
                None => self.host(node).map(|host| (self.first_child(host), host))?,
            };
        }
        next
    }

    /// Whether `ancestor` is `node` or contains it.
    ///
    /// An ancestor `n` levels up has at least `n` descendants, so the climb stops when they run out.
    /// That keeps building a deep chain linear, from either end.
    pub fn is_inclusive_ancestor(&self, ancestor: NodeId, node: NodeId) -> bool {
        self.inclusive_ancestors(node).zip(self.inclusive_descendants(ancestor)).any(|(up, _)| up == ancestor)
    }

    /// <https://dom.spec.whatwg.org/#concept-shadow-including-inclusive-ancestor>
    pub fn is_shadow_including_inclusive_ancestor(&self, ancestor: NodeId, node: NodeId) -> bool {
        self.shadow_including_inclusive_ancestors(node).any(|up| up == ancestor)
    }

    /// <https://dom.spec.whatwg.org/#concept-tree-host-including-inclusive-ancestor>, bounded like [`Self::is_inclusive_ancestor`].
    pub fn is_host_including_inclusive_ancestor(&self, ancestor: NodeId, node: NodeId) -> bool {
        let ancestors = successors(Some(node), |&node| self.parent(node).or_else(|| self.host(node)));
        ancestors.zip(self.host_including_descendants(ancestor)).any(|(up, _)| up == ancestor)
    }
}
