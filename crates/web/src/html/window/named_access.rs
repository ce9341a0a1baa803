//! Frames and elements as global variables. <https://html.spec.whatwg.org/#named-access-on-the-window-object>

use std::cell::RefCell;

use dom::{NodeId, Tree, local_name};
use engine::{IntoJs, Key, Native, Obj, Properties, Property, Result, Value};
use rustc_hash::FxHashSet;

use crate::{
    agent::agent,
    dom::{
        collections::Collection,
        nodes::{attributes::AttributeChange, with_tree, wrap},
    },
    html::{GlobalScope, navigation::Navigable},
};

/// It sits between the prototypes of `Window` and `EventTarget`. Departure: it has the frames by index too.
/// <https://webidl.spec.whatwg.org/#named-properties-object>
struct WindowProperties {
    window: Obj<GlobalScope>,
}

engine::trace!(WindowProperties { window });

impl Native for WindowProperties {
    engine::parts!();

    fn properties(&self) -> Option<&dyn Properties> {
        Some(self)
    }
}

/// Every `name` that has counted so far, which spares nearly all lookups a walk of the tree.
#[derive(Default)]
struct Names(RefCell<FxHashSet<Box<str>>>);

fn is_known_by_name(tree: &Tree, node: NodeId) -> bool {
    tree.html_name(node).is_some_and(|name| matches!(&**name, "embed" | "form" | "img" | "object"))
}

#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) {
    if change.is(&local_name!("name")) && with_tree(|tree| is_known_by_name(tree, element)) {
        agent().state::<Names>().0.borrow_mut().extend(change.new.map(Box::from));
    }
}

fn has_name(tree: &Tree, node: NodeId, name: &str) -> bool {
    tree.attribute(node, &local_name!("id")) == Some(name)
        || (is_known_by_name(tree, node) && tree.attribute(node, &local_name!("name")) == Some(name))
}

impl WindowProperties {
    fn element(&self, name: String) -> Result<Option<Value>> {
        let Some(document) = self.window.document.borrow().clone() else { return Ok(None) };
        let may_be_a_name = agent().state::<Names>().0.borrow().contains(&*name);
        let found: Vec<_> = with_tree(|tree| match tree.id_count(document.id, &name) {
            Some(0 | 1) if !may_be_a_name => tree.element_by_id(document.id, &name).into_iter().collect(),
            _ => tree.descendants(document.id).filter(|&node| has_name(tree, node, &name)).take(2).collect(),
        });
        match found[..] {
            [] => Ok(None),
            [element] => wrap(element).into_js().map(Some),
            _ => {
                let _entered = self.window.realm.enter();
                let all = Collection::descendants(&document, move |tree, node| has_name(tree, node, &name));
                all.into_html_collection().into_js().map(Some)
            }
        }
    }

    fn look_up(&self, this: &Value, key: &Key) -> Result<Option<Value>> {
        let frames = Navigable::children_of(&self.window);
        if let Some(frame) = key.as_index().and_then(|index| frames.get(index as usize)) {
            return Ok(Some(frame.window().into_value()));
        }
        let prototype = this.prototype()?;
        if prototype.is_object() && prototype.has(key)? {
            return Ok(None);
        }
        let Some(name) = key.to_text().filter(|name| !name.is_empty()) else { return Ok(None) };
        let frame = frames.iter().find(|frame| *frame.name.borrow() == name);
        frame.map_or_else(|| self.element(name), |frame| Ok(Some(frame.window().into_value())))
    }
}

impl Properties for WindowProperties {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        Ok(self.look_up(this, key)?.map(|value| Property { value, writable: true, enumerable: false }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok(Vec::new())
    }
}

/// As in `document.myForm`. <https://html.spec.whatwg.org/#dom-document-nameditem>
pub struct DocumentProperties;

impl Properties for DocumentProperties {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        let names = agent().state::<Names>();
        if names.0.borrow().is_empty() {
            return Ok(None);
        }
        let Some(name) = key.to_text().filter(|name| names.0.borrow().contains(&**name)) else {
            return Ok(None);
        };
        let named = Collection::descendants(&this.to()?, move |tree, node| {
            is_known_by_name(tree, node) && tree.attribute(node, &local_name!("name")) == Some(&name)
        });
        let value = match named.length() {
            0 => return Ok(None),
            1 => named.item(0).into_js()?,
            _ => named.into_html_collection().into_js()?,
        };
        Ok(Some(Property { value, writable: true, enumerable: true }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok(Vec::new())
    }
}

pub(super) fn install(window: &Obj<GlobalScope>) -> Result<()> {
    let prototype = window.as_value().prototype()?;
    let properties =
        Obj::with_prototype(WindowProperties { window: window.clone() }, &prototype.prototype()?)?;
    properties.as_value().define_class_name("WindowProperties")?;
    prototype.set_prototype(properties.as_value())
}
