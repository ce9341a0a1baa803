//! <https://dom.spec.whatwg.org/#interface-element>

use engine::{IntoJs, JsString, interface};

use super::{NODE, ThisElement, attributes, parent_node, with_tree};
use crate::html::elements::{interfaces, reactions::CeReactions};

interface!(pub ELEMENT: "Element" extends NODE, |members| {
    members.getter("tagName", |this: ThisElement| with_tree(|tree| tree.node_name(this.id).into_js()));
    members.method("getAttribute", |this: ThisElement, name: JsString| {
        with_tree(|tree| tree.find_attribute(this.id, &name.text()).map(|index| &tree.attributes(this.id)[index].value).into_js())
    });
    members.method("setAttribute", |this: ThisElement, name: JsString, value: JsString, _: CeReactions| {
        attributes::set(this.id, (*name.text()).into(), &value.text())
    });
    parent_node::define(members);
    interfaces::extend_element(members);
});
