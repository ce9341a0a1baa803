//! The objects that stand for nodes, and the edges by which they keep each other alive.

use std::{
    any::Any,
    cell::{Cell, OnceCell, RefCell},
};

use dom::{LocalName, NodeData, NodeId, Tree};
use engine::{Interface, IntoJs, Native, Obj, PlatformObject, Properties, Result, Trace, Value};

use super::{
    DocumentInfo,
    store::{self, WRAPPERS},
    with_tree,
};
use crate::{
    dom::events::EventTarget,
    html::{GlobalScope, elements::interfaces},
};

/// A node of any interface.
pub struct Node {
    pub target: EventTarget,
    pub id: NodeId,
    /// As in `nodeType`.
    pub node_type: u16,
    /// Its index in its keeper's `kept`; `None` for a root, which its document does not keep.
    place: Cell<Option<u32>>,
    /// The parent, host or owner; for a root, the node document.
    keeper: RefCell<Option<Obj<Node>>>,
    kept: RefCell<Vec<Obj<Node>>>,
    states: OnceCell<Box<State>>,
    pub(super) document_info: Option<Box<DocumentInfo>>,
    properties: Option<&'static dyn Properties>,
}

engine::trace!(Node { target, keeper, kept, states, document_info });

impl Native for Node {
    engine::parts!(target);

    fn properties(&self) -> Option<&dyn Properties> {
        self.properties
    }
}

impl PlatformObject for Node {
    fn interface() -> &'static Interface {
        &super::NODE
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if self.place.get().is_none() {
            store::release(self.id);
        }
    }
}

trait Data: Trace + Any {}

impl<T: Trace + Any> Data for T {}

/// A list that only grows, so that its items can be lent out.
struct State {
    data: Box<dyn Data>,
    next: OnceCell<Box<State>>,
}

engine::trace!(State { data, next });

#[derive(Default)]
struct SameObjects(RefCell<Vec<(&'static str, Value)>>);

engine::trace!(SameObjects { 0: objects });

impl Node {
    /// This node's `T`, made on first use. It lives as long as the node.
    pub fn state<T: Default + Trace + 'static>(&self) -> &T {
        let mut slot = &self.states;
        loop {
            let state =
                slot.get_or_init(|| Box::new(State { data: Box::<T>::default(), next: OnceCell::new() }));
            match (&*state.data as &dyn Any).downcast_ref() {
                Some(data) => return data,
                None => slot = &state.next,
            }
        }
    }

    #[inline]
    pub fn existing_state<T: 'static>(&self) -> Option<&T> {
        std::iter::successors(self.states.get(), |state| state.next.get())
            .find_map(|state| (&*state.data as &dyn Any).downcast_ref())
    }

    /// An object that is made on first use. <https://webidl.spec.whatwg.org/#SameObject>
    pub fn same_object<R: IntoJs>(&self, name: &'static str, make: impl FnOnce() -> R) -> Result<Value> {
        let objects = &self.state::<SameObjects>().0;
        if let Some((_, object)) = objects.borrow().iter().find(|(other, _)| *other == name) {
            return Ok(object.clone());
        }
        let object = make().into_js()?;
        objects.borrow_mut().push((name, object.clone()));
        Ok(object)
    }

    /// A copy of the value of an attribute in no namespace.
    pub fn attribute(&self, name: &LocalName) -> Option<String> {
        with_tree(|tree| tree.attribute(self.id, name).map(String::from))
    }

    pub fn has_attribute(&self, name: &LocalName) -> bool {
        with_tree(|tree| tree.has_attribute(self.id, name))
    }

    pub fn is_html(&self, name: &LocalName) -> bool {
        with_tree(|tree| tree.is_html(self.id, name))
    }

    pub fn is_connected(&self) -> bool {
        with_tree(|tree| tree.is_connected(self.id))
    }

    fn leave_keeper(&self) {
        let (Some(keeper), Some(place)) = (self.keeper.take(), self.place.take()) else { return };
        let mut kept = keeper.kept.borrow_mut();
        kept.swap_remove(place as usize);
        if let Some(moved) = kept.get(place as usize) {
            moved.place.set(Some(place));
        }
    }
}

#[inline]
pub fn existing_wrapper(id: NodeId) -> Option<Obj<Node>> {
    WRAPPERS.with_borrow(|wrappers| wrappers.get(id.index())?.as_ref()?.upgrade())
}

/// The one object for this node.
#[inline]
pub fn wrap(id: NodeId) -> Result<Obj<Node>> {
    existing_wrapper(id).map_or_else(|| with_tree(|tree| wrap_with_ancestors(tree, id)), Ok)
}

/// Wraps what `look_up` finds: `find(|tree| tree.parent(this.id))`.
#[inline]
pub fn find(look_up: impl FnOnce(&Tree) -> Option<NodeId>) -> Result<Option<Obj<Node>>> {
    with_tree(look_up).map(wrap).transpose()
}

pub fn wrap_all(ids: impl IntoIterator<Item = NodeId>) -> Result<Vec<Obj<Node>>> {
    ids.into_iter().map(wrap).collect()
}

fn wrap_with_ancestors(tree: &Tree, id: NodeId) -> Result<Obj<Node>> {
    let unwrapped = |node| tree.parent_or_owner(node).filter(|&owner| existing_wrapper(owner).is_none());
    let ancestors: Vec<_> = std::iter::successors(unwrapped(id), |&node| unwrapped(node)).collect();
    let mut _held = None;
    for &ancestor in ancestors.iter().rev() {
        _held = Some(create(tree, ancestor)?);
    }
    create(tree, id)
}

fn create(tree: &Tree, id: NodeId) -> Result<Obj<Node>> {
    let is_document = tree.document(id).is_some();
    let home = if is_document { tree.parent_or_owner(id) } else { Some(tree.node_document(id)) };
    let home = home.map(wrap).transpose()?;
    let info = home.as_ref().and_then(|home| home.document_info.as_deref());
    let global = info.map_or_else(GlobalScope::current, |info| info.global.clone());
    let _entered = global.realm.enter();
    let node = Node {
        target: EventTarget::default(),
        id,
        node_type: tree.data(id).node_type(),
        place: Cell::new(None),
        keeper: RefCell::new(None),
        kept: RefCell::default(),
        states: OnceCell::new(),
        document_info: is_document.then(|| Box::new(DocumentInfo::new(global.clone()))),
        properties: interfaces::properties_of(tree, id),
    };
    let node = Obj::with_interface(node, interface_of(tree, id))?;
    WRAPPERS.with_borrow_mut(|wrappers| {
        if wrappers.len() <= id.index() {
            wrappers.resize_with(id.index() + 1, || None);
        }
        wrappers[id.index()] = Some(node.downgrade());
    });
    join_keeper(tree, &node)?;
    store::keep_if_just_pinned(&node);
    Ok(node)
}

fn join_keeper(tree: &Tree, node: &Obj<Node>) -> Result<()> {
    let keeper = match tree.parent_or_owner(node.id) {
        Some(owner) => {
            let keeper = wrap(owner)?;
            node.place.set(Some(keeper.kept.borrow().len() as u32));
            keeper.kept.borrow_mut().push(node.clone());
            Some(keeper)
        }
        None if node.document_info.is_some() => None,
        None => Some(wrap(tree.node_document(node.id))?),
    };
    node.keeper.replace(keeper);
    Ok(())
}

/// Follows a change of the node's parent, owner or document.
pub(super) fn moved(id: NodeId) -> Result<()> {
    with_tree(|tree| {
        let Some(node) = existing_wrapper(id) else {
            if tree.parent_or_owner(id).is_none() {
                store::release(id);
            }
            return Ok(());
        };
        node.leave_keeper();
        join_keeper(tree, &node)
    })
}

fn interface_of(tree: &Tree, id: NodeId) -> &'static Interface {
    match tree.data(id) {
        NodeData::Element(element) => interfaces::interface_of(&element.name),
        NodeData::Text(_) => &super::leaves::TEXT,
        NodeData::Comment(_) => &super::leaves::COMMENT,
        NodeData::CdataSection(_) => &super::leaves::CDATA_SECTION,
        NodeData::ProcessingInstruction { .. } => &super::leaves::PROCESSING_INSTRUCTION,
        NodeData::Document(document) if document.is_html => &super::document::HTML_DOCUMENT,
        NodeData::Document(_) => &super::document::XML_DOCUMENT,
        NodeData::Doctype(_) => &super::leaves::DOCUMENT_TYPE,
        NodeData::DocumentFragment => &super::DOCUMENT_FRAGMENT,
        NodeData::ShadowRoot(_) => &crate::dom::shadow::SHADOW_ROOT,
        NodeData::Attr(_) => &super::attr::ATTR,
    }
}
