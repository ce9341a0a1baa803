//! <https://dom.spec.whatwg.org/#interface-node>

use dom::{NodeId, Tree};
use engine::{IntoJs, JsString, Obj, Opt, Result, This, interface};

use super::{Node, character_data, cloning, find, mutation, parent_node, store, with_tree};
use crate::{dom::events::EVENT_TARGET, html::elements::reactions::CeReactions};

pub(super) type Relation = fn(&Tree, NodeId) -> Option<NodeId>;

const RELATIONS: [(&str, Relation); 7] = [
    ("ownerDocument", |tree, node| Some(tree.node_document(node)).filter(|&document| document != node)),
    ("parentNode", Tree::parent),
    ("parentElement", Tree::parent_element),
    ("firstChild", Tree::first_child),
    ("lastChild", Tree::last_child),
    ("previousSibling", Tree::previous_sibling),
    ("nextSibling", Tree::next_sibling),
];

/// <https://dom.spec.whatwg.org/#set-text-content>
fn set_text_content(this: This<Node>, text: Option<JsString>, _: CeReactions) -> Result<()> {
    let text = text.unwrap_or_default();
    store::sweep()?;
    match this.node_type {
        1 | 11 => mutation::replace_all_with_text(this.id, &text.text()),
        _ => character_data::set_data(this.id, &text.text()),
    }
}

interface!(pub NODE: "Node" extends EVENT_TARGET, |members| {
    members.getter("nodeType", |this: This<Node>| this.node_type);
    members.getter("nodeName", |this: This<Node>| with_tree(|tree| tree.node_name(this.id).into_js()));
    members.getter("isConnected", |this: This<Node>| this.is_connected());
    for (name, relation) in RELATIONS {
        members.getter(name, move |this: This<Node>| find(|tree| relation(tree, this.id)));
    }
    members.attribute("textContent", |this: This<Node>| with_tree(|tree| tree.text_content(this.id)), set_text_content);
    members.method("cloneNode", |this: This<Node>, Opt(deep), _: CeReactions| {
        store::sweep()?;
        cloning::clone(this.id, with_tree(|tree| tree.node_document(this.id)), deep.unwrap_or(false))
    });
    members.method("appendChild", |this: This<Node>, node: Obj<Node>, _: CeReactions| {
        mutation::append(this.id, node.id).map(|()| node)
    });
    members.method("insertBefore", |this: This<Node>, node: Obj<Node>, child: Option<Obj<Node>>, _: CeReactions| {
        mutation::pre_insert(this.id, node.id, child.map(|child| child.id)).map(|()| node)
    });
    members.method("replaceChild", |this: This<Node>, node: Obj<Node>, child: Obj<Node>, _: CeReactions| {
        mutation::replace(this.id, node.id, child.id).map(|()| child)
    });
    members.method("removeChild", |this: This<Node>, child: Obj<Node>, _: CeReactions| {
        mutation::pre_remove(this.id, child.id).map(|()| child)
    });
});

interface!(pub DOCUMENT_FRAGMENT: "DocumentFragment" extends NODE, parent_node::define);
interface!(pub DOCUMENT_TYPE: "DocumentType" extends NODE, |_| {});
