//! The parsers' way into the tree.

use std::cell::RefCell;

use crate::{ElementState, NodeData, NodeId, QualName, ShadowRoot, Tree, ns};

/// What [creating an element for a token](https://html.spec.whatwg.org/#create-an-element-for-the-token) needs.
pub struct NewElement {
    /// The node document of the intended parent: an inert one inside a template.
    pub document: NodeId,
    pub name: QualName,
    pub attributes: Vec<(QualName, String)>,
    /// The open `form` that a control belongs to, which need not become its ancestor.
    pub form: Option<NodeId>,
    /// The line on which its start tag ends, from 1.
    pub line: u64,
}

impl NewElement {
    /// Creates the element with its attributes and `is` value, and no side effects.
    pub fn create(self, tree: &mut Tree) -> NodeId {
        let node = tree.create_element(self.document, self.name);
        let is = self
            .attributes
            .iter()
            .find(|(name, _)| &*name.local == "is")
            .map(|(_, value)| value.as_str().into());
        for (name, value) in self.attributes {
            tree.set_attribute(node, name, value);
        }
        if let Some(element) =
            tree.element_mut(node).filter(|element| is.is_some() && element.name.ns == ns!(html))
        {
            element.is = is;
            element.state.remove(ElementState::DEFINED);
        }
        node
    }
}

/// Makes the changes that a parser asks for. The provided methods change only the tree; bindings
/// override them to add side effects. None is called inside [`with_tree`](Self::with_tree), so each may
/// run page code that rearranges the tree.
pub trait ParserHost {
    /// Keeps a node from being freed while the parser refers to it.
    type Handle: Clone;

    fn with_tree<R>(&self, action: impl FnOnce(&mut Tree) -> R) -> R;

    fn handle(&self, node: NodeId) -> Self::Handle;

    fn node(&self, handle: &Self::Handle) -> NodeId;

    fn create_element(&self, element: NewElement) -> Self::Handle {
        self.handle(self.with_tree(|tree| element.create(tree)))
    }

    /// Inserts a node that has no parent; the insertion is valid. Text and comments arrive here freshly
    /// made, with no handle.
    fn insert(&self, parent: NodeId, node: NodeId, before: Option<NodeId>) {
        self.with_tree(|tree| tree.link(parent, node, before));
    }

    /// Removes a node from the parent that it has.
    fn remove(&self, node: NodeId) {
        self.with_tree(|tree| tree.unlink(node));
    }

    /// Adds to the data of an existing text node.
    fn append_data(&self, node: NodeId, text: &str) {
        self.with_tree(|tree| tree.character_data_mut(node).map(|data| data.push_str(text)));
    }

    /// Adds an attribute that a repeated `html` or `body` tag brought.
    fn add_attribute(&self, element: NodeId, name: QualName, value: String) {
        self.with_tree(|tree| tree.set_attribute(element, name, value));
    }

    /// Attaches a declarative shadow root, or refuses with `None`, which leaves an ordinary template.
    fn attach_shadow_root(&self, host: NodeId, data: ShadowRoot) -> Option<NodeId> {
        self.with_tree(|tree| tree.attach_shadow_root(host, data).ok())
    }

    /// An element has all its children. HTML promises this only for those that hold raw text, such as
    /// `style`, `textarea` and `title`.
    fn finish_element(&self, _element: NodeId) {}

    /// Asked after each `link`: whether the parser is to stop there, as it does at a script.
    fn must_pause(&self) -> bool {
        false
    }
}

/// A host without side effects.
pub struct PlainHost<'a>(RefCell<&'a mut Tree>);

impl<'a> PlainHost<'a> {
    pub fn new(tree: &'a mut Tree) -> Self {
        Self(RefCell::new(tree))
    }
}

impl ParserHost for PlainHost<'_> {
    type Handle = NodeId;

    fn with_tree<R>(&self, action: impl FnOnce(&mut Tree) -> R) -> R {
        action(&mut self.0.borrow_mut())
    }

    fn handle(&self, node: NodeId) -> NodeId {
        node
    }

    fn node(&self, handle: &NodeId) -> NodeId {
        *handle
    }
}

/// Inserts a new node that cannot have children, unless it is not allowed there.
pub(super) fn insert_leaf(host: &impl ParserHost, parent: NodeId, data: NodeData, before: Option<NodeId>) {
    let node = host.with_tree(|tree| {
        let node = tree.create(tree.node_document(parent), data);
        if tree.ensure_pre_insert_validity(parent, node, before).is_err() {
            tree.free_subtree(node);
            return None;
        }
        Some(node)
    });
    if let Some(node) = node {
        host.insert(parent, node, before);
    }
}

/// <https://html.spec.whatwg.org/#insert-a-character>
pub(super) fn insert_text(host: &impl ParserHost, parent: NodeId, text: &str, before: Option<NodeId>) {
    let adjacent = host.with_tree(|tree| {
        let previous = before.map_or(tree.last_child(parent), |next| tree.previous_sibling(next));
        previous.filter(|&node| matches!(tree.data(node), NodeData::Text(_)))
    });
    match adjacent {
        Some(node) => host.append_data(node, text),
        None => insert_leaf(host, parent, NodeData::Text(text.into()), before),
    }
}

/// Moves a node to `parent`, unless page code has made that impossible.
pub(super) fn place(host: &impl ParserHost, parent: NodeId, node: NodeId, before: Option<NodeId>) {
    let has_parent = || host.with_tree(|tree| tree.parent(node).is_some());
    if has_parent() {
        host.remove(node);
    }
    if !has_parent() && host.with_tree(|tree| tree.ensure_pre_insert_validity(parent, node, before).is_ok()) {
        host.insert(parent, node, before);
    }
}
