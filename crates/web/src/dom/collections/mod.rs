//! <https://dom.spec.whatwg.org/#old-style-collections>

mod list;

use engine::{Interface, Members, Value, WellKnown};
pub use list::{Collection, HTML_COLLECTION, NODE_LIST};

pub const EXPOSED: &[&Interface] = &[&HTML_COLLECTION, &NODE_LIST];

/// Gives an interface with an indexed getter its `Symbol.iterator` and, if it is declared `iterable`, the other four.
/// <https://webidl.spec.whatwg.org/#define-the-iteration-methods>
pub fn define_iteration(members: &mut Members, is_iterable: bool) {
    members.customize(|prototype| {
        let array = engine::IntoJs::into_js(Vec::<Value>::new())?;
        for name in ["entries", "keys", "values", "forEach"].into_iter().filter(|_| is_iterable) {
            prototype.define(&engine::Key::literal(name), array.get(name)?)?;
        }
        prototype.define_hidden(&WellKnown::Iterator.into(), array.get("values")?)
    });
}
