//! <https://dom.spec.whatwg.org/#interface-nodeiterator>

use std::cell::RefCell;

use dom::{NodeId, Tree};
use engine::{Obj, Result, This, interface, native};

use super::{ACCEPT, Traverser};
use crate::{
    agent::agent,
    dom::{
        WeakList,
        nodes::{Node, find, with_tree, wrap},
    },
};

#[derive(Clone)]
struct Pointer {
    node: Obj<Node>,
    is_before: bool,
}

engine::trace!(Pointer { node });

pub(super) struct NodeIterator {
    traverser: Traverser,
    reference: RefCell<Pointer>,
    /// Where it will be if the filter, which is running, accepts.
    candidate: RefCell<Option<Pointer>>,
}

native!(NodeIterator: NODE_ITERATOR, base traverser, trace { reference, candidate });

pub(super) fn create(traverser: Traverser) -> Result<Obj<NodeIterator>> {
    let reference = Pointer { node: traverser.root.clone(), is_before: true }.into();
    let iterator = Obj::new(NodeIterator { traverser, reference, candidate: RefCell::default() })?;
    agent().state::<WeakList<NodeIterator>>().push(&iterator);
    Ok(iterator)
}

impl NodeIterator {
    /// <https://dom.spec.whatwg.org/#concept-nodeiterator-traverse>
    fn traverse(&self, forward: bool) -> Result<Option<Obj<Node>>> {
        let step = if forward { Tree::following } else { Tree::preceding };
        let mut pointer = self.reference.borrow().clone();
        loop {
            let next = |tree: &Tree| step(tree, pointer.node.id, self.traverser.root.id);
            let node = if pointer.is_before == forward { Some(pointer.node.clone()) } else { find(next)? };
            let Some(node) = node else { return Ok(None) };
            let here = Pointer { node: node.clone(), is_before: !forward };
            let outer = self.candidate.replace(Some(here.clone()));
            let verdict = self.traverser.filter(&node);
            pointer = self.candidate.replace(outer).unwrap_or(here);
            if verdict? == ACCEPT {
                self.reference.replace(pointer);
                return Ok(Some(node));
            }
        }
    }
}

impl Pointer {
    fn step_out_of(&mut self, removed: NodeId, root: NodeId) -> Result<()> {
        let moved = with_tree(|tree| {
            if !tree.is_inclusive_ancestor(removed, self.node.id) || tree.is_inclusive_ancestor(removed, root)
            {
                return None;
            }
            let next = tree.following_skipping_children(removed, root).filter(|_| self.is_before);
            Some((next.or_else(|| tree.preceding(removed, root))?, next.is_some()))
        });
        if let Some((node, is_before)) = moved {
            *self = Self { node: wrap(node)?, is_before };
        }
        Ok(())
    }
}

/// <https://dom.spec.whatwg.org/#nodeiterator-pre-removing-steps>
pub fn will_remove(node: NodeId) -> Result<()> {
    for iterator in agent().state::<WeakList<NodeIterator>>().alive() {
        let (mut reference, mut candidate) =
            (iterator.reference.borrow_mut(), iterator.candidate.borrow_mut());
        for pointer in candidate.iter_mut().chain([&mut *reference]) {
            pointer.step_out_of(node, iterator.traverser.root.id)?;
        }
    }
    Ok(())
}

interface!(pub(super) NODE_ITERATOR: "NodeIterator", |members| {
    Traverser::define(members);
    members.getter("referenceNode", |this: This<NodeIterator>| this.reference.borrow().node.clone());
    members.getter("pointerBeforeReferenceNode", |this: This<NodeIterator>| this.reference.borrow().is_before);
    members.method("nextNode", |this: This<NodeIterator>| this.traverse(true));
    members.method("previousNode", |this: This<NodeIterator>| this.traverse(false));
    members.method("detach", |_: This<NodeIterator>| ());
});
