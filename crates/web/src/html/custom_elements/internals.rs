//! <https://html.spec.whatwg.org/#the-elementinternals-interface>

use std::cell::{Cell, RefCell};

use dom::local_name;
use engine::{Dictionary, JsString, Members, Obj, Opt, Result, This, Thrown, Value, interface, native};
use rustc_hash::FxHashMap;

use super::{Custom, State, definition_of, state_of, states::StateSet};
use crate::{
    dom::nodes::{Node, find, with_tree},
    file_api::File,
    html::{
        elements::{
            aria,
            element_references::{References, targets_from},
            html_element::ThisHtml,
        },
        focus,
        forms::{self, Faults},
    },
    xhr::{EntryList, EntryValue, FormData},
};

struct Internals {
    element: Obj<Node>,
    aria: RefCell<FxHashMap<&'static str, Option<JsString>>>,
    references: References,
}

native!(Internals: ELEMENT_INTERNALS, trace { element, aria, references });

#[derive(Default)]
struct Attached {
    is_attached: Cell<bool>,
    /// Submitted under the element's name.
    value: RefCell<Option<EntryValue>>,
    /// Submitted as they are.
    entries: RefCell<EntryList>,
    anchor: RefCell<Option<Obj<Node>>>,
}

engine::trace!(Attached { value, entries, anchor });

/// <https://html.spec.whatwg.org/#face-entry-construction>
pub fn entries_of(element: &Node) -> EntryList {
    let Some(attached) = element.existing_state::<Attached>() else { return Vec::new() };
    let name = element.attribute(&local_name!("name")).filter(|name| !name.is_empty());
    name.zip(attached.value.borrow().clone()).into_iter().chain(attached.entries.borrow().clone()).collect()
}

pub fn extend_html_element(members: &mut Members) {
    members.method("attachInternals", |this: ThisHtml| {
        let refuse = |why: &str| Err(Thrown::dom("NotSupportedError", why));
        let is_custom = matches!(state_of(&this), State::Precustomized | State::Custom);
        match definition_of(&this).filter(|definition| is_custom && definition.is_autonomous()) {
            None => refuse("Unable to attach ElementInternals to non-custom elements."),
            Some(definition) if definition.disables_internals => {
                refuse("ElementInternals is disabled by disabledFeatures.")
            }
            _ if this.state::<Attached>().is_attached.replace(true) => {
                refuse("ElementInternals was already attached.")
            }
            _ => Obj::new(Internals {
                element: this.0,
                aria: RefCell::default(),
                references: References::default(),
            }),
        }
    });
}

impl Internals {
    fn control(&self) -> Result<&Obj<Node>> {
        let is_control = definition_of(&self.element).is_some_and(|definition| definition.is_form_associated);
        let message = "The target element is not a form-associated custom element.";
        is_control.then_some(&self.element).ok_or_else(|| Thrown::dom("NotSupportedError", message))
    }

    fn set_form_value(&self, value: &Value) -> Result<()> {
        let entries = value.downcast::<FormData>().map(|data| data.entries.borrow().clone());
        let single = match value.downcast::<File>() {
            _ if value.is_nullish() || entries.is_some() => None,
            Some(file) => Some(EntryValue::File(file)),
            None => Some(EntryValue::Text(value.to_text()?)),
        };
        let attached = self.control()?.state::<Attached>();
        attached.value.replace(single);
        attached.entries.replace(entries.unwrap_or_default());
        Ok(())
    }

    fn set_validity(&self, flags: &Dictionary, message: String, anchor: Option<Obj<Node>>) -> Result<()> {
        let mut faults = Faults::empty();
        for (name, fault) in Faults::named() {
            faults.set(fault, flags.get_or_default(name)?);
        }
        let control = self.control()?;
        if !faults.is_empty() && message.is_empty() {
            return Err(Thrown::type_error("The message must not be empty if any flag is true."));
        }
        if let Some(anchor) = &anchor {
            with_tree(|tree| match tree.html_name(anchor.id) {
                None => Err(Thrown::type_error("parameter 3 is not of type 'HTMLElement'.")),
                _ if tree.is_shadow_including_inclusive_ancestor(control.id, anchor.id) => Ok(()),
                _ => Err(Thrown::dom("NotFoundError", "The anchor is not inside the target element.")),
            })?;
        }
        control.state::<Attached>().anchor.replace(anchor);
        forms::state_validity(control, faults, message);
        Ok(())
    }

    fn report_validity(&self) -> Result<bool> {
        let control = self.control()?;
        let anchor = control.state::<Attached>().anchor.borrow().clone();
        let is_valid = forms::validate(vec![control.clone()], anchor.is_none())?;
        anchor.filter(|_| !is_valid).map_or(Ok(()), |anchor| focus::focus(&anchor)).map(|()| is_valid)
    }
}

type Receiver = This<Internals>;

interface!(pub ELEMENT_INTERNALS: "ElementInternals", |members| {
    members.getter("shadowRoot", |this: Receiver| {
        find(|tree| tree.shadow_root(this.element.id).filter(|_| !this.element.state::<Custom>().has_foreign_shadow.get()))
    });
    members.getter("states", |this: Receiver| {
        this.element.same_object("states", || StateSet::create(&this.element))
    });
    members.getter("form", |this: Receiver| this.control().and_then(|control| find(|tree| forms::form_owner(tree, control.id))));
    members.getter("labels", |this: Receiver| forms::labels_of(this.control()?));
    members.getter("willValidate", |this: Receiver| this.control().map(|control| with_tree(|tree| forms::will_validate(tree, control.id))));
    members.getter("validity", |this: Receiver| forms::validity_of(this.control()?));
    members.getter("validationMessage", |this: Receiver| forms::validation_message(this.control()?));
    members.method("checkValidity", |this: Receiver| forms::validate(vec![this.control()?.clone()], false));
    members.method("reportValidity", |this: Receiver| this.report_validity());
    members.method("setFormValue", |this: Receiver, value: Value| this.set_form_value(&value));
    members.method("setValidity", |this: Receiver, flags: Dictionary, Opt(message): Opt<String>, Opt(anchor)| {
        this.set_validity(&flags, message.unwrap_or_default(), anchor)
    });
    for name in aria::string_properties() {
        members.attribute(
            name,
            move |this: Receiver| this.aria.borrow().get(name).cloned().flatten(),
            move |this: Receiver, value| drop(this.aria.borrow_mut().insert(name, value)),
        );
    }
    for (name, attribute) in aria::ELEMENT_PROPERTIES {
        let is_list = name.ends_with('s');
        members.attribute(
            name,
            move |this: Receiver| {
                let targets = this.references.explicit.borrow().get(&attribute.into()).cloned();
                this.references.to_value(&attribute.into(), is_list, targets)
            },
            move |this: Receiver, value: Value| targets_from(&value, is_list).map(|targets| this.references.set(&attribute.into(), targets)),
        );
    }
});
