//! The thread's tree, and when its nodes are freed.
//!
//! A wrapped node has wrapped ancestors, and they all keep each other alive, so a root without a wrapper is garbage.
//! Roots are noted as they lose their parent or their wrapper, and freed when script next asks for new nodes.

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::{Rc, Weak},
};

use dom::{NodeId, Tree};
use engine::{Obj, Result, WeakObj};

use super::{Node, existing_wrapper, wrap};

/// The collector cannot see the arena, so it is also run when the arena has doubled and grown by this many nodes.
const COLLECTION_SLACK: usize = 50_000;

thread_local! {
    static TREE: RefCell<Tree> = RefCell::default();
    pub(super) static WRAPPERS: RefCell<Vec<Option<WeakObj<Node>>>> = const { RefCell::new(Vec::new()) };
    static ORPHANS: RefCell<Vec<NodeId>> = const { RefCell::new(Vec::new()) };
    static PINS: RefCell<Vec<Weak<Pin>>> = const { RefCell::new(Vec::new()) };
    static SURVIVORS: Cell<usize> = const { Cell::new(0) };
}

/// `read` may wrap nodes, but must not change the tree or run script.
#[inline]
pub fn with_tree<R>(read: impl FnOnce(&Tree) -> R) -> R {
    TREE.with_borrow(read)
}

/// For changes with no side effects. `change` must not wrap nodes or run script, and moves no wrapped node.
#[inline]
pub fn with_tree_mut<R>(change: impl FnOnce(&mut Tree) -> R) -> R {
    let result = TREE.with_borrow_mut(change);
    crate::html::rendering::page_may_have_changed();
    result
}

/// Has the node freed with all it owns, unless it gets a parent or a wrapper before script next runs.
#[inline]
pub fn release(node: NodeId) {
    ORPHANS.with_borrow_mut(|orphans| orphans.push(node));
}

/// Frees unreachable nodes. For the start of a binding that makes nodes, when no bare id is in use.
#[inline]
pub fn sweep() -> Result<()> {
    if with_tree(Tree::node_count) > 2 * SURVIVORS.get() + COLLECTION_SLACK {
        engine::collect_garbage();
        free_orphans()?;
        SURVIVORS.set(with_tree(Tree::node_count));
    }
    if ORPHANS.with_borrow(Vec::is_empty) { Ok(()) } else { free_orphans() }
}

fn free_orphans() -> Result<()> {
    wrap_pinned()?;
    while let Some(node) = ORPHANS.with_borrow_mut(Vec::pop) {
        if existing_wrapper(node).is_none() {
            with_tree_mut(|tree| tree.parent(node).is_none().then(|| tree.free_subtree(node)));
        }
    }
    Ok(())
}

/// Forgets every node, once the runtime is gone.
pub fn reset() {
    TREE.take();
    WRAPPERS.take();
    ORPHANS.take();
    PINS.take();
    SURVIVORS.take();
}

/// Keeps a node alive as a root does, but makes a wrapper only if the node could otherwise be lost.
/// It is a parser's handle: most parsed elements are never seen by script.
#[derive(Clone)]
pub struct Pinned(Rc<Pin>);

struct Pin {
    id: NodeId,
    wrapper: OnceCell<Obj<Node>>,
}

impl Pinned {
    pub fn new(id: NodeId) -> Self {
        let pin = Rc::new(Pin { id, wrapper: OnceCell::new() });
        PINS.with_borrow_mut(|pins| {
            while pins.pop_if(|last| last.strong_count() == 0).is_some() {}
            pins.push(Rc::downgrade(&pin));
        });
        Self(pin)
    }

    pub fn wrapped(node: Obj<Node>) -> Self {
        Self(Rc::new(Pin { id: node.id, wrapper: node.into() }))
    }

    pub fn id(&self) -> NodeId {
        self.0.id
    }
}

/// A parser's newest node has no parent yet to keep its wrapper, and with it its state.
pub(super) fn keep_if_just_pinned(wrapper: &Obj<Node>) {
    if let Some(pin) = PINS.with_borrow(|pins| pins.last()?.upgrade()).filter(|pin| pin.id == wrapper.id) {
        pin.wrapper.get_or_init(|| wrapper.clone());
    }
}

/// Comes before anything that can leave a pinned node unreachable.
#[inline]
pub(super) fn wrap_pinned() -> Result<()> {
    while let Some(pin) = PINS.with_borrow_mut(Vec::pop) {
        if let Some(pin) = pin.upgrade() {
            let wrapper = wrap(pin.id)?;
            pin.wrapper.get_or_init(|| wrapper);
        }
    }
    Ok(())
}
