//! <https://html.spec.whatwg.org/#the-constraint-validation-api>

use engine::{Interface, Members, Obj, Result, This, Value, interface, native};

use super::{
    messages::validation_message,
    validity::{Faults, faults_of, is_invalid, state_validity, will_validate},
};
use crate::{
    dom::nodes::{Node, with_tree},
    html::{elements::reflection::Unchecked, focus, forms::text_control::normalize_newlines},
    ui_events::{Flags, fire_plain},
};

struct ValidityState {
    control: Obj<Node>,
}

native!(ValidityState: VALIDITY_STATE, trace { control });

interface!(pub VALIDITY_STATE: "ValidityState", |members| {
    for (name, fault) in Faults::named() {
        members.getter(name, move |this: This<ValidityState>| faults_of(&this.control).map(|faults| faults.contains(fault)));
    }
    members.getter("valid", |this: This<ValidityState>| faults_of(&this.control).map(|faults| faults.is_empty()));
});

pub fn validity_of(control: &Obj<Node>) -> Result<Value> {
    control.same_object("validity", || Obj::new(ValidityState { control: control.clone() }))
}

/// Fires `invalid` at the controls that are, and returns whether none was. Reporting focuses the first whose event was
/// not cancelled. <https://html.spec.whatwg.org/#interactively-validate-the-constraints>
pub fn validate(controls: Vec<Obj<Node>>, reports: bool) -> Result<bool> {
    let (mut are_valid, mut unhandled) = (true, Vec::new());
    for control in controls {
        if is_invalid(&control)? {
            are_valid = false;
            if fire_plain(&control, "invalid", Flags::CANCELABLE)? && reports {
                unhandled.push(control);
            }
        }
    }
    let first = unhandled.iter().find(|control| {
        focus::update_style(control);
        with_tree(|tree| focus::focusable_area(tree, control.id)).is_some()
    });
    first.map_or(Ok(()), focus::focus).map(|()| are_valid)
}

pub fn define(members: &mut Members, interface: &'static Interface) {
    members.getter("willValidate", move |this: Unchecked| {
        this.check(interface).map(|control| with_tree(|tree| will_validate(tree, control.id)))
    });
    members.getter("validity", move |this: Unchecked| validity_of(&this.check(interface)?));
    members.getter("validationMessage", move |this: Unchecked| validation_message(&*this.check(interface)?));
    for (name, reports) in [("checkValidity", false), ("reportValidity", true)] {
        members.method(name, move |this: Unchecked| validate(vec![this.check(interface)?], reports));
    }
    members.method("setCustomValidity", move |this: Unchecked, message: String| {
        let faults = if message.is_empty() { Faults::empty() } else { Faults::CUSTOM_ERROR };
        this.check(interface).map(|control| state_validity(&control, faults, normalize_newlines(&message)))
    });
}
