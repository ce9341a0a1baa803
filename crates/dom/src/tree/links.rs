//! Raw changes to the tree's shape, with no side effects beyond its own indexes.

use super::{Change, NodeId, Tree};

impl Tree {
    /// Puts `node` into `parent`, before the child `before` or else last, unlinking and adopting it as
    /// needed. A fragment is not unpacked. The caller has checked the insertion's validity.
    ///
    /// The links take constant time; entering or leaving a document or shadow tree visits the subtree.
    pub fn link(&mut self, parent: NodeId, node: NodeId, before: Option<NodeId>) {
        let before = if before == Some(node) { self.next_sibling(node) } else { before };
        let next = before.filter(|&child| self.parent(child) == Some(parent));
        self.unlink(node);
        self.adopt(node, self.node_document(parent));
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        self.node_mut(node).parent = Some(parent);
        self.join(parent, previous, Some(node));
        self.join(parent, Some(node), next);
        self.count_move(node);
        self.set_scope(node, self.node(parent).scope, self.is_connected(parent));
    }

    /// Takes `node` out of its parent, if it has one.
    pub fn unlink(&mut self, node: NodeId) {
        let links = self.node_mut(node);
        let Some(parent) = links.parent.take() else { return };
        let (previous, next) = (links.previous_sibling.take(), links.next_sibling.take());
        self.join(parent, previous, next);
        self.count_move(node);
        self.note(node, Change::REMOVED);
        self.set_scope(node, None, false);
    }

    /// Makes two children of `parent` adjacent; `None` stands for an end of the list.
    fn join(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self.node_mut(left).next_sibling = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous_sibling = left,
            None => self.node_mut(parent).last_child = left,
        }
        self.note(parent, Change::CHILDREN);
    }

    fn count_move(&mut self, node: NodeId) {
        self.version += 1;
        self.minor_changes += u64::from(self.character_data(node).is_some());
        self.table_version +=
            u64::from(matches!(self.html_tag(node), "tbody" | "td" | "tfoot" | "th" | "thead" | "tr"));
    }

    fn set_scope(&mut self, root: NodeId, scope: Option<NodeId>, connected: bool) {
        let old_scope = self.node(root).scope;
        if old_scope == scope {
            return;
        }
        let enter_shadow_trees = self.is_connected(root) != connected;
        let mut cursor = Some(root);
        while let Some(node) = cursor {
            self.node_mut(node).connected = connected;
            self.node_mut(node).connected_at = self.revision();
            // Nodes of shadow trees below keep their own scope.
            if self.node(node).scope == old_scope {
                self.unindex_id(node);
                self.node_mut(node).scope = scope;
                self.index_id(node);
            }
            cursor = match enter_shadow_trees {
                true => self.shadow_including_following(node, root),
                false => self.following(node, root),
            };
        }
    }

    /// The node document steps of [adopt](https://dom.spec.whatwg.org/#concept-node-adopt), for a
    /// parentless node. Template contents go to the new document's inert document.
    pub fn adopt(&mut self, node: NodeId, document: NodeId) {
        if self.node_document(node) == document || self.document(node).is_some() {
            return;
        }
        self.version += 1;
        let mut pending = vec![(node, document)];
        while let Some((node, document)) = pending.pop() {
            self.node_mut(node).document = document;
            let attrs = self.attributes(node).iter().filter_map(|attribute| attribute.node);
            pending.extend(
                self.children(node).chain(self.shadow_root(node)).chain(attrs).map(|n| (n, document)),
            );
            if let Some(contents) = self.template_contents(node) {
                pending.push((contents, self.template_contents_owner(document)));
            }
        }
    }
}
