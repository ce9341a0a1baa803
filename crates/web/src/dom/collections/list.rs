//! `NodeList` and `HTMLCollection`, and the interfaces that inherit from them.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::Duration,
};

use dom::{NodeId, Tree, local_name};
use engine::{Interface, JsString, Key, Obj, Properties, Property, Result, This, Value, interface, native};

use super::{
    define_iteration, own_keys,
    queries::Query,
    read_only_properties,
    upkeep::{self, Cache},
    visible_name,
};
use crate::{
    agent::spend,
    dom::nodes::{Node, with_tree, wrap},
};

const COST_PER_ITEM: Duration = Duration::from_nanos(5);

type Compute = Box<dyn Fn(&Tree, NodeId) -> Vec<NodeId>>;

enum Source {
    Fixed,
    Children {
        only_elements: bool,
    },
    Query(Rc<Query>),
    /// Computed again whenever the version has changed.
    Computed(Compute, fn(&Tree) -> u64),
}

/// A list of nodes. To give it other properties, embed it as the `base` of your own type.
pub struct Collection {
    pub root: Option<Obj<Node>>,
    has_names: bool,
    source: Source,
    fixed: Vec<Obj<Node>>,
    cache: Rc<Cache>,
}

native!(Collection: NODE_LIST, trace { root, fixed }, properties);

impl Collection {
    fn live(root: &Obj<Node>, source: Source, cache: Rc<Cache>) -> Self {
        Self { root: Some(root.clone()), has_names: true, source, fixed: Vec::new(), cache }
    }

    /// A `NodeList` that never changes.
    pub fn fixed(nodes: Vec<Obj<Node>>) -> Result<Obj<Self>> {
        let cache = Cache {
            nodes: RefCell::new(nodes.iter().map(|node| node.id).collect()),
            is_kept_up: Cell::new(true),
            ..Cache::default()
        };
        Obj::new(Self {
            root: None,
            has_names: false,
            source: Source::Fixed,
            fixed: nodes,
            cache: cache.into(),
        })
    }

    pub fn children(parent: &Obj<Node>, only_elements: bool) -> Self {
        Self::live(parent, Source::Children { only_elements }, upkeep::children_cache(parent, only_elements))
    }

    pub(super) fn query(root: &Obj<Node>, query: Rc<Query>, cache: Rc<Cache>) -> Self {
        Self::live(root, Source::Query(query), cache)
    }

    /// The live list of what `compute` gives for the root. It captures no handles, and reads only the tree's outline.
    pub fn computed(
        root: &Obj<Node>,
        compute: impl Fn(&Tree, NodeId) -> Vec<NodeId> + Send + 'static,
    ) -> Self {
        Self::live(root, Source::Computed(Box::new(compute), Tree::outline_version), Rc::default())
    }

    /// The same for sections, rows or cells, which stay as they are while a loop fills the cells.
    pub fn table_parts(root: &Obj<Node>, compute: fn(&Tree, NodeId) -> Vec<NodeId>) -> Self {
        Self::live(root, Source::Computed(Box::new(compute), Tree::table_version), Rc::default())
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

    #[inline]
    fn read<R>(&self, read: impl FnOnce(&VecDeque<NodeId>) -> R) -> R {
        if let Some(root) = &self.root {
            with_tree(|tree| self.refresh(tree, root.id));
        }
        read(&self.cache.nodes.borrow())
    }

    fn refresh(&self, tree: &Tree, root: NodeId) {
        let cache = &self.cache;
        let version =
            if let Source::Computed(_, version) = self.source { version(tree) } else { tree.version() };
        if !cache.is_kept_up.get() && cache.version.get() != Some(version) {
            let nodes: VecDeque<_> = match &self.source {
                Source::Fixed => return,
                Source::Children { only_elements: true } => tree.element_children(root).collect(),
                Source::Children { only_elements: false } => tree.children(root).collect(),
                Source::Query(query) => {
                    tree.descendants(root).filter(|&node| query.matches(tree, node)).collect()
                }
                Source::Computed(compute, _) => compute(tree, root).into(),
            };
            spend(COST_PER_ITEM * nodes.len() as u32);
            cache.nodes.replace(nodes);
            cache.version.set(Some(version));
        }
        match &self.source {
            Source::Children { .. } => cache.is_kept_up.set(true),
            Source::Query(query) => upkeep::watch(tree, root, query, cache),
            Source::Fixed | Source::Computed(..) => {}
        }
    }

    pub fn ids(&self) -> Vec<NodeId> {
        self.read(|nodes| nodes.iter().copied().collect())
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.read(VecDeque::len)
    }

    #[inline]
    pub fn item(&self, index: u32) -> Result<Option<Obj<Node>>> {
        self.cache.last_read.set(index as usize);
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
            None if !self.has_names => None,
            None => visible_name(this, key)?.map_or(Ok(None), |name| self.named_item(&name))?,
        };
        let enumerable = key.as_index().is_some();
        Ok(node.map(|node| Property { value: node.into_value(), writable: false, enumerable }))
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        let named = if self.has_names { self.ids() } else { Vec::new() };
        let names =
            with_tree(|tree| named.iter().flat_map(|&node| names_of(tree, node)).map(String::from).collect());
        own_keys(this, self.length(), names)
    }

    read_only_properties!();
}

interface!(pub NODE_LIST: "NodeList", |members| {
    members.getter("length", |this: This<Collection>| this.length());
    members.method("item", |this: This<Collection>, index: u32| this.item(index));
    define_iteration(members, true);
});

interface!(pub HTML_COLLECTION: "HTMLCollection", |members| {
    members.getter("length", |this: This<Collection>| this.length());
    members.method("item", |this: This<Collection>, index: u32| this.item(index));
    members.method("namedItem", |this: This<Collection>, name: JsString| this.named_item(&name.text()));
    define_iteration(members, false);
});
