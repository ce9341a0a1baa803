//! Which of two nodes or boundary points comes first.

use std::cmp::Ordering;

use super::{NodeId, Tree};

bitflags::bitflags! {
    /// The result of `compareDocumentPosition`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct DocumentPosition: u16 {
        const DISCONNECTED = 1;
        const PRECEDING = 2;
        const FOLLOWING = 4;
        const CONTAINS = 8;
        const CONTAINED_BY = 16;
        const IMPLEMENTATION_SPECIFIC = 32;
    }
}

/// <https://dom.spec.whatwg.org/#concept-range-bp>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundaryPoint {
    pub node: NodeId,
    pub offset: usize,
}

/// Where the paths from the root to two nodes part.
struct Fork {
    /// `None` if the nodes are in different trees.
    common: Option<NodeId>,
    /// The next step towards each node; `None` if that node is the common ancestor.
    steps: (Option<NodeId>, Option<NodeId>),
}

impl Tree {
    fn fork(&self, a: NodeId, b: NodeId) -> Fork {
        let [mut a, mut b] = [a, b].map(|node| self.inclusive_ancestors(node).collect::<Vec<_>>());
        let mut common = None;
        while !a.is_empty() && a.last() == b.last() {
            common = a.pop().and(b.pop());
        }
        Fork { common, steps: (a.pop(), b.pop()) }
    }

    /// The nearest inclusive ancestor of both.
    pub fn common_ancestor(&self, a: NodeId, b: NodeId) -> Option<NodeId> {
        self.fork(a, b).common
    }

    /// Looks both ways at once, so that neighbours in a long list compare quickly.
    fn compare_siblings(&self, a: NodeId, b: NodeId) -> Ordering {
        let (mut after_a, mut after_b) = (self.following_siblings(a), self.following_siblings(b));
        loop {
            match (after_a.next(), after_b.next()) {
                (Some(x), Some(y)) if x != b && y != a => {}
                (x, y) if x == Some(b) || y.is_none() => return Ordering::Less,
                _ => return Ordering::Greater,
            }
        }
    }

    /// Tree order. Separate trees are put in an arbitrary but consistent order.
    pub fn compare_tree_order(&self, a: NodeId, b: NodeId) -> Ordering {
        self.order_of(&self.fork(a, b))
    }

    fn order_of(&self, fork: &Fork) -> Ordering {
        match fork.steps {
            (Some(a), Some(b)) if fork.common.is_some() => self.compare_siblings(a, b),
            (a, b) => a.cmp(&b),
        }
    }

    /// <https://dom.spec.whatwg.org/#dom-node-comparedocumentposition>: where `other` is, seen from `node`.
    pub fn compare_document_position(&self, node: NodeId, other: NodeId) -> DocumentPosition {
        use DocumentPosition as P;
        if node == other {
            return P::empty();
        }
        let direction = |order: Ordering| if order.is_lt() { P::FOLLOWING } else { P::PRECEDING };
        let (node_owner, other_owner) = (self.owner_element(node), self.owner_element(other));
        if let Some(element) = node_owner.filter(|_| node_owner == other_owner) {
            let index = |attr| self.attributes(element).iter().position(|a| a.node == Some(attr));
            return P::IMPLEMENTATION_SPECIFIC | direction(index(node).cmp(&index(other)));
        }
        let fork = self.fork(node_owner.unwrap_or(node), other_owner.unwrap_or(other));
        match fork.steps {
            _ if fork.common.is_none() => {
                P::DISCONNECTED | P::IMPLEMENTATION_SPECIFIC | direction(self.order_of(&fork))
            }
            (_, None) if other_owner.is_none() => P::CONTAINS | P::PRECEDING,
            (None, _) if node_owner.is_none() => P::CONTAINED_BY | P::FOLLOWING,
            _ => direction(self.order_of(&fork)),
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-range-bp-position>; `None` if they have different roots.
    pub fn compare_boundary_points(&self, a: BoundaryPoint, b: BoundaryPoint) -> Option<Ordering> {
        let fork = self.fork(a.node, b.node);
        fork.common?;
        Some(match fork.steps {
            (None, None) => a.offset.cmp(&b.offset),
            (None, Some(child)) => a.offset.cmp(&self.index(child)).then(Ordering::Less),
            (Some(child), None) => self.index(child).cmp(&b.offset).then(Ordering::Greater),
            (Some(a), Some(b)) => self.compare_siblings(a, b),
        })
    }
}
