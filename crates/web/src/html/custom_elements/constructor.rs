//! What `super()` does in a custom element's class. <https://html.spec.whatwg.org/#html-element-constructors>

use std::{cell::RefCell, ptr, time::Duration};

use dom::names;
use engine::{Interface, Members, New, Obj, Realm, Result, Thrown, Value};

use super::{Definition, Registry, association, become_custom, creation::create_plain};
use crate::{
    agent::{agent, spend},
    dom::nodes::{Node, document_of, store},
    html::{GlobalScope, elements::interfaces::interface_of},
};

const CONSTRUCTION_COST: Duration = Duration::from_nanos(500);

/// The classes being constructed, each with the registry in which it was found.
/// <https://html.spec.whatwg.org/#active-custom-element-constructor-map>
#[derive(Default)]
struct ActiveConstructors(RefCell<Vec<(Value, Option<Obj<Registry>>)>>);

pub(super) fn construct(definition: &Definition, registry: Option<Obj<Registry>>) -> Result<Value> {
    let active = agent().state::<ActiveConstructors>();
    active.0.borrow_mut().push((definition.constructor.value.clone(), registry));
    definition.constructor.enter("custom element constructor", |class| {
        let result = class.construct(&[]);
        active.0.borrow_mut().pop();
        result
    })
}

/// `[HTMLConstructor]`
pub fn define_constructor(members: &mut Members, interface: &'static Interface) {
    members.constructor(move |new: New<Node>| html_constructor(interface, &new.target));
}

fn html_constructor(interface: &'static Interface, class: &Value) -> Result<Obj<Node>> {
    spend(CONSTRUCTION_COST);
    let refuse = |why: &str| Thrown::type_error(format!("Failed to construct '{}': {why}", interface.name));
    let global = GlobalScope::current();
    let active = agent().state::<ActiveConstructors>();
    let registry =
        active.0.borrow().iter().rfind(|entry| entry.0 == *class).and_then(|entry| entry.1.clone());
    let registry = registry.map_or_else(|| Registry::of(&global), Ok)?;
    let definition = match registry.definition_of_class(class) {
        Some(definition) if *class != interface.constructor()? => definition,
        _ => return Err(refuse("Illegal constructor")),
    };
    let name = names::html(definition.local_name.clone());
    if !ptr::eq(interface_of(&name), interface) {
        return Err(refuse("Illegal constructor: localName does not match the HTML element interface"));
    }
    let mut prototype = class.get("prototype")?;
    if !prototype.is_object() {
        let realm = Realm::of(class);
        let _entered = realm.enter();
        prototype = interface.prototype()?;
    }
    let upgrading = definition.construction_stack.borrow().last().cloned();
    let element = match upgrading {
        Some(element) => element.ok_or_else(|| refuse("This instance is already constructed"))?,
        None => {
            store::sweep()?;
            let is = (!definition.is_autonomous()).then(|| definition.name.clone());
            let element = create_plain(&document_of(&global)?, name, is)?;
            association::associate(element.id, Some(&registry))?;
            become_custom(&element, &definition)?;
            element
        }
    };
    element.as_value().set_prototype(&prototype)?;
    definition.construction_stack.borrow_mut().last_mut().and_then(Option::take);
    Ok(element)
}
