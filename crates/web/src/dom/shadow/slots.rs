//! When `slotchange` is due. The tree computes assignments on demand, so a change is found by looking before and after.
//! <https://dom.spec.whatwg.org/#assigning-slotables-and-slots>

use dom::{NodeId, Tree, local_name};
use engine::{Dictionary, Members, Obj, Rest, Result, Thrown};

use crate::dom::{
    nodes::{Node, receiver, with_tree, with_tree_mut, wrap, wrap_all},
    observers::signal_slot_change,
};

/// What some slots were assigned before a change.
#[derive(Default)]
#[must_use]
pub struct Assignments(Vec<(NodeId, Vec<NodeId>)>);

impl Assignments {
    fn of(tree: &Tree, slots: impl IntoIterator<Item = NodeId>) -> Self {
        Self(slots.into_iter().map(|slot| (slot, tree.find_slottables(slot))).collect())
    }

    #[inline]
    pub fn signal_changes(self) -> Result<()> {
        let mut changed =
            self.0.into_iter().filter(|(slot, old)| with_tree(|tree| tree.find_slottables(*slot)) != *old);
        changed.try_for_each(|(slot, _)| signal_slot_change(wrap(slot)?))
    }
}

fn slots_in(tree: &Tree, root: NodeId) -> impl Iterator<Item = NodeId> {
    tree.inclusive_descendants(root).filter(|&node| tree.is_slot(node))
}

/// `node` is about to enter or leave `parent`, and may take slots with it.
#[inline]
pub fn before_change(parent: NodeId, node: NodeId) -> Assignments {
    with_tree(|tree| {
        let Some(shadow) = tree.containing_shadow_root(parent) else { return Assignments::default() };
        let moving: Vec<_> = slots_in(tree, node).collect();
        let name = |slot| tree.attribute(slot, &local_name!("name")).unwrap_or_default();
        let is_rival =
            |slot: &NodeId| !moving.contains(slot) && moving.iter().any(|&other| name(other) == name(*slot));
        let rivals = slots_in(tree, shadow).filter(is_rival);
        if moving.is_empty() {
            Assignments::default()
        } else {
            Assignments::of(tree, rivals.chain(moving.clone()))
        }
    })
}

/// `node` has just become a child of `parent`, or is about to stop being one.
#[inline]
pub fn child_changed(parent: NodeId, node: NodeId) -> Result<()> {
    let slots = with_tree(|tree| {
        let shows_fallback = tree.is_slot(parent)
            && tree.containing_shadow_root(parent).is_some()
            && tree.find_slottables(parent).is_empty();
        tree.find_slot(node, false).or(shows_fallback.then_some(parent))
    });
    slots.map_or(Ok(()), |slot| signal_slot_change(wrap(slot)?))
}

/// Makes a change to an attribute, which matters if it is `slot` or a slot's `name`.
#[inline]
pub fn around_attribute_change<R>(
    element: NodeId,
    name: &dom::QualName,
    change: impl FnOnce() -> R,
) -> Result<R> {
    let slot_of = || with_tree(|tree| tree.find_slot(element, false));
    if name.local == local_name!("slot") {
        let (old, result, new) = (slot_of(), change(), slot_of());
        let mut slots = [old, new].into_iter().flatten().filter(|_| old != new);
        return slots.try_for_each(|slot| signal_slot_change(wrap(slot)?)).map(|()| result);
    }
    if name.local != local_name!("name") {
        return Ok(change());
    }
    let assignments = with_tree(|tree| {
        let shadow = tree.containing_shadow_root(element).filter(|_| tree.is_slot(element));
        Assignments::of(tree, shadow.into_iter().flat_map(|shadow| slots_in(tree, shadow)))
    });
    let result = change();
    assignments.signal_changes().map(|()| result)
}

receiver!(ThisSlot: html "slot");

/// <https://html.spec.whatwg.org/#dom-slot-assign>
fn assign(this: ThisSlot, Rest(nodes): Rest<Obj<Node>>) -> Result<()> {
    let ids: Vec<_> = nodes.iter().map(|node| node.id).collect();
    if !with_tree(|tree| ids.iter().all(|&node| tree.is_element(node) || tree.data(node).is_text())) {
        return Err(Thrown::type_error("The provided value is not of type '(Element or Text)'."));
    }
    let assignments = with_tree(|tree| {
        let own_tree =
            tree.containing_shadow_root(this.id).into_iter().flat_map(|shadow| slots_in(tree, shadow));
        Assignments::of(tree, own_tree.chain(ids.iter().filter_map(|&node| tree.find_slot(node, false))))
    });
    with_tree_mut(|tree| tree.assign_manually(this.id, &ids));
    assignments.signal_changes()
}

/// The methods of `HTMLSlotElement`.
pub fn define(members: &mut Members) {
    for (name, only_elements) in [("assignedNodes", false), ("assignedElements", true)] {
        members.method(name, move |this: ThisSlot, options: Dictionary| {
            let find = if options.get_or_default("flatten")? {
                Tree::find_flattened_slottables
            } else {
                Tree::find_slottables
            };
            with_tree(|tree| {
                wrap_all(
                    find(tree, this.id).into_iter().filter(|&node| !only_elements || tree.is_element(node)),
                )
            })
        });
    }
    members.method("assign", assign);
}
