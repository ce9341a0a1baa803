//! [Slots](https://dom.spec.whatwg.org/#finding-slots-and-slotables) and the flat tree, computed on demand.

use rustc_hash::FxHashMap;

use super::{Change, NodeId, Tree};
use crate::{LocalName, local_name};

/// What `HTMLSlotElement.assign` has set, in both directions.
#[derive(Default)]
pub(super) struct ManualSlots {
    nodes_of: FxHashMap<NodeId, Vec<NodeId>>,
    slot_of: FxHashMap<NodeId, NodeId>,
}

impl ManualSlots {
    fn clear_slot(&mut self, slot: NodeId) {
        for node in self.nodes_of.remove(&slot).unwrap_or_default() {
            self.slot_of.remove(&node);
        }
    }

    fn unassign(&mut self, node: NodeId) {
        if let Some(nodes) = self.slot_of.remove(&node).and_then(|slot| self.nodes_of.get_mut(&slot)) {
            nodes.retain(|&other| other != node);
        }
    }

    pub(super) fn forget(&mut self, node: NodeId) {
        if !self.slot_of.is_empty() {
            self.clear_slot(node);
            self.unassign(node);
        }
    }
}

impl Tree {
    #[inline]
    pub fn is_slot(&self, node: NodeId) -> bool {
        self.is_html(node, &local_name!("slot"))
    }

    fn is_slottable(&self, node: NodeId) -> bool {
        self.is_element(node) || self.data(node).is_text()
    }

    fn is_slot_in_shadow_tree(&self, node: NodeId) -> bool {
        self.is_slot(node) && self.containing_shadow_root(node).is_some()
    }

    fn assigns_manually(&self, shadow: NodeId) -> bool {
        self.shadow_root_data(shadow).is_some_and(|data| data.init.manual_slot_assignment)
    }

    fn name_in(&self, node: NodeId, attribute: LocalName) -> &str {
        self.attribute(node, &attribute).unwrap_or_default()
    }

    fn first_slot_named(&self, shadow: NodeId, name: &str) -> Option<NodeId> {
        self.descendants(shadow)
            .find(|&node| self.is_slot(node) && self.name_in(node, local_name!("name")) == name)
    }

    /// The bookkeeping of [`assign`](https://html.spec.whatwg.org/#dom-slot-assign).
    pub fn assign_manually(&mut self, slot: NodeId, nodes: &[NodeId]) {
        let slots = &mut self.manual_slots;
        slots.clear_slot(slot);
        for &node in nodes {
            if slots.slot_of.get(&node) != Some(&slot) {
                slots.unassign(node);
                slots.slot_of.insert(node, slot);
                slots.nodes_of.entry(slot).or_default().push(node);
            }
        }
        self.note(slot, Change::CHILDREN);
        self.version += 1;
    }

    /// <https://dom.spec.whatwg.org/#find-a-slot>
    pub fn find_slot(&self, node: NodeId, only_open: bool) -> Option<NodeId> {
        let shadow = self.shadow_root(self.parent(node)?)?;
        if !self.is_slottable(node) || (only_open && self.shadow_root_data(shadow)?.init.closed) {
            return None;
        }
        if self.assigns_manually(shadow) {
            let slot = self.manual_slots.slot_of.get(&node).copied();
            return slot.filter(|&slot| self.containing_shadow_root(slot) == Some(shadow));
        }
        self.first_slot_named(shadow, self.name_in(node, local_name!("slot")))
    }

    /// <https://dom.spec.whatwg.org/#find-slotables>
    pub fn find_slottables(&self, slot: NodeId) -> Vec<NodeId> {
        let Some((shadow, host)) = self.containing_shadow_root(slot).zip(self.containing_shadow_host(slot))
        else {
            return Vec::new();
        };
        if self.assigns_manually(shadow) {
            let assigned = self.manual_slots.nodes_of.get(&slot).into_iter().flatten().copied();
            return assigned.filter(|&node| self.parent(node) == Some(host)).collect();
        }
        let name = self.name_in(slot, local_name!("name"));
        if self.first_slot_named(shadow, name) != Some(slot) {
            return Vec::new();
        }
        let wants_it =
            |&node: &NodeId| self.is_slottable(node) && self.name_in(node, local_name!("slot")) == name;
        self.children(host).filter(wants_it).collect()
    }

    /// <https://dom.spec.whatwg.org/#find-flattened-slotables>
    pub fn find_flattened_slottables(&self, slot: NodeId) -> Vec<NodeId> {
        let mut flattened = Vec::new();
        let mut pending = vec![slot];
        while let Some(node) = pending.pop() {
            if self.is_slot_in_shadow_tree(node) {
                pending.extend(self.flat_children(node).into_iter().rev());
            } else if node != slot && self.is_slottable(node) {
                flattened.push(node);
            }
        }
        flattened
    }

    /// The children in the [flat tree](https://drafts.csswg.org/css-scoping/#flattening), where slots remain.
    pub fn flat_children(&self, node: NodeId) -> Vec<NodeId> {
        let assigned = if self.is_slot(node) { self.find_slottables(node) } else { Vec::new() };
        if assigned.is_empty() {
            self.children(self.shadow_root(node).unwrap_or(node)).collect()
        } else {
            assigned
        }
    }

    /// The parent in the flat tree; `None` for a host's child that no slot takes.
    pub fn flat_parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.parent(node)?;
        if self.shadow_root(parent).is_some() {
            return self.find_slot(node, false);
        }
        self.shadow_host(parent).or(Some(parent))
    }
}
