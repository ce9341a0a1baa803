//! The page as it is, for `--print` and for comparing runs. No script runs, so it works after a limit was hit.

use std::rc::Rc;

use dom::{NodeId, QualName, Selectors, Tree, local_name, ns};
use protocol::{Control, DocumentSnapshot, Snapshot, SnapshotKind};

use super::{forms, navigation::Navigable, shown};
use crate::agent::agent;
use crate::dom::nodes::{body_of, document_of, with_tree, with_tree_mut, wrap};

/// A selector that a user would recognise it by.
fn name_of(tree: &Tree, element: NodeId) -> String {
    let tag = tree.node_name(element).to_ascii_lowercase();
    match [local_name!("id"), local_name!("name")].map(|name| tree.attribute(element, &name)) {
        [Some(id), _] => format!("{tag}#{id}"),
        [None, Some(name)] => format!("{tag}[name={name}]"),
        [None, None] => tag,
    }
}

/// `None` for what is no control, or holds nothing but its label.
fn value_of(node: NodeId) -> Option<String> {
    let (tag, input_type) = with_tree(|tree| (tree.html_name(node).cloned(), tree.input_type(node)));
    match (&*tag?, input_type) {
        (_, Some("button" | "image" | "reset" | "submit")) => None,
        (_, Some("checkbox" | "radio")) => {
            Some(if with_tree(|tree| tree.is_checked(node)) { "checked" } else { "unchecked" }.into())
        }
        ("select", _) => with_tree(|tree| {
            let values: Vec<_> =
                forms::selected_options(tree, node).map(|option| forms::option_value(tree, option)).collect();
            Some(values.join(", "))
        }),
        ("input" | "textarea", _) => wrap(node).ok().map(|control| forms::value_of(&control)),
        _ => None,
    }
}

/// Those that can be seen, and hidden inputs, which are sent with them.
fn controls(document: NodeId) -> Vec<Control> {
    let control = |node| {
        let value = value_of(node)?;
        let counts = |tree: &Tree| {
            let seen = if tree.input_type(node) == Some("hidden") { tree.parent(node) } else { Some(node) };
            seen.is_some_and(|seen| shown::is_visible(tree, seen))
        };
        with_tree(|tree| counts(tree).then(|| Control { element: name_of(tree, node), value }))
    };
    let nodes: Vec<_> = with_tree(|tree| tree.shadow_including_inclusive_descendants(document).collect());
    nodes.into_iter().filter_map(control).collect()
}

fn is_shown(navigable: &Rc<Navigable>) -> bool {
    let mut frames = std::iter::successors(Some(navigable.clone()), |navigable| navigable.parent());
    frames.all(|frame| {
        frame.container.iter().all(|(iframe, _)| with_tree(|tree| shown::is_visible(tree, iframe.id)))
    })
}

fn visible_text(tree: &Tree, document: NodeId) -> String {
    let root = body_of(tree, document).or_else(|| tree.first_element_child(document));
    root.map(|root| shown::text_if_rendered(tree, root)).unwrap_or_default()
}

/// The run is over, so the page cannot notice.
fn hide_ignored(tree: &mut Tree, document: NodeId) {
    for selectors in agent().tab.job.ignored.iter().filter_map(|text| Selectors::parse(text).ok()) {
        let ignored: Vec<_> = tree
            .shadow_including_inclusive_descendants(document)
            .filter(|&node| tree.matches(node, &selectors))
            .collect();
        for node in ignored {
            tree.set_attribute(
                node,
                QualName::new(None, ns!(), local_name!("style")),
                "display: none !important".into(),
            );
        }
    }
}

pub fn take_snapshot(kind: SnapshotKind) -> Snapshot {
    let documents = Navigable::all().into_iter().filter_map(|navigable| {
        let wrapper = document_of(&navigable.window()).ok()?;
        let document = wrapper.id;
        with_tree_mut(|tree| hide_ignored(tree, document));
        if matches!(kind, SnapshotKind::Text) {
            shown::update(&wrapper, crate::layout::Reason::Outside);
        }
        let frame =
            navigable.container.as_ref().map(|(iframe, _)| with_tree(|tree| name_of(tree, iframe.id)));
        let (content, controls) = match kind {
            SnapshotKind::Html => (with_tree(|tree| tree.inner_html(document)), Vec::new()),
            SnapshotKind::Text if is_shown(&navigable) => {
                (with_tree(|tree| visible_text(tree, document)), controls(document))
            }
            SnapshotKind::Text => return None,
        };
        Some(DocumentSnapshot { frame, content, controls })
    });
    Snapshot(documents.collect())
}
