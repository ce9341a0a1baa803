//! What the page shows, read without making a document or a wrapper, so that looking changes nothing.

use dom::{NodeId, Tree, local_name};
use protocol::trace::{PageChange, PageNode};

use crate::{
    dom::nodes::{body_of, existing_wrapper, with_tree},
    html::{forms, navigation::Navigable},
};

const MOST_NODES: usize = 2000;
const LONGEST_TEXT: usize = 500;

fn shorten(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_TEXT)].into()
}

fn held_by(tree: &Tree, element: NodeId, tag: &str) -> String {
    match (tag, tree.input_type(element)) {
        (_, Some("checkbox" | "radio")) => if tree.is_checked(element) { "checked" } else { "" }.into(),
        ("option", _) => {
            let select =
                tree.inclusive_ancestors(element).find(|&node| tree.is_html(node, &local_name!("select")));
            let is_selected = |select| forms::selected_options(tree, select).any(|option| option == element);
            if select.is_some_and(is_selected) { "selected" } else { "" }.into()
        }
        ("input" | "textarea", _) => match existing_wrapper(element) {
            Some(control) => forms::shown_text(&control),
            None if tag == "textarea" => tree.child_text_content(element),
            None => tree.attribute(element, &local_name!("value")).unwrap_or_default().into(),
        },
        ("img", _) => tree.attribute(element, &local_name!("alt")).unwrap_or_default().into(),
        _ => String::new(),
    }
}

fn describe(tree: &Tree, node: NodeId, depth: u32, nth: u32) -> Option<PageNode> {
    if let Some(text) = tree.text(node) {
        let text = if text.trim_ascii().is_empty() { " " } else { text };
        return Some(PageNode { depth, text: shorten(text), ..PageNode::default() });
    }
    let tag = (tree.is_element(node) && crate::html::shown::is_plainly_visible(tree, node))
        .then(|| tree.node_name(node).to_ascii_lowercase())?;
    Some(PageNode {
        depth,
        nth,
        id: tree.attribute(node, &local_name!("id")).unwrap_or_default().into(),
        input: tree.input_type(node).unwrap_or_default().into(),
        text: shorten(&held_by(tree, node, &tag)),
        tag,
    })
}

/// The outline, and how many nodes it took to make.
pub(super) fn take() -> (Vec<PageNode>, usize) {
    let document =
        Navigable::top().and_then(|top| top.window().document.borrow().as_ref().map(|node| node.id));
    let (mut outline, mut visited) = (Vec::new(), 1);
    with_tree(|tree| {
        let body = document.and_then(|document| body_of(tree, document));
        let mut to_visit: Vec<_> = body.into_iter().map(|body| (body, 0, 0)).collect();
        while let Some((node, depth, nth)) = to_visit.pop().filter(|_| outline.len() < MOST_NODES) {
            let Some(described) = describe(tree, node, depth, nth) else { continue };
            outline.push(described);
            let (first, mut elements) = (to_visit.len(), 0);
            to_visit.extend(tree.flat_children(node).into_iter().map(|child| {
                elements += u32::from(tree.is_element(child));
                (child, depth + 1, elements)
            }));
            to_visit[first..].reverse();
            visited += to_visit.len() - first;
        }
    });
    (outline, visited)
}

pub(super) fn compare(old: &[PageNode], new: &[PageNode]) -> Option<PageChange> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    (old.len() + new.len() > 0).then(|| PageChange {
        start,
        removed: old.len() - kept,
        added: new[..new.len() - kept].to_vec(),
    })
}
