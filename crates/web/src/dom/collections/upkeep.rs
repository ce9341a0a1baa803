//! Patching the caches of live lists as the tree changes, so that a loop which both reads and changes one stays linear.
//! A change that cannot be placed quickly drops the cache instead.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
};

use dom::{NodeId, Tree};

use super::queries::Query;
use crate::{
    agent::agent,
    dom::nodes::{Node, existing_wrapper},
};

/// How far from the ends, and from the item last read, a changed node is looked for.
const REACH: usize = 8;
/// Every change is tried on each watched query, so there are few, and one that is not read is soon let go.
const MOST_WATCHED: usize = 8;
const CHANGES_UNREAD: u32 = 256;

#[derive(Default)]
pub(super) struct Cache {
    pub nodes: RefCell<VecDeque<NodeId>>,
    pub is_kept_up: Cell<bool>,
    /// Otherwise, the version of the tree for which it is right.
    pub version: Cell<Option<u64>>,
    pub last_read: Cell<usize>,
    pub changes_unread: Cell<u32>,
}

impl Cache {
    fn drop_contents(&self) {
        self.is_kept_up.set(false);
        self.version.set(None);
    }

    fn locate(&self, node: NodeId) -> Option<usize> {
        let (nodes, near) = (self.nodes.borrow(), self.last_read.get());
        let ends = |step| [near + step, near.wrapping_sub(step), step, nodes.len().wrapping_sub(step + 1)];
        (0..REACH).flat_map(ends).find(|&index| nodes.get(index) == Some(&node))
    }

    fn insert_after(&self, previous: Option<NodeId>, node: NodeId) {
        match previous.map_or(Some(0), |previous| self.locate(previous).map(|index| index + 1)) {
            Some(index) => self.nodes.borrow_mut().insert(index, node),
            None => self.drop_contents(),
        }
    }

    /// `added` are neighbours, in tree order.
    fn insert_at_an_end(&self, tree: &Tree, added: &[NodeId]) {
        let (Some(&first), mut nodes) = (added.first(), self.nodes.borrow_mut()) else { return };
        if nodes.back().is_none_or(|&last| tree.compare_tree_order(last, first).is_lt()) {
            nodes.extend(added);
        } else if nodes.front().is_some_and(|&front| tree.compare_tree_order(first, front).is_lt()) {
            added.iter().rev().for_each(|&node| nodes.push_front(node));
        } else {
            self.drop_contents();
        }
    }

    /// `removed` are neighbours, in tree order.
    fn remove(&self, removed: &[NodeId]) {
        let Some(&first) = removed.first() else { return };
        match self.locate(first).filter(|index| index + removed.len() <= self.nodes.borrow().len()) {
            Some(index) => drop(self.nodes.borrow_mut().drain(index..index + removed.len())),
            None => self.drop_contents(),
        }
    }
}

/// Of all children, and of those that are elements.
#[derive(Default)]
struct ChildCaches([Rc<Cache>; 2]);

engine::trace!(ChildCaches {});

pub(super) fn children_cache(parent: &Node, only_elements: bool) -> Rc<Cache> {
    parent.state::<ChildCaches>().0[usize::from(only_elements)].clone()
}

fn patch_children(tree: &Tree, parent: NodeId, child: NodeId, patch: impl Fn(&Cache, bool)) {
    let Some(parent) = existing_wrapper(parent) else { return };
    let Some(ChildCaches([all, elements])) = parent.existing_state() else { return };
    if all.is_kept_up.get() {
        patch(all, false);
    }
    if elements.is_kept_up.get() && tree.is_element(child) {
        patch(elements, true);
    }
}

struct Watch {
    root: NodeId,
    query: Rc<Query>,
    /// Its list keeps `root` alive.
    cache: Weak<Cache>,
}

#[derive(Default)]
struct Watched(RefCell<Vec<Watch>>);

/// Notes that an up-to-date list has been read.
#[inline]
pub(super) fn watch(tree: &Tree, root: NodeId, query: &Rc<Query>, cache: &Rc<Cache>) {
    cache.changes_unread.set(0);
    if cache.is_kept_up.replace(true) {
        return;
    }
    let watched = agent().state::<Watched>();
    let mut watched = watched.0.borrow_mut();
    watched.retain(|watch| watch.cache.strong_count() > 0);
    if watched.len() == MOST_WATCHED {
        // The shortest is the cheapest to compute again.
        let length = |index: &usize| watched[*index].cache.upgrade().map(|cache| cache.nodes.borrow().len());
        let shortest = (0..MOST_WATCHED).min_by_key(length).unwrap_or_default();
        if let Some(evicted) = watched.remove(shortest).cache.upgrade() {
            evicted.is_kept_up.set(false);
            evicted.version.set(Some(tree.version()));
        }
    }
    watched.push(Watch { root, query: query.clone(), cache: Rc::downgrade(cache) });
}

/// For each watched query that looks at the children of `parent`.
fn patch_queries(tree: &Tree, parent: NodeId, patch: impl Fn(&Cache, &Query)) {
    agent().state::<Watched>().0.borrow_mut().retain(|Watch { root, query, cache }| {
        let Some(cache) = cache.upgrade() else { return false };
        let is_below = match tree.document(*root) {
            Some(_) => tree.is_connected(parent) && tree.root(parent) == *root,
            None => tree.is_inclusive_ancestor(*root, parent),
        };
        cache.changes_unread.update(|changes| changes + 1);
        if cache.changes_unread.get() > CHANGES_UNREAD {
            cache.drop_contents();
        } else if is_below {
            patch(&cache, query);
        }
        cache.is_kept_up.get()
    });
}

fn matching(tree: &Tree, root: NodeId, query: &Query) -> Vec<NodeId> {
    tree.inclusive_descendants(root).filter(|&node| query.matches(tree, node)).collect()
}

pub fn inserted(tree: &Tree, parent: NodeId, node: NodeId) {
    patch_children(tree, parent, node, |cache, only_elements| {
        let previous =
            if only_elements { tree.previous_element_sibling(node) } else { tree.previous_sibling(node) };
        cache.insert_after(previous, node);
    });
    if tree.is_element(node) {
        patch_queries(tree, parent, |cache, query| {
            cache.insert_at_an_end(tree, &matching(tree, node, query))
        });
    }
}

pub fn will_remove(tree: &Tree, parent: NodeId, node: NodeId) {
    patch_children(tree, parent, node, |cache, _| cache.remove(&[node]));
    if tree.is_element(node) {
        patch_queries(tree, parent, |cache, query| cache.remove(&matching(tree, node, query)));
    }
}

pub fn class_changed(tree: &Tree, element: NodeId, old: Option<&str>, new: Option<&str>) {
    let Some(parent) = tree.parent(element) else { return };
    patch_queries(tree, parent, |cache, query| {
        match [old, new].map(|classes| query.matches_classes(tree, element, classes)) {
            [true, false] => cache.remove(&[element]),
            [false, true] => cache.insert_at_an_end(tree, &[element]),
            _ => {}
        }
    });
}

/// The new document may treat the case of classes differently.
pub fn adopted() {
    let watched = agent().state::<Watched>().0.take();
    watched.iter().filter_map(|watch| watch.cache.upgrade()).for_each(|cache| cache.drop_contents());
}
