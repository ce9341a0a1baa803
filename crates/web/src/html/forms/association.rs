//! Which form a control belongs to. <https://html.spec.whatwg.org/#association-of-controls-and-forms>

use std::cell::RefCell;

use dom::{ElementState, NodeId, Tree, local_name};
use engine::{Interface, Members};
use rustc_hash::FxHashSet;

use super::tag;
use crate::{
    agent::agent,
    dom::nodes::find,
    html::elements::{reflection::Unchecked, steps::Steps},
};

/// What controls have been given so far. It spares most lookups on a form a walk through the page.
#[derive(Default)]
struct Seen {
    names: RefCell<FxHashSet<Box<str>>>,
}

pub static STEPS: Steps = Steps {
    attribute_changed: Some(|_, change| {
        if change.is(&local_name!("name")) || change.is(&local_name!("id")) {
            agent().state::<Seen>().names.borrow_mut().extend(change.new.map(Box::from));
        }
        Ok(())
    }),
    ..Steps::NONE
};

/// Whether a built-in control has ever had this name or ID.
pub fn is_known_name(name: &str) -> bool {
    agent().state::<Seen>().names.borrow().contains(name)
}

pub fn is_custom_control(tree: &Tree, node: NodeId) -> bool {
    tree.has_state(node, ElementState::FORM_ASSOCIATED)
}

/// <https://html.spec.whatwg.org/#category-submit>
pub fn is_submittable(tree: &Tree, node: NodeId) -> bool {
    matches!(tag(tree, node), "button" | "input" | "select" | "textarea") || is_custom_control(tree, node)
}

/// <https://html.spec.whatwg.org/#category-listed>
pub fn is_listed(tree: &Tree, node: NodeId) -> bool {
    is_submittable(tree, node) || matches!(tag(tree, node), "fieldset" | "object" | "output")
}

/// <https://html.spec.whatwg.org/#concept-fe-disabled>
pub fn is_disabled(tree: &Tree, node: NodeId) -> bool {
    is_submittable(tree, node) && tree.disabled(node) == Some(true)
}

/// <https://html.spec.whatwg.org/#reset-the-form-owner>
pub fn form_owner(tree: &Tree, control: NodeId) -> Option<NodeId> {
    let is_form = |&node: &NodeId| tree.is_html(node, &local_name!("form"));
    match tree.attribute(control, &local_name!("form")).filter(|_| tree.is_connected(control)) {
        Some(id) => tree.element_by_id(tree.root(control), id).filter(is_form),
        None => tree.inclusive_ancestors(control).skip(1).find(is_form),
    }
}

/// The listed elements that a form owns, in tree order.
pub fn controls_of(tree: &Tree, form: NodeId) -> Vec<NodeId> {
    let may_be_outside = tree.has_attribute(form, &local_name!("id"));
    let nodes = tree.descendants(if may_be_outside { tree.root(form) } else { form });
    nodes.filter(|&node| is_listed(tree, node) && form_owner(tree, node) == Some(form)).collect()
}

pub fn define_form(members: &mut Members, interface: &'static Interface) {
    members.getter("form", move |this: Unchecked| {
        let control = this.check(interface)?;
        find(|tree| form_owner(tree, control.id))
    });
}
