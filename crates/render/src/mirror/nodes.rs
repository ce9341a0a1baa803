//! Copies the shape of the tree.

use std::collections::BTreeSet;

use blitz_dom::{
    ALL_DAMAGE, ElementData, NodeData as BlitzData, NodeId as BlitzId, TextNodeData, extras::ShadowRoot,
    node::NodeFlags,
};
use dom::{Change, NodeId, Tree, local_name};
use rustc_hash::FxHashSet;

use super::{Host, MAX_DEPTH, Mirror, invalidation};

/// What is left to do in one update.
#[derive(Default)]
struct Agenda {
    /// Nodes whose flat children may be out of date.
    parents: Vec<NodeId>,
    /// Nodes whose children in the DOM must be linked anew.
    unlinked: BTreeSet<NodeId>,
    copied: usize,
}

impl Mirror {
    /// Returns how many nodes it copied.
    pub(super) fn copy_changes(&mut self, tree: &Tree, host: &dyn Host) -> usize {
        let mut pending = std::mem::take(&mut self.pending);
        for (&node, _) in pending.iter().filter(|(_, change)| change.contains(Change::REMOVED)) {
            self.forget(node);
        }
        pending.retain(|node, _| self.blitz_ids.contains_key(node));

        let (mut parents, mut changed) = (BTreeSet::new(), BTreeSet::new());
        let mut reslotted = BTreeSet::new();
        for (node, change) in pending {
            if change.contains(Change::CHILDREN) || tree.is_html(node, &local_name!("details")) {
                parents.insert(tree.shadow_host(node).unwrap_or(node));
            }
            if change.contains(Change::DATA) {
                changed.insert(node);
            }
            changed.extend(super::controls::showing(tree, node));
            if !self.shadow_roots.is_empty() {
                let hosts = [Some(node), tree.parent(node)].into_iter().flatten();
                reslotted.extend(hosts.filter_map(|host| tree.shadow_root(host)));
                reslotted.extend(tree.containing_shadow_root(node));
            }
        }
        parents.extend(
            reslotted.iter().flat_map(|&root| tree.descendants(root)).filter(|&node| tree.is_slot(node)),
        );

        let mut agenda = Agenda { parents: parents.into_iter().collect(), ..Agenda::default() };
        for node in changed {
            agenda.copied += self.copy_data(tree, host, node);
        }
        while let Some(parent) = agenda.parents.pop() {
            self.copy_children(tree, host, parent, &mut agenda);
        }
        agenda.unlinked.iter().for_each(|&parent| self.link_children(tree, parent));
        agenda.copied
    }

    fn copy_data(&mut self, tree: &Tree, host: &dyn Host, node: NodeId) -> usize {
        let Some(id) = self.blitz_id(node) else { return 0 };
        let Some(text) = tree.text(node) else { return self.update_element(tree, host, node) };
        let mut blitz = self.blitz_mut();
        let Some(copy) = blitz.nodes[id].text_data_mut().filter(|copy| copy.content != text) else {
            return 0;
        };
        let emptiness_changed = copy.content.is_empty() != text.is_empty();
        text.clone_into(&mut copy.content);
        if let Some(parent) = blitz.nodes[id].parent {
            blitz.nodes[parent].insert_damage(ALL_DAMAGE);
            if emptiness_changed {
                invalidation::children_changed(&mut blitz, parent);
            }
        }
        1
    }

    fn copy_children(&mut self, tree: &Tree, host: &dyn Host, parent: NodeId, agenda: &mut Agenda) {
        let Some(id) = self.blitz_id(parent) else { return };
        agenda.unlinked.insert(parent);
        if let Some(root) = tree.shadow_root(parent) {
            self.attach_shadow_root(id, root);
            agenda.unlinked.insert(root);
        }
        agenda.unlinked.extend(tree.containing_shadow_host(parent).filter(|_| tree.is_slot(parent)));

        let mut wanted = rendered_children(tree, parent);
        if !wanted.is_empty() && self.is_too_deep(id) {
            host.warn_of_limit(format!(
                "what is nested more than {MAX_DEPTH} elements deep has no style or box"
            ));
            wanted.clear();
        }
        let old = self.blitz().nodes[id].children.clone();
        if !old.is_empty() {
            let wanted: FxHashSet<_> = wanted.iter().collect();
            let held: Vec<_> = old.iter().filter_map(|&child| self.dom_id(child)).collect();
            held.into_iter().filter(|child| !wanted.contains(child)).for_each(|child| self.forget(child));
        }
        let mut children = Vec::with_capacity(wanted.len());
        for child in wanted {
            let kept = self.blitz_id(child).filter(|&child| self.blitz().nodes[child].parent == Some(id));
            children.push(kept.unwrap_or_else(|| self.create(tree, host, child, id, agenda)));
        }
        // Opening or closing a `details` changes its boxes, though perhaps no style.
        let is_details = tree.is_html(parent, &local_name!("details"));
        if *old != *children || is_details {
            let mut blitz = self.blitz_mut();
            blitz.nodes[id].children = children.into();
            blitz.nodes[id].insert_damage(ALL_DAMAGE);
            if is_details {
                let children = blitz.nodes[id].children.iter().map(|&child| &blitz.nodes[child]);
                let flipped = children.filter(|child| {
                    child.is_element() && child.is_folded() == child.extras.animation.base[0].is_some()
                });
                let flipped: Vec<_> = flipped.map(|child| child.id).collect();
                blitz.restyled.extend(flipped);
            }
            invalidation::children_changed(&mut blitz, id);
            drop(blitz);
            self.needs_layout = true;
            agenda.copied += 1;
        }
    }

    fn is_too_deep(&self, id: BlitzId) -> bool {
        let blitz = self.blitz();
        std::iter::successors(Some(id), |&id| blitz.nodes[id].parent).nth(MAX_DEPTH).is_some()
    }

    fn create(
        &mut self,
        tree: &Tree,
        host: &dyn Host,
        node: NodeId,
        parent: BlitzId,
        agenda: &mut Agenda,
    ) -> BlitzId {
        // It may have had another slot.
        self.forget(node);
        let id = self.add(
            node,
            match tree.element(node) {
                Some(element) => {
                    BlitzData::Element(Box::new(ElementData::new(element.name.clone(), Vec::new())))
                }
                None => BlitzData::Text(TextNodeData::new(tree.text(node).unwrap_or_default().into())),
            },
        );
        let shadow_root = tree.containing_shadow_root(node).and_then(|root| self.blitz_id(root));
        let mut blitz = self.blitz_mut();
        let copy = &mut blitz.nodes[id];
        copy.parent = Some(parent);
        copy.extras.links.containing_shadow_root = shadow_root;
        if copy.is_element() {
            // It gets no style data yet: Stylo takes whatever has some to have a style, when it invalidates.
            copy.insert_damage(ALL_DAMAGE);
            copy.mark_ancestors_dirty();
            drop(blitz);
            self.copy_element(tree, host, node, id);
            agenda.parents.push(node);
        }
        agenda.copied += 1;
        id
    }

    fn add(&mut self, node: NodeId, data: BlitzData) -> BlitzId {
        let id = self.blitz_mut().create_node(data);
        self.blitz_mut().nodes[id].flags.insert(NodeFlags::IS_IN_DOCUMENT);
        self.blitz_ids.insert(node, id);
        self.dom_ids.insert(id, node);
        self.animated.note_bare(node);
        id
    }

    fn attach_shadow_root(&mut self, host: BlitzId, root: NodeId) {
        if self.shadow_roots.insert(root) {
            let id = self.add(root, BlitzData::Document(Box::default()));
            self.sheets.note_new_root(root);
            let mut blitz = self.blitz_mut();
            blitz.nodes[id].extras.shadow_root = Some(ShadowRoot { host, rules: None });
            blitz.nodes[host].extras.links.shadow_root = Some(id);
        }
    }

    /// Drops a node with its flat descendants. Its parent's list still names it, until that is copied again.
    fn forget(&mut self, node: NodeId) {
        let Some(root) = self.blitz_id(node) else { return };
        let mut blitz = self.blitz.borrow_mut();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let Some(copy) = blitz.nodes.get_mut(id) else { continue };
            let children = std::mem::take(&mut copy.children);
            pending.extend(children.into_iter().chain(copy.extras.links.shadow_root));
            blitz.drop_node_ignoring_parent(id);
            if let Some(node) = self.dom_ids.remove(&id) {
                self.blitz_ids.remove(&node);
                if self.shadow_roots.remove(&node) {
                    self.sheets.forget_root(node);
                }
            }
        }
    }

    fn link_children(&self, tree: &Tree, parent: NodeId) {
        let Some(id) = self.blitz_id(parent) else { return };
        let nodes = &mut self.blitz_mut().nodes;
        let (mut first, mut last) = (None, None);
        for child in tree.children(parent).filter_map(|child| self.blitz_id(child)) {
            let links = &mut nodes[child].extras.links;
            (links.parent, links.previous_sibling, links.next_sibling) = (Some(id), last, None);
            match last.replace(child) {
                Some(previous) => nodes[previous].extras.links.next_sibling = Some(child),
                None => first = Some(child),
            }
        }
        let links = &mut nodes[id].extras.links;
        (links.first_child, links.last_child) = (first, last);
    }
}

fn rendered_children(tree: &Tree, parent: NodeId) -> Vec<NodeId> {
    if tree.is_html(parent, &local_name!("noscript")) {
        return Vec::new();
    }
    let mut children = tree.flat_children(parent);
    children.retain(|&child| tree.is_element(child) || tree.text(child).is_some());
    children
}
