//! Plain typing in a `contenteditable` element, with the markup that Chromium makes for it.

use std::cell::{Cell, RefCell};

use dom::{LocalName, NodeData, NodeId, Tree, local_name, names, utf16};
use engine::{Obj, Result};

use super::{Edit, Reach, travel};
use crate::{
    dom::nodes::{Node, character_data, find, mutation, with_tree, with_tree_mut, wrap},
    ui_events::keyboard,
};

const NO_BREAK_SPACE: char = '\u{a0}';

/// In a text node, `offset` bytes in, or else on the empty line that a `br` or an empty element stands for.
#[derive(Default)]
struct Caret {
    node: RefCell<Option<Obj<Node>>>,
    offset: Cell<usize>,
    selects_all: Cell<bool>,
}

engine::trace!(Caret { node });

fn is_stop(tree: &Tree, node: NodeId) -> bool {
    tree.text(node).is_some_and(|text| !text.trim_ascii().is_empty())
        || tree.is_html(node, &local_name!("br"))
}

fn text_of(node: &Node) -> Option<String> {
    with_tree(|tree| tree.text(node.id).map(String::from))
}

fn place(host: &Node, node: &Obj<Node>, offset: usize) {
    let caret = host.state::<Caret>();
    caret.node.replace(Some(node.clone()));
    caret.offset.set(offset);
    caret.selects_all.set(false);
}

pub fn move_to_edge(host: &Obj<Node>, is_end: bool) -> Result<()> {
    let stop = find(|tree| {
        let mut stops = tree.descendants(host.id).filter(|&node| is_stop(tree, node));
        if is_end { stops.last() } else { stops.next() }
    })?;
    place(host, stop.as_ref().unwrap_or(host), if is_end { usize::MAX } else { 0 });
    Ok(())
}

pub fn select_all(host: &Node) {
    host.state::<Caret>().selects_all.set(true);
}

/// If script has replaced what the caret was in, it goes to the start, as in Chromium.
fn caret(host: &Obj<Node>) -> Result<(Obj<Node>, usize)> {
    let caret = host.state::<Caret>();
    let is_inside =
        |node: &Obj<Node>| node != host && with_tree(|tree| tree.is_inclusive_ancestor(host.id, node.id));
    if !caret.node.borrow().as_ref().is_some_and(is_inside) {
        move_to_edge(host, false)?;
    }
    let node = caret.node.borrow().clone().unwrap_or_else(|| host.clone());
    let offset = text_of(&node).unwrap_or_default().floor_char_boundary(caret.offset.get());
    Ok((node, offset))
}

fn neighbour(host: &Node, node: &Node, forwards: bool) -> Result<Option<Obj<Node>>> {
    find(|tree| {
        let step = |&node: &NodeId| {
            if forwards { tree.following(node, host.id) } else { tree.preceding(node, host.id) }
        };
        std::iter::successors(step(&node.id), step).find(|&node| is_stop(tree, node))
    })
}

pub fn move_caret(host: &Obj<Node>, forwards: bool, reach: Reach) -> Result<()> {
    if reach == Reach::All || host.state::<Caret>().selects_all.get() {
        return move_to_edge(host, forwards);
    }
    let (node, offset) = caret(host)?;
    let reached = travel(&text_of(&node).unwrap_or_default(), offset, forwards, reach);
    match neighbour(host, &node, forwards)?.filter(|_| reached == offset && reach != Reach::LineEdge) {
        Some(next) => place(host, &next, if forwards { 0 } else { usize::MAX }),
        None => place(host, &node, reached),
    }
    Ok(())
}

fn create(host: &Node, name: LocalName) -> Result<Obj<Node>> {
    wrap(with_tree_mut(|tree| tree.create_element(tree.node_document(host.id), names::html(name))))
}

fn insert_after(node: &Node, new: &Node) -> Result<()> {
    let (parent, next) = with_tree(|tree| (tree.parent(node.id), tree.next_sibling(node.id)));
    parent.map_or(Ok(()), |parent| mutation::pre_insert(parent, new.id, next))
}

/// Spaces that would collapse become no-break spaces, and only those.
fn balance_spaces(text: &str) -> String {
    let (mut balanced, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        let would_collapse = balanced.is_empty() || balanced.ends_with(' ') || characters.peek().is_none();
        balanced.push(match character {
            ' ' | NO_BREAK_SPACE if would_collapse => NO_BREAK_SPACE,
            NO_BREAK_SPACE => ' ',
            _ => character,
        });
    }
    balanced
}

/// Makes the caret's node hold these two texts, with the caret between them.
fn rewrite(host: &Obj<Node>, node: &Obj<Node>, before: &str, after: &str) -> Result<()> {
    let text = balance_spaces(&format!("{before}{after}"));
    let offset = utf16::byte_offset(&text, utf16::len(before));
    if text_of(node).is_some() && !text.is_empty() {
        place(host, node, offset);
        return character_data::set_data(node.id, &text);
    }
    let new = match text.is_empty() {
        true => create(host, local_name!("br"))?,
        false => mutation::create(host.document()?.id, NodeData::Text(text))?,
    };
    place(host, &new, offset);
    match with_tree(|tree| tree.parent(node.id)).filter(|_| node != host) {
        Some(parent) => mutation::replace(parent, new.id, node.id),
        None => mutation::append(host.id, new.id),
    }
}

/// The child of the host that is the caret's paragraph, or else the caret's outermost inline.
fn top_of(host: &Node, node: &Node) -> Result<Option<Obj<Node>>> {
    find(|tree| tree.inclusive_ancestors(node.id).find(|&node| tree.parent(node) == Some(host.id)))
}

fn break_line(host: &Obj<Node>, node: &Obj<Node>, before: &str, after: &str) -> Result<()> {
    rewrite(host, node, before, "")?;
    let (node, _) = caret(host)?;
    let line = create(host, local_name!("br"))?;
    if keyboard::is_held("Shift") {
        insert_after(&node, &line)?;
        insert_after(&node, &*create(host, local_name!("br"))?)?;
    } else if let Some(top) = top_of(host, &node)? {
        let name = [local_name!("p"), local_name!("li")].into_iter().find(|name| top.is_html(name));
        let paragraph = create(host, name.unwrap_or(local_name!("div")))?;
        mutation::append(paragraph.id, line.id)?;
        insert_after(&top, &paragraph)?;
    }
    place(host, &line, 0);
    if after.is_empty() { Ok(()) } else { rewrite(host, &line, "", after) }
}

/// Joins the caret's line to the one before or after it.
fn join_lines(host: &Obj<Node>, node: &Obj<Node>, forwards: bool) -> Result<bool> {
    let Some(other) = neighbour(host, node, forwards)? else { return Ok(false) };
    let (first, second) = if forwards { (node, &other) } else { (&other, node) };
    let (before, after) = (text_of(first).unwrap_or_default(), text_of(second).unwrap_or_default());
    let emptied = find(|tree| {
        let is_only_child =
            |&node: &NodeId| tree.previous_sibling(node).or(tree.next_sibling(node)).is_none();
        tree.inclusive_ancestors(second.id)
            .take_while(|&node| node != host.id)
            .find(|node| !is_only_child(node))
    })?;
    mutation::remove(emptied.as_ref().unwrap_or(second).id)?;
    rewrite(host, first, &before, &after).map(|()| true)
}

/// Returns whether the content changed.
pub fn apply(host: &Obj<Node>, edit: Edit) -> Result<bool> {
    let replaces_all = host.state::<Caret>().selects_all.take();
    if replaces_all {
        mutation::replace_all(host.id, Some(create(host, local_name!("br"))?.id))?;
    }
    let (node, offset) = caret(host)?;
    let text = text_of(&node).unwrap_or_default();
    let (before, after) = text.split_at(offset);
    match edit {
        Edit::Insert(typed) => rewrite(host, &node, &format!("{before}{typed}"), after)?,
        Edit::Break => break_line(host, &node, before, after)?,
        Edit::Delete { .. } if replaces_all => {}
        Edit::Delete { forwards, reach } => match travel(&text, offset, forwards, reach) {
            reached if reached == offset => return join_lines(host, &node, forwards),
            reached => rewrite(host, &node, &text[..reached.min(offset)], &text[reached.max(offset)..])?,
        },
    }
    Ok(true)
}
