//! The targets that an event visits. <https://dom.spec.whatwg.org/#event-path>

use dom::{NodeId, Tree};
use engine::{Obj, Result, Value};

use super::{Event, EventTarget};
use crate::dom::nodes::{Node, with_tree, wrap};

#[derive(Clone)]
pub(super) struct Stop {
    pub current: Obj<EventTarget>,
    /// The event's target as seen from here.
    pub target: Obj<EventTarget>,
    /// The related target as seen from here, if that is a node.
    pub related: Option<Obj<Node>>,
    pub is_at_target: bool,
    pub in_shadow_tree: bool,
    root_of_closed_tree: bool,
    slot_in_closed_tree: bool,
}

engine::trace!(Stop { current, target, related });

impl Stop {
    pub fn at(target: &Obj<EventTarget>) -> Self {
        Self {
            current: target.clone(),
            target: target.clone(),
            related: None,
            is_at_target: true,
            in_shadow_tree: false,
            root_of_closed_tree: false,
            slot_in_closed_tree: false,
        }
    }
}

/// Empty if, seen from `start`, the event goes from a node to itself.
pub(super) fn build(event: &Event, start: &Obj<Node>, related: Option<NodeId>) -> Result<Vec<Stop>> {
    with_tree(|tree| {
        let is_closed = |root| tree.shadow_root_data(root).is_some_and(|data| data.init.closed);
        let first_shadow_root = tree.containing_shadow_root(start.id);
        let mut path = Vec::with_capacity(8);
        let (mut node, mut target) = (start.clone(), start.clone());
        let (mut is_at_target, mut is_slot) = (true, false);
        loop {
            let seen = related.map(|related| tree.retarget(related, Some(node.id)));
            if is_at_target && seen == Some(node.id) && (related != Some(start.id) || !path.is_empty()) {
                return Ok(path);
            }
            let shadow_root = tree.containing_shadow_root(node.id);
            path.push(Stop {
                current: node.upcast(),
                target: target.upcast(),
                related: seen.map(wrap).transpose()?,
                is_at_target,
                in_shadow_tree: shadow_root.is_some(),
                root_of_closed_tree: is_closed(node.id),
                slot_in_closed_tree: is_slot && shadow_root.is_some_and(is_closed),
            });
            let stays_inside = !event.composed.get() && first_shadow_root == Some(node.id);
            let Some((parent, slot)) = parent_of(tree, node.id).filter(|_| !stays_inside) else { break };
            (is_at_target, is_slot) = (tree.containing_shadow_root(target.id) == Some(node.id), slot);
            node = wrap(parent)?;
            if is_at_target {
                target = node.clone();
            }
        }
        if tree.document(node.id).is_some()
            && !event.event_type.borrow().is("load")
            && let Some(window) = node.window()
        {
            let related = related.map(|related| wrap(tree.retarget(related, None))).transpose()?;
            path.push(Stop {
                target: target.upcast(),
                related,
                is_at_target: false,
                ..Stop::at(&window.upcast())
            });
        }
        Ok(path)
    })
}

/// And whether it is the node's slot. <https://dom.spec.whatwg.org/#get-the-parent>
fn parent_of(tree: &Tree, node: NodeId) -> Option<(NodeId, bool)> {
    let slot = tree.find_slot(node, false);
    Some((slot.or(tree.parent(node)).or_else(|| tree.shadow_host(node))?, slot.is_some()))
}

/// <https://dom.spec.whatwg.org/#dom-event-composedpath>
pub(super) fn composed(event: &Event) -> Vec<Value> {
    let Some(current) = event.current_target.borrow().clone() else { return Vec::new() };
    let path = event.path.borrow();
    let Some(here) = path.iter().position(|stop| stop.current == current) else {
        return vec![current.into_value()];
    };
    let inwards = path[..here].iter().rev();
    let mut visible = visible_stops(
        inwards.map(|s| (s, s.root_of_closed_tree, s.slot_in_closed_tree)),
        path[here].slot_in_closed_tree,
    );
    visible.reverse();
    visible.push(current.into_value());
    let outwards = path[here + 1..].iter().map(|s| (s, s.slot_in_closed_tree, s.root_of_closed_tree));
    visible.extend(visible_stops(outwards, path[here].root_of_closed_tree));
    visible
}

/// Each stop comes with whether a closed tree is entered before it, and whether one is left after it.
fn visible_stops<'a>(
    stops: impl Iterator<Item = (&'a Stop, bool, bool)>,
    starts_by_leaving: bool,
) -> Vec<Value> {
    let mut depth = -i32::from(starts_by_leaving);
    let mut outermost = depth;
    let mut visible = Vec::new();
    for (stop, enters, leaves) in stops {
        depth += i32::from(enters);
        if depth <= outermost {
            visible.push(stop.current.as_value().clone());
        }
        depth -= i32::from(leaves);
        outermost = outermost.min(depth);
    }
    visible
}
