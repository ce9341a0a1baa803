//! <https://dom.spec.whatwg.org/#ranges>

mod contents;
pub mod live;
mod range;
mod selection;

use std::{cell::RefCell, cmp::Ordering};

use dom::{BoundaryPoint, DomError, NodeId};
use engine::{Dictionary, Interface, Members, New, Obj, Result, This, Thrown, interface, native};
pub use range::Range;
pub use selection::define_get_selection;

use super::nodes::{Node, OrThrow, ThisDocument, with_tree, wrap};

pub const EXPOSED: &[&Interface] = &[&ABSTRACT_RANGE, &range::RANGE, &selection::SELECTION, &STATIC_RANGE];

/// A boundary point that keeps its node alive.
#[derive(Clone, PartialEq)]
pub struct Point {
    pub node: Obj<Node>,
    pub offset: usize,
}

engine::trace!(Point { node });

fn invalid_node_type(message: &str) -> Thrown {
    Thrown::dom("InvalidNodeTypeError", message)
}

impl Point {
    fn at(node: &Obj<Node>, offset: usize) -> Self {
        Self { node: node.clone(), offset }
    }

    /// One that a live range may have.
    fn checked(node: Obj<Node>, offset: u32) -> Result<Self> {
        if with_tree(|tree| tree.data(node.id).is_doctype()) {
            return Err(invalid_node_type("The node provided is a doctype."));
        }
        // Counting every child would make a loop over a long list quadratic.
        let fits = with_tree(|tree| match tree.character_data(node.id) {
            Some(_) => offset as usize <= tree.length(node.id),
            None => offset == 0 || tree.children(node.id).nth(offset as usize - 1).is_some(),
        });
        let point = fits.then_some(Self { node, offset: offset as usize });
        point.ok_or(DomError::IndexSize("The offset is larger than the node's length.")).or_throw()
    }

    fn beside(node: NodeId, after: bool) -> Result<Self> {
        let (parent, index) = with_tree(|tree| (tree.parent(node), tree.index(node)));
        let parent = parent.ok_or_else(|| invalid_node_type("The given node has no parent."))?;
        Ok(Self { node: wrap(parent)?, offset: index + usize::from(after) })
    }

    fn end_of(node: &Obj<Node>) -> Self {
        Self::at(node, with_tree(|tree| tree.length(node.id)))
    }

    /// `None` if they are in different trees.
    fn compare(&self, other: &Self) -> Option<Ordering> {
        let [a, b] = [self, other].map(|point| BoundaryPoint { node: point.node.id, offset: point.offset });
        with_tree(|tree| tree.compare_boundary_points(a, b))
    }
}

/// <https://dom.spec.whatwg.org/#abstractrange>
pub struct Bounds {
    start: RefCell<Point>,
    end: RefCell<Point>,
}

native!(Bounds: STATIC_RANGE, trace { start, end });

impl Bounds {
    fn new(start: Point, end: Point) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    pub fn start(&self) -> Point {
        self.start.borrow().clone()
    }

    pub fn end(&self) -> Point {
        self.end.borrow().clone()
    }

    pub fn is_collapsed(&self) -> bool {
        self.start == self.end
    }
}

pub(super) fn define_on_document(members: &mut Members) {
    members
        .method("createRange", |this: ThisDocument| Range::create(Point::at(&this, 0), Point::at(&this, 0)));
    define_get_selection(members);
}

interface!(ABSTRACT_RANGE: "AbstractRange", |members| {
    members.getter("startContainer", |this: This<Bounds>| this.start().node);
    members.getter("startOffset", |this: This<Bounds>| this.start().offset);
    members.getter("endContainer", |this: This<Bounds>| this.end().node);
    members.getter("endOffset", |this: This<Bounds>| this.end().offset);
    members.getter("collapsed", |this: This<Bounds>| this.is_collapsed());
});

interface!(STATIC_RANGE: "StaticRange" extends ABSTRACT_RANGE, |members| {
    members.constructor(|new: New<Bounds>, init: Dictionary| {
        let read = |node, offset| Ok(Point { node: init.require(node)?, offset: init.require::<u32>(offset)? as usize });
        let (end, start): (Point, Point) = (read("endContainer", "endOffset")?, read("startContainer", "startOffset")?);
        if with_tree(|tree| [&start, &end].iter().any(|p| tree.data(p.node.id).is_doctype() || tree.attr(p.node.id).is_some())) {
            return Err(invalid_node_type("A container may not be a doctype or an attribute."));
        }
        new.create(Bounds::new(start, end))
    });
});
