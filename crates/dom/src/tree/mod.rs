//! The arena, and the [DOM standard](https://dom.spec.whatwg.org/#nodes)'s algorithms on it.

mod attributes;
mod changes;
mod clone;
mod equality;
mod ids;
mod links;
mod namespaces;
mod node;
mod order;
mod shadow;
mod slots;
mod text;
mod traversal;
mod validity;

use std::num::NonZeroU32;

pub use changes::Change;
pub use node::{Attr, Attribute, Doctype, Document, Element, NodeData, ShadowRoot, ShadowRootInit};
pub use order::{BoundaryPoint, DocumentPosition};

use crate::{ElementState, LocalName, QualName, local_name, names, ns};

/// A node's place in its [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// A small number, for side tables. No two live nodes share one.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

struct Node {
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    previous_sibling: Option<NodeId>,
    next_sibling: Option<NodeId>,
    /// What owns a parentless node: the host of a shadow root or of template contents, the element
    /// of an `Attr`, or the document that an inert document serves.
    owner: Option<NodeId>,
    document: NodeId,
    /// The root, if it is a document or shadow root. Tracking other roots would make wrapping a
    /// detached tree cost its size.
    scope: Option<NodeId>,
    connected: bool,
    /// The tree's revision when it last came into a scope.
    connected_at: u64,
    serial: u32,
    freed: bool,
    data: NodeData,
}

/// The nodes of every document on a thread.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    free: Vec<NodeId>,
    made: u32,
    pub(crate) version: u64,
    /// How many of those changes have left the outline as it was.
    minor_changes: u64,
    table_version: u64,
    changes: changes::Journal,
    ids: ids::IdIndex,
    manual_slots: slots::ManualSlots,
}

impl Tree {
    #[inline]
    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    fn allocate(&mut self, document: Option<NodeId>, data: NodeData) -> NodeId {
        let id = self.free.pop().unwrap_or(NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32)));
        let is_document = matches!(data, NodeData::Document(_));
        self.made = self.made.wrapping_add(1);
        let node = Node {
            parent: None,
            first_child: None,
            last_child: None,
            previous_sibling: None,
            next_sibling: None,
            owner: None,
            document: document.filter(|_| !is_document).unwrap_or(id),
            scope: (is_document || matches!(data, NodeData::ShadowRoot(_))).then_some(id),
            connected: is_document,
            connected_at: 0,
            serial: self.made,
            freed: false,
            data,
        };
        match self.nodes.get_mut(id.index()) {
            Some(slot) => *slot = node,
            None => self.nodes.push(node),
        }
        id
    }

    /// Creates a document, which is an HTML document if its content type is `text/html`.
    pub fn create_document(&mut self, content_type: &str) -> NodeId {
        self.allocate(None, NodeData::Document(Document::new(content_type)))
    }

    /// Creates a fragment, a doctype, an `Attr` or character data.
    pub fn create(&mut self, document: NodeId, data: NodeData) -> NodeId {
        self.allocate(Some(document), data)
    }

    /// Creates an element, with its contents if it is a `template`. It starts out
    /// [`DEFINED`](ElementState::DEFINED) unless its name is that of a custom element.
    pub fn create_element(&mut self, document: NodeId, name: QualName) -> NodeId {
        let is_html = name.ns == ns!(html);
        let is_template = is_html && name.local == local_name!("template");
        let mut element = Element::new(name);
        let is_custom = is_html && names::is_valid_custom_element_name(&element.name.local);
        element.state.set(ElementState::DEFINED, !is_custom);
        let id = self.create(document, NodeData::Element(element));
        if is_template {
            let inert = self.template_contents_owner(document);
            let contents = self.create(inert, NodeData::DocumentFragment);
            self.set_hosted(id, contents);
        }
        id
    }

    fn set_hosted(&mut self, host: NodeId, fragment: NodeId) {
        self.node_mut(fragment).owner = Some(host);
        if let Some(element) = self.element_mut(host) {
            element.hosted = Some(fragment);
        }
    }

    /// <https://html.spec.whatwg.org/#appropriate-template-contents-owner-document>
    pub(crate) fn template_contents_owner(&mut self, document: NodeId) -> NodeId {
        let Some(data) = self.document(document).filter(|_| self.node(document).owner.is_none()) else {
            return document;
        };
        if let Some(inert) = data.inert {
            return inert;
        }
        let inert = self.create_document(if data.is_html { "text/html" } else { "application/xml" });
        self.node_mut(inert).owner = Some(document);
        if let Some(data) = self.document_mut(document) {
            data.inert = Some(inert);
        }
        inert
    }

    /// The parent; for a node that has none, its host, its element or the document that it serves.
    #[inline]
    pub fn parent_or_owner(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).parent.or(self.node(node).owner)
    }

    /// `root` and all it owns: descendants, shadow trees, template contents, `Attr` nodes, and a
    /// document's inert document.
    pub fn owned_nodes(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let inert = self.document(root).and_then(|document| document.inert);
        let nodes = [root].into_iter().chain(inert).flat_map(|root| self.host_including_descendants(root));
        nodes.flat_map(|node| [node].into_iter().chain(self.attributes(node).iter().filter_map(|a| a.node)))
    }

    /// Unlinks `root`, frees its [`owned_nodes`](Self::owned_nodes) and returns their ids.
    /// A node that is already freed, or goes only with its owner, is left alone.
    pub fn free_subtree(&mut self, root: NodeId) -> Vec<NodeId> {
        if self.node(root).freed || self.node(root).owner.is_some() {
            return Vec::new();
        }
        self.unlink(root);
        let freed: Vec<NodeId> = self.owned_nodes(root).collect();
        for &id in &freed {
            if self.node(id).scope == Some(id) {
                self.ids.forget_scope(id);
            }
            self.manual_slots.forget(id);
            let node = self.node_mut(id);
            (node.parent, node.first_child, node.last_child, node.owner) = (None, None, None, None);
            (node.previous_sibling, node.next_sibling, node.scope) = (None, None, None);
            (node.freed, node.connected, node.data) = (true, false, NodeData::DocumentFragment);
        }
        self.free.extend(freed.iter().rev());
        self.version += 1;
        freed
    }

    /// How many nodes are alive.
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    /// Changes whenever a link, an attribute or a node document does, but not with character data.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The same for what decides a list of elements, such as a table's rows or a form's controls. It ignores other nodes,
    /// and attributes other than `for`, `form`, `href`, `id`, `name`, `selected` and `type`.
    #[inline]
    pub fn outline_version(&self) -> u64 {
        self.version - self.minor_changes
    }

    /// Changes whenever a section, a row or a cell of a table gets or loses its parent.
    #[inline]
    pub fn table_version(&self) -> u64 {
        self.table_version
    }

    #[inline]
    pub fn data(&self, node: NodeId) -> &NodeData {
        &self.node(node).data
    }

    /// <https://dom.spec.whatwg.org/#concept-node-document>; a document's is itself.
    #[inline]
    pub fn node_document(&self, node: NodeId) -> NodeId {
        self.node(node).document
    }

    /// <https://dom.spec.whatwg.org/#connected>
    #[inline]
    pub fn is_connected(&self, node: NodeId) -> bool {
        self.node(node).connected
    }

    /// Its place in the order in which nodes were made. Ids are used again, and so don't tell.
    pub fn serial(&self, node: NodeId) -> u32 {
        self.node(node).serial
    }

    /// The [revision](Self::revision) since which it has been connected, if it is.
    #[inline]
    pub fn connected_since(&self, node: NodeId) -> Option<u64> {
        self.is_connected(node).then_some(self.node(node).connected_at)
    }

    #[inline]
    pub fn element(&self, node: NodeId) -> Option<&Element> {
        if let NodeData::Element(element) = self.data(node) { Some(element) } else { None }
    }

    #[inline]
    pub fn element_mut(&mut self, node: NodeId) -> Option<&mut Element> {
        self.note(node, Change::DATA);
        if let NodeData::Element(element) = &mut self.node_mut(node).data { Some(element) } else { None }
    }

    #[inline]
    pub fn document(&self, node: NodeId) -> Option<&Document> {
        if let NodeData::Document(document) = self.data(node) { Some(document) } else { None }
    }

    pub fn document_mut(&mut self, node: NodeId) -> Option<&mut Document> {
        if let NodeData::Document(document) = &mut self.node_mut(node).data { Some(document) } else { None }
    }

    #[inline]
    pub fn is_element(&self, node: NodeId) -> bool {
        self.element(node).is_some()
    }

    /// The local name of an element in the HTML namespace.
    #[inline]
    pub fn html_name(&self, node: NodeId) -> Option<&LocalName> {
        self.element(node).filter(|element| element.name.ns == ns!(html)).map(|element| &element.name.local)
    }

    /// Whether `node` is the HTML element `name`.
    #[inline]
    pub fn is_html(&self, node: NodeId, name: &LocalName) -> bool {
        self.html_name(node) == Some(name)
    }

    #[inline]
    pub fn is_in_html_document(&self, node: NodeId) -> bool {
        self.document(self.node_document(node)).is_some_and(|document| document.is_html)
    }

    /// Whether `node` is an element whose names ignore case.
    #[inline]
    pub fn is_html_element_in_html_document(&self, node: NodeId) -> bool {
        self.html_name(node).is_some() && self.is_in_html_document(node)
    }

    /// <https://dom.spec.whatwg.org/#dom-node-nodename>
    pub fn node_name(&self, node: NodeId) -> std::borrow::Cow<'_, str> {
        match self.data(node) {
            NodeData::Element(element) if self.is_html_element_in_html_document(node) => {
                names::qualified(&element.name).to_ascii_uppercase().into()
            }
            NodeData::Element(Element { name, .. }) | NodeData::Attr(Attr { name, .. }) => {
                names::qualified(name)
            }
            NodeData::Text(_) => "#text".into(),
            NodeData::CdataSection(_) => "#cdata-section".into(),
            NodeData::ProcessingInstruction { target, .. } => target.into(),
            NodeData::Comment(_) => "#comment".into(),
            NodeData::Document(_) => "#document".into(),
            NodeData::Doctype(doctype) => doctype.name.as_str().into(),
            NodeData::DocumentFragment | NodeData::ShadowRoot(_) => "#document-fragment".into(),
        }
    }
}
