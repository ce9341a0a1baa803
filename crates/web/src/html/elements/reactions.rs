//! Where the DOM's algorithms meet custom elements. Only `create_element` and `CeReactions` may run script.
//! <https://html.spec.whatwg.org/#custom-element-reactions>

use dom::{Element, LocalName, NodeId, QualName};
use engine::{Dictionary, Obj, Result, Thrown, Value};

pub use crate::html::custom_elements::{CeReactions, form_association::subtree_moved};
use crate::{
    dom::nodes::{Node, attributes::AttributeChange, existing_wrapper, wrap},
    html::custom_elements::{
        self, Lifecycle, as_custom, association, definition_of, enqueue_callback, try_to_upgrade,
    },
};

/// A quick test. Elements that fail it may be left out of `connected`, `disconnected`, `moved` and `adopted`.
#[inline]
pub fn may_be_custom(element: &Element) -> bool {
    element.is.is_some() || element.name.local.contains('-')
}

/// With the synchronous custom elements flag set. <https://dom.spec.whatwg.org/#concept-create-element>
#[inline]
pub fn create_element(document: &Obj<Node>, name: QualName, is: Option<LocalName>) -> Result<Obj<Node>> {
    custom_elements::create_element(document, name, is, None)
}

/// The `is` value and the registry in `createElement`'s options.
/// <https://dom.spec.whatwg.org/#flatten-element-creation-options>
#[inline]
pub fn creation_options(
    document: &Node,
    options: Option<Value>,
) -> Result<(Option<LocalName>, association::Choice)> {
    let Some(options) = options.filter(Value::is_object) else { return Ok((None, None)) };
    let options = Dictionary::new(&options)?;
    let (registry, is) = (association::read_option(&options, document)?, options.get::<String>("is")?);
    if registry.is_some() && is.is_some() {
        return Err(Thrown::dom(
            "NotSupportedError",
            "'is' and 'customElementRegistry' cannot be used together.",
        ));
    }
    Ok((is.map(LocalName::from), registry))
}

pub fn shadow_attached(host: &Node, root: NodeId, registry: association::Choice) -> Result<()> {
    custom_elements::note_shadow_root(host);
    match registry {
        None if !association::is_in_use() => Ok(()),
        _ => association::associate(
            root,
            registry.unwrap_or(association::registry_of(host.document()?.id)).as_ref(),
        ),
    }
}

/// An element was cloned or parsed in a fragment, and is to be upgraded if its document has a definition.
#[inline]
pub fn created(element: NodeId) -> Result<()> {
    try_to_upgrade(element)
}

fn tell(element: NodeId, kind: Lifecycle) -> Result<()> {
    as_custom(element).map_or(Ok(()), |element| enqueue_callback(&element, kind, Vec::new()))
}

pub fn connected(element: NodeId) -> Result<()> {
    if let Some(registry) = association::is_in_use().then(|| association::registry_of(element)).flatten() {
        registry.serve(&wrap(element)?.document()?);
    }
    tell(element, Lifecycle::Connected)?;
    try_to_upgrade(element)
}

pub fn disconnected(element: NodeId) -> Result<()> {
    tell(element, Lifecycle::Disconnected)
}

/// By `moveBefore`, while connected.
pub fn moved(element: NodeId) -> Result<()> {
    tell(element, Lifecycle::ConnectedMove)
}

pub fn adopted(element: NodeId, old_document: NodeId) -> Result<()> {
    let Some(element) = as_custom(element) else { return Ok(()) };
    let documents = vec![wrap(old_document)?.into_value(), element.document()?.into_value()];
    enqueue_callback(&element, Lifecycle::Adopted, documents)
}

#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    let Some(element) = as_custom(element) else { return Ok(()) };
    definition_of(&element).map_or(Ok(()), |definition| {
        definition.attribute_changed(&element, change.name, [change.old, change.new])
    })
}

/// Whether the element's definition has `disabledFeatures` with `shadow`.
pub fn disables_shadow(element: NodeId) -> bool {
    let own = existing_wrapper(element).and_then(|element| definition_of(&element));
    own.or_else(|| custom_elements::look_up(element)).is_some_and(|definition| definition.disables_shadow)
}
