//! <https://html.spec.whatwg.org/#the-popover-attribute>

use std::cell::{Cell, RefCell};

use dom::{ElementState, NodeId, local_name};
use engine::{Dictionary, Members, Obj, Opt, Result, Thrown, Value};

use super::{
    close_requests, focusing, invokers,
    toggle::{cancel_toggle, fire_before_toggle, queue_toggle},
};
use crate::{
    agent::agent,
    dom::nodes::{Node, attributes::AttributeChange, existing_wrapper, with_tree, with_tree_mut},
    html::elements::{
        html_element::ThisHtml,
        reflection::{Reflected, keyword, nullable_enumerated},
    },
};

const KINDS: &[&str] = &["auto", "=auto", "hint"];

pub const ATTRIBUTE: Reflected = nullable_enumerated("popover", KINDS, "manual");

/// The popovers of every document, oldest first, each with whether it was shown as a manual one.
#[derive(Default)]
struct Showing(RefCell<Vec<(Obj<Node>, bool)>>);

/// Its `beforetoggle` for closing is being dispatched.
#[derive(Default)]
struct IsHiding(Cell<bool>);

engine::trace!(IsHiding {});

fn kind_from(value: Option<&str>) -> Option<&'static str> {
    value.map(|value| keyword(KINDS, value).unwrap_or("manual"))
}

pub(super) fn kind_of(element: &Node) -> Option<&'static str> {
    with_tree(|tree| {
        tree.html_name(element.id).and(kind_from(tree.attribute(element.id, &local_name!("popover"))))
    })
}

pub(super) fn is_showing(element: &Node) -> bool {
    with_tree(|tree| tree.has_state(element.id, ElementState::POPOVER_OPEN))
}

/// In the flat tree.
pub(super) fn contains(ancestor: &Node, node: &Node) -> bool {
    with_tree(|tree| {
        std::iter::successors(Some(node.id), |&node| tree.flat_parent(node)).any(|node| node == ancestor.id)
    })
}

/// The showing popovers of the node's document that close by themselves, oldest first.
fn stack(node: &Node) -> Vec<Obj<Node>> {
    let showing = agent().state::<Showing>().0.borrow().clone();
    let is_near =
        |popover: &Node| with_tree(|tree| tree.node_document(popover.id) == tree.node_document(node.id));
    showing
        .into_iter()
        .filter_map(|(popover, is_manual)| (!is_manual && is_near(&popover)).then_some(popover))
        .collect()
}

/// Hides the popovers above the topmost one that `stays`. <https://html.spec.whatwg.org/#hide-all-popovers-until>
fn hide_down_to(node: &Node, stays: impl Fn(&Obj<Node>) -> bool) -> Result<()> {
    stack(node).iter().rev().take_while(|popover| !stays(popover)).try_for_each(|popover| hide(popover, None))
}

/// Makes way for something that opens: only the popovers that it or its source is in stay.
pub(super) fn hide_unrelated(element: &Node, source: Option<&Obj<Node>>) -> Result<()> {
    let is_related = |popover: &Obj<Node>| {
        contains(popover, element) || source.is_some_and(|source| contains(popover, source))
    };
    let spares_auto = kind_of(element) == Some("hint") && !stack(element).iter().any(is_related);
    hide_down_to(element, |popover| is_related(popover) || (spares_auto && kind_of(popover) == Some("auto")))
}

/// Whether the popover is ready to open, or to close. <https://html.spec.whatwg.org/#check-popover-validity>
pub(super) fn can_toggle(element: &Node, opens: bool) -> Result<bool> {
    if kind_of(element).is_none() {
        return Err(Thrown::dom("NotSupportedError", "Not supported on elements that are not popovers."));
    }
    if is_showing(element) == opens {
        return Ok(false);
    }
    if !element.is_connected() || element.window().is_none() {
        return Err(Thrown::dom("InvalidStateError", "Invalid on disconnected popover elements."));
    }
    if with_tree(|tree| tree.has_state(element.id, ElementState::MODAL)) {
        return Err(Thrown::dom("InvalidStateError", "The dialog is already open as a dialog."));
    }
    Ok(true)
}

/// <https://html.spec.whatwg.org/#show-popover>
pub(super) fn show(element: &Obj<Node>, source: Option<&Obj<Node>>) -> Result<()> {
    if !can_toggle(element, true)?
        || !fire_before_toggle(element, true, source)?
        || !can_toggle(element, true)?
    {
        return Ok(());
    }
    let is_manual = kind_of(element) == Some("manual");
    if !is_manual {
        hide_unrelated(element, source)?;
        if !can_toggle(element, true)? {
            return Ok(());
        }
        close_requests::watch(element);
        if stack(element).is_empty() {
            focusing::remember(element)?;
        }
    }
    agent().state::<Showing>().0.borrow_mut().push((element.clone(), is_manual));
    with_tree_mut(|tree| tree.set_state(element.id, ElementState::POPOVER_OPEN, true));
    focusing::enter(element)?;
    queue_toggle(element, true, source);
    Ok(())
}

/// Does nothing if it is not showing. <https://html.spec.whatwg.org/#hide-popover-algorithm>
pub(super) fn hide(element: &Obj<Node>, source: Option<&Obj<Node>>) -> Result<()> {
    let is_hiding = &element.state::<IsHiding>().0;
    if is_showing(element) && !is_hiding.replace(true) {
        let is_stacked = stack(element).contains(element);
        let announced = hide_down_to(element, |popover| !is_stacked || popover == element)
            .and_then(|()| fire_before_toggle(element, false, source));
        is_hiding.set(false);
        announced?;
    }
    if !is_showing(element) {
        return Ok(());
    }
    queue_toggle(element, false, source);
    forget(element);
    focusing::restore(element, false)
}

fn forget(element: &Obj<Node>) {
    agent().state::<Showing>().0.borrow_mut().retain(|(other, _)| other != element);
    with_tree_mut(|tree| tree.set_state(element.id, ElementState::POPOVER_OPEN, false));
    close_requests::unwatch(element);
}

/// Popovers that leave the document close without events.
#[inline]
pub fn will_remove(root: NodeId) {
    let showing = agent().state::<Showing>().0.borrow().clone();
    for (popover, _) in showing {
        if with_tree(|tree| tree.is_shadow_including_inclusive_ancestor(root, popover.id)) {
            cancel_toggle(&popover);
            forget(&popover);
        }
    }
}

#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    if !change.is(&local_name!("popover")) || kind_from(change.old) == kind_from(change.new) {
        return Ok(());
    }
    existing_wrapper(element).map_or(Ok(()), |element| hide(&element, None))
}

/// <https://html.spec.whatwg.org/#light-dismiss-open-popovers>
pub(super) fn light_dismiss(pressed: &Obj<Node>, released: &Obj<Node>) -> Result<()> {
    let clicked = |node: &Obj<Node>| {
        let invoked = invokers::popover_invoked_from(node);
        stack(node).into_iter().rfind(|popover| contains(popover, node) || invoked.as_ref() == Some(popover))
    };
    let kept = clicked(released);
    if clicked(pressed) == kept {
        hide_down_to(released, |popover| kept.as_ref() == Some(popover))
    } else {
        Ok(())
    }
}

pub fn define(members: &mut Members) {
    members.method("hidePopover", |this: ThisHtml| can_toggle(&this, false).and_then(|_| hide(&this, None)));
    members.method("showPopover", |this: ThisHtml, options: Dictionary| {
        show(&this, options.get("source")?.as_ref())
    });
    members.method("togglePopover", |this: ThisHtml, Opt(options): Opt<Value>| {
        let (force, source) = match options {
            Some(force) if !force.is_object() && !force.is_null() => (Some(force.is_truthy()), None),
            options => {
                let options = Dictionary::new(&options.unwrap_or_default())?;
                let source: Option<Obj<Node>> = options.get("source")?;
                (options.get("force")?, source)
            }
        };
        if force.unwrap_or(!is_showing(&this)) {
            show(&this, source.as_ref())?;
        } else if can_toggle(&this, false)? {
            hide(&this, None)?;
        }
        Ok(is_showing(&this))
    });
}
