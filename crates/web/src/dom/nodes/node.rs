//! <https://dom.spec.whatwg.org/#interface-node>

use dom::{DocumentPosition, DomError, NodeId, Tree};
use engine::{
    Dictionary, FromJs, IntoJs, JsString, Members, Obj, Opt, Result, This, Thrown, Value, interface,
};

use super::{Node, OrThrow, attr, character_data, cloning, find, mutation, store, with_tree, wrap};
use crate::{
    dom::{
        collections::{Collection, NODE_LIST},
        events::EVENT_TARGET,
    },
    html::elements::reactions::CeReactions,
};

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

/// From 1.
const TYPES: [&str; 12] = [
    "ELEMENT_NODE",
    "ATTRIBUTE_NODE",
    "TEXT_NODE",
    "CDATA_SECTION_NODE",
    "ENTITY_REFERENCE_NODE",
    "ENTITY_NODE",
    "PROCESSING_INSTRUCTION_NODE",
    "COMMENT_NODE",
    "DOCUMENT_NODE",
    "DOCUMENT_TYPE_NODE",
    "DOCUMENT_FRAGMENT_NODE",
    "NOTATION_NODE",
];

const POSITIONS: [(&str, DocumentPosition); 6] = [
    ("DOCUMENT_POSITION_DISCONNECTED", DocumentPosition::DISCONNECTED),
    ("DOCUMENT_POSITION_PRECEDING", DocumentPosition::PRECEDING),
    ("DOCUMENT_POSITION_FOLLOWING", DocumentPosition::FOLLOWING),
    ("DOCUMENT_POSITION_CONTAINS", DocumentPosition::CONTAINS),
    ("DOCUMENT_POSITION_CONTAINED_BY", DocumentPosition::CONTAINED_BY),
    ("DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC", DocumentPosition::IMPLEMENTATION_SPECIFIC),
];

fn node_value(tree: &Tree, node: NodeId) -> Option<&str> {
    tree.character_data(node).or(tree.attr(node).map(|attr| attr.value.as_str()))
}

fn set_node_value(node: NodeId, value: &str) -> Result<()> {
    match with_tree(|tree| (tree.character_data(node).is_some(), tree.attr(node).is_some())) {
        (true, _) => character_data::set_data(node, value),
        (_, true) => attr::set_value(node, value),
        _ => Ok(()),
    }
}

/// <https://dom.spec.whatwg.org/#set-text-content>
fn set_text_content(this: This<Node>, text: Option<JsString>, _: CeReactions) -> Result<()> {
    let text = text.unwrap_or_default();
    if with_tree(|tree| tree.is_element(this.id) || tree.data(this.id).is_fragment()) {
        store::sweep()?;
        return mutation::replace_all_with_text(this.id, &text.text());
    }
    set_node_value(this.id, &text.text())
}

/// One of the four methods that change children. Their errors end up in users' logs, so they are worded as Chromium's.
#[derive(Clone, Copy)]
struct Method(&'static str);

impl Method {
    fn argument<T: FromJs>(self, position: u8, value: &Value) -> Result<T> {
        value.to().map_err(|_| {
            Thrown::type_error(self.failure(&format!("parameter {position} is not of type 'Node'.")))
        })
    }

    fn check(self, validity: impl FnOnce(&Tree) -> std::result::Result<(), DomError>) -> Result<()> {
        with_tree(validity).map_err(|error| Thrown::dom(error.name(), self.failure(&error.to_string())))
    }

    #[cold]
    fn failure(self, reason: &str) -> String {
        format!("Failed to execute '{}' on 'Node': {reason}", self.0)
    }

    fn insert(self, parent: &Node, node: &Value, child: &Value) -> Result<Obj<Node>> {
        let (node, child): (Obj<Node>, Option<Obj<Node>>) =
            (self.argument(1, node)?, self.argument(2, child)?);
        let child = child.map(|child| child.id);
        self.check(|tree| tree.ensure_pre_insert_validity(parent.id, node.id, child))?;
        mutation::insert(parent.id, node.id, child).map(|()| node)
    }
}

fn define_mutators(members: &mut Members) {
    members.method("appendChild", |this: This<Node>, node: Value, _: CeReactions| {
        Method("appendChild").insert(&this, &node, &Value::NULL)
    });
    members.method("insertBefore", |this: This<Node>, node: Value, child: Value, _: CeReactions| {
        Method("insertBefore").insert(&this, &node, &child)
    });
    members.method("replaceChild", |this: This<Node>, node: Value, child: Value, _: CeReactions| {
        let method = Method("replaceChild");
        let (node, child): (Obj<Node>, Obj<Node>) = (method.argument(1, &node)?, method.argument(2, &child)?);
        method.check(|tree| tree.ensure_replace_validity(this.id, node.id, child.id))?;
        mutation::replace(this.id, node.id, child.id).map(|()| child)
    });
    members.method("removeChild", |this: This<Node>, child: Value, _: CeReactions| {
        let method = Method("removeChild");
        let child: Obj<Node> = method.argument(1, &child)?;
        let stranger = DomError::NotFound("The node to be removed is not a child of this node.");
        method.check(|tree| if tree.parent(child.id) == Some(this.id) { Ok(()) } else { Err(stranger) })?;
        mutation::remove(child.id).map(|()| child)
    });
}

fn define_namespace_lookups(members: &mut Members) {
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    members.method("lookupPrefix", move |this: This<Node>, namespace| {
        with_tree(|tree| {
            given(namespace).and_then(|namespace| tree.lookup_prefix(this.id, &namespace)).into_js()
        })
    });
    members.method("lookupNamespaceURI", move |this: This<Node>, prefix| {
        with_tree(|tree| tree.locate_namespace(this.id, given(prefix).as_deref()).into_js())
    });
    members.method("isDefaultNamespace", move |this: This<Node>, namespace| {
        with_tree(|tree| tree.locate_namespace(this.id, None) == given(namespace).as_deref())
    });
}

interface!(pub NODE: "Node" extends EVENT_TARGET, |members| {
    (1..).zip(TYPES).for_each(|(value, name): (i32, _)| members.constant(name, value));
    POSITIONS.into_iter().for_each(|(name, position)| members.constant(name, position.bits()));
    members.getter("nodeType", |this: This<Node>| this.node_type);
    members.getter("nodeName", |this: This<Node>| with_tree(|tree| tree.node_name(this.id).into_js()));
    members.getter("baseURI", |this: This<Node>| String::from(this.base_url()));
    members.getter("isConnected", |this: This<Node>| this.is_connected());
    for (name, relation) in RELATIONS {
        members.getter(name, move |this: This<Node>| find(|tree| relation(tree, this.id)));
    }
    members.getter("childNodes", |this: This<Node>| {
        this.same_object("childNodes", || Collection::children(&this, false).into_node_list(&NODE_LIST))
    });
    members.attribute(
        "nodeValue",
        |this: This<Node>| with_tree(|tree| node_value(tree, this.id).into_js()),
        |this: This<Node>, value: Option<JsString>, _: CeReactions| set_node_value(this.id, &value.unwrap_or_default().text()),
    );
    members.attribute("textContent", |this: This<Node>| with_tree(|tree| tree.text_content(this.id)), set_text_content);
    members.method("getRootNode", |this: This<Node>, options: Dictionary| {
        let root = if options.get_or_default("composed")? { Tree::shadow_including_root } else { Tree::root };
        wrap(with_tree(|tree| root(tree, this.id)))
    });
    members.method("hasChildNodes", |this: This<Node>| with_tree(|tree| tree.first_child(this.id).is_some()));
    members.method("normalize", |this: This<Node>, _: CeReactions| character_data::normalize(&this));
    members.method("cloneNode", |this: This<Node>, Opt(deep), _: CeReactions| {
        if with_tree(|tree| tree.shadow_root_data(this.id).is_some()) {
            return Err(DomError::NotSupported("ShadowRoot nodes are not clonable.")).or_throw();
        }
        store::sweep()?;
        cloning::clone(this.id, with_tree(|tree| tree.node_document(this.id)), deep.unwrap_or(false))
    });
    members.method("isEqualNode", |this: This<Node>, other: Option<Obj<Node>>| {
        other.is_some_and(|other| with_tree(|tree| tree.is_equal_node(this.id, other.id)))
    });
    members.method("isSameNode", |this: This<Node>, other: Option<Obj<Node>>| other.is_some_and(|other| other.id == this.id));
    members.method("compareDocumentPosition", |this: This<Node>, other: Obj<Node>| {
        with_tree(|tree| tree.compare_document_position(this.id, other.id).bits())
    });
    members.method("contains", |this: This<Node>, other: Option<Obj<Node>>| {
        other.is_some_and(|other| with_tree(|tree| tree.is_inclusive_ancestor(this.id, other.id)))
    });
    define_namespace_lookups(members);
    define_mutators(members);
});
