//! How live ranges follow changes to the tree. <https://dom.spec.whatwg.org/#concept-live-range>

use std::cell::LazyCell;

use dom::{NodeId, utf16};
use engine::{Obj, Result};

use super::{Point, Range};
use crate::{
    agent::agent,
    dom::{
        WeakList,
        nodes::{Node, with_tree, wrap},
    },
};

pub(super) fn register(range: &Obj<Range>) {
    agent().state::<WeakList<Range>>().push(range);
}

#[inline]
fn for_each_point(mut update: impl FnMut(&mut Point)) {
    for range in agent().state::<WeakList<Range>>().alive() {
        update(&mut range.bounds.start.borrow_mut());
        update(&mut range.bounds.end.borrow_mut());
    }
}

fn lazy_index(node: NodeId) -> LazyCell<usize, impl FnOnce() -> usize> {
    LazyCell::new(move || with_tree(|tree| tree.index(node)))
}

pub fn will_insert(parent: NodeId, before: Option<NodeId>, count: usize) {
    let Some(index) = before.map(lazy_index) else { return };
    for_each_point(|point| {
        if point.node.id == parent && point.offset > 0 && point.offset > *index {
            point.offset += count;
        }
    });
}

/// <https://dom.spec.whatwg.org/#live-range-pre-remove-steps>
pub fn will_remove(parent: NodeId, node: NodeId) -> Result<()> {
    let (index, mut outcome) = (lazy_index(node), Ok(()));
    for_each_point(|point| {
        if point.node.id == parent {
            point.offset -= usize::from(point.offset > 0 && point.offset > *index);
        } else if with_tree(|tree| tree.is_inclusive_ancestor(node, point.node.id)) {
            outcome = wrap(parent).map(|node| *point = Point { node, offset: *index });
        }
    });
    outcome
}

pub fn data_replaced(node: NodeId, offset: usize, removed: usize, data: &str) {
    for_each_point(|point| {
        if point.node.id == node && point.offset > offset {
            let is_past = point.offset > offset + removed;
            point.offset = if is_past { point.offset - removed + utf16::len(data) } else { offset };
        }
    });
}

pub fn text_split(node: NodeId, offset: usize, tail: &Obj<Node>) {
    let (parent, index) = (with_tree(|tree| tree.parent(node)), lazy_index(node));
    for_each_point(|point| {
        if point.node.id == node && point.offset > offset {
            *point = Point::at(tail, point.offset - offset);
        } else if Some(point.node.id) == parent && point.offset == *index + 1 {
            point.offset += 1;
        }
    });
}

/// The data of `node` has been added to that of `into`, from `offset` on.
pub fn text_merged(node: NodeId, into: &Obj<Node>, offset: usize) {
    let (parent, index) = (with_tree(|tree| tree.parent(node)), lazy_index(node));
    for_each_point(|point| {
        if point.node.id == node {
            *point = Point::at(into, offset + point.offset);
        } else if Some(point.node.id) == parent && point.offset == *index {
            *point = Point::at(into, offset);
        }
    });
}
