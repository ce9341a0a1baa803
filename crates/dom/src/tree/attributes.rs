//! Attribute lists and their `Attr` nodes.

use super::{Attr, Attribute, NodeData, NodeId, Tree};
use crate::{LocalName, QualName, local_name, names};

impl Tree {
    /// An element's attributes, in order. Other methods name one by its index here.
    #[inline]
    pub fn attributes(&self, node: NodeId) -> &[Attribute] {
        self.element(node).map_or(&[], |element| &element.attributes)
    }

    /// The value of an attribute in no namespace.
    #[inline]
    pub fn attribute(&self, node: NodeId, local: &LocalName) -> Option<&str> {
        self.element(node)?.attribute(local)
    }

    #[inline]
    pub fn has_attribute(&self, node: NodeId, local: &LocalName) -> bool {
        self.attribute(node, local).is_some()
    }

    /// <https://dom.spec.whatwg.org/#concept-element-attributes-get-by-name>
    pub fn find_attribute(&self, node: NodeId, qualified_name: &str) -> Option<usize> {
        let find = |name: &str| self.attributes(node).iter().position(|a| names::qualified(&a.name) == name);
        if qualified_name.bytes().any(|b| b.is_ascii_uppercase())
            && self.is_html_element_in_html_document(node)
        {
            return find(&qualified_name.to_ascii_lowercase());
        }
        find(qualified_name)
    }

    /// <https://dom.spec.whatwg.org/#concept-element-attributes-get-by-namespace>
    pub fn find_attribute_ns(&self, node: NodeId, namespace: &str, local: &str) -> Option<usize> {
        // `memcmp` is very slow on the dangling pointer of an empty string.
        let is_in = |other: &str| if namespace.is_empty() { other.is_empty() } else { other == namespace };
        self.attributes(node).iter().position(|a| &*a.name.local == local && is_in(&a.name.ns))
    }

    /// Changes the attribute with this namespace and local name, or appends it. Returns the old value.
    pub fn set_attribute(&mut self, node: NodeId, name: QualName, value: String) -> Option<String> {
        let index = self.attributes(node).iter().position(|a| a.name.expanded() == name.expanded());
        if let Some(attr) = index.and_then(|index| self.attributes(node)[index].node)
            && let NodeData::Attr(attr) = &mut self.node_mut(attr).data
        {
            attr.value.clone_from(&value);
        }
        self.edit_attributes(node, &name.local.clone(), |attributes| match index {
            Some(index) => Some(std::mem::replace(&mut attributes[index].value, value)),
            None => {
                // Most elements have one or two, and a vector would start with room for four.
                if attributes.len() < 2 {
                    attributes.reserve_exact(1);
                }
                attributes.push(Attribute { name, value, node: None });
                None
            }
        })
    }

    /// Removes an attribute. Its `Attr` node, if any, keeps the value and becomes an owning root.
    pub fn remove_attribute(&mut self, node: NodeId, index: usize) -> Option<Attribute> {
        let name = self.attributes(node).get(index)?.name.local.clone();
        let removed = self.edit_attributes(node, &name, |attributes| Some(attributes.remove(index)))?;
        if let Some(attr) = removed.node {
            self.node_mut(attr).owner = None;
        }
        Some(removed)
    }

    fn edit_attributes<T>(
        &mut self,
        node: NodeId,
        name: &LocalName,
        edit: impl FnOnce(&mut Vec<Attribute>) -> Option<T>,
    ) -> Option<T> {
        let is_id = *name == local_name!("id");
        self.version += 1;
        self.minor_changes +=
            u64::from(!matches!(&**name, "for" | "form" | "href" | "id" | "name" | "selected" | "type"));
        if is_id {
            self.unindex_id(node);
        }
        let result = edit(&mut self.element_mut(node)?.attributes);
        if is_id {
            self.index_id(node);
        }
        result
    }

    /// The `Attr` node of an attribute, made on first need.
    pub fn attribute_node(&mut self, node: NodeId, index: usize) -> Option<NodeId> {
        let attribute = self.attributes(node).get(index)?;
        if attribute.node.is_some() {
            return attribute.node;
        }
        let data = NodeData::Attr(Attr { name: attribute.name.clone(), value: attribute.value.clone() });
        let attr = self.create(self.node_document(node), data);
        self.node_mut(attr).owner = Some(node);
        self.element_mut(node)?.attributes[index].node = Some(attr);
        Some(attr)
    }

    /// Gives `node` an `Attr` that has no element, in the place of the attribute that it returns.
    /// To get the replaced one as a node, call [`attribute_node`](Self::attribute_node) first.
    pub fn set_attribute_node(&mut self, node: NodeId, attr: NodeId) -> Option<Attribute> {
        let usable = self.is_element(node) && self.owner_element(attr).is_none();
        let Attr { name, value } = self.attr(attr).filter(|_| usable)?.clone();
        self.adopt(attr, self.node_document(node));
        self.node_mut(attr).owner = Some(node);
        let index = self.find_attribute_ns(node, &name.ns, &name.local);
        let replaced = index.and_then(|index| self.remove_attribute(node, index));
        self.edit_attributes(node, &name.local.clone(), |attributes| {
            attributes.insert(index.unwrap_or(attributes.len()), Attribute { name, value, node: Some(attr) });
            replaced
        })
    }

    pub fn attr(&self, node: NodeId) -> Option<&Attr> {
        if let NodeData::Attr(attr) = self.data(node) { Some(attr) } else { None }
    }

    /// <https://dom.spec.whatwg.org/#dom-attr-ownerelement>
    pub fn owner_element(&self, attr: NodeId) -> Option<NodeId> {
        self.attr(attr).and(self.node(attr).owner)
    }

    /// Sets the value of an `Attr` node, and of its element's attribute if it has one.
    pub fn set_attr_value(&mut self, attr: NodeId, value: String) {
        let owner = self.owner_element(attr);
        let NodeData::Attr(data) = &mut self.node_mut(attr).data else { return };
        match owner {
            Some(element) => {
                let name = data.name.clone();
                self.set_attribute(element, name, value);
            }
            None => data.value = value,
        }
    }
}
