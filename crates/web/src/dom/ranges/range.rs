//! <https://dom.spec.whatwg.org/#interface-range>

use std::cmp::Ordering;

use dom::{DomError, NodeId};
use engine::{JsString, Members, New, Obj, Opt, Result, This, Thrown, interface, native};

use super::{ABSTRACT_RANGE, Bounds, Point, contents, invalid_node_type, live};
use crate::{
    dom::{
        nodes::{Node, OrThrow, document_of, find, with_tree},
        parsing::{Purpose, parse_fragment},
    },
    html::{GlobalScope, elements::reactions::CeReactions},
};

pub struct Range {
    pub bounds: Bounds,
}

native!(Range: RANGE, base bounds);

impl Range {
    pub(super) fn create(start: Point, end: Point) -> Result<Obj<Self>> {
        Obj::new(Self { bounds: Bounds::new(start, end) }).inspect(live::register)
    }

    pub(super) fn set(&self, start: Point, end: Point) {
        self.bounds.start.replace(start);
        self.bounds.end.replace(end);
    }

    /// <https://dom.spec.whatwg.org/#concept-range-bp-set>
    pub(super) fn set_side(&self, is_end: bool, point: Point) {
        let (start, end) =
            if is_end { (self.bounds.start(), point.clone()) } else { (point.clone(), self.bounds.end()) };
        if start.compare(&end).is_some_and(Ordering::is_le) {
            self.set(start, end)
        } else {
            self.set(point.clone(), point)
        }
    }

    pub(super) fn select(&self, node: NodeId) -> Result<()> {
        let start = Point::beside(node, false)?;
        self.set(start.clone(), Point { offset: start.offset + 1, ..start });
        Ok(())
    }

    fn shares_root_with(&self, node: &Node) -> bool {
        with_tree(|tree| tree.root(node.id) == tree.root(self.bounds.start().node.id))
    }

    /// Whether the point is before, in or after the range; `None` if it is in another tree.
    fn locate(&self, node: Obj<Node>, offset: u32) -> Result<Option<i16>> {
        if !self.shares_root_with(&node) {
            return Ok(None);
        }
        let point = Point::checked(node, offset)?;
        let is_before = point.compare(&self.bounds.start()) == Some(Ordering::Less);
        Ok(Some(
            i16::from(point.compare(&self.bounds.end()) == Some(Ordering::Greater)) - i16::from(is_before),
        ))
    }

    fn intersects(&self, node: &Node) -> bool {
        let (Ok(before), Ok(after)) = (Point::beside(node.id, false), Point::beside(node.id, true)) else {
            return self.shares_root_with(node);
        };
        before.compare(&self.bounds.end()) == Some(Ordering::Less)
            && after.compare(&self.bounds.start()) == Some(Ordering::Greater)
    }
}

fn wrong_document() -> Thrown {
    Thrown::dom("WrongDocumentError", "The nodes are not in the same tree.")
}

fn compare_boundary_points(this: This<Range>, how: u16, other: Obj<Range>) -> Result<i16> {
    let (ours, theirs) = match how {
        0 => (this.bounds.start(), other.bounds.start()),
        1 => (this.bounds.end(), other.bounds.start()),
        2 => (this.bounds.end(), other.bounds.end()),
        3 => (this.bounds.start(), other.bounds.end()),
        _ => return Err(DomError::NotSupported("The comparison method is not one of the four.")).or_throw(),
    };
    ours.compare(&theirs).map(|order| order as i16).ok_or_else(wrong_document)
}

/// <https://html.spec.whatwg.org/#dom-range-createcontextualfragment>
fn create_contextual_fragment(this: This<Range>, markup: JsString, _: CeReactions) -> Result<Obj<Node>> {
    let node = this.bounds.start().node;
    let parent = find(|tree| tree.character_data(node.id).and(tree.parent_element(node.id)))?;
    parse_fragment(&parent.unwrap_or(node), &markup.text(), Purpose::Contextual)
}

fn define_setters(members: &mut Members) {
    let sides = [
        (["setStart", "setStartBefore", "setStartAfter"], false),
        (["setEnd", "setEndBefore", "setEndAfter"], true),
    ];
    for ([at, before, after], is_end) in sides {
        members.method(at, move |this: This<Range>, node, offset| {
            Point::checked(node, offset).map(|point| this.set_side(is_end, point))
        });
        for (name, is_after) in [(before, false), (after, true)] {
            members.method(name, move |this: This<Range>, node: Obj<Node>| {
                Point::beside(node.id, is_after).map(|point| this.set_side(is_end, point))
            });
        }
    }
    members.method("collapse", |this: This<Range>, Opt(to_start)| {
        let point = if to_start == Some(true) { this.bounds.start() } else { this.bounds.end() };
        this.set(point.clone(), point);
    });
    members.method("selectNode", |this: This<Range>, node: Obj<Node>| this.select(node.id));
    members.method("selectNodeContents", |this: This<Range>, node: Obj<Node>| {
        Point::checked(node.clone(), 0).map(|start| this.set(start, Point::end_of(&node)))
    });
}

fn surround_contents(this: This<Range>, parent: Obj<Node>, _: CeReactions) -> Result<()> {
    let (cuts_element, is_allowed) = with_tree(|tree| {
        let container = |point: Point| {
            Some(point.node.id).filter(|&node| !tree.data(node).is_text()).or(tree.parent(point.node.id))
        };
        let is_allowed = tree.is_element(parent.id)
            || tree.character_data(parent.id).is_some()
            || tree.attr(parent.id).is_some();
        (container(this.bounds.start()) != container(this.bounds.end()), is_allowed)
    });
    if cuts_element {
        return Err(DomError::InvalidState("The Range has partially selected a non-Text node.")).or_throw();
    }
    if !is_allowed {
        return Err(invalid_node_type("A node of this type may not surround a range."));
    }
    contents::surround(&this, &parent)
}

interface!(pub(super) RANGE: "Range" extends ABSTRACT_RANGE, |members| {
    crate::cssom_view::extend_range(members);
    members.constructor(|new: New<Range>| {
        let point = Point { node: document_of(&GlobalScope::current())?, offset: 0 };
        new.create(Range { bounds: Bounds::new(point.clone(), point) }).inspect(live::register)
    });
    for (value, name) in (0..).zip(["START_TO_START", "START_TO_END", "END_TO_END", "END_TO_START"]) {
        members.constant(name, value as u16);
    }
    members.getter("commonAncestorContainer", |this: This<Range>| {
        find(|tree| tree.common_ancestor(this.bounds.start().node.id, this.bounds.end().node.id))
    });
    define_setters(members);
    members.method("compareBoundaryPoints", compare_boundary_points);
    members.method("isPointInRange", |this: This<Range>, node, offset| Ok(this.locate(node, offset)? == Some(0)));
    members.method("comparePoint", |this: This<Range>, node, offset| this.locate(node, offset)?.ok_or_else(wrong_document));
    members.method("intersectsNode", |this: This<Range>, node: Obj<Node>| this.intersects(&node));
    members.method("deleteContents", |this: This<Range>, _: CeReactions| contents::delete(&this));
    members.method("extractContents", |this: This<Range>, _: CeReactions| contents::extract(&this));
    members.method("cloneContents", |this: This<Range>, _: CeReactions| contents::clone(&this));
    members.method("insertNode", |this: This<Range>, node: Obj<Node>, _: CeReactions| contents::insert(&this, &node));
    members.method("surroundContents", surround_contents);
    members.method("createContextualFragment", create_contextual_fragment);
    members.method("cloneRange", |this: This<Range>| Range::create(this.bounds.start(), this.bounds.end()));
    members.method("detach", |_: This<Range>| ());
    members.method("toString", |this: This<Range>| contents::text(&this));
});
