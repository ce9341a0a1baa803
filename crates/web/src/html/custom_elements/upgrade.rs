//! Making an existing element custom. <https://html.spec.whatwg.org/#upgrades>

use dom::{ElementState, NodeId, QualName};
use engine::{IntoJs, Obj, Result, Thrown};

use super::{
    Custom, Definition, Lifecycle, State, association, become_custom,
    constructor::construct,
    definition_for, enqueue_callback,
    queues::{Reaction, enqueue},
    state_of,
};
use crate::dom::nodes::{Node, with_tree, wrap};

/// The definition that an element which is not yet defined would be upgraded with.
#[inline]
pub fn look_up(element: NodeId) -> Option<Obj<Definition>> {
    with_tree(|tree| {
        let data = tree.element(element).filter(|data| !data.state.contains(ElementState::DEFINED))?;
        definition_for(association::registry_of(element).as_ref(), &data.name, data.is.as_ref())
    })
}

/// <https://html.spec.whatwg.org/#concept-try-upgrade>
#[inline]
pub fn try_to_upgrade(element: NodeId) -> Result<()> {
    look_up(element).map_or(Ok(()), |definition| enqueue(&wrap(element)?, Reaction::Upgrade(definition)))
}

impl Definition {
    /// Enqueues `attributeChangedCallback`, if the attribute is observed.
    pub fn attribute_changed(
        &self,
        element: &Obj<Node>,
        name: &QualName,
        values: [Option<&str>; 2],
    ) -> Result<()> {
        if !self.observes(&name.local) {
            return Ok(());
        }
        let arguments =
            [Some(&*name.local), values[0], values[1], Some(&*name.ns).filter(|ns| !ns.is_empty())];
        let arguments = arguments.into_iter().map(IntoJs::into_js).collect::<Result<_>>()?;
        enqueue_callback(element, Lifecycle::AttributeChanged, arguments)
    }
}

/// Reports what goes wrong. <https://html.spec.whatwg.org/#concept-upgrade-an-element>
pub(super) fn upgrade(element: &Obj<Node>, definition: &Obj<Definition>) {
    if state_of(element) != State::Undefined {
        return;
    }
    let custom = element.state::<Custom>();
    custom.state.set(State::Failed);
    custom.definition.replace(Some(definition.clone()));
    if let Err(thrown) = run_constructor(element, definition) {
        custom.state.set(State::Failed);
        custom.definition.take();
        custom.reactions.take();
        definition.constructor.report(&thrown);
    }
}

fn run_constructor(element: &Obj<Node>, definition: &Obj<Definition>) -> Result<()> {
    with_tree(|tree| {
        tree.attributes(element.id).iter().try_for_each(|attribute| {
            definition.attribute_changed(element, &attribute.name, [None, Some(&attribute.value)])
        })
    })?;
    if element.is_connected() {
        enqueue_callback(element, Lifecycle::Connected, Vec::new())?;
    }
    if definition.disables_shadow && with_tree(|tree| tree.shadow_root(element.id).is_some()) {
        return Err(Thrown::dom(
            "NotSupportedError",
            "The element already has a ShadowRoot though it is disabled.",
        ));
    }
    element.state::<Custom>().state.set(State::Precustomized);
    definition.construction_stack.borrow_mut().push(Some(element.clone()));
    let result = construct(definition, association::registry_of(element.id));
    definition.construction_stack.borrow_mut().pop();
    if result? != *element.as_value() {
        return Err(Thrown::type_error(
            "custom element constructors must call super() first and must not return a different object",
        ));
    }
    become_custom(element, definition)
}
