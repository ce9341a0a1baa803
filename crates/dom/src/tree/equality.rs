//! [Node equality](https://dom.spec.whatwg.org/#concept-node-equals).

use super::{NodeData, NodeId, Tree};

impl Tree {
    /// `isEqualNode`.
    pub fn is_equal_node(&self, a: NodeId, b: NodeId) -> bool {
        // Two trees have the same shape if each node, in order, agrees on having a child and a next sibling.
        let shape = |node, root| {
            (self.first_child(node).is_some(), node != root && self.next_sibling(node).is_some())
        };
        let mut pairs = self.inclusive_descendants(a).zip(self.inclusive_descendants(b));
        pairs.all(|(x, y)| shape(x, a) == shape(y, b) && self.has_equal_data(x, y))
    }

    fn has_equal_data(&self, a: NodeId, b: NodeId) -> bool {
        use NodeData::{Attr, Doctype, Element, ProcessingInstruction};
        match (self.data(a), self.data(b)) {
            (Doctype(x), Doctype(y)) => x == y,
            (Attr(x), Attr(y)) => x.name.expanded() == y.name.expanded() && x.value == y.value,
            (Element(x), Element(y)) => {
                x.name == y.name
                    && x.attributes.len() == y.attributes.len()
                    && x.attributes.iter().all(|p| {
                        y.attributes
                            .iter()
                            .any(|q| p.name.expanded() == q.name.expanded() && p.value == q.value)
                    })
            }
            (ProcessingInstruction { target: x, .. }, ProcessingInstruction { target: y, .. }) if x != y => {
                false
            }
            (x, y) => x.node_type() == y.node_type() && self.character_data(a) == self.character_data(b),
        }
    }
}
