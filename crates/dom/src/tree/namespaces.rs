//! Looking up the namespaces and prefixes that are in scope at a node.

use super::{Element, NodeData, NodeId, Tree};
use crate::ns;

impl Tree {
    /// The elements whose declarations apply to `node`, nearest first.
    fn declaring_elements(&self, node: NodeId) -> impl Iterator<Item = &Element> {
        let start = match self.data(node) {
            NodeData::Element(_) => Some(node),
            NodeData::Document(_) => self.first_element_child(node),
            NodeData::Attr(_) => self.owner_element(node),
            _ => self.parent_element(node),
        };
        start
            .into_iter()
            .flat_map(|start| self.inclusive_ancestors(start))
            .map_while(|node| self.element(node))
    }

    /// <https://dom.spec.whatwg.org/#locate-a-namespace>
    pub fn locate_namespace(&self, node: NodeId, prefix: Option<&str>) -> Option<&str> {
        let found = self.declaring_elements(node).find_map(|element| match prefix {
            Some("xml") => Some("http://www.w3.org/XML/1998/namespace"),
            Some("xmlns") => Some("http://www.w3.org/2000/xmlns/"),
            _ if element.name.ns != ns!() && element.name.prefix.as_deref() == prefix => {
                Some(&*element.name.ns)
            }
            _ => {
                element.namespace_declarations().find(|(declared, _)| *declared == prefix).map(|(_, uri)| uri)
            }
        });
        found.filter(|namespace| !namespace.is_empty())
    }

    /// <https://dom.spec.whatwg.org/#dom-node-lookupprefix>
    pub fn lookup_prefix(&self, node: NodeId, namespace: &str) -> Option<&str> {
        self.declaring_elements(node).take_while(|_| !namespace.is_empty()).find_map(|element| {
            let own = element.name.prefix.as_deref().filter(|_| &*element.name.ns == namespace);
            own.or_else(|| {
                element.namespace_declarations().find_map(|(prefix, uri)| prefix.filter(|_| uri == namespace))
            })
        })
    }
}

impl Element {
    /// The prefix (`None` for the default) and namespace of each `xmlns` attribute.
    pub(crate) fn namespace_declarations(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        let declarations = self.attributes.iter().filter(|a| a.name.ns == ns!(xmlns));
        declarations.map(|a| (a.name.prefix.as_ref().map(|_| &*a.name.local), a.value.as_str()))
    }
}
