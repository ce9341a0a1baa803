//! [Cloning](https://dom.spec.whatwg.org/#concept-node-clone), without custom elements or cloning steps.

use super::{Attribute, Document, NodeData, NodeId, Tree};
use crate::ElementState;

impl Tree {
    /// <https://dom.spec.whatwg.org/#clone-a-single-node>. A shadow root gives a plain fragment.
    pub fn clone_single_node(&mut self, node: NodeId, document: NodeId) -> NodeId {
        let data = match self.data(node) {
            NodeData::Element(element) => {
                let (name, is) = (element.name.clone(), element.is.clone());
                let copy_of =
                    |a: &Attribute| Attribute { name: a.name.clone(), value: a.value.clone(), node: None };
                let attributes = element.attributes.iter().map(copy_of).collect();
                let copy = self.create_element(document, name);
                if let Some(element) = self.element_mut(copy) {
                    if is.is_some() {
                        element.state.remove(ElementState::DEFINED);
                    }
                    (element.attributes, element.is) = (attributes, is);
                }
                return copy;
            }
            NodeData::Document(original) => NodeData::Document(Document {
                mode: original.mode,
                is_html: original.is_html,
                ..Document::new(&original.content_type)
            }),
            NodeData::Doctype(doctype) => NodeData::Doctype(doctype.clone()),
            NodeData::DocumentFragment | NodeData::ShadowRoot(_) => NodeData::DocumentFragment,
            NodeData::Attr(attr) => NodeData::Attr(attr.clone()),
            NodeData::Text(data) => NodeData::Text(data.clone()),
            NodeData::CdataSection(data) => NodeData::CdataSection(data.clone()),
            NodeData::Comment(data) => NodeData::Comment(data.clone()),
            NodeData::ProcessingInstruction { target, data } => {
                NodeData::ProcessingInstruction { target: target.clone(), data: data.clone() }
            }
        };
        self.create(document, data)
    }

    /// Clones `node` with a clonable shadow tree and, if `deep`, its descendants and template contents.
    /// `on_element` hears of each original element and its copy, in shadow-including tree order, so that
    /// the caller can run cloning steps and upgrades afterwards.
    pub fn clone_subtree(
        &mut self,
        node: NodeId,
        document: NodeId,
        deep: bool,
        mut on_element: impl FnMut(NodeId, NodeId),
    ) -> NodeId {
        let root = self.clone_single_node(node, document);
        // The next original to copy on each level, and the parent that its copy goes into.
        let mut pending = Vec::new();
        let (mut original, mut copy) = (node, root);
        loop {
            if self.is_element(original) {
                on_element(original, copy);
            }
            if deep || original != node {
                pending.extend(self.first_child(original).map(|child| (child, copy)));
                let content =
                    self.template_contents(original).and_then(|contents| self.first_child(contents));
                pending.extend(content.zip(self.template_contents(copy)));
            }
            if let Some(shadow) = self.shadow_root(original)
                && let Some(&data) = self.shadow_root_data(shadow).filter(|data| data.init.clonable)
            {
                let shadow_copy = self.attach_shadow_root(copy, data).ok();
                pending.extend(self.first_child(shadow).zip(shadow_copy));
            }
            let Some((next, parent)) = pending.pop() else { return root };
            pending.extend(self.next_sibling(next).map(|sibling| (sibling, parent)));
            (original, copy) = (next, self.clone_single_node(next, self.node_document(parent)));
            self.link(parent, copy, None);
        }
    }
}
