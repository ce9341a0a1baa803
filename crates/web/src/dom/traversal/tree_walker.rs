//! <https://dom.spec.whatwg.org/#interface-treewalker>

use std::cell::RefCell;

use dom::{NodeId, Tree};
use engine::{Obj, Result, This, interface, native};

use super::{ACCEPT, REJECT, SKIP, Traverser};
use crate::dom::nodes::{Node, find};

pub(super) struct TreeWalker {
    traverser: Traverser,
    current: RefCell<Obj<Node>>,
}

native!(TreeWalker: TREE_WALKER, base traverser, trace { current });

pub(super) fn create(traverser: Traverser) -> Result<Obj<TreeWalker>> {
    Obj::new(TreeWalker { current: traverser.root.clone().into(), traverser })
}

type Found = Result<Option<Obj<Node>>>;
type Relation = fn(&Tree, NodeId) -> Option<NodeId>;

/// The way in, and the way on.
#[derive(Clone, Copy)]
struct Direction {
    child: Relation,
    sibling: Relation,
}

const FORWARD: Direction = Direction { child: Tree::first_child, sibling: Tree::next_sibling };
const BACKWARD: Direction = Direction { child: Tree::last_child, sibling: Tree::previous_sibling };

fn go(from: &Node, relation: Relation) -> Found {
    find(|tree| relation(tree, from.id))
}

/// Each method finds a node from `node`; the caller moves there.
impl TreeWalker {
    fn parent_within_root(&self, node: &Obj<Node>) -> Found {
        if *node == self.traverser.root { Ok(None) } else { go(node, Tree::parent) }
    }

    fn parent(&self, mut node: Obj<Node>) -> Found {
        while let Some(parent) = self.parent_within_root(&node)? {
            if self.traverser.filter(&parent)? == ACCEPT {
                return Ok(Some(parent));
            }
            node = parent;
        }
        Ok(None)
    }

    /// <https://dom.spec.whatwg.org/#concept-traverse-children>
    fn child(&self, from: &Node, direction: Direction) -> Found {
        let mut next = go(from, direction.child)?;
        while let Some(mut node) = next {
            next = match self.traverser.filter(&node)? {
                ACCEPT => return Ok(Some(node)),
                SKIP => go(&node, direction.child)?,
                _ => None,
            };
            while next.is_none() {
                next = go(&node, direction.sibling)?;
                match go(&node, Tree::parent)? {
                    _ if next.is_some() => {}
                    Some(parent) if parent != self.traverser.root && parent != *self.current.borrow() => {
                        node = parent
                    }
                    _ => return Ok(None),
                }
            }
        }
        Ok(None)
    }

    /// <https://dom.spec.whatwg.org/#concept-traverse-siblings>
    fn sibling(&self, mut node: Obj<Node>, direction: Direction) -> Found {
        while node != self.traverser.root {
            let mut next = go(&node, direction.sibling)?;
            while let Some(sibling) = next {
                node = sibling;
                let child = match self.traverser.filter(&node)? {
                    ACCEPT => return Ok(Some(node)),
                    REJECT => None,
                    _ => go(&node, direction.child)?,
                };
                next = if child.is_some() { child } else { go(&node, direction.sibling)? };
            }
            match go(&node, Tree::parent)? {
                Some(parent)
                    if parent != self.traverser.root && self.traverser.filter(&parent)? != ACCEPT =>
                {
                    node = parent
                }
                _ => break,
            }
        }
        Ok(None)
    }

    fn previous(&self, mut node: Obj<Node>) -> Found {
        while node != self.traverser.root {
            let sibling = go(&node, Tree::previous_sibling)?;
            let may_descend = sibling.is_some();
            let Some(next) = sibling.map_or_else(|| go(&node, Tree::parent), |sibling| Ok(Some(sibling)))?
            else {
                break;
            };
            node = next;
            let mut verdict = self.traverser.filter(&node)?;
            while may_descend
                && verdict != REJECT
                && let Some(child) = go(&node, Tree::last_child)?
            {
                (verdict, node) = (self.traverser.filter(&child)?, child);
            }
            if verdict == ACCEPT {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    fn next(&self, mut node: Obj<Node>) -> Found {
        let mut verdict = ACCEPT;
        loop {
            let step = if verdict == REJECT { Tree::following_skipping_children } else { Tree::following };
            let Some(next) = find(|tree| step(tree, node.id, self.traverser.root.id))? else {
                return Ok(None);
            };
            (verdict, node) = (self.traverser.filter(&next)?, next);
            if verdict == ACCEPT {
                return Ok(Some(node));
            }
        }
    }
}

type Move = fn(&TreeWalker, Obj<Node>) -> Found;

const MOVES: [(&str, Move); 7] = [
    ("parentNode", TreeWalker::parent),
    ("firstChild", |walker, node| walker.child(&node, FORWARD)),
    ("lastChild", |walker, node| walker.child(&node, BACKWARD)),
    ("previousSibling", |walker, node| walker.sibling(node, BACKWARD)),
    ("nextSibling", |walker, node| walker.sibling(node, FORWARD)),
    ("previousNode", TreeWalker::previous),
    ("nextNode", TreeWalker::next),
];

interface!(pub(super) TREE_WALKER: "TreeWalker", |members| {
    Traverser::define(members);
    members.attribute(
        "currentNode",
        |this: This<TreeWalker>| this.current.borrow().clone(),
        |this: This<TreeWalker>, node: Obj<Node>| drop(this.current.replace(node)),
    );
    for (name, search) in MOVES {
        members.method(name, move |this: This<TreeWalker>| {
            let current = this.current.borrow().clone();
            Ok(search(&this, current)?.inspect(|found| drop(this.current.replace(found.clone()))))
        });
    }
});
