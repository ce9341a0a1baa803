//! Whether a node may go where it is about to be put.

use super::{NodeData, NodeId, Tree};
use crate::DomError::{self, HierarchyRequest};

impl Tree {
    /// <https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity>
    pub fn ensure_pre_insert_validity(
        &self,
        parent: NodeId,
        node: NodeId,
        child: Option<NodeId>,
    ) -> Result<(), DomError> {
        self.ensure_validity(parent, node, child, |_| false)
    }

    /// The checks of [replace](https://dom.spec.whatwg.org/#concept-node-replace).
    pub fn ensure_replace_validity(
        &self,
        parent: NodeId,
        node: NodeId,
        child: NodeId,
    ) -> Result<(), DomError> {
        self.ensure_validity(parent, node, Some(child), |other| other == child)
    }

    /// The checks of [replaceChildren](https://dom.spec.whatwg.org/#dom-parentnode-replacechildren).
    pub fn ensure_replace_all_validity(&self, parent: NodeId, node: NodeId) -> Result<(), DomError> {
        self.ensure_validity(parent, node, None, |_| true)
    }

    fn ensure_validity(
        &self,
        parent: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        is_replaced: impl Fn(NodeId) -> bool,
    ) -> Result<(), DomError> {
        let into_document = self.document(parent).is_some();
        if !(into_document || self.is_element(parent) || self.data(parent).is_fragment()) {
            return Err(HierarchyRequest("This node type does not support children."));
        }
        if self.is_host_including_inclusive_ancestor(node, parent) {
            return Err(HierarchyRequest("The new child element contains the parent."));
        }
        if let Some(stranger) = child.filter(|&child| self.parent(child) != Some(parent)) {
            return Err(DomError::NotFound(if is_replaced(stranger) {
                "The node to be replaced is not a child of this node."
            } else {
                "The node before which the new node is to be inserted is not a child of this node."
            }));
        }
        let allowed = match self.data(node) {
            NodeData::Document(_) | NodeData::Attr(_) => false,
            _ if into_document => self.fits_in_document(parent, node, child, is_replaced),
            data => !data.is_doctype(),
        };
        if allowed { Ok(()) } else { Err(HierarchyRequest("A node of this type may not be inserted here.")) }
    }

    /// A document holds no text, and at most a doctype and then an element.
    fn fits_in_document(
        &self,
        document: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        is_replaced: impl Fn(NodeId) -> bool,
    ) -> bool {
        let inserted = if self.data(node).is_fragment() { self.children(node).collect() } else { vec![node] };
        if inserted.iter().all(|&node| matches!(self.data(node), NodeData::Comment(_))) {
            return true;
        }
        let before = self.children(document).take_while(|&other| Some(other) != child);
        let after = self.children(document).skip_while(|&other| Some(other) != child);
        let stays = |&other: &NodeId| !is_replaced(other);
        let (mut has_doctype, mut has_element) = (false, false);
        before.filter(stays).chain(inserted).chain(after.filter(stays)).all(|node| match self.data(node) {
            NodeData::Doctype(_) => !has_element && !std::mem::replace(&mut has_doctype, true),
            NodeData::Element(_) => !std::mem::replace(&mut has_element, true),
            data => !data.is_text(),
        })
    }
}
