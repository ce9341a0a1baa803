//! Tells form-associated custom elements when their form or their disabledness changes.
//! <https://html.spec.whatwg.org/#form-associated-custom-element>

use std::cell::{Cell, RefCell};

use dom::{ElementState, NodeId, local_name};
use engine::{IntoJs, Obj, Result, WeakObj};

use super::{Lifecycle, as_custom, enqueue_callback};
use crate::{
    agent::agent,
    dom::nodes::{Node, attributes::AttributeChange, find, with_tree},
    html::forms::form_owner,
};

/// What an element was last told.
#[derive(Default)]
struct Told {
    form: RefCell<Option<Obj<Node>>>,
    is_disabled: Cell<bool>,
    watches_ids: Cell<bool>,
}

engine::trace!(Told { form });

/// The elements that have had a `form` attribute, which any ID may come to match.
#[derive(Default)]
struct Watchers(RefCell<Vec<WeakObj<Node>>>);

thread_local! {
    /// Pages without such elements skip all of this.
    static IS_IN_USE: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn start(element: &Node) -> Result<()> {
    IS_IN_USE.set(true);
    refresh(element.id)
}

fn refresh(id: NodeId) -> Result<()> {
    let is_control = with_tree(|tree| tree.has_state(id, ElementState::FORM_ASSOCIATED));
    let Some(element) = is_control.then(|| as_custom(id)).flatten() else { return Ok(()) };
    let told = element.state::<Told>();
    if element.has_attribute(&local_name!("form")) && !told.watches_ids.replace(true) {
        agent().state::<Watchers>().0.borrow_mut().push(element.downgrade());
    }
    let form = find(|tree| form_owner(tree, id))?;
    if told.form.replace(form.clone()) != form {
        enqueue_callback(&element, Lifecycle::FormAssociated, vec![form.into_js()?])?;
    }
    let is_disabled = with_tree(|tree| tree.disabled(id)) == Some(true);
    if told.is_disabled.replace(is_disabled) != is_disabled {
        enqueue_callback(&element, Lifecycle::FormDisabled, vec![is_disabled.into()])?;
    }
    Ok(())
}

fn refresh_below(root: NodeId) -> Result<()> {
    with_tree(|tree| tree.shadow_including_inclusive_descendants(root).try_for_each(refresh))
}

fn refresh_watchers() -> Result<()> {
    let (watchers, mut alive) = (agent().state::<Watchers>(), Vec::new());
    watchers.0.borrow_mut().retain(|watcher| watcher.upgrade().map(|element| alive.push(element)).is_some());
    alive.iter().try_for_each(|element| refresh(element.id))
}

/// The node has joined or left this parent.
#[inline]
pub fn subtree_moved(node: NodeId, parent: NodeId) -> Result<()> {
    if !IS_IN_USE.get() {
        return Ok(());
    }
    let (is_legend, has_ids) = with_tree(|tree| {
        let has_id = |node| tree.has_attribute(node, &local_name!("id"));
        (tree.is_html(node, &local_name!("legend")), tree.inclusive_descendants(node).any(has_id))
    });
    refresh_below(node)?;
    if is_legend {
        refresh_below(parent)?;
    }
    if has_ids { refresh_watchers() } else { Ok(()) }
}

#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    match change.name.local {
        _ if !IS_IN_USE.get() => Ok(()),
        local_name!("disabled") => refresh_below(element),
        local_name!("form") => refresh(element),
        local_name!("id") => refresh_watchers(),
        _ => Ok(()),
    }
}
