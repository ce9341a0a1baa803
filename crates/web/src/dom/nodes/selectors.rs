//! <https://dom.spec.whatwg.org/#selectors>

use std::{cell::RefCell, time::Duration};

use dom::{SelectorCache, Selectors};
use engine::{JsString, Members, Result, Thrown};

use super::{ThisElement, find, parent_node::ThisParent, with_tree, wrap_all};
use crate::{
    agent::{agent, spend},
    dom::collections::Collection,
    html::forms,
};

const QUERY_COST: Duration = Duration::from_nanos(300);
const MATCH_COST: Duration = Duration::from_nanos(30);

fn parse(text: &JsString, method: &str, interface: &str) -> Result<Selectors> {
    spend(QUERY_COST);
    let text = text.text();
    let parsed = agent().state::<RefCell<SelectorCache>>().borrow_mut().parse(&text);
    parsed.map_err(|_| {
        let reason = match &*text {
            "" => "The provided selector is empty.".into(),
            _ => format!("'{text}' is not a valid selector."),
        };
        Thrown::dom("SyntaxError", format!("Failed to execute '{method}' on '{interface}': {reason}"))
    })
}

pub(super) fn define_on_parent(members: &mut Members, interface: &'static str) {
    members.method("querySelector", move |this: ThisParent, text: JsString| {
        forms::refresh_states(this.id, &text.text())?;
        let selectors = parse(&text, "querySelector", interface)?;
        find(|tree| tree.query_selector(this.id, &selectors))
    });
    members.method("querySelectorAll", move |this: ThisParent, text: JsString| {
        forms::refresh_states(this.id, &text.text())?;
        let selectors = parse(&text, "querySelectorAll", interface)?;
        let found = with_tree(|tree| wrap_all(tree.query_selector_all(this.id, &selectors)))?;
        spend(MATCH_COST * found.len() as u32);
        Collection::fixed(found)
    });
}

pub(super) fn define_on_element(members: &mut Members) {
    for name in ["matches", "webkitMatchesSelector"] {
        members.method(name, move |this: ThisElement, text: JsString| {
            forms::refresh_own_states(&this, &text.text())?;
            parse(&text, name, "Element").map(|selectors| with_tree(|tree| tree.matches(this.id, &selectors)))
        });
    }
    members.method("closest", |this: ThisElement, text: JsString| {
        forms::refresh_states(this.id, &text.text())?;
        let selectors = parse(&text, "closest", "Element")?;
        find(|tree| tree.closest(this.id, &selectors))
    });
}
