//! Which registry a node uses. Nearly always it is the window's, so only the exceptions are stored.
//! <https://dom.spec.whatwg.org/#element-custom-element-registry>

use std::cell::{Cell, RefCell};

use dom::NodeId;
use engine::{Dictionary, Obj, Result, Thrown};

use super::Registry;
use crate::{
    agent::agent,
    dom::nodes::{Node, existing_wrapper, with_tree, wrap},
};

#[derive(Default)]
struct Exception {
    scoped: RefCell<Option<Obj<Registry>>>,
    /// The document in which the node has no registry. Adoption gives it the new document's.
    none_in: RefCell<Option<Obj<Node>>>,
}

engine::trace!(Exception { scoped, none_in });

#[derive(Default)]
struct IsInUse(Cell<bool>);

/// Whether any node is an exception.
#[inline]
pub fn is_in_use() -> bool {
    agent().state::<IsInUse>().0.get()
}

fn global_registry(node: NodeId) -> Option<Obj<Registry>> {
    let window = existing_wrapper(with_tree(|tree| tree.node_document(node)))?.window()?;
    Registry::of(&window).ok()
}

/// Of an element, a shadow root or a document.
pub fn registry_of(node: NodeId) -> Option<Obj<Registry>> {
    let wrapper = existing_wrapper(node);
    if let Some(Exception { scoped, none_in }) = wrapper.as_ref().and_then(|node| node.existing_state()) {
        let is_its_document =
            |document: &Obj<Node>| with_tree(|tree| tree.node_document(node)) == document.id;
        if scoped.borrow().is_some() || none_in.borrow().as_ref().is_some_and(is_its_document) {
            return scoped.borrow().clone();
        }
    }
    global_registry(node)
}

/// Any global registry stands for that of the node's document.
pub fn associate(node: NodeId, registry: Option<&Obj<Registry>>) -> Result<()> {
    if registry_of(node).as_ref() == registry {
        return Ok(());
    }
    agent().state::<IsInUse>().0.set(true);
    let node = wrap(node)?;
    let (exception, document) = (node.state::<Exception>(), node.document()?);
    exception.scoped.replace(registry.filter(|registry| registry.is_scoped()).cloned());
    registry.into_iter().for_each(|registry| registry.serve(&document));
    exception.none_in.replace(registry.is_none().then_some(document));
    Ok(())
}

/// The `customElementRegistry` member of an options dictionary; `None` if it is missing.
pub fn read_option(options: &Dictionary, node: &Node) -> Result<Option<Option<Obj<Registry>>>> {
    let option: Option<Option<Obj<Registry>>> = options.get("customElementRegistry")?;
    option.iter().flatten().try_for_each(|registry| ensure_usable(registry, node))?;
    Ok(option)
}

pub(super) fn ensure_usable(registry: &Obj<Registry>, node: &Node) -> Result<()> {
    if registry.is_scoped() || global_registry(node.id).as_ref() == Some(registry) {
        return Ok(());
    }
    Err(Thrown::dom("NotSupportedError", "The registry is the global registry of another document."))
}
