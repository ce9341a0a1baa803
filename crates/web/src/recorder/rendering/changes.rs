//! What a change to the DOM means to someone who looks at the page.

use dom::{NodeId, Tree, local_name};

use super::{
    Recorder,
    unseen::{Aspect, Change},
    when_finding,
};
use crate::{
    agent::agent,
    dom::{
        nodes::{attributes::AttributeChange, body_of, with_tree},
        observers::ChildList,
    },
};

const LONGEST_EXCERPT: usize = 60;
const NODES_PER_EXCERPT: usize = 30;
/// More classes or declarations than this in one attribute are not compared.
const MOST_PARTS: usize = 100;
const HIDING_CLASSES: &[&str] = &["collapse", "d-none", "hidden", "hide", "invisible", "is-hidden"];
/// Attributes that take no part in style on most pages.
const INERT_PREFIXES: &[&str] = &["aria-", "data-", "href", "on", "role", "tabindex", "title"];

/// Such as `div#status` or `p.note`.
fn name_of(tree: &Tree, element: NodeId) -> String {
    let first = |name, sign| {
        let word = tree.attribute(element, &name)?.split_ascii_whitespace().next()?;
        Some(format!("{sign}{}", shorten(word)))
    };
    let rest = first(local_name!("id"), '#').or_else(|| first(local_name!("class"), '.'));
    tree.node_name(element).to_ascii_lowercase() + &rest.unwrap_or_default()
}

fn shorten(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_EXCERPT)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}

fn quote<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let words = texts.flat_map(|text| text[..text.floor_char_boundary(1000)].split_whitespace());
    let text = words.take(LONGEST_EXCERPT).collect::<Vec<_>>().join(" ");
    if text.is_empty() { text } else { format!("the text \"{}\"", shorten(&text)) }
}

/// The nodes by their first words, or else by their first element.
fn excerpt(tree: &Tree, nodes: &[NodeId]) -> String {
    let all = nodes.iter().flat_map(|&node| tree.shadow_including_inclusive_descendants(node));
    let text = quote(all.take(NODES_PER_EXCERPT).filter_map(|node| tree.text(node)));
    let element = nodes.iter().find(|&&node| tree.is_element(node)).filter(|_| text.is_empty());
    element.map_or(text, |&element| name_of(tree, element))
}

/// As far as the markup says. It looks at each ancestor, so it is asked only of a change that was lost.
pub(super) fn is_on_screen(element: NodeId) -> bool {
    with_tree(|tree| {
        tree.is_element(element)
            && tree.inclusive_ancestors(element).nth(render::MAX_DEPTH).is_none()
            && body_of(tree, tree.node_document(element)).is_some()
            && crate::html::shown::is_plainly_visible(tree, element)
    })
}

/// `list` makes the changes only if script has made them to a connected node.
fn note(recorder: &mut Recorder, node: NodeId, list: impl FnOnce(&Tree, &Recorder) -> Vec<Change>) {
    let Some(blame) = with_tree(|tree| tree.is_connected(node)).then(|| recorder.blame()).flatten() else {
        return;
    };
    recorder.rendering.last_change = Some(blame.site);
    for change in with_tree(|tree| list(tree, recorder)) {
        recorder.rendering.unseen.add(change, blame, agent().now());
    }
}

fn content(
    tree: &Tree,
    container: NodeId,
    (node, aspect): (NodeId, Aspect),
    old: String,
    new: String,
) -> Change {
    let what = (!new.is_empty()).then(|| format!("{new} in {}", name_of(tree, container)));
    let is_plain_text =
        aspect == Aspect::Content && tree.children(container).take(3).all(|child| !tree.is_element(child));
    Change { node, aspect, container: Some(container), old, new, what, is_plain_text }
}

#[inline]
pub fn children_changed(parent: NodeId, &ChildList { added, removed, previous, next }: &ChildList) {
    when_finding(|recorder| {
        note(recorder, parent, |tree, recorder| {
            let presence = |node, old, new| content(tree, parent, (node, Aspect::Presence), old, new);
            let gone =
                removed.iter().filter(|&&node| recorder.rendering.unseen.is_pending(node, Aspect::Presence));
            let mut changes: Vec<_> = gone.map(|&node| presence(node, "it".into(), String::new())).collect();
            // A link for a download or a field for the clipboard has no text, and is there only to be used.
            let is_tool = |&node: &NodeId| {
                let name = tree.html_name(node).map_or("", |name| name);
                matches!(name, "a" | "form" | "iframe" | "input" | "link" | "script" | "style" | "textarea")
            };
            if added.first().is_some_and(is_tool) {
                return changes;
            }
            if previous.is_none() && next.is_none() {
                changes.push(content(
                    tree,
                    parent,
                    (parent, Aspect::Content),
                    excerpt(tree, removed),
                    excerpt(tree, added),
                ));
            } else {
                changes
                    .extend(added.iter().map(|&node| presence(node, String::new(), excerpt(tree, &[node]))));
            }
            changes
        });
    });
}

/// `change` changes the node's data.
#[inline]
pub fn data_changed<R>(node: NodeId, change: impl FnOnce() -> R) -> R {
    let mut before = None;
    when_finding(|_| before = with_tree(|tree| Some((tree.parent(node)?, excerpt(tree, &[node])))));
    let result = change();
    when_finding(|recorder| {
        let Some((parent, old)) = before else { return };
        note(recorder, node, |tree, _| {
            let is_alone = tree.children(parent).nth(1).is_none();
            let key = (if is_alone { parent } else { node }, Aspect::Content);
            vec![content(tree, parent, key, old, excerpt(tree, &[node]))]
        });
    });
    result
}

/// Each class, declaration or attribute in an attribute's value, with its own value.
fn parts<'a>(name: &str, value: Option<&'a str>) -> Vec<(Aspect, &'a str)> {
    let Some(value) = value else { return Vec::new() };
    let declaration = |text: &'a str| {
        text.split_once(':').map(|(property, value)| (Aspect::Property(property.trim().into()), value.trim()))
    };
    match name {
        "class" => value
            .split_ascii_whitespace()
            .take(MOST_PARTS)
            .map(|class| (Aspect::Class(class.into()), "set"))
            .collect(),
        "style" => value.split(';').take(MOST_PARTS).filter_map(declaration).collect(),
        _ => ["disabled", "hidden", "open"]
            .into_iter()
            .filter(|known| *known == name)
            .map(|name| (Aspect::Attribute(name), "set"))
            .collect(),
    }
}

/// `None` for what only hides or resets.
fn words(aspect: &Aspect, old: &str, new: &str, element: &str) -> Option<String> {
    let hides = |value| matches!(value, "none" | "hidden");
    match (aspect, new.is_empty()) {
        (Aspect::Attribute("hidden"), is_gone) => is_gone.then(|| format!("{element} without `hidden`")),
        (Aspect::Class(class), is_gone) if HIDING_CLASSES.contains(&&**class) => {
            is_gone.then(|| format!("{element} without the class `{class}`"))
        }
        (Aspect::Property(property), true) if hides(old) => {
            Some(format!("{element} without `{property}: {old}`"))
        }
        (Aspect::Attribute(name), false) => Some(format!("{element} with `{name}`")),
        (Aspect::Class(class), false) => Some(format!("{element} with the class `{}`", shorten(class))),
        (Aspect::Property(property), false) if !hides(new) => {
            Some(format!("{element} with `{}: {}`", shorten(property), shorten(new)))
        }
        _ => None,
    }
}

#[inline]
pub fn attribute_changed(node: NodeId, change: &AttributeChange) {
    when_finding(|recorder| {
        let name = &*change.name.local;
        if change.old == change.new || INERT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            return;
        }
        note(recorder, node, |tree, _| {
            let [before, after] = [change.old, change.new].map(|value| parts(name, value));
            let value_in = |list: &[(Aspect, &str)], aspect: &Aspect| {
                list.iter().find(|(other, _)| other == aspect).map_or("", |(_, value)| value).to_owned()
            };
            let dropped = before.iter().filter(|(aspect, _)| after.iter().all(|(other, _)| other != aspect));
            let changed = after.iter().filter(|part| !before.contains(part)).chain(dropped);
            let describe = |(aspect, _): &(Aspect, &str)| {
                let (old, new) = (value_in(&before, aspect), value_in(&after, aspect));
                let what = words(aspect, &old, &new, &name_of(tree, node));
                Change { node, aspect: aspect.clone(), container: None, old, new, what, is_plain_text: false }
            };
            changed.map(describe).collect()
        });
    });
}
