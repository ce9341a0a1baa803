//! <https://dom.spec.whatwg.org/#interface-document>

use dom::{DomError, NodeId, QuirksMode, Tree, local_name};
use engine::{IntoJs, New, Obj, Result, interface};

use super::{
    ElementArgument, NODE, Node, OrThrow, ThisDocument, create_document, define_unscopables, factories, find,
    implementation::Implementation, mutation, parent_node, with_tree,
};
use crate::{
    dom::{collections::queries, events, parsing, ranges, traversal, xpath},
    html::elements::{interfaces, reactions::CeReactions},
};

fn children_of_html(tree: &Tree, document: NodeId) -> impl Iterator<Item = NodeId> {
    let html = tree.first_element_child(document).filter(|&root| tree.is_html(root, &local_name!("html")));
    html.into_iter().flat_map(|html| tree.children(html))
}

/// <https://html.spec.whatwg.org/#the-head-element-2>
pub fn head_of(tree: &Tree, document: NodeId) -> Option<NodeId> {
    children_of_html(tree, document).find(|&child| tree.is_html(child, &local_name!("head")))
}

fn is_body(tree: &Tree, node: NodeId) -> bool {
    matches!(tree.html_name(node), Some(&local_name!("body") | &local_name!("frameset")))
}

/// <https://html.spec.whatwg.org/#the-body-element-2>
pub fn body_of(tree: &Tree, document: NodeId) -> Option<NodeId> {
    children_of_html(tree, document).find(|&child| is_body(tree, child))
}

fn set_body(this: ThisDocument, body: Option<ElementArgument>, _: CeReactions) -> Result<()> {
    let body = body.map(|body| body.0).filter(|body| with_tree(|tree| is_body(tree, body.id)));
    let (root, old) = with_tree(|tree| (tree.first_element_child(this.id), body_of(tree, this.id)));
    let (root, body) =
        root.zip(body).ok_or(DomError::HierarchyRequest("This cannot be the body.")).or_throw()?;
    match old {
        Some(old) if old == body.id => Ok(()),
        Some(old) => mutation::replace(root, body.id, old),
        None => mutation::append(root, body.id),
    }
}

interface!(pub DOCUMENT: "Document" extends NODE, |members| {
    members.constructor(|new: New<Node>| factories::as_instance(&new, create_document("application/xml")?));
    members.getter("implementation", |this: ThisDocument| {
        this.same_object("implementation", || Obj::new(Implementation { document: this.0.clone() }))
    });
    for name in ["URL", "documentURI"] {
        members.getter(name, |this: ThisDocument| String::from(this.info(|info| info.url())));
    }
    for name in ["characterSet", "charset", "inputEncoding"] {
        members.getter(name, |this: ThisDocument| this.info(|info| info.encoding.get()));
    }
    members.getter("compatMode", |this: ThisDocument| {
        let mode = with_tree(|tree| tree.document(this.id).map(|document| document.mode));
        if mode == Some(QuirksMode::Quirks) { "BackCompat" } else { "CSS1Compat" }
    });
    members.getter("contentType", |this: ThisDocument| {
        with_tree(|tree| tree.document(this.id).map(|document| &document.content_type).into_js())
    });
    members.getter("doctype", |this: ThisDocument| find(|tree| tree.children(this.id).find(|&child| tree.data(child).is_doctype())));
    members.getter("documentElement", |this: ThisDocument| find(|tree| tree.first_element_child(this.id)));
    members.getter("head", |this: ThisDocument| find(|tree| head_of(tree, this.id)));
    members.attribute("body", |this: ThisDocument| find(|tree| body_of(tree, this.id)), set_body);
    members.getter("defaultView", |this: ThisDocument| this.window());
    members.method("createEvent", |_: ThisDocument, name: String| events::create_event(&name));
    events::define_global_handlers(members);
    factories::define(members);
    parent_node::define(members, "Document");
    parent_node::define_get_element_by_id(members);
    parsing::define_parse_html_unsafe(members);
    queries::define(members);
    ranges::define_on_document(members);
    traversal::define_on_document(members);
    xpath::define_evaluator(members);
    interfaces::extend_document(members);
    define_unscopables(members, &[parent_node::UNSCOPABLE]);
});

interface!(pub HTML_DOCUMENT: "HTMLDocument" extends DOCUMENT, |_| {});
interface!(pub XML_DOCUMENT: "XMLDocument" extends DOCUMENT, |_| {});
