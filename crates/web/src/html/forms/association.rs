//! Which form a control belongs to. <https://html.spec.whatwg.org/#association-of-controls-and-forms>

use std::cell::RefCell;

use dom::{ElementState, NodeId, Tree, local_name};
use engine::{Interface, Members, Obj, Result};
use rustc_hash::FxHashSet;

use super::{VISIT_COST, tag};
use crate::{
    agent::{agent, spend},
    dom::nodes::{Node, existing_wrapper, find, with_tree, wrap},
    html::elements::{reflection::Unchecked, steps::Steps},
};

/// What controls have been given so far. It spares most lookups on a form a walk through the page.
#[derive(Default)]
struct Seen {
    names: RefCell<FxHashSet<Box<str>>>,
}

/// The form that was open when a control was parsed. In a table, the parser closes it before its controls.
#[derive(Default)]
struct ParsersForm(RefCell<Option<Obj<Node>>>);

engine::trace!(ParsersForm { 0: form });

pub fn associate_by_parser(control: NodeId, form: NodeId) -> Result<()> {
    if with_tree(|tree| is_listed(tree, control) && tree.first_child(form).is_none()) {
        wrap(control)?.state::<ParsersForm>().0.replace(Some(wrap(form)?));
    }
    Ok(())
}

fn parsers_form(tree: &Tree, control: NodeId) -> Option<NodeId> {
    let form = existing_wrapper(control)?.existing_state::<ParsersForm>()?.0.borrow().as_ref()?.id;
    (tree.root(form) == tree.root(control)).then_some(form)
}

pub static STEPS: Steps = Steps {
    attribute_changed: Some(|_, change| {
        if change.is(&local_name!("name")) || change.is(&local_name!("id")) {
            agent().state::<Seen>().names.borrow_mut().extend(change.new.map(Box::from));
        }
        Ok(())
    }),
    removed: Some(|control, _| {
        control.existing_state::<ParsersForm>().into_iter().for_each(|form| drop(form.0.take()));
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
        None => {
            tree.inclusive_ancestors(control).skip(1).find(is_form).or_else(|| parsers_form(tree, control))
        }
    }
}

/// The listed elements that a form owns, in tree order.
pub fn controls_of(tree: &Tree, form: NodeId) -> Vec<NodeId> {
    let may_be_outside = tree.has_attribute(form, &local_name!("id")) || tree.first_child(form).is_none();
    let nodes = tree.descendants(if may_be_outside { tree.root(form) } else { form });
    nodes
        .inspect(|_| spend(VISIT_COST))
        .filter(|&node| is_listed(tree, node) && form_owner(tree, node) == Some(form))
        .collect()
}

pub fn define_form(members: &mut Members, interface: &'static Interface) {
    members.getter("form", move |this: Unchecked| {
        let control = this.check(interface)?;
        find(|tree| form_owner(tree, control.id))
    });
}
