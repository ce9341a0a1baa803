//! Reading, copying and moving what a range holds.

use dom::{DomError, NodeData, NodeId, Tree, utf16};
use engine::{Obj, Result};

use super::{Point, Range};
use crate::dom::nodes::{Node, OrThrow, character_data, cloning, find, mutation, with_tree, wrap, wrap_all};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Delete,
    Extract,
    Clone,
}

fn is_data(node: &Node) -> bool {
    with_tree(|tree| tree.character_data(node.id).is_some())
}

/// The children of the common ancestor that a range touches.
struct Span {
    first_partial: Option<Obj<Node>>,
    contained: Vec<Obj<Node>>,
    last_partial: Option<Obj<Node>>,
}

impl Span {
    fn of(tree: &Tree, start: &Point, end: &Point) -> Result<Self> {
        let common = tree.common_ancestor(start.node.id, end.node.id).unwrap_or(start.node.id);
        let child_holding =
            |point: &Point| tree.inclusive_ancestors(point.node.id).take_while(|&node| node != common).last();
        let (first, last) = (child_holding(start), child_holding(end));
        let from =
            first.map_or_else(|| tree.children(common).nth(start.offset), |first| tree.next_sibling(first));
        let until = last.or_else(|| tree.children(common).nth(end.offset));
        let contained = std::iter::successors(from, |&node| tree.next_sibling(node))
            .take_while(|&node| Some(node) != until);
        Ok(Self {
            first_partial: first.map(wrap).transpose()?,
            contained: wrap_all(contained)?,
            last_partial: last.map(wrap).transpose()?,
        })
    }
}

/// Deleting, [extracting](https://dom.spec.whatwg.org/#concept-range-extract) and cloning are one walk.
/// What is taken or copied goes into `into`.
fn process(action: Action, start: &Point, end: &Point, into: &Obj<Node>) -> Result<()> {
    engine::check_stack()?;
    let copy_of = |node: &Node, deep| cloning::clone(node.id, node.document()?.id, deep);
    if start.node == end.node && is_data(&start.node) {
        let count = end.offset.saturating_sub(start.offset);
        if action != Action::Delete {
            let copy = copy_of(&start.node, false)?;
            character_data::set_data(
                copy.id,
                &character_data::substring(start.node.id, start.offset, count)?,
            )?;
            mutation::append(into.id, copy.id)?;
        }
        return if action == Action::Clone {
            Ok(())
        } else {
            character_data::replace_data(start.node.id, start.offset, count, "")
        };
    }
    let span = with_tree(|tree| Span::of(tree, start, end))?;
    if action != Action::Delete
        && with_tree(|tree| span.contained.iter().any(|node| tree.data(node.id).is_doctype()))
    {
        return Err(DomError::HierarchyRequest("The Range contains a doctype node.")).or_throw();
    }
    let process_part = |child: &Obj<Node>, start: &Point, end: &Point| {
        if is_data(child) || action == Action::Delete {
            return process(action, start, end, into);
        }
        let copy = copy_of(child, false)?;
        mutation::append(into.id, copy.id)?;
        process(action, start, end, &copy)
    };
    if let Some(child) = &span.first_partial {
        process_part(child, start, &Point::end_of(child))?;
    }
    for child in &span.contained {
        match action {
            Action::Delete => mutation::remove(child.id)?,
            Action::Extract => mutation::append(into.id, child.id)?,
            Action::Clone => copy_of(child, true).and_then(|copy| mutation::append(into.id, copy.id))?,
        }
    }
    span.last_partial.map_or(Ok(()), |child| process_part(&child, &Point::at(&child, 0), end))
}

fn apply(action: Action, range: &Range) -> Result<Obj<Node>> {
    let (start, end) = (range.bounds.start(), range.bounds.end());
    let fragment = mutation::create(start.node.document()?.id, NodeData::DocumentFragment)?;
    if start == end {
        return Ok(fragment);
    }
    let is_outside = |tree: &Tree, node| !tree.is_inclusive_ancestor(node, end.node.id);
    let left_behind = with_tree(|tree| {
        tree.inclusive_ancestors(start.node.id).take_while(|&node| is_outside(tree, node)).last()
    });
    let gap = left_behind.map_or_else(|| Ok(start.clone()), |node| Point::beside(node, true))?;
    process(action, &start, &end, &fragment)?;
    if action != Action::Clone {
        range.set(gap.clone(), gap);
    }
    Ok(fragment)
}

pub(super) fn delete(range: &Range) -> Result<()> {
    apply(Action::Delete, range).map(drop)
}

pub(super) fn extract(range: &Range) -> Result<Obj<Node>> {
    apply(Action::Extract, range)
}

pub(super) fn clone(range: &Range) -> Result<Obj<Node>> {
    apply(Action::Clone, range)
}

/// <https://dom.spec.whatwg.org/#concept-range-insert>
pub(super) fn insert(range: &Range, node: &Obj<Node>) -> Result<()> {
    let start = range.bounds.start();
    let is_in_text = with_tree(|tree| tree.data(start.node.id).is_text());
    let place = with_tree(|tree| {
        let (parent, before) = match tree.parent(start.node.id).filter(|_| is_in_text) {
            Some(parent) => (parent, Some(start.node.id)),
            None => (start.node.id, tree.children(start.node.id).nth(start.offset)),
        };
        if start.node == *node {
            return Err(DomError::HierarchyRequest("The node to be inserted holds the range."));
        }
        tree.ensure_pre_insert_validity(parent, node.id, before).map(|()| (parent, before))
    });
    let (parent, before) = place.or_throw()?;
    let parent = wrap(parent)?;
    let before = match is_in_text {
        true => Some(character_data::split(&start.node, start.offset)?),
        false => find(|tree| if before == Some(node.id) { tree.next_sibling(node.id) } else { before })?,
    };
    let before = before.as_ref().map(|before| before.id);
    mutation::remove(node.id)?;
    let offset = with_tree(|tree| {
        let count = if tree.data(node.id).is_fragment() { tree.length(node.id) } else { 1 };
        before.map_or_else(|| tree.length(parent.id), |before| tree.index(before)) + count
    });
    mutation::pre_insert(parent.id, node.id, before)?;
    if range.bounds.is_collapsed() {
        range.bounds.end.replace(Point { node: parent, offset });
    }
    Ok(())
}

/// The steps of <https://dom.spec.whatwg.org/#dom-range-surroundcontents> after its checks.
pub(super) fn surround(range: &Range, parent: &Obj<Node>) -> Result<()> {
    let fragment = extract(range)?;
    mutation::replace_all(parent.id, None)?;
    insert(range, parent)?;
    mutation::append(parent.id, fragment.id)?;
    range.select(parent.id)
}

/// <https://dom.spec.whatwg.org/#dom-range-stringifier>
pub(super) fn text(range: &Range) -> String {
    let (start, end) = (range.bounds.start(), range.bounds.end());
    with_tree(|tree| {
        let root = tree.root(start.node.id);
        let node_after = |point: &Point| {
            let child = tree.children(point.node.id).nth(point.offset);
            child.or_else(|| tree.following_skipping_children(point.node.id, root))
        };
        let first = if is_data(&start.node) { Some(start.node.id) } else { node_after(&start) };
        let until = node_after(&end);
        let part = |node: NodeId| {
            let from = if node == start.node.id { start.offset } else { 0 };
            let to = if node == end.node.id { end.offset } else { usize::MAX };
            utf16::substring(tree.text(node)?, from, to.saturating_sub(from)).ok()
        };
        let nodes = std::iter::successors(first, |&node| tree.following(node, root));
        nodes.take_while(|&node| Some(node) != until).filter_map(part).collect()
    })
}
