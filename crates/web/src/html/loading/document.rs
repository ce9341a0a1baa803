//! What a document knows of its loading and its window. <https://html.spec.whatwg.org/#the-document-object>

use dom::{NodeId, Tree, local_name, names, ns};
use engine::{Members, Obj, Result, Value};

use super::{Loading, dynamic_markup, lifecycle::ReadyState};
use crate::{
    dom::events,
    dom::nodes::{Node, ThisDocument, head_of, mutation, with_tree},
    html::{
        elements::reactions::{self, CeReactions},
        navigation::location,
        storage::cookies,
    },
};

fn svg_root(tree: &Tree, document: NodeId) -> Option<NodeId> {
    tree.first_element_child(document)
        .filter(|&root| tree.element(root).is_some_and(|root| root.name.ns == ns!(svg)))
}

/// <https://html.spec.whatwg.org/#the-title-element-2>
fn title_element(tree: &Tree, document: NodeId) -> Option<NodeId> {
    match svg_root(tree, document) {
        Some(root) => tree.element_children(root).find(|&child| tree.node_name(child) == "title"),
        None => tree.descendants(document).find(|&node| tree.is_html(node, &local_name!("title"))),
    }
}

fn title(tree: &Tree, document: NodeId) -> String {
    let text = title_element(tree, document).map(|title| tree.child_text_content(title)).unwrap_or_default();
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// <https://html.spec.whatwg.org/#document.title>
fn set_title(document: &Obj<Node>, text: &str) -> Result<()> {
    let (existing, svg, head) = with_tree(|tree| {
        (title_element(tree, document.id), svg_root(tree, document.id), head_of(tree, document.id))
    });
    if let Some(title) = existing {
        return mutation::replace_all_with_text(title, text);
    }
    let Some(parent) = svg.or(head) else { return Ok(()) };
    let name = dom::QualName { ns: if svg.is_some() { ns!(svg) } else { ns!(html) }, ..names::html("title") };
    let title = reactions::create_element(document, name, None)?;
    mutation::insert(parent, title.id, svg.and_then(|root| with_tree(|tree| tree.first_child(root))))?;
    mutation::replace_all_with_text(title.id, text)
}

/// A frame such as `about:blank` has the cookies of the page that made it.
fn cookie_url(document: &Node) -> Option<url::Url> {
    document
        .window()
        .filter(|window| window.origin.is_tuple())
        .map(|_| document.info(|info| info.fallback_base_url()))
}

fn is_visible(document: &Node) -> bool {
    Loading::of(document).is_some_and(|loading| !loading.is_hidden.get())
        && !crate::html::visibility::is_tab_hidden()
}

pub fn define(members: &mut Members) {
    members.getter("readyState", |this: ThisDocument| {
        Loading::of(&this).map_or(ReadyState::Complete, |loading| loading.ready_state())
    });
    members.getter("currentScript", |this: ThisDocument| {
        Loading::of(&this).and_then(|loading| loading.current_script.borrow().clone())
    });
    members.getter("referrer", |this: ThisDocument| {
        Loading::of(&this).map(|loading| loading.referrer.clone()).unwrap_or_default()
    });
    members.forwarding("location", "href", |this: ThisDocument| {
        this.window().map_or(Ok(Value::NULL), |window| location::of_window(&window))
    });
    members.getter("domain", |this: ThisDocument| match &this.global().origin {
        url::Origin::Tuple(_, host, _) => host.to_string(),
        url::Origin::Opaque(_) => String::new(),
    });
    members.attribute(
        "cookie",
        |this: ThisDocument| cookie_url(&this).map(|url| cookies::read(&url)).unwrap_or_default(),
        |this: ThisDocument, text: String| {
            cookie_url(&this).iter().for_each(|url| cookies::write(url, &text))
        },
    );
    members.attribute(
        "title",
        |this: ThisDocument| with_tree(|tree| title(tree, this.id)),
        |this: ThisDocument, text: String, _: CeReactions| set_title(&this, &text),
    );
    members.getter("hidden", |this: ThisDocument| !is_visible(&this));
    members
        .getter("visibilityState", |this: ThisDocument| if is_visible(&this) { "visible" } else { "hidden" });
    events::define_handlers(members, &["onreadystatechange", "onvisibilitychange"]);
    dynamic_markup::define(members);
}
