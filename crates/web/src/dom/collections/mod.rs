//! Lists of nodes, attributes and tokens. <https://dom.spec.whatwg.org/#old-style-collections>

mod list;
mod named_node_map;
pub mod queries;
mod token_list;
pub(super) mod upkeep;

use engine::{Interface, IntoJs, Key, Members, Value, WellKnown};
pub use list::{Collection, HTML_COLLECTION, NODE_LIST};
pub use named_node_map::NamedNodeMap;
pub use token_list::TokenList;

pub const EXPOSED: &[&Interface] =
    &[&HTML_COLLECTION, &NODE_LIST, &named_node_map::NAMED_NODE_MAP, &token_list::DOM_TOKEN_LIST];

/// Gives an interface with an indexed getter its `Symbol.iterator` and, if it is declared `iterable`, the other four.
/// <https://webidl.spec.whatwg.org/#define-the-iteration-methods>
pub fn define_iteration(members: &mut Members, is_iterable: bool) {
    members.customize(|prototype| {
        let array = Vec::<Value>::new().into_js()?;
        for name in ["entries", "keys", "values", "forEach"].into_iter().filter(|_| is_iterable) {
            prototype.define(&Key::literal(name), array.get(name)?)?;
        }
        prototype.define_hidden(&WellKnown::Iterator.into(), array.get("values")?)
    });
}

/// The name that a key stands for, unless the prototype hides it.
/// <https://webidl.spec.whatwg.org/#dfn-named-property-visibility>
fn visible_name(this: &Value, key: &Key) -> engine::Result<Option<String>> {
    let is_index =
        |name: &str| name.parse().is_ok_and(|index: u32| index < u32::MAX && index.to_string() == name);
    let prototype = this.prototype()?;
    Ok(if prototype.is_object() && prototype.has(key)? {
        None
    } else {
        key.to_text().filter(|name| !is_index(name))
    })
}

/// Indices, and then each visible name once.
fn own_keys(this: &Value, length: usize, names: Vec<String>) -> engine::Result<Vec<Key>> {
    let mut keys: Vec<_> = (0..length as u32).map(Key::index).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    for key in names.iter().filter(|&name| seen.insert(name)).map(|name| Key::new(name)) {
        if key.as_index().is_none() && visible_name(this, &key)?.is_some() {
            keys.push(key);
        }
    }
    Ok(keys)
}

/// The two traps of a list whose special properties are read-only.
macro_rules! read_only_properties {
    () => {
        fn set(&self, this: &Value, key: &Key, _: &Value) -> Result<engine::Trap> {
            if key.as_index().is_some() { Ok(engine::Trap::Refused) } else { self.delete(this, key) }
        }

        fn delete(&self, this: &Value, key: &Key) -> Result<engine::Trap> {
            Ok(if self.get(this, key)?.is_some() { engine::Trap::Refused } else { engine::Trap::Ordinary })
        }
    };
}

use read_only_properties;
