//! <https://html.spec.whatwg.org/#dom-dataset>

use dom::{Tree, names};
use engine::{IntoJs, Key, Obj, Properties, Property, Result, Thrown, Trap, Value, interface, native};

use super::reactions::CeReactions;
use crate::dom::nodes::{Node, attributes, with_tree};

struct StringMap {
    element: Obj<Node>,
}

native!(StringMap: DOM_STRING_MAP, trace { element }, properties);
interface!(pub DOM_STRING_MAP: "DOMStringMap", |_| {});

pub fn of(element: &Obj<Node>) -> Result<Value> {
    element.same_object("dataset", || Obj::new(StringMap { element: element.clone() }))
}

/// `None` for a name with a dash before a lower-case letter, which no attribute maps to.
fn attribute_for(property: &str) -> Option<String> {
    if property.split('-').skip(1).any(|word| word.starts_with(|c: char| c.is_ascii_lowercase())) {
        return None;
    }
    let letters =
        property.chars().flat_map(|c| [c.is_ascii_uppercase().then_some('-'), Some(c.to_ascii_lowercase())]);
    Some("data-".chars().chain(letters.flatten()).collect())
}

fn property_for(attribute: &str) -> Option<String> {
    let mut words = attribute
        .strip_prefix("data-")
        .filter(|name| !name.contains(|c: char| c.is_ascii_uppercase()))?
        .split('-');
    let mut property = String::from(words.next()?);
    for word in words {
        match word.strip_prefix(|c: char| c.is_ascii_lowercase()) {
            Some(rest) => property.extend([&word[..1].to_ascii_uppercase(), rest]),
            None => property.extend(["-", word]),
        }
    }
    Some(property)
}

impl StringMap {
    fn find(&self, tree: &Tree, key: &Key) -> Option<usize> {
        tree.find_attribute_ns(self.element.id, "", &attribute_for(&key.to_text()?)?)
    }
}

impl Properties for StringMap {
    fn get(&self, _: &Value, key: &Key) -> Result<Option<Property>> {
        let value = with_tree(|tree| {
            Some((&tree.attributes(self.element.id)[self.find(tree, key)?].value).into_js())
        });
        Ok(value.transpose()?.map(|value| Property { value, writable: true, enumerable: true }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        with_tree(|tree| {
            let attributes =
                tree.attributes(self.element.id).iter().filter(|attribute| attribute.name.ns.is_empty());
            Ok(attributes
                .filter_map(|attribute| Some(Key::new(&property_for(&attribute.name.local)?)))
                .collect())
        })
    }

    fn set(&self, _: &Value, key: &Key, value: &Value) -> Result<Trap> {
        let Some(property) = key.to_text() else { return Ok(Trap::Ordinary) };
        let value = value.to_text()?;
        let name = attribute_for(&property).ok_or_else(|| {
            Thrown::dom("SyntaxError", format!("'{property}' is not a valid property name."))
        })?;
        if !names::is_valid_attribute_local_name(&name) {
            return Err(Thrown::dom(
                "InvalidCharacterError",
                format!("'{name}' is not a valid attribute name."),
            ));
        }
        let _reactions = CeReactions::enter();
        attributes::set(self.element.id, name.into(), &value).map(|()| Trap::Done)
    }

    fn delete(&self, _: &Value, key: &Key) -> Result<Trap> {
        let _reactions = CeReactions::enter();
        attributes::remove_at(self.element.id, with_tree(|tree| self.find(tree, key))).map(|()| Trap::Done)
    }
}
