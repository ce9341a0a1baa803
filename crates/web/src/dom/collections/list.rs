//! `NodeList` and `HTMLCollection`, and the interfaces that inherit from them.

use std::cell::{Cell, RefCell};

use dom::{NodeId, Tree, local_name};
use engine::{
    Interface, IntoJs, JsString, Key, Obj, Properties, Property, Result, This, Value, interface, native,
};

use super::define_iteration;
use crate::dom::nodes::{Node, with_tree, wrap};

type Compute = Box<dyn Fn(&Tree, NodeId) -> Vec<NodeId>>;

/// A list of nodes. To give it other properties, embed it as the `base` of your own type.
pub struct Collection {
    pub root: Option<Obj<Node>>,
    has_names: bool,
    compute: Option<Compute>,
    fixed: Vec<Obj<Node>>,
    cache: RefCell<Vec<NodeId>>,
    version: Cell<Option<u64>>,
}

native!(Collection: NODE_LIST, trace { root, fixed }, properties);

impl Collection {
    /// A `NodeList` that never changes.
    pub fn fixed(nodes: Vec<Obj<Node>>) -> Result<Obj<Self>> {
        let cache = RefCell::new(nodes.iter().map(|node| node.id).collect());
        Obj::new(Self {
            root: None,
            has_names: false,
            compute: None,
            fixed: nodes,
            cache,
            version: Cell::new(None),
        })
    }

    /// The live list of what `compute` gives for the root. It captures no handles.
    pub fn computed(
        root: &Obj<Node>,
        compute: impl Fn(&Tree, NodeId) -> Vec<NodeId> + Send + 'static,
    ) -> Self {
        Self {
            root: Some(root.clone()),
            has_names: true,
            compute: Some(Box::new(compute)),
            fixed: Vec::new(),
            cache: RefCell::default(),
            version: Cell::new(None),
        }
    }

    /// The live list of the elements below `root` that pass the filter.
    pub fn descendants(root: &Obj<Node>, filter: impl Fn(&Tree, NodeId) -> bool + Send + 'static) -> Self {
        Self::computed(root, move |tree, root| {
            tree.descendants(root).filter(|&node| tree.is_element(node) && filter(tree, node)).collect()
        })
    }

    pub fn into_html_collection(self) -> Result<Obj<Self>> {
        Obj::with_interface(self, &HTML_COLLECTION)
    }

    /// `interface` is `NodeList` or inherits from it.
    pub fn into_node_list(self, interface: &'static Interface) -> Result<Obj<Self>> {
        Obj::with_interface(Self { has_names: false, ..self }, interface)
    }

    fn read<R>(&self, read: impl FnOnce(&[NodeId]) -> R) -> R {
        with_tree(|tree| {
            if let Some((compute, root)) = self.compute.as_ref().zip(self.root.as_ref())
                && self.version.replace(Some(tree.version())) != Some(tree.version())
            {
                self.cache.replace(compute(tree, root.id));
            }
        });
        read(&self.cache.borrow())
    }

    pub fn ids(&self) -> Vec<NodeId> {
        self.read(<[NodeId]>::to_vec)
    }

    pub fn length(&self) -> usize {
        self.read(<[NodeId]>::len)
    }

    pub fn item(&self, index: u32) -> Result<Option<Obj<Node>>> {
        self.read(|nodes| nodes.get(index as usize).copied()).map(wrap).transpose()
    }

    /// <https://dom.spec.whatwg.org/#dom-htmlcollection-nameditem-key>
    pub fn named_item(&self, name: &str) -> Result<Option<Obj<Node>>> {
        let is_named = |&node: &NodeId| with_tree(|tree| names_of(tree, node).any(|other| other == name));
        self.read(|nodes| nodes.iter().copied().find(is_named)).map(wrap).transpose()
    }
}

fn names_of(tree: &Tree, node: NodeId) -> impl Iterator<Item = &str> {
    let name = tree.html_name(node).and(tree.attribute(node, &local_name!("name")));
    [tree.attribute(node, &local_name!("id")), name].into_iter().flatten().filter(|name| !name.is_empty())
}

impl Properties for Collection {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        let node = match key.as_index() {
            Some(index) => self.item(index)?,
            None if !self.has_names || this.prototype()?.has(key)? => None,
            None => key.to_text().map_or(Ok(None), |name| self.named_item(&name))?,
        };
        let enumerable = key.as_index().is_some();
        Ok(node.map(|node| Property { value: node.into_value(), writable: false, enumerable }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok((0..self.length() as u32).map(Key::index).collect())
    }
}

interface!(pub NODE_LIST: "NodeList", |members| {
    members.getter("length", |this: This<Collection>| this.length());
    members.method("item", |this: This<Collection>, index: u32| this.item(index));
    define_iteration(members, true);
});

interface!(pub HTML_COLLECTION: "HTMLCollection", |members| {
    members.getter("length", |this: This<Collection>| this.length());
    members.method("item", |this: This<Collection>, index: u32| this.item(index));
    members.method("namedItem", |this: This<Collection>, name: JsString| this.named_item(&name.text()).into_js());
    define_iteration(members, false);
});
