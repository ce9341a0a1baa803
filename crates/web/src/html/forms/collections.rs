//! A form's controls, by index and by name. <https://html.spec.whatwg.org/#the-htmlformcontrolscollection-interface>

use dom::{NodeId, Tree, local_name};
use engine::{IntoJs, Key, Obj, Properties, Property, Result, This, Value, interface, native};

use super::{InputType, association, input, value_of};
use crate::dom::{
    collections::{Collection, HTML_COLLECTION, NODE_LIST, define_iteration},
    nodes::{Node, with_tree, wrap, wrap_all},
};

pub struct Controls {
    pub list: Collection,
    form: Obj<Node>,
}

native!(Controls: HTML_FORM_CONTROLS_COLLECTION, base list, trace { form }, properties);

fn elements_of(tree: &Tree, form: NodeId) -> Vec<NodeId> {
    let mut controls = association::controls_of(tree, form);
    controls.retain(|&control| InputType::of(tree, control) != Some(InputType::Image));
    controls
}

/// `form.elements`
pub fn controls(form: &Obj<Node>) -> Result<Obj<Controls>> {
    let make = || Obj::new(Controls { list: Collection::computed(form, elements_of), form: form.clone() });
    form.same_object("elements", make)?.to()
}

fn keep_named(tree: &Tree, mut nodes: Vec<NodeId>, name: &str) -> Vec<NodeId> {
    let names = [local_name!("id"), local_name!("name")];
    nodes.retain(|&node| {
        !name.is_empty() && names.iter().any(|attribute| tree.attribute(node, attribute) == Some(name))
    });
    nodes
}

impl Controls {
    /// The one control of that name, or a live list of several.
    fn named_item(&self, name: String) -> Result<Option<Value>> {
        let ids = self.list.ids();
        match with_tree(|tree| keep_named(tree, ids, &name))[..] {
            [] => Ok(None),
            [only] => wrap(only).into_js().map(Some),
            _ => {
                let list = Collection::computed(&self.form, move |tree, form| {
                    keep_named(tree, elements_of(tree, form), &name)
                });
                list.into_node_list(&RADIO_NODE_LIST).into_js().map(Some)
            }
        }
    }

    fn named_property(&self, name: Option<String>) -> Result<Option<Property>> {
        let value = name.map_or(Ok(None), |name| self.named_item(name))?;
        Ok(value.map(|value| Property { value, writable: false, enumerable: false }))
    }
}

impl Properties for Controls {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        match key.as_index() {
            Some(_) => self.list.get(this, key),
            None if this.prototype()?.is_object() && this.prototype()?.has(key)? => Ok(None),
            None => self.named_property(key.to_text()),
        }
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        self.list.keys(this)
    }
}

/// A control's name hides the form's own members. <https://html.spec.whatwg.org/#dom-form-nameditem>
pub struct FormProperties;

impl Properties for FormProperties {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        if key.as_index().is_some() {
            return controls(&this.to()?)?.list.get(this, key);
        }
        let Some(name) = key.to_text() else { return Ok(None) };
        if !association::is_known_name(&name)
            && this.prototype()?.is_object()
            && this.prototype()?.has(key)?
        {
            return Ok(None);
        }
        controls(&this.to()?)?.named_property(Some(name))
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        Ok((0..controls(&this.to()?)?.list.length() as u32).map(Key::index).collect())
    }
}

interface!(pub HTML_FORM_CONTROLS_COLLECTION: "HTMLFormControlsCollection" extends HTML_COLLECTION, |members| {
    members.method("namedItem", |this: This<Controls>, name: String| this.named_item(name));
    define_iteration(members, false);
});

fn radios_in(list: &Collection) -> Result<impl Iterator<Item = Obj<Node>> + use<>> {
    Ok(wrap_all(list.ids())?
        .into_iter()
        .filter(|input| InputType::of_element(input) == Some(InputType::Radio)))
}

interface!(pub RADIO_NODE_LIST: "RadioNodeList" extends NODE_LIST, |members| {
    members.attribute(
        "value",
        |this: This<Collection>| -> Result<String> {
            let checked = radios_in(&this)?.find(|radio| with_tree(|tree| tree.is_checked(radio.id)));
            Ok(checked.map(|radio| value_of(&radio)).unwrap_or_default())
        },
        |this: This<Collection>, value: String| {
            radios_in(&this)?.find(|radio| value_of(radio) == value).map_or(Ok(()), |radio| input::set_checked(&radio, true))
        },
    );
});
