//! <https://dom.spec.whatwg.org/#interface-namednodemap>

use dom::names;
use engine::{Key, Obj, Properties, Property, Result, This, Value, interface, native};

use super::{define_iteration, own_keys, read_only_properties, visible_name};
use crate::{
    dom::nodes::{
        Node,
        attr::{self, AttrArgument},
        with_tree,
    },
    html::elements::reactions::CeReactions,
};

pub struct NamedNodeMap {
    pub element: Obj<Node>,
}

native!(NamedNodeMap: NAMED_NODE_MAP, trace { element }, properties);

impl NamedNodeMap {
    fn length(&self) -> usize {
        with_tree(|tree| tree.attributes(self.element.id).len())
    }

    fn names(&self) -> Vec<String> {
        with_tree(|tree| {
            let only_lowercase = tree.is_html_element_in_html_document(self.element.id);
            let names =
                tree.attributes(self.element.id).iter().map(|a| names::qualified(&a.name).into_owned());
            names
                .filter(|name| !only_lowercase || !name.bytes().any(|byte| byte.is_ascii_uppercase()))
                .collect()
        })
    }
}

impl Properties for NamedNodeMap {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        let index = match key.as_index() {
            Some(index) => Some(index as usize),
            None => visible_name(this, key)?
                .filter(|name| self.names().contains(name))
                .and_then(|name| attr::index_of(&self.element, &name)),
        };
        let (attr, enumerable) = (attr::node_at(&self.element, index)?, key.as_index().is_some());
        Ok(attr.map(|attr| Property { value: attr.into_value(), writable: false, enumerable }))
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        own_keys(this, self.length(), self.names())
    }

    read_only_properties!();
}

type Map = This<NamedNodeMap>;

interface!(pub NAMED_NODE_MAP: "NamedNodeMap", |members| {
    members.getter("length", |this: Map| this.length());
    members.method("item", |this: Map, index: u32| attr::node_at(&this.element, Some(index as usize)));
    members.method("getNamedItem", |this: Map, name: String| {
        attr::node_at(&this.element, attr::index_of(&this.element, &name))
    });
    members.method("getNamedItemNS", |this: Map, namespace: Option<String>, local: String| {
        attr::node_at(&this.element, attr::index_of_ns(&this.element, namespace, &local))
    });
    for name in ["setNamedItem", "setNamedItemNS"] {
        members.method(name, |this: Map, AttrArgument(attr), _: CeReactions| attr::set_node(&this.element, &attr));
    }
    members.method("removeNamedItem", |this: Map, name: String, _: CeReactions| {
        attr::remove_node(&this.element, attr::index_of(&this.element, &name))
    });
    members.method("removeNamedItemNS", |this: Map, namespace: Option<String>, local: String, _: CeReactions| {
        attr::remove_node(&this.element, attr::index_of_ns(&this.element, namespace, &local))
    });
    define_iteration(members, false);
});
