//! <https://dom.spec.whatwg.org/#interface-element>

use dom::{NodeData, NodeId, local_name};
use engine::{FromJs, IntoJs, JsString, Result, Thrown, Value, interface};

use super::{
    ElementArgument, NODE, ThisElement, attr, attributes, child_node, define_unscopables, mutation,
    parent_node, selectors, with_tree,
};
use crate::{
    dom::{
        collections::{TokenList, queries},
        parsing, shadow,
    },
    html::elements::{interfaces, reactions::CeReactions},
};

/// Where the `insertAdjacent` methods put something.
#[derive(Clone, Copy)]
pub enum Adjacent {
    BeforeBegin,
    AfterBegin,
    BeforeEnd,
    AfterEnd,
}

impl FromJs for Adjacent {
    fn from_js(value: &Value) -> Result<Self> {
        let text = value.to_text()?;
        Ok(match text.to_ascii_lowercase().as_str() {
            "beforebegin" => Self::BeforeBegin,
            "afterbegin" => Self::AfterBegin,
            "beforeend" => Self::BeforeEnd,
            "afterend" => Self::AfterEnd,
            _ => {
                let choices = "'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'";
                return Err(Thrown::dom(
                    "SyntaxError",
                    format!("The value provided ('{text}') is not one of {choices}."),
                ));
            }
        })
    }
}

impl Adjacent {
    /// The parent, and the child to insert before.
    pub fn place(self, element: NodeId) -> Option<(NodeId, Option<NodeId>)> {
        with_tree(|tree| match self {
            Self::BeforeBegin => Some((tree.parent(element)?, Some(element))),
            Self::AfterBegin => Some((element, tree.first_child(element))),
            Self::BeforeEnd => Some((element, None)),
            Self::AfterEnd => Some((tree.parent(element)?, tree.next_sibling(element))),
        })
    }

    /// Returns whether there is such a place. <https://dom.spec.whatwg.org/#insert-adjacent>
    pub fn insert(self, element: NodeId, node: NodeId) -> Result<bool> {
        let Some((parent, before)) = self.place(element) else { return Ok(false) };
        mutation::pre_insert(parent, node, before).map(|()| true)
    }
}

interface!(pub ELEMENT: "Element" extends NODE, |members| {
    attr::define_name_parts(members);
    members.getter("tagName", |this: ThisElement| with_tree(|tree| tree.node_name(this.id).into_js()));
    for (name, attribute) in [("id", local_name!("id")), ("className", local_name!("class")), ("slot", local_name!("slot"))] {
        let written = attribute.clone();
        members.attribute(
            name,
            move |this: ThisElement| with_tree(|tree| tree.attribute(this.id, &attribute).unwrap_or_default().into_js()),
            move |this: ThisElement, value: JsString, _: CeReactions| attributes::set(this.id, written.clone(), &value.text()),
        );
    }
    members.forwarding("classList", "value", |this: ThisElement| TokenList::of(&this, "class", None));
    members.forwarding("part", "value", |this: ThisElement| TokenList::of(&this, "part", None));
    members.method("insertAdjacentElement", |this: ThisElement, at: Adjacent, ElementArgument(element), _: CeReactions| {
        Ok(at.insert(this.id, element.id)?.then_some(element))
    });
    members.method("insertAdjacentText", |this: ThisElement, at: Adjacent, data: String| {
        let text = mutation::create(this.document()?.id, NodeData::Text(data))?;
        at.insert(this.id, text.id).map(drop)
    });
    attr::define_on_element(members);
    child_node::define(members);
    child_node::define_element_siblings(members);
    parent_node::define(members, "Element");
    parsing::define_on_element(members);
    queries::define(members);
    selectors::define_on_element(members);
    shadow::define_on_element(members);
    interfaces::extend_element(members);
    define_unscopables(members, &[child_node::UNSCOPABLE, parent_node::UNSCOPABLE, &["slot"]]);
});
