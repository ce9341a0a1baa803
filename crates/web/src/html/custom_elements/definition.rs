//! <https://html.spec.whatwg.org/#custom-element-definition>

use std::cell::RefCell;

use dom::LocalName;
use engine::{Native, Obj, Result, Thrown, Value};
use rustc_hash::FxHashSet;

use crate::{dom::nodes::Node, html::scripting::Callback};

engine::enumeration! {
    pub enum Lifecycle {
        Connected = "connectedCallback",
        Disconnected = "disconnectedCallback",
        ConnectedMove = "connectedMoveCallback",
        Adopted = "adoptedCallback",
        AttributeChanged = "attributeChangedCallback",
        FormAssociated = "formAssociatedCallback",
        FormReset = "formResetCallback",
        FormDisabled = "formDisabledCallback",
        FormStateRestore = "formStateRestoreCallback",
    }
}

pub struct Definition {
    pub name: LocalName,
    pub local_name: LocalName,
    pub constructor: Callback,
    pub is_form_associated: bool,
    pub disables_internals: bool,
    pub disables_shadow: bool,
    observed_attributes: FxHashSet<LocalName>,
    /// In the order of [`Lifecycle`].
    callbacks: Vec<Option<Callback>>,
    /// The elements being upgraded; `None` once the constructor has called `super()`.
    pub(super) construction_stack: RefCell<Vec<Option<Obj<Node>>>>,
}

engine::trace!(Definition { constructor, callbacks, construction_stack });

impl Native for Definition {
    engine::parts!();
}

impl Definition {
    /// Reads a class, in an order that the page can see.
    pub(super) fn read(name: LocalName, local_name: LocalName, constructor: Callback) -> Result<Obj<Self>> {
        use Lifecycle::*;
        let class = &constructor.value;
        let prototype = class.get("prototype")?;
        if !prototype.is_object() {
            return Err(Thrown::type_error("constructor prototype is not an object"));
        }
        let read_callbacks = |kinds: &[Lifecycle]| -> Result<Vec<_>> {
            kinds.iter().map(|kind| unless_undefined::<Callback>(prototype.get(kind.as_str())?)).collect()
        };
        let read_list =
            |name| unless_undefined::<Vec<String>>(class.get(name)?).map(Option::unwrap_or_default);
        let mut callbacks =
            read_callbacks(&[Connected, Disconnected, ConnectedMove, Adopted, AttributeChanged])?;
        let observed = match callbacks[AttributeChanged as usize] {
            Some(_) => read_list("observedAttributes")?,
            None => Vec::new(),
        };
        let disabled = read_list("disabledFeatures")?;
        let is_form_associated = class.get("formAssociated")?.is_truthy();
        if is_form_associated {
            callbacks.extend(read_callbacks(&[FormAssociated, FormReset, FormDisabled, FormStateRestore])?);
        }
        let definition = Self {
            is_form_associated: is_form_associated && name == local_name,
            name,
            local_name,
            constructor,
            disables_internals: disabled.iter().any(|feature| feature == "internals"),
            disables_shadow: disabled.iter().any(|feature| feature == "shadow"),
            observed_attributes: observed.into_iter().map(LocalName::from).collect(),
            callbacks,
            construction_stack: RefCell::default(),
        };
        Obj::with_prototype(definition, &Value::NULL)
    }

    pub fn is_autonomous(&self) -> bool {
        self.name == self.local_name
    }

    pub fn observes(&self, attribute: &LocalName) -> bool {
        self.observed_attributes.contains(attribute)
    }

    pub fn callback(&self, kind: Lifecycle) -> Option<&Callback> {
        self.callbacks.get(kind as usize)?.as_ref()
    }
}

fn unless_undefined<T: engine::FromJs>(value: Value) -> Result<Option<T>> {
    if value.is_undefined() { Ok(None) } else { value.to().map(Some) }
}
