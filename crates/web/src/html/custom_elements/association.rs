//! Which registry a node uses. Nearly always it is the window's, so only the exceptions are stored.
//! <https://dom.spec.whatwg.org/#element-custom-element-registry>

use std::cell::{Cell, RefCell};

use dom::NodeId;
use engine::{Dictionary, Members, Obj, Result, This, Thrown};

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
    let document = existing_wrapper(with_tree(|tree| tree.node_document(node)))?;
    let global = document.global();
    let is_its_document = global.document.borrow().as_ref() == Some(&document);
    is_its_document.then(|| Registry::of(&global).ok())?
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
    let global = global_registry(node);
    let registry =
        registry.and_then(|registry| if registry.is_scoped() { Some(registry) } else { global.as_ref() });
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

/// A registry that the page asked for, which may be null; `None` stands for the document's.
pub type Choice = Option<Option<Obj<Registry>>>;

/// The `customElementRegistry` member of an options dictionary.
pub fn read_option(options: &Dictionary, node: &Node) -> Result<Choice> {
    let option: Choice = options.get("customElementRegistry")?;
    option.iter().flatten().try_for_each(|registry| ensure_usable(registry, node))?;
    Ok(option)
}

pub(super) fn ensure_usable(registry: &Obj<Registry>, node: &Node) -> Result<()> {
    if registry.is_scoped() || global_registry(node.id).as_ref() == Some(registry) {
        return Ok(());
    }
    Err(Thrown::dom("NotSupportedError", "The registry is the global registry of another document."))
}

/// Gives a copy, and any shadow root that it has, the original's registry. <https://dom.spec.whatwg.org/#clone-a-single-node>
pub fn copy(original: NodeId, copy: NodeId, fallback: Option<&Obj<Registry>>) -> Result<()> {
    let (roots, is_apart) = with_tree(|tree| {
        let is_apart = tree.host(tree.root(copy)).is_some();
        (tree.shadow_root(original).zip(tree.shadow_root(copy)), is_apart)
    });
    associate(copy, registry_of(original).as_ref().or(fallback.filter(|_| !is_apart)))?;
    roots.map_or(Ok(()), |(original, copy)| associate(copy, registry_of(original).as_ref()))
}

/// Gives the elements that were parsed for `context` its registry.
pub fn inherit(fragment: NodeId, context: NodeId) -> Result<()> {
    let elements: Vec<_> = with_tree(|tree| {
        let is_inert = tree.node_document(fragment) != tree.node_document(context);
        tree.descendants(fragment).filter(|&node| !is_inert && tree.is_element(node)).collect()
    });
    let registry = registry_of(context);
    elements.into_iter().try_for_each(|element| associate(element, registry.as_ref()))
}

/// For `Document`, `Element` and `ShadowRoot`.
pub fn define_attribute(members: &mut Members) {
    members.getter("customElementRegistry", |this: This<Node>| registry_of(this.id));
}
