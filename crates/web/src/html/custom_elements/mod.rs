//! <https://html.spec.whatwg.org/#custom-elements>
//!
//! The DOM's algorithms reach this module through `html::elements::reactions`.

pub mod association;
mod constructor;
mod creation;
mod definition;
pub mod form_association;
mod internals;
mod queues;
mod registry;
mod states;
mod upgrade;

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

pub use constructor::define_constructor;
pub use creation::{create_element, definition_for};
pub use definition::{Definition, Lifecycle};
use dom::{ElementState, NodeId};
use engine::{Interface, Members, Obj, Result, This};
pub use internals::{entries_of, extend_html_element};
pub use queues::{CeReactions, enqueue_callback};
pub use registry::Registry;
pub use upgrade::{look_up, try_to_upgrade};

use crate::{
    dom::nodes::{Node, existing_wrapper, with_tree_mut},
    html::GlobalScope,
};

pub const EXPOSED: &[&Interface] =
    &[&internals::ELEMENT_INTERNALS, &registry::CUSTOM_ELEMENT_REGISTRY, &states::CUSTOM_STATE_SET];

pub fn extend_window(members: &mut Members) {
    members.getter("customElements", |this: This<GlobalScope>| Registry::of(&this));
}

/// <https://dom.spec.whatwg.org/#concept-element-custom-element-state>
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Undefined,
    Failed,
    Precustomized,
    Custom,
}

/// What an element has once a definition has been found for it.
#[derive(Default)]
struct Custom {
    state: Cell<State>,
    definition: RefCell<Option<Obj<Definition>>>,
    /// Its shadow root was attached before it was custom, so is hidden from its internals.
    has_foreign_shadow: Cell<bool>,
    reactions: RefCell<VecDeque<queues::Reaction>>,
}

engine::trace!(Custom { definition, reactions });

/// <https://dom.spec.whatwg.org/#concept-element-custom-element-definition>
pub fn definition_of(element: &Node) -> Option<Obj<Definition>> {
    element.existing_state::<Custom>()?.definition.borrow().clone()
}

/// The element, if it is custom. <https://dom.spec.whatwg.org/#concept-element-custom>
#[inline]
pub fn as_custom(element: NodeId) -> Option<Obj<Node>> {
    existing_wrapper(element).filter(|element| state_of(element) == State::Custom)
}

#[inline]
fn state_of(element: &Node) -> State {
    element.existing_state::<Custom>().map_or(State::Undefined, |custom| custom.state.get())
}

pub fn note_shadow_root(host: &Node) {
    if !matches!(state_of(host), State::Precustomized | State::Custom) {
        host.state::<Custom>().has_foreign_shadow.set(true);
    }
}

fn become_custom(element: &Node, definition: &Obj<Definition>) -> Result<()> {
    let custom = element.state::<Custom>();
    custom.state.set(State::Custom);
    custom.definition.replace(Some(definition.clone()));
    with_tree_mut(|tree| {
        tree.set_state(element.id, ElementState::DEFINED, true);
        tree.set_state(element.id, ElementState::FORM_ASSOCIATED, definition.is_form_associated);
    });
    if definition.is_form_associated { form_association::start(element) } else { Ok(()) }
}
