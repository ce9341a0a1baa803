//! <https://dom.spec.whatwg.org/#interface-parentnode>

use dom::Selectors;
use engine::{JsString, Members, This};

use super::{Node, OrThrow, find, with_tree, wrap_all};
use crate::dom::collections::Collection;

pub(super) fn define(members: &mut Members) {
    members.method("querySelector", |this: This<Node>, text: JsString| {
        let selectors = Selectors::parse(&text.text()).or_throw()?;
        find(|tree| tree.query_selector(this.id, &selectors))
    });
    members.method("querySelectorAll", |this: This<Node>, text: JsString| {
        let selectors = Selectors::parse(&text.text()).or_throw()?;
        Collection::fixed(with_tree(|tree| wrap_all(tree.query_selector_all(this.id, &selectors)))?)
    });
}
