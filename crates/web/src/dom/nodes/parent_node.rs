//! <https://dom.spec.whatwg.org/#interface-parentnode>

use dom::{NodeData, Tree};
use engine::{FromJs, JsString, Members, New, Obj, Rest, Result, Value, interface};

use super::{
    NODE, Node, OrThrow, construct, define_unscopables, find, mutation, receiver, selectors, with_tree,
};
use crate::{dom::collections::Collection, html::elements::reactions::CeReactions};

pub(super) const UNSCOPABLE: &[&str] = &["append", "prepend", "replaceChildren"];

receiver!(pub(super) ThisParent: |tree, id| {
    tree.is_element(id) || tree.data(id).is_fragment() || tree.document(id).is_some()
});

pub(super) enum NodeOrText {
    Node(Obj<Node>),
    Text(String),
}

impl FromJs for NodeOrText {
    fn from_js(value: &Value) -> Result<Self> {
        value.downcast().map_or_else(|| value.to_text().map(Self::Text), |node| Ok(Self::Node(node)))
    }
}

/// <https://dom.spec.whatwg.org/#converting-nodes-into-a-node>
pub(super) fn into_one_node(items: Vec<NodeOrText>, near: &Node) -> Result<Obj<Node>> {
    let create = |data| mutation::create(with_tree(|tree| tree.node_document(near.id)), data);
    let to_node = |item| match item {
        NodeOrText::Node(node) => Ok(node),
        NodeOrText::Text(text) => create(NodeData::Text(text)),
    };
    let nodes = items.into_iter().map(to_node).collect::<Result<Vec<_>>>()?;
    if let [node] = &nodes[..] {
        return Ok(node.clone());
    }
    let fragment = create(NodeData::DocumentFragment)?;
    nodes.iter().try_for_each(|node| mutation::append(fragment.id, node.id))?;
    Ok(fragment)
}

fn children(parent: &Obj<Node>) -> Result<Value> {
    parent.same_object("children", || Collection::children(parent, true).into_html_collection())
}

pub(super) fn define(members: &mut Members, interface: &'static str) {
    members.getter("children", |this: ThisParent| children(&this));
    members.getter("firstElementChild", |this: ThisParent| find(|tree| tree.first_element_child(this.id)));
    members.getter("lastElementChild", |this: ThisParent| find(|tree| tree.last_element_child(this.id)));
    members.getter("childElementCount", |this: ThisParent| Collection::children(&this, true).length());
    members.method("prepend", |this: ThisParent, Rest(items), _: CeReactions| {
        let node = into_one_node(items, &this)?;
        mutation::pre_insert(this.id, node.id, with_tree(|tree| tree.first_child(this.id)))
    });
    members.method("append", |this: ThisParent, Rest(items), _: CeReactions| {
        let node = into_one_node(items, &this)?;
        mutation::append(this.id, node.id)
    });
    members.method("replaceChildren", |this: ThisParent, Rest(items), _: CeReactions| {
        let node = into_one_node(items, &this)?;
        with_tree(|tree| tree.ensure_replace_all_validity(this.id, node.id)).or_throw()?;
        mutation::replace_all(this.id, Some(node.id))
    });
    members.method(
        "moveBefore",
        |this: ThisParent, node: Obj<Node>, child: Option<Obj<Node>>, _: CeReactions| {
            mutation::move_before(this.id, node.id, child.map(|child| child.id))
        },
    );
    selectors::define_on_parent(members, interface);
}

/// <https://dom.spec.whatwg.org/#interface-nonelementparentnode>
pub(super) fn define_get_element_by_id(members: &mut Members) {
    members.method("getElementById", |this: ThisParent, id: JsString| {
        find(|tree: &Tree| tree.element_by_id(this.id, &id.text()))
    });
}

interface!(pub DOCUMENT_FRAGMENT: "DocumentFragment" extends NODE, |members| {
    members.constructor(|new: New<Node>| construct(&new, NodeData::DocumentFragment));
    define(members, "DocumentFragment");
    define_get_element_by_id(members);
    define_unscopables(members, &[UNSCOPABLE]);
});
