//! Attributes as script reaches them, by name or as nodes. <https://dom.spec.whatwg.org/#interface-attr>

use dom::{
    DomError, NodeId, QualName, Tree,
    names::{self, NameContext},
};
use engine::{FromJs, IntoJs, JsString, Members, Obj, Opt, Result, Thrown, Value, interface};

use super::{
    NODE, Node, OrThrow, ThisElement,
    attributes::{self, AttributeChange},
    find,
    parameters::node_of_type,
    receiver, with_tree, with_tree_mut, wrap, wrapper,
};
use crate::{
    dom::{collections::NamedNodeMap, shadow::slots},
    html::elements::reactions::CeReactions,
};

receiver!(ThisAttr: |tree, id| tree.attr(id).is_some());
receiver!(ThisNamed: |tree, id| name_of(tree, id).is_some());

pub struct AttrArgument(pub Obj<Node>);

impl FromJs for AttrArgument {
    fn from_js(value: &Value) -> Result<Self> {
        node_of_type(value, "Attr", |tree, id| tree.attr(id).is_some()).map(Self)
    }
}

pub fn index_of(element: &Node, name: &str) -> Option<usize> {
    with_tree(|tree| tree.find_attribute(element.id, name))
}

pub fn index_of_ns(element: &Node, namespace: Option<String>, local: &str) -> Option<usize> {
    with_tree(|tree| tree.find_attribute_ns(element.id, &namespace.unwrap_or_default(), local))
}

fn value_at(element: &Node, index: Option<usize>) -> Result<Value> {
    with_tree(|tree| {
        index.and_then(|index| tree.attributes(element.id).get(index)).map(|a| &a.value).into_js()
    })
}

pub fn node_at(element: &Node, index: Option<usize>) -> Result<Option<Obj<Node>>> {
    super::store::sweep()?;
    with_tree_mut(|tree| tree.attribute_node(element.id, index?)).map(wrap).transpose()
}

pub fn remove_node(element: &Node, index: Option<usize>) -> Result<Obj<Node>> {
    let attr =
        node_at(element, index)?.ok_or(DomError::NotFound("No such attribute was found.")).or_throw()?;
    attributes::remove_at(element.id, index).map(|()| attr)
}

/// <https://dom.spec.whatwg.org/#concept-element-attributes-set>
pub fn set_node(element: &Node, attr: &Obj<Node>) -> Result<Option<Obj<Node>>> {
    let (owner, data) = with_tree(|tree| (tree.owner_element(attr.id), tree.attr(attr.id).cloned()));
    let Some(dom::Attr { name, value }) = data.filter(|_| owner != Some(element.id)) else {
        return Ok(Some(attr.clone()));
    };
    if owner.is_some() {
        return Err(Thrown::dom("InUseAttributeError", "The attribute belongs to another element."));
    }
    let old_node = node_at(element, index_of_ns(element, Some(name.ns.to_string()), &name.local))?;
    let set = || with_tree_mut(|tree| tree.set_attribute_node(element.id, attr.id));
    let old = slots::around_attribute_change(element.id, &name, set)?;
    old_node.iter().chain([attr]).try_for_each(|node| wrapper::moved(node.id))?;
    let old = old.as_ref().map(|old| old.value.as_str());
    attributes::changed(element.id, &AttributeChange { name: &name, old, new: Some(&value) })?;
    Ok(old_node)
}

/// <https://dom.spec.whatwg.org/#set-an-existing-attribute-value>
pub(super) fn set_value(attr: NodeId, value: &str) -> Result<()> {
    match with_tree(|tree| tree.owner_element(attr).zip(name_of(tree, attr).cloned())) {
        Some((element, name)) => attributes::set_qualified(element, name, value),
        None => {
            with_tree_mut(|tree| tree.set_attr_value(attr, value.into()));
            Ok(())
        }
    }
}

/// The name of the attribute that a qualified name stands for, or of a new one.
fn resolve(element: &Node, method: &str, name: &str) -> Result<QualName> {
    if !names::is_valid_attribute_local_name(name) {
        let message =
            format!("Failed to execute '{method}' on 'Element': '{name}' is not a valid attribute name.");
        return Err(Thrown::dom("InvalidCharacterError", message));
    }
    Ok(with_tree(|tree| match tree.find_attribute(element.id, name) {
        Some(index) => tree.attributes(element.id)[index].name.clone(),
        None if tree.is_html_element_in_html_document(element.id) => names::plain(super::lowercase(name)),
        None => names::plain(name),
    }))
}

fn toggle(this: ThisElement, name: String, Opt(force): Opt<bool>, _: CeReactions) -> Result<bool> {
    let (resolved, index) = (resolve(&this, "toggleAttribute", &name)?, index_of(&this, &name));
    let is_wanted = force.unwrap_or(index.is_none());
    match (index, is_wanted) {
        (None, true) => attributes::set_qualified(this.id, resolved, "")?,
        (Some(_), false) => attributes::remove_at(this.id, index)?,
        _ => {}
    }
    Ok(is_wanted)
}

pub(super) fn define_on_element(members: &mut Members) {
    members.getter("attributes", |this: ThisElement| {
        this.same_object("attributes", || Obj::new(NamedNodeMap { element: this.0.clone() }))
    });
    members
        .method("hasAttributes", |this: ThisElement| with_tree(|tree| !tree.attributes(this.id).is_empty()));
    members.method("getAttributeNames", |this: ThisElement| {
        with_tree(|tree| {
            Vec::from_iter(tree.attributes(this.id).iter().map(|a| names::qualified(&a.name).into_owned()))
        })
    });
    members.method("getAttribute", |this: ThisElement, name: JsString| {
        value_at(&this, index_of(&this, &name.text()))
    });
    members.method("getAttributeNS", |this: ThisElement, namespace, local: String| {
        value_at(&this, index_of_ns(&this, namespace, &local))
    });
    members
        .method("hasAttribute", |this: ThisElement, name: JsString| index_of(&this, &name.text()).is_some());
    members.method("hasAttributeNS", |this: ThisElement, namespace, local: String| {
        index_of_ns(&this, namespace, &local).is_some()
    });
    members.method("setAttribute", |this: ThisElement, name: JsString, value: JsString, _: CeReactions| {
        attributes::set_qualified(this.id, resolve(&this, "setAttribute", &name.text())?, &value.text())
    });
    members.method(
        "setAttributeNS",
        |this: ThisElement, namespace: Option<String>, name: String, value: JsString, _: CeReactions| {
            let name =
                names::validate_and_extract(&namespace.unwrap_or_default(), &name, NameContext::Attribute);
            attributes::set_qualified(this.id, name.or_throw()?, &value.text())
        },
    );
    members.method("removeAttribute", |this: ThisElement, name: JsString, _: CeReactions| {
        attributes::remove_at(this.id, index_of(&this, &name.text()))
    });
    members.method("removeAttributeNS", |this: ThisElement, namespace, local: String, _: CeReactions| {
        attributes::remove_at(this.id, index_of_ns(&this, namespace, &local))
    });
    members.method("toggleAttribute", toggle);
    members
        .method("getAttributeNode", |this: ThisElement, name: String| node_at(&this, index_of(&this, &name)));
    members.method("getAttributeNodeNS", |this: ThisElement, namespace, local: String| {
        node_at(&this, index_of_ns(&this, namespace, &local))
    });
    for name in ["setAttributeNode", "setAttributeNodeNS"] {
        members.method(name, |this: ThisElement, AttrArgument(attr), _: CeReactions| set_node(&this, &attr));
    }
    members.method("removeAttributeNode", |this: ThisElement, AttrArgument(attr), _: CeReactions| {
        remove_node(
            &this,
            with_tree(|tree| tree.attributes(this.id).iter().position(|a| a.node == Some(attr.id))),
        )
    });
}

fn name_of(tree: &Tree, node: NodeId) -> Option<&QualName> {
    tree.element(node).map(|element| &element.name).or(tree.attr(node).map(|attr| &attr.name))
}

/// The parts of a name, for elements and attributes.
pub(super) fn define_name_parts(members: &mut Members) {
    type Part = fn(&QualName) -> Option<&str>;
    let parts: [(_, Part); 3] = [
        ("namespaceURI", |name| Some(&*name.ns).filter(|namespace| !namespace.is_empty())),
        ("prefix", |name| name.prefix.as_deref()),
        ("localName", |name| Some(&name.local)),
    ];
    for (name, part) in parts {
        members.getter(name, move |this: ThisNamed| {
            with_tree(|tree| name_of(tree, this.id).and_then(part).into_js())
        });
    }
}

interface!(pub ATTR: "Attr" extends NODE, |members| {
    define_name_parts(members);
    members.getter("name", |this: ThisAttr| with_tree(|tree| tree.node_name(this.id).into_js()));
    members.attribute(
        "value",
        |this: ThisAttr| with_tree(|tree| tree.text_content(this.id)),
        |this: ThisAttr, value: JsString, _: CeReactions| set_value(this.id, &value.text()),
    );
    members.getter("ownerElement", |this: ThisAttr| find(|tree| tree.owner_element(this.id)));
    members.getter("specified", |_: ThisAttr| true);
});
