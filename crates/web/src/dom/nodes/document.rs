//! <https://dom.spec.whatwg.org/#interface-document>

use dom::{NodeData, NodeId, Tree, local_name, names};
use engine::{JsString, interface};

use super::{NODE, ThisDocument, find, mutation, parent_node, store};
use crate::html::elements::{
    interfaces,
    reactions::{self, CeReactions},
};

fn children_of_html(tree: &Tree, document: NodeId) -> impl Iterator<Item = NodeId> {
    let html = tree.first_element_child(document).filter(|&root| tree.is_html(root, &local_name!("html")));
    html.into_iter().flat_map(|html| tree.children(html))
}

/// <https://html.spec.whatwg.org/#the-head-element-2>
pub fn head_of(tree: &Tree, document: NodeId) -> Option<NodeId> {
    children_of_html(tree, document).find(|&child| tree.is_html(child, &local_name!("head")))
}

/// <https://html.spec.whatwg.org/#the-body-element-2>
pub fn body_of(tree: &Tree, document: NodeId) -> Option<NodeId> {
    children_of_html(tree, document)
        .find(|&child| matches!(tree.html_name(child), Some(&local_name!("body") | &local_name!("frameset"))))
}

interface!(pub DOCUMENT: "Document" extends NODE, |members| {
    members.getter("documentElement", |this: ThisDocument| find(|tree| tree.first_element_child(this.id)));
    members.getter("head", |this: ThisDocument| find(|tree| head_of(tree, this.id)));
    members.getter("body", |this: ThisDocument| find(|tree| body_of(tree, this.id)));
    members.getter("defaultView", |this: ThisDocument| this.window());
    members.method("getElementById", |this: ThisDocument, id: JsString| find(|tree| tree.element_by_id(this.id, &id.text())));
    members.method("createElement", |this: ThisDocument, name: JsString, _: CeReactions| {
        store::sweep()?;
        reactions::create_element(&this, names::html(name.text().to_ascii_lowercase()), None)
    });
    members.method("createTextNode", |this: ThisDocument, data: String| mutation::create(this.id, NodeData::Text(data)));
    members.method("createDocumentFragment", |this: ThisDocument| mutation::create(this.id, NodeData::DocumentFragment));
    members.method("createEvent", |_: ThisDocument, name: String| crate::dom::events::create_event(&name));
    crate::dom::events::define_global_handlers(members);
    parent_node::define(members);
    interfaces::extend_document(members);
});

interface!(pub HTML_DOCUMENT: "HTMLDocument" extends DOCUMENT, |_| {});
interface!(pub XML_DOCUMENT: "XMLDocument" extends DOCUMENT, |_| {});
