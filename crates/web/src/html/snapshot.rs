//! The page as it is, for `--print` and for comparing runs. No script runs, so it works after a limit was hit.

use dom::{NodeId, Tree, local_name};
use protocol::{Control, DocumentSnapshot, Snapshot, SnapshotKind};

use super::navigation::Navigable;
use crate::dom::nodes::{body_of, document_of, with_tree};

/// A selector that a user would recognise it by.
fn name_of(tree: &Tree, element: NodeId) -> String {
    let tag = tree.node_name(element).to_ascii_lowercase();
    match [local_name!("id"), local_name!("name")].map(|name| tree.attribute(element, &name)) {
        [Some(id), _] => format!("{tag}#{id}"),
        [None, Some(name)] => format!("{tag}[name={name}]"),
        [None, None] => tag,
    }
}

fn controls(_document: NodeId) -> Vec<Control> {
    Vec::new()
}

pub fn take_snapshot(kind: SnapshotKind) -> Snapshot {
    let documents = Navigable::all().into_iter().filter_map(|navigable| {
        let document = document_of(&navigable.window()).ok()?;
        let container = navigable.container.as_ref().map(|(iframe, _)| iframe.id);
        with_tree(|tree| {
            let frame = container.map(|iframe| name_of(tree, iframe));
            if kind == SnapshotKind::Html {
                return Some(DocumentSnapshot { frame, content: tree.inner_html(document.id), controls: Vec::new() });
            }
            let mut containers = std::iter::successors(Some(navigable.clone()), |navigable| navigable.parent());
            let is_shown = containers.all(|navigable| navigable.container.iter().all(|(iframe, _)| tree.is_visible(iframe.id)));
            let body = body_of(tree, document.id).filter(|&body| tree.is_visible(body));
            let content = body.map(|body| tree.visible_text(body)).unwrap_or_default();
            is_shown.then(|| DocumentSnapshot { frame, content, controls: controls(document.id) })
        })
    });
    Snapshot(documents.collect())
}
