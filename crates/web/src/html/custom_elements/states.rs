//! What `:state()` matches. <https://html.spec.whatwg.org/#custom-state-pseudo-class>

use engine::{JsString, Obj, Opt, Result, This, Value, WellKnown, interface, native};

use crate::{
    dom::nodes::{Node, with_tree_mut},
    html::scripting::Callback,
};

/// A `Set` holds the states, since its iterators survive changes. The element has a copy for selectors.
pub struct StateSet {
    element: Obj<Node>,
    set: Value,
}

native!(StateSet: CUSTOM_STATE_SET, trace { element, set });

impl StateSet {
    pub fn create(element: &Obj<Node>) -> Result<Obj<Self>> {
        Obj::new(Self { element: element.clone(), set: Value::new_set()? })
    }

    fn edit(&self, method: &'static str, arguments: &[Value]) -> Result<Value> {
        let result = self.set.invoke(method, arguments)?;
        let states = self.set.collection_items()?.iter().map(Value::to_text).collect::<Result<_>>()?;
        with_tree_mut(|tree| tree.element_mut(self.element.id).map(|element| element.custom_states = states));
        Ok(result)
    }
}

interface!(pub CUSTOM_STATE_SET: "CustomStateSet", |members| {
    members.getter("size", |this: This<StateSet>| this.set.get("size"));
    // Unlike a `Set`, Chromium's returns nothing.
    members.method("add", |this: This<StateSet>, state: JsString| this.edit("add", &[state.into_value()]).map(drop));
    members.method("clear", |this: This<StateSet>| this.edit("clear", &[]));
    members.method("delete", |this: This<StateSet>, state: JsString| this.edit("delete", &[state.into_value()]));
    members.method("has", |this: This<StateSet>, state: JsString| this.set.invoke("has", &[state.into_value()]));
    for name in ["entries", "keys", "values"] {
        members.method(name, move |this: This<StateSet>| this.set.invoke(name, &[]));
    }
    members.method("forEach", |this: This<StateSet>, callback: Callback, Opt(receiver): Opt<Value>| {
        let receiver = receiver.unwrap_or_default();
        this.set.iterate(|state| {
            callback.enter("forEach", |visit| visit.call(&receiver, &[state.clone(), state, this.as_value().clone()])).map(drop)
        })
    });
    members.alias(WellKnown::Iterator, "values");
});
